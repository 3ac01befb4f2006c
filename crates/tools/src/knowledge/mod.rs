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
mod wording;

pub(crate) use about::{decisions_about, in_force, incidents_of};
pub(crate) use prose::commit_of;
pub(crate) use rationale::{Quotes, Reasons};
pub use staleness::{Stale, stale_among, stale_decisions};

use crate::{args, prelude::*};

pub(crate) const TOOLS: &[Tool] = &[
    Tool {
        name: "decisions",
        description: "What was decided about a service, project or topic, or why a technology is used: the decisions in \
        force with their reasons quoted, and the former ones. With no record, pull requests and threads \
        are leads.",
        answers: &["decision", "former_decision", "proposed", "rejected", "rationale"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::Topic, decisions::run, wording::decisions::word)
    },
    Tool {
        name: "why",
        description: "Who decided or wrote a record, when, why, what it rests on, and the message or ticket where the \
        idea started.",
        answers: &["decider", "author", "basis", "affected", "origin", "originator", "date", "rationale", "quote"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::Topic, why::run, wording::why::word)
    },
    Tool {
        name: "lineage",
        description: "Whether a decision or document is in force, what replaced it, what it replaced, and the end of the \
        chain.",
        answers: &["status", "successor", "predecessor", "current", "amended_by", "amends"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::Topic, lineage::run, wording::lineage::word)
    },
    Tool {
        name: "stale",
        description: "Decisions in force that rest on something since replaced or contradicted, widest impact first, \
        with when that happened and when a sync first saw it. Also what is outdated, or unchecked for 90 \
        days.",
        answers: &["stale", "outdated", "to_review", "unverified"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::MaybeAbout, stale::run, wording::stale::word)
    },
    Tool {
        name: "incidents",
        description: "The incidents of a service, team, person or topic, and those that a service caused. Of one \
        incident: when it was, what it affected, its cause, and who resolved it.",
        answers: &["incident", "caused", "affected", "cause", "resolver", "date"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        timing: Timing::Events,
        ..tool!(args::Topic, incidents::run, wording::incidents::word)
    },
    Tool {
        name: "changes",
        description: "What changed in a period: owners, dependencies, decisions, documents and people. With a subject, \
        what changed in it or in what it depends on, with commits and merged pull requests.",
        answers: &["changed"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        timing: Timing::Events,
        ..tool!(args::Changes, changes::run, wording::changes::word)
    },
    Tool {
        name: "lookup",
        description: "What a policy or other text in force says about something (\"rate limit\"), quoted, and what that \
        replaced.",
        answers: &["passage", "outdated"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::Lookup, lookup::run, wording::texts::lookup)
    },
    Tool {
        name: "search",
        description: "Finds documents, decisions, incidents, tickets, pull requests and messages by their words, by what \
        they mention, by author or by channel. What is outdated is marked.",
        answers: &["match"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        timing: Timing::Events,
        ..tool!(args::Search, search::run, wording::texts::search)
    },
    Tool {
        name: "documents",
        description: "The runbooks and other documents of a service, project or team; or one document's age, status and \
        use.",
        answers: &["document"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        ..tool!(args::Documents, documents::run, wording::texts::documents)
    },
    Tool {
        name: "pull_requests",
        description: "The pull requests of an issue, service, person or topic. Of one pull request: what it closed, who \
        wrote and reviewed it, and what reverted it.",
        answers: &["pull_request", "closes", "author", "reviewer", "reverted_by", "reverts"],
        forms: &[],
        watched_details: &[
            "cause",
            "departed",
            "depth",
            "quote",
            "rationale",
            "severity",
            "since",
            "status",
            "successor",
        ],
        watched_values: &["cause", "date", "stale_basis", "status"],
        timing: Timing::Events,
        ..tool!(args::Topic, pull_requests::run, wording::pull_requests::word)
    },
];
