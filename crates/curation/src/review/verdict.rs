//! Confirming and rejecting. Nothing else makes a candidate a fact.

use std::slice::from_ref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_ask::{Options, Session};
use wherefore_schema::{
    Claim, Evidence, Id, Relation, Time,
    candidate::{self, Doubt, Side},
    detail,
};
use wherefore_store::View;
use wherefore_tools::{
    EntityRef,
    review::{self, Party, State},
};

use super::Candidate;
use crate::{
    Act, Action, Error, Result, Signature,
    acts::{Draft, credit},
    identity,
    naming::called,
};

/// What one record is recorded as doing to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// The other is no longer in force.
    Supersedes,
    /// The other stays in force, and is stale.
    Contradicts,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Confirmation {
    /// The side that is right. Of two records, the second by default. Of two owners, it must be given.
    #[serde(default)]
    pub keep: Option<Side>,
    /// Of two records: `contradicts` by default for a value, else `supersedes`.
    #[serde(default, rename = "as")]
    pub link: Option<Link>,
}

/// A verdict that has been recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    pub act: Act,
    pub candidate: Candidate,
    /// The decisions that are stale because of it.
    pub stale: Vec<EntityRef>,
}

pub fn confirm(session: &Session, id: &str, how: Confirmation, signature: &Signature) -> Result<Ruling> {
    let mut draft = Draft::begin(session, Action::Confirm, signature)?;
    let one = open(&draft.view, id)?;
    let grounds: Vec<Evidence> = one.definition.evidence().cloned().collect();
    let (keep, summary) = match (one.doubt, how) {
        (Doubt::Identity, Confirmation { keep: None, link: None }) => {
            identity::join(&mut draft, one.first.id(), one.second.id(), &grounds)?;
            (None, usual_effect(&one))
        }
        (Doubt::Extraction, Confirmation { keep: None, link: None }) => {
            crate::extraction::enter(&mut draft, &one, &grounds)?;
            (None, usual_effect(&one))
        }
        (Doubt::Extraction, _) => {
            return Err(Error::Invalid("what a model read is confirmed as it is; it takes no `keep` or `as`".into()));
        }
        (Doubt::Identity, _) => {
            return Err(Error::Invalid(
                "confirming two accounts makes them one person; it takes no `keep` or `as`".into(),
            ));
        }
        (Doubt::Owner, Confirmation { keep: Some(side), link: None }) => {
            let subject = one.subject.as_ref().map(called).unwrap_or_default();
            let [right, wrong] = in_order(&one, side).map(|party| called(&party.entity));
            (Some(side), format!("{subject} is owned by {right}, not by {wrong}"))
        }
        (Doubt::Owner, _) => {
            let [first, second] = in_order(&one, Side::First).map(|party| called(&party.entity));
            return Err(Error::Invalid(format!(
                "say only which owner is right: keep `first` for {first}, or `second` for {second}"
            )));
        }
        (_, Confirmation { keep, link }) => {
            let (side, link) = (keep.unwrap_or(Side::Second), link.unwrap_or(usual_link(&one)));
            // What made the pair a candidate may lie in a third source. The verdict holds for whoever sees the two.
            overrule(&mut draft, in_order(&one, side), link, &grounds_of_pair(&one))?;
            (Some(side), effect(in_order(&one, side), link))
        }
    };
    rule(session, draft, &one, State::Confirmed, keep, summary)
}

/// It stays rejected until one of its passages changes.
pub fn reject(session: &Session, id: &str, signature: &Signature) -> Result<Ruling> {
    let draft = Draft::begin(session, Action::Reject, signature)?;
    let one = open(&draft.view, id)?;
    rule(session, draft, &one, State::Rejected, None, format!("Rejected: {}", one.summary()))
}

fn open(view: &View, id: &str) -> Result<review::Candidate> {
    let one = super::find(view, id)?;
    let slug = one.id.slug();
    match (&one.verdict, one.state) {
        (Some(verdict), _) => Err(Error::Conflict(format!(
            "{slug} was already {} ({}); undo that to give another verdict",
            verdict.text(),
            credit(view, &verdict.parts[0])?
        ))),
        (None, State::Open) => Ok(one),
        (None, _) => Err(Error::Conflict(format!(
            "{slug} needs no verdict: another act has settled it; `wherefore review log` lists them"
        ))),
    }
}

