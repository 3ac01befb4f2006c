//! Removing a service that others need, a team that still owns things, or a record that a decision in force rests on.

use std::slice::from_ref;

use wherefore_ask::wording::phrases;
use wherefore_schema::{Id, Kind, Relation, text};
use wherefore_store::Presence;
use wherefore_sync::inspect::ChangedFile;

use super::{Rule, Violation, after::After};
use crate::Result;

const MOST_NAMED: usize = 8;

pub(super) fn violations(state: &After) -> Result<Vec<Violation>> {
    let mut found = Vec::new();
    for (file, said) in state.before.iter().filter(|(_, said)| said.relation == Relation::Defined) {
        if !state.is_removed(&said.from)? {
            continue;
        }
        let (others, verbs) = match said.from.kind() {
            Kind::Team => (owned_by(state, &said.from)?, ["is still owned by it", "are still owned by it"]),
            _ => {
                let dependents = state.leading_to(&said.from, Relation::DependsOn)?;
                (Vec::from_iter(dependents), ["still depends on it", "still depend on it"])
            }
        };
        found.extend(violation(state, file, &said.from, others, verbs)?);
    }
    for file in state.change.files.iter().filter(|file| file.deleted) {
        for record in records_in(state, file)? {
            let mut resting = state.leading_to(&record, Relation::BasedOn)?;
            resting.extend(state.leading_to(&record, Relation::DependsOn)?);
            let standings = state.view.standing(&Vec::from_iter(resting))?.into_iter();
            let in_force = standings.filter(|(_, standing)| standing.status.in_force()).map(|(id, _)| id).collect();
            found.extend(violation(state, file, &record, in_force, ["still rests on it", "still rest on it"])?);
        }
    }
    Ok(found)
}

fn owned_by(state: &After, team: &Id) -> Result<Vec<Id>> {
    let edges = state.view.outgoing(from_ref(team), &[Relation::Owns])?;
    let kept = edges.iter().filter(|edge| state.keeps_any(edge)).filter_map(|edge| edge.to());
    let said = state.after.iter().filter(|(_, said)| said.relation == Relation::Owns && said.from == *team);
    let owned = kept.chain(said.filter_map(|(_, said)| said.to.as_ref()));
    Ok(owned.filter(|id| id.kind() == Kind::Service).cloned().collect())
}

fn records_in(state: &After, file: &ChangedFile) -> Result<Vec<Id>> {
    let (Some(source), Some(path)) = (state.source, state.in_source(&file.path)) else { return Ok(Vec::new()) };
    let entities = state.view.named(&[text::file_key(path)])?.into_iter().map(|naming| naming.entity);
    let here = entities
        .filter(|e| e.presence == Presence::Defined && e.source() == Some(&source.key) && e.path() == Some(path));
    Ok(here.map(|entity| entity.id).collect())
}

fn violation(
    state: &After,
    file: &ChangedFile,
    id: &Id,
    others: Vec<Id>,
    verbs: [&str; 2],
) -> Result<Option<Violation>> {
    let mut names = Vec::new();
    for other in &others {
        if !state.is_removed(other)? {
            names.push(state.name(other)?);
        }
    }
    names.sort();
    names.dedup();
    let (total, verb) = (names.len(), phrases::agree(names.len(), verbs[0], verbs[1]));
    let names = phrases::list_of(names.into_iter().take(MOST_NAMED), total);
    let message = format!("This removes {}, but {names} {verb}.", state.name(id)?);
    let (path, about) = (file.path.clone(), id.clone());
    Ok((total > 0).then_some(Violation { path, line: None, rule: Rule::RemovedDependency, about, message }))
}
