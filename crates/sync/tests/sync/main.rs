//! Sync, on folders, repositories, archives and servers.

mod archive;
mod remote;
