//! What people do to keep a workspace true. Each act is a recorded, attributed revision.

mod acts;
mod error;
pub mod identity;
mod naming;
pub mod remediation;
pub mod review;

pub use acts::{Act, Action, Signature, log, undo};
pub use error::{Error, Result};
