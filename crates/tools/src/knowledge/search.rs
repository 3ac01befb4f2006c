//! `search`: documents, tickets and messages by their words, what they mention, author, channel or date.

use std::{cmp::Reverse, collections::BTreeMap};

use wherefore_schema::{Id, Kind, Relation, When, detail, text};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    graph::{Grouped, distinct},
    hits::{self, Hit},
    prose::{self, Terms},
    report::{self, WRITTEN, has_ended, has_standing},
    staleness::stale_among,
    untyped::{self, add_record, settled},
};
use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "search",
    description: "Finds documents, decisions, incidents, tickets, pull requests and messages by their words, by what \
        they mention, by author or by channel. What is outdated is marked.",
    answers: &["match"],
    forms: &[Form::new("search for {text}")],
    timing: Timing::Events,
    watched_details: &["status", "successor"],
    ..tool!(Args, run, untyped::search)
};

arguments! {
    struct Args {
        /// Words, all of which must be found.
        text: Option<String>,
        kind: Option<Kind>,
        /// Only what names or links to this entity.
        mentions: Option<String>,
        /// Only what this person wrote.
        author: Option<String>,
        /// Only messages in this channel.
        channel: Option<String>,
    }
}

/// With fewer matches than this, records that hold the words in different places are looked for too.
const FEW: usize = 5;
const RECORDS: &[Kind] = &[Kind::Decision, Kind::Document, Kind::Incident];
#[rustfmt::skip]
const LINKS: &[Relation] = &[
    Relation::Mentions, Relation::Affects, Relation::Documents, Relation::BasedOn, Relation::CausedBy,
    Relation::Closes, Relation::Reverts, Relation::Supersedes, Relation::Amends, Relation::Remediates,
];

/// A text that meets the conditions so far.
struct Match {
    entity: Entity,
    path: Vec<Edge>,
    /// The words to show, if a condition was about words.
    snippet: Option<Edge>,
}

type Condition = fn(&View, &Entity, &[Kind]) -> Result<Vec<Match>>;

impl From<Hit> for Match {
    fn from(hit: Hit) -> Match {
        Match { entity: hit.entity, path: Vec::new(), snippet: Some(hit.edge) }
    }
}

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let kinds = kinds(args)?;
    let mut subjects = Vec::new();
    let mut found =
        args.text.as_deref().map(|text| by_words(view, &Terms::asked("text", text)?, &kinds)).transpose()?;
    let conditions: [(_, &[Kind], Condition); 2] =
        [(&args.mentions, &[], by_mention), (&args.author, &[Kind::Person, Kind::Team], by_author)];
    for (name, of_kinds, select) in conditions {
        let Some(name) = name else { continue };
        let subject = match subject::find(view, name, of_kinds)? {
            Ok(subject) => subject,
            Err(refusal) => return Ok(vec![*refusal]),
        };
        found = Some(both(found, select(view, &subject.entity, &kinds)?));
        subjects.push(subject);
    }
    let mut found = match found {
        Some(found) => found,
        None if args.channel.is_some() || args.kind.is_some() || matches!(view.when(), When::During(_)) => {
            everything(view, &kinds)?
        }
        None => return Err(Error::BadArguments("search: give text, mentions, author, channel or kind".into())),
    };
    if let Some(channel) = args.channel.as_deref().map(text::key) {
        found.retain(|one| one.entity.detail(detail::CHANNEL).is_some_and(|name| text::key(name) == channel));
    }
    let mut finding = settled(report(view, found)?, args.focus.as_deref(), "match");
    for subject::Subject { entity, correction } in subjects {
        finding.subjects.push((&entity).into());
        finding.caveats.extend(correction);
    }
    Ok(vec![finding])
}

/// People call decision records and postmortems documents too.
fn kinds(args: &Args) -> Result<Vec<Kind>> {
    Ok(match args.kind {
        Some(kind) if !WRITTEN.contains(&kind) => {
            let kinds = WRITTEN.iter().map(|kind| kind.as_str()).collect::<Vec<_>>().join(", ");
            return Err(Error::BadArguments(format!("search: a {kind} is not a text; the kinds are {kinds}")));
        }
        _ if args.channel.is_some() => vec![Kind::Message],
        Some(Kind::Document) => RECORDS.to_vec(),
        Some(kind) => vec![kind],
        None => WRITTEN.to_vec(),
    })
}

fn by_words(view: &View, terms: &Terms, kinds: &[Kind]) -> Result<Vec<Match>> {
    let mut hits = hits::find(view, terms, kinds)?;
    let long: Vec<Kind> = kinds.iter().copied().filter(|kind| *kind != Kind::Message).collect();
    if hits.len() < FEW && terms.count() > 1 && !long.is_empty() {
        let mut scattered = hits::find_scattered(view, terms, &long)?;
        scattered.retain(|one| hits.iter().all(|hit| hit.entity.id != one.entity.id));
        hits.append(&mut scattered);
    }
    Ok(hits.into_iter().map(Match::from).collect())
}

