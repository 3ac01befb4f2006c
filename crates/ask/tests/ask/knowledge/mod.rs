//! The tools about what is written down, from files to worded answers.

mod call;
mod changes;
mod company;
mod decisions;
mod events;
mod freshness;
mod standing;
mod topics;
