//! What it takes several records, or several catalogue files, to tell.

use wherefore_schema::{Relation, Status};
use wherefore_testkit::view;

use crate::support::*;

#[test]
fn a_basis_is_found_by_its_title_in_the_edition_of_its_day() {
    let policy = |day: &str| format!("---\neffective: {day}\n---\n# Backup policy\n\nKeep them.");
    let cites = record(
        "2. Two copies",
        "Accepted",
        "Our backup policy asks for two. It follows “Store files off site”. We store files off site.",
    );
    let (_, place) = synced(&format!(
        "=== wiki\n--- old.md\n{}\n--- new.md\n{}\n--- adr/0001-off-site.md\n{}\n--- adr/0002-copies.md\n{}\n--- adr/0003-other.md\n{}",
        policy("2023-01-01"),
        policy("2026-01-01"),
        record("1. Store files off site", "Accepted", "Off site."),
        cites.replace("## Status", "Date: 2024-05-01\n\n## Status"),
        record("3. Other", "Accepted", "We store files off site anyway."),
    ));
    let bases: Vec<String> =
        links(&*place, Relation::BasedOn).iter().map(|line| line.replace("company/wiki/", "")).collect();
    assert_eq!(
        bases,
        [
            "decision:adr/0002-copies.md decision:adr/0001-off-site.md 2024-05-01..",
            "decision:adr/0002-copies.md document:old.md 2024-05-01.."
        ]
    );
}

#[test]
fn prose_names_the_successor_only_of_a_record_that_says_it_has_one() {
    for (status, expected) in [("Superseded", (Status::Superseded, 1)), ("Accepted", (Status::Accepted, 0))] {
        let new = record("2. Push", "Accepted", "We push from now on, which replaces ADR-1 and its timer.");
        let (_, place) = synced(&format!(
            "=== app 2025-01-10\n--- adr/0001-poll.md\n{}\n=== app 2025-02-10\n--- adr/0002-push.md\n{new}",
            record("1. Poll", status, "Poll.")
        ));
        let old = id("decision:app/adr/0001-poll.md");
        let standing = view(&*place).standing(std::slice::from_ref(&old)).unwrap().remove(&old).unwrap();
        assert_eq!((standing.status, standing.successors.len()), expected);
    }
}

#[test]
fn a_link_to_a_records_old_name_follows_it_past_the_new_holder_of_its_number() {
    let body = |number: u32| {
        record(&format!("{number}. Racks"), "Accepted", &"We dry everything on racks in the yard.\n".repeat(9))
    };
    let (company, place) = synced(&format!("=== app 2025-01-10\n--- adr/0002-racks.md\n{}", body(2)));
    wherefore_testkit::git(&company.folder().join("app"), &["mv", "adr/0002-racks.md", "adr/0003-racks.md"]);
    company.apply(&format!("=== app 2025-02-01\n--- adr/0003-racks.md\n{}", body(3)));
    let (other, new) = (
        record("2. Twice", "Accepted", "Twice."),
        record("4. Ovens", "Accepted\n\nSupersedes [2](0002-racks.md)", "Ovens."),
    );
    company.apply(&format!("=== app 2025-03-01\n--- adr/0002-twice.md\n{other}\n--- adr/0004-ovens.md\n{new}"));
    company.sync(&*place);
    assert_eq!(
        links(&*place, Relation::Supersedes),
        ["decision:app/adr/0004-ovens.md decision:app/adr/0002-racks.md 2025-03-01.."]
    );
}

fn in_namespace(namespace: &str, owner: &str) -> String {
    component("api", &format!("owner: default/{owner}"))
        .replace("  name:", &format!("  namespace: {namespace}\n  name:"))
}

#[test]
fn one_name_in_two_namespaces_is_two_things_whichever_files_define_them() {
    let (company, place) = synced(&format!("=== one 2025-01-10\n--- catalog/a.yaml\n{}", in_namespace("eu", "atlas")));
    let owners = || links(&*place, Relation::Owns);
    assert_eq!(owners(), ["team:atlas service:api 2025-01-10.."]);
    company.apply(&format!("=== two 2025-02-10\n--- catalog/b.yaml\n{}", in_namespace("us", "borealis")));
    company.sync(&*place);
    assert_eq!(owners(), ["team:atlas service:api@eu 2025-01-10..", "team:borealis service:api@us 2025-02-10.."]);
}

#[test]
fn an_entity_that_changes_its_namespace_stays_itself() {
    let (before, after) = (in_namespace("eu", "atlas"), in_namespace("us", "atlas"));
    let (_, place) = synced(&format!(
        "=== one 2025-01-10\n--- catalog/a.yaml\n{before}\n=== one 2025-06-10\n--- catalog/a.yaml\n{after}"
    ));
    assert_eq!(links(&*place, Relation::Owns), ["team:atlas service:api 2025-01-10.."]);
}
