//! Files that are damaged, foreign or newer, and disks that are full.

use std::{fs, path::Path};

use rusqlite::Connection;
use wherefore_schema::Relation::*;
use wherefore_store::{Error, Select, connect};

use crate::support::*;

fn run_sql(place: &Place, sql: &str) {
    Connection::open(place.file()).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn reading_makes_no_folder_and_a_file_is_no_store() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    let store = connect(path.to_str().unwrap()).unwrap();
    assert_eq!(store.workspaces().unwrap(), [""; 0]);
    failure(store.open("default"), &["no workspace"]);
    assert!(!path.exists());
    fs::write(&path, "notes").unwrap();
    failure(connect(path.to_str().unwrap()), &["is a file"]);
}

#[test]
fn what_is_not_ours_or_is_newer_is_refused_untouched() {
    let [strangers, text, newer] = [(); 3].map(|()| Place::sqlite());
    run_sql(&strangers, "CREATE TABLE films (title)");
    fs::write(text.file(), "a note ".repeat(100)).unwrap();
    newer.commit(&dependents(0..1), &[]);
    run_sql(&newer, "PRAGMA user_version = 99");

    for (place, cause) in [(&strangers, "not a Wherefore"), (&text, "not a Wherefore"), (&newer, "format 99")] {
        let before = fs::read(place.file()).unwrap();
        let attempts = [
            place.store.open(&place.name).map(drop),
            place.store.open_or_create(&place.name).map(drop),
            place.workspace.begin(NOW, "sync", None).map(drop),
            place.workspace.restore(&mut std::iter::empty()),
            place.store.delete(&place.name),
        ];
        for attempt in attempts {
            assert!(matches!(failure(attempt, &[cause, &place.name]), Error::Refused(_)));
        }
        assert!(fs::read(place.file()).unwrap() == before);
        assert_eq!(place.store.workspaces().unwrap().contains(&place.name), place.name == newer.name);
    }
}

#[test]
fn a_full_disk_fails_the_revision_and_nothing_else() {
    if let Some(orders) = orders() {
        let workspace = connect(&orders[0]).unwrap().open(&orders[1]).unwrap();
        let error = failure(commit(&*workspace, &dependents(10..5_000), &dependents(0..5)), &["disk", &orders[1]]);
        assert!(matches!(error, Error::Unavailable(_)));
        return assert_eq!(standing(&*workspace), ids(&dependents(0..10)));
    }
    let place = Place::sqlite();
    place.commit(&dependents(0..10), &[]);
    // A limit on the size of files stands in for the disk's.
    let child = again_in_child("trap '' XFSZ; ulimit -f 300", &[&place.spec, &place.name]).output().unwrap();
    assert!(child.status.success() && holds(&child.stdout, "1 passed"), "{child:?}");
    assert_eq!(place.commit(&dependents(10..20), &[]), 2);
    assert_eq!(place.standing(), ids(&dependents(0..20)));
    place.assert_sound();
}

#[test]
fn a_damaged_page_or_a_short_file_is_found_and_never_read_as_a_shorter_answer() {
    const PAGE: usize = 8_192;
    let original = Place::sqlite();
    original.commit(&dependents(0..300), &[]);
    let whole = fs::read(original.file()).unwrap();
    let pages = (1..whole.len() / PAGE).map(|page| page * PAGE);
    let overwritten = pages.clone().map(|start| [&whole[..start], &[0xa5; PAGE], &whole[start + PAGE..]].concat());
    for bytes in overwritten.chain(pages.map(|end| whole[..end].to_vec())) {
        let place = Place::sqlite();
        fs::write(place.file(), bytes).unwrap();
        assert_ne!(place.workspace.check().unwrap(), [""; 0]);
        match place.workspace.select(1, Select::Source(SOURCE), None) {
            Ok(facts) => assert_eq!(ids(&facts), original.standing()),
            damaged => _ = failure(damaged, &["is damaged", "status --check", &place.name]),
        }
        assert_eq!(place.store.workspaces().unwrap(), std::slice::from_ref(&place.name));
        place.store.delete(&place.name).unwrap();
    }
}

#[test]
fn check_finds_damage_that_sqlite_takes_for_sound() {
    for (harm, finding) in [
        ("UPDATE facts SET body = CAST(replace(body, 'hub', 'pub') AS BLOB) WHERE row = 2", "row 2 can't be read"),
        ("DELETE FROM facts WHERE row = 2", "missing"),
        ("DELETE FROM postings WHERE first = 2", "index is wrong"),
        ("UPDATE facts SET retracted = 7", "revision 7"),
        ("DROP TABLE records", "damaged"),
    ] {
        let place = Place::sqlite();
        place.commit(&dependents(0..3), &[]);
        run_sql(&place, harm);
        let findings = place.workspace.check().unwrap();
        assert!(findings.concat().contains(finding), "{harm}: {findings:?}");
    }
}

#[test]
fn erased_text_leaves_the_files() {
    let place = Place::sqlite();
    place.commit(&[value("person:a@example.com", Defined, "Quokka"), value("team:t", Defined, "Wombat")], &[]);
    assert!(holds(&files_under(Path::new(&place.spec)), "Quokka"));
    erase(&*place.workspace, "Quokka");
    let files = files_under(Path::new(&place.spec));
    assert!(!holds(&files, "Quokka") && holds(&files, "Wombat"));
}
