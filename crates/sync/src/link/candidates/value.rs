//! Two records in force say the same thing in the same words, but for the amount.

use std::collections::{BTreeMap, BTreeSet};

use wherefore_schema::{
    Claim, Id, Kind, Relation,
    candidate::Doubt,
    detail,
    quantity::{self, Quantity},
    text,
};
use wherefore_store::{Result, Select, View};

use super::{
    Proposal, detect,
    records::{self, InForce, Sentence},
};
use crate::ledger::Ledger;

/// Where records give more amounts than this for one wording, it is a form that each fills in for itself.
const MOST_AMOUNTS: usize = 3;

/// A sentence with one of these reports, supposes or illustrates, and lays nothing down.
#[rustfmt::skip]
const UNSETTLED: &[&str] = &[
    "was", "were", "took", "had", "did", "would", "could", "might", "if", "example", "eg", "suppose", "say", "previously",
    "formerly", "about", "around", "approximately", "roughly", "approx", "usually", "typically", "estimated", "not",
    "take", "takes", "wait", "like", "this", "these", "it", "they", "i",
];
/// A sentence lays something down only with one of these before the amount,
/// or with a label: before a colon, or in a row of two cells.
#[rustfmt::skip]
const BINDING: &[&str] = &[
    "is", "are", "must", "shall", "will", "should", "may", "can", "has", "have", "we", "expire", "expires", "lasts",
    "allows", "allow", "gets", "get", "requires", "require", "needs", "need", "keep", "keeps", "retain", "retains",
];
/// Stems that make a statement of a sentence without saying what it is about.
#[rustfmt::skip]
const FILLERS: &[&str] = &[
    "must", "shall", "should", "can", "may", "all", "each", "everi", "set", "now", "current", "onli", "up", "per",
    "period", "after", "within", "exact", "alway", "get", "allow", "requir", "need", "long", "length",
];

type Stems = BTreeSet<String>;

struct Statement<'a> {
    sentence: &'a Sentence,
    quantity: Quantity,
    /// What its clause says after the amount: `per key`, `in staging`.
    qualifiers: Stems,
}

fn stems(words: &str) -> Stems {
    let usual = |stem: String| match stem.as_str() {
        "keep" | "kept" | "retain" | "store" => "retent".into(),
        "maximum" | "most" | "cap" | "max" => "limit".into(),
        "minimum" | "least" => "min".into(),
        "expir" | "valid" | "last" => "lifetim".into(),
        _ => stem,
    };
    text::tokens(words).into_iter().filter(|stem| !FILLERS.contains(&stem.as_str())).map(usual).collect()
}

impl<'a> Statement<'a> {
    /// What it is about, and the statement. Only a sentence with one amount is clear enough.
    fn of(sentence: &'a Sentence) -> Option<(Stems, Statement<'a>)> {
        let text = &sentence.text;
        let [quantity] = <[Quantity; 1]>::try_from(quantity::find(text).collect::<Vec<_>>()).ok()?;
        let (before, after) = (&text[..quantity.span.start], &text[quantity.span.end..]);
        let after = after.split([',', ';', '(']).next().unwrap_or_default();
        let after = [" because ", " so ", " as ", " and ", " which "]
            .iter()
            .fold(after, |rest, word| rest.split(word).next().unwrap_or_default());
        let is_row = text.matches('|').count() == 3 && before.trim_end().ends_with('|');
        let has = |list: &[&str]| text::words(before).iter().any(|word| list.contains(&word.as_str()));
        let is_binding = (has(BINDING) || is_row || before.trim_end().ends_with(':')) && !has(UNSETTLED);
        let is_prose = (is_row || !text.contains('|')) && !text.contains(['=', '{', '?']) && !before.contains("e.g");
        let (mut topic, mut qualifiers) = (stems(before), stems(after));
        // The unit of a rate says much of what it is, whichever way the sentence is turned.
        let is_rate = quantity.measure.ends_with(" rate");
        for words in [&mut topic, &mut qualifiers].into_iter().filter(|_| is_rate) {
            words.retain(|stem| !matches!(stem.as_str(), "rate" | "limit" | "client" | "caller" | "make" | "send"));
        }
        (is_prose && is_binding && topic.len() + usize::from(is_rate) >= 2)
            .then_some((topic, Statement { sentence, quantity, qualifiers }))
    }

    fn amount(&self) -> &str {
        &self.sentence.text[self.quantity.span.clone()]
    }

