//! From a reading to a plan: the time that each of its questions is asked of.

use wherefore_schema::Time;

use super::{
    clauses::Reading,
    dates::Period,
    grammar::Parse,
    plan::{Part, Plan},
    question::Question,
};

/// Tools for which "on 3 May" means that day's events, not the state at its end.
const OF_EVENTS: &[&str] = &["incidents", "changes", "search", "pull_requests"];
/// Only a rota says anything about the future, and only a supposition may be set in it.
const OF_THE_FUTURE: &[&str] = &["on_call", "departure", "impact", "replace", "reviewers"];

/// `None` if it asks for a forecast.
pub fn plan(reading: &Reading, question: &Question, now: Time) -> Option<Plan> {
    let is_past = question.words.iter().any(|word| matches!(&*word.plain, "was" | "were" | "been"));
    let is_this_week = |Period { span, .. }: &Period| span.contains(now) && span.to.0 - span.from.0 == 7 * Time::DAY;
    let part = |(parse, period): &(Parse, Option<Period>)| {
        let tool = parse.call.tool.as_str();
        if period.is_some_and(|period| period.is_ahead_of(now)) && !OF_THE_FUTURE.contains(&tool) {
            return None;
        }
        // Whoever asks who is on call this week wants the shift that is running.
        let period = period.filter(|period| !(parse.call.role == "on_call" && is_this_week(period) && !is_past));
        let events = OF_EVENTS.contains(&tool) || (tool == "list" && parse.output.iter().all(|kind| kind.is_event()));
        let when = period.map(|period| period.when(events, now)).or(parse.when);
        Some(Part { call: parse.call.clone(), ending: parse.ending.clone(), when })
    };
    Some(Plan { parts: reading.questions.iter().map(part).collect::<Option<_>>()? })
}
