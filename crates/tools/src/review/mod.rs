//! What waits for a person: the candidates that sync proposes, with any verdict on them.

mod extracted;
mod queue;
mod settled;
mod summary;

use std::{collections::BTreeSet, rc::Rc};

pub(crate) use queue::TOOL;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_schema::{
    Evidence, Fact, Id, Kind, Relation,
    candidate::{self, Doubt, Side},
    detail,
};
use wherefore_store::{ENTERED, Edge, Entity, View};

use crate::{
    Result,
    knowledge::graph::{Grouped, at_end, distinct},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It waits for a verdict.
    Open,
    Confirmed,
    Rejected,
    /// It has no verdict, and something else that a person did has answered it.
    Settled,
}

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            State::Open => "open",
            State::Confirmed => "confirmed",
            State::Rejected => "rejected",
            State::Settled => "settled",
        }
    }
}

/// One side of a candidate.
#[derive(Clone, Debug)]
pub struct Party {
    pub entity: Entity,
    /// The `CONCERNS` fact, which leads to the id that the source wrote.
    pub fact: Rc<Fact>,
}

impl Party {
    pub fn id(&self) -> &Id {
        self.fact.to().unwrap_or(&self.entity.id)
    }

    pub fn says(&self) -> &str {
        self.fact.detail(candidate::SAYS).unwrap_or_default()
    }

    pub fn passage(&self) -> &Evidence {
        &self.fact.evidence[0]
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub id: Id,
    pub doubt: Doubt,
    pub state: State,
    pub first: Party,
    pub second: Party,
    pub subject: Option<Entity>,
    pub definition: Edge,
    /// Its `CONCERNS` edges.
    pub links: Vec<Edge>,
    pub verdict: Option<Edge>,
    /// What a model made of it.
    pub opinion: Option<Edge>,
}

impl Candidate {
    pub fn about(&self) -> &str {
        self.definition.detail(candidate::ABOUT).unwrap_or_default()
    }

    pub fn side(&self, side: Side) -> &Party {
        match side {
            Side::First => &self.first,
            Side::Second => &self.second,
        }
    }

    /// The side that a verdict says is right.
    pub fn kept(&self) -> Option<Side> {
        Side::parse(self.verdict.as_ref()?.detail(candidate::KEEP)?)
    }

    /// Whether the sources still give rise to it. A verdict keeps a copy, which outlives them.
    pub fn is_current(&self) -> bool {
        self.definition.parts.iter().any(|part| &*part.source != ENTERED)
    }

    /// Whether a canonical id is one of its sides or its subject.
    pub fn concerns(&self, id: &Id) -> bool {
        self.links.iter().any(|link| link.to() == Some(id))
    }

    fn pair(&self) -> BTreeSet<&Id> {
        BTreeSet::from([&self.first.entity.id, &self.second.entity.id])
    }
}

/// Every candidate in view, the surest kinds first.
pub fn candidates(view: &View) -> Result<Vec<Candidate>> {
    let view = &at_end(view);
    let relations = [Relation::Defined, Relation::Concerns, Relation::Attribute];
    assemble(view, view.scan(&relations, &[Kind::Candidate])?)
}

/// The candidates of which some ids are a side or the subject.
pub fn concerning(view: &View, ids: &[Id]) -> Result<Vec<Candidate>> {
    let view = &at_end(view);
    let found = distinct(view.incoming(ids, &[Relation::Concerns])?.iter().map(|link| &link.from));
    assemble(view, view.outgoing(&found, &[Relation::Defined, Relation::Concerns, Relation::Attribute])?)
}

fn assemble(view: &View, edges: Vec<Edge>) -> Result<Vec<Candidate>> {
    let facts = Grouped::by_start(edges);
    let mut found = Vec::new();
    for id in facts.ids() {
        let links: Vec<Edge> = facts.of(&id, Relation::Concerns).cloned().collect();
        let party = |role: &str| -> Result<Option<Party>> {
            let parts = links.iter().flat_map(|link| &link.parts);
            // The sources' own fact has today's line numbers; a verdict's copy doesn't.
            let fact =
                parts.filter(|part| part.detail(detail::ROLE) == Some(role)).min_by_key(|p| &*p.source == ENTERED);
            let Some((fact, to)) = fact.and_then(|fact| Some((fact, fact.to()?))) else { return Ok(None) };
            Ok(Some(Party { entity: view.entity(to)?, fact: fact.clone() }))
        };
        let definition = facts.of(&id, Relation::Defined).next().cloned();
        let doubt = definition.as_ref().and_then(|edge| Doubt::parse(edge.detail(detail::TYPE)?));
        let (first, second) = (party(Side::First.as_str())?, party(Side::Second.as_str())?);
        let (Some(definition), Some(doubt), Some(first), Some(second)) = (definition, doubt, first, second) else {
            continue;
        };
        let verdict = facts.attribute(&id, candidate::VERDICT).cloned();
        let state = match verdict.as_ref().map(Edge::text) {
            None => State::Open,
            Some(word) if word == State::Confirmed.as_str() => State::Confirmed,
            Some(_) => State::Rejected,
        };
        let subject = party(candidate::SUBJECT)?.map(|party| party.entity);
        let opinion = facts.attribute(&id, candidate::OPINION).cloned();
        found.push(Candidate { opinion, id, doubt, state, first, second, subject, definition, links, verdict });
    }
    extracted::mark(view, &mut found)?;
    settled::mark(view, &mut found)?;
    found.sort_by(|a, b| (a.doubt, &a.id).cmp(&(b.doubt, &b.id)));
    Ok(found)
}
