//! Time, hidden sources and identity, as every tool gets them.

use wherefore_schema::{Fact, Grade, Interval, Kind, Relation::*, When, detail, text};
use wherefore_store::{Edge, LINKED, Presence, Scope, View};

use crate::support::*;

fn at(place: &Place, revision: u64, when: When) -> View<'_> {
    View::new(&*place.workspace, Scope { when, ..Scope::present(revision, NOW) })
}

fn seeing<'a>(place: &'a Place, sources: &[&str]) -> View<'a> {
    let sources = Some(sources.iter().map(|source| source.to_string()).collect());
    View::new(&*place.workspace, Scope { sources, ..Scope::present(1, NOW) })
}

fn period(from: i64, to: i64) -> When {
    When::During(Interval { from: day(from), to: day(to) })
}

fn starts(edges: wherefore_store::Result<Vec<Edge>>) -> Vec<String> {
    edges.unwrap().iter().map(|edge| edge.from.slug().into()).collect()
}

fn owners(view: &View<'_>) -> Vec<String> {
    starts(view.incoming(&[id("service:a")], &[Owns]))
}

fn owns(team: &str, from: Option<i64>, to: Option<i64>) -> Fact {
    during(link(&format!("team:{team}"), Owns, "service:a"), from, to)
}

fn from(source: &str, fact: Fact) -> Fact {
    said(source, "a.yaml", fact.claim)
}

#[test]
fn a_moment_a_period_and_all_up_to_a_moment_see_half_open_intervals() {
    on_each_store(|place| {
        place.commit(&[owns("a", Some(10), Some(20)), owns("b", Some(20), Some(30)), owns("c", Some(30), None)], &[]);
        for (when, expected) in [
            (When::At(day(9)), &[][..]),
            (When::At(day(10)), &["a"]),
            (When::At(day(19).end_of_day()), &["a"]),
            (When::At(day(20)), &["b"]),
            (period(15, 30), &["a", "b"]),
            (period(20, 31), &["b", "c"]),
            (When::UpTo(day(29)), &["a", "b"]),
        ] {
            assert_eq!(owners(&at(place, 1, when)), expected, "{when:?}");
        }
    });
}

#[test]
fn what_was_known_is_apart_from_what_was_true() {
    on_each_store(|place| {
        place.commit(&[owns("a", Some(10), None)], &[]);
        place.commit(&[owns("a", Some(10), Some(20)), owns("b", Some(20), None)], &[owns("a", Some(10), None)]);
        let owner = |revision, date| owners(&at(place, revision, When::At(day(date))));
        assert_eq!([owner(1, 15), owner(1, 25), owner(2, 15), owner(2, 25)], [["a"], ["a"], ["a"], ["b"]]);
    });
}

#[test]
fn an_undated_owner_holds_in_the_past_unless_a_dated_one_did() {
    on_each_store(|place| {
        place.commit(&[owns("dated", Some(10), Some(20)), owns("undated", None, None)], &[]);
        let owner = |date| owners(&at(place, 1, When::At(day(date))));
        assert_eq!([owner(15), owner(25)], [["dated"], ["undated"]]);
    });
}

#[test]
fn a_period_counts_the_events_that_began_in_it() {
    let incident = |name, began| {
        [value(name, Defined, "Outage"), link(name, Affects, "service:a")].map(|fact| during(fact, Some(began), None))
    };
    on_each_store(|place| {
        place.commit(&[incident("incident:early", 5), incident("incident:late", 15)].concat(), &[]);
        let incidents = |when| starts(at(place, 1, when).incoming(&[id("service:a")], &[Affects]));
        assert_eq!([incidents(period(10, 20)), incidents(When::At(day(10)))], [["late"], ["early"]]);
        assert_eq!(starts(at(place, 1, period(10, 20)).outgoing(&[id("incident:early")], &[Affects])), ["early"]);
    });
}

#[test]
fn an_entity_is_not_yet_there_then_defined_then_gone() {
    on_each_store(|place| {
        place.commit(&[during(value("service:a", Defined, "A"), Some(10), Some(20)), value("team:t", Named, "T")], &[]);
        let presence = |name, date| at(place, 1, When::At(day(date))).entity(&id(name)).unwrap().presence;
        let expected = [Presence::NotYet(day(10)), Presence::Defined, Presence::Gone(day(20))];
        assert_eq!([9, 10, 20].map(|date| presence("service:a", date)), expected);
        assert_eq!([presence("team:t", 10), presence("team:u", 10)], [Presence::Referred, Presence::Unknown]);
    });
}

