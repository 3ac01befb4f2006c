//! Results that come with a reason in words: leads, reviewers, contacts and risks.

use super::activity::Figures;
use crate::prelude::*;

/// Somebody to try, where the answer is not recorded.
pub(super) const LEAD: Role<Reasoned> = Role::new("lead");

details! {
    pub(super) struct Reasoned {
        work: Figures,
        /// As it follows their name: "owns it".
        reason: Option<String>,
        date: Option<Day>,
    }
}

pub(super) fn because(reason: impl Into<String>) -> Reasoned {
    Reasoned { reason: Some(reason.into()), ..Reasoned::default() }
}

/// A result's name and its `reason`, citing the whole way to it.
pub(super) fn reasoned(w: &Writer, item: &Row<Reasoned>) -> String {
    let reason = item.details.reason.clone().map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("{}{reason}{}{}", phrases::name(&item.entity), w.hedge(item), w.cite(item.path.iter().chain(&item.support)))
}

pub(super) fn leads(w: &Writer, finding: &Finding) {
    if finding.holds(LEAD) {
        let each = |item: &Row<Reasoned>| {
            format!(
                "{}{}{}",
                phrases::name(&item.entity),
                phrases::aside([item.details.reason.clone()]),
                w.cite(&item.path)
            )
        };
        w.say(format!("Try {}.", phrases::joined(finding.rows(LEAD).take(3).map(|lead| each(&lead)), "or")));
    }
}
