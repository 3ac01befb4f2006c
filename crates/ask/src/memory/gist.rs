//! What an answer comes to, apart from its wording and whatever only the passing days change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wherefore_schema::{FactId, Id, Relation, text};
use wherefore_store::View;
use wherefore_tools::{Finding, Item, Outcome, subject};

use crate::{Draft, Result, wording::phrases};

/// The values that any tool's finding may have: that its subject is absent, and what a planner counted or judged.
const WATCHED_IN_ALL: &[&str] = &[subject::ABSENT_FROM.name, subject::REMOVED.name, "count", "holds"];
/// The detail that holds a result's place, for a tool that ranks.
const RANK: &str = "rank";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gist {
    pub status: Outcome,
    pub points: Vec<Point>,
}

/// One result, or the values of one finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub tool: String,
    pub subjects: Vec<Id>,
    /// Empty for the values.
    pub role: String,
    pub entity: Option<Id>,
    /// As a sentence names the entity, and the subjects.
    pub name: String,
    pub about: String,
    pub details: BTreeMap<String, String>,
    /// The facts behind it: where each starts, its relation and its id.
    pub facts: Vec<(Id, Relation, FactId)>,
}

/// A point that only one of two answers has, or that they have differently.
#[derive(Clone, Debug)]
pub struct Difference {
    pub what: String,
    pub before: Option<Point>,
    pub after: Option<Point>,
}

impl Gist {
    pub fn of(draft: &Draft) -> Gist {
        Gist { status: draft.status(), points: draft.findings.iter().flat_map(points).collect() }
    }

    /// Adds the details that tools have begun to watch since it was saved, from the answer that was saved with it.
    /// Without them, an answer that is the same would seem to have changed.
    pub fn complete_from(&mut self, findings: &[Finding]) {
        for finding in findings {
            let subjects: Vec<Id> = finding.subjects.iter().map(|subject| subject.id.clone()).collect();
            for (place, item) in finding.results.iter().enumerate() {
                let mut same = self.points.iter_mut().filter(|point| {
                    (&point.tool, &point.subjects, &point.role) == (&finding.tool, &subjects, &item.role)
                        && point.entity.as_ref() == Some(&item.entity.id)
                });
                if let (Some(point), None) = (same.next(), same.next()) {
                    for (name, value) in watched_details(finding, place, item) {
                        point.details.entry(name).or_insert(value);
                    }
                }
            }
        }
    }

    /// How `later` differs. Ids that have been joined since count as one.
    pub fn differences(&self, view: &View, later: &Gist) -> Result<Vec<Difference>> {
        let all = self.points.iter().chain(&later.points);
        let ids: Vec<Id> = all.flat_map(|point| point.subjects.iter().chain(&point.entity)).cloned().collect();
        let canonical: BTreeMap<&Id, Id> = ids.iter().zip(view.entities(&ids)?.into_iter().map(|e| e.id)).collect();
        let mut places: BTreeMap<_, [Vec<&Point>; 2]> = BTreeMap::new();
        for (side, gist) in [self, later].into_iter().enumerate() {
            for point in &gist.points {
                let subjects: Vec<&Id> = point.subjects.iter().map(|id| &canonical[id]).collect();
                let place = (&point.tool, subjects, &point.role, point.entity.as_ref().map(|id| &canonical[id]));
                places.entry(place).or_default()[side].push(point);
            }
        }
        let mut found = Vec::new();
        for [before, after] in places.into_values() {
            let only = |these: &[&Point], those: &[&Point]| {
                let is_new = |point: &&&Point| !those.iter().any(|other| other.details == point.details);
                these.iter().filter(is_new).map(|point| (*point).clone()).collect::<Vec<_>>().into_iter()
            };
            let (mut gone, mut come) = (only(&before, &after), only(&after, &before));
            found.extend(std::iter::from_fn(|| Difference::between(gone.next(), come.next())));
        }
        if found.is_empty() && self.status != later.status {
            let word = |status| phrases::spaced(&phrases::plain(&serde_json::json!(status)));
            let what = format!("the status was \"{}\" and is \"{}\"", word(self.status), word(later.status));
            found.push(Difference { what, before: None, after: None });
        }
        Ok(found)
    }
}

