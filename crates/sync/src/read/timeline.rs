//! A file's versions, each a set of claims, as claims with starts and ends. Pure.

use std::collections::{HashMap, HashSet};

use wherefore_model::{Claim, Interval, Relation, Time, detail};

use crate::stamp;

struct Held {
    /// From the last version in which it held.
    claim: Claim,
    cited: usize,
    since: Time,
    until: Time,
    /// Whether the file's first version says it.
    is_original: bool,
}

/// Takes versions oldest first.
#[derive(Default)]
pub struct Timeline {
    open: HashMap<u64, Held>,
    closed: Vec<Held>,
    has_begun: bool,
    date: Option<Time>,
}

/// What makes a claim in two versions the same.
fn identity(claim: &Claim) -> u64 {
    stamp(&(&claim.from, claim.relation, &claim.object, claim.valid, claim.grade, &claim.details))
}

fn statement(claim: &Claim) -> u64 {
    stamp(&(&claim.from, claim.relation, &claim.object, claim.detail(detail::NAME)))
}

impl Timeline {
    /// The version numbered `version` landed `at`. `date` is the one that it gives itself. A deletion has no claims.
    pub fn push(&mut self, version: usize, at: Time, claims: Vec<Claim>, date: Option<Time>) {
        let is_original = !self.has_begun;
        self.has_begun |= !claims.is_empty();
        // The last date counts: an earlier one was a slip, and a later one never moves a start past its commit.
        self.date = date.or(self.date);
        let mut before = std::mem::take(&mut self.open);
        let mut newly_dated = HashSet::new();
        self.open.reserve(claims.len());
        for claim in claims {
            let identity = identity(&claim);
            if self.open.contains_key(&identity) {
                continue;
            }
            let (since, is_original) = before.remove(&identity).map_or_else(
                || {
                    newly_dated.extend((claim.valid != Interval::ALWAYS).then(|| statement(&claim)));
                    (at, is_original)
                },
                |held| (held.since, held.is_original),
            );
            self.open.insert(identity, Held { claim, cited: version, since, until: Time::NEVER, is_original });
        }
        for held in before.into_values() {
            let is_corrected = newly_dated.contains(&statement(&held.claim));
            // A shift that rolls off the rota did happen; one that is given other dates did not.
            let was_over = held.claim.valid.to <= at && held.claim.relation == Relation::OnCallFor;
            if !is_corrected || was_over {
                self.closed.push(Held { until: at, ..held });
            } else {
                self.carry_start(&held);
            }
        }
    }

    /// An end date added to an undated claim doesn't move its start.
    fn carry_start(&mut self, old: &Held) {
        let is_same = |held: &&mut Held| {
            held.claim.relation == old.claim.relation
                && held.claim.from == old.claim.from
                && held.claim.object == old.claim.object
        };
        for held in self.open.values_mut().filter(is_same) {
            (held.since, held.is_original) = (old.since, old.is_original);
        }
    }

    /// Each claim with the number of the last version in which it held, in a fixed order.
    pub fn finish(self) -> Vec<(Claim, usize)> {
        let mut claims: Vec<(Claim, usize)> = Vec::new();
        for Held { mut claim, cited, since, until, is_original } in
            self.closed.into_iter().chain(self.open.into_values())
        {
            if matches!(claim.relation, Relation::Status | Relation::Supersedes) && since.known().is_some() {
                claim.with(detail::COMMITTED, since.to_string());
            }
            let own_date = self.date.filter(|_| is_original);
            let start = own_date.into_iter().chain(since.known()).min();
            // A row that says when it ended, written down after that, has no known start.
            let start = start.filter(|start| claim.valid.to > *start);
            claim.valid = Interval {
                from: claim.valid.start().or(start).unwrap_or(Time::UNKNOWN),
                to: claim.valid.to.min(until),
            };
            claims.push((claim, cited));
        }
        claims.retain(|(claim, _)| !claim.valid.is_empty());
        claims.sort();
        claims
    }
}
