//! A new line that cites a superseded decision.

use std::collections::BTreeSet;

use wherefore_ask::wording::phrases;
use wherefore_schema::{Fact, Id, Kind, Relation, Status, reference::Reference, text};
use wherefore_sync::inspect::targets_of;

use super::{Rule, Violation, after::After};
use crate::{Result, naming::called};

pub(super) fn violations(state: &After) -> Result<Vec<Violation>> {
    let files = &state.change.files;
    let cited: Vec<_> = files.iter().flat_map(|file| file.citations.iter().map(move |one| (file, one))).collect();
    if cited.is_empty() {
        return Ok(Vec::new());
    }
    let targets = resolved(state, cited.iter().map(|(_, one)| &one.reference))?;
    let decisions: BTreeSet<Id> = targets.iter().flatten().filter(|id| id.kind() == Kind::Decision).cloned().collect();
    let standings = state.view.standing(&Vec::from_iter(decisions))?;
    let mut found = Vec::new();
    for ((file, citation), target) in cited.iter().zip(&targets) {
        let Some((id, standing)) = target.as_ref().and_then(|id| standings.get_key_value(id)) else { continue };
        if standing.status != Status::Superseded || looks_back(&citation.quote) {
            continue;
        }
        let successors = successors(state, id)?;
        let beside =
            cited.iter().zip(&targets).filter(|((other, one), _)| other.path == file.path && one.line == citation.line);
        let is_this_file = |id: &Id| -> Result<bool> {
            let entity = state.view.entity(id)?;
            let path = file.old_path.as_deref().and_then(|path| state.in_source(path));
            Ok(path.is_some() && entity.path() == path && entity.source() == state.source.map(|s| s.key.as_str()))
        };
        // A record may speak of itself and of what it replaced, and any line may name the old beside the new.
        let mut is_aware =
            is_this_file(id)? || beside.filter_map(|(_, id)| id.as_ref()).any(|id| successors.contains(id));
        for successor in &successors {
            is_aware |= is_this_file(successor)?;
        }
        if is_aware {
            continue;
        }
        let current = state.view.standing(&successors)?.into_iter().filter(|(_, standing)| standing.status.in_force());
        let current: Vec<Id> = current.map(|(id, _)| id).collect();
        let when = standing.since.map(|since| format!(" on {}", since.date())).unwrap_or_default();
        let instead = match phrases::list(state.view.entities(&current)?.iter().map(called)) {
            names if names.is_empty() => names,
            names => format!("; see {names}"),
        };
        let message = format!("This cites {}, which was superseded{when}{instead}.", state.name(id)?);
        let (path, line) = (file.path.clone(), Some(citation.line));
        found.push(Violation { path, line, rule: Rule::SupersededDecision, about: id.clone(), message });
    }
    Ok(found)
}

/// What each link leads to, as a sync would resolve it.
fn resolved<'r>(state: &After, links: impl Iterator<Item = &'r Reference>) -> Result<Vec<Option<Id>>> {
    let (view, naming) = (state.view.history(), [Relation::Defined, Relation::Named, Relation::Numbered]);
    let mut edges = view.scan(&naming, &[Kind::Decision, Kind::Document])?;
    edges.extend(view.scan(&[Relation::SameAs], &[Kind::Repository])?);
    let facts: Vec<Fact> = edges.iter().flat_map(|edge| &edge.parts).map(|part| Fact::clone(part)).collect();
    let within = |link: &Reference| match link {
        Reference::Path { path } => Reference::Path { path: state.in_source(path).unwrap_or(path).into() },
        other => other.clone(),
    };
    let links: Vec<Reference> = links.map(within).collect();
    let targets = targets_of(&facts, &links, state.source.map_or("", |source| &source.key));
    targets.into_iter().map(|id| Ok(id.map(|id| view.entity(&id)).transpose()?.map(|entity| entity.id))).collect()
}

/// Whatever replaced it, directly or not.
fn successors(state: &After, id: &Id) -> Result<Vec<Id>> {
    let (mut all, mut frontier) = (Vec::new(), vec![id.clone()]);
    while !frontier.is_empty() {
        let standings = state.view.standing(&frontier)?;
        let next = standings.values().flat_map(|standing| &standing.successors).map(|one| one.edge.from.clone());
        frontier = next.filter(|next| next != id && !all.contains(next)).collect();
        all.extend(frontier.iter().cloned());
    }
    Ok(all)
}

/// Whether a line itself says that what it cites is past.
fn looks_back(line: &str) -> bool {
    const STEMS: &[&str] = &["supersed", "superced", "replac", "obsolet", "deprecat", "formerly", "previously"];
    text::words(line).iter().any(|word| STEMS.iter().any(|stem| word.starts_with(stem)))
}
