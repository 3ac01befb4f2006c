//! What both stores do alike, so that they can't come to differ.

pub mod audit;
pub mod codec;
pub mod migration;
pub mod postings;
pub mod rules;
pub mod terms;

pub use migration::FORMAT;

/// How long a writer waits for another before it gives up.
pub const WRITER_PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);
