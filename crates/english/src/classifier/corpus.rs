//! The files of phrasings.
//!
//! `= Who owns {service}?` is a heading, and the lines below it ask the same. ` + ` joins headings that are all asked.
//! Lines under `= other` and `= unanswerable` are phrasings of no heading; those under `= topics` fill `{topic}`.

use std::ops::Range;

use super::{Message, Slot, Token, heading};
use crate::words::{self, Word};

pub const SEVERAL: &str = "several";
pub const OTHER: &str = "other";
pub const UNANSWERABLE: &str = "unanswerable";
const TOPICS: &str = "topics";
/// Stands for `{tech}`, and for any other word that no phrasing has.
pub const STRANGE: &str = "xyzzy";

pub struct Phrasing {
    /// Its one heading, or the kind of message that it is.
    pub class: String,
    pub headings: Vec<String>,
    pub message: Message,
    /// The tokens that were filled in for a topic.
    pub topic: Range<usize>,
}

/// The error names the line that can't be read.
pub fn read(text: &str) -> Result<Vec<Phrasing>, String> {
    let (mut lines, mut heading) = (Vec::new(), None);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# ")) {
        match line.strip_prefix("= ") {
            Some(next) => heading = Some(next),
            None => lines.push((heading.ok_or_else(|| format!("no heading stands above \"{line}\""))?, line)),
        }
    }
    let topics: Vec<&str> = lines.iter().filter(|(heading, _)| *heading == TOPICS).map(|(_, line)| *line).collect();
    let phrasing = |(n, (heading, line)): (usize, &(&str, &str))| {
        // Any question may be asked of a date, so a date must not speak for the headings that have most.
        let is_dated =
            n % 8 == 0 && !line.contains("{date}") && !heading.contains("used to") && !heading.contains("before");
        let line = &if is_dated {
            format!("{} {} {{date}}?", line.trim_end_matches(['?', '.']), ["in", "on"][n / 8 % 2])
        } else {
            line.to_string()
        };
        let (tokens, topic) = tokens(line, topics.get(n % topics.len().max(1)).unwrap_or(&STRANGE))?;
        let headings: Vec<String> =
            heading.split(" + ").filter(|one| ![OTHER, UNANSWERABLE].contains(one)).map(Into::into).collect();
        let names: Vec<&str> = tokens.iter().filter(|token| token.is_name()).map(Token::text).collect();
        if !headings.is_empty() && !heading::takes(heading, &names) {
            return Err(format!("\"{line}\" has other slots than its heading, \"{heading}\""));
        }
        let class = if headings.len() > 1 { SEVERAL } else { heading }.into();
        Ok(Phrasing { class, headings, message: Message::new(tokens), topic })
    };
    lines.iter().filter(|(heading, _)| *heading != TOPICS).enumerate().map(phrasing).collect()
}

fn tokens(line: &str, topic: &str) -> Result<(Vec<Token>, Range<usize>), String> {
    // A slot goes through `words::split` as a word, so that what is around it is split as around a name.
    let (mut tokens, mut filled) = (Vec::new(), 0..0);
    let marked = line.replace(['"', '`'], " ").replace('{', "0slot").replace('}', "");
    let plain = |word: &Word| word.pieces().into_iter().map(Token::Word).collect::<Vec<_>>();
    for piece in words::split(&marked).iter().flat_map(Word::pieces) {
        let Some(name) = piece.strip_prefix("0slot") else {
            tokens.push(Token::Word(piece));
            continue;
        };
        let written = format!("{{{name}}}");
        let mut slots = Slot::ALL.into_iter().flat_map(|slot| [(slot, false), (slot, true)]);
        match (name, slots.find(|(slot, is_second)| slot.written(*is_second) == written)) {
            (_, Some((slot, is_second))) => tokens.push(Token::Name { slot, is_second }),
            ("date", _) => tokens.push(Token::Date),
            ("tech" | "topic", _) => {
                filled.start = tokens.len();
                tokens.extend(words::split(if name == "tech" { STRANGE } else { topic }).iter().flat_map(plain));
                filled.end = tokens.len();
            }
            _ => return Err(format!("\"{line}\" has the unknown slot {written}")),
        }
    }
    Ok((tokens, filled))
}
