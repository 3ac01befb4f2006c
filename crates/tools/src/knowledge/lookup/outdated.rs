//! Which of the passages that were found no longer hold.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_retrieval::{Judged, Need, Query};
use wherefore_schema::{Id, Kind, Relation, Status};
use wherefore_store::{Edge, Standing, View};

use crate::{
    knowledge::{
        graph::distinct,
        passages::best_sentence,
        report::{has_ended, has_standing},
        staleness::{Stale, stale_among},
    },
    prelude::*,
};

details! {
    /// Why a text that is still in force is out of date on this point.
    pub struct Why {
        contradicted_by: Option<Id>,
        /// It gives what a replaced text gave.
        repeats: bool,
        stale_basis: Option<Id>,
    }
}

pub(super) struct Standings<'q> {
    query: &'q Query,
    of_texts: BTreeMap<Id, Standing>,
    /// Only where what undid a text was found too: on other points it still stands.
    stale: Vec<Stale>,
    contradictions: Vec<Edge>,
    /// The `SUPERSEDES` of the best text in force.
    pub replaced: Vec<Edge>,
    /// The figures that the replaced texts give, and those that the one in force does.
    figures: (BTreeSet<String>, BTreeSet<String>),
}

impl<'q> Standings<'q> {
    pub fn of(view: &View, query: &'q Query, found: &[Judged]) -> Result<Standings<'q>> {
        let ids = distinct(found.iter().map(|one| &one.passage.edge.from).filter(|id| has_standing(id.kind())));
        let (mut stale, mut contradictions) =
            (stale_among(view, &ids)?, view.incoming(&ids, &[Relation::Contradicts])?);
        stale.retain(|one| ids.contains(&one.basis.id));
        contradictions.retain(|edge| ids.contains(&edge.from));
        let (replaced, figures) = Default::default();
        let mut standings =
            Standings { query, of_texts: view.standing(&ids)?, stale, contradictions, replaced, figures };
        // A text that repeats an old figure may rank above the one that replaced it.
        let replaces = |one: &&Judged| {
            let predecessors = standings.get(&one.passage.edge.from).map_or(&[][..], |standing| &standing.predecessors);
            predecessors.iter().any(|old| old.edge.to().is_some_and(|old| ids.contains(old)))
        };
        let current = || found.iter().filter(|one| standings.may_lead(one, query.need));
        let Some(best) = current().take(3).find(replaces).or_else(|| current().next()) else { return Ok(standings) };
        let predecessors =
            standings.get(&best.passage.edge.from).into_iter().flat_map(|standing| &standing.predecessors);
        let replaced: Vec<Edge> = predecessors.map(|old| old.edge.clone()).collect();
        let old = found.iter().filter(|one| replaced.iter().any(|edge| edge.to() == Some(&one.passage.edge.from)));
        let current = standings.figures_of(best);
        let old = old.flat_map(|one| standings.figures_of(one)).filter(|figure| !current.contains(figure)).collect();
        (standings.replaced, standings.figures) = (replaced, (old, current));
        Ok(standings)
    }

    pub fn get(&self, id: &Id) -> Option<&Standing> {
        self.of_texts.get(id)
    }

    /// Many a record that was carried out is still marked as proposed, and a rejected one says why not. So both
    /// may answer, marked, unless a figure is asked for.
    pub fn may_lead(&self, one: &Judged, need: Need) -> bool {
        let id = &one.passage.edge.from;
        let stands = self.get(id).is_none_or(|standing| match standing.status {
            Status::Proposed => id.kind() == Kind::Decision && need != Need::Value && standing.claims.is_empty(),
            Status::Rejected => need == Need::Reason,
            _ => !has_ended(standing),
        });
        stands && self.why_outdated(one).is_none()
    }

    pub fn was_replaced_by_the_best(&self, one: &Judged) -> bool {
        let is_replaced = |id: &Id| self.replaced.iter().any(|edge| edge.to() == Some(id));
        let why = self.why_outdated(one).map(|(why, _)| why).unwrap_or_default();
        is_replaced(&one.passage.edge.from) || why.stale_basis.as_ref().is_some_and(is_replaced)
    }

    /// With the facts that show it.
    pub fn why_outdated(&self, one: &Judged) -> Option<(Why, Vec<Edge>)> {
        let id = &one.passage.edge.from;
        if let Some(edge) = self.contradictions.iter().find(|edge| edge.to() == Some(id)) {
            return Some((Why { contradicted_by: Some(edge.from.clone()), ..Why::default() }, vec![edge.clone()]));
        }
        if let Some(stale) = self.stale.iter().find(|stale| stale.decision.id == *id) {
            let why = Why { repeats: true, stale_basis: Some(stale.basis.id.clone()), ..Why::default() };
            return Some((why, stale.path.clone()));
        }
        let (old, current) = &self.figures;
        let repeats = !old.is_empty() && self.get(id).is_none_or(|standing| !has_ended(standing)) && {
            let own = self.figures_of(one);
            !own.is_disjoint(old) && own.is_disjoint(current)
        };
        repeats.then(|| (Why { repeats, ..Why::default() }, Vec::new()))
    }

    fn figures_of(&self, one: &Judged) -> BTreeSet<String> {
        let sentence = best_sentence(&one.passage, self.query).replace(',', "");
        let numbers = sentence.split(|c: char| !c.is_ascii_digit() && c != '.').map(|number| number.trim_matches('.'));
        numbers.filter(|number| !number.is_empty()).map(Into::into).collect()
    }
}
