//! From words and phrases to cues. The vocabulary is in `vocabulary/`, in a format that the build script describes.
//!
//! A word also matches its inflections, but a plural that is listed alone has only its own cues.

mod forms;
mod table;

use std::sync::LazyLock;

pub use forms::{is_participle, is_slip};
use table::Beginning;

use crate::cue::Cue;

/// Stands for a name among the words given to [`longest`].
pub const NAME: &str = "_";

/// The longest phrase that `words` begin with: how many words it takes, and its cues.
pub fn longest(words: &[&str]) -> Option<(usize, Vec<Cue>)> {
    beginnings(words).pop()
}

/// All the words as phrases, as few as can be. An unknown word is a phrase with no cues.
pub fn phrases(words: &[&str]) -> Vec<(usize, Vec<Cue>)> {
    // From each word on: the cost of the best division, and its first phrase.
    let mut best = vec![(0, 0, Vec::new()); words.len() + 1];
    for at in (0..words.len()).rev() {
        let unknown = (best[at + 1].0 + 30, 1, Vec::new());
        // Where two phrases overlap, the word goes to the one that means something.
        let cost = |length: usize, cues: &[Cue]| {
            10 + usize::from(length > 1 && cues.iter().any(|cue| matches!(cue, Cue::Glue | Cue::Light)))
        };
        let known = beginnings(&words[at..])
            .into_iter()
            .rev()
            .map(|(length, cues)| (best[at + length].0 + cost(length, &cues), length, cues));
        best[at] = known.min_by_key(|(cost, ..)| *cost).unwrap_or(unknown);
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let (_, length, cues) = std::mem::take(&mut best[at]);
        found.push((length, cues));
        at += length;
    }
    found
}

/// The phrases that `words` begin with, shortest first.
fn beginnings(words: &[&str]) -> Vec<(usize, Vec<Cue>)> {
    let (mut nodes, mut found) = (vec![Beginning::empty()], Vec::new());
    for (at, word) in words.iter().enumerate() {
        let mut forms = forms::bases(word);
        if at > 0 && matches!(*word, "it" | "them" | "this" | "that") {
            forms.push(NAME.into());
        }
        nodes = nodes.iter().flat_map(|node| forms.iter().filter_map(|form| node.then(form))).collect();
        if nodes.is_empty() {
            break;
        }
        let as_written =
            (at == 0).then(|| Beginning::empty().then(word)).flatten().filter(|node| !node.cues().is_empty());
        let mut cues: Vec<Cue> = nodes.iter().flat_map(|node| node.cues().iter().copied()).collect();
        let is_verb_form = at == 0 && !word.ends_with('s');
        cues.retain(|cue| match as_written {
            Some(node) if node.cues().contains(cue) => true,
            Some(_) if !is_verb_form || matches!(cue, Cue::Glue | Cue::Light | Cue::Request) => false,
            // "Filed" is no file.
            _ => {
                !is_verb_form || (!cue.is_a_kind() && !matches!(cue, Cue::When | Cue::Why | Cue::Attribute | Cue::Tier))
            }
        });
        if !cues.is_empty() {
            found.push((at + 1, cues));
        }
    }
    if found.is_empty() && words.first().is_some_and(|word| is_adverb(word)) {
        found.push((1, vec![Cue::Light]));
    }
    found
}

/// Adverbs of manner and attitude leave a question as it is; those of time and frequency don't.
fn is_adverb(word: &str) -> bool {
    ["ally", "ively", "ably", "ously", "fully", "edly", "ingly", "ately"].iter().any(|end| word.ends_with(end))
        && word.len() > 7
        && !matches!(word, "annually" | "financially" | "physically" | "legally" | "privately" | "geographically")
}

pub fn cues(word: &str) -> Vec<Cue> {
    longest(&[word]).map(|(_, cues)| cues).unwrap_or_default()
}

/// Beside a date, such a word says only that the date is past: "owner history, 3 March".
pub fn only_looks_back(word: &str) -> bool {
    matches!(word, "history" | "historic" | "historical" | "past")
}

/// Whether a remark after a question says what the question was about: "I mean the budget".
pub fn clarifies(words: &[&str]) -> bool {
    words.windows(2).any(|pair| matches!(pair, ["i", "mean"] | ["asking" | "talking", "about"] | ["go", "by"]))
}

/// Whether the words are all vocabulary.
pub fn covers(mut words: &[&str]) -> bool {
    while let Some((length, _)) = longest(words) {
        words = &words[length..];
    }
    words.is_empty()
}

/// The word that an unknown one is a slip of the fingers for.
pub fn corrected(word: &str) -> Option<String> {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut words: Vec<&str> = table::phrases().flat_map(|phrase| phrase.split(' ').take(2)).collect();
        words.sort_unstable();
        words.dedup();
        words
    });
    let inflected = |base: &str| {
        let stem = base.trim_end_matches('e');
        let plural = base.strip_suffix('y').map_or(format!("{base}s"), |stem| format!("{stem}ies"));
        [base.to_owned(), plural, format!("{stem}ed"), format!("{stem}ing")]
    };
    let near = WORDS.iter().filter(|known| known.len() > 1 && known.as_bytes().first() == word.as_bytes().first());
    let slips =
        near.flat_map(|known| inflected(known).into_iter().enumerate()).filter(|(_, form)| forms::is_slip(word, form));
    // Of two corrections, the one that means something is likelier to be what a question turns on.
    slips.min_by_key(|(inflection, form)| (cues(form) == [Cue::Light], *inflection)).map(|(_, form)| form)
}
