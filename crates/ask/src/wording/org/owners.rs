//! Who owns what.

use std::collections::BTreeSet;

use wherefore_schema::Kind;
use wherefore_tools::{Finding, Item};

use super::{IN_A_LIST, IN_A_SENTENCE, after, entry, flag, leads};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn owners(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    let formers = || w.some(finding, "former_owner", 4, |item| entry(w, item, [tenure(item)]));
    if finding.focus() == Some("former_owner") {
        match finding.has("former_owner") {
            true => w.say(format!("{subject} was previously owned by {}.", formers())),
            false => w.say(format!("No earlier owner of {subject} is recorded.")),
        }
        if finding.has("owner") {
            present(w, finding, "it");
        }
        return;
    }
    match finding.has("owner") {
        true => present(w, finding, &subject),
        false => w.say(format!("No owner{} of {subject} is recorded{}.", w.filter(finding), w.then())),
    }
    if finding.has("former_owner") {
        w.say(format!("Earlier it was owned by {}.", formers()));
    }
    leads(w, finding);
}

fn tenure(item: &Item) -> Option<String> {
    match (item.text("since"), item.text("until")) {
        (Some(since), Some(until)) => Some(format!("{since} to {until}")),
        _ => after("since", item, "since").or(after("until", item, "until")),
    }
}

fn present(w: &Writer, finding: &Finding, subject: &str) {
    let grounds = |item: &Item| {
        [
            after("and before a break, from", item, "first_since"),
            after("by the rule", item, "rule").filter(|rule| !rule.ends_with(&format!(" /{subject}"))),
            after("as owner of", item, "through"),
            flag(item, "departed", "who has left"),
        ]
    };
    let each = |item: &Item| entry(w, item, [tenure(item)].into_iter().chain(grounds(item)));
    let owners: Vec<&Item> = finding.role("owner").collect();
    match owners[..] {
        [only] if !w.is_past() && only.text("since").is_some() => {
            let (name, since) = (phrases::name(&only.entity), only.text("since").unwrap_or_default());
            let (aside, cited) = (phrases::aside(grounds(only)), w.cite(&only.path));
            let name = if name == subject { format!("The {} {name}", only.entity.kind) } else { name };
            w.say(format!("{name} has owned {subject} since {since}{aside}{}.{cited}", w.hedge(only)));
        }
        [first, ..] if first.is("conflict") => {
            w.say(format!("The sources disagree on who {} {subject}{}:", w.verb(1, "own"), w.then()));
            w.lines(finding, "owner", IN_A_LIST, |item| {
                let evidence = item.path.last().and_then(|id| w.answer.facts.get(id)?.evidence.first());
                let file = evidence.map(|e| format!("according to {}", e.path.as_ref().unwrap_or(&e.source)));
                let verdict = item.details.get("confirmed").map(|_| {
                    let found = if item.is("confirmed") { "right" } else { "wrong" };
                    format!("found {found} in review{}", w.cite(item.support.last()))
                });
                entry(w, item, [file, tenure(item), verdict])
            });
        }
        _ => {
            let owners = w.some(finding, "owner", IN_A_SENTENCE, each);
            w.say(format!("{subject} {} owned{} by {owners}.", w.be(1), w.then()));
        }
    }
}

pub(super) fn owned_by(w: &Writer, finding: &Finding) {
    let (party, filter) = (w.subject(finding), w.filter(finding));
    let kind = finding.args.text("kind").map(|kind| phrases::spaced(&kind));
    let former = |item: &Item| entry(w, item, [after("until", item, "until"), flag(item, "removed", "since removed")]);
    if finding.focus() == Some("formerly_owned") {
        return match finding.has("formerly_owned") {
            true => w.say(format!("{party} used to own {}.", w.some(finding, "formerly_owned", IN_A_LIST, former))),
            false => w.say(format!("Nothing is recorded that {party} used to own and no longer does.")),
        };
    }
    let total = w.total(finding, "owned");
    if total == 0 {
        let what = kind.map_or("anything".into(), |kind| format!("any {kind}"));
        w.say(format!("{party} is not recorded as owning {what}{filter}{}.", w.then()));
    } else {
        let kinds: BTreeSet<Kind> = finding.role("owned").map(|item| item.entity.kind).collect();
        let noun = |kind: Kind| if kind == Kind::Area { "path".into() } else { phrases::spaced(kind.as_str()) };
        let is_whole = finding.role("owned").count() == total;
        let of_kind = |kind: &Kind| {
            phrases::count(finding.role("owned").filter(|item| item.entity.kind == *kind).count(), &noun(*kind))
        };
        let amount = if is_whole {
            phrases::list(kinds.iter().map(of_kind))
        } else {
            phrases::count(total, &kind.unwrap_or("thing".into()))
        };
        w.say(format!("{party} {} {amount}{filter}{}:", w.verb(1, "own"), w.then()));
        w.lines(finding, "owned", 2 * IN_A_LIST, |item| {
            let kind = (kinds.len() > 1 && item.entity.kind != Kind::Service).then(|| noun(item.entity.kind));
            entry(w, item, [kind, tenure(item)])
        });
    }
    let passed_on: Vec<&Item> = finding.role("formerly_owned").filter(|item| !item.is("removed")).collect();
    if !passed_on.is_empty() && filter.is_empty() {
        let names = phrases::list_of(passed_on.iter().take(5).map(|item| former(item)), passed_on.len());
        w.say(format!("{party} used to own {names}."));
    }
    if finding.has("lead") {
        let each = |item: &Item| entry(w, item, [item.text("owner")]);
        let whose = if finding.subjects[0].kind == Kind::Person { "Their team owns" } else { "The teams under it own" };
        w.say(format!("{whose} {}.", w.some(finding, "lead", IN_A_SENTENCE, each)));
    }
}
