//! Accounts that look like one person, and that no hard key or unshared full name joins.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wherefore_schema::{Claim, Fact, Id, Kind, Relation, candidate::Doubt, text};
use wherefore_store::Result;

use super::{Party, Proposal, claims_of};
use crate::{
    ledger::Ledger,
    link::{joins_of, people::full_name, said},
};

/// A spelling that more people than this share tells nothing about any of them.
const MOST_BEARERS: usize = 4;
const SHORTEST_SPELLING: usize = 5;

#[rustfmt::skip]
const MAILBOXES: &[&str] = &[
    "github", "gitlab", "contact", "hello", "email", "admin", "support", "office", "commits", "opensource", "devops",
    "developer", "ubuntu", "vagrant", "python", "public", "noreply", "spam", "work", "personal", "engineering",
];

/// How an account bears a spelling, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Handle,
    FullName,
    /// A name of one word, as git allows.
    Nickname,
    Mailbox,
    /// An initial and a surname, or a full name that somebody else's account shortens so.
    Initial,
}

impl Form {
    fn noun(self) -> &'static str {
        match self {
            Form::Handle => "handle",
            Form::FullName => "full name",
            Form::Nickname | Form::Initial => "name",
            Form::Mailbox => "address",
        }
    }
}

/// All the ids that are joined.
#[derive(Default)]
struct Person<'a> {
    /// The directories that list them.
    lists: BTreeSet<(&'a str, &'a str)>,
    /// Of their full names, all words but the first.
    surnames: BTreeSet<String>,
    has_handle: bool,
}

impl Person<'_> {
    fn may_be(&self, other: &Person) -> bool {
        let (names, others) = (&self.surnames, &other.surnames);
        self.lists.is_disjoint(&other.lists)
            && !(self.has_handle && other.has_handle)
            && (names.is_empty() || others.is_empty() || !names.is_disjoint(others))
    }
}

pub fn identities(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let mut facts = said(ledger, &[Relation::Defined, Relation::Named], &[Kind::Person])?;
    facts.sort_by_key(|fact| (fact.relation, fact.valid.end().is_some(), fact.valid.from, fact.from.clone(), fact.id));
    let sets = joins_of(ledger, &[Kind::Person])?;
    let mut people: HashMap<&Id, Person> = HashMap::new();
    let mut spellings: BTreeMap<String, BTreeMap<&Id, (Form, &Fact)>> = BTreeMap::new();
    let mut single_names = BTreeSet::new();
    let mut seen = BTreeSet::new();
    let is_shortened =
        |fact: &&Fact| fact.text().split(['.', ' ']).next().is_some_and(|first| first.chars().count() == 1);
    let shortened: BTreeSet<String> =
        facts.iter().filter(is_shortened).filter_map(|fact| with_initial(fact.text())).collect();
    for fact in &facts {
        let root = sets.root(&fact.from);
        let person = people.entry(root).or_default();
        if fact.relation == Relation::Defined && fact.valid.end().is_none() {
            person.lists.insert((&fact.source, &fact.unit));
        }
        if !seen.insert((&fact.from, fact.text())) {
            continue;
        }
        let name = full_name(fact.text());
        let parts = name.iter().flat_map(|name| name.split(' ')).filter(|part| part.len() > 1).map(String::from);
        person.surnames.extend(parts.clone().skip(1));
        single_names.extend(parts);
        person.has_handle |= fact.from.slug().starts_with('@');
        let initial = (!shortened.is_empty()).then(|| shortened.get(&with_initial(fact.text())?)).flatten();
        for (form, spelling) in spellings_of(fact, name.as_deref()).chain(initial.map(|name| (Form::Initial, &**name)))
        {
            let best = spellings.entry(text::key(spelling)).or_default().entry(root).or_insert((form, fact));
            *best = if form < best.0 { (form, fact) } else { *best };
        }
    }
    // A first or last name alone is never a reason.
    spellings.retain(|spelling, bearers| {
        (2..=MOST_BEARERS).contains(&bearers.len())
            && spelling.len() >= SHORTEST_SPELLING
            && !single_names.contains(spelling)
            && !MAILBOXES.contains(&spelling.as_str())
    });
    let (mut proposals, mut paired) = (Vec::new(), BTreeSet::new());
    for bearers in spellings.into_values() {
        let mut bearers: Vec<_> = bearers.into_iter().collect();
        bearers.sort_by_key(|(root, (form, _))| (people[root].lists.is_empty(), *form));
        // Each of the others is set against all who are listed, or else against the surest bearer.
        let listed = bearers.iter().filter(|(root, _)| !people[root].lists.is_empty()).count();
        let (anchors, others) = bearers.split_at(listed.max(1));
        for ((root, one), (other_root, other)) in anchors.iter().flat_map(|a| others.iter().map(move |b| (a, b))) {
            // Two addresses that begin with one plain word may begin with a first name that nobody has written.
            let is_plain = |(form, fact): &(Form, &Fact)| {
                *form == Form::Mailbox
                    && fact
                        .from
                        .slug()
                        .split(['@', '+'])
                        .next()
                        .is_some_and(|word| word.chars().all(char::is_alphabetic))
            };
            let is_weak = is_plain(one) && is_plain(other);
            if !is_weak
                && people[root].may_be(&people[other_root])
                && paired.insert(BTreeSet::from([*root, *other_root]))
            {
                proposals.push(proposal(*one, *other, listed));
            }
        }
    }
    Ok(claims_of(proposals))
}

/// `j weber`, of "J. Weber" and of "Jonas Weber".
fn with_initial(name: &str) -> Option<String> {
    let words = text::words(name);
    let [first, .., last] = &words[..] else { return None };
    (name.contains(' ') && last.len() > 1).then(|| format!("{} {last}", &first[..1]))
}

fn spellings_of<'a>(fact: &'a Fact, full_name: Option<&'a str>) -> impl Iterator<Item = (Form, &'a str)> {
    let account = match fact.from.slug().split_once('@') {
        Some(("", handle)) => Some((Form::Handle, handle)),
        Some((mailbox, _)) => mailbox.split('+').next().map(|mailbox| (Form::Mailbox, mailbox)),
        None => None,
    };
    let written = fact.text().trim_start_matches('@');
    let is_given_name = written.starts_with(char::is_uppercase) && written.chars().skip(1).all(char::is_lowercase);
    let is_nickname = !is_given_name && !written.contains([' ', '@']);
    let name = full_name.map(|name| (Form::FullName, name)).or(is_nickname.then_some((Form::Nickname, fact.text())));
    account.into_iter().chain(name)
}

fn proposal((form, fact): (Form, &Fact), (other_form, other): (Form, &Fact), listed: usize) -> Proposal {
    let about = match (form, other_form) {
        (Form::FullName, Form::FullName) if listed > 1 => {
            format!("the name is the same, but {listed} listed people bear it")
        }
        (Form::Initial, _) | (_, Form::Initial) => "one name, with an initial, is spelt like the other account".into(),
        (Form::Mailbox, Form::Mailbox) => "their addresses begin alike".into(),
        _ if form == other_form => format!("they have the same {}", form.noun()),
        _ => format!("the {} of the first is spelt like the {} of the second", form.noun(), other_form.noun()),
    };
    let party = |fact: &Fact| Party::of(&fact.from, "", fact);
    Proposal { doubt: Doubt::Identity, about, first: party(fact), second: party(other), subject: None }
}
