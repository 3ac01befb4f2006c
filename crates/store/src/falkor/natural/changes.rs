//! Which parts of the natural graph a revision, or the passing of time, has touched.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wherefore_schema::{Fact, Id, Kind, Relation, Time, detail};

use crate::{Direction, view::IDENTIFYING};

/// An entity's edges of one relation. With an identifying relation it is the entity itself, and with `SAME_AS` the
/// entity and all its edges.
pub type Touch = (Id, Relation);

pub fn is_identifying(relation: Relation) -> bool {
    IDENTIFYING.contains(&relation)
}

/// Edges are redrawn together with their like at one end: the end that has few of them.
pub fn anchored(relation: Relation) -> Direction {
    use Relation::*;
    if matches!(relation, Authored | Reviewed | Decided | Resolved | Owns) { Direction::In } else { Direction::Out }
}

pub fn is_drawn(fact: &Fact) -> bool {
    (fact.to().is_some() || is_identifying(fact.relation))
        && !matches!(fact.from.kind(), Kind::Message | Kind::File)
        && fact.to().is_none_or(|to| to.kind() != Kind::Message)
}

fn touches(fact: &Fact) -> impl Iterator<Item = Touch> {
    let (from, to) = (Some(&fact.from), fact.to());
    let (ends, relation) = match fact.relation {
        _ if !is_drawn(fact) => ([None, None], fact.relation),
        Relation::SameAs | Relation::DistinctFrom => ([from, to], Relation::SameAs),
        // A newer export of an object overtakes all that the older one said of it.
        _ if fact.detail(detail::UPDATED).is_some() => ([from, None], Relation::SameAs),
        relation if anchored(relation) == Direction::In => ([to, None], relation),
        relation => ([from, None], relation),
    };
    ends.into_iter().flatten().map(move |id| (id.clone(), relation))
}

/// What a revision touched; or everything.
pub struct Changes(Option<BTreeSet<Touch>>);

impl Changes {
    pub fn none() -> Changes {
        Changes(Some(BTreeSet::new()))
    }

    pub fn everything() -> Changes {
        Changes(None)
    }

    pub fn add(&mut self, fact: &Fact) {
        if let Some(touched) = &mut self.0 {
            touched.extend(touches(fact));
        }
    }

    pub(super) fn touched(&self) -> Option<&BTreeSet<Touch>> {
        self.0.as_ref()
    }
}

/// When things must be drawn again although no fact changes, as when a shift begins or ends.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(Touch, Time)>", into = "Vec<(Touch, Time)>")]
pub struct Agenda(BTreeMap<Touch, Time>);

impl Agenda {
    pub fn note(&mut self, fact: &Fact, now: Time) {
        let Some(next) = [fact.valid.start(), fact.valid.end()].into_iter().flatten().find(|time| *time > now) else {
            return;
        };
        for touch in touches(fact) {
            self.0.entry(touch).and_modify(|due| *due = next.min(*due)).or_insert(next);
        }
    }

    pub fn take_due(&mut self, now: Time) -> impl Iterator<Item = Touch> {
        self.0.extract_if(.., move |_, due| *due <= now).map(|(touch, _)| touch)
    }
}

impl From<Vec<(Touch, Time)>> for Agenda {
    fn from(entries: Vec<(Touch, Time)>) -> Agenda {
        Agenda(entries.into_iter().collect())
    }
}

impl From<Agenda> for Vec<(Touch, Time)> {
    fn from(agenda: Agenda) -> Self {
        agenda.0.into_iter().collect()
    }
}
