//! What a sync found and what it had trouble with.

use std::collections::BTreeMap;

use wherefore_schema::Kind;
use wherefore_sync::{Report, SourceReport};

use super::{counted, style};

const MOST_SOURCES: usize = 25;
const MOST_PROBLEMS: usize = 10;

/// `12 services, 3 decisions, 1,200 commits`.
pub fn holdings(counts: &BTreeMap<Kind, usize>, commits: usize) -> String {
    let kinds = counts.iter().filter(|(kind, _)| !matches!(kind, Kind::Repository | Kind::File));
    let noun = |kind: Kind| if kind == Kind::Area { "ownership rule".into() } else { kind.as_str().replace('_', " ") };
    let parts: Vec<String> = kinds
        .map(|(kind, count)| counted(*count, &noun(*kind)))
        .chain((commits > 0).then(|| counted(commits, "commit")))
        .collect();
    if parts.is_empty() { "defines nothing".into() } else { parts.join(", ") }
}

pub fn render(report: &Report, seconds: f64, coverage: Vec<String>, questions: &[String]) -> String {
    let (added, retracted) = (report.facts_added, report.facts_retracted);
    let change = match (added, retracted) {
        (0, 0) => "no fact added or retracted".into(),
        (_, 0) => format!("{} added", counted(added, "fact")),
        _ => format!("{} added, {} retracted", counted(added, "fact"), counted(retracted, "fact")),
    };
    // The folder that only holds checkouts is not worth a line.
    let has_content =
        |source: &&SourceReport| !source.counts.is_empty() || source.files_read > 0 || report.sources.len() == 1;
    let read: Vec<&SourceReport> =
        report.sources.iter().filter(|source| source.error.is_none()).filter(has_content).collect();
    let heading = format!("Synced {} in {seconds:.1} s", counted(read.len(), "source"));
    let place = style::line(&format!("(workspace {}, revision {}): {change}.", report.workspace, report.revision));
    let mut lines = vec![format!("{} {place}", style::strong(&heading))];
    let width = read.iter().take(MOST_SOURCES).map(|source| source.name.chars().count()).max().unwrap_or(0);
    for source in read.iter().take(MOST_SOURCES) {
        lines.push(style::line(&format!("  {:width$}  {}", source.name, holdings(&source.counts, source.commits))));
    }
    if read.len() > MOST_SOURCES {
        lines.push(format!("  and {} more; `wherefore sources` lists them", read.len() - MOST_SOURCES));
    }
    let by_source = |said: &dyn Fn(&SourceReport) -> Vec<String>| -> Vec<String> {
        report
            .sources
            .iter()
            .flat_map(|source| said(source).into_iter().map(|line| format!("{}: {line}", source.name)))
            .collect()
    };
    let retired = report.retired.iter().map(|(name, why)| format!("{name}: no longer a source, since {why}"));
    let notes = retired.chain(by_source(&|source| source.remarks.clone())).collect();
    lines.extend(listed(style::faint("Note"), notes, "--json"));
    let problems = by_source(&|source| source.problems.iter().map(ToString::to_string).collect());
    lines.extend(listed(style::warning(&counted(problems.len(), "problem")), problems, "`wherefore sources problems`"));
    lines.extend(listed(style::strong("Coverage"), coverage, ""));
    lines.extend(listed(
        style::strong("Try"),
        questions.iter().map(|question| format!("wherefore ask {}", quoted(question))).collect(),
        "",
    ));
    lines.join("\n")
}

fn listed(heading: String, items: Vec<String>, where_else: &str) -> Vec<String> {
    let shown = items.iter().take(MOST_PROBLEMS).map(|item| format!("  {}", style::line(item)));
    let more = (items.len() > MOST_PROBLEMS)
        .then(|| format!("  and {} more; {where_else} lists them", items.len() - MOST_PROBLEMS));
    (!items.is_empty()).then(|| format!("\n{heading}")).into_iter().chain(shown).chain(more).collect()
}

/// Safe to paste into a shell, whatever a source has called things.
fn quoted(text: &str) -> String {
    match text.contains(['"', '$', '`', '\\', '!']) {
        true => format!("'{}'", text.replace('\'', r"'\''")),
        false => format!("\"{text}\""),
    }
}
