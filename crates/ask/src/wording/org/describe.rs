//! What something is, one of its properties, and how it is linked to something else.

use serde_json::Value;
use wherefore_schema::{FactId, Grade, Id, Kind, Relation};
use wherefore_tools::{Finding, Item};

use super::IN_A_SECTION;
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn attribute(w: &Writer, finding: &Finding) {
    let (subject, name) = (w.subject(finding), phrases::spaced(&finding.args.text("name").unwrap_or_default()));
    let name = if matches!(name.as_str(), "sla" | "slo" | "url" | "rto" | "rpo") { name.to_uppercase() } else { name };
    let Some(value) = finding.values.text("value") else {
        w.say(format!("No {name} is recorded for {subject}{}.", w.then()));
        if let Some(known) = finding.values.get("recorded").and_then(Value::as_array).filter(|known| !known.is_empty())
        {
            let names = known.iter().take(IN_A_SECTION).map(|name| phrases::spaced(&phrases::plain(name)));
            w.say(format!("What is recorded: {}.", phrases::list_of(names, known.len())));
        }
        return;
    };
    let other_name = phrases::aside([finding
        .values
        .text("recorded_as")
        .map(|name| format!("recorded as its {}", phrases::spaced(&name)))]);
    let value = value.trim_end_matches('.');
    w.say(format!("The {name} of {subject} {} {value}{}{other_name}.{}", w.be(1), w.then(), w.cite(&finding.support)));
}

/// A relation as it reads from its start, and from its end.
fn verbs(relation: Relation) -> (&'static str, &'static str) {
    use Relation::*;
    match relation {
        Owns => ("owns", "is owned by"),
        MemberOf => ("is a member of", "has as members"),
        PartOf => ("is part of", "includes"),
        ReportsTo => ("reports to", "manages"),
        OnCallFor => ("is on call for", "has on call"),
        WorkedOn => ("has worked on", "was worked on by"),
        DependsOn => ("depends on", "is needed by"),
        Uses => ("uses", "is used by"),
        CodeIn => ("has its code in", "holds the code of"),
        Decided => ("decided", "was decided by"),
        Authored => ("wrote", "was written by"),
        Supersedes => ("is said to supersede", "is said to be superseded by"),
        Amends => ("amends", "is amended by"),
        Contradicts => ("contradicts", "is contradicted by"),
        BasedOn => ("is based on", "is a basis of"),
        Affects => ("affects", "is affected by"),
        CausedBy => ("was caused by", "caused"),
        Resolved => ("resolved", "was resolved by"),
        Documents => ("documents", "is documented in"),
        Mentions => ("mentions", "is mentioned in"),
        RepliesTo => ("replies to", "has the reply"),
        Closes => ("closes", "is closed by"),
        Reverts => ("reverts", "is reverted by"),
        Reviewed => ("reviews", "is reviewed by"),
        AssignedTo => ("is assigned to", "is assigned"),
        Remediates => ("remediates", "is remediated by"),
        Cited => ("cited", "is cited by"),
        _ => ("is linked to", "is linked to"),
    }
}

pub(super) fn describe(w: &Writer, finding: &Finding) {
    let Some(subject) = finding.subjects.first() else { return };
    let (name, values, kind) = (phrases::name(subject), &finding.values, phrases::spaced(subject.kind.as_str()));
    if finding.support.is_empty() && finding.results.is_empty() {
        return w.say(format!("Nothing is recorded of {name}{}.", w.then()));
    }
    if finding.focus() == Some("joins") && !finding.has("joins") {
        return w.say(format!("{name} is known under one id only, {}.", subject.id));
    }
    let noun = match subject.of_type.as_deref().filter(|of_type| *of_type != kind) {
        Some(of_type) => format!("{} of type {of_type}", phrases::indefinite(&kind)),
        None => phrases::indefinite(&kind),
    };
    let place = match &subject.path {
        Some(path) => format!(", recorded in {path}"),
        None if subject.defined == Some(false) && subject.kind != Kind::Person => {
            " that sources refer to and none defines".into()
        }
        None => String::new(),
    };
    let state = phrases::aside([values.text("status"), values.text("date")]);
    w.say(format!("{name} {} {noun}{state}{place}{}.{}", w.be(1), w.then(), w.cite(finding.support.first())));
    if let Some(aliases) = values.text("aliases") {
        w.say(format!("Also known as {aliases}."));
    }
    let fact = |is_it: &dyn Fn(&wherefore_tools::Cited) -> bool| {
        w.cite(finding.support.iter().find(|id| w.answer.facts.get(*id).is_some_and(is_it)))
    };
    if let Some(summary) = values.text("summary") {
        w.say(format!("It says: {}{}", phrases::quoted(&summary, 400), fact(&|fact| fact.relation == Relation::Says)));
    }
    if finding.focus() != Some("joins") {
        let attributes = values.get("attributes").and_then(Value::as_object).into_iter().flatten();
        for (name, value) in attributes
            .filter(|(_, value)| ![Some(subject.name.as_str()), subject.of_type.as_deref()].contains(&value.as_str()))
        {
            w.line(format!(
                "{}: {}{}",
                phrases::spaced(name),
                phrases::plain(value),
                fact(&|fact| fact.name.as_ref() == Some(name))
            ));
        }
        neighbours(w, finding);
    }
    joins(w, finding);
}

