//! What people say around a question: "I'm new here", "For an audit:", "so that I can file a bug", "Be brief."

use super::{
    cue::Cue::*,
    lexicon::{self, is_participle},
    terms::{Term, any},
};

/// Setting a segment aside is likelier than reading it as part of the question.
const PREAMBLE: i32 = -1;
/// It is set aside only if it is neither part of the question nor a question of its own.
const LAST_RESORT: i32 = 13;

#[rustfmt::skip]
const STORY_OPENINGS: &[&str] = &[
    "everyone", "everybody", "someone", "somebody", "people", "for", "just", "as", "sorry", "out", "quick", "about", "so", "because", "got", "saw", "heard", "found", "new", "stuck", "need", "have", "going",
    "want", "gotta", "trying", "time", "context", "background", "asking", "ahead", "per", "before", "prior", "following",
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
    let is_personal = terms
        .iter()
        .find(|term| !term.has(And) && !term.is(&["but", "so"]))
        .is_some_and(|first| first.is(&["i", "we"]));
    // "I want to learn from the past" asks for nothing yet.
    let is_a_wish = terms.windows(3).take(2).any(|run| {
        run[0].has(Request)
            && run[1].is(&["to"])
            && !run[2].is(&["know", "see", "find", "get", "list", "identify", "understand"])
            && run[2].subject.is_none()
            && terms.last().is_some_and(|last| last.is(&[".", ","]))
            && !any(terms, &[What, Who, Whether])
    });
    opening(terms).is_some_and(|term| match () {
        _ if is_a_wish
            || (term.is_auxiliary() && terms.len() <= 3 && terms.iter().any(Term::is_unknown))
            || (terms[0].is(&["to"]) && !term.has_any(&[What, Who, Whose])) =>
        {
            false
        }
        _ if term.has(Request) => {
            !term.first().ends_with("ing") && !is_participle(term.first()) && !term.is(&["got", "found", "saw"])
        }
        // "And are owned by Atlas" goes on with the question before.
        _ if term.is_auxiliary()
            && terms[0].has(And)
            && terms.iter().all(|term| term.subject.is_none() && !term.has_any(&[It, Me]) || term.has(OwnTeam))
            && terms.iter().all(|term| !term.is(&["there"])) =>
        {
            false
        }

        _ if is_personal || term.holds(&["to"]) && term.plain.len() == 2 => false,
        _ if term.is(&["everyone", "everybody", "someone", "somebody"]) => false,
        _ if term.is(&["where"]) => terms.iter().take(3).any(Term::is_auxiliary),
        _ => term.has_any(&[What, Who, Whose, Why, When, Count]) || term.is_auxiliary(),
    })
}

/// Whether the terms only say who asks what follows: "The auditor would like to know", "I have forgotten".
pub fn reports(terms: &[Term], rest: &[Term]) -> bool {
    let Some((next, verb)) =
        rest.first().zip(terms.iter().rposition(|term| !term.has(Me) && !term.is(&["about", "for", "exactly", "of"])))
    else {
        return false;
    };
    let is_telling = terms[verb].subject.is_none()
        && (lexicon::cues(terms[verb].last()).contains(&Telling) || terms[verb].last() == "out");
    let is_embedded = next.has_any(&[What, Who, Whose, Why, When, Count, Whether])
        || next.is(&["if", "how", "where"])
        || (next.is(&["we"]) && terms.iter().any(Term::is_unknown));
    let is_telling = is_telling || (next.has(Whether) && next.plain.len() > 1);
    let is_plain = |term: &Term| term.subject.is_none() && !(term.is_unknown() && term.first().contains('-'));
    let is_wanted = verb > 0
        && (next.is(&["the", "a", "an", "all", "our", "every"]) || next.subject.is_some())
        && terms.iter().all(is_plain)
        && terms.iter().any(Term::is_unknown);
    let asks = terms
        .iter()
        .any(|term| term.has(Why) || term.first() == "how" || term.is(&["who", "whom", "whose", "which", "what"]));
    !asks && ((is_telling && (is_embedded || is_wanted)) || (is_embedded && terms[verb].is(&["so", "but"])))
}

