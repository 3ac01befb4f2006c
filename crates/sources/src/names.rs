//! Cleaning what people write for a name, before it becomes an id. Every table cell and every field goes through here.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use wherefore_schema::text;

use crate::pattern;

/// Text that is struck out, in Markdown, HTML, AsciiDoc and reStructuredText.
pub static STRUCK: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"~~[^~\s](?:[^~\n]|\n[^~\r\n]|~[^~\n])*?~~",
        r"(?-u:\B)~\p{L}(?:[^~/\n]*[^~/\s])?~(?-u:\B)",
        r"(?is:<(?:del|s|strike)(?: [^>]*)?>.*?</(?:del|s|strike)>)",
        r"(?s:<span [^>]*line-through[^>]*>.*?</span>)",
        r"\[\.?line-through\]#+[^#]*#+",
        r"[:{](?:strike|strikethrough|del)[:}]`[^`]*`",
    ];
    pattern(&forms.join("|"))
});

pub fn without_struck(text: &str) -> Cow<'_, str> {
    STRUCK.replace_all(text, "")
}

fn replace<'t>(text: Cow<'t, str>, pattern: &Regex, with: impl FnMut(&Captures<'_>) -> String) -> Cow<'t, str> {
    match pattern.replace_all(&text, with) {
        Cow::Owned(changed) => changed.into(),
        Cow::Borrowed(_) => text,
    }
}

/// The text as its writer saw it on the screen. Markdown links stay, since they may hold a person's address.
pub fn tidy(text: &str) -> Cow<'_, str> {
    static WIKI_LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\[([^\[\]]+)\]\]( *\[\[[^\[\]]+\]\])*"));
    // Notion writes a relation as `Wren (Teams/Wren%20<32 hex digits>.md)`, or with the page's address.
    static RELATION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r" \((?:[^\s()]|\([^\s()]*\))*[0-9a-f]{32}(?:\.md|\.html|\.csv|\?[^\s()]*)?\)(, )?"));
    static DIRECTORY_NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:cn|uid)=((?:\\.|[^,\\])+)(?:, ?(?:cn|ou|dc|o|c)=(?:\\.|[^,;\\\n])+)+"));
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\x1b\[[0-9;]*m|</?(?:a|b|i|u|p|em|strong|span|div|code)(?: [^<>@]*)?>|(<br ?/?>)|\*\*|`|(;#[0-9]+(?:;#)?)",
        )
    });
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && !b"<*[(&~=`#".contains(&byte)) {
        return Cow::Borrowed(text);
    }
    let text = replace(without_struck(text), &MARKS, |found| {
        if found.get(1).or(found.get(2)).is_some() { "\n" } else { "" }.into()
    });
    let text = replace(text, &WIKI_LINK, |found| {
        let links =
            found[0].split("]]").map(|link| link.trim().trim_start_matches('[')).filter(|link| !link.is_empty());
        links.map(wiki_name).collect::<Vec<_>>().join(", ")
    });
    let text = replace(text, &RELATION, |found| found.get(1).map_or("", |_| "\n").into());
    let text = replace(text, &DIRECTORY_NAME, |found| match found[1].split_once("\\,") {
        Some((last, first)) => format!("{} {last}", first.trim()),
        None => found[1].replace('\\', ""),
    });
    let usual = |c: char| match c {
        '\n' => Some(c),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\r' | '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c).filter(|c| !c.is_control()),
    };
    html_escape::decode_html_entities(&text).nfc().filter_map(usual).collect()
}

/// The page that `[[folder/Name#heading|label]]` leads to.
pub fn wiki_page(inside: &str) -> &str {
    let page = inside.split(['|', '#']).next().unwrap_or(inside).trim_end_matches('\\');
    page.rsplit('/').next().unwrap_or(page).trim().trim_end_matches(".md")
}

/// The page's name, unless the label is a full name and the page is not: `[[omarsh|Odile Marsh]]`.
fn wiki_name(inside: &str) -> &str {
    let (page, label) = (wiki_page(inside), inside.split_once('|').map_or("", |(_, label)| label.trim()));
    if page.is_empty() || (is_full_name(label) && !page.contains(' ')) { label } else { page }
}

