//! A folder or file that is a source of its own, or was removed or erased as one, is no part of the source around it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    erasure::{Erasures, Sign},
    git,
    registry::location_of,
};

/// What one source leaves out.
#[derive(Clone, Debug, Default)]
pub struct LeftOut {
    root: PathBuf,
    /// From the root.
    paths: BTreeSet<PathBuf>,
    /// Erased places are known only by their hashes.
    erasures: Option<Arc<Erasures>>,
}

impl LeftOut {
    /// `places` are the locations of all sources, removed ones too.
    pub fn under(root: &Path, places: &BTreeSet<PathBuf>, erasures: &Arc<Erasures>) -> LeftOut {
        let below = places.range(root.to_path_buf()..).take_while(|place| place.starts_with(root));
        // A repository's files are not in its parent. They may have been before it was split off, and were the parent's then.
        let below = below.filter(|place| *place != root && !git::is_root(place));
        let paths = below.filter_map(|place| place.strip_prefix(root).ok()).map(Into::into).collect();
        let erasures = (!erasures.tombstones.is_empty() && root.is_dir()).then(|| erasures.clone());
        LeftOut { root: root.into(), paths, erasures }
    }

    pub fn has(&self, path: &str) -> bool {
        let is_erased = |way: &Path| {
            self.erasures.as_ref().is_some_and(|erasures| erasures.has(Sign::Place(&location_of(&self.root.join(way)))))
        };
        let mut ways = Path::new(path).ancestors().filter(|way| way.parent().is_some());
        ways.any(|way| self.paths.contains(way) || is_erased(way))
    }

    pub fn stamp(&self) -> u64 {
        crate::stamp(&(&self.paths, self.erasures.as_ref().map(|erasures| erasures.tombstones.len())))
    }
}
