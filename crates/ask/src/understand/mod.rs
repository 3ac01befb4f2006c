//! From a question to a plan over the catalogue, and running it.
//!
//! `question` finds names and dates, `lexicon` turns the other words into cues, `clauses` parts the questions from
//! their background, `grammar` builds the steps of each, and `run` runs them. `paraphrase` gives a second opinion, and
//! `planner` orders the attempts.

mod background;
mod clauses;
mod context;
mod dates;
mod examples;
mod grammar;
mod names;
mod paraphrase;
pub mod plan;
mod planner;
mod pronouns;
mod question;
mod refusals;
mod run;
mod subject;
mod terms;
mod timing;

pub use context::context_of;
pub use examples::examples;
pub use run::run;
use wherefore_english::{cue, lexicon, words};
use wherefore_schema::limits::{self, Limits};
use wherefore_store::View;
use wherefore_tools::Outcome;

use crate::{Draft, Result, Step};

/// Answers a question. `context` is that of the answer which it follows.
pub fn answer(
    view: &View,
    question: &str,
    context: Option<&str>,
    limits: &Limits,
    on_step: &mut dyn FnMut(&Step),
) -> Result<Draft> {
    if question.chars().nth(limits.question_chars).is_some() {
        let limit = format!("{} characters", limits.question_chars);
        return Ok(Draft::refusal(
            Outcome::NotUnderstood,
            limits::exceeded("The question", "question_chars", limit) + ".",
        ));
    }
    let question = question::Question::read(view, question)?;
    let earlier = context::Earlier::read(view, context)?;
    let mut draft = match planner::answer(view, &question, &earlier, on_step)? {
        Some(draft) => refusals::with_questions(draft, &question),
        None => Draft {
            context: context.filter(|_| earlier.call.is_some()).unwrap_or_default().into(),
            ..refusals::not_understood(view, &question, &earlier)?
        },
    };
    draft.suggestions.dedup();
    Ok(draft)
}
