use std::{sync::Barrier, thread};

use wherefore_ask::Options;
use wherefore_curation::{
    Action, Error, Signature, log,
    review::{self, Confirmation, Doubt, Link, Side, State},
    undo,
};
use wherefore_schema::{Grade, Relation};
use wherefore_testkit::{NOW, view};

use super::support::*;

#[test]
fn confirming_makes_the_link_and_undoing_takes_it_back() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let before = open(session);
        let confirm =
            |kind| review::confirm(session, &waiting(session, kind), Confirmation::default(), &ada()).unwrap();
        let value = confirm(Doubt::Value);
        assert_eq!(value.stale[0].label.as_deref(), Some("ADR 4"));
        let verdict = value.candidate.verdict.unwrap();
        assert_eq!((&*verdict.by, verdict.at, verdict.why.as_deref()), ("ada", NOW, Some("I checked")));
        assert_eq!(view(workspace).scan(&[Relation::Contradicts], &[]).unwrap()[0].grade, Grade::Confirmed);
        confirm(Doubt::Reversal);
        confirm(Doubt::Replacement);
        assert_eq!(stale(session), ["ADR 2", "ADR 4"]);
        assert_eq!([status(session, "ADR 1"), status(session, "ADR 5")], ["superseded", "superseded"]);
        let known_before = Options { known_at: Some("r1".into()), ..Options::default() };
        assert!(results(&session.tool("stale", Default::default(), &known_before).unwrap(), "stale").is_empty());

        for target in [value.candidate.id.slug(), "r3", "4"] {
            undo(session, target, &Signature::new("bo", None)).unwrap();
        }
        assert_eq!((open(session), stale(session).len()), (before, 0));
        let trail = log(session, Some(value.candidate.id.as_str())).unwrap();
        let trail: Vec<_> = trail.iter().map(|act| (act.action, &*act.by, act.undoes, act.undone_by)).collect();
        assert_eq!(trail, [(Action::Undo, "bo", Some(2), None), (Action::Confirm, "ada", None, Some(5))]);
    });
}

#[test]
fn the_reviewer_says_which_side_is_right() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let how = Confirmation { keep: Some(Side::First), link: Some(Link::Supersedes) };
        review::confirm(session, &waiting(session, Doubt::Reversal), how, &ada()).unwrap();
        assert_eq!([status(session, "ADR 1"), status(session, "ADR 3")], ["accepted", "superseded"]);

        let owner = waiting(session, Doubt::Owner);
        refused!(review::confirm(session, &owner, Confirmation::default(), &ada()), Invalid, "which owner");
        review::confirm(session, &owner, Confirmation { keep: Some(Side::Second), link: None }, &ada()).unwrap();
        let answer = tool(session, "owners", Some("mailer"));
        let owners = answer.findings[0].role("owner").map(|item| (item.entity.id.slug(), &item.details["confirmed"]));
        assert_eq!(owners.collect::<Vec<_>>(), [("atlas", &true.into()), ("borealis", &false.into())]);
    });
}

#[test]
fn a_rejection_holds_until_a_passage_changes() {
    for place in wherefore_testkit::Place::on_each_store() {
        let (company, session) = (planted(), &session(&*place));
        company.sync(&*place);
        let id = waiting(session, Doubt::Value);
        review::reject(session, &id, &ada()).unwrap();
        let rewrite = |text: &str| {
            company.apply(&format!(
                "=== handbook 2026-01-05 Ada Obi <ada@example.com>\n--- policies/audit.md\n# Audit policy\n\n{text}\n"
            ));
            company.sync(&*place);
            open(session).into_iter().find(|one| one.kind == Doubt::Value)
        };
        assert_eq!(rewrite("A new opening.\n\nThe audit log retention\nperiod is **1 year**."), None);
        assert_eq!(review::show(session, &id).unwrap().state, State::Rejected);
        assert_ne!(rewrite("The audit log retention period is 2 years.").unwrap().id.as_str(), id);
        assert!(!review::show(session, &id).unwrap().current);
    }
}

#[test]
fn bad_input_is_refused_and_writes_nothing() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let id = waiting(session, Doubt::Value);
        review::reject(session, &id, &ada()).unwrap();
        refused!(review::show(session, "value-0"), NotFound, "no candidate");
        refused!(review::reject(session, "", &ada()), NotFound, "no candidate");
        refused!(review::confirm(session, &id, Confirmation::default(), &ada()), Conflict, "rejected (r2, by ada");
        refused!(review::reject(session, &id, &Signature::new(" ", None)), Invalid, "say who");
        refused!(undo(session, "r1", &ada()), NotFound, "neither an act");
        assert_eq!(workspace.head().unwrap().unwrap().number, 2);
        undo(session, "r2", &ada()).unwrap();
        refused!(undo(session, "r2", &ada()), Conflict, "already undone");
        refused!(undo(session, "r3", &ada()), Invalid, "itself an undo");
    });
}

#[test]
fn of_two_reviewers_at_once_one_is_told_and_no_verdict_is_lost() {
    planted().on_each_store(|workspace| {
        let (id, start) = (waiting(&session(workspace), Doubt::Value), Barrier::new(2));
        let judge = |by: &str| {
            start.wait();
            review::reject(&session(workspace), &id, &Signature::new(by, None))
        };
        let outcomes =
            thread::scope(|scope| ["ada", "bo"].map(|by| scope.spawn(move || judge(by))).map(|t| t.join().unwrap()));
        let ([Ok(ruling), Err(error)] | [Err(error), Ok(ruling)]) = &outcomes else { panic!("{outcomes:?}") };
        assert!(matches!(error, Error::Conflict(_) | Error::Store(wherefore_store::Error::Busy(_))), "{error:?}");
        assert_eq!(log(&session(workspace), None).unwrap(), std::slice::from_ref(&ruling.act));
    });
}

#[test]
fn a_limited_caller_sees_and_changes_nothing_of_other_sources() {
    planted().on_each_store(|workspace| {
        let (all, some) = (&session(workspace), &limited(workspace, &["platform"]));
        let id = waiting(all, Doubt::Value);
        let kinds: Vec<Doubt> = open(some).iter().map(|one| one.kind).collect();
        assert_eq!(kinds, [Doubt::Replacement, Doubt::Reversal, Doubt::Owner]);
        refused!(review::reject(some, &id, &ada()), NotFound, "no candidate");
        review::confirm(all, &id, Confirmation::default(), &ada()).unwrap();
        refused!(review::show(some, &id), NotFound, "no candidate");
        refused!(undo(some, "r2", &ada()), NotFound, "neither an act");
        assert!(log(some, None).unwrap().is_empty() && stale(some).is_empty());
    });
}

#[test]
fn a_contradicted_text_is_outdated_whichever_kind_it_is() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let id = waiting(session, Doubt::Value);
        for (keep, right, wrong) in [(Side::Second, "Audit policy", "ADR 4"), (Side::First, "ADR 4", "Audit policy")] {
            review::confirm(session, &id, Confirmation { keep: Some(keep), link: None }, &ada()).unwrap();
            let topic = [("topic".to_owned(), "audit log".into())].into_iter().collect();
            let answer = session.tool("lookup", topic, &Options::default()).unwrap();
            assert_eq!([results(&answer, "passage"), results(&answer, "outdated")], [[right], [wrong]]);
            assert!(answer.text.contains("contradicted by"), "{}", answer.text);
            let answer = tool(session, "stale", None);
            assert_eq!([results(&answer, "stale"), results(&answer, "outdated")].concat(), [wrong]);
            undo(session, &id, &ada()).unwrap();
        }
    });
}
