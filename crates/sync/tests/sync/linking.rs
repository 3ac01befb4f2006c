use wherefore_schema::Relation;
use wherefore_testkit::git;

use crate::support::*;

#[test]
fn one_full_name_joins_accounts_unless_two_people_have_it() {
    let (_, place) = synced(
        "
        === app 2025-01-10 Ada Obi <ada@home.example>
        --- a.py
        === app 2025-01-11 Sam Lee <sam@home.example>
        --- b.py
        === app 2025-01-12 Ada <ada@other.example>
        --- c.py
        === app 2025-01-13 Someone <7+adao@users.noreply.github.com>
        --- d.py
        === org
        --- people.csv
        Name,Email,GitHub
        Ada Obi,ada@example.com,adao
        Sam Lee,sam@example.com,
        Sam Lee,sam.lee@example.com,
        ",
    );
    assert!(are_one(&*place, "person:ada@home.example", "person:@adao"));
    assert!(!are_one(&*place, "person:ada@other.example", "person:ada@example.com"));
    for listed in ["person:sam@example.com", "person:sam.lee@example.com"] {
        assert!(!are_one(&*place, "person:sam@home.example", listed));
    }
}

#[test]
fn a_covering_rule_owns_a_service_for_as_long_as_it_wins() {
    let (_, place) = synced(&format!(
        "=== app 2025-01-10\n--- CODEOWNERS\n* @acme/team-core\n/pay/docs/ @acme/writers\n--- pay/catalog-info.yaml\n{}\n\
         === app 2025-03-01\n--- CODEOWNERS\n* @acme/team-core\n/pay/ @acme/money\n=== app 2025-05-01\n--- CODEOWNERS\n* @acme/team-core\n/pay/\n\
         === org\n--- teams.yaml\napiVersion: backstage.io/v1alpha1\nkind: Group\nmetadata: {{name: core}}",
        component("pay", "type: service")
    ));
    let mut owned = links(&*place, Relation::Owns);
    owned.retain(|line| !line.contains("area:"));
    let expected = [
        "team:core repository:app 2025-01-10..",
        "team:core service:pay 2025-01-10..2025-03-01",
        "team:money service:pay 2025-03-01..2025-05-01",
    ];
    assert_eq!(owned, expected);
}

#[test]
fn a_link_finds_its_target_in_another_package_or_source_whenever_that_arrives() {
    let old = record("2. Poll", "Superseded by [push](../../b/adr/0001-push-the-events.md)", "Poll, as in ADR-0007.");
    let (company, place) = synced(&format!("=== one 2025-01-10\n--- a/adr/0002-poll.md\n{old}"));
    assert!(links(&*place, Relation::Supersedes)[0].starts_with("document:ref/"));
    let (new, stranger) = (record("1. Push", "Accepted", "Push."), record("7. Other", "Accepted", "Other."));
    company.apply(&format!(
        "=== two 2025-02-01\n--- adr/0001-push-the-events.md\n{new}\n--- adr/0007-other.md\n{stranger}"
    ));
    company.sync(&*place);
    let expected = "decision:two/adr/0001-push-the-events.md decision:one/a/adr/0002-poll.md 2025-01-10..";
    assert_eq!(links(&*place, Relation::Supersedes), [expected]);
    assert!(
        links(&*place, Relation::BasedOn)[0].contains(" decision:ref/"),
        "a source's own numbers are not another's"
    );
}

#[test]
fn a_common_word_attaches_a_service_only_where_it_is_plainly_meant() {
    let decisions = [
        "We will search the API logs of ledger-api-v2.",
        "The search service gets a cache.",
        "Move `api` and the Ledger API to the new cluster.",
    ];
    let files = decisions
        .iter()
        .zip(1..)
        .map(|(text, n)| format!("--- adr/000{n}-x.md\n{}\n", record(&format!("{n}. Change"), "Accepted", text)));
    let (_, place) = synced(&format!(
        "=== docs\n--- services.csv\nService,Owner\nsearch,a\napi,a\nledger-api,a\n{}",
        files.collect::<String>()
    ));
    let affected: Vec<String> =
        links(&*place, Relation::Affects).iter().map(|line| line.replace("decision:company/docs/adr/", "")).collect();
    assert_eq!(
        affected,
        ["0002-x.md service:search ..", "0003-x.md service:api ..", "0003-x.md service:ledger-api .."]
    );
}

#[test]
fn a_catalogue_in_one_source_meets_its_code_in_another() {
    let entry = |name: &str, annotation: &str| {
        format!(
            "apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  name: {name}\n  annotations:\n    {annotation}\n"
        )
    };
    let whole = entry("payments", "github.com/project-slug: acme/pay-svc");
    let part = entry("tax", "backstage.io/source-location: url:https://github.com/acme/mono/tree/main/tax/");
    let (company, place) = synced(&format!(
        "=== catalogue 2025-01-01\n--- catalog/all.yaml\n{whole}---\n{part}=== pay-svc 2025-01-10 Ada Obi <ada@example.com>\n--- main.go\n\
         === checkout 2025-01-11 Bo Lind <bo@example.com>\n--- tax/main.go\n=== checkout 2025-01-12 Cy Roe <cy@example.com>\n--- other/main.go\nother"
    ));
    assert!(are_one(&*place, "service:pay-svc", "service:payments"));
    git(&company.folder().join("checkout"), &["remote", "add", "origin", "git@github.com:acme/mono.git"]);
    company.sync(&*place);
    let mut work = links(&*place, Relation::WorkedOn);
    work.retain(|line| line.contains("service:tax") || line.contains("service:payments"));
    assert_eq!(
        work,
        ["person:ada@example.com service:payments 2025-01-10..", "person:bo@example.com service:tax 2025-01-11.."]
    );
}
