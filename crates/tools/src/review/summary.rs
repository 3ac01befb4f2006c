//! A candidate in one sentence. It is worded on read, so that it has today's names.

use wherefore_schema::{Kind, candidate::Doubt, text};

use super::{Candidate, Party};

impl Candidate {
    pub fn summary(&self) -> String {
        let (about, says, then_says) = (self.about(), self.first.says(), self.second.says());
        let (first, second) = (called(&self.first, &self.second), called(&self.second, &self.first));
        let subject = self.subject.as_ref().map(|subject| subject.name.as_str());
        let of_subject = subject.map(|name| format!(" for {name}")).unwrap_or_default();
        match self.doubt {
            Doubt::Replacement => format!("Prose says that {second} replaces {first}, which is still in force"),
            Doubt::Reversal => format!("{first} chooses {says}{of_subject}; the later {second} {then_says}"),
            Doubt::Value => format!("On \"{about}\"{of_subject}, {first} says {says} and {second} says {then_says}"),
            Doubt::Owner => {
                format!("{} is owned by {first} in {says}, and by {second} in {then_says}", subject.unwrap_or_default())
            }
            Doubt::Extraction => format!(
                "A model reads in \"{}\" that {}",
                text::excerpt(subject.unwrap_or_default(), 80),
                self.statement()
            ),
            Doubt::Identity => format!("{first} and {second} may be one person: {about}"),
        }
    }
}

/// A name that tells it from the other side.
fn called(party: &Party, other: &Party) -> String {
    let short = |party: &Party| match (party.entity.label(), party.entity.kind()) {
        (Some(label), _) => label,
        (None, Kind::Person | Kind::Team) => party.entity.name.clone(),
        (None, _) => format!("\"{}\"", text::excerpt(&party.entity.name, 80)),
    };
    let (name, id) = (short(party), party.id());
    match id.kind() {
        Kind::Person if !id.is_bare_name() && text::key(&name) != text::key(id.slug()) => {
            format!("{name} ({})", id.slug())
        }
        Kind::Person if !id.is_bare_name() => id.slug().into(),
        Kind::Person => name,
        _ if name == short(other) => format!("{name} ({})", id.slug()),
        _ => name,
    }
}
