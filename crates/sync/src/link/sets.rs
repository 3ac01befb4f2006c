//! Ids that have been joined.

use std::collections::{BTreeMap, HashMap};

use wherefore_schema::{Fact, Id};

#[derive(Default)]
pub struct Sets {
    parents: HashMap<Id, Id>,
}

impl Sets {
    pub fn of<'a>(joins: impl IntoIterator<Item = &'a Fact>) -> Sets {
        let mut sets = Sets::default();
        joins
            .into_iter()
            .filter_map(|join| Some((&join.from, join.to()?)))
            .for_each(|(one, other)| sets.join(one, other));
        sets
    }

    /// The least id of its set, whatever the order of the joins.
    pub fn root<'a>(&'a self, id: &'a Id) -> &'a Id {
        std::iter::successors(Some(id), |id| self.parents.get(*id)).last().unwrap_or(id)
    }

    /// Links, grouped by the set that they lead to.
    pub fn by_target<'a>(&'a self, links: impl IntoIterator<Item = &'a Fact>) -> BTreeMap<&'a Id, Vec<&'a Fact>> {
        let mut groups: BTreeMap<&Id, Vec<&Fact>> = BTreeMap::new();
        for link in links {
            groups.entry(self.root(link.to().unwrap_or(&link.from))).or_default().push(link);
        }
        groups
    }

    pub fn join(&mut self, one: &Id, other: &Id) {
        let (one, other) = (self.root(one).clone(), self.root(other).clone());
        if one != other {
            self.parents.insert(one.clone().max(other.clone()), one.min(other));
        }
    }
}
