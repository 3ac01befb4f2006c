//! Numbers with units in prose: `30 days`, `1,000 requests per minute`, `99.9%`.
//!
//! Stores index the passages that hold one, so finding more or fewer needs a migration that rebuilds the indexes.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub span: Range<usize>,
    /// What it measures. Only quantities that measure one thing can be compared.
    pub measure: String,
    /// In the measure's smallest unit.
    pub amount: f64,
}

impl Quantity {
    /// Months, years and megabytes are counted in more than one way, so `1 year` is `365 days` and `12 months`.
    pub fn agrees_with(&self, other: &Quantity) -> bool {
        let is_converted = matches!(self.measure.as_str(), "time" | "size");
        let leeway = if is_converted { 0.025 } else { 1e-9 };
        (self.amount - other.amount).abs() <= leeway * self.amount.max(other.amount)
    }
}

const DAY: f64 = 86_400.0;

fn seconds(unit: &str) -> Option<f64> {
    Some(match unit {
        "ms" | "millisecond" | "milliseconds" => 0.001,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hr" | "hrs" | "hour" | "hours" => 3_600.0,
        "day" | "days" => DAY,
        "week" | "weeks" => 7.0 * DAY,
        "month" | "months" => 30.4 * DAY,
        "year" | "years" => 365.0 * DAY,
        _ => return None,
    })
}

#[rustfmt::skip]
const COUNTED: &[&str] = &[
    "request", "call", "message", "event", "connection", "replica", "instance", "node", "retry", "attempt", "time",
    "approval", "reviewer", "character", "user", "seat", "item", "record", "row", "partition", "shard", "worker",
    "core", "copy", "bit", "euro", "dollar", "pound", "eur", "usd", "gbp",
];

fn unit(word: &str) -> Option<(&'static str, f64)> {
    let size = |power: i32| Some(("size", 1_024_f64.powi(power)));
    match word {
        "byte" | "bytes" => size(0),
        "kb" | "kib" => size(1),
        "mb" | "mib" => size(2),
        "gb" | "gib" => size(3),
        "tb" | "tib" => size(4),
        "%" | "percent" => Some(("share", 1.0)),
        "rps" => Some(("request rate", 1.0)),
        "rpm" => Some(("request rate", 1.0 / 60.0)),
        "req" | "reqs" => Some(("request", 1.0)),
        "retries" => Some(("retry", 1.0)),
        "copies" => Some(("copy", 1.0)),
        _ => seconds(word).map(|factor| ("time", factor)).or_else(|| {
            let singular = word.strip_suffix('s').unwrap_or(word);
            COUNTED.iter().find(|counted| **counted == singular).map(|counted| (*counted, 1.0))
        }),
    }
}

#[rustfmt::skip]
fn is_content_word(word: &str) -> bool {
    word.len() >= 3
        && word.bytes().all(|byte| byte.is_ascii_lowercase())
        && !crate::text::is_stop_word(word)
        && !matches!(word, "always" | "means" | "says" | "gives" | "makes" | "seems" | "becomes" | "perhaps" | "per" | "million" | "thousand" | "billion")
}

/// What any other noun counts, in the singular: `40 jobs`, `1 job`, `3 people`.
fn counted(word: &str, amount: f64) -> Option<String> {
    let singular = match word {
        "people" => "person".into(),
        _ if !is_content_word(word) => return None,
        _ if ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) || !word.ends_with('s') => {
            return (amount == 1.0).then(|| word.into());
        }
        _ if word.ends_with("ies") => format!("{}y", &word[..word.len() - 3]),
        _ if ["ches", "shes", "sses", "xes"].iter().any(|ending| word.ends_with(ending)) => {
            word[..word.len() - 2].into()
        }
        _ => word[..word.len() - 1].into(),
    };
    Some(singular)
}

/// Whether a number names something and counts nothing: `ADR 3 replaces`, `version 2 adds`, `the 2024 figures`.
#[rustfmt::skip]
fn is_label(before: &str, number: &str) -> bool {
    let word = before.trim_end_matches(' ').rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_name = word.starts_with(char::is_uppercase) && !matches!(word, "Only" | "Maximum" | "Minimum" | "Max" | "Min");
    is_name
        || number.contains('.')
        || number.parse().is_ok_and(|year: u32| (1990..2100).contains(&year) && year != 2000 && year != 2048)
        || matches!(word, "version" | "tier" | "step" | "phase" | "level" | "option" | "section" | "port" | "layer" | "stage" | "line")
}

