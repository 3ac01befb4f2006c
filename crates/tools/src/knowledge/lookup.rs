//! `lookup`: what the texts in force say about something, and which texts say something older.

use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use wherefore_schema::{Id, Kind, Relation, Status, detail, text};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    about::in_force,
    graph::{Grouped, distinct},
    hits,
    prose::{self, Terms, Words},
    report::{self, has_ended},
    staleness::stale_among,
    untyped::{self, add_record, backed, settled},
};
use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "lookup",
    description: "What a policy or other text in force says about something (\"rate limit\"), quoted, and what that \
        replaced.",
    answers: &["passage", "outdated"],
    forms: &[Form::new("what do our documents say about {topic}")],
    watched_details: &["quote", "since", "status", "successor"],
    ..tool!(Args, run, untyped::lookup)
};

arguments! {
    struct Args {
        /// The key terms, all of which a passage must hold: "rate limit".
        topic: String,
        /// Only what this document or decision says, whether or not it is in force.
        subject: Option<Names>,
    }
}

const QUOTE_BYTES: usize = 260;
const MOST_PASSAGES: usize = 10;
const MOST_WITHIN: usize = 4;
/// A sentence that scores less than this only mentions the terms.
const TELLING: usize = 40;
/// Stems of the words that give a thing its value.
const STATING: &[&str] = &["is", "are", "must", "shall", "should", "will", "set", "equal", "mean", "default"];

/// A text's best sentence on the terms.
struct Said {
    record: Entity,
    sentence: Edge,
    score: usize,
    is_passing: bool,
}

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let terms = Terms::asked("topic", &args.topic)?;
    let Some(names) = &args.subject else { return Ok(vec![anywhere(view, &terms, args.focus.as_deref())?]) };
    subject::each(view, names, report::WRITTEN, |record| within(view, &terms, record))
}

fn within(view: &View, terms: &Terms, record: &Entity) -> Result<Finding> {
    let mut passages = view.matching(&terms.0, &[record.kind()])?;
    passages.retain(|passage| passage.from == record.id && passage.relation == Relation::Says);
    let standing = view
        .standing(std::slice::from_ref(&record.id))?
        .remove(&record.id)
        .filter(|_| report::has_standing(record.kind()));
    let mut finding = Finding::default();
    for (_, passage, range) in rated(terms, &prose::in_order(&passages), record).into_iter().take(MOST_WITHIN) {
        let sentence = quoted(terms, passage, range);
        add_record(&mut finding, view, "passage", record, [&sentence], standing.as_ref())
            .with("quote", report::quote(&sentence))
            .with("section", sentence.detail(detail::SECTION));
    }
    Ok(settled(finding, None, "passage"))
}

fn anywhere(view: &View, terms: &Terms, focus: Option<&str>) -> Result<Finding> {
    let matches = Grouped::by_start(view.matching(&terms.0, &[Kind::Document, Kind::Decision])?);
    let records = view.entities(&matches.ids())?.into_iter().filter(|record| record.presence == Presence::Defined);
    let mut said: Vec<Said> = records.filter_map(|record| best_sentence(terms, &matches, record)).collect();
    said.sort_by_cached_key(|one| (Reverse(one.score), Reverse(one.record.began())));
    let ids = distinct(said.iter().map(|one| &one.record.id));
    let (standings, stale) = (view.standing(&ids)?, stale_among(view, &ids)?);

    // A decision is outdated on this topic only if what undid it is about this topic too.
    let undone = |id: &Id| stale.iter().find(|one| one.decision.id == *id && ids.contains(&one.basis.id));
    let contradictions = view.incoming(&ids, &[Relation::Contradicts])?;
    let overruled = |id: &Id| contradictions.iter().find(|edge| edge.to() == Some(id) && ids.contains(&edge.from));
    let stands = |Said { record, .. }: &&Said| {
        in_force(view, &standings[&record.id]) && undone(&record.id).is_none() && overruled(&record.id).is_none()
    };
    let best = said.iter().find(stands);
    let replaced = best.iter().flat_map(|best| &standings[&best.record.id].predecessors).map(|old| &old.edge);
    let replaced: Vec<&Edge> = replaced.collect();
    let old_figures = old_figures(&said, best, &replaced);

    let mut finding = Finding::default();
    for one in &said {
        let (standing, overruled) = (&standings[&one.record.id], overruled(&one.record.id));
        let undone = undone(&one.record.id).filter(|_| overruled.is_none());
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
        backed(&mut finding, view, undone.iter().flat_map(|stale| &stale.path).chain(overruled))
            .with("contradicted_by", overruled.map(|edge| edge.from.as_str()))
            .with("quote", report::quote(&one.sentence))
            .with("section", one.sentence.detail(detail::SECTION))
            .with_date("since", standing.in_force_from.filter(|_| role == "passage"))
            .with("passing", one.is_passing.then_some(true))
            .with("repeats", (role == "outdated" && !has_ended(standing) && overruled.is_none()).then_some(true))
            .with("stale_basis", undone.map(|stale| stale.basis.id.as_str()));
    }
    for edge in replaced.iter().filter(|edge| edge.to().is_some_and(|old| !ids.contains(old))) {
        finding
            .add(view, Role::<()>::new("outdated"), &view.entity(edge.other(&edge.from))?, [*edge])
            .item
            .with("status", Status::Superseded.as_str())
            .with("successor", edge.from.as_str())
            .with_date("until", edge.valid.start());
    }
    let passages = finding.role("passage").count();
    if passages > MOST_PASSAGES {
        finding.caveat(format!("{passages} texts in force speak of this, so the first may not be the one that rules"));
    }
    if passages == 0 {
        hits::add_leads(&mut finding, view, terms, report::WRITTEN)?;
    }
    Ok(settled(finding, focus, "passage"))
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
    let is_open = |passage: &&Edge| {
        record.kind() != Kind::Decision || !prose::is_set_aside(passage.detail(detail::SECTION).unwrap_or_default())
    };
    let passages = prose::in_order(matches.of(&record.id, Relation::Says).filter(is_open));
    let (score, passage, range) = rated(terms, &passages, &record).into_iter().next()?;
    let authority = match record.detail(detail::TYPE) {
        Some("policy") => 25,
        Some("minutes" | "changelog") => 0,
        _ if report::has_role(passage, "context") => 0,
        _ if report::has_role(passage, "decision") => 15,
        _ => 10,
    };
    let is_titled = terms.close(&Words::of(&record.name)).is_some();
    let (sentence, is_passing) = (quoted(terms, passage, range), score < TELLING && !is_titled);
    Some(Said { record, sentence, is_passing, score: score + authority + if is_titled { 20 } else { 0 } })
}

