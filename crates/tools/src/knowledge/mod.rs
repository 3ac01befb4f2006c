//! Tools about what is written down: decisions, documents, incidents, tickets and messages.

mod about;
mod changes;
mod decisions;
mod documents;
pub(crate) mod graph;
mod hits;
mod incidents;
mod lineage;
mod lookup;
mod mentions;
mod origin;
mod prose;
mod pull_requests;
mod rationale;
mod records;
mod report;
mod search;
mod stale;
mod staleness;
mod topic;
mod upkeep;
mod why;

pub(crate) use about::{decisions_about, in_force, incidents_of};
pub(crate) use prose::commit_of;
pub(crate) use rationale::Reasons;
pub use staleness::{Stale, stale_among, stale_decisions};

use crate::{Tool, args, catalogue::declare};

pub(crate) const TOOLS: &[Tool] = &[
    declare!(
        "decisions",
        args::Topic,
        decisions::run,
        ["decision", "former_decision", "proposed", "rejected", "rationale"],
        "What was decided about a service, project or topic, or why a technology is used: the decisions in force \
         with their reasons quoted, and the former ones. With no record, pull requests and threads are leads."
    ),
    declare!(
        "why",
        args::Topic,
        why::run,
        ["decider", "author", "basis", "affected", "origin", "originator", "date", "rationale", "quote"],
        "Who decided or wrote a record, when, why, what it rests on, and the message or ticket where the idea started."
    ),
    declare!(
        "lineage",
        args::Topic,
        lineage::run,
        ["status", "successor", "predecessor", "current", "amended_by", "amends"],
        "Whether a decision or document is in force, what replaced it, what it replaced, and the end of the chain."
    ),
    declare!(
        "stale",
        args::MaybeAbout,
        stale::run,
        ["stale", "outdated", "to_review", "unverified"],
        "Decisions in force that rest on something since replaced or contradicted, widest impact first, with when \
         that happened and when a sync first saw it. Also what is outdated, or unchecked for 90 days."
    ),
    declare!(
        "incidents",
        args::Topic,
        incidents::run,
        ["incident", "caused", "affected", "cause", "resolver", "date"],
        "The incidents of a service, team, person or topic, and those that a service caused. Of one incident: when \
         it was, what it affected, its cause, and who resolved it."
    ),
    declare!(
        "changes",
        args::Changes,
        changes::run,
        ["changed"],
        "What changed in a period: owners, dependencies, decisions, documents and people. With a subject, what \
         changed in it or in what it depends on, with commits and merged pull requests."
    ),
    declare!(
        "lookup",
        args::Lookup,
        lookup::run,
        ["passage", "outdated"],
        "What a policy or other text in force says about something (\"rate limit\"), quoted, and what that replaced."
    ),
    declare!(
        "search",
        args::Search,
        search::run,
        ["match"],
        "Finds documents, decisions, incidents, tickets, pull requests and messages by their words, by what they \
         mention, by author or by channel. What is outdated is marked."
    ),
    declare!(
        "documents",
        args::Documents,
        documents::run,
        ["document"],
        "The runbooks and other documents of a service, project or team; or one document's age, status and use."
    ),
    declare!(
        "pull_requests",
        args::Topic,
        pull_requests::run,
        ["pull_request", "closes", "author", "reviewer", "reverted_by", "reverts"],
        "The pull requests of an issue, service, person or topic. Of one pull request: what it closed, who wrote \
         and reviewed it, and what reverted it."
    ),
];
