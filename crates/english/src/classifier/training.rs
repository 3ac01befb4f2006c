//! From phrasings to the bytes of a classifier. The same text always gives the same bytes.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Token, accounts,
    corpus::{self, Phrasing, STRANGE},
    features,
    model::{self, SCALE},
    network::{self, MEMBERS, Row, WIDTH},
};

use crate::lexicon;

const EPOCHS: usize = 14;
const RATE: f32 = 0.5;
const OUTPUT_RATE: f32 = 0.03;
/// The share of features that a step doesn't see, so that no single word carries a verdict.
const DROPPED: f32 = 0.3;
/// A feature of fewer phrasings than this only memorises them.
const RARE: usize = 3;
/// A word this frequent is spelled right.
const USUAL: usize = 40;

struct Example {
    features: Vec<usize>,
    /// The outputs that should be on: its class, and its headings.
    targets: Vec<usize>,
}

/// The error names the line that can't be read.
pub fn train(text: &str) -> Result<Vec<u8>, String> {
    let phrasings = corpus::read(text)?;
    let vocabulary = vocabulary(&phrasings);
    let hashed: Vec<Vec<u32>> =
        phrasings.iter().map(|phrasing| features::of(&phrasing.message, &|word| vocabulary.contains(word))).collect();
    let keys = common(hashed.iter().flatten().copied(), RARE);
    let classes = common(phrasings.iter().flat_map(|phrasing| phrasing.headings.iter().chain([&phrasing.class])), 1);

    let class = |name: &String| classes.binary_search(&name).unwrap_or_default();
    let example = |(phrasing, hashed): (&Phrasing, &Vec<u32>)| Example {
        features: hashed.iter().filter_map(|key| keys.binary_search(key).ok()).collect(),
        targets: phrasing
            .headings
            .iter()
            .map(|one| classes.len() + class(one))
            .chain([class(&phrasing.class)])
            .collect(),
    };
    let examples: Vec<Example> = phrasings.iter().zip(&hashed).map(example).collect();
    let members: [Learner; MEMBERS] =
        std::array::from_fn(|n| Learner::new(keys.len(), classes.len(), n).fit(&examples));
    let rows = (0..keys.len()).flat_map(|feature| members.iter().flat_map(move |member| member.features[feature]));

    let lines = |lines: Vec<&str>| lines.join("\n").into_bytes();
    Ok(model::pack([
        lines(classes.iter().map(|class| class.as_str()).collect()),
        lines(vocabulary.into_iter().collect()),
        keys.iter().flat_map(|key| key.to_le_bytes()).collect(),
        rows.map(|weight| (weight * SCALE).round() as i8 as u8).collect(),
        members.iter().flat_map(|member| &member.outputs).flatten().flat_map(|weight| weight.to_le_bytes()).collect(),
        accounts::learn(&phrasings).iter().flat_map(|key| key.to_le_bytes()).collect(),
    ]))
}

/// In order, those that come at least `least` times.
fn common<T: Ord>(all: impl Iterator<Item = T>, least: usize) -> Vec<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts.into_iter().filter(|(_, count)| *count >= least).map(|(one, _)| one).collect()
}

/// Words of one phrasing alone are left out, so that the network learns what unknown words are like. So are slips.
fn vocabulary(phrasings: &[Phrasing]) -> BTreeSet<&str> {
    let words = phrasings.iter().flat_map(|phrasing| {
        let tokens = phrasing.message.tokens.iter().enumerate().filter(|(at, _)| !phrasing.topic.contains(at));
        tokens.filter(|(_, token)| matches!(token, Token::Word(word) if word != STRANGE)).map(|(_, token)| token.text())
    });
    let usual = common(words.clone(), USUAL);
    let is_a_slip = |word: &str| {
        let is_meant = |meant: &&str| meant.get(..1) == word.get(..1) && lexicon::is_slip(word, meant);
        lexicon::cues(word).is_empty() && usual.binary_search(&word).is_err() && usual.iter().any(is_meant)
    };
    common(words, 2).into_iter().filter(|word| !is_a_slip(word)).collect()
}

struct Learner {
    features: Vec<Row>,
    /// Each class twice: as the one that is meant, and as one of several.
    outputs: Vec<Row>,
    seed: u64,
}

impl Learner {
    fn new(features: usize, classes: usize, member: usize) -> Learner {
        let seed = 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(member as u64 + 1);
        let mut learner = Learner { features: Vec::new(), outputs: Vec::new(), seed };
        learner.features = (0..features).map(|_| learner.noise(0.05)).collect();
        learner.outputs = (0..2 * classes).map(|_| learner.noise(0.3)).collect();
        learner
    }

    /// From 0 up to 1, by xorshift.
    fn random(&mut self) -> f32 {
        self.seed ^= self.seed << 13;
        self.seed ^= self.seed >> 7;
        self.seed ^= self.seed << 17;
        (self.seed >> 40) as f32 / (1 << 24) as f32
    }

    fn noise(&mut self, size: f32) -> Row {
        std::array::from_fn(|_| (2.0 * self.random() - 1.0) * size)
    }

    fn fit(mut self, examples: &[Example]) -> Learner {
        let mut examples: Vec<&Example> = examples.iter().collect();
        for epoch in 0..EPOCHS {
            for at in 1..examples.len() {
                examples.swap(at, (self.random() * (at + 1) as f32) as usize);
            }
            let pace = 1.0 - epoch as f32 / EPOCHS as f32;
            examples.iter().for_each(|example| self.step(example, pace));
        }
        self
    }

    fn step(&mut self, example: &Example, pace: f32) {
        let seen: Vec<usize> = example.features.iter().copied().filter(|_| self.random() >= DROPPED).collect();
        let share = network::share(example.features.len()) / (1.0 - DROPPED);
        let mut sum = [0.0; WIDTH];
        seen.iter().for_each(|feature| network::add(&mut sum, &self.features[*feature], share));
        let hidden = network::activate(sum);

        let mut errors: Vec<f32> = self.outputs.iter().map(|output| network::dot(output, &hidden)).collect();
        network::probabilities(&mut errors, self.outputs.len() / 2);
        example.targets.iter().for_each(|target| errors[*target] -= 1.0);

        let mut blame = [0.0; WIDTH];
        for (output, error) in self.outputs.iter_mut().zip(errors).filter(|(_, error)| error.abs() > 1e-4) {
            network::add(&mut blame, output, error);
            network::add(output, &hidden, -error * OUTPUT_RATE * pace);
        }
        blame.iter_mut().zip(sum).filter(|(_, unit)| *unit <= 0.0).for_each(|(blame, _)| *blame = 0.0);
        seen.iter().for_each(|feature| network::add(&mut self.features[*feature], &blame, -share * RATE * pace));
    }
}
