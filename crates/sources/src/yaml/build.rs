//! From the parser's events to a tree, within the limits.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use saphyr_parser::{Event, Parser, ScalarStyle};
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
    anchor: usize,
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
    let line_of = |line: usize| first_line.saturating_add(line.saturating_sub(1) as u32);
    let (mut open, mut children, mut anchors) = (Vec::<Open>::new(), Vec::new(), HashMap::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let line = line_of(error.marker().line().min(text.lines().count()));
            match error.info() {
                cause if cause.contains("recursion limit") => YamlError::too_deep(line, limits),
                cause => {
                    // It can't be seen, and the parser blames something else.
                    let hidden = text.find(":\u{a0}").map(|at| line_of(text[..at].matches('\n').count() + 1));
                    let hint = hidden.map(|line| format!(" (line {line} has a no-break space after its colon)"));
                    let cause = format!("this is not valid YAML: {cause}{}", hint.unwrap_or_default());
                    YamlError { line, cause, over_limit: false }
                }
            }
        })?;
        let line = line_of(span.start.line());
        let (done, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { Value::Text(text) };
                (Measured { node: Node { line, value }, size: 1, depth: 0 }, anchor)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() >= limits.nesting {
                    return Err(YamlError::too_deep(line, limits));
                }
                open.push(Open { line, anchor, first_child: children.len(), size: 1, depth: 1 });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, first_child, size, depth }) = open.pop() else { continue };
                let inside = children.drain(first_child..);
                let value = if event == Event::MappingEnd { map(inside) } else { Value::List(inside.collect()) };
                (Measured { node: Node { line, value }, size, depth }, anchor)
            }
            Event::Alias(anchor) => (follow(anchors.get(&anchor), line, open.len(), limits, aliased)?, 0),
            _ => continue,
        };
        if anchor != 0 {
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
    Ok(())
}

fn follow<'a>(
    target: Option<&Measured<'a>>,
    line: u32,
    depth: usize,
    limits: &Limits,
    aliased: &mut usize,
) -> Result<Measured<'a>, YamlError> {
    let Some(target) = target else {
        return Err(YamlError { line, cause: "an alias refers to what holds it".into(), over_limit: false });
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
