//! The concepts that words stand for. A word may stand for several; the grammar picks among them.

use wherefore_model::Kind;

macro_rules! cues {
    ($($(#[$doc:meta])* $cue:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue { $($(#[$doc])* $cue,)* }

        impl Cue {
            pub fn named(name: &str) -> Option<Cue> {
                match name { $(stringify!($cue) => Some(Cue::$cue),)* _ => None }
            }
        }
    };
}

#[rustfmt::skip]
cues! {
    /// Grammar and politeness, which never change what is asked.
    Glue,
    /// A general word, which may be passed over beside more telling ones, or be part of a topic.
    Light,
    What, Who, Whose, Why, When, Count, Whether,
    /// A verb that opens a request: "list", "tell".
    Request,
    /// A verb that a reported question may follow: "wonders", "has forgotten".
    Telling,
    /// The speaker or the listener.
    Me,
    It, They, He, And, Both, If, About, Not, No, Except,

    Service, Repository, Project, File, Team, Person, Decision, Document, Ticket, PullRequest, Message, Incident,
    /// A word that also gives the type of a service, document or record: "API", "runbook", "PEP".
    Typed,

    Now, Former, Ever, Recent, Latest, First, Then, Before, After, During, Direct, Transitive, Most, Least, Best,
    Single, OtherTeam, OwnTeam, Outside,

    Own, Unowned, Handover, Ask, Know, Work, Commit, Review, Recommend, Member, Join, Peer, OnCall, Rotation,
    Leave, Departed, Here, Risk, BusFactor, Silo, Onboard, Lead,

    /// Verbs and nouns with a direction; see `grammar::direction`.
    Depend, Serve, Dependency, Dependent, Manage, ReportTo, Manager, Report, Supersede, Precede, Successor, Predecessor,

    Unused, Fail, Affect, Blast, Happen, Swap, Feasible, Cause, Fix, Decide, Choose, Govern, Author, Basis, Origin, Idea,
    Status, InForce, Proposed, Rejected, Deprecated, Superseded, Open, Closed, Stale, Version, Change, Policy, Value,
    Search, Say, Describe, Connect, Close, Revert, Amend, Assign, Health, Recall, Queue, Part, Contradict, Remedy, Reply,
    Sla, Tier, Attribute,
}

impl Cue {
    pub const KINDS: [(Cue, Kind); 12] = [
        (Cue::Service, Kind::Service),
        (Cue::Repository, Kind::Repository),
        (Cue::Project, Kind::Project),
        (Cue::File, Kind::Area),
        (Cue::Team, Kind::Team),
        (Cue::Person, Kind::Person),
        (Cue::Decision, Kind::Decision),
        (Cue::Document, Kind::Document),
        (Cue::Ticket, Kind::Ticket),
        (Cue::PullRequest, Kind::PullRequest),
        (Cue::Message, Kind::Message),
        (Cue::Incident, Kind::Incident),
    ];

    pub fn kind(self) -> Option<Kind> {
        Cue::KINDS.iter().find(|(cue, _)| *cue == self).map(|(_, kind)| *kind)
    }
}
