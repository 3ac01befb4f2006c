//! What hangs on too few people.

use wherefore_tools::{Finding, Item, Outcome};

use super::{IN_A_LIST, IN_A_SECTION, after, entry, experts::figures, flag, focus_first, mention, section};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn bus_factor(w: &Writer, finding: &Finding) {
    let (subject, then) = (w.subject(finding), w.then());
    let (Some(factor), Some(files)) = (finding.values.number("bus_factor"), finding.values.number("files")) else {
        return w.say(format!(
            "The bus factor of {subject} can't be measured{then}: no commits by people to its files are recorded."
        ));
    };
    let author = |item: &Item| {
        let share = item
            .number("files")
            .map(|own| format!("author of {} of {}", phrases::number(own), phrases::count(files, "file")));
        entry(w, item, [share, flag(item, "departed", "has left").or(flag(item, "stale", "not active lately"))])
    };
    w.say(format!("The bus factor of {subject} {} {factor}{then}.", w.be(1)));
    if factor == 0 {
        let orphaned = finding.values.number("files_without_author").unwrap_or(0);
        w.say(format!(
            "{orphaned} of its {} {} no author who is still here.",
            phrases::count(files, "file"),
            w.have(orphaned)
        ));
    } else {
        w.say(format!(
            "Without {}, most of its files would have no author.",
            w.some(finding, "key_person", IN_A_SECTION, author)
        ));
    }
    if finding.has("author") {
        w.say(format!(
            "{}: {}.",
            if factor == 0 { "Its authors" } else { "Other authors" },
            w.some(finding, "author", 4, author)
        ));
    }
}

pub(super) fn departure(w: &Writer, finding: &Finding) {
    if finding.subjects.is_empty() {
        return single_keepers(w, finding);
    }
    let (people, filter) = (w.subject(finding), w.filter(finding));
    if finding.status == Outcome::NotRecorded {
        return w.say(format!(
            "No work or duties of {people} are recorded{}, so the effect of their leaving is unknown.",
            w.then()
        ));
    }
    match w.total(finding, "at_risk") {
        0 => w.say(format!(
            "Without {people}, no service{filter} would be left with nobody who has worked on it in the last year."
        )),
        n => {
            let services = phrases::count(n, "service");
            w.say(format!(
                "Without {people}, {services}{filter} would have nobody who has worked on {} in the last year:",
                phrases::agree(n, "it", "them")
            ));
            w.lines(finding, "at_risk", IN_A_LIST, |item| entry(w, item, figures(item)));
        }
    }
    mention(w, finding, "covered", "Enough others know");
    focus_first(finding, &["weakened", "decision", "hand_over"], |role| match role {
        "weakened" => section(w, finding, role, "Weakened", |item| {
            let share = item.number("share").map(|share| format!("{share}% of the year's commits"));
            entry(w, item, [share, after("leaves", item, "remaining")])
        }),
        "decision" => section(w, finding, role, "Decisions in force whose reasons they know", |item| {
            entry(w, item, [item.text("as")])
        }),
        _ if finding.has(role) => {
            w.paragraph();
            w.say("To hand over:");
            w.lines(finding, role, IN_A_LIST, |item| hand_over(w, item));
        }
        _ => {}
    });
}

fn hand_over(w: &Writer, item: &Item) -> String {
    let name = phrases::name(&item.entity);
    let duty = match item.text("what").unwrap_or_default().as_str() {
        "knowledge" => format!("Knowledge of {name}"),
        "ownership" => format!("Ownership of {name}"),
        "on_call" => format!("On-call for {name}"),
        "report" => format!("Managing {name}"),
        "document" => format!("Upkeep of {name}"),
        _ => name,
    };
    let taker =
        item.text("stand_in").zip(item.text("reason")).map(|(person, reason)| format!(": to {person}, who {reason}"));
    let cited = w.cite(item.path.iter().chain(&item.support));
    format!(
        "{duty}{}{}{cited}",
        phrases::aside([item.text("note")]),
        taker.unwrap_or(": no stand-in is evident".into())
    )
}

fn single_keepers(w: &Writer, finding: &Finding) {
    if finding.status == Outcome::NotRecorded {
        return w.say(format!("No work on any service is recorded{}.", w.then()));
    }
    match w.total(finding, "at_risk") {
        0 => w.say(format!("No service{} {} on one person{}.", w.filter(finding), w.verb(1, "depend"), w.then())),
        n => {
            let (services, depend) = (phrases::count(n, "service"), w.verb(n, "depend"));
            w.say(format!(
                "{services}{} {depend} on one person{}, the only one still here who has worked on it in the last year:",
                w.filter(finding),
                w.then()
            ));
            w.lines(finding, "at_risk", IN_A_LIST, |item| {
                entry(w, item, [item.text("person"), after("owner", item, "owner")])
            });
        }
    }
    mention(w, finding, "orphaned", "Nobody still here has worked on these in the last year:");
}

pub(super) fn team_risk(w: &Writer, finding: &Finding) {
    let risks = |item: &Item| {
        let counted = |count: &str, names: &str| item.number(count).filter(|n| *n > 0).zip(item.text(names));
        let sole = counted("sole_experts", "sole_expert_services").map(|(n, services)| {
            format!(
                "{services} {} on one person{} ({})",
                w.verb(n, "depend"),
                phrases::agree(n, "", " each"),
                item.text("key_people").unwrap_or_default()
            )
        });
        let unstaffed = counted("unstaffed", "unstaffed_services")
            .map(|(_, services)| format!("nobody still here has worked on {services} in a year"));
        let stale = counted("stale_decisions", "stale_decision_names")
            .map(|(n, records)| format!("{records} {} stale", w.be(n)));
        let found: Vec<String> = [unstaffed, sole, stale].into_iter().flatten().collect();
        let found = if found.is_empty() {
            "nothing hangs on one person, is unstaffed or rests on a stale decision".into()
        } else {
            found.join("; ")
        };
        let size = [
            item.number("services").map(|n| phrases::count(n, "service")),
            item.number("members").map(|n| phrases::count(n, "member")),
        ];
        format!(
            "{}{}: {found}{}",
            phrases::name(&item.entity),
            phrases::aside(size),
            w.cite(item.path.iter().chain(&item.support))
        )
    };
    match (w.total(finding, "team"), finding.subjects.is_empty()) {
        (0, _) if !finding.gaps.is_empty() => {
            w.say(format!("No work on the services in question is recorded{}, so their risks are unknown.", w.then()))
        }
        (0, false) => w.say(format!(
            "{} is not recorded as owning any service{}, so there is nothing to assess.",
            w.subject(finding),
            w.then()
        )),
        (0, true) if finding.status == Outcome::NotRecorded => {
            w.say(format!("No team is recorded as owning a service{}.", w.then()))
        }
        (0, true) => w.say(format!(
            "No team {} a service that hangs on one person, is unstaffed or rests on a stale decision{}.",
            w.verb(1, "own"),
            w.then()
        )),
        (1, false) => finding.role("team").for_each(|item| w.say(format!("{}.", risks(item)))),
        (n, _) => {
            let opening =
                if finding.subjects.is_empty() { format!("{} weak spots", w.have(n)) } else { "assessed".into() };
            w.say(format!("{} {opening}{}, the most fragile first:", phrases::count(n, "team"), w.then()));
            w.lines(finding, "team", IN_A_LIST, risks);
        }
    }
}
