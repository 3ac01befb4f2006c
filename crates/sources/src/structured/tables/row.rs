//! Rows, whatever format they come from.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub column: usize,
    /// Trimmed, and never empty.
    pub text: String,
    pub line: u32,
    /// As it stands in the file.
    pub written: String,
}

/// In a mapped list, one column may hold several cells.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    pub line: u32,
    /// As it stands in the file. Empty where only single cells can be quoted.
    pub written: String,
    /// In a workbook, which has no lines: its sheet and number.
    pub locator: Option<String>,
    /// Why its cells can't be trusted.
    pub fault: Option<&'static str>,
}

/// Why the rest of a table can't be read.
#[derive(Debug)]
pub struct Trouble {
    pub line: Option<u32>,
    pub cause: String,
}

impl From<String> for Trouble {
    fn from(cause: String) -> Trouble {
        Trouble { line: None, cause }
    }
}

impl From<std::io::Error> for Trouble {
    fn from(error: std::io::Error) -> Trouble {
        format!("can't be read: {error}").into()
    }
}

/// A table can be gone through more than once, so that none has to be held.
pub trait Rows {
    /// Hands over each row that is not empty, until `take` returns false.
    fn each(&self, take: &mut dyn FnMut(&Row) -> bool) -> Result<(), Trouble>;
}

impl Rows for Vec<Row> {
    fn each(&self, take: &mut dyn FnMut(&Row) -> bool) -> Result<(), Trouble> {
        let _ = self.iter().all(take);
        Ok(())
    }
}

impl Cell {
    /// `None` if there is nothing in it. Spreadsheets force text with an apostrophe or a formula.
    pub fn new(column: usize, text: &str, line: u32, written: &str) -> Option<Cell> {
        let text = plain(text);
        let text = text.trim();
        let text = text.strip_prefix("=\"").and_then(|formula| formula.strip_suffix('"')).unwrap_or(text);
        let is_forced = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_digit() || "@=+-".contains(c));
        let text = text.strip_prefix('\'').filter(is_forced).unwrap_or(text);
        (!text.is_empty()).then(|| Cell { column, text: text.into(), line, written: written.trim().into() })
    }
}

/// Without what pasting leaves behind: colour codes, tags, Markdown, odd spaces and full-width letters.
fn plain(text: &str) -> Cow<'_, str> {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        let marks =
            r"\x1b\[[0-9;]*m|</?(?:a|b|i|p|em|strong|span|div)(?: [^<>@]*)?>|\*\*|\[([^\]]+)\]\(https?://[^)]*\)";
        crate::pattern(marks)
    });
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && !b"<*[".contains(&byte)) {
        return Cow::Borrowed(text);
    }
    let text = MARKS.replace_all(text, "$1").replace("<br>", "\n");
    let usual = |c: char| match c {
        '\n' => Some(c),
        '\t' | '\u{a0}' | '\u{202f}' | '\u{3000}' => Some(' '),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\u{200b}' | '\u{feff}' => None,
        _ => Some(c).filter(|c| !c.is_control()),
    };
    text.chars().filter_map(usual).collect()
}
