//! A question as the classifier is shown it, and what its slots and dates stand for.

use std::ops::Range;

use wherefore_english::classifier::{Message, Slot, Token};
use wherefore_schema::{Interval, Kind, Time};

use super::CLASSIFIER;
use crate::{
    cue::Cue,
    dates::{self, Bound, Period},
    lexicon,
    question::Question,
    subject::{Form, Subject},
    terms::Term,
    words::Word,
};

/// No heading has more.
const MOST_NAMES: usize = 2;
const MOST_WORDS: usize = 80;
const SLOTS: [(Slot, &[Kind]); 5] = [
    (Slot::Service, &[Kind::Service, Kind::Repository, Kind::Project]),
    (Slot::Team, &[Kind::Team]),
    (Slot::Person, &[Kind::Person]),
    (Slot::Record, &[Kind::Decision]),
    (Slot::Incident, &[Kind::Incident]),
];

pub struct Shown<'q> {
    pub message: Message,
    pub names: Vec<(&'static str, Subject)>,
    /// The tokens of words that look like names, and name nothing.
    pub strange_identifiers: Vec<usize>,
    /// For each token, the word that it comes from.
    pub words: Vec<&'q Word>,
    places: Vec<usize>,
    dates: Vec<Dated>,
    /// A token, as it was typed.
    slips: Vec<(usize, String)>,
    now: Time,
}

struct Dated {
    token: usize,
    period: Period,
    /// "3 March", not "last week".
    is_by_calendar: bool,
}

fn slots(subject: &Subject) -> Vec<Slot> {
    let is_numbered = subject.text.ends_with(|c: char| c.is_ascii_digit()) && !subject.text.contains("-v");
    match subject.form {
        Form::Path => vec![Slot::Path],
        // A file that is a record, or an id. Neither is in the phrasings.
        _ if subject.text.contains('/') => Vec::new(),
        Form::Unknown if is_numbered => vec![Slot::Record, Slot::Incident],
        Form::Unknown => vec![Slot::Service],
        _ => SLOTS.iter().filter(|(_, kinds)| subject.fits(kinds)).map(|(slot, _)| *slot).collect(),
    }
}

/// One for each kind of thing that the first name could be.
pub fn variants<'q>(question: &'q Question, terms: &[Term], now: Time) -> Vec<Shown<'q>> {
    let first = terms.iter().find_map(|term| term.subject.as_ref());
    let kinds = first.map_or(vec![Slot::Service], slots);
    let shown = kinds.into_iter().filter(|_| question.words.len() <= MOST_WORDS);
    shown.filter_map(|slot| show(question, terms, slot, now)).collect()
}

fn show<'q>(question: &'q Question, terms: &[Term], first: Slot, now: Time) -> Option<Shown<'q>> {
    let (mut tokens, mut places) = (Vec::new(), Vec::new());
    let (mut dates, mut slips, mut strange_identifiers) = (Vec::new(), Vec::new(), Vec::new());
    let mut names: Vec<(Token, &Subject)> = Vec::new();
    for (at, word) in question.words.iter().enumerate() {
        let term = terms.iter().filter(|term| term.words.contains(&at)).max_by_key(|term| term.subject.is_some());
        match term {
            Some(Term { subject: Some(_), words, .. }) if words.start < at => {}
            Some(Term { subject: Some(subject), .. }) => tokens.push(name(subject, first, &mut names)?),
            Some(Term { period: Some(period), words, .. }) => {
                let is_calendar =
                    |word: &Word| word.plain.contains(char::is_numeric) || dates::month(&word.plain).is_some();
                let is_by_calendar = question.words[words.clone()].iter().any(is_calendar);
                if words.start == at {
                    dates.push(Dated { token: tokens.len(), period: *period, is_by_calendar });
                }
                let goes_on = words.start < at && tokens.last() == Some(&Token::Date);
                match is_calendar(word) || !is_by_calendar || word.plain == "last" {
                    true if !goes_on => tokens.push(Token::Date),
                    false if !word.is_punctuation() => tokens.push(Token::Word(word.plain.clone())),
                    _ => {}
                }
            }
            _ => {
                let is_proper =
                    at > 0 && word.typed.starts_with(char::is_uppercase) && !question.words[at - 1].is_punctuation();
                let (start, typed) = (tokens.len(), word.pieces());
                let meant: Vec<&str> =
                    typed.iter().map(|piece| if is_proper { piece } else { spelled(piece) }).collect();
                slips.extend(
                    (start..)
                        .zip(&typed)
                        .filter(|(at, piece)| meant[at - start] != **piece)
                        .map(|(at, piece)| (at, piece.clone())),
                );
                tokens.extend(meant.iter().map(|piece| Token::Word((*piece).into())));
                if looks_like_a_name(word, is_proper, &meant) && (word.is_quoted || term.is_some_and(Term::is_unknown))
                {
                    strange_identifiers.extend(start..tokens.len());
                }
            }
        }
        places.resize(tokens.len(), at);
    }
    let names = names.into_iter().filter_map(|(token, subject)| match token {
        Token::Name { slot, is_second } => Some((slot.written(is_second), subject.clone())),
        _ => None,
    });
    let words = places.iter().map(|at| &question.words[*at]).collect();
    Some(Shown {
        message: Message::new(tokens),
        names: names.collect(),
        strange_identifiers,
        words,
        places,
        dates,
        slips,
        now,
    })
}

