//! People as sources write them.

use std::sync::LazyLock;

use regex::Regex;
use wherefore_schema::{Evidence, Id, text};

use crate::{Reading, names, pattern};

/// More words than this are a sentence and not a name.
const LONGEST_NAME: usize = 6;

/// The people in a list, each as written.
pub fn split(text: &str) -> Vec<&str> {
    let mut pieces: Vec<(usize, usize)> = Vec::new();
    let mut start = 0;
    for (end, next) in separators(text).into_iter().chain([(text.len(), text.len())]) {
        match pieces.last_mut() {
            Some(last) if continues_a_name(text[start..end].trim()) => last.1 = end,
            _ => pieces.push((start, end)),
        }
        start = next;
    }
    let pieces = pieces.into_iter().map(|(start, end)| without_bullet(&text[start..end]));
    pieces.flat_map(accounts_in_a_row).filter(|piece| piece.contains(char::is_alphanumeric)).collect()
}

/// `Obi, Ada` as `Ada Obi`, with whatever follows the name. `None` if it can't be one person's name.
pub fn surname_first(text: &str) -> Option<String> {
    let (name, rest) = text.split_at(text.find(['(', '<']).unwrap_or(text.len()));
    let (last, first) = name.split_once(',').map(|(last, first)| (last.trim(), first.trim()))?;
    let is_name = |part: &str| {
        part.contains(char::is_uppercase) && part.chars().all(|c| c.is_alphabetic() || " -'’.".contains(c))
    };
    let is_one = is_name(last) && is_name(first) && !continues_a_name(first) && split(text).len() == 2;
    (is_one && !(names::is_full_name(last) && names::is_full_name(first)))
        .then(|| format!("{first} {last} {rest}").trim().into())
}

/// Like [`split`], for lists in which names may have the surname first. `Obi, Ada` is one person among semicolons,
/// before an address such as `obi@example.com`, or if `is_one` says so of `Ada Obi`. Otherwise it is two.
pub fn split_names(text: &str, is_one: impl Fn(&str) -> bool) -> Vec<String> {
    let has_own_address = |part: &str| {
        let (surname, address) =
            (part.split(',').next().unwrap_or_default(), part.split_once('<').map_or("", |cut| cut.1));
        text::key(address).contains(&text::key(surname))
    };
    let parts: Vec<&str> = text.split([';', '\n']).map(without_bullet).filter(|part| !part.is_empty()).collect();
    let all_turn = parts.len() > 1 && (text.contains(';') || parts.iter().all(|part| surname_first(part).is_some()));
    let turned = |part: &str| surname_first(part).filter(|name| all_turn || has_own_address(part) || is_one(name));
    let as_written = |text: &str| split(text).into_iter().map(String::from).collect::<Vec<_>>();
    if parts.iter().all(|part| turned(part).is_none()) {
        return as_written(text);
    }
    parts.into_iter().flat_map(|part| turned(part).map_or_else(|| as_written(part), |name| vec![name])).collect()
}

/// Where each separator outside brackets and quotes starts and ends.
fn separators(text: &str) -> Vec<(usize, usize)> {
    const SEPARATORS: &[&str] =
        &[",", ";", "|", "•", "、", "<br>", "<br/>", "<br />", " and ", " And ", " & ", " &amp; ", " / ", " + "];
    let (mut found, mut depth, mut quoted, mut resume) = (Vec::new(), 0u32, false, 0);
    // Quotes around the whole list protect nothing.
    let honour_quotes = !(text.trim().ends_with('"') && text.matches('"').count() <= 2);
    for (at, c) in text.char_indices() {
        if at < resume {
            continue;
        }
        let separator = SEPARATORS.iter().find(|separator| text[at..].starts_with(**separator));
        match (c, separator) {
            ('\n', _) => {
                found.push((at, at + 1));
                (depth, quoted) = (0, false);
            }
            (_, Some(separator)) if depth == 0 && !quoted => {
                resume = at + separator.len();
                found.push((at, resume));
            }
            ('"', _) if honour_quotes => quoted = !quoted,
            ('[', _) if text[..at].trim().is_empty() && text.trim_end().ends_with(']') => {}
            ('(' | '[' | '<', _) => depth += 1,
            (')' | ']' | '>', _) => {
                depth = depth.saturating_sub(1);
                if depth == 0 && starts_another(&text[..=at], &text[at + 1..]) {
                    found.push((at + 1, at + 1));
                }
            }
            _ => {}
        }
    }
    found
}

