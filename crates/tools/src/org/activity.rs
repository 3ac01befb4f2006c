//! Who has worked on what, and how lately.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Id, Kind, Relation, Time, activity::Touch, detail};
use wherefore_store::{Edge, Entity, View};

use super::{
    commits::crew_of_place,
    walk::{Reached, counted, ids_of, joined, so_far, with_parts},
};
use crate::{knowledge::graph::Grouped, prelude::*, subject::Target, typed::Added};

pub(super) const RECENT_DAYS: i64 = 90;
pub(super) const YEAR: i64 = 365;
const STALE_DAYS: i64 = 180;

details! {
    /// How much somebody has worked on something, and how lately.
    pub(super) struct Figures {
        commits: Option<usize>,
        recent_commits: Option<usize>,
        last_active: Option<Day>,
        stale: Option<bool>,
        departed: Option<bool>,
        left: Option<Day>,
    }
}

impl Figures {
    pub fn has_left(&self) -> bool {
        self.departed == Some(true)
    }

    pub fn is_stale(&self) -> bool {
        self.stale == Some(true)
    }

    /// `34 commits`, `last on 2026-03-01`, `left on 2026-04-01`.
    pub fn asides(&self) -> [Option<String>; 3] {
        let commits = match self.commits {
            Some(0) => Some("stated by a source, no commits".into()),
            commits => commits.map(|n| phrases::count(n, "commit")),
        };
        [
            commits,
            after("last on", &self.last_active),
            after("left on", &self.left).or(flag(self.has_left(), "has left")),
        ]
    }
}

/// One person's work on one thing.
#[derive(Clone, Debug)]
pub(super) struct Work {
    pub person: Entity,
    /// From the thing to the person.
    pub path: Vec<Edge>,
    /// Oldest first. Empty where a source only states the work.
    pub touches: Vec<Touch>,
    /// The commits that a table counts, and the last touch that it gives.
    counted: (usize, Option<Time>),
    pub departure: Option<Edge>,
    /// A source states that the work is going on.
    pub is_ongoing: bool,
}

impl Work {
    pub fn of(view: &View, edge: &Edge) -> Result<Work> {
        let person = view.entity(&edge.from)?;
        let count = edge.detail(detail::COUNT).and_then(|count| count.parse().ok()).unwrap_or(0);
        let last = edge.detail(detail::LAST).and_then(|last| last.parse::<Time>().ok());
        Ok(Work {
            counted: if last.is_some_and(|last| last > view.moment()) { (0, None) } else { (count, last) },
            path: vec![edge.clone()],
            touches: view.touches(edge),
            departure: person.departure(),
            is_ongoing: !edge.is_counted() && last.is_none() && edge.valid.contains(view.moment()),
            person,
        })
    }

    pub fn is_here(&self) -> bool {
        self.departure.is_none()
    }

    pub fn last_active(&self) -> Option<Time> {
        self.touches.last().map(|touch| touch.at).max(self.counted.1)
    }

    /// A table may count the same commits as git does.
    pub fn commits(&self) -> usize {
        self.touches.len().max(self.counted.0)
    }

    /// The last commit that shows knowledge.
    pub fn last_real(&self) -> Option<Time> {
        self.touches.iter().rfind(|touch| !touch.light).map(|touch| touch.at).max(self.counted.1)
    }

    /// Commits that show knowledge, in the last so many days. Of a table's, only the last is dated.
    pub fn within(&self, view: &View, days: i64) -> usize {
        let since = view.moment().plus_days(-days).start_of_day();
        self.touches
            .iter()
            .filter(|touch| !touch.light && touch.at >= since)
            .count()
            .max(usize::from(self.counted.1 >= Some(since)))
    }

    /// Whether they are still here and worked on it in the last year.
    pub fn is_keeper(&self, view: &View) -> bool {
        self.is_here() && (self.is_ongoing || self.within(view, YEAR) > 0)
    }

    /// Why they are worth asking, as it follows their name.
    pub fn credentials(&self, view: &View) -> String {
        match (self.within(view, RECENT_DAYS), self.last_real()) {
            (0, Some(last)) => format!("last worked on it on {}", last.date()),
            (0, None) => "is recorded as having worked on it".into(),
            (commits, _) => format!("made {} in the last {RECENT_DAYS} days", counted(commits, "commit")),
        }
    }

