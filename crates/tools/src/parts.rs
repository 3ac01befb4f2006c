//! Facts that tools cut out of larger ones, and the way back from a cited id to what the store holds.

use wherefore_retrieval::Passage;
use wherefore_schema::{FactId, Id, Relation, Time, When};
use wherefore_store::{Edge, View};

use crate::{Result, knowledge::commit_of};

const PART_BITS: u64 = (1 << 28) - 1;

/// The id of part of a fact, such as a sentence of a passage. It starts like the whole's, which can so be found again.
pub(crate) fn id_of_part(whole: FactId, place: &str) -> FactId {
    FactId((whole.0 & !PART_BITS) | (FactId::from_bytes(format!("{whole}\0{place}").as_bytes()).0 & PART_BITS))
}

/// Among the facts of one entity, whether an id is of part of another's.
fn is_part_of(part: FactId, whole: FactId) -> bool {
    (part.0 ^ whole.0) & !PART_BITS == 0
}

/// The fact that an answer cited. For a sentence it is the whole passage, and for work on a path, all the work on
/// its repository.
pub fn find_cited(view: &View, id: FactId, from: &Id, relation: Relation) -> Result<Option<Edge>> {
    // An answer also cites what has ended, and what was written down after the day that it is about.
    let always = view.at(When::UpTo(Time(Time::NEVER.0 - 1)));
    if relation == Relation::ChangeLog {
        return commit(&always, id, from);
    }
    if relation == Relation::Logged {
        let logs =
            always.outgoing(std::slice::from_ref(from), &[relation])?.into_iter().filter(|log| is_part_of(id, log.id));
        let commits = logs
            .flat_map(|log| Passage::commits(&log).map(|commit| commit_of(&log, &commit, from)).collect::<Vec<_>>());
        return Ok(commits.into_iter().find(|commit| commit.id == id));
    }
    for view in [view.clone(), view.history(), always] {
        let entity = view.entity(from)?;
        let edges = view.outgoing(std::slice::from_ref(from), &[relation])?;
        let mut edges = edges.into_iter().chain(entity.definition()).chain(entity.departure()).chain(entity.joins());
        if let Some(edge) = edges.find(|edge| is_part_of(id, edge.id)) {
            return Ok(Some(edge));
        }
    }
    Ok(None)
}

/// A commit is cited as a fact about what it changed, and is kept in the log of the repository that holds that.
fn commit(view: &View, id: FactId, changed: &Id) -> Result<Option<Edge>> {
    let links = view.outgoing(std::slice::from_ref(changed), &[Relation::CodeIn, Relation::Defined])?;
    let home = |link: &Edge| link.to().cloned().unwrap_or_else(|| Id::repository(&link.parts[0].source));
    let homes: Vec<Id> = links.iter().map(home).chain([changed.clone()]).collect();
    let homes: Vec<Id> = view.entities(&homes)?.into_iter().map(|home| home.id).collect();
    Ok(view.changes(&homes)?.into_values().find_map(|log| {
        let in_quarter = log.changes.iter().filter(|(place, _)| is_part_of(id, log.edges[*place].id));
        in_quarter.map(|(place, change)| commit_of(&log.edges[*place], change, changed)).find(|edge| edge.id == id)
    }))
}
