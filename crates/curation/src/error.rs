pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Nothing was written, and the message says what to do instead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Among these, `Busy` means that another writer holds the workspace, and that trying again may work.
    #[error(transparent)]
    Store(#[from] wherefore_store::Error),
    /// Nothing that the caller may see has that name or id.
    #[error("{0}")]
    NotFound(String),
    /// It has been done already, or goes against something that has.
    #[error("{0}")]
    Conflict(String),
    /// The caller's mistake.
    #[error("{0}")]
    Invalid(String),
}

impl From<wherefore_tools::Error> for Error {
    fn from(error: wherefore_tools::Error) -> Error {
        match error {
            wherefore_tools::Error::Store(error) => Error::Store(error),
            other => Error::Invalid(other.to_string()),
        }
    }
}

impl From<wherefore_sync::Error> for Error {
    fn from(error: wherefore_sync::Error) -> Error {
        match error {
            wherefore_sync::Error::Store(error) => Error::Store(error),
            other => Error::Invalid(other.to_string()),
        }
    }
}
