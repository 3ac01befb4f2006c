//! Small reads and groupings that these tools share.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use wherefore_schema::{Id, Relation, Time, When, detail};
use wherefore_store::{Edge, Standing, View};

use crate::Result;

/// Edges by one of their ends.
#[derive(Default)]
pub(crate) struct Grouped(BTreeMap<Id, Vec<Edge>>);

impl Grouped {
    pub fn by_start(edges: impl IntoIterator<Item = Edge>) -> Grouped {
        Grouped::by(edges, |edge| &edge.from)
    }

    pub fn by_end(edges: impl IntoIterator<Item = Edge>) -> Grouped {
        Grouped::by(edges, |edge| edge.other(&edge.from))
    }

    fn by(edges: impl IntoIterator<Item = Edge>, end: fn(&Edge) -> &Id) -> Grouped {
        let mut groups: BTreeMap<Id, Vec<Edge>> = BTreeMap::new();
        for edge in edges {
            groups.entry(end(&edge).clone()).or_default().push(edge);
        }
        Grouped(groups)
    }

    pub fn all(&self, id: &Id) -> &[Edge] {
        self.0.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn of<'a>(&'a self, id: &Id, relation: Relation) -> impl Iterator<Item = &'a Edge> + use<'a> {
        self.all(id).iter().filter(move |edge| edge.relation == relation)
    }

    /// The latest value of an attribute.
    pub fn attribute(&self, id: &Id, name: &str) -> Option<&Edge> {
        let named = self.of(id, Relation::Attribute).filter(|edge| edge.detail(detail::NAME) == Some(name));
        named.max_by_key(|edge| edge.valid)
    }

    /// The latest date on which a record says that somebody checked it, as far as the moment in view.
    pub fn last_review(&self, view: &View, id: &Id) -> Option<(Time, &Edge)> {
        let edges = ["reviewed_at", "last_reviewed"].into_iter().filter_map(|name| self.attribute(id, name));
        let dated = edges.filter_map(|edge| Some((edge.text().parse::<Time>().ok()?, edge)));
        dated.filter(|(at, _)| *at <= view.moment()).max_by_key(|(at, _)| *at)
    }

    pub fn ids(&self) -> Vec<Id> {
        self.0.keys().cloned().collect()
    }
}

/// The view at its last moment. What is known of one event doesn't depend on the period that picked it.
pub(crate) fn at_end<'a>(view: &View<'a>) -> View<'a> {
    view.at(When::At(view.moment()))
}

pub(crate) fn distinct<'a>(ids: impl IntoIterator<Item = &'a Id>) -> Vec<Id> {
    ids.into_iter().collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// The standing of some records, and of everything that has replaced them, however long the chain.
pub(crate) struct Chains(BTreeMap<Id, Standing>);

impl Chains {
    pub fn of(view: &View, ids: &[Id]) -> Result<Chains> {
        let (mut found, mut frontier) = (BTreeMap::new(), ids.to_vec());
        while !frontier.is_empty() {
            let mut standings = view.standing(&frontier)?;
            frontier = distinct(standings.values().flat_map(|s| &s.successors).map(|next| &next.edge.from));
            found.append(&mut standings);
            frontier.retain(|id| !found.contains_key(id));
        }
        Ok(Chains(found))
    }

    pub fn get(&self, id: &Id) -> Option<&Standing> {
        self.0.get(id)
    }

    /// All that came after a record, nearest first, each with the `SUPERSEDES` edges that lead to it.
    pub fn after(&self, id: &Id) -> Vec<(Id, Vec<Edge>)> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::from([id]));
        let mut queue = VecDeque::from([(id, Vec::new())]);
        while let Some((id, path)) = queue.pop_front() {
            for next in self.get(id).into_iter().flat_map(|standing| &standing.successors) {
                if seen.insert(&next.edge.from) {
                    let path: Vec<Edge> = path.iter().chain([&next.edge]).cloned().collect();
                    found.push((next.edge.from.clone(), path.clone()));
                    queue.push_back((&next.edge.from, path));
                }
            }
        }
        found
    }

    /// Those that came after a record and have not been replaced in turn.
    pub fn ends(&self, id: &Id) -> Vec<(Id, Vec<Edge>)> {
        let mut ends = self.after(id);
        ends.retain(|(id, _)| self.get(id).is_some_and(|standing| standing.successors.is_empty()));
        ends
    }
}
