//! The order of attempts: the question as it is written, then with slips put right, then with names that are unknown.
//! In each, the grammar's reading is weighed against the classifier's.
//!
//! Only the later attempts scan the graph's names, so a question that is spelled right costs the same at any size.

use wherefore_store::View;
use wherefore_tools::{Error, Outcome};

use super::{
    clauses::{self, Reading},
    context::Earlier,
    cue::Cue,
    grammar::{Guess, Parse},
    paraphrase::{self, Paraphrase, Ruling, SecondOpinion},
    plan::Plan,
    question::Question,
    run::run,
    timing,
};
use crate::{Draft, Result, Step};

const GUESSES: &[Guess] = &[Guess::None, Guess::Loose, Guess::Whole, Guess::Core];

/// `on_step` hears of every step as it ends, also those of a reading that is then given up.
pub fn answer(
    view: &View,
    question: &Question,
    earlier: &Earlier,
    on_step: &mut dyn FnMut(&Step),
) -> Result<Option<Draft>> {
    if question.bad_date.is_some() || question.is_an_order() {
        return Ok(None);
    }
    let mut planner = Planner { view, earlier, on_step, tried: Vec::new(), absent: None, is_shaky: false };
    let as_written = planner.read(question, GUESSES)?;
    if as_written.is_some() && !planner.is_shaky {
        return Ok(as_written);
    }
    let near = question.with_near_names(view)?;
    // What was taken for a topic may have been a misspelt name, or the words around one.
    planner.absent = planner.absent.filter(|_| near.is_none());
    if let Some(draft) = near.as_ref().map(|near| planner.read(near, GUESSES)).transpose()?.flatten() {
        return Ok(Some(draft));
    }
    if as_written.is_some() {
        return Ok(as_written);
    }
    let question = near.as_ref().unwrap_or(question);
    let has_identifier = question.terms().iter().any(|term| term.is_unknown() && term.first().contains('-'));
    let absent = planner.absent.take();
    if absent
        .as_ref()
        .is_some_and(|draft| !has_identifier || draft.findings.iter().any(|finding| !finding.results.is_empty()))
    {
        return Ok(absent);
    }
    for unknown in question.with_unknown_names(view)? {
        for question in [Some(unknown.clone()), unknown.respelled()].into_iter().flatten() {
            // Any words at all could be the name in a question that asks nothing else.
            let is_bare = |draft: &Draft| {
                let terms = question.terms();
                let is_asked = terms.iter().any(|term| term.has_any(&[Cue::What, Cue::Who, Cue::Describe, Cue::About]));
                draft.findings.iter().any(|finding| finding.tool == "describe")
                    && !(is_asked && terms.len() <= 6)
                    && !has_identifier
            };
            let draft = match has_identifier {
                true => planner.read(&question, &[Guess::None])?,
                false => planner.attempt(&question, &[Guess::None], &SecondOpinion::None, &mut Ruling::Stands)?,
            };
            if let Some(mut draft) = draft.filter(|draft| !is_bare(draft)) {
                // That the words are a name is a guess, and no part of an answer should rest on it.
                if draft.findings.iter().any(|finding| finding.status == Outcome::UnknownEntity) {
                    draft.findings.retain(|finding| finding.status == Outcome::UnknownEntity);
                    (draft.opening, draft.refusal) = (None, None);
                }
                return Ok(Some(draft));
            }
        }
    }
    Ok(absent)
}

struct Planner<'p> {
    view: &'p View<'p>,
    earlier: &'p Earlier,
    on_step: &'p mut dyn FnMut(&Step),
    tried: Vec<Plan>,
    /// The first reading in which words were plainly a topic, and nothing is recorded about it.
    absent: Option<Draft>,
    /// Whether the last reading could change if a name were put right.
    is_shaky: bool,
}

