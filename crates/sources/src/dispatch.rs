//! Which reader takes a file. Its name says which may; its content decides.

use wherefore_model::activity::is_vendored;

use crate::{File, Reading, Settings, exports, structured, written};

/// Whether a reader could want a file, by its path alone. Other files are never opened.
pub fn wants(path: &str, settings: &Settings) -> bool {
    exports::wants(path) || structured::wants(path, settings) || written::wants(path)
}

/// Why a file that a reader could want is left unopened, if it is.
pub fn passed_over(path: &str) -> Option<&'static str> {
    is_vendored(path).then_some("vendored code")
}

/// Reads a file with the first reader that recognises it. A file that none does gives nothing.
pub fn read(file: &File<'_>, out: &mut Reading<'_>) {
    let _ = exports::read(file, out) || structured::read(file, out) || written::read(file, out);
}
