//! From files to worded answers, on both stores.

mod knowledge;
mod model;
mod org;
mod understand;