fn by_mention(view: &View, entity: &Entity, kinds: &[Kind]) -> Result<Vec<Match>> {
    let mut edges = view.incoming(std::slice::from_ref(&entity.id), LINKS)?;
    edges.sort_by_key(|edge| Reverse(edge.grade));
    let mut found = linked(view, entity, edges, kinds)?;
    for sentence in hits::naming(view, entity, kinds)? {
        let entity = view.entity(&sentence.from)?;
        let one = found.entry(entity.id.clone()).or_insert(Match { entity, path: Vec::new(), snippet: None });
        one.snippet = Some(sentence);
    }
    Ok(latest_first(found))
}

fn by_author(view: &View, author: &Entity, kinds: &[Kind]) -> Result<Vec<Match>> {
    let edges = view.outgoing(std::slice::from_ref(&author.id), &[Relation::Authored])?;
    Ok(latest_first(linked(view, author, edges, kinds)?))
}

fn linked(view: &View, subject: &Entity, edges: Vec<Edge>, kinds: &[Kind]) -> Result<BTreeMap<Id, Match>> {
    let mut found = BTreeMap::new();
    for edge in edges {
        let entity = view.entity(edge.other(&subject.id))?;
        if kinds.contains(&entity.kind()) && entity.presence == Presence::Defined {
            found.entry(entity.id.clone()).or_insert(Match { entity, path: vec![edge], snippet: None });
        }
    }
    Ok(found)
}

fn everything(view: &View, kinds: &[Kind]) -> Result<Vec<Match>> {
    let entities = view.entities(&distinct(view.scan(&[Relation::Defined], kinds)?.iter().map(|edge| &edge.from)))?;
    let bare = |entity: Entity| (entity.id.clone(), Match { entity, path: Vec::new(), snippet: None });
    Ok(latest_first(entities.into_iter().map(bare).collect()))
}

fn latest_first(found: BTreeMap<Id, Match>) -> Vec<Match> {
    let mut found: Vec<Match> = found.into_values().collect();
    found.sort_by_cached_key(|one| Reverse(one.entity.began()));
    found
}

/// Those that meet one more condition, in the order that they had.
fn both(so_far: Option<Vec<Match>>, further: Vec<Match>) -> Vec<Match> {
    let Some(so_far) = so_far else { return further };
    let mut further: BTreeMap<Id, Match> = further.into_iter().map(|one| (one.entity.id.clone(), one)).collect();
    let join = |one: Match| {
        let other = further.remove(&one.entity.id)?;
        let path = if one.path.is_empty() { other.path } else { one.path };
        Some(Match { entity: one.entity, path, snippet: one.snippet.or(other.snippet) })
    };
    so_far.into_iter().filter_map(join).collect()
}

fn report(view: &View, mut found: Vec<Match>) -> Result<Finding> {
    let ids = |fits: fn(Kind) -> bool| distinct(found.iter().map(|one| &one.entity.id).filter(|id| fits(id.kind())));
    let (records, tickets) = (ids(has_standing), ids(|kind| matches!(kind, Kind::Ticket | Kind::PullRequest)));
    let (standings, stale) = (view.standing(&records)?, stale_among(view, &records)?);
    let attributes = Grouped::by_start(view.outgoing(&tickets, &[Relation::Attribute])?);
    let authors = Grouped::by_end(view.incoming(&ids(|kind| kind == Kind::Message), &[Relation::Authored])?);
    let is_outdated = |id: &Id| standings.get(id).is_some_and(has_ended);
    // What was replaced gives way to what replaced it, and otherwise keeps its rank.
    for place in (0..found.len()).rev() {
        let later = standings.get(&found[place].entity.id).map_or(&[][..], |standing| &standing.successors);
        let position = |id: &Id| found.iter().position(|one| one.entity.id == *id);
        if let Some(successor) = later.iter().filter_map(|next| position(&next.edge.from)).max().filter(|p| *p > place)
        {
            found[place..=successor].rotate_right(1);
        }
    }
    let mut finding = Finding::default();
    for Match { entity, path, snippet } in found {
        let is_message = entity.kind() == Kind::Message;
        let snippet = snippet.or_else(|| entity.definition().filter(|_| is_message || path.is_empty()));
        let words = snippet.as_ref().filter(|edge| is_message || edge.relation == Relation::Says).map(report::quote);
        let linking = || path.first()?.evidence().next().map(|evidence| prose::plain(&evidence.quote));
        let stale = stale.iter().find(|stale| stale.decision.id == entity.id);
        add_record(&mut finding, view, "match", &entity, path.iter().chain(&snippet), standings.get(&entity.id))
            .with("snippet", words.or_else(linking).unwrap_or_else(|| entity.name.clone()))
            .with("status", attributes.attribute(&entity.id, "status").map(Edge::text))
            .with("outdated", is_outdated(&entity.id).then_some(true))
            .with("stale", stale.map(|_| true))
            .with("channel", entity.detail(detail::CHANNEL))
            .with("author", report::names(view, authors.all(&entity.id))?.map(|names| names.join(", ")));
    }
    Ok(finding)
}