    fn differs_from(&self, other: &Statement) -> bool {
        let (one, another) = (&self.qualifiers, &other.qualifiers);
        let is_as_wide = one == another || ((one.is_empty() || another.is_empty()) && one.len() + another.len() == 1);
        is_as_wide && !self.quantity.agrees_with(&other.quantity)
    }

    /// The words before the amount, with a gap for it.
    fn wording(&self) -> String {
        format!("{} …", text::excerpt(self.sentence.text[..self.quantity.span.start].trim_matches(['|', ' ']), 100))
    }
}

pub fn values(ledger: &mut Ledger) -> Result<Vec<Claim>> {
    let passages = ledger.select(Select::Keys(&[text::QUANTITY_PASSAGES.into()]))?;
    detect(ledger, |view| {
        let sentences = records::sentences(view, &passages)?;
        let mut topics: BTreeMap<(Stems, String), Vec<Statement>> = BTreeMap::new();
        for (topic, statement) in sentences.iter().filter_map(Statement::of) {
            topics.entry((topic, statement.quantity.measure.clone())).or_default().push(statement);
        }
        topics.retain(|_, said| said.iter().any(|other| !other.quantity.agrees_with(&said[0].quantity)));
        let records = binding(view, topics.values().flatten().map(|said| said.sentence.record.clone()))?;
        Ok(topics.values().flat_map(|said| disagreements(said, &records)).collect())
    })
}

/// The records that lay something down today. One that rests on something replaced is known to be stale already.
fn binding(view: &View, ids: impl Iterator<Item = Id>) -> Result<BTreeMap<Id, InForce>> {
    let mut records = InForce::among(view, ids)?;
    records.retain(|id, record| {
        id.kind() != Kind::Incident && !matches!(record.entity.detail(detail::TYPE), Some("changelog" | "minutes"))
    });
    let bases = view.outgoing(&records.keys().cloned().collect::<Vec<_>>(), &[Relation::BasedOn])?;
    let standing = view.standing(&bases.iter().filter_map(|basis| basis.to().cloned()).collect::<Vec<_>>())?;
    for basis in bases.iter().filter(|basis| !standing[basis.other(&basis.from)].successors.is_empty()) {
        records.remove(&basis.from);
    }
    Ok(records)
}

/// Each statement against the latest about the same service, or if it is about none, the latest such in its turn.
fn disagreements(said: &[Statement], records: &BTreeMap<Id, InForce>) -> Vec<Proposal> {
    let mut scopes: BTreeMap<Option<&Id>, Vec<(&Statement, &InForce)>> = BTreeMap::new();
    for own in said.chunk_by(|a, b| a.sentence.record == b.sentence.record) {
        // A record that gives several amounts means several things by the words.
        let is_of_one_mind = own.iter().all(|other| other.quantity.agrees_with(&own[0].quantity));
        let Some(record) = records.get(&own[0].sentence.record).filter(|_| is_of_one_mind) else { continue };
        let everywhere = record.subjects.is_empty().then_some(None);
        for scope in record.subjects.keys().map(Some).chain(everywhere) {
            scopes.entry(scope).or_default().push((&own[0], record));
        }
    }
    // What a record about no service in particular lays down holds for each.
    let general = scopes.get(&None).and_then(|all| all.iter().max_by_key(|(_, record)| record.age())).copied();
    let mut proposals = Vec::new();
    let is_form = amounts(scopes.values().flatten().map(|(statement, _)| *statement)) > MOST_AMOUNTS;
    for (scope, mut voices) in scopes {
        voices.extend(general.filter(|_| scope.is_some() && !is_form));
        if amounts(voices.iter().map(|(statement, _)| *statement)) > MOST_AMOUNTS {
            continue;
        }
        voices.sort_by_key(|(_, record)| (record.age(), record.id()));
        let Some(((latest, later), earlier)) = voices.split_last() else { continue };
        for (statement, record) in earlier {
            if statement.differs_from(latest) && !record.is_linked_with(later) {
                proposals.push(Proposal {
                    doubt: Doubt::Value,
                    about: latest.wording(),
                    first: statement.sentence.party(statement.amount(), record, scope),
                    second: latest.sentence.party(latest.amount(), later, scope),
                    subject: scope.cloned(),
                });
            }
        }
    }
    proposals
}

fn amounts<'a>(statements: impl Iterator<Item = &'a Statement<'a>>) -> usize {
    statements.map(|statement| statement.quantity.amount.to_bits()).collect::<BTreeSet<_>>().len()
}
