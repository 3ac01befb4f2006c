//! A question's words, names and dates, and the ways to read them as terms.

use std::ops::Range;

use wherefore_schema::Kind;
use wherefore_store::View;
use wherefore_tools::subject::{self, Resolved};

use super::{
    cue::Cue,
    dates::{self, Period, Unreadable},
    lexicon,
    names::{self, Sureness},
    subject::{Form, Mention, Subject},
    terms::{self, Term},
    words::{self, Word},
};
use crate::Result;

const MOST_DOUBTFUL: usize = 4;
/// Each costs a scan of the graph's names.
const MOST_UNKNOWN: usize = 6;
const LONGEST_UNKNOWN: usize = 8;
/// More unknown words than this are not taken for a name.
const LONGEST_GUESS: usize = 4;

#[derive(Clone)]
pub struct Question<'q> {
    pub text: &'q str,
    pub words: Vec<Word>,
    mentions: Vec<(Sureness, Mention)>,
    periods: Vec<(Range<usize>, Period)>,
    /// What was typed, and what it was taken for.
    pub corrections: Vec<(String, String)>,
    /// Words that are meant as a date and can't be read as one.
    pub bad_date: Option<String>,
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

impl<'q> Question<'q> {
    pub fn read(view: &View, text: &'q str) -> Result<Question<'q>> {
        let words = words::split(text);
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
            at += match dates::read(&plain[at..], view.moment()) {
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
        Ok(Question { text, words, mentions, periods, corrections: Vec::new(), bad_date })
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

    /// With slips in the vocabulary put right, if there are any.
    pub fn respelled(&self) -> Option<Question<'q>> {
        let mut respelled = self.clone();
        for term in self.terms().iter().filter(|term| term.is_unknown()).take(MOST_UNKNOWN) {
            let word = &mut respelled.words[term.words.start];
            let is_name = word.is_quoted
                || word.is_identifier()
                || (term.words.start > 0 && word.typed.starts_with(char::is_uppercase));
            if let Some(meant) = lexicon::corrected(&word.plain).filter(|_| !is_name) {
                respelled.corrections.push((word.typed.clone(), meant.clone()));
                (word.plain, word.typed) = (meant.clone(), meant);
            }
        }
        (respelled.corrections.len() > self.corrections.len()).then_some(respelled)
    }

    /// The runs of words that could be a name which the graph has only in another spelling, or not at all. Longest first.
    fn unknown_runs(&self, terms: &[Term], unknown: usize) -> Vec<Range<usize>> {
        let is_part = |at: &usize| {
            let term = &terms[*at];
            let is_capitalised = *at > 0
                && term.typed.starts_with(char::is_uppercase)
                && !term.has_any(&[Cue::Glue, Cue::Me])
                && !terms[at - 1].is_punctuation();
            let is_noun = (term.has_any(&[Cue::Light, Cue::Service]) && !term.is_plural()) || term.subject.is_some();
            !self.words[term.words.start].is_quoted && (term.is_unknown() || is_capitalised || is_noun)
        };
        if self.words[terms[unknown].words.start].is_quoted {
            return vec![terms[unknown].words.clone()];
        }
        let first = (0..unknown).rev().take(3).take_while(is_part).last().unwrap_or(unknown);
        let last = (unknown + 1..terms.len()).take(LONGEST_UNKNOWN).take_while(is_part).last().unwrap_or(unknown);
        let mut runs: Vec<Range<usize>> = (first..=unknown)
            .flat_map(|first| (unknown..=last).map(move |last| terms[first].words.start..terms[last].words.end))
            .collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        runs
    }

    fn with_name(&mut self, words: Range<usize>, subject: Subject) {
        self.mentions.retain(|(_, other)| !overlap(&other.words, &words));
        self.mentions.insert(0, (Sureness::Firm, Mention { words, subject }));
    }

    /// With slips in names put right, if there are any. It scans the graph's names, once.
    pub fn with_near_names(&self, view: &View) -> Result<Option<Question<'q>>> {
        let (terms, mut near, mut index) = (self.terms(), self.clone(), None);
        let mut found: Vec<Range<usize>> = Vec::new();
        for unknown in (0..terms.len()).filter(|at| terms[*at].is_unknown()).take(MOST_UNKNOWN) {
            let word = terms[unknown].words.start;
            // The rest of a name may be any word at all: "ledegr gateway", "Ada Loveleca".
            let beside = [word..word + 2, word.saturating_sub(1)..word + 1]
                .into_iter()
                .filter(|run| run.end <= self.words.len());
            let mut runs = self.unknown_runs(&terms, unknown);
            runs.splice(
                runs.len() - 1..runs.len() - 1,
                beside.filter(|run| !self.words[run.clone()].iter().any(Word::is_punctuation)),
            );
            for run in runs {
                if found.iter().any(|other| overlap(other, &run)) {
                    continue;
                }
                let index = match &mut index {
                    Some(index) => index,
                    None => index.insert(subject::NameIndex::load(view, &[])?),
                };
                let text = names::typed(self.text, &self.words[run.clone()]);
                let meant: Vec<_> =
                    index.near(view, &text)?.into_iter().filter(|near| near.is_typo).map(|near| near.entity).collect();
                let is_word = run.len() == 1 && !self.words[word].is_quoted;
                let meant: Vec<_> = meant
                    .into_iter()
                    .filter(|entity| !is_word || !matches!(entity.kind(), Kind::Decision | Kind::Document))
                    .collect();
                if let Some(first) = meant.first() {
                    near.corrections.push((text.clone(), first.name.clone()));
                    near.with_name(run.clone(), Subject::new(text, meant, Form::Name));
                    found.push(run);
                }
            }
        }
        Ok((!found.is_empty()).then_some(near))
    }

    /// With each run of unknown words in turn taken as a name, and then with all of them.
    pub fn with_unknown_names(&self, view: &View) -> Result<Vec<Question<'q>>> {
        let (terms, mut each, mut all) = (self.terms(), Vec::new(), self.clone());
        let mut taken: Vec<Range<usize>> = Vec::new();
        for unknown in (0..terms.len()).filter(|at| terms[*at].is_unknown()).take(MOST_UNKNOWN) {
            let runs = self.unknown_runs(&terms, unknown);
            let is_marked = self.words[terms[unknown].words.start].is_identifier();
            let run = runs[if is_marked && terms[unknown].first().len() > 4 { runs.len() - 1 } else { 0 }].clone();
            // Beside a known name, a plain word is likelier to be vocabulary that we lack.
            let word = &self.words[terms[unknown].words.start];
            let is_capitalised =
                unknown > 0 && !terms[unknown - 1].is_punctuation() && word.typed.starts_with(char::is_uppercase);
            if terms.iter().any(|term| term.subject.is_some()) && !(is_marked || is_capitalised || word.is_quoted) {
                continue;
            }
            let is_verb = run.len() == 1 && !is_marked && (word.plain.ends_with("ed") || word.plain.len() < 3);
            if is_verb || run.len() > LONGEST_GUESS || taken.iter().any(|other| overlap(other, &run)) {
                continue;
            }
            let text = names::typed(self.text, &self.words[run.clone()]);
            let subject = match subject::resolve(view, &text, &[])? {
                Resolved::Found { entity, corrected: false } => Subject::new(text, vec![entity], Form::Name),
                _ => Subject::new(text, Vec::new(), Form::Unknown),
            };
            all.with_name(run.clone(), subject.clone());
            each.push_mut(self.clone()).with_name(run.clone(), subject);
            taken.push(run);
        }
        let is_marked =
            |run: &Range<usize>| self.words[run.clone()].iter().any(|word| word.is_identifier() || word.is_quoted);
        each.extend((taken.len() == 2 && taken.iter().all(is_marked)).then_some(all));
        Ok(each)
    }
}
