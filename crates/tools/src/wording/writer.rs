//! Gathers sentences and numbers their citations. Its methods take `&self`, so that they nest inside `format!`.

use std::{cell::RefCell, collections::BTreeMap};

use wherefore_schema::{FactId, Grade, Id, Time};

use super::phrases;
use crate::{
    Cited, EntityRef, Finding, Item,
    typed::{Details, Name, Role, Row, details},
};

/// More numbers than this after one clause help nobody; the finding holds the rest.
const MOST_CITED: usize = 4;

/// The time that an answer is about, and when it was asked.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// The start of the period, if it is about one.
    pub period_from: Option<Time>,
    pub as_of: Time,
    pub asked_at: Time,
}

details! {
    @unlisted
    /// The arguments that are worded alike for every tool. A planner adds `filter`.
    struct CommonArguments {
        subject: Option<String>,
        topic: Option<String>,
        filter: Option<String>,
    }
}

pub struct Writer<'a> {
    pub findings: &'a [Finding],
    pub facts: &'a BTreeMap<FactId, Cited>,
    /// Both ends of every fact.
    pub entities: &'a BTreeMap<Id, EntityRef>,
    pub times: Times,
    text: RefCell<String>,
    citations: RefCell<Vec<FactId>>,
    /// Where the finding being worded began in `text`.
    finding_start: RefCell<usize>,
}

