//! Knowing a source again at another place. It takes its ids and the keys that may read it along, so a name is not enough.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

use wherefore_schema::{Fact, FactId};
use wherefore_sources::Settings;
use wherefore_store::{Select, SourceInfo, SourceKind, Writer};

use crate::{
    Result,
    discover::Content,
    git::Repository,
    read::{files::read_one, tree::Tree},
    registry::Registry,
};

/// How many files are compared.
const SAMPLE: usize = 24;

pub struct Arrival<'a> {
    pub place: &'a Path,
    pub content: &'a Content,
    pub remote: Option<&'a str>,
}

/// The source that has gone from its place and turned up at this one. `unlisted` are the keys of those that their remote
/// no longer has.
pub fn source<'r>(
    arrival: &Arrival,
    (registry, unlisted): (&'r Registry, &BTreeSet<String>),
    writer: &dyn Writer,
    settings: &Settings,
) -> Result<Option<&'r SourceInfo>> {
    let is_gone = |source: &&SourceInfo| match &source.remote {
        Some(remote) => arrival.remote == Some(remote) && unlisted.contains(&source.key),
        None => source.kind != SourceKind::Uploads && !Path::new(&source.location).exists(),
    };
    let has_same_name = |source: &SourceInfo| Path::new(&source.location).file_name() == arrival.place.file_name();
    let mut fitting = Vec::new();
    for source in registry.sources.values().filter(is_gone) {
        let fits = match (arrival.content, source.kind) {
            (Content::Git(repository, _), SourceKind::Git) => is_same_repository(source, repository),
            (Content::Files(..), SourceKind::Files) if source.remote.is_some() => true,
            (Content::Files(tree, _), SourceKind::Files) if has_same_name(source) => says_the_same(
                source,
                &writer.select(writer.revision(), Select::Source(&source.key), None)?,
                tree,
                settings,
            ),
            _ => false,
        };
        fitting.extend(fits.then_some(source));
    }
    if fitting.len() > 1 {
        fitting.retain(|source| has_same_name(source));
    }
    Ok(fitting.pop().filter(|_| fitting.is_empty()))
}

/// Repositories that were copied from one template share their first commit.
fn is_same_repository(source: &SourceInfo, repository: &Repository) -> bool {
    let has = |commit: &Option<String>| commit.as_ref().is_some_and(|commit| repository.has_commit(commit));
    let has_same_origin = || source.web.is_some() && source.web == repository.origin().and_then(|origin| origin.web());
    repository.prefix == source.prefix && (has(&source.commit) || has_same_origin())
}

/// Whether its files at the new place still say at least half of what they said.
fn says_the_same(source: &SourceInfo, stored: &[Fact], tree: &Tree, settings: &Settings) -> bool {
    let mut by_file: BTreeMap<&str, Vec<FactId>> = BTreeMap::new();
    for fact in stored.iter().filter(|fact| !fact.unit.starts_with('/')) {
        by_file.entry(fact.evidence[0].path.as_deref().unwrap_or_default()).or_default().push(fact.id);
    }
    if by_file.is_empty() {
        // It held only checkouts, or only code.
        let mut paths = stored.iter().filter_map(|fact| fact.evidence[0].path.as_ref());
        let is_read = |path: &String| wherefore_sources::wants(path, settings);
        return paths.all(|path| tree.files.contains_key(path))
            && (!stored.is_empty() || !tree.files.keys().any(is_read));
    }
    let (mut said, mut again) = (0, 0);
    for (path, ids) in by_file.iter().step_by(by_file.len().div_ceil(SAMPLE)) {
        let now: HashSet<FactId> = read_one(&source.key, tree, path, settings).iter().map(|fact| fact.id).collect();
        (said, again) = (said + ids.len(), again + ids.iter().filter(|id| now.contains(id)).count());
    }
    again * 2 >= said
}
