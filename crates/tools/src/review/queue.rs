//! `review_queue`.

use schemars::JsonSchema;
use serde::Deserialize;
use wherefore_schema::candidate::Doubt;
use wherefore_store::View;

use super::{Candidate, State, candidates, concerning};
use crate::{Finding, Outcome, Result, Tool, args::Names, catalogue::declare, subject};

pub(crate) const TOOLS: &[Tool] = &[declare!(
    "review_queue",
    Args,
    run,
    ["candidate"],
    "What waits for a person: records that may contradict or replace one another, sources that disagree on an \
     owner, and accounts that may be one person. These are suspicions, not facts; no answer rests on them."
)];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// Only candidates about this record, service, team or person.
    subject: Option<Names>,
    /// Only candidates of this kind.
    kind: Option<Doubt>,
    /// The role that is wanted.
    #[expect(dead_code, reason = "every tool takes it, and this one has a single role")]
    focus: Option<String>,
}

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    match &args.subject {
        None => Ok(vec![queue(view, candidates(view)?, args)?]),
        Some(names) => subject::each(view, names, &[], |subject| {
            queue(view, concerning(view, std::slice::from_ref(&subject.id))?, args)
        }),
    }
}

fn queue(view: &View, mut found: Vec<Candidate>, args: &Args) -> Result<Finding> {
    found.retain(|one| one.state == State::Open && args.kind.is_none_or(|kind| kind == one.doubt));
    let mut finding = Finding { status: Outcome::Answered, ..Finding::default() };
    for one in found {
        let mut entity = view.entity(&one.id)?;
        entity.name = one.summary();
        finding
            .add(view, "candidate", &entity, [&one.definition])
            .with("kind", one.doubt.as_str())
            .with("subject", one.subject.as_ref().map(|subject| subject.id.as_str()))
            .with("first", one.first.entity.id.as_str())
            .with("first_quote", one.first.passage().quote.as_str())
            .with("second", one.second.entity.id.as_str())
            .with("second_quote", one.second.passage().quote.as_str());
        finding.back(view, &one.links);
    }
    Ok(finding)
}
