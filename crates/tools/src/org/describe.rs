//! `describe`: what an entity is, and what it is linked to.

use std::{cmp::Reverse, collections::BTreeMap, slice::from_ref};

use serde_json::{Map, Value, json};
use wherefore_schema::{Kind, Relation, detail, text};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    people::note_departure,
    walk::{exists, is_here},
};
use crate::{Finding, Outcome, Result, args::About, subject};

const LONGEST_VALUE: usize = 400;

pub(super) fn describe(view: &View, args: &About) -> Result<Vec<Finding>> {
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
        Ok(if args.focus.is_some() { finding.concluded(&args.focus, "related") } else { finding })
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
        let joined = values.into_iter().map(|(name, values)| (name.to_owned(), Value::from(values.join(", "))));
        finding.set("attributes", joined.collect::<Map<_, _>>());
    }
    if let Some(passage) = view.outgoing(id, &[Relation::Says])?.iter().min_by_key(|passage| gist_rank(passage)) {
        finding.set("summary", text::excerpt(passage.text(), LONGEST_VALUE));
        finding.rest_on(view, passage);
    }
    if let Some(standing) =
        is_record.then(|| view.standing(id)).transpose()?.and_then(|mut all| all.remove(&subject.id))
    {
        finding.set("status", standing.status.as_str());
        standing
            .stated
            .iter()
            .chain(standing.successors.iter().map(|next| &next.edge))
            .for_each(|edge| finding.rest_on(view, edge));
    }
    if let Some(began) = subject.began().filter(|_| is_record || subject.kind().is_event()) {
        finding.set("date", began.date());
    }
    if !subject.aliases().is_empty() && subject.kind() != Kind::Message && !is_record {
        finding.set("aliases", subject.aliases());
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
        explained.push(
            json!({"id": join.from, "same_as": join.to(), "reason": join.detail(detail::REASON), "fact": join.id}),
        );
    }
    if !explained.is_empty() {
        finding.set("joins", explained);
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
        let direction = if edge.from == subject.id { "out" } else { "in" };
        *counts.entry(format!("{} {direction} {}", edge.relation, other.kind())).or_default() += 1;
        finding
            .add(view, "related", &other, [edge])
            .with("relation", edge.relation.as_str())
            .with("direction", direction);
    }
    if !counts.is_empty() {
        finding.set("links", counts.into_iter().map(|(way, n)| (way, Value::from(n))).collect::<Map<_, _>>());
    }
    Ok(())
}