/// Whether a person follows an address or a link with no comma between them.
fn starts_another(before: &str, after: &str) -> bool {
    let next = after.trim_start_matches(' ');
    let is_link = || before.ends_with(')') && before.rsplit('(').nth(1).is_some_and(|label| label.ends_with(']'));
    let follows_address = next.len() < after.len() && before.ends_with('>') && next.starts_with(char::is_uppercase);
    follows_address || (next.starts_with('[') && is_link())
}

fn continues_a_name(piece: &str) -> bool {
    let first = piece.split_whitespace().next().unwrap_or_default().trim_end_matches('.');
    matches!(first, "Jr" | "Sr" | "II" | "III" | "IV" | "PhD" | "Ph.D")
}

fn without_bullet(piece: &str) -> &str {
    let piece = piece.trim();
    let piece = ["- ", "* ", "+ ", "and "].iter().find_map(|bullet| piece.strip_prefix(bullet)).unwrap_or(piece);
    let unnumbered = piece.trim_start_matches(|c: char| c.is_ascii_digit());
    unnumbered.strip_prefix(". ").filter(|_| unnumbered.len() < piece.len()).unwrap_or(piece).trim()
}

/// `@ada @grace` is two people, and so is `@Ada Obi @Lin Park`.
fn accounts_in_a_row(piece: &str) -> Vec<&str> {
    if piece.starts_with('@') && !piece.contains(['(', '<', '[']) && !piece.contains('.') {
        let starts: Vec<usize> = piece.match_indices('@').map(|(at, _)| at).chain([piece.len()]).collect();
        return starts.windows(2).map(|pair| piece[pair[0]..pair[1]].trim()).collect();
    }
    let all_accounts = piece.split_whitespace().all(|word| word.contains('@') && !word.starts_with(['(', '<']));
    if all_accounts { piece.split_whitespace().collect() } else { vec![piece] }
}

/// What is written of one person. At least one part is there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub name: Option<String>,
    pub address: Option<String>,
    pub handle: Option<String>,
}

