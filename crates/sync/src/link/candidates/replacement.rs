//! Prose says that one record replaces another, and both are still in force.

use wherefore_schema::{Claim, Grade, Kind, Relation, candidate::Doubt, detail};
use wherefore_store::Result;

use super::{Party, Proposal, detect, records::InForce};
use crate::ledger::Ledger;

pub fn replacements(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    detect(ledger, |view| {
        let mut claims = view.scan(&[Relation::Supersedes], &[Kind::Decision, Kind::Document])?;
        claims.retain(|claim| claim.grade == Grade::Mentioned);
        let ends = claims.iter().flat_map(|claim| [claim.from.clone(), claim.other(&claim.from).clone()]);
        let records = InForce::among(view, ends)?;
        let propose = |claim: &wherefore_store::Edge| {
            let (new, old) = (records.get(&claim.from)?, records.get(claim.to()?)?);
            let is_amended = old.standing.amendments.iter().any(|link| link.from == claim.from);
            let said = &claim.parts[0];
            // The record that doesn't make the claim is shown by its status, or else its title.
            let party = |record: &InForce, is_speaker: bool| match is_speaker {
                true => Some(Party::of(record.id(), "", said)),
                false => {
                    let shown = record.standing.stated.clone().or(record.entity.definition())?;
                    Some(Party::of(record.id(), "", &shown.parts[0]))
                }
            };
            let by_old = said.detail(detail::SAID_BY) == Some("old");
            let (first, second) = (party(old, by_old)?, party(new, !by_old)?);
            (!is_amended).then(|| Proposal {
                doubt: Doubt::Replacement,
                about: String::new(),
                first,
                second,
                subject: None,
            })
        };
        Ok(claims.iter().filter_map(propose).collect())
    })
}