/// What it costs to set a segment aside, given the terms after it. `None` if that could change what is asked.
pub fn cost(terms: &[Term], rest: &[Term], is_leading: bool) -> Option<i32> {
    let Some(first) = terms.iter().find(|term| !term.has(And) && !term.is_punctuation()) else { return Some(0) };
    let is_named = terms.iter().any(|term| term.subject.is_some());
    let is_asked = opens_a_question(terms);
    if is_leading && is_a_condition(terms, rest) {
        return None;
    }
    let is_known = terms.len() > 2
        && terms[0].is(&["i", "we"])
        && terms[1].is(&["know", "see", "understand"])
        && any(rest, &[What, Who, Why, Whose]);
    if is_known || reports(terms, rest) {
        return Some(PREAMBLE);
    }
    if terms.iter().all(|term| term.is_idle() || term.subject.is_some() || (term.has(If) && !is_named))
        && !(is_named && is_asked)
    {
        return Some(if is_leading && !is_named { PREAMBLE } else { i32::from(is_named) });
    }
    let ends = |marks: &[&str]| terms.last().is_some_and(|last| last.is(marks));
    let is_personal = terms.iter().any(|term| term.has(Me) || term.holds(&["i", "we", "me", "my", "our"]));
    let is_label = is_leading && !is_named && ends(&[":", "-"]);
    let sets_a_condition = any(terms, &[OtherTeam, OwnTeam, Outside, Except, Tier, Unowned]);
    let asks = any(terms, &[Why, Whether])
        || terms.iter().any(|term| term.has(Count) && term.first() == "how")
        || terms.iter().any(|term| term.has_any(&[Who, Whose, What]) && term.is(&["who", "whom", "whose", "which"]));
    if !is_named && !asks && !sets_a_condition && !ends(&["?"]) && is_instruction(terms) {
        return Some(LAST_RESORT);
    }
    let narrows = first.has_any(&[Except, Outside])
        || (first.is(&["only", "not", "without", "including", "counting"])
            && !rest.first().is_some_and(|next| next.is(&["but"])));
    let supposes = first.has(If) && (is_named || !is_personal) && !is_label;
    // "Before the reorg" would date a question about the past; "before the meeting" only leads to one about now.
    let is_past = rest.iter().any(|term| term.is(&["was", "were", "did", "had", "owned", "used"]))
        && !any(rest, &[Now])
        && rest.iter().all(|term| term.period.is_none());
    let is_dating = is_past
        && !terms.get(1).is_some_and(|next| next.first().ends_with("ing"))
        && (first.has_any(&[Before, After, During, Former]) || first.is(&["in", "on", "at", "since", "back", "until"]));
    if (narrows && !first.holds(&["sure"]) && !(is_leading && is_named && first.is(&["not"])))
        || supposes
        || (is_asked && !is_label)
        || (is_dating && !is_personal && (ends(&[","]) || (is_label && first.has_any(&[Before, After, During]))))
    {
        return None;
    }
    let is_statement = terms.iter().skip(1).any(|term| term.is_auxiliary() || (term.is(&["'s"]) && !is_named));
    // "Standing decisions" and "affected services" tell no story.
    let is_verb = (first.first().ends_with("ing") || is_participle(first.first()))
        && ((is_leading && !is_named && opens_a_question(rest))
            || terms.iter().any(|term| term.is_unknown() || (term.has(Glue) && !term.is_punctuation())));
    let is_story = is_personal
        || (is_leading && first.is(&["to"]) && !is_named && !asks)
        || is_verb
        || STORY_OPENINGS.contains(&first.first());
    if !is_leading
        && terms.iter().any(Term::is_unknown)
        && lexicon::clarifies(&terms.iter().flat_map(|term| &term.plain).map(String::as_str).collect::<Vec<_>>())
    {
        return None;
    }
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
        _ if is_named
            && terms.iter().take_while(|term| term.subject.is_none()).any(|term| term.has(Request))
            && !is_story =>
        {
            None
        }
        _ if is_named
            && !is_closed
            && !opens_a_question(rest)
            && !any(&rest[..rest.len().min(3)], &[Me, Request])
            && !rest.iter().take(4).any(|term| term.holds(&["know", "want", "need", "have", "idea", "clue"])) =>
        {
            None
        }
        _ if is_story || is_statement || is_label => Some(if is_named && !is_story { 1 } else { PREAMBLE }),
        _ if !is_named && ends(&[".", ";", "!"]) => Some(PREAMBLE),
        _ if is_closed && !first.has(About) && (opens_a_question(rest) || !ends(&[","])) => Some(LAST_RESORT),
        _ => None,
    }
}

/// "Former owners only", "I don't want indirect ones": a lead-in that does nothing but narrow the question.
fn is_a_condition(terms: &[Term], rest: &[Term]) -> bool {
    let is_former = |term: &Term| term.is(&["former", "formerly", "previous", "previously", "historically"]);
    let is_scope =
        |term: &Term| term.has_any(&[Direct, Transitive, Departed, Deprecated, Superseded]) && !term.is_idle();
    let is_narrowed = (terms.iter().any(is_former) && !any(rest, &[Former, Before, Ever]))
        || (terms.iter().any(is_scope) && terms.iter().any(|term| term.has(Not) || term.is(&["no", "only"])));
    let says_no_more = |term: &Term| {
        term.is_idle() || term.kind().is_some() || is_scope(term) || term.has_any(&[Former, Own, Single, Not, No])
    };
    is_narrowed && terms.iter().all(says_no_more) && rest.iter().all(|term| term.period.is_none())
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
        "null",
        "empty",
        "answer",
        "response",
        "quotes",
        "dates",
        "reasoning",
        "prose",
        "paragraph",
    ];
    let opens = terms
        .iter()
        .find(|term| !term.is(&["please", "and", "but"]))
        .is_some_and(|first| INSTRUCTIONS.contains(&first.first()));
    opens
        && terms.iter().any(|term| term.holds(FORMS))
        && !any(terms, &[Own, Former, Ask, OnCall, Know, Depend, Fail, Decision, Incident])
}
