//! Which commit of a repository to read, and where the repository came from.

use wherefore_schema::Time;

use super::{Error, Repository, Result};

const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

/// The commit to read.
#[derive(Clone, Debug)]
pub struct Head {
    pub commit: String,
    pub date: Time,
    /// What to call it: `main`, `origin/main`, `HEAD`.
    pub name: String,
    /// The branch that is checked out, if it is another.
    pub checked_out: Option<String>,
}

/// A repository on a forge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub host: String,
    /// `owner/name`.
    pub path: String,
}

struct Branch<'a> {
    name: &'a str,
    commit: &'a str,
    date: i64,
    points_to: &'a str,
    is_current: bool,
}

impl Repository {
    /// `wanted`, else the default branch, else a detached `HEAD`. `None` before the first commit.
    pub fn head(&self, wanted: Option<&str>) -> Result<Option<Head>> {
        let resolve = |name: &str| {
            let commit = self.run(&["rev-parse", "--verify", "-q", "--end-of-options", &format!("{name}^{{commit}}")]);
            let commit = commit.ok()?;
            let date = self.run(&["log", "-1", "--format=%ct", &commit, "--"]).ok().and_then(|date| date.parse().ok());
            Some(Head { commit, date: Time(date.unwrap_or_default()), name: name.into(), checked_out: None })
        };
        if let Some(wanted) = wanted {
            let head = resolve(wanted).or_else(|| resolve(&format!("origin/{wanted}")));
            return head.map(Some).ok_or_else(|| Error::NoSuchRef { name: wanted.into() });
        }
        let format = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref) %(HEAD)";
        let listing = self.run(&["for-each-ref", format, "refs/heads", "refs/remotes/origin"])?;
        let branches: Vec<Branch> = listing.lines().filter_map(Branch::parse).collect();
        let current = branches.iter().find(|branch| branch.is_current);
        // A submodule's commit is what its parent was built with, perhaps years ago.
        if current.is_none() && !is_submodule(&self.folder) {
            return Ok(resolve("HEAD"));
        }
        let find = |name: String| branches.iter().find(|branch| branch.name == name);
        let called = |name: &str| {
            let (local, fetched) = (find(format!("refs/heads/{name}")), find(format!("refs/remotes/origin/{name}")));
            // People who work on branches seldom bring their own copy of the default branch up to date.
            let freshest = || fetched.into_iter().chain(local).max_by_key(|branch| branch.date);
            local.filter(|local| local.is_current).or_else(freshest)
        };
        let of_origin = find("refs/remotes/origin/HEAD".into()).map(|head| short(head.points_to));
        let default = of_origin.and_then(|name| name.strip_prefix("origin/"));
        let Some(mut chosen) = default.into_iter().chain(USUAL_DEFAULTS).find_map(called).or(current) else {
            return Ok(resolve("HEAD"));
        };
        // When a default branch is renamed, git leaves `origin/HEAD` pointing at the old name.
        if let Some(old) = default {
            let is_dropped = find(format!("refs/heads/{old}")).is_none();
            let may_follow = |name: &&str| match called(name) {
                Some(branch) => (old, *name) == ("master", "main") || (is_dropped && branch.is_current),
                None => false,
            };
            let has_gone_on = |new: &&Branch| {
                new.commit != chosen.commit
                    && self.run(&["merge-base", "--is-ancestor", chosen.commit, new.commit]).is_ok()
            };
            chosen =
                USUAL_DEFAULTS.into_iter().filter(may_follow).filter_map(called).find(has_gone_on).unwrap_or(chosen);
        }
        let checked_out =
            current.filter(|current| chosen.commit != current.commit).map(|current| short(current.name).into());
        Ok(Some(Head {
            commit: chosen.commit.into(),
            date: Time(chosen.date),
            name: short(chosen.name).into(),
            checked_out,
        }))
    }

    /// The paths that differ from the last commit, or are not tracked. A folder ends in a slash.
    pub fn uncommitted(&self) -> Vec<String> {
        let args = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", "-unormal", "--"];
        let listing = self.run_on_working_files(&[&args[..], &[self.pathspec()]].concat()).unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let paths = listing.split('\0').filter_map(|entry| entry.get(3..)?.strip_prefix(&self.prefix));
        paths.map(Into::into).collect()
    }

    pub fn origin(&self) -> Option<Origin> {
        Origin::parse(&self.run(&["config", "--get", "remote.origin.url"]).ok()?)
    }
}

/// Git keeps a submodule's own folder in its parent's.
pub fn is_submodule(folder: &std::path::Path) -> bool {
    let link = std::fs::read_to_string(folder.join(".git")).unwrap_or_default();
    link.starts_with("gitdir:") && link.replace('\\', "/").contains(".git/modules/")
}

fn short(name: &str) -> &str {
    name.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/")
}

impl<'a> Branch<'a> {
    fn parse(line: &'a str) -> Option<Branch<'a>> {
        let mut fields = line.splitn(5, ' ');
        let (name, commit, date) = (fields.next()?, fields.next()?, fields.next()?.parse().unwrap_or_default());
        Some(Branch { name, commit, date, points_to: fields.next()?, is_current: fields.next()? == "*" })
    }
}

impl Origin {
    /// From a URL or `git@host:path`. Any user name and password are left behind.
    fn parse(url: &str) -> Option<Origin> {
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':')?,
        };
        let host = authority.rsplit('@').next()?.split(':').next()?.to_lowercase();
        let path = path.split(['?', '#']).next()?.trim_matches('/').trim_end_matches(".git");
        let is_plain = |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./~".contains(c));
        (host.contains('.') && !host.contains('/') && path.contains('/') && is_plain(&host) && is_plain(path))
            .then(|| Origin { host, path: path.into() })
    }

    /// Its address on the web, for forges whose links to lines we can write.
    pub fn web(&self) -> Option<String> {
        self.host.contains("git").then(|| format!("https://{}/{}", self.host, self.path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_keeps_no_credentials() {
        for url in ["git@github.com:acme/ledger.git", "https://me:s3cret@github.com/acme/ledger/"] {
            assert_eq!(Origin::parse(url).unwrap().web().unwrap(), "https://github.com/acme/ledger");
        }
        assert_eq!(Origin::parse("/srv/git/ledger.git"), None);
        assert_eq!(Origin::parse("file:///srv/git/ledger.git"), None);
    }
}
