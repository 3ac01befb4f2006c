//! Words that announce a secret: `Password`, `DB_PASS`, `apiKey`, `client secret`.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

/// What a label announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    /// Chosen by a person, so it may be any word.
    Password,
    /// Issued by a machine. The same labels also stand before the names of secrets.
    Token,
    /// `key`, `auth`: seldom a secret.
    Vague,
    /// A user and a password.
    Login,
    Pin,
}

pub(super) struct Label {
    /// The whole name that holds the word.
    pub place: Range<usize>,
    pub sort: Sort,
}

/// A name that goes on with one of these describes a secret, and doesn't hold it.
#[rustfmt::skip]
const DESCRIBING: &[&str] = &[
    "name", "names", "id", "ids", "ref", "arn", "file", "path", "dir", "url", "uri", "endpoint", "host", "type", "length", "size",
    "version", "field", "label", "header", "prefix", "policy", "pattern", "regex", "ttl", "expir", "timeout", "count", "error",
    "vault", "store", "manager", "alias", "algorithm", "fingerprint", "date", "at", "user", "username", "word", "board",
];

#[rustfmt::skip]
const KINDS_OF_KEY: &[&str] = &[
    "api", "access", "secret", "private", "account", "client", "app", "application", "auth", "license", "licence", "master",
    "encryption", "signing", "integration", "routing", "service", "subscription", "shared", "admin", "recovery", "unseal", "wifi",
];

pub(super) fn each(text: &str) -> impl Iterator<Item = Label> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        crate::pattern(concat!(
            r"(?i-u:pass(?:word|wort|wd|phrase|code)?|pwd?|psk|secret|token|key|cred(?:ential|s)|auth(?:orization)?|login|pin",
            r"|kennwort|wachtwoord|mot de passe|senha|contrase)(?:ña)?",
        ))
    });
    WORD.find_iter(text).filter_map(|word| label(text, word.range()))
}

/// The sort of a heading, or of a column's name, that ends in a label: `Admin password`, `API keys (prod)`.
pub(super) fn of_title(title: &str) -> Option<Sort> {
    let title = title.split('(').next()?.trim_matches(|c: char| !c.is_alphanumeric());
    let is_short = title.len() <= 48 && title.split_whitespace().count() <= 4;
    let last = is_short.then(|| each(title).last())??;
    (last.place.end == title.len()).then_some(last.sort)
}

fn label(text: &str, word: Range<usize>) -> Option<Label> {
    const REACH: usize = 60;
    let bytes = text.as_bytes();
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let start = word.start - bytes[..word.start].iter().rev().take(REACH).take_while(is_in_name).count();
    let end = word.end + bytes[word.end..].iter().take(REACH).take_while(is_in_name).count();
    let (before, own, after) = (&text[start..word.start], &text[word.clone()], &text[word.end..end]);
    let is_plural = after.starts_with(['s', 'S']) && !after[1..].starts_with(|c: char| c.is_ascii_lowercase());
    let after = &after[usize::from(is_plural)..];
    if is_one_word(own, after) {
        return None;
    }
    let earlier = || last_word(&text[text.floor_char_boundary(word.start.saturating_sub(20))..word.start]);
    let is_glued = is_one_word(before, own);
    let is_part = before.contains(|c: char| c.is_ascii_alphabetic());
    let sort = match own.to_ascii_lowercase().as_str() {
        "key" if KINDS_OF_KEY.contains(&earlier().as_str()) => Sort::Token,
        "key" if matches!(earlier().as_str(), "public" | "pub" | "cache" | "site" | "publishable") => return None,
        "secret" | "token" => Sort::Token,
        "pass" if matches!(earlier().as_str(), "proxy" | "fastcgi" | "uwsgi" | "by" | "first" | "second") => {
            return None;
        }
        "pass" | "pw" | "pwd" | "psk" | "key" | "auth" | "pin" | "login" | "senha" if is_glued => return None,
        "pass" | "pw" if !is_part => Sort::Token,
        "key" | "auth" | "authorization" => Sort::Vague,
        "credential" | "creds" | "login" => Sort::Login,
        "pin" => Sort::Pin,
        _ => Sort::Password,
    };
    if !after.contains(|c: char| c.is_ascii_alphabetic()) {
        return Some(Label { place: start..end, sort });
    }
    let last = last_word(after);
    let describes = DESCRIBING.iter().any(|word| last == *word || (word.len() > 4 && last.starts_with(word)));
    let sort = match sort {
        Sort::Password | Sort::Token => Sort::Token,
        _ => Sort::Vague,
    };
    (!describes).then_some(Label { place: start..end, sort })
}

/// Whether two parts of a name run on, with no sign or change of case between them.
fn is_one_word(left: &str, right: &str) -> bool {
    let (Some(last), &[first, ref rest @ ..]) = (left.bytes().last(), right.as_bytes()) else { return false };
    let starts_a_word =
        first.is_ascii_uppercase() && (last.is_ascii_lowercase() || rest.first().is_some_and(u8::is_ascii_lowercase));
    last.is_ascii_alphabetic() && first.is_ascii_alphabetic() && !starts_a_word
}

fn last_word(text: &str) -> String {
    let text = text.trim_end_matches([' ', '_', '-', '.']);
    let bytes = text.as_bytes();
    let mut start = bytes.len() - bytes.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    start = (start + 1..bytes.len()).rfind(|at| !is_one_word(&text[..*at], &text[*at..])).unwrap_or(start);
    text[start..].to_ascii_lowercase()
}
