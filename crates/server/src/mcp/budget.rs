//! Keeps a whole result within `max_tokens`. Some clients show a model the text and some the structured content, so
//! both count.

use std::collections::{BTreeMap, BTreeSet};

use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Value, json};
use wherefore_ask::Answer;
use wherefore_schema::{FactId, Id, text};

use super::text::{marks, trail};
use crate::{Code, Result};

pub const USUAL_TOKENS: u64 = 8_000;
/// One result with its evidence, and the fields that every answer has, take about this many.
const LEAST_TOKENS: u64 = 1_500;
/// JSON, paths and ids take more tokens than prose does.
const BYTES_PER_TOKEN: u64 = 3;

const MOST_OTHER_GAPS: usize = 8;
/// The longest list and the longest text, tried in turn.
const SHORTENINGS: [(usize, usize); 7] = [(32, 2_000), (16, 1_000), (8, 500), (4, 250), (2, 120), (1, 120), (1, 60)];

/// The most bytes that a result may have.
#[derive(Clone, Copy)]
pub struct Budget(usize);

/// What a result says when it is not the whole answer.
#[derive(Serialize)]
struct Cut {
    note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

impl Budget {
    pub fn of_tokens(tokens: u64) -> Budget {
        Budget(usize::try_from(tokens.max(LEAST_TOKENS).saturating_mul(BYTES_PER_TOKEN)).unwrap_or(usize::MAX))
    }

    fn holding(self, result: CallToolResult) -> Option<CallToolResult> {
        serde_json::to_vec(&result).is_ok_and(|bytes| bytes.len() <= self.0).then_some(result)
    }

    /// The answer as it is, if it fits.
    pub fn whole(self, answer: &Answer) -> Option<CallToolResult> {
        self.holding(result(answer, None))
    }

    /// About how many results of each role would fit, if fewer than the answer has. Asking again with that limit
    /// gives a text that is about just those.
    pub fn lower_limit(self, answer: &Answer) -> Option<usize> {
        let limits: Vec<usize> = (1..=longest_role(answer)).collect();
        let fitting = limits.partition_point(|limit| self.with_results(answer, *limit).is_some());
        Some(fitting.max(1)).filter(|limit| *limit < limits.len())
    }

    fn with_results(self, answer: &Answer, limit: usize) -> Option<CallToolResult> {
        let mut answer = answer.clone();
        keep_results(&mut answer, limit);
        self.finished(answer, "")
    }

    /// As much of an answer as fits. It loses repeated evidence first, then results, and only then is one result
    /// for each role shortened.
    pub fn part(self, answer: &Answer) -> Result<CallToolResult> {
        let limit = self.lower_limit(answer).unwrap_or(usize::MAX);
        let shortened = |(items, bytes)| {
            let (mut answer, findings) = (answer.clone(), answer.findings.len());
            keep_results(&mut answer, 1);
            shorten(&mut answer, items, bytes);
            let dropped = (findings > items).then(|| format!(" These are {items} of {findings} findings."));
            self.finished(answer, &format!(" Long texts and lists were shortened.{}", dropped.unwrap_or_default()))
        };
        self.with_results(answer, limit)
            .or_else(|| SHORTENINGS.into_iter().find_map(shortened))
            .ok_or_else(|| Code::BadRequest.says("not even one result fits in max_tokens; raise it"))
    }

