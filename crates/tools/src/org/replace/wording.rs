//! A report of `replace` in words.

use super::*;
use crate::org::{
    reach::{dependent, how_directly},
    reasons::reasoned,
};

pub(super) fn word(w: &Writer, finding: &Finding) {
    let (old, replacement) = (w.subject(finding), finding.rows(REPLACEMENT).next());
    let new = replacement.as_ref().map_or_else(|| finding.arguments::<Args>().with, |item| phrases::name(&item.entity));
    let reach = match w.total(finding, DEPENDENT) {
        0 => format!("Nothing is recorded as depending on {old}"),
        n => format!(
            "{} {} on {old}{}",
            phrases::count(n, "service"),
            w.verb(n, "depend"),
            how_directly(w, finding, DEPENDENT)
        ),
    };
    let (decisions, incidents) = (w.total(finding, DECISION), w.total(finding, INCIDENT));
    let some = |n: usize, noun: &str| if n == 0 { format!("no {noun}") } else { phrases::count(n, noun) };
    let record = format!(
        "it {} {} in force and {} on record",
        w.have(1),
        some(decisions, "decision"),
        some(incidents, "incident")
    );
    w.say(format!(
        "The record can't say whether {new} can replace {old}, but shows what the change would \
         involve. {reach}{}; {record}.",
        w.then()
    ));
    let incident = |item: &Row<PastIncident>| {
        entry(w, item, [phrases::shown(&item.details.date), flag(item.details.caused == Some(true), "which it caused")])
    };
    focus_first(finding, &[DEPENDENT.any(), REVIEWER.any(), DECISION.any(), INCIDENT.any()], |role| match role {
        _ if role.is(DEPENDENT) => section(w, finding, DEPENDENT, "What could break", |item| dependent(w, item)),
        _ if role.is(REVIEWER) => section(w, finding, REVIEWER, "Who should review it", |item| reasoned(w, item)),
        _ if role.is(DECISION) => section(w, finding, DECISION, &format!("Why {old} is as it is"), |item| {
            let name =
                entry(w, item, [phrases::shown(&item.details.date), flag(item.details.stale, "its basis has changed")]);
            let quote = item.details.words.rationale.as_ref().or(item.details.words.quote.as_ref());
            quote.map_or(name.clone(), |quote| {
                format!("{name}: {}{}", quote.within(300), w.cite(item.support.iter().take(2)))
            })
        }),
        _ => section(w, finding, INCIDENT, &format!("Incidents of {old}"), incident),
    });
    if let Some(item) = &replacement {
        let active =
            item.details.active_people.map(|n| format!("{} active in the last year", phrases::count(n, "person")));
        w.paragraph();
        w.say(format!("The replacement is {}.", entry(w, item, [after("owner", &item.details.owner), active])));
    }
    mention(w, finding, SHARED_DEPENDENCY, "Both depend on");
    mention(w, finding, NEW_DEPENDENCY, &format!("{new} brings in"));
    mention(w, finding, REPLACEMENT_INCIDENT, &format!("Incidents of {new}:"));
    for (value, heading) in [(UNKNOWNS, "What is unknown:"), (NEXT_STEPS, "Next steps:")] {
        w.paragraph();
        w.say(heading);
        finding.get(value).into_iter().flatten().for_each(|line| w.line(line));
    }
}
