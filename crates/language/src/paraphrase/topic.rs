//! Which words of a message are the technology or the topic that its heading is about.

use std::{cmp::Reverse, ops::Range};

use wherefore_english::classifier::Token;

use super::{CLASSIFIER, message::Shown};
use crate::{cue::Cue::*, grammar::EMPHASIS, lexicon::is_participle};

/// The tokens of the one word or name in the message that can be a technology.
pub fn name(shown: &Shown, heading: &str) -> Option<Range<usize>> {
    let message = &shown.message;
    let is_new = |at: usize| is_word(shown, at) && !CLASSIFIER.is_frame(heading, message.tokens[at].text());
    let is_strange = |at: usize| is_new(at) && message.cues[at].is_empty() && !is_participle(message.tokens[at].text());
    let is_proper = |at: usize| {
        let opens = at == 0 || shown.words[at - 1].is_punctuation();
        let is_marked = shown.words[at].is_quoted || shown.words[at].typed.contains(char::is_uppercase);
        let is_a_kind = message.cues[at].iter().any(|cue| cue.is_a_kind());
        is_new(at)
            && is_marked
            && !is_a_kind
            && (!opens || (is_strange(at) && !CLASSIFIER.is_familiar(message.tokens[at].text())))
    };
    let only = |mut runs: Vec<Range<usize>>| {
        runs.dedup_by_key(|run| shown.typed(run));
        <[_; 1]>::try_from(runs).ok().map(|[run]| run)
    };
    let proper = runs(shown, is_proper);
    let asked = proper.iter().filter(|run| !message.is_story[run.start]).cloned().collect();
    only(asked).or_else(|| only(proper)).or_else(|| only(runs(shown, is_strange)))
}

/// The tokens of the topic. `left_over` are those that nothing else accounts for.
pub fn span(shown: &Shown, heading: &str, left_over: &[usize]) -> Option<Range<usize>> {
    let message = &shown.message;
    let text = |at: usize| message.tokens[at].text();
    let is_new = |at: usize| at < message.tokens.len() && is_word(shown, at) && !CLASSIFIER.is_frame(heading, text(at));
    let joins = |at: usize| at > 0 && matches!(text(at), "per" | "of") && is_new(at - 1) && is_new(at + 1);
    let is_part = |at: usize| is_word(shown, at) && !message.has_any(at, &[During, Before, After, No, Not, Except]);
    let mut runs = runs(shown, |at| is_part(at) || joins(at));
    let weight = |run: &Range<usize>| {
        let new = run.clone().filter(|at| is_new(*at)).count();
        (left_over.iter().any(|at| run.contains(at) && message.cues[*at].is_empty()), new)
    };
    runs.sort_by_key(|run| Reverse(weight(run)));
    let run = match &runs[..] {
        [first, second, ..] if weight(first) == weight(second) => return None,
        [first, ..] if weight(first).1 > 0 => first,
        _ => return None,
    };
    // Only words that say how a value is asked for may be left off, since a broader topic is another one.
    let is_frame = |at: &usize| {
        message.has_any(*at, &[Policy, Value, Say, Govern, InForce, Former, Latest, Request, Decide, Depend, Status])
            || EMPHASIS.contains(&text(*at))
            || (*at > run.start && (is_participle(text(*at)) || text(*at) == "under"))
    };
    Some(run.clone().find(|at| !is_frame(at))?..run.clone().rfind(|at| !is_frame(at))? + 1)
}

fn is_word(shown: &Shown, at: usize) -> bool {
    matches!(shown.message.tokens[at], Token::Word(_)) && !shown.message.is_grammar(at)
}

fn runs(shown: &Shown, is_part: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let all: Vec<usize> = (0..shown.message.tokens.len()).collect();
    all.split(|at| !is_part(*at)).filter_map(|run| Some(*run.first()?..*run.last()? + 1)).collect()
}
