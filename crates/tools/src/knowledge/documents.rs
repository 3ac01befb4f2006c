//! `documents`: the documents of something, and how far each can be trusted.

use std::{cmp::Reverse, collections::BTreeSet};

use wherefore_retrieval::{Passage, Place, Query, Search};
use wherefore_schema::{Id, Kind, Relation, Status, detail, passage::Genre, text};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    about::{leading_to, parts},
    graph::{Grouped, distinct},
    hits, passages,
    report::{self, LEAD, Record, Staleness, add_record, has_ended, has_standing},
    staleness::stale_among,
    upkeep::{Age, FRESH_DAYS, last_upkeep},
    wording::{self, MOST_LINES, facts_of},
};
use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "documents",
    description: "The runbooks and other documents of a service, project or team; or one document's age, status and \
        use.",
    answers: &[DOCUMENT.name],
    forms: &[
        Form::new("which documents does {subject} have"),
        Form::new("where is the runbook for {subject}").with(&[("type", "runbook")]),
    ],
    watched_details: fields![Record { status, successor }],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        /// A service, project or team, for its documents; or a document, for its state.
        subject: Names,
        /// Only this type: `runbook`, `policy`, `readme`.
        r#type: Option<String>,
    }
}

const DOCUMENT: Role<Document> = Role::new("document");
/// One of another type than was asked for.
const OTHER_DOCUMENT: Role<Document> = Role::new(LEAD.name);

details! {
    struct Document {
        record: Record,
        r#type: Option<String>,
        age: Age,
        unverified: bool,
        staleness: Staleness,
        cited_by: usize,
    }
}

const MOST_PASSAGES: usize = 40;
/// What somebody in a hurry wants first.
const TYPES: &[&str] = &["runbook", "readme", "policy", "guide", "design"];

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let wanted = args.r#type.as_deref().map(text::tokens);
    subject::each(view, &args.subject, &[], |entity| {
        let is_wanted = |document: &Entity| {
            let of_type = text::tokens(document.detail(detail::TYPE).unwrap_or_default());
            let title = text::tokens(&document.name);
            let fits = |wanted: &Vec<String>| *wanted == of_type || wanted.iter().all(|word| title.contains(word));
            document.id == entity.id || wanted.as_ref().is_none_or(fits)
        };
        let (mut found, others): (Vec<_>, Vec<_>) =
            of_subject(view, entity)?.into_iter().partition(|(d, _)| is_wanted(d));
        if found.is_empty() && wanted == Some(text::tokens("runbook")) && !has_standing(entity.kind()) {
            found = acting_as_runbooks(view, entity)?;
        }
        let mut finding = Finding::default();
        add_documents(&mut finding, view, DOCUMENT, found)?;
        if !finding.holds(DOCUMENT) {
            finding.gap(&entity.id, args.r#type.as_deref().unwrap_or("document"));
            add_documents(&mut finding, view, OTHER_DOCUMENT, others)?;
            hits::add_mentions(&mut finding, view, entity, &[Kind::Document])?;
        }
        Ok(finding.concluded(DOCUMENT))
    })
}

/// Pages on alerts or on troubleshooting that are the subject's own, or whose title or path names it.
fn acting_as_runbooks(view: &View, subject: &Entity) -> Result<Vec<(Entity, Vec<Edge>)>> {
    let (place, mut found) = (Place::of(view, subject)?, Vec::<(Entity, Vec<Edge>)>::new());
    let (name, signs) = (Query::new(&subject.name), Query::new("runbook playbook alerts troubleshooting"));
    let acts_as_one = |passage: &Passage| {
        let called = format!("{} {}", passage.title, passage.paths().next().unwrap_or_default());
        signs.found_in(&called) > 0 && (place.holds(passage) || place.is_named_in(&called))
    };
    for passage in Search::new(view, &name)?.keeping(&acts_as_one).best(&[Genre::Document], MOST_PASSAGES)? {
        if found.iter().all(|(known, _)| known.id != passage.edge.from) {
            found.push((view.entity(&passage.edge.from)?, vec![passages::cited(&passage)]));
        }
    }
    Ok(found)
}

fn of_subject(view: &View, subject: &Entity) -> Result<Vec<(Entity, Vec<Edge>)>> {
    let ids = std::slice::from_ref(&subject.id);
    if has_standing(subject.kind()) {
        let definition = subject.definition().filter(|_| subject.presence == Presence::Defined);
        return Ok(definition.map(|edge| (subject.clone(), vec![edge])).into_iter().collect());
    }
    let own = view.outgoing(ids, &[Relation::Owns, Relation::Authored, Relation::Mentions])?;
    let mut found = report::reached(view, &subject.id, own, Kind::Document)?;
    let about = leading_to(view, &parts(view, ids)?, &[Relation::Documents], Kind::Document)?;
    found.extend(about.into_iter().map(|(_, document, path)| (document, path)));
    let mut seen = BTreeSet::new();
    found.retain(|(document, _)| document.presence == Presence::Defined && seen.insert(document.id.clone()));
    Ok(found)
}

