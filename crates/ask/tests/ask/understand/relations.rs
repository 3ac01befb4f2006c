//! Every relation between entities can be reached by a question.

use wherefore_schema::{Claim, Evidence, Fact, FactId, Id, Kind, Relation, candidate, detail};
use wherefore_testkit::{NOW, Place};

use super::support::ask;

/// The kinds of `Alef` and `Beth`, and a question whose answer cites the relation from the one to the other.
fn case(relation: Relation) -> (Kind, Kind, &'static str) {
    use {Kind::*, Relation::*};
    match relation {
        Owns => (Team, Service, "who owns Beth"),
        MemberOf => (Person, Team, "who is on Beth"),
        PartOf => (Team, Team, "what is Alef part of"),
        ReportsTo => (Person, Person, "who manages Alef"),
        OnCallFor => (Person, Team, "who is on the rota for Beth"),
        WorkedOn => (Person, Service, "who has worked on Beth"),
        DependsOn => (Service, Service, "what does Alef need"),
        Uses => (Project, Service, "which projects use Beth"),
        CodeIn => (Service, Repository, "which repository is Alef in"),
        Decided => (Person, Decision, "who decided Beth"),
        Authored => (Person, Document, "who wrote Beth"),
        Supersedes => (Decision, Decision, "what replaced Beth"),
        Amends => (Decision, Decision, "what amends Beth"),
        Contradicts => (Decision, Decision, "what contradicts \"Beth\""),
        BasedOn => (Decision, Document, "what is Alef based on"),
        Affects => (Incident, Service, "which incidents hit Beth"),
        CausedBy => (Incident, Service, "what caused Alef"),
        Resolved => (Person, Incident, "who fixed Beth"),
        Documents => (Document, Service, "where are the docs for Beth"),
        Mentions => (Document, Service, "which documents mention Beth"),
        RepliesTo => (Message, Ticket, "what are the replies to \"Beth\""),
        Closes => (PullRequest, Ticket, "which pull request closed Beth"),
        Reverts => (PullRequest, PullRequest, "what reverted Beth"),
        Reviewed => (Person, PullRequest, "who reviewed Beth"),
        AssignedTo => (Ticket, Person, "which tickets are assigned to Beth"),
        Remediates => (Ticket, Decision, "what remedies \"Beth\""),
        Cited => (Investigation, Service, "have we looked into Beth before"),
        Concerns => (Candidate, Person, "what is in the review queue"),
        _ => panic!("no question reaches {relation}"),
    }
}

#[test]
fn every_relation_is_cited_by_some_answer() {
    let mut unreached = Vec::new();
    for relation in Relation::between_entities() {
        let (from, to, question) = case(relation);
        let (alef, beth, gimel) = (Id::new(from, "alef"), Id::new(to, "beth"), Id::new(to, "gimel"));
        let evidence = || Evidence::at_locator("row 1", "as stated", "test");
        let mut claims = Vec::from(
            [(&alef, "Alef"), (&beth, "Beth")].map(|(id, name)| Claim::value(id, Relation::Defined, name, evidence())),
        );
        claims.push(Claim::link(&alef, relation, &beth, evidence()));
        if relation == Relation::Concerns {
            claims[0].with(detail::TYPE, candidate::Doubt::ALL[0].as_str());
            claims[2].with(detail::ROLE, candidate::Side::First.as_str());
            claims
                .push_mut(Claim::link(&alef, relation, &gimel, evidence()))
                .with(detail::ROLE, candidate::Side::Second.as_str());
        }
        let fact = |claim: Claim| Fact {
            id: FactId::of("facts", "all", &claim, 0),
            source: "facts".into(),
            unit: "all".into(),
            claim,
            recorded: 1,
            first_recorded: 1,
            retracted: None,
        };
        let place = Place::embedded();
        let mut writer = place.workspace.begin(NOW, "sync", None).unwrap();
        writer.insert(claims.into_iter().map(fact).collect()).unwrap();
        writer.commit().unwrap();
        let answer = ask(&*place.workspace, question);
        if !answer.facts.values().any(|fact| fact.relation == relation) {
            unreached.push(format!("{relation}: {question} => {}", answer.reading.unwrap_or(answer.text)));
        }
    }
    assert!(unreached.is_empty(), "{}", unreached.join("\n"));
}
