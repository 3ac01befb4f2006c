//! When a model is asked, and how what it did becomes an answer.

use std::time::Instant;

use wherefore_model::{FactId, Id, text};
use wherefore_store::View;
use wherefore_tools::{Finding, Item, Outcome};

use super::{
    Failure, Model, Planner, Report, Usage,
    check::{self, Checked},
    dates,
    grounds::Grounds,
    inquiry::{Inquiry, Run},
    notes::{self, Note},
};
use crate::{
    Answer, Draft, Options, Result, Session, Step, understand,
    wording::{self, phrases},
};

/// `rules` is what the rules made of the question, which stands unless a model does better.
pub fn answer(
    (session, model): (&Session, &Model),
    view: &View,
    (question, context): (&str, Option<&str>),
    rules: Draft,
    options: &Options,
    on_step: &mut dyn FnMut(&Step),
) -> Result<Answer> {
    let deadline = session.patience.map(|patience| Instant::now() + patience);
    let is_askable =
        question.contains(char::is_alphabetic) && question.chars().count() <= session.limits.question_chars;
    let earlier = if is_askable { earlier(session, view, context)? } else { Vec::new() };
    let grounds = is_askable.then(|| Grounds::of(view, question, &earlier)).transpose()?;
    let Some(grounds) = grounds.filter(|grounds| !grounds.has_unreadable_date()) else {
        return Answer::assemble(view, rules, options);
    };
    let asked = match earlier.iter().map(Id::as_str).collect::<Vec<_>>().join(", ") {
        ids if ids.is_empty() => question.into(),
        ids => format!("{question}\n(The question before was about {ids}.)"),
    };
    let mut usage = Usage::default();
    let outcome = model.first_that(&mut usage, deadline, |chat| {
        let mut inquiry = Inquiry { view, grounds: &grounds, options, runs: Vec::new(), notes: Vec::new() };
        let prose = match inquiry.conduct(chat, &asked, session.limits.model_rounds, on_step) {
            Ok(prose) => prose?,
            Err(error) => return Ok(Err(error)),
        };
        match shortened(&rules, &inquiry.runs) {
            Some(name) => Err(Failure::Other(format!("took {} for something else", phrases::quoted(name, 80)))),
            None => Ok(Ok((inquiry, prose))),
        }
    });
    let Ok(done) = outcome else {
        let mut answer = Answer::assemble(view, rules, options)?;
        add_note(&mut answer, format!("this is the rules' answer, because {}", usage.failures.join(", and ")));
        return Ok(Answer { model: Some(Report { usage, ..Report::default() }), ..answer });
    };
    let (Inquiry { runs, notes, .. }, prose) = done?;
    let checked = check::check(&prose, &notes);
    let dropped = checked.iter().filter(|sentence| sentence.fault.is_some()).count();
    let kept: Vec<&Checked> = checked.iter().filter(|sentence| sentence.fault.is_none()).collect();
    let cited: Vec<&Note> = kept.iter().flat_map(|sentence| &sentence.notes).map(|at| &notes[*at]).collect();
    let mut draft = Draft { question: rules.question, ..draft(runs, &grounds, &cited) };
    for sentence in &checked {
        let line = |fault| format!("dropped {}: {fault}", phrases::quoted(&sentence.text, 300));
        draft.plan.extend(sentence.fault.as_ref().map(line));
    }
    let mut answer = Answer::assemble(view, draft, options)?;
    let used: Vec<&Note> = kept.iter().flat_map(|sentence| &sentence.used).map(|at| &notes[*at]).collect();
    let worded = covers(&answer, &used);
    if worded {
        let sentences: Vec<_> = kept.iter().map(|sentence| with_facts(sentence, &notes)).collect();
        let more = unsaid(&answer, &used);
        (answer.text, answer.citations) = wording::reword(&answer, &sentences, &more);
    }
    let failed = format!("{} failed the check against the facts", phrases::count(dropped, "sentence"));
    let note = match (worded, dropped) {
        (true, 0) => "chose the tools and the wording, which was checked against the facts".into(),
        (true, _) => format!(
            "chose the tools and the wording; {failed}, and {} left out",
            phrases::agree(dropped, "was", "were")
        ),
        (false, 0) => "chose the tools; the wording is the plain one".into(),
        (false, _) => format!("chose the tools; {failed}, so the wording is the plain one"),
    };
    add_note(&mut answer, format!("the model {} {note}", usage.name));
    Ok(Answer { planner: Some(Planner::Model), model: Some(Report { usage, worded, dropped }), ..answer })
}

fn add_note(answer: &mut Answer, note: String) {
    let gap = if answer.text.lines().last().is_some_and(|line| line.starts_with("Note: ")) { "\n" } else { "\n\n" };
    answer.text = format!("{}{gap}Note: {note}.", answer.text);
}

/// What "it" would mean to the rules. A context is theirs to read.
fn earlier(session: &Session, view: &View, context: Option<&str>) -> Result<Vec<Id>> {
    if context.is_none_or(str::is_empty) {
        return Ok(Vec::new());
    }
    let described = understand::answer(view, "describe it", context, &session.limits, &mut |_| {})?;
    Ok(described.findings.into_iter().flat_map(|finding| finding.subjects).map(|subject| subject.id).collect())
}