#[test]
fn sources_that_agree_make_one_edge_and_a_hidden_one_leaves_no_mark_on_it() {
    on_each_store(|place| {
        place.commit(&[owns("a", Some(20), None), from("hr", owns("a", Some(10), None))], &[]);
        let edge = |sources| match &seeing(place, sources).incoming(&[id("service:a")], &[Owns]).unwrap()[..] {
            [edge] => (edge.valid.from, edge.evidence().count()),
            other => panic!("{other:?}"),
        };
        assert_eq!([edge(&[SOURCE, "hr"]), edge(&[SOURCE])], [(day(10), 2), (day(20), 1)]);
    });
}

#[test]
fn no_way_of_reading_shows_a_hidden_source() {
    let secret = [value("service:secret", Defined, "Merger plan"), link("service:secret", DependsOn, "service:a")];
    let mut derived = from(LINKED, link("service:secret", DependsOn, "service:b"));
    derived.claim.evidence[0].source = "hr".into();
    on_each_store(|place| {
        place.commit(&[&secret.clone().map(|fact| from("hr", fact))[..], &[derived.clone()]].concat(), &[]);
        for (sources, found) in [(&["hr"][..], 1), (&[SOURCE], 0), (&[], 0)] {
            let view = seeing(place, sources);
            let counts = [
                view.incoming(&[id("service:a")], &[DependsOn]).unwrap().len(),
                view.history().incoming(&[id("service:b")], &[DependsOn]).unwrap().len(),
                view.scan(&[Defined], &[]).unwrap().len(),
                view.matching(&text::tokens("merger"), &[]).unwrap().len(),
                view.all(Kind::Service).unwrap().len(),
                view.named(&[text::key("Merger plan")]).unwrap().len(),
                view.names(&[]).unwrap().len(),
                usize::from(view.entity(&id("service:secret")).unwrap().presence != Presence::Unknown),
            ];
            assert_eq!(counts, [found; 8], "{sources:?}");
        }
    });
}

#[test]
fn joined_ids_are_one_entity_until_the_join_is_hidden_retracted_or_overruled() {
    let [address, handle, name] = ["person:ada@example.com", "person:@ada", "person:ada-obi"];
    let mut weak = from("hr", link(name, SameAs, handle));
    weak.claim.graded(Grade::Observed);
    let facts = [
        value(name, Named, "Ada Obi"),
        link(handle, SameAs, address),
        weak.clone(),
        link(name, MemberOf, "team:t"),
        link(handle, MemberOf, "team:t"),
    ];
    let members = |view: &View<'_>| starts(view.incoming(&[id("team:t")], &[MemberOf]));
    on_each_store(|place| {
        place.commit(&facts, &[]);
        place.commit(&[link(name, DistinctFrom, address)], &[]);
        place.commit(&[], &[link(name, DistinctFrom, address), weak.clone()]);
        for asked in [address, handle, name] {
            let view = at(place, 1, When::At(NOW));
            let ada = view.entity(&id(asked)).unwrap();
            assert_eq!((ada.id.as_str(), &*ada.name, ada.ids().len(), ada.joins().len()), (address, "Ada Obi", 3, 2));
            assert_eq!(starts(view.outgoing(&[id(asked)], &[MemberOf])), ["ada@example.com"]);
        }
        for view in [seeing(place, &[SOURCE]), at(place, 2, When::At(NOW)), at(place, 3, When::At(NOW))] {
            assert_eq!(members(&view), ["ada-obi", "ada@example.com"]);
        }
    });
}

#[test]
fn the_newest_export_of_an_object_wins() {
    let export = |unit, updated, assignee| {
        let mut defined = value("ticket:eng-1", Defined, "Fix it").claim;
        defined.with(detail::UPDATED, day(updated).to_string());
        [defined, link("ticket:eng-1", AssignedTo, assignee).claim].map(|claim| said(SOURCE, unit, claim))
    };
    on_each_store(|place| {
        place.commit(&[export("old.json", 1, "team:old"), export("new.json", 2, "team:new")].concat(), &[]);
        let edges = at(place, 1, When::At(NOW)).scan(&[AssignedTo], &[]).unwrap();
        assert_eq!(edges.iter().map(Edge::to).collect::<Vec<_>>(), [Some(&id("team:new"))]);
    });
}
