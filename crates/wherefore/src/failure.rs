//! How a command ends.

use std::{error::Error, io, process::ExitCode};

use crate::terminal::{self, style};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// No answer, or a check that found something.
    No = 1,
    Error = 2,
}

impl Exit {
    pub fn done_if(is_done: bool) -> Exit {
        if is_done { Exit::Done } else { Exit::No }
    }
}

#[derive(Debug)]
pub enum Failure {
    /// What went wrong, and what to do.
    Said(String),
    /// Whoever read our output has gone, as `head` does.
    OutputClosed,
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Failure {
        match (&error as &dyn Error).downcast_ref::<io::Error>() {
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::Said(error.to_string()),
        }
    }
}

pub fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(Failure::Said(message.into()))
}

/// Names the file that an error is about.
pub fn about(path: &std::path::Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Said(format!("{}: {error}", path.display()))
}

impl Failure {
    pub fn report(&self, is_json: bool) -> ExitCode {
        let Failure::Said(message) = self else { return ExitCode::SUCCESS };
        match is_json {
            true => terminal::note(serde_json::json!({"error": {"message": message}})),
            false => terminal::note(format_args!("{} {}", style::bad("error:"), style::plain(message))),
        }
        ExitCode::from(Exit::Error as u8)
    }
}
