//! Tools' arguments. They are flat, so that every client and model can fill them.
//!
//! Every tool also takes `focus`: the role or value that was asked for, which its status is then about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_schema::Kind;

/// A name or id, or several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "OneOrMany", into = "OneOrMany")]
#[schemars(inline)]
pub struct Names(pub Vec<String>);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a name or a list of names")]
#[schemars(inline)]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl From<OneOrMany> for Names {
    fn from(names: OneOrMany) -> Names {
        match names {
            OneOrMany::One(name) => Names(vec![name]),
            OneOrMany::Many(names) => Names(names),
        }
    }
}

impl From<Names> for OneOrMany {
    fn from(Names(mut names): Names) -> OneOrMany {
        if names.len() == 1 { OneOrMany::One(names.remove(0)) } else { OneOrMany::Many(names) }
    }
}

macro_rules! arguments {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            /// The role or value that is wanted. The status and the start of the text are about it.
            pub focus: Option<String>,
        }
    )*};
}

arguments! {
    About {
        /// A name or id, or several.
        subject: Names,
    }
    AboutOrPath {
        /// A name, id or file path, or several.
        subject: Names,
    }
    MaybeAbout {
        /// A name or id, or several. Leave it out to ask about the whole organisation.
        subject: Option<Names>,
    }
    Health {
        /// A name or id, or several. Leave it out to ask about the whole organisation.
        subject: Option<Names>,
        /// Only this check: `unowned`, `owner_left`, `owner_differs`, `stale_unremedied`, `incident_without_cause`, `dangling_reference`, `deciders_left`, `service_without_decision`, `decision_without_basis` or `document_without_author`.
        check: Option<String>,
    }
    OwnedBy {
        /// A team or person, or several.
        subject: Names,
        /// Only things of this kind.
        kind: Option<Kind>,
    }
    Reach {
        /// A name or id, or several.
        subject: Names,
        /// How many hops to follow; 0 is any number. `impact` follows all by default, `dependencies` one.
        depth: Option<u32>,
        /// Of several subjects, only what they have in common, as one finding.
        shared: Option<bool>,
    }
    Experts {
        /// A service, repository, project or file path, or several.
        subject: Names,
        /// Of several subjects, only those who worked on all of them, as one finding.
        shared: Option<bool>,
    }
    Replace {
        /// The service that would go.
        subject: Names,
        /// The service that would take its place.
        with: String,
    }
    Topic {
        /// A name or id, or several.
        subject: Option<Names>,
        /// Words for what it is about, where that is no entity: a technology, a subject.
        topic: Option<String>,
    }
    Changes {
        /// Only what changed in this, or in what it depends on.
        subject: Option<Names>,
        /// The start of the period, as a date or time. By default, the period in view, else 30 days before its end.
        from: Option<String>,
        /// The end of the period; a date means the end of that day. By default, the moment in view.
        to: Option<String>,
    }
    Lookup {
        /// The key terms, all of which a passage must hold: "rate limit".
        topic: String,
        /// Only what this document or decision says, whether or not it is in force.
        subject: Option<Names>,
    }
    Search {
        /// Words, all of which must be found.
        text: Option<String>,
        kind: Option<Kind>,
        /// Only what names or links to this entity.
        mentions: Option<String>,
        /// Only what this person wrote.
        author: Option<String>,
        /// Only messages in this channel.
        channel: Option<String>,
    }
    Documents {
        /// A service, project or team, for its documents; or a document, for its state.
        subject: Names,
        /// Only this type: `runbook`, `policy`, `readme`.
        r#type: Option<String>,
    }
    Attribute {
        /// A name or id, or several.
        subject: Names,
        /// The attribute: `sla`, `tier`, `status`, `title`, `email`.
        name: String,
    }
    List {
        kind: Option<Kind>,
        /// A service's or document's type, or a record's series: `api`, `runbook`, `pep`.
        r#type: Option<String>,
        /// A decision's or document's status, or a ticket's; for people, `current` or `departed`.
        status: Option<String>,
        /// Only those without this: `owner`, `dependents`, `dependencies`, `recent_contributor`, `decisions`,
        /// `incidents`, `documents`, `runbook`, `on_call`, `cause`, `decider`, `author`, `basis`, `successor`,
        /// `members`, `team`, `manager`, or an attribute's name.
        lacks: Option<String>,
        /// Only those with this; the same words as `lacks`.
        has: Option<String>,
        /// Only those whose attribute of this name is `value`.
        attribute: Option<String>,
        /// What `attribute` must be.
        value: Option<String>,
        /// Only those that this team or person owns.
        owner: Option<String>,
        /// Only those that this person wrote.
        author: Option<String>,
        /// Only decisions that this person or team made.
        decider: Option<String>,
        /// Only incidents that this person resolved, or tickets assigned to them.
        assignee: Option<String>,
        /// Most first, by `date`, or by the number of `dependents`, `dependencies`, `incidents`, `decisions`,
        /// `commits`, `contributors`, `documents`, `owned`, `members` or `reports`. A leading `-` puts the least
        /// first.
        order: Option<String>,
    }
    Path {
        subject: Names,
        /// The other end.
        to: String,
    }
    Recall {
        /// Entities that the investigation cited.
        subject: Option<Names>,
        /// Words of the question that was asked.
        topic: Option<String>,
    }
}
