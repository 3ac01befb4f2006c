//! An entity as it was at the time in view, derived from the facts that identify it.

use std::{cmp::Reverse, rc::Rc};

use wherefore_schema::{
    Fact, Id, Kind, Relation, Time, When, detail,
    estate::{self, technology::Technology},
    reference::Reference,
    text,
};

use super::{Edge, edge, identity::Cluster};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// A source defines it at the time in view.
    Defined,
    /// A source defines it from this later time.
    NotYet(Time),
    /// Its definition was removed at this time, and nothing names it any more.
    Gone(Time),
    /// Sources name it and none defines it. People known only from their commits are like this.
    Referred,
    /// Nothing that the caller may see names it.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Entity {
    /// The canonical id.
    pub id: Id,
    pub name: String,
    pub presence: Presence,
    cluster: Rc<Cluster>,
    when: When,
}

impl Entity {
    pub(super) fn of(cluster: Rc<Cluster>, when: When) -> Entity {
        let mut entity =
            Entity { id: cluster.id.clone(), name: String::new(), presence: Presence::Unknown, cluster, when };
        entity.presence = match entity.nearest_definition().map(|fact| fact.valid) {
            Some(valid) if when.admits(valid) => Presence::Defined,
            Some(valid) if valid.from > when.moment() => Presence::NotYet(valid.from),
            Some(_) if entity.is_still_named() => Presence::Referred,
            Some(valid) => Presence::Gone(valid.to),
            None if entity.kind() == Kind::Package => Presence::Referred,
            None if entity.cluster.facts.is_empty() => Presence::Unknown,
            None => Presence::Referred,
        };
        entity.name = entity.best_name();
        entity
    }

    pub fn kind(&self) -> Kind {
        self.id.kind()
    }

    /// Every id that it goes by.
    pub fn ids(&self) -> &[Id] {
        &self.cluster.members
    }

    /// The fact that defines it at the time in view, else the nearest that did or will, else one that names it.
    pub fn definition(&self) -> Option<Edge> {
        let named =
            || self.cluster.facts.iter().filter(|fact| fact.to().is_none()).min_by_key(|f| (f.relation, f.valid.from));
        self.nearest_definition().or_else(named).map(|fact| Edge::of(&self.id, fact))
    }

    /// The file that defines it, relative to its source.
    pub fn path(&self) -> Option<&str> {
        self.nearest_definition()?.evidence.first()?.path.as_deref()
    }

    /// The key of the source that defines it.
    pub fn source(&self) -> Option<&str> {
        self.nearest_definition().map(|fact| &*fact.source)
    }

    /// A detail of its definition, such as `type` or `channel`.
    pub fn detail(&self, name: &str) -> Option<&str> {
        self.nearest_definition()?.detail(name)
    }

    /// When it was first defined: a record's or event's date.
    pub fn began(&self) -> Option<Time> {
        self.cluster.began()
    }

    /// A record's series and number.
    pub fn number(&self) -> Option<(&str, &str)> {
        let fact = self.cluster.of_relation(Relation::Numbered).max_by_key(|fact| fact.valid.to)?;
        Some((fact.detail(detail::SERIES).unwrap_or_default(), fact.text()))
    }

    /// What people call a record, ticket, pull request or incident for short: `ADR 12`, `ENG-7`.
    pub fn label(&self) -> Option<String> {
        match (self.number(), self.kind()) {
            (Some(("", number)), _) => Some(format!("record {number}")),
            (Some((series, number)), _) if series.contains('-') => Some(format!("{}-{number}", series.to_uppercase())),
            (Some((series, number)), _) => Some(format!("{} {number}", series.to_uppercase())),
            (None, Kind::Ticket | Kind::PullRequest) if self.id.slug().contains('#') => Some(self.id.slug().into()),
            (None, Kind::Ticket | Kind::Incident) if !self.id.slug().contains('/') => {
                Some(self.id.slug().to_uppercase())
            }
            _ => None,
        }
    }

    /// Its other names, in order.
    pub fn aliases(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.naming_facts().map(|fact| fact.text()).filter(|name| *name != self.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The fact that a person had left by the last moment in view. Silence is not leaving.
    pub fn departure(&self) -> Option<Edge> {
        let left = self.cluster.of_relation(Relation::Left).cloned().collect();
        edge::join(left, |_| self.id.clone()).into_iter().find_map(|edge| edge.narrowed(When::At(self.when.moment())))
    }

    /// The `SAME_AS` facts that make its ids one, each with the two ids that it joins.
    pub fn joins(&self) -> Vec<Edge> {
        self.cluster.of_relation(Relation::SameAs).map(|fact| Edge::of(&fact.from, fact)).collect()
    }

    /// Whether a name or number with this key is its own at the time in view, and not only one that it had.
    pub fn goes_by(&self, key: &str) -> bool {
        self.cluster.facts.iter().any(|fact| self.when.admits(fact.valid) && fact.keys().iter().any(|own| own == key))
    }

    /// Whether anything defines or names it at the time in view.
    pub fn is_current(&self) -> bool {
        self.naming_facts().any(|fact| self.when.admits(fact.valid))
    }

    /// A service that a catalogue, a list or production's settings still name has lost its entry and no more.
    fn is_still_named(&self) -> bool {
        let is_reference = |fact: &&Rc<Fact>| fact.detail(detail::AS).is_none() && self.when.admits(fact.valid);
        self.kind() == Kind::Service && self.cluster.of_relation(Relation::Named).any(|fact| is_reference(&fact))
    }

    fn nearest_definition(&self) -> Option<&Rc<Fact>> {
        let moment = self.when.moment();
        self.cluster.of_relation(Relation::Defined).max_by_key(|fact| {
            let nearness = if fact.valid.from > moment { (false, -fact.valid.from.0) } else { (true, fact.valid.to.0) };
            (fact.valid.contains(moment), fact.grade, fact.from == self.id, nearness, Reverse(fact.id))
        })
    }

    fn naming_facts(&self) -> impl Iterator<Item = &Rc<Fact>> {
        let names = |fact: &&Rc<Fact>| matches!(fact.relation, Relation::Defined | Relation::Named);
        self.cluster.facts.iter().filter(names).filter(|fact| fact.detail(detail::AS) != Some("label"))
    }

    fn best_name(&self) -> String {
        let chosen = match self.kind() {
            Kind::Person => self.naming_facts().max_by_key(|fact| {
                let (name, uses) = (fact.text(), fact.detail(detail::USES).and_then(|uses| uses.parse::<u32>().ok()));
                let form = (name.contains(' '), !name.contains('@'), name.starts_with(char::is_uppercase));
                (form, fact.relation == Relation::Defined, uses, Reverse(name))
            }),
            _ => self.nearest_definition().or_else(|| self.naming_facts().min_by_key(|fact| fact.text())),
        };
        let link = || Reference::unpack(self.cluster.of_relation(Relation::Reference).next()?.text());
        match chosen {
            Some(fact) if self.kind() == Kind::Message => text::excerpt(fact.text(), 80),
            Some(fact) => fact.text().into(),
            None if self.kind() == Kind::Package => Technology::of(&self.id)
                .map_or(estate::name_of(&self.id).trim_start_matches("./"), |one| one.name)
                .into(),
            None => link().map(|link| link.label()).or_else(|| self.label()).unwrap_or_else(|| self.id.slug().into()),
        }
    }
}
