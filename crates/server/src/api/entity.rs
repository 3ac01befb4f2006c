//! All that is known of one entity.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_schema::{FactId, Id, Relation, Time};
use wherefore_store::{Direction, Edge};
use wherefore_tools::Cited;

use super::nodes::{Node, interest, known, links, nodes, weight};
use crate::{Result, route::Call};

const VALUES: &[Relation] = &[Relation::Attribute, Relation::Status, Relation::Dated, Relation::Left];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhichEntity {
    id: String,
    as_of: Option<String>,
    known_at: Option<String>,
    /// For each list: 50 by default, 1,000 at most.
    limit: Option<usize>,
}

/// Its lists hold keys of `facts`.
#[derive(Serialize, JsonSchema)]
pub struct Profile {
    entity: Node,
    as_of: Time,
    aliases: Vec<String>,
    /// The fact that defines or names it.
    #[schemars(with = "Option<String>")]
    definition: Option<FactId>,
    #[schemars(with = "Vec<String>")]
    attributes: Vec<FactId>,
    /// What it says, in the order of its file.
    #[schemars(with = "Vec<String>")]
    passages: Vec<FactId>,
    links: Vec<Links>,
    /// Latest first.
    history: Vec<Event>,
    /// How many `attributes`, `passages` and events of `history` there are, before `limit`.
    totals: BTreeMap<&'static str, usize>,
    /// The names of the sources that speak of it.
    sources: Vec<String>,
    #[schemars(with = "BTreeMap<String, Cited>")]
    facts: BTreeMap<FactId, Cited>,
    /// Both ends of every fact.
    #[schemars(with = "BTreeMap<String, Node>")]
    entities: BTreeMap<Id, Node>,
}

/// Its links of one relation and direction.
#[derive(Serialize, JsonSchema)]
struct Links {
    relation: Relation,
    /// Whether they start at this entity.
    outgoing: bool,
    #[schemars(with = "Vec<String>")]
    facts: Vec<FactId>,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
struct Event {
    at: Time,
    /// Whether the fact ended then, rather than began.
    ended: bool,
    #[schemars(with = "String")]
    fact: FactId,
}

pub fn get(call: &Call, WhichEntity { id, as_of, known_at, limit }: WhichEntity) -> Result<Profile> {
    let (view, limit) = (call.visit.view(as_of, known_at)?, limit.unwrap_or(50).min(1_000));
    let entity = known(&view, &id)?;
    let (ids, definition) = (std::slice::from_ref(&entity.id), entity.definition());
    let everything = [links(), VALUES.into(), vec![Relation::Defined]].concat();
    let (holding, ever) =
        (view.around(ids, Direction::Both, &everything)?, view.history().around(ids, Direction::Both, &everything)?);
    let mut passages = view.outgoing(ids, &[Relation::Says])?;
    passages.sort_by_key(|edge| edge.evidence().next().map(|evidence| evidence.line));
    let attributes: Vec<&Edge> = holding.iter().filter(|edge| VALUES.contains(&edge.relation)).collect();
    let mut groups: BTreeMap<(Relation, bool), Vec<&Edge>> = BTreeMap::new();
    for edge in holding.iter().filter(|edge| edge.to().is_some()) {
        groups.entry((edge.relation, edge.from == entity.id)).or_default().push(edge);
    }
    let mut events = events(&ever, view.moment());
    let totals = [("attributes", attributes.len()), ("passages", passages.len()), ("history", events.len())].into();
    events.truncate(limit);

    let mut cited: Vec<&Edge> = events.iter().map(|(.., edge)| *edge).chain(&definition).collect();
    let mut cite = |edges: Vec<_>| {
        let kept = &edges[..edges.len().min(limit)];
        cited.extend(kept);
        kept.iter().map(|edge: &&Edge| edge.id).collect::<Vec<_>>()
    };
    let (attributes, passages) = (cite(attributes), cite(passages.iter().collect()));
    let links = groups.into_iter().map(|((relation, outgoing), mut edges)| {
        edges.sort_by_cached_key(|edge| (interest(edge.other(&entity.id).kind()), weight(&view, edge)));
        Links { relation, outgoing, total: edges.len(), facts: cite(edges) }
    });
    let links = links.collect();
    let ends: BTreeSet<&Id> = cited.iter().flat_map(|edge| [&edge.from, edge.other(&edge.from)]).collect();
    let ends: Vec<Id> = ends.into_iter().cloned().collect();
    let quoted: BTreeSet<&str> =
        ever.iter().chain(&definition).flat_map(Edge::evidence).map(|evidence| evidence.source.as_str()).collect();
    Ok(Profile {
        entity: nodes(&view, ids)?.remove(0),
        as_of: view.moment(),
        aliases: entity.aliases().into_iter().map(Into::into).collect(),
        definition: definition.as_ref().map(|edge| edge.id),
        attributes,
        passages,
        links,
        history: events.iter().map(|&(at, ended, edge)| Event { at, ended, fact: edge.id }).collect(),
        totals,
        sources: view.sources()?.iter().filter(|s| quoted.contains(&*s.key)).map(|s| s.name.clone()).collect(),
        facts: wherefore_ask::cite(&view, cited)?,
        entities: ends.iter().cloned().zip(nodes(&view, &ends)?).collect(),
    })
}

/// Mentions and shifts would drown the rest.
fn events(edges: &[Edge], moment: Time) -> Vec<(Time, bool, &Edge)> {
    let is_news = |edge: &&Edge| !matches!(edge.relation, Relation::Mentions | Relation::OnCallFor | Relation::Dated);
    let ends = |edge: &Edge| [(edge.valid.start(), false), (edge.valid.end(), true)];
    let mut events: Vec<_> = (edges.iter().filter(is_news))
        .flat_map(|edge| ends(edge).into_iter().filter_map(move |(at, ended)| Some((at?, ended, edge))))
        .filter(|(at, ..)| *at <= moment)
        .collect();
    events.sort_by_key(|(at, ended, _)| (Reverse(*at), *ended));
    events
}
