//! An answer's text: its findings as their tools word them, then what every answer ends with.

mod endings;

use wherefore_schema::FactId;
use wherefore_tools::wording::{self, Times};
pub use wherefore_tools::wording::{Writer, phrases};

use crate::Answer;

fn writer(answer: &Answer) -> Writer<'_> {
    let basis = &answer.basis;
    let times = Times { period_from: basis.period_from, as_of: basis.as_of, asked_at: basis.asked_at };
    Writer::new(&answer.findings, &answer.facts, &answer.entities, times)
}

/// The text of an answer, after `opening`, and the facts that its `[1]`, `[2]` stand for.
pub fn word(answer: &Answer, opening: Option<&str>) -> (String, Vec<FactId>) {
    let w = writer(answer);
    w.say(opening.unwrap_or_default());
    wording::findings(&w);
    endings::write(&w, answer);
    w.finish()
}

/// An answer's text from sentences that were written elsewhere, each with its facts. `more` follows them, and then
/// all that every answer ends with.
pub(crate) fn reword(answer: &Answer, sentences: &[(String, Vec<FactId>)], more: &[String]) -> (String, Vec<FactId>) {
    let w = writer(answer);
    sentences.iter().for_each(|(sentence, facts)| w.say(format!("{sentence}{}", w.cite(facts))));
    more.iter().for_each(|sentence| w.say(sentence));
    endings::write(&w, answer);
    w.finish()
}