/// The word at a place, after any spaces or emphasis, in lower case, and where it ends.
fn word_at(text: &str, at: usize) -> (String, usize) {
    let rest = text[at..].trim_start_matches([' ', '\n', '\r', '\u{a0}', '*', '`']);
    let length = match rest.starts_with(['%', '/']) {
        true => 1,
        false => rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()),
    };
    (rest[..length].to_lowercase(), text.len() - rest.len() + length)
}

fn at(text: &str, start: usize) -> Option<Quantity> {
    let before = text[..start].chars().next_back();
    if before.is_some_and(|c| c.is_alphanumeric() || ".,-_/:#".contains(c)) {
        return None;
    }
    let length =
        text[start..].find(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').unwrap_or(text.len() - start);
    let number = &text[start..start + length];
    let has_groups = number.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    let mut amount: f64 = number.replace(',', "").parse().ok().filter(|_| has_groups && !number.ends_with('.'))?;
    let (mut word, mut end) = word_at(text, start + length);
    if matches!(word.as_str(), "business" | "working" | "calendar" | "concurrent") {
        (word, end) = word_at(text, end);
    }
    let (measure, factor) = match before.filter(|c| "$€£".contains(*c)) {
        Some(sign) if !matches!(word.as_str(), "k" | "m" | "million" | "billion") => {
            let span = start - sign.len_utf8()..start + length;
            return Some(Quantity { span, measure: sign.into(), amount });
        }
        _ => match unit(&word) {
            Some((measure, factor)) => (measure.to_string(), factor),
            None if is_label(&text[..start], number) => return None,
            None => {
                // One word may describe what is counted: `40 pending jobs`.
                if counted(&word, amount).is_none() && is_content_word(&word) {
                    (word, end) = word_at(text, end);
                }
                (counted(&word, amount)?, 1.0)
            }
        },
    };
    amount *= factor;
    let (per, after_per) = word_at(text, end);
    let (period, after_period) = word_at(text, after_per);
    Some(match seconds(&period).filter(|_| matches!(per.as_str(), "per" | "/" | "a" | "an" | "each" | "every")) {
        Some(period) => {
            Quantity { span: start..after_period, measure: format!("{measure} rate"), amount: amount / period }
        }
        None => Quantity { span: start..end, measure, amount },
    })
}

pub fn find(text: &str) -> impl Iterator<Item = Quantity> {
    text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()).filter_map(|(start, _)| at(text, start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one(text: &str) -> Quantity {
        let [quantity] = &find(text).collect::<Vec<_>>()[..] else { panic!("{text} has not one quantity") };
        quantity.clone()
    }

    #[test]
    fn one_amount_in_two_spellings_agrees() {
        let pairs = [("1 year", "12 months"), ("6,000 requests per minute", "100 req/s"), ("**24** hours", "1 day")];
        for (a, b) in pairs.map(|(a, b)| (one(a), one(b))) {
            assert!(a.measure == b.measure && a.agrees_with(&b), "{a:?} {b:?}");
        }
        assert!(!one("99.9%").agrees_with(&one("99.95 percent")) && !one("€40").agrees_with(&one("€45")));
    }

    #[test]
    fn any_noun_can_be_counted() {
        for (a, b) in
            [("40 jobs", "1 job"), ("is 12 open batches", "1 batch"), ("3 deliveries a day", "1 delivery per hour")]
        {
            assert!(one(a).measure == one(b).measure && !one(a).agrees_with(&one(b)), "{a} {b}");
        }
        for text in ["ADR 3 replaces it", "version 2 adds tags", "the 2024 figures", "7 is enough", "2 of these"] {
            assert_eq!(find(text).next(), None, "{text}");
        }
    }

    #[test]
    fn versions_dates_and_list_numbers_are_none() {
        for text in ["v1.2.3 nodes", "2024-01-05 events", "1. Users sign in", "k8s", "at 10:30 hours", "1,5 days", "é9"]
        {
            assert_eq!(find(text).next(), None, "{text}");
        }
    }
}
