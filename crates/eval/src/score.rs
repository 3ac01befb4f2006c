//! Verdicts, counted.

use std::collections::BTreeMap;

use serde::Serialize;
use wherefore_ask::{Answer, llm::Planner};

use crate::{Case, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub cases: usize,
    pub right: usize,
    pub declined: usize,
    pub uncited: usize,
    pub wrong: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Miss {
    pub id: String,
    pub question: String,
    pub verdict: Verdict,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Score {
    #[serde(flatten)]
    pub all: Tally,
    /// Cases that have an answer.
    pub answerable: usize,
    /// How many of those were refused.
    pub false_refusals: usize,
    /// Cases that have none.
    pub unanswerable: usize,
    /// How many of those were refused.
    pub true_refusals: usize,
    pub groups: BTreeMap<String, Tally>,
    pub misses: Vec<Miss>,
    pub model: ModelTally,
}

/// What a model did in a run.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct ModelTally {
    /// The questions that went to it; how many of them it planned, and how many it worded.
    pub asked: u64,
    pub planned: u64,
    pub worded: u64,
    /// Its sentences that failed the check.
    pub dropped: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl ModelTally {
    pub(crate) fn add(&mut self, answer: &Answer) {
        let Some(report) = &answer.model else { return };
        self.asked += 1;
        self.planned += u64::from(answer.planner == Some(Planner::Model));
        self.worded += u64::from(report.worded);
        self.dropped += report.dropped as u64;
        self.input_tokens = self.input_tokens.saturating_add(report.usage.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(report.usage.output_tokens);
    }
}

impl Tally {
    fn add(&mut self, verdict: Verdict) {
        self.cases += 1;
        *match verdict {
            Verdict::Right => &mut self.right,
            Verdict::Declined => &mut self.declined,
            Verdict::Uncited => &mut self.uncited,
            Verdict::Wrong => &mut self.wrong,
        } += 1;
    }

    pub fn percent(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.cases.max(1) as f64
    }
}

impl Score {
    pub(crate) fn add(&mut self, case: &Case, is_refusal: bool, verdict: Verdict, reason: String) {
        if case.unscored {
            return;
        }
        self.all.add(verdict);
        if !case.group.is_empty() {
            self.groups.entry(case.group.clone()).or_default().add(verdict);
        }
        self.answerable += usize::from(case.is_answerable());
        self.false_refusals += usize::from(case.is_answerable() && is_refusal);
        self.unanswerable += usize::from(case.is_unanswerable());
        self.true_refusals += usize::from(case.is_unanswerable() && is_refusal);
        if verdict != Verdict::Right {
            self.misses.push(Miss { id: case.id.clone(), question: case.question.clone(), verdict, reason });
        }
    }
}
