//! What a sentence or heading is for: choosing, giving a reason, naming a cause, or setting something aside.
//!
//! Every word here is a stem, as [`Words`] holds them.

use wherefore_schema::stance::{self, Stance};

use super::{Window, Words};

fn any(list: &[&str], words: &[String]) -> bool {
    words.iter().any(|word| list.contains(&word.as_str()))
}

fn is_hedged(words: &[String]) -> bool {
    words.iter().any(|word| stance::is_hedging(word))
}

/// What a sentence or title makes of the words in a window.
pub fn stance(Words(words): &Words, window: Window) -> Stance {
    stance::towards(words, window.start..window.end)
}

/// Whether a sentence says, in so many words, that a choice was made.
pub fn chooses(Words(words): &Words) -> bool {
    let announces = |pair: &[String]| pair[0] == "we" && any(&["will", "shall", "ll"], &pair[1..]);
    (words.windows(2).any(announces) || any(&["chose", "chosen", "decid", "agre", "opt"], words)) && !is_hedged(words)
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
    let is_doubted = is_hedged(words) || any(&["unknown", "unclear", "suspect"], words);
    Some(ranks.into_iter().position(|holds| holds)? + if is_doubted { ranks.len() } else { 0 })
}
