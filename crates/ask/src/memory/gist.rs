//! What an answer comes to, apart from its wording, its order, and whatever only the passing days change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wherefore_schema::{FactId, Id, Relation, text};
use wherefore_store::View;
use wherefore_tools::{Finding, Outcome};

use crate::{Draft, Result, wording::phrases};

/// The details of a result that are part of the answer. The others are ages, counts of commits and sentences.
#[rustfmt::skip]
const TELLING_DETAILS: &[&str] = &[
    "cause", "conflict", "departed", "depth", "on_call", "owner", "quote", "rationale", "role", "severity", "since",
    "status", "successor", "tier", "value",
];
#[rustfmt::skip]
const TELLING_VALUES: &[&str] = &[
    "absent_from", "attributes", "bus_factor", "cause", "count", "date", "holds", "hops", "removed", "stale_basis",
    "status", "value",
];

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

fn telling(all: &Map<String, Value>, names: &[&str]) -> BTreeMap<String, String> {
    let kept = all.iter().filter(|(name, _)| names.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), phrases::plain(value))).collect()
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
        details: telling(&finding.values, TELLING_VALUES),
        facts: Vec::new(),
    };
    let mut points = Vec::new();
    for item in finding.results.iter().filter(|item| item.role != "lead") {
        let mut details = telling(&item.details, TELLING_DETAILS);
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
