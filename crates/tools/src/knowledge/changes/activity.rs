//! The commits and merged pull requests of a period.

use std::collections::BTreeSet;

use wherefore_schema::{Id, Interval, Kind, Relation, Time, activity::Change, detail};
use wherefore_store::{Edge, Entity, View};

use super::{Particulars, events::Event};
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
    let homes = view.outgoing(&code, &[Relation::CodeIn])?;
    let mut places: Vec<(&Id, &Id, &str)> = code.iter().map(|id| (id, id, "")).collect();
    places.extend(
        homes.iter().map(|home| (&home.from, home.other(&home.from), home.detail(detail::FOLDER).unwrap_or_default())),
    );
    // A commit is given once: for the subject if it touched that, else for a service rather than its repository.
    places.sort_by_key(|(id, ..)| (**id != subject.id, id.kind()));
    let (logs, mut seen) =
        (view.changes(&distinct(places.iter().map(|(_, repository, _)| *repository)))?, BTreeSet::new());
    for (id, repository, folder) in places {
        let Some(log) = logs.get(repository) else { continue };
        let is_inside =
            |path: &str| folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        for (place, change) in &log.changes {
            if change.files.iter().any(|(_, path)| is_inside(path)) && seen.insert(&change.touch.commit) {
                found.push(commit(view, change, commit_of(&log.edges[*place], change, id))?);
            }
        }
    }
    found.extend(merges(view, period, &code)?);
    Ok(found)
}

fn commit(view: &View, change: &Change, edge: Edge) -> Result<Event> {
    let authors: Vec<String> = view.entities(&change.authors)?.into_iter().map(|author| author.name).collect();
    let details = Particulars {
        commit: Some(change.touch.commit.clone()),
        summary: Some(change.subject.clone()),
        authors: Some(authors),
        ..Particulars::default()
    };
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
            let details = Particulars { into: Some(service), ..Particulars::default() };
            let edges = [merged.clone()].into_iter().chain(path).collect();
            found.push(Event { entity: pull.id, what: "merged".into(), at, edges, details });
        }
    }
    Ok(found)
}
