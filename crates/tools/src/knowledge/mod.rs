//! Tools about what is written down: decisions, documents, incidents, tickets and messages.

use crate::Tool;

pub(crate) const TOOLS: &[Tool] = &[];
