//! Sources that live elsewhere: git URLs, `github:OWNER/REPO` and `github:ORG`. Each becomes folders in a cache.

mod clone;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub use wherefore_connectors::github::{Access, sees_as_much};
use wherefore_connectors::{
    address::Address,
    cache::{self, unwritable},
    github::{self, Endpoint},
};
use wherefore_store::private;

/// The cache's folders, for clones and for what GitHub has besides.
const GIT: &str = "git";
const GITHUB: &str = "github";

/// There is nothing to read, or the source is gone.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{spec} is not a git URL")]
    NoUrl { spec: String },
    #[error(
        "the URL for {host} holds a password or token, which would be stored with the source; take it out, and use a git \
         credential helper, an SSH key, or GITHUB_TOKEN"
    )]
    HoldsSecret { host: String },
    #[error("GitHub gave no web address to clone {name} from")]
    NoWebAddress { name: String },
    #[error("{url} could not be cloned: {source}")]
    NotCloned { url: String, source: crate::git::Error },
    #[error("{url} has no commits on its default branch")]
    Empty { url: String },
    #[error(transparent)]
    GitHub(#[from] github::Error),
    #[error(transparent)]
    Cache(#[from] cache::Error),
}

/// How to fetch.
pub struct Wish<'a> {
    pub cache: &'a Path,
    pub access: &'a Access,
    /// Look for deletions even if that was done within a day.
    pub is_full: bool,
}

/// A folder that is read as a source: a checkout, or GitHub's objects as JSON files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalCopy {
    /// What to call the source.
    pub name: String,
    /// The same on every fetch.
    pub folder: PathBuf,
    pub archived: bool,
    /// Why it is as it was after an earlier fetch.
    pub failure: Option<String>,
}

/// The problems and remarks are about the last copy, which for GitHub is the folder of issues.
#[derive(Debug, Default)]
pub struct Fetched {
    pub copies: Vec<LocalCopy>,
    /// Whether the copies are all that the remote has for `account`.
    pub is_listed_whole: bool,
    pub account: Option<String>,
    /// Whether some of the last copy is as it was after an earlier fetch.
    pub is_behind: bool,
    pub problems: Vec<String>,
    pub remarks: Vec<String>,
}

/// Whether a source is fetched, and not a path on this machine.
pub fn is_remote(spec: &str) -> bool {
    spec.starts_with("github:") || Address::parse(spec).is_some()
}

/// Brings the cache up to date.
///
/// A URL that holds a password is refused, so neither print nor store `spec` before this has accepted it.
pub fn fetch(spec: &str, wish: &Wish, progress: &dyn Fn(&str)) -> Result<Fetched, Error> {
    let endpoint = Endpoint::new(wish.access)?;
    let cache = std::path::absolute(wish.cache).map_err(unwritable(wish.cache))?;
    let _lock = lock(&cache, progress).map_err(unwritable(&cache))?;
    let bring = |address: &Address| clone::bring(address, &cache.join(GIT), &endpoint, progress);
    let Some(name) = spec.strip_prefix("github:") else {
        let address = Address::parse(spec).ok_or_else(|| Error::NoUrl { spec: spec.into() })?;
        let copy = bring(&address)?.ok_or_else(|| Error::Empty { url: spec.into() })?;
        return Ok(Fetched { copies: vec![copy], is_listed_whole: true, ..Fetched::default() });
    };
    let github::Mirrored { name, folder, repositories, is_listed, account, is_behind, problems, remarks } =
        github::fetch(name, &cache.join(GITHUB), &endpoint, wish.is_full, progress)?;
    let mut fetched = Fetched { copies: Vec::new(), is_listed_whole: is_listed, account, is_behind, problems, remarks };
    for github::Repository { name, clone_url, is_archived } in repositories {
        // A server must not be able to name a repository on this machine.
        let address = clone_url.as_deref().and_then(Address::parse).filter(Address::is_web);
        match address.ok_or_else(|| Error::NoWebAddress { name: name.clone() }).and_then(|address| bring(&address)) {
            Ok(copy) => fetched.copies.extend(copy.map(|copy| LocalCopy { name, archived: is_archived, ..copy })),
            Err(error) => {
                fetched.problems.push(error.to_string());
                fetched.is_listed_whole = false;
            }
        }
    }
    fetched.copies.push(LocalCopy { name, folder, archived: false, failure: None });
    Ok(fetched)
}

/// Keeps the copies from other users. The cache's own folder may be anybody's, such as `/tmp`.
pub(crate) fn tighten(cache: &Path) {
    [GIT, GITHUB].into_iter().for_each(|name| private::tighten(&cache.join(name)));
}

/// Workspaces share the cache, and may sync at once.
fn lock(cache: &Path, progress: &dyn Fn(&str)) -> std::io::Result<fs::File> {
    [cache, &cache.join(GIT), &cache.join(GITHUB)].into_iter().try_for_each(private::make_folder)?;
    let file = fs::File::create(cache.join("fetch.lock"))?;
    if file.try_lock().is_err() {
        progress("waiting for another sync to finish fetching");
        file.lock()?;
    }
    Ok(file)
}
