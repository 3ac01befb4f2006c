//! Rules about decisions, documents, incidents, pull requests and messages. Where two fit, the earlier is taken.

use std::ops::Range;

use wherefore_schema::Kind;

use super::{arguments::asks_which_kind, direction, rule::*};
use crate::{
    cue::Cue::{self, *},
    subject::Form,
    terms::{Term, any},
};

const DOCUMENT: &[Kind] = &[Kind::Document];
const CAUSES: &[Kind] = &[Kind::Service, Kind::PullRequest, Kind::Decision, Kind::Ticket, Kind::Incident];
const DECIDABLE: &[Kind] = &[Kind::Service, Kind::Repository, Kind::Project, Kind::Team, Kind::Document, Kind::Ticket];
const CHANGED: &[Kind] = &[Kind::Service, Kind::Repository, Kind::Project, Kind::Ticket, Kind::Person];

#[rustfmt::skip]
const STANDING: &[Cue] = &[
    Status, InForce, Proposed, Rejected, Deprecated, Superseded, Stale, Govern, Not, No, Depend, Basis, Open, Closed, Successor, Policy, When,
    Decide, Fix, Close, Then, If, Latest, Feasible, Say, Recommend, Fail, Ever, Own, Swap, Change, Former, Supersede, Leave, Choose, Work, Ask, Person, Team, Author,
];
#[rustfmt::skip]
const SUCCESSION: &[Cue] = &[
    Deprecated, Superseded, Stale, When, Direct, Former, Before, After, InForce, Version, Latest, Policy, Ever, Swap, Cause, Recent, Then, Why, Choose, Decide, Author, Depend, Govern, Not, If, Now, Rejected, Leave, Fail, Ask, Document, Revert,
];
#[rustfmt::skip]
const ORIGIN: &[Cue] = &[
    Origin, Idea, First, Who, Whose, Author, Recommend, Say, Cause, Basis, Proposed, Before, Message, Ticket, Former, When, Ask, Person, Ever, Onboard, Lead, Decide, Choose, Document, After, Transitive, Own, Open, Handover, Serve,
];
#[rustfmt::skip]
const DECISIONS: &[Cue] = &[
    Decide, Decision, InForce, Govern, Affect, Choose, Status, Connect, Typed, Policy, Ever, Say, Latest, Recent, Author, Happen,
];
#[rustfmt::skip]
const REASONS: &[Cue] = &[Why, Choose, Depend, Decide, Decision, Cause, Basis, Origin, First, Describe, Swap, Recommend, Say, Document, Own, Former, Lead, Typed, Fix, If, When, Ask, Idea, Risk, Work, Best, Onboard];
#[rustfmt::skip]
const STALENESS: &[Cue] = &[
    Stale, Superseded, Deprecated, Supersede, Successor, Predecessor, Basis, Depend, Dependency, Serve, Document, Policy, InForce, Not, Change, Former,
    After, Review, Say, Version, Contradict, Risk, Decide, Before, Ticket, Value, Then, Connect, Typed, Swap, Remedy, Latest, Recent, Author, Fail, Cause, Govern, Origin, First, Ever, Status, Leave, Work, Know, Idea,
];
#[rustfmt::skip]
const INCIDENTS: &[Cue] = &[Affect, Happen, Former, Ever, Recent, Latest, Fail, When, Connect, Work, Document, Say, Typed, Before, Ticket, Leave];

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule("incidents", "resolver", "who resolved {}").of(INCIDENT, PARTY).topic("topic")
        .needs(&[&[Fix, Close], &[Who, Person, Team, Whose]]).allows(&[Own, Assign, Closed, Work, Lead, Best, Latest, Former, Transitive, Fail, Service, Author, OnCall, Ask]),
    rule("incidents", "cause", "the cause of {}").of(INCIDENT, CAUSES).topic("topic")
        .needs(&[&[Cause, Why, Origin]]).allows(&[Happen, Fail, Describe, Document, Say, Change, Own, First, Transitive, Basis, Typed, Who, Lead, Direct, Review, Decide, Assign, Best, Affect, Idea, Search, Close]),
    rule("incidents", "cause", "the cause of {}").of(INCIDENT, CAUSES).needs(&[&[Service], &[Own]]),
    rule("incidents", "resolver", "who resolved {}").of(INCIDENT, PARTY).needs(&[&[Fix, Close]]).allows(&[Closed, Assign, When, Work]),
    rule("incidents", "resolver", "who resolved {}").of(INCIDENT, PARTY).needs(&[&[Who, Person], &[Work, Assign, Lead]]),
    rule("incidents", "affected", "what {} affected").of(INCIDENT, CODE).topic("topic").needs(&[&[Affect, Fail, Blast, Service]]).allows(&[During, Work, Cause])
        .only_if(|terms, _| any(terms, &[Affect, Fail, Blast]) || !any(terms, &[Cause])),
    rule("incidents", "date", "the date of {}").of(INCIDENT, &[]).topic("topic").needs(&[&[When]]).allows(&[Happen, Origin, Affect, Fail]),
    rule("incidents", "affected", "what happened in {}").of(INCIDENT, CODE).needs(&[&[Happen, Describe, Incident]]).allows(&[During, Document, Say]),
    rule("incidents", "caused", "the incidents that {} caused").of(CODE, INCIDENT).needs(&[&[Incident], &[Cause, Own]]).allows(INCIDENTS).only_if(is_the_cause),
    rule("incidents", "incident", "the incidents of {}").of(CODE_OR_TEAM, INCIDENT).topic("topic").needs(&[&[Incident]]).allows(INCIDENTS).only_if(is_no_hypothesis),
    rule("incidents", "incident", "the incidents of {}").of(CODE, INCIDENT).needs(&[&[Fail], &[When, Ever, Former, Latest, Recent, Count, Why]]).allows(INCIDENTS),
    rule("list", "match", "the incidents that {} resolved").of(PERSON, INCIDENT).argument("assignee").needs(&[&[Incident]]).allows(&[Fix, Close, Work, Assign, Ever]),
    rule("list", "match", "the tickets assigned to {}").of(PARTY, &[Kind::Ticket]).argument("assignee").needs(&[&[Ticket], &[Assign, Own, Work]]).allows(&[Open, Closed]),

    rule("pull_requests", "reverted_by", "what reverted {}").of(PULL_REQUEST, PULL_REQUEST).needs(&[&[Revert]]).allows(&[Who, When, Ever]).only_if(|terms, anchor| !does(terms, anchor, Revert)),
    rule("pull_requests", "reverts", "what {} reverted").of(PULL_REQUEST, PULL_REQUEST).needs(&[&[Revert]]),
    rule("pull_requests", "reviewer", "who reviewed {}").of(PULL_REQUEST, PERSON).needs(&[&[Review]]),
    rule("pull_requests", "closes", "what {} closed").of(PULL_REQUEST, &[Kind::Ticket]).needs(&[&[Close, Fix, Ticket]]),
    rule("pull_requests", "author", "the author of {}").of(PULL_REQUEST, PERSON).needs(&[&[Author, Whose, Open, Who]]).allows(&[Origin]),
    rule("pull_requests", "pull_request", "the pull requests that closed {}").of(&[Kind::Ticket], PULL_REQUEST).needs(&[&[Close, Fix]]).allows(&[Change, Commit]).only_if(|terms, _| !terms[0].is_auxiliary()),
    rule("pull_requests", "pull_request", "the pull requests of {}").of(CHANGED, PULL_REQUEST).topic("topic")
        .needs(&[&[PullRequest]]).allows(&[Close, Affect, Work, Author, Recent, Latest, Change, Connect]),

    rule("lineage", "current", "the current version of {}").of(RECORD, RECORD).topic("topic").needs(&[&[Version], &[Now, Latest]]).allows(&[InForce, Successor]),
    rule("lineage", "current", "what ultimately replaced {}").of(RECORD, RECORD).topic("topic").needs(&[&[Successor], &[Transitive]]).allows(SUCCESSION),
    rule("lineage", "status", "whether {} is in force").of(WRITTEN, &[]).topic("topic").needs(&[&[Superseded, Successor]]).allows(STANDING).only_if(is_yes_or_no),
    rule("lineage", "successor", "what replaced {}").of(RECORD, RECORD).topic("topic").needs(&[&[Successor]]).allows(SUCCESSION),
    rule("lineage", "predecessor", "what {} replaced").of(RECORD, RECORD).topic("topic").needs(&[&[Predecessor]]).allows(SUCCESSION),
    rule("lineage", "amends", "what {} amends").of(RECORD, RECORD).needs(&[&[Amend]]).only_if(|terms, anchor| does(terms, anchor, Amend)),
    rule("lineage", "amended_by", "what amends {}").of(RECORD, RECORD).needs(&[&[Amend]]).allows(&[Ever, When]),
    rule("why", "originator", "who first raised the idea behind {}").of(DECISION, PERSON).topic("topic").needs(&[&[Idea, Origin]]).allows(ORIGIN).only_if(asks_for_a_person),
    rule("why", "originator", "who first raised the idea behind {}").of(DECISION, PERSON).topic("topic")
        .needs(&[&[First, Before], &[Recommend, Say, Proposed, Ask]]).allows(ORIGIN).only_if(asks_for_a_person),
    rule("why", "origin", "where the idea behind {} started").of(DECISION, &[Kind::Message, Kind::Ticket]).topic("topic").needs(&[&[Origin, Idea]]).allows(ORIGIN),
    rule("why", "origin", "where the idea behind {} started").of(DECISION, &[Kind::Message, Kind::Ticket]).topic("topic").needs(&[&[First], &[Recommend, Say, Proposed]]).allows(ORIGIN),
    rule("why", "date", "the date of {}").of(WRITTEN, &[]).topic("topic")
        .needs(&[&[When]]).allows(&[Decide, Author, Choose, Happen, InForce, Proposed, Open, Origin, Depend, First, Swap]),
    rule("why", "decider", "who decided {}").of(DECISION, PARTY).topic("topic")
        .needs(&[&[Decide, Choose]]).allows(&[Whose, Review, Own, Transitive, Latest, InForce, Depend, Best, Ask, Swap, Author, Cause, Document, Say, Rejected, Govern, Lead, Recommend]).only_if(asks_for_a_decider),
    rule("why", "decider", "who decided {}").of(DECISION, PARTY).needs(&[&[Who, Whose], &[Decision]]).strict(),
    rule("why", "author", "the author of {}").of(WRITTEN, PARTY).topic("topic").needs(&[&[Author, Proposed, Recommend, Open]]).allows(&[Whose, First, Best]).only_if(asks_for_a_decider),
    rule("why", "decider", "who decided {}").of(DECISION, PARTY).needs(&[&[Who, Person]]).allows(&[Cause, InForce, Document, Transitive, Latest, Own]).only_if(|terms, _| terms.iter().any(|term| term.holds(&["made", "make", "took", "take", "taken", "behind"]))),
    rule("why", "basis", "what {} is based on").of(DECISION, WRITTEN).topic("topic")
        .needs(&[&[Basis, Cause]]).allows(&[Govern, Describe, Origin, Work, Choose, Ask, Depend, Serve, Dependency, Decide, Say, Connect, Policy, Typed, Author, Why, Lead, Affect]).only_if(rests_on_it),
    rule("why", "basis", "what {} is based on").of(DECISION, WRITTEN)
        .needs(&[&[Dependency, Depend], &[Document, Ticket, Policy]]).allows(&[Decide, Typed, Basis, Author, Ask]).only_if(|terms, anchor| !any(&terms[..anchor.start], &[Depend]) || terms[anchor.start - 1].has_any(&[Decide, Author, Ask, Light]) || does(terms, anchor, Depend)),
    rule("impact", "dependent", "what rests on {}").of(RECORD, RECORD).needs(&[&[Basis]]).allows(&[Depend, Direct, Transitive]).only_if(|terms, anchor| !rests_on_it(terms, anchor)),
    rule("impact", "dependent", "what rests on {}").of(RECORD, RECORD).needs(&[&[Affect, Fail, Happen], &[If]]).allows(&[Change, Supersede, Deprecated, Swap, Revert]),
    rule("why", "rationale", "the reasons for {}").of(DECISION, &[]).needs(&[&[Why]]).allows(REASONS),
    rule("why", "rationale", "the reasons for {}").of(DECISION, &[]).needs(&[&[Why], &[InForce, Rejected, Proposed]]).allows(REASONS),
    rule("decisions", "decision", "why {} is used").of(DOCUMENT, DECISION).needs(&[&[Why]]).allows(REASONS),
    rule("why", "quote", "what {} says").of(DECISION, &[]).needs(&[&[What], &[Decide, Say]]).strict().only_if(|terms, anchor| !any(terms, &[About, Message, Ticket, Document]) && !is_a_topic(terms, anchor)),
    rule("why", "affected", "what {} affects").of(DECISION, CODE).needs(&[&[Service, Affect]]).allows(&[Govern, Connect]),
    rule("documents", "document", "the state of {}").of(DOCUMENT, &[]).needs(&[&[Stale, Change]]).allows(&[When, Latest, Status, InForce, Recent])
        .only_if(|terms, anchor| !terms[anchor.clone()].iter().any(|term| term.subject.as_ref().is_some_and(|subject| subject.fits(CODE)))),
    rule("lineage", "status", "whether {} is in force").of(WRITTEN, &[]).topic("topic")
        .needs(&[&[Status, InForce, Proposed, Rejected, Deprecated, Superseded, Stale, Govern, Open, Closed]]).allows(STANDING)
        .only_if(|terms, _| !terms.windows(2).any(|pair| pair[0].has(What) && pair[1].has_any(&[Basis, Document, Ticket, Team, Person, Policy]))),
    rule("lineage", "status", "whether {} is in force").of(RECORD, &[]).needs(&[&[Now, Decide, Depend, Latest, Own, Feasible, Policy]]).allows(STANDING).only_if(is_yes_or_no),
    rule("why", "basis", "what {} is based on").of(DECISION, WRITTEN).needs(&[&[Document, Ticket]]).allows(&[Connect, Say, Origin, Policy, Typed, Ask, Author]).last().only_if(|terms, anchor| !any(&terms[..anchor.start], &[Say, Search]) && !is_a_topic(terms, anchor)),

    rule("stale", "stale", "the stale decisions about {}").of(CODE_OR_TEAM, DECISION).needs(&[&[Stale]]).allows(STALENESS).only_if(|terms, _| any(terms, &[Decision, What])),
    rule("decisions", "decision", "the decisions about {}").of(DECIDABLE, DECISION)
        .needs(&[&[Decision, Decide], &[Not, Except, No], &[Superseded, Deprecated, Proposed, Rejected, Former, Supersede, Stale]])
        .allows(&[InForce, Govern, Affect, Choose, Status, Connect, Typed, Say]).only_if(|terms, _| !terms.iter().any(|term| term.holds(&["longer"]))),
    rule("decisions", "former_decision", "the former decisions about {}").of(DECIDABLE, DECISION).needs(&[&[Decision, Decide], &[Not], &[InForce, Govern]]).allows(DECISIONS),
    rule("decisions", "former_decision", "the former decisions about {}").of(DECIDABLE, DECISION).topic("topic")
        .needs(&[&[Decision, Decide], &[Former, Superseded, Deprecated]]).allows(DECISIONS),
    rule("decisions", "proposed", "the proposals about {}").of(DECIDABLE, DECISION).topic("topic").needs(&[&[Proposed]]).allows(DECISIONS),
    rule("decisions", "rejected", "the rejected decisions about {}").of(DECIDABLE, DECISION).topic("topic").needs(&[&[Rejected]]).allows(DECISIONS),
    rule("decisions", "decision", "why {} is used").of(CODE, DECISION).topic("topic").needs(&[&[Why]]).allows(REASONS),
    rule("decisions", "decision", "why {} is used").of(CODE, DECISION).topic("topic").needs(&[&[Choose], &[Cause, Basis, Decide, Lead]]).allows(REASONS),
    rule("list", "match", "the {kind} that {} wrote").of(PARTY, WRITTEN).argument("author")
        .needs(&[&[Author, Proposed], &[Decision, Document, Ticket, Incident]]).allows(&[Typed, Ever, InForce, Superseded, Rejected, Deprecated]),
    rule("list", "match", "the {kind} that {} wrote").of(PERSON, DECISION).argument("author")
        .needs(&[&[Decision]]).allows(&[Typed, Ever, InForce, Superseded, Rejected, Deprecated])
        .only_if(|terms, _| !terms.iter().any(|term| term.first().starts_with("decision") || term.holds(&["made", "make", "took", "take", "taken"]))),
    rule("list", "match", "the decisions that {} made").of(PERSON, DECISION).argument("decider")
        .needs(&[&[Decide, Decision]]).allows(&[Typed, Ever, InForce, Superseded, Rejected, Deprecated])
        .only_if(|terms, _| any(terms, &[Decision]) || terms.iter().any(|term| term.is(&["did", "has"]))),
    rule("decisions", "decision", "the decisions about {}").of(DECIDABLE, DECISION).topic("topic").needs(&[&[Decision, Decide]]).allows(DECISIONS),
    rule("decisions", "decision", "the decisions that rest on {}").of(&[Kind::Ticket, Kind::Incident, Kind::PullRequest], DECISION).needs(&[&[Decision], &[Basis, Cause, Origin]]),
    rule("documents", "document", "the documents of {}").of(CODE_OR_TEAM, DOCUMENT).needs(&[&[Document]]).allows(&[Typed, Search, Describe, Govern, Connect, Status, Stale, Policy, InForce, Author]),
    rule("changes", "changed", "what changed in {}").of(ANY, &[]).needs(&[&[Change]]).allows(&[Recent, Latest, Happen, When, Commit, Describe, Dependency, Former, Ever]),
    rule("changes", "changed", "what changed in {}").of(CODE_OR_TEAM, &[]).needs(&[&[Happen, Commit]]).allows(&[Recent, Latest]).only_if(is_about_a_time),
    rule("recall", "investigation", "earlier investigations of {}").of(ANY, &[]).topic("topic").needs(&[&[Recall]]).allows(&[Former, Before, Ever, Who, Person]),
    rule("search", "match", "{kind} by {}").of(PERSON, WRITTEN).argument("author").topic("text").needs(&[&[Say, Author, Message, Document]]).allows(&[Search, Recent, Ticket])
        .only_if(|terms, anchor| terms[anchor.start].subject.as_ref().is_some_and(|subject| !matches!(subject.form, Form::Topic)) && !any(&terms[..anchor.start], &[About]) && (does(terms, anchor, Say) || !any(terms, &[Say]))),
    rule("search", "match", "{kind} that mention {}").of(ANY, WRITTEN).argument("mentions").topic("text")
        .needs(&[&[Search, Say, Message, Ticket, Document]]).allows(&[Connect, Recent, Who, Ever, Typed, Author, Open]).only_if(is_not_a_lookup),
    rule("describe", "related", "what is recorded about {}").of(PERSON, &[]).needs(&[&[Leave, Departed, Here, Join, Status, Who]]).allows(&[When, Describe]).strict()
        .only_if(|terms, _| terms[0].is_auxiliary() || any(terms, &[When, Who, Status])),
    rule("describe", "related", "what is recorded about {}").of(ANY, &[]).needs(&[&[Part, Contradict, Remedy, Reply, Repository]]).allows(&[Service, Decision, Ticket, Document]),
    rule("describe", "related", "what is recorded about {}").of(&[Kind::Ticket, Kind::PullRequest], &[]).needs(&[&[Assign, Own, Work]]).allows(&[Who, Person]),
    rule("describe", "related", "what is recorded about {}").of(ANY, &[]).allows(&[Describe, Say, Know, Status]).strict(),

    rule("stale", "stale", "the decisions that rest on something replaced").of(NOTHING, DECISION)
        .needs(&[&[Decision, Decide], &[Stale]]).allows(STALENESS),
    rule("stale", "stale", "the decisions that rest on something replaced").of(NOTHING, DECISION)
        .needs(&[&[Basis, Depend, Document, Policy, Say], &[Stale, Superseded, Deprecated, Supersede, Change, Former, Not, Contradict]]).allows(STALENESS)
        .only_if(rests_on_the_outdated),
    rule("stale", "outdated", "the documents that are outdated").of(NOTHING, DOCUMENT).needs(&[&[Document, Message], &[Stale]]).allows(&[Typed]),
    rule("stale", "stale", "the decisions that rest on something replaced").of(NOTHING, DECISION).needs(&[&[Stale]]).allows(&[Know]),
    rule("changes", "changed", "what changed").needs(&[&[Change]]).allows(&[Recent, Latest, Happen, Describe, During, After, Then, Former, Leave, Service, Ever, Affect, Author, InForce]),
    rule("changes", "changed", "what changed").needs(&[&[Change, Handover], &[Service, Decision, Document]]).allows(&[Own, Handover, Recent])
        .only_if(|terms, _| asks_which_kind(terms) && !any(terms, &[No, Not, Most])),
    rule("changes", "changed", "what changed").needs(&[&[Happen, Describe]]).allows(&[Recent, During, Then]).only_if(is_about_a_time),
    rule("recall", "investigation", "earlier investigations").needs(&[&[Recall]]).allows(&[Former, Before, Ever]),
];

