//! Finding texts by their words, and ranking them. Scores come from each text alone, so every store agrees and
//! nothing that the caller may not see has a say.

use std::{cmp::Reverse, collections::BTreeSet};

use wherefore_schema::{Id, Kind, Relation, detail};
use wherefore_store::{Edge, Entity, View};

use super::{
    graph::Grouped,
    mentions,
    prose::{self, Terms, Words},
    report,
};
use crate::{Finding, Result};

const MOST_LEADS: usize = 5;
const TITLE: usize = 50;
const PHRASE: usize = 30;
const SENTENCE: usize = 22;
const PASSAGE: usize = 12;
/// Anything longer is a table, a header or code, and makes a poor snippet.
const LONG_SENTENCE: usize = 280;

pub struct Hit {
    pub entity: Entity,
    /// The sentence that fits best, else the title.
    pub edge: Edge,
    pub score: usize,
}

impl Hit {
    /// Whether its title holds the terms, or a sentence holds them close together.
    pub fn is_close(&self) -> bool {
        self.score >= SENTENCE
    }
}

/// The texts of which the title or one passage holds all the terms, best first.
pub fn find(view: &View, terms: &Terms, kinds: &[Kind]) -> Result<Vec<Hit>> {
    ranked(view, terms, &Grouped::by_start(view.matching(&terms.0, kinds)?))
}

fn ranked(view: &View, terms: &Terms, matches: &Grouped) -> Result<Vec<Hit>> {
    let entities = view.entities(&matches.ids())?;
    let mut hits: Vec<Hit> = entities.into_iter().filter_map(|entity| hit(terms, matches, entity)).collect();
    hits.sort_by_cached_key(|hit| (Reverse(hit.score), Reverse(hit.entity.began())));
    Ok(hits)
}

fn hit(terms: &Terms, matches: &Grouped, entity: Entity) -> Option<Hit> {
    let is_title = |edge: &&Edge| edge.relation == Relation::Defined && edge.from.kind() != Kind::Message;
    let (titles, passages): (Vec<&Edge>, Vec<&Edge>) = matches.all(&entity.id).iter().partition(is_title);
    let in_title = |title: &&Edge| {
        let words = Words::of(title.text());
        let window = terms.window(&words)?;
        Some(TITLE + if window.others == 0 { 10 } else { 0 } + 20 * terms.count() / words.content().max(1))
    };
    let title_score = titles.iter().filter_map(in_title).max().unwrap_or(0);
    let mut scored: Vec<_> = prose::in_order(passages).into_iter().filter_map(|p| in_passage(terms, p)).collect();
    scored.sort_by_key(|(score, _, range)| (Reverse(*score), range.len() > LONG_SENTENCE));
    // Saying it often breaks ties between texts that say it equally well, and no more than that.
    let often = scored.iter().filter(|(score, ..)| *score >= PASSAGE).count().min(8).saturating_sub(1);
    let (score, edge) = match scored.into_iter().next() {
        Some((score, passage, range)) => (score + often, prose::narrowed(passage, range)),
        // A word in a link's address is found by the store, and is in no sentence.
        None => (0, titles.first().copied().cloned().or_else(|| entity.definition())?),
    };
    Some(Hit { entity, edge, score: title_score + score })
}

/// A passage's score, and its best sentence.
fn in_passage<'e>(terms: &Terms, passage: &'e Edge) -> Option<(usize, &'e Edge, std::ops::Range<usize>)> {
    let text = passage.text();
    let heading = Words::of(passage.detail(detail::SECTION).unwrap_or_default());
    let score = |range: &std::ops::Range<usize>| {
        let words = Words::of(&text[range.clone()]);
        match terms.window(&words) {
            Some(window) if window.others == 0 => PHRASE,
            Some(window) if window.others <= terms.count() + 1 => SENTENCE,
            Some(_) => PASSAGE + 2,
            None if terms.found_in(&heading) == terms.count() => PASSAGE + 1,
            None => PASSAGE * terms.found_in(&words) / terms.count(),
        }
    };
    let scored = prose::sentences(text).into_iter().map(|range| (score(&range), range));
    let (score, range) = scored.min_by_key(|(score, _)| Reverse(*score)).filter(|(score, _)| *score > 0)?;
    Some((score, passage, range))
}

/// Offers as leads the best few texts of some kinds that hold the terms close together. Of pull requests, only
/// those that were merged.
pub(super) fn add_leads(finding: &mut Finding, view: &View, terms: &Terms, kinds: &[Kind]) -> Result<()> {
    let mut hits = find(view, terms, kinds)?;
    hits.retain(|hit| hit.is_close() && finding.results.iter().all(|item| item.entity.id != hit.entity.id));
    let pulls: Vec<Id> =
        hits.iter().map(|hit| hit.entity.id.clone()).filter(|id| id.kind() == Kind::PullRequest).collect();
    let attributes = Grouped::by_start(view.outgoing(&pulls, &[Relation::Attribute])?);
    let is_merged = |id: &Id| attributes.attribute(id, "status").is_some_and(|status| status.text() == "merged");
    hits.retain(|hit| hit.entity.kind() != Kind::PullRequest || is_merged(&hit.entity.id));
    hits.truncate(MOST_LEADS);
    let records = hits.iter().map(|hit| hit.entity.id.clone());
    let standings = view.standing(&records.filter(|id| report::has_standing(id.kind())).collect::<Vec<_>>())?;
    for Hit { entity, edge, .. } in &hits {
        report::add_record(finding, view, report::LEAD, entity, [edge], standings.get(&entity.id), |record| {
            report::Lead::quoting(
                report::Record { channel: entity.detail(detail::CHANNEL).map(Into::into), ..record },
                edge,
            )
        });
    }
    Ok(())
}

/// The first sentence in which each text of some kinds names an entity.
pub(super) fn naming(view: &View, entity: &Entity, kinds: &[Kind]) -> Result<Vec<Edge>> {
    let terms = Terms::of(&entity.name);
    if report::WRITTEN.contains(&entity.kind()) || terms.count() == 0 {
        return Ok(Vec::new());
    }
    let (passages, mut seen, mut found) = (view.matching(&terms.0, kinds)?, BTreeSet::new(), Vec::new());
    for passage in prose::in_order(&passages) {
        let names = |range: &std::ops::Range<usize>| mentions::names(&passage.text()[range.clone()], &entity.name);
        if !seen.contains(&passage.from)
            && let Some(sentence) = prose::sentences(passage.text()).into_iter().find(names)
        {
            seen.insert(&passage.from);
            found.push(prose::narrowed(passage, sentence));
        }
    }
    Ok(found)
}

/// Offers as leads the latest few texts of some kinds that name an entity.
pub(super) fn add_mentions(finding: &mut Finding, view: &View, entity: &Entity, kinds: &[Kind]) -> Result<()> {
    let sentences = naming(view, entity, kinds)?;
    let mut found = sentences.iter().map(|edge| Ok((view.entity(&edge.from)?, edge))).collect::<Result<Vec<_>>>()?;
    found.retain(|(text, _)| finding.results.iter().all(|item| item.entity.id != text.id));
    found.sort_by_cached_key(|(text, _)| Reverse(text.began()));
    for (text, sentence) in found.iter().take(MOST_LEADS) {
        report::add_record(finding, view, report::LEAD, text, [*sentence], None, |record| {
            report::Lead::quoting(record, sentence)
        });
    }
    Ok(())
}
