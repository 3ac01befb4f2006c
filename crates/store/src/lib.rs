//! Where facts are kept, and the one view through which they are read.

mod connect;
mod contract;
mod error;
mod shared;
mod sqlite;

pub use connect::connect;
pub use contract::{
    Direction, Note, Query, Record, RevisionInfo, Rewrite, Row, Rows, Select, Store, Workspace, Writer,
};
pub use error::{Error, Result};
