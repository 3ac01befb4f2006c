//! Which parts of a message ask, and which only tell the story behind the question.

use std::ops::Range;

use super::{Message, Token};
use crate::{cue::Cue::*, lexicon};

const AUXILIARIES: &[&str] =
    &["is", "are", "was", "were", "do", "does", "did", "has", "have", "can", "could", "will", "would", "should"];
const PERSONAL: &[&str] = &["i", "we", "me", "my", "our", "us", "im"];
const WISHES: &[&str] = &["need", "needs", "want", "wants", "require", "requires", "seek"];
const JOINTS: &[&str] = &["and", "but", "so", "because", "since", "cos", "cuz"];

impl Message {
    pub(super) fn story(&self) -> Vec<bool> {
        let (pieces, mut story) = (self.pieces(), vec![false; self.tokens.len()]);
        if let Some(start) = self.question_after_introduction(&pieces) {
            story[..start].fill(true);
        } else if let Some(question) = pieces.iter().position(|piece| self.asks(piece)).or(self.after_label(&pieces)) {
            for (at, piece) in pieces.iter().enumerate() {
                story[piece.clone()].fill(self.tells(piece, at < question));
            }
        }
        story
    }

    /// In "I'm explaining why we changed. Which record ...?", the first sentence asks nothing. Gives a token.
    fn question_after_introduction(&self, pieces: &[Range<usize>]) -> Option<usize> {
        let is_marked =
            |piece: &&Range<usize>| self.is(piece.start, &["which", "who", "what"]) && self.is(piece.end - 1, &["?"]);
        let start = pieces.iter().find(is_marked)?.start;
        let is_introduced = self.is(0, &["i", "we"]) && self.is(1, &["am", "are"]);
        (is_introduced && self.is(start.checked_sub(1)?, &["."])).then_some(start)
    }

    /// "Task: summarise what ...". Gives a piece.
    fn after_label(&self, pieces: &[Range<usize>]) -> Option<usize> {
        let [label, rest, ..] = pieces else { return None };
        (self.is(label.end - 1, &[":"]) && label.len() < 4 && rest.len() > 4).then_some(1)
    }

    fn is(&self, at: usize, words: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| words.contains(&token.text()))
    }

    fn is_question_word(&self, at: usize) -> bool {
        self.is(at, &["who", "whom", "whose", "whos", "what", "whats", "which", "why", "how", "where", "whether"])
    }

    /// Runs between punctuation and conjunctions. A reported question is a piece of its own: "I forgot to ask | who owns A".
    fn pieces(&self) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for at in 0..self.tokens.len() {
            let is_asking = self.asks(&(start..at));
            let joins_clauses = self.is(at, JOINTS) && (!self.is(at, &["and"]) || !is_asking);
            if at > start
                && (joins_clauses
                    || (!is_asking && at > start + 1 && self.is_reported(at))
                    || self.is_wanted(start, at))
            {
                pieces.push(start..at);
                start = at;
            }
            if self.tokens[at].is_punctuation() || at + 1 == self.tokens.len() {
                pieces.push(start..at + 1);
                start = at + 1;
            }
        }
        pieces
    }

    fn is_reported(&self, at: usize) -> bool {
        let is_fronted =
            self.is(at, &["under", "to", "on", "in", "by", "for", "from"]) && self.is_question_word(at + 1);
        (is_fronted || self.is_question_word(at)) && lexicon::cues(self.tokens[at - 1].text()).contains(&Telling)
    }

    /// "For the audit | I need the owner", "Legal | wants the owner"; but not "services that need the ledger".
    fn is_wanted(&self, start: usize, at: usize) -> bool {
        let is_plain =
            |before: usize| !self.tokens[before].is_name() && !self.has_any(before, &[Service, What, Who, Not, No]);
        let is_for_another = self.is(at, &["needs", "wants", "requires"]) && !self.is(at - at.min(1), &["that", "it"]);
        let is_for_me = self.is(at, &["i", "we"]) && self.is(at + 1, WISHES);
        !self.asks(&(start..at))
            && ((is_for_me && self.is_a_wish(at + 1))
                || (is_for_another && self.is_a_wish(at) && (start..at).all(is_plain)))
    }

    /// "Need the owner" and "want to know", but not "want to tidy up" or "need an exemption".
    fn is_a_wish(&self, at: usize) -> bool {
        let is_to_know = self.is(at + 1, &["to"]) && self.is(at + 2, &["know", "find", "see", "identify"]);
        self.is(at, WISHES) && (is_to_know || !self.is(at + 1, &["to", "a", "an", "some"]))
    }

    fn asks(&self, piece: &Range<usize>) -> bool {
        let opening =
            piece.clone().find(|at| !self.is(*at, JOINTS) && !self.is(*at, &["please", "just", "now", "then"]));
        let is_an_order = |at: usize| {
            let word = self.tokens[at].text();
            self.has_any(at, &[Request])
                && !word.ends_with("ing")
                && !lexicon::is_participle(word)
                && !self.is(at + 1, &["to"])
                && !self.is(at, &["i", "we", "got", "saw"])
        };
        piece.clone().any(|at| self.is_question_word(at) || self.is(at, &["?"]))
            || opening.is_some_and(|at| self.is_a_wish(at + usize::from(self.is(at, &["i", "we"]))))
            || opening.is_some_and(|at| is_an_order(at) || (self.is(at, AUXILIARIES) && !self.is(at + 1, &["not"])))
    }

    /// Whether a piece beside a question is a remark, and not a condition or a terse question of its own.
    fn tells(&self, piece: &Range<usize>, is_leading: bool) -> bool {
        let is_personal = piece.clone().any(|at| self.is(at, PERSONAL));
        let is_named = self.tokens[piece.clone()].iter().any(Token::is_name);
        let has_verb = piece.clone().any(|at| {
            let word = self.tokens[at].text();
            self.is(at, AUXILIARIES) || word.ends_with("ing") || lexicon::is_participle(word)
        });
        // "..., writing a newsletter"
        let is_an_errand = !is_named
            && self.tokens[piece.start].text().ends_with("ing")
            && self.is(piece.start + 1, &["a", "an", "some"]);
        let narrows = piece.clone().any(|at| self.is(at, &["only"]) || self.has_any(at, &[Except, Tier, Outside]));
        let words: Vec<&str> = self.tokens[piece.clone()].iter().map(Token::text).collect();
        let narrows = narrows || (!is_leading && lexicon::clarifies(&words));
        !self.asks(piece)
            && !narrows
            && (is_personal
                || is_an_errand
                || (is_leading && (!is_named || has_verb || piece.len() > 5 || self.is(piece.end - 1, &["."]))))
    }
}
