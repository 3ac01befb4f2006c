//! English without the graph: a question's words, what they stand for, and which plain question it is a phrasing of.
//!
//! `ask` runs this crate while it builds, to train the classifier, so it has few dependencies.

pub mod classifier;
pub mod cue;
pub mod lexicon;
pub mod words;
