//! What a page replaces, amends and requires, and what replaces or amends it.

use std::sync::LazyLock;

use regex::Regex;
use wherefore_model::{Evidence, Grade, Id, Kind, Relation, Status, Time, detail, reference::Reference, text};

use super::{
    dating,
    fields::{Field, Key, Layout},
    inline,
    links::Resolver,
    markup::after_bullet,
    naming,
    page::{Block, Shape},
    pattern, split_ending,
};
use crate::{Reading, prose::Target};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Supersedes,
    PartlySupersedes,
    Amends,
    Requires,
    /// "Rejected in favour of".
    YieldsTo,
}

struct Tie {
    verb: Verb,
    /// The page is the old record.
    passive: bool,
    /// A field of its own says it, and not a sentence.
    has_field: bool,
    other: Reference,
    grade: Grade,
    date: Option<Time>,
    evidence: Evidence,
}

/// Where a verb stands, which decides how much it takes to believe it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Field,
    Status,
    Body,
}

static VERB: LazyLock<Regex> = LazyLock::new(|| {
    let verbs =
        "super[sc]e+d(?:e?s|e?d)|replace[sd]|obsolete[sd]|deprecate[sd]|amend(?:s|ed)|overrid(?:es|den)|in favou?r of";
    pattern(&format!(r"(?i-u)\b(?:{verbs})\b"))
});

/// Says the page's lineage, and returns the records in it.
pub fn say(resolver: &Resolver<'_>, id: &Id, status: Option<Status>, out: &mut Reading<'_>) -> Vec<Target> {
    let subject = resolver.subject;
    let mut ties = Vec::new();
    for field in &subject.fields {
        match field.key {
            Key::Status => in_sentences(resolver, &field.value, Some(field), &mut ties),
            _ => in_field(resolver, field, id.kind(), &mut ties),
        }
    }
    for block in subject.page.blocks.iter().filter(|block| block.is_prose()) {
        in_body(resolver, block, &mut ties);
    }
    let ended = dating::in_fields(subject, &[Key::Ended], &mut Reading::default()).map(|ended| ended.time);
    ties.sort_by_key(|tie| tie.grade != Grade::Stated);
    let mut said: Vec<&Tie> = Vec::new();
    for tie in &ties {
        let number = resolver.number_of(&tie.other);
        let is_repeated = |earlier: &&Tie| {
            earlier.other == tie.other || (number.is_some() && resolver.number_of(&earlier.other) == number)
        };
        let is_too_weak = id.kind() != Kind::Decision && (tie.verb == Verb::Requires || tie.grade != Grade::Stated);
        if resolver.is_self(&tie.other) || said.iter().any(is_repeated) || is_too_weak {
            continue;
        }
        said.push(tie);
        let other = out.reference(subject.file.source, &tie.other, &tie.evidence);
        let relation = match tie.verb {
            Verb::Requires => Relation::DependsOn,
            Verb::YieldsTo => Relation::Mentions,
            Verb::Supersedes if tie.passive && !tie.has_field && status == Some(Status::Rejected) => Relation::Mentions,
            Verb::Supersedes => Relation::Supersedes,
            Verb::PartlySupersedes | Verb::Amends => Relation::Amends,
        };
        if matches!(relation, Relation::DependsOn | Relation::Mentions) {
            out.link(id, relation, &other, tie.evidence.clone()).graded(tie.grade);
            continue;
        }
        let (new, old, said_by) = if tie.passive { (&other, id, "old") } else { (id, &other, "new") };
        let claim = out.link(new, relation, old, tie.evidence.clone()).graded(tie.grade).with(detail::SAID_BY, said_by);
        if let Some(date) = tie.date.or(ended.filter(|_| tie.passive)) {
            claim.with(detail::DATE, date.to_string());
        }
        if tie.verb == Verb::PartlySupersedes {
            claim.with(detail::PARTLY, "true");
        }
    }
    // What a proposal requires is also its basis.
    said.into_iter().filter(|tie| tie.verb != Verb::Requires).map(|tie| Target::Record(tie.other.clone())).collect()
}

