//! The `git` program. Only this module runs it on a source.

mod blobs;
mod checkout;
mod log;
mod parse;
mod working;

use std::{
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub use blobs::{Blob, Blobs};
pub use checkout::{Head, Origin};
pub use log::{Account, Commit, FileEdit, Log, Oid};
pub use parse::count_commits;

/// A failure, in words for the user.
pub type Result<T> = std::result::Result<T, String>;

/// A repository, or the part of one that is a source.
#[derive(Clone, Debug)]
pub struct Repository {
    /// The source's folder, where git runs.
    pub folder: PathBuf,
    /// Where that lies in the repository, with a closing slash; empty at the root.
    pub prefix: String,
    /// The one file that is the source, if it is no folder.
    pub only: Option<String>,
    pub is_shallow: bool,
}

impl Repository {
    /// The repository that holds a folder, if one does.
    pub fn holding(folder: &Path, only: Option<String>) -> Result<Option<Repository>> {
        if !folder.ancestors().any(is_root) {
            return Ok(None);
        }
        let found = run(folder, &["rev-parse", "--is-shallow-repository", "--show-prefix"])?;
        let (shallow, prefix) = found.split_once('\n').unwrap_or((&found, ""));
        Ok(Some(Repository { folder: folder.into(), prefix: prefix.into(), only, is_shallow: shallow == "true" }))
    }

    fn is_whole(&self) -> bool {
        self.prefix.is_empty() && self.only.is_none()
    }

    fn pathspec(&self) -> &str {
        self.only.as_deref().unwrap_or(".")
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        run(&self.folder, args)
    }

    pub fn has_commit(&self, commit: &str) -> bool {
        self.run(&["cat-file", "-e", "--end-of-options", &format!("{commit}^{{commit}}")]).is_ok()
    }

    /// A file of the source as it was at a commit, unless it is larger than `most` bytes.
    pub fn file_at(&self, commit: &str, path: &str, most: u64) -> Option<Vec<u8>> {
        let object = format!("{commit}:./{path}");
        let size: u64 = self.run(&["cat-file", "-s", "--end-of-options", &object]).ok()?.parse().ok()?;
        (size <= most).then(|| run_for_bytes(&self.folder, &["cat-file", "blob", "--end-of-options", &object]).ok())?
    }

    /// Whether a commit holds anything of this source.
    pub fn is_tracked_at(&self, commit: &str) -> bool {
        let path = format!("{commit}:./{}", self.only.as_deref().unwrap_or_default());
        self.is_whole() || self.run(&["cat-file", "-e", "--end-of-options", &path]).is_ok()
    }
}

/// Whether a folder is the top of a checkout, or a bare repository.
pub fn is_root(folder: &Path) -> bool {
    let is_git_folder = |folder: &Path| folder.join("HEAD").is_file() && folder.join("objects").is_dir();
    let dot_git = folder.join(".git");
    dot_git.is_file() || is_git_folder(&dot_git) || (is_git_folder(folder) && !folder.ends_with(".git"))
}

/// Git with nothing switched on that runs a repository's own programs, fetches, or changes what it prints.
fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["--no-optional-locks", "--literal-pathspecs", "--no-replace-objects"]);
    for setting in ["core.fsmonitor=false", "log.showSignature=false", "log.follow=false", "diff.renameLimit=1000"] {
        command.args(["-c", setting]);
    }
    // A git hook sets these for its own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
        command.env_remove(variable);
    }
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_TERMINAL_PROMPT", "0").env("GIT_FLUSH", "0").env("LC_ALL", "C");
    command.stdin(Stdio::null());
    command
}

fn run_for_bytes(folder: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let output = command(folder).args(args).output().map_err(did_not_start)?;
    if output.status.success() { Ok(output.stdout) } else { Err(complaint(&output.stderr)) }
}

fn run(folder: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run_for_bytes(folder, args)?).trim_end_matches('\n').into())
}

fn did_not_start(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "this is a git repository, and git is not on PATH; install git".into(),
        _ => format!("git did not start: {error}"),
    }
}

fn complaint(stderr: &[u8]) -> String {
    let said = String::from_utf8_lossy(stderr);
    format!("git says: {}", wherefore_model::text::excerpt(&said.replace("fatal: ", ""), 400))
}
