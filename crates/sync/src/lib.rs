pub mod archive;
pub mod remote;