fn in_field(resolver: &Resolver<'_>, field: &Field, kind: Kind, ties: &mut Vec<Tie>) {
    let (verb, passive) = match field.key {
        Key::Supersedes => (Verb::Supersedes, false),
        Key::SupersededBy => (Verb::Supersedes, true),
        Key::Amends => (Verb::Amends, false),
        Key::AmendedBy => (Verb::Amends, true),
        Key::Requires => (Verb::Requires, false),
        _ => return,
    };
    for item in field.value.lines().map(|line| after_bullet(line).unwrap_or(line).trim()) {
        let mut others = references(resolver, item, Place::Field);
        let plain = inline::plain(item);
        // Bare words may be a title. A record more often replaces a thing, and says which in an aside.
        let may_be_title = verb != Verb::Requires
            && (field.layout != Layout::Line || kind == Kind::Decision || field.name.starts_with("super"))
            && !(text::is_placeholder(&plain) || plain.contains(['(', '[', '/', '{']) || plain.len() > 100)
            && !matches!(
                inline::folded(&plain).split(' ').next(),
                Some("no" | "none" | "not" | "nothing" | "false" | "true" | "yes")
            )
            && plain.contains(char::is_alphabetic)
            && crate::dates::find(&plain).is_empty();
        if others.is_empty() && may_be_title {
            others.push(Reference::Name { name: plain.trim_matches(['"', '“', '”', '.']).into() });
        }
        let verb =
            if verb == Verb::Supersedes && says_partly(&outside_links(item)) { Verb::PartlySupersedes } else { verb };
        let (date, evidence) = (date_in(resolver, item), field.cite(resolver.subject.page, item, "written.lineage"));
        ties.extend(others.into_iter().map(|other| Tie {
            verb,
            passive,
            has_field: true,
            other,
            grade: Grade::Stated,
            date,
            evidence: evidence.clone(),
        }));
    }
}

fn says_partly(text: &str) -> bool {
    static PARTLY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i-u)\b(?:partly|partial(?:ly)?|in part|(?:parts?|portions?|sections?|some)(?: [0-9.]+)? of)\b")
    });
    PARTLY.is_match(text)
}

fn before_any_link(text: &str) -> &str {
    text::clip(text, inline::links(text).next().map_or(40, |link| link.span.start.min(40)))
}

/// A link's label is another record's title, and says nothing of this one.
fn outside_links(text: &str) -> String {
    let (mut outside, mut at) = (String::new(), 0);
    for link in inline::links(text) {
        outside.push_str(&text[at..link.span.start]);
        at = link.span.end;
    }
    outside + &text[at..]
}

fn date_in(resolver: &Resolver<'_>, text: &str) -> Option<Time> {
    let outside = outside_links(text);
    let is_name =
        |word: &&str| word.contains("://") || (word.matches('-').count() > 2 && word.contains(char::is_alphabetic));
    dating::in_text(resolver.subject, &outside.split(' ').filter(|word| !is_name(word)).collect::<Vec<_>>().join(" "))
}

fn in_body(resolver: &Resolver<'_>, block: &Block, ties: &mut Vec<Tie>) {
    let page = resolver.subject.page;
    let text = page.slice(&block.span);
    if block.shape != Shape::Table && VERB.is_match(text) {
        in_sentences(resolver, text, None, ties);
    }
}