fn neighbours(w: &Writer, finding: &Finding) {
    let way = |item: &Item| {
        format!(
            "{} {} {}",
            item.text("relation").unwrap_or_default(),
            item.text("direction").unwrap_or_default(),
            item.entity.kind
        )
    };
    let related: Vec<&Item> = finding.role("related").collect();
    for group in related.chunk_by(|one, other| way(one) == way(other)) {
        let first = group[0];
        let total = finding
            .values
            .get("links")
            .and_then(Value::as_object)
            .and_then(|links| links.number(&way(first)))
            .unwrap_or(group.len());
        let Some((outward, inward)) = first.text("relation").and_then(|name| Relation::parse(&name)).map(verbs) else {
            continue;
        };
        let verb = if first.text("direction").as_deref() == Some("out") { outward } else { inward };
        let names = match first.entity.kind {
            Kind::Message | Kind::Ticket | Kind::PullRequest if total > 2 => {
                format!("{}{}", phrases::count(total, &phrases::spaced(first.entity.kind.as_str())), w.cite_last(first))
            }
            _ => phrases::list_of(group.iter().take(5).map(|item| super::entry(w, item, [])), total),
        };
        let is_repository = first.entity.kind == Kind::Repository;
        w.line(format!(
            "{verb} {}{names}",
            if is_repository { phrases::agree(total, "the repository ", "the repositories ") } else { "" }
        ));
    }
}

fn joins(w: &Writer, finding: &Finding) {
    let Some(joins) = finding.values.get("joins").and_then(Value::as_array) else { return };
    w.paragraph();
    w.say("These are taken to be the same:");
    for join in joins.iter().filter_map(Value::as_object) {
        let id = |name: &str| {
            join.text(name)
                .and_then(|id| id.parse::<Id>().ok())
                .map(|id| if id.kind() == Kind::Person { id.slug().into() } else { id.to_string() })
        };
        let fact = join.text("fact").and_then(|id| id.parse::<FactId>().ok());
        let (one, other) = (id("id").unwrap_or_default(), id("same_as").unwrap_or_default());
        w.line(format!("{one} and {other}{}{}", phrases::aside([join.text("reason")]), w.cite(&fact)));
    }
}

pub(super) fn path(w: &Writer, finding: &Finding) {
    let (from, then) = (w.subject(finding), w.then());
    let Some(end) = finding.role("connected").next() else {
        let to = finding.gaps.first().map(|gap| w.name_of(&gap.about)).unwrap_or_default();
        return w.say(format!("No connection between {from} and {to} is recorded{then}."));
    };
    let to = phrases::name(&end.entity);
    let Some(hops) = end.number("hops") else { return w.say(format!("Both names mean {to}.{}", w.cite(&end.path))) };
    let steps = end.path.iter().filter_map(|id| Some((id, w.answer.facts.get(id)?))).map(|(id, fact)| {
        let is_weak = fact.grade == Grade::Mentioned && fact.relation != Relation::Mentions;
        let (object, hedge) = (
            fact.to.as_ref().map(|to| w.name_of(to)).unwrap_or_default(),
            if is_weak { " (only mentioned in prose)" } else { "" },
        );
        (format!("{} {} {object}{hedge}", w.name_of(&fact.from), verbs(fact.relation).0), w.cite([id]))
    });
    if hops == 1 {
        return steps
            .for_each(|(step, cited)| w.say(format!("They {} directly connected{then}: {step}.{cited}", w.be(2))));
    }
    w.say(format!("{from} and {to} {} connected in {hops} steps{then}:", w.be(2)));
    steps.for_each(|(step, cited)| w.line(step + &cited));
}
