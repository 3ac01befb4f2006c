use std::fs;

use serde_json::{Value, json};
use wherefore_curation::verify::{self, QuoteState, Status, Verification};
use wherefore_testkit::{Company, Place, time};

use super::*;

fn verified(workspace: &dyn Workspace, answer: &Answer) -> Verification {
    // As a file would hold it.
    let answer: Answer = serde_json::from_str(&serde_json::to_string(answer).unwrap()).unwrap();
    verify::answer(&Session::new(workspace, LATER), &answer, &Default::default()).unwrap()
}

#[test]
fn an_answer_holds_however_it_was_asked() {
    let company = Company::new(&company());
    company.on_each_store(|workspace| {
        let session = Session::new(workspace, NOW);
        let with = |options: Value| serde_json::from_value::<Options>(options).unwrap();
        let owner = ask(&session, "who owns ledger?");
        let limited = Session { sources: Some(["platform".into()].into()), ..session.clone() };
        let mut answers = Vec::from(
            [
                "who knows ledger?",
                "why do we use Postgres?",
                "is ADR 1 still current?",
                "what is our rate limit?",
                "who owned ledger last June?",
                "who is on call for ledger?",
            ]
            .map(|question| ask(&session, question)),
        );
        answers.extend([
            session.ask("who is on that team?", Some(&owner.context), &Options::default(), &mut |_| {}).unwrap(),
            session
                .ask("who knows ledger?", None, &with(json!({"as_of": "2025-03-01", "limit": 1})), &mut |_| {})
                .unwrap(),
            session
                .tool(
                    "impact",
                    json!({"subject": "ledger"}).as_object().unwrap().clone(),
                    &with(json!({"explain": true})),
                )
                .unwrap(),
            owner,
        ]);
        let limited = ask(&limited, "who owns ledger?");
        company.sync_at(workspace, LATER);
        for answer in answers.iter().chain([&limited]) {
            let found = verified(workspace, answer);
            assert_eq!(found.status, Status::Holds, "{found:#?}");
            assert_eq!(found.quotes_found > 0, !answer.facts.is_empty());
        }
    });
}

#[test]
fn an_edit_to_any_part_of_an_answer_is_caught() {
    Company::new(&company()).on_each_store(|workspace| {
        let answer = ask(&Session::new(workspace, NOW), "who owns ledger?");
        let fact = format!("/facts/{}", answer.citations[0]);
        let edits = [
            (format!("{fact}/evidence/0/quote"), json!("owner: borealis")),
            (format!("{fact}/evidence/0/line"), json!(1)),
            (format!("{fact}/evidence/0/path"), json!("../../elsewhere")),
            (format!("{fact}/valid_from"), json!("2020-01-01T00:00:00Z")),
            ("/text".into(), json!("Borealis owns ledger.")),
            ("/question".into(), json!("who owns checkout?")),
            ("/findings/0/results/0/entity/name".into(), json!("Borealis")),
            ("/findings".into(), json!([])),
            ("/basis/as_of".into(), json!("2020-01-01T00:00:00Z")),
            ("/basis/revision".into(), json!(99)),
        ];
        for (place, value) in edits {
            let mut edited = json!(answer);
            *edited.pointer_mut(&place).unwrap() = value;
            let found = verified(workspace, &serde_json::from_value(edited).unwrap());
            assert_eq!((found.status, found.alterations.is_empty()), (Status::Altered, false), "{place}");
        }
    });
}

#[test]
fn a_change_of_owner_is_reported_with_its_date() {
    for place in Place::on_each_store() {
        let (company, workspace) = (Company::new(&company()), &*place.workspace);
        company.sync(workspace);
        let (id, past) = (save(workspace, "who owns ledger?"), save(workspace, "who owned ledger last June?"));
        company.apply(&handover());
        company.sync_at(workspace, LATER);
        let verify =
            |id: &Id| verify::investigation(&Session::new(workspace, LATER), id.slug(), &Default::default()).unwrap();
        let found = verify(&id);
        assert_eq!(found.status, Status::Changed);
        for what in ["owner of ledger: no longer atlas", "owner of ledger: now borealis"] {
            let change = found
                .changes
                .iter()
                .find(|change| change.what.to_lowercase() == what)
                .unwrap_or_else(|| panic!("{found:#?}"));
            assert_eq!((change.at, change.recorded_at), (Some(time("2026-10-20T10:00:00Z")), Some(LATER)));
        }
        assert_eq!(verify(&past).status, Status::Holds, "{:#?}", verify(&past));
    }
}

#[test]
fn a_quote_that_its_file_no_longer_holds_is_caught_before_and_after_a_sync() {
    for place in Place::on_each_store() {
        let (company, workspace) = (Company::new(&company()), &*place.workspace);
        company.sync(workspace);
        let answer = ask(&Session::new(workspace, NOW), "what is our rate limit?");
        company.apply("=== exports\n--- limits.md\n# Limits\n\nThe rate limit is 500 requests a minute.\n");
        let found = verified(workspace, &answer);
        assert_eq!(
            (found.status, found.quote_faults[0].state, found.changes.len()),
            (Status::Changed, QuoteState::Missing, 0)
        );
        company.sync_at(workspace, LATER);
        let found = verified(workspace, &answer);
        assert!(
            found.changes[0].what.contains("500 requests") && found.changes[0].recorded_at == Some(LATER),
            "{found:#?}"
        );
    }
}

#[test]
fn a_source_that_is_gone_is_unavailable() {
    for place in Place::on_each_store() {
        let (company, workspace) = (Company::new(&company()), &*place.workspace);
        company.sync(workspace);
        let answer = ask(&Session::new(workspace, NOW), "who owns ledger?");
        fs::remove_dir_all(company.folder().join("platform")).unwrap();
        assert_eq!(verified(workspace, &answer).status, Status::SourceUnavailable);
        wherefore_sync::remove_source(workspace, NOW, "platform").unwrap();
        let found = verified(workspace, &answer);
        assert_eq!((found.status, found.quote_faults[0].state), (Status::SourceUnavailable, QuoteState::Removed));
    }
}