/// `text` is the value of the `status` field, or else a part of the page.
fn in_sentences(resolver: &Resolver<'_>, text: &str, status: Option<&Field>, ties: &mut Vec<Tie>) {
    let page = resolver.subject.page;
    let place = if status.is_some() { Place::Status } else { Place::Body };
    let links: Vec<_> = inline::links(text).map(|link| link.span).collect();
    let in_link =
        |at: usize| links.get(links.partition_point(|link| link.end <= at)).is_some_and(|link| link.contains(&at));
    let verbs: Vec<_> = VERB.find_iter(text).filter(|verb| !in_link(verb.start())).take(200).collect();
    for (index, found) in verbs.iter().enumerate() {
        let start = sentence_start(text, found.start(), place, &in_link);
        let limit = verbs.get(index + 1).map_or(text.len(), |next| next.start());
        let end = found.end() + sentence_length(&text[found.end()..limit], place, &|at| in_link(found.end() + at));
        let (before, after) = (&text[start..found.start()], &text[found.end()..end]);
        let Some(sense) = understand(before, found.as_str(), after, place) else { continue };
        let others = references(resolver, after, place);
        // Between two other records, or about something that a record merely describes.
        if place == Place::Body
            && (!references(resolver, before, place).is_empty() && !sense.is_own || !names_one_at_once(after))
        {
            continue;
        }
        let opens_line = !text[..start].rsplit('\n').next().unwrap_or_default().contains(char::is_alphabetic);
        let closes_line = !text[end..].lines().next().unwrap_or_default().contains(char::is_alphabetic);
        let stands_alone =
            opens_line && closes_line && (start == 0 || before.len() < 12 || after_bullet(before).is_some());
        let has_headers = resolver.subject.fields.iter().any(|field| naming::is_series(&field.name));
        let is_stated = place == Place::Status || (sense.is_own && stands_alone && !has_headers);
        let grade = if is_stated { Grade::Stated } else { Grade::Mentioned };
        let evidence = match status {
            Some(field) => {
                field.cite(page, text[found.start()..].lines().next().unwrap_or_default(), "written.lineage")
            }
            None => page.cite(page.span_of(found.as_str()).start, "written.lineage"),
        };
        let date = date_in(resolver, &text[start..end]).filter(|_| is_stated);
        let Sense { verb, passive, .. } = sense;
        ties.extend(others.into_iter().map(|other| Tie {
            verb,
            passive,
            has_field: false,
            other,
            grade,
            date,
            evidence: evidence.clone(),
        }));
    }
}

fn sentence_start(text: &str, at: usize, place: Place, in_link: &dyn Fn(usize) -> bool) -> usize {
    let earliest = text.ceil_char_boundary(at.saturating_sub(400));
    let breaks = |(index, c): &(usize, char)| {
        let rest = &text[earliest + index + c.len_utf8()..];
        match c {
            '\n' => {
                place == Place::Status
                    || after_bullet(rest).is_some()
                    || rest.starts_with(|c: char| c.is_uppercase() || c == '*')
            }
            '.' | '!' | '?' => rest.starts_with(char::is_whitespace) && !in_link(earliest + index),
            _ => false,
        }
    };
    text[earliest..at].char_indices().rev().find(breaks).map_or(earliest, |(index, _)| earliest + index + 1)
}

/// To the end of the sentence or, after a verb that stands alone, of the list below it.
fn sentence_length(rest: &str, place: Place, in_link: &dyn Fn(usize) -> bool) -> usize {
    let rest = text::clip(rest, 1_500);
    let first = rest.split('\n').next().unwrap_or_default();
    if matches!(inline::folded(first).as_str(), "" | "by" | "by the following" | "the following") {
        let items = rest[first.len()..]
            .split_inclusive('\n')
            .take_while(|line| line.trim().is_empty() || after_bullet(line).is_some());
        let list: &str = &rest[first.len()..][..items.map(str::len).sum()];
        if !list.trim().is_empty() {
            return first.len() + list.len();
        }
    }
    let ends = |(at, c): &(usize, char)| {
        let (before, next) = (rest[..*at].trim_end(), &rest[at + c.len_utf8()..]);
        let is_open = before.ends_with([',', '&']) || ["by", "and", "ADR"].iter().any(|word| before.ends_with(word));
        let points_on = place == Place::Status && before.is_empty() && next.trim_start().starts_with("See");
        !in_link(*at)
            && match c {
                '\n' => !is_open && (place == Place::Status || !next.starts_with(char::is_lowercase)),
                '.' | ';' => !points_on && (next.is_empty() || next.starts_with(char::is_whitespace)),
                _ => false,
            }
    };
    rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
}

struct Sense {
    verb: Verb,
    passive: bool,
    /// The sentence is plainly about this page.
    is_own: bool,
}

