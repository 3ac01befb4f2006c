//! Work on a service whose code is in one source and whose catalogue entry is in another.

use std::collections::BTreeMap;

use wherefore_schema::{
    Claim, Evidence, Fact, Grade, Id, Kind, Relation,
    activity::{Change, Touch},
    detail,
};
use wherefore_store::{Direction, Result, Select};

use super::{joins_of, resting_on, said};
use crate::ledger::Ledger;

pub fn elsewhere(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let mut code = said(ledger, &[Relation::CodeIn], &[])?;
    code.retain(|fact| fact.to() != Some(&Id::repository(&fact.source)));
    if code.is_empty() {
        return Ok(Vec::new());
    }
    let repositories = joins_of(ledger, &[Kind::Repository])?;
    let inhabitants = repositories.by_target(&code);
    let mut claims = Vec::new();
    for checkout in said(ledger, &[Relation::Defined], &[Kind::Repository])? {
        let Some(services) = inhabitants.get(repositories.root(&checkout.from)) else { continue };
        let ids = std::slice::from_ref(&checkout.from);
        let quarters =
            ledger.select(Select::Around { ids, direction: Direction::Out, relations: &[Relation::ChangeLog] })?;
        let mut changes: Vec<Change> =
            quarters.iter().filter_map(|quarter| quarter.detail(detail::CHANGES)).flat_map(Change::unpack).collect();
        changes.sort_by(|a, b| a.touch.cmp(&b.touch));
        claims.extend(services.iter().flat_map(|place| work_in(place, &checkout.source, &changes)));
    }
    Ok(claims)
}

fn work_in(place: &Fact, source: &str, changes: &[Change]) -> Vec<Claim> {
    let folder = place.detail(detail::FOLDER).unwrap_or_default();
    let is_inside =
        |path: &str| folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    let mut by_author: BTreeMap<&Id, Vec<&Change>> = BTreeMap::new();
    for change in changes.iter().filter(|change| change.files.iter().any(|(_, path)| is_inside(path))) {
        change.authors.iter().for_each(|author| by_author.entry(author).or_default().push(change));
    }
    let cite = |change: &Change| Evidence {
        source: source.into(),
        ..Evidence::at_commit(&change.touch.commit, &change.subject, "git.commit")
    };
    let claim = |(author, changes): (&Id, Vec<&Change>)| {
        let mut claim = Claim::link(author, Relation::WorkedOn, &place.from, cite(changes[0]));
        claim.evidence.extend(changes[1..].last().map(|last| cite(last)).into_iter().chain(resting_on([place])));
        claim.graded(Grade::Observed).during(Some(changes[0].touch.at), place.valid.end());
        claim.with(detail::COMMITS, Touch::pack(changes.iter().map(|change| &change.touch)));
        claim
    };
    by_author.into_iter().map(claim).collect()
}
