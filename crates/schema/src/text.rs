//! Text analysis, done once and here so that every store agrees.
//!
//! Stores index what these functions return: a change to them needs a migration that rebuilds the indexes.

use std::{borrow::Cow, cell::RefCell, collections::HashMap, rc::Rc};

use rust_stemmers::{Algorithm, Stemmer};

/// The key of passages in which a service's name means that it is affected.
pub const SUBJECT_PASSAGES: &str = "passages/subject";
/// The key of passages of decisions and documents that state a [`crate::quantity::Quantity`].
pub const QUANTITY_PASSAGES: &str = "passages/quantity";

const LONGEST_WORD: usize = 48;

fn ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match deunicode::deunicode_char(c) {
            Some(spelled) if c.is_alphanumeric() || c.is_ascii() => plain.push_str(spelled),
            // A combining accent belongs to its letter; any other symbol parts words.
            _ if ('\u{300}'..='\u{36f}').contains(&c) => {}
            _ => plain.push(if c == '’' { '\'' } else { ' ' }),
        }
    }
    Cow::Owned(plain)
}

fn each_word(text: &str, each: impl FnMut(&str)) {
    let mut plain = ascii(text).into_owned();
    plain.make_ascii_lowercase();
    plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).for_each(each);
}

/// Runs of letters and digits, in lower-case ASCII.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.into()));
    words
}

/// A name as it stands in an id: `Café Crew` is `cafe-crew`. Dots inside it stay.
pub fn slug(name: &str) -> String {
    let parts = name.split('.').map(|part| words(part).join("-"));
    let slug = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".");
    if slug.is_empty() { format!("{:x}", crate::FactId::from_bytes(name.trim().as_bytes()).0) } else { slug }
}

/// A name without case, accents, spacing, punctuation or leading zeros: `ADR-0012` and `adr 12` are `adr12`.
pub fn key(name: &str) -> String {
    let mut key = String::with_capacity(name.len());
    each_word(name, |word| key.push_str(without_leading_zeros(word)));
    key
}

fn without_leading_zeros(word: &str) -> &str {
    match word.trim_start_matches('0') {
        _ if !word.bytes().all(|byte| byte.is_ascii_digit()) => word,
        "" => "0",
        number => number,
    }
}

/// A team's key without the word "team" at either end.
pub fn team_key(name: &str) -> String {
    let words = words(name);
    let is_affix = |word: &String| matches!(word.as_str(), "team" | "squad");
    match &words[..] {
        [first, rest @ ..] if is_affix(first) && !rest.is_empty() => key(&rest.join(" ")),
        [rest @ .., last] if is_affix(last) && !rest.is_empty() => key(&rest.join(" ")),
        _ => key(name),
    }
}

/// The key of a person's first or last name.
pub fn name_part_key(word: &str) -> String {
    format!("part/{}", key(word))
}

/// The key of a record's, issue's or pull request's number, in whatever series.
pub fn number_key(number: &str) -> String {
    format!("number/{}", key(number))
}

/// The key of a folder's listing. The root is the empty path.
pub fn folder_key(folder: &str) -> String {
    format!("folder/{}", folder.trim_matches('/'))
}

/// The key of a record or document by its file's name, whatever the folder.
pub fn file_key(path: &str) -> String {
    format!("file/{}", path.rsplit('/').next().unwrap_or(path).to_lowercase())
}

#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "did" | "do" | "does" | "for"
        | "from" | "had" | "has" | "have" | "if" | "in" | "into" | "is" | "it" | "its" | "of" | "on" | "or" | "our"
        | "s" | "so" | "than" | "that" | "the" | "their" | "then" | "there" | "these" | "they" | "this" | "those"
        | "to" | "us" | "was" | "we" | "were" | "what" | "when" | "which" | "who" | "will" | "with" | "you")
}

/// The stem of a lower-case word.
pub fn stem(word: &str) -> String {
    with_stem(word, str::to_owned)
}

fn with_stem<T>(word: &str, then: impl FnOnce(&str) -> T) -> T {
    thread_local! {
        static STEMS: RefCell<HashMap<Box<str>, Rc<str>>> = RefCell::default();
    }
    if word.len() < 4 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return then(word);
    }
    then(&STEMS.with_borrow_mut(|stems| {
        if let Some(stem) = stems.get(word) {
            return stem.clone();
        }
        if stems.len() >= 100_000 {
            stems.clear();
        }
        let stem: Rc<str> = Stemmer::create(Algorithm::English).stem(word).into();
        stems.insert(word.into(), stem.clone());
        stem
    }))
}

/// What a search matches: stems, in order, without stop words. Each is ASCII letters and digits.
pub fn tokens(text: &str) -> Vec<String> {
    let mut tokens = Vec::new();
    each_word(text, |word| pass_on(word, &mut |token| tokens.push(token.into())));
    tokens
}

