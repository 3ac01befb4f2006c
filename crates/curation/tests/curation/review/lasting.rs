//! What people entered outlives what was read.

use wherefore_curation::{
    identity, log,
    remediation::{self, TicketRequest},
    review::{self, Confirmation, Doubt, Filter, State},
    undo,
};
use wherefore_store::{Workspace, export, import};
use wherefore_testkit::{NOW, Place};

use super::{identity::are_one, support::*};

fn enter_one_of_each(workspace: &dyn Workspace) {
    let session = &session(workspace);
    for kind in [Doubt::Reversal, Doubt::Value] {
        review::confirm(session, &waiting(session, kind), Confirmation::default(), &ada()).unwrap();
    }
    review::reject(session, &waiting(session, Doubt::Replacement), &ada()).unwrap();
    remediation::open_ticket(session, "ADR 4", &TicketRequest::default(), &ada()).unwrap();
    remediation::mark_valid(session, "ADR 2", &ada()).unwrap();
    identity::merge(session, "sam@home.example", "slee@example.com", &ada()).unwrap();
    identity::split(session, "person:cy-vance", None, &ada()).unwrap();
    identity::alias(session, "ledger-api", "the books", &ada()).unwrap();
}

#[track_caller]
fn verdicts_are_kept(workspace: &dyn Workspace) {
    let session = &session(workspace);
    let count = |state| review::queue(session, &Filter { state: Some(state), ..Filter::default() }).unwrap().total;
    assert_eq!((count(State::Confirmed), count(State::Rejected), log(session, None).unwrap().len()), (2, 1, 8));
    assert!(are_one(workspace, "person:sam@home.example", "person:slee@example.com"));
}

#[track_caller]
fn all_is_in_effect(workspace: &dyn Workspace) {
    let session = &session(workspace);
    verdicts_are_kept(workspace);
    assert_eq!(open(session).iter().map(|one| one.kind).collect::<Vec<_>>(), [Doubt::Owner]);
    assert_eq!(stale(session), ["ADR 2", "ADR 4"]);
    assert_eq!(tool(session, "stale", None).findings[0].values["unremedied"], 0);
    assert!(!are_one(workspace, "person:cy@example.com", "person:cy-vance"));
    assert!(tool(session, "owners", Some("the books")).status.is_answer());
}

#[test]
fn acts_survive_a_sync_and_the_removal_of_their_sources() {
    let company = planted();
    company.on_each_store(|workspace| {
        enter_one_of_each(workspace);
        let edit = format!("--- docs/notes.md\n# Notes\n\nOn {}.\n", workspace.name());
        company.apply(&format!("=== platform 2026-02-01 Dee Park <dee@example.com>\n{edit}"));
        company.sync(workspace);
        all_is_in_effect(workspace);

        let sources = ["platform", "handbook"];
        for source in sources {
            wherefore_sync::remove_source(workspace, NOW, source).unwrap();
        }
        verdicts_are_kept(workspace);
        let mut again = company.request(NOW);
        again.sources = sources.map(|source| company.folder().join(source).to_str().unwrap().into()).into();
        wherefore_sync::sync(workspace, &again, &|_| {}).unwrap();
        all_is_in_effect(workspace);
    });
}

#[test]
fn acts_survive_an_export_to_either_store() {
    let company = planted();
    company.on_each_store(|workspace| {
        enter_one_of_each(workspace);
        let mut dump = Vec::new();
        export(workspace, &mut dump).unwrap();
        for copy in Place::on_each_store() {
            import(&*copy, &dump[..]).unwrap();
            company.sync(&*copy);
            all_is_in_effect(&*copy);
            assert_eq!(log(&session(&*copy), None).unwrap(), log(&session(workspace), None).unwrap());
            undo(&session(&*copy), "r3", &ada()).unwrap();
            assert_eq!(stale(&session(&*copy)), ["ADR 2"]);
        }
    });
}
