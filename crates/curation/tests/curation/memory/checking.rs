use std::fs;

use wherefore_curation::check::{self, Bearing, Report, Rule, Rule::*, Violation, formats};
use wherefore_testkit::{Company, git};

use super::*;

/// Writes files, or with `None` deletes them; checks; and puts the checkout back.
fn checked(company: &Company, workspace: &dyn Workspace, edits: &[(&str, Option<String>)]) -> Report {
    let checkout = company.folder().join("platform");
    for (path, content) in edits {
        let path = checkout.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        content.as_ref().map_or_else(|| fs::remove_file(&path), |content| fs::write(&path, content)).unwrap();
    }
    let change = check::pending(&checkout, Some("HEAD"), &Default::default()).unwrap();
    git(&checkout, &["checkout", "-q", "."]);
    git(&checkout, &["clean", "-qfd"]);
    // As a server would be sent it.
    let change = serde_json::from_str(&serde_json::to_string(&change).unwrap()).unwrap();
    check::judge(&Session::new(workspace, NOW), &change).unwrap()
}

fn text(content: &str) -> Option<String> {
    Some(content.into())
}

fn entry(name: &str, spec: &str) -> Option<String> {
    component(name, spec).split_once('\n').map(|(_, content)| content.into())
}

type Case<'a> = (&'a [(&'a str, Option<String>)], &'a [(Rule, &'a str)]);

fn expect(cases: &[Case]) {
    let company = Company::new(&company());
    company.on_each_store(|workspace| {
        let before = exported(workspace);
        for (edits, expected) in cases {
            let report = checked(&company, workspace, edits);
            let found: Vec<Rule> = report.violations.iter().map(|violation| violation.rule).collect();
            assert_eq!(
                found,
                Vec::from_iter(expected.iter().map(|(rule, _)| *rule)),
                "{edits:?}\n{}",
                formats::text(&report)
            );
            for (violation, (_, words)) in report.violations.iter().zip(*expected) {
                assert!(violation.message.to_lowercase().contains(&words.to_lowercase()), "{violation:?}");
            }
            assert_eq!(report.passed, expected.is_empty());
        }
        assert_eq!(exported(workspace), before);
    });
}

#[test]
fn citing_a_superseded_decision() {
    let fires = &[(SupersededDecision, "superseded on 2025-06-01; see ADR 2")];
    expect(&[
        (&[("ledger/main.py", text("print(1)\n# One writer, as ADR-1 says.\n"))], fires),
        (&[("docs/guide.md", text("# Guide\n\nFollow [the rule](adr/0001-use-mysql.md).\n"))], fires),
        (&[("ledger/main.py", text("# See ADR-2.\n"))], &[]),
        (&[("ledger/main.py", text("# ADR-1 gave way to ADR-2.\n# ADR-1 is superseded.\n# ADR-77\n"))], &[]),
        (
            &[(
                "docs/adr/0001-use-mysql.md",
                text("# 1. Use MySQL for ledger\n\nStatus: Accepted\n\nThis is ADR 1.\n"),
            )],
            &[],
        ),
    ]);
}

#[test]
fn leaving_a_service_with_no_owner() {
    expect(&[
        (&[("ledger/catalog-info.yaml", entry("ledger", ""))], &[(NoOwner, "ledger")]),
        (&[("fresh/catalog-info.yaml", entry("fresh", ""))], &[(NoOwner, "fresh")]),
        (&[("CODEOWNERS", text("/tools/ zq7@example.com\n"))], &[(NoOwner, "search")]),
        (&[("CODEOWNERS", None)], &[(NoOwner, "search")]),
        (&[("ledger/catalog-info.yaml", entry("ledger", "  owner: borealis"))], &[]),
        (&[("search/catalog-info.yaml", entry("search", "  lifecycle: production"))], &[]),
        (&[("fresh/catalog-info.yaml", entry("fresh", "")), ("CODEOWNERS", text("* @acme/atlas\n"))], &[]),
    ]);
}

#[test]
fn leaving_a_service_to_somebody_who_left() {
    expect(&[
        (
            &[("ledger/catalog-info.yaml", entry("ledger", "  owner: user:cy@example.com"))],
            &[(DepartedOwner, "Cy Moor, who left on 2026-03-0")],
        ),
        (
            &[("CODEOWNERS", text("/search/ @acme/atlas\n/tools/ cy@example.com\n"))],
            &[(DepartedOwner, "/tools/ to Cy Moor")],
        ),
        (&[("CODEOWNERS", text("/search/ bo@example.com\n"))], &[]),
    ]);
}

#[test]
fn removing_what_others_depend_on() {
    let ledger = ("ledger/catalog-info.yaml", None);
    expect(&[
        (std::slice::from_ref(&ledger), &[(RemovedDependency, "checkout still depends on it")]),
        (&[("teams/atlas.yaml", None)], &[(RemovedDependency, "ledger and search are still owned")]),
        (&[("docs/load-test.md", None)], &[(RemovedDependency, "ADR 2")]),
        (&[("checkout/catalog-info.yaml", None)], &[]),
        (&[ledger.clone(), ("checkout/catalog-info.yaml", None)], &[]),
        (&[ledger.clone(), ("checkout/catalog-info.yaml", entry("checkout", "  owner: borealis"))], &[]),
        (&[ledger.clone(), ("books/catalog-info.yaml", entry("ledger", "  owner: atlas"))], &[]),
    ]);
}

#[test]
fn it_lists_what_bears_on_the_files_changed() {
    let company = Company::new(&company());
    company.on_each_store(|workspace| {
        let names = |all: &[Bearing]| Vec::from_iter(all.iter().map(|one| one.entity.name.to_lowercase()));
        let report = checked(&company, workspace, &[("ledger/main.py", text("print(2)\n"))]);
        assert_eq!((report.source.as_deref(), report.files_changed), (Some("platform"), 1));
        assert_eq!([names(&report.decisions), names(&report.dependents)], [["use postgres for ledger"], ["checkout"]]);
        assert_eq!(names(&report.reviewers), ["atlas", "bo lind", "borealis"]);
        let report = checked(&company, workspace, &[("tools/run.py", text("print(2)\n"))]);
        assert_eq!(report.reviewers[0].reasons, ["owns tools/run.py"]);
    });
}

#[test]
fn users_text_stays_text_in_every_format() {
    let hostile = "a,b:c\n::error::x \u{1b}[2J <img src=x> [l](https://x.example) @team *b* 100% ##[error]";
    let (path, message, about) = (hostile.into(), hostile.into(), "service:a".parse().unwrap());
    let violation = Violation { path, line: Some(3), rule: NoOwner, about, message };
    let report = Report {
        violations: vec![violation],
        caveats: vec![hostile.into()],
        base: hostile.into(),
        ..Report::default()
    };
    let (text, markdown, github) = (formats::text(&report), formats::markdown(&report), formats::github(&report));
    assert!([&text, &markdown, &github].iter().all(|out| !out.contains('\u{1b}')));
    assert!(!text.lines().any(|line| line.trim_start().starts_with("::")) && !text.contains("##["));
    assert!(
        [" <img", "[l](", "@team", " *b*", "https://"].iter().all(|markup| !markdown.contains(markup)),
        "{markdown}"
    );
    assert_eq!(github.lines().count(), 3);
    assert!(
        github.starts_with("::error file=a%2Cb%3Ac %3A%3Aerror") && github.contains(",line=3,title=no-owner::a,b:c")
    );
    assert!(!github.contains("100% "));
}

#[test]
fn breaking_a_file_or_one_of_its_documents_is_noted_and_removes_nothing() {
    let (company, place) = (Company::new(&company()), wherefore_testkit::Place::embedded());
    company.sync(&*place);
    let broken = entry("ledger", "  owner: [atlas").unwrap();
    for content in [format!("{broken}\n---\n{}", entry("books", "  owner: atlas").unwrap()), broken] {
        let report = checked(&company, &*place, &[("ledger/catalog-info.yaml", Some(content))]);
        assert!(report.passed && report.caveats.iter().any(|caveat| caveat.contains("can no longer be read")));
    }
}
