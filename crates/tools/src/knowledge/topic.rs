//! Which decisions are about a topic, and which only name it.

use std::cmp::Reverse;

use wherefore_schema::{Kind, Relation, detail};
use wherefore_store::{Edge, Entity, Presence, View};

use super::{
    graph::Grouped,
    prose::{self, Stance, Terms, Words},
    report::has_role,
};
use crate::Result;

/// A record scores this much if its title or its decision is about the topic.
const ABOUT: usize = 40;
/// And this much if it decides the topic somewhere else, which counts only where no record does better.
const ELSEWHERE: usize = 20;

pub(super) struct OnTopic {
    pub decision: Entity,
    /// The title or sentence that ties it to the topic.
    pub edge: Edge,
    pub stance: Stance,
    /// Whether it decides something about the topic. If not, it is a lead.
    pub decides: bool,
    score: usize,
}

/// The decisions, of any status, that hold the terms close together, best first.
pub(super) fn decisions_on(view: &View, terms: &Terms) -> Result<Vec<OnTopic>> {
    let found = holding(view, terms)?;
    // "Stop using X" is about X, whichever verb the record has.
    let thing = Terms(terms.0.iter().skip_while(|term| prose::is_deciding_verb(term)).cloned().collect());
    let is_shorter = (1..terms.count()).contains(&thing.count());
    if is_shorter && !found.iter().any(|one| one.decides) { holding(view, &thing) } else { Ok(found) }
}

fn holding(view: &View, terms: &Terms) -> Result<Vec<OnTopic>> {
    let mut found: Vec<OnTopic> = Vec::new();
    for terms in terms.spellings() {
        let matches = Grouped::by_start(view.matching(&terms.0, &[Kind::Decision])?);
        let defined = view.entities(&matches.ids())?.into_iter().filter(|entity| entity.presence == Presence::Defined);
        found.extend(defined.filter_map(|entity| judge(&terms, &matches, entity)));
    }
    found.sort_by_cached_key(|one| (one.decision.id.clone(), Reverse(one.score)));
    found.dedup_by(|one, other| one.decision.id == other.decision.id);
    found.sort_by_cached_key(|one| (Reverse(one.score), Reverse(one.decision.began())));
    let enough = if found.first().is_some_and(|best| best.score >= ABOUT) { ABOUT } else { ELSEWHERE };
    found.iter_mut().for_each(|one| one.decides = one.score >= enough);
    Ok(found)
}

fn judge(terms: &Terms, matches: &Grouped, decision: Entity) -> Option<OnTopic> {
    let title = Words::of(&decision.name);
    let passages = prose::in_order(matches.of(&decision.id, Relation::Says));
    let in_body = passages.into_iter().flat_map(|passage| in_passage(terms, &title, passage));
    let in_body = in_body.min_by_key(|(score, ..)| Reverse(*score));
    let body_score = in_body.as_ref().map_or(0, |(score, ..)| *score);
    let in_title = matches.of(&decision.id, Relation::Defined).last().and_then(|edge| {
        let (score, stance) = in_title(terms, &Words::of(edge.text()))?;
        Some((score, stance, edge.clone()))
    });
    let in_body = in_body.map(|(score, stance, passage, range)| {
        (
            score,
            stance,
            prose::from_sentence(passage, &range, if passage.text()[range.clone()].ends_with(':') { 160 } else { 0 }),
        )
    });
    let (score, stance, edge) = match in_title {
        Some((score, stance, edge)) if score >= body_score => (score + body_score / 5, stance, edge),
        Some((title_score, ..)) if title_score >= ABOUT => {
            in_body.map(|(score, stance, edge)| (score + title_score / 5, stance, edge))?
        }
        _ => in_body?,
    };
    Some(OnTopic { decision, edge, stance, decides: false, score })
}

fn in_title(terms: &Terms, title: &Words) -> Option<(usize, Stance)> {
    let window = terms.window(title)?;
    let stance = prose::stance(title, window);
    // "X or Y" is a question, which the decision below it answers.
    let is_contest = ["vs", "versus", "or"].iter().any(|word| title.has(word)) && stance != Stance::Chooses;
    let score = match stance {
        _ if is_contest => return Some((5, Stance::Names)),
        Stance::PassesOver => return Some((10, stance)),
        Stance::GivesUp => return Some((ABOUT + 5, stance)),
        _ if window.others > 1 => 60,
        Stance::Chooses => 100,
        Stance::Rules | Stance::Names => 80,
    };
    let share = 15 * terms.count() / title.content().max(1);
    Some((score + share, if stance == Stance::Names { Stance::Rules } else { stance }))
}

type Scored<'e> = (usize, Stance, &'e Edge, std::ops::Range<usize>);

fn in_passage<'e>(terms: &Terms, title: &Words, passage: &'e Edge) -> Vec<Scored<'e>> {
    let heading = passage.detail(detail::SECTION).unwrap_or_default();
    let is_aside = prose::is_set_aside(heading);
    let is_decision = has_role(passage, "decision") && !is_aside;
    let is_neutral = passage.detail(detail::ROLE).is_none_or(|role| role == "rationale") && !is_aside;
    // The title or heading may supply some of the terms, though not all.
    let rest = terms.beyond(title).beyond(&Words::of(heading));
    let is_headed = is_decision && terms.close(&Words::of(heading)).is_some();
    let score = |range: std::ops::Range<usize>| {
        let words = Words::of(&passage.text()[range.clone()]);
        let Some(window) = terms.close(&words) else {
            let stance = rest.close(&words).map(|window| prose::stance(&words, window));
            let is_completed = is_decision && matches!(stance, Some(Stance::Chooses | Stance::Rules));
            return (is_completed || is_headed).then_some((ELSEWHERE, Stance::Rules, passage, range));
        };
        let stance = prose::stance(&words, window);
        let score = match stance {
            Stance::Chooses if is_decision => 90 - 5 * window.others.min(6),
            Stance::Rules if is_decision && window.others <= 1 => ABOUT + 10,
            Stance::GivesUp if is_decision => ABOUT,
            Stance::Chooses if is_neutral && prose::chooses(&words) => ELSEWHERE + 5,
            Stance::PassesOver => 8,
            _ if is_aside => return Some((6, Stance::PassesOver, passage, range)),
            _ if is_decision => 7,
            _ => 1 + usize::from(window.others == 0),
        };
        Some((
            score,
            if score < ELSEWHERE && stance != Stance::PassesOver { Stance::Names } else { stance },
            passage,
            range,
        ))
    };
    prose::sentences(passage.text()).into_iter().filter_map(score).collect()
}