/// Whether the subject is what does the verb with this cue.
fn does(terms: &[Term], anchor: &Range<usize>, verb: Cue) -> bool {
    terms.iter().position(|term| term.has(verb)).is_some_and(|at| direction::is_agent(terms, at, anchor))
}

fn is_yes_or_no(terms: &[Term], anchor: &Range<usize>) -> bool {
    let is_open =
        |term: &Term| term.has_any(&[What, Who, When, Why, Decision, Document]) || term.first().starts_with("any");
    let is_noun = |term: &Term| term.has_any(&[Successor, Precede]) || term.holds(&["by", "with", "favour", "favor"]);
    !terms[..anchor.start].iter().any(is_open)
        && !terms[anchor.end..].iter().any(|term| term.has(What))
        && !terms.iter().any(is_noun)
}

fn asks_for_a_person(terms: &[Term], _: &Range<usize>) -> bool {
    any(terms, &[Who, Whose, Person]) || terms.iter().any(|term| term.has(Idea) && term.has(Origin))
}

/// "What was decided in ADR 3" and "was it proposed" don't ask for anybody.
fn asks_for_a_decider(terms: &[Term], _: &Range<usize>) -> bool {
    let is_a_role = |term: &Term| {
        term.has_any(&[Decide, Author])
            && (["party", "authority", "person", "officer", "er", "ers", "or", "ors", "ship"]
                .iter()
                .any(|end| term.last().ends_with(end)))
    };
    let is_which_team = terms.windows(2).any(|pair| pair[0].has_any(&[What, Decide, Author]) && pair[1].has(Team));
    any(terms, &[Who, Whose, Person])
        || is_which_team
        || terms.iter().any(|term| is_a_role(term) || term.last() == "by")
}

