//! The commits and merged pull requests of a period.

use std::collections::BTreeSet;

use serde_json::Map;
use wherefore_model::{Id, Interval, Kind, Relation, Time, activity::Change};
use wherefore_store::{Edge, Entity, View};

use super::events::Event;
use crate::{
    Result,
    knowledge::{
        graph::{Grouped, at_end, distinct},
        prose::commit_of,
        pull_requests::touching,
        report::has_standing,
        upkeep::commits_to,
    },
};

/// Those to a subject's own file, or to the services and repositories among `ids`.
pub(super) fn of(view: &View, period: Interval, subject: &Entity, ids: &[Id]) -> Result<Vec<Event>> {
    let mut found = Vec::new();
    if has_standing(subject.kind()) {
        for (change, edge) in commits_to(view, &[subject])?.into_values().flatten() {
            found.push(commit(view, &change, edge)?);
        }
        return Ok(found);
    }
    let code = distinct(ids.iter().filter(|id| matches!(id.kind(), Kind::Service | Kind::Repository)));
    let mut logs: Vec<_> = view.changes(&code)?.into_iter().collect();
    // A commit is given once: for the subject if it touched that, else for a service rather than its repository.
    logs.sort_by_key(|(id, _)| *id != subject.id);
    let mut seen = BTreeSet::new();
    for (id, log) in &logs {
        for (place, change) in log.changes.iter().filter(|(_, change)| seen.insert(&change.touch.commit)) {
            found.push(commit(view, change, commit_of(&log.edges[*place], change, id))?);
        }
    }
    found.extend(merges(view, period, &code)?);
    Ok(found)
}

fn commit(view: &View, change: &Change, edge: Edge) -> Result<Event> {
    let authors: Vec<String> = view.entities(&change.authors)?.into_iter().map(|author| author.name).collect();
    let details = Map::from_iter([
        ("commit".into(), change.touch.commit.as_str().into()),
        ("summary".into(), change.subject.as_str().into()),
        ("authors".into(), authors.into()),
    ]);
    Ok(Event { entity: edge.from.clone(), what: "commit".into(), at: change.touch.at, edges: vec![edge], details })
}

/// A pull request counts when it was merged, however long before it was opened.
fn merges(view: &View, period: Interval, code: &[Id]) -> Result<Vec<Event>> {
    let view = &at_end(view);
    let pulls = touching(view, code)?;
    let ids = distinct(pulls.iter().map(|(_, pull, _)| &pull.id));
    let (attributes, mut seen) = (Grouped::by_start(view.outgoing(&ids, &[Relation::Attribute])?), BTreeSet::new());
    let mut found = Vec::new();
    for (service, pull, path) in pulls {
        let Some(merged) = attributes.attribute(&pull.id, "merged_at") else { continue };
        if let Some(at) = merged.text().parse::<Time>().ok().filter(|at| period.contains(*at))
            && seen.insert(pull.id.clone())
        {
            let details = Map::from_iter([("into".into(), service.as_str().into())]);
            let edges = [merged.clone()].into_iter().chain(path).collect();
            found.push(Event { entity: pull.id, what: "merged".into(), at, edges, details });
        }
    }
    Ok(found)
}