impl Written {
    /// `None` for placeholders, bots, teams' handles and sentences.
    pub fn parse(text: &str) -> Option<Written> {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?:mailto:)?([\w][\w.+%'\[\]-]*)(?:@| at | \[at\] | \(at\) )([\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,})")
        });
        static PROFILE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"https?://(?:www\.)?(?:github|gitlab)\.com/([A-Za-z0-9][\w.-]*)/?(?:[)>\s]|$)"));
        static HANDLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^\w/])@([A-Za-z0-9][\w.-]*(?:/[\w.-]+)?)"));

        // Notion, Confluence and Slack show a mention as `@Ada Obi`.
        static MENTION: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(^|[\[\s])@(\p{Lu}[\p{L}'’-]+ (?:\p{Ll}{2,3} ){0,2}\p{Lu})"));

        if text.len() > 500
            || names::is_prompt(text)
            || text.contains("{{")
            || text.contains("${")
            || text.contains("[bot]")
        {
            return None;
        }
        let unescaped = names::tidy(text).replace("\\_", "_").replace("\\@", "@").replace("](", "] (");
        let mut rest = MENTION.replace(&unescaped, "$1$2").into_owned();
        let mut address = None;
        while let Some(found) = ADDRESS.captures(&rest) {
            address.get_or_insert(format!("{}@{}", found[1].trim_end_matches(']'), &found[2]));
            rest.replace_range(found.get(0)?.range(), " ");
        }
        let mut handle = PROFILE.captures(&rest).map(|found| found[1].to_string());
        if let Some(found) = HANDLE.captures(&rest).and_then(|found| found.get(1)) {
            if found.as_str().contains('/') {
                return None;
            }
            handle.get_or_insert(found.as_str().trim_end_matches('.').into());
            rest.replace_range(found.start() - 1..found.end(), " ");
        }
        let handle = handle.filter(|handle| !text::is_placeholder(handle));
        let name = name_in(&rest).filter(|name| handle.as_ref().is_none_or(|handle| handle != name));
        let written = Written { name, address, handle };
        let parts = [&written.name, &written.address, &written.handle];
        (parts.iter().any(|part| part.is_some()) && !parts.into_iter().flatten().any(|part| is_bot(part)))
            .then_some(written)
    }

    /// The id by address, else handle, else name. It says the name, and that the address and handle are one person.
    pub fn refer(&self, out: &mut Reading<'_>, evidence: &Evidence) -> Option<Id> {
        let by_address = self.address.as_deref().map(Id::person_by_address);
        let by_handle = self.handle.as_deref().map(Id::person_by_handle);
        if let (Some(one), Some(other)) = (&by_address, &by_handle) {
            out.same(one, other, "an address and a handle written together", evidence.clone());
        }
        let id = by_address.or(by_handle).or_else(|| self.name.as_deref().map(Id::person_by_name))?;
        out.refer(&id, self.name.as_deref().unwrap_or(id.slug()), evidence);
        Some(id)
    }
}

/// What is left once addresses, links, roles and emphasis are taken away.
fn name_in(text: &str) -> Option<String> {
    static NOISE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\([^)]*\)?|<[^>]*>?|https?://\S+|\S\s+\[[^\]]*\]\s*$|\s[-–—]\s.*"));
    let plain = NOISE.replace_all(text, |found: &regex::Captures<'_>| {
        // A role in square brackets is matched with the character before it, which stays.
        let found = &found[0];
        let is_role = found.trim_end().ends_with(']') && !found.starts_with(['(', '<', ' ']) && !found.contains("://");
        found.chars().next().filter(|_| is_role).map_or(" ".into(), String::from)
    });
    if plain.trim_start().starts_with('{') {
        return None;
    }
    let plain = plain.replace(['[', ']', '*', '`', '"', '“', '”'], " ");
    let words: Vec<&str> = plain.split_whitespace().collect();
    let name = words.join(" ");
    let name = name.trim_matches(|c: char| !c.is_alphanumeric() && c != '.').trim_start_matches('.');
    let keeps_dot = name.rsplit(' ').next().is_some_and(|last| last.len() <= 3);
    let name = if keeps_dot { name } else { name.trim_end_matches('.') };
    let is_nobody = text::is_placeholder(name)
        || matches!(text::key(name).as_str(), "etal" | "others" | "etc" | "everyone" | "all" | "name" | "yourname")
        || text::key(name).starts_with("listeveryone");
    (words.len() <= LONGEST_NAME && name.contains(char::is_alphabetic) && !is_nobody).then(|| name.into())
}

/// Whether a name, handle or address is a program's.
pub fn is_bot(account: &str) -> bool {
    let account = account.trim().trim_start_matches('@').to_lowercase();
    let local = account.split('@').next().unwrap_or_default();
    local.contains("[bot]")
        || local.starts_with("app/")
        || ["-bot", "_bot", " bot", "-robot", " robot", "-ci", "_ci"].iter().any(|ending| local.ends_with(ending))
        || matches!(local, "bot" | "dependabot" | "renovate" | "github-actions" | "slackbot" | "noreply" | "no-reply")
}

/// The person that `text` names, by address, else handle, else name. `None` for placeholders and bots.
pub fn person(out: &mut Reading<'_>, text: &str, evidence: &Evidence) -> Option<Id> {
    Written::parse(text)?.refer(out, evidence)
}
