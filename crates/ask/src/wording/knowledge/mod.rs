//! The wording of the tools about what is written down.

mod changes;
mod decisions;
mod incidents;
mod lineage;
mod pull_requests;
mod records;
mod stale;
mod texts;
mod why;

use wherefore_tools::Finding;

use super::Writer;

/// Words a finding, if it is one of these tools'. Whether it was.
pub(super) fn word(w: &Writer, finding: &Finding) -> bool {
    let word = match finding.tool.as_str() {
        "decisions" => decisions::word,
        "why" => why::word,
        "lineage" => lineage::word,
        "stale" => stale::word,
        "incidents" => incidents::word,
        "changes" => changes::word,
        "lookup" => texts::lookup,
        "search" => texts::search,
        "documents" => texts::documents,
        "pull_requests" => pull_requests::word,
        _ => return false,
    };
    word(w, finding);
    true
}
