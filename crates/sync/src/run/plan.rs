//! Which sources a sync reads, and what is at each.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use wherefore_schema::Problem;
use wherefore_sources::wants;
use wherefore_store::{SourceInfo, SourceKind, Writer};

use super::Request;
use crate::{
    Error, Result,
    discover::{self, Content},
    erasure::Erasures,
    read::{files::is_archive, in_parallel},
    registry::{REMOVED, Registry, location_of},
    remote, uploads,
};

/// A place to look at.
#[derive(Default)]
pub struct Root {
    place: PathBuf,
    /// The caller named it, as against its being registered or lying under another.
    is_named: bool,
    name: Option<String>,
    remote: Option<String>,
    problems: Vec<Problem>,
    /// Why its remote could not be fetched.
    failure: Option<String>,
}

pub struct Target {
    pub source: SourceInfo,
    pub is_new: bool,
    pub content: Content,
    /// Of fetching it.
    pub problems: Vec<Problem>,
}

/// Fetches what is remote. It is slow, so it comes before the workspace is locked.
pub fn roots(request: &Request, registry: &Registry, tell: &dyn Fn(&str)) -> Result<Vec<Root>> {
    let (mut roots, mut remotes) = (Vec::new(), BTreeSet::new());
    let mut registered: Vec<&SourceInfo> = Vec::new();
    for spec in &request.sources {
        match (Path::new(spec).canonicalize(), registry.find(spec)) {
            (Ok(place), _) => roots.push(Root { place, is_named: true, name: request.name.clone(), ..Root::default() }),
            _ if remote::is_remote(spec) => drop(remotes.insert(spec)),
            (_, Some(source)) => registered.push(source),
            (Err(error), None) => {
                let hint = "give a folder, a file, a git URL, github:OWNER/REPO or a source's name";
                return Err(Error::Invalid(format!("{spec} can't be read: {error}; {hint}")));
            }
        }
    }
    if request.sources.is_empty() && request.uploads.is_empty() {
        if registry.sources.is_empty() {
            return Err(Error::Invalid("no source is registered yet; name one: `wherefore sync FOLDER`".into()));
        }
        registered.extend(registry.sources.values());
    }
    for source in registered.into_iter().filter(|source| source.kind != SourceKind::Uploads) {
        match &source.remote {
            Some(remote) => drop(remotes.insert(remote)),
            None => roots.push(Root { place: source.location.clone().into(), ..Root::default() }),
        }
    }
    for spec in remotes {
        roots.extend(fetched(spec, request, registry, tell)?);
    }
    Ok(roots)
}

fn fetched(spec: &String, request: &Request, registry: &Registry, tell: &dyn Fn(&str)) -> Result<Vec<Root>> {
    let root = |place: PathBuf| Root { place, remote: Some(spec.clone()), ..Root::default() };
    match remote::fetch(spec, &request.options.cache, &request.options.access, tell) {
        Ok(mut fetched) => {
            let is_alone = fetched.copies.len() == 1;
            let copies = fetched.copies.into_iter().map(|copy| Root {
                is_named: is_alone && request.sources.contains(spec),
                name: request.name.clone().filter(|_| is_alone).or(Some(copy.name)),
                problems: std::mem::take(&mut fetched.problems),
                ..root(copy.folder.canonicalize().unwrap_or(copy.folder))
            });
            Ok(copies.collect())
        }
        Err(cause) => {
            let known = registry.sources.values().filter(|source| source.remote.as_ref() == Some(spec));
            let known: Vec<Root> = known
                .map(|source| Root { failure: Some(cause.clone()), ..root(source.location.clone().into()) })
                .collect();
            if known.is_empty() { Err(Error::Invalid(cause)) } else { Ok(known) }
        }
    }
}

