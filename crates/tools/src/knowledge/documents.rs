//! `documents`: the documents of something, and how far each can be trusted.

use std::{cmp::Reverse, collections::BTreeSet};

use wherefore_schema::{Id, Kind, Relation, detail, text};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    about::{leading_to, parts},
    graph::{Grouped, distinct},
    hits,
    report::{self, add_record, backed, has_ended, has_standing, settled},
    staleness::stale_among,
    upkeep::{FRESH_DAYS, last_upkeep},
};
use crate::{Finding, Result, args::Documents, subject};

/// What somebody in a hurry wants first.
const TYPES: &[&str] = &["runbook", "readme", "policy", "guide", "design"];

pub(super) fn run(view: &View, args: &Documents) -> Result<Vec<Finding>> {
    let wanted = args.r#type.as_deref().map(text::tokens);
    subject::each(view, &args.subject, &[], |entity| {
        let is_wanted = |document: &Entity| {
            let of_type = text::tokens(document.detail(detail::TYPE).unwrap_or_default());
            let title = text::tokens(&document.name);
            let fits = |wanted: &Vec<String>| *wanted == of_type || wanted.iter().all(|word| title.contains(word));
            document.id == entity.id || wanted.as_ref().is_none_or(fits)
        };
        let (found, others): (Vec<_>, Vec<_>) = of_subject(view, entity)?.into_iter().partition(|(d, _)| is_wanted(d));
        let mut finding = Finding::default();
        add_documents(&mut finding, view, "document", found)?;
        if !finding.has("document") {
            finding.gap(&entity.id, args.r#type.as_deref().unwrap_or("document"));
            add_documents(&mut finding, view, "lead", others)?;
            hits::add_mentions(&mut finding, view, entity, &[Kind::Document])?;
        }
        Ok(settled(finding, None, "document"))
    })
}

fn of_subject(view: &View, subject: &Entity) -> Result<Vec<(Entity, Vec<Edge>)>> {
    let ids = std::slice::from_ref(&subject.id);
    if has_standing(subject.kind()) {
        let definition = subject.definition().filter(|_| subject.presence == Presence::Defined);
        return Ok(definition.map(|edge| (subject.clone(), vec![edge])).into_iter().collect());
    }
    let own = view.outgoing(ids, &[Relation::Owns, Relation::Authored, Relation::Mentions])?;
    let mut found = report::reached(view, &subject.id, own, Kind::Document)?;
    let about = leading_to(view, &parts(view, ids)?, &[Relation::Documents], Kind::Document)?;
    found.extend(about.into_iter().map(|(_, document, path)| (document, path)));
    let mut seen = BTreeSet::new();
    found.retain(|(document, _)| document.presence == Presence::Defined && seen.insert(document.id.clone()));
    Ok(found)
}

fn add_documents(finding: &mut Finding, view: &View, role: &str, mut found: Vec<(Entity, Vec<Edge>)>) -> Result<()> {
    let ids: Vec<Id> = distinct(found.iter().map(|(document, _)| &document.id));
    let (standings, stale) = (view.standing(&ids)?, stale_among(view, &ids)?);
    let upkeep = last_upkeep(view, &found.iter().map(|(document, _)| document).collect::<Vec<_>>())?;
    let citations = Grouped::by_end(view.incoming(&ids, &[Relation::BasedOn, Relation::Mentions])?);
    found.sort_by_cached_key(|(document, path)| {
        let of_type = TYPES.iter().position(|name| document.detail(detail::TYPE) == Some(name));
        let (grade, depth) = (path.last().map(|edge| edge.grade), document.path().map(|p| p.matches('/').count()));
        (has_ended(&standings[&document.id]), of_type.unwrap_or(TYPES.len()), Reverse(grade), depth)
    });
    for (document, path) in &found {
        let (last, cited) = (upkeep.get(&document.id), citations.all(&document.id));
        let age = last.map(|last| view.moment().days_since(last.at));
        let stale = stale.iter().find(|stale| stale.decision.id == document.id);
        add_record(finding, view, role, document, path, standings.get(&document.id));
        let behind = last.map(|last| &last.edge).into_iter().chain(stale.iter().flat_map(|stale| &stale.path));
        backed(finding, view, behind.chain(cited.iter().take(3)))
            .with("type", document.detail(detail::TYPE))
            .with("age", age)
            .with_date("last_touched", last.map(|last| last.at))
            .with("touched_how", last.map(|last| last.how))
            .with("unverified", age.filter(|age| *age > FRESH_DAYS).map(|_| true))
            .with("stale_basis", stale.map(|stale| stale.basis.id.as_str()))
            .with("stale_reason", stale.map(|stale| stale.reason))
            .with("cited_by", distinct(cited.iter().map(|edge| &edge.from)).len());
    }
    Ok(())
}
