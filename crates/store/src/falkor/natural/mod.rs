//! The natural property graph: today's entities and the edges between them, for people's own Cypher.
//!
//! It is derived through the view after each commit, and no answer reads it. Messages are left out.

mod changes;
mod drawing;
mod facts;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wherefore_schema::{FactId, Id, Relation};

pub use self::changes::Changes;
use self::{
    changes::{Agenda, Touch, anchored, is_identifying},
    drawing::{Drawing, Drawn},
    facts::Facts,
};
use super::{
    graph::{integer, json, param},
    lease::Lease,
};
use crate::{Direction, Edge, Entity, Presence, Result, RevisionInfo, Scope, View};

/// Brings the natural graph to `head`. Until it has, the `Wherefore` node says that it is behind.
pub fn project(lease: &Lease, head: &RevisionInfo, changes: &Changes) -> Result<()> {
    let mut drawing = Drawing::new(lease);
    let mut facts = Facts::new(&lease.graph, head.at);
    let touched = match changes.touched() {
        Some(touched) => {
            let agenda: String = lease.graph.value("MATCH (w:Wherefore) RETURN coalesce(w.agenda, '[]')", &[])?;
            facts.agenda = lease.graph.parse::<Agenda>(&agenda)?.into();
            facts.agenda.get_mut().take_due(head.at).chain(touched.iter().cloned()).collect()
        }
        None => {
            drawing.clear()?;
            facts.load_all(head.number)?
        }
    };
    redraw(&View::over(&facts, Scope::present(head.number, head.at)), &mut drawing, &touched)?;
    let params = [("head", param(integer(head.number))), ("agenda", param(json(&facts.agenda.take())))];
    lease.set("w.projected = $head, w.agenda = $agenda", &params)
}

fn redraw(view: &View<'_>, drawing: &mut Drawing<'_>, touched: &BTreeSet<Touch>) -> Result<()> {
    let named = touched.iter().filter(|(_, relation)| is_identifying(*relation));
    let (entities, drawn) = entities_and_nodes(view, drawing, named.map(|(id, _)| id.clone()).collect())?;

    // An entity whose ids have changed is drawn anew with all its edges. Any other only gets its new name.
    let is_intact = |entity: &Entity| {
        drawn.get(&entity.id).is_some_and(|node| node.ids == entity.ids())
            && !entity.ids().iter().any(|id| touched.contains(&(id.clone(), Relation::SameAs)))
    };
    let (intact, reshaped): (Vec<&Entity>, Vec<&Entity>) = entities.values().partition(|entity| is_intact(entity));
    let stale = drawn.iter().filter(|(id, _)| !entities.get(*id).is_some_and(is_intact));
    drawing.remove(&stale.map(|(_, drawn)| drawn.node).collect::<Vec<_>>())?;
    drawing.rename(&intact.iter().map(|entity| (drawn[&entity.id].node, *entity)).collect::<Vec<_>>())?;

    let links: Vec<Relation> = Relation::between_entities().collect();
    let reshaped_ids: Vec<Id> = reshaped.iter().map(|entity| entity.id.clone()).collect();
    let mut edges = view.around(&reshaped_ids, Direction::Both, &links)?;
    for relation in links {
        let anchors: Vec<Id> = touched.iter().filter(|touch| touch.1 == relation).map(|(id, _)| id.clone()).collect();
        edges.extend(view.around(&anchors, anchored(relation), &[relation])?);
        let anchors: BTreeSet<Id> = view.entities(&anchors)?.into_iter().map(|entity| entity.id).collect();
        drawing.unlink(&anchors, relation, anchored(relation))?;
    }
    let edges: BTreeMap<FactId, Edge> = edges.into_iter().map(|edge| (edge.id, edge)).collect();

    let ends = edges.values().flat_map(|edge| [Some(&edge.from), edge.to()]).flatten();
    let defined = reshaped.iter().filter(|entity| entity.presence == Presence::Defined).map(|entity| &entity.id);
    let needed: BTreeSet<Id> = ends.chain(defined).cloned().collect();
    let nodes = drawing.ensure(view, &needed)?;
    drawing.link(edges.values(), &nodes)?;
    drawing.remove_loose()
}

/// The entities that some ids belong to now and the nodes that they were drawn as, and so on for all their other ids.
fn entities_and_nodes(
    view: &View<'_>,
    drawing: &Drawing<'_>,
    mut frontier: Vec<Id>,
) -> Result<(BTreeMap<Id, Entity>, HashMap<Id, Drawn>)> {
    let (mut entities, mut drawn, mut seen) = (BTreeMap::new(), HashMap::new(), BTreeSet::new());
    while !frontier.is_empty() {
        let found = view.entities(&frontier)?;
        let members: BTreeSet<Id> =
            found.iter().flat_map(Entity::ids).filter(|id| !seen.contains(*id)).cloned().collect();
        let nodes = drawing.find(&members)?;
        seen.extend(members);
        frontier = nodes.values().flat_map(|node| &node.ids).filter(|id| !seen.contains(*id)).cloned().collect();
        entities.extend(found.into_iter().map(|entity| (entity.id.clone(), entity)));
        drawn.extend(nodes);
    }
    Ok((entities, drawn))
}
