//! `describe`: what an entity is, and what it is linked to.

mod wording;

use std::{cmp::Reverse, collections::BTreeMap, slice::from_ref};

use serde::{Deserialize, Serialize};
use wherefore_schema::{FactId, Id, Kind, Relation, Status, detail, text};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    people::note_departure,
    walk::{exists, is_here},
};
use crate::{args::About, prelude::*, typed::Scalar};

pub const TOOL: Tool = Tool {
    name: "describe",
    description: "What something is: its attributes, what it is linked to, and why its several names are taken for \
        one.",
    answers: &[RELATED.name, ATTRIBUTES.name, JOINS.name],
    forms: &[Form::new("what is {subject}"), Form::new("who is {subject}")],
    watched_values: &[ATTRIBUTES.name, STATUS.name, DATE.name],
    ..tool!(About, run, wording::word)
};

const RELATED: Role<Related> = Role::new("related");
const ATTRIBUTES: Value<BTreeMap<String, String>> = Value::new("attributes");
const SUMMARY: Value<String> = Value::new("summary");
const STATUS: Value<Status> = Value::new("status");
const DATE: Value<Day> = Value::new("date");
const ALIASES: Value<Vec<String>> = Value::new("aliases");
const JOINS: Value<Vec<Join>> = Value::new("joins");

/// How many links it has of each sort, by [`link_key`].
const LINKS: Value<BTreeMap<String, usize>> = Value::new("links");

details! {
    struct Related {
        relation: Option<Relation>,
        direction: Option<Way>,
    }
}

choices! {
    enum Way {
        Out = "out",
        In = "in",
    }
}

fn link_key(relation: Relation, way: Way, kind: Kind) -> String {
    format!("{relation} {way} {kind}")
}

/// Why two ids are taken for one thing.
#[derive(Serialize, Deserialize)]
struct Join {
    id: Id,
    same_as: Option<Id>,
    reason: Option<String>,
    fact: FactId,
}

impl Scalar for Join {
    fn into_json(self) -> serde_json::Value {
        serde_json::json!(self)
    }

    fn from_json(json: &serde_json::Value) -> Option<Join> {
        Join::deserialize(json).ok()
    }
}

const LONGEST_VALUE: usize = 400;

fn run(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[], |subject| {
        let mut finding = Finding::default();
        if let Some(definition) = subject.definition().filter(|edge| edge.valid.from <= view.moment()) {
            finding.rest_on(view, &definition);
        }
        add_values(view, &mut finding, subject)?;
        add_neighbours(view, &mut finding, subject)?;
        note_departure(view, &mut finding, subject);
        if finding.facts.is_empty() {
            return Ok(finding);
        }
        add_joins(view, &mut finding, subject);
        finding.status = Outcome::Answered;
        Ok(if args.focus.is_some() { finding.concluded(args.focus_or(RELATED)) } else { finding })
    })
}

fn add_values(view: &View, finding: &mut Finding, subject: &Entity) -> Result<()> {
    let id = from_ref(&subject.id);
    let is_record = matches!(subject.kind(), Kind::Decision | Kind::Document);
    let attributes = view.outgoing(id, &[Relation::Attribute])?;
    let mut values: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for edge in &attributes {
        values
            .entry(edge.detail(detail::NAME).unwrap_or_default())
            .or_default()
            .push(text::excerpt(edge.text(), LONGEST_VALUE));
        finding.rest_on(view, edge);
    }
    if !values.is_empty() {
        let joined = values.into_iter().map(|(name, values)| (name.to_owned(), values.join(", ")));
        finding.put(ATTRIBUTES, joined.collect::<BTreeMap<_, _>>());
    }
    if let Some(passage) = view.outgoing(id, &[Relation::Says])?.iter().min_by_key(|passage| gist_rank(passage)) {
        finding.put(SUMMARY, text::excerpt(passage.text(), LONGEST_VALUE));
        finding.rest_on(view, passage);
    }
    if let Some(standing) =
        is_record.then(|| view.standing(id)).transpose()?.and_then(|mut all| all.remove(&subject.id))
    {
        finding.put(STATUS, standing.status);
        standing
            .stated
            .iter()
            .chain(standing.successors.iter().map(|next| &next.edge))
            .for_each(|edge| finding.rest_on(view, edge));
    }
    if let Some(began) = subject.began().filter(|_| is_record || subject.kind().is_event()) {
        finding.put(DATE, Day(began));
    }
    if !subject.aliases().is_empty() && subject.kind() != Kind::Message && !is_record {
        finding.put(ALIASES, subject.aliases().iter().map(ToString::to_string).collect::<Vec<_>>());
    }
    Ok(())
}

/// What it decided or what happened says most; else how it opens.
fn gist_rank(passage: &Edge) -> (bool, Option<u32>) {
    let is_gist = matches!(passage.detail(detail::ROLE), Some("decision" | "impact"));
    (!is_gist, passage.evidence().next().and_then(|evidence| evidence.line))
}

/// Why each of its ids is taken for the same thing.
fn add_joins(view: &View, finding: &mut Finding, subject: &Entity) {
    let mut joins = subject.joins();
    joins.retain(|join| !join.from.is_reference() && !join.to().is_some_and(|to| to.is_reference()));
    joins.sort_by_key(|join| (join.from.clone(), join.object.clone(), Reverse(join.grade)));
    joins.dedup_by_key(|join| (join.from.clone(), join.object.clone()));
    let mut explained = Vec::new();
    for join in &joins {
        finding.rest_on(view, join);
        explained.push(Join {
            id: join.from.clone(),
            same_as: join.to().cloned(),
            reason: join.detail(detail::REASON).map(Into::into),
            fact: join.id,
        });
    }
    if !explained.is_empty() {
        finding.put(JOINS, explained);
    }
}

fn add_neighbours(view: &View, finding: &mut Finding, subject: &Entity) -> Result<()> {
    let relations: Vec<Relation> = Relation::between_entities().filter(|r| *r != Relation::Concerns).collect();
    let mut edges = view.around(from_ref(&subject.id), Direction::Both, &relations)?;
    // Talk is plentiful, and must not crowd the structure off the first page.
    let is_talk = |edge: &Edge| edge.relation == Relation::Mentions || edge.other(&subject.id).kind() == Kind::Message;
    edges.sort_by_cached_key(|edge| {
        let way = (edge.relation, edge.from == subject.id, edge.other(&subject.id).kind());
        (is_talk(edge), way, Reverse(view.touches(edge).len()))
    });
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for edge in &edges {
        let other = view.entity(edge.other(&subject.id))?;
        let is_standing = matches!(edge.relation, Relation::MemberOf | Relation::ReportsTo | Relation::OnCallFor);
        if (!exists(&other) && other.kind() != Kind::Person)
            || (is_standing && !is_here(view, &view.entity(&edge.from)?))
        {
            continue;
        }
        let direction = if edge.from == subject.id { Way::Out } else { Way::In };
        *counts.entry(link_key(edge.relation, direction, other.kind())).or_default() += 1;
        finding
            .add(view, RELATED, &other, [edge])
            .with(Related { relation: Some(edge.relation), direction: Some(direction) });
    }
    if !counts.is_empty() {
        finding.put(LINKS, counts);
    }
    Ok(())
}
