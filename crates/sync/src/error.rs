pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] wherefore_store::Error),
    /// The caller's mistake, with what to do instead. Nothing was written.
    #[error("{0}")]
    Invalid(String),
}
