//! Naming a technology is not deciding on it.

use wherefore_testkit::Company;
use wherefore_tools::Outcome::{Answered, NotRecorded};

use super::{
    ask,
    company::{commit, file, record},
    put,
};

#[test]
fn only_what_a_record_chooses_or_rules_on_is_decided() {
    let records = [
        ("Queueing", "We once ran RabbitMQ.", "We will use Kafka rather than Pulsar. We could use Redis later."),
        ("Dashboards", "Costs grew.", "We will not use Kibana. Grafana was chosen, because it is open."),
        ("Nomad vs Kubernetes", "Costs grew.", "We will use Nomad."),
        ("Migrate from Jenkins to Buildkite", "Costs grew.", "We will do so this year."),
    ];
    let written = |((title, context, decision), n)| record(n, title, "Status: Accepted", context, decision);
    let files: Vec<String> = records.into_iter().zip(1..).map(written).collect();
    Company::new(&commit("2025-01-10", &files)).on_each_store(|w| {
        for (chosen, record) in [("Kafka", "ADR 1"), ("Grafana", "ADR 2"), ("Nomad", "ADR 3"), ("Buildkite", "ADR 4")] {
            ask(w, &format!("decisions topic={chosen}")).is(Answered).gives("decision", &[record]);
        }
        for named in ["RabbitMQ", "Pulsar", "Redis", "Kibana", "Kubernetes"] {
            ask(w, &format!("decisions topic={named}")).is(NotRecorded).says("without deciding it");
        }
        ask(w, "decisions topic=Jenkins").is(Answered).says("gives it up");
        ask(w, "decisions topic=Jenkins, focus=rationale").is(NotRecorded);
    });
}

#[test]
fn a_technology_is_found_by_its_other_name_and_quoted_as_it_reads() {
    let decision = "We will use PostgreSQL, as :rfc:`9110` and :mod:`json` allow, for these reasons:\n\n- It is open.\n- It is known.";
    let files = [record(1, "Storage", "Status: Accepted", "Costs grew.", decision)];
    Company::new(&commit("2025-01-10", &files)).on_each_store(|w| {
        ask(w, "decisions topic=Postgres")
            .gives("decision", &["ADR 1"])
            .says("as RFC 9110 and `json` allow")
            .says("It is known.");
    });
}

#[test]
fn a_title_shared_along_a_chain_means_the_record_that_fits() {
    let files = [
        record(1, "Clusters", "Date: 2024-01-10\nStatus: Accepted", "Costs grew.", "We will use kOps."),
        record(
            2,
            "Clusters",
            "Date: 2025-01-10\nStatus: Accepted\nSupersedes [ADR 1](0001-record.md)",
            "Costs grew.",
            "This replaces usage of kOps.",
        ),
    ];
    Company::new(&commit("2025-01-10", &files)).on_each_store(|w| {
        ask(w, "lineage subject=Clusters").value("status", "accepted");
        ask(w, "lineage subject=Clusters, focus=successor").gives("successor", &["ADR 2"]);
        ask(w, "decisions topic=stop using kOps").gives("decision", &["ADR 2"]).says("gives it up");
    });
}

#[test]
fn a_title_does_not_hide_its_topic() {
    let files = [
        record(
            1,
            "Infrastructure code",
            "Status: Accepted",
            "Costs grew.",
            "We will use Terraform, because it is open.",
        ),
        file("docs/terraform.md", "# Terraform\n\nRun it from the pipeline."),
    ];
    Company::new(&commit("2025-01-10", &files)).on_each_store(|w| {
        put(w, "Why do we use Terraform?").gives("decision", &["ADR 1"]);
        put(w, "Find documents about infrastructure code").gives("match", &["ADR 1"]);
    });
}
