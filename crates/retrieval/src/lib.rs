//! Finding the passages that answer a question.
//!
//! `query` takes the question apart, `candidates` finds passages by its words, `pool` has the ranker read the best of
//! them, and `judge` weighs their `signals` to say how sure each is. Everything is read through the view.

mod candidates;
mod judge;
mod model;
mod passage;
mod place;
mod pool;
mod query;
mod signals;
mod vocabulary;

pub use candidates::{Search, is_written};
pub use judge::{Judged, Ranking, Sureness, rank};
pub use model::LocalRanker;
pub use passage::Passage;
pub use place::Place;
pub use query::{Need, Query};
pub use wherefore_ranker::{PINNED, Published};
