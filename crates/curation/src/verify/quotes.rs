//! Each quote of an answer, looked for in its source.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_ask::{Answer, Options, Session};
use wherefore_schema::Evidence;
use wherefore_store::ENTERED;
use wherefore_sync::{Settings, inspect::Originals};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum QuoteState {
    /// The source was read, and doesn't say this.
    Missing,
    /// The source can't be read from here.
    Unavailable,
    /// The source has been removed from the workspace.
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuoteFault {
    pub state: QuoteState,
    pub cause: String,
    pub evidence: Evidence,
}

/// How many were found, and those that were not. What people entered has no source but the workspace.
pub(super) fn check(session: &Session, answer: &Answer, settings: &Settings) -> Result<(usize, Vec<QuoteFault>)> {
    let known_at = Some(format!("r{}", answer.basis.revision));
    let then = session.view(&Options { known_at, ..Options::default() })?.sources()?;
    let now = session.view(&Options::default())?.sources()?;
    let quotes: BTreeSet<&Evidence> = answer.facts.values().flat_map(|fact| &fact.evidence).collect();
    let mut originals = Originals::new(session.workspace, settings)?;
    let (mut found, mut faults) = (0, Vec::new());
    for evidence in quotes.into_iter().filter(|evidence| evidence.source != ENTERED) {
        let key = then.iter().find(|source| source.name == evidence.source).map(|source| &source.key);
        let (state, cause) = match now.iter().find(|source| Some(&source.key) == key) {
            None => (QuoteState::Removed, "the source is no longer in the workspace".into()),
            Some(source) => match originals.holds(source, evidence) {
                Ok(true) => {
                    found += 1;
                    continue;
                }
                Ok(false) => (QuoteState::Missing, "the source no longer says this".into()),
                Err(cause) => (QuoteState::Unavailable, cause.to_string()),
            },
        };
        faults.push(QuoteFault { state, cause, evidence: evidence.clone() });
    }
    Ok((found, faults))
}
