//! `why`: who decided or wrote something, when, on what, and where the idea started.

use wherefore_schema::{Kind, Relation, Status, Time, detail};
use wherefore_store::{Direction, Edge, Entity, Presence, Standing, View};

use super::{
    graph::{at_end, distinct},
    origin::origin_of,
    prose::in_order,
    rationale::Reasons,
    records,
    report::{self, add_party, add_record, has_standing, settled},
};
use crate::{Finding, Result, args::Topic};

const RELATIONS: &[Relation] = &[Relation::BasedOn, Relation::Affects, Relation::Dated, Relation::Says];

pub(super) fn run(view: &View, args: &Topic) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    records::each(view, args, |record| explain(view, record, args.focus.as_deref()))
}

fn explain(view: &View, record: &Entity, focus: Option<&str>) -> Result<Finding> {
    let (ids, is_decision) = (std::slice::from_ref(&record.id), record.kind() == Kind::Decision);
    // Only a decision is decided; of anything else, one wants to know who wrote it.
    let focus = focus.unwrap_or(if is_decision { "decider" } else { "author" });
    let mut finding = Finding::about(std::slice::from_ref(record));
    let facts = view.outgoing(ids, RELATIONS)?;
    let bases = facts.iter().filter(|edge| edge.relation == Relation::BasedOn).filter_map(Edge::to);
    let standings = view.standing(&distinct(bases.chain(ids).filter(|id| has_standing(id.kind()))))?;

    add_people(&mut finding, view, record, focus)?;
    for edge in in_order(facts.iter().filter(|edge| edge.relation == Relation::BasedOn)) {
        let basis = view.entity(edge.other(&record.id))?;
        let standing = standings.get(&basis.id).filter(|standing| standing.status != Status::Unknown);
        add_record(&mut finding, view, "basis", &basis, [edge], standing);
    }
    for edge in facts.iter().filter(|edge| edge.relation == Relation::Affects) {
        finding.add_untyped(view, "affected", &view.entity(edge.other(&record.id))?, [edge]);
    }
    let standing = standings.get(&record.id);
    let date = set_date(&mut finding, view, record, &facts);
    if let Some(standing) = standing.filter(|_| record.presence == Presence::Defined) {
        set_standing(&mut finding, view, standing, date);
    }
    let reasons = Reasons::of(&facts, None);
    let quotes = [("quote", &reasons.decided), ("rationale", &reasons.rationale), ("context", &reasons.context)];
    for (name, edge) in quotes.into_iter().filter(|(name, _)| is_decision || *name == focus) {
        finding.values.extend(edge.iter().map(|edge| (name.into(), report::quote(edge).into())));
        edge.iter().for_each(|edge| finding.rest_on(view, edge));
    }
    if is_decision || focus.starts_with("origin") {
        let by = [date, standing.and_then(|standing| standing.in_force_from)].into_iter().flatten().max();
        add_origin(&mut finding, view, record, by)?;
    }
    // A record that gives its background and no reason as such has said all that it will.
    let focus = if matches!(focus, "rationale" | "quote") && !finding.has(focus) && finding.has("context") {
        "context"
    } else {
        focus
    };
    if !finding.has(focus) {
        finding.gap(&record.id, focus);
    }
    if is_decision && !finding.has("decider") {
        finding.gap(&record.id, "decider");
    }
    Ok(settled(finding, None, focus))
}

fn add_people(finding: &mut Finding, view: &View, record: &Entity, focus: &str) -> Result<()> {
    let edges =
        view.around(std::slice::from_ref(&record.id), Direction::In, &[Relation::Decided, Relation::Authored])?;
    let is_committer = |edge: &Edge| edge.parts.iter().all(|part| part.detail(detail::ROLE) == Some("committer"));
    let (deciders, mut authors): (Vec<&Edge>, Vec<&Edge>) =
        in_order(edges.iter()).into_iter().partition(|edge| edge.relation == Relation::Decided);
    if !authors.iter().all(|edge| is_committer(edge)) {
        authors.retain(|edge| !is_committer(edge));
    }
    let leads = if deciders.is_empty() && focus == "decider" { &authors[..] } else { &[] };
    for (role, edges) in [("decider", &deciders[..]), ("author", &authors[..]), ("lead", leads)] {
        for edge in edges {
            add_party(finding, view, role, &view.entity(&edge.from)?, [*edge])
                .with("committer", (role != "decider" && is_committer(edge)).then_some(true));
        }
    }
    Ok(())
}

/// The date that it gives itself, else when it first appears.
pub(super) fn set_date(finding: &mut Finding, view: &View, entity: &Entity, facts: &[Edge]) -> Option<Time> {
    let dated = facts.iter().filter(|edge| edge.relation == Relation::Dated && edge.from == entity.id);
    let stated = dated.filter_map(|edge| Some((edge.text().parse::<Time>().ok()?, edge.clone()))).min_by_key(|d| d.0);
    let is_stated = stated.is_some() || entity.kind() == Kind::Message;
    let (date, edge) = stated.or_else(|| entity.began().zip(entity.definition()))?;
    finding.set("date", date.date());
    finding.rest_on(view, &edge);
    if !is_stated {
        finding.set("date_inferred", true);
    }
    Some(date)
}

fn set_standing(finding: &mut Finding, view: &View, standing: &Standing, date: Option<Time>) {
    finding.set("status", standing.status.as_str());
    for edge in standing.stated.iter().chain(standing.successors.iter().map(|next| &next.edge)) {
        finding.rest_on(view, edge);
    }
    if let Some(from) = standing.in_force_from.filter(|from| date.is_none_or(|date| from.days_since(date) > 0)) {
        finding.set("in_force_from", from.date());
    }
}

fn add_origin(finding: &mut Finding, view: &View, record: &Entity, by: Option<Time>) -> Result<()> {
    let Some((origin, path)) = origin_of(view, &record.id, by)? else { return Ok(()) };
    let words = origin.definition().filter(|_| origin.kind() == Kind::Message);
    finding
        .add_untyped(view, "origin", &origin, path.iter().chain(&words))
        .with_date("date", origin.began())
        .with("channel", origin.detail(detail::CHANNEL))
        .with("quote", words.as_ref().map(report::quote));
    for edge in view.incoming(std::slice::from_ref(&origin.id), &[Relation::Authored])? {
        add_party(finding, view, "originator", &view.entity(&edge.from)?, path.iter().chain([&edge]));
    }
    Ok(())
}
