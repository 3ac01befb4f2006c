//! Sync, on folders, repositories, archives and servers.

mod archive;
mod estate;
mod history;
mod incremental;
mod linking;
mod records;
mod remote;
mod support;
mod untrusted;
