//! Where FalkorDB surprises. Each test shows the surprise on the real server, then that the store is not caught by it.

use std::{
    sync::{
        Barrier,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use wherefore_schema::{Id, Kind, Relation::*, text};
use wherefore_store::{Direction, Error, Scope, Select, View};
use wherefore_test_server::{Action, Reply, Server, relay, shared, unique_workspace};

use crate::support::*;

fn is_refused(graph: &str, query: &str) -> bool {
    matches!(shared().command(&["GRAPH.QUERY", graph, query]), Reply::Error(_))
}

#[test]
fn indexed_strings_compare_wrongly_so_times_are_integers() {
    let scratch = unique_workspace();
    shared().cypher(&scratch, "CREATE INDEX FOR (n:N) ON (n.at)");
    shared().cypher(&scratch, "CREATE (:N {at: '2020'}), (:N {at: '2030'})");
    assert_ne!(shared().cypher(&scratch, "MATCH (n:N) WHERE n.at <= '2025' RETURN n.at"), ["2020"]);

    let place = Place::falkor();
    let owns = |team, from, to| during(link(team, Owns, "service:a"), from, to);
    place.commit(&[owns("team:old", None, Some(10)), owns("team:new", Some(10), None)], &[]);
    shared().cypher(&graph(&place), "CREATE INDEX FOR (f:Fact) ON (f.valid_from, f.valid_to)");
    let owner = |time: i64| {
        let query = format!("MATCH (f:Fact) WHERE f.valid_from <= {time} AND f.valid_to > {time} RETURN f.from");
        shared().cypher(&graph(&place), &query)
    };
    assert_eq!([owner(day(10).0 - 1), owner(day(10).0)], [["team:old"], ["team:new"]]);
}

#[test]
fn the_index_loses_odd_strings_so_keys_are_hashes() {
    let scratch = unique_workspace();
    shared().cypher(&scratch, "CREATE INDEX FOR (n:N) ON (n.key)");
    let odd = ["".into(), " a".into(), "b ".into(), "c\u{1}".into(), "d".repeat(5_000)];
    let found = |key: &&String| {
        shared().cypher(&scratch, &format!("CREATE (:N {{key: '{key}'}})"));
        shared().cypher(&scratch, &format!("MATCH (n:N {{key: '{key}'}}) RETURN count(n)")) == ["1"]
    };
    assert!(odd.iter().filter(found).count() < odd.len());
    assert!(is_refused(&scratch, "CYPHER text='a\0b' RETURN $text"));

    let place = Place::falkor();
    let facts = odd.map(|slug| {
        let mut claim = value("service:a", Defined, "a\0b").claim;
        claim.from = Id::new(Kind::Service, &slug);
        said(SOURCE, &slug, claim)
    });
    place.commit(&facts, &[]);
    for fact in &facts {
        let select = Select::Units { source: SOURCE, units: &[fact.unit.to_string()] };
        assert_eq!(selected(&*place.workspace, 1, select), [fact.id]);
    }
    assert_eq!(shared().cypher(&graph(&place), "MATCH (s:Service) RETURN count(s)"), ["5"]);
    place.commit(&[], &facts);
    assert_eq!(place.standing(), []);
    assert_eq!(shared().cypher(&graph(&place), "MATCH (s:Service) RETURN count(s)"), ["0"]);
}

#[test]
fn parallel_edges_collapse_unless_named_yet_each_is_kept_and_removed() {
    let place = Place::falkor();
    let folders = ["one", "two"].map(|folder| {
        let mut claim = link("service:a", CodeIn, "repository:r").claim;
        claim.with("folder", folder);
        said(SOURCE, folder, claim)
    });
    place.commit(&folders, &[]);
    let rows = |pattern| shared().cypher(&graph(&place), &format!("MATCH (s:Service)-{pattern}")).len();
    assert_eq!([rows("[:CODE_IN]->() RETURN s.id"), rows("[r:CODE_IN]->() RETURN r.facts")], [1, 2]);
    assert_eq!(place.standing(), ids(&folders));
    place.commit(&[], &folders[..1]);
    assert_eq!(rows("[r:CODE_IN]->() RETURN r.facts"), 1);
}

#[test]
fn paths_take_no_bound_and_one_direction_so_a_frontier_costs_fixed_queries() {
    let scratch = unique_workspace();
    assert!(is_refused(&scratch, "CYPHER depth=3 MATCH (a)-[*1..$depth]->(b) RETURN b"));
    assert!(is_refused(&scratch, "MATCH (a), (b) RETURN shortestPath((a)-[*]-(b))"));

    let place = Place::falkor();
    place.commit(&[dependents(0..300), vec![link("service:hub", DependsOn, "service:db")]].concat(), &[]);
    let step = |subject| {
        let view = View::new(&*place.workspace, Scope::present(1, NOW));
        view.log_queries();
        let edges = view.around(&[id(subject)], Direction::Both, &[DependsOn]).unwrap().len();
        (edges, view.take_queries().into_iter().map(|query| query.text).collect::<Vec<_>>())
    };
    let (few, many) = (step("service:db"), step("service:hub"));
    assert_eq!((few.0, many.0), (1, 301));
    assert_eq!(few.1, many.1);
}

#[test]
fn properties_are_never_maps_so_a_cited_fact_is_fetched_as_json() {
    assert!(is_refused(&unique_workspace(), "CREATE (:N {details: {a: 1}})"));

    let place = Place::falkor();
    let mut tier = value("service:a", Attribute, "1");
    tier.claim.with("name", "tier");
    place.commit(&[tier.clone(), link("team:t", Owns, "service:a")], &[]);
    place.commit(&[], std::slice::from_ref(&tier));
    let fetch = |at| shared().cypher(&graph(&place), &place.workspace.query_for(at, &[tier.id]).unwrap());
    assert_eq!(fetch(1), [format!("{} service:a ATTRIBUTE 1 {}", tier.id, serde_json::to_string(&tier).unwrap())]);
    assert_eq!(fetch(2), [""; 0]);
}

#[test]
fn reading_a_missing_graph_is_an_error_yet_a_new_workspace_is_empty_and_stays_unmade() {
    let place = Place::falkor();
    assert!(matches!(shared().command(&["GRAPH.RO_QUERY", &graph(&place), "RETURN 1"]), Reply::Error(_)));
    assert_eq!((place.standing(), history(&*place.workspace)), (vec![], vec![]));
    assert_eq!(place.workspace.records(0, "t", None).unwrap(), []);
    assert_eq!(place.workspace.revision_at(NOW).unwrap(), None);
    place.assert_sound();
    assert_eq!(shared().command(&["EXISTS", &graph(&place)]), Reply::Number(0));
}

#[test]
fn results_are_cut_in_silence_yet_everything_is_whole_at_a_limit_of_one_row() {
    assert_eq!(shared().cypher(&unique_workspace(), "UNWIND range(1, 10001) AS n RETURN n").len(), 10_000);

    let server = Server::start();
    server.command(&["GRAPH.CONFIG", "SET", "RESULTSET_SIZE", "1"]);
    let histories = [Place::sqlite(), Place::at(&server.url())].map(|place| {
        place.commit(&dependents(0..20), &[]);
        let mut writer = place.begin();
        writer.retract(&dependents(0..5)).unwrap();
        ["a", "b", "c"].iter().for_each(|key| writer.put_record("t", key, Some("1")).unwrap());
        writer.commit().unwrap();
        assert_eq!(place.standing(), ids(&dependents(5..20)));
        assert_eq!(place.workspace.records(2, "t", None).unwrap().len(), 3);
        place.assert_sound();
        history(&*place.workspace)
    });
    assert_eq!(histories[0], histories[1]);
}

#[test]
fn a_read_that_the_time_limit_ends_is_taken_in_smaller_pages() {
    static HURRIED: AtomicUsize = AtomicUsize::new(0);
    // The server's own time limit ends every long read, however fast the machine is.
    let place = Place::at(&relay(shared(), |command| {
        if command[0] != "GRAPH.RO_QUERY" || command[2].len() < 2_000 {
            return Action::Pass;
        }
        HURRIED.fetch_add(1, SeqCst);
        let endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(b)";
        Action::Replace(["GRAPH.RO_QUERY", &command[1], endless, "TIMEOUT", "1"].map(String::from).into())
    }));
    place.commit(&dependents(0..1_000), &[]);
    HURRIED.store(0, SeqCst);
    assert_eq!(place.standing(), ids(&dependents(0..1_000)));
    assert!(HURRIED.load(SeqCst) > 0);
}

#[test]
fn queries_past_the_queue_s_limit_are_sent_again() {
    let server = Server::start();
    let place = Place::at(&server.url());
    let facts = dependents(0..300);
    place.commit(&facts, &[]);
    server.command(&["GRAPH.CONFIG", "SET", "MAX_QUEUED_QUERIES", "1"]);
    let was_full = || server.command(&["INFO", "errorstats"]).text().contains("errorstat_Max");
    wherefore_test_server::wait_until("the queue overflows", || {
        thread::scope(|scope| {
            for _ in 0..30 {
                scope.spawn(|| assert_eq!(standing(&*place.reopened()), ids(&facts)));
            }
        });
        was_full()
    });
}

#[test]
fn full_text_syntax_reads_punctuation_so_searches_never_use_it() {
    let scratch = unique_workspace();
    shared().cypher(&scratch, "CALL db.idx.fulltext.createNodeIndex('N', 'text')");
    shared().cypher(&scratch, "CREATE (:N {text: 'the rate-limit'})");
    let search = "CALL db.idx.fulltext.queryNodes('N', 'rate-limit') YIELD node RETURN count(node)";
    assert_eq!(shared().cypher(&scratch, search), ["0"]);

    let place = Place::falkor();
    let passage = value("document:a", Says, "the rate-limit");
    place.commit(std::slice::from_ref(&passage), &[]);
    for words in ["rate-limit", "-rate", "@rate:(limit*", "rate|limit\""] {
        let select = Select::Tokens { all: &text::tokens(words), kinds: &[] };
        assert_eq!(selected(&*place.workspace, 1, select), [passage.id], "{words}");
    }
}

/// Two `MERGE`s that race on a new graph may both create their node.
#[test]
fn writers_that_race_to_found_a_workspace_found_one() {
    for _ in 0..30 {
        let (place, start) = (Place::falkor(), Barrier::new(4));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let workspace = place.reopened();
                    start.wait();
                    assert!(matches!(workspace.begin(NOW, "sync", None), Ok(_) | Err(Error::Busy(_))));
                });
            }
        });
        assert_eq!(shared().cypher(&graph(&place), "MATCH (w:Wherefore) RETURN count(w)"), ["1"]);
    }
}

/// Joining strings with `+` can write past the server's buffer and empty a stored string. That is not shown here,
/// since it would harm the server.
#[test]
fn reading_facts_of_every_length_harms_none() {
    let server = Server::start();
    let place = Place::at(&server.url());
    let fact =
        |n: usize| value(&format!("document:d{n}"), Says, &"x".repeat(if n < 1_000 { n } else { 170 + n % 110 }));
    let facts: Vec<_> = (0..3_000).map(fact).collect();
    place.commit(&facts, &[]);
    for _ in 0..3 {
        assert_eq!(history(&*place.workspace).len(), 1 + facts.len());
        place.assert_sound();
        erase(&*place.workspace, "a secret");
    }
    assert_eq!(place.standing(), ids(&facts));
}
