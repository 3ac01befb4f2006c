//! From a path to the sources at and under it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use ignore::WalkBuilder;
use wherefore_schema::Problem;
use wherefore_sources::decode;

use crate::{
    git::{self, Head, Repository},
    read::{
        files,
        tree::{Entry, Tree},
    },
};

#[expect(clippy::large_enum_variant, reason = "there is one for each source")]
pub enum Content {
    Git(Repository, Head),
    /// With the folders that could not be looked into.
    Files(Tree, Vec<Problem>),
    /// Why it can't be read.
    Failed(String),
}

#[derive(Default)]
pub struct Walk {
    pub files: BTreeMap<String, Entry>,
    pub repositories: Vec<PathBuf>,
    pub unlisted: Vec<Problem>,
    pub passed_over: Vec<(String, &'static str)>,
}

fn relative(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| match part.to_str() {
        Some(part) => part.into(),
        None => decode::text(part.as_encoded_bytes()),
    });
    parts.collect::<Vec<_>>().join("/")
}

/// The files under a folder that git would not ignore, without following links or entering repositories.
pub fn walk(folder: &Path, wants_only_repositories: bool) -> Walk {
    let not_entered: Arc<Mutex<Walk>> = Arc::default();
    let (mut builder, seen, top) = (WalkBuilder::new(folder), not_entered.clone(), folder.to_owned());
    builder.standard_filters(false).git_ignore(true).require_git(false).filter_entry(move |entry| {
        if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
            return !wants_only_repositories;
        }
        let (name, mut seen) =
            (entry.file_name().to_string_lossy(), seen.lock().unwrap_or_else(PoisonError::into_inner));
        if name.starts_with('.') && !matches!(&*name, ".github" | ".gitlab") || name == "__MACOSX" {
            seen.passed_over.push((relative(entry.path(), &top), "a hidden folder"));
        } else if wherefore_schema::activity::is_vendored(&format!("{name}/-")) {
            seen.passed_over.push((relative(entry.path(), &top), "vendored code"));
        } else if git::is_root(entry.path()) {
            seen.repositories.push(entry.path().into());
        } else {
            return true;
        }
        false
    });
    let mut found = Walk::default();
    for entry in builder.build() {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((metadata, entry)) if metadata.is_file() => {
                found.files.insert(relative(entry.path(), folder), files::entry(entry.path(), &metadata));
            }
            Ok((metadata, entry)) if metadata.is_symlink() && entry.depth() > 0 => {
                found.passed_over.push((relative(entry.path(), folder), "a link, which is not followed"));
            }
            Err(ignore::Error::WithPath { path, err }) if err.is_io() => {
                let cause = format!(
                    "can't be looked into: {}",
                    err.io_error().map(|error| error.kind().to_string()).unwrap_or_default()
                );
                found.unlisted.push(Problem { path: relative(&path, folder), line: None, cause });
            }
            _ => {}
        }
    }
    let not_entered = std::mem::take(&mut *not_entered.lock().unwrap_or_else(PoisonError::into_inner));
    found.passed_over.extend(not_entered.passed_over);
    found.passed_over.sort();
    found.repositories = not_entered.repositories;
    found.repositories.sort();
    found
}

/// What is at a place, and the repositories directly under it. `git_ref` is what to read of a repository.
pub fn look_at(place: &Path, git_ref: Option<&str>) -> (Content, Vec<PathBuf>) {
    let is_file = place.is_file();
    let name = relative(place, place.parent().unwrap_or(place));
    let unreadable = if is_file { place.metadata().err() } else { place.read_dir().err() };
    if let Some(error) = unreadable {
        return (Content::Failed(missing(place, &error)), Vec::new());
    }
    let folder = if is_file { place.parent().unwrap_or(place) } else { place };
    let tracked = match is_file && files::is_archive(&name) {
        true => Ok(None),
        false => with_history(folder, is_file.then(|| name.clone()), git_ref),
    };
    match tracked {
        Err(cause) => (Content::Failed(cause.to_string()), Vec::new()),
        Ok(Some((repository, head))) => {
            let is_bare = repository.prefix.is_empty() && !place.join(".git").exists();
            let nested = if is_file || is_bare { Vec::new() } else { walk(place, true).repositories };
            (Content::Git(repository, head), nested)
        }
        Ok(None) if is_file => {
            let only = place.metadata().map(|metadata| (name, files::entry(place, &metadata)));
            (Content::Files(Tree::new(only.into_iter().collect(), None), Vec::new()), Vec::new())
        }
        Ok(None) => {
            let Walk { files, repositories, unlisted, passed_over } = walk(place, false);
            (Content::Files(Tree::new(files, None).having_passed_over(passed_over), unlisted), repositories)
        }
    }
}

fn with_history(folder: &Path, only: Option<String>, git_ref: Option<&str>) -> git::Result<Option<(Repository, Head)>> {
    let Some(repository) = Repository::holding(folder, only)? else { return Ok(None) };
    let head = repository.head(git_ref)?.filter(|head| repository.is_tracked_at(&head.commit));
    Ok(head.map(|head| (repository, head)))
}

fn missing(place: &Path, error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => format!(
            "{} is no longer there; if it has moved, sync its new place, and if it is gone for good, run `wherefore sources remove`",
            place.display()
        ),
        kind => format!("{} can't be opened: {kind}", place.display()),
    }
}

/// Whether a checkout is a second working tree of a repository, which would say everything twice.
pub fn is_second_worktree(place: &Path) -> bool {
    let link = std::fs::read_to_string(place.join(".git")).unwrap_or_default();
    let home = link.strip_prefix("gitdir:").map(|home| Path::new(home.trim()));
    home.and_then(Path::parent).is_some_and(|parent| parent.ends_with(".git/worktrees"))
}
