//! What `wherefore.toml` can tell the readers. None of it is needed.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wherefore_schema::limits::Limits;

use crate::structured::Mapping;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A change to any of it makes the next sync read every file again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub limits: Limits,
    /// `date_order`: how to read `03/04/2025` where nothing else settles it.
    pub date_order: Option<DateOrder>,
    /// `slack_private`: read private channels and direct messages too.
    pub slack_private: bool,
    /// `jira_restricted`: read issues with a security level, restricted comments and internal notes too.
    pub jira_restricted: bool,
    /// `index_code = false`: search settings files, and leave source code out.
    pub omit_code: bool,
    /// `[[mapping]]`: how to read home-made tables and lists.
    #[serde(rename = "mapping")]
    pub mappings: Vec<Mapping>,
    /// This program, to read PDFs in a child process (`PROGRAM read-pdf`), since the library can crash or hang.
    #[serde(skip)]
    pub program: Option<PathBuf>,
}
