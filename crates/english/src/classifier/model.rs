//! A trained classifier, read in place from its bytes so that starting costs nothing.

use std::ops::Range;

use super::{
    Message, accounts,
    corpus::{OTHER, SEVERAL, UNANSWERABLE},
    features,
    network::{self, MEMBERS, Row, WIDTH},
};
use crate::lexicon;

/// A feature's weights are stored as whole multiples of its inverse.
pub const SCALE: f32 = 32.0;
/// At these odds, one word of the vocabulary may be used in a sense of its own: "which team does Ada hang out in?"
const BEYOND_DOUBT: f32 = 0.99;
const SECTIONS: usize = 6;

pub fn pack(sections: [Vec<u8>; SECTIONS]) -> Vec<u8> {
    sections
        .iter()
        .flat_map(|section| (section.len() as u32).to_le_bytes().into_iter().chain(section.iter().copied()))
        .collect()
}

pub struct Classifier<'a> {
    classes: Vec<&'a str>,
    vocabulary: Vec<&'a str>,
    keys: &'a [[u8; 4]],
    features: &'a [[u8; WIDTH]],
    outputs: Vec<Row>,
    accounts: &'a [[u8; 4]],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict<'a> {
    /// The headings that are asked: mostly one.
    Asks(Vec<&'a str>),
    /// A question with more to it than any heading has.
    Other,
    Unanswerable,
}

#[derive(Clone, Debug)]
pub struct Opinion<'a> {
    pub verdict: Verdict<'a>,
    /// From 0 to 1.
    pub odds: f32,
    /// The tokens that phrasings of these headings never ask with.
    pub left_over: Vec<usize>,
    /// The one of those that may be passed over.
    shade: Option<usize>,
}

impl Opinion<'_> {
    pub fn accounts_for_all_but(&self, topic: &Range<usize>) -> bool {
        self.left_over.iter().all(|at| topic.contains(at) || (self.shade == Some(*at) && topic.is_empty()))
    }
}

fn find(keys: &[[u8; 4]], key: u32) -> Option<usize> {
    keys.binary_search_by_key(&key, |bytes| u32::from_le_bytes(*bytes)).ok()
}

impl<'a> Classifier<'a> {
    /// `None` unless the bytes are those of [`super::train`].
    pub fn read(mut bytes: &'a [u8]) -> Option<Classifier<'a>> {
        let mut section = || {
            let (length, rest) = bytes.split_first_chunk()?;
            let (section, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            bytes = rest;
            Some(section)
        };
        let lines = |section: &'a [u8]| Some(str::from_utf8(section).ok()?.split('\n').collect());
        let row = |bytes: &[u8; 4 * WIDTH]| std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at]));
        Some(Classifier {
            classes: lines(section()?)?,
            vocabulary: lines(section()?)?,
            keys: section()?.as_chunks().0,
            features: section()?.as_chunks().0,
            outputs: section()?.as_chunks().0.iter().map(row).collect(),
            accounts: section()?.as_chunks().0,
        })
    }

    pub fn headings(&self) -> impl Iterator<Item = &'a str> {
        self.classes.iter().copied().filter(|class| ![SEVERAL, OTHER, UNANSWERABLE].contains(class))
    }

    pub fn is_familiar(&self, word: &str) -> bool {
        self.vocabulary.binary_search(&word).is_ok()
    }

    /// The word of the phrasings that an unfamiliar one is a slip of the fingers for.
    pub fn corrected(&self, word: &str) -> Option<&'a str> {
        let near = self.vocabulary.iter().filter(|known| known.as_bytes().first() == word.as_bytes().first());
        near.copied().filter(|known| lexicon::is_slip(word, known)).min_by_key(|known| lexicon::cues(known).is_empty())
    }

    /// Whether the word is one that the heading is often asked with, and so no part of its topic.
    pub fn is_frame(&self, heading: &str, word: &str) -> bool {
        accounts::is_frame(heading, word, &|key| find(self.accounts, key).is_some())
    }

    pub fn opinion(&self, message: &Message) -> Opinion<'a> {
        let odds = self.odds(message);
        let (rivals, alone) = odds.split_at(self.classes.len());
        let best = (0..rivals.len()).max_by(|one, other| rivals[*one].total_cmp(&rivals[*other])).unwrap_or_default();
        let class = self.classes[best];
        let (headings, odds) = match class {
            OTHER | UNANSWERABLE => {
                let verdict = if class == OTHER { Verdict::Other } else { Verdict::Unanswerable };
                return Opinion { verdict, odds: rivals[best], left_over: Vec::new(), shade: None };
            }
            SEVERAL => {
                let asked = self.classes.iter().zip(alone).filter(|(_, odds)| **odds > 0.5).map(|(class, _)| *class);
                let asked: Vec<&str> = asked.collect();
                let least_sure = alone.iter().map(|odds| odds.max(1.0 - odds)).fold(rivals[best], f32::min);
                let odds = if asked.len() > 1 { least_sure } else { 0.0 };
                (asked, odds)
            }
            heading => (vec![heading], rivals[best]),
        };
        let has = |key| find(self.accounts, key).is_some();
        let is_covered =
            |at: &usize| headings.iter().chain([&class]).any(|one| accounts::covers(one, message, *at, &has));
        let left_over: Vec<usize> = (0..message.tokens.len()).filter(|at| !is_covered(at)).collect();
        let shade = left_over.iter().copied().find(|at| odds >= BEYOND_DOUBT && accounts::may_be_a_shade(message, *at));
        Opinion { verdict: Verdict::Asks(headings), odds, left_over, shade }
    }

    fn odds(&self, message: &Message) -> Vec<f32> {
        let hashed = features::of(message, &|word| self.is_familiar(word));
        let known: Vec<usize> = hashed.into_iter().filter_map(|key| find(self.keys, key)).collect();
        let mut mean = vec![0.0; 2 * self.classes.len()];
        for (member, outputs) in self.outputs.chunks(mean.len()).enumerate() {
            let mut sum = [0.0; WIDTH];
            for feature in &known {
                let row = self.features[feature * MEMBERS + member].map(|weight| f32::from(weight as i8));
                network::add(&mut sum, &row, network::share(known.len()) / SCALE);
            }
            let hidden = network::activate(sum);
            let mut scores: Vec<f32> = outputs.iter().map(|output| network::dot(output, &hidden)).collect();
            network::probabilities(&mut scores, self.classes.len());
            mean.iter_mut().zip(scores).for_each(|(mean, odds)| *mean += odds / MEMBERS as f32);
        }
        mean
    }
}
