//! Small pieces of English that need no answer to be made.

use std::fmt::Display;

use serde_json::Value;
use wherefore_schema::{Kind, Time, text};

use crate::EntityRef;

/// An entity as a sentence names it: `Ada Obi`, `ledger`, `ADR 12 "Use queues"`.
pub fn name(entity: &EntityRef) -> String {
    let title = excerpt(&entity.name, 120);
    let is_titled = matches!(
        entity.kind,
        Kind::Decision | Kind::Document | Kind::Incident | Kind::Ticket | Kind::PullRequest | Kind::Message
    );
    match &entity.label {
        Some(label) if text::key(label) == text::key(&title) => label.clone(),
        Some(label) => format!("{label} \"{}\"", without_label(&title, label)),
        None if is_titled || entity.kind == Kind::Investigation => format!("\"{title}\""),
        None => title,
    }
}

/// Its label if it has one (`ADR 12`), for a second mention.
pub fn short_name(entity: &EntityRef) -> String {
    entity.label.clone().unwrap_or_else(|| name(entity))
}

fn without_label<'a>(title: &'a str, label: &str) -> &'a str {
    match title.split_once(": ") {
        Some((start, rest)) if text::key(start) == text::key(label) => rest,
        _ => title,
    }
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(parts: impl IntoIterator<Item = impl Into<String>>) -> String {
    joined(parts, "and")
}

pub fn joined(parts: impl IntoIterator<Item = impl Into<String>>, conjunction: &str) -> String {
    let mut parts: Vec<String> = parts.into_iter().map(Into::into).collect();
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} {conjunction} {last}", parts.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Some of `total` things: `a, b and 7 more`.
pub fn list_of(shown: impl IntoIterator<Item = String>, total: usize) -> String {
    let mut parts: Vec<String> = shown.into_iter().collect();
    if total > parts.len() {
        parts.push(format!("{} more", number(total - parts.len())));
    }
    list(parts)
}

/// `12,345`.
pub fn number(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", number(n / 1000), n % 1000) }
}

/// `1 service`, `3 dependencies`, `2 people`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{} {}", number(n), if n == 1 { noun.into() } else { plural(noun) })
}

pub fn plural(noun: &str) -> String {
    match (noun.strip_suffix("person"), noun.strip_suffix('y')) {
        (Some(start), _) => format!("{start}people"),
        (_, Some(stem)) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// `one` for exactly one thing, else `many`.
pub fn agree<'a>(n: usize, one: &'a str, many: &'a str) -> &'a str {
    if n == 1 { one } else { many }
}

/// `a service`, `an incident`.
pub fn indefinite(noun: &str) -> String {
    format!("{} {noun}", if noun.to_lowercase().starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" })
}

/// `former owner` for `former_owner`.
pub fn spaced(identifier: &str) -> String {
    identifier.replace('_', " ")
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// A source's words on one line, shortened to about `bytes`.
pub fn excerpt(words: &str, bytes: usize) -> String {
    without_citations(&text::excerpt(words, bytes))
}

/// A source's own `[1]` becomes `⟦1⟧`, which is no citation.
pub fn without_citations(line: &str) -> String {
    let is_number = |part: &str| part.trim().parse::<usize>().is_ok_and(|number| number > 0);
    let reopened = |piece: &str| match piece.split_once(']') {
        Some((numbers, rest)) if numbers.split(',').all(is_number) => format!("⟦{numbers}⟧{rest}"),
        _ => format!("[{piece}"),
    };
    let mut pieces = line.split('[');
    pieces.next().map(String::from).into_iter().chain(pieces.map(reopened)).collect()
}

/// A passage on one line, in quotation marks, shortened to about `bytes`.
pub fn quoted(passage: &str, bytes: usize) -> String {
    format!("\"{}\"", excerpt(passage, bytes))
}

/// ` (a, b)`, or nothing if there is nothing to add.
pub fn aside(parts: impl IntoIterator<Item = Option<String>>) -> String {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

/// A detail after some words, if it is known: `since 2026-01-01`.
pub fn after(words: &str, detail: &Option<impl Display>) -> Option<String> {
    detail.as_ref().map(|detail| format!("{words} {detail}"))
}

/// Some words, if something is so.
pub fn flag(is_so: bool, words: &str) -> Option<String> {
    is_so.then(|| words.into())
}

/// A detail as text, if it is known.
pub fn shown(detail: &Option<impl Display>) -> Option<String> {
    detail.as_ref().map(ToString::to_string)
}

/// A value without JSON's marks.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => excerpt(text, 400),
        Value::Array(values) => list(values.iter().map(plain)),
        other => other.to_string(),
    }
}

/// `today`, `3 days ago`, `5 months ago`.
pub fn ago(then: Time, now: Time) -> String {
    match usize::try_from(now.days_since(then)).unwrap_or(0) {
        0 => "today".into(),
        1 => "yesterday".into(),
        days @ ..60 => format!("{days} days ago"),
        days @ ..730 => format!("{} months ago", days / 30),
        days => format!("{} years ago", days / 365),
    }
}
