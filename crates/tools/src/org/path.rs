//! `path`: a shortest way between two entities, along links in either direction.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Direction, Edge, Entity, View};

use super::walk::{exists, names};
use crate::{Finding, Result, args::Path, subject};

/// Everything is connected to everything by a longer way than this, which therefore says nothing.
const MOST_HOPS: usize = 8;

pub(super) fn path(view: &View, args: &Path) -> Result<Vec<Finding>> {
    let to = match subject::find(view, &args.to, &[])? {
        Ok(to) => to,
        Err(refusal) => return Ok(vec![*refusal]),
    };
    subject::each(view, &args.subject, &[], |from| {
        let mut finding = Finding::default();
        finding.args.insert("to".into(), to.entity.id.as_str().into());
        finding.caveats.extend(to.correction.clone());
        if from.id == to.entity.id {
            finding.add(view, "connected", from, &from.definition());
            finding.set("hops", 0);
        } else if let Some(path) = shortest(view, from, &to.entity)? {
            let mut at = &from.id;
            let stops: Vec<Id> = path
                .iter()
                .map(|edge| {
                    at = edge.other(at);
                    at.clone()
                })
                .collect();
            let between = view.entities(&stops[..stops.len() - 1])?;
            finding.add(view, "connected", &to.entity, &path).with("hops", path.len()).with("through", names(&between));
            finding.set("hops", path.len());
        } else {
            finding.gap(&to.entity.id, "connection");
        }
        Ok(finding.concluded(&args.focus, "connected"))
    })
}

/// One end's half of the search.
struct Side {
    /// The edge by which each entity was first reached.
    reached: BTreeMap<Id, Option<Edge>>,
    frontier: Vec<Id>,
}

impl Side {
    fn from(id: &Id) -> Side {
        Side { reached: [(id.clone(), None)].into(), frontier: vec![id.clone()] }
    }

    fn advance(&mut self, view: &View, relations: &[Relation]) -> Result<()> {
        let frontier = std::mem::take(&mut self.frontier);
        let mut edges = view.around(&frontier, Direction::Both, relations)?;
        edges.sort_by_key(|edge| (Reverse(edge.grade), edge.relation));
        for edge in edges {
            let Some(far) = [Some(&edge.from), edge.to()]
                .into_iter()
                .flatten()
                .find(|end| !self.reached.contains_key(*end))
                .cloned()
            else {
                continue;
            };
            if matches!(far.kind(), Kind::Person | Kind::Team) || exists(&view.entity(&far)?) {
                self.frontier.push(far.clone());
                self.reached.insert(far, Some(edge));
            }
        }
        Ok(())
    }

    /// From an entity back to where this side began.
    fn way_back<'a>(&'a self, mut at: &'a Id) -> Vec<Edge> {
        let mut path = Vec::new();
        while let Some(Some(edge)) = self.reached.get(at) {
            path.push(edge.clone());
            at = edge.other(at);
        }
        path
    }
}

/// Searches from both ends, widening the smaller side. Of equally short paths it takes the best attested.
fn shortest(view: &View, from: &Entity, to: &Entity) -> Result<Option<Vec<Edge>>> {
    let is_structure = |relation: &Relation| !matches!(relation, Relation::Cited | Relation::Concerns);
    let relations: Vec<Relation> = Relation::between_entities().filter(is_structure).collect();
    let mut sides = [Side::from(&from.id), Side::from(&to.id)];
    for _ in 0..MOST_HOPS {
        let smaller = usize::from(sides[1].frontier.len() < sides[0].frontier.len());
        sides[smaller].advance(view, &relations)?;
        let meetings = sides[smaller].frontier.iter().filter(|id| sides[1 - smaller].reached.contains_key(*id));
        let whole = |id: &Id| sides[0].way_back(id).into_iter().rev().chain(sides[1].way_back(id)).collect::<Vec<_>>();
        let best =
            meetings.map(whole).min_by_key(|path| (path.len(), Reverse(path.iter().map(|edge| edge.grade).min())));
        if best.is_some() || sides[smaller].frontier.is_empty() {
            return Ok(best);
        }
    }
    Ok(None)
}
