//! The terms that were asked for, and where they stand in a text.

use wherefore_schema::text;

use super::plain;
use crate::{Error, Result};

const MOST_TERMS: usize = 32;
/// Things that engineers call by two names.
#[rustfmt::skip]
const NICKNAMES: &[[&str; 2]] = &[
    ["postgres", "postgresql"], ["k8s", "kubernetes"], ["mongo", "mongodb"], ["js", "javascript"], ["ts", "typescript"],
    ["node", "nodejs"], ["react", "reactjs"], ["vue", "vuejs"], ["dynamo", "dynamodb"], ["rabbit", "rabbitmq"],
    ["otel", "opentelemetry"], ["db", "database"], ["repo", "repository"], ["config", "configuration"],
];

/// The stems of all a text's words, stop words too, without markup or links' addresses.
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(text: &str) -> Words {
        Words(wherefore_schema::stance::stems(&plain(text)))
    }

    pub fn has(&self, stem: &str) -> bool {
        self.0.iter().any(|word| word == stem)
    }

    /// How many are not stop words.
    pub fn content(&self) -> usize {
        self.0.iter().filter(|word| !text::is_stop_word(word)).count()
    }
}

/// The tightest run of words that holds all the terms.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub start: usize,
    pub end: usize,
    /// The words in it that are neither terms nor stop words. None makes it a phrase.
    pub others: usize,
}

/// Distinct tokens, in the order given.
#[derive(Clone, Debug)]
pub struct Terms(pub Vec<String>);

impl Terms {
    pub fn of(text: &str) -> Terms {
        let mut tokens: Vec<String> = Vec::new();
        for token in text::tokens(text) {
            if !tokens.contains(&token) {
                tokens.push(token);
            }
            if tokens.len() > MOST_TERMS {
                break;
            }
        }
        Terms(tokens)
    }

    /// The terms of an argument, which must have some.
    pub fn asked(argument: &str, text: &str) -> Result<Terms> {
        match Terms::of(text) {
            Terms(tokens) if tokens.is_empty() => {
                Err(Error::BadArguments(format!("{argument} has no word to look for; give a name or a key term")))
            }
            Terms(tokens) if tokens.len() > MOST_TERMS => {
                Err(Error::BadArguments(format!("{argument} has over {MOST_TERMS} words; give only the key terms")))
            }
            terms => Ok(terms),
        }
    }

    /// These, and these with one term in its other name.
    pub fn spellings(&self) -> Vec<Terms> {
        let mut found = vec![self.clone()];
        for [one, other] in NICKNAMES.iter().map(|pair| pair.map(text::stem)) {
            for (from, to) in [(&one, &other), (&other, &one)] {
                if self.0.contains(from) && !self.0.contains(to) {
                    found.push(Terms(self.0.iter().map(|term| if term == from { to } else { term }.clone()).collect()));
                }
            }
        }
        found
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Those that some words lack.
    pub fn beyond(&self, words: &Words) -> Terms {
        Terms(self.0.iter().filter(|term| !words.has(term)).cloned().collect())
    }

    pub fn found_in(&self, words: &Words) -> usize {
        self.0.iter().filter(|term| words.has(term)).count()
    }

    pub fn window(&self, Words(words): &Words) -> Option<Window> {
        let mut last_seen: Vec<Option<usize>> = vec![None; self.0.len()];
        let mut best: Option<Window> = None;
        for (place, word) in words.iter().enumerate() {
            let Some(term) = self.0.iter().position(|term| term == word) else { continue };
            last_seen[term] = Some(place);
            let Some(start) = last_seen.iter().copied().min().flatten() else { continue };
            let is_other = |word: &&String| !text::is_stop_word(word) && !self.0.contains(word);
            let window = Window { start, end: place + 1, others: words[start..place].iter().filter(is_other).count() };
            if best.is_none_or(|best| window.others < best.others) {
                best = Some(window);
            }
        }
        best
    }

    /// The window, if the terms stand close enough together to be about one thing.
    pub fn close(&self, words: &Words) -> Option<Window> {
        self.window(words).filter(|window| window.others <= self.count() + 1)
    }
}
