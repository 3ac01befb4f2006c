//! A finding of `health` in words.

use super::{
    Args, FINDING,
    checks::{CHECKS, Check},
};
use crate::prelude::*;

const EXAMPLES: usize = 4;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let is_one_check = finding.arguments::<Args>().check.is_some();
    let of = if finding.subjects.is_empty() { String::new() } else { format!(" of {}", w.subject(finding)) };
    match w.total(finding, FINDING) {
        _ if finding.status == Outcome::NotRecorded => {
            w.say(format!("No services, decisions, documents or incidents{of} are recorded{}.", w.then()))
        }
        0 if is_one_check => w.say(format!("The check found no such weak spot in the record{of}{}.", w.then())),
        0 => w.say(format!("None of the {} checks found a weak spot in the record{of}{}.", CHECKS.len(), w.then())),
        n => w.say(format!(
            "The record{of} {} {}{}{}:",
            w.have(1),
            phrases::count(n, "weak spot"),
            w.then(),
            if is_one_check { " of this kind" } else { ", the most pressing first" }
        )),
    }
    for check @ Check { count, noun, one, many } in CHECKS {
        let Some(n) = finding.get(*count).filter(|n| *n > 0) else { continue };
        let found = finding.rows(FINDING).filter(|item| item.details.is_of(check));
        let examples: Vec<String> = found
            .take(if is_one_check { usize::MAX } else { EXAMPLES })
            .map(|item| {
                format!(
                    "{}{}{}",
                    phrases::short_name(&item.entity),
                    phrases::aside([item.details.note.clone()]),
                    w.cite_last(&item)
                )
            })
            .collect();
        let examples = if examples.is_empty() { String::new() } else { format!(": {}", phrases::list_of(examples, n)) };
        w.line(format!("{} {}{examples}", phrases::count(n, noun), phrases::agree(n, one, many)));
    }
}
