//! Passages as sentences.

use std::ops::Range;

pub const LONGEST_SENTENCE: usize = 500;
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "cf", "approx", "incl", "no", "dr", "mr", "mrs", "ms"];

/// A passage's sentences. A list's item and a table's row each end one.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut cuts = vec![0];
    let mut chars = text.char_indices().peekable();
    while let Some((place, c)) = chars.next() {
        let (start, after) = (cuts[cuts.len() - 1], place + c.len_utf8());
        let is_end = match c {
            '\n' => starts_block(&text[after..]) || place - start > LONGEST_SENTENCE,
            '.' | '!' | '?' if chars.peek().is_some_and(|(_, next)| next.is_whitespace()) => {
                ends_sentence(&text[start..place], &text[after..])
            }
            _ => false,
        };
        if is_end {
            cuts.push(after);
        }
    }
    cuts.push(text.len());
    let trimmed = |pair: &[usize]| {
        let piece = text[pair[0]..pair[1]].trim_start();
        let start = pair[1] - piece.len();
        piece.contains(char::is_alphanumeric).then(|| start..start + piece.trim_end().len())
    };
    cuts.windows(2).filter_map(trimmed).collect()
}

fn starts_block(rest: &str) -> bool {
    let line = rest.trim_start_matches([' ', '\t']);
    line.starts_with(['\n', '\r', '|', '#']) || without_marker(line).len() < line.len()
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let last = before.rsplit([' ', '\n', '(']).next().unwrap_or_default().to_lowercase();
    let is_list_number = before.trim().bytes().all(|byte| byte.is_ascii_digit());
    let goes_on = after.trim_start_matches(' ').starts_with(char::is_lowercase) && last.contains('.');
    !is_list_number && !goes_on && !ABBREVIATIONS.contains(&last.as_str())
}

fn without_marker(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - numbered.len() {
        0 => line.strip_prefix(['-', '*', '+', '•', '>']),
        1..=2 => numbered.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.and_then(|rest| rest.strip_prefix(' ')).unwrap_or(line)
}

/// Text as it reads, on one line: without links' addresses, emphasis or a leading list marker.
pub fn plain(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), without_marker(text.trim()));
    while let Some((before, after)) = rest.split_once("](") {
        let (Some((start, label)), Some((_, after))) = (before.rsplit_once('['), after.split_once(')')) else { break };
        out.extend([start.strip_suffix('!').unwrap_or(start), label]);
        rest = after;
    }
    out.push_str(rest);
    without_roles(&out)
        .replace("```", " ")
        .replace("**", "")
        .replace("``", "`")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// reStructuredText's ``:pep:`8` `` reads "PEP 8", and its other roles read as what they hold.
fn without_roles(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once(":`") {
        let start = before.trim_end_matches(|c: char| c.is_ascii_lowercase() || c == ':').len();
        let (Some(role), Some((held, later))) = (before[start..].strip_prefix(':'), after.split_once('`')) else {
            out.extend([before, ":`"]);
            rest = after;
            continue;
        };
        out.push_str(&before[..start]);
        match held.split_once(" <") {
            Some((label, _)) => out.push_str(label),
            None if held.starts_with(|c: char| c.is_ascii_digit()) => out.extend([&role.to_uppercase(), " ", held]),
            None => out.extend(["`", held, "`"]),
        }
        rest = later;
    }
    out + rest
}
