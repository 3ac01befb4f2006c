//! `recall`: saved investigations, found through what they cited or the words of their question.

use std::{cmp::Reverse, collections::BTreeSet, slice::from_ref};

use wherefore_schema::{Id, Kind, Relation, candidate, detail, text};
use wherefore_store::{Edge, View};

use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "recall",
    description: "Have we looked into this before? Saved questions whose answers cited a subject, or that hold some \
        words, with whether each answer still holds. They are earlier work, never evidence: ask again for \
        today's answer.",
    answers: &[INVESTIGATION.name],
    forms: &[Form::new("have we looked into {subject} before"), Form::new("have we asked about {topic} before")],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        /// Entities that the investigation cited.
        subject: Option<Names>,
        /// Words of the question that was asked.
        topic: Option<String>,
    }
}

const INVESTIGATION: Role<Investigation> = Role::new("investigation");

details! {
    struct Investigation {
        by: Option<String>,
        date: Option<Day>,
        /// Whoever assembles the answer adds this.
        still_holds: Option<bool>,
    }
}

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let words = args.topic.as_deref().map(text::tokens).unwrap_or_default();
    let on_topic = match args.topic {
        Some(_) => Some(view.matching(&words, &[Kind::Investigation])?),
        None => None,
    };
    let Some(names) = &args.subject else {
        let all = on_topic.map_or_else(|| view.scan(&[Relation::Defined], &[Kind::Investigation]), Ok)?;
        let mut finding = listed(view, newest_first(all))?;
        if args.topic.is_none() {
            finding.status = Outcome::Answered;
        }
        return Ok(vec![finding]);
    };
    subject::each_ever(view, names, &[], |subject| {
        let mut found = citing(view, from_ref(&subject.id))?;
        found.retain(|edge| on_topic.as_ref().is_none_or(|some| some.iter().any(|one| one.from == edge.from)));
        listed(view, found)
    })
}

/// One `CITED` edge of each investigation that cited any of `ids`: first those that asked about them, newest first.
pub fn citing(view: &View, ids: &[Id]) -> Result<Vec<Edge>> {
    let mut edges = newest_first(view.incoming(ids, &[Relation::Cited])?);
    edges.sort_by_key(|edge| !is_subject(edge));
    let mut seen = BTreeSet::new();
    edges.retain(|edge| seen.insert(edge.from.clone()));
    Ok(edges)
}

/// Whether the investigation asked about what it cites here.
pub fn is_subject(cited: &Edge) -> bool {
    cited.detail(detail::ROLE) == Some(candidate::SUBJECT)
}

fn newest_first(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.sort_by_key(|edge| Reverse(edge.first_recorded()));
    edges
}

/// Whether each still holds takes asking its question again, so the answer adds that.
fn listed(view: &View, edges: Vec<Edge>) -> Result<Finding> {
    let mut finding = Finding::default();
    for edge in &edges {
        let investigation = view.entity(&edge.from)?;
        finding.add(view, INVESTIGATION, &investigation, [edge]).with(Investigation {
            by: investigation.detail(candidate::BY).map(Into::into),
            date: investigation.began().map(Day),
            still_holds: None,
        });
    }
    // The rest of the evidence only ties an investigation to the sources that it is hidden with.
    finding.facts.values_mut().for_each(|fact| {
        fact.evidence.truncate(1);
        fact.evidence_total = None;
    });
    Ok(finding.concluded(INVESTIGATION))
}

fn word(w: &Writer, finding: &Finding) {
    let topic = finding.arguments::<Args>().topic;
    let topic = topic.map(|topic| format!(" about {}", phrases::quoted(&topic, 80))).unwrap_or_default();
    let about = if finding.subjects.is_empty() { topic } else { format!("{topic} that cited {}", w.subject(finding)) };
    let total = w.total(finding, INVESTIGATION);
    if total == 0 {
        w.say(format!("No investigation{about} {} been saved{}.", w.have(1), w.then()));
        return w.say("`wherefore ask --save` keeps an answer as one.");
    }
    w.say(format!("{}{about} {} been saved{}:", phrases::count(total, "investigation"), w.have(total), w.then()));
    w.lines(finding, INVESTIGATION, IN_A_LIST, |item| {
        let by = item.details.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
        let standing = match item.details.still_holds {
            Some(true) => ": its answer still holds",
            Some(false) => ": its answer has changed since",
            None => "",
        };
        let (question, date) = (phrases::name(&item.entity), phrases::shown(&item.details.date).unwrap_or_default());
        format!("{question} ({}), saved{by} on {date}{standing}{}", item.entity.id.slug(), w.cite(&item.path))
    });
}
