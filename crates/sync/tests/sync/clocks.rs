//! Which commits a repository is read at, and when they count from.

use wherefore_schema::Relation;
use wherefore_testkit::{Company, NOW, Place, git};

use crate::{
    bounds::sync,
    support::{component, links, synced},
};

fn owned(date: &str, owner: &str) -> String {
    let catalogue = component("ledger", &format!("owner: {owner}"));
    format!("=== up {date} Ada Obi <ada@example.com>\n--- catalog-info.yaml\n{catalogue}\n")
}

#[test]
fn one_wrong_clock_moves_no_other_commit() {
    for wrong in ["2090-01-01", "2026-09-01", "1999-01-01"] {
        let odd = format!("=== up {wrong} Bo Lind <bo@example.com>\n--- x.py\npass\n");
        let (_company, place) = synced(
            &[owned("2024-01-10", "atlas"), odd, owned("2025-03-01", "borealis"), owned("2025-04-01", "cedar")]
                .concat(),
        );
        let expected = [
            "team:atlas service:ledger 2024-01-10..2025-03-01",
            "team:borealis service:ledger 2025-03-01..2025-04-01",
            "team:cedar service:ledger 2025-04-01..",
        ];
        assert_eq!(links(&*place, Relation::Owns), expected, "{wrong}");
    }
}

#[test]
fn a_commit_counts_from_the_sync_at_the_latest_and_from_its_own_date_once_that_has_come() {
    let (company, place) = synced(&[owned("2024-01-10", "atlas"), owned("2026-11-01", "cedar")].concat());
    assert_eq!(links(&*place, Relation::Owns)[1], format!("team:cedar service:ledger {}..", NOW.date()));
    company.sync_at(&*place, NOW.plus_days(30));
    assert_eq!(links(&*place, Relation::Owns), ["team:atlas service:ledger 2024-01-10..2026-11-01"]);
}

#[test]
fn a_deepened_clone_is_read_again() {
    let history =
        ["2024-01-10", "2024-02-10", "2024-03-10", "2024-04-10"].map(|date| owned(date, &format!("t{}", &date[6..7])));
    let (company, again, fresh) = (Company::new(&history.concat()), Place::embedded(), Place::embedded());
    git(company.folder(), &["clone", "-q", "--depth=1", &format!("file://{}/up", company.folder().display()), "copy"]);
    sync(&company, &again, &["copy"]).unwrap();
    git(&company.folder().join("copy"), &["fetch", "-q", "--deepen=2"]);
    let [again, fresh] =
        [again, fresh].map(|place| sync(&company, &place, &["copy"]).map(|_| links(&*place, Relation::Owns)).unwrap());
    assert!(again == fresh && fresh.len() == 3, "{again:?} {fresh:?}");
}

#[test]
fn a_renamed_default_branch_is_followed_whether_or_not_the_checkout_was_told() {
    for steps in [&[][..], &[&["branch", "-m", "main"][..], &["merge", "-q", "origin/main"]]] {
        let (company, place) = (Company::new(&owned("2024-01-10", "atlas")), Place::embedded());
        let (up, copy) = (company.folder().join("up"), company.folder().join("copy"));
        git(&up, &["branch", "-m", "master"]);
        git(company.folder(), &["clone", "-q", "up", "copy"]);
        git(&up, &["branch", "-m", "main"]);
        company.apply(&owned("2024-09-01", "cedar"));
        git(&copy, &["fetch", "-q"]);
        steps.iter().for_each(|step| drop(git(&copy, step)));
        sync(&company, &place, &["copy"]).unwrap();
        assert_eq!(links(&*place, Relation::Owns).last().unwrap(), "team:cedar service:ledger 2024-09-01..");
    }
}
