//! Output for people. Results go to stdout, and everything else to stderr.

pub mod answer;
pub mod report;
pub mod review;
pub mod style;

use std::{
    fmt::Display,
    io::{self, BufRead, IsTerminal, Write},
};

use serde::Serialize;
pub use wherefore_ask::wording::phrases::count as counted;

use crate::failure::{Result, fail};

/// Colour is dropped unless stdout is a terminal. Text from sources must have been through [`style`].
pub fn print(text: impl Display) -> Result<()> {
    let text = format!("{}\n", text.to_string().trim_end_matches('\n'));
    Ok(anstream::stdout().lock().write_all(text.as_bytes())?)
}

pub fn note(text: impl Display) {
    // Whole, since stderr has no buffer and each piece would be a system call.
    _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// On one line, unless a person is reading it.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    match io::stdout().is_terminal() {
        true => write_json(serde_json::to_string_pretty(value)?),
        false => print_json_line(value),
    }
}

pub fn print_json_line(value: &impl Serialize) -> Result<()> {
    write_json(serde_json::to_string(value)?)
}

/// JSON escapes only the lower control characters by itself, and terminals obey the others too.
fn write_json(mut json: String) -> Result<()> {
    if json.contains(style::is_unsafe) {
        let escape = |c: char| if style::is_unsafe(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        json = json.chars().map(escape).collect();
    }
    json.push('\n');
    Ok(io::stdout().lock().write_all(json.as_bytes())?)
}

/// Rows in columns, with the first row as their headings.
pub fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| style::line(cell)).collect()).collect();
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let lines = rows.iter().enumerate().map(|(place, row)| {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        if place == 0 { style::faint(cells.join("  ").trim_end()) } else { cells.join("  ").trim_end().into() }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Goes on only if the user has said yes, here or with `--yes`.
pub fn confirm(question: &str, is_confirmed: bool) -> Result<()> {
    if is_confirmed {
        return Ok(());
    }
    if !io::stdin().is_terminal() {
        return fail(format!("{question} Nothing was changed; run it again with --yes to go on."));
    }
    _ = write!(anstream::stderr(), "{} [y/N] ", style::plain(question));
    let reply = io::stdin().lock().lines().next().transpose()?.unwrap_or_default();
    if matches!(reply.trim().to_lowercase().as_str(), "y" | "yes") { Ok(()) } else { fail("nothing was changed") }
}
