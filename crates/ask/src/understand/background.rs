//! What people say around a question: "I'm new here", "For an audit:", "so that I can file a bug", "Be brief."

use super::{
    cue::Cue::*,
    lexicon::is_participle,
    terms::{Term, any},
};

/// Setting a segment aside is likelier than reading it as part of the question.
const PREAMBLE: i32 = -1;
/// It is set aside only if it is neither part of the question nor a question of its own.
const LAST_RESORT: i32 = 13;

#[rustfmt::skip]
const STORY_OPENINGS: &[&str] = &[
    "for", "just", "as", "sorry", "out", "quick", "about", "so", "because", "got", "saw", "heard", "found", "new", "stuck", "need", "have", "going",
    "want", "gotta", "trying", "time", "context", "background", "asking", "ahead", "per",
];
#[rustfmt::skip]
const INSTRUCTIONS: &[&str] = &[
    "return", "respond", "answer", "reply", "include", "cite", "be", "keep", "format", "output", "provide", "give", "use", "do", "no", "one", "names",
    "name", "only", "just", "sort", "order", "quote", "link", "show", "list", "add", "state", "say", "make", "a", "short", "brief",
];

fn opening(terms: &[Term]) -> Option<&Term> {
    terms.iter().find(|term| {
        !term.has(And)
            && !term.is(&["also", "then", "so", "now", "just", "please", "but", "by", "to", "of", "in", "i", "we"])
    })
}

pub fn opens_a_question(terms: &[Term]) -> bool {
    let is_personal = terms.first().is_some_and(|first| first.is(&["i", "we"]));
    opening(terms).is_some_and(|term| match () {
        _ if term.has(Request) => {
            !term.first().ends_with("ing") && !is_participle(term.first()) && !term.is(&["got", "found", "saw"])
        }
        _ if is_personal || term.holds(&["to"]) && term.plain.len() == 2 => false,
        _ => term.has_any(&[What, Who, Whose, Why, When, Count]) || term.is_auxiliary(),
    })
}

/// What it costs to set a segment aside, given the terms after it. `None` if that could change what is asked.
pub fn cost(terms: &[Term], rest: &[Term], is_leading: bool) -> Option<i32> {
    let Some(first) = terms.iter().find(|term| !term.has(And) && !term.is_punctuation()) else { return Some(0) };
    let is_named = terms.iter().any(|term| term.subject.is_some());
    let is_asked = opens_a_question(terms);
    if terms.iter().all(|term| term.is_idle() || term.subject.is_some() || (term.has(If) && !is_named))
        && !(is_named && is_asked)
    {
        return Some(if is_leading && !is_named { PREAMBLE } else { i32::from(is_named) });
    }
    let ends = |marks: &[&str]| terms.last().is_some_and(|last| last.is(marks));
    let is_personal = terms.iter().any(|term| term.has(Me) || term.holds(&["i", "we", "me", "my", "our"]));
    let is_label = is_leading && !is_named && ends(&[":", "-"]);
    let sets_a_condition = any(terms, &[OtherTeam, OwnTeam, Outside, Except, Tier, Unowned]);
    let asks =
        any(terms, &[Why, Count, Whether]) || terms.iter().any(|term| term.is(&["who", "whom", "whose", "which"]));
    if !is_named && !asks && !sets_a_condition && !ends(&["?"]) && is_instruction(terms) {
        return Some(LAST_RESORT);
    }
    let narrows = first.has_any(&[Except, Outside]) || first.is(&["only", "not", "without", "including", "counting"]);
    let supposes = first.has(If) && (is_named || !is_personal) && !is_label;
    let is_dating =
        first.has_any(&[Before, After, During, Former]) || first.is(&["in", "on", "at", "since", "back", "until"]);
    if (narrows && !first.holds(&["sure"]))
        || supposes
        || (is_asked && !is_label)
        || (is_dating && !is_personal && ends(&[","]))
    {
        return None;
    }
    let is_statement = terms.iter().skip(1).any(|term| term.is_auxiliary() || (term.is(&["'s"]) && !is_named));
    let is_story = is_personal
        || first.first().ends_with("ing")
        || is_participle(first.first())
        || STORY_OPENINGS.contains(&first.first());
    if !is_leading {
        let is_remark = (is_story || is_statement)
            && !terms[0].has(And)
            && !asks
            && !sets_a_condition
            && (is_personal || !ends(&["?"]));
        let is_reason = !is_named && !any(terms, &[Direct, Transitive, Former, Ever, Most, Request]);
        return is_remark.then_some(if is_reason && is_story { PREAMBLE } else { LAST_RESORT });
    }
    let is_closed = terms.last().is_some_and(Term::is_punctuation);
    match () {
        _ if (asks && !is_label && (is_named || !is_closed)) || (ends(&["?"]) && !is_personal) => None,
        // "I am wondering about the owner of A" is the question itself.
        _ if is_named && any(terms, &[Request]) && !is_story => None,
        _ if is_story || is_statement || is_label => Some(if is_named && !is_story { 1 } else { PREAMBLE }),
        _ if !is_named && ends(&[".", ";", "!"]) => Some(PREAMBLE),
        _ if is_closed && !first.has(About) && (opens_a_question(rest) || !ends(&[","])) => Some(LAST_RESORT),
        _ => None,
    }
}

/// How the answer should look, which is settled already.
fn is_instruction(terms: &[Term]) -> bool {
    const FORMS: &[&str] = &[
        "name",
        "names",
        "id",
        "ids",
        "json",
        "yaml",
        "csv",
        "markdown",
        "table",
        "bullet",
        "bullets",
        "sentence",
        "sentences",
        "line",
        "word",
        "words",
        "concise",
        "brief",
        "short",
        "sources",
        "source",
        "citations",
        "evidence",
        "links",
        "format",
        "guess",
        "speculate",
        "explanation",
        "yes",
        "array",
        "string",
        "units",
        "unit",
        "integer",
        "number",
        "fine",
        "enough",
    ];
    let opens = terms
        .iter()
        .find(|term| !term.is(&["please", "and", "but"]))
        .is_some_and(|first| INSTRUCTIONS.contains(&first.first()));
    opens
        && terms.iter().any(|term| term.holds(FORMS))
        && !any(terms, &[Own, Former, Ask, OnCall, Know, Depend, Fail, Decision, Incident])
}
