//! What holds of every one of these tools, whatever it is asked.

use wherefore_testkit::Company;

use super::{company::*, support::*};

/// Each tool, with the arguments that it needs beside a subject.
#[rustfmt::skip]
const CALLS: &[(&str, &str)] = &[
    ("owners", ""), ("owned_by", ""), ("experts", ""), ("work", ""), ("reviewers", ""), ("members", ""),
    ("reporting", ""), ("on_call", ""), ("bus_factor", ""), ("departure", ""), ("team_risk", ""), ("onboarding", ""),
    ("impact", ""), ("dependencies", ""), ("replace", ", with=reports"), ("attribute", ", name=status"),
    ("describe", ""), ("path", ", to=checkout"), ("health", ""), ("uses", ""), ("deployments", ""),
];

#[test]
fn any_subject_and_focus_gives_a_sound_answer_that_cites_nothing_from_later() {
    let subjects = ["ledger", "mailer", "queue", "platform", "Atlas", "Bo Lind", "ADR 1", "INC-1", "infra/dns"];
    company().on_each_store(|w| {
        for ((tool, more), subject) in CALLS.iter().flat_map(|call| subjects.map(|subject| (call, subject))) {
            let call = format!("{tool} {subject}{more}, as_of=2025-05-01");
            let answer = ask(w, &call).0;
            let starts = answer.facts.values().filter_map(|fact| fact.valid_from);
            assert!(starts.max() <= Some(answer.basis.as_of) || !answer.status.is_answer(), "{call}: {}", answer.text);
            if answer.findings[0].subjects.is_empty() {
                continue;
            }
            for focus in wherefore_tools::tool(tool).unwrap().answers {
                ask(w, &format!("{tool} {subject}{more}, focus={focus}, limit=1"));
            }
        }
    });
}

#[test]
fn a_period_gives_whatever_held_or_happened_in_it() {
    company().on_each_store(|w| {
        ask(w, "owners ledger, year=2025").gives("owner", &["Borealis", "Atlas"]).gives("former_owner", &[]);
        ask(w, "experts ledger, year=2025").gives("expert", &["Bo Lind"]).detail("expert", "Bo Lind", "commits", 1);
        ask(w, "work Cy Park, year=2024").gives("worked_on", &["mailer", "platform"]);
        ask(w, "members Atlas, year=2026").gives("member", &["Ada Obi", "Bo Lind", "Eli Stone"]);
        ask(w, "attribute ledger, name=sla, year=2025").value("value", "99.9%, 99.95%").says("it changed");
        ask(w, "list kind=incident, year=2025").gives("match", &["INC-1"]);
        ask(w, "list kind=incident, year=2024").value("count", 0);
        ask(w, "list kind=decision, year=2026").value("count", 0);
        ask(w, "list kind=person, status=departed, year=2026").gives("match", &["Bo Lind"]);
    });
}

/// A hub with `n` dependents, each with a team and a person of its own who also works on the hub.
fn star(n: usize) -> Company {
    let mut files = vec![component("ledger", "atlas", &[], ""), component("reports", "atlas", &[], "")];
    files.push(component("checkout", "atlas", &[], ""));
    files.extend((0..n).map(|i| component(&format!("spoke{i}"), &format!("crew{i}"), &["ledger"], "")));
    let mut history = by_bot("2026-01-10", &files);
    for i in 0..n {
        let both = format!("--- services/spoke{i}/main.py\npass\n--- services/ledger/part{i}.py\npass\n");
        history += &by(&format!("Dev{i} Number{i}"), &format!("2026-09-{:02}", i + 1), &both);
        history += &by(
            "Ada Obi",
            &format!("2026-09-{:02}T12:00:00Z", i + 1),
            &format!("--- services/spoke{i}/more.py\npass\n"),
        );
    }
    Company::new(&history)
}

#[test]
fn store_calls_do_not_grow_with_the_number_of_results() {
    let calls = [
        "impact ledger",
        "experts ledger",
        "reviewers ledger",
        "bus_factor ledger",
        "describe ledger",
        "onboarding ledger",
        "replace ledger, with=reports",
        "work Ada Obi",
        "departure Ada Obi",
        "departure",
        "team_risk",
        "health",
        "list lacks=on_call, order=commits",
    ];
    let queries = |n: usize| {
        let mut counts = Vec::new();
        star(n).on_each_store(|w| {
            let count = |call| (call, ask(w, call).0.explain.unwrap().steps[0].queries.len());
            counts.extend(calls.map(count));
        });
        counts
    };
    assert_eq!(queries(3), queries(9));
}

#[test]
fn every_question_form_is_a_call_that_its_tool_accepts() {
    company().on_each_store(|w| {
        let session = wherefore_ask::Session::new(w, wherefore_testkit::NOW);
        for tool in wherefore_tools::CATALOGUE.iter() {
            for form in tool.forms {
                let mut args = form.arguments();
                let slots = form.pattern.split(['{', '}']).skip(1).step_by(2);
                args.extend(slots.zip(["ledger", "reports"]).map(|(slot, name)| (slot.into(), name.into())));
                session.tool(tool.name, args, &Default::default()).unwrap_or_else(|e| panic!("{}: {e}", form.pattern));
            }
        }
    });
}