fn add_documents(
    finding: &mut Finding,
    view: &View,
    role: Role<Document>,
    mut found: Vec<(Entity, Vec<Edge>)>,
) -> Result<()> {
    let ids: Vec<Id> = distinct(found.iter().map(|(document, _)| &document.id));
    let (standings, stale) = (view.standing(&ids)?, stale_among(view, &ids)?);
    let upkeep = last_upkeep(view, &found.iter().map(|(document, _)| document).collect::<Vec<_>>())?;
    let citations = Grouped::by_end(view.incoming(&ids, &[Relation::BasedOn, Relation::Mentions])?);
    found.sort_by_cached_key(|(document, path)| {
        let of_type = TYPES.iter().position(|name| document.detail(detail::TYPE) == Some(name));
        let (grade, depth) = (path.last().map(|edge| edge.grade), document.path().map(|p| p.matches('/').count()));
        (has_ended(&standings[&document.id]), of_type.unwrap_or(TYPES.len()), Reverse(grade), depth)
    });
    for (document, path) in &found {
        let (last, cited) = (upkeep.get(&document.id), citations.all(&document.id));
        let age = last.map(|last| Age::of(view, last)).unwrap_or_default();
        let stale = stale.iter().find(|stale| stale.decision.id == document.id);
        add_record(finding, view, role, document, path, standings.get(&document.id), |record| Document {
            record,
            r#type: document.detail(detail::TYPE).map(Into::into),
            unverified: age.age.is_some_and(|days| days > FRESH_DAYS),
            age,
            staleness: Staleness::of(stale),
            cited_by: distinct(cited.iter().map(|edge| &edge.from)).len(),
        });
        let behind = last.map(|last| &last.edge).into_iter().chain(stale.iter().flat_map(|stale| &stale.path));
        finding.back(view, behind.chain(cited.iter().take(3)));
    }
    Ok(())
}

fn word(w: &Writer, finding: &Finding) {
    let (noun, total) = (finding.arguments::<Args>().r#type.unwrap_or("document".into()), w.total(finding, DOCUMENT));
    let subject = w.subject(finding);
    let own = finding.rows(DOCUMENT).find(|item| finding.subjects.iter().any(|subject| subject.id == item.entity.id));
    match own {
        Some(item) => state_of(w, &item),
        None if total == 0 => w.say(format!("No {noun} of {subject} is recorded{}.", w.then())),
        None => {
            let which = format!("{}{}", phrases::count(total, &noun), w.filter(finding));
            w.say(format!("{subject} {} {which}{}:", w.have(1), w.then()));
            w.lines(finding, DOCUMENT, MOST_LINES, |item| {
                let of_type = item.details.r#type.clone().filter(|of_type| *of_type != noun && of_type != "document");
                let aside =
                    phrases::aside([of_type, wording::state(w, item, &item.details.record), item.details.age.aside()]);
                let place = item.entity.path.as_ref().map(|path| format!(", at {path}")).unwrap_or_default();
                format!("{}{place}{aside}{}", phrases::name(&item.entity), w.cite_last(item))
            });
        }
    }
    wording::leads(w, finding, "These may help:");
}

/// Whether a document is accurate can't be known; how it stands and how old it is can.
fn state_of(w: &Writer, item: &Row<Document>) {
    let name = phrases::name(&item.entity);
    let ending = facts_of(w, &item.support, &[Relation::Supersedes, Relation::Status]);
    match wording::state(w, item, &item.details.record)
        .filter(|_| item.details.record.status.as_deref() != Some(Status::Unknown.as_str()))
    {
        Some(state) => w.say(format!(
            "{name} {} not in force{}: {state}.{}",
            w.be(1),
            w.then(),
            w.cite(ending.first().copied().or(item.path.last()))
        )),
        None => w.say(format!("Nothing is recorded as replacing {name}{}.{}", w.then(), w.cite_last(item))),
    }
    if let Some(staleness) = wording::staleness(w, &item.details.staleness, &item.entity) {
        w.say(format!(
            "But {staleness}.{}",
            w.cite(facts_of(w, &item.support, &[Relation::BasedOn, Relation::Supersedes]))
        ));
    }
    if let Some(touched) = item.details.age.aside() {
        let cited = w.cite(facts_of(w, &item.support, &[Relation::ChangeLog, Relation::Attribute, Relation::Defined]));
        let days =
            phrases::count(item.details.age.age.and_then(|days| usize::try_from(days).ok()).unwrap_or_default(), "day");
        let doubt = if item.details.unverified {
            format!(", so nobody is known to have checked it for {days}")
        } else {
            String::new()
        };
        w.say(format!("It {} {touched}{doubt}.{cited}", if touched.starts_with("last") { "was" } else { w.be(1) }));
    }
    if let citing @ 1.. = item.details.cited_by {
        let cited = w.cite(facts_of(w, &item.support, &[Relation::BasedOn, Relation::Mentions]));
        w.say(format!("{} {} it.{cited}", phrases::count(citing, "other text"), w.verb(citing, "cite")));
    }
}
