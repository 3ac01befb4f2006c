//! Reading sources without writing anything: to find a quote again, or to see what a change would do.

mod originals;
mod pending;

pub use originals::Originals;
pub use pending::{ChangeSet, ChangedFile, Checkout, Citation, RuleFile, Statement, pending};

pub use crate::link::references::targets_of;
