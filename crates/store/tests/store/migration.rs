//! Workspaces of format 1, on each store.

use wherefore_schema::Relation::Says;
use wherefore_store::{Scope, View, Workspace, connect};
use wherefore_test_server::shared;

use crate::{killed::*, support::*};

/// Format 1 differs only in its index, which is made here to be of no use at all.
fn of_format_1(place: &Place) {
    let mut writer = place.begin();
    let facts = [dependents(0..400), vec![value("document:a", Says, "The kiln is hot.")]].concat();
    writer.insert(stamped(&facts, 1)).unwrap();
    writer.put_note("read", Some(b"everything")).unwrap();
    writer.commit().unwrap();
    place.commit(&[], &dependents(0..5));
    if place.spec.contains("://") {
        shared().cypher(&graph(place), "MATCH (n:Terms) SET n.key = 'old'");
        shared().cypher(&graph(place), "MATCH (w:Wherefore) SET w.format = 1");
    } else {
        let sql = "UPDATE postings SET term = -term; PRAGMA user_version = 1";
        rusqlite::Connection::open(place.file()).unwrap().execute_batch(sql).unwrap();
    }
}

fn assert_whole(workspace: &dyn Workspace) {
    assert_eq!(standing(workspace).len(), 396);
    assert_eq!(workspace.check().unwrap(), [""; 0]);
    let view = View::new(workspace, Scope::present(2, NOW));
    assert_eq!(workspace.select(1, wherefore_store::Select::Source(SOURCE), None).unwrap().len(), 401);
    assert_eq!(view.matching(&["kiln".into()], &[]).unwrap().len(), 1);
    assert_eq!(workspace.begin(NOW, "sync", None).unwrap().note("read").unwrap(), None);
}

#[test]
fn a_migration_that_is_killed_loses_nothing() {
    if let Some(orders) = orders() {
        let store = connect(&orders[0]).unwrap();
        println!("{STARTED}");
        return assert_eq!(store.open(&orders[1]).unwrap().head().unwrap().unwrap().number, 2);
    }
    kill_at_many_points(
        of_format_1,
        |place| again_in_child("", &[&place.spec, &place.name]),
        |place| assert_whole(&*place.reopened()),
    );
}
