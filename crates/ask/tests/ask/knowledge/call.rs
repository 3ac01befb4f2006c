//! Calls a tool as the command line would, and checks what every answer owes.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use wherefore_ask::{Answer, Options, Session};
use wherefore_store::Workspace;
use wherefore_testkit::NOW;
use wherefore_tools::{Item, Outcome};

pub struct Called(pub Answer);

/// `line` is `tool; name=value; name=value`, where `as_of` and `known_at` are names too.
#[track_caller]
pub fn call(workspace: &dyn Workspace, line: &str) -> Called {
    let (tool, rest) = line.split_once("; ").unwrap_or((line, ""));
    let pairs = rest.split("; ").filter_map(|pair| pair.split_once('='));
    let mut args: Map<String, Value> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
    let mut take = |name: &str| args.remove(name).and_then(|value| value.as_str().map(String::from));
    let options = Options { as_of: take("as_of"), known_at: take("known_at"), ..Options::default() };
    let answer = Session::new(workspace, NOW).tool(tool, args, &options).unwrap();
    eprintln!("> {line}\n{}\n", answer.text);
    for item in answer.findings.iter().flat_map(|finding| &finding.results) {
        let ends = |id| BTreeSet::from_iter([&answer.facts[id].from].into_iter().chain(&answer.facts[id].to));
        let steps: Vec<_> = item.path.iter().map(ends).collect();
        assert!(steps.last().is_some_and(|last| last.contains(&item.entity.id)), "the path misses {item:?}");
        assert!(steps.windows(2).all(|pair| !pair[0].is_disjoint(&pair[1])), "the path is broken: {item:?}");
    }
    Called(answer)
}

impl Called {
    fn items<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a Item> {
        self.0.findings.iter().flat_map(move |finding| finding.role(role))
    }

    /// A role's results in order, by label where they have one.
    #[track_caller]
    pub fn role(&self, role: &str, expected: &[&str]) -> &Called {
        let names = self.items(role).map(|item| item.entity.label.as_ref().unwrap_or(&item.entity.name));
        assert_eq!(names.collect::<Vec<_>>(), expected, "role {role}");
        self
    }

    /// One detail of each of a role's results; an absent one is empty.
    #[track_caller]
    pub fn details(&self, role: &str, name: &str, expected: &[&str]) -> &Called {
        let details: Vec<String> = self.items(role).map(|item| shown(item.details.get(name))).collect();
        assert_eq!(details, expected, "{name} of {role}");
        self
    }

    #[track_caller]
    pub fn value(&self, name: &str, expected: &str) -> &Called {
        assert_eq!(shown(self.0.findings[0].values.get(name)), expected, "value {name}");
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Called {
        assert!(self.0.text.contains(words), "the text lacks {words:?}");
        self
    }

    #[track_caller]
    pub fn gap(&self, missing: &str) -> &Called {
        assert!(self.0.findings[0].gaps.iter().any(|gap| gap.missing == missing), "no gap for {missing}");
        self
    }

    #[track_caller]
    pub fn answered(&self) -> &Called {
        assert_eq!(self.0.status, Outcome::Answered);
        self
    }

    #[track_caller]
    pub fn not_recorded(&self) -> &Called {
        assert_eq!(self.0.status, Outcome::NotRecorded);
        self
    }
}

fn shown(value: Option<&Value>) -> String {
    value.map(|value| value.as_str().map_or_else(|| value.to_string(), String::from)).unwrap_or_default()
}
