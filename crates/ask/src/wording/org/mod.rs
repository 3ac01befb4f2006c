//! The wording of the tools about people, teams and services.

use wherefore_tools::Finding;

use super::Writer;

/// Words a finding, if it is one of these tools'. Whether it was.
pub(super) fn word(_w: &Writer, _finding: &Finding) -> bool {
    false
}
