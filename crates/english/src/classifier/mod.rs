//! Which plain question a message is a phrasing of.
//!
//! A small network, trained on phrasings under headings. It gives a heading and its odds, and says which of the message's
//! words the heading's phrasings never use. What to make of that is up to the caller.

mod accounts;
mod corpus;
mod features;
pub mod heading;
mod message;
mod model;
mod network;
mod story;
mod training;

pub use message::{Message, Slot, Token};
pub use model::{Classifier, Opinion, Verdict};
pub use training::train;

/// FNV-1a over the parts. It must be the same where a model is trained and where it is used.
fn hash(parts: &[&str]) -> u32 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    let wide =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (wide >> 32) as u32 ^ wide as u32
}
