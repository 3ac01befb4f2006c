//! Where what is declared and what the code does have come apart.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{
    Fact, Grade, Id, Relation, detail,
    estate::{Ecosystem, Through, version},
};
use wherefore_store::{Edge, Entity, Presence};

use super::{Audit, checks::*, ids};
use crate::{
    knowledge::graph::{Grouped, distinct},
    org::usage::usages_of,
    prelude::*,
};

fn is_declared(fact: &Fact) -> bool {
    fact.grade >= Grade::Stated
        && fact.detail(detail::THROUGH).is_none()
        && !fact.evidence[0].rule.starts_with("compose.")
}

fn is_seen_running(fact: &Fact) -> bool {
    !is_declared(fact) && Through::of(fact) == Through::Runtime
}

fn has(edge: &Edge, is_so: fn(&Fact) -> bool) -> bool {
    edge.parts.iter().any(|part| is_so(part))
}

impl Audit<'_> {
    /// Only a service that both declares dependencies and shows some in its settings can be compared.
    pub(super) fn check_dependencies(&mut self, services: &[Entity]) -> Result<()> {
        let view = self.view;
        let needs = Grouped::by_start(view.outgoing(&ids(services), &[Relation::DependsOn])?);
        let needed = distinct(services.iter().flat_map(|service| needs.all(&service.id)).filter_map(Edge::to));
        // To declare an API is to declare its provider.
        let providers = Grouped::by_start(view.outgoing(&needed, &[Relation::DependsOn])?);
        let history = Grouped::by_start(view.history().outgoing(&ids(services), &[Relation::DependsOn])?);
        for service in services {
            let edges = needs.all(&service.id);
            if !edges.iter().any(|edge| has(edge, is_declared)) || !edges.iter().any(|edge| has(edge, is_seen_running))
            {
                continue;
            }
            let apis = edges
                .iter()
                .filter(|edge| has(edge, is_declared))
                .filter_map(Edge::to)
                .filter(|to| to.slug().starts_with("api/"));
            let by_api: BTreeSet<&Id> = apis.flat_map(|api| providers.all(api)).filter_map(Edge::to).collect();
            for edge in edges {
                let other = view.entity(edge.other(&service.id))?;
                if other.presence != Presence::Defined || other.id.slug().contains('/') {
                    continue;
                }
                let earlier =
                    history.all(&service.id).iter().filter(|one| one.to() == edge.to()).flat_map(|one| &one.parts);
                if !has(edge, is_declared) && has(edge, is_seen_running) && !by_api.contains(&other.id) {
                    let undeclared = earlier.filter(|part| is_declared(part)).map(|part| part.valid.to).max();
                    let since = edge
                        .valid
                        .start()
                        .max(undeclared)
                        .map(|at| format!(" since {}", at.date()))
                        .unwrap_or_default();
                    self.report(UNDECLARED_DEPENDENCY, service, Some(format!("calls {}{since}", other.name)), [edge]);
                } else if edge.parts.iter().all(|part| is_declared(part)) {
                    let seen = earlier.filter(|part| is_seen_running(part)).map(|part| part.valid.to).max();
                    let since = seen.map(|at| format!(", not seen since {}", at.date())).unwrap_or_default();
                    self.report(UNSEEN_DEPENDENCY, service, Some(format!("declares {}{since}", other.name)), [edge]);
                }
            }
        }
        Ok(())
    }

    /// Users of the organisation's own libraries that are a major version behind the newest that is known.
    pub(super) fn check_libraries(&mut self, services: &[Entity]) -> Result<()> {
        let view = self.view;
        let mut published = view.scan(&[Relation::Publishes], &[])?;
        published.retain(|edge| {
            edge.to().and_then(Ecosystem::of).is_some_and(|of| of != Ecosystem::Image)
                && edge.detail(detail::PRIVATE).is_none()
        });
        let usages = usages_of(view, &distinct(published.iter().filter_map(Edge::to)))?;
        let stints: Vec<_> =
            usages.iter().flat_map(|usage| usage.present(view).into_iter().map(move |stint| (usage, stint))).collect();
        let released = published.iter().filter_map(|edge| edge.to().zip(edge.detail(detail::VERSION)));
        let used = stints.iter().filter_map(|(usage, stint)| Some((&usage.package.id, stint.version.as_deref()?)));
        let mut newest: BTreeMap<&Id, &str> = BTreeMap::new();
        for (package, written) in released.chain(used) {
            let best = newest.entry(package).or_insert(written);
            if version::compare(&version::numbers(written), &version::numbers(best)).is_gt() {
                *best = written;
            }
        }
        // Before 1.0, the second number is the one that breaks things.
        let major = |written: &str| {
            let numbers = version::numbers(written);
            numbers.iter().take(2).position(|number| *number > 0).map(|place| numbers[..=place].to_vec())
        };
        let mut seen = BTreeSet::new();
        for (usage, stint) in stints.iter().filter(|(usage, _)| services.iter().any(|one| one.id == usage.user.id)) {
            let Some((own, latest)) = stint.version.as_deref().zip(newest.get(&usage.package.id)) else { continue };
            // A bare lower bound takes whatever is newest.
            let is_behind = major(own).is_some() && major(own) < major(latest) && !own.starts_with('>');
            if is_behind && seen.insert((&usage.user.id, &usage.package.id)) {
                let note = format!("{} {own}, where {latest} is out", usage.package.name);
                self.report(LIBRARY_BEHIND, &usage.user, Some(note), stint.path.first());
            }
        }
        Ok(())
    }
}
