//! Decisions and documents in force, and their sentences.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Evidence, Fact, Grade, Id, Kind, Relation, Time, detail, prose, text};
use wherefore_store::{Edge, Entity, Presence, Result, Standing, View};

use super::Party;

pub struct InForce {
    pub entity: Entity,
    pub standing: Standing,
    /// The services and projects that it is about, each with the fact that says so.
    pub subjects: BTreeMap<Id, Edge>,
}

impl InForce {
    /// Those of some canonical ids that are in force.
    pub fn among(view: &View, ids: impl IntoIterator<Item = Id>) -> Result<BTreeMap<Id, InForce>> {
        let ids: Vec<Id> = ids.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        let mut found = BTreeMap::new();
        for (id, standing) in view.standing(&ids)? {
            let entity = view.entity(&id)?;
            if standing.status.in_force() && entity.presence == Presence::Defined {
                found.insert(id, InForce { entity, standing, subjects: BTreeMap::new() });
            }
        }
        let ids: Vec<Id> = found.keys().cloned().collect();
        for edge in view.outgoing(&ids, &[Relation::Affects, Relation::Documents])? {
            if let Some(record) = found.get_mut(&edge.from) {
                record.subjects.insert(edge.other(&edge.from).clone(), edge);
            }
        }
        Ok(found)
    }

    pub fn id(&self) -> &Id {
        &self.entity.id
    }

    /// Earlier records come first. A document with no date is taken to say how things are today.
    pub fn age(&self) -> (Time, u64) {
        let number = self.entity.number().and_then(|(_, number)| number.parse().ok());
        let undated = if self.entity.kind() == Kind::Document { Time::NEVER } else { Time::UNKNOWN };
        (self.entity.began().map_or(undated, Time::start_of_day), number.unwrap_or_default())
    }

    /// The source and folder that hold it.
    pub fn shelf(&self) -> (&str, &str) {
        let folder = self.entity.path().and_then(|path| path.rsplit_once('/')).map_or("", |(folder, _)| folder);
        (self.entity.source().unwrap_or_default(), folder)
    }

    /// Whether either says, in a field or in prose, that it replaces or amends the other.
    pub fn is_linked_with(&self, other: &InForce) -> bool {
        let mut links = self.standing.claims.iter().chain(&self.standing.amendments);
        links.any(|link| link.other(self.id()) == other.id())
    }

    /// A service that both are about, the most surely stated first.
    pub fn shared_subject(&self, other: &InForce) -> Option<&Id> {
        let grade = |id: &Id| -> Option<Grade> { Some(self.subjects[id].grade.min(other.subjects.get(id)?.grade)) };
        self.subjects.keys().rev().filter(|id| grade(id).is_some()).max_by_key(|id| grade(id))
    }
}

/// One sentence of a record, or its title.
pub struct Sentence {
    pub record: Id,
    /// Without markup.
    pub text: String,
    evidence: Evidence,
    since: Time,
}

impl Sentence {
    pub fn title(definition: &Edge) -> Sentence {
        let (evidence, since) = (definition.parts[0].evidence[0].clone(), definition.valid.from);
        Sentence { record: definition.from.clone(), text: prose::plain(definition.text()), evidence, since }
    }

    /// The sentences of a passage. Code, and what stands under a heading where nothing is settled, have none.
    pub fn all(passage: &Fact, record: &Id) -> Vec<Sentence> {
        let (whole, cited) = (passage.text(), &passage.evidence[0]);
        if whole.contains("```") || passage.detail(detail::SECTION).is_some_and(is_unsettled) {
            return Vec::new();
        }
        let sentence = |range: std::ops::Range<usize>| {
            let (lines, said) = (whole[..range.start].matches('\n').count() as u32, &whole[range]);
            // Text that was converted from markup isn't on the lines that it came from.
            let evidence = match cited.line.is_none() || whole.trim_start().starts_with(&cited.quote) {
                true => Evidence {
                    line: cited.line.map(|line| line + lines),
                    quote: text::clip(said, prose::LONGEST_SENTENCE).into(),
                    ..cited.clone()
                },
                false => cited.clone(),
            };
            Sentence { record: record.clone(), text: prose::plain(said), evidence, since: passage.valid.from }
        };
        prose::sentences(whole).into_iter().map(sentence).collect()
    }

    /// As one side of a candidate, which may be about a service.
    pub fn party(&self, says: &str, record: &InForce, subject: Option<&Id>) -> Party {
        let link = subject.and_then(|subject| record.subjects.get(subject));
        let grounds = link.map(|link| link.parts[0].evidence.clone()).unwrap_or_default();
        Party { id: self.record.clone(), says: says.into(), passage: self.evidence.clone(), since: self.since, grounds }
    }
}

fn is_unsettled(heading: &str) -> bool {
    #[rustfmt::skip]
    const STEMS: &[&str] = &[
        "option", "altern", "reject", "pros", "cons", "consid", "comparison", "prior", "previous", "histori",
        "changelog", "question", "futur", "exampl", "context", "background", "problem", "motiv", "benchmark", "result",
    ];
    let stems = text::tokens(heading);
    let has = |wanted: &[&str]| stems.iter().any(|stem| wanted.contains(&stem.as_str()));
    has(STEMS) && !has(&["chosen", "select", "outcom"])
}

/// The sentences of some passages, as the sources last had them, in order of record and line.
pub fn sentences(view: &View, passages: &[Fact]) -> Result<Vec<Sentence>> {
    let standing: Vec<&Fact> = passages.iter().filter(|passage| passage.valid.end().is_none()).collect();
    let records = view.entities(&standing.iter().map(|passage| passage.from.clone()).collect::<Vec<_>>())?;
    let all = standing.iter().zip(&records).flat_map(|(passage, record)| Sentence::all(passage, &record.id));
    let mut all: Vec<Sentence> = all.collect();
    all.sort_by(|a, b| (&a.record, &a.evidence).cmp(&(&b.record, &b.evidence)));
    Ok(all)
}
