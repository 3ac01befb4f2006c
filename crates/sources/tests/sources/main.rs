//! The readers, on files as people write them.

mod support;

mod dates;
mod decode;
mod yaml;