/// Markdown links as their labels. A link to a mailbox keeps the address, and links side by side are a list.
pub fn without_links(text: Cow<'_, str>) -> Cow<'_, str> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(!?)\[([^\[\]]*)\]\(((?:[^()\n]|\([^()\n]*\))*)\)"));
    static NEIGHBOURS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\]\([^()\s]*\)) ?\["));
    if !text.contains("](") {
        return text;
    }
    let text = replace(text, &NEIGHBOURS, |found| format!("{}, [", &found[1]));
    replace(text, &LINK, |found| match found[3].strip_prefix("mailto:") {
        _ if !found[1].is_empty() => String::new(),
        Some(address) if address != &found[2] => format!("{} <{address}>", &found[2]),
        _ => found[2].into(),
    })
}

/// The items of a list. A comma inside brackets parts nothing.
pub fn split_list(text: &str) -> Vec<&str> {
    let text = text.trim();
    let text = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .filter(|inside| !inside.contains(']'))
        .unwrap_or(text);
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0u32);
    for (at, c) in text.char_indices() {
        let is_spaced_slash = c == '/' && text[..at].ends_with(' ') && text[at + 1..].starts_with(' ');
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if c == '\n' || (depth == 0 && (is_spaced_slash || matches!(c, ',' | ';' | '|' | '•' | '、'))) => {
                items.push(&text[start..at]);
                (start, depth) = (at + c.len_utf8(), 0);
            }
            _ => {}
        }
    }
    items.push(&text[start..]);
    let items = items.into_iter().map(|item| item.trim_matches([' ', '"', '\'']));
    let items = items.map(|item| {
        ["- ", "* ", "and ", "& "].iter().find_map(|start| item.strip_prefix(start)).unwrap_or(item).trim()
    });
    items.filter(|item| !item.is_empty()).collect()
}

/// A name and the remark after it: `Wren (interim)`, `Wren [from May]`, `Wren - interim`.
pub fn split_aside(text: &str) -> (&str, Option<&str>) {
    let in_brackets = text.find(['(', '[']).filter(|_| text.ends_with([')', ']']));
    let after_dash = [" - ", " – ", " — "].iter().find_map(|dash| {
        text.split_once(dash).filter(|(_, remark)| remark.starts_with(char::is_lowercase)).map(|(name, _)| name.len())
    });
    match in_brackets.into_iter().chain(after_dash).min().map(|at| text.split_at(at)) {
        Some((name, aside)) if name.contains(char::is_alphanumeric) => {
            (name.trim_end(), Some(aside.trim_matches([' ', '(', ')', '[', ']', '-', '–', '—'])))
        }
        _ => (text.trim_end_matches(['*', '?', '†', ' ']), None),
    }
}

/// Whether a remark names a part of the world, and so tells `Support (EMEA)` from `Support (APAC)`.
#[rustfmt::skip]
pub fn is_region(aside: &str) -> bool {
    matches!(text::key(aside).as_str(),
        "eu" | "us" | "usa" | "uk" | "emea" | "apac" | "amer" | "americas" | "latam" | "europe" | "asia" | "anz" | "dach"
        | "north" | "south" | "east" | "west")
}

/// Whether this is written as a person's name is: two to four words, the first and last with a capital.
pub fn is_full_name(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_word = |word: &&str| word.chars().all(|c| c.is_alphabetic() || "-'’.,".contains(c));
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase);
    matches!(words[..], [first, .., last] if words.len() <= 4 && is_capitalised(first) && is_capitalised(last))
        && words.iter().all(is_word)
}

/// Whether a word makes a name that of a group of people.
#[rustfmt::skip]
pub fn is_collective(word: &str) -> bool {
    matches!(word,
        "team" | "teams" | "squad" | "group" | "guild" | "crew" | "tribe" | "sig" | "wg" | "committee" | "council"
        | "board" | "leads" | "maintainers" | "engineering" | "department" | "leadership" | "platform" | "security"
        | "operations" | "infrastructure" | "architects" | "developers" | "devs" | "admins")
}

/// Whether this is a form's prompt that nobody replaced: `Click or tap here to enter text.`, `[Name of approver]`.
pub fn is_prompt(text: &str) -> bool {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"click (?:or tap )?(?:here )?to (?:enter|add|select)",
            r"choose an item",
            r"@ ?mention ",
            r"type (?:here|[@/])",
            r"(?:please )?(?:enter|insert|select|add|list) (?:the |a |an |your )?(?:names?|dates?|status|owners?|approvers?|deciders?|text)(?: here| of .*)?[.\]]*$",
            r"\[(?:(?:enter|insert|select|add|list|your|name of) [^\]]*|(?:\w+ )?names?|date|status|owners?|approvers?|deciders?|authors?|team)\]$",
        ];
        pattern(&format!(r"(?i)^\[?(?:{})", forms.join("|")))
    });
    text.len() <= 200 && PROMPT.is_match(text.trim())
}
