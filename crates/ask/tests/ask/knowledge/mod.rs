//! The tools about what is written down, from files to worded answers.

mod changes;
mod company;
mod decisions;
mod events;
mod freshness;
mod passages;
mod standing;
mod topics;

use serde_json::Value;
use wherefore_ask::{Options, Session};
use wherefore_store::Workspace;
use wherefore_testkit::NOW;

use crate::org::support::{Asked, ask};

/// Puts a question in words.
fn put(workspace: &dyn Workspace, question: &str) -> Asked {
    Asked(Session::new(workspace, NOW).ask(question, None, &Options::default(), &mut |_| {}).unwrap())
}

impl Asked {
    /// One detail of each of a role's results; an absent one is empty.
    #[track_caller]
    fn details(&self, role: &str, name: &str, expected: &[&str]) -> &Asked {
        let shown = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let details = self.finding().role(role).map(|item| item.details.get(name).map(shown).unwrap_or_default());
        assert_eq!(details.collect::<Vec<_>>(), expected, "{name} of {role} in: {}", self.0.text);
        self
    }

    #[track_caller]
    fn omits(&self, value: &str) -> &Asked {
        assert!(!self.finding().has(value), "{value} in: {}", self.0.text);
        self
    }
}
