//! Which candidate answers, and how surely.
//!
//! The weights started from two regressions, one for the order and one for whether to answer, each with the ranker and
//! without. They were then adjusted on the same questions, and those of rare signals were set by judgement.
//! docs/accuracy.md names the questions.

use wherefore_store::{Result, View};

use crate::{
    Need, Passage, Query, Search,
    pool::Pool,
    signals::{self, LOWEST_SCORE, Signals},
};

/// An answer shows this many passages, so they are judged together.
const SHOWN: usize = 3;
/// A passage whose fit is this far below the best is not worth a look.
const FAR_BEHIND: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// It only shares some words with the question.
    Far,
    /// Worth a look.
    Lead,
    /// It answers.
    Likely,
    /// It answers so plainly that it may stand in for a fact that the graph lacks.
    Plain,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub passage: Passage,
    pub sureness: Sureness,
}

#[derive(Debug, Default)]
pub struct Ranking {
    /// Best first.
    pub passages: Vec<Judged>,
    /// Why the ranker could not be used, if there is one.
    pub fault: Option<String>,
}

pub fn rank(view: &View, query: &Query) -> Result<Ranking> {
    let search = Search::new(view, query)?;
    let Pool { candidates, fault, .. } = Pool::gather(view, &search)?;
    let signals = signals::of(&search, &candidates)?;
    let mut ranked: Vec<(Signals, Passage)> =
        signals.into_iter().zip(candidates.into_iter().map(|one| one.passage)).collect();
    ranked.sort_by(|one, other| fit(&other.0).total_cmp(&fit(&one.0)));
    let (all, prior): (Vec<Signals>, _) = (ranked.iter().map(|(signals, _)| *signals).collect(), prior(&search));
    let judged = |(place, (signals, passage)): (usize, (Signals, Passage))| {
        let odds = prior + odds(&all[place..all.len().min(place + SHOWN)]);
        let (source, path, line) = (&passage.source, passage.paths().next(), passage.line());
        tracing::trace!(source, path, line, fit = fit(&signals), odds, ?signals, "judged a passage");
        let sureness = match odds {
            _ if fit(&signals) < fit(&all[0]) - FAR_BEHIND => Sureness::Far,
            2.0.. if signals.in_one_line > 0.9 => Sureness::Plain,
            0.0.. => Sureness::Likely,
            -6.0.. => Sureness::Lead,
            _ => Sureness::Far,
        };
        Judged { passage, sureness }
    };
    Ok(Ranking { passages: ranked.into_iter().enumerate().map(judged).collect(), fault })
}

fn when(holds: bool, weight: f32) -> f32 {
    if holds { weight } else { 0.0 }
}

/// What orders the candidates.
fn fit(one: &Signals) -> f32 {
    let form = 0.7 * one.length + when(one.defines, 1.7) + when(one.decides, 1.8) + one.recency
        - when(one.lacks_a_figure, 1.0)
        - when(one.is_aside, 1.0);
    form + match one.whole {
        Some(whole) => {
            let ranker = 0.15 * whole + 0.175 * one.core.unwrap_or(whole.min(-4.0)) + 0.075 * one.page.whole;
            let words = 0.8 * one.page.words + 1.1 * one.page.coverage + 2.5 * one.in_title - 0.5 * one.lacks_names;
            ranker + words + when(one.suits, 0.8) - when(one.is_raw, 0.9)
        }
        None => {
            let own = 2.1 * one.words + 1.1 * one.coverage + 1.8 * one.in_one_line - 1.1 * one.lacks_names;
            let page = 2.4 * one.page.words + 1.7 * one.page.coverage + 2.9 * one.in_title;
            own + page + when(one.suits, 1.5) - when(one.is_raw, 1.4)
        }
    }
}

/// What the question alone says of its odds. Every score is lower for a long one, since much of it is story.
fn prior(search: &Search) -> f32 {
    let terms = &search.query.terms;
    let has_a_strange_name =
        terms.iter().zip(search.rarities()).any(|(term, (_, is_written))| term.is_name && !is_written);
    let of_need = match search.query.need {
        Need::Reason => 0.9,
        // The ranker was not trained on commit messages, and scores them low.
        Need::History => 0.6,
        _ => 0.0,
    };
    1.6 * (terms.len().clamp(3, 12) as f32 / 5.0).ln() + of_need
        - when(search.query.asks_for_a_list(), 1.5)
        - when(has_a_strange_name, 1.0)
}

/// Above 0 with the prior, the first of some passages is given as the answer. That is set at about three chances in
/// four, since a wrong answer costs more than a lead.
fn odds(shown: &[Signals]) -> f32 {
    let first = &shown[0];
    let best = |score: fn(&Signals) -> Option<f32>| shown.iter().filter_map(score).fold(LOWEST_SCORE, f32::max);
    let lacks_names = shown.iter().map(|one| one.lacks_names).fold(1.0, f32::min);
    when(first.defines, 1.2) - when(shown.iter().all(|one| one.lacks_a_figure), 2.0) - when(first.lacks_a_figure, 0.7)
        + match first.whole {
            Some(_) => {
                let ranker = 0.1 * best(|one| one.whole) + 0.175 * best(|one| one.core);
                ranker + 1.4 * first.page.coverage + 2.1 * first.in_title - 1.4 * lacks_names
                    + when(first.is_prose || first.suits, 0.6)
                    - 2.55
            }
            None => {
                2.0 * first.in_one_line + 1.9 * first.page.coverage + 1.7 * first.in_title - 0.3 * lacks_names - 3.05
            }
        }
}
