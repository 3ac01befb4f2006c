//! Runs tools, and checks of every answer what must hold of them all.

use serde_json::{Map, Value};
use wherefore_ask::{Answer, Draft, Options, Session};
use wherefore_schema::{Interval, Time, When};
use wherefore_store::Workspace;
use wherefore_testkit::NOW;
use wherefore_tools::{Finding, Outcome};

pub struct Asked(pub Answer);

/// Runs `tool name=value, name=value`, or `tool subject`. `as_of`, `year` and `limit` are options; `a + b` is a list.
pub fn ask(workspace: &dyn Workspace, call: &str) -> Asked {
    try_ask(workspace, call).unwrap_or_else(|error| panic!("{call}: {error}"))
}

pub fn try_ask(workspace: &dyn Workspace, call: &str) -> wherefore_ask::Result<Asked> {
    let (tool, rest) = call.split_once(' ').unwrap_or((call, ""));
    let (mut args, mut options) = (Map::new(), Options { explain: Some(true), ..Options::default() });
    let mut period = None;
    for part in rest.split(", ").filter(|part| !part.is_empty()) {
        match part.split_once('=').unwrap_or(("subject", part)) {
            ("as_of", date) => options.as_of = Some(date.into()),
            ("known_at", time) => options.known_at = Some(time.into()),
            ("year", year) => {
                let start = |later: i32| Time::from_ymd(year.parse::<i32>().unwrap() + later, 1, 1);
                period = Some(When::During(Interval::new(start(0), start(1))));
            }
            ("limit", limit) => options.limit = limit.parse().ok(),
            (name @ ("depth" | "shared"), value) => _ = args.insert(name.into(), value.parse().unwrap()),
            (name, value) if value.contains(" + ") => _ = args.insert(name.into(), value.split(" + ").collect()),
            (name, value) => _ = args.insert(name.into(), value.into()),
        }
    }
    let session = Session::new(workspace, NOW);
    let answer = match period {
        None => session.tool(tool, args, &options)?,
        Some(period) => {
            let view = session.view(&options)?.at(period);
            let findings = wherefore_tools::tool(tool)?.run(&view, args)?;
            Answer::assemble(&view, Draft { findings, ..Draft::default() }, &options)?
        }
    };
    assert_sound(call, &answer);
    Ok(Asked(answer))
}

fn assert_sound(call: &str, answer: &Answer) {
    for item in answer.findings.iter().flat_map(|finding| &finding.results) {
        let ends: Vec<Vec<_>> = item
            .path
            .iter()
            .map(|id| [&answer.facts[id].from].into_iter().chain(&answer.facts[id].to).collect())
            .collect();
        let is_chain = ends.windows(2).all(|pair| pair[0].iter().any(|end| pair[1].contains(end)));
        assert!(
            is_chain && ends.last().is_some_and(|last| last.contains(&&item.entity.id)),
            "{call}: broken path to {item:?}"
        );
    }
    assert!(answer.facts.values().all(|fact| !fact.evidence.is_empty()), "{call}: a fact has no evidence");
    // A quoted passage is indented, and is the user's own text.
    let ours: String = answer.text.split_inclusive('\n').filter(|line| !line.starts_with("  ")).collect();
    let is_garbled = ["  ", " . ", " .\n", " ,", "()", ":."].iter().any(|mark| ours.contains(mark));
    assert!(!answer.text.is_empty() && !is_garbled, "{call}: {}", answer.text);
}

impl Asked {
    pub fn finding(&self) -> &Finding {
        &self.0.findings[0]
    }

    pub fn names(&self, role: &str) -> Vec<&str> {
        let items = self.0.findings.iter().flat_map(|finding| &finding.results).filter(|item| item.role == role);
        items.map(|item| item.entity.label.as_deref().unwrap_or(&item.entity.name)).collect()
    }

    /// The results of a role are these, in this order.
    #[track_caller]
    pub fn gives(&self, role: &str, names: &[&str]) -> &Asked {
        assert_eq!(self.names(role), names, "{role} in: {}", self.0.text);
        self
    }

    #[track_caller]
    pub fn detail(&self, role: &str, name: &str, detail: &str, value: impl Into<Value>) -> &Asked {
        let item = self.finding().role(role).zip(self.names(role)).find(|(_, own)| *own == name);
        let found = item.map(|(item, _)| item.details.get(detail).cloned().unwrap_or_default());
        assert_eq!(found, Some(value.into()), "{detail} of {name} in: {}", self.0.text);
        self
    }

    #[track_caller]
    pub fn value(&self, name: &str, value: impl Into<Value>) -> &Asked {
        assert_eq!(self.finding().values.get(name), Some(&value.into()), "{name} in: {}", self.0.text);
        self
    }

    #[track_caller]
    pub fn is(&self, status: Outcome) -> &Asked {
        assert_eq!(self.0.status, status, "{}", self.0.text);
        self
    }

    /// It is `not_recorded`, and names what is missing.
    #[track_caller]
    pub fn lacks(&self, missing: &str) -> &Asked {
        assert!(self.finding().gaps.iter().any(|gap| gap.missing == missing), "{:?}", self.finding().gaps);
        self.is(Outcome::NotRecorded)
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Asked {
        assert!(self.0.text.contains(words), "no {words:?} in: {}", self.0.text);
        self
    }

    #[track_caller]
    pub fn opens(&self, words: &str) -> &Asked {
        assert!(self.0.text.starts_with(words), "no {words:?} at the start of: {}", self.0.text);
        self
    }
}
