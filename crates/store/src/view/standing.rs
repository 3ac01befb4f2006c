//! Where a decision or document stands. It is computed on read, from facts of any time, because a
//! replacement takes effect when the successor does, even if the link was written down much later.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wherefore_schema::{Grade, Id, Interval, Kind, Relation, Status, Time, When, detail};

use super::{Edge, View};
use crate::{Direction, Result};

/// A replacement that has taken effect by the moment in view.
#[derive(Clone, Debug)]
pub struct Succession {
    /// `SUPERSEDES`, from the new to the old, valid from `at`.
    pub edge: Edge,
    pub at: Option<Time>,
}

#[derive(Clone, Debug)]
pub struct Standing {
    /// A document is `accepted` unless something says otherwise, and `proposed` until its effective date.
    pub status: Status,
    /// When it came to have that status, if that is known.
    pub since: Option<Time>,
    /// Its own `STATUS` fact at that moment, whose `stated` detail is the source's word.
    pub stated: Option<Edge>,
    /// When it first came into force, if it has by then and that is known.
    pub in_force_from: Option<Time>,
    pub successors: Vec<Succession>,
    pub predecessors: Vec<Succession>,
    /// `SUPERSEDES` edges, in either direction, that change no status: claimed by a record that is not in force,
    /// or only in prose (graded `mentioned`).
    pub claims: Vec<Edge>,
    /// `AMENDS` edges, in either direction.
    pub amendments: Vec<Edge>,
}

/// What a record says of itself, over all time.
struct Life {
    is_document: bool,
    began: Option<Time>,
    date: Option<Time>,
    /// In order of their starts.
    statuses: Vec<Edge>,
    is_defined: bool,
}

fn status_of(edge: &Edge) -> Status {
    Status::parse(edge.text()).unwrap_or(Status::Unknown)
}

fn earliest(edge: &Edge, name: &str) -> Option<Time> {
    edge.parts.iter().filter_map(|part| part.detail(name)?.parse().ok()).min()
}

impl Life {
    /// `None` if it never has come into force; `Time::UNKNOWN` if it did, on no known date.
    fn in_force_from(&self) -> Option<Time> {
        let began = self.began.unwrap_or(Time::UNKNOWN);
        let from = match self.statuses.first() {
            _ if !self.is_defined => return None,
            None => began,
            Some(first) if !matches!(status_of(first), Status::Proposed | Status::Rejected) => {
                began.min(first.valid.from)
            }
            Some(_) => {
                // Where history is no more than a proposal's own dates, it was accepted before it was superseded.
                let was_accepted = |edge: &&Edge| match status_of(edge) {
                    Status::Accepted => true,
                    Status::Superseded | Status::Deprecated => edge.detail(detail::COMMITTED).is_none(),
                    _ => false,
                };
                self.statuses.iter().find(was_accepted)?.valid.from
            }
        };
        Some(if self.is_document { from.max(self.date.unwrap_or(from)) } else { from })
    }

    fn stated_at(&self, moment: Time) -> Option<&Edge> {
        self.statuses.iter().rfind(|edge| edge.valid.contains(moment))
    }

    /// Its `superseded` status, if that is what it says at the moment or goes on to say.
    fn marked_superseded(&self, moment: Time) -> Option<&Edge> {
        self.statuses.iter().find(|edge| status_of(edge) == Status::Superseded && edge.valid.to > moment)
    }
}

/// When a link takes effect: `None` if it doesn't, `Time::UNKNOWN` if it does on no known date.
fn effect(link: &Edge, is_believed: bool, new: &Life, old: &Life, moment: Time) -> Option<Time> {
    let said_by_old = || {
        link.parts.iter().filter(|part| part.grade > Grade::Mentioned && part.detail(detail::SAID_BY) == Some("old"))
    };
    let certain = link.grade == Grade::Confirmed || said_by_old().next().is_some();
    let in_force = new.in_force_from();
    let withdrawn =
        new.stated_at(moment).is_some_and(|edge| matches!(status_of(edge), Status::Rejected | Status::Proposed));
    // A link that was later taken out again counts only while it stood.
    let stands = link.valid.end().is_none() || link.valid.contains(moment);
    if !is_believed || !stands || (!certain && (in_force.is_none() || withdrawn)) {
        return None;
    }
    let marked = old.marked_superseded(moment);
    let stated = earliest(link, detail::DATE).or_else(|| earliest(marked?, detail::DATE));
    let committed = said_by_old().filter_map(|part| part.detail(detail::COMMITTED)?.parse().ok());
    let committed: Option<Time> = committed.chain(marked.and_then(|edge| earliest(edge, detail::COMMITTED))).min();
    let inferred = in_force.and_then(Time::known).or(new.began.filter(|_| committed.is_none()));
    let date = stated.or(inferred).filter(|date| old.began.is_none_or(|began| *date >= began));
    Some(date.into_iter().chain(committed).min().unwrap_or(Time::UNKNOWN))
}

