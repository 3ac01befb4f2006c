//! Which candidate answers, and how surely. The ranker reads the best few, and a few named signals weigh its score.

use std::collections::HashMap;

use wherefore_schema::{Id, passage::Genre};
use wherefore_store::{Result, View};

use crate::{
    Need, Passage, Query, Search,
    candidates::{PROSE, TALK},
};

const MOST_OF_ONE_TEXT: usize = 5;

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
    /// The log of the odds that it answers.
    pub odds: f32,
}

#[derive(Debug, Default)]
pub struct Ranking {
    /// Best first.
    pub passages: Vec<Judged>,
    /// Why the ranker could not be used, if there is one.
    pub fault: Option<String>,
}

/// How many candidates of each sort the ranker reads.
fn quotas(need: Need) -> [(&'static [Genre], usize); 5] {
    let (prose, talk, settings, code, commits) = match need {
        Need::Value => (9, 2, 11, 4, 1),
        Need::History => (7, 3, 2, 1, 14),
        Need::Reason => (18, 4, 3, 1, 3),
        Need::Steps => (22, 3, 1, 1, 0),
        Need::Meaning => (20, 2, 2, 2, 1),
        Need::Other => (16, 3, 5, 3, 1),
    };
    [(PROSE, prose), (TALK, talk), (&[Genre::Settings], settings), (&[Genre::Code], code), (&[Genre::Commit], commits)]
}

#[derive(Debug)]
#[allow(dead_code)]
struct Signals {
    ranker: Option<f32>,
    /// The share of the question's words that it holds, rare ones counting more.
    coverage: f32,
    present: f32,
    /// The same share for its title and headings.
    headed: f32,
    /// Its score by words, against the best of its sort.
    words: f32,
    /// The share of the question's names that it lacks.
    lacks_names: f32,
    absent_name: bool,
    absent: f32,
    /// Whether it belongs to something that the question names.
    is_at_home: bool,
    heads: bool,
    names: bool,
    has_about: bool,
    is_aside: bool,
    terms: usize,
}

pub fn rank(view: &View, query: &Query) -> Result<Ranking> {
    let search = Search::new(view, query)?;
    let rarities: Vec<(f32, bool)> = search.rarities().collect();
    let (mut candidates, mut spare) = (Vec::new(), 0);
    // Prose comes last, and takes the places that other sorts have no passages for.
    for (genres, quota) in quotas(query.need).into_iter().rev() {
        let quota = if genres == PROSE { quota + spare } else { quota };
        let mut of_text: HashMap<Id, usize> = HashMap::new();
        let mut found = search.best(genres, quota * 2)?;
        found.retain(|passage| {
            let count = of_text.entry(passage.edge.from.clone()).and_modify(|count| *count += 1).or_insert(1);
            passage.commit.is_some() || *count <= if passage.is_of_a_file() { 2 } else { MOST_OF_ONE_TEXT }
        });
        found.truncate(quota);
        spare += quota - found.len();
        let best = found.first().map_or(1.0, |best| best.score);
        for passage in found {
            candidates.push((signals(&search, &passage, &rarities, best)?, passage));
        }
    }
    let mut ranking = Ranking::default();
    let texts: Vec<String> = candidates.iter().map(|(_, passage)| passage.for_ranker(query)).collect();
    match (!texts.is_empty()).then(|| view.rank(&query.text, &texts)).flatten() {
        Some(Ok(scores)) => {
            candidates.iter_mut().zip(scores).for_each(|((signals, _), score)| signals.ranker = Some(score))
        }
        Some(Err(fault)) => ranking.fault = Some(fault),
        None => {}
    }
    for (signals, passage) in candidates {
        let odds = odds(&signals, query.need, passage.genre);
        let (source, path, line) = (&passage.source, passage.paths().next(), passage.line());
        tracing::trace!(question = query.text, need = ?query.need, genre = %passage.genre, source, path, line, title = passage.title, headings = passage.headings, text = passage.text, odds, ?signals);
        ranking.passages.push(Judged { passage, sureness: sureness(odds), odds });
    }
    ranking.passages.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    Ok(ranking)
}

fn signals(search: &Search, passage: &Passage, rarities: &[(f32, bool)], best: f32) -> Result<Signals> {
    let Query { terms, about, .. } = search.query;
    let share = |among: &dyn Fn(usize) -> bool, counts: &dyn Fn(usize) -> bool| {
        let sum = |counts: &dyn Fn(usize) -> bool| -> f32 {
            (0..terms.len()).filter(|term| among(*term) && counts(*term)).map(|term| rarities[term].0).sum()
        };
        sum(counts) / sum(&|_| true).max(f32::MIN_POSITIVE)
    };
    let heading = wherefore_schema::passage::Weights::new(&[], &[], &[&passage.title, &passage.headings]);
    let is_held = |term: usize| passage.held[term] > 0.0;
    Ok(Signals {
        ranker: None,
        coverage: share(&|_| true, &is_held),
        present: share(&|term| rarities[term].1, &is_held),
        headed: share(&|_| true, &|term| terms[term].forms.iter().any(|(form, _)| heading.get(*form) > 0.0)),
        words: passage.score / best,
        lacks_names: share(&|term| terms[term].is_name, &|term| !is_held(term)),
        absent_name: (0..terms.len()).any(|term| terms[term].is_name && !rarities[term].1),
        absent: share(&|_| true, &|term| !rarities[term].1),
        is_at_home: about.iter().any(|place| place.holds(passage)),
        heads: about.iter().any(|place| place.heads(passage)),
        names: about.iter().any(|place| place.is_named_in(&passage.text)),
        has_about: !about.is_empty(),
        is_aside: search.is_aside(passage)?,
        terms: terms.len(),
    })
}

fn odds(signals: &Signals, _need: Need, _genre: Genre) -> f32 {
    let words = 3.0 * signals.coverage + 1.5 * signals.words + signals.headed
        - 1.5 * signals.lacks_names
        - f32::from(u8::from(signals.is_aside));
    match signals.ranker {
        Some(ranker) => 0.35 * ranker + words - 4.0,
        None => 1.5 * words - 6.0,
    }
}

fn sureness(odds: f32) -> Sureness {
    match odds {
        2.0.. => Sureness::Plain,
        0.0.. => Sureness::Likely,
        -5.0.. => Sureness::Lead,
        _ => Sureness::Far,
    }
}