fn understand(before: &str, verb: &str, after: &str, place: Place) -> Option<Sense> {
    static OWN: LazyLock<Regex> = LazyLock::new(|| {
        let pages =
            format!("{}|decision|record|document|page|policy|proposal|design|version|guide|runbook", naming::SERIES);
        let fillers = "is|was|has|been|now|also|hereby|partly|partially|fully|largely|effectively";
        pattern(&format!(
            r"^(?:(?:note|update|warning|important|status|[0-9]+) )*(?:this (?:(?:{pages}) )*)?(?:(?:{fillers}) )*$"
        ))
    });
    let lead = inline::folded(&inline::plain(before));
    let is_hedged = |word: &str| {
        matches!(
            word,
            "not"
                | "never"
                | "t"
                | "should"
                | "would"
                | "could"
                | "may"
                | "might"
                | "will"
                | "if"
                | "be"
                | "unless"
                | "when"
                | "once"
                | "until"
                | "nor"
        )
    };
    if lead.split(' ').any(is_hedged) {
        return None;
    }
    let (verb, next) = (verb.to_ascii_lowercase(), inline::folded(text::clip(after, 40)));
    let next =
        ["in part ", "partly ", "partially "].iter().fold(next.as_str(), |next, words| next.trim_start_matches(words));
    let has_agent = next.starts_with("by") || next.starts_with("with ");
    let is_participle = verb.ends_with(['d', 'n']);
    let is_own = OWN.is_match(&if lead.is_empty() { String::new() } else { format!("{lead} ") });
    let is_done_by_this =
        lead.starts_with("this") && !lead.split(' ').any(|word| matches!(word, "is" | "was" | "been"));
    let is_partial = says_partly(before) || says_partly(before_any_link(after));
    let replaces = if is_partial { Verb::PartlySupersedes } else { Verb::Supersedes };
    let kind = match &verb[..4] {
        "in f" if ["deprecated", "superseded", "obsolete"].iter().any(|word| lead.ends_with(word)) => {
            return Some(Sense { verb: replaces, passive: true, is_own: place == Place::Status });
        }
        "in f" if lead.contains("rejected") || lead.contains("withdrawn") || place == Place::Status => Verb::YieldsTo,
        "in f" => return None,
        "depr" | "obso" if is_participle && !has_agent => return None,
        "amen" => Verb::Amends,
        // It changes what the old record says without saying that it ends it.
        "over" => Verb::PartlySupersedes,
        _ => replaces,
    };
    let passive = has_agent || (is_participle && !is_done_by_this);
    // "X is replaced by ADR 3" is about X.
    let is_about_this = is_own || place == Place::Status || kind == Verb::YieldsTo || !passive || lead.contains("this");
    is_about_this.then_some(Sense { verb: kind, passive, is_own })
}

/// Whether a record is the verb's object, and not something named later in the sentence.
fn names_one_at_once(after: &str) -> bool {
    static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
        let fillers = "by|with|the|both|our|all|of|in|made|parts?|partly|partially|earlier|previous|older|original|following|decisions?|records?|policy|proposal";
        let series = naming::SERIES;
        pattern(&format!(
            r"(?i)^(?:[\s:*_-]|(?:{fillers})(?-u:\b))*(?:\[|`|:[a-z]+:`|<|link:|xref:|https?://|(?:[a-z]+-)*(?:{series})|(?:pep|ref|doc):`|#?[0-9])"
        ))
    });
    OBJECT.is_match(after)
}

