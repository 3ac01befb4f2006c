//! Checkouts in the cache.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::{
    Fetched,
    address::{Address, Endpoint},
    folder_name, unwritable,
};
use crate::git::program;

/// Git asks this for a password only on the host that it is set for, also after a redirect.
const CREDENTIAL_HELPER: &str =
    r#"!f() { test "$1" = get && printf 'username=x-access-token\npassword=%s\n' "$WHEREFORE_GIT_TOKEN"; }; f"#;

/// Clones or fetches, and gives the checkout; `None` if the repository is empty.
pub fn bring(
    address: &Address<'_>,
    cache: &Path,
    endpoint: &Endpoint,
    progress: &dyn Fn(&str),
    fetched: &mut Fetched,
) -> Result<Option<PathBuf>, String> {
    if address.holds_secret() {
        return Err(format!(
            "the URL for {} holds a password or token, which would be stored with the source; take it out, and use a \
             git credential helper, an SSH key, or GITHUB_TOKEN",
            address.host
        ));
    }
    let (git, url, folder) = (Git { address, endpoint }, address.text, folder(address, cache));
    if folder.join(".git").is_dir() {
        progress(&format!("fetching {url}"));
        if let Err(cause) = git.update(&folder) {
            fetched.problem(format!("{url} could not be fetched, so it is read as it was last time: {cause}"));
        }
        return Ok(Some(folder));
    }
    progress(&format!("cloning {url}"));
    // Moved into place when whole, so that a clone that was cut off is never taken for a checkout.
    let partial = cache.join("cloning");
    for leftover in [&partial, &folder].into_iter().filter(|path| path.exists()) {
        fs::remove_dir_all(leftover).map_err(|error| unwritable(leftover, error))?;
    }
    git.run(cache, &["clone", "--quiet", "--origin=origin", "--no-recurse-submodules", "--", url, "cloning"])
        .map_err(|cause| format!("{url} could not be cloned: {cause}"))?;
    if git.run(&partial, &["rev-parse", "--verify", "--quiet", "HEAD"]).is_err() {
        return fs::remove_dir_all(&partial).map(|()| None).map_err(|error| unwritable(&partial, error));
    }
    let moved = folder.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(&partial, &folder));
    moved.map_err(|error| unwritable(&folder, error))?;
    Ok(Some(folder))
}

/// It ends in the repository's name, as a checkout made by hand does.
fn folder(address: &Address<'_>, cache: &Path) -> PathBuf {
    let path = address.path.trim_matches('/').trim_end_matches(".git");
    let digest = Sha256::digest(format!("{}/{path}", address.origin()));
    let digest: String = digest.iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    cache.join("git").join(digest).join(folder_name(address.name()))
}

struct Git<'a> {
    address: &'a Address<'a>,
    endpoint: &'a Endpoint,
}

impl Git<'_> {
    /// Follows forced pushes, and a default branch that has changed.
    fn update(&self, folder: &Path) -> Result<(), String> {
        self.run(folder, &["fetch", "--quiet", "--prune", "--force", "--no-recurse-submodules", "origin"])?;
        self.run(folder, &["remote", "set-head", "origin", "--auto"])?;
        let default = self.run(folder, &["symbolic-ref", "refs/remotes/origin/HEAD"])?;
        let branch = default.trim_start_matches("refs/remotes/origin/");
        self.run(folder, &["symbolic-ref", "HEAD", &format!("refs/heads/{branch}")])?;
        self.run(folder, &["reset", "--quiet", "--hard", &default]).map(drop)
    }

    fn run(&self, folder: &Path, arguments: &[&str]) -> Result<String, String> {
        let mut git = program::without_hooks(folder);
        git.args(program::without_filters(folder)?);
        if arguments[0] != "clone" {
            git.arg("--git-dir=.git");
        }
        git.args(["-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=120"]);
        let origin = &self.endpoint.git_origin;
        if let Some(token) = self.endpoint.token.as_ref().filter(|_| self.address.origin() == *origin) {
            // The empty helper switches off the user's own, which might save the token.
            git.args(["-c", "credential.helper=", "-c", &format!("credential.{origin}.helper={CREDENTIAL_HELPER}")]);
            git.env("WHEREFORE_GIT_TOKEN", token);
        }
        let output = git.args(arguments).output().map_err(program::did_not_start)?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).trim().into());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        if said.contains("terminal prompts disabled") {
            return Err("it is private or does not exist; set up a git credential helper, or set GITHUB_TOKEN".into());
        }
        let first = said.lines().find(|line| !line.trim().is_empty() && !line.to_lowercase().starts_with("warning"));
        Err(self.endpoint.without_token(first.unwrap_or("git failed").trim_start_matches("fatal: ")))
    }
}
