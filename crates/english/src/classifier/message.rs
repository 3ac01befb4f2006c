//! A message as the classifier sees it: words and slots, in phrases.

use std::ops::Range;

use crate::{
    cue::Cue::{self, *},
    lexicon,
};

/// What kind of thing a name in a phrasing stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Service,
    Team,
    Person,
    Record,
    Incident,
    Path,
}

impl Slot {
    pub const ALL: [Slot; 6] = [Slot::Service, Slot::Team, Slot::Person, Slot::Record, Slot::Incident, Slot::Path];

    /// How it is written in a phrasing, for the first and the second name of its kind.
    pub fn written(self, is_second: bool) -> &'static str {
        let forms = match self {
            Slot::Service => ["{service}", "{service2}"],
            Slot::Team => ["{team}", "{team2}"],
            Slot::Person => ["{person}", "{person2}"],
            Slot::Record => ["{record}", "{record2}"],
            Slot::Incident => ["{incident}", "{incident2}"],
            Slot::Path => ["{path}", "{path2}"],
        };
        forms[usize::from(is_second)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// As [`crate::words::Word::plain`] has it, and without hyphens.
    Word(String),
    Name {
        slot: Slot,
        is_second: bool,
    },
    Date,
}

impl Token {
    pub fn text(&self) -> &str {
        match self {
            Token::Word(word) => word,
            Token::Name { slot, is_second } => slot.written(*is_second),
            Token::Date => "{date}",
        }
    }

    pub fn is_name(&self) -> bool {
        matches!(self, Token::Name { .. })
    }

    pub(super) fn is_punctuation(&self) -> bool {
        matches!(self.text(), "?" | "!" | "." | "," | ";" | ":" | "-")
    }
}

pub struct Message {
    pub tokens: Vec<Token>,
    /// For each token, the cues of the phrase that it is part of.
    pub cues: Vec<Vec<Cue>>,
    pub(super) phrases: Vec<Range<usize>>,
    /// For each token, whether it only gives the background to the question.
    pub is_story: Vec<bool>,
}

impl Message {
    pub fn new(tokens: Vec<Token>) -> Message {
        let words: Vec<&str> =
            tokens.iter().map(|token| if token.is_name() { lexicon::NAME } else { token.text() }).collect();
        let (mut cues, mut phrases) = (Vec::new(), Vec::new());
        for (length, of_phrase) in lexicon::phrases(&words) {
            phrases.push(cues.len()..cues.len() + length);
            for token in &tokens[cues.len()..cues.len() + length] {
                cues.push(match token {
                    Token::Word(_) if token.is_punctuation() => vec![Glue],
                    Token::Word(_) => of_phrase.clone(),
                    _ => Vec::new(),
                });
            }
        }
        let mut message = Message { is_story: Vec::new(), tokens, cues, phrases };
        message.is_story = message.story();
        message
    }

    pub fn has_any(&self, at: usize, cues: &[Cue]) -> bool {
        self.cues[at].iter().any(|cue| cues.contains(cue))
    }

    /// Whether the token is only grammar or politeness.
    pub fn is_grammar(&self, at: usize) -> bool {
        self.has_any(at, Cue::GRAMMAR)
    }
}