/// The records that a text links to, or names by number or by file.
fn references(resolver: &Resolver<'_>, text: &str, place: Place) -> Vec<Reference> {
    let (mut found, mut at) = (Vec::new(), 0);
    for link in inline::links(text) {
        let is_wiki =
            |url: &str| ["/wiki/", "/display/", "notion.", "docs.google."].iter().any(|part| url.contains(part));
        let by_label = || in_words(resolver, link.label, place, true).into_iter().next();
        let reference = match (resolver.target(&link), resolver.address(&link)) {
            (Some(Target::Record(reference)), _) => Some(reference),
            (Some(_), _) => in_words(resolver, link.label, Place::Body, true).into_iter().next(),
            (None, Some(url)) if is_wiki(url) => {
                by_label().or_else(|| Some(Reference::Name { name: inline::plain(link.label) }))
            }
            (None, _) => by_label(),
        };
        found.extend(in_words(resolver, &text[at..link.span.start], place, at == 0));
        found.extend(reference);
        at = link.span.end;
    }
    found.extend(in_words(resolver, &text[at..], place, at == 0));
    found
}

/// Records named without a link. Bare numbers count only where the text `opens` with them.
fn in_words(resolver: &Resolver<'_>, text: &str, place: Place, opens: bool) -> Vec<Reference> {
    static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
        let more = r"((?:(?:,? and |, ?| & )#?[0-9]{1,5}(?-u:\b))*)";
        let series = naming::SERIES;
        pattern(&format!(
            r"(?-u:\b)((?:[A-Z]+-)*(?i:{series})(?:-[A-Za-z]+)??)s?(?:[-_\s]| ?#)?([0-9]{{1,6}})(?-u:\b){more}"
        ))
    });
    static BARE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^[\s:*_-]*(?:(?i:by|with) )?[\s:*_-]*(?:(?i:decision|record|proposal) )?(?:([A-Za-z]{2,5})-)?(#?[0-9]{1,5}(?:(?:,? and |, ?| & |\s+- )#?[0-9]{1,5})*)(?:[\s,.;:)]|-[A-Za-z]|$)",
        )
    });
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\W*by ["“]([^"”]{3,120})["”]"#));
    let is_file =
        |word: &&str| split_ending(word).is_some() || word.contains("://") || (word.starts_with('/') && word.len() > 1);
    let files = text
        .split([' ', ',', '\n'])
        .map(|word| word.trim_matches(['"', '\'', '<', '>', '(', ')', '`', '\r']).trim_end_matches('.'))
        .filter(is_file);
    let by_file = |word: &str| match crate::prose::url_target(word) {
        Some(Target::Record(reference)) => Some(reference),
        _ => resolver.path(word),
    };
    let files: Vec<&str> = files.collect();
    if !files.is_empty() {
        return files.into_iter().filter_map(by_file).collect();
    }
    let numbers = |list: &str| -> Vec<u64> {
        list.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let mut found = Vec::new();
    for label in NUMBERS.captures_iter(text) {
        let all = numbers(&label[2]).into_iter().chain(numbers(&label[3]));
        found.extend(all.map(|number| resolver.numbered(&label[1], number)));
    }
    if !found.is_empty() || !opens {
        return found;
    }
    let starts_with_date = || {
        crate::dates::find(text)
            .first()
            .is_some_and(|date| !text[..date.range.start].contains(|c: char| c.is_ascii_digit()))
    };
    if let Some(bare) = BARE.captures(text).filter(|_| !resolver.series.is_empty() && !starts_with_date()) {
        let prefix = bare.get(1).map(|prefix| prefix.as_str());
        let is_version = text[bare.get(0).map_or(0, |all| all.end())..].starts_with(|c: char| c.is_ascii_digit());
        let is_plainly_one = match prefix {
            Some(prefix) => prefix.eq_ignore_ascii_case(resolver.series),
            None => place != Place::Body || bare[2].starts_with('0'),
        };
        if is_plainly_one && !is_version {
            return numbers(&bare[2]).into_iter().map(|number| resolver.numbered("", number)).collect();
        }
    }
    let slug = text.trim().trim_start_matches("by ").trim();
    if place != Place::Body
        && !slug.contains(' ')
        && slug.starts_with(|c: char| c.is_ascii_digit())
        && slug.contains(char::is_alphabetic)
    {
        return resolver.path(slug).into_iter().collect();
    }
    let quoted = QUOTED.captures(text).filter(|_| place == Place::Status);
    quoted.map(|title| Reference::Name { name: title[1].into() }).into_iter().collect()
}