/// The best sentence of each passage that has one, best first.
fn rated<'e>(terms: &Terms, passages: &[&'e Edge], record: &Entity) -> Vec<(usize, &'e Edge, Range<usize>)> {
    let title = Words::of(&record.name);
    let best = |passage: &&'e Edge| {
        let heading = Words::of(passage.detail(detail::SECTION).unwrap_or_default());
        let rate = |range: Range<usize>| {
            Some((rate(terms, &passage.text()[range.clone()], &heading, &title)?, *passage, range))
        };
        prose::sentences(passage.text()).into_iter().filter_map(rate).min_by_key(|(score, ..)| Reverse(*score))
    };
    let mut found: Vec<_> =
        passages.iter().filter(|passage| !passage.text().starts_with("```")).filter_map(best).collect();
    found.sort_by_key(|(score, ..)| Reverse(*score));
    found
}

/// A sentence that holds the terms is the answer; under a heading that does, so is what follows it.
fn quoted(terms: &Terms, passage: &Edge, range: Range<usize>) -> Edge {
    let sentence = &passage.text()[range.clone()];
    let is_whole = terms.close(&Words::of(sentence)).is_some() && !sentence.ends_with(':');
    prose::from_sentence(passage, &range, if is_whole { 0 } else { QUOTE_BYTES })
}

/// How well a sentence answers, if it holds the terms close together, alone or with the headings above it.
fn rate(terms: &Terms, sentence: &str, heading: &Words, title: &Words) -> Option<usize> {
    // The words inside an identifier are not said.
    let spoken = prose::plain(sentence)
        .split(' ')
        .filter(|word| !word.trim_matches('_').contains('_'))
        .collect::<Vec<_>>()
        .join(" ");
    let words = Words::of(&spoken);
    let is_markup = sentence.starts_with('|') && sentence.contains("</");
    if is_markup || sentence.ends_with('?') || words.content() < 2 {
        return None;
    }
    let is_year =
        |word: &String| word.parse::<u32>().is_ok_and(|number| (1990..2100).contains(&number) && number % 100 != 0);
    let figure_in =
        |words: &[String]| words.iter().any(|word| word.starts_with(|c: char| c.is_ascii_digit()) && !is_year(word));
    let figure = if figure_in(&words.0) { 10 } else { 0 };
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
    let is_stated = words.0[window.end..].iter().take(2).any(|word| STATING.contains(&word.as_str()));
    let defines = is_subject && is_stated;
    let has_figure = figure_in(&words.0[window.start.saturating_sub(4)..words.0.len().min(window.end + 8)]);
    let figure = if has_figure { 10 } else { 0 };
    // Terms that merely occur near one another are a lead, not an answer.
    (base == 30 || has_figure || defines).then_some(base + figure + if defines { 15 } else { 0 })
}
