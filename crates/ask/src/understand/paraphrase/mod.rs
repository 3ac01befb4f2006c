//! A second reading of a message: the classifier names the plain question that it is a phrasing of, and the grammar reads that.
//!
//! `message` shows the classifier the question, `topic` finds a topic's words, and `judge` weighs the two readings.

mod judge;
mod message;
mod topic;

use std::sync::LazyLock;

pub use judge::{Ruling, SecondOpinion};
use message::Shown;
use wherefore_english::classifier::{Classifier, Opinion, Verdict, heading};
use wherefore_schema::Time;

use super::{
    clauses::{self, Reading},
    context::Earlier,
    grammar::Guess,
    question::Question,
    subject::{Mention, Subject},
    terms, words,
};

static CLASSIFIER: LazyLock<Classifier> = LazyLock::new(|| {
    Classifier::read(include_bytes!(concat!(env!("OUT_DIR"), "/classifier"))).expect("the build script trained it")
});

/// Below this, an opinion says nothing.
const WORTH_HEARING: f32 = 0.5;

pub struct Paraphrase {
    /// More than one where it is open how far a topic reaches; the narrowest comes first.
    pub readings: Vec<Reading>,
    /// The plain question with its names, unless that would lose a date.
    pub text: Option<String>,
    /// What was typed, and what it was taken for.
    pub corrections: Vec<(String, String)>,
    names: Vec<(&'static str, Subject)>,
    /// The places of the words that only give the background.
    story: Vec<usize>,
    odds: f32,
    leaves_words: bool,
    /// Whether the plain question accounts for every word that asks.
    is_whole: bool,
}

pub fn second_opinion(question: &Question, earlier: &Earlier, now: Time) -> SecondOpinion {
    let mut first = None;
    for shown in question.namings().iter().flat_map(|terms| message::variants(question, terms, now)) {
        let opinion = CLASSIFIER.opinion(&shown.message);
        let second = match &opinion.verdict {
            _ if opinion.odds < WORTH_HEARING => SecondOpinion::None,
            Verdict::Other => SecondOpinion::None,
            Verdict::Unanswerable => SecondOpinion::Unanswerable(opinion.odds),
            Verdict::Asks(headings) => {
                paraphrase(headings, &opinion, &shown, earlier).map_or(SecondOpinion::None, SecondOpinion::Reads)
            }
        };
        if second.answer().is_some() {
            return second;
        }
        first.get_or_insert(second);
    }
    first.unwrap_or(SecondOpinion::None)
}

fn paraphrase(headings: &[&str], opinion: &Opinion, shown: &Shown, earlier: &Earlier) -> Option<Paraphrase> {
    let heading = headings.join(" ");
    if !heading::takes(&heading, &shown.names.iter().map(|(slot, _)| *slot).collect::<Vec<_>>()) {
        return None;
    }
    let topic_slot = heading::topic_slot(&heading);
    let mut spans = match topic_slot {
        Some("{tech}") => topic::name(shown, &heading).into_iter().collect(),
        Some(_) => topic::spans(shown, &heading, &opinion.left_over),
        None => Vec::new(),
    };
    let lacks_its_topic = topic_slot.is_some() && spans.is_empty();
    if spans.is_empty() {
        spans.push(0..0);
    }
    let period = shown.period(&heading);
    let read = |span: &std::ops::Range<usize>| {
        // Even with no topic, the reading shows what kind of question it is.
        let topic = if span.is_empty() { "unknown".into() } else { shown.typed(span) };
        let worded = heading.replace(topic_slot.unwrap_or("{topic}"), &format!("\"{topic}\""));
        let mut reading = plain_reading(&worded, &shown.names, earlier, topic_slot.is_some())?;
        reading.questions.iter_mut().for_each(|(_, own)| *own = period.flatten());
        Some(reading)
    };
    let readings: Vec<Reading> = spans.iter().map(read).collect::<Option<_>>()?;
    let span = spans.first()?;
    let text = heading.replace(topic_slot.unwrap_or("{topic}"), &shown.typed(span));
    let text = shown.names.iter().fold(text, |text, (slot, name)| text.replace(slot, &name.text));
    let text = (period == Some(None) && !lacks_its_topic).then_some(text);
    // With no name found, a word like `ledger-v2` in the story is likely to be what "it" means.
    let matters = |at: &usize| !span.contains(at) && (shown.names.is_empty() || !shown.message.is_story[*at]);
    let hides_a_name = shown.strange_identifiers.iter().any(matters);
    let is_whole = opinion.accounts_for_all_but(span) && !hides_a_name && !lacks_its_topic && period.is_some();
    let leaves_words = !is_whole || !opinion.left_over.is_empty();
    let (corrections, names, story) = (shown.corrections_outside(span), shown.names.clone(), shown.story());
    Some(Paraphrase { readings, text, corrections, names, story, odds: opinion.odds, leaves_words, is_whole })
}

/// How the grammar reads a heading with these names in its slots.
fn plain_reading(heading: &str, names: &[(&str, Subject)], earlier: &Earlier, has_topic: bool) -> Option<Reading> {
    let words = words::split(heading);
    let mention = |(at, word): (usize, &words::Word)| {
        let slot = heading.get(word.place.start.checked_sub(1)?..=word.place.end)?;
        let (_, subject) = names.iter().find(|(name, _)| *name == slot)?;
        Some(Mention { words: at..at + 1, subject: subject.clone() })
    };
    let mentions: Vec<Mention> = words.iter().enumerate().filter_map(mention).collect();
    clauses::read(&terms::read(&words, &mentions, &[]), earlier, if has_topic { Guess::Whole } else { Guess::None })
}