/// The side that is right, then the other.
fn in_order(one: &review::Candidate, right: Side) -> [&Party; 2] {
    if right == Side::First { [&one.first, &one.second] } else { [&one.second, &one.first] }
}

/// A candidate quotes its two passages first.
fn grounds_of_pair(one: &review::Candidate) -> Vec<Evidence> {
    one.definition.parts[0].evidence.iter().take(2).cloned().collect()
}

fn usual_link(one: &review::Candidate) -> Link {
    if one.doubt == Doubt::Value { Link::Contradicts } else { Link::Supersedes }
}

fn effect([right, wrong]: [&Party; 2], link: Link) -> String {
    let verb = if link == Link::Supersedes { "supersedes" } else { "contradicts" };
    format!("{} {verb} {}", called(&right.entity), called(&wrong.entity))
}

pub(super) fn usual_effect(one: &review::Candidate) -> String {
    match one.doubt {
        Doubt::Identity => format!("{} and {} are one person", one.first.id(), one.second.id()),
        Doubt::Extraction => one.statement(),
        Doubt::Owner => "The owner that you keep is marked as the right one, until the files agree".into(),
        _ => effect(in_order(one, Side::Second), usual_link(one)),
    }
}

fn overrule(draft: &mut Draft, [right, wrong]: [&Party; 2], link: Link, grounds: &[Evidence]) -> Result<()> {
    let standing = draft.view.standing(&[right.entity.id.clone(), wrong.entity.id.clone()])?;
    if !standing[&right.entity.id].status.in_force() {
        return Err(Error::Conflict(format!(
            "{} is not in force, so it can't overrule another",
            called(&right.entity)
        )));
    }
    // An earlier record that prevails does so from today: the later one was in force until a person said otherwise.
    let is_earlier = right.entity.began().zip(wrong.entity.began()).is_some_and(|(right, wrong)| right < wrong);
    let from: Option<Time> = if is_earlier { Some(draft.view.now()) } else { standing[&right.entity.id].in_force_from };
    let relation = if link == Link::Supersedes { Relation::Supersedes } else { Relation::Contradicts };
    let claim = Claim::link(right.id(), relation, wrong.id(), draft.word("Confirmed"));
    let claim = draft.enter(claim, grounds).during(from, None);
    if let Some(date) = from.filter(|_| is_earlier) {
        claim.with(detail::DATE, date.to_string());
    }
    Ok(())
}

fn rule(
    session: &Session,
    mut draft: Draft,
    one: &review::Candidate,
    state: State,
    keep: Option<Side>,
    summary: String,
) -> Result<Ruling> {
    let before = stale(&draft.view)?;
    for fact in one.links.iter().chain(from_ref(&one.definition)).flat_map(|edge| &edge.parts) {
        draft.keep(fact);
    }
    let (now, Signature { by, why }) = (draft.view.now(), draft.signature.clone());
    let word = draft.word(if state == State::Confirmed { "Confirmed" } else { "Rejected" });
    let grounds: Vec<Evidence> = one.definition.evidence().cloned().collect();
    let verdict = draft.enter(Claim::value(&one.id, Relation::Attribute, state.as_str(), word), &grounds);
    verdict.during(Some(now), None).with(detail::NAME, candidate::VERDICT).with(candidate::BY, by);
    verdict.details.extend(why.map(|why| (candidate::WHY.into(), why)));
    verdict.details.extend(keep.map(|side| (candidate::KEEP.into(), side.to_string())));
    let about: Vec<&Id> = vec![&one.id, one.first.id(), one.second.id()];
    let about = about.into_iter().chain(one.subject.as_ref().map(|subject| &subject.id)).cloned().collect();
    let act = draft.commit(summary, about)?;

    let view = session.view(&Options { known_at: Some(format!("r{}", act.revision)), ..Options::default() })?;
    let candidate = super::shown(&view, &[&super::find(&view, one.id.as_str())?])?.remove(0);
    let stale = stale(&view)?.into_iter().filter(|now| before.iter().all(|then| then.id != now.id)).collect();
    Ok(Ruling { act, candidate, stale })
}

fn stale(view: &View) -> Result<Vec<EntityRef>> {
    Ok(wherefore_tools::stale_decisions(view)?.iter().map(|stale| (&stale.decision).into()).collect())
}
