//! `why`: who decided or wrote something, when, on what, and where the idea started.

mod wording;

use wherefore_schema::{Kind, Relation, Status, Time, detail};
use wherefore_store::{Direction, Edge, Entity, Presence, Standing, View};

use super::{
    graph::{at_end, distinct},
    origin::origin_of,
    prose::in_order,
    rationale::Reasons,
    records,
    report::{self, Record, add_party, add_record, has_standing},
};
use crate::{args::Topic, prelude::*};

pub const TOOL: Tool = Tool {
    name: "why",
    description: "Who decided or wrote a record, when, why, what it rests on, and the message or ticket where the \
        idea started.",
    answers: &[
        DECIDER.name,
        AUTHOR.name,
        BASIS.name,
        AFFECTED.name,
        ORIGIN.name,
        ORIGINATOR.name,
        DATE.name,
        RATIONALE.name,
        QUOTE.name,
    ],
    forms: &[Form::new("who decided {subject}"), Form::new("why was {subject} decided").focus(RATIONALE.name)],
    watched_details: fields![Person { departed }, Record { status, successor }, Origin { quote }],
    watched_values: &[DATE.name, STATUS.name],
    ..tool!(Topic, run, wording::word)
};

const DECIDER: Role<Person> = Role::new("decider");
const AUTHOR: Role<Person> = Role::new("author");
const LEAD: Role<Person> = Role::new("lead");
const ORIGINATOR: Role<Person> = Role::new("originator");
const BASIS: Role<Record> = Role::new("basis");
const AFFECTED: Role = Role::new("affected");
const ORIGIN: Role<Origin> = Role::new("origin");
const QUOTE: Value<Quote> = Value::new("quote");
const RATIONALE: Value<Quote> = Value::new("rationale");
const CONTEXT: Value<Quote> = Value::new("context");
const STATUS: Value<Status> = Value::new("status");
const IN_FORCE_FROM: Value<Day> = Value::new("in_force_from");

pub(super) const DATE: Value<Day> = Value::new("date");
pub(super) const DATE_INFERRED: Value<bool> = Value::new("date_inferred");

details! {
    struct Person {
        departed: bool,
        /// They only committed it; it names no author.
        committer: bool,
    }

    struct Origin {
        date: Option<Day>,
        channel: Option<String>,
        quote: Option<Quote>,
    }
}

const RELATIONS: &[Relation] = &[Relation::BasedOn, Relation::Affects, Relation::Dated, Relation::Says];

fn run(view: &View, args: &Topic) -> Result<Vec<Finding>> {
    let view = &at_end(view);
    records::each(view, args, |record| explain(view, record, args.focus()))
}

fn explain(view: &View, record: &Entity, focus: Option<Name>) -> Result<Finding> {
    let (ids, is_decision) = (std::slice::from_ref(&record.id), record.kind() == Kind::Decision);
    // Only a decision is decided; of anything else, one wants to know who wrote it.
    let focus = focus.unwrap_or(if is_decision { DECIDER.any() } else { AUTHOR.any() });
    let mut finding = Finding::about(std::slice::from_ref(record));
    let facts = view.outgoing(ids, RELATIONS)?;
    let bases = facts.iter().filter(|edge| edge.relation == Relation::BasedOn).filter_map(Edge::to);
    let standings = view.standing(&distinct(bases.chain(ids).filter(|id| has_standing(id.kind()))))?;

    add_people(&mut finding, view, record, focus)?;
    for edge in in_order(facts.iter().filter(|edge| edge.relation == Relation::BasedOn)) {
        let basis = view.entity(edge.other(&record.id))?;
        let standing = standings.get(&basis.id).filter(|standing| standing.status != Status::Unknown);
        add_record(&mut finding, view, BASIS, &basis, [edge], standing, |record| record);
    }
    for edge in facts.iter().filter(|edge| edge.relation == Relation::Affects) {
        finding.add(view, AFFECTED, &view.entity(edge.other(&record.id))?, [edge]);
    }
    let standing = standings.get(&record.id);
    let date = set_date(&mut finding, view, record, &facts);
    if let Some(standing) = standing.filter(|_| record.presence == Presence::Defined) {
        set_standing(&mut finding, view, standing, date);
    }
    let reasons = Reasons::of(&facts, None);
    let quotes = [(QUOTE, &reasons.decided), (RATIONALE, &reasons.rationale), (CONTEXT, &reasons.context)];
    for (name, edge) in quotes.into_iter().filter(|(name, _)| is_decision || focus.is(*name)) {
        finding.put(name, edge.as_ref().map(report::quoted));
        edge.iter().for_each(|edge| finding.rest_on(view, edge));
    }
    if is_decision || focus.is_any(&[ORIGIN.any(), ORIGINATOR.any()]) {
        let by = [date, standing.and_then(|standing| standing.in_force_from)].into_iter().flatten().max();
        add_origin(&mut finding, view, record, by)?;
    }
    // A record that gives its background and no reason as such has said all that it will.
    let focus = if focus.is_any(&[RATIONALE.any(), QUOTE.any()]) && !finding.holds(focus) && finding.holds(CONTEXT) {
        CONTEXT.any()
    } else {
        focus
    };
    if !finding.holds(focus) {
        finding.gap(&record.id, focus.as_str());
    }
    if is_decision && !finding.holds(DECIDER) {
        finding.gap(&record.id, "decider");
    }
    Ok(finding.concluded(focus))
}

