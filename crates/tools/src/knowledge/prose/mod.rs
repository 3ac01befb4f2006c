//! Reading passages: their sentences, where some terms stand in them, and what they say of those terms.

mod quote;
mod stance;
mod terms;

pub(crate) use quote::commit_of;
pub(super) use quote::{from_sentence, in_order, narrowed, plain, sentences};
pub(super) use stance::{Stance, blames, chooses, gives_reason, is_deciding_verb, is_set_aside, stance};
pub(super) use terms::{Terms, Window, Words};
