//! The words in which prose may state a relation. A word that is neither here nor in the notes fails a sentence.

use wherefore_schema::Kind;

pub const SAYS: &str = "SAYS";

/// A relation, and its verbs from `from` to `to`: present forms, then `/`, then past ones. The first of each is the
/// one that notes use.
const FORWARD: &[(&str, &str)] = &[
    ("OWNS", "owns, own / owned"),
    (
        "DEPENDS_ON",
        "depends on, depend on, relies on, rely on, needs, need, requires, require / depended on, relied on, needed, required",
    ),
    ("USES", "uses, use / used"),
    ("REPORTS_TO", "reports to, report to / reported to"),
    ("WORKED_ON", "/ worked on, committed to, contributed to"),
    ("DECIDED", "/ decided"),
    ("AUTHORED", "/ wrote, authored, written"),
    ("SUPERSEDES", "supersedes, replaces / superseded, replaced"),
    ("AMENDS", "amends / amended"),
    ("CONTRADICTS", "contradicts / contradicted"),
    ("BASED_ON", "rests on, rest on / rested on"),
    ("AFFECTS", "concerns, affects, concern, affect / affected, concerned, involved"),
    ("RESOLVED", "/ resolved, fixed"),
    ("DOCUMENTS", "documents / documented"),
    ("MENTIONS", "mentions, mention / mentioned"),
    ("CLOSES", "closes / closed"),
    ("REVERTS", "reverts / reverted"),
    ("REVIEWED", "/ reviewed"),
    (SAYS, "says, states, reads / said, stated"),
];
const BACKWARD: &[(&str, &str)] = &[("CAUSED_BY", "/ caused"), ("REPORTS_TO", "manages, manage / managed")];

/// Phrases that take their tense from "is" or "was", with whether the subject is `from`.
const AFTER_BE: &[(&str, bool, &str)] = &[
    ("OWNS", true, "responsible for"),
    ("OWNS", false, "owned by"),
    ("DEPENDS_ON", true, "dependent on"),
    ("DEPENDS_ON", false, "needed by, required by, depended on by, relied on by"),
    ("USES", false, "used by"),
    ("MEMBER_OF", true, "member of, members of"),
    ("PART_OF", true, "part of"),
    ("REPORTS_TO", false, "managed by"),
    ("ON_CALL_FOR", true, "on call for, on-call for"),
    ("WORKED_ON", false, "worked on by"),
    ("DECIDED", false, "decided by"),
    ("AUTHORED", false, "written by, authored by"),
    ("SUPERSEDES", false, "superseded by, replaced by"),
    ("AMENDS", false, "amended by"),
    ("CONTRADICTS", false, "contradicted by"),
    ("BASED_ON", true, "based on"),
    ("AFFECTS", false, "affected by, involved in"),
    ("CAUSED_BY", true, "caused by"),
    ("RESOLVED", false, "resolved by, fixed by"),
    ("CLOSES", false, "closed by"),
    ("REVERTS", false, "reverted by"),
    ("REVIEWED", false, "reviewed by"),
    ("ASSIGNED_TO", true, "assigned to"),
];

/// "A is the NOUN of B", with whether A is `from`. Most are roles too.
const NOUNS: &[(&str, &str, bool)] = &[
    ("owner", "OWNS", true),
    ("dependent", "DEPENDS_ON", true),
    ("dependency", "DEPENDS_ON", false),
    ("member", "MEMBER_OF", true),
    ("manager", "REPORTS_TO", false),
    ("decider", "DECIDED", true),
    ("author", "AUTHORED", true),
    ("successor", "SUPERSEDES", true),
    ("predecessor", "SUPERSEDES", false),
    ("basis", "BASED_ON", false),
    ("cause", "CAUSED_BY", false),
    ("resolver", "RESOLVED", true),
];

/// Relations that end. For the others, tense says nothing.
pub fn is_state(key: &str) -> bool {
    let is_role = key.starts_with(char::is_lowercase);
    is_role || matches!(key, "OWNS" | "DEPENDS_ON" | "USES" | "MEMBER_OF" | "PART_OF" | "REPORTS_TO" | "ON_CALL_FOR")
}

