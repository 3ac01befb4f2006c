//! `path`: a shortest way between two entities, along links in either direction.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Grade, Id, Kind, Relation};
use wherefore_store::{Direction, Edge, Entity, View};

use super::walk::{exists, names};
use crate::{prelude::*, wording::verbs};

pub const TOOL: Tool = Tool {
    name: "path",
    description: "How two entities are connected, by a shortest path along links in either direction.",
    answers: &[CONNECTED.name, HOPS.name],
    forms: &[Form::new("how is {subject} connected to {to}")],
    watched_values: &[HOPS.name],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        subject: Names,
        /// The other end.
        to: String,
    }
}

const CONNECTED: Role<Connection> = Role::new("connected");
const HOPS: Value<usize> = Value::new("hops");

details! {
    struct Connection {
        hops: Option<usize>,
        through: Option<Vec<String>>,
    }
}

/// Everything is connected to everything by a longer way than this, which therefore says nothing.
const MOST_HOPS: usize = 8;

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let to = match subject::find(view, &args.to, &[])? {
        Ok(to) => to,
        Err(refusal) => return Ok(vec![*refusal]),
    };
    subject::each(view, &args.subject, &[], |from| {
        let mut finding = Finding::default();
        finding.understood(Args { to: to.entity.id.to_string(), ..Args::default() });
        finding.caveats.extend(to.correction.clone());
        if from.id == to.entity.id {
            finding.add(view, CONNECTED, from, &from.definition());
            finding.put(HOPS, 0);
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
            finding
                .add(view, CONNECTED, &to.entity, &path)
                .with(Connection { hops: Some(path.len()), through: Some(names(&between)) });
            finding.put(HOPS, path.len());
        } else {
            finding.gap(&to.entity.id, "connection");
        }
        Ok(finding.concluded(args.focus_or(CONNECTED)))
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

fn word(w: &Writer, finding: &Finding) {
    let (from, then) = (w.subject(finding), w.then());
    let Some(end) = finding.rows(CONNECTED).next() else {
        let to = finding.gaps.first().map(|gap| w.name_of(&gap.about)).unwrap_or_default();
        return w.say(format!("No connection between {from} and {to} is recorded{then}."));
    };
    let to = phrases::name(&end.entity);
    let Some(hops) = end.details.hops else { return w.say(format!("Both names mean {to}.{}", w.cite(&end.path))) };
    let steps = end.path.iter().filter_map(|id| Some((id, w.facts.get(id)?))).map(|(id, fact)| {
        let is_weak = fact.grade == Grade::Mentioned && fact.relation != Relation::Mentions;
        let (object, hedge) = (
            fact.to.as_ref().map(|to| w.name_of(to)).unwrap_or_default(),
            if is_weak { " (only mentioned in prose)" } else { "" },
        );
        (format!("{} {} {object}{hedge}", w.name_of(&fact.from), verbs(fact.relation).0), w.cite([id]))
    });
    if hops == 1 {
        return steps
            .for_each(|(step, cited)| w.say(format!("They {} directly connected{then}: {step}.{cited}", w.be(2))));
    }
    w.say(format!("{from} and {to} {} connected in {hops} steps{then}:", w.be(2)));
    steps.for_each(|(step, cited)| w.line(step + &cited));
}
