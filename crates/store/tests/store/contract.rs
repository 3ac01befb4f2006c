//! What every store must do.

use std::thread;

use wherefore_schema::{Fact, Grade, Id, Kind, Relation::*, Time, text};
use wherefore_store::{Direction, Error, Rewrite, Row, Rows, Select};

use crate::support::*;

fn values(rows: &dyn Rows, at: u64, table: &str, keys: Option<&[String]>) -> Vec<String> {
    rows.records(at, table, keys).unwrap().iter().map(|record| format!("{}={}", record.key, record.value)).collect()
}

#[test]
fn a_workspace_exists_from_its_first_commit_until_it_is_deleted() {
    on_each_store(|place| {
        let is_listed = || place.store.workspaces().unwrap().contains(&place.name);
        let mut writer = place.begin();
        writer.insert(dependents(0..3)).unwrap();
        drop(writer);
        assert!(matches!(place.store.open(&place.name), Err(Error::UnknownWorkspace(_))) && !is_listed());
        assert_eq!(place.standing(), []);

        assert_eq!(place.commit(&dependents(3..5), &[]), 1);
        let reader = place.store.open(&place.name).unwrap();
        assert!(is_listed());

        place.store.delete(&place.name).unwrap();
        assert!(!is_listed());
        failure(place.store.delete(&place.name), &["no workspace", &place.name]);
        failure(reader.select(1, Select::Source(SOURCE), None), &["no workspace"]);
        assert_eq!(place.commit(&dependents(5..6), &[]), 1);
        assert_eq!(standing(&*reader), ids(&dependents(5..6)));
    });
}

#[test]
fn each_select_gives_its_facts_and_no_others() {
    let owns = link("team:atlas", Owns, "service:ledger");
    let needs = link("service:ledger", DependsOn, "service:db");
    let needed = said(SOURCE, "b.yaml", link("service:web", DependsOn, "service:ledger").claim);
    let ledger = value("service:ledger", Defined, "Ledger API");
    let policy = said("wiki", "a.yaml", value("document:wiki/a", Says, "The ledger's rate-limit is 100").claim);
    on_each_store(|place| {
        place.commit(&[&owns, &needs, &needed, &ledger, &policy].map(Fact::clone), &[]);
        let check = |select: Select<'_>, expected: &[&Fact]| {
            assert_eq!(selected(&*place.workspace, 1, select), ids(expected.iter().copied()), "{select:?}");
        };
        let both = [id("service:ledger"), id("service:db"), id("service:ledger")];
        check(Select::Around { ids: &both, direction: Direction::Out, relations: &[DependsOn, Owns] }, &[&needs]);
        check(Select::Around { ids: &both, direction: Direction::In, relations: &[Owns] }, &[&owns]);
        check(Select::Around { ids: &both, direction: Direction::Both, relations: &[DependsOn] }, &[&needs, &needed]);
        check(Select::Around { ids: &both, direction: Direction::Both, relations: &[] }, &[]);
        check(Select::Around { ids: &[], direction: Direction::Both, relations: &[Owns] }, &[]);
        check(Select::Scan { relations: &[Owns, Defined], kinds: &[] }, &[&owns, &ledger]);
        check(Select::Scan { relations: &[Owns, Defined], kinds: &[Kind::Team] }, &[&owns]);
        check(Select::Keys(&[text::key("ledger-api"), "absent".into()]), &[&ledger]);
        check(Select::Tokens { all: &text::tokens("ledgers"), kinds: &[] }, &[&ledger, &policy]);
        check(Select::Tokens { all: &text::tokens("ledger"), kinds: &[Kind::Service] }, &[&ledger]);
        check(Select::Tokens { all: &text::tokens("rate-limits, ledger"), kinds: &[] }, &[&policy]);
        check(Select::Tokens { all: &text::tokens("ledger absent"), kinds: &[] }, &[]);
        check(Select::Tokens { all: &[], kinds: &[] }, &[]);
        check(Select::Units { source: SOURCE, units: &["b.yaml".into()] }, &[&needed]);
        check(Select::Source("wiki"), &[&policy]);

        let mut log = Vec::new();
        place.workspace.select(1, Select::Source(SOURCE), Some(&mut log)).unwrap();
        assert_eq!(log.last().unwrap().rows, 4);
    });
}

