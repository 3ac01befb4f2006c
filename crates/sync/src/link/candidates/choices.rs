//! What a sentence takes up and what it gives up. This finds the things in plain wordings, and `stance` judges each.

use std::ops::Range;

use wherefore_schema::{
    stance::{self, Stance},
    text,
};

const LONGEST_NAME: usize = 4;

/// Products of which a service seldom has two, unless it says what each is for.
const RIVALS: &[&[&str]] = &[
    &["postgres", "postgresql", "mysql", "mariadb", "mongodb", "dynamodb", "cassandra", "cockroachdb", "oracle"],
    &["kafka", "rabbitmq", "activemq", "nats", "pulsar", "sqs", "kinesis"],
    &["elasticsearch", "opensearch", "solr", "meilisearch", "algolia"],
    &["redis", "memcached", "valkey"],
    &["jenkins", "circleci", "buildkite", "teamcity", "travis"],
    &["terraform", "opentofu", "pulumi", "cloudformation"],
];

/// A few words that name something.
#[derive(Clone, Debug, PartialEq)]
pub struct Thing {
    pub name: String,
    pub key: String,
}

impl Thing {
    /// Which of the [`RIVALS`] it is among.
    pub fn family(&self) -> Option<usize> {
        let words = text::words(&self.name);
        let names = |family: &&[&str]| words.last().is_some_and(|word| family.contains(&word.as_str()));
        RIVALS.iter().position(names)
    }

    /// Whether it is written as a product's name is.
    pub fn is_proper(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

#[derive(Debug, Default)]
pub struct Choices {
    /// Each with the stems of what it is for.
    pub taken: Vec<(Thing, Vec<String>)>,
    pub given_up: Vec<Thing>,
}

struct Word<'a> {
    written: &'a str,
    lower: String,
    ends_clause: bool,
}

/// Only the thing after one of these is read, as a proposal to a reviewer needs more certainty than a search does.
#[rustfmt::skip]
const PLAIN_VERBS: &[&str] = &[
    "use", "using", "adopt", "adopting", "choose", "chose", "chosen", "select", "selected", "pick", "introduce", "replace",
    "replaces", "replacing", "drop", "dropping", "retire", "retiring", "deprecate", "decommission", "abandon", "remove",
    "sunset", "discontinue",
];
#[rustfmt::skip]
const PLAIN_PAIRS: &[[&str; 2]] = &[
    ["standardise", "on"], ["standardize", "on"], ["settle", "on"], ["chosen", "option"], ["instead", "of"], ["rather", "than"],
];
/// After one of these, so is the thing after "from", "off", "to", "with" or "by".
#[rustfmt::skip]
const CHANGING: &[&str] = &[
    "migrate", "migrating", "move", "moving", "moves", "switch", "switching", "switches", "transition", "replace", "replaces",
    "replaced", "replacing",
];
/// What follows one of these is a reason or a condition, not the decision.
const QUALIFYING: &[&str] = &["because", "if", "unless", "when", "consider", "can"];
#[rustfmt::skip]
const ENDING: &[&str] = &[
    "because", "since", "instead", "rather", "over", "while", "only", "everywhere", "again", "now", "going", "where",
    "across", "via", "through", "until", "without", "entirely", "completely", "any", "anymore",
];

fn among(list: &[&str], word: &Word) -> bool {
    list.contains(&word.lower.as_str())
}

fn words(sentence: &str) -> Vec<Word<'_>> {
    let word = |raw| {
        let written = str::trim_matches(raw, |c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#'));
        let ends_clause = written.is_empty() || raw.trim_end_matches(['"', '`', '*']).ends_with([',', ';', '.', ')']);
        Word { written, lower: written.to_lowercase(), ends_clause }
    };
    sentence.split(" (").next().unwrap_or_default().split_whitespace().map(word).collect()
}

/// The name that some words start with, its place among them, and the words of its clause that follow.
fn thing<'a, 'w>(words: &'w [Word<'a>]) -> Option<(Thing, Range<usize>, &'w [Word<'a>])> {
    let lead = words.iter().take_while(|word| among(&["the", "a", "an", "our", "using", "existing"], word)).count();
    let clause = words[lead..].split_inclusive(|word| word.ends_clause).next()?;
    let is_part = |word: &&Word| !word.lower.is_empty() && !text::is_stop_word(&word.lower) && !among(ENDING, word);
    let (name, rest) = clause.split_at(clause.iter().take_while(is_part).count());
    let written = name.iter().map(|word| word.written).collect::<Vec<_>>().join(" ");
    let key = text::tokens(&written).concat().replace("postgresql", "postgr");
    (!key.is_empty() && name.len() <= LONGEST_NAME).then_some((
        Thing { name: written, key },
        lead..lead + name.len(),
        rest,
    ))
}

