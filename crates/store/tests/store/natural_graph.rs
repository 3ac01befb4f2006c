//! The graph that people see in their own Cypher tools.

use std::collections::BTreeSet;

use proptest::{collection::vec, prelude::*};
use wherefore_schema::{Fact, Kind, Relation, Relation::*};
use wherefore_store::{Scope, Select, View};
use wherefore_test_server::shared;

use crate::support::*;

fn cypher(place: &Place, query: &str) -> Vec<String> {
    let mut rows = shared().cypher(&graph(place), query);
    rows.sort();
    rows
}

/// Holds the drawing to what the view shows at the last revision.
pub fn assert_drawn(place: &Place) {
    let head = place.workspace.head().unwrap().unwrap();
    let view = View::new(&*place.workspace, Scope::present(head.number, head.at));
    let edges = view.scan(&Relation::between_entities().collect::<Vec<_>>(), &[]).unwrap();
    let mut expected: Vec<String> = edges
        .iter()
        .map(|edge| format!("{} {} {} {}", edge.from, edge.relation, edge.to().unwrap(), edge.parts.len()))
        .collect();
    expected.sort();
    assert_eq!(cypher(place, "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, size(r.facts)"), expected);

    let ends = edges.iter().flat_map(|edge| [&edge.from, edge.to().unwrap()]).map(|end| view.entity(end).unwrap());
    let defined = Kind::ALL.iter().flat_map(|kind| view.all(*kind).unwrap());
    let nodes: BTreeSet<String> = ends.chain(defined).map(|entity| format!("{} {}", entity.id, entity.name)).collect();
    assert_eq!(cypher(place, "MATCH (n:Entity) RETURN n.id, n.name"), Vec::from_iter(nodes));
}

#[test]
fn a_plain_match_gives_today_s_committed_edges() {
    let place = Place::falkor();
    let owners = || cypher(&place, "MATCH (t:Team)-[r:OWNS]->(s:Service) RETURN t.name, s.name, r.grade, r.since");
    let owns = |team, from, to| during(link(team, Owns, "service:ledger"), from, to);
    let current = owns("team:atlas", Some(10), None);
    let facts = [
        value("team:atlas", Defined, "Atlas"),
        value("service:ledger", Defined, "ledger-api"),
        owns("team:former", Some(1), Some(10)),
        owns("team:future", Some(2_000), None),
        current.clone(),
    ];
    place.commit(&facts, &[]);
    let atlas = [format!("Atlas ledger-api stated {}", day(10))];
    assert_eq!(owners(), atlas);

    let mut writer = place.begin();
    writer.retract(&[current]).unwrap();
    writer.insert(stamped(&[owns("team:next", None, None)], 2)).unwrap();
    assert_eq!(selected(&*writer, 2, Select::Source(SOURCE)).len(), 5);
    assert_eq!(owners(), atlas);
    writer.commit().unwrap();
    assert_eq!(owners(), ["next ledger-api stated null"]);

    place.workspace.begin(day(2_000), "sync", None).unwrap().commit().unwrap();
    assert_eq!(owners().len(), 2, "an edge appears with the first revision after its start");
}

fn any_fact() -> impl Strategy<Value = Fact> {
    let date = || proptest::option::weighted(0.3, 0..8i64);
    (0..9, 0..4, 0..4, date(), date(), 0..2u8).prop_map(|(sort, a, b, from, days, unit)| {
        let (service, other, team) = (format!("service:s{a}"), format!("service:s{b}"), format!("team:t{b}"));
        let fact = match sort {
            0 | 1 => link(&team, Owns, &service),
            2 | 3 => link(&service, DependsOn, &other),
            4 => value(&service, Defined, &format!("Service {b}")),
            5 => value(&team, Named, &format!("Team {a}")),
            6 => return link(&service, SameAs, &other),
            7 => return link(&service, DistinctFrom, &other),
            _ => link(&format!("person:p{a}@example.com"), MemberOf, &team),
        };
        during(said(SOURCE, &unit.to_string(), fact.claim), from, days.map(|days| from.unwrap_or(0) + days + 1))
    })
}

#[test]
fn redrawing_only_what_changed_gives_what_the_view_shows() {
    for_all(25, vec((vec(any_fact(), 0..8), vec(any::<prop::sample::Index>(), 0..3)), 1..7), |revisions| {
        let (place, mut standing) = (Place::falkor(), Vec::<Fact>::new());
        for (n, (added, retracted)) in (0..).zip(revisions) {
            let mut writer = place.workspace.begin(day(n * 2), "sync", None).unwrap();
            for index in retracted.iter().take(standing.len()) {
                writer.retract(&[standing.remove(index.index(standing.len()))]).unwrap();
            }
            for fact in stamped(&added, writer.revision()) {
                if standing.iter().all(|other| other.id != fact.id) {
                    standing.push(fact.clone());
                    writer.insert(vec![fact]).unwrap();
                }
            }
            writer.commit().unwrap();
            assert_drawn(&place);
        }
        place.assert_sound();
    });
}

#[test]
fn the_manual_s_queries_work_and_it_names_every_label_and_type() {
    let (manual, place) = (include_str!("../../../../docs/falkordb.md"), Place::falkor());
    let owns = |team, to| during(link(team, Owns, "service:a"), Some(1), to);
    place.commit(&[owns("team:atlas", None), owns("team:former", Some(2))], &[]);
    let queries = manual.split("```cypher").skip(1).map(|rest| rest.split("```").next().unwrap());
    let expected = [format!("atlas a {}", day(1)), "team:atlas service:a".into(), format!("1 {}", NOW.0)];
    assert_eq!(queries.flat_map(|query| cypher(&place, query)).collect::<Vec<_>>(), expected);

    let kinds =
        Kind::ALL.iter().filter(|kind| !matches!(kind, Kind::Message | Kind::File)).map(|kind| format!("`{kind:?}`"));
    let relations = Relation::between_entities().filter(|r| *r != RepliesTo).map(|r| format!("`{r}`"));
    kinds.chain(relations).for_each(|name| assert!(manual.contains(&name), "{name}"));
}
