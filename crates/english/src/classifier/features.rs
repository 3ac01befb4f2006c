//! What the network is told about a message: its words and cues, alone, in sequence, and by their side of the first name.

use super::{Message, Token, hash};
use crate::{cue::Cue, lexicon};

/// Crude, since it need only bring a word's forms together.
pub fn stem(word: &str) -> &str {
    let bare = ["ing", "ed", "s"].iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
    let bare = bare.unwrap_or(word);
    bare.strip_suffix(['e', 'y', 'i']).filter(|stem| stem.len() > 2).unwrap_or(bare)
}

/// `is_familiar` is true of the words that phrasings use. The others are all alike to the network, but for their cues.
pub fn of(message: &Message, is_familiar: &dyn Fn(&str) -> bool) -> Vec<u32> {
    let words: Vec<&str> = (0..message.tokens.len())
        .map(|at| match &message.tokens[at] {
            Token::Word(word) if !is_familiar(word) => message.cues[at].first().map_or("<unknown>", |cue| cue.name()),
            token => token.text(),
        })
        .collect();
    let first_name = message.tokens.iter().position(Token::is_name);
    let side = |at: usize| first_name.map_or("", |name| if at < name { "before" } else { "after" });
    let zone = |at: usize| if message.is_story[at] { "story" } else { "asks" };

    let names: Vec<&str> = message.tokens.iter().filter(|token| token.is_name()).map(Token::text).collect();
    let mut features = vec![hash(&[&["names"], &names[..]].concat())];
    for (at, word) in words.iter().enumerate() {
        features.extend([
            hash(&["stem", stem(word)]),
            hash(&["word", word, zone(at)]),
            hash(&["side", stem(word), side(at)]),
        ]);
    }
    let plain: Vec<&str> = words.iter().copied().filter(|word| !matches!(*word, "the" | "a" | "an")).collect();
    let framed = [&["^"], &plain[..], &["$"]].concat();
    features.extend(framed.windows(2).map(|pair| hash(&["pair", pair[0], pair[1]])));
    features.extend(framed.windows(3).filter(|run| run.iter().any(|word| word.starts_with('{'))).map(hash));

    // The message's outline: its names, its telling phrases by their cues, and the words that give voice and direction.
    let mut outline: Vec<Vec<&str>> = Vec::new();
    for phrase in &message.phrases {
        let at = phrase.start;
        let cues = message.cues[at].iter().filter(|cue| !matches!(cue, Cue::Glue | Cue::Light)).map(|cue| cue.name());
        let mut cues: Vec<&str> = cues.collect();
        let voice = if words[phrase.clone()].iter().any(|word| lexicon::is_participle(word)) { "done" } else { "does" };
        for cue in &cues {
            features.extend([hash(&["cue", cue]), hash(&["cue", cue, zone(at)]), hash(&["cue", cue, side(at), voice])]);
        }
        let last = words[phrase.end - 1];
        if cues.is_empty()
            && (!matches!(message.tokens[at], Token::Word(_)) || matches!(last, "by" | "of" | "'s" | "<unknown>"))
        {
            cues.push(last);
        }
        outline.extend((!cues.is_empty()).then_some(cues));
        outline.extend(phrase.clone().skip(1).filter(|at| message.tokens[*at].is_name()).map(|at| vec![words[at]]));
    }
    for (at, cues) in outline.iter().enumerate() {
        for (gap, later) in ["next", "near", "near"].iter().zip(&outline[at + 1..]) {
            features.extend(cues.iter().flat_map(|one| later.iter().map(move |other| hash(&[gap, one, other]))));
        }
    }
    features.extend(outline.windows(3).map(|run| hash(&["run", run[0][0], run[1][0], run[2][0]])));
    features.sort_unstable();
    features.dedup();
    features
}
