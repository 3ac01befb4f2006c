//! What a repository's log says: who worked on what, and which files there were.

mod accounts;
mod activity;
mod lineage;
mod listing;
mod messages;

pub use accounts::Accounts;
pub use activity::{Code, facts};
pub use lineage::{Lineage, Version, lineages};
pub use messages::messages;