impl Planner<'_> {
    fn read(&mut self, question: &Question, guesses: &[Guess]) -> Result<Option<Draft>> {
        let opinion = paraphrase::second_opinion(question, self.earlier, self.view.now());
        let mut ruling = Ruling::Stands;
        let mut draft = self.attempt(question, guesses, &opinion, &mut ruling)?;
        if draft.is_none()
            && ruling == Ruling::Stands
            && let Some(respelled) = question.respelled()
        {
            draft = self.attempt(&respelled, guesses, &opinion, &mut ruling)?;
        }
        if ruling != Ruling::Stands || opinion.doubts_an_absence() {
            self.absent = None;
        }
        match (draft, opinion.answer().filter(|_| ruling != Ruling::Doubted)) {
            (None, Some(paraphrase)) => self.paraphrased(question, paraphrase),
            (draft, _) => Ok(draft),
        }
    }

    fn paraphrased(&mut self, question: &Question, paraphrase: &Paraphrase) -> Result<Option<Draft>> {
        let corrections = [&question.corrections[..], &paraphrase.corrections].concat();
        self.tried.clear();
        for reading in &paraphrase.readings {
            if let Some(draft) = self.run(reading, question, &corrections)? {
                return Ok(Some(draft));
            }
        }
        Ok(None)
    }

    /// It stops at the first reading that doesn't stand, since the later ones are more laboured.
    fn attempt(
        &mut self,
        question: &Question,
        guesses: &[Guess],
        opinion: &SecondOpinion,
        ruling: &mut Ruling,
    ) -> Result<Option<Draft>> {
        let readings = question.readings();
        for (guess, terms) in guesses.iter().flat_map(|guess| readings.iter().map(move |terms| (*guess, terms))) {
            let Some(reading) = clauses::read(terms, self.earlier, guess) else { continue };
            *ruling = opinion.on(&reading, terms, self.earlier);
            if *ruling != Ruling::Stands {
                return Ok(None);
            }
            if let Some(draft) = self.run(&reading, question, &question.corrections)? {
                return Ok(Some(draft));
            }
        }
        Ok(None)
    }

    /// `None` if what was found suggests that the question was misread.
    fn run(
        &mut self,
        reading: &Reading,
        question: &Question,
        corrections: &[(String, String)],
    ) -> Result<Option<Draft>> {
        let plan = timing::plan(reading, question, self.view.now());
        let Some(plan) = plan.filter(|plan| !self.tried.contains(plan)) else { return Ok(None) };
        let mut draft = match run(self.view, self.tried.push_mut(plan), self.on_step) {
            // Words that make no argument, or a context that was tampered with.
            Err(Error::BadArguments(_) | Error::UnknownTool(_)) => return Ok(None),
            draft => draft?,
        };
        for (typed, meant) in corrections {
            let note = format!("\"{typed}\" was read as {meant}");
            draft.findings.iter_mut().take(1).for_each(|finding| finding.caveats.insert(0, note.clone()));
        }
        self.is_shaky = reading.is_shaky;
        let parses = || reading.questions.iter().map(|(parse, _)| parse);
        let is_unanswered = |tool: &str| {
            draft.findings.iter().all(|finding| finding.tool != tool || finding.status != Outcome::Answered)
        };
        // A chain that starts from no name and leads nowhere is likelier a misreading than an absence.
        let is_unanchored = |parse: &Parse| parse.steps > 1 && parse.subject.is_none() && !parse.is_guess;
        let is_a_dead_end = |parse: &Parse| {
            draft.findings.iter().any(|finding| finding.tool == parse.call.tool)
                && parse.call.input.is_some()
                && is_unanswered(&parse.call.tool)
        };
        if parses().any(|parse| is_unanchored(parse) && is_a_dead_end(parse)) {
            return Ok(None);
        }
        if !parses().any(|parse| parse.is_guess && is_unanswered(&parse.call.tool)) {
            return Ok(Some(draft));
        }
        if !parses().any(|parse| parse.is_doubtful) && corrections.is_empty() {
            self.absent.get_or_insert(draft);
        }
        Ok(None)
    }
}