impl<'a> Writer<'a> {
    pub fn new(
        findings: &'a [Finding],
        facts: &'a BTreeMap<FactId, Cited>,
        entities: &'a BTreeMap<Id, EntityRef>,
        times: Times,
    ) -> Writer<'a> {
        let (text, citations, finding_start) = Default::default();
        Writer { findings, facts, entities, times, text, citations, finding_start }
    }

    /// The text, and the facts that its `[1]`, `[2]` stand for.
    pub fn finish(self) -> (String, Vec<FactId>) {
        (self.text.into_inner().trim_end().into(), self.citations.into_inner())
    }

    /// Adds a sentence to the paragraph.
    pub fn say(&self, sentence: impl AsRef<str>) {
        let (mut text, sentence) = (self.text.borrow_mut(), sentence.as_ref());
        if !sentence.is_empty() && !text.is_empty() && !text.ends_with('\n') {
            text.push(' ');
        }
        text.extend(sentence.chars().filter(|c| *c == '\n' || !c.is_control()));
    }

    /// Adds an entry of a list, on a line of its own.
    pub fn line(&self, entry: impl AsRef<str>) {
        self.end_with("\n");
        self.say(format!("- {}\n", entry.as_ref()));
    }

    /// Starts a new line.
    pub fn newline(&self) {
        self.end_with("\n");
    }

    /// Starts a new paragraph.
    pub fn paragraph(&self) {
        self.end_with("\n\n");
    }

    /// Findings of one line stand line by line; longer ones are paragraphs.
    pub fn next_finding(&self) {
        let is_long = self.text.borrow().get(*self.finding_start.borrow()..).is_some_and(|last| last.contains('\n'));
        self.end_with(if is_long { "\n\n" } else { "\n" });
        self.finding_start.replace(self.text.borrow().len());
    }

    fn end_with(&self, ending: &str) {
        let mut text = self.text.borrow_mut();
        while !text.is_empty() && !text.ends_with(ending) {
            text.push('\n');
        }
    }

    /// ` [1][2]`, with its leading space; nothing for no facts.
    pub fn cite<'f>(&self, facts: impl IntoIterator<Item = &'f FactId>) -> String {
        let (mut citations, mut numbers) = (self.citations.borrow_mut(), Vec::new());
        for fact in facts.into_iter().filter(|fact| self.facts.contains_key(fact)) {
            if numbers.len() == MOST_CITED {
                break;
            }
            let place = citations.iter().position(|cited| cited == fact).unwrap_or_else(|| {
                citations.push(*fact);
                citations.len() - 1
            });
            if !numbers.contains(&place) {
                numbers.push(place);
            }
        }
        numbers.sort_unstable();
        let marks: String = numbers.iter().map(|place| format!("[{}]", place + 1)).collect();
        if marks.is_empty() { marks } else { format!(" {marks}") }
    }

    /// Cites the last step of a result's path: the fact that reaches it.
    pub fn cite_last(&self, item: &Item) -> String {
        self.cite(item.path.last())
    }

    /// How many results a role has, before any limit.
    pub fn total<'n>(&self, finding: &Finding, role: impl Into<Name<'n>>) -> usize {
        finding.totals.get(role.into().as_str()).copied().unwrap_or_default()
    }

    /// The first `most` results of a role, each worded by `each`, as `a, b and 7 more`.
    pub fn some<D: Details>(
        &self,
        finding: &Finding,
        role: Role<D>,
        most: usize,
        mut each: impl FnMut(&Row<D>) -> String,
    ) -> String {
        phrases::list_of(finding.rows(role).take(most).map(|row| each(&row)), self.total(finding, role))
    }

    /// `a [1], b [2] and 7 more`.
    pub fn cited_names<'n>(&self, finding: &Finding, role: impl Into<Name<'n>>, most: usize) -> String {
        let (role, each) = (role.into(), |item| super::lists::entry(self, item, []));
        phrases::list_of(finding.items(role).take(most).map(each), self.total(finding, role))
    }

    /// The first `most` results of a role, a line each, and a last line for how many more there are.
    pub fn lines<D: Details>(
        &self,
        finding: &Finding,
        role: Role<D>,
        most: usize,
        mut each: impl FnMut(&Row<D>) -> String,
    ) {
        let shown = finding.rows(role).take(most).map(|row| self.line(each(&row))).count();
        if let Some(more) = self.total(finding, role).checked_sub(shown).filter(|more| *more > 0) {
            self.line(format!("and {} more", phrases::number(more)));
        }
    }

    /// The finding's subjects by name.
    pub fn subject(&self, finding: &Finding) -> String {
        match &finding.subjects[..] {
            [] => {
                let CommonArguments { subject, topic, .. } = finding.arguments();
                subject.or(topic).unwrap_or("that".into())
            }
            subjects => phrases::list_of(subjects.iter().take(6).map(phrases::name), subjects.len()),
        }
    }

    /// The name of either end of a cited fact, or of what a gap is about.
    pub fn name_of(&self, id: &Id) -> String {
        self.entities.get(id).map_or_else(|| id.slug().into(), phrases::name)
    }

    /// The filter that the question put on the results, with a leading space: ` owned by another team`.
    pub fn filter(&self, finding: &Finding) -> String {
        finding.arguments::<CommonArguments>().filter.map(|filter| format!(" {filter}")).unwrap_or_default()
    }

    /// The weakest grade on a result's path.
    pub fn grade(&self, item: &Item) -> Grade {
        item.path.iter().filter_map(|id| self.facts.get(id)).map(|f| f.grade).min().unwrap_or(Grade::Stated)
    }

    /// ` (only mentioned in prose)` or ` (inferred)` for a result that no source states outright; else nothing.
    pub fn hedge(&self, item: &Item) -> &'static str {
        // Commits are always counted, and that a repository is a service is always inferred: neither is news.
        let is_link = |fact: &&Cited| {
            use wherefore_schema::Relation::{CodeIn, WorkedOn};
            fact.to.is_some() && !matches!(fact.relation, WorkedOn | CodeIn)
        };
        match item.path.iter().filter_map(|id| self.facts.get(id)).filter(is_link).map(|f| f.grade).min() {
            Some(Grade::Mentioned) => " (only mentioned in prose)",
            Some(Grade::Observed) => " (inferred)",
            _ => "",
        }
    }

    /// Whether the answer is about an earlier time or a period.
    pub fn is_past(&self) -> bool {
        self.times.period_from.is_some() || self.times.as_of < self.times.asked_at
    }

    /// One word for today and another for the past: `tense("owns", "owned")`.
    pub fn tense<'w>(&self, present: &'w str, past: &'w str) -> &'w str {
        if self.is_past() { past } else { present }
    }

    /// `is`, `are`, `was` or `were`, for `n` things.
    pub fn be(&self, n: usize) -> &'static str {
        self.tense(phrases::agree(n, "is", "are"), phrases::agree(n, "was", "were"))
    }

    /// `has`, `have` or `had`, for `n` things.
    pub fn have(&self, n: usize) -> &'static str {
        self.tense(phrases::agree(n, "has", "have"), "had")
    }

    /// A regular verb for `n` things: `depends`, `depend` or `depended`.
    pub fn verb(&self, n: usize, verb: &str) -> String {
        match (self.is_past(), n) {
            (true, _) => format!("{}ed", verb.strip_suffix('e').unwrap_or(verb)),
            (false, 1) => format!("{verb}s"),
            (false, _) => verb.into(),
        }
    }

    /// The time in view, with a leading space: ` on 2025-03-03`, ` between 2025-06-01 and 2025-06-30`; nothing for now.
    pub fn then(&self) -> String {
        let times = &self.times;
        let moment = |time: Time| time.to_string().replace('T', " ").replace('Z', " UTC");
        let is_whole_day = times.as_of == times.as_of.end_of_day();
        match times.period_from {
            Some(from) if from.date() != times.as_of.date() => {
                format!(" between {} and {}", from.date(), times.as_of.date())
            }
            Some(from) if from != from.start_of_day() => {
                format!(" between {} and {}", moment(from), moment(times.as_of))
            }
            Some(from) => format!(" on {}", from.date()),
            None if times.as_of == times.asked_at => String::new(),
            None if is_whole_day => format!(" on {}", times.as_of.date()),
            None => format!(" at {}", moment(times.as_of)),
        }
    }
}
