//! Saying why a question can't be answered, and what could be asked instead.

use wherefore_language::{Obstacle, Search, Understood};
use wherefore_schema::{Kind, text};
use wherefore_store::View;
use wherefore_tools::{Outcome, Suggestion, subject::UNRESOLVED};

use crate::{Draft, Result, examples, wording::phrases};

const MOST_SUGGESTIONS: usize = 3;

pub fn of_obstacle(obstacle: &Obstacle) -> Draft {
    let reason = match obstacle {
        Obstacle::BadDate(date) => {
            format!("{} can't be read as one date. Write it as 2026-03-31 or 31 March 2026.", phrases::quoted(date, 60))
        }
        Obstacle::Future => "That date is still to come, and only who will be on call is recorded ahead.".into(),
        Obstacle::Order => "This reads as an order. Wherefore only answers, and nothing was done.".into(),
        Obstacle::NoWords => "There is no question here.".into(),
        Obstacle::NothingBefore => {
            "The question points back at something, and there is no earlier answer. Name what it is about.".into()
        }
    };
    Draft::refusal(Outcome::NotUnderstood, reason)
}

/// Questions that are answered, about what this one names.
pub fn suggestions(view: &View, understood: &Understood, search: &Search) -> Result<Vec<Suggestion>> {
    let mut questions = examples::answered(view, understood.nearest_question(view).into_iter(), 1)?;
    if let Some(entity) = search.named.first() {
        let others = examples::about(view, entity, MOST_SUGGESTIONS)?;
        questions.extend(others.into_iter().filter(|other| !questions.contains(other)).collect::<Vec<_>>());
    }
    let suggestion = |question: String| Suggestion { text: question.clone(), entity: None, question: Some(question) };
    Ok(questions.into_iter().take(MOST_SUGGESTIONS).map(suggestion).collect())
}

/// Gives each name that may have been meant the question as it would be with that name.
pub fn with_questions(mut draft: Draft, question: &str) -> Draft {
    for finding in &mut draft.findings {
        let Some(typed) = finding.get(UNRESOLVED) else { continue };
        let names: Vec<String> =
            finding.suggestions.iter().filter_map(|one| Some(text::key(&one.entity.as_ref()?.name))).collect();
        for suggestion in finding.suggestions.iter_mut().filter(|_| question.contains(&typed)) {
            let Some(entity) = &suggestion.entity else { continue };
            let is_distinct = names.iter().filter(|name| **name == text::key(&entity.name)).count() == 1;
            let is_plain = is_distinct && matches!(entity.kind, Kind::Person | Kind::Team | Kind::Service);
            let name = if is_plain { &entity.name } else { entity.id.as_str() };
            suggestion.question = Some(question.replacen(&typed, name, 1));
        }
    }
    draft
}
