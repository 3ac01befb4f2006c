//! TOML and XML as the tree that YAML and JSON have, so that one reader serves a format in any of them.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use toml::de::{DeTable, DeValue};
use wherefore_schema::limits;

use super::manifest::is_aside;
use crate::{
    File, Reading,
    structured::TextFile,
    yaml::{Entry, Node, Value},
};

pub struct Fault {
    pub line: u32,
    pub cause: String,
}

/// Finds the line of an offset.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Lines {
        Lines(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|end| *end < offset) as u32 + 1
    }
}

/// A file's tree, by the ending of its name. One that doesn't parse is reported, unless it is a template or a test's.
pub fn sound<'a>(source: &TextFile<'a>, out: &mut Reading<'_>) -> Option<Node<'a>> {
    match parse(source.file.name(), source.text, source.file) {
        Ok(root) => root,
        Err(Fault { line, cause }) => {
            out.unreadable = true;
            if !is_template(source.text) && !is_aside(source.file.folder()) {
                out.problem(Some(line), cause);
            }
            None
        }
    }
}

/// GitHub's `${{ }}` is valid YAML, and so explains no fault.
pub fn is_template(text: &str) -> bool {
    text.contains("{%") || text.contains("<%") || text.match_indices("{{").any(|(at, _)| !text[..at].ends_with('$'))
}

/// The text of a file called `name`, within the limits that `file` is read with.
pub fn parse<'a>(name: &str, text: &'a str, file: &File<'_>) -> Result<Option<Node<'a>>, Fault> {
    let limits = &file.settings.limits;
    match name.rsplit('.').next().unwrap_or_default() {
        "toml" | "Pipfile" => toml(text).map(Some),
        "xml" | "csproj" | "fsproj" | "vbproj" | "props" | "config" => xml(text, limits.nesting),
        _ => {
            let parsed = crate::yaml::parse(text, limits);
            match (parsed.documents.into_iter().next(), parsed.errors.into_iter().next()) {
                (None, Some(error)) => Err(Fault { line: error.line, cause: error.cause }),
                (root, _) => Ok(root),
            }
        }
    }
}

/// Something of another file as it is now. If that is broken, its own reading says so.
pub fn beside<T>(file: &File<'_>, path: &str, take: impl FnOnce(&Node<'_>) -> T) -> Option<T> {
    let bytes = file.around.read(path)?;
    let text = crate::decode::text(&bytes);
    let root = parse(path.rsplit('/').next()?, &text, file).ok()??;
    Some(take(&root))
}

fn toml(text: &str) -> Result<Node<'_>, Fault> {
    let lines = Lines::of(text);
    let table = DeTable::parse(text).map_err(|error| Fault {
        line: lines.at(error.span().map_or(0, |span| span.start)),
        cause: format!("it is not valid TOML: {}", error.message()),
    })?;
    Ok(from_toml(DeValue::Table(table.into_inner()), 1, &lines))
}

fn from_toml<'a>(value: DeValue<'a>, line: u32, lines: &Lines) -> Node<'a> {
    let inner = |value: toml::Spanned<DeValue<'a>>| {
        let line = lines.at(value.span().start);
        from_toml(value.into_inner(), line, lines)
    };
    let value = match value {
        DeValue::String(text) => Value::Text(text),
        DeValue::Integer(number) => Value::Text(number.to_string().into()),
        DeValue::Float(number) => Value::Text(number.to_string().into()),
        DeValue::Boolean(is_so) => Value::Text(is_so.to_string().into()),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Array(items) => Value::List(items.into_iter().map(inner).collect()),
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                let line = lines.at(key.span().start);
                Entry { key: key.into_inner(), line, value: inner(value) }
            });
            let mut entries: Vec<Entry<'a>> = entries.collect();
            entries.sort_by_key(|entry| entry.line);
            Value::Map(entries.into())
        }
    };
    Node { line, value }
}

/// An element that is being read. Its attributes and children are its entries, and may repeat.
#[derive(Default)]
struct Element {
    name: String,
    line: u32,
    entries: Vec<Entry<'static>>,
    text: String,
}

impl Element {
    fn open(tag: &BytesStart<'_>, line: u32) -> Element {
        let attributes = tag.attributes().flatten().filter_map(|attribute| {
            let value = Value::Text(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned().into());
            Some(Entry {
                key: attribute.key.local_name().as_ref().to_owned().into(),
                line,
                value: Node { line, value },
            })
        });
        Element { name: tag.local_name().as_ref().into(), line, entries: attributes.collect(), text: String::new() }
    }

    fn close(self) -> Entry<'static> {
        let is_text = self.entries.is_empty() || !self.text.trim().is_empty();
        let value = if is_text { Value::Text(self.text.into()) } else { Value::Map(self.entries.into()) };
        Entry { key: self.name.into(), line: self.line, value: Node { line: self.line, value } }
    }
}

/// The root element's content.
fn xml(text: &str, deepest: usize) -> Result<Option<Node<'static>>, Fault> {
    let (lines, mut reader, mut open) = (Lines::of(text), Reader::from_str(text), Vec::<Element>::new());
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let fault = |cause: String| Fault { line, cause };
        let closed = match reader.read_event().map_err(|error| fault(format!("it is not valid XML: {error}")))? {
            Event::Start(_) if open.len() >= deepest => {
                return Err(fault(limits::exceeded("the depth of nesting", "nesting", deepest)));
            }
            Event::Start(tag) => {
                open.push(Element::open(&tag, line));
                None
            }
            Event::Empty(tag) => Some(Element::open(&tag, line)),
            Event::End(_) => open.pop(),
            Event::Text(text) => {
                open.last_mut().into_iter().for_each(|element| element.text += &text.xml10_content());
                None
            }
            Event::Eof if open.is_empty() => return Ok(None),
            Event::Eof => return Err(fault("it is not valid XML: it ends inside an element".into())),
            _ => None,
        };
        match (closed, open.last_mut()) {
            (Some(element), Some(parent)) => parent.entries.push(element.close()),
            (Some(root), None) => return Ok(Some(root.close().value)),
            (None, _) => {}
        }
    }
}

/// A scalar at the end of some keys.
pub fn text_at<'n>(node: &'n Node<'_>, keys: &[&str]) -> Option<&'n str> {
    node.at(keys)?.text()
}

pub fn entries_at<'n, 'a>(node: &'n Node<'a>, keys: &[&str]) -> &'n [Entry<'a>] {
    node.at(keys).map_or(&[], Node::entries)
}

pub fn items_at<'n, 'a>(node: &'n Node<'a>, keys: &[&str]) -> &'n [Node<'a>] {
    node.at(keys).map_or(&[], Node::items)
}

/// Passes on every entry of a tree, at any depth.
pub fn each_entry<'n, 'a>(node: &'n Node<'a>, each: &mut dyn FnMut(&'n Entry<'a>)) {
    match &node.value {
        Value::List(items) => items.iter().for_each(|item| each_entry(item, each)),
        Value::Map(entries) => entries.iter().for_each(|entry| {
            each(entry);
            each_entry(&entry.value, each);
        }),
        _ => {}
    }
}
