//! Two dates in one cell: `2026-10-05 → 2026-10-11`, `5–11 Oct 2026`, `Oct 5 - 11, 2026`.

use super::{DateProblem, find, is_clock, is_open_end, parse};

const JOINTS: &[&str] = &["→", "->", " - ", "–", "—", " to ", " until ", " through ", " bis ", "..", "~", "/", "-"];

/// The start and the end, each with the month and year that the other gave for both. The end may be only a time of day.
pub fn split(text: &str) -> Option<(String, String)> {
    let text = text.trim();
    if text.len() > 100 || find(text).first().is_some_and(|date| date.range == (0..text.len())) {
        return None;
    }
    let text = text.strip_prefix("from ").or(text.strip_prefix("From ")).unwrap_or(text);
    let cuts = JOINTS.iter().flat_map(|joint| text.match_indices(joint).map(move |(at, _)| (at, joint.len())));
    cuts.into_iter().find_map(|(at, length)| complete(text[..at].trim(), text[at + length..].trim()))
}

fn is_date(text: &str) -> bool {
    !text.bytes().all(|byte| byte.is_ascii_digit())
        && matches!(parse(text, None), Ok(_) | Err(DateProblem::Ambiguous(_)))
}

fn complete(start: &str, end: &str) -> Option<(String, String)> {
    if is_date(start) && (is_date(end) || is_open_end(end) || (start.contains(':') && is_clock(end))) {
        return Some((start.into(), end.into()));
    }
    let (before_year, year) = end.split_at_checked(end.len().checked_sub(4)?)?;
    let year: u32 = year.parse().ok().filter(|_| !start.is_empty())?;
    let is_day =
        |text: &str| (1..=2).contains(&text.trim_end_matches(['.', ',', ' ', 's', 't', 'n', 'd', 'r', 'h']).len());
    let (start, end) = if is_day(start) {
        let month_and_year = end.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        (format!("{}{month_and_year}", start.trim_end_matches('.')), end.to_string())
    } else if is_day(before_year) {
        let month = start.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        (format!("{start}, {year}"), format!("{month}{end}"))
    } else {
        let joint = before_year.chars().next_back().filter(|c| "/.-".contains(*c)).unwrap_or(' ');
        let in_year = |year: u32| format!("{}{joint}{year}", start.trim_end_matches('.'));
        let crosses_new_year =
            matches!((parse(&in_year(year), None), parse(end, None)), (Ok(from), Ok(to)) if from > to);
        (in_year(year.saturating_sub(crosses_new_year.into())), end.to_string())
    };
    (is_date(&start) && is_date(&end)).then_some((start, end))
}