fn add_people(finding: &mut Finding, view: &View, record: &Entity, focus: Name) -> Result<()> {
    let edges =
        view.around(std::slice::from_ref(&record.id), Direction::In, &[Relation::Decided, Relation::Authored])?;
    let is_committer = |edge: &Edge| edge.parts.iter().all(|part| part.detail(detail::ROLE) == Some("committer"));
    let (deciders, mut authors): (Vec<&Edge>, Vec<&Edge>) =
        in_order(edges.iter()).into_iter().partition(|edge| edge.relation == Relation::Decided);
    if !authors.iter().all(|edge| is_committer(edge)) {
        authors.retain(|edge| !is_committer(edge));
    }
    let leads = if deciders.is_empty() && focus.is(DECIDER) { &authors[..] } else { &[] };
    for (role, edges) in [(DECIDER, &deciders[..]), (AUTHOR, &authors[..]), (LEAD, leads)] {
        for edge in edges {
            add_party(finding, view, role, &view.entity(&edge.from)?, [*edge], |departed| Person {
                departed,
                committer: role != DECIDER && is_committer(edge),
            });
        }
    }
    Ok(())
}

/// The date that it gives itself, else when it first appears.
pub(super) fn set_date(finding: &mut Finding, view: &View, entity: &Entity, facts: &[Edge]) -> Option<Time> {
    let dated = facts.iter().filter(|edge| edge.relation == Relation::Dated && edge.from == entity.id);
    let stated = dated.filter_map(|edge| Some((edge.text().parse::<Time>().ok()?, edge.clone()))).min_by_key(|d| d.0);
    let is_stated = stated.is_some() || entity.kind() == Kind::Message;
    let (date, edge) = stated.or_else(|| entity.began().zip(entity.definition()))?;
    finding.put(DATE, Day(date));
    finding.rest_on(view, &edge);
    if !is_stated {
        finding.put(DATE_INFERRED, true);
    }
    Some(date)
}

fn set_standing(finding: &mut Finding, view: &View, standing: &Standing, date: Option<Time>) {
    finding.put(STATUS, standing.status);
    for edge in standing.stated.iter().chain(standing.successors.iter().map(|next| &next.edge)) {
        finding.rest_on(view, edge);
    }
    if let Some(from) = standing.in_force_from.filter(|from| date.is_none_or(|date| from.days_since(date) > 0)) {
        finding.put(IN_FORCE_FROM, Day(from));
    }
}

fn add_origin(finding: &mut Finding, view: &View, record: &Entity, by: Option<Time>) -> Result<()> {
    let Some((origin, path)) = origin_of(view, &record.id, by)? else { return Ok(()) };
    let words = origin.definition().filter(|_| origin.kind() == Kind::Message);
    finding.add(view, ORIGIN, &origin, path.iter().chain(&words)).with(Origin {
        date: origin.began().map(Day),
        channel: origin.detail(detail::CHANNEL).map(Into::into),
        quote: words.as_ref().map(report::quoted),
    });
    for edge in view.incoming(std::slice::from_ref(&origin.id), &[Relation::Authored])? {
        add_party(finding, view, ORIGINATOR, &view.entity(&edge.from)?, path.iter().chain([&edge]), |departed| {
            Person { departed, committer: false }
        });
    }
    Ok(())
}