pub fn targets(
    request: &Request,
    mut roots: Vec<Root>,
    erasures: &Erasures,
    writer: &mut dyn Writer,
) -> Result<Vec<Target>> {
    let mut registry = Registry::at(writer, writer.revision())?;
    let removed: BTreeSet<String> =
        writer.records(writer.revision(), REMOVED, None)?.into_iter().map(|record| record.key).collect();
    let (mut seen, mut targets) = (BTreeSet::new(), BTreeMap::new());
    while !roots.is_empty() {
        roots.retain(|root| {
            (root.is_named || !removed.contains(&location_of(&root.place))) && seen.insert(root.place.clone())
        });
        let looked = in_parallel(std::mem::take(&mut roots), usize::MAX, |(): &mut (), root: Root| {
            let stored = registry.at_location(&location_of(&root.place)).and_then(|source| source.git_ref.as_deref());
            let git_ref =
                request.git_ref.as_deref().filter(|_| root.is_named).or(stored).or(request.options.git_ref.as_deref());
            let found = root.failure.clone().map(|cause| (Content::Failed(cause), Vec::new()));
            (found.unwrap_or_else(|| discover::look_at(&root.place, git_ref.filter(|name| !name.is_empty()))), root)
        });
        for ((content, nested), root) in looked {
            let nested: Vec<PathBuf> =
                nested.into_iter().filter(|place| !discover::is_second_worktree(place)).collect();
            let holds_others = !nested.is_empty();
            roots.extend(nested.into_iter().map(|place| Root { place, ..Root::default() }));
            if registry.at_location(&location_of(&root.place)).is_none() && erasures.bars(&root.place, &content) {
                if root.is_named && !holds_others {
                    let place = root.remote.unwrap_or(location_of(&root.place));
                    return Err(Error::Invalid(format!(
                        "{place} was erased from this workspace, and can't be synced into it"
                    )));
                }
                continue;
            }
            if root.is_named && removed.contains(&location_of(&root.place)) {
                writer.put_record(REMOVED, &location_of(&root.place), None)?;
            }
            let target = target(request, &mut registry, root, content, holds_others)?;
            // A source that has moved was first met as missing from its old place.
            if !matches!(target.content, Content::Failed(_)) || !targets.contains_key(&target.source.key) {
                targets.insert(target.source.key.clone(), target);
            }
        }
    }
    let mut targets: Vec<Target> = targets.into_values().collect();
    targets.extend(uploaded(request, &mut registry, erasures, writer)?);
    Ok(targets)
}

fn target(
    request: &Request,
    registry: &mut Registry,
    root: Root,
    content: Content,
    holds_others: bool,
) -> Result<Target> {
    let location = location_of(&root.place);
    let known = registry.at_location(&location).or_else(|| registry.moved_to(&root.place, &content)).cloned();
    let is_new = known.is_none();
    let is_read = |path: &String| is_archive(path) || wants(path, &request.options.settings);
    match &content {
        Content::Files(tree, _) if is_new && root.is_named && !holds_others && !tree.files.keys().any(is_read) => {
            let hint = "give a git checkout, or a folder of documents, catalogues, tables or exports";
            return Err(Error::Invalid(format!("{location} holds nothing that Wherefore reads; {hint}")));
        }
        Content::Failed(cause) if is_new && root.is_named => {
            return Err(Error::Invalid(format!("{location}: {cause}")));
        }
        _ => {}
    }
    let mut source = known.unwrap_or_else(|| {
        let name =
            |place: Option<&Path>| place.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
        let own = root.name.clone().unwrap_or_else(|| name(Some(&root.place)).trim_end_matches(".git").into());
        registry.register(&[&own, &format!("{}-{own}", name(root.place.parent()))], SourceKind::Files, request.now)
    });
    if let Some(name) = request.name.as_ref().filter(|_| root.is_named) {
        registry.check_name(name, Some(&source.key))?;
        source.name.clone_from(name);
    }
    if let Some(name) = request.git_ref.as_ref().filter(|_| root.is_named) {
        source.git_ref = Some(name.clone()).filter(|name| !name.is_empty());
    }
    (source.location, source.remote) = (location, root.remote.or(source.remote));
    registry.sources.insert(source.key.clone(), source.clone());
    Ok(Target { source, is_new, content, problems: root.problems })
}

fn uploaded(
    request: &Request,
    registry: &mut Registry,
    erasures: &Erasures,
    writer: &mut dyn Writer,
) -> Result<Option<Target>> {
    let known = registry.sources.values().find(|source| source.kind == SourceKind::Uploads).cloned();
    let is_due = |source: &SourceInfo| request.sources.is_empty() || request.sources.contains(&source.name);
    if request.uploads.is_empty() && !known.as_ref().is_some_and(is_due) {
        return Ok(None);
    }
    request.uploads.iter().try_for_each(|upload| upload.keep(writer, erasures, &request.options.settings))?;
    let is_new = known.is_none();
    let source = known.unwrap_or_else(|| registry.register(&[uploads::SOURCE], SourceKind::Uploads, request.now));
    Ok(Some(Target {
        source,
        is_new,
        content: Content::Files(uploads::tree(writer, writer.revision())?, Vec::new()),
        problems: Vec::new(),
    }))
}