    pub fn absorb(&mut self, other: &Work) {
        self.touches.extend_from_slice(&other.touches);
        self.touches.sort();
        self.touches.dedup_by(|one, other| one.commit == other.commit);
        self.counted = (self.counted.0 + other.counted.0, self.counted.1.max(other.counted.1));
        self.is_ongoing |= other.is_ongoing;
    }

    /// Adds the person as a result, citing their departure if they have left.
    pub fn add_to<'f, D>(&self, finding: &'f mut Finding, view: &View, role: Role<D>) -> Added<'f, D> {
        let left = self.departure.as_ref().map(|edge| finding.cite(view, edge));
        let added = finding.add(view, role, &self.person, &self.path);
        added.item.support.extend(left);
        added
    }

    /// The figures for a result that is the thing worked on.
    pub fn figures(&self, view: &View) -> Figures {
        let is_stale = self.last_active().map(|at| view.moment().days_since(at) > STALE_DAYS);
        Figures {
            commits: Some(self.commits()),
            recent_commits: self.counted.1.is_none().then(|| self.within(view, RECENT_DAYS)),
            last_active: self.last_active().map(Day),
            stale: Some(is_stale.unwrap_or(!self.is_ongoing)),
            ..Figures::default()
        }
    }

    /// The figures for a result that is the person, which also say whether they have left.
    pub fn persons_figures(&self, view: &View) -> Figures {
        let left = self.departure.as_ref().and_then(|edge| edge.valid.start()).map(Day);
        Figures { departed: Some(!self.is_here()), left, ..self.figures(view) }
    }
}

/// Those still here who know it, best to ask first: by commits in the last 90 days, then by the latest.
pub(super) fn best_to_ask<'w>(view: &View, crew: &'w [Work]) -> Vec<&'w Work> {
    let knows = |work: &&Work| work.is_here() && (work.last_real().is_some() || work.touches.is_empty());
    let mut found: Vec<&Work> = crew.iter().filter(knows).collect();
    found.sort_by_cached_key(|work| Reverse((work.within(view, RECENT_DAYS), work.last_real(), work.is_ongoing)));
    found
}

pub(super) fn keepers<'w>(view: &View, crew: &'w [Work]) -> Vec<&'w Work> {
    best_to_ask(view, crew).into_iter().filter(|work| work.is_keeper(view)).collect()
}

/// Everyone who has worked on each of some things, most commits first. Things that nobody worked on are left out.
pub(super) fn crews(view: &View, ids: &[Id]) -> Result<BTreeMap<Id, Vec<Work>>> {
    let works = Grouped::by_end(so_far(view).incoming(ids, &[Relation::WorkedOn])?);
    let mut found = BTreeMap::new();
    for id in works.ids() {
        let crew = works.all(&id).iter().map(|edge| Work::of(view, edge)).collect::<Result<_>>()?;
        found.insert(id, by_person(crew));
    }
    Ok(found)
}

/// Everyone who has worked on a subject or its parts, most commits first.
pub(super) fn crew_of(view: &View, target: Target) -> Result<Vec<Work>> {
    let subject = match target {
        Target::Entity(entity) => entity,
        Target::Place(place) => return crew_of_place(view, place),
    };
    let parts =
        if subject.kind() == Kind::Repository { vec![Reached::start(subject)] } else { with_parts(view, subject)? };
    let mut by_part = crews(view, &ids_of(&parts))?;
    let mut crew = Vec::new();
    for part in &parts {
        let works = by_part.remove(&part.entity.id).into_iter().flatten();
        crew.extend(works.map(|work| Work { path: joined(&part.path, &work.path), ..work }));
    }
    if subject.kind() == Kind::Project {
        for edge in so_far(view).incoming(std::slice::from_ref(&subject.id), &[Relation::MemberOf])? {
            crew.push(Work::of(view, &edge)?);
        }
    }
    Ok(by_person(crew))
}

/// Joins each person's entries, keeping the path of the one with most commits.
pub(super) fn by_person(mut works: Vec<Work>) -> Vec<Work> {
    works.sort_by_key(|work| Reverse(work.commits()));
    let mut people: BTreeMap<Id, Work> = BTreeMap::new();
    for work in works {
        people.entry(work.person.id.clone()).and_modify(|first| first.absorb(&work)).or_insert(work);
    }
    let mut crew: Vec<Work> = people.into_values().collect();
    crew.sort_by_key(|work| Reverse((work.commits(), work.last_active())));
    crew
}
