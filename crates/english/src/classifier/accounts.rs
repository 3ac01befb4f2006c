//! Which words a heading accounts for: those that its phrasings ask with, and their synonyms.
//!
//! The network always has a nearest heading. This is what keeps "who owns the budget of A?" from becoming "who owns A?".

use std::collections::{BTreeMap, BTreeSet};

use super::{Message, Token, corpus::Phrasing, features::stem, hash};
use crate::{
    cue::Cue::{self, *},
    lexicon,
};

/// They make another question of most, so a heading accounts for them only if they are common in its phrasings.
const DECISIVE: &[Cue] = &[
    Not, No, Except, Outside, Former, Before, After, Count, When, Why, Tier, Transitive, OtherTeam, Most, Least,
    Latest, Both, Unowned, Departed, Rejected, Proposed, Deprecated, Superseded, Manager, Typed, Hops, Below,
];
/// One phrasing in this many makes a cue or a word common.
const COMMON: usize = 30;
/// A word that this many headings ask with belongs to none of them.
const GENERAL: usize = 6;

/// Whether the heading accounts for the token at `at`. `has` looks among the keys that [`learn`] gave.
pub fn covers(heading: &str, message: &Message, at: usize, has: &dyn Fn(u32) -> bool) -> bool {
    let Token::Word(word) = &message.tokens[at] else { return true };
    let cues = &message.cues[at];
    match () {
        _ if message.is_story[at] || message.has_any(at, Cue::IDLE) || message.has_any(at, &[Who]) => true,
        _ if lexicon::only_looks_back(word) && message.tokens.contains(&Token::Date) => true,
        // "When" asks for a date only where a verb follows.
        _ if word == "when" && message.tokens.get(at + 1).is_some_and(is_a_subject) && at > 2 => true,
        _ if cues.iter().any(|cue| has(hash(&[heading, "cue", cue.name()]))) => true,
        _ if message.has_any(at, DECISIVE) => {
            has(hash(&[heading, "twice", stem(word)])) && !message.has_any(at, &[Not, No, Tier, Except])
        }
        _ => has(hash(&[heading, "once", stem(word)])) || (cues.is_empty() && has(hash(&["general", stem(word)]))),
    }
}

/// Whether the word is of the vocabulary, and neither names a kind of thing nor sets a condition.
pub fn may_be_a_shade(message: &Message, at: usize) -> bool {
    let cues = &message.cues[at];
    let is_a_topic = at > 0 && message.has_any(at - 1, &[About]);
    !cues.is_empty() && !is_a_topic && !cues.iter().any(|cue| cue.is_a_kind() || DECISIVE.contains(cue))
}

fn is_a_subject(token: &Token) -> bool {
    token.is_name() || token.text().ends_with("ing") || matches!(token.text(), "i" | "we" | "it" | "they" | "the")
}

/// Whether the word is one that the heading's phrasings are often made of, and so no part of a topic.
pub fn is_frame(heading: &str, word: &str, has: &dyn Fn(u32) -> bool) -> bool {
    has(hash(&[heading, "twice", stem(word)]))
}

pub fn learn(phrasings: &[Phrasing]) -> BTreeSet<u32> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    let mut words: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    let mut cues: BTreeMap<(&str, Cue), usize> = BTreeMap::new();
    for phrasing in phrasings.iter().filter(|phrasing| !phrasing.headings.is_empty()) {
        let (class, message) = (phrasing.class.as_str(), &phrasing.message);
        let asking = || (0..message.tokens.len()).filter(|at| !message.is_story[*at] && !phrasing.topic.contains(at));
        *sizes.entry(class).or_default() += 1;
        for word in asking().map(|at| stem(message.tokens[at].text())).collect::<BTreeSet<_>>() {
            *words.entry((class, word)).or_default() += 1;
        }
        for cue in asking().flat_map(|at| &message.cues[at]).collect::<BTreeSet<_>>() {
            *cues.entry((class, *cue)).or_default() += 1;
        }
    }
    let mut keys = BTreeSet::new();
    let mut spread: BTreeMap<&str, usize> = BTreeMap::new();
    for ((class, word), count) in words {
        *spread.entry(word).or_default() += 1;
        keys.insert(hash(&[class, "once", word]));
        keys.extend((count > 1).then(|| hash(&[class, "twice", word])));
    }
    keys.extend(
        spread.into_iter().filter(|(_, headings)| *headings >= GENERAL).map(|(word, _)| hash(&["general", word])),
    );
    for ((class, cue), count) in cues {
        let needed = if DECISIVE.contains(&cue) { (sizes[class] / COMMON).max(3) } else { 2 };
        keys.extend((count >= needed).then(|| hash(&[class, "cue", cue.name()])));
    }
    keys
}