/// A name that the graph lacks, of which the model took a part for the whole: "billing v2" is not billing.
fn shortened<'d>(rules: &'d Draft, runs: &[Run]) -> Option<&'d str> {
    let unknown = rules.findings.iter().filter(|finding| finding.status == Outcome::UnknownEntity);
    let subjects = || runs.iter().flat_map(|run| &run.findings).flat_map(|finding| &finding.subjects);
    unknown.filter_map(|finding| finding.values.get("unresolved")?.as_str()).find(|name| {
        let name = text::key(name);
        subjects().map(|subject| text::key(&subject.name)).any(|part| name != part && name.contains(&part))
    })
}

/// Every call that was run counts, so the model can't choose the status by leaving one out.
fn draft(runs: Vec<Run>, grounds: &Grounds, cited: &[&Note]) -> Draft {
    let mut draft = Draft::default();
    let subjects = |run: &Run| -> Vec<Id> {
        let all = run.findings.iter().flat_map(|finding| &finding.subjects);
        all.map(|subject| subject.id.clone()).filter(|id| !grounds.names(id)).collect()
    };
    let followed: Vec<Vec<Id>> = runs.iter().map(subjects).collect();
    let times: Vec<_> = runs.iter().map(|run| run.when).collect();
    draft.when = times[0].filter(|_| times.iter().all(|when| *when == times[0]));
    for (at, Run { step, when, mut findings }) in runs.into_iter().enumerate() {
        draft.context = understand::context_of(&findings);
        let later: Vec<&Id> = followed[at + 1..].iter().flatten().filter(|id| !followed[at].contains(id)).collect();
        for finding in &mut findings {
            if let Some(when) = when.filter(|_| draft.when.is_none()) {
                finding.caveat(format!("what `{}` found is {}", step.tool, dates::describe(when)));
            }
            as_step(finding, &later, cited);
        }
        let args: String = step.args.iter().map(|(name, value)| format!(" {name}={}", phrases::plain(value))).collect();
        let time = when.map(|when| format!(", {}", dates::describe(when))).unwrap_or_default();
        draft.plan.push(text::excerpt(&format!("{}{args}{time}", step.tool), 300));
        draft.steps.push(step);
        draft.findings.append(&mut findings);
    }
    Draft { reading: Some(draft.plan.join("; ")), ..draft }
}

/// If a later step was about something that this finding found, it is a step on the way.
fn as_step(finding: &mut Finding, later: &[&Id], cited: &[&Note]) {
    let facts = &finding.facts;
    let leads_on = |item: &Item| {
        let ends = item.path.iter().chain(&item.support).filter_map(|id| facts.get(id));
        let mut ends = ends.flat_map(|fact| [Some(&fact.from), fact.to.as_ref()]).flatten();
        later.contains(&&item.entity.id) || ends.any(|end| later.contains(&end))
    };
    if finding.status.is_answer() && finding.results.iter().any(leads_on) {
        let is_cited = |item: &Item| cited.iter().any(|note| item.path.iter().all(|id| note.facts.contains(id)));
        finding.results.retain(|item| leads_on(item) || is_cited(item));
        finding.results.iter_mut().for_each(|item| item.role = "via".into());
    }
}

/// The findings that answer, each with its place and the role or value that was asked of it.
fn asked(answer: &Answer) -> impl Iterator<Item = (usize, &Finding, &str)> {
    let findings = answer.findings.iter().enumerate().filter(|(_, finding)| !finding.totals.contains_key("via"));
    findings.map(|(at, finding)| (at, finding, notes::asked_of(finding)))
}

/// Whether true sentences also say what was asked, of every finding.
fn covers(answer: &Answer, used: &[&Note]) -> bool {
    let is_said = |at, role| used.iter().any(|note| note.finding == at && note.answers.iter().any(|said| said == role));
    // Where sources disagree, one side alone would mislead.
    let has_conflict = |finding: &Finding| finding.results.iter().any(|item| item.details.contains_key("conflict"));
    asked(answer).next().is_some()
        && asked(answer).all(|(at, finding, role)| is_said(at, role) && !has_conflict(finding))
}

/// Says how much of what was asked for the prose leaves unnamed.
fn unsaid(answer: &Answer, used: &[&Note]) -> Vec<String> {
    let count = |(at, finding, role): (usize, &Finding, &str)| {
        let is_named =
            |item: &&Item| used.iter().any(|n| n.finding == at && n.result.as_ref() == Some(&item.entity.id));
        let (named, total) = (finding.role(role).filter(is_named).count(), *finding.totals.get(role)?);
        (named < total).then(|| format!("That names {named} of {total} ({}).", phrases::spaced(role)))
    };
    asked(answer).filter_map(count).collect()
}

/// A sentence with the hedges that its facts call for, which are not left to the model.
fn with_facts(sentence: &Checked, notes: &[Note]) -> (String, Vec<FactId>) {
    let used = || sentence.used.iter().map(|at| &notes[*at]);
    let mut hedges: Vec<&str> = used().filter_map(|note| note.hedge).collect();
    hedges.dedup();
    let text = match hedges.is_empty() {
        true => sentence.text.clone(),
        false => format!("{} ({}).", sentence.text.trim_end_matches('.'), hedges.join("; ")),
    };
    (text, sentence.facts.clone())
}
