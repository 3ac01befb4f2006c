//! From files to worded answers, on both stores.

mod knowledge;
mod llm;
mod org;
mod understand;
