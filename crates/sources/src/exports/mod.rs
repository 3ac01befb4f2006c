//! What other systems export: Slack, Jira, GitHub and PagerDuty.

use crate::{File, Reading};

pub fn wants(_path: &str) -> bool {
    false
}

/// Returns whether the file was one of these.
pub fn read(_file: &File<'_>, _out: &mut Reading<'_>) -> bool {
    false
}
