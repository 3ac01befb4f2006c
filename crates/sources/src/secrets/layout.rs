//! Secrets whose label is lines away: in a table's column, under a heading, or in a Kubernetes Secret.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    labelled::{Tie, is_secret},
    labels::{self, Label, Sort},
    line_around,
    value::{Look, Value},
};
use crate::pattern;

/// A heading or a table's header is no longer than this.
const LONGEST_LINE: usize = 400;
const LONGEST_SECTION: usize = 60;

pub(super) fn find(text: &str, label: &Label, found: &mut Vec<Range<usize>>) {
    if label.sort == Sort::Vague {
        return;
    }
    let place = line_around(text, label.place.start);
    if place.len() > LONGEST_LINE || label.place.end > place.end {
        return;
    }
    let (line, below) = (&text[place.clone()], text.get(place.end + 1..).unwrap_or_default());
    if is_heading(line, below) {
        if labels::of_title(line).is_some_and(|sort| sort != Sort::Pin) {
            section(text, below, found);
        }
    } else if line.trim().trim_end_matches(',').replace('"', "") == "kind: Secret" {
        manifest(text, place.start, found);
    } else {
        column(text, label, place, below, found);
    }
}

fn is_heading(line: &str, below: &str) -> bool {
    let marked = line.trim_start_matches(['#', '=']);
    (marked.len() < line.len() && marked.starts_with(' '))
        || below.starts_with("===")
        || (below.starts_with("---") && !line.contains(['|', ':']) && !line.contains("  "))
}

fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

/// Under "Passwords", whatever looks made up is one.
fn section(text: &str, below: &str, found: &mut Vec<Range<usize>>) {
    let lines = below.lines().take(LONGEST_SECTION).take_while(|line| !is_heading(line, ""));
    for word in lines.flat_map(|line| line.split([' ', '\t', '|'])).filter(|word| word.len() >= 8) {
        let Some(value) = Value::at(&text[..offset(text, word) + word.len()], offset(text, word)) else { continue };
        let has = |is: fn(&u8) -> bool| value.text.as_bytes().iter().any(is);
        let is_varied =
            has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && !value.text.contains(['(', '=', '/', '"']);
        if is_varied
            && value.look() >= Look::Mixed
            && (has(u8::is_ascii_uppercase) || !value.text.contains(['-', '.', '_']))
        {
            found.push(value.place);
        }
    }
}

fn column(text: &str, label: &Label, header: Range<usize>, below: &str, found: &mut Vec<Range<usize>>) {
    let line = &text[header.clone()];
    let Some(mark) = ["|", "\t", ",", ";", "  "].into_iter().find(|mark| line.trim().contains(mark)) else { return };
    let holds_label =
        |cell: &&str| (offset(text, cell)..offset(text, cell) + cell.len()).contains(&(label.place.end - 1));
    let titles = cells(line, mark);
    let Some(at) = titles.iter().position(holds_label) else { return };
    let is_title = |cell: &&str| cell.len() <= 48 && !cell.contains(['=', ':', '{', '[', '.']);
    let is_header = if mark == "|" {
        line.starts_with("||") || below.lines().next().is_some_and(is_rule)
    } else {
        let above = text[..header.start.saturating_sub(1)].rsplit('\n').next().unwrap_or_default();
        titles.iter().all(|cell| is_title(cell) && !cell.is_empty() && !cell.contains(['(', ')']))
            && !above.contains(mark)
    };
    let Some(sort) = labels::of_title(titles[at]).filter(|_| is_header) else { return };
    for row in below.lines().filter(|row| !is_rule(row)).map(|row| cells(row, mark)) {
        if row.len() < 2 || (mark != "|" && row.len() != titles.len()) {
            break;
        }
        let Some(cell) = row.get(at) else { continue };
        let Some(value) = Value::at(&text[..offset(text, cell) + cell.len()], offset(text, cell)) else { continue };
        let is_alone = mark == "|" && !cell.contains(' ');
        if is_secret(sort, if is_alone { Tie::Literal } else { Tie::Next }, &value) {
            found.push(value.place);
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.contains(['-', '=']) && line.bytes().all(|byte| b"|-=+: \r".contains(&byte))
}

fn cells<'a>(line: &'a str, mark: &str) -> Vec<&'a str> {
    // Wiki markup doubles the bars of a header, and aligned columns have any number of spaces between them.
    let doubles = mark == "  " || line.starts_with("||");
    let line = line.trim_matches([' ', '\r']);
    let line = line.strip_prefix('|').unwrap_or(line);
    line.split(mark).filter(|cell| !(doubles && cell.is_empty())).map(str::trim).collect()
}

/// Every value under `data` and `stringData`, whatever its key.
fn manifest(text: &str, kind: usize, found: &mut Vec<Range<usize>>) {
    static DATA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*"?(?:data|stringData)"?:\s*\{?\s*$"#));
    const REACH: usize = 64 << 10;
    let from = text.floor_char_boundary(kind.saturating_sub(REACH));
    let start = text[from..kind].rfind("\n---").map_or(from, |at| from + at + 1);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (own, mut is_inside) = (indent(&text[line_around(text, kind)]), false);
    let lines = text[start..text.floor_char_boundary(kind + REACH)].lines().filter(|line| !line.trim().is_empty());
    for line in lines.take_while(|line| offset(text, line) <= kind || !line.starts_with("---")) {
        if indent(line) <= own {
            is_inside = indent(line) == own && DATA.is_match(line);
        } else if is_inside && !line.trim_start().starts_with(['#', '{']) {
            let written = line.split_once(": ").map_or(line, |(_, value)| value).trim();
            let value = Value::at(text, offset(text, written)).filter(|value| value.look() != Look::Reference);
            found.extend(value.filter(|_| !written.ends_with(':')).map(|value| value.place));
        }
    }
}
