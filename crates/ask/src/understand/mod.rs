//! From a question to a plan over the catalogue, and running it.

use wherefore_model::limits::Limits;
use wherefore_store::View;
use wherefore_tools::{Finding, Outcome};

use crate::{Draft, Result, Step};

pub fn answer(
    _view: &View,
    _question: &str,
    _context: Option<&str>,
    _limits: &Limits,
    _on_step: &mut dyn FnMut(&Step),
) -> Result<Draft> {
    Ok(Draft::refusal(Outcome::NotUnderstood, "No plan accounts for the question."))
}

/// What a follow-up needs to know of these findings.
pub fn context_of(_findings: &[Finding]) -> String {
    String::new()
}
