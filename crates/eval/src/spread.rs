//! Several runs of one key. A model is sampled, so one run says little.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Score, Tally};

#[derive(Clone, Debug, Serialize)]
pub struct Spread {
    pub runs: Vec<Tally>,
    pub right: Range,
    pub wrong: Range,
    /// The cases that were right in some runs only, with in how many.
    pub unsteady: BTreeMap<String, usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Range {
    pub least: usize,
    pub mean: f64,
    pub most: usize,
}

impl Spread {
    pub fn of(scores: &[Score]) -> Spread {
        let runs: Vec<Tally> = scores.iter().map(|score| score.all).collect();
        let range = |count: fn(&Tally) -> usize| Range {
            least: runs.iter().map(count).min().unwrap_or_default(),
            mean: runs.iter().map(count).sum::<usize>() as f64 / runs.len().max(1) as f64,
            most: runs.iter().map(count).max().unwrap_or_default(),
        };
        let mut unsteady = BTreeMap::new();
        for miss in scores.iter().flat_map(|score| &score.misses) {
            let right: &mut usize = unsteady.entry(miss.id.clone()).or_insert(runs.len());
            *right = right.saturating_sub(1);
        }
        unsteady.retain(|_, right| *right > 0);
        Spread { right: range(|run| run.right), wrong: range(|run| run.wrong), unsteady, runs }
    }
}
