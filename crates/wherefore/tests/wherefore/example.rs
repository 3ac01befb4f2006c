//! The example company, which `demo` syncs, against its own key.

use crate::sealed::{Sealed, names};

#[test]
fn the_demo_answers_from_any_folder_and_leaves_nothing_behind() {
    let sealed = Sealed::new("");
    assert_eq!(names(&sealed.json(&["demo", "who owned pricing-engine in March 2026?"]), "owner"), ["Rides"]);
    sealed.run(&["demo", "who owns promo-service?"]).exits(1);
    assert_eq!(sealed.home().read_dir().unwrap().count() + sealed.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn sync_status_and_list_count_the_example_s_services_alike() {
    let sealed = Sealed::new("");
    sealed.run(&["demo", "--write", "example"]).exits(0);
    for args in [&["sync", "example"][..], &["status"], &["tool", "list", "kind=service"]] {
        sealed.run(args).exits(0).prints(" 12 services");
    }
}

#[test]
fn every_question_of_the_example_is_answered_rightly_on_both_stores() {
    let sealed = Sealed::new("");
    sealed.run(&["demo", "--write", "example"]).exits(0);
    let key = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/questions.jsonl");
    for place in wherefore_testkit::Place::on_each_store() {
        let at = ["--store", &place.spec, "--workspace", place.name()];
        sealed.run(&[&["sync", "example", "--strict"], &at[..]].concat()).exits(0).prints("wherefore ask \"");
        sealed
            .run(&[&["eval", key, "--baseline"], &at[..]].concat())
            .exits(0)
            .prints("(100.0%), 0 wrong")
            .prints("BM25 over");
    }
}
