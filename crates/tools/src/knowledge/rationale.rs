//! The sentences in which a record says what it decided, and why.

use wherefore_schema::{Relation, detail};
use wherefore_store::Edge;

use super::{
    prose::{self, Words},
    report::{has_role, quoted},
};
use crate::prelude::*;

const QUOTE_BYTES: usize = 320;
/// Further into a decision than this, a "because" explains a detail.
const OPENING_PASSAGES: usize = 3;

details! {
    /// What a record decided and why, in its own words.
    pub(crate) struct Quotes {
        quote: Option<Quote>,
        rationale: Option<Quote>,
        context: Option<Quote>,
    }
}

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
        let in_role =
            |role: &str| passages.iter().copied().filter(|passage| has_role(passage, role)).collect::<Vec<_>>();
        let headed = |passage: &&Edge, stems: &[&str]| {
            let heading = Words::of(passage.detail(detail::SECTION).unwrap_or_default());
            stems.iter().any(|stem| heading.has(stem))
        };
        // A specification starts with details, so its summary speaks for it.
        let mut deciding = in_role("decision");
        if !deciding.iter().any(|passage| headed(passage, &["decis", "outcom"])) {
            deciding.splice(
                0..0,
                passages.iter().copied().filter(|passage| headed(passage, &["abstract", "summari"])).take(1),
            );
        }
        deciding.truncate(OPENING_PASSAGES);
        // Drivers are what any option is judged by, not why this one won.
        let mut arguing = in_role("rationale");
        arguing.retain(|passage| !headed(passage, &["driver"]));

        let is_prose = |words: &Words| words.content() >= 3;
        let decided = on_topic.cloned().or_else(|| first(&deciding[..deciding.len().min(1)], &prose::chooses));
        let decided = decided.or_else(|| first(&deciding, &is_prose)).or_else(|| first(&deciding, &|_| true));
        let rationale = decided.clone().filter(|decided| prose::gives_reason(&Words::of(decided.text())));
        let rationale =
            rationale.or_else(|| first(&arguing, &is_prose)).or_else(|| first(&deciding, &prose::gives_reason));
        let context = match (&rationale, &decided) {
            (Some(_), _) => None,
            (None, Some(_)) => first(&in_role("context"), &is_prose),
            (None, None) => {
                first(&in_role("context"), &is_prose).or_else(|| first(&passages, &|words| words.content() >= 6))
            }
        };
        Reasons { decided, rationale, context }
    }

    /// Each quoted passage once.
    pub fn edges(&self) -> Vec<&Edge> {
        let mut edges: Vec<&Edge> = [&self.decided, &self.rationale, &self.context].into_iter().flatten().collect();
        edges.dedup_by_key(|edge| edge.id);
        edges
    }

    pub fn quotes(&self) -> Quotes {
        let [quote, rationale, context] =
            [&self.decided, &self.rationale, &self.context].map(|edge| edge.as_ref().map(quoted));
        Quotes { quote, rationale, context }
    }
}

/// The first sentence that fits, with what follows it.
fn first(passages: &[&Edge], fits: &dyn Fn(&Words) -> bool) -> Option<Edge> {
    passages.iter().find_map(|passage| {
        let mut sentences = prose::sentences(passage.text()).into_iter();
        let range = sentences.find(|range| fits(&Words::of(&passage.text()[range.clone()])))?;
        Some(prose::from_sentence(passage, &range, QUOTE_BYTES))
    })
}
