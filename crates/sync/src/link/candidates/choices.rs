//! What a sentence takes up and what it gives up. Only plain wordings count.

use wherefore_schema::text;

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

#[rustfmt::skip]
const TAKING: &[&str] = &["use", "using", "adopt", "adopting", "choose", "chose", "chosen", "select", "selected", "pick", "introduce"];
#[rustfmt::skip]
const DROPPING: &[&str] = &[
    "replace", "replaces", "replacing", "drop", "dropping", "retire", "retiring", "deprecate", "decommission", "abandon",
    "remove", "sunset", "discontinue",
];
#[rustfmt::skip]
const MOVING: &[&str] = &["migrate", "migrating", "move", "moving", "moves", "switch", "switching", "switches", "transition"];
const RETIRED: &[&str] = &["retired", "replaced", "decommissioned", "dropped", "deprecated", "removed"];
const HEDGING: &[&str] = &["could", "would", "might", "may", "if", "whether", "unless", "when", "consider", "can"];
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

/// The name that some words start with, and the words of its clause that follow.
fn thing<'a, 'w>(words: &'w [Word<'a>]) -> Option<(Thing, &'w [Word<'a>])> {
    let lead = words.iter().take_while(|word| among(&["the", "a", "an", "our", "using", "existing"], word)).count();
    let clause = words[lead..].split_inclusive(|word| word.ends_clause).next()?;
    let is_part = |word: &&Word| !word.lower.is_empty() && !text::is_stop_word(&word.lower) && !among(ENDING, word);
    let (name, rest) = clause.split_at(clause.iter().take_while(is_part).count());
    let written = name.iter().map(|word| word.written).collect::<Vec<_>>().join(" ");
    let key = text::tokens(&written).concat().replace("postgresql", "postgr");
    (!key.is_empty() && name.len() <= LONGEST_NAME).then_some((Thing { name: written, key }, rest))
}

fn purpose(rest: &[Word]) -> Vec<String> {
    let [lead, rest @ ..] = rest else { return Vec::new() };
    let words = rest.iter().take_while(|word| !among(ENDING, word) && !among(&["and", "with", "which", "so"], word));
    words.filter(|_| among(&["for", "as"], lead)).flat_map(|word| text::tokens(word.written)).collect()
}

impl Choices {
    pub fn of(sentence: &str) -> Choices {
        let (words, mut found) = (words(sentence), Choices::default());
        let mut is_moving = false;
        for (place, word) in words.iter().enumerate() {
            let (before, after) = (&words[place.saturating_sub(3)..place], &words[place + 1..]);
            let follows = |list: &[&str]| before.last().is_some_and(|last| among(list, last));
            let is_denied =
                before.iter().any(|word| among(&["not", "never", "won't", "don't", "longer", "stop"], word));
            if among(HEDGING, word) || word.lower == "because" {
                break;
            }
            if among(RETIRED, word) && follows(&["is", "are", "be"]) && !is_denied && place <= LONGEST_NAME + 2 {
                found.given_up.extend(thing(&words).map(|(thing, _)| thing));
            }
            let is_taking = among(TAKING, word)
                || (word.lower == "on" && follows(&["standardise", "standardize", "settle"]))
                || (word.lower == "option" && follows(&["chosen"]));
            let is_leaving = among(DROPPING, word)
                || (is_moving && among(&["from", "off"], word))
                || (word.lower == "of" && follows(&["instead", "place"]))
                || (word.lower == "than" && follows(&["rather"]));
            is_moving = !is_denied && (is_moving || among(MOVING, word));
            let is_replaced =
                |at: usize| words[at].lower.starts_with("replac") && (at == 0 || words[at - 1].lower != "not");
            let is_arriving = (is_moving && word.lower == "to" && !follows(&["order"]))
                || (among(&["with", "by"], word) && (0..place).any(is_replaced));
            let Some((thing, rest)) = thing(after).filter(|_| !word.ends_clause) else { continue };
            if (is_taking && is_denied) || (is_leaving && !is_denied) {
                found.given_up.push(thing);
            } else if (is_taking || is_arriving) && !is_denied && !thing.key.starts_with("option") {
                found.taken.push((thing, purpose(rest)));
            }
            is_moving &= !is_arriving || found.given_up.is_empty();
        }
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
