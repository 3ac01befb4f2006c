//! Chains, filters, intersections, counts, yes or no, several questions, and follow-ups.

use wherefore_ask::examples;
use wherefore_testkit::view;
use wherefore_tools::Outcome;

use super::support::{ask, follow, names, on_each_store};

#[test]
fn steps_chain_filter_and_intersect() {
    on_each_store(|workspace| {
        let cases: &[(&str, &str, &[&str])] = &[
            ("who gets paged for whatever triggered INC-1", "on_call", &["Ada Obi"]),
            ("who gets paged for whatever triggered INC-1", "via", &["parcel-router"]),
            ("who manages Cy Park's manager", "manager", &["Zoe Hart"]),
            ("who is on the team that owns label-printer", "member", &["Cy Park", "Cy Roy"]),
            ("what do label-printer and parcel-router both need", "dependency", &["search"]),
            ("which of Heron's services call parcel-router", "dependent", &["tracker"]),
            ("what fails outside its own team if parcel-router fails", "dependent", &["label-printer"]),
            ("which services don't call parcel-router", "match", &["parcel-router", "search"]),
            ("who owns tracker, and what does it need?", "owner", &["Heron"]),
            ("who owns tracker, and what does it need?", "dependency", &["parcel-router"]),
        ];
        for (question, role, expected) in cases {
            let answer = ask(workspace, question);
            assert_eq!(names(&answer, role), *expected, "{question}: {:?}", answer.reading);
        }
    });
}

#[test]
fn counts_and_yes_or_no_come_first() {
    on_each_store(|workspace| {
        assert_eq!(ask(workspace, "how many services call parcel-router").findings[0].values["count"], 2);
        for (question, opening) in [
            ("does Heron own tracker?", "Yes."),
            ("does tracker need search?", "Yes, though not directly"),
            ("does label-printer need tracker?", "Not as far as is recorded"),
        ] {
            let text = ask(workspace, question).text;
            assert!(text.starts_with(opening), "{question}: {text}");
        }
    });
}

#[test]
fn follow_ups_use_the_subject_or_the_results_before() {
    on_each_store(|workspace| {
        let mut context = ask(workspace, "what calls parcel-router?").context;
        let conversation: &[(&str, &str, &[&str])] = &[
            ("which of them does Otter own?", "dependent", &["label-printer"]),
            ("who owns it?", "owner", &["Heron"]),
            ("and label-printer?", "owner", &["Otter"]),
            ("who is on that team?", "member", &["Cy Park", "Cy Roy"]),
        ];
        for (question, role, expected) in conversation {
            let answer = follow(workspace, question, Some(&context));
            assert_eq!(names(&answer, role), *expected, "{question}: {:?}", answer.reading);
            context = answer.context;
        }
        for context in [None, Some("not a context")] {
            assert_eq!(follow(workspace, "who owns it?", context).status, Outcome::NotUnderstood);
        }
    });
}

#[test]
fn every_example_and_suggestion_is_answered() {
    on_each_store(|workspace| {
        let mut questions = examples(&view(workspace), 5).unwrap();
        assert_eq!(questions.len(), 5);
        for refused in ["who owns parcel-router-v2", "what colour is tracker?", "who manages Cy"] {
            let suggestions = ask(workspace, refused).suggestions;
            assert!(!suggestions.is_empty(), "{refused}");
            questions.extend(suggestions.into_iter().map(|suggestion| suggestion.question.unwrap()));
        }
        for question in questions {
            assert_eq!(ask(workspace, &question).status, Outcome::Answered, "{question}");
        }
    });
}
