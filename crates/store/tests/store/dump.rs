//! Export and import.

use wherefore_schema::{Fact, Relation::*};
use wherefore_store::{Counts, Error, Select, Workspace, export, import};

use crate::{natural_graph::assert_drawn, support::*};

fn exported(workspace: &dyn Workspace) -> Vec<u8> {
    let mut dump = Vec::new();
    export(workspace, &mut dump).unwrap();
    dump
}

/// Three revisions, in which a fact and a record come, go and return.
pub fn with_history(place: Place) -> Place {
    let owns = during(link("team:atlas", Owns, "service:ledger"), Some(1), None);
    let says = |text: &str| value("document:a", Says, text);
    let first: Vec<Fact> = vec![owns.clone(), value("service:ledger", Defined, "Zoë's \"ledger\"\n"), says("a\0b")];
    let steps = [(first, vec![]), (dependents(0..2), vec![owns.clone()]), (vec![owns], dependents(0..1))];
    for (n, (added, retracted)) in (1..).zip(steps) {
        let mut writer = place.workspace.begin(day(n * 10), "sync", (n == 2).then_some("ada")).unwrap();
        writer.retract(&retracted).unwrap();
        writer.insert(stamped(&added, writer.revision())).unwrap();
        writer.put_record("reviews", "k", (n != 2).then_some("{\"kept\": true}")).unwrap();
        writer.commit().unwrap();
    }
    place
}

pub fn assert_alike(one: &dyn Workspace, other: &dyn Workspace) {
    assert_eq!(history(one), history(other));
    for at in 0..=4 {
        let facts = |workspace: &dyn Workspace| workspace.select(at, Select::Source(SOURCE), None).unwrap();
        assert_eq!(facts(one), facts(other));
        assert_eq!(one.records(at, "reviews", None).unwrap(), other.records(at, "reviews", None).unwrap());
        assert_eq!(one.revision_at(day(at as i64 * 10)).unwrap(), other.revision_at(day(at as i64 * 10)).unwrap());
    }
}

#[test]
fn a_trip_to_falkordb_and_back_changes_no_revision() {
    let places = [with_history(Place::sqlite()), Place::falkor(), Place::sqlite()];
    for pair in places.windows(2) {
        let counts = import(&*pair[1].workspace, &*exported(&*pair[0].workspace)).unwrap();
        assert_eq!(counts, Counts { revisions: 3, records: 2, facts: 6 });
        assert_alike(&*places[0].workspace, &*pair[1].workspace);
    }
    assert_drawn(&places[1]);
    for place in &places {
        assert_eq!(place.commit(&dependents(5..6), &dependents(1..2)), 4);
        assert_alike(&*places[0].workspace, &*place.workspace);
        place.assert_sound();
    }
}

#[test]
fn a_cut_off_or_altered_dump_imports_nothing() {
    let source = with_history(Place::sqlite());
    let whole = String::from_utf8(exported(&*source.workspace)).unwrap();
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    let mut bad: Vec<(String, String)> = vec![
        (String::new(), "empty".into()),
        ("name,team\n".into(), "not the header".into()),
        (whole.replace("\"wherefore_dump\":2", "\"wherefore_dump\":3"), "upgrade".into()),
        (whole.replace("team:atlas", "team:other"), "checksum".into()),
        (whole.replace("OWNS", "HAS"), "can't be read".into()),
        (whole.replace(lines[2], ""), "revision 3 follows revision 1".into()),
        (whole.replace(lines[7], ""), "6 facts".into()),
        (whole.repeat(2), "after its end".into()),
    ];
    for kept in 1..lines.len() {
        let start = lines[..kept].concat();
        bad.push((start.clone() + &lines[kept][..9], format!("line {} of the dump was cut off", kept + 1)));
        bad.push((start, "cut off".into()));
    }
    on_each_store(|place| {
        for (dump, cause) in &bad {
            failure(import(&*place.workspace, dump.as_bytes()), &["nothing was imported", cause]);
            assert!(matches!(place.store.open(&place.name), Err(Error::UnknownWorkspace(_))));
        }
        let from_windows = format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n"));
        import(&*place.workspace, from_windows.as_bytes()).unwrap();
        failure(import(&*place.workspace, whole.as_bytes()), &["already holds data"]);
        assert_alike(&*source.workspace, &*place.workspace);
    });
}

#[test]
fn an_export_that_cannot_be_written_says_so() {
    failure(export(&*with_history(Place::sqlite()).workspace, &mut [0; 100][..]), &["can't write the dump"]);
}

/// The files in `tests/formats` never change: a new format gets new ones beside them.
#[test]
fn a_dump_and_a_store_of_each_format_are_still_read() {
    let expected = with_history(Place::sqlite());
    let kept = |name: String| std::fs::read(format!("{}/tests/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for format in 1..=2 {
        on_each_store(|place| {
            import(&*place.workspace, &kept(format!("{format}.jsonl"))[..]).unwrap();
            assert_alike(&*expected.workspace, &*place.workspace);
        });

        let place = Place::sqlite();
        std::fs::write(place.file(), kept(format!("{format}.sqlite"))).unwrap();
        assert_alike(&*expected.workspace, &*place.workspace);
        place.commit(&dependents(5..6), &dependents(1..2));
        place.assert_sound();
    }
}
