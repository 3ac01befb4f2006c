//! A question's words, names and dates, and the ways to read them as terms.

use std::ops::Range;

use wherefore_schema::Kind;
use wherefore_store::View;

use super::{
    dates::{self, Period, Unreadable},
    names::{self, Sureness},
    rewording,
    subject::{Form, Mention},
    terms::{self, Term},
    words::{self, Word},
};
use crate::Result;

const SHORT: usize = 10;
const MOST_DOUBTFUL: usize = 4;

#[derive(Clone)]
pub struct Question<'q> {
    pub text: &'q str,
    pub words: Vec<Word>,
    pub mentions: Vec<(Sureness, Mention)>,
    pub periods: Vec<(Range<usize>, Period)>,
    /// What was typed, and what it was taken for.
    pub corrections: Vec<(String, String)>,
    /// Those of the corrections that are slips in a name.
    pub misspelt_names: Vec<(String, String)>,
    pub is_spelling_settled: bool,
    /// Words that are meant as a date and can't be read as one.
    pub bad_date: Option<String>,
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl<'q> Question<'q> {
    pub fn read(view: &View, text: &'q str) -> Result<Question<'q>> {
        let words = rewording::plainly(view, words::split(text))?;
        let marked = names::marked(view, text, &words)?;
        let mut free: Vec<bool> =
            (0..words.len()).map(|at| !marked.iter().any(|mention| mention.words.contains(&at))).collect();
        let plain: Vec<&str> = words
            .iter()
            .zip(&free)
            .map(|(word, free)| if *free && !word.is_quoted { &*word.plain } else { "" })
            .collect();
        let (mut periods, mut bad_date, mut at) = (Vec::new(), None, 0);
        while at < words.len() {
            let is_denied = plain[..at].iter().any(|word| matches!(*word, "no" | "not" | "nobody" | "without"));
            let lately = is_denied.then(|| dates::lately(&plain[at..], view.moment())).flatten();
            at += match lately.map_or_else(|| dates::read(&plain[at..], view.moment()), |found| Ok(Some(found))) {
                Ok(Some((length, period))) => {
                    periods.push((at..at + length, period));
                    length
                }
                Ok(None) => 1,
                Err(Unreadable(length)) => {
                    bad_date.get_or_insert_with(|| names::typed(text, &words[at..at + length]));
                    length
                }
            };
        }
        periods.iter().flat_map(|(range, _)| range.clone()).for_each(|at| free[at] = false);
        let mut mentions: Vec<_> = marked.into_iter().map(|mention| (Sureness::Firm, mention)).collect();
        mentions.extend(names::spelled(view, text, &words, &free)?);
        // In a long message about today, an ordinary word is not the name of something that is long gone.
        let is_gone = |mention: &Mention| {
            let is_word = mention.words.len() == 1 && !words[mention.words.start].is_identifier();
            let all = &mention.subject.entities;
            is_word
                && !all.is_empty()
                && all.iter().all(|entity| entity.kind() == Kind::Service && !entity.is_current())
        };
        mentions.retain(|(_, mention)| !(words.len() > SHORT && periods.is_empty() && is_gone(mention)));
        let (corrections, misspelt_names, is_spelling_settled) = Default::default();
        Ok(Question { text, words, mentions, periods, corrections, misspelt_names, is_spelling_settled, bad_date })
    }

    /// "Close INC-7", "page the on-call": an answer could be taken to mean that it was done.
    pub fn is_an_order(&self) -> bool {
        const ACTS: &[&str] = &[
            "add",
            "approve",
            "assign",
            "close",
            "delete",
            "deprecate",
            "make",
            "mark",
            "page",
            "reassign",
            "remove",
            "rename",
            "restart",
        ];
        let start = usize::from(self.words.first().is_some_and(|word| word.plain == "please"));
        let [verb, next, ..] = &self.words[start..] else { return false };
        let has_object = self.mentions.iter().any(|(_, mention)| mention.words.start == start + 1)
            || (matches!(&*next.plain, "the" | "all") && verb.plain != "make");
        let goes_on = |word: &Word| word.is_punctuation() || matches!(&*word.plain, "and" | "what" | "which" | "who");
        ACTS.contains(&&*verb.plain)
            && has_object
            && !self.text.contains('?')
            && !self.words[..self.words.len() - 1].iter().any(goes_on)
    }

    fn terms_with(&self, is_taken: impl Fn(usize, Sureness, &Mention) -> bool) -> Vec<Term> {
        let mut taken: Vec<Mention> = Vec::new();
        for (at, (sureness, mention)) in self.mentions.iter().enumerate() {
            if is_taken(at, *sureness, mention) && !taken.iter().any(|other| overlap(&other.words, &mention.words)) {
                taken.push(mention.clone());
            }
        }
        terms::read(&self.words, &taken, &self.periods)
    }

    /// With the names that are likely to be meant.
    pub fn terms(&self) -> Vec<Term> {
        self.terms_with(|_, sureness, _| sureness <= Sureness::Likely)
    }

    /// The [`Question::namings`], each also with any event that it is dated by.
    pub fn readings(&self) -> Vec<Vec<Term>> {
        self.namings()
            .into_iter()
            .flat_map(|terms| terms::with_event_dates(&terms).into_iter().chain([terms]))
            .collect()
    }

    /// The ways to tell names from vocabulary, likeliest first.
    pub fn namings(&self) -> Vec<Vec<Term>> {
        let is_title = |mention: &Mention| matches!(mention.subject.form, Form::Title);
        let mut all = vec![
            self.terms(),
            self.terms_with(|_, sureness, mention| sureness <= Sureness::Likely && !is_title(mention)),
            self.terms_with(|_, sureness, _| sureness == Sureness::Firm),
        ];
        let unsure = (0..self.mentions.len()).filter(|at| self.mentions[*at].0 != Sureness::Firm).take(MOST_DOUBTFUL);
        all.extend(unsure.map(|one| self.terms_with(|at, sureness, _| sureness == Sureness::Firm || at == one)));
        let shape =
            |terms: &[Term]| terms.iter().map(|term| (term.words.clone(), term.subject.is_some())).collect::<Vec<_>>();
        let mut distinct: Vec<Vec<Term>> = Vec::new();
        for terms in all {
            if !distinct.iter().any(|other| shape(other) == shape(&terms)) {
                distinct.push(terms);
            }
        }
        distinct
    }
}
