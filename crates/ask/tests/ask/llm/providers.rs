//! Both protocols, and all the ways in which a provider fails.

use std::time::Duration;

use wherefore_test_server::model::{PROTOCOLS, refuses};
use wherefore_tools::Outcome;

use super::*;

#[test]
fn a_model_answers_what_the_rules_do_not_understand() {
    for protocol in PROTOCOLS {
        let fake = FakeModel::start(protocol, finds_the_owner());
        let model = model(&[Settings { key_variable: Some("KEY_a".into()), ..settings(&fake, "first") }]);
        let session = Session { model: Some(&model), ..session() };
        let mut steps = Vec::new();
        let answer =
            session.ask(UNUSUAL, None, &Options::default(), &mut |step| steps.push(step.tool.clone())).unwrap();
        assert!(answer.text.starts_with("The owner of ledger is Atlas. [1]\n"), "{}", answer.text);
        // The readings that the rules gave up are heard of first.
        let (rules, mut expected) = (Options { planner: Some(Planner::Rules), ..Options::default() }, Vec::new());
        session.ask(UNUSUAL, None, &rules, &mut |step| expected.push(step.tool.clone())).unwrap();
        expected.push("owners".into());
        assert_eq!((answer.status, answer.planner, steps), (Outcome::Answered, Some(Planner::Model), expected));
        assert_eq!(answer.facts[&answer.citations[0]].from.as_str(), "team:atlas");
        let cost = json!({"name": "first", "rounds": 2, "input_tokens": 200, "output_tokens": 20, "worded": true, "dropped": 0});
        assert_eq!(json!(answer.model), cost);

        for (question, options) in [("who owns ledger?", &Options::default()), (UNUSUAL, &rules)] {
            let answer = session.ask(question, None, options, &mut |_| {}).unwrap();
            assert_eq!((answer.planner, answer.model), (Some(Planner::Rules), None));
        }
        let keys: Vec<_> = fake.requests().into_iter().map(|request| request.key.unwrap()).collect();
        assert_eq!(keys, ["secret-a", "secret-a"]);
    }
}

#[test]
fn a_failing_provider_leaves_the_rules_answer_with_a_note() {
    let raw = |body: &str| Turn::Raw(200, String::new(), body.into());
    let failures = [
        (vec![Turn::HangsUp; 3], "could not be reached"),
        (vec![refuses(500, "retry-after: 0", "oops"); 3], "answered 500 (oops)"),
        (vec![refuses(429, "retry-after: 0", "slow down"); 3], "a rate limit"),
        (vec![refuses(429, "retry-after: 3600", "slow down")], "a rate limit"),
        (vec![refuses(429, "retry-after: Wed, 21 Oct 2099 07:28:00 GMT", "")], "a rate limit"),
        (vec![refuses(429, "", "insufficient_quota")], "quota is used up"),
        (vec![refuses(401, "", "wrong key secret-***")], "answered 401 (check its key)"),
        (vec![refuses(404, "", "no \u{1b}[31m model for secret-a")], "answered 404 (no [31m model for [key])"),
        (vec![refuses(413, "", ""); 3], "too large"),
        (vec![raw("<html>")], "invalid JSON"),
        (vec![raw("{\"choices\": 7, \"content\": {}}")], "no reply in its protocol"),
        (vec![raw(&" ".repeat(5 << 20))], "too long a reply"),
        (vec![says("Atlas, I expect.")], "found no tool"),
        (vec![calls("drop_table", json!({})); 3], "no tool called \"drop_table\""),
        (vec![calls("owners", json!("{not json")); 3], "no JSON object"),
        (vec![calls("owners", json!({"subject": "ledger", "query": "MATCH (n)"})); 3], "unknown field"),
        (vec![calls("owners", json!({"subject": "ledger"})); 4], "made already"),
        (
            (1..=8).map(|depth| calls("impact", json!({"subject": "ledger", "depth": depth}))).collect(),
            "after 8 rounds",
        ),
        (vec![Turn::Calls(vec![("health", json!({})); 9])], "9 calls at once"),
    ];
    let rules = session().ask("who owns ledger?", None, &Options::default(), &mut |_| {}).unwrap();
    for (protocol, (script, because)) in PROTOCOLS.iter().flat_map(|p| failures.iter().map(move |f| (*p, f))) {
        let fake = FakeModel::start(protocol, script.clone());
        let model = model(&[Settings { key_variable: Some("KEY_a".into()), ..settings(&fake, "first") }]);
        let answer = ask_with(&model, "who owns ledger?");
        assert_fell_back(&answer, because);
        assert!(answer.text.starts_with(&rules.text) && answer.findings == rules.findings, "{}", answer.text);
        assert_eq!(fake.requests().len(), script.len(), "{because}");
        assert!(!json!(answer).to_string().contains("secret"), "{because}");
    }
}

#[test]
fn what_passes_is_tried_again() {
    for protocol in PROTOCOLS {
        let [call, prose] = finds_the_owner();
        let busy = [refuses(429, "retry-after: 0.01", ""), refuses(529, "", "Overloaded")];
        let fake = FakeModel::start(protocol, busy.into_iter().chain([call, Turn::HangsUp, prose]));
        assert!(ask(&fake, UNUSUAL).model.is_some_and(|model| model.worded && model.usage.failures.is_empty()));
    }
}