/// Whether a detail of this name repeats a link.
pub fn is_relation(label: &str) -> bool {
    matches!(label, "on call" | "team" | "for" | "since" | "relation") || nouns().any(|(noun, ..)| noun == label)
}

/// Whether a value is a piece of a sentence, such as "owns" or "is a member".
pub fn is_verb(words: &str) -> bool {
    ["is ", "was ", "has "].iter().any(|start| words.starts_with(start)) || verbs().any(|(form, _)| form == words)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub key: String,
    pub is_forward: bool,
    /// `None` if it takes its tense from a word before it.
    pub is_past: Option<bool>,
}

fn forms(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split(',').map(str::trim).filter(|form| !form.is_empty())
}

pub fn verbs() -> impl Iterator<Item = (&'static str, Phrase)> {
    let phrase = |key: &str, is_forward, is_past| Phrase { key: key.into(), is_forward, is_past };
    let directed = FORWARD.iter().map(|entry| (entry, true)).chain(BACKWARD.iter().map(|entry| (entry, false)));
    let tensed = directed.flat_map(move |((key, both), is_forward)| {
        let (present, past) = both.split_once('/').unwrap_or((both, ""));
        let all = forms(present).map(|form| (form, false)).chain(forms(past).map(|form| (form, true)));
        all.map(move |(form, is_past)| (form, phrase(key, is_forward, Some(is_past))))
    });
    let untensed = AFTER_BE
        .iter()
        .flat_map(move |(key, is_forward, list)| forms(list).map(move |form| (form, phrase(key, *is_forward, None))));
    tensed.chain(untensed)
}

pub fn nouns() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    NOUNS.iter().copied()
}

/// How a note words a relation.
pub fn verb_for(key: &str, is_past: bool) -> Option<String> {
    let fitting: Vec<_> = verbs().filter(|(_, phrase)| phrase.key == key && phrase.is_forward).collect();
    let is_past = is_past || key == "CAUSED_BY";
    let (form, phrase) = fitting.iter().find(|(_, phrase)| phrase.is_past == Some(is_past)).or(fitting.first())?;
    let (be, article) = (if is_past { "was" } else { "is" }, if key == "MEMBER_OF" { "a " } else { "" });
    Some(if phrase.is_past.is_none() { format!("{be} {article}{form}") } else { (*form).into() })
}

/// The verb for several subjects, if the checker knows one.
pub fn plural(verb: String) -> String {
    let (first, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
    let rest = rest.replace(" a member", " members");
    match first {
        "is" => format!("are{rest}"),
        "was" => format!("were{rest}"),
        _ => Some(format!("{}{rest}", first.trim_end_matches('s'))).filter(|form| is_verb(form)).unwrap_or(verb),
    }
}

/// The relation that a tool's role stands for, and whether the result is its `from`. Other roles are their own.
pub fn of_role(tool: &str, role: &str, subject: Kind) -> (String, bool) {
    let is_code = matches!(subject, Kind::Service | Kind::Repository | Kind::Project);
    let role = role.trim_start_matches("formerly_").trim_start_matches("former_");
    let (key, is_forward) = match (tool, role) {
        (_, "owned") => ("OWNS", false),
        (_, "on_call") => ("ON_CALL_FOR", true),
        (_, "on_call_for") => ("ON_CALL_FOR", false),
        ("experts", "expert") | ("bus_factor", "author") => ("WORKED_ON", true),
        (_, "worked_on") => ("WORKED_ON", false),
        ("members", "team") => ("MEMBER_OF", false),
        (_, "report") => ("REPORTS_TO", true),
        ("incidents", "incident") if is_code => ("AFFECTS", true),
        ("impact", "affected") => return ("affected service".into(), true),
        (_, "affected") if !is_code => ("AFFECTS", false),
        _ => match nouns().find(|(noun, ..)| *noun == role) {
            Some((_, key, is_forward)) => (key, is_forward),
            None => return (role.replace('_', " "), true),
        },
    };
    (key.into(), is_forward)
}