/// "An outage" whose "impact" is asked for hasn't happened.
fn is_no_hypothesis(terms: &[Term], _: &Range<usize>) -> bool {
    let is_supposed = terms.iter().any(|term| term.has(Incident) && term.has(Fail))
        && (any(terms, &[Affect]) || terms.iter().any(|term| term.is(&["would"])));
    !is_supposed || any(terms, &[Former, Ever, Recent, Latest, When, Count])
}

fn is_the_cause(terms: &[Term], anchor: &Range<usize>) -> bool {
    does(terms, anchor, Cause) || does(terms, anchor, Own)
}

/// "What is ADR 3 based on?", not "what is based on ADR 3?".
fn rests_on_it(terms: &[Term], anchor: &Range<usize>) -> bool {
    let Some(verb) = terms[..anchor.start].iter().rposition(|term| !term.is(&["the"])) else { return true };
    let is_its_object = matches!(terms[verb].last(), "on" | "upon")
        || terms[verb].is(&["cite", "cites", "citing", "reference", "references", "referencing"]);
    !(terms[verb].has(Basis) && is_its_object)
}

/// "Decisions that rest on superseded documents", not "documents that are superseded".
fn rests_on_the_outdated(terms: &[Term], _: &Range<usize>) -> bool {
    let is_bare_denial = any(terms, &[Not]) && !any(terms, &[InForce, Now, Stale, Superseded]);
    (any(terms, &[Decision]) || (any(terms, &[Basis, Depend]) && !any(terms, &[Service]))) && !is_bare_denial
}

fn is_about_a_time(terms: &[Term], _: &Range<usize>) -> bool {
    any(terms, &[Recent, Latest]) || terms.iter().any(|term| term.period.is_some())
}

/// "What does the policy say about X" wants the passage in force.
fn is_not_a_lookup(terms: &[Term], anchor: &Range<usize>) -> bool {
    let is_bare = !any(terms, &[Search, Say, About, Message, Ticket])
        && terms.get(anchor.end).is_some_and(|term| !term.is_punctuation());
    !any(terms, &[Policy, Value])
        && !is_bare
        && !is_a_topic(terms, anchor)
        && !terms.iter().any(|term| term.is(&["say", "says"]) && any(terms, &[Document]))
}

/// After "about", words that happen to be a title still name a topic.
fn is_a_topic(terms: &[Term], anchor: &Range<usize>) -> bool {
    let is_about = |term: &Term| {
        term.has(About) || term.last() == "about" || (term.last() == "on" && !term.has(Basis) && !term.has(Depend))
    };
    let is_title = |term: &Term| term.subject.as_ref().is_some_and(|subject| matches!(subject.form, Form::Title));
    terms[anchor.clone()].iter().any(is_title) && terms[..anchor.start].iter().rev().take(2).any(is_about)
}
