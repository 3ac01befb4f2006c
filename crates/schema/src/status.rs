use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::spelled;

spelled! {
    /// Where a decision or document stands.
    Status {
        Proposed = "proposed",
        Accepted = "accepted",
        Rejected = "rejected",
        Deprecated = "deprecated",
        Superseded = "superseded",
        Unknown = "unknown",
    }
}

impl Status {
    /// A record with no status is still offered as a decision.
    pub fn in_force(self) -> bool {
        matches!(self, Status::Accepted | Status::Unknown)
    }
}
