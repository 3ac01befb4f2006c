//! From a passage to the commit that made it so: "when did it move to Postgres 16, and who did it?"

use wherefore_retrieval::{Passage, Query};
use wherefore_schema::{
    Id,
    activity::{Change, Edit},
};
use wherefore_store::{Edge, View};

use crate::{knowledge::commit_of, prelude::*};

details! {
    pub struct LastChange {
        changed_on: Option<Day>,
        changed_by: Option<String>,
        /// The commit's subject.
        change: Option<Quote>,
    }
}

/// Of the commits to a passage's file, the latest whose subject fits the question best. If the question asks who
/// added something and no subject fits, the first.
pub(super) fn last_change(view: &View, passage: &Passage, query: &Query) -> Result<Option<(LastChange, Edge)>> {
    let Some(path) = passage.paths().next().filter(|_| passage.commit.is_none()) else { return Ok(None) };
    let repository = view.entity(&Id::repository(&passage.source))?.id;
    let log = view.changes(std::slice::from_ref(&repository))?.remove(&repository).unwrap_or_default();
    let edit = |change: &Change| change.files.iter().find(|(_, changed)| changed == path).map(|(edit, _)| edit.clone());
    let asks_for_the_first = query.found_in("added created introduced wrote") > 0;
    let fit = |(_, change): &&(usize, Change)| {
        query.found_in(&change.subject) + 2 * usize::from(asks_for_the_first && edit(change) == Some(Edit::Added))
    };
    let Some((place, change)) = log.changes.iter().filter(|(_, change)| edit(change).is_some()).max_by_key(fit) else {
        return Ok(None);
    };
    let authors = view.entities(&change.authors)?.into_iter().map(|author| author.name);
    let last = LastChange {
        changed_on: Some(Day(change.touch.at)),
        changed_by: Some(phrases::list(authors)).filter(|names| !names.is_empty()),
        change: Some(Quote(change.subject.clone())),
    };
    Ok(Some((last, commit_of(&log.edges[*place], change, &repository))))
}
