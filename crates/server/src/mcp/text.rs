//! An answer as a model reads it: the text, what it cites and the ids to go on with, within a budget.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_ask::{Answer, wording::phrases};
use wherefore_schema::{Grade, text};
use wherefore_tools::Cited;

/// Paths and ids take more tokens than prose does.
const BYTES_PER_TOKEN: u64 = 3;
const LEAST_TOKENS: u64 = 200;
const LONGEST_QUOTE: usize = 140;
const MOST_IDS: usize = 12;
/// Room for the sentence that says what was cut.
const CUT_NOTICE: usize = 300;

/// Lines go in whole with their citations, so that no claim is left without its source. Caveats are never cut in
/// favour of results.
pub fn trail(answer: &Answer, tokens: u64) -> String {
    let budget = usize::try_from(tokens.max(LEAST_TOKENS).saturating_mul(BYTES_PER_TOKEN)).unwrap_or(usize::MAX);
    let (notes, lines): (Vec<&str>, Vec<&str>) = answer.text.lines().partition(|line| line.starts_with("Note: "));
    let (head, notes) = (heading(answer), text::excerpt(&notes.join(" "), budget / 4));
    let mut room = budget.saturating_sub(head.len() + notes.len() + CUT_NOTICE);
    let mut extras = next_steps(answer);
    let mut room_for_extras = room / 4;
    extras.retain(|extra| room_for_extras.checked_sub(extra.len() + 1).map(|left| room_for_extras = left).is_some());
    room -= extras.iter().map(|extra| extra.len() + 1).sum::<usize>();

    let (mut kept, mut cited, mut is_cut) = (String::new(), BTreeMap::new(), false);
    for piece in lines.iter().flat_map(|line| pieces(line)) {
        let fresh = marks(&piece, answer.citations.len()).into_iter().filter(|mark| !cited.contains_key(mark));
        let fresh: Vec<_> = fresh.map(|mark| (mark, citation(answer, mark))).collect();
        match room.checked_sub(piece.len() + fresh.iter().map(|(_, line)| line.len() + 1).sum::<usize>()) {
            Some(left) => room = left,
            None => {
                if kept.is_empty() {
                    kept = text::excerpt(&piece, room);
                }
                is_cut = true;
                break;
            }
        }
        kept += &piece;
        cited.extend(fresh);
    }
    let notice = is_cut.then(|| cut_notice(answer, lines.len().saturating_sub(kept.matches('\n').count())));
    let sources = cited.into_values().collect::<Vec<_>>().join("\n");
    let blocks = [head, kept.trim_end().into(), notes, notice.unwrap_or_default(), sources, extras.join("\n")];
    blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn heading(answer: &Answer) -> String {
    let status = serde_json::to_value(answer.status).unwrap_or_default();
    let reading = answer.reading.as_ref().map(|reading| format!("; read as: {}", text::excerpt(reading, 120)));
    let (status, day) = (status.as_str().unwrap_or_default(), answer.basis.as_of.date());
    format!("{status}, as of {day}{}", reading.unwrap_or_default())
}

/// A line, parted after each run of citation marks.
fn pieces(line: &str) -> Vec<String> {
    let mut pieces: Vec<String> = line.split_inclusive("] ").map(Into::into).collect();
    match pieces.last_mut() {
        Some(last) => last.push('\n'),
        None => pieces.push("\n".into()),
    }
    pieces
}

fn marks(piece: &str, citations: usize) -> BTreeSet<usize> {
    let numbers = piece.split('[').skip(1).filter_map(|rest| rest.split_once(']')).flat_map(|(n, _)| n.split(", "));
    numbers.filter_map(|number| number.parse().ok()).filter(|number| (1..=citations).contains(number)).collect()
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

fn cut_notice(answer: &Answer, lines: usize) -> String {
    let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
    for (role, total) in answer.findings.iter().flat_map(|finding| &finding.totals) {
        *totals.entry(role).or_default() += total;
    }
    let totals: Vec<String> = totals.iter().map(|(role, total)| format!("{role} {total}")).collect();
    format!(
        "Cut here: {lines} more lines. In all: {}. For the rest, raise max_tokens, or page with limit and offset.",
        text::excerpt(&totals.join(", "), 160)
    )
}
