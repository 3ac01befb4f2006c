//! When a decision or document was last written, edited or checked.

use std::collections::{BTreeMap, HashMap};

use wherefore_schema::{Id, Relation, Time, activity::Change};
use wherefore_store::{Edge, Entity, View};

use super::{
    graph::{Grouped, at_end, distinct},
    prose,
};
use crate::prelude::*;

/// A record that nobody has touched or checked for longer than this is unverified.
pub(super) const FRESH_DAYS: i64 = 90;

pub(super) struct Upkeep {
    pub at: Time,
    pub how: Care,
    pub edge: Edge,
}

choices! {
    pub(super) enum Care {
        Written = "written",
        Edited = "edited",
        Reviewed = "reviewed",
    }
}

details! {
    pub(super) struct Age {
        last_touched: Option<Day>,
        touched_how: Option<Care>,
        /// In days.
        age: Option<i64>,
    }
}

impl Age {
    pub fn of(view: &View, last: &Upkeep) -> Age {
        Age {
            last_touched: Some(Day(last.at)),
            touched_how: Some(last.how),
            age: Some(view.moment().days_since(last.at)),
        }
    }

    /// `last edited on 2025-01-10`.
    pub fn aside(&self) -> Option<String> {
        let (how, date) = (self.touched_how?, self.last_touched?);
        Some(if how == Care::Written { format!("unchanged since {date}") } else { format!("last {how} on {date}") })
    }
}

/// The last sign of care for each record that has any.
pub(super) fn last_upkeep(view: &View, records: &[&Entity]) -> Result<BTreeMap<Id, Upkeep>> {
    let view = &at_end(view);
    let attributes =
        Grouped::by_start(view.outgoing(&distinct(records.iter().map(|r| &r.id)), &[Relation::Attribute])?);
    let mut edits = commits_to(view, records)?;
    let mut found = BTreeMap::new();
    for record in records {
        let written = record.began().zip(record.definition()).map(|(at, edge)| Upkeep { at, how: Care::Written, edge });
        let modified = attributes.attribute(&record.id, "last_modified");
        let modified = modified.and_then(|edge| Some((edge.text().parse::<Time>().ok()?, edge.clone())));
        let committed = edits.remove(&record.id).and_then(|mut commits| commits.pop());
        let edited = committed.map(|(change, edge)| (change.touch.at, edge)).into_iter().chain(modified);
        let edited = edited.map(|(at, edge)| Upkeep { at, how: Care::Edited, edge });
        let reviewed = attributes.last_review(view, &record.id);
        let reviewed = reviewed.map(|(at, edge)| Upkeep { at, how: Care::Reviewed, edge: edge.clone() });
        // On one day, a review says most, and the commit that added it says least.
        let signs = edited.chain(written).chain(reviewed).filter(|sign| sign.at <= view.moment());
        found.extend(signs.max_by_key(|sign| sign.at.start_of_day()).map(|sign| (record.id.clone(), sign)));
    }
    Ok(found)
}

/// The commits in view to each record's file, oldest first and without sweeps, each as a fact about the record.
pub(super) fn commits_to(view: &View, records: &[&Entity]) -> Result<BTreeMap<Id, Vec<(Change, Edge)>>> {
    let mut files: BTreeMap<Id, HashMap<&str, &Id>> = BTreeMap::new();
    for record in records {
        if let Some((source, path)) = record.source().zip(record.path()) {
            files.entry(Id::repository(source)).or_default().insert(path, &record.id);
        }
    }
    let repositories: Vec<Id> = files.keys().cloned().collect();
    let (logs, mut found) = (view.changes(&repositories)?, BTreeMap::<Id, Vec<_>>::new());
    for (repository, files) in view.entities(&repositories)?.iter().zip(files.values()) {
        let Some(log) = logs.get(&repository.id) else { continue };
        for (place, change) in log.changes.iter().filter(|(_, change)| !change.touch.light) {
            for record in change.files.iter().filter_map(|(_, path)| files.get(path.as_str())) {
                let edge = prose::commit_of(&log.edges[*place], change, record);
                found.entry((*record).clone()).or_default().push((change.clone(), edge));
            }
        }
    }
    Ok(found)
}
