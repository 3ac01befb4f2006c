//! Something that may be wrong, which only a person can settle.
//!
//! A candidate is `DEFINED` with a [`Doubt`] as its `type`, and `CONCERNS` two sides and perhaps a subject, each by
//! `role`. A side's first evidence is its passage. Each of these facts also quotes all that the others do, so that a
//! candidate is seen whole or not at all.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::id::spelled;

spelled! {
    /// What a candidate suspects.
    Doubt {
        /// Prose says that one record replaces another, and no field does.
        Replacement = "replacement",
        /// A later decision gives up what an earlier one chose, and nothing links them.
        Reversal = "reversal",
        /// Two records in force give different values for one thing.
        Value = "value",
        /// Two files name different owners.
        Owner = "owner",
        /// Two accounts may be one person.
        Identity = "identity",
        /// A model read a fact in prose. `about` is its relation, from the first side to the second, and the subject
        /// is the text. For `DEFINED`, the first side is the text and the second is what it introduces.
        Extraction = "extraction",
    }
}

spelled! {
    /// One of a candidate's two sides. Of two records, the first is the earlier.
    Side {
        First = "first",
        Second = "second",
    }
}

/// The `role` of the service that both sides speak of.
pub const SUBJECT: &str = "subject";
/// `DEFINED`: the thing that the sides differ on, or why they look alike.
pub const ABOUT: &str = "about";
/// `CONCERNS`: what a side says, in a few words.
pub const SAYS: &str = "says";

/// The attribute that holds a model's opinion, with `by` and `why`. It settles nothing.
pub const OPINION: &str = "opinion";

/// The attribute that holds a person's verdict, `confirmed` or `rejected`.
pub const VERDICT: &str = "verdict";
/// Of a verdict: who gave it, why, and the [`Side`] that is right.
pub const BY: &str = "by";
pub const WHY: &str = "why";
pub const KEEP: &str = "keep";
/// Of a remediation that a person entered: the id of the undone basis that it answers.
pub const BASIS: &str = "basis";
