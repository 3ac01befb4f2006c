//! Which sources and files the tombstones are of.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

use wherefore_schema::Revision;
use wherefore_store::{SourceInfo, SourceKind};
use wherefore_sync::erasure::{Erasures, Sign, Tombstone};

/// The place of the source that holds uploads.
pub(super) const UPLOADED: &str = "@uploads";

pub(super) struct Reach {
    tombstones: Vec<Tombstone>,
    /// Where each source has been, by its key and by each of its names.
    places: HashMap<String, BTreeSet<String>>,
    /// By source and path, the tombstones of the source, the file, or a folder above the file.
    found: HashMap<(String, String), Vec<usize>>,
}

impl Reach {
    pub fn new(erasures: &Erasures) -> Reach {
        Reach { tombstones: erasures.tombstones.clone(), places: HashMap::new(), found: HashMap::new() }
    }

    /// Every version of every source comes here before anything is asked.
    pub fn meet(&mut self, source: SourceInfo) {
        let place = if source.kind == SourceKind::Uploads { UPLOADED.into() } else { source.location };
        self.places.entry(source.key).or_default().insert(place.clone());
        self.places.entry(source.name).or_default().insert(place);
    }

    pub fn has(&self, sign: Sign, recorded: Revision) -> bool {
        self.tombstones.iter().any(|tombstone| tombstone.covers(recorded) && tombstone.has(sign))
    }

    /// Whether what a revision recorded from a source, or from one of its files, is erased. A folder may have been
    /// read as part of its parent before it became a source of its own.
    pub fn takes(&mut self, source: &str, path: Option<&str>, recorded: Revision) -> bool {
        if self.tombstones.is_empty() {
            return false;
        }
        let Reach { tombstones, places, found } = self;
        let found = found.entry((source.into(), path.unwrap_or_default().into())).or_insert_with(|| {
            let is_of_it = |tombstone: &Tombstone| {
                let ways = || {
                    path.into_iter().flat_map(|path| Path::new(path).ancestors()).filter(|way| way.parent().is_some())
                };
                let is_in = |place: &String| match place.as_str() {
                    UPLOADED => ways().any(|way| tombstone.has(Sign::Upload(&way.to_string_lossy()))),
                    _ => ways().any(|way| tombstone.has(Sign::Place(&Path::new(place).join(way).to_string_lossy()))),
                };
                tombstone.has(Sign::SourceKey(source)) || places.get(source).into_iter().flatten().any(is_in)
            };
            (0..tombstones.len()).filter(|at| is_of_it(&tombstones[*at])).collect()
        });
        found.iter().any(|at| tombstones[*at].covers(recorded))
    }
}
