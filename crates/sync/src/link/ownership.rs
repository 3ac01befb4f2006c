//! A rule that covers a service's folder owns the service, and one that covers the root owns the repository.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wherefore_schema::{
    Claim, Fact, Id, Interval, Kind, Relation, Time, detail,
    rules::{self, Dialect, Rules, Section},
};
use wherefore_store::{Direction, Result, Select};

use super::{coalesced, derived, joins_of, said};
use crate::ledger::Ledger;

/// Of each version of each file, only the rules that bear on one folder.
type Bearing = Vec<(Interval, Rules)>;

pub fn by_rule(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let (mut files, code) = (said(ledger, &[Relation::Rules], &[])?, said(ledger, &[Relation::CodeIn], &[])?);
    files.sort_by(|a, b| (&a.from, &a.unit, a.valid).cmp(&(&b.from, &b.unit, b.valid)));
    let repositories = joins_of(ledger, &[Kind::Repository])?;
    let inhabitants = repositories.by_target(&code);
    // What is covered, by which area and when, and the fact that places it.
    let mut covered: Vec<(&Id, Id, Interval, Option<&Fact>)> = Vec::new();
    for files in files.chunk_by(|a, b| a.from == b.from) {
        let (repository, source) = (&files[0].from, &files[0].source);
        let services = inhabitants.get(repositories.root(repository)).into_iter().flatten();
        let things: Vec<_> = services.map(|fact| (&fact.from, Some(*fact))).chain([(repository, None)]).collect();
        let folder = |(_, place): &(&Id, Option<&Fact>)| match place.and_then(|fact| fact.detail(detail::FOLDER)) {
            None | Some("") => String::new(),
            Some(folder) => format!("{folder}/"),
        };
        let folders: Vec<String> = things.iter().map(folder).collect();
        for (((thing, place), folder), bearing) in things.into_iter().zip(&folders).zip(bearing_on(&folders, files)) {
            for (valid, area) in deciding(source, folder, &bearing) {
                covered.extend(
                    valid
                        .intersect(place.map_or(Interval::ALWAYS, |fact| fact.valid))
                        .map(|valid| (thing, area, valid, place)),
                );
            }
        }
    }
    let areas: Vec<Id> =
        covered.iter().map(|(_, area, ..)| area.clone()).collect::<BTreeSet<_>>().into_iter().collect();
    let ownerships =
        ledger.select(Select::Around { ids: &areas, direction: Direction::In, relations: &[Relation::Owns] })?;
    let mut owners: HashMap<&Id, Vec<&Fact>> = HashMap::new();
    ownerships.iter().for_each(|fact| owners.entry(fact.to().unwrap_or(&fact.from)).or_default().push(fact));
    let mut claims = Vec::new();
    for (thing, area, valid, place) in covered {
        for rule in owners.get(&area).into_iter().flatten() {
            let claim = derived(&rule.from, Relation::Owns, thing, rule, place.unwrap_or(rule));
            claims.extend(valid.intersect(rule.valid).map(|valid| Claim { valid, ..claim }));
        }
    }
    Ok(coalesced(claims))
}

/// Each pattern is tried on each folder once, however many versions repeat it.
fn bearing_on(folders: &[String], files: &[Fact]) -> Vec<Bearing> {
    let mut found: Vec<Bearing> = vec![Vec::new(); folders.len()];
    let mut matching: HashMap<(String, bool), Vec<usize>> = HashMap::new();
    for (valid, file) in files.iter().filter_map(|fact| Some((fact.valid, Rules::unpack(fact.text())?))) {
        let with = |sections| Rules { dialect: file.dialect, precedence: file.precedence, sections };
        let mut kept: BTreeMap<usize, Vec<Section>> = BTreeMap::new();
        for (section, pattern) in
            file.sections.iter().flat_map(|section| section.patterns.iter().map(move |pattern| (section, pattern)))
        {
            let places = matching.entry((pattern.clone(), file.dialect == Dialect::GitLab)).or_insert_with(|| {
                let alone =
                    with(vec![Section { name: String::new(), patterns: vec![pattern.trim_start_matches('!').into()] }]);
                let literal =
                    pattern.split(['*', '?', '/', '\\', '!']).max_by_key(|piece| piece.len()).unwrap_or_default();
                (0..folders.len())
                    .filter(|n| folders[*n].contains(literal) && !alone.winners(&folders[*n]).is_empty())
                    .collect()
            });
            for place in places {
                let sections = kept.entry(*place).or_default();
                match sections.last_mut().filter(|last| last.name == section.name) {
                    Some(last) => last.patterns.push(pattern.clone()),
                    None => sections.push(Section { name: section.name.clone(), patterns: vec![pattern.clone()] }),
                }
            }
        }
        for (place, bearing) in found.iter_mut().enumerate() {
            let rules = with(kept.remove(&place).unwrap_or_default());
            match bearing.last_mut() {
                Some((last, same)) if last.to == valid.from && *same == rules => last.to = valid.to,
                // A CODEOWNERS file with no rule for the folder still hides those of lower precedence.
                _ if rules.sections.is_empty() && file.dialect == Dialect::Owners => {}
                _ => bearing.push((valid, rules)),
            }
        }
    }
    found
}

/// The areas that decide a folder, in each stretch of time.
fn deciding(source: &str, folder: &str, bearing: &Bearing) -> Vec<(Interval, Id)> {
    let changes: Vec<Time> =
        bearing.iter().flat_map(|(valid, _)| [valid.from, valid.to]).collect::<BTreeSet<_>>().into_iter().collect();
    let mut found = Vec::new();
    for stretch in changes.windows(2).map(|pair| Interval { from: pair[0], to: pair[1] }) {
        let in_force: Vec<&Rules> =
            bearing.iter().filter(|(valid, _)| valid.contains(stretch.from)).map(|(_, rules)| rules).collect();
        found.extend(
            rules::deciding(&in_force, folder)
                .into_iter()
                .map(|(section, pattern)| (stretch, rules::area(source, section, pattern))),
        );
    }
    found
}
