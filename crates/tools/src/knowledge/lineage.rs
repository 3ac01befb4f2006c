//! `lineage`: whether a record is current, what replaced it, and what it replaced.

use wherefore_schema::{Grade, Relation, Status, When, detail};
use wherefore_store::{Edge, Entity, Presence, Standing, View};

use super::{
    about::in_force,
    graph::{Chains, Grouped, at_end, distinct},
    records,
    report::{add_record, has_ended, has_standing, settled, stated_status},
    staleness::stale_among,
};
use crate::{Finding, Result, args::Topic};

pub(super) fn run(view: &View, args: &Topic) -> Result<Vec<Finding>> {
    records::each(view, args, |record| {
        let finding = if has_standing(record.kind()) { of_record(view, record)? } else { of_event(view, record)? };
        Ok(settled(finding, args.focus.as_deref(), "status"))
    })
}

fn of_record(view: &View, record: &Entity) -> Result<Finding> {
    let (ids, mut finding) = (std::slice::from_ref(&record.id), Finding::about(std::slice::from_ref(record)));
    let chains = Chains::of(view, ids)?;
    let Some(standing) = chains.get(&record.id) else { return Ok(finding) };
    // Of a record that is only referred to, no more is known than what replaced it.
    if record.presence == Presence::Defined || standing.status != Status::Unknown {
        set_status(&mut finding, view, record, standing);
    }
    let earlier = standing.predecessors.iter().map(|earlier| &earlier.edge);
    let others = earlier.chain(&standing.claims).chain(&standing.amendments).map(|edge| edge.other(&record.id));
    let others = view.standing(&distinct(others))?;
    let mut add = |role: &str, path: &[Edge], id| -> Result<()> {
        let (entity, standing) = (view.entity(id)?, chains.get(id).or(others.get(id)));
        let standing = standing.filter(|s| entity.presence == Presence::Defined || s.status != Status::Unknown);
        let link = path.last().filter(|edge| edge.to().is_some());
        add_record(&mut finding, view, role, &entity, path, standing)
            .with_date("since", link.and_then(|edge| edge.valid.start()))
            .with("partly", link.and_then(|edge| edge.detail(detail::PARTLY)).map(|_| true));
        Ok(())
    };
    for (role, successions) in [("successor", &standing.successors), ("predecessor", &standing.predecessors)] {
        for edge in successions.iter().map(|succession| &succession.edge) {
            add(role, std::slice::from_ref(edge), edge.other(&record.id))?;
        }
    }
    let ends = chains.ends(&record.id);
    for (id, path) in &ends {
        add("current", path, id)?;
    }
    if let Some(definition) = record.definition().filter(|_| is_current(record, standing)) {
        add("current", &[definition], &record.id)?;
    }
    for edge in standing.claims.iter().chain(&standing.amendments) {
        let role = match (edge.relation, edge.from == record.id) {
            (Relation::Amends, true) => "amends",
            (Relation::Amends, false) => "amended_by",
            (_, true) => "claimed_predecessor",
            (_, false) => "claimed_successor",
        };
        add(role, std::slice::from_ref(edge), edge.other(&record.id))?;
    }
    if has_ended(standing) && standing.successors.is_empty() {
        finding.gap(&record.id, "successor");
    }
    if let Some(stale) = stale_among(view, ids)?.first() {
        finding.set("stale_basis", stale.basis.id.as_str());
        finding.set("stale_reason", stale.reason);
        stale.path.iter().for_each(|edge| finding.rest_on(view, edge));
    }
    Ok(finding)
}

fn is_current(record: &Entity, standing: &Standing) -> bool {
    record.presence == Presence::Defined && standing.status.in_force()
}

fn set_status(finding: &mut Finding, view: &View, record: &Entity, standing: &Standing) {
    finding.set("status", standing.status.as_str());
    finding.values.extend(stated_status(standing).map(|word| ("stated_status".into(), word.into())));
    finding.values.extend(standing.since.map(|since| ("since".into(), since.date().into())));
    let successors = standing.successors.iter().map(|next| next.edge.clone());
    let support: Vec<Edge> = standing.stated.iter().cloned().chain(successors).collect();
    let definition = record.definition().filter(|_| support.is_empty());
    support.iter().chain(&definition).for_each(|edge| finding.rest_on(view, edge));
    match standing.since {
        Some(since) if matches!(view.when(), When::During(_)) && has_ended(standing) && in_force(view, standing) => {
            finding.caveat(format!("it was in force for part of that period, until {}", since.date()));
        }
        None if view.is_past() && has_ended(standing) => {
            finding.caveat(format!("nothing says when it was {}, so it may still have been in force", standing.status));
        }
        _ => {}
    }
}

/// A ticket, pull request or incident has a state, not a standing.
fn of_event(view: &View, event: &Entity) -> Result<Finding> {
    let (view, ids) = (&at_end(view), std::slice::from_ref(&event.id));
    let mut finding = Finding::about(std::slice::from_ref(event));
    if let Some(status) = Grouped::by_start(view.outgoing(ids, &[Relation::Attribute])?).attribute(&event.id, "status")
    {
        finding.set("status", status.text());
        finding.rest_on(view, status);
    }
    let mut links = view.around(ids, wherefore_store::Direction::Both, &[Relation::Supersedes])?;
    links.sort_by_key(|edge| edge.grade == Grade::Mentioned);
    for edge in &links {
        let role = if edge.from == event.id { "predecessor" } else { "successor" };
        finding
            .add_untyped(view, role, &view.entity(edge.other(&event.id))?, [edge])
            .with_date("since", edge.valid.start());
    }
    Ok(finding)
}
