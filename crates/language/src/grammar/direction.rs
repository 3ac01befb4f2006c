//! Which way a relation is asked about: what X depends on, or what depends on X.
//!
//! A verb or noun with a direction is turned into the noun for what is wanted, by where the subject stands and by voice.

use std::ops::Range;

use crate::{
    cue::Cue::{self, *},
    lexicon::is_participle,
    terms::Term,
};

/// What is wanted when the subject does it, and when it is done to the subject.
const VERBS: &[(Cue, Cue, Cue)] = &[
    (Depend, Dependency, Dependent),
    (Serve, Dependent, Dependency),
    (Manage, Report, Manager),
    (ReportTo, Manager, Report),
    (Supersede, Predecessor, Successor),
    (Precede, Successor, Predecessor),
];
const OPPOSITES: &[(Cue, Cue)] = &[(Dependency, Dependent), (Manager, Report), (Successor, Predecessor)];
const BE: &[&str] = &["is", "are", "was", "were", "be", "been", "being", "'s", "get", "gets", "got", "getting"];

pub fn opposite(cue: Cue) -> Option<Cue> {
    OPPOSITES.iter().find_map(|(one, other)| (cue == *one).then_some(*other).or((cue == *other).then_some(*one)))
}

pub fn is_verb(term: &Term) -> bool {
    VERBS.iter().any(|(verb, ..)| term.has(*verb))
}

/// A term's cues, with those that have a direction as they point from the subject at `anchor`.
pub fn senses(terms: &[Term], at: usize, anchor: &Range<usize>) -> Vec<Cue> {
    let mut senses = Vec::new();
    for cue in terms[at].cues.iter().copied() {
        senses.push(match opposite(cue) {
            Some(turned) if is_turned(terms, at, anchor) => turned,
            _ => cue,
        });
        if let Some((_, done_by, done_to)) = VERBS.iter().find(|(verb, ..)| cue == *verb) {
            senses.push(if is_agent(terms, at, anchor) { *done_by } else { *done_to });
        }
    }
    senses
}

/// Whether the subject is what does the verb at `at`.
pub fn is_agent(terms: &[Term], at: usize, anchor: &Range<usize>) -> bool {
    // In "in place of which record did A come", the object has come forward with the verb.
    let has_its_object = terms.get(at + 1).is_some_and(|next| next.is(&["which", "what", "whom"]))
        && terms[..at].iter().all(|term| !term.has_any(&[What, Who]) && term.kind().is_none());
    // In "what did we replace with A", the object is the "what".
    let is_ours = anchor.start > at + 1
        && at > 0
        && terms[at - 1].is(&["we", "i"])
        && terms[0].has(What)
        && terms[at + 1..anchor.start]
            .iter()
            .any(|term| term.is(&["with", "when", "by", "to", "for"]) || term.holds(&["order"]));
    // In "to whom is reporting A", the object came first.
    let is_inverted = anchor.start > at
        && terms[at + 1..anchor.start].iter().all(|term| term.has_any(&[Both, Direct]))
        && !matches!(terms[at].last(), "to" | "on" | "upon" | "of" | "by")
        && has_fronted_object(&terms[..at]);
    (anchor.start < at || has_its_object || is_ours || is_inverted) != is_passive(terms, at, anchor)
}

/// "On which services ...", "to whom ...".
pub fn has_fronted_object(terms: &[Term]) -> bool {
    let opens = |at: usize| at == 0 || terms[at - 1].is_punctuation();
    let is_fronted =
        |at: usize| terms[at].is(&["to", "on", "upon", "of", "from"]) && terms[at + 1].has_any(&[Who, What]);
    (0..terms.len().saturating_sub(1)).any(|at| opens(at) && is_fronted(at))
}

fn is_aside(term: &Term) -> bool {
    term.period.is_some()
        || term.has_any(&[Now, Direct, Transitive, Former, Ever, Both, Not, Recent])
        || term.first().ends_with("ly")
        || term.is(&["all", "also", "then", "since", "later", "on", "upon", "or", "and", ","])
}

