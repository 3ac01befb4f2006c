//! Just enough of the Redis protocol to set servers up, and to look at them past the store's own client.

use std::io::{self, BufRead, Write};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Nil,
    Number(i64),
    Text(String),
    Error(String),
    List(Vec<Reply>),
}

impl Reply {
    pub fn list(&self) -> &[Reply] {
        match self {
            Reply::List(items) => items,
            other => panic!("expected a list, got {other:?}"),
        }
    }

    /// Everything in it, parted by spaces.
    pub fn text(&self) -> String {
        match self {
            Reply::Nil => "null".into(),
            Reply::Number(number) => number.to_string(),
            Reply::Text(text) | Reply::Error(text) => text.clone(),
            Reply::List(items) => items.iter().map(Reply::text).collect::<Vec<_>>().join(" "),
        }
    }
}

pub fn send(stream: &mut impl Write, command: &[&str]) -> io::Result<()> {
    let parts: String = command.iter().map(|part| format!("${}\r\n{part}\r\n", part.len())).collect();
    stream.write_all(format!("*{}\r\n{parts}", command.len()).as_bytes())
}

/// Reads a reply, or a command, and adds its bytes to `raw`.
pub fn read_reply(stream: &mut impl BufRead, raw: &mut Vec<u8>) -> io::Result<Reply> {
    let mut line = String::new();
    stream.read_line(&mut line)?;
    raw.extend_from_slice(line.as_bytes());
    let (sort, rest) = line.trim_end().split_at_checked(1).ok_or(io::ErrorKind::UnexpectedEof)?;
    let number = || rest.parse::<i64>().map_err(io::Error::other);
    Ok(match sort {
        "+" => Reply::Text(rest.into()),
        "-" => Reply::Error(rest.into()),
        ":" => Reply::Number(number()?),
        _ if number()? < 0 => Reply::Nil,
        "*" => Reply::List((0..number()?).map(|_| read_reply(stream, raw)).collect::<io::Result<_>>()?),
        _ => {
            let mut bytes = vec![0; number()? as usize + 2];
            stream.read_exact(&mut bytes)?;
            raw.extend_from_slice(&bytes);
            Reply::Text(String::from_utf8_lossy(&bytes[..bytes.len() - 2]).into())
        }
    })
}