/// The [`tokens`] of a text, and those of the parts of each identifier: `maxPoolSize` is also max, pool and size.
pub fn each_search_token(text: &str, each: &mut dyn FnMut(&str)) {
    let plain = ascii(text);
    let lower = plain.to_ascii_lowercase();
    for word in
        plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| (1..=LONGEST_WORD).contains(&word.len()))
    {
        let start = word.as_ptr().addr() - plain.as_ptr().addr();
        let (bytes, lower) = (word.as_bytes(), &lower[start..start + word.len()]);
        pass_on(lower, each);
        // The last capital of an acronym starts the next word: `HTTPServer`, but not `URLs`.
        let ends_acronym = |at: usize| bytes[at + 1..].iter().take_while(|byte| byte.is_ascii_lowercase()).count() > 1;
        let starts_part =
            |at: &usize| bytes[*at].is_ascii_uppercase() && (bytes[*at - 1].is_ascii_lowercase() || ends_acronym(*at));
        let mut part = 0;
        for at in (1..bytes.len()).filter(starts_part) {
            pass_on(&lower[std::mem::replace(&mut part, at)..at], each);
        }
        if part > 0 {
            pass_on(&lower[part..], each);
        }
    }
}

fn pass_on(word: &str, each: &mut dyn FnMut(&str)) {
    if word.len() <= LONGEST_WORD && !is_stop_word(word) {
        with_stem(word, each);
    }
}

/// The longest start of `text` within `bytes`.
pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Like [`clip`], but it leaves out a word that it would split: half a secret no longer looks like one.
pub fn clip_words(text: &str, bytes: usize) -> &str {
    let cut = clip(text, bytes);
    let whole = |is_part: fn(char) -> bool| {
        let kept = if text[cut.len()..].starts_with(is_part) { cut.trim_end_matches(is_part).trim_end() } else { cut };
        (!kept.is_empty()).then_some(kept)
    };
    whole(|c| c.is_ascii_graphic() && c != '"')
        .or_else(|| whole(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')))
        .unwrap_or(cut)
}

/// Text on one line, shortened with an ellipsis to about `bytes`.
pub fn excerpt(text: &str, bytes: usize) -> String {
    let line = clip_words(text, bytes.saturating_mul(8)).split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() <= bytes {
        return line;
    }
    let cut = clip(&line, bytes);
    format!("{}…", cut.rsplit_once(' ').map_or_else(|| clip_words(&line, bytes), |(whole_words, _)| whole_words))
}

/// Whether a field's value stands for nothing: `N/A`, `TBD`, `team-TEAM-NAME`.
pub fn is_placeholder(value: &str) -> bool {
    let value = value.trim();
    let templated =
        value.contains("{{") || value.contains("${") || (value.starts_with(['<', '{']) && !value.contains('@'));
    let key = key(value);
    templated
        || key.ends_with("teamname")
        || matches!(
            key.as_str(),
            "" | "na"
                | "tbd"
                | "tba"
                | "tbc"
                | "todo"
                | "unspecified"
                | "unknown"
                | "none"
                | "null"
                | "nil"
                | "nobody"
                | "unassigned"
                | "unowned"
                | "notapplicable"
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_how_a_name_is_typed() {
        assert_eq!(key("ADR-0012"), key("adr 12"));
        assert_eq!(key("Søren D’Angelo"), key("soren dangelo"));
        assert_eq!(key("Ine\u{301}s"), key("Inés"));
        assert_eq!(team_key("team-atlas"), team_key("Atlas Team"));
        assert_eq!(team_key("team"), "team");
    }

    #[test]
    fn tokens_are_stems_without_stop_words() {
        assert_eq!(tokens("The rate-limits are changing 🎉"), ["rate", "limit", "chang"]);
    }

    #[test]
    fn an_identifier_is_found_whole_and_by_its_parts() {
        let mut found = Vec::new();
        each_search_token("maxPoolSize, HTTPServer: READ_ONLY URLs", &mut |token| found.push(token.to_owned()));
        assert_eq!(found, tokens("maxpoolsize max pool size httpserver http server read only urls"));
    }

    #[test]
    fn names_with_no_letters_still_differ() {
        assert_ne!(slug("🎉"), slug("🔥"));
        assert_eq!(slug("silences.Example.io"), "silences.example.io");
    }

    #[test]
    fn placeholders_are_absence() {
        for value in ["N/A", " tbd ", "team-TEAM-NAME", "-", "${{ values.owner }}", "<name>"] {
            assert!(is_placeholder(value), "{value}");
        }
        assert!(!is_placeholder("<ada@example.com>") && !is_placeholder("Nadia"));
    }
}
