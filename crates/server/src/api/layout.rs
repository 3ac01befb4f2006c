//! An answer's text as blocks and spans, so that a page can draw it without parsing it. It is never read as markup:
//! only the lists, notes, citations and passages that the answer's writer makes, and the names that it cites, are marked.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap, iter};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use wherefore_ask::Answer;
use wherefore_schema::{FactId, Id, Kind, Time};

use crate::{
    Result,
    route::{Call, from_query},
};

/// What sets a passage in from the margin.
const INDENT: &str = "  ";

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// Adds `layout`: the answer's text as paragraphs, lists and links.
    layout: Option<bool>,
}

/// A response with an answer in it, and on request that answer's layout beside its other fields.
#[derive(Serialize)]
pub struct LaidOut<T> {
    #[serde(flatten)]
    response: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Vec<Block>>,
}

impl<T: JsonSchema> JsonSchema for LaidOut<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}WithLayout", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let (response, layout) = (generator.subschema_for::<T>(), generator.subschema_for::<Vec<Block>>());
        json_schema!({"allOf": [response, {"type": "object", "properties": {"layout": layout}}]})
    }
}

impl<T> LaidOut<T> {
    pub fn new(call: &Call, response: T, answer: fn(&T) -> &Answer) -> Result<LaidOut<T>> {
        let Wanted { layout } = from_query(&call.request.uri)?;
        Ok(LaidOut { layout: (layout == Some(true)).then(|| blocks(answer(&response))), response })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Paragraph {
        spans: Vec<Span>,
    },
    /// A caveat, without its "Note:".
    Note {
        spans: Vec<Span>,
    },
    List {
        entries: Vec<ListEntry>,
    },
    /// A passage that is quoted whole.
    Passage {
        parts: Vec<Stretch>,
    },
}

#[derive(Serialize, JsonSchema)]
struct Stretch {
    text: String,
    /// It is from a file of settings or code, or was between fences.
    is_code: bool,
}

#[derive(Serialize, JsonSchema)]
struct ListEntry {
    spans: Vec<Span>,
    /// Whether it repeats one of the answer's `suggestions`.
    is_suggestion: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Span {
    Text {
        text: String,
    },
    Code {
        text: String,
    },
    Date {
        text: String,
    },
    Entity {
        text: String,
        id: Id,
    },
    Citation {
        #[schemars(with = "String")]
        fact: FactId,
    },
}

fn blocks(answer: &Answer) -> Vec<Block> {
    let (names, mut blocks, mut lines) = (names(answer), Vec::new(), answer.text.lines().peekable());
    let spans = |line: &str| spans(line, answer, &names);
    let first = answer.findings.iter().flat_map(|finding| finding.role("passage")).next();
    let is_of_a_file = first.is_some_and(|item| item.entity.kind == Kind::File);
    while let Some(line) = lines.next() {
        if line.starts_with(INDENT) {
            let more = iter::from_fn(|| lines.next_if(|line| line.is_empty() || line.starts_with(INDENT)));
            let quoted = iter::once(line).chain(more).map(|line| line.strip_prefix(INDENT).unwrap_or(line));
            blocks.push(Block::Passage { parts: stretches(&quoted.collect::<Vec<_>>(), is_of_a_file) });
        } else if let Some(entry) = line.strip_prefix("- ") {
            let is_suggestion = answer.suggestions.iter().any(|suggestion| entry.starts_with(&suggestion.text));
            let entry = ListEntry { spans: spans(entry), is_suggestion };
            match blocks.last_mut() {
                Some(Block::List { entries }) => entries.push(entry),
                _ => blocks.push(Block::List { entries: vec![entry] }),
            }
        } else if let Some(note) = line.strip_prefix("Note: ") {
            blocks.push(Block::Note { spans: spans(note) });
        } else if !line.trim().is_empty() {
            blocks.push(Block::Paragraph { spans: spans(line) });
        }
    }
    blocks
}

fn stretches(lines: &[&str], is_of_a_file: bool) -> Vec<Stretch> {
    let is_fence =
        |line: &&str| !is_of_a_file && line.trim_start().strip_prefix("```").is_some_and(|rest| !rest.contains('`'));
    let stretch = |(place, lines): (usize, &[&str])| Stretch {
        text: lines.join("\n").trim_matches('\n').into(),
        is_code: is_of_a_file || place % 2 == 1,
    };
    lines.split(is_fence).enumerate().map(stretch).filter(|stretch| !stretch.text.is_empty()).collect()
}

/// The names that stand for one entity only, longest first.
fn names(answer: &Answer) -> Vec<(&str, &Id)> {
    let subjects = answer.findings.iter().flat_map(|finding| &finding.subjects);
    let mut named: BTreeMap<&str, Option<&Id>> = BTreeMap::new();
    for entity in answer.entities.values().chain(subjects).filter(|entity| entity.kind != Kind::Message) {
        for name in entity.label.iter().chain([&entity.name]).filter(|name| !name.is_empty()) {
            named.entry(name).or_insert(Some(&entity.id)).take_if(|id| **id != entity.id);
        }
    }
    let mut names: Vec<_> = named.into_iter().filter_map(|(name, id)| Some((name, id?))).collect();
    names.sort_by_key(|(name, _)| Reverse(name.len()));
    names
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '/' | '_' | '-')
}

fn spans(line: &str, answer: &Answer, names: &[(&str, &Id)]) -> Vec<Span> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(next) = line[at..].chars().next() {
        let rest = &line[at..];
        let word = || if line[..at].ends_with(is_in_a_name) { None } else { name_or_date(rest, names) };
        let found = marked(rest, answer, names).or_else(word);
        let (span, length) = found.unwrap_or((Span::Text { text: next.into() }, next.len_utf8()));
        match (spans.last_mut(), span) {
            (Some(Span::Text { text }), Span::Text { text: more }) => text.push_str(&more),
            (_, span) => spans.push(span),
        }
        at += length;
    }
    spans
}

/// The citation, code or quotation that `text` starts with, and its length.
fn marked(text: &str, answer: &Answer, names: &[(&str, &Id)]) -> Option<(Span, usize)> {
    let between = |open: &str, close: char| {
        let (inside, _) = text.strip_prefix(open)?.split_once(close)?;
        Some((inside, open.len() + inside.len() + 1))
    };
    if let Some((number, length)) = between(" [", ']').or_else(|| between("[", ']')) {
        let fact = *answer.citations.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        return Some((Span::Citation { fact }, length));
    }
    if let Some((code, length)) = between("`", '`').filter(|(code, _)| !code.is_empty()) {
        return Some((Span::Code { text: code.into() }, length));
    }
    // A quotation is taken whole: the names and dates in it are its source's words.
    let (words, length) = between("\"", '"')?;
    let text = text[..length].into();
    Some(match names.iter().find(|(name, _)| *name == words) {
        Some((_, id)) => (Span::Entity { text, id: (*id).clone() }, length),
        None => (Span::Text { text }, length),
    })
}

fn name_or_date(text: &str, names: &[(&str, &Id)]) -> Option<(Span, usize)> {
    let starts_with = |word: &str| text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(is_in_a_name));
    if let Some((name, id)) = names.iter().find(|(name, _)| starts_with(name)) {
        return Some((Span::Entity { text: (*name).into(), id: (*id).clone() }, name.len()));
    }
    let date = text.get(.."2026-01-01".len()).filter(|date| starts_with(date))?;
    date.parse::<Time>().is_ok_and(|day| day.date() == date).then(|| (Span::Date { text: date.into() }, date.len()))
}
