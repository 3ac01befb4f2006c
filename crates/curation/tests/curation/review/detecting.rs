use wherefore_curation::review::Doubt;
use wherefore_schema::{Kind, Relation};
use wherefore_store::Select;
use wherefore_testkit::{Company, NOW, Place, view};

use super::support::*;

fn summaries(fixture: &[&str]) -> Vec<String> {
    let place = Place::embedded();
    Company::new(&[&[PLATFORM], fixture].concat().concat()).sync(&*place);
    open(&session(&*place)).into_iter().map(|one| one.summary).collect()
}

#[test]
fn each_kind_is_found_with_both_passages() {
    planted().on_each_store(|workspace| {
        let found = open(&session(workspace));
        let sides: Vec<_> =
            found.iter().map(|c| (c.kind, &*c.first.evidence.quote, &*c.second.evidence.quote)).collect();
        let expected = [
            (Doubt::Replacement, "accepted", "replaces ADR 5"),
            (Doubt::Reversal, "We will use MySQL", "from MySQL to Postgres"),
            (Doubt::Value, "kept for 90 days", "is 1 year"),
            (Doubt::Owner, "@acme/borealis", "atlas"),
            (Doubt::Identity, "Sam Lee", "sam@home.example"),
            (Doubt::Identity, "Sam Lee", "sam@home.example"),
        ];
        assert_eq!(sides.len(), expected.len(), "{sides:#?}");
        for (side, (kind, first, second)) in sides.iter().zip(expected) {
            assert!(side.0 == kind && side.1.contains(first) && side.2.contains(second), "{side:?}");
        }
        let queue = tool(&session(workspace), "review_queue", None);
        assert!(queue.text.starts_with("6 candidates wait for review"), "{}", queue.text);
        assert_eq!(results(&tool(&session(workspace), "review_queue", Some("mailer")), "candidate").len(), 1);
    });
}

#[test]
fn no_answer_changes_before_a_candidate_is_confirmed() {
    planted().on_each_store(|workspace| {
        let session = session(workspace);
        assert_eq!(stale(&session), [""; 0]);
        assert_eq!([status(&session, "ADR 1"), status(&session, "ADR 5")], ["accepted", "accepted"]);
        assert!(view(workspace).scan(&[Relation::Contradicts], &[]).unwrap().is_empty());
        assert_eq!(view(workspace).all(Kind::Person).unwrap().len(), 4);
        let subjects = [None, Some("ADR 1"), Some("ADR 4"), Some("mailer"), Some("sam@home.example"), Some("Atlas")];
        for tool in wherefore_tools::CATALOGUE.iter().filter(|tool| tool.name != "review_queue") {
            for subject in subjects {
                let args = subject.map(|subject| ("subject".into(), subject.into())).into_iter().collect();
                let Ok(answer) = session.tool(tool.name, args, &Default::default()) else { continue };
                let leaked: Vec<_> = answer.entities.keys().filter(|id| id.kind() == Kind::Candidate).collect();
                assert!(leaked.is_empty(), "{} of {subject:?} cites {leaked:?}", tool.name);
            }
        }
    });
}

#[test]
fn a_commit_to_code_runs_no_detector() {
    for place in Place::on_each_store() {
        let company = planted();
        company.sync(&*place);
        // With the candidates taken out behind its back, a detector that runs shows by putting its own back.
        let mut writer = place.begin(NOW, "test", None).unwrap();
        let all = Select::Scan { relations: &[Relation::Defined], kinds: &[Kind::Candidate] };
        writer.retract(&writer.select(1, all, None).unwrap()).unwrap();
        writer.commit().unwrap();
        let kinds_after = |file: &str| {
            company.apply(&format!("=== platform 2026-02-01 Ada Obi <ada@example.com>\n{file}"));
            company.sync(&*place);
            open(&session(&*place)).iter().map(|one| one.kind).collect::<Vec<_>>()
        };
        assert_eq!(kinds_after("--- mailer/main.py\npass\n"), []);
        assert_eq!(kinds_after("--- mailer/main.py\nprint()\n"), []);
        assert!(kinds_after(&record(7, "Lunch", "2026-01-10", "Ada Obi", "At noon.")).contains(&Doubt::Value));
    }
}

