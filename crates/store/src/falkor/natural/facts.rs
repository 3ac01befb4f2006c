//! The facts that the natural graph is drawn from.

use std::{cell::RefCell, collections::BTreeSet};

use wherefore_schema::{Fact, Relation, Revision, Time};

use super::changes::{Agenda, Touch, is_drawn, is_identifying};
use crate::{
    Query, Record, Result, Rows, Select,
    falkor::{graph::Graph, read::Reading},
    shared::{
        postings::Pending,
        terms::{Lookup, verified},
    },
};

/// A workspace's rows without messages. It notes when each fact that is read next begins or ends.
pub struct Facts<'a> {
    graph: &'a Graph,
    now: Time,
    pub agenda: RefCell<Agenda>,
    /// All of them and their index, when everything is drawn.
    loaded: Option<(Vec<Fact>, Pending)>,
}

impl<'a> Facts<'a> {
    pub fn new(graph: &'a Graph, now: Time) -> Facts<'a> {
        Facts { graph, now, agenda: RefCell::default(), loaded: None }
    }

    /// Fetches everything at once, and gives a touch for each entity.
    pub fn load_all(&mut self, at: Revision) -> Result<BTreeSet<Touch>> {
        let drawn = Relation::ALL.iter().copied().filter(|r| !r.holds_value() || is_identifying(*r));
        let lookup = Lookup::without_messages(&drawn.collect::<Vec<_>>());
        let mut facts = Reading::new(self.graph, at, false, None).look_up(&lookup)?;
        let mut index = Pending::default();
        for (row, fact) in (0..).zip(&mut facts) {
            // Nothing is drawn from these, and they are most of the bytes.
            fact.claim.details.retain(|name, _| name != wherefore_schema::detail::COMMITS);
            fact.claim.evidence.clear();
            index.add(row, fact);
        }
        let touched = facts.iter().map(|fact| (fact.from.clone(), Relation::SameAs)).collect();
        self.loaded = Some((facts, index));
        Ok(touched)
    }
}

impl Rows for Facts<'_> {
    fn select(&self, at: Revision, select: Select<'_>, _: Option<&mut Vec<Query>>) -> Result<Vec<Fact>> {
        let lookup = Lookup::new(select);
        let mut facts = match &self.loaded {
            Some((facts, index)) => {
                let rows = lookup.rows(|term, rows| {
                    index.rows_under(term, rows);
                    Ok(())
                });
                rows?.into_iter().map(|row| facts[row as usize].clone()).collect()
            }
            None => Reading::new(self.graph, at, false, None).look_up(&lookup)?,
        };
        facts.retain(is_drawn);
        facts.iter().for_each(|fact| self.agenda.borrow_mut().note(fact, self.now));
        Ok(verified(select, facts))
    }

    fn records(&self, at: Revision, table: &str, keys: Option<&[String]>) -> Result<Vec<Record>> {
        Reading::new(self.graph, at, false, None).records(table, keys)
    }
}
