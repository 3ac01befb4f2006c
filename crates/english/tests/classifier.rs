//! A classifier trained on a few phrasings.

use wherefore_english::{
    classifier::{Classifier, Message, Opinion, Slot, Token, Verdict, train},
    words,
};

const OWNER: &str = "Who owns {service}?";
const NEEDS: &str = "What does {service} depend on?";

fn phrasings() -> String {
    let block = "
= Who owns {service}?
who looks after {service}
{service} custodian
which team is responsible for {service}?
= What does {service} depend on?
what does {service} call?
upstreams of {service}
list what {service} needs
= Who owns {service}? + What does {service} depend on?
who looks after {service} and what does it call?
= unanswerable
what colour is {service}?
";
    block.repeat(20)
}

fn message(text: &str) -> Message {
    let token = |word: words::Word| match word.plain.as_str() {
        "ledger" => Token::Name { slot: Slot::Service, is_second: false },
        _ => Token::Word(word.plain),
    };
    Message::new(words::split(text).into_iter().map(token).collect())
}

#[test]
fn it_learns_headings_and_their_synonyms() {
    let bytes = train(&phrasings()).unwrap();
    let classifier = Classifier::read(&bytes).unwrap();
    for (text, verdict) in [
        ("which squad is accountable for ledger?", Verdict::Asks(vec![OWNER])),
        ("what does ledger invoke?", Verdict::Asks(vec![NEEDS])),
        ("who looks after ledger and what does it call?", Verdict::Asks(vec![NEEDS, OWNER])),
        ("what colour is ledger?", Verdict::Unanswerable),
    ] {
        let opinion = classifier.opinion(&message(text));
        assert_eq!((&opinion.verdict, &opinion.left_over[..]), (&verdict, &[][..]), "{text}");
    }
}

#[test]
fn a_word_that_asks_for_more_is_left_over_and_one_in_a_story_is_not() {
    let bytes = train(&phrasings()).unwrap();
    let classifier = Classifier::read(&bytes).unwrap();
    let is_whole = |text: &str| Opinion::accounts_for_all_but(&classifier.opinion(&message(text)), &(0..0));
    assert!(is_whole("I'm planning the budget. Who looks after ledger?"));
    assert!(is_whole("For the budget I need the team responsible for ledger"));
    for text in [
        "who looks after the budget of ledger?",
        "who never looks after ledger?",
        "who looks after the runbook of ledger?",
        "who looks after ledger? I mean the budget.",
    ] {
        assert!(!is_whole(text), "{text}");
    }
}

#[test]
fn the_same_phrasings_give_the_same_bytes_and_no_others_are_read() {
    let bytes = train(&phrasings()).unwrap();
    assert!(bytes == train(&phrasings()).unwrap());
    assert!(Classifier::read(&bytes[..bytes.len() - 1]).is_none());
}

#[test]
fn a_line_that_cannot_be_learned_is_named() {
    for text in ["who owns it", "= Who owns {service}?\nwho owns it", "= other\nwho owns {planet}"] {
        let error = train(text).unwrap_err();
        assert!(error.contains(text.lines().last().unwrap()), "{error}");
    }
}
