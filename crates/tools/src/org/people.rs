//! Who is on which team, and who has left.

use std::collections::BTreeMap;

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Entity, View};

use super::walk::{Reached, is_here};
use crate::{Finding, Result};

/// The teams of each of some people. Those who have left, or have none, are left out.
pub(super) fn teams_of(view: &View, people: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for edge in view.outgoing(people, &[Relation::MemberOf])? {
        let person = view.entity(&edge.from)?;
        if edge.other(&edge.from).kind() == Kind::Team && is_here(view, &person) {
            found.entry(edge.from.clone()).or_default().push(Reached::start(&person).step(view, &edge)?);
        }
    }
    Ok(found)
}

/// The members of each of some teams or projects who have not left. Empty teams are left out.
pub(super) fn members_of(view: &View, teams: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for edge in view.incoming(teams, &[Relation::MemberOf])? {
        let entity = view.entity(&edge.from)?;
        if is_here(view, &entity) {
            found.entry(edge.other(&edge.from).clone()).or_default().push(Reached {
                entity,
                path: vec![edge],
                depth: 1,
            });
        }
    }
    Ok(found)
}

/// Says so, if the person whom a finding is about has left.
pub(super) fn note_departure(view: &View, finding: &mut Finding, person: &Entity) {
    if let Some(left) = person.departure() {
        finding.rest_on(view, &left);
        finding.caveat(match left.valid.start() {
            Some(at) => format!("{} left on {}", person.name, at.date()),
            None => format!("{} has left", person.name),
        });
    }
}
