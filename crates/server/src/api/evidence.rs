//! A fact's quotes in their context. The caller names a fact, never a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_schema::{Evidence, Relation, text};
use wherefore_tools::{Cited, find_cited};

use super::nodes::known;
use crate::{Code, Result, route::Call};

const LINES_AROUND: usize = 6;
const LONGEST_LINE: usize = 2_000;
const PROSE: [&str; 8] = ["md", "markdown", "mdx", "rst", "txt", "adoc", "asciidoc", "org"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhichFact {
    /// The fact's id.
    fact: String,
    /// The fact's `from`.
    from: String,
    /// The fact's `relation`.
    relation: Relation,
    /// As for the answer that cited it.
    as_of: Option<String>,
    known_at: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Quoted {
    /// For a sentence that an answer quotes, its whole passage.
    fact: Cited,
    /// One for each of the fact's `evidence`; null where there is only the quote.
    excerpts: Vec<Option<Excerpt>>,
}

#[derive(Serialize, JsonSchema)]
struct Excerpt {
    /// The number of the first of `lines`.
    first_line: usize,
    lines: Vec<String>,
    /// The numbers of the first and last line of the quote.
    quote_from: usize,
    quote_to: usize,
}

pub fn get(call: &Call, which: WhichFact) -> Result<Quoted> {
    let view = call.visit.view(which.as_of.clone(), which.known_at.clone())?;
    let unknown = || Code::NotFound.says("there is no such fact; give its id, `from` and `relation` from an answer");
    let id = which.fact.parse().map_err(|_| unknown())?;
    let edge = find_cited(&view, id, &known(&view, &which.from)?.id, which.relation)?.ok_or_else(unknown)?;
    let (_, fact) = wherefore_ask::cite(&view, [&edge])?.pop_first().ok_or_else(unknown)?;
    let sources = view.sources()?;
    let mut excerpts = Vec::new();
    for evidence in &fact.evidence {
        let source = sources.iter().find(|source| source.name == evidence.source).filter(|_| is_showable(evidence));
        let file = source.map(|s| wherefore_sync::cited_text(&*call.visit.workspace, view.revision(), s, evidence));
        excerpts.push(file.transpose()?.flatten().and_then(|file| excerpt(&file, evidence)));
    }
    Ok(Quoted { fact, excerpts })
}

/// Tables and deployment files hold salaries and passwords beside what was read from them, so only their quotes show.
fn is_showable(evidence: &Evidence) -> bool {
    let name = evidence.path.as_deref().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let is_prose = name.rsplit_once('.').is_some_and(|(_, ending)| PROSE.contains(&&*ending.to_lowercase()));
    evidence.line.is_some() && (is_prose || name.ends_with("OWNERS") || name.starts_with("catalog-info."))
}

/// `None` unless the file still has the quote on its line.
fn excerpt(file: &str, evidence: &Evidence) -> Option<Excerpt> {
    let lines: Vec<&str> = file.lines().collect();
    let (start, opening) = ((evidence.line? as usize).checked_sub(1)?, evidence.quote.lines().next()?.trim());
    lines.get(start).filter(|line| line.contains(opening))?;
    let end = (start + evidence.quote.lines().count()).min(lines.len());
    let first = start.saturating_sub(LINES_AROUND);
    let shown = lines[first..(end + LINES_AROUND).min(lines.len())].iter();
    let lines = shown.map(|line| text::clip(line, LONGEST_LINE).into()).collect();
    Some(Excerpt { first_line: first + 1, lines, quote_from: start + 1, quote_to: end })
}
