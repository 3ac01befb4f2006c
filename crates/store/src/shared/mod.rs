//! What both stores do alike, so that they can't come to differ.

pub mod audit;
pub mod codec;
pub mod postings;
pub mod rules;
pub mod terms;

/// The layout of both stores. Raise it with any change to tables, [`codec`] or [`terms`].
pub const FORMAT: i64 = 1;

/// How long a writer waits for another before it gives up.
pub const WRITER_PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);
