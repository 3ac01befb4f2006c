//! `review_queue`.

use wherefore_schema::{Id, candidate::Doubt};
use wherefore_store::View;

use super::{Candidate, State, candidates, concerning};
use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "review_queue",
    description: "What waits for a person: records that may contradict or replace one another, sources that disagree \
        on an owner, and accounts that may be one person. These are suspicions, not facts; no answer rests \
        on them.",
    answers: &[CANDIDATE.name],
    forms: &[Form::new("what is waiting for review")],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        /// Only candidates about this record, service, team or person.
        subject: Option<Names>,
        /// Only candidates of this kind.
        kind: Option<Doubt>,
    }
}

const CANDIDATE: Role<Suspicion> = Role::new("candidate");

details! {
    struct Suspicion {
        kind: Option<Doubt>,
        subject: Option<Id>,
        first: Option<Id>,
        first_quote: Option<Quote>,
        second: Option<Id>,
        second_quote: Option<Quote>,
    }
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
        finding.add(view, CANDIDATE, &entity, [&one.definition]).with(Suspicion {
            kind: Some(one.doubt),
            subject: one.subject.as_ref().map(|subject| subject.id.clone()),
            first: Some(one.first.entity.id.clone()),
            first_quote: Some(Quote(one.first.passage().quote.clone())),
            second: Some(one.second.entity.id.clone()),
            second_quote: Some(Quote(one.second.passage().quote.clone())),
        });
        finding.back(view, &one.links);
    }
    Ok(finding)
}

fn word(w: &Writer, finding: &Finding) {
    let about = if finding.subjects.is_empty() { String::new() } else { format!(" about {}", w.subject(finding)) };
    let kind = finding.arguments::<Args>().kind.map(|kind| format!("{kind} "));
    let noun = format!("{}candidate", kind.unwrap_or_default());
    let total = w.total(finding, CANDIDATE);
    if total == 0 {
        return w.say(format!("No {noun}{about} {} for review{}.", w.verb(1, "wait"), w.then()));
    }
    w.say(format!("{}{about} {} for review{}:", phrases::count(total, &noun), w.verb(total, "wait"), w.then()));
    w.lines(finding, CANDIDATE, IN_A_LIST, |item| {
        format!("{} ({}){}", item.entity.name, item.entity.id.slug(), w.cite(&item.path))
    });
    w.newline();
    w.say("A candidate changes no answer until a person confirms it.");
}
