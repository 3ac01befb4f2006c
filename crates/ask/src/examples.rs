//! Questions worth trying on a workspace. Each is asked before it is offered.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_language::understand;
use wherefore_schema::{Id, Kind, Relation};
use wherefore_store::{Edge, Entity, Presence, View};
use wherefore_tools::Outcome;

use crate::{Result, run::run};

const TRIED_FOR_EACH: usize = 3;

/// Questions, each with the relation that makes it interesting, and whether its subject is where that leads.
const SHOWPIECES: &[(&str, Relation, bool)] = &[
    ("What breaks if {} goes down?", Relation::DependsOn, true),
    ("What replaced {}?", Relation::Supersedes, true),
    ("Who should I ask about {}?", Relation::WorkedOn, true),
    ("Who owns {}?", Relation::Owns, true),
    ("What caused {}?", Relation::CausedBy, false),
    ("Who decided {}?", Relation::Decided, true),
    ("Who is on {}?", Relation::MemberOf, true),
    ("What is the bus factor of {}?", Relation::WorkedOn, true),
    ("Is {} still in force?", Relation::Status, false),
];
const GENERAL: &[&str] = &[
    "Which decisions are based on outdated information?",
    "Which services have no owner?",
    "Which services hang on one person?",
    "How many decisions are there?",
    "How many incidents are there?",
    "How many documents are there?",
];

/// Up to `n` questions of different kinds that this view answers. It scans the graph.
pub fn examples(view: &View, n: usize) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (wording, relation, leads_to_it) in SHOWPIECES {
        if found.len() == n {
            return Ok(found);
        }
        let end = |edge: &Edge| if *leads_to_it { edge.to().cloned() } else { Some(edge.from.clone()) };
        let mut counts: BTreeMap<Id, usize> = BTreeMap::new();
        for id in view.scan(&[*relation], &[])?.iter().filter_map(end) {
            *counts.entry(id).or_default() += 1;
        }
        let mut busiest: Vec<Id> = counts.keys().filter(|id| id.kind() != Kind::Area).cloned().collect();
        busiest.sort_by_key(|id| Reverse(counts[id]));
        busiest.truncate(TRIED_FOR_EACH * 4);
        let entities = view.entities(&busiest)?.into_iter().filter(|entity| entity.presence == Presence::Defined);
        let questions = entities.take(TRIED_FOR_EACH).map(|entity| wording.replace("{}", &name(&entity)));
        found.extend(answered(view, questions, 1)?);
    }
    found.extend(answered(view, GENERAL.iter().map(|question| question.to_string()), n - found.len())?);
    Ok(found)
}

/// Up to `n` questions about an entity that this view answers.
pub fn about(view: &View, entity: &Entity, n: usize) -> Result<Vec<String>> {
    let wordings: &[&str] = match entity.kind() {
        Kind::Service | Kind::Repository | Kind::Project => {
            &["Who owns {}?", "What does {} depend on?", "Who should I ask about {}?", "What is {}?"]
        }
        Kind::Person => &["Which team is {} on?", "What has {} worked on?", "Who is {}'s manager?", "Who is {}?"],
        Kind::Team => &["Who is on {}?", "What does {} own?", "Who is on call for {}?"],
        Kind::Decision | Kind::Document => {
            &["Is {} still in force?", "Who wrote {}?", "Who decided {}?", "What is {} based on?"]
        }
        Kind::Incident => &["What caused {}?", "Who resolved {}?", "When was {}?"],
        _ => &["What is {}?"],
    };
    answered(view, wordings.iter().map(|wording| wording.replace("{}", &name(entity))), n)
}

fn name(entity: &Entity) -> String {
    match entity.kind() {
        Kind::Person | Kind::Team | Kind::Service | Kind::Repository | Kind::Project => entity.name.clone(),
        _ => entity.label().unwrap_or_else(|| format!("\"{}\"", entity.name)),
    }
}

/// The first `n` of some questions that facts answer.
pub fn answered(view: &View, questions: impl Iterator<Item = String>, n: usize) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for question in questions {
        if found.len() == n {
            break;
        }
        let draft = understand(view, &question, None)?.plan.and_then(|(plan, _)| run(view, &plan, &mut |_| {}).ok());
        let is_telling = |finding: &wherefore_tools::Finding| {
            finding.status == Outcome::Answered && !(finding.results.is_empty() && finding.support.is_empty())
        };
        if draft.is_some_and(|draft| !draft.findings.is_empty() && draft.findings.iter().all(is_telling)) {
            found.push(question);
        }
    }
    Ok(found)
}
