//! From files to worded answers, on both stores.

mod org;
