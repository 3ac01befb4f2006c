//! The wording of the tools about what is written down.

pub mod changes;
pub mod decisions;
pub mod incidents;
pub mod lineage;
pub mod pull_requests;
mod records;
pub mod stale;
pub mod texts;
pub mod why;
