//! JSON with line numbers, which serde_json doesn't give. YAML parsers refuse some JSON, such as surrogate pairs.
//!
//! Comments, trailing commas and one value after another (JSON Lines) are accepted.

use std::borrow::Cow;

use wherefore_schema::limits::Limits;

use super::{Entry, Node, Value, YamlError};

pub fn parse<'a>(text: &'a str, limits: &Limits) -> Result<Vec<Node<'a>>, YamlError> {
    let (mut parser, mut documents) = (Json { rest: text, line: 1, limits }, Vec::new());
    while parser.peek().is_some() {
        documents.push(parser.node(0)?);
    }
    Ok(documents)
}

struct Json<'a, 'l> {
    rest: &'a str,
    line: u32,
    limits: &'l Limits,
}

impl<'a> Json<'a, '_> {
    fn expected(&self, what: &str) -> YamlError {
        let found = if self.rest.is_empty() { ", and the file ends" } else { "" };
        YamlError {
            line: self.line,
            cause: format!("this is not valid JSON: expected {what}{found}"),
            over_limit: false,
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line = self.line.saturating_add(taken.bytes().filter(|byte| *byte == b'\n').count() as u32);
        self.rest = rest;
        taken
    }

    /// The next byte that is neither space nor comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.take(self.rest.len() - self.rest.trim_ascii_start().len());
            let comment = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.find('\n'),
                [b'/', b'*', ..] => self.rest.find("*/").map(|end| end + 2),
                bytes => return bytes.first().copied(),
            };
            self.take(comment.unwrap_or(self.rest.len()));
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.take(usize::from(found));
        found
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, YamlError> {
        let (first, line) = (self.peek(), self.line);
        let value = match first {
            Some(b'{' | b'[') if depth >= self.limits.nesting => return Err(YamlError::too_deep(line, self.limits)),
            Some(b'[') => Value::List(self.until(b']', |json| json.node(depth + 1))?.into()),
            Some(b'{') => Value::Map(self.until(b'}', |json| json.entry(depth + 1))?.into()),
            Some(b'"') => Value::Text(self.string()?),
            _ => {
                let length = self.rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"+-.".contains(b)).count();
                match &self.rest[..length] {
                    word if !matches!(word, "null" | "true" | "false") && word.parse::<f64>().is_err() => {
                        return Err(self.expected("a value"));
                    }
                    _ => match self.take(length) {
                        "null" => Value::Null,
                        word => Value::Text(Cow::Borrowed(word)),
                    },
                }
            }
        };
        Ok(Node { line, value })
    }

    fn until<T>(&mut self, end: u8, read: impl Fn(&mut Self) -> Result<T, YamlError>) -> Result<Vec<T>, YamlError> {
        self.take(1);
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(read(self)?);
            if !self.eat(b',') && self.peek() != Some(end) {
                return Err(self.expected(&format!("`,` or `{}`", end as char)));
            }
        }
        Ok(items)
    }

    fn entry(&mut self, depth: usize) -> Result<Entry<'a>, YamlError> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let (line, key) = (self.line, self.string()?);
        if !self.eat(b':') {
            return Err(self.expected("`:`"));
        }
        Ok(Entry { key, line, value: self.node(depth)? })
    }

    fn string(&mut self) -> Result<Cow<'a, str>, YamlError> {
        let (bytes, mut end, mut escaped) = (self.rest.as_bytes(), 1, false);
        loop {
            let next = bytes.get(end..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest));
            end += next.filter(|at| bytes[end + at] != b'\n').ok_or_else(|| self.expected("a closing quote"))?;
            if bytes[end] == b'"' {
                break;
            }
            (end, escaped) = (end + 2, true);
        }
        let quoted = self.take(end + 1);
        if !escaped {
            return Ok(Cow::Borrowed(&quoted[1..end]));
        }
        serde_json::from_str(quoted).map(Cow::Owned).map_err(|_| self.expected("a valid escape"))
    }
}
