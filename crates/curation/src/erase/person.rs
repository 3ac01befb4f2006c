//! Every way in which a workspace has ever named one person.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_ask::{Options, Session};
use wherefore_schema::{Id, Kind, Relation, text};
use wherefore_store::{Presence, Row, View, Workspace};
use wherefore_sync::erasure::{Erasures, Sign, Tombstone};

use super::Plan;
use crate::{Error, Result, naming};

const SHORTEST_WORD: usize = 3;
#[rustfmt::skip]
const DATES: &[&str] = &["jan", "january", "march", "april", "may", "june", "july", "august", "sunday", "monday", "friday"];

/// What all revisions say of people.
#[derive(Default)]
struct People {
    names: BTreeMap<Id, BTreeSet<String>>,
    joins: Vec<(Id, Id)>,
    /// The words of the names of services, teams and the like.
    other_words: BTreeSet<String>,
}

impl People {
    fn of(workspace: &dyn Workspace) -> Result<People> {
        let mut people = People::default();
        workspace.dump(&mut |row| {
            let Row::Fact(fact) = row else { return Ok(()) };
            match (fact.from.kind(), fact.relation, fact.to()) {
                (Kind::Person, Relation::SameAs, Some(to)) => people.joins.push((fact.from.clone(), to.clone())),
                (Kind::Person, Relation::Defined | Relation::Named, _) => {
                    people.names.entry(fact.from.clone()).or_default().insert(fact.text().into());
                }
                (Kind::Service | Kind::Team | Kind::Repository | Kind::Project, Relation::Defined, _) => {
                    people.other_words.extend(text::words(fact.text()));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(people)
    }

    fn called(&self, name: &str) -> Vec<Id> {
        let key = text::key(name);
        let fits = |(id, names): &(&Id, &BTreeSet<String>)| {
            id.as_str() == name || text::key(id.slug()) == key || names.iter().any(|own| text::key(own) == key)
        };
        self.names.iter().filter(fits).map(|(id, _)| id.clone()).collect()
    }

    /// Adds the accounts that only earlier revisions know, and that were joined to these or had their whole name.
    fn complete(&self, view: &View, ids: &mut BTreeSet<Id>) -> Result<()> {
        loop {
            let joined = self.joins.iter().filter(|(a, b)| ids.contains(a) || ids.contains(b));
            let mut near: Vec<Id> = joined.flat_map(|(a, b)| [a.clone(), b.clone()]).collect();
            near.extend(self.whole_names(ids).iter().flat_map(|name| self.called(name)));
            near.retain(|id| !ids.contains(id));
            let entities = view.entities(&near)?;
            let gone = near
                .into_iter()
                .zip(entities)
                .filter(|(id, e)| e.presence == Presence::Unknown || (id.is_bare_name() && e.ids().len() == 1));
            let known = ids.len();
            ids.extend(gone.map(|(id, _)| id));
            if ids.len() == known {
                return Ok(());
            }
        }
    }

    fn names_of<'p>(&'p self, ids: &'p BTreeSet<Id>) -> impl Iterator<Item = &'p str> {
        ids.iter().filter_map(|id| self.names.get(id)).flatten().map(String::as_str).filter(|name| !name.contains('@'))
    }

    fn whole_names(&self, ids: &BTreeSet<Id>) -> BTreeSet<String> {
        self.names_of(ids).filter(|name| text::words(name).len() > 1).map(Into::into).collect()
    }
}

pub(super) fn plan(session: &Session, erasures: &Erasures, name: &str, also: &[String]) -> Result<Plan> {
    let (view, people, name) = (session.view(&Options::default())?, People::of(session.workspace)?, name.trim());
    let was_erased =
        erasures.names(name) || erasures.has(Sign::Word(name)) || name.parse().is_ok_and(|id| erasures.is_erased(&id));
    let (called, mut ids): (String, BTreeSet<Id>) = match naming::find(&view, name, &[Kind::Person]) {
        Ok(entity) if entity.kind() == Kind::Person => (entity.name.clone(), entity.ids().iter().cloned().collect()),
        Ok(entity) => return Err(Error::Invalid(format!("{} is not a person", entity.id))),
        Err(Error::NotFound(cause)) => match people.called(name) {
            former if former.is_empty() && !was_erased => return Err(Error::NotFound(cause)),
            former => (name.into(), former.into_iter().collect()),
        },
        Err(other) => return Err(other),
    };
    people.complete(&view, &mut ids)?;
    if let Some(short) = also.iter().find(|name| text::words(name).concat().len() < SHORTEST_WORD) {
        return Err(Error::Invalid(format!("{short:?} is too short to redact; give at least {SHORTEST_WORD} letters")));
    }
    let already_erased = was_erased && also.is_empty() && ids.iter().all(|id| erasures.is_erased(id));
    if already_erased {
        return Ok(Plan { name: called, already_erased, ..Plan::default() });
    }

    let (mut names, mut words) = (people.whole_names(&ids), BTreeSet::new());
    words.extend(people.names_of(&ids).flat_map(text::words));
    let (mut addresses, mut handles): (Vec<&str>, Vec<&str>) = Default::default();
    for id in &ids {
        let login = match id.slug().split_once('@') {
            Some(("", handle)) => handles.push_mut(handle),
            Some((local, _)) => {
                addresses.push(id.slug());
                local
            }
            None => id.slug().rsplit('/').next().unwrap_or_default(),
        };
        match &text::words(login)[..] {
            [word] => words.insert(word.clone()),
            // `a.obi` is theirs, and `data-team` may not be.
            parts => parts.iter().any(|part| words.contains(part)) && names.insert(login.into()),
        };
    }
    let namesakes: BTreeSet<Id> =
        names.iter().flat_map(|name| people.called(name)).filter(|id| !ids.contains(id)).collect();
    let namesakes: Vec<Id> = view.entities(&Vec::from_iter(namesakes))?.iter().flat_map(|e| e.ids().to_vec()).collect();
    let (mut alone, mut shared) = (Vec::new(), Vec::new());
    for word in
        words.into_iter().filter(|word| word.len() >= SHORTEST_WORD && !word.bytes().all(|b| b.is_ascii_digit()))
    {
        if is_theirs(&view, &people, &ids, &word)? { alone.push(word) } else { shared.push(word) }
    }
    for extra in also {
        match text::words(extra).len() {
            _ if extra.starts_with('@') => handles.push(&extra[1..]),
            _ if extra.contains('@') => addresses.push(extra),
            1 => alone.push(extra.to_lowercase()),
            _ => drop(names.insert(extra.clone())),
        }
    }
    shared.retain(|word| !alone.contains(word));

    let mut caveats = Vec::new();
    if !shared.is_empty() {
        let words = shared.join(", ");
        caveats.push(format!("Alone, these words may mean something or somebody else, and stay unless you give them with --also: {words}."));
    }
    if let Some(other) = namesakes.first() {
        caveats.push(format!("{other} has the same name and is kept; if it is the same person, merge the two first."));
    }
    let orders: Vec<String> = names.iter().flat_map(|name| orders(name)).collect();
    let signs = (ids.iter().map(Sign::Id).chain(namesakes.iter().map(Sign::Namesake)))
        .chain(names.iter().chain(&orders).map(|name| Sign::Name(name)))
        .chain(alone.iter().map(|word| Sign::Word(word)))
        .chain(addresses.iter().map(|address| Sign::Address(address)))
        .chain(handles.iter().map(|handle| Sign::Handle(handle)));
    let tombstones = vec![Tombstone::new(signs)];
    let written = addresses.iter().map(|address| address.to_string()).chain(handles.iter().map(|h| format!("@{h}")));
    let spellings = names.into_iter().chain(written).chain(alone).collect();
    Ok(Plan { name: called, ids: Vec::from_iter(ids), spellings, caveats, tombstones, ..Plan::default() })
}

/// Without the middle names, with the surname first, and as one word.
fn orders(name: &str) -> Vec<String> {
    let words: Vec<&str> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let [first, .., last] = words[..] else { return Vec::new() };
    vec![format!("{first} {last}"), format!("{last} {first}"), format!("{first}{last}")]
}

/// Whether a word by itself can only mean this person: nothing else is called by it, and prose has no other use for it.
fn is_theirs(view: &View, people: &People, ids: &BTreeSet<Id>, word: &String) -> Result<bool> {
    let others = people.names.iter().filter(|(id, _)| !ids.contains(id));
    let mut their_words =
        others.flat_map(|(_, names)| names).filter(|name| !name.contains('@')).flat_map(|name| text::words(name));
    if text::is_stop_word(word)
        || DATES.contains(&word.as_str())
        || people.other_words.contains(word)
        || their_words.any(|other| other == *word)
    {
        return Ok(false);
    }
    // A login is written in lower case too, but a name seldom is, and neither follows an article.
    let is_login = ids.iter().any(|id| id.slug().trim_start_matches('@').split('@').next() == Some(word));
    let is_in_a_name = people.whole_names(ids).iter().any(|name| text::words(name).contains(word));
    let is_ordinary = |passage: &str| {
        let words: Vec<&str> = passage.split_whitespace().map(|word| word.trim_end_matches([',', '.'])).collect();
        let is_lead = |lead: &str| {
            ["the", "a", "an", "this", "our", "in", "on", "is", "are", "we"].contains(&lead.to_lowercase().as_str())
        };
        words.windows(2).any(|pair| pair[1] == word && (is_lead(pair[0]) || (is_in_a_name && !is_login)))
    };
    Ok(!view.history().matching(&text::tokens(word), &[])?.iter().any(|edge| is_ordinary(edge.text())))
}
