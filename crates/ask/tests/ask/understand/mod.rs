//! From questions to plans and answers.

mod compound;
mod phrasings;
mod refusals;
mod relations;
mod support;
mod time;
