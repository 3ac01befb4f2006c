//! Tools about what is written down: decisions, documents, incidents, tickets and messages.

mod about;
pub(crate) mod graph;
mod staleness;

pub(crate) use about::{decisions_about, incidents_of};
pub(crate) use staleness::stale_decisions;

use crate::Tool;

pub(crate) const TOOLS: &[Tool] = &[];