#[test]
fn amounts_differ_only_where_the_same_thing_is_laid_down() {
    let services = [component("ledger-api", "atlas"), component("mailer", "atlas")].concat();
    let cases = [
        ("The API rate limit is 100 requests per minute.", "API rate limit: 500 requests per minute per key.", 1),
        ("The public API allows 100 requests per minute.", "Clients of the public API are limited to 5 req/s.", 1),
        ("The session timeout is 15 minutes.", "| Setting | Value |\n|--|--|\n| Session timeout | 1 hour |", 1),
        ("Given a test played by 500 users per hour.", "Given a test played by 900 users per hour.", 0),
        ("Session tokens expire after 24 hours.", "Session tokens expire after 1 day.", 0),
        ("Audit logs are kept for 7 years.", "Debug logs are kept for 30 days.", 0),
        ("Backups are kept for 7 days in staging.", "Backups are kept for 35 days in production.", 0),
        ("The build timeout was 10 minutes.", "The build timeout is 20 minutes.", 0),
        (
            "The `mailer` service matters. The request timeout is 5 seconds.",
            "So does ledger-api. The request timeout is 9 seconds.",
            0,
        ),
        (
            "It is for ledger-api. The request timeout is 5 seconds.",
            "So is this, ledger-api. The request timeout is 9 seconds.",
            1,
        ),
    ];
    for (old, new, expected) in cases {
        let records = [record(1, "One", "2025-01-10", "Ada Obi", old), record(2, "Two", "2025-02-10", "Ada Obi", new)];
        let found = summaries(&[&services, &records.concat()]);
        assert_eq!(found.len(), expected, "{old} {new} {found:?}");
    }
}

#[test]
fn a_reversal_needs_one_service_a_plain_wording_and_no_link() {
    let services = [component("ledger-api", "atlas"), component("mail-api", "atlas")].concat();
    let cases = [
        ("Use MySQL for ledger-api storage.", "Use Postgres for ledger-api storage.", 1),
        ("Use Redis for ledger-api.", "We will no longer use Redis in ledger-api.", 1),
        ("Use MongoDB for ledger-api.", "Use PostgreSQL for the ledger-api service.", 1),
        ("Use MongoDB for ledger-api.", "Use PostgreSQL for ledger-api reports.", 0),
        ("Use Go for the ledger-api service.", "Use Helm for the ledger-api service.", 0),
        ("Use Redis for ledger-api.", "Use Kafka for ledger-api.", 0),
        ("Use Redis for ledger-api.", "Replace Redis with Valkey in mail-api.", 0),
        ("Replace Redis with Valkey in ledger-api.", "Use Redis for ledger-api.", 1),
        ("Drop Redis from ledger-api.", "Use Kafka for ledger-api.", 0),
        ("Use Redis for ledger-api.", "We might drop Redis from ledger-api.", 0),
        ("Use Redis for ledger-api.", "Drop Redis from ledger-api.\n\nSupersedes: [ADR 1](0001-record.md)", 0),
    ];
    for (old, new, expected) in cases {
        let records = [record(1, "One", "2025-01-10", "Ada Obi", old), record(2, "Two", "2025-02-10", "Ada Obi", new)];
        let found = summaries(&[&services, &records.concat()]);
        assert_eq!(found.len(), expected, "{old} {new} {found:?}");
    }
}

#[test]
fn a_catch_all_rule_or_a_named_reviewer_disputes_no_owner() {
    for rules in ["* @acme/platform", "/mailer/ @bo-lind", "/mailer/ @acme/platform @acme/atlas"] {
        let found = summaries(&[&component("mailer", "atlas"), &format!("--- CODEOWNERS\n{rules}\n")]);
        assert_eq!(found, [""; 0], "{rules}");
    }
}

#[test]
fn accounts_are_doubted_for_a_handle_and_never_for_a_first_name() {
    let commit = |author: &str| format!("=== platform 2025-09-02 {author}\n--- a.py\n# {author}\n");
    let cases = [
        ("bolind <b@home.example>", "Bo Lind <1+bolind@users.noreply.github.com>", 1),
        ("maria <m@home.example>", "Maria Voss <1+maria@users.noreply.github.com>", 0),
        ("Penny <p@home.example>", "Penny <penny@work.example>", 0),
        ("Paul Arden <p.mail@home.example>", "Paul Baker <p.mail@work.example>", 0),
        ("Ben Okri <bolind@home.example>", "Bo Lind <1+bolind@users.noreply.github.com>", 0),
    ];
    for (one, other, expected) in cases {
        let found = summaries(&["--- a.py\npass\n", &commit(one), &commit(other)]);
        assert_eq!(found.len(), expected, "{one} {other} {found:?}");
    }
}
