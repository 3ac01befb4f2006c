//! A basis that a decision cites by its title, with no link: "as the Data retention policy requires".

use std::collections::HashMap;

use wherefore_schema::{Claim, Fact, Grade, Kind, Relation, detail, prose, text};
use wherefore_store::Result;

use super::{coalesced, derived, said};
use crate::ledger::Ledger;

/// A title that ends in one of these names a document wherever it is written. Any other must be in quotes or italics.
const DOCUMENT_NOUNS: &[&str] = &[
    "policy",
    "standard",
    "standards",
    "guideline",
    "guidelines",
    "strategy",
    "principles",
    "procedure",
    "charter",
    "agreement",
    "evaluation",
    "assessment",
    "study",
    "specification",
    "review",
    "report",
    "plan",
];

/// A sentence with one of these tells of lineage or of something else, and not of a basis.
const OTHER_MATTERS: &[&str] = &["replaces", "replaced", "supersedes", "superseded", "amends", "unlike", "also"];

struct Title<'a> {
    words: Vec<String>,
    definition: &'a Fact,
}

impl Title<'_> {
    fn of(definition: &Fact) -> Option<Title<'_>> {
        let words: Vec<String> = text::words(definition.text()).into_iter().skip_while(|word| word == "the").collect();
        let title = Title { words, definition };
        let is_citable = !matches!(definition.detail(detail::TYPE), Some("readme" | "changelog"));
        (is_citable && title.words.len() >= if title.names_a_document() { 2 } else { 3 }).then_some(title)
    }

    fn names_a_document(&self) -> bool {
        self.definition.from.kind() == Kind::Document
            && self.words.last().is_some_and(|last| DOCUMENT_NOUNS.contains(&last.as_str()))
    }

    fn is_set_off_in(&self, sentence: &str) -> bool {
        sentence
            .split(['"', '“', '”', '*', '_', '‘', '’'])
            .skip(1)
            .any(|part| text::key(part) == text::key(self.definition.text()))
    }
}

pub fn bases(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let definitions = said(ledger, &[Relation::Defined], &[Kind::Decision, Kind::Document])?;
    let titles: Vec<Title> = definitions.iter().filter_map(Title::of).collect();
    let mut by_start: HashMap<&[String], Vec<&Title>> = HashMap::new();
    titles.iter().for_each(|title| by_start.entry(&title.words[..2]).or_default().push(title));
    let mut claims = Vec::new();
    for passage in said(ledger, &[Relation::Says], &[Kind::Decision])?
        .iter()
        .filter(|passage| passage.detail(detail::ROLE).is_some())
    {
        for span in prose::sentences(passage.text()).into_iter().filter(|_| !passage.from.is_reference()) {
            let (sentence, line) =
                (&passage.text()[span.clone()], passage.text()[..span.start].matches('\n').count() as u32);
            let words = text::words(sentence);
            // What is linked, or cited by its number, has been judged by the record's reader.
            let is_numbered = |pair: &[String]| {
                ["adr", "rfc", "pep", "kep", "eip"].contains(&&*pair[0]) && pair[1].parse::<u32>().is_ok()
            };
            if words.windows(2).any(is_numbered)
                || sentence.contains("](")
                || sentence.contains("~~")
                || words.iter().any(|word| OTHER_MATTERS.contains(&word.as_str()))
            {
                continue;
            }
            for (at, start) in words.windows(2).enumerate() {
                let fitting =
                    by_start.get(start).into_iter().flatten().filter(|title| words[at..].starts_with(&title.words));
                let fitting = fitting.filter(|title| {
                    title.definition.from != passage.from && (title.names_a_document() || title.is_set_off_in(sentence))
                });
                let Some(cited) = best(passage, fitting.copied()) else { continue };
                let mut claim = derived(&passage.from, Relation::BasedOn, &cited.from, passage, cited);
                let evidence = &mut claim.evidence[0];
                (evidence.line, evidence.quote) = (
                    evidence.line.map(|first| first + line),
                    text::clip_words(sentence, prose::LONGEST_SENTENCE).into(),
                );
                claims.push(Claim { valid: passage.valid, grade: Grade::Mentioned, ..claim });
            }
        }
    }
    Ok(coalesced(claims))
}

/// The longest title; then one of the same source; then, of several editions, the one in force when the passage was written.
fn best<'a>(passage: &Fact, titles: impl Iterator<Item = &'a Title<'a>>) -> Option<&'a Fact> {
    let rank = |Title { words, definition }: &Title| {
        let began = Some(definition.valid.from).filter(|began| *began <= passage.valid.from.end_of_day());
        (words.len(), definition.source == passage.source, began)
    };
    let ranked: Vec<_> = titles.map(|title| (rank(title), title.definition)).collect();
    let (top, first) = ranked.iter().max_by_key(|(rank, definition)| (*rank, definition.id))?;
    let is_near = top.1 || top.0 > 2;
    (is_near && ranked.iter().all(|(rank, other)| rank < top || other.from == first.from)).then_some(first)
}
