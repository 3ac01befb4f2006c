//! From a question, or a tool's name and arguments, to a worded and cited answer.

mod answer;
pub mod llm;
pub mod memory;
mod request;
mod session;
pub mod understand;
pub mod wording;

pub use answer::{Answer, Basis, BasisSource, Draft, Explanation, Step, StepQuery, cite};
pub use request::Request;
pub use session::{Options, Session};
pub use wherefore_tools::{Error, Result};
