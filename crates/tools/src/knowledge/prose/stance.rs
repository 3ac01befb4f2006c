//! Whether a sentence chooses a thing, gives it up, or only names it. When in doubt, it only names it.
//!
//! Every word here is a stem, as [`Words`] holds them.

use wherefore_schema::text;

use super::{Window, Words};
use crate::typed::choices;

choices! {
    pub enum Stance {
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
pub fn stance(Words(words): &Words, window: Window) -> Stance {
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
            "with" | "by" if any(&["replac"], earlier) && is_object => Stance::Chooses,
            "favour" | "favor" if is_object || between.len() == 1 => Stance::Chooses,
            "to" if any(MOVING, earlier) && is_object && !any(NEGATING, earlier) => Stance::Chooses,
            "from" if any(MOVING, earlier) && is_object => Stance::GivesUp,
            word if among(BREAKING, word) => Stance::Names,
            word if among(PASSING_OVER, word) => Stance::PassesOver,
            word if among(NEGATING, word) && is_object => Stance::PassesOver,
            word if among(GIVING_UP, word) && is_object && !any(NEGATING, last(earlier, 3)) => Stance::GivesUp,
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

/// Whether a sentence says, in so many words, that a choice was made.
pub fn chooses(Words(words): &Words) -> bool {
    let announces = |pair: &[String]| among(&["we"], &pair[0]) && among(&["will", "shall", "ll"], &pair[1]);
    (words.windows(2).any(announces) || any(&["chose", "chosen", "decid", "agre", "opt"], words))
        && !any(HEDGING, words)
}

/// Whether a sentence says why.
pub fn gives_reason(Words(words): &Words) -> bool {
    let is_pair = |pair: &[String]| {
        matches!((&*pair[0], &*pair[1]), ("so", "that") | ("due", "to") | ("in", "order") | ("reason", "is" | "are"))
    };
    any(&["becaus", "rational"], words) || words.windows(2).any(is_pair)
}

/// Whether a heading is over options, history or open questions, where nothing is decided.
pub fn is_set_aside(heading: &str) -> bool {
    #[rustfmt::skip]
    const HEADINGS: &[&str] = &[
        "option", "altern", "reject", "pros", "cons", "con", "consid", "comparison", "prior", "previous", "histori",
        "changelog", "question", "futur", "defer", "refer", "exampl", "drawback",
    ];
    let Words(words) = Words::of(heading);
    any(HEADINGS, &words) && !any(&["chosen", "select", "outcom"], &words)
}

/// How outright a sentence speaks of a cause, if it does: 0 is the most.
pub fn blames(Words(words): &Words) -> Option<usize> {
    let has_pair = |pairs: &[(&str, &str)]| words.windows(2).any(|pair| pairs.contains(&(&pair[0], &pair[1])));
    let ranks = [
        has_pair(&[("root", "caus"), ("caus", "was")]) || any(&["culprit"], words),
        has_pair(&[("caus", "by"), ("trigger", "by"), ("result", "of"), ("turn", "out")]),
        has_pair(&[("due", "to"), ("led", "to"), ("result", "in"), ("result", "from")]) || any(&["caus"], words),
        any(&["becaus"], words),
    ];
    let is_doubted = any(HEDGING, words) || any(&["unknown", "unclear", "suspect"], words);
    Some(ranks.into_iter().position(|holds| holds)? + if is_doubted { ranks.len() } else { 0 })
}

/// Whether a stem is a verb of choosing, moving or giving up.
pub fn is_deciding_verb(stem: &str) -> bool {
    [CHOOSING, GIVING_UP, MOVING].iter().any(|list| among(list, stem))
}
