//! The catalogue of tools. Each reads through a view and gives a finding; none knows which store, or how a
//! question was worded.

pub mod args;
mod catalogue;
mod finding;
mod knowledge;
mod org;
mod parts;
pub mod recall;
pub mod review;
pub mod subject;

pub use catalogue::{CATALOGUE, Tool, tool};
pub use finding::{Cited, EntityRef, Finding, Gap, Item, Outcome, Suggestion};
pub use knowledge::{Stale, stale_among, stale_decisions};
pub use parts::find_cited;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] wherefore_store::Error),
    #[error("there is no tool called {0:?}; `wherefore tool` lists them")]
    UnknownTool(String),
    /// The caller's mistake, with what to write instead.
    #[error("{0}")]
    BadArguments(String),
}
