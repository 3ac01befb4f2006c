//! Findings in plain English.

use wherefore_model::FactId;

use crate::Answer;

/// The text of an answer, after `opening`, and the facts that its `[1]`, `[2]` stand for.
pub fn word(_answer: &Answer, opening: Option<&str>) -> (String, Vec<FactId>) {
    (opening.unwrap_or_default().into(), Vec::new())
}