#[test]
fn any_text_comes_back_as_it_was_written() {
    on_each_store(|place| {
        let (texts, mut writer) = (awkward_texts(), place.workspace.begin(NOW, "it's", Some("Zoë\0'")).unwrap());
        let fact = |text: &String| {
            let mut claim = during(value("service:a", Defined, text), Some(-30_000), Some(2)).claim;
            claim.graded(Grade::Observed).with(text, text).with("type", text);
            claim.from = Id::new(Kind::Service, text);
            let evidence = &mut claim.evidence[0];
            (evidence.quote, evidence.locator, evidence.url) = (text.clone(), Some(text.clone()), Some(text.clone()));
            said(text, text, claim)
        };
        for text in &texts {
            writer.insert(vec![fact(text)]).unwrap();
            writer.put_record(text, text, Some(text)).unwrap();
            writer.put_note(text, Some(text.as_bytes())).unwrap();
        }
        let revision = writer.commit().unwrap();
        assert_eq!(place.workspace.head().unwrap(), Some(revision));

        let writer = place.begin();
        for text in &texts {
            let (fact, keys) = (fact(text), std::slice::from_ref(text));
            let around = Select::Around {
                ids: std::slice::from_ref(&fact.from),
                direction: Direction::Out,
                relations: &[Defined],
            };
            for select in [around, Select::Source(text), Select::Units { source: text, units: keys }] {
                assert_eq!(place.workspace.select(1, select, None).unwrap(), std::slice::from_ref(&fact));
            }
            for keys in [None, Some(keys)] {
                assert_eq!(values(&*place.workspace, 1, text, keys), [format!("{text}={text}")]);
            }
            assert_eq!(writer.note(text).unwrap().as_deref(), Some(text.as_bytes()));
        }
    });
}

#[test]
fn every_revision_can_be_read_again() {
    on_each_store(|place| {
        let facts = dependents(0..4);
        place.commit(&facts[..3], &[]);
        place.commit(&facts[3..], &facts[..2]);
        place.commit(&facts[..1], &[]);
        let at = |revision| place.workspace.select(revision, Select::Source(SOURCE), None).unwrap();
        assert_eq!(at(0), []);
        assert_eq!(ids(&at(1)), ids(&facts[..3]));
        assert!(at(1).iter().all(|fact| fact.recorded == 1 && fact.retracted.is_none()));
        assert_eq!(ids(&at(2)), ids(&facts[2..]));
        assert_eq!(ids(&at(3)), ids([&facts[0], &facts[2], &facts[3]]));
        assert_eq!(at(u64::MAX), at(3));
    });
}

#[test]
fn revisions_are_found_by_number_and_time_and_never_run_backwards() {
    on_each_store(|place| {
        let workspace = &place.workspace;
        let made = [9, 10, 10, 100].map(|n| workspace.begin(day(n), "review", Some("ada")).unwrap().commit().unwrap());
        assert_eq!(workspace.revisions(None).unwrap(), made);
        assert_eq!(workspace.revisions(Some(&[3, 2, 3, 9])).unwrap(), made[1..3]);
        let number = |time| workspace.revision_at(time).unwrap().map(|revision| revision.number);
        let times = [Time(i64::MIN), day(8), day(9), day(99), Time(i64::MAX)];
        assert_eq!(times.map(number), [None, None, Some(1), Some(3), Some(4)]);
        failure(workspace.begin(day(99), "sync", None), &["before the last revision", "r4"]);
        assert_eq!(place.commit(&[], &[]), 5);
    });
}

