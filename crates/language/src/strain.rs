//! Readings that the words allow and that nobody meant. A few tools fit almost any sentence, once its other words are
//! taken for a topic or a story.

use wherefore_schema::Kind;

use crate::{
    clauses::Reading,
    cue::Cue::*,
    grammar::Parse,
    question::Question,
    subject::Form,
    terms::{Term, any},
};

/// More words than this are a sentence, and no topic.
const LONGEST_TOPIC: usize = 3;
/// What "how do I..." may ask of the graph.
const HOW_TO: &[&str] = &["onboarding", "owners", "experts", "on_call", "reviewers", "replace", "documents", "lookup"];

/// Whether the texts should answer in its place.
pub fn is_strained(reading: &Reading, question: &Question) -> bool {
    let terms = question.terms();
    let has_strange_words = terms.iter().any(Term::is_unknown);
    let asks_how = question.words.windows(3).any(|words| {
        words[0].plain == "how"
            && matches!(&*words[1].plain, "do" | "can" | "should")
            && matches!(&*words[2].plain, "i" | "we")
    });
    let is_strained = |parse: &Parse, is_dated: bool| {
        let tool = parse.call.tool.as_str();
        let is_of_a_page = parse.subject.as_ref().is_some_and(|subject| {
            let is_page = matches!(subject.form, Form::Title) && subject.fits(&[Kind::Document]);
            is_page && subject.text.split(' ').count() <= 2
        });
        match tool {
            _ if asks_how && has_strange_words && !HOW_TO.contains(&tool) => true,
            "search" => has_a_long_topic(parse) && !any(&terms, &[Search]),
            "changes" => !is_dated && (has_strange_words || !any(&terms, &[Change, Commit, Recent, Happen])),
            "why" if parse.call.role == "date" => {
                has_strange_words && !any(&terms, &[Decision, Decide, Choose]) && parse.is_topic
            }
            "lineage" => has_strange_words && is_of_a_page,
            _ => false,
        }
    };
    reading.questions.iter().any(|(parse, period)| is_strained(parse, period.is_some()))
}

pub fn has_a_long_topic(parse: &Parse) -> bool {
    let mut topics = ["topic", "text"].iter().filter_map(|name| parse.call.args.get(*name)?.as_str());
    parse.call.tool != "lookup" && topics.any(|topic| topic.split(' ').count() > LONGEST_TOPIC)
}
