//! The concepts that words stand for. A word may stand for several; the grammar picks among them.

macro_rules! cues {
    ($($(#[$doc:meta])* $cue:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Cue { $($(#[$doc])* $cue,)* }

        impl Cue {
            pub fn name(self) -> &'static str {
                match self { $(Cue::$cue => stringify!($cue),)* }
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
    Search, Say, Describe, Connect, Close, Revert, Amend, Assign, Health, Recall, Queue, Part, Contradict, Remedy, Reply, Dangling, Below, Hops,
    Sla, Tier, Attribute,
}

impl Cue {
    /// Those that a reading may pass over.
    pub const IDLE: &[Cue] = {
        use Cue::*;
        &[Glue, Light, What, Request, Me, It, They, He, And, Whether, About]
    };
    /// Those of a question's frame, which are no part of a topic.
    pub const GRAMMAR: &[Cue] = {
        use Cue::*;
        &[Glue, What, Who, Whose, Why, When, Me, It, They, He, And, About, Whether, If, Count]
    };

    /// Whether it is the noun for a kind of entity.
    pub fn is_a_kind(self) -> bool {
        (Cue::Service..=Cue::Incident).contains(&self)
    }
}

/// A set of cues.
#[derive(Clone, Copy, Default)]
pub struct Cues([u64; 3]);

impl Cues {
    pub fn has_any(self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.0[*cue as usize / 64] >> (*cue as usize % 64) & 1 == 1)
    }
}

impl FromIterator<Cue> for Cues {
    fn from_iter<I: IntoIterator<Item = Cue>>(cues: I) -> Cues {
        let mut set = Cues::default();
        cues.into_iter().for_each(|cue| set.0[cue as usize / 64] |= 1 << (cue as usize % 64));
        set
    }
}
