//! The gist of a chatty message about owners, experts, dependencies or versions: "We're taking rates down for an hour.
//! Which services call it?"
//!
//! The grammar must account for every word. Here a few phrases say what is asked, the graph's names say of what, and
//! the other words are passed over. So its answer is only likely, and its finding nothing shows nothing.

mod calls;
mod intent;
mod message;
mod names;

use wherefore_store::View;

use self::{calls::Asked, message::Message, names::Names};
use crate::{
    Result,
    plan::{Part, Plan},
    question::Question,
};

/// A sentence this short that has no phrase of its own asks what the story left open: "Who is that?"
const LONGEST_ECHO: usize = 5;

pub fn read(view: &View, question: &Question) -> Result<Option<Plan>> {
    let message = Message::of(&question.words);
    let mut asking = message.asking();
    let is_echo =
        asking.last().is_some_and(|last| last.len() <= LONGEST_ECHO && intent::of(&message, last).next().is_none());
    asking.extend((is_echo && asking.len() == 1 && asking[0] != message.whole()).then(|| message.whole()));
    let is_ahead = question
        .periods
        .iter()
        .any(|(words, period)| period.is_ahead_of(view.now()) && asking.iter().any(|one| one.contains(&words.start)));
    if is_ahead || asking.iter().any(|sentence| intent::is_ruled_out(&message, sentence)) {
        return Ok(None);
    }
    let intents = asking.iter().flat_map(|sentence| intent::of(&message, sentence).map(move |found| (sentence, found)));
    let intents: Vec<_> = intents.collect();
    if intents.is_empty() {
        return Ok(None);
    }
    let names = Names::of(view, question, &message)?;
    let dates: Vec<_> = question.periods.iter().map(|(words, _)| words.clone()).collect();
    let version = names::version_in(&message, question.text);
    // "What breaks if it goes down? Who calls it?" asks one thing, and the last wording is the most precise.
    let is_precise = |intent: &intent::Intent| *intent == intent::Intent::Callers;
    let (precise, others): (Vec<_>, Vec<_>) =
        intents.into_iter().partition(|(sentence, (intent, _))| is_precise(intent) && **sentence != asking[0]);
    Ok(precise.into_iter().chain(others).find_map(|(sentence, (intent, phrase))| {
        let (sentence, version) = (sentence.clone(), version.clone());
        let period = question.periods.iter().find(|(words, _)| sentence.contains(&words.start));
        let call =
            Asked { message: &message, names: &names, sentence, intent, phrase, version, dates: &dates }.call()?;
        let when = period.map(|(_, period)| period.when(false, view.now()));
        Some(Plan { parts: vec![Part { call, ending: Default::default(), when }] })
    }))
}

/// The grammar reads "what breaks if it goes down?" as "what depends on it?", and a library's users stay up.
pub fn follow_calls_in_an_outage(plan: &mut Plan, question: &Question) {
    let message = Message::of(&question.words);
    let is_outage = || message.has("down|outage|offline|unavailable|call|calls|calling|callers", &message.whole());
    if let [Part { call, .. }] = &mut plan.parts[..]
        && call.tool == "impact"
        && is_outage()
    {
        call.args.entry("through").or_insert("runtime".into());
    }
}