#[test]
fn a_slow_model_is_given_up_on() {
    for protocol in PROTOCOLS {
        let fake = FakeModel::start(protocol, [Turn::Stalls, Turn::Stalls]);
        let hasty = model(&[Settings { timeout_seconds: 1, ..settings(&fake, "first") }]);
        assert_fell_back(&ask_with(&hasty, UNUSUAL), "did not answer in time");
        let patient = model(&[Settings { timeout_seconds: 86_400, ..settings(&fake, "first") }]);
        let session = Session { model: Some(&patient), patience: Some(Duration::from_millis(200)), ..session() };
        assert_fell_back(&session.ask(UNUSUAL, None, &Options::default(), &mut |_| {}).unwrap(), "in time");
    }
}

#[test]
fn a_request_that_is_too_large_is_made_smaller() {
    let ways = [(413, ""), (400, "prompt is too long"), (400, "exceed_context_size_error"), (429, "Request too large")];
    for (protocol, (status, message)) in PROTOCOLS.iter().flat_map(|p| ways.map(|way| (*p, way))) {
        let fake = FakeModel::start(protocol, [refuses(status, "", message)].into_iter().chain(finds_the_owner()));
        assert_eq!(ask(&fake, UNUSUAL).planner, Some(Planner::Model));
        let sizes: Vec<usize> = fake.requests().iter().map(|request| request.body.to_string().len()).collect();
        assert!(sizes[1] * 3 < sizes[0] * 2, "{sizes:?}");
    }
}

#[test]
fn the_limit_on_output_is_named_as_the_model_wants() {
    let refusal =
        refuses(400, "", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.");
    let fake = FakeModel::start(fake::Protocol::OpenAi, [refusal].into_iter().chain(finds_the_owner()));
    assert_eq!(ask(&fake, UNUSUAL).planner, Some(Planner::Model));
    let named: Vec<bool> = fake.requests().iter().map(|request| request.body["max_tokens"].is_u64()).collect();
    assert_eq!(named, [true, false, false]);
}

#[test]
fn fallbacks_start_afresh_in_order_and_each_gets_only_its_own_key() {
    let [call, _] = finds_the_owner();
    let elsewhere = FakeModel::start(fake::Protocol::OpenAi, []);
    let redirect = refuses(307, &format!("location: {}/chat/completions", elsewhere.url), "");
    let first = FakeModel::start(fake::Protocol::OpenAi, [call, redirect]);
    let second = FakeModel::start(fake::Protocol::Anthropic, [says("CANNOT")]);
    let third = FakeModel::start(fake::Protocol::Anthropic, finds_the_owner());
    let keyed = |fake, name: &str| Settings { key_variable: Some(format!("KEY_{name}")), ..settings(fake, name) };
    let all = [keyed(&first, "a"), settings(&second, "b"), keyed(&third, "c"), keyed(&elsewhere, "d")];
    let answer = ask_with(&model(&all), UNUSUAL);
    let usage = answer.model.unwrap().usage;
    assert_eq!((usage.name.as_str(), usage.rounds, usage.failures.len(), answer.findings.len()), ("c", 4, 2, 1));
    for (fake, key) in [(&first, Some("secret-a")), (&second, None), (&third, Some("secret-c"))] {
        assert!(fake.requests().iter().all(|request| request.key.as_deref() == key));
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_model_that_takes_tools_only_without_reasoning_is_asked_so_and_extra_fields_are_sent() {
    let refusal =
        refuses(400, "", "Function tools with reasoning_effort are not supported; set reasoning_effort to 'none'");
    let fake = FakeModel::start(fake::Protocol::OpenAi, [refusal.clone()].into_iter().chain(finds_the_owner()));
    assert_eq!(ask(&fake, UNUSUAL).planner, Some(Planner::Model));
    let efforts: Vec<_> = fake.requests().iter().map(|request| request.body["reasoning_effort"].clone()).collect();
    assert_eq!(json!(efforts), json!([null, "none", "none"]));

    // What the user has chosen is not overruled.
    let fake = FakeModel::start(fake::Protocol::OpenAi, [refusal]);
    let request = json!({"reasoning_effort": "low"}).as_object().unwrap().clone();
    assert_fell_back(
        &ask_with(&model(&[Settings { request, ..settings(&fake, "first") }]), UNUSUAL),
        "reasoning_effort",
    );
    assert_eq!(fake.requests()[0].body["reasoning_effort"], "low");
}

#[test]
fn a_refusal_and_a_full_context_are_called_what_they_are() {
    let raw = |body: serde_json::Value| Turn::Raw(200, String::new(), body.to_string());
    let stop = |reason: &str| raw(json!({"content": [], "stop_reason": reason}));
    for (protocol, script, because) in [
        (fake::Protocol::Anthropic, vec![stop("refusal")], "declined to answer"),
        (fake::Protocol::Anthropic, vec![stop("model_context_window_exceeded"); 3], "too large"),
        (
            fake::Protocol::OpenAi,
            vec![raw(json!({"choices": [{"message": {"refusal": "No."}}]}))],
            "declined to answer",
        ),
    ] {
        assert_fell_back(&ask(&FakeModel::start(protocol, script), "who owns ledger?"), because);
    }
}

#[test]
fn a_models_thoughts_go_back_with_its_calls() {
    let fake = FakeModel::start(fake::Protocol::OpenAi, finds_the_owner());
    ask(&fake, UNUSUAL);
    assert!(fake.requests()[1].body["messages"][2]["reasoning_content"].is_string());
}