/// Whether a thing after these words is the sentence's subject, or the object of a plain wording.
fn is_plainly_introduced(before: &[Word]) -> bool {
    let [earlier @ .., last] = before else { return true };
    let is_pair = earlier.last().is_some_and(|first| PLAIN_PAIRS.contains(&[&first.lower, &last.lower]));
    let is_change =
        among(&["from", "off", "to", "with", "by"], last) && earlier.iter().any(|word| among(CHANGING, word));
    !last.ends_clause && (among(PLAIN_VERBS, last) || is_pair || is_change)
}

fn purpose(rest: &[Word]) -> Vec<String> {
    let [lead, rest @ ..] = rest else { return Vec::new() };
    let words = rest.iter().take_while(|word| !among(ENDING, word) && !among(&["and", "with", "which", "so"], word));
    words.filter(|_| among(&["for", "as"], lead)).flat_map(|word| text::tokens(word.written)).collect()
}

impl Choices {
    pub fn of(sentence: &str) -> Choices {
        let (words, mut found) = (words(sentence), Choices::default());
        let each: Vec<Vec<String>> = words.iter().map(|word| stance::stems(word.written)).collect();
        let (stems, offset) = (each.concat(), |place: usize| each[..place].iter().map(Vec::len).sum::<usize>());
        for place in 0..words.len() {
            if among(QUALIFYING, &words[place]) || stance::is_hedging(&words[place].lower) {
                break;
            }
            let Some((thing, name, rest)) = thing(&words[place..]) else { continue };
            if !is_plainly_introduced(&words[..place]) {
                continue;
            }
            match stance::towards(&stems, offset(place + name.start)..offset(place + name.end)) {
                Stance::Chooses if place > 0 && !thing.key.starts_with("option") => {
                    found.taken.push((thing, purpose(rest)))
                }
                Stance::GivesUp => found.given_up.push(thing),
                Stance::PassesOver if place > 0 => found.given_up.push(thing),
                _ => {}
            }
        }
        found.taken.dedup();
        found.given_up.dedup();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_wordings_are_read_and_others_are_not() {
        let cases = [
            ("Use MySQL for the ledger", "MySQL", ""),
            ("Chosen option: \"Apache Kafka\", because we use Java.", "Apache Kafka", ""),
            ("We will migrate ledger from MySQL to Postgres.", "Postgres", "MySQL"),
            ("Replace RabbitMQ with Kafka", "Kafka", "RabbitMQ"),
            ("We will use gRPC instead of REST.", "gRPC", "REST"),
            ("We will no longer use Redis.", "", "Redis"),
            ("RabbitMQ will be replaced by Kafka.", "Kafka", "RabbitMQ"),
            ("Stop using Jenkins", "", "Jenkins"),
            ("We will not replace MySQL with Postgres.", "", ""),
            ("We could drop MySQL later.", "", ""),
            ("Read from Redis.", "", ""),
            ("Update it without using Redis.", "", "Redis"),
            ("We will not move from Redis to Valkey.", "", ""),
        ];
        for (sentence, taken, given_up) in cases {
            let found = Choices::of(sentence);
            let names = |things: Vec<&Thing>| things.iter().map(|thing| &*thing.name).collect::<String>();
            let read =
                (names(found.taken.iter().map(|(thing, _)| thing).collect()), names(found.given_up.iter().collect()));
            assert_eq!(read, (taken.into(), given_up.into()), "{sentence}");
        }
    }
}