#[test]
fn records_have_history_and_notes_have_none() {
    on_each_store(|place| {
        let mut writer = place.begin();
        for (table, key, value) in [("t", "b", "0"), ("t", "b", "1"), ("t", "a", "2"), ("other", "a", "3")] {
            writer.put_record(table, key, Some(value)).unwrap();
            writer.put_note(key, Some(value.as_bytes())).unwrap();
        }
        writer.commit().unwrap();

        let mut writer = place.begin();
        writer.put_record("t", "b", Some("passing")).unwrap();
        assert_eq!(values(&*writer, 2, "t", None), ["a=2", "b=passing"]);
        writer.put_record("t", "b", Some("4")).unwrap();
        writer.put_record("t", "a", None).unwrap();
        writer.put_note("a", None).unwrap();
        writer.put_note("b", Some(&[0, 255])).unwrap();
        assert_eq!(values(&*writer, 2, "t", None), ["b=4"]);
        assert_eq!(writer.note("a").unwrap(), None);
        assert_eq!(values(&*place.workspace, 2, "t", None), ["a=2", "b=1"]);
        writer.commit().unwrap();

        assert_eq!(values(&*place.workspace, 1, "t", None), ["a=2", "b=1"]);
        assert_eq!(values(&*place.workspace, 2, "t", Some(&["b", "a", "b"].map(String::from))), ["b=4"]);
        let writer = place.begin();
        assert_eq!(["a", "b"].map(|key| writer.note(key).unwrap()), [None, Some(vec![0, 255])]);
    });
}

#[test]
fn only_the_writer_sees_a_revision_before_its_commit() {
    on_each_store(|place| {
        let facts = dependents(0..5);
        place.commit(&facts[..2], &[]);
        let before = history(&*place.workspace);
        for commits in [false, true] {
            let mut writer = place.begin();
            failure(writer.insert(stamped(&facts[2..], 7)), &["not stamped"]);
            writer.insert(stamped(&facts[2..], 2)).unwrap();
            writer.retract(&[facts[0].clone(), facts[3].clone(), facts[4].clone()]).unwrap();
            writer.insert(stamped(&facts[4..], 2)).unwrap();
            writer.put_note("read", Some(b"yes")).unwrap();
            let expected = ids([&facts[1], &facts[2], &facts[4]]);
            assert_eq!(selected(&*writer, 2, Select::Source(SOURCE)), expected);
            assert_eq!(selected(&*writer, 1, Select::Source(SOURCE)), ids(&facts[..2]));
            assert_eq!(selected(&*place.reopened(), 2, Select::Source(SOURCE)), ids(&facts[..2]));
            assert_eq!(history(&*place.workspace), before);
            if commits {
                writer.commit().unwrap();
                assert_eq!(place.standing(), expected);
                assert_eq!(history(&*place.workspace).len(), 2 + 4, "what a revision takes back leaves no row");
            } else {
                drop(writer);
                assert_eq!(place.begin().note("read").unwrap(), None);
                assert_eq!(history(&*place.workspace), before);
            }
        }
    });
}

#[test]
fn a_second_writer_is_refused_while_the_first_lives() {
    on_each_store(|place| {
        place.commit(&[], &[]);
        let first = place.begin();
        let error = failure(place.reopened().begin(NOW, "sync", None), &["another process", &place.name]);
        assert!(matches!(error, Error::Busy(_)));
        first.commit().unwrap();
        assert_eq!(commit(&*place.reopened(), &dependents(0..1), &[]).unwrap(), 3);
    });
}

#[test]
fn racing_writers_take_turns_and_readers_see_whole_revisions() {
    on_each_store(|place| {
        let write = |first: usize| {
            for batch in first..first + 4 {
                while let Err(error) = commit(&*place.reopened(), &dependents(batch * 10..batch * 10 + 10), &[]) {
                    assert!(matches!(error, Error::Busy(_)), "{error}");
                }
            }
        };
        thread::scope(|scope| {
            let writers = [0, 4, 8].map(|first| scope.spawn(move || write(first)));
            while !writers.iter().all(|writer| writer.is_finished()) {
                let head = place.workspace.head().unwrap().map_or(0, |head| head.number);
                assert_eq!(selected(&*place.workspace, head, Select::Source(SOURCE)).len() as u64, head * 10);
            }
        });
        assert_eq!(place.standing(), ids(&dependents(0..120)));
    });
}

