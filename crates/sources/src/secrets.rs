//! What is plainly a secret, and so is never stored.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;
use wherefore_schema::{Claim, Object, Relation};

/// Known by their shape alone.
const SHAPES: &[&str] = &[
    r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*-----|\z)",
    r"A[KS]IA[0-9A-Z]{16}",
    r"gh[pousr]_[A-Za-z0-9]{30,}",
    r"(?:github_pat_|glpat-|sk-ant-|sk-proj-|[sr]k_live_|pypi-AgE)[A-Za-z0-9_-]{20,}",
    r"xox[abeprs]-[0-9][A-Za-z0-9-]{10,}",
    r"npm_[A-Za-z0-9]{36}",
    r"AIza[A-Za-z0-9_-]{35}",
    r"eyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]{10,}",
    r"hooks\.slack\.com/services/[A-Za-z0-9/]{20,}",
];

/// Known by what stands before them. The group is the value, which may still be a stand-in.
const SETTINGS: &[&str] = &[
    r#"(?:SECRET|TOKEN|PASSWORD|PASSWD|_PASS|_PWD|_KEY|APIKEY)(?:_BASE)?=["']?([^\s"'`]{4,})"#,
    r#"(?:[Ss]ecret|SECRET|[Tt]oken|TOKEN|[Pp]assword|PASSWORD|(?:api|access|secret)_?[Kk]ey|_KEY)["']? ?[:=] ?["']?([A-Za-z0-9+/_=!@#%^&~-]{8,})"#,
    r"://[A-Za-z0-9_.%-]*:([^\s/@:]{3,})@",
    r"Bearer ([A-Za-z0-9._~+/=-]{20,})",
];

const MASK: &str = "[secret]";

static PATTERN: LazyLock<Regex> = LazyLock::new(|| crate::pattern(&[SHAPES, SETTINGS].concat().join("|")));

/// Where the secrets in `text` are, in order.
pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    if !PATTERN.is_match(text) {
        return Vec::new();
    }
    let secret = |found: regex::Captures<'_>| {
        let Some((group, value)) = (1..found.len()).find_map(|group| Some((group, found.get(group)?))) else {
            return Some(found.get(0)?.range());
        };
        // After a word that prose also uses, only something that isn't a word counts.
        let is_a_word = group == 2 && !value.as_str().contains(|c: char| c.is_ascii_digit());
        (!is_a_word && !is_stand_in(value.as_str())).then(|| value.range())
    };
    PATTERN.captures_iter(text).filter_map(secret).collect()
}

fn is_stand_in(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    value.starts_with(['$', '<', '{', '[', '(', '%', '*', '.'])
        || ["your", "xxx", "redacted", "changeme"].iter().any(|word| value.contains(word))
        || matches!(value.as_str(), "password" | "pass" | "secret" | "token" | "true" | "false")
}

/// What may be quoted of a text: its start, up to any secret, so that it stays verbatim.
pub fn cut_short(text: &str) -> &str {
    match find(text).first() {
        // The first characters of a token say only what kind it is.
        Some(secret) if secret.start == 0 => &text[..3],
        Some(secret) => &text[..secret.start],
        None => text,
    }
}

/// Where a quote that would start in mid-line at `start`, and lead up to `at`, may start. Cut off from the
/// `password:` before it, a secret would not be known for one.
pub(crate) fn safe_start(text: &str, start: usize, at: usize) -> usize {
    let context = text.floor_char_boundary(start.saturating_sub(200));
    find(&text[context..at]).last().map_or(start, |secret| start.max(context + secret.end))
}

/// The text between blank lines. A secret that runs over one is kept whole: its rest alone would not be known for one.
pub(crate) fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    let (secrets, mut start) = (find(text), 0);
    let ends = text.match_indices("\n\n").map(|(at, _)| at).chain([text.len()]);
    let ends = ends.filter(move |end| !secrets.iter().any(|secret| secret.contains(end)));
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// A file's text without its secrets. Each line keeps its number.
pub fn masked_lines(mut text: String) -> String {
    for secret in find(&text).into_iter().rev() {
        let breaks = "\n".repeat(text[secret.clone()].matches('\n').count());
        text.replace_range(secret, &format!("{MASK}{breaks}"));
    }
    text
}

/// Takes the secrets out of a claim.
pub(crate) fn scrub(claim: &mut Claim) {
    for evidence in &mut claim.evidence {
        evidence.quote.truncate(cut_short(&evidence.quote).len());
    }
    let is_packed = matches!(claim.relation, Relation::Rules | Relation::Contains | Relation::ChangeLog);
    if is_packed || claim.relation == Relation::WorkedOn {
        return;
    }
    if let Object::Value(value) = &mut claim.object {
        mask(value);
    }
    claim.details.values_mut().for_each(mask);
}

/// A passage is given its title and heading only after it has been scrubbed.
pub(crate) fn scrub_headings(claims: &mut [Claim]) {
    let passages = claims.iter_mut().filter(|claim| claim.relation == Relation::Says);
    passages.flat_map(|claim| claim.details.values_mut()).for_each(mask);
}

fn mask(text: &mut String) {
    for secret in find(text).into_iter().rev() {
        text.replace_range(secret, MASK);
    }
}
