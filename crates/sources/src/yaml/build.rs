//! From the parser's events to a tree, within the limits.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    io::Read,
    panic::{AssertUnwindSafe, catch_unwind},
};

use libyaml_safer::{EventData, Parser, ScalarStyle};
use wherefore_schema::limits::{Limits, exceeded};

use super::{Entry, Node, Value, YamlError};

/// A node, and how many nodes and levels it would be with its aliases written out.
#[derive(Clone)]
struct Measured<'a> {
    node: Node<'a>,
    size: usize,
    depth: usize,
}

/// A list or map whose end has not come yet.
struct Open {
    line: u32,
    anchor: Option<String>,
    /// Where its children start on the stack that all share.
    first_child: usize,
    size: usize,
    depth: usize,
}

/// Adds the documents of `text` to `found`. `aliased` counts the nodes that a file's aliases stand for.
pub fn documents<'a>(
    text: &'a str,
    first_line: u32,
    limits: &Limits,
    aliased: &mut usize,
    found: &mut Vec<Node<'a>>,
) -> Result<(), YamlError> {
    let lines = Lines::of(text, first_line);
    let (mut open, mut children, mut anchors) = (Vec::<Open>::new(), Vec::new(), HashMap::new());
    let mut parser = Parser::new();
    // The library panics on a block of text that ends the input with no line break.
    parser.set_input(text.as_bytes().chain(&b"\n"[..]));
    loop {
        let event = match catch_unwind(AssertUnwindSafe(|| parser.parse())) {
            Ok(Ok(event)) => event,
            Ok(Err(error)) => return Err(lines.explain(&error)),
            Err(_) => return Err(invalid(first_line, "the parser gave up on it")),
        };
        let line = lines.at(event.start_mark.index as usize);
        let (done, anchor) = match event.data {
            EventData::StreamEnd => return Ok(()),
            EventData::Scalar { value, style, anchor, .. } => {
                let is_null = style == ScalarStyle::Plain && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { Value::Text(value.into()) };
                (Measured { node: Node { line, value }, size: 1, depth: 0 }, anchor)
            }
            EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => {
                if open.len() >= limits.nesting {
                    return Err(YamlError::too_deep(line, limits));
                }
                open.push(Open { line, anchor, first_child: children.len(), size: 1, depth: 1 });
                continue;
            }
            end @ (EventData::SequenceEnd | EventData::MappingEnd) => {
                let Some(Open { line, anchor, first_child, size, depth }) = open.pop() else { continue };
                let inside = children.drain(first_child..);
                let value = if end == EventData::MappingEnd { map(inside) } else { Value::List(inside.collect()) };
                (Measured { node: Node { line, value }, size, depth }, anchor)
            }
            EventData::Alias { anchor } => (follow(anchors.get(&anchor), line, open.len(), limits, aliased)?, None),
            _ => continue,
        };
        if let Some(anchor) = anchor {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                parent.size = parent.size.saturating_add(done.size);
                parent.depth = parent.depth.max(done.depth + 1);
                children.push(done.node);
            }
            None if done.node.value == Value::Null => {}
            None => found.push(done.node),
        }
    }
}

fn invalid(line: u32, cause: &str) -> YamlError {
    YamlError { line, cause: format!("this is not valid YAML: {cause}"), over_limit: false }
}

/// Line numbers as an editor shows them. The parser's own also count Unicode's line separators.
struct Lines<'a> {
    text: &'a str,
    first: u32,
    ends: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn of(text: &'a str, first: u32) -> Lines<'a> {
        Lines { text, first, ends: memchr::memchr_iter(b'\n', text.trim_end().as_bytes()).collect() }
    }

    fn at(&self, byte: usize) -> u32 {
        self.first.saturating_add(self.ends.partition_point(|end| *end < byte) as u32)
    }

    fn explain(&self, error: &libyaml_safer::Error) -> YamlError {
        let is_forbidden = |c: char| c.is_control() && !c.is_whitespace();
        let place = error.problem_mark().map(|mark| mark.index as usize).or_else(|| self.text.find(is_forbidden));
        // It can't be seen, and the parser blames something else.
        let hint =
            self.text.find(":\u{a0}").map(|at| format!(" (line {} has a no-break space after its colon)", self.at(at)));
        invalid(self.at(place.unwrap_or(0)), &format!("{}{}", error.problem(), hint.unwrap_or_default()))
    }
}

fn follow<'a>(
    target: Option<&Measured<'a>>,
    line: u32,
    depth: usize,
    limits: &Limits,
    aliased: &mut usize,
) -> Result<Measured<'a>, YamlError> {
    let Some(target) = target else {
        return Err(invalid(line, "an alias (`*name`) has no anchor (`&name`) before it"));
    };
    // A long text costs as much to repeat as many nodes do.
    *aliased = aliased.saturating_add(target.size + target.node.text().map_or(0, |text| text.len() / 64));
    if *aliased > limits.alias_nodes {
        let cause = exceeded("the number of nodes that aliases expand to", "alias_nodes", limits.alias_nodes);
        return Err(YamlError { line, cause, over_limit: true });
    }
    if depth + target.depth > limits.nesting {
        return Err(YamlError::too_deep(line, limits));
    }
    Ok(target.clone())
}

fn map<'a>(mut keys_and_values: impl ExactSizeIterator<Item = Node<'a>>) -> Value<'a> {
    let (mut entries, mut merged) = (Vec::with_capacity(keys_and_values.len() / 2), Vec::new());
    while let (Some(key), Some(mut value)) = (keys_and_values.next(), keys_and_values.next()) {
        if value.value == Value::Null {
            value.line = key.line;
        }
        match key.value {
            Value::Text(text) if text == "<<" => merged.push(value),
            Value::Text(text) => entries.push(Entry { key: text, line: key.line, value }),
            _ => entries.push(Entry { key: Cow::Borrowed(""), line: key.line, value }),
        }
    }
    if !merged.is_empty() {
        let mut taken: HashSet<Cow<'a, str>> = entries.iter().map(|entry| entry.key.clone()).collect();
        let inherited = merged.iter().flat_map(Node::items).flat_map(Node::entries);
        entries.extend(inherited.filter(|entry| taken.insert(entry.key.clone())).cloned());
    }
    Value::Map(entries.into())
}