/// The word, or the one that it is a slip for.
fn spelled(word: &str) -> &str {
    let is_known = CLASSIFIER.is_familiar(word) || !lexicon::cues(word).is_empty();
    if is_known { word } else { CLASSIFIER.corrected(word).unwrap_or(word) }
}

/// `ledger-v2` and `Zephyr` do, but not `on-cal` or `Monday`.
fn looks_like_a_name(word: &Word, is_proper: bool, pieces: &[&str]) -> bool {
    let is_one_phrase = lexicon::longest(pieces).is_some_and(|(length, _)| length == pieces.len());
    let is_marked = word.is_quoted || word.is_identifier() || (is_proper && !CLASSIFIER.is_familiar(&word.plain));
    is_marked && !is_one_phrase && word.plain.contains(char::is_alphabetic)
}

/// The token for a name, which is the same each time that the name is given.
fn name<'t>(subject: &'t Subject, first: Slot, names: &mut Vec<(Token, &'t Subject)>) -> Option<Token> {
    if let Some((token, _)) = names.iter().find(|(_, known)| known.is_same(subject)) {
        return Some(token.clone());
    }
    let slot = if names.is_empty() { first } else { *slots(subject).first()? };
    let is_second = names.iter().any(|(token, _)| matches!(token, Token::Name { slot: other, .. } if *other == slot));
    (names.len() < MOST_NAMES).then(|| names.push_mut((Token::Name { slot, is_second }, subject)).0.clone())
}

impl Shown<'_> {
    /// The places of the words that only give the background. A name does more.
    pub fn story(&self) -> Vec<usize> {
        let told =
            (0..self.places.len()).filter(|at| self.message.is_story[*at] && !self.message.tokens[*at].is_name());
        told.map(|at| self.places[at]).collect()
    }

    pub fn typed(&self, tokens: &Range<usize>) -> String {
        let mut words: Vec<&Word> = self.words[tokens.clone()].to_vec();
        words.dedup_by_key(|word| word.place.start);
        words.iter().map(|word| word.typed.replace('"', "")).collect::<Vec<_>>().join(" ")
    }

    /// A topic keeps its words as they were typed, and a slip in a story is of no interest.
    pub fn corrections_outside(&self, topic: &Range<usize>) -> Vec<(String, String)> {
        let slips = self.slips.iter().filter(|(at, _)| !topic.contains(at) && !self.message.is_story[*at]);
        slips.map(|(at, typed)| (typed.clone(), self.message.tokens[*at].text().into())).collect()
    }

    /// The time that the heading is asked of, if any. `None` if it is open whether a date is the question's or the story's.
    pub fn period(&self, heading: &str) -> Option<Option<Period>> {
        let message = &self.message;
        let asking = || (0..message.tokens.len()).filter(|at| !message.is_story[*at]);
        let is_past = asking().any(|at| {
            message.has_any(at, &[Cue::Then])
                || matches!(message.tokens[at].text(), "was" | "were" | "did" | "had" | "owned" | "been")
        });
        let is_of_changes = heading.starts_with("What changed");
        let mut periods = Vec::new();
        for Dated { token, period, is_by_calendar } in &self.dates {
            let is_present =
                || asking().any(|at| message.has_any(at, &[Cue::Now]) && message.tokens[at].text() != "still");
            match message.is_story[*token] {
                false => periods.push(*period),
                true if period.is_ahead_of(self.now) => {}
                true if is_of_changes || (*is_by_calendar && (is_past || !is_present())) => periods.push(*period),
                true if is_past || *is_by_calendar => return None,
                true => {}
            }
        }
        periods.dedup();
        match periods[..] {
            [] => Some(None),
            [only] => Some(Some(only)),
            [one, other] if is_of_changes => {
                let span = Interval { from: one.span.from.min(other.span.from), to: one.span.to.max(other.span.to) };
                Some(Some(Period { span, bound: Bound::Within }))
            }
            _ => None,
        }
    }
}
