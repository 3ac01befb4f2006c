//! A report for a terminal, a pull request's comment, or a GitHub Actions log. Names and paths stay text in each.

use wherefore_ask::wording::phrases;

use super::{Bearing, Report, Violation};

/// JSON holds them all.
const MOST_LISTED: usize = 25;
const MOST_REASONS: usize = 3;

impl Violation {
    fn place(&self) -> String {
        self.line.map_or_else(|| self.path.clone(), |line| format!("{}:{line}", self.path))
    }
}

impl Report {
    fn verdict(&self) -> String {
        let files = phrases::count(self.files_changed, "file");
        match self.violations.len() {
            0 => format!("No problems in the {files} changed since {}.", self.base),
            count => format!("{} in the {files} changed since {}.", phrases::count(count, "problem"), self.base),
        }
    }

    /// The headings that have something under them.
    fn sections(&self) -> Vec<(&'static str, Vec<String>)> {
        let entry = |one: &Bearing| {
            let more = one.reasons.len().saturating_sub(MOST_REASONS);
            let reasons =
                one.reasons.iter().take(MOST_REASONS).cloned().chain((more > 0).then(|| format!("{more} more")));
            format!("{} ({})", phrases::name(&one.entity), reasons.collect::<Vec<_>>().join("; "))
        };
        let mut sections: Vec<(_, Vec<String>)> = vec![
            ("Services changed", self.services.iter().map(phrases::name).collect()),
            ("Decisions in force", self.decisions.iter().map(entry).collect()),
            ("Dependents", self.dependents.iter().map(entry).collect()),
            ("Reviewers", self.reviewers.iter().map(entry).collect()),
            ("Drift", self.drift.iter().map(entry).collect()),
            ("Notes", self.caveats.clone()),
        ];
        sections.retain(|(_, entries)| !entries.is_empty());
        for (_, entries) in sections.iter_mut().filter(|(_, entries)| entries.len() > MOST_LISTED) {
            let more = entries.split_off(MOST_LISTED).len();
            entries.push(format!("and {more} more"));
        }
        sections
    }
}

/// On one line, with nothing that a terminal obeys.
fn line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), " ")
}

pub fn text(report: &Report) -> String {
    // This may be a CI log too, where `::` at the start of a line and `##[` anywhere are commands.
    let line = |text: &str| line(text).replace("##[", "## [").replace("##vso[", "## vso[");
    let mut lines: Vec<String> = Vec::new();
    for violation in &report.violations {
        lines.push(line(&format!("error[{}] {}: {}", violation.rule.as_str(), violation.place(), violation.message)));
    }
    lines.push(line(&report.verdict()));
    for (heading, entries) in report.sections() {
        lines.push(format!("\n{heading}"));
        lines.extend(entries.iter().map(|entry| format!("  - {}", line(entry))));
    }
    lines.join("\n")
}

pub fn markdown(report: &Report) -> String {
    let outcome = if report.passed { "passed" } else { "failed" };
    let mut lines = vec![format!("### Wherefore check {outcome}\n\n{}", inert(&report.verdict()))];
    lines.extend((!report.passed).then(String::new));
    for violation in &report.violations {
        lines.push(format!(
            "- **{}** {}: {}",
            violation.rule.as_str(),
            inert(&violation.place()),
            inert(&violation.message)
        ));
    }
    for (heading, entries) in report.sections() {
        lines.push(format!("\n#### {heading}\n"));
        lines.extend(entries.iter().map(|entry| format!("- {}", inert(entry))));
    }
    lines.join("\n")
}

/// No markup, and no link or mention either: forges find those after unescaping, so a word joiner breaks them.
fn inert(text: &str) -> String {
    let mut out = String::new();
    for c in line(text).trim().chars() {
        match c {
            '@' | '#' => out.extend(['\\', c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '!' | '$' => out.extend(['\\', c]),
            '-' | '+' | '=' | '.' | ')' if out.chars().all(|c| c.is_ascii_digit()) => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out.replace("://", ":\u{2060}//").replace("www.", "www\u{2060}.")
}

/// Workflow commands, which GitHub shows on the lines of a pull request.
pub fn github(report: &Report) -> String {
    let data = |text: &str| line(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut lines = Vec::new();
    for Violation { path, line, rule, message, .. } in &report.violations {
        let line = line.map(|line| format!(",line={line}")).unwrap_or_default();
        lines.push(format!("::error file={}{line},title={}::{}", property(path), rule.as_str(), data(message)));
    }
    for (heading, entries) in report.sections() {
        let entries: Vec<String> = entries.iter().map(|entry| data(entry)).collect();
        lines.push(format!("::notice title={heading}::{}", entries.join("%0A")));
    }
    lines.push(format!("::notice title=Wherefore check::{}", data(&report.verdict())));
    lines.join("\n")
}
