//! Writers that are killed, on each store.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread,
    time::Instant,
};

use wherefore_store::{connect, export, import};

use crate::support::*;

pub const STARTED: &str = "started to write";

/// Kills children at points spread over the time that a whole run takes, and passes on what each has left.
pub fn kill_at_many_points(
    prepare: impl Fn(&Place),
    child: impl Fn(&Place) -> Command,
    afterwards: impl Fn(&Place) + Sync,
) {
    let start = |place: &Place| {
        prepare(place);
        let mut child = child(place).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(STARTED)));
        (child, Instant::now())
    };
    // Side by side, since each may wait for a dead writer's lease.
    thread::scope(|scope| {
        for new_place in [Place::falkor, Place::sqlite] {
            let place = new_place();
            let (mut child, started) = start(&place);
            assert!(child.wait().unwrap().success());
            let whole = started.elapsed();
            afterwards(&place);
            for eighths in 1..8 {
                let (place, afterwards) = (new_place(), &afterwards);
                let (mut child, _) = start(&place);
                thread::sleep(whole * eighths / 8);
                child.kill().unwrap();
                child.wait().unwrap();
                scope.spawn(move || afterwards(&place));
            }
        }
    });
}

#[test]
fn a_killed_write_leaves_the_revision_before_or_the_one_after() {
    if let Some(orders) = orders() {
        let (workspace, added) = (connect(&orders[0]).unwrap().open(&orders[1]).unwrap(), dependents(10..600));
        println!("{STARTED}");
        return assert_eq!(commit(&*workspace, &added, &dependents(0..5)).unwrap(), 2);
    }
    kill_at_many_points(
        |place| _ = place.commit(&dependents(0..10), &[]),
        |place| again_in_child("", &[&place.spec, &place.name]),
        |place| {
            // Taking the lease first settles whether a commit that was under way has landed.
            let was_kept = place.begin().revision() == 3;
            let mut expected = dependents(if was_kept { 5..600 } else { 0..10 });
            assert_eq!(place.standing(), ids(&expected));
            expected.extend(dependents(600..601));
            place.commit(&dependents(600..601), &[]);
            assert_eq!(place.standing(), ids(&expected));
            place.assert_sound();
        },
    );
}

#[test]
fn a_killed_import_leaves_nothing_or_everything() {
    if let Some(orders) = orders() {
        let workspace = connect(&orders[0]).unwrap().open_or_create(&orders[1]).unwrap();
        println!("{STARTED}");
        return assert_eq!(import(&*workspace, BufReader::new(File::open(&orders[2]).unwrap())).unwrap().facts, 600);
    }
    let (source, dump) = (Place::sqlite(), tempfile::NamedTempFile::new().unwrap());
    source.commit(&dependents(0..300), &[]);
    source.commit(&dependents(300..600), &dependents(0..100));
    export(&*source.workspace, &dump).unwrap();
    kill_at_many_points(
        |_| {},
        |place| again_in_child("", &[&place.spec, &place.name, dump.path().to_str().unwrap()]),
        |place| {
            if place.begin().revision() == 1 {
                assert_eq!(history(&*place.workspace), [""; 0]);
                import(&*place.workspace, BufReader::new(dump.reopen().unwrap())).unwrap();
            }
            assert_eq!(history(&*place.workspace), history(&*source.workspace));
            place.commit(&[], &[]);
            assert_eq!(place.standing(), source.standing());
            place.assert_sound();
        },
    );
}
