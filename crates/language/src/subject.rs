//! What a question is about: a name, a path, a topic, or the results of an earlier question.

use std::ops::Range;

use serde_json::Value;
use wherefore_schema::{Kind, When};
use wherefore_store::Entity;
use wherefore_tools::subject::preferred;

use super::plan::Call;

#[derive(Clone, Debug)]
pub struct Subject {
    /// As it was typed.
    pub text: String,
    /// All that go by it.
    pub entities: Vec<Entity>,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub enum Form {
    Name,
    /// Unquoted words that are also some text's title.
    Title,
    Path,
    /// Words that stand where a name would, and name nothing.
    Unknown,
    Topic,
    Several(Vec<Subject>),
    Results {
        call: Box<Call>,
        kinds: Vec<Kind>,
        when: Option<When>,
    },
}

/// A subject, and the words of the question that give it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub words: Range<usize>,
    pub subject: Subject,
}

impl Subject {
    pub fn new(text: impl Into<String>, entities: Vec<Entity>, form: Form) -> Subject {
        Subject { text: text.into(), entities, form }
    }

    pub fn several(mut subjects: Vec<Subject>) -> Subject {
        if subjects.len() == 1 {
            return subjects.remove(0);
        }
        let entities = subjects.iter().flat_map(|subject| subject.entities.clone()).collect();
        Subject::new("", entities, Form::Several(subjects))
    }

    /// Whether it could be of one of these kinds. A path is an area.
    pub fn fits(&self, kinds: &[Kind]) -> bool {
        match &self.form {
            Form::Unknown | Form::Topic => !kinds.is_empty(),
            Form::Path if kinds.contains(&Kind::Area) => true,
            Form::Several(subjects) => subjects.iter().all(|subject| subject.fits(kinds)),
            Form::Results { kinds: own, .. } => own.iter().any(|kind| kinds.contains(kind)),
            _ => self.entities.iter().any(|entity| kinds.contains(&entity.kind())),
        }
    }

    pub fn is_same(&self, other: &Subject) -> bool {
        let shares_an_entity = self.entities.iter().any(|one| other.entities.iter().any(|other| one.id == other.id));
        shares_an_entity || (!self.text.is_empty() && self.text == other.text)
    }

    pub fn is_results(&self) -> bool {
        matches!(self.form, Form::Results { .. })
    }

    pub fn is_plural(&self) -> bool {
        matches!(self.form, Form::Results { .. } | Form::Several(_))
    }

    /// The one entity of these kinds that is meant.
    pub fn entity(&self, kinds: &[Kind]) -> Option<Entity> {
        let fitting = self.entities.iter().filter(|entity| kinds.contains(&entity.kind())).cloned().collect();
        <[Entity; 1]>::try_from(preferred(fitting)).ok().map(|[entity]| entity)
    }

    /// An id, or else the words, which the tool will refuse with what they could mean.
    pub fn argument(&self, kinds: &[Kind]) -> Value {
        match &self.form {
            Form::Several(subjects) => subjects.iter().map(|subject| subject.argument(kinds)).collect(),
            Form::Path if kinds.contains(&Kind::Area) && self.entities.is_empty() => self.text.as_str().into(),
            _ => self.entity(kinds).map_or_else(|| self.text.as_str().into(), |entity| entity.id.as_str().into()),
        }
    }

    /// What to call it in a reading.
    pub fn shown(&self, kinds: &[Kind]) -> String {
        match (&self.form, self.entity(kinds)) {
            (Form::Several(subjects), _) => {
                subjects.iter().map(|subject| subject.shown(kinds)).collect::<Vec<_>>().join(" and ")
            }
            (Form::Results { call, .. }, _) => call.describe(),
            (_, Some(entity)) => entity.label().unwrap_or(entity.name),
            _ => format!("\"{}\"", self.text),
        }
    }
}
