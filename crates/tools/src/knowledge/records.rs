//! The records that a question is about: those that it names, or the decisions on a service or topic.

use wherefore_schema::{Id, Kind};
use wherefore_store::{Entity, Standing, View};

use super::{
    about::decisions_about,
    decisions::deciding,
    graph::distinct,
    hits,
    lineage::SUCCESSOR,
    prose::{Terms, Words},
    report::{WRITTEN, has_ended},
};
use crate::{
    Error, Finding, Result,
    args::{Names, Topic},
    subject::{self, Resolved},
};

/// Each record costs store calls of its own, and a question about more is better put to `decisions`.
const MOST_RECORDS: usize = 5;

/// Runs a tool for each record, with a finding each.
pub(super) fn each(view: &View, args: &Topic, run: impl Fn(&Entity) -> Result<Finding>) -> Result<Vec<Finding>> {
    let several = |records: Vec<Entity>, about: &str| -> Result<Vec<Finding>> {
        let mut findings: Vec<Finding> = records.iter().take(MOST_RECORDS).map(&run).collect::<Result<_>>()?;
        if let Some(last) = findings.last_mut().filter(|_| records.len() > MOST_RECORDS) {
            last.caveat(format!("these are the first {MOST_RECORDS} of {} records about {about}", records.len()));
        }
        Ok(findings)
    };
    let Some(names) = &args.subject else {
        let topic = args.topic.as_deref().ok_or_else(|| Error::BadArguments("give a subject or a topic".into()))?;
        let terms = Terms::asked("topic", topic)?;
        let mut findings = several(meant(view, on_topic(view, &terms)?, args)?, topic)?;
        if findings.is_empty() {
            hits::add_leads(findings.push_mut(Finding::default()), view, &terms, WRITTEN)?;
        }
        return Ok(findings);
    };
    let on_topic = args.topic.as_deref().map(|topic| deciding(view, &Terms::asked("topic", topic)?)).transpose()?;
    let mut further = Vec::new();
    let names = Names(names.0.iter().map(|name| one_of_a_chain(view, name, args)).collect::<Result<_>>()?);
    let mut findings = subject::each(view, &names, &[], |entity| {
        if WRITTEN.contains(&entity.kind()) {
            return run(entity);
        }
        let mut found = decisions_about(view, std::slice::from_ref(&entity.id))?;
        found.retain(|one| match &on_topic {
            Some(on_topic) => on_topic.iter().any(|on| on.id == one.decision.id),
            None => entity.kind() != Kind::Team,
        });
        let found = meant(view, found.into_iter().map(|one| one.decision).collect(), args)?;
        let mut findings = several(found, &entity.name)?.into_iter();
        let first = findings.next().unwrap_or_default();
        further.extend(findings);
        Ok(first)
    })?;
    findings.append(&mut further);
    Ok(findings)
}

/// The decisions on a topic; or the documents or incidents titled after it, unless a decision's title is too.
fn on_topic(view: &View, terms: &Terms) -> Result<Vec<Entity>> {
    let decisions = deciding(view, terms)?;
    let is_titled = |entity: &Entity| terms.close(&Words::of(&entity.name)).is_some();
    if decisions.iter().any(is_titled) {
        return Ok(decisions.into_iter().filter(is_titled).collect());
    }
    let others = hits::find(view, terms, &[Kind::Document, Kind::Incident])?.into_iter().map(|hit| hit.entity);
    let titled: Vec<Entity> = others.filter(is_titled).collect();
    Ok(if titled.is_empty() { decisions } else { titled })
}

/// Of several records, those in force; or those that have ended, if the question is what replaced them.
fn meant(view: &View, records: Vec<Entity>, args: &Topic) -> Result<Vec<Entity>> {
    let standings = view.standing(&distinct(records.iter().map(|record| &record.id)))?;
    let (fitting, others): (Vec<_>, Vec<_>) = records.into_iter().partition(|record| match args.focus() {
        Some(focus) if focus.is(SUCCESSOR) => has_ended(&standings[&record.id]),
        _ => standings[&record.id].status.in_force(),
    });
    Ok(if fitting.is_empty() { others } else { fitting })
}

/// A record and its successor often share a title, which then means the one that fits the question.
fn one_of_a_chain(view: &View, name: &str, args: &Topic) -> Result<String> {
    if name.parse::<Id>().is_ok() {
        return Ok(name.into());
    }
    let Resolved::Ambiguous(records) = subject::resolve(view, name, &[])? else { return Ok(name.into()) };
    let standings = view.standing(&distinct(records.iter().map(|record| &record.id)))?;
    let is_replaced =
        |standing: &&Standing| standing.successors.iter().any(|next| standings.contains_key(&next.edge.from));
    let is_chain = standings.values().filter(is_replaced).count() + 1 == records.len();
    Ok(match &meant(view, records, args)?[..] {
        [record] if is_chain => record.id.to_string(),
        _ => name.into(),
    })
}
