//! A decision gives up what an earlier one chose for the same service, or chooses something else for the same job.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{Claim, Id, Kind, Relation, candidate::Doubt, text};
use wherefore_store::{Result, Select, View};

use super::{
    Proposal,
    choices::{Choices, Thing},
    detect,
    records::{self, InForce, Sentence},
};
use crate::ledger::Ledger;

/// What decisions must share to bear on one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope<'a> {
    Service(&'a Id),
    /// Decisions that are about no service in particular, in one folder.
    Shelf((&'a str, &'a str)),
}

impl<'a> Scope<'a> {
    fn all(record: &'a InForce) -> impl Iterator<Item = Scope<'a>> {
        let shelf = record.subjects.is_empty().then(|| Scope::Shelf(record.shelf()));
        record.subjects.keys().map(Scope::Service).chain(shelf)
    }
}

#[derive(Clone, Copy)]
struct Stand<'a> {
    record: &'a InForce,
    sentence: &'a Sentence,
    thing: &'a Thing,
}

#[derive(Default)]
struct Stands<'a> {
    /// By the thing's key.
    taken: BTreeMap<(Scope<'a>, &'a str), Vec<Stand<'a>>>,
    given_up: BTreeMap<(Scope<'a>, &'a str), Vec<Stand<'a>>>,
    /// What is taken, by the job that it is for.
    jobs: BTreeMap<(Scope<'a>, BTreeSet<&'a String>), Vec<Stand<'a>>>,
    /// What a service takes, by its family of rivals, each with whether it is for no job in particular.
    families: BTreeMap<(Scope<'a>, usize), Vec<(Stand<'a>, bool)>>,
}

pub fn reversals(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let mut passages = ledger.select(Select::Keys(&[text::SUBJECT_PASSAGES.into()]))?;
    passages.retain(|passage| passage.from.kind() == Kind::Decision);
    detect(ledger, |view| {
        let mut sentences = records::sentences(view, &passages)?;
        sentences.extend(view.scan(&[Relation::Defined], &[Kind::Decision])?.iter().map(Sentence::title));
        let mut read: Vec<(&Sentence, Choices)> =
            sentences.iter().map(|said| (said, Choices::of(&said.text))).collect();
        read.retain(|(_, choices)| !choices.taken.is_empty() || !choices.given_up.is_empty());
        let records = InForce::among(view, read.iter().map(|(sentence, _)| sentence.record.clone()))?;
        Ok(Stands::of(view, &read, &records)?.reversals())
    })
}

impl<'a> Stands<'a> {
    fn of(view: &View, read: &'a [(&'a Sentence, Choices)], records: &'a BTreeMap<Id, InForce>) -> Result<Stands<'a>> {
        let mut stands = Stands::default();
        for (sentence, choices) in read {
            let Some(record) = records.get(&sentence.record) else { continue };
            let services = view.entities(&record.subjects.keys().cloned().collect::<Vec<_>>())?;
            let mut names: Vec<String> = services.iter().flat_map(|service| text::tokens(&service.name)).collect();
            names.extend(text::tokens("service application project team new"));
            for scope in Scope::all(record) {
                // A folder is a loose tie, so there only a product's name is enough.
                let counts = |thing: &Thing| matches!(scope, Scope::Service(_)) || thing.is_proper();
                for (thing, purpose) in choices.taken.iter().filter(|(thing, _)| counts(thing)) {
                    let stand = Stand { record, sentence, thing };
                    stands.taken.entry((scope, &thing.key)).or_default().push(stand);
                    // A service uses many things, so its name alone is no job.
                    let job: BTreeSet<&String> = purpose.iter().filter(|stem| !names.contains(stem)).collect();
                    if let (Scope::Service(_), Some(family)) = (scope, thing.family()) {
                        stands.families.entry((scope, family)).or_default().push((stand, job.is_empty()));
                    }
                    if !job.is_empty() {
                        stands.jobs.entry((scope, job)).or_default().push(stand);
                    }
                }
                for thing in choices.given_up.iter().filter(|thing| counts(thing)) {
                    stands.given_up.entry((scope, &thing.key)).or_default().push(Stand { record, sentence, thing });
                }
            }
        }
        Ok(stands)
    }

    /// Each choice against the latest decision to go back on it: one proposal for each pair of decisions.
    fn reversals(&self) -> Vec<Proposal> {
        let latest = |stands: &[Stand<'a>]| stands.iter().rev().max_by_key(|stand| stand.record.age()).copied();
        let ids = |stands: Option<&Vec<Stand<'a>>>| -> BTreeSet<&Id> {
            stands.into_iter().flatten().map(|stand| stand.record.id()).collect()
        };
        let mut found: Vec<(Stand, Stand, String)> = Vec::new();
        for (key, leavers) in &self.given_up {
            let (takers, leaving) = (self.taken.get(key), ids(Some(leavers)));
            // A record that both takes and leaves a thing uses it for one job and not for another.
            let Some(new) = latest(leavers).filter(|new| !ids(takers).contains(new.record.id())) else { continue };
            let olds = takers.into_iter().flatten().filter(|old| !leaving.contains(old.record.id()));
            found.extend(olds.map(|old| (*old, new, "gives it up".into())));
        }
        let jobs = self.jobs.values().filter_map(|stands| Some((stands.clone(), latest(stands)?)));
        let families = self.families.values().filter_map(|stands| {
            let all: Vec<Stand> = stands.iter().map(|(stand, _)| *stand).collect();
            let new = latest(&all)?;
            let is_outright =
                stands.iter().all(|(other, is_general)| *is_general || other.record.id() != new.record.id());
            is_outright.then_some((all, new))
        });
        for (stands, new) in jobs.chain(families) {
            let is_other =
                |old: &&Stand| !old.thing.key.contains(&new.thing.key) && !new.thing.key.contains(&old.thing.key);
            let instead = format!("chooses {}", new.thing.name);
            found.extend(stands.iter().filter(is_other).map(|old| (*old, new, instead.clone())));
        }
        let mut seen = BTreeSet::new();
        found.retain(|(old, new, _)| {
            old.record.age() < new.record.age()
                && !old.record.is_linked_with(new.record)
                && seen.insert((old.record.id(), new.record.id()))
        });
        let propose = |(old, new, how): (Stand, Stand, String)| {
            let subject = old.record.shared_subject(new.record);
            Proposal {
                doubt: Doubt::Reversal,
                about: old.thing.name.clone(),
                first: old.sentence.party(&old.thing.name, old.record, subject),
                second: new.sentence.party(&how, new.record, subject),
                subject: subject.cloned(),
            }
        };
        found.into_iter().map(propose).collect()
    }
}
