use wherefore_curation::{
    identity::{alias, merge, split},
    review::{self, Confirmation, Doubt, State},
    undo,
};
use wherefore_store::Workspace;
use wherefore_testkit::view;

use super::support::*;

pub fn are_one(workspace: &dyn Workspace, one: &str, other: &str) -> bool {
    view(workspace).entity(&one.parse().unwrap()).unwrap().ids().contains(&other.parse().unwrap())
}

#[test]
fn confirming_one_of_two_namesakes_settles_the_other() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let ruling =
            review::confirm(session, &waiting(session, Doubt::Identity), Confirmation::default(), &ada()).unwrap();
        assert!(are_one(workspace, ruling.candidate.first.entity.id.as_str(), "person:sam@home.example"));
        assert!(!are_one(workspace, "person:sam.lee@example.com", "person:slee@example.com"));
        assert!(open(session).iter().all(|one| one.kind != Doubt::Identity));
    });
}

#[test]
fn merging_two_teams_settles_their_dispute_until_it_is_undone() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        let dispute = waiting(session, Doubt::Owner);
        merge(session, "Atlas", "Borealis", &ada()).unwrap();
        assert_eq!(results(&tool(session, "owners", Some("mailer")), "owner").len(), 1);
        assert_eq!(review::show(session, &dispute).unwrap().state, State::Settled);
        refused!(review::reject(session, &dispute, &ada()), Conflict, "settled");
        refused!(merge(session, "Atlas", "team:borealis", &ada()), Conflict, "already");
        undo(session, "r2", &ada()).unwrap();
        assert_eq!(waiting(session, Doubt::Owner), dispute);
    });
}

#[test]
fn a_split_overrules_a_join_and_no_merge_overrules_a_split() {
    planted().on_each_store(|workspace| {
        let (session, listed, written) = (&session(workspace), "person:cy@example.com", "person:cy-vance");
        assert!(are_one(workspace, listed, written));
        refused!(split(session, "Cy Vance", None, &ada()), Invalid, "say which");
        refused!(split(session, written, Some("ada@example.com"), &ada()), Conflict, "already apart");
        split(session, written, Some("cy@example.com"), &ada()).unwrap();
        assert!(!are_one(workspace, listed, written));
        refused!(merge(session, listed, written, &ada()), Conflict, "were split (r2, by ada");
    });
}

#[test]
fn a_name_is_never_guessed_and_an_alias_is_never_shared() {
    planted().on_each_store(|workspace| {
        let session = &session(workspace);
        refused!(merge(session, "Sam Lee", "Ada Obi", &ada()), Invalid, "give an id");
        refused!(merge(session, "ledger-apj", "mailer", &ada()), NotFound, "service:ledger-api");
        refused!(merge(session, "Atlas", "mailer", &ada()), Invalid, "different kinds");
        refused!(merge(&limited(workspace, &["handbook"]), "ledger-api", "mailer", &ada()), NotFound, "ledger-api");
        refused!(alias(session, "ledger-api", "Mailer", &ada()), Conflict, "merge them");
        refused!(alias(session, "ledger-api", " - ", &ada()), Invalid, "a letter or digit");
        alias(session, "ledger-api", "the books", &ada()).unwrap();
        assert_eq!(results(&tool(session, "owners", Some("The Books")), "owner"), ["Atlas"]);
        assert!(!tool(&limited(workspace, &["handbook"]), "describe", Some("the books")).status.is_answer());
    });
}
