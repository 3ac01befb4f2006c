//! What a model read in prose. No sync proposes it again, so whether it still waits is worked out on reading.

use wherefore_schema::{Relation, candidate::Doubt};
use wherefore_store::{Presence, View};

use super::{Candidate, State};
use crate::{
    Result,
    knowledge::graph::{Grouped, distinct},
};

impl Candidate {
    /// The relation that a model read, if this is such a candidate.
    pub fn extracted(&self) -> Option<Relation> {
        Relation::parse(self.about()).filter(|_| self.doubt == Doubt::Extraction)
    }

    /// What a model read, as a clause.
    pub fn statement(&self) -> String {
        let (from, to) = (self.first.says(), self.second.says());
        match self.extracted() {
            Some(Relation::Defined) | None => format!("there is a {} called {to}", self.second.id().kind()),
            Some(relation) => {
                let words = relation.as_str().to_lowercase().replace('_', " ");
                let needs_verb = words.ends_with(" of") || words.ends_with(" by") || relation == Relation::OnCallFor;
                format!("{from} {}{words} {to}", if needs_verb { "is " } else { "" })
            }
        }
    }
}

/// Drops those whose quote has gone from its text, and settles those that have since been recorded.
pub(super) fn mark(view: &View, candidates: &mut Vec<Candidate>) -> Result<()> {
    let waits = |one: &Candidate| one.extracted().filter(|_| one.state == State::Open);
    let open = || candidates.iter().filter(|one| waits(one).is_some());
    let texts = distinct(open().filter_map(|one| Some(&one.subject.as_ref()?.id)));
    let passages = Grouped::by_start(view.outgoing(&texts, &[Relation::Says])?);
    let relations: Vec<Relation> = open().filter_map(waits).collect();
    let recorded = Grouped::by_start(view.outgoing(&distinct(open().map(|one| &one.first.entity.id)), &relations)?);
    candidates.retain_mut(|one| {
        let (Some(relation), Some(text)) = (waits(one), &one.subject) else { return true };
        let is_quoted =
            passages.of(&text.id, Relation::Says).any(|says| says.text().contains(&one.first.passage().quote));
        let is_recorded = match relation {
            Relation::Defined => one.second.entity.presence == Presence::Defined,
            _ => recorded.of(&one.first.entity.id, relation).any(|edge| edge.to() == Some(&one.second.entity.id)),
        };
        if is_recorded {
            one.state = State::Settled;
        }
        is_quoted
    });
    Ok(())
}
