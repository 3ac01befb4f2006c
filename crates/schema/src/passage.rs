//! Which facts are passages that a search ranks, and how much each of their words weighs.
//!
//! Stores index what this module returns: a change to it needs a migration that rebuilds the index.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Claim, Kind, Relation, activity::Change, detail, id::spelled, text};

/// No passage has more bytes.
pub const LONGEST: usize = 1_500;
/// Parts the headings of [`OUTER_HEADINGS`].
pub const HEADING_MARK: &str = " › ";
/// A detail of `SAYS`: the headings above its own, outermost first.
pub const OUTER_HEADINGS: &str = "under";
/// A detail of `SAYS`, in a format that has no lines: how many passages come before it.
pub const PLACE: &str = "place";
/// Stands for a line break in a packed commit's message.
pub const LINE_BREAK: &str = "\u{2028}";

// BM25's constants. The usual length is fixed, so that a passage's weights don't depend on any other passage.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.6;
const USUAL_LENGTH: f32 = 70.0;
const HEADING_COUNT: f32 = 2.0;

spelled! {
    /// What sort of text a passage is. Each is ranked among its like, so that code can't crowd out prose.
    Genre {
        Decision = "decision",
        Document = "document",
        Incident = "incident",
        Ticket = "ticket",
        PullRequest = "pull_request",
        Message = "message",
        Settings = "settings",
        Code = "code",
        Commit = "commit",
    }
}

impl Genre {
    /// `None` if the claim is no passage.
    pub fn of(claim: &Claim) -> Option<Genre> {
        match (claim.relation, claim.from.kind()) {
            (Relation::Logged, _) => Some(Genre::Commit),
            (Relation::Says, Kind::File) => Genre::parse(claim.detail(detail::TYPE)?),
            (Relation::Says, kind) | (Relation::Defined, kind @ (Kind::Ticket | Kind::PullRequest | Kind::Message)) => {
                Genre::parse(kind.as_str())
            }
            _ => None,
        }
    }
}

/// A token of [`text::each_search_token`], hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(pub u64);

impl Token {
    pub fn of(token: &str) -> Token {
        Token(xxh3_64(token.as_bytes()))
    }
}

/// A text's tokens, each once and in order, with a weight between 0 and 1.
#[derive(Clone, Debug, Default)]
pub struct Weights(pub Vec<(Token, f32)>);

impl Weights {
    /// A heading's words count twice. Those of `context`, such as a path, count once and add no length.
    pub fn new(headings: &[&str], context: &[&str], body: &[&str]) -> Weights {
        let mut counts: Vec<(Token, f32)> = Vec::new();
        let mut add = |texts: &[&str], count: f32| {
            texts
                .iter()
                .for_each(|text| text::each_search_token(text, &mut |token| counts.push((Token::of(token), count))));
            counts.len()
        };
        let length = add(body, 1.0) as f32;
        add(headings, HEADING_COUNT);
        add(context, 1.0);
        counts.sort_unstable_by_key(|(token, _)| *token);
        let damping = SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length / USUAL_LENGTH);
        let weighed = |same: &[(Token, f32)]| {
            let count: f32 = same.iter().map(|(_, count)| count).sum();
            (same[0].0, count / (count + damping))
        };
        Weights(counts.chunk_by(|one, other| one.0 == other.0).map(weighed).collect())
    }

    /// The tokens under which a store finds a claim: a passage's, or a name's.
    pub fn of(claim: &Claim) -> Weights {
        let detail = |name| claim.detail(name).unwrap_or_default();
        match (claim.relation, claim.from.kind()) {
            (Relation::Defined, Kind::Person | Kind::Area | Kind::File) => Weights::default(),
            (Relation::Defined, _) => Weights::new(&[], &[], &[claim.text()]),
            (Relation::Says, Kind::File) => {
                Weights::new(&[], &[detail(detail::TITLE), detail(detail::SECTION)], &[claim.text()])
            }
            (Relation::Says, _) => Weights::new(
                &[detail(detail::TITLE), detail(detail::SECTION)],
                &[detail(OUTER_HEADINGS)],
                &[claim.text()],
            ),
            (Relation::Logged, _) => {
                let changes = Change::unpack(detail(detail::CHANGES));
                Weights::new(&[], &[], &changes.iter().map(|change| change.subject.as_str()).collect::<Vec<_>>())
            }
            _ => Weights::default(),
        }
    }

    pub fn get(&self, token: Token) -> f32 {
        self.0.binary_search_by_key(&token, |(token, _)| *token).map_or(0.0, |place| self.0[place].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_weighs_more_in_a_heading_and_in_a_short_text() {
        let weight = |heading, body: &str| Weights::new(&[heading], &[], &[body]).get(Token::of("kiln"));
        assert!(weight("Kilns", "They are hot.") > weight("", "The kiln is hot."));
        assert!(weight("", "The kiln is hot.") > weight("", &format!("The kiln is {}", "very hot ".repeat(80))));
        assert_eq!(weight("Ovens", "They are hot."), 0.0);
    }
}