/// FalkorDB's Docker image cuts a result at 10,000 rows without a word.
#[test]
fn a_read_of_25_000_results_is_whole() {
    let facts = dependents(0..25_000);
    on_each_store(|place| {
        place.commit(&facts, &[]);
        let hub = Select::Around { ids: &[id("service:hub")], direction: Direction::In, relations: &[DependsOn] };
        assert_eq!(selected(&*place.workspace, 1, hub), ids(&facts));
        let all: Vec<Id> = facts.iter().map(|fact| fact.from.clone()).collect();
        let frontier = Select::Around { ids: &all, direction: Direction::Out, relations: &[DependsOn] };
        assert_eq!(selected(&*place.workspace, 1, frontier), ids(&facts));
    });
}

#[test]
fn workspaces_of_any_name_do_not_leak_into_one_another() {
    on_each_store(|place| {
        let endings = ["", "a", "A", "a-b", "a_b", "a b", "it's \"x\"", "東京", "/../x", "%41", "*", ":a", "`"];
        let names = endings.map(|ending| format!("{}.{ending}", place.name));
        for (n, name) in names.iter().enumerate() {
            let mut writer = place.store.open_or_create(name).unwrap().begin(NOW, "sync", None).unwrap();
            assert_eq!(writer.note("name").unwrap(), None);
            writer.insert(dependents(n..n + 1)).unwrap();
            writer.put_record("t", name, Some("mine")).unwrap();
            writer.put_note("name", Some(name.as_bytes())).unwrap();
            writer.commit().unwrap();
        }
        place.store.delete(&names[0]).unwrap();
        let listed = place.store.workspaces().unwrap();
        for (n, name) in names.iter().enumerate().skip(1) {
            let workspace = place.store.open(name).unwrap();
            assert_eq!(standing(&*workspace), ids(&dependents(n..n + 1)));
            assert_eq!(values(&*workspace, 1, "t", None), [format!("{name}=mine")]);
            assert!(listed.contains(name), "{name}");
        }
        for (name, cause) in [("", "empty"), ("a\0", "control"), (" a", "space"), ("{a}", "brace")] {
            failure(place.store.open_or_create(name), &[&format!("{name:?}"), cause]);
        }
        failure(place.store.open_or_create(&"é".repeat(5_000)), &["ééé", "longer than"]);
    });
}

#[test]
fn a_rewrite_reaches_all_history_and_the_index() {
    on_each_store(|place| {
        let named = value("person:ada@example.com", Defined, "Ada Quokka");
        let quote = value("document:a", Says, "ask Quokka about billing");
        let mut writer = place.begin();
        writer.insert([&[named.clone(), quote.clone()][..], &dependents(0..2)].concat()).unwrap();
        writer.put_record("t", "dropped", Some("Quokka")).unwrap();
        writer.put_record("t", "redacted", Some("by Quokka")).unwrap();
        writer.put_note("n", Some(b"Quokka")).unwrap();
        writer.commit().unwrap();
        place.commit(&[], std::slice::from_ref(&quote));

        let mut erase = |row: &Row| match row {
            Row::Fact(fact) if fact.from == named.from => Rewrite::Drop,
            Row::Record(record) if record.key == "dropped" => Rewrite::Drop,
            _ => {
                let redacted = serde_json::to_string(row).unwrap().replace("Quokka", "[erased]");
                Rewrite::Replace(serde_json::from_str(&redacted).unwrap())
            }
        };
        place.workspace.rewrite(&mut erase).unwrap();

        assert!(!history(&*place.workspace).concat().contains("Quokka"));
        let with = |word, at| selected(&*place.workspace, at, Select::Tokens { all: &text::tokens(word), kinds: &[] });
        assert_eq!([with("quokka", 1), with("billing", 1), with("billing", 2)], [vec![], vec![quote.id], vec![]]);
        assert_eq!(values(&*place.workspace, 1, "t", None), ["redacted=by [erased]"]);
        assert_eq!(place.begin().note("n").unwrap(), None);
        place.commit(&dependents(2..9), &[]);
        assert_eq!(place.standing(), ids(&dependents(0..9)));
    });
}
