//! YAML and JSON as a tree that knows its lines. Scalars are the text as written: `1.10` and `no` stay so.

mod build;
mod json;

use std::{borrow::Cow, rc::Rc};

use wherefore_schema::limits::{Limits, exceeded};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node<'a> {
    /// Where it starts, counted from 1. What an alias stands for keeps the lines where it is written out.
    pub line: u32,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// Nothing, `~` or `null`.
    Null,
    Text(Cow<'a, str>),
    List(Rc<[Node<'a>]>),
    /// In the order written, with merge keys applied.
    Map(Rc<[Entry<'a>]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    /// The key's line.
    pub line: u32,
    pub value: Node<'a>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct YamlError {
    pub line: u32,
    pub cause: String,
    /// It may be sound, but one of the limits refused it.
    pub over_limit: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Parsed<'a> {
    /// Those that are neither empty nor broken.
    pub documents: Vec<Node<'a>>,
    /// One for each broken document.
    pub errors: Vec<YamlError>,
    /// The text of the broken documents, unless the whole is JSON.
    pub broken: Vec<&'a str>,
}

impl<'a> Node<'a> {
    /// The entry with this key, in any case. Of a key written twice, the last.
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// [`Node::get`], key after key.
    pub fn at(&self, keys: &[&str]) -> Option<&Node<'a>> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// A scalar's text, trimmed, unless it is empty.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A list's items. Anything else but null is a list of one, as people often write it.
    pub fn items(&self) -> &[Node<'a>] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }
}

impl YamlError {
    fn too_deep(line: u32, limits: &Limits) -> YamlError {
        YamlError { line, cause: exceeded("the depth of nesting", "nesting", limits.nesting), over_limit: true }
    }
}

/// Every document of a text. A broken one costs only itself.
pub fn parse<'a>(text: &'a str, limits: &Limits) -> Parsed<'a> {
    let mut parsed = Parsed::default();
    let as_json = text.trim_start().starts_with(['{', '[', '/']).then(|| json::parse(text, limits));
    let json_error = match as_json {
        Some(Ok(documents)) => return Parsed { documents, ..parsed },
        Some(Err(error)) if error.over_limit => return Parsed { errors: vec![error], ..parsed },
        Some(Err(error)) => Some(error),
        None => None,
    };
    let mut aliased = 0;
    for (first_line, document) in split(text) {
        if let Err(error) = build::documents(document, first_line, limits, &mut aliased, &mut parsed.documents) {
            parsed.errors.push(error);
            parsed.broken.push(document);
        }
    }
    if let (Some(error), [only], []) = (json_error, &mut parsed.errors[..], &parsed.documents[..])
        && !only.over_limit
    {
        *only = error;
    }
    parsed
}

/// The text of each document, with the number of its first line.
pub fn split(text: &str) -> Vec<(u32, &str)> {
    let (mut documents, mut start, mut line) = (Vec::new(), 0, 1u32);
    for marker in memchr::memmem::find_iter(text.as_bytes(), b"\n---").map(|at| at + 1) {
        let document = &text[start..marker];
        let is_marker = text[marker + 3..].chars().next().is_none_or(char::is_whitespace);
        let only_directives = document.lines().all(|line| line.trim().is_empty() || line.starts_with(['%', '#']));
        if is_marker && !only_directives {
            documents.push((line, document));
            line = line.saturating_add(memchr::memchr_iter(b'\n', document.as_bytes()).count() as u32);
            start = marker;
        }
    }
    documents.push((line, &text[start..]));
    documents
}
