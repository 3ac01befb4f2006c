pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message says what to do next, and none holds a password.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no workspace called {0:?}; `wherefore workspaces` lists them, and `wherefore sync` makes one")]
    UnknownWorkspace(String),
    /// The caller asked for something that can't be: a bad name, a time before the last revision.
    #[error("{0}")]
    Invalid(String),
    /// Another writer holds the workspace.
    #[error("{0}")]
    Busy(String),
    /// The store can't be reached or written just now. Never to be taken for an absent fact.
    #[error("{0}")]
    Unavailable(String),
    /// Not our store, or a newer format. It is left untouched.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Damaged(String),
}
