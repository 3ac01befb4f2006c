//! The sentences in which a record says what it decided, and why.

use std::ops::Range;

use wherefore_model::{Relation, detail};
use wherefore_store::Edge;

use super::{
    prose::{self, Words},
    report::{has_role, quote},
};
use crate::Item;

const QUOTE_BYTES: usize = 320;

#[derive(Default)]
pub(crate) struct Reasons {
    pub decided: Option<Edge>,
    /// It may be the same sentence as `decided`.
    pub rationale: Option<Edge>,
    /// The background, where the record gives no reason as such.
    pub context: Option<Edge>,
}

impl Reasons {
    /// From a record's facts. `on_topic` is a sentence already known to hold the decision.
    pub fn of(facts: &[Edge], on_topic: Option<&Edge>) -> Reasons {
        let is_open = |edge: &&Edge| !prose::is_set_aside(edge.detail(detail::SECTION).unwrap_or_default());
        let passages = prose::in_order(facts.iter().filter(|edge| edge.relation == Relation::Says).filter(is_open));
        let first = |role: &str, fits: &dyn Fn(&Words) -> bool| {
            let in_role = passages.iter().copied().filter(|passage| has_role(passage, role));
            let (passage, range) = first_sentence(in_role, fits)?;
            Some(prose::from_sentence(passage, &range, QUOTE_BYTES))
        };
        let is_prose = |words: &Words| words.content() >= 3;
        let decided = on_topic.cloned().or_else(|| first("decision", &prose::chooses));
        let decided = decided.or_else(|| first("decision", &is_prose)).or_else(|| first("decision", &|_| true));
        let rationale = decided.clone().filter(|decided| prose::gives_reason(&Words::of(decided.text())));
        let rationale = rationale.or_else(|| first("decision", &prose::gives_reason));
        let rationale = rationale.or_else(|| first("rationale", &is_prose));
        let opening = || {
            let (passage, range) = first_sentence(passages.iter().copied(), &|words| words.content() >= 6)?;
            Some(prose::from_sentence(passage, &range, QUOTE_BYTES))
        };
        let context = match (&rationale, &decided) {
            (Some(_), _) => None,
            (None, Some(_)) => first("context", &is_prose),
            (None, None) => first("context", &is_prose).or_else(opening),
        };
        Reasons { decided, rationale, context }
    }

    /// Each quoted passage once.
    pub fn edges(&self) -> Vec<&Edge> {
        let mut edges: Vec<&Edge> = [&self.decided, &self.rationale, &self.context].into_iter().flatten().collect();
        edges.dedup_by_key(|edge| edge.id);
        edges
    }

    pub fn describe(&self, item: &mut Item) {
        item.with("quote", self.decided.as_ref().map(quote))
            .with("rationale", self.rationale.as_ref().map(quote))
            .with("context", self.context.as_ref().map(quote));
    }
}

fn first_sentence<'e>(
    mut passages: impl Iterator<Item = &'e Edge>,
    fits: &dyn Fn(&Words) -> bool,
) -> Option<(&'e Edge, Range<usize>)> {
    passages.find_map(|passage| {
        let mut sentences = prose::sentences(passage.text()).into_iter();
        Some((passage, sentences.find(|range| fits(&Words::of(&passage.text()[range.clone()])))?))
    })
}
