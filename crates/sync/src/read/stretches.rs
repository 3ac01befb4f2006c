//! A source's settings and code as they are today, for searching. Their past is not read.

use std::collections::BTreeMap;

use wherefore_schema::Time;
use wherefore_sources::{Reading, stretches, wants};

use super::{
    Earlier, Job,
    state::Unit,
    tree::{Entry, Tree},
};
use crate::{
    git::{Oid, Result},
    stamp,
};

/// `last_change` gives the commit that made a file what it is, and when that landed.
pub fn units(
    job: &Job,
    earlier: &Earlier,
    tree: &Tree,
    last_change: impl Fn(&str) -> Option<(Oid, Time)>,
) -> Result<BTreeMap<String, Unit>> {
    let is_small = |entry: &Entry| !matches!(entry, Entry::Disk { size, .. } if *size > stretches::LARGEST_FILE);
    // A mapping says what is read of a file, if anything.
    let is_mapped = |path: &str| job.settings.mappings.iter().any(|mapping| mapping.covers(path));
    let files =
        tree.files.iter().filter(|(path, entry)| is_small(entry) && !is_mapped(path)).filter_map(|(path, entry)| {
            let (genre, change) = (stretches::genre_of(path, job.settings)?, last_change(path));
            Some((name(path), stamp(&(entry.stamp(), change)), (path, genre, change)))
        });
    job.read_changed(earlier, tree, files, |(): &mut (), &(path, genre, change), unit| {
        let mut reading = Reading::default();
        if let Some(bytes) = tree.bytes(path) {
            stretches::read(job.source, path, genre, &bytes, &mut reading);
        }
        for claim in &mut reading.claims {
            claim.during(change.and_then(|(_, at)| at.known()), None);
            for evidence in &mut claim.evidence {
                (evidence.path, evidence.commit) = (Some(path.clone()), change.map(|(commit, _)| commit.to_string()));
            }
        }
        // A file that a reader opens too is counted there.
        unit.is_fresh = !wants(path, job.settings);
        job.say(earlier, unit, name(path), reading.claims)
    })
}

/// No path starts with a slash, so no file's own unit has this name.
pub fn name(path: &str) -> String {
    format!("/text/{path}")
}
