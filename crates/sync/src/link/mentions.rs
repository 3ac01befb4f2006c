//! What a record, document, incident or ticket is about, where no field says.

use wherefore_schema::{Claim, Fact, Grade, Kind, Relation, text};
use wherefore_store::{Result, Select};

use super::{coalesced, derived, homes::Homes, said, vocabulary::Vocabulary};
use crate::ledger::Ledger;

fn names(ledger: &mut Ledger) -> Result<Vec<Fact>> {
    said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Service, Kind::Project])
}

fn about(fact: &Fact) -> Relation {
    if fact.from.kind() == Kind::Document { Relation::Documents } else { Relation::Affects }
}

fn named_in(vocabulary: &Vocabulary, facts: &[Fact]) -> Vec<Claim> {
    let mut claims = Vec::new();
    for fact in facts {
        for (at, named) in vocabulary.found_in(fact.text()) {
            let mut claim = derived(&fact.from, about(fact), &named.from, fact, named);
            if fact.relation == Relation::Says {
                quote_line(&mut claim, fact.text(), at);
            }
            claims.push(Claim { valid: fact.valid, grade: Grade::Mentioned, ..claim });
        }
    }
    claims
}

/// Narrows the quote of a passage, which is verbatim, to the line that holds the name.
fn quote_line(claim: &mut Claim, passage: &str, at: usize) {
    let (evidence, start) = (&mut claim.evidence[0], passage[..at].rfind('\n').map_or(0, |end| end + 1));
    if let Some(line) = &mut evidence.line {
        *line += passage[..start].matches('\n').count() as u32;
        evidence.quote = text::clip(passage[start..].lines().next().unwrap_or_default().trim(), 400).into();
    }
}

/// By a title, a decision or an impact section, or the folder that holds the file.
pub fn in_writing(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let names = names(ledger)?;
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let titles = said(ledger, &[Relation::Defined], &[Kind::Decision, Kind::Document, Kind::Incident])?;
    let passages = ledger.select(Select::Keys(&[text::SUBJECT_PASSAGES.into()]))?;
    let vocabulary = Vocabulary::of(&names);
    let mut claims = [named_in(&vocabulary, &titles), named_in(&vocabulary, &passages)].concat();
    let code = said(ledger, &[Relation::CodeIn], &[])?;
    let homes = Homes::of(&code);
    for title in titles.iter().filter(|title| title.from.kind() != Kind::Incident) {
        for place in homes.holding(title) {
            // A record is about the service even from before the catalogue knew of it.
            let valid = wherefore_schema::Interval { to: title.valid.to.min(place.valid.to), ..title.valid };
            claims.push(Claim {
                valid,
                grade: Grade::Observed,
                ..derived(&title.from, about(title), &place.from, title, place)
            });
        }
    }
    Ok(coalesced(claims))
}

/// By the title of a ticket or pull request.
pub fn in_trackers(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let titles = said(ledger, &[Relation::Defined], &[Kind::Ticket, Kind::PullRequest])?;
    if titles.is_empty() {
        return Ok(Vec::new());
    }
    Ok(coalesced(named_in(&Vocabulary::of(&names(ledger)?), &titles)))
}
