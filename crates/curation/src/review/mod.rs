//! The queue of candidates, and verdicts on them.

mod annotation;
mod verdict;

pub use annotation::{Annotated, Annotation, Opinion, annotate};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use verdict::{Confirmation, Link, Ruling, confirm, reject};
use wherefore_ask::{Options, Session};
pub use wherefore_schema::candidate::{Doubt, Side};
use wherefore_schema::{Evidence, Id, Revision, Time, candidate, text};
use wherefore_store::View;
pub use wherefore_tools::review::State;
use wherefore_tools::{EntityRef, review};

use crate::{Error, Result, naming};

/// Something that may be wrong, with the two passages that suggest it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReviewCandidate")]
pub struct Candidate {
    /// It stays the same until one of the passages changes.
    pub id: Id,
    pub kind: Doubt,
    pub state: State,
    pub summary: String,
    /// What confirming it records, unless the reviewer chooses otherwise.
    pub if_confirmed: String,
    /// The service that both sides speak of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<EntityRef>,
    /// Of two records, the earlier.
    pub first: Passage,
    pub second: Passage,
    /// When a sync first proposed it.
    pub found_at: Time,
    /// Whether the sources still say this. One with a verdict is kept when they don't.
    pub current: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub annotation: Option<Annotation>,
}

/// One side of a candidate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Passage {
    pub entity: EntityRef,
    /// A record's date.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// The act that gave it.
    pub revision: Revision,
    pub by: String,
    pub at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// The side that is right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep: Option<Side>,
}

/// Which candidates to list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "QueueFilter")]
pub struct Filter {
    /// `open` by default.
    pub state: Option<State>,
    /// Candidates in every state.
    pub all: Option<bool>,
    pub kind: Option<Doubt>,
    /// The name or id of a record, service, team or person.
    pub subject: Option<String>,
    /// 200 by default, 0 for all.
    pub limit: Option<usize>,
    pub offset: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Queue {
    pub candidates: Vec<Candidate>,
    /// How many there are, before any limit.
    pub total: usize,
}

pub fn queue(session: &Session, filter: &Filter) -> Result<Queue> {
    let view = session.view(&Options::default())?;
    let mut found = match &filter.subject {
        Some(name) => review::concerning(&view, &[naming::find(&view, name, &[])?.id])?,
        None => review::candidates(&view)?,
    };
    let state = filter.state.or((filter.all != Some(true)).then_some(State::Open));
    found.retain(|one| state.is_none_or(|state| one.state == state) && filter.kind.is_none_or(|k| one.doubt == k));
    let limit = Some(filter.limit.unwrap_or(Options::DEFAULT_LIMIT)).filter(|limit| *limit > 0).unwrap_or(usize::MAX);
    let page: Vec<_> = found.iter().skip(filter.offset.unwrap_or(0)).take(limit).collect();
    Ok(Queue { candidates: shown(&view, &page)?, total: found.len() })
}

/// One candidate in any state, by its id, with or without `candidate:`.
pub fn show(session: &Session, id: &str) -> Result<Candidate> {
    let view = session.view(&Options::default())?;
    Ok(shown(&view, &[&find(&view, id)?])?.remove(0))
}

fn find(view: &View, id: &str) -> Result<review::Candidate> {
    let slug = id.trim().trim_start_matches("candidate:");
    review::candidates(view)?.into_iter().find(|one| one.id.slug() == slug).ok_or_else(|| {
        Error::NotFound(format!(
            "there is no candidate {:?}, or its passages have changed; `wherefore review` lists those that wait",
            text::excerpt(id, 80)
        ))
    })
}

fn shown(view: &View, found: &[&review::Candidate]) -> Result<Vec<Candidate>> {
    let times = view.revision_times(found.iter().map(|one| one.definition.first_recorded()))?;
    let sources = view.sources()?;
    let passage = |party: &review::Party, doubt: Doubt| {
        let mut evidence = party.passage().clone();
        if let Some(source) = sources.iter().find(|source| source.key == evidence.source) {
            let url = || source.url(evidence.commit.as_ref()?, evidence.path.as_deref(), evidence.line);
            evidence.url = evidence.url.clone().or_else(url);
            evidence.source.clone_from(&source.name);
        }
        let date =
            party.entity.began().filter(|_| !matches!(doubt, Doubt::Owner | Doubt::Identity | Doubt::Extraction));
        // What a model proposes may have no name yet but the one that it was proposed under.
        let mut entity = EntityRef::from(&party.entity);
        if doubt == Doubt::Extraction && party.entity.definition().is_none() {
            entity.name = party.says().into();
        }
        Passage { entity, date: date.map(Time::date), evidence }
    };
    let show = |one: &&review::Candidate| Candidate {
        id: one.id.clone(),
        kind: one.doubt,
        state: one.state,
        summary: one.summary(),
        if_confirmed: verdict::usual_effect(one),
        subject: one.subject.as_ref().map(Into::into),
        first: passage(&one.first, one.doubt),
        second: passage(&one.second, one.doubt),
        found_at: times[&one.definition.first_recorded()],
        current: one.is_current(),
        annotation: one.opinion.as_ref().and_then(Annotation::of),
        verdict: one.verdict.as_ref().map(|edge| Verdict {
            revision: edge.first_recorded(),
            by: edge.detail(candidate::BY).unwrap_or_default().into(),
            at: edge.valid.from,
            why: edge.detail(candidate::WHY).map(Into::into),
            keep: one.kept(),
        }),
    };
    Ok(found.iter().map(show).collect())
}
