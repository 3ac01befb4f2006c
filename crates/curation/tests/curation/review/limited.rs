//! What a caller who is limited to some sources sees of what people entered.

use wherefore_ask::Options;
use wherefore_curation::{
    investigations,
    review::{self, Doubt},
};
use wherefore_testkit::Company;

use super::support::*;

#[test]
fn a_verdict_on_two_records_holds_for_whoever_sees_the_two() {
    let company = Company::new(
        &[
            PLATFORM,
            &record(1, "Use MySQL for ledger-api", "2025-01-10", "Ada Obi", "We will use MySQL for ledger-api."),
            &record(2, "Storage", "2025-03-10", "Ada Obi", "We will migrate ledger-api from MySQL to Postgres."),
            "=== catalogue 2025-01-01 Ada Obi <ada@example.com>\n",
            &component("ledger-api", "atlas"),
        ]
        .concat(),
    );
    company.on_each_store(|workspace| {
        let candidate = waiting(&session(workspace), Doubt::Reversal);
        review::confirm(&session(workspace), &candidate, Default::default(), &ada()).unwrap();
        assert_eq!(status(&limited(workspace, &["platform"]), "ADR 1"), "superseded");
    });
}

#[test]
fn a_saved_answer_tells_nothing_of_hidden_sources() {
    let hidden = "=== buying-quillon 2025-01-01 Bo Lind <bo@example.com>\n--- memo.md\n# Memo\n\nA plan.\n";
    Company::new(&[PLATFORM, &component("promo", ""), hidden].concat()).on_each_store(|workspace| {
        let answer = session(workspace).ask("who owns promo?", None, &Options::default(), &mut |_| {}).unwrap();
        assert!(answer.text.contains("quillon"), "{}", answer.text);
        let id = investigations::save(&session(workspace), &answer, None).unwrap().summary.id;
        let shown = investigations::show(&limited(workspace, &["platform"]), id.slug()).unwrap();
        assert!(shown.answer.text.contains("promo") && !format!("{shown:?}").contains("quillon"), "{shown:?}");
    });
}
