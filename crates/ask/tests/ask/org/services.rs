//! `impact`, `dependencies`, `attribute`, `describe` and `path`.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::{company::*, support::*};

#[test]
fn impact_is_nearest_and_most_critical_first() {
    company().on_each_store(|w| {
        ask(w, "impact ledger")
            .opens("3 services depend on ledger, 2 of them directly")
            .gives("dependent", &["reports", "checkout", "storefront"])
            .detail("dependent", "storefront", "depth", 2)
            .detail("dependent", "checkout", "cross_team", true)
            .detail("dependent", "reports", "cross_team", false)
            .detail("dependent", "reports", "on_call", "Ada Obi")
            .gives("to_review", &["ADR 1"]);
        ask(w, "impact ledger, depth=1").gives("dependent", &["reports", "checkout"]);
        ask(w, "impact ledger, as_of=2025-01-01").gives("dependent", &["reports", "checkout"]).detail(
            "dependent",
            "checkout",
            "cross_team",
            false,
        );
        // With no owner of its own, no dependent can be said to be another team's.
        ask(w, "impact mailer").detail("dependent", "checkout", "cross_team", ());
        ask(w, "impact storefront").lacks("dependent");
        ask(w, "impact policies/retention-v1.md").gives("dependent", &["ADR 1"]).gives("affected", &["ledger"]);
    });
}

#[test]
fn a_cycle_ends_and_a_thin_graph_is_admitted() {
    let mut files = vec![component("north", "atlas", &["south"], ""), component("south", "atlas", &["north"], "")];
    files.extend(["east", "west", "centre"].map(|name| component(name, "atlas", &[], "")));
    Company::new(&by_bot("2025-01-10", &files)).on_each_store(|w| {
        ask(w, "impact north").gives("dependent", &["south"]).says("only 2 of 5 services declare dependencies");
        ask(w, "dependencies north, depth=0").gives("dependency", &["south"]);
    });
}

#[test]
fn dependencies_are_direct_unless_asked_otherwise() {
    company().on_each_store(|w| {
        ask(w, "dependencies storefront").gives("dependency", &["checkout"]);
        ask(w, "dependencies storefront, depth=0").gives("dependency", &["checkout", "ledger", "mailer"]);
        ask(w, "dependencies checkout + books, shared=true").gives("dependency", &["mailer"]);
        ask(w, "dependencies books").says("queue (defined nowhere)");
        ask(w, "dependencies storefront, as_of=2025-01-01").lacks("dependency");
    });
}

#[test]
fn attributes_under_any_of_their_names() {
    company().on_each_store(|w| {
        ask(w, "attribute ledger, name=SLA").value("value", "99.95%").opens("The SLA of ledger is 99.95%");
        ask(w, "attribute ledger, name=sla, as_of=2025-01-01").value("value", "99.9%");
        ask(w, "attribute ledger, name=criticality").value("value", "1").says("recorded as its tier");
        ask(w, "attribute checkout, name=sla").lacks("sla").says("What is recorded: tier");
        ask(w, "attribute Ada Obi, name=job title").value("value", "Staff engineer");
        ask(w, "attribute Ada Obi, name=email").value("value", "ada@example.com");
        ask(w, "attribute ADR 1, name=title").value("value", "Use Postgres for ledger");
        ask(w, "attribute policies/retention-v1.md, name=status").value("value", "superseded");
        ask(w, "attribute ledger, name=repository").value("value", "platform/services/ledger");
        for (subject, name, value) in
            [("ledger", "owner", "Atlas"), ("Cy Park", "team", "Borealis"), ("Di Roy", "manager", "Cy Park")]
        {
            ask(w, &format!("attribute {subject}, name={name}")).value("value", value);
        }
        ask(w, "attribute Bo Lind, name=team").lacks("team");
        assert!(try_ask(w, "attribute ledger, name=?").is_err());
    });
}

#[test]
fn a_description_has_attributes_neighbours_and_joins() {
    company().on_each_store(|w| {
        ask(w, "describe ledger").opens("ledger is a service").says("sla: 99.95%").says("is owned by Atlas");
        ask(w, "describe ledger, as_of=2025-01-01").says("is owned by Borealis");
        ask(w, "describe Ada Obi").says("These are taken to be the same").says("@aobi");
        ask(w, "describe queue").says("none defines");
        ask(w, "describe books, as_of=2025-01-01").is(Outcome::NotRecorded);
    });
}

#[test]
fn paths_are_shortest_in_either_direction() {
    company().on_each_store(|w| {
        ask(w, "path Ada Obi, to=ledger").value("hops", 1).says("Ada Obi has worked on ledger");
        ask(w, "path ledger, to=Eli Stone").value("hops", 2).says("Eli Stone is a member of Atlas");
        ask(w, "path storefront, to=checkout").value("hops", 1);
        ask(w, "path storefront, to=checkout, as_of=2025-01-01").value("hops", 2);
        ask(w, "path Eli Stone, to=ledger, as_of=2025-01-01").lacks("connection");
        ask(w, "path ledger, to=nowhere-at-all").is(Outcome::UnknownEntity);
    });
}
