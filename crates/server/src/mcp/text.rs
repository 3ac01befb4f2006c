//! An answer as a model reads it: the text, what it cites and the ids to go on with.

use std::collections::BTreeSet;

use wherefore_ask::{Answer, wording::phrases};
use wherefore_schema::{Grade, text};
use wherefore_tools::Cited;

const LONGEST_QUOTE: usize = 140;
const MOST_IDS: usize = 12;

/// `cut` says what is left out, if anything is.
pub fn trail(answer: &Answer, cut: Option<&str>) -> String {
    let cited: BTreeSet<usize> = marks(&answer.text, answer).collect();
    let sources = cited.into_iter().map(|mark| citation(answer, mark)).collect::<Vec<_>>().join("\n");
    let blocks =
        [&heading(answer), answer.text.as_str(), cut.unwrap_or_default(), &sources, &next_steps(answer).join("\n")];
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// The numbers of the citations in a piece of an answer's text.
pub fn marks<'a>(piece: &'a str, answer: &'a Answer) -> impl Iterator<Item = usize> + 'a {
    let numbers = piece.split('[').skip(1).filter_map(|rest| rest.split_once(']')?.0.parse().ok());
    numbers.filter(|number| (1..=answer.citations.len()).contains(number))
}

fn heading(answer: &Answer) -> String {
    let status = serde_json::to_value(answer.status).unwrap_or_default();
    let reading = answer.reading.as_ref().map(|reading| format!("; read as: {}", text::excerpt(reading, 120)));
    let (status, day) = (status.as_str().unwrap_or_default(), answer.basis.as_of.date());
    format!("{status}, as of {day}{}", reading.unwrap_or_default())
}

fn citation(answer: &Answer, mark: usize) -> String {
    let fact: Option<&Cited> = answer.facts.get(&answer.citations[mark - 1]);
    let Some((fact, evidence)) = fact.and_then(|fact| Some((fact, fact.evidence.first()?))) else {
        return format!("[{mark}]");
    };
    let mut line = format!("[{mark}] {}", evidence.source);
    line.extend(evidence.path.as_ref().map(|path| format!("/{path}")));
    line.extend(evidence.line.map(|number| format!(":{number}")));
    line.extend(evidence.locator.as_ref().map(|locator| format!(" {locator}")));
    line.extend(evidence.commit.as_ref().map(|commit| format!(" @{}", text::clip(commit, 7))));
    line.extend((fact.grade != Grade::Stated).then(|| format!(" ({})", fact.grade)));
    line.extend(
        (!evidence.quote.is_empty()).then(|| format!(" {:?}", phrases::excerpt(&evidence.quote, LONGEST_QUOTE))),
    );
    line.replace(char::is_control, " ")
}

/// What a model needs for its next call, most useful first.
fn next_steps(answer: &Answer) -> Vec<String> {
    let suggestion = |one: &wherefore_tools::Suggestion| match (&one.question, &one.entity) {
        (_, Some(entity)) => entity.id.to_string(),
        (question, None) => question.clone().unwrap_or_else(|| one.text.clone()),
    };
    let mut steps: Vec<String> = answer.suggestions.iter().map(|one| format!("Try: {}", suggestion(one))).collect();
    let mut seen = BTreeSet::new();
    let subjects = answer.findings.iter().flat_map(|finding| &finding.subjects);
    let results = answer.findings.iter().flat_map(|finding| &finding.results).map(|item| &item.entity);
    let ids = subjects.chain(results).map(|entity| entity.id.as_str()).filter(|id| seen.insert(*id));
    let ids: Vec<&str> = ids.take(MOST_IDS).collect();
    steps.extend((!ids.is_empty()).then(|| format!("Ids: {}", ids.join(" "))));
    steps.extend((!answer.context.is_empty()).then(|| format!("For a follow-up `ask`, context={}", answer.context)));
    steps
}
