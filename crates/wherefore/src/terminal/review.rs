//! Candidates, tickets and the audit trail.

use wherefore_ask::wording::phrases;
use wherefore_curation::{
    Act,
    remediation::Ticket,
    review::{Annotated, Annotation, Candidate, Doubt, Filter, Passage, Queue, State},
};
use wherefore_schema::text;

use super::{counted, style, table};

pub fn queue(queue: &Queue, filter: &Filter) -> String {
    let is_waiting = filter.all != Some(true) && filter.state.is_none_or(|state| state == State::Open);
    if queue.total == 0 {
        return if is_waiting { "Nothing waits for review." } else { "No candidate fits." }.into();
    }
    let width = queue.candidates.iter().map(|one| one.id.slug().len()).max().unwrap_or_default();
    let line = |one: &Candidate| {
        let state = if is_waiting { String::new() } else { format!("{:9}  ", one.state.as_str()) };
        let opinion = one.annotation.as_ref().map(|note| format!(" [model: {}]", note.opinion.as_str()));
        let summary = style::line(&one.summary) + &style::faint(&opinion.unwrap_or_default());
        format!("{}  {state}{summary}\n", style::strong(&format!("{:width$}", one.id.slug())))
    };
    let shown = queue.candidates.len();
    let part =
        if shown < queue.total { format!("; these are {shown}, and --limit 0 shows all") } else { String::new() };
    let ending = format!("{}{part}. `wherefore review show ID` quotes both sides.", counted(queue.total, "candidate"));
    queue.candidates.iter().map(line).collect::<String>() + &style::faint(&ending)
}

pub fn candidate(one: &Candidate) -> String {
    let slug = one.id.slug();
    let heading = format!("{} ({}, found on {})", style::strong(slug), one.state.as_str(), one.found_at.date());
    let mut parts = vec![
        format!("{heading}\n{}.", style::line(&one.summary)),
        passage("first", &one.first),
        passage("second", &one.second),
    ];
    // One quote speaks of both ends.
    parts.truncate(if one.kind == Doubt::Extraction { 2 } else { 3 });
    if let Some(Annotation { model, opinion, reason }) = &one.annotation {
        let reason = reason.as_ref().map_or(".".into(), |reason| format!(": {reason}"));
        parts.push(style::line(&format!(
            "The unchecked opinion of the model {model} is \"{}\"{reason}",
            opinion.as_str()
        )));
    }
    if let Some(verdict) = &one.verdict {
        let keep = verdict.keep.map(|side| format!(", keeping the {side}")).unwrap_or_default();
        let why = verdict.why.as_ref().map_or(".".into(), |why| format!(": {why}"));
        let (state, on) = (phrases::capitalised(one.state.as_str()), verdict.at.date());
        parts.push(style::line(&format!("{state} by {} on {on} in r{}{keep}{why}", verdict.by, verdict.revision)));
    }
    if !one.current {
        parts.push("The sources no longer say this.".into());
    }
    if one.state == State::Open {
        let keep = if one.kind == Doubt::Owner { " --keep first|second" } else { "" };
        let commands =
            format!("  wherefore review confirm {slug}{keep} --why TEXT\n  wherefore review reject {slug} --why TEXT");
        parts.push(format!("If confirmed: {}.\n{}", style::line(&one.if_confirmed), style::faint(&commands)));
    }
    parts.join("\n\n")
}

pub fn annotated(Annotated { annotated, left, model }: &Annotated) -> String {
    let left = if *left > 0 { format!(", and {left} not") } else { String::new() };
    let done = format!("{} annotated{left}. `wherefore review` shows the opinions.", counted(*annotated, "candidate"));
    if model.name.is_empty() { done } else { format!("{done}\n{}", super::answer::usage(model)) }
}

fn passage(side: &str, Passage { entity, date, evidence }: &Passage) -> String {
    let title = format!("{}{}", phrases::name(entity), phrases::aside([date.clone()]));
    let line = evidence.line.map(|line| format!(":{line}")).unwrap_or_default();
    let file = evidence.path.as_ref().map(|path| format!("{path}{line}"));
    let commit = evidence.commit.as_ref().map(|commit| format!("commit {}", text::clip(commit, 7)));
    let place: Vec<String> = [file, evidence.locator.clone(), commit].into_iter().flatten().collect();
    let mut lines = vec![format!("{side:6}  {}", style::strong(&style::line(&title)))];
    lines.extend(style::plain(&evidence.quote).lines().map(|line| format!("> {line}")));
    lines.push(style::faint(&style::line(&format!("{}: {}", evidence.source, place.join(", ")))));
    lines.extend(evidence.url.as_deref().map(|url| style::link(&style::line(url))));
    lines.join("\n        ")
}

pub fn ticket(ticket: &Ticket) -> Vec<String> {
    let assigned = match &ticket.assignees[..] {
        [] => "Nobody who is still here decided it or owns what it affects, so it is unassigned.".into(),
        assignees => format!("Assigned to {}.", phrases::list(assignees.iter().map(phrases::name))),
    };
    let filing = match &ticket.link {
        Some(link) => format!("To file it: {link}"),
        None => "The decision is not on GitHub; --tracker gives a link that files a ticket elsewhere.".into(),
    };
    vec![assigned, filing]
}

pub fn log(acts: &[Act]) -> String {
    if acts.is_empty() {
        return "Nothing has been reviewed or corrected.".into();
    }
    let row = |act: &Act| {
        let why = act.why.as_ref().map(|why| format!(". Why: {why}")).unwrap_or_default();
        let undone = act.undone_by.map(|later| format!("[undone in r{later}] ")).unwrap_or_default();
        let what = format!("{undone}{}{why}", act.summary);
        vec![format!("r{}", act.revision), act.at.to_string(), act.by.clone(), act.action.as_str().into(), what]
    };
    let headings = ["ACT", "WHEN", "WHO", "ACTION", "WHAT"].map(String::from).to_vec();
    table(&[headings].into_iter().chain(acts.iter().map(row)).collect::<Vec<_>>())
}
