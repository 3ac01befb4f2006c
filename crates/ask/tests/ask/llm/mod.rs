//! A model as planner and writer, played by strict stand-ins for both protocols.

mod checking;
mod planning;
mod providers;
mod settings;

use std::sync::OnceLock;

use serde_json::json;
use wherefore_ask::{
    Answer, Options, Session,
    llm::{Model, Planner, Protocol, Settings},
};
use wherefore_test_server::model::{self as fake, FakeModel, Turn, calls, says};
use wherefore_testkit::{NOW, Place};

/// The rules don't know these words.
const UNUSUAL: &str = "quis custodit ledger?";

/// Nothing here depends on the store, so the tests share one workspace, which they only read.
fn session() -> Session<'static> {
    static PLACE: OnceLock<Place> = OnceLock::new();
    let place = PLACE.get_or_init(|| {
        let (company, place) = (crate::org::company::company(), Place::embedded());
        company.sync(&*place);
        place
    });
    Session::new(&**place, NOW)
}

fn settings(fake: &FakeModel, name: &str) -> Settings {
    let protocol = if fake.protocol == fake::Protocol::OpenAi { Protocol::OpenAi } else { Protocol::Anthropic };
    Settings { url: fake.url.clone(), name: name.into(), protocol: Some(protocol), ..Settings::default() }
}

fn model(all: &[Settings]) -> Model {
    Model::configured(all, &|name| name.strip_prefix("KEY_").map(|key| format!("secret-{key}"))).unwrap().unwrap()
}

fn ask_with(model: &Model, question: &str) -> Answer {
    let options = Options { planner: Some(Planner::Model), explain: Some(true), ..Options::default() };
    Session { model: Some(model), ..session() }.ask(question, None, &options, &mut |_| {}).unwrap()
}

fn ask(fake: &FakeModel, question: &str) -> Answer {
    ask_with(&model(&[settings(fake, "first")]), question)
}

fn finds_the_owner() -> [Turn; 2] {
    [calls("owners", json!({"subject": "ledger"})), says("The owner of ledger is Atlas. {owner team:atlas}")]
}

/// The rules answered, because of this.
#[track_caller]
fn assert_fell_back(answer: &Answer, because: &str) {
    let failures = answer.model.as_ref().unwrap().usage.failures.join("; ");
    assert!(failures.contains(because), "no {because:?} in {failures:?}: {}", answer.text);
    assert_eq!(answer.planner, Some(Planner::Rules));
    assert!(answer.text.ends_with("so this is the rules' answer."), "{}", answer.text);
}