fn is_passive(terms: &[Term], at: usize, anchor: &Range<usize>) -> bool {
    let verb = &terms[at];
    let next = terms[at + 1..].iter().find(|term| !is_aside(term));
    if verb.holds(&["place", "instead", "lieu"]) && verb.last() == "of" && !verb.holds(&["taken"]) {
        return false;
    }
    if verb.holds(&["by", "favour", "favor"]) || next.is_some_and(|next| next.first() == "by") {
        return true;
    }
    if !verb.plain.iter().any(|word| is_participle(word)) {
        return false;
    }
    let is_fronted = |pair: &[Term]| pair[0].is(&["by"]) && pair[1].has_any(&[What, Who, Count]);
    let mut before = (0..at).rev().filter(|n| !anchor.contains(n) && !is_aside(&terms[*n])).map(|n| &terms[n]);
    let previous = before.find(|term| !term.is(&["the"]) && term.subject.is_none());
    let follows_be = previous.is_some_and(|term| BE.contains(&term.last())) || BE.contains(&verb.first());
    if anchor.start > at {
        let leads_on = next.is_some_and(|next| {
            next.subject.is_none() && matches!(next.first(), "for" | "to" | "in" | "with" | "when")
        });
        return leads_on && (follows_be || previous.is_some_and(|term| term.kind().is_some()));
    }
    // "ADR 3 superseded?" asks for nothing that could be the verb's object.
    let has_object = next.is_some_and(|next| {
        next.has_any(&[What, Former, Predecessor])
            || next.is(&["something", "anything", "a", "an", "another", "some", "one", "the"])
            || next.kind().is_some()
            || next.has(No)
            || next.subject.is_some()
    }) || terms[..anchor.start]
        .iter()
        .any(|term| term.has_any(&[What, Who, Count]) || term.kind().is_some() || term.first().starts_with("any"));
    follows_be
        || terms[..at].windows(2).any(is_fronted)
        || (!has_object && verb.has(Supersede))
        || terms[..at].last().is_some_and(|term| term.has(Not))
}

/// "X's manager" and "the manager of X" are not; "whose manager is X" and "has X as a dependency" are.
fn is_turned(terms: &[Term], at: usize, anchor: &Range<usize>) -> bool {
    let next = terms.get(at + 1);
    if terms[at].has(Dependency) && next.is_some_and(|next| next.is(&["on", "upon"])) {
        let object = terms[at + 2..].iter().position(|term| !term.is(&["the"])).map(|n| n + at + 2);
        return object.is_some_and(|object| anchor.contains(&object) || terms[object].has_any(&[It, They]));
    }
    if anchor.start > at {
        return terms[at.saturating_sub(2)..at].iter().any(|term| term.has(Whose))
            || terms[at..anchor.start].iter().any(|term| term.is(&["include", "includes", "contain", "contains"]));
    }
    let between = &terms[anchor.end.min(at)..at];
    let is_possessed = between.first().is_some_and(|term| term.is(&["'s", "has", "have", "had"]));
    let has_article = between.iter().any(|term| term.is(&["the", "a", "an"]));
    let dangles = next.is_some_and(|next| next.is(&["of", "for", "to"])) || terms[0].is(&["of", "for", "to"]);
    let is_listed = between.iter().any(|term| term.is(&["as", "in", "among", "under"]))
        && terms[..anchor.start].iter().any(|term| term.has_any(&[What, Who, Count]) || term.kind().is_some())
        && (anchor.start == 0 || !terms[anchor.start - 1].is(&["does", "do", "did"]));
    !is_possessed && (is_listed || (has_article && dangles))
}

/// Whether a noun is the subject's own, as in "X's manager": a second word for the relation is then a second hop.
pub fn is_attached(terms: &[Term], at: usize, anchor: &Range<usize>) -> bool {
    match anchor.start < at {
        true => terms[anchor.end.min(at)..at].iter().all(|term| term.is(&["'s"]) || term.has_any(&[Direct, Now])),
        false => terms[at + 1].is(&["of"]),
    }
}
