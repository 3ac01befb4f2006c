//! `lookup`: what the texts in force say about something, and which texts say something older.

use std::{cmp::Reverse, collections::BTreeSet};

use wherefore_model::{Id, Kind, Relation, Status, detail, text};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    about::in_force,
    graph::{Grouped, distinct},
    hits,
    prose::{self, Terms, Words},
    report::{self, add_record, backed, has_ended, settled},
    staleness::stale_among,
};
use crate::{Finding, Result, args::Lookup};

const QUOTE_BYTES: usize = 260;
const MOST_PASSAGES: usize = 10;
/// Stems of the words that give a thing its value.
const STATING: &[&str] = &["is", "are", "must", "shall", "should", "will", "set", "equal", "mean", "default"];

/// A text's best sentence on the terms.
struct Said {
    record: Entity,
    sentence: Edge,
    score: usize,
}

pub(super) fn run(view: &View, args: &Lookup) -> Result<Vec<Finding>> {
    let terms = Terms::asked("topic", &args.topic)?;
    let matches = Grouped::by_start(view.matching(&terms.0, &[Kind::Document, Kind::Decision])?);
    let records = view.entities(&matches.ids())?.into_iter().filter(|record| record.presence == Presence::Defined);
    let mut said: Vec<Said> = records.filter_map(|record| best_sentence(&terms, &matches, record)).collect();
    said.sort_by_cached_key(|one| (Reverse(one.score), Reverse(one.record.began())));
    let ids = distinct(said.iter().map(|one| &one.record.id));
    let (standings, stale) = (view.standing(&ids)?, stale_among(view, &ids)?);

    // A decision is outdated on this topic only if what undid it is about this topic too.
    let undone = |id: &Id| stale.iter().find(|one| one.decision.id == *id && ids.contains(&one.basis.id));
    let stands = |one: &&Said| in_force(view, &standings[&one.record.id]) && undone(&one.record.id).is_none();
    let best = said.iter().find(stands);
    let replaced = best.iter().flat_map(|best| &standings[&best.record.id].predecessors).map(|old| &old.edge);
    let replaced: Vec<&Edge> = replaced.collect();
    let old_figures = old_figures(&said, best, &replaced);

    let mut finding = Finding::default();
    for one in &said {
        let (standing, undone) = (&standings[&one.record.id], undone(&one.record.id));
        let figures = figures(&one.sentence);
        let repeats = !figures.is_disjoint(&old_figures)
            && best.is_some_and(|best| figures.is_disjoint(&self::figures(&best.sentence)));
        let role = match standing.status {
            _ if stands(&one) && !repeats => "passage",
            Status::Proposed => "proposed",
            Status::Rejected => continue,
            _ => "outdated",
        };
        let path = replaced.iter().copied().filter(|edge| edge.to() == Some(&one.record.id)).chain([&one.sentence]);
        add_record(&mut finding, view, role, &one.record, path, Some(standing));
        backed(&mut finding, view, undone.iter().flat_map(|stale| &stale.path))
            .with("quote", report::quote(&one.sentence))
            .with("section", one.sentence.detail(detail::SECTION))
            .with_date("since", standing.in_force_from.filter(|_| role == "passage"))
            .with("repeats", (role == "outdated" && !has_ended(standing)).then_some(true))
            .with("stale_basis", undone.map(|stale| stale.basis.id.as_str()));
    }
    for edge in replaced.iter().filter(|edge| edge.to().is_some_and(|old| !ids.contains(old))) {
        finding
            .add(view, "outdated", &view.entity(edge.other(&edge.from))?, [*edge])
            .with("status", Status::Superseded.as_str())
            .with("successor", edge.from.as_str())
            .with_date("until", edge.valid.start());
    }
    let passages = finding.role("passage").count();
    if passages > MOST_PASSAGES {
        finding.caveat(format!("{passages} texts in force speak of this, so the first may not be the one that rules"));
    }
    if passages == 0 {
        hits::add_leads(&mut finding, view, &terms, report::WRITTEN)?;
    }
    Ok(vec![settled(finding, args.focus.as_deref(), "passage")])
}

