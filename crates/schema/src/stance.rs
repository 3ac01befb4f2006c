//! Whether a sentence chooses a thing, gives it up, or only names it. When in doubt, it only names it.
//!
//! Every word here is a stem, as [`stems`] gives them.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{id::spelled, text};

spelled! {
    Stance {
        /// "We will use X."
        Chooses = "chooses",
        /// "We will use Y for X." "X must be kept for a year."
        Rules = "rules",
        /// "Migrate from X to Y."
        GivesUp = "gives_up",
        /// "Y rather than X." "X was rejected."
        PassesOver = "passes_over",
        /// Nothing shows what it makes of X.
        Names = "names",
    }
}

#[rustfmt::skip]
const CHOOSING: &[&str] = &[
    "use", "adopt", "choos", "chose", "chosen", "select", "pick", "prefer", "standardis", "standard", "introduc",
    "keep", "retain", "implement", "recommend", "propos", "opt", "settl", "decid", "agre", "go", "went",
];
#[rustfmt::skip]
const GIVING_UP: &[&str] = &[
    "replac", "drop", "remov", "retir", "deprec", "stop", "decommiss", "abandon", "away", "off", "sunset", "discontinu",
];
#[rustfmt::skip]
const PASSING_OVER: &[&str] = &[
    "instead", "rather", "than", "over", "unlik", "reject", "against", "consid", "evalu", "compar", "discard",
    "dismiss", "altern", "avoid", "without", "favour", "favor",
];
const NEGATING: &[&str] = &["not", "no", "never", "t", "neither", "nor", "cannot", "longer"];
const MOVING: &[&str] = &["migrat", "move", "switch", "transit", "upgrad", "chang", "port"];
/// After one of these, a verb that came before says nothing about what follows.
const BREAKING: &[&str] = &["becaus", "sinc", "which", "but", "although", "though", "while", "wherea", "if", "so"];
const REQUIRING: &[&str] = &["will", "shall", "must", "should"];
const HEDGING: &[&str] = &["could", "would", "might", "may", "whether"];

/// The stems of all a text's words, with its stop words as they are.
pub fn stems(text: &str) -> Vec<String> {
    text::words(text).into_iter().map(|word| if text::is_stop_word(&word) { word } else { text::stem(&word) }).collect()
}

/// Whether a stem makes what follows it a possibility only.
pub fn is_hedging(stem: &str) -> bool {
    among(HEDGING, stem)
}

fn among(list: &[&str], word: &str) -> bool {
    list.contains(&word)
}

fn any(list: &[&str], words: &[String]) -> bool {
    words.iter().any(|word| among(list, word))
}

fn content(words: &[String]) -> usize {
    words.iter().filter(|word| !text::is_stop_word(word)).count()
}

fn last(words: &[String], n: usize) -> &[String] {
    &words[words.len().saturating_sub(n)..]
}

/// What a sentence or title makes of the words in a window. The nearest verb before them decides.
pub fn towards(words: &[String], window: Range<usize>) -> Stance {
    let (before, after) = (&words[..window.start], &words[window.end..]);
    let next = &after[..after.len().min(4)];
    let is_passive = any(&["is", "are", "was", "were", "be", "been"], next);
    if is_passive && any(&["reject", "discard", "dismiss", "rule", "consid", "evalu"], next) {
        return Stance::PassesOver;
    }
    for (place, word) in before.iter().enumerate().rev() {
        let (earlier, between) = (&before[..place], &before[place + 1..]);
        let between = between.strip_prefix(&["usag".into(), "of".into()]).unwrap_or(between);
        let is_object = content(between) <= 3 && !any(&["for", "in", "as", "of", "by"], between);
        return match word.as_str() {
            "with" | "by" if any(&["replac"], earlier) && is_object => {
                unless_doubted(Stance::Chooses, earlier, &["replac"])
            }
            "favour" | "favor" if is_object || between.len() == 1 => Stance::Chooses,
            "to" if any(MOVING, earlier) && is_object => unless_doubted(Stance::Chooses, earlier, MOVING),
            "from" if any(MOVING, earlier) && is_object => unless_doubted(Stance::GivesUp, earlier, MOVING),
            word if among(BREAKING, word) => Stance::Names,
            word if among(PASSING_OVER, word) => Stance::PassesOver,
            word if among(NEGATING, word) && is_object => Stance::PassesOver,
            word if among(GIVING_UP, word) && is_object => {
                unless_doubted(Stance::GivesUp, &before[..=place], GIVING_UP)
            }
            word if among(CHOOSING, word) => chosen(earlier, between, is_object),
            _ => continue,
        };
    }
    match content(before) <= 2 {
        true if is_passive && any(GIVING_UP, next) && !any(NEGATING, next) => Stance::GivesUp,
        true if any(NEGATING, next) || any(HEDGING, next) => Stance::Names,
        true if is_passive && any(CHOOSING, next) => Stance::Chooses,
        true if any(REQUIRING, next) => Stance::Rules,
        _ if any(REQUIRING, before) && !any(NEGATING, before) && content(before) <= 4 => Stance::Rules,
        _ => Stance::Names,
    }
}

/// "We will not replace X with Y" and "we could drop X" decide nothing. The verb is the last of `verbs` in `words`.
fn unless_doubted(stance: Stance, words: &[String], verbs: &[&str]) -> Stance {
    let near = last(&words[..words.iter().rposition(|word| among(verbs, word)).unwrap_or(0)], 3);
    if any(NEGATING, near) || any(HEDGING, near) { Stance::Names } else { stance }
}

/// The stance of a choosing verb, given the words before it and those between it and the terms.
fn chosen(earlier: &[String], between: &[String], is_object: bool) -> Stance {
    let near = last(earlier, 3);
    if any(HEDGING, near) {
        Stance::Names
    } else if any(GIVING_UP, last(earlier, 1)) || any(&["longer"], near) {
        if is_object { Stance::GivesUp } else { Stance::Rules }
    } else if any(NEGATING, near) || any(PASSING_OVER, last(earlier, 2)) {
        if is_object { Stance::PassesOver } else { Stance::Rules }
    } else if is_object {
        Stance::Chooses
    } else if any(&["for", "as", "to"], last(between, 3)) {
        Stance::Rules
    } else {
        Stance::Names
    }
}

/// Whether a stem is a verb of choosing, moving or giving up.
pub fn is_deciding_verb(stem: &str) -> bool {
    [CHOOSING, GIVING_UP, MOVING].iter().any(|list| among(list, stem))
}
