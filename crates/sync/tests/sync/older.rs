//! A newer, shorter export in place of the old one.

use std::fs;

use wherefore_testkit::{Company, Place};

use crate::bounds::holds;

/// Each row is a key, when it was created and updated, and a comment.
fn jira(rows: &[(&str, &str, &str)]) -> String {
    let row = |(key, created, updated): &(&str, &str, &str)| {
        format!("{key},Title of {key},Reporter of {key},{created},{updated},{created};bo;Comment on {key}\n")
    };
    format!(
        "=== exports\n--- jira.csv\nIssue key,Summary,Reporter,Created,Updated,Comment\n{}",
        rows.iter().map(row).collect::<String>()
    )
}

#[test]
fn tickets_from_before_the_new_export_are_kept_until_the_export_is_deleted() {
    let old = [
        ("ENG-1", "2023-01-10", "2023-01-10"),
        ("ENG-2", "2024-01-10", "2024-01-10"),
        ("ENG-3", "2025-01-20", "2025-01-20"),
    ];
    for place in Place::on_each_store() {
        let company = Company::new(&[&jira(&old), "--- a.md\n# A\n"].concat());
        let stand = || {
            company.sync(&*place);
            let has = |key: &&str| {
                let parts = ["Title of", "Comment on", "Reporter of"]
                    .map(|part| holds(&*place, "company", &format!("{part} {key}")));
                assert!(parts.iter().all(|part| *part == parts[0]), "{key}: {parts:?}");
                parts[0]
            };
            ["ENG-1", "ENG-2", "ENG-3", "ENG-4"].into_iter().filter(has).collect::<Vec<_>>()
        };
        assert_eq!(stand(), ["ENG-1", "ENG-2", "ENG-3"]);
        // ENG-1 changed within the new period, and ENG-3 was deleted from it.
        company.apply(&jira(&[("ENG-1", "2023-01-10", "2025-01-05"), ("ENG-4", "2025-02-01", "2025-02-01")]));
        assert_eq!(stand(), ["ENG-1", "ENG-2", "ENG-4"]);
        assert_eq!((company.sync(&*place).facts_added, company.sync(&*place).facts_retracted), (0, 0));
        place.rewrite(&mut |_| wherefore_store::Rewrite::Keep).unwrap();
        assert_eq!(stand(), ["ENG-1", "ENG-2", "ENG-4"], "without notes");
        company.apply(&jira(&[]));
        assert_eq!(stand(), ["ENG-1", "ENG-2", "ENG-4"], "after a quiet month");
        fs::remove_file(company.folder().join("exports/jira.csv")).unwrap();
        assert_eq!(stand(), [""; 0]);
    }
}

#[test]
fn slacks_older_days_are_kept_when_a_newer_export_replaces_the_folder_and_not_when_they_are_deleted() {
    let day = |date: &str, ts: u64| {
        format!(
            "--- slack/ops/{date}.json\n[{{\"type\": \"message\", \"user\": \"U1\", \"ts\": \"{ts}.000100\", \"text\": \"Said on {date}\"}}]\n"
        )
    };
    let (company, place) = (
        Company::new(&["=== exports\n", &day("2024-01-01", 1_704_103_300), &day("2024-01-02", 1_704_189_700)].concat()),
        Place::embedded(),
    );
    let replace = |gone: &str, new: &str| {
        fs::remove_file(company.folder().join(format!("exports/slack/ops/{gone}.json"))).unwrap();
        company.apply(&format!("=== exports\n{new}"));
        company.sync(&*place);
        holds(&*place, "company", &format!("Said on {gone}"))
    };
    company.sync(&*place);
    assert!(!replace("2024-01-01", ""));
    assert!(replace("2024-01-02", &day("2025-01-01", 1_735_725_700)));
}