impl View<'_> {
    /// The standing of decisions and documents at the last moment in view, by canonical id.
    pub fn standing(&self, ids: &[Id]) -> Result<BTreeMap<Id, Standing>> {
        let moment = self.moment();
        let links = self.around_at_any_time(ids, Direction::Both, &[Relation::Supersedes, Relation::Amends])?;
        let asked: BTreeSet<Id> = ids.iter().map(|id| self.cluster(id).id.clone()).collect();
        let ends = links.iter().flat_map(|link| [&link.from, link.other(&link.from)]);
        let lives = self.lives(asked.iter().chain(ends).cloned().collect())?;
        let mut found: BTreeMap<Id, Standing> =
            asked.iter().map(|id| (id.clone(), Standing::alone(&lives[id], moment))).collect();
        // Prose changes no status. But where a record says that it is superseded, and nothing else says by what, it tells.
        let in_prose = |link: &&Edge| link.relation == Relation::Supersedes && link.grade == Grade::Mentioned;
        let ended = links
            .iter()
            .filter(in_prose)
            .filter_map(Edge::to)
            .filter(|old| lives[*old].marked_superseded(moment).is_some());
        let mut unexplained: BTreeSet<Id> = ended.cloned().collect();
        if !unexplained.is_empty() {
            let others =
                self.around_at_any_time(&Vec::from_iter(unexplained.clone()), Direction::In, &[Relation::Supersedes])?;
            unexplained
                .retain(|old| others.iter().all(|link| link.to() != Some(old) || link.grade == Grade::Mentioned));
        }
        for link in links {
            let (new, old) = (link.from.clone(), link.other(&link.from).clone());
            let is_amendment = link.relation == Relation::Amends;
            let is_believed = link.grade > Grade::Mentioned || unexplained.contains(&old);
            let takes_effect = effect(&link, is_believed, &lives[&new], &lives[&old], moment).filter(|_| !is_amendment);
            let exists = lives[&new].began.is_none_or(|began| began <= moment);
            // A record may be marked superseded before its successor is written.
            let at = takes_effect.filter(|at| *at <= moment && (exists || link.valid.contains(moment)));
            for (end, is_old) in [(&old, true), (&new, false)] {
                let Some(standing) = found.get_mut(end) else { continue };
                if let Some(at) = at {
                    let edge = Edge { valid: Interval { from: at, to: link.valid.to }, ..link.clone() };
                    let side = if is_old { &mut standing.successors } else { &mut standing.predecessors };
                    side.push(Succession { edge, at: at.known() });
                } else if exists {
                    let side = if is_amendment { &mut standing.amendments } else { &mut standing.claims };
                    side.extend(link.clone().narrowed(When::At(moment)));
                }
            }
            // A link that takes effect later dates a `superseded` status that has no date of its own.
            if let Some(standing) = found.get_mut(&old).filter(|_| takes_effect.is_some_and(|at| at > moment))
                && standing.status == Status::Superseded
            {
                (standing.status, standing.since) = (Status::Accepted, standing.in_force_from);
            }
        }
        for standing in found.values_mut().filter(|standing| standing.status != Status::Rejected) {
            if let Some(first) = standing.successors.iter().map(|succession| succession.at).min() {
                (standing.status, standing.since) = (Status::Superseded, first);
            }
        }
        Ok(found)
    }

    fn lives(&self, ids: BTreeSet<Id>) -> Result<HashMap<Id, Life>> {
        let ids: Vec<Id> = ids.into_iter().collect();
        let facts = self.around_at_any_time(&ids, Direction::Out, &[Relation::Status, Relation::Dated])?;
        let life = |id: &Id| {
            let cluster = self.cluster(id);
            let is_defined = cluster.of_relation(Relation::Defined).next().is_some();
            Life {
                is_document: id.kind() != Kind::Decision,
                began: cluster.began(),
                date: None,
                statuses: Vec::new(),
                is_defined,
            }
        };
        let mut lives: HashMap<Id, Life> = ids.iter().map(|id| (id.clone(), life(id))).collect();
        for fact in facts {
            let Some(life) = lives.get_mut(&fact.from) else { continue };
            match fact.relation {
                // The earliest, since a document that is re-dated at each edit was in force all along.
                Relation::Dated => life.date = life.date.into_iter().chain(fact.text().parse().ok()).min(),
                _ => life.statuses.push(fact),
            }
        }
        lives.values_mut().for_each(|life| life.statuses.sort_by_key(|edge| (edge.valid, edge.id)));
        Ok(lives)
    }
}

impl Standing {
    /// What a record says of itself, before links are counted.
    fn alone(life: &Life, moment: Time) -> Standing {
        let stated = life.stated_at(moment).and_then(|edge| edge.clone().narrowed(When::At(moment)));
        let in_force = life.in_force_from();
        let in_force_from = in_force.and_then(Time::known).filter(|from| *from <= moment);
        let (status, since) = match stated.as_ref().map(|edge| (status_of(edge), edge)) {
            Some((status @ (Status::Superseded | Status::Deprecated), edge)) => {
                let dated = earliest(edge, detail::DATE).filter(|date| life.began.is_none_or(|began| *date >= began));
                match dated.into_iter().chain(earliest(edge, detail::COMMITTED)).min() {
                    Some(ended) if ended > moment => (Status::Accepted, in_force_from),
                    ended => (status, ended),
                }
            }
            _ if life.is_document && in_force.is_some_and(|from| from > moment) => (Status::Proposed, life.began),
            Some((status, edge)) => (status, edge.valid.start()),
            None if life.is_document && life.is_defined => (Status::Accepted, in_force_from),
            None => (Status::Unknown, life.began),
        };
        let (successors, predecessors, claims, amendments) = Default::default();
        Standing { status, since, stated, in_force_from, successors, predecessors, claims, amendments }
    }
}
