//! The places that a sync starts from.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use wherefore_store::{SourceInfo, SourceKind};

use super::Request;
use crate::{
    Error, Result,
    registry::{Registry, location_of},
    remote::{self, Fetched},
};

/// A place to look at.
#[derive(Default)]
pub struct Root {
    pub place: PathBuf,
    /// The caller named it, as against its being registered or lying under another.
    pub is_named: bool,
    pub name: Option<String>,
    pub remote: Option<String>,
    pub fetch: Fetch,
}

/// How fetching a source went.
#[derive(Default)]
pub struct Fetch {
    /// Why there is nothing new to read.
    pub failure: Option<String>,
    /// Its remote no longer lists it.
    pub is_unlisted: bool,
    /// And that is because it is gone, not because the list was cut short or made for somebody else.
    pub is_gone: bool,
    /// Some of it is as old as the last fetch.
    pub is_behind: bool,
    pub account: Option<String>,
    pub problems: Vec<String>,
    pub remarks: Vec<String>,
}

impl Root {
    pub fn at(place: impl Into<PathBuf>) -> Root {
        Root { place: place.into(), ..Root::default() }
    }
}

/// Fetches what is remote. It is slow, so it comes before the workspace is locked.
pub fn of(request: &Request, registry: &Registry, tell: &dyn Fn(&str)) -> Result<Vec<Root>> {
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
            None => roots.push(Root::at(&source.location)),
        }
    }
    for spec in remotes {
        roots.extend(fetched(spec, request, registry, tell)?);
    }
    Ok(roots)
}

fn fetched(spec: &String, request: &Request, registry: &Registry, tell: &dyn Fn(&str)) -> Result<Vec<Root>> {
    let known = registry.sources.values().filter(|source| source.remote.as_ref() == Some(spec));
    let root = |place: PathBuf, fetch| Root { remote: Some(spec.clone()), fetch, ..Root::at(place) };
    let wish =
        remote::Wish { cache: &request.options.cache, access: &request.options.access, is_full: request.is_full };
    let mut fetched = match remote::fetch(spec, &wish, tell) {
        Ok(fetched) => fetched,
        Err(cause) => {
            let failed = || Fetch { failure: Some(cause.to_string()), ..Fetch::default() };
            let known: Vec<Root> = known.map(|source| root(source.location.clone().into(), failed())).collect();
            return if known.is_empty() { Err(Error::Invalid(cause.to_string())) } else { Ok(known) };
        }
    };
    let mut copies = std::mem::take(&mut fetched.copies);
    copies.iter_mut().for_each(|copy| copy.folder = copy.folder.canonicalize().unwrap_or(copy.folder.clone()));
    let listed: BTreeSet<String> = copies.iter().map(|copy| location_of(&copy.folder)).collect();
    // These come first, since one may turn out to be a copy under its new name.
    let unlisted = known.filter(|source| !listed.contains(&source.location));
    let mut roots: Vec<Root> =
        unlisted.map(|source| root(source.location.clone().into(), missed(source, &fetched))).collect();
    let (is_alone, last) = (copies.len() == 1, copies.len().saturating_sub(1));
    for (at, copy) in copies.into_iter().enumerate() {
        let mut fetch = Fetch { failure: copy.failure, account: fetched.account.clone(), ..Fetch::default() };
        if at == last {
            (fetch.is_behind, fetch.problems, fetch.remarks) =
                (fetched.is_behind, fetched.problems.clone(), fetched.remarks.clone());
        }
        let name = request.name.clone().filter(|_| is_alone).or(Some(copy.name));
        roots.push(Root { is_named: is_alone && request.sources.contains(spec), name, ..root(copy.folder, fetch) });
    }
    Ok(roots)
}

fn missed(source: &SourceInfo, fetched: &Fetched) -> Fetch {
    let sees_as_much = remote::sees_as_much(fetched.account.as_deref(), source.fetched_as.as_deref());
    let failure = match fetched.is_listed_whole {
        false => "it could not be fetched; `wherefore sources problems` says why",
        true => {
            "it is not listed for this token, or without one, and may have been fetched with another; if it is gone, run \
             `wherefore sources remove`"
        }
    };
    Fetch {
        failure: Some(failure.into()),
        is_unlisted: true,
        is_gone: fetched.is_listed_whole && sees_as_much,
        ..Fetch::default()
    }
}
