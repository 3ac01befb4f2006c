//! Why a source could not be read.

use std::io;

pub type Result<T> = std::result::Result<T, Error>;

/// Each reads on from the source's name, and says what to do.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", did_not_start(.0))]
    NotStarted(#[source] io::Error),
    #[error("git says: {said}")]
    Refused { said: String },
    #[error("it is private or does not exist; set up a git credential helper, or set GITHUB_TOKEN")]
    NeedsPassword,
    #[error("its git configuration has a filter or hook that can't be switched off")]
    Unsafe,
    #[error("it has no ref called {name:?}; give another with --ref")]
    NoSuchRef { name: String },
    #[error("this repository has no {name:?}; fetch it, or give another --base")]
    NoSuchBase { name: String },
    #[error("no default branch was found to compare with; give --base")]
    NoDefaultBranch,
    #[error("HEAD and {base} share no commit; {}", if *is_shallow { "this is a shallow clone, so run `git fetch --unshallow`" } else { "give another --base" })]
    Unrelated { base: String, is_shallow: bool },
    #[error("git's log can't be read: {0}")]
    Log(#[source] io::Error),
    #[error("git could not read a file's past ({0}); try `git fsck`")]
    Blob(#[source] io::Error),
    #[error("no temporary file could be made: {0}")]
    Scratch(#[source] io::Error),
    #[error("{} is not in a git repository; run this in a checkout", folder.display())]
    Outside { folder: std::path::PathBuf },
    #[error("the source is not at the place that it was synced from")]
    Away,
    #[error("the source is no longer a git repository")]
    NoRepository,
    #[error("the repository has no commit {commit}")]
    NoSuchCommit { commit: String },
    #[error("{path} can't be opened")]
    Unopened { path: String },
    #[error(transparent)]
    Store(#[from] wherefore_store::Error),
    #[error("the sync was stopped")]
    Stopped,
}

impl Error {
    pub fn refused(stderr: &[u8]) -> Error {
        let said = String::from_utf8_lossy(stderr).replace("fatal: ", "");
        Error::Refused { said: wherefore_schema::text::excerpt(&said, 400) }
    }
}

fn did_not_start(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "this is a git repository, and git is not on PATH; install git".into(),
        _ => format!("git did not start: {error}"),
    }
}
