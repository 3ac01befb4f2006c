//! Saying why a question has no plan, and what could be asked instead.

use wherefore_schema::{Kind, text};
use wherefore_store::View;
use wherefore_tools::{Outcome, Suggestion};

use super::{context::Earlier, cue::Cue, examples, paraphrase, question::Question, terms::Term};
use crate::{Draft, Result, wording::phrases};

const MOST_WORDS_NAMED: usize = 4;

pub fn not_understood(view: &View, question: &Question, earlier: &Earlier) -> Result<Draft> {
    let terms = question.terms();
    let unknown: Vec<&Term> = terms.iter().filter(|term| term.is_unknown()).collect();
    let named = terms.iter().find_map(|term| term.subject.as_ref()?.entity(Kind::ALL));
    let words = terms.iter().filter(|term| !term.is_punctuation()).count();
    let has_pronoun = terms.iter().any(|term| term.has_any(&[Cue::It, Cue::They, Cue::He]));
    let nearest = paraphrase::second_opinion(question, earlier, view.now()).suggestion();
    let reason = match &question.bad_date {
        Some(date) => {
            format!("{} can't be read as one date. Write it as 2026-03-31 or 31 March 2026.", phrases::quoted(date, 60))
        }
        None if terms.iter().any(|term| term.period.is_some_and(|period| period.is_ahead_of(view.now())))
            && unknown.is_empty() =>
        {
            "That date is still to come, and only who will be on call is recorded ahead.".into()
        }
        None if question.is_an_order() => {
            "This reads as an order. Wherefore only answers, and nothing was done.".into()
        }
        None if words == 0 => "There is no question here.".into(),
        None if unknown.len() * 3 > words * 2 => {
            "This doesn't read as a question in English about what is recorded.".into()
        }
        None if !unknown.is_empty() => {
            let quoted = unknown.iter().take(MOST_WORDS_NAMED).map(|term| phrases::quoted(&term.typed, 40));
            format!(
                "Nothing that can be asked accounts for {}, so any answer would be to another question.",
                phrases::joined(quoted, "or")
            )
        }
        None if named.is_none() && has_pronoun && earlier.subjects.is_empty() => {
            "The question points back at something, and there is no earlier answer. Name what it is about.".into()
        }
        None if nearest.is_some() => {
            "It isn't clear enough what is asked, so any answer could be to another question.".into()
        }
        None => {
            "The words are known, but they don't make a question that can be answered. Try it in fewer words.".into()
        }
    };
    let questions = match &named {
        Some(entity) => examples::about(view, entity, 4)?,
        None => Vec::new(),
    };
    let mut questions = if questions.is_empty() { examples::general() } else { questions };
    if let Some(nearest) = nearest {
        questions.retain(|other| *other != nearest);
        questions.insert(0, nearest);
    }
    let suggestion = |question: String| Suggestion { text: question.clone(), entity: None, question: Some(question) };
    Ok(Draft {
        suggestions: questions.into_iter().map(suggestion).collect(),
        ..Draft::refusal(Outcome::NotUnderstood, reason)
    })
}

/// Gives each name that may have been meant the question as it would be with that name.
pub fn with_questions(mut draft: Draft, question: &Question) -> Draft {
    for finding in &mut draft.findings {
        let Some(typed) = finding.values.get("unresolved").and_then(|typed| typed.as_str()) else { continue };
        let names: Vec<String> =
            finding.suggestions.iter().filter_map(|one| Some(text::key(&one.entity.as_ref()?.name))).collect();
        for suggestion in finding.suggestions.iter_mut().filter(|_| question.text.contains(typed)) {
            let Some(entity) = &suggestion.entity else { continue };
            let is_distinct = names.iter().filter(|name| **name == text::key(&entity.name)).count() == 1;
            let is_plain = is_distinct && matches!(entity.kind, Kind::Person | Kind::Team | Kind::Service);
            let name = if is_plain { &entity.name } else { entity.id.as_str() };
            suggestion.question = Some(question.text.replacen(typed, name, 1));
        }
    }
    draft
}
