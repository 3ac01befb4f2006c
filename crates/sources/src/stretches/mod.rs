//! Settings and source files as passages that can be searched and quoted. Nothing here knows a language: a file is
//! cut where its indentation is shallowest, and each stretch is headed by the lines that it is nested under.

mod choice;
mod withheld;

use std::ops::Range;

pub use choice::genre_of;
use wherefore_schema::{
    Evidence, Id, Kind, Relation, detail,
    passage::{self, Genre},
    text,
};

use crate::{Reading, decode, secrets};

/// A larger file is data, whatever its name.
pub const LARGEST_FILE: u64 = 400 << 10;
const LONGEST: usize = 800;
const SHORTEST: usize = 250;
const MOST_HEADINGS: usize = 4;

struct Line<'a> {
    text: &'a str,
    start: usize,
    /// It holds a secret or pay, or is too long for anybody to have typed it.
    is_left_out: bool,
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn is_comment(&self) -> bool {
        ["#", "//", "/*", "*", "--", "@", "<!--"].iter().any(|mark| self.text.trim_start().starts_with(mark))
    }

    fn closes(&self) -> bool {
        self.text.trim_start().starts_with(['}', ']', ')']) || self.text.trim() == "end"
    }
}

pub fn read(source: &str, path: &str, genre: Genre, bytes: &[u8], out: &mut Reading<'_>) {
    let whole = decode::text(bytes);
    if bytes.len() as u64 > LARGEST_FILE || choice::is_unfit(&whole) {
        return;
    }
    let (id, lines) = (Id::file(Kind::File, source, path), lines(&whole, genre));
    let (mut open, mut seen) = (Vec::new(), 0);
    for stretch in stretches(&lines) {
        lines[seen..=stretch.start].iter().for_each(|line| enter(&mut open, line));
        seen = stretch.start + 1;
        let first = &lines[stretch.start];
        let said = whole[first.start..lines[stretch.end - 1].end()].trim_end();
        if !said.contains(char::is_alphanumeric) {
            continue;
        }
        let evidence = Evidence::at_line(stretch.start as u32 + 1, first.text, "file.stretch");
        if out.claims.is_empty() {
            out.define(&id, path, evidence.clone()).with(detail::TYPE, genre.as_str());
        }
        let claim = out.value(&id, Relation::Says, said, evidence);
        claim.with(detail::TYPE, genre.as_str()).with(detail::TITLE, format!("{source}/{path}"));
        let above: Vec<&&Line> = open.iter().filter(|line| line.start < first.start).collect();
        if !above.is_empty() {
            let shown = above.iter().rev().take(MOST_HEADINGS).rev().map(|line| heading(line));
            claim.with(detail::SECTION, shown.collect::<Vec<_>>().join(passage::HEADING_MARK));
        }
    }
}

fn lines(whole: &str, genre: Genre) -> Vec<Line<'_>> {
    let (secrets, mut start) = (secrets::find(whole), 0);
    let mut withheld = withheld::Withheld::default();
    let line = |text| {
        let line = Line { text, start, is_left_out: false };
        start = line.end();
        let has_secret = secrets.iter().any(|secret| secret.start < line.end() && line.start < secret.end);
        let is_private = genre == Genre::Settings && withheld.has(text);
        Line { is_left_out: has_secret || is_private || line.text.len() > passage::LONGEST, ..line }
    };
    whole.split_inclusive('\n').map(line).collect()
}

/// Keeps `open` as the lines that the next one may be nested under. A `[table]` holds all up to the next.
fn enter<'l>(open: &mut Vec<&'l Line<'l>>, line: &'l Line<'l>) {
    if line.is_blank() || line.is_comment() || line.is_left_out || line.text.trim() == "{" {
        return;
    }
    let is_table = |line: &Line| line.text.starts_with('[') && line.text.trim_end().ends_with(']');
    open.retain(|outer| outer.indent() < line.indent() || (is_table(outer) && !is_table(line)));
    if !line.closes() {
        open.push(line);
    }
}

fn heading<'l>(line: &Line<'l>) -> &'l str {
    text::clip_words(line.text.trim().trim_start_matches("- ").trim_end_matches([':', '{', '(', '=', ' ']), 70)
}

/// Ranges of lines, each of which starts with a line that has something on it.
fn stretches(lines: &[Line]) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        if lines[start].is_blank() || lines[start].is_left_out {
            start += 1;
            continue;
        }
        let length = |end: usize| lines[end].end() - lines[start].start;
        let stop = (start + 1..lines.len()).find(|end| lines[*end].is_left_out || length(*end) > LONGEST);
        let end = match stop {
            Some(stop) if !lines[stop].is_left_out => {
                let cuts = (start + 1..=stop).filter(|cut| length(cut - 1) >= SHORTEST && !lines[*cut].is_blank());
                // A comment stays with what it is about, and a closing bracket with what it closes.
                let cost = |cut: &usize| {
                    let (before, line) = (&lines[cut - 1], &lines[*cut]);
                    (before.is_comment() || line.closes(), line.indent(), !before.is_blank())
                };
                cuts.rev().min_by_key(cost).unwrap_or(stop)
            }
            stop => stop.unwrap_or(lines.len()),
        };
        found.push(start..end);
        start = end;
    }
    found
}
