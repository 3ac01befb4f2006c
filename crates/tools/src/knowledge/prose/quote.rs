//! Cutting a passage down to the sentence that matters, with evidence that still points at its line.

use std::{ops::Range, rc::Rc};

pub use wherefore_schema::prose::{plain, sentences};
use wherefore_schema::{Claim, Details, Evidence, Fact, Id, Interval, Object, activity::Change, passage, text};
use wherefore_store::Edge;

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
            quote: text::clip(part, passage::LONGEST).into(),
            ..evidence.clone()
        },
    };
    let place = format!("{range:?}");
    restated(passage, &place, part, |fact| (fact.details.clone(), fact.evidence.iter().map(narrow).collect()))
}

/// One commit of a change log as a fact of its own, about what it changed.
pub fn commit_of(log: &Edge, change: &Change, changed: &Id) -> Edge {
    let cited =
        Evidence { quote: change.subject.trim().into(), ..Evidence::at_commit(&change.touch.commit, "", "git.commit") };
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
        id: crate::parts::id_of_part(edge.id, place),
        from: edge.from.clone(),
        parts: edge.parts.iter().map(restate).collect(),
        object,
        ..*edge
    }
}
