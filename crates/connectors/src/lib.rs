//! The one HTTP client, and the services that are read over it. A connector fills a folder that readers then read.

pub mod address;
pub mod cache;
pub mod github;
pub mod http;