    fn finished(self, mut answer: Answer, more: &str) -> Option<CallToolResult> {
        keep_what_is_cited(&mut answer);
        let next = answer.request.offset.unwrap_or(0) + longest_role(&answer);
        let has_more = answer.findings.iter().flat_map(|finding| finding.totals.values()).any(|total| *total > next);
        let paging = if has_more { format!(" For the next results, pass offset={next}.") } else { String::new() };
        let note = format!("This was cut to fit max_tokens.{more}{paging} Raise max_tokens for more at once.");
        self.holding(result(&answer, Some(Cut { note, next_offset: has_more.then_some(next) })))
    }
}

fn result(answer: &Answer, cut: Option<Cut>) -> CallToolResult {
    let text = trail(answer, cut.as_ref().map(|cut| cut.note.as_str()));
    let mut content = json!(answer);
    if let Some(cut) = cut {
        content["cut"] = json!(cut);
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(content);
    result
}

fn longest_role(answer: &Answer) -> usize {
    let counts = answer.findings.iter().flat_map(|one| one.totals.keys().map(|role| one.role(role).count()));
    counts.max().unwrap_or(0)
}

fn keep_results(answer: &mut Answer, limit: usize) {
    for finding in &mut answer.findings {
        let mut seen = BTreeMap::<String, usize>::new();
        finding.results.retain(|item| {
            let count = seen.entry(item.role.clone()).or_default();
            *count += 1;
            *count <= limit
        });
        // Most gaps are about a result, and go with it.
        let shown: BTreeSet<&Id> = finding.results.iter().map(|item| &item.entity.id).collect();
        let mut first = 0..MOST_OTHER_GAPS;
        finding.gaps.retain(|gap| shown.contains(&gap.about) || first.next().is_some());
    }
}

/// Cuts every list to `items` and every text to `bytes`. The answer's own text gets four times that.
fn shorten(answer: &mut Answer, items: usize, bytes: usize) {
    fn clip(words: &mut String, bytes: usize) {
        if words.len() > bytes {
            *words = format!("{}…", text::clip_words(words, bytes));
        }
    }
    fn shorten_json(json: &mut Value, items: usize, bytes: usize) {
        match json {
            Value::String(words) => clip(words, bytes),
            Value::Array(all) => {
                all.truncate(items);
                all.iter_mut().for_each(|one| shorten_json(one, items, bytes));
            }
            Value::Object(all) => {
                *all = std::mem::take(all).into_iter().take(items).collect();
                all.values_mut().for_each(|one| shorten_json(one, items, bytes));
            }
            _ => {}
        }
    }
    (answer.explain, answer.request.model) = (None, None);
    // A context is of use only whole.
    if answer.context.len() > 4 * bytes {
        answer.context.clear();
    }
    answer.findings.truncate(items);
    answer.suggestions.truncate(items);
    answer.investigations.truncate(items - 1);
    clip(&mut answer.text, 4 * bytes);
    answer.question.iter_mut().chain(&mut answer.reading).for_each(|words| clip(words, bytes));
    let mut fields: Vec<&mut Value> = answer.request.args.values_mut().collect();
    for finding in &mut answer.findings {
        let usual = wherefore_tools::tool(&finding.tool).ok().map(|tool| tool.answers[0]);
        let asked = finding.focus().or(usual).map(String::from);
        finding.results.sort_by_key(|item| Some(&item.role) != asked.as_ref());
        finding.results.truncate(items);
        finding.support.truncate(items);
        finding.gaps.truncate(items);
        finding.subjects.truncate(items);
        fields.extend(finding.args.values_mut().chain(finding.values.values_mut()));
        for item in &mut finding.results {
            item.support.truncate(items - 1);
            fields.extend(item.details.values_mut());
        }
    }
    fields.into_iter().for_each(|field| shorten_json(field, items, bytes));
    for fact in answer.facts.values_mut() {
        let quotes = fact.evidence.iter_mut().map(|evidence| &mut evidence.quote);
        quotes.chain(&mut fact.value).for_each(|words| clip(words, bytes));
    }
}

/// Drops the facts, entities and sources that nothing refers to any more, and all but each fact's first evidence.
fn keep_what_is_cited(answer: &mut Answer) {
    let results = answer.findings.iter().flat_map(|finding| &finding.results);
    let support = answer.findings.iter().flat_map(|finding| &finding.support);
    let kept: BTreeSet<FactId> =
        results.flat_map(|item| item.path.iter().chain(&item.support)).chain(support).copied().collect();
    answer.facts.retain(|id, _| kept.contains(id));
    // Citations are numbered as the text first uses them, so the text can end where one has lost its fact.
    if let Some(lost) = answer.citations.iter().position(|id| !kept.contains(id)) {
        let (notes, lines): (Vec<&str>, Vec<&str>) =
            answer.text.split_inclusive('\n').partition(|line| line.starts_with("Note: "));
        let pieces = lines.into_iter().flat_map(|line| line.split_inclusive("] "));
        let start: String = pieces.take_while(|piece| marks(piece, answer).all(|mark| mark <= lost)).collect();
        answer.text = format!("{start}…\n{}", notes.concat()).trim_end().into();
        answer.citations.truncate(lost);
    }
    for fact in answer.facts.values_mut().filter(|fact| fact.evidence.len() > 1) {
        fact.evidence_total.get_or_insert(fact.evidence.len());
        fact.evidence.truncate(1);
    }
    let ends = answer.facts.values().flat_map(|fact| [&fact.from].into_iter().chain(&fact.to));
    let gaps = answer.findings.iter().flat_map(|finding| &finding.gaps).map(|gap| &gap.about);
    let named: BTreeSet<&Id> = ends.chain(gaps).collect();
    answer.entities.retain(|id, _| named.contains(id));
    let quoted: BTreeSet<&str> =
        answer.facts.values().flat_map(|fact| &fact.evidence).map(|one| one.source.as_str()).collect();
    answer.basis.sources.retain(|source| quoted.contains(source.name.as_str()));
}