/// The figures that the replaced texts give and the one in force doesn't.
fn old_figures(said: &[Said], best: Option<&Said>, replaced: &[&Edge]) -> BTreeSet<String> {
    let old = said.iter().filter(|one| replaced.iter().any(|edge| edge.to() == Some(&one.record.id)));
    let current = best.map(|best| figures(&best.sentence)).unwrap_or_default();
    old.flat_map(|one| figures(&one.sentence)).filter(|figure| !current.contains(figure)).collect()
}

fn figures(sentence: &Edge) -> BTreeSet<String> {
    let plain = prose::plain(sentence.text()).replace(',', "");
    let numbers = plain.split(|c: char| !c.is_ascii_digit() && c != '.').map(|number| number.trim_matches('.'));
    numbers.filter(|number| !number.is_empty()).map(Into::into).collect()
}

fn best_sentence(terms: &Terms, matches: &Grouped, record: Entity) -> Option<Said> {
    let title = Words::of(&record.name);
    let mut rated = Vec::new();
    for passage in prose::in_order(matches.of(&record.id, Relation::Says)) {
        let section = passage.detail(detail::SECTION).unwrap_or_default();
        if record.kind() == Kind::Decision && prose::is_set_aside(section) {
            continue;
        }
        let heading = Words::of(section);
        for range in prose::sentences(passage.text()) {
            let score = rate(terms, &passage.text()[range.clone()], &heading, &title);
            rated.extend(score.map(|score| (score, passage, range)));
        }
    }
    let (score, passage, range) = rated.into_iter().min_by_key(|(score, ..)| Reverse(*score))?;
    let authority = match record.detail(detail::TYPE) {
        Some("policy") => 25,
        Some("minutes" | "changelog") => 0,
        _ if report::has_role(passage, "context") => 0,
        _ if report::has_role(passage, "decision") => 15,
        _ => 10,
    };
    let is_titled = terms.close(&title).is_some();
    // A sentence that holds the terms is the answer; under a heading that does, so is what follows it.
    let is_whole = terms.close(&Words::of(&passage.text()[range.clone()])).is_some()
        && !passage.text()[range.clone()].ends_with(':');
    let sentence =
        if is_whole { prose::narrowed(passage, range) } else { prose::from_sentence(passage, &range, QUOTE_BYTES) };
    Some(Said { record, sentence, score: score + authority + if is_titled { 20 } else { 0 } })
}

/// How well a sentence answers, if it holds the terms close together, alone or with the headings above it.
fn rate(terms: &Terms, sentence: &str, heading: &Words, title: &Words) -> Option<usize> {
    let words = Words::of(sentence);
    if sentence.ends_with('?') || words.content() < 2 {
        return None;
    }
    let has_figure = words.0.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let figure = if has_figure { 10 } else { 0 };
    let rest = terms.beyond(heading).beyond(title);
    let (window, base) = match (terms.close(&words), rest.count()) {
        (Some(window), _) => (window, if window.others == 0 { 30 } else { 20 }),
        (None, 0) if terms.close(heading).is_some() => {
            return Some(
                if heading.content() <= terms.count() + 1 { 42 } else { 25 } + figure / 2 + terms.found_in(&words),
            );
        }
        (None, 0) if terms.close(title).is_some() => return Some(5 + 20 * terms.found_in(&words) / terms.count()),
        (None, 0) => return None,
        (None, _) => (rest.close(&words)?, 12),
    };
    let is_subject = words.0[..window.start].iter().filter(|word| !text::is_stop_word(word)).count() <= 2;
    let is_stated = words.0[window.end..].iter().take(3).any(|word| STATING.contains(&word.as_str()));
    let defines = is_subject && is_stated;
    // Terms that merely occur near one another are a lead, not an answer.
    (base == 30 || has_figure || defines).then_some(base + figure + if defines { 15 } else { 0 })
}
