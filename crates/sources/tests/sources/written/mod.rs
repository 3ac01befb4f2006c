mod formats;
mod lineage;
mod postmortems;
mod records;

use wherefore_schema::{Claim, Id, Kind, Relation, detail, reference::Reference};
use wherefore_sources::Reading;

/// What a reading says of its page, in the words that these tests compare.
trait Said {
    fn of(&self, relation: Relation) -> Vec<&Claim>;

    fn values(&self, relation: Relation) -> Vec<&str> {
        self.of(relation).into_iter().map(Claim::text).collect()
    }

    fn kind(&self) -> Option<Kind> {
        self.of(Relation::Defined).iter().map(|claim| claim.from.kind()).find(|kind| *kind != Kind::Person)
    }

    fn title(&self) -> &str {
        self.values(Relation::Defined)[0]
    }

    fn status(&self) -> Option<&str> {
        self.values(Relation::Status).pop()
    }

    fn day(&self) -> Option<&str> {
        self.values(Relation::Dated).pop().map(|time| &time[..10])
    }

    fn who(&self, relation: Relation) -> Vec<&str> {
        self.of(relation).into_iter().map(|claim| claim.from.as_str()).collect()
    }

    fn passages(&self, role: &str) -> Vec<&str> {
        let has_role = |claim: &&Claim| claim.detail(detail::ROLE) == Some(role);
        self.of(Relation::Says).into_iter().filter(has_role).map(Claim::text).collect()
    }

    /// `this > adr 3` for a page that replaces ADR 3.
    fn ties(&self, relation: Relation) -> Vec<String> {
        let name = |id: &Id| match self.of(Relation::Reference).iter().find(|claim| claim.from == *id) {
            None => "this".to_owned(),
            Some(claim) => match Reference::unpack(claim.text()).unwrap() {
                Reference::Path { path } => path,
                Reference::Number { series, number, .. } => format!("{series} {number}"),
                other => format!("{other:?}"),
            },
        };
        self.of(relation).into_iter().map(|tie| format!("{} > {}", name(&tie.from), name(tie.to().unwrap()))).collect()
    }
}

impl Said for Reading<'_> {
    fn of(&self, relation: Relation) -> Vec<&Claim> {
        self.claims.iter().filter(|claim| claim.relation == relation).collect()
    }
}
