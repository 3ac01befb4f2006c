//! Calls for what runs where, and what it needs.

use wherefore_schema::{Kind, estate};

use super::{Asked, about};
use crate::{
    gist::{intent::Intent, names::Thing},
    plan::Call,
};

impl Asked<'_> {
    pub(super) fn deployed(&self) -> Option<Call> {
        let subject = self.code().filter(|_| self.package().is_none_or(|package| package.technology.is_none()))?;
        let call = about("deployments", "deployment", "the last deployment of {}", subject);
        Some(match self.environment() {
            Some(environment) => call.with("environment", environment),
            None => call,
        })
    }

    pub(super) fn replicas(&self) -> Option<Call> {
        let name = format!("{} replicas", self.environment().unwrap_or_default());
        let name = name.trim();
        Some(about("attribute", "value", &format!("the {name} of {{}}"), self.code()?).with("name", name))
    }

    fn environment(&self) -> Option<&'static str> {
        self.sentence.clone().find_map(|at| estate::environment(self.message.word(at)))
    }

    pub(super) fn needs(&self, sort: Option<&str>) -> Option<Call> {
        // Its subject stands between "does" and the verb.
        let after = self.message.find("does|do|is|are|of|'s", &(self.phrase.start..self.sentence.end))?.end;
        let is_subject = |thing: &Thing| {
            !self.sentence.contains(&thing.span.start) || (after..after + 3).contains(&thing.span.start)
        };
        let subject = self
            .thing(|thing| thing.code.is_some() && is_subject(thing) && !self.is_asking_word(thing))?
            .code
            .as_ref()?;
        Some(match sort {
            Some(sort) => {
                about("dependencies", "dependency", &format!("each {sort} that {{}} uses"), subject).with("type", sort)
            }
            None if self.has("depend|rely|need|dependencies") => {
                about("dependencies", "dependency", "what {} depends on", subject)
            }
            None => about("dependencies", "dependency", "what {} calls", subject).with("through", "runtime"),
        })
    }

    pub(super) fn dependents(&self) -> Option<Call> {
        let is_direct = self.intent == Intent::Callers;
        // "Does anything but A connect to B?" is about B.
        let object = self
            .names
            .within(&(self.phrase.end..self.sentence.end))
            .into_iter()
            .find(|thing| is_direct && thing.code.is_some() && !self.is_asking_word(thing));
        let store = self.package().filter(|package| package.technology.is_some_and(|one| !one.is_language()));
        let call = match (object.and_then(|thing| thing.code.as_ref()).or_else(|| self.code()), store) {
            (Some(subject), _)
                if self.has("database|db") && subject.kind() == Kind::Service && !subject.id.slug().contains('/') =>
            {
                let name = format!("{} database", self.message.typed(&object?.span));
                Call {
                    about: name.clone(),
                    ..Call::new("impact", "dependent", "what depends on {}").with("subject", name)
                }
            }
            (Some(subject), _) => about(
                "impact",
                "dependent",
                if is_direct { "what calls {}" } else { "what needs {} to be up" },
                subject,
            ),
            (None, Some(store)) if self.rest(&self.places().last()?, &[&store.span]).is_empty() => Call {
                about: store.typed.clone(),
                ..Call::new("impact", "dependent", "what uses {}").with("subject", store.typed.as_str())
            },
            (None, _) => return None,
        };
        Some(if is_direct { call.with("depth", 1) } else { call }.with("through", "runtime"))
    }
}
