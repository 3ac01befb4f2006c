//! Questions that are, word for word, one of a tool's own forms. So a new tool can be asked with no rule in the grammar.

use std::ops::Range;

use wherefore_schema::Kind;
use wherefore_store::View;
use wherefore_tools::{
    CATALOGUE,
    subject::{self, Resolved},
};

use crate::{Result, clauses::Reading, grammar::Parse, names, plan::Call, question::Question, words::Word};

const LONGEST_SLOT: usize = 4;

pub fn read(view: &View, question: &Question) -> Result<Option<Reading>> {
    let is_dated = |at: usize| question.periods.iter().any(|(words, _)| words.contains(&at));
    let words = question.words.iter().enumerate().filter(|(at, word)| !word.is_punctuation() && !is_dated(*at));
    let words: Vec<Word> = words.map(|(_, word)| word.clone()).collect();
    for (tool, form) in CATALOGUE.iter().flat_map(|tool| tool.forms.iter().map(move |form| (tool, form))) {
        let Some(slots) = fill(&form.pattern.split(' ').collect::<Vec<_>>(), &words, 0) else { continue };
        let mut call = Call {
            args: form.arguments(),
            ..Call::new(tool.name, form.focus.unwrap_or(tool.answers[0]), form.pattern)
        };
        let mut is_named = true;
        for (name, range) in slots {
            let typed = names::typed(question.text, &words[range]);
            if name == "subject" {
                is_named = matches!(subject::resolve(view, &typed, &[])?, Resolved::Found { corrected: false, .. });
            }
            call.finds = call.finds.replace(&format!("{{{name}}}"), &typed);
            call.args.insert(name.into(), typed.into());
        }
        if is_named {
            let period = question.periods.first().map(|(_, period)| *period);
            return Ok(Some(Reading::of(Parse::of(call, Kind::ALL, None), period)));
        }
    }
    Ok(None)
}

/// The words that fill each slot, if the pattern is all the words from `start` on.
fn fill<'p>(pattern: &[&'p str], words: &[Word], start: usize) -> Option<Vec<(&'p str, Range<usize>)>> {
    let Some((first, rest)) = pattern.split_first() else { return (start == words.len()).then(Vec::new) };
    let Some(name) = first.strip_prefix('{').and_then(|slot| slot.strip_suffix('}')) else {
        return (words.get(start)?.plain == *first).then(|| fill(rest, words, start + 1))?;
    };
    (start + 1..=words.len().min(start + LONGEST_SLOT)).find_map(|end| {
        let mut slots = fill(rest, words, end)?;
        slots.push((name, start..end));
        Some(slots)
    })
}
