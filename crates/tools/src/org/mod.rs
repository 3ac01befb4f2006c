//! Tools about people, teams and services.

use crate::Tool;

pub(crate) const TOOLS: &[Tool] = &[];
