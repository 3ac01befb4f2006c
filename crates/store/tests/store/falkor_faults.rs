//! Networks and servers that fail in the middle of a revision.

use std::{
    collections::HashSet,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use wherefore_schema::Relation::*;
use wherefore_store::{Result, Select, Workspace, connect};
use wherefore_test_server::{Action, Options, Reply, Server, is_write, relay, shared, wait_until};

use crate::{natural_graph::assert_drawn, support::*};

/// A revision that does some of everything.
fn revise(workspace: &dyn Workspace, number: usize) -> Result<()> {
    let mut writer = workspace.begin(NOW, "sync", None)?;
    assert_eq!(writer.note("n")?, (number > 0).then(|| vec![number as u8 - 1]));
    writer.retract(&dependents(number.saturating_sub(1) * 5..number * 5)[..number.min(1) * 2])?;
    writer.insert(stamped(&dependents(number * 5..number * 5 + 5), writer.revision()))?;
    writer.put_record("t", "k", Some(&number.to_string()))?;
    writer.put_note("n", Some(&[number as u8]))?;
    writer.commit().map(drop)
}

/// What that many revisions leave when nothing fails.
fn history_of(revisions: usize) -> Vec<String> {
    let place = Place::sqlite();
    (0..revisions).for_each(|number| revise(&*place.workspace, number).unwrap());
    history(&*place.workspace)
}

fn assert_unharmed_by(rule: impl Fn(&[String]) -> Action + Send + Sync + 'static) {
    let place = Place::at(&relay(shared(), rule));
    (0..3).for_each(|number| revise(&*place.workspace, number).unwrap());
    assert_eq!(history(&*place.workspace), history_of(3));
    assert_drawn(&place);
    place.assert_sound();
}

#[test]
fn a_write_that_is_sent_twice_happens_once() {
    assert_unharmed_by(|_| Action::Twice);
}

#[test]
fn a_write_whose_reply_is_lost_happens_once() {
    let seen = Mutex::new(HashSet::new());
    assert_unharmed_by(move |command| {
        if is_write(command) && seen.lock().unwrap().insert(command.to_vec()) {
            Action::LoseReply
        } else {
            Action::Pass
        }
    });
}

#[test]
fn a_writer_cut_off_at_any_write_leaves_all_or_nothing_and_the_next_clears_up() {
    let histories = [1, 2, 3].map(history_of);
    let server = Server::start();
    // Gives how many revisions there were after the cut.
    let cut_after = |writes: usize| {
        let (place, sent) = (Place::at(&server.url()), AtomicUsize::new(0));
        revise(&*place.workspace, 0).unwrap();
        let url = relay(&server, move |command| {
            if is_write(command) && sent.fetch_add(1, SeqCst) >= writes { Action::Cut } else { Action::Pass }
        });
        let doomed = connect(&format!("{url}?timeout=2")).and_then(|store| store.open(&place.name));
        let outcome = doomed.and_then(|workspace| revise(&*workspace, 1));
        let kept = place.workspace.revisions(None).unwrap().len();
        assert_eq!(history(&*place.workspace), histories[kept - 1], "after {writes} writes");
        assert!(outcome.is_err() || kept == 2);
        assert_eq!(selected(&*place.workspace, 9, Select::Source(SOURCE)).len(), [5, 8][kept - 1]);

        (kept..3).for_each(|number| revise(&*place.workspace, number).unwrap());
        assert_eq!(history(&*place.workspace), histories[2], "after {writes} writes");
        let count = |label| server.cypher(&graph(&place), &format!("MATCH (n:{label}) RETURN count(n)"));
        assert_eq!(["Fact", "Note", "Record", "Service"].map(count), [["15"], ["1"], ["3"], ["12"]], "{writes}");
        place.assert_sound();
        kept
    };
    // Side by side, since each waits for a dead writer's lease.
    let kept: Vec<usize> = thread::scope(|scope| {
        let runs: Vec<_> = (0..22).map(|writes| scope.spawn(move || cut_after(writes))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert!(kept.contains(&1) && kept.contains(&2), "{kept:?}");
}

#[test]
fn a_writer_that_was_taken_for_dead_can_write_no_more() {
    let (place, is_mute) = (Place::falkor(), Arc::new(AtomicBool::new(false)));
    let muted = is_mute.clone();
    let url = relay(shared(), move |_| if muted.load(SeqCst) { Action::Cut } else { Action::Pass });
    let mut slow = connect(&url).unwrap().open_or_create(&place.name).unwrap().begin(NOW, "sync", None).unwrap();
    slow.insert(dependents(0..3)).unwrap();
    assert_eq!(selected(&*slow, 1, Select::Source(SOURCE)).len(), 3);

    is_mute.store(true, SeqCst);
    let mut next = place.begin();
    next.insert(dependents(3..5)).unwrap();
    assert_eq!(selected(&*next, 1, Select::Source(SOURCE)).len(), 2);
    is_mute.store(false, SeqCst);
    failure(slow.commit(), &["another writer took it over"]);
    next.commit().unwrap();
    assert_eq!(place.standing(), ids(&dependents(3..5)));
    place.assert_sound();
}

#[test]
fn a_killed_server_keeps_its_commits_and_shows_nothing_of_a_revision_that_it_cut_short() {
    let mut server = Server::with(&Options { durable: true, ..Options::default() });
    let place = Place::at(&server.url());
    (0..2).for_each(|number| revise(&*place.workspace, number).unwrap());
    let impatient = connect(&format!("{}?timeout=2", server.url())).unwrap().open(&place.name).unwrap();
    let mut writer = impatient.begin(NOW, "sync", None).unwrap();
    writer.insert(stamped(&dependents(100..200), 3)).unwrap();
    writer.retract(&dependents(5..10)).unwrap();
    assert_eq!(selected(&*writer, 3, Select::Source(SOURCE)).len(), 103);

    server.kill();
    failure(writer.commit(), &["can't reach"]);
    server.restart();
    assert_eq!(history(&*place.workspace), history_of(2));
    revise(&*place.workspace, 2).unwrap();
    server.restart();
    assert_eq!((history(&*place.workspace), place.standing().len()), (history_of(3), 11));
    place.assert_sound();
}

#[test]
fn a_server_that_forgets_in_mid_revision_gets_no_half_of_it() {
    let mut server = Server::start();
    let place = Place::at(&server.url());
    revise(&*place.workspace, 0).unwrap();
    let mut writer = place.begin();
    server.command(&["SAVE"]);
    writer.insert(stamped(&dependents(100..103), 2)).unwrap();
    assert_eq!(selected(&*writer, 2, Select::Source(SOURCE)).len(), 8);

    server.restart();
    failure(writer.commit(), &["lost some writes"]);
    assert_eq!(history(&*place.workspace), history_of(1));
    revise(&*place.workspace, 1).unwrap();
    assert_eq!((history(&*place.workspace), place.standing().len()), (history_of(2), 8));
    place.assert_sound();
}

#[test]
fn full_memory_fails_the_revision_and_nothing_else() {
    let server = Server::start();
    let place = Place::at(&server.url());
    revise(&*place.workspace, 0).unwrap();
    let mut writer = place.begin();
    writer.insert(stamped(&dependents(100..200), 2)).unwrap();
    server.command(&["CONFIG", "SET", "maxmemory", "1"]);
    failure(writer.commit(), &["memory", "is full"]);
    assert_eq!(history(&*place.workspace), history_of(1));
    server.command(&["CONFIG", "SET", "maxmemory", "0"]);
    revise(&*place.workspace, 1).unwrap();
    assert_eq!(history(&*place.workspace), history_of(2));
}

#[test]
fn check_finds_what_was_changed_behind_the_store_s_back() {
    for (harm, finding) in [
        ("MATCH (n:Fact) WITH n LIMIT 1 DELETE n", "missing"),
        ("MATCH (n:Fact) WITH n LIMIT 1 SET n.json = '{'", "can't be read"),
        ("MATCH (n:Terms) WITH n LIMIT 1 DELETE n", "index is wrong"),
        ("MATCH (n:Terms) WITH n LIMIT 1 SET n.lists = '!'", "can't be read"),
        ("MATCH (n:Revision) DELETE n", "revision 1 is missing"),
        ("MATCH (w:Wherefore) SET w.head = 5", "damaged"),
    ] {
        let place = Place::falkor();
        revise(&*place.workspace, 0).unwrap();
        shared().cypher(&graph(&place), harm);
        let findings = place.workspace.check().unwrap();
        assert!(findings.concat().contains(finding), "{harm}: {findings:?}");
        place.store.delete(&place.name).unwrap();
    }
}

#[test]
fn erased_text_leaves_the_server_s_files_and_logs() {
    let server = Server::with(&Options { durable: true, ..Options::default() });
    server.command(&["CONFIG", "SET", "rdbcompression", "no"]);
    let place = Place::at(&server.url());
    place.commit(&[value("person:a@example.com", Defined, "Quokka"), value("team:t", Defined, "Wombat")], &[]);
    server.command(&["SAVE"]);
    assert!(holds(&files_under(server.folder()), "Quokka"));
    erase(&*place.workspace, "Quokka");
    let files = files_under(server.folder());
    assert!(!holds(&files, "Quokka") && holds(&files, "Wombat"));
    assert!(!server.command(&["GRAPH.SLOWLOG", &graph(&place)]).text().contains("Quokka"));
}

/// The index names nodes by number. A server logs each write as its text or as its effects, by how long it took.
#[test]
fn nodes_keep_their_numbers_on_a_replica_and_through_a_restart() {
    let mut server = Server::with(&Options { durable: true, ..Options::default() });
    let place = Place::at(&server.url());
    let nodes = |server: &Server| {
        let query = "MATCH (n) WHERE NOT n:Wherefore OPTIONAL MATCH (n)-[e]->(m) \
                     RETURN id(n), n.id, n.key, n.recorded, n.retracted, id(e), id(m) ORDER BY id(n), id(e)";
        server.command(&["GRAPH.RO_QUERY", &graph(&place), query]).list()[1]
            .list()
            .iter()
            .map(Reply::text)
            .collect::<Vec<_>>()
    };
    let work = |rounds: std::ops::Range<usize>| {
        for round in rounds {
            let threshold = if round % 3 == 2 { "1000000000" } else { "0" };
            assert_eq!(server.command(&["GRAPH.CONFIG", "SET", "EFFECTS_THRESHOLD", threshold]).text(), "OK");
            let mut abandoned = place.begin();
            abandoned.insert(stamped(&dependents(900..900 + round), abandoned.revision())).unwrap();
            selected(&*abandoned, 99, Select::Source(SOURCE));
            drop(abandoned);
            let standing = place.workspace.select(99, Select::Source(SOURCE), None).unwrap();
            let retracted: Vec<_> = standing.into_iter().step_by(2).collect();
            place.commit(&dependents(round * 40..round * 40 + [40, 1, 3][round % 3]), &retracted);
            if round % 4 == 0 {
                erase(&*place.workspace, "a secret");
            }
        }
    };
    work(0..2);
    let replica =
        Server::with(&Options { config: vec![format!("replicaof 127.0.0.1 {}", server.port())], ..Options::default() });
    wait_until("the replica follows", || replica.command(&["INFO", "replication"]).text().contains("link_status:up"));
    work(2..12);
    replica.catch_up_with(&server);
    let before = nodes(&server);
    assert_eq!(nodes(&replica), before);
    server.restart();
    assert_eq!(nodes(&server), before);
    place.assert_sound();
}
