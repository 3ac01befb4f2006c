//! Cutting a passage down to the sentence that matters, with evidence that still points at its line.

use std::{ops::Range, rc::Rc};

use wherefore_model::{Claim, Details, Evidence, Fact, FactId, Id, Interval, Object, activity::Change, text};
use wherefore_store::Edge;

const LONGEST_SENTENCE: usize = 500;
const ABBREVIATIONS: &[&str] = &["e.g", "i.e", "etc", "vs", "cf", "approx", "incl", "no", "dr", "mr", "mrs", "ms"];

/// A passage's sentences. A list's item and a table's row each end one.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut cuts = vec![0];
    let mut chars = text.char_indices().peekable();
    while let Some((place, c)) = chars.next() {
        let (start, after) = (cuts[cuts.len() - 1], place + c.len_utf8());
        let is_end = match c {
            '\n' => starts_block(&text[after..]) || place - start > LONGEST_SENTENCE,
            '.' | '!' | '?' if chars.peek().is_some_and(|(_, next)| next.is_whitespace()) => {
                ends_sentence(&text[start..place], &text[after..])
            }
            _ => false,
        };
        if is_end {
            cuts.push(after);
        }
    }
    cuts.push(text.len());
    let trimmed = |pair: &[usize]| {
        let piece = text[pair[0]..pair[1]].trim_start();
        let start = pair[1] - piece.len();
        piece.contains(char::is_alphanumeric).then(|| start..start + piece.trim_end().len())
    };
    cuts.windows(2).filter_map(trimmed).collect()
}

fn starts_block(rest: &str) -> bool {
    let line = rest.trim_start_matches([' ', '\t']);
    line.starts_with(['\n', '\r', '|', '#']) || without_marker(line).len() < line.len()
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let last = before.rsplit([' ', '\n', '(']).next().unwrap_or_default().to_lowercase();
    let is_list_number = before.trim().bytes().all(|byte| byte.is_ascii_digit());
    let goes_on = after.trim_start_matches(' ').starts_with(char::is_lowercase) && last.contains('.');
    !is_list_number && !goes_on && !ABBREVIATIONS.contains(&last.as_str())
}

fn without_marker(line: &str) -> &str {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - numbered.len() {
        0 => line.strip_prefix(['-', '*', '+', '•', '>']),
        1..=2 => numbered.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.and_then(|rest| rest.strip_prefix(' ')).unwrap_or(line)
}

/// Text as it reads, on one line: without links' addresses, emphasis or a leading list marker.
pub fn plain(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), without_marker(text.trim()));
    while let Some((before, after)) = rest.split_once("](") {
        let (Some((start, label)), Some((_, after))) = (before.rsplit_once('['), after.split_once(')')) else { break };
        out.extend([start.strip_suffix('!').unwrap_or(start), label]);
        rest = after;
    }
    out.push_str(rest);
    without_roles(&out)
        .replace("```", " ")
        .replace("**", "")
        .replace("``", "`")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// reStructuredText's ``:pep:`8` `` reads "PEP 8", and its other roles read as what they hold.
fn without_roles(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once(":`") {
        let start = before.trim_end_matches(|c: char| c.is_ascii_lowercase() || c == ':').len();
        let (Some(role), Some((held, later))) = (before[start..].strip_prefix(':'), after.split_once('`')) else {
            out.extend([before, ":`"]);
            rest = after;
            continue;
        };
        out.push_str(&before[..start]);
        match held.split_once(" <") {
            Some((label, _)) => out.push_str(label),
            None if held.starts_with(|c: char| c.is_ascii_digit()) => out.extend([&role.to_uppercase(), " ", held]),
            None => out.extend(["`", held, "`"]),
        }
        rest = later;
    }
    out + rest
}

/// Passages as they follow one another in their file.
pub fn in_order<'e>(passages: impl IntoIterator<Item = &'e Edge>) -> Vec<&'e Edge> {
    let mut passages: Vec<&Edge> = passages.into_iter().collect();
    passages.sort_by_key(|passage| passage.evidence().next().and_then(|evidence| evidence.line));
    passages
}

/// A passage from one of its sentences on, for as many whole sentences as fit in `bytes`.
pub fn from_sentence(passage: &Edge, first: &Range<usize>, bytes: usize) -> Edge {
    let (text, mut end) = (passage.text(), first.end);
    // What a colon announces belongs with it.
    let announces = |end: usize| text[..end].trim_end_matches('*').ends_with(':');
    let limit = first.start + if announces(end) { 2 * bytes } else { bytes };
    for next in sentences(text).into_iter().filter(|next| next.end > first.end) {
        if (next.end <= limit && !announces(next.end)) || announces(end) {
            end = next.end;
        }
    }
    narrowed(passage, first.start..end)
}

/// A part of a passage as a fact of its own.
pub fn narrowed(passage: &Edge, range: Range<usize>) -> Edge {
    let whole = passage.text();
    let (part, lines) = (&whole[range.clone()], whole[..range.start].matches('\n').count());
    let narrow = |evidence: &Evidence| match evidence.line {
        // Text that was converted from markup isn't on the lines that it came from.
        Some(_) if !whole.trim_start().starts_with(&evidence.quote) => evidence.clone(),
        line => Evidence {
            line: line.map(|line| line.saturating_add(u32::try_from(lines).unwrap_or(u32::MAX))),
            quote: text::clip(part, LONGEST_SENTENCE).into(),
            ..evidence.clone()
        },
    };
    let place = format!("{range:?}");
    restated(passage, &place, part, |fact| (fact.details.clone(), fact.evidence.iter().map(narrow).collect()))
}

/// One commit of a change log as a fact of its own, about what it changed.
pub fn commit_of(log: &Edge, change: &Change, changed: &Id) -> Edge {
    let cited = Evidence::at_commit(&change.touch.commit, &change.subject, "git.commit");
    let holds = |fact: &Rc<Fact>| fact.details.values().any(|packed| packed.contains(&change.touch.commit));
    let mut log = log.clone();
    if log.parts.len() > 1 {
        log.parts.sort_by_cached_key(|part| !holds(part));
        log.parts.truncate(1);
    }
    let in_source = |fact: &Fact| (Details::new(), vec![Evidence { source: fact.source.to_string(), ..cited.clone() }]);
    let commit = restated(&log, &format!("{}\0{changed}", change.touch.commit), &change.subject, in_source);
    Edge { from: changed.clone(), valid: Interval::since(change.touch.at), ..commit }
}

fn restated(edge: &Edge, place: &str, value: &str, support: impl Fn(&Fact) -> (Details, Vec<Evidence>)) -> Edge {
    let object = Object::Value(value.into());
    let restate = |fact: &Rc<Fact>| {
        let (details, evidence) = support(fact);
        let (from, relation, valid, grade) = (fact.from.clone(), fact.relation, fact.valid, fact.grade);
        let claim = Claim { from, relation, object: object.clone(), valid, grade, details, evidence };
        Rc::new(Fact { claim, source: fact.source.clone(), unit: fact.unit.clone(), ..**fact })
    };
    Edge {
        id: FactId::from_bytes(format!("{}\0{place}", edge.id).as_bytes()),
        from: edge.from.clone(),
        parts: edge.parts.iter().map(restate).collect(),
        object,
        ..*edge
    }
}
