//! `github:OWNER/REPO` and `github:ORG`: which repositories there are, and one folder for all that is not in git.

mod api;
mod endpoint;
mod mirror;
mod owner;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use self::{api::Api, mirror::Mirror};
pub use self::{
    api::Failure,
    endpoint::{Access, Endpoint},
    owner::sees_as_much,
};
use crate::{
    cache::{self, folder_name, load, pick, save, unwritable},
    http,
};

const REPOSITORY: &str = "name full_name html_url clone_url archived description language visibility topics";
/// It keeps a repository called `vendor` or `fixtures` from being passed over as such.
const ENDING: &str = "github";

/// There is nothing to read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("GitHub's URL must look like https://HOST/api/v3, with no name or password in it")]
    BadUrl,
    #[error("the GitHub token holds a space or a character that no token has; copy it again")]
    BadToken,
    #[error("a GitHub source is written github:OWNER/REPO or github:ORG")]
    BadName,
    #[error("{api} answered {status} ({message}) for {name}; {}", advice(*status, *has_token))]
    Refused { api: String, name: String, status: u16, message: String, has_token: bool },
    #[error("github:{name} could not be read: {source}")]
    Unread { name: String, source: Failure },
    #[error(transparent)]
    Http(#[from] http::Error),
    #[error(transparent)]
    Cache(#[from] cache::Error),
}

fn advice(status: u16, has_token: bool) -> &'static str {
    match (status, has_token) {
        (401, true) => "check that the token is whole and has not expired",
        (404, true) => "check the name, and that the token may read it",
        (404, false) => "check the name, and set GITHUB_TOKEN if it is private",
        (_, true) => "check what the token may read",
        (_, false) => "set GITHUB_TOKEN",
    }
}

pub struct Repository {
    pub name: String,
    pub clone_url: Option<String>,
    pub is_archived: bool,
}

#[derive(Default)]
pub struct Mirrored {
    /// What to call the source that `folder` is.
    pub name: String,
    pub folder: PathBuf,
    pub repositories: Vec<Repository>,
    /// Whether GitHub listed them just now. If not, they are those of the last time.
    pub is_listed: bool,
    /// Who they were listed for.
    pub account: Option<String>,
    /// Whether some of the folder is as it was after an earlier fetch.
    pub is_behind: bool,
    pub problems: Vec<String>,
    pub remarks: Vec<String>,
}

impl Mirrored {
    /// A halt is reported once, at the end.
    fn note(&mut self, what: &str, outcome: Result<(), Failure>) {
        self.is_behind |= outcome.is_err();
        match outcome {
            Ok(()) | Err(Failure::Halted(_)) => {}
            Err(failure) => self.problems.push(format!("{what} are not up to date: {failure}")),
        }
    }
}

/// Brings the folder up to date. With `is_full`, it looks for deletions even if that was done within a day.
pub fn fetch(
    name: &str,
    cache: &Path,
    endpoint: &Endpoint,
    is_full: bool,
    progress: &dyn Fn(&str),
) -> Result<Mirrored, Error> {
    let name = name.trim_end_matches('/').trim_end_matches(".git");
    let (owner, only) = name.split_once('/').map_or((name, None), |(owner, rest)| (owner, Some(rest)));
    if !is_name(owner) || !only.is_none_or(is_name) {
        return Err(Error::BadName);
    }
    let api = Api::new(endpoint, progress)?;
    let folder = cache.join(folder_name(&endpoint.host)).join(folder_name(owner));
    let folder = folder.join(only.map_or("all".into(), |name| format!("only-{}", folder_name(name))));
    let mut done =
        Mirrored { name: format!("{}-github", only.unwrap_or(owner)), folder: folder.clone(), ..Mirrored::default() };

    progress(&format!("asking GitHub about {name}"));
    let (listing, mut mirrors) = (folder.join("repositories.json"), Vec::new());
    let listed = match only {
        Some(_) => api.get(&api.url(&format!("repos/{name}")), None).map(|page| vec![page.body]),
        None => owner::repositories(&api, owner, &mut done),
    };
    match listed {
        Ok(repositories) => {
            save(&listing, &pick(&repositories.into(), REPOSITORY))?;
            done.is_listed = true;
        }
        Err(Failure::Refused { status, message }) => {
            let (api, has_token) = (endpoint.api.clone(), endpoint.token.is_some());
            return Err(Error::Refused { api, name: name.into(), status, message, has_token });
        }
        Err(source) if !listing.exists() => return Err(Error::Unread { name: name.into(), source }),
        Err(failure) => done.note(&format!("the repositories of {name}"), Err(failure)),
    }
    let repositories: Vec<Value> = load(&listing)?;
    for repository in &repositories {
        let full_name = repository["full_name"].as_str().unwrap_or_default();
        let Some((_, short)) = full_name.split_once('/').filter(|(owner, short)| is_name(owner) && is_name(short))
        else {
            return Err(Error::Unread { name: name.into(), source: Failure::Foreign { api: endpoint.api.clone() } });
        };
        let clone_url = repository["clone_url"].as_str().map(Into::into);
        done.repositories.push(Repository {
            name: short.into(),
            clone_url,
            is_archived: repository["archived"] == true,
        });
        let mut mirror = Mirror::open(&api, full_name, folder.join(format!("{}.{ENDING}", folder_name(short))));
        progress(&format!("{full_name}: issues, pull requests and comments"));
        done.note(&format!("the issues and pull requests of {full_name}"), mirror.update_lists());
        mirrors.push(mirror);
    }
    for mirror in &mut mirrors {
        let outcome = mirror.update_pull_requests(progress);
        done.note(&format!("the reviews and changed files of {}", mirror.repository), outcome);
    }
    for mirror in &mut mirrors {
        let outcome = mirror.sweep(is_full);
        done.note(&format!("the deleted issues and comments of {}", mirror.repository), outcome);
    }
    if done.is_listed {
        drop_unlisted(&done)?;
    }
    if let Some(cause) = api.halted() {
        done.problems.push(format!("github:{name} is not complete: {cause}; the next sync goes on from here"));
    }
    Ok(done)
}

fn is_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// Deletes the issues of repositories that were renamed or have left, unless they were fetched for another account.
fn drop_unlisted(done: &Mirrored) -> Result<(), cache::Error> {
    let is_listed =
        |path: &PathBuf| done.repositories.iter().any(|own| path.file_stem() == Some(folder_name(&own.name).as_ref()));
    let folders = fs::read_dir(&done.folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for folder in folders.filter(|path| path.extension().is_some_and(|ending| ending == ENDING)) {
        let account = folder.join("account");
        if is_listed(&folder) {
            save(&account, &done.account)?;
        } else if sees_as_much(done.account.as_deref(), load::<Option<String>>(&account)?.as_deref()) {
            fs::remove_dir_all(&folder).map_err(unwritable(&folder))?;
        }
    }
    Ok(())
}
