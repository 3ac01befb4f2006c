//! `owners` and `owned_by`.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::{company::*, support::*};

#[test]
fn owners_now_before_and_never() {
    company().on_each_store(|w| {
        ask(w, "owners ledger").opens("Atlas has owned ledger since 2025-06-01").gives("owner", &["Atlas"]).detail(
            "former_owner",
            "Borealis",
            "until",
            "2025-06-01",
        );
        ask(w, "owners ledger, as_of=2025-05-31").gives("owner", &["Borealis"]).gives("former_owner", &[]);
        ask(w, "owners ledger, focus=former_owner").opens("ledger was previously owned by Borealis");
        ask(w, "owners checkout, focus=former_owner").is(Outcome::NotRecorded);
        ask(w, "owners mailer").lacks("owner").gives("lead", &["Borealis"]).says("the team of Di Roy");
        ask(w, "owners books, as_of=2025-01-01").is(Outcome::NotRecorded).says("first appears on 2025-06-01");
        ask(w, "owners ledger-v2").is(Outcome::UnknownEntity);
    });
}

#[test]
fn a_path_is_owned_by_the_rule_in_force_at_the_time() {
    company().on_each_store(|w| {
        ask(w, "owners infra/dns/zones.tf")
            .gives("owner", &["Borealis"])
            .detail("owner", "Borealis", "rule", "/infra/dns/")
            .detail("former_owner", "Atlas", "until", "2025-06-01");
        ask(w, "owners infra/dns/zones.tf, as_of=2025-01-01").gives("owner", &["Atlas"]);
        // Another rule's arrival doesn't restart this one's tenure.
        ask(w, "owners infra/network.tf").detail("owner", "Atlas", "since", "2024-01-10");
        for spelling in ["platform/infra/dns", "./infra/dns/", "/infra/dns/zones.tf", "area:platform#/infra/dns/"] {
            ask(w, &format!("owners {spelling}")).gives("owner", &["Borealis"]);
        }
        ask(w, "owners infra/scratch/try.tf").lacks("owner").gives("former_owner", &["Atlas"]);
        ask(w, "owners services/ledger/entries.py").detail("owner", "Atlas", "through", "ledger");
        ask(w, "owners services/ledger/runbook.md").gives("owner", &["Atlas"]);
        ask(w, "owners infra/old.tf").is(Outcome::NotRecorded).says("no longer in platform");
        ask(w, "owners infra/old.tf, as_of=2025-06-15").gives("owner", &["Atlas"]);
        ask(w, "owners infra/invented.tf").is(Outcome::UnknownEntity);
    });
}

#[test]
fn sources_that_disagree_are_all_shown_and_co_owners_are_no_conflict() {
    let rules =
        "--- CODEOWNERS\n/services/ledger/ @example/borealis\n/services/cart/ @example/atlas @example/borealis\n";
    let files = [component("ledger", "atlas", &[], ""), component("cart", "atlas", &[], ""), rules.into()];
    Company::new(&by_bot("2025-01-10", &files)).on_each_store(|w| {
        ask(w, "owners ledger").opens("The sources disagree").detail("owner", "borealis", "conflict", true);
        ask(w, "owners cart").gives("owner", &["atlas", "borealis"]).detail("owner", "atlas", "conflict", ());
    });
}

#[test]
fn a_path_in_two_repositories_is_ambiguous_until_one_is_named() {
    let repository = |name: &str| {
        format!("=== {name} 2025-01-10 {BOT}\n--- CODEOWNERS\n* @example/{name}-team\n--- src/main.py\npass\n")
    };
    Company::new(&(repository("north") + &repository("south"))).on_each_store(|w| {
        ask(w, "owners src/main.py").is(Outcome::Ambiguous).says("south/src/main.py");
        ask(w, "owners south/src/main.py").gives("owner", &["south-team"]);
        // The service, its repository and the rule are one holding.
        ask(w, "owned_by north-team").gives("owned", &["north"]);
    });
}

#[test]
fn an_edit_elsewhere_in_the_rules_ends_no_tenure_and_a_break_is_told() {
    let rules = |day, rules: &str| by_bot(day, &[format!("--- CODEOWNERS\n{rules}\n--- main.tf\n# main\n")]);
    let history = [
        rules("2024-01-10", "* @example/atlas"),
        rules("2024-06-10", "* @example/atlas\n/docs/ @example/borealis"),
        rules("2025-01-10", "* @example/borealis"),
        rules("2026-01-10", "* @example/atlas"),
    ];
    Company::new(&history.concat()).on_each_store(|w| {
        ask(w, "owners main.tf, as_of=2024-03-01").detail("owner", "atlas", "until", ());
        ask(w, "owners main.tf")
            .detail("owner", "atlas", "since", "2026-01-10")
            .says("before a break, from 2024-01-10");
    });
}

#[test]
fn what_a_team_owns() {
    company().on_each_store(|w| {
        ask(w, "owned_by Atlas, kind=service")
            .gives("owned", &["books", "ledger", "reports"])
            .opens("Atlas owns 3 services");
        ask(w, "owned_by Atlas").opens("Atlas owns 3 services and 1 path");
        ask(w, "owned_by Atlas, kind=service, as_of=2025-01-01").gives("owned", &["reports"]);
        ask(w, "owned_by Borealis, focus=formerly_owned").gives("formerly_owned", &["ledger"]);
        ask(w, "owned_by Di Roy").is(Outcome::NotRecorded).gives("lead", &["checkout", "storefront"]);
    });
}