impl Difference {
    fn between(before: Option<Point>, after: Option<Point>) -> Option<Difference> {
        let point = after.as_ref().or(before.as_ref())?;
        let of = if point.about.is_empty() { String::new() } else { format!(" of {}", point.about) };
        let role = phrases::spaced(&point.role);
        let what = match (&point.entity, &before, &after) {
            (None, ..) => format!("{}{of}: {}", phrases::spaced(&point.tool), details(&before, &after)),
            (_, Some(_), None) => format!("{role}{of}: no longer {}", point.name),
            (_, None, _) => format!("{role}{of}: now {}", point.name),
            _ => format!("{role}{of}, {}: {}", point.name, details(&before, &after)),
        };
        Some(Difference { what, before, after })
    }
}

fn details(before: &Option<Point>, after: &Option<Point>) -> String {
    let mut both: BTreeMap<&str, [Option<&str>; 2]> = BTreeMap::new();
    for (side, point) in [before, after].into_iter().enumerate() {
        for (name, value) in point.iter().flat_map(|point| &point.details) {
            both.entry(name).or_default()[side] = Some(value);
        }
    }
    let shown = |value: Option<&str>| value.map_or("not recorded".into(), |v| format!("\"{}\"", text::excerpt(v, 200)));
    let changed = both.into_iter().filter(|(_, [was, is])| was != is);
    let parts =
        changed.map(|(name, [was, is])| format!("{} was {} and is {}", phrases::spaced(name), shown(was), shown(is)));
    parts.collect::<Vec<_>>().join("; ")
}

fn watched(all: &Map<String, Value>, is_watched: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    let kept = all.iter().filter(|(name, _)| is_watched(name));
    kept.map(|(name, value)| (name.clone(), phrases::plain(value))).collect()
}

fn watched_values(finding: &Finding) -> BTreeMap<String, String> {
    let own = wherefore_tools::tool(&finding.tool).map_or(&[][..], |tool| tool.watched_values);
    watched(&finding.values, |name| own.contains(&name) || WATCHED_IN_ALL.contains(&name))
}

/// `place` counts from 0 among the finding's results.
fn watched_details(finding: &Finding, place: usize, item: &Item) -> BTreeMap<String, String> {
    let Ok(tool) = wherefore_tools::tool(&finding.tool) else { return BTreeMap::new() };
    let mut details = watched(&item.details, |name| tool.watched_details.contains(&name));
    details.extend(tool.is_ranking.then(|| (RANK.into(), (place + 1).to_string())));
    details
}

fn points(finding: &Finding) -> Vec<Point> {
    let facts = |ids: &mut dyn Iterator<Item = &FactId>| {
        ids.filter_map(|id| finding.facts.get(id).map(|fact| (fact.from.clone(), fact.relation, *id))).collect()
    };
    let values = Point {
        tool: finding.tool.clone(),
        subjects: finding.subjects.iter().map(|subject| subject.id.clone()).collect(),
        role: String::new(),
        entity: None,
        name: String::new(),
        about: phrases::list(finding.subjects.iter().map(phrases::short_name)),
        details: watched_values(finding),
        facts: Vec::new(),
    };
    let mut points = Vec::new();
    for (place, item) in finding.results.iter().enumerate().filter(|(_, item)| item.role != "lead") {
        let mut details = watched_details(finding, place, item);
        let last = item.path.last().and_then(|id| finding.facts.get(id));
        let passage = last.filter(|fact| fact.relation == Relation::Says).and_then(|fact| fact.value.clone());
        details.extend(passage.map(|passage| ("passage".into(), passage)));
        points.push(Point {
            role: item.role.clone(),
            entity: Some(item.entity.id.clone()),
            name: phrases::name(&item.entity),
            details,
            facts: facts(&mut item.path.iter().chain(&item.support)),
            ..values.clone()
        });
    }
    if !values.details.is_empty() {
        points.push(Point { facts: facts(&mut finding.support.iter()), ..values });
    }
    points
}
