//! Sources that live elsewhere: git URLs, `github:OWNER/REPO` and `github:ORG`. Each becomes folders in a cache.

mod address;
mod api;
mod clone;
mod github;
mod mirror;

pub use api::tls;
use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use wherefore_schema::Problem;

use self::address::{Address, Endpoint};

/// How to reach GitHub.
#[derive(Clone, Default)]
pub struct Access {
    /// The root of the REST API; `https://api.github.com` unless given.
    pub github_url: Option<String>,
    /// Sent to that API and to its git host, and nowhere else.
    pub github_token: Option<String>,
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("github_url", &self.github_url).finish_non_exhaustive()
    }
}

/// A folder that is read as a source: a checkout, or GitHub's objects as JSON files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocalCopy {
    /// What to call the source.
    pub name: String,
    /// The same on every fetch.
    pub folder: PathBuf,
    /// Where it came from. No two copies share one, and it holds no secret.
    pub address: String,
    pub archived: bool,
}

/// Where a problem kept a copy from being brought up to date, the copy is as it was, and is still listed.
#[derive(Debug, Default)]
pub struct Fetched {
    pub copies: Vec<LocalCopy>,
    pub problems: Vec<Problem>,
}

impl Fetched {
    fn problem(&mut self, cause: String) {
        self.problems.push(Problem { path: String::new(), line: None, cause });
    }
}

/// Whether a source is fetched, and not a path on this machine.
pub fn is_remote(spec: &str) -> bool {
    spec.starts_with("github:") || Address::parse(spec).is_some()
}

/// Brings the cache up to date. An error means that there is nothing to read, or that the source is gone.
///
/// A URL that holds a password is refused, so neither print nor store `spec` before this has accepted it.
pub fn fetch(spec: &str, cache: &Path, access: &Access, progress: &dyn Fn(&str)) -> Result<Fetched, String> {
    let endpoint = Endpoint::new(access)?;
    let cache = std::path::absolute(cache).map_err(|error| unwritable(cache, error))?;
    let _lock = lock(&cache, progress).map_err(|error| unwritable(&cache, error))?;
    if let Some(name) = spec.strip_prefix("github:") {
        return github::fetch(name, &cache, &endpoint, progress);
    }
    let address = Address::parse(spec).ok_or_else(|| format!("{spec} is not a git URL"))?;
    let mut fetched = Fetched::default();
    let folder = clone::bring(&address, &cache, &endpoint, progress, &mut fetched)?
        .ok_or_else(|| format!("{spec} has no commits on its default branch"))?;
    fetched.copies.push(LocalCopy { name: address.name().into(), folder, address: spec.into(), archived: false });
    Ok(fetched)
}

/// Workspaces share the cache, and may sync at once.
fn lock(cache: &Path, progress: &dyn Fn(&str)) -> std::io::Result<fs::File> {
    fs::create_dir_all(cache)?;
    let file = fs::File::create(cache.join("fetch.lock"))?;
    if file.try_lock().is_err() {
        progress("waiting for another sync to finish fetching");
        file.lock()?;
    }
    Ok(file)
}

fn unwritable(path: &Path, error: impl fmt::Display) -> String {
    format!("{} can't be written: {error}", path.display())
}

/// A name from outside as one part of a path.
fn folder_name(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || "-_.".contains(letter) { letter } else { '_' };
    let name: String = name.to_lowercase().chars().take(100).map(plain).collect();
    name.strip_prefix('.').map_or(name.clone(), |rest| format!("_{rest}"))
}
