//! The wording of the tools about people, teams and services.

mod describe;
mod experts;
mod list;
mod owners;
mod people;
mod reports;
mod risk;
mod services;

use wherefore_tools::{Finding, Item};

use super::{
    Writer,
    phrases::{self, Details},
};

/// Names that fit in a sentence.
const IN_A_SENTENCE: usize = 12;
/// Entries of a list that is the answer.
const IN_A_LIST: usize = 20;
/// Entries of one section of a report.
const IN_A_SECTION: usize = 8;

/// Words a finding, if it is one of these tools'. Whether it was.
pub(super) fn word(w: &Writer, finding: &Finding) -> bool {
    let word: fn(&Writer, &Finding) = match finding.tool.as_str() {
        _ if finding.has("absent_from") => absent_path,
        "owners" => owners::owners,
        "owned_by" => owners::owned_by,
        "experts" => experts::experts,
        "work" => experts::work,
        "reviewers" => experts::reviewers,
        "members" => people::members,
        "reporting" => people::reporting,
        "on_call" => people::on_call,
        "bus_factor" => risk::bus_factor,
        "departure" => risk::departure,
        "team_risk" => risk::team_risk,
        "impact" => services::impact,
        "dependencies" => services::dependencies,
        "onboarding" => reports::onboarding,
        "replace" => reports::replace,
        "health" => reports::health,
        "attribute" => describe::attribute,
        "describe" => describe::describe,
        "path" => describe::path,
        "list" => list::list,
        _ => return false,
    };
    word(w, finding);
    true
}

fn absent_path(w: &Writer, finding: &Finding) {
    let (path, repository) = (w.subject(finding), finding.values.text("absent_from").unwrap_or_default());
    match w.is_past() {
        true => w.say(format!("{path} was not in {repository}{}.", w.then())),
        false => w.say(format!("{path} is no longer in {repository}. Ask about an earlier date to see it as it was.")),
    }
}

/// A result's name, what is said of it in brackets, and its citation.
fn entry(w: &Writer, item: &Item, aside: impl IntoIterator<Item = Option<String>>) -> String {
    format!("{}{}{}{}", phrases::name(&item.entity), phrases::aside(aside), w.hedge(item), w.cite_last(item))
}

/// A result's name and its `reason`, citing the whole way to it.
fn reasoned(w: &Writer, item: &Item) -> String {
    let reason = item.text("reason").map(|reason| format!(": {reason}")).unwrap_or_default();
    format!("{}{reason}{}{}", phrases::name(&item.entity), w.hedge(item), w.cite(item.path.iter().chain(&item.support)))
}

/// A detail after some words: `since 2026-01-01`.
fn after(words: &str, item: &Item, detail: &str) -> Option<String> {
    item.text(detail).map(|value| format!("{words} {value}"))
}

fn flag(item: &Item, detail: &str, words: &str) -> Option<String> {
    item.is(detail).then(|| words.into())
}

/// A sentence that names a role's results after `opening`, if there are any.
fn mention(w: &Writer, finding: &Finding, role: &str, opening: &str) {
    if finding.has(role) {
        w.newline();
        w.say(format!("{opening} {}.", w.cited_names(finding, role, IN_A_SECTION)));
    }
}

/// A heading and a line for each of a role's results, if there are any.
fn section(w: &Writer, finding: &Finding, role: &str, heading: &str, each: impl FnMut(&Item) -> String) {
    if finding.has(role) {
        w.paragraph();
        w.say(format!("{heading}:"));
        w.lines(finding, role, if finding.focus() == Some(role) { IN_A_LIST } else { IN_A_SECTION }, each);
    }
}

/// Words the parts of a report, the one that was asked for first.
fn focus_first(finding: &Finding, roles: &[&str], mut word: impl FnMut(&str)) {
    let (asked, others): (Vec<&str>, Vec<&str>) = roles.iter().partition(|role| finding.focus() == Some(role));
    asked.into_iter().chain(others).for_each(&mut word);
}

fn leads(w: &Writer, finding: &Finding) {
    if finding.has("lead") {
        let each = |item: &Item| {
            format!("{}{}{}", phrases::name(&item.entity), phrases::aside([item.text("reason")]), w.cite(&item.path))
        };
        w.say(format!("Try {}.", phrases::joined(finding.role("lead").take(3).map(each), "or")));
    }
}
