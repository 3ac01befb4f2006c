//! When a saved answer counts as changed.

use wherefore_ask::{Answer, Draft, Options, Session, memory::Gist};
use wherefore_store::Workspace;
use wherefore_testkit::NOW;

use super::{company::*, support::*};

fn gist(answer: &Answer) -> Gist {
    Gist::of(&Draft { findings: answer.findings.clone(), ..Draft::default() })
}

fn changes(workspace: &dyn Workspace, before: &Gist, after: &Answer) -> Vec<String> {
    let session = Session::new(workspace, NOW);
    let found = before.differences(&session.view(&Options::default()).unwrap(), &gist(after)).unwrap();
    found.into_iter().map(|difference| difference.what).collect()
}

#[test]
fn a_ranking_of_teams_changes_with_its_order_and_its_stale_decisions() {
    company().on_each_store(|w| {
        let saved = ask(w, "team_risk Atlas + Borealis").0;
        assert_eq!(changes(w, &gist(&saved), &saved), [""; 0]);

        let mut reordered = saved.clone();
        reordered.findings[0].results.reverse();
        assert!(changes(w, &gist(&saved), &reordered)[0].contains("Atlas: rank was \"1\" and is \"2\""));

        let mut mended = saved.clone();
        mended.findings[0].results[0].details["stale_decisions"] = 0.into();
        assert!(changes(w, &gist(&saved), &mended)[0].contains("stale decisions was \"1\" and is \"0\""));
    });
}

#[test]
fn an_answer_saved_before_a_detail_was_watched_still_holds() {
    company().on_each_store(|w| {
        let saved = ask(w, "team_risk Atlas + Borealis").0;
        let mut older = gist(&saved);
        older.points.iter_mut().for_each(|point| point.details.clear());
        assert_eq!(changes(w, &older, &saved).len(), 2);
        older.complete_from(&saved.findings);
        assert_eq!(changes(w, &older, &saved), [""; 0]);
    });
}
