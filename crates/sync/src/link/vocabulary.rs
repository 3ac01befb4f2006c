//! Services' and projects' names, and where prose means them. A service called `search` is not in every sentence
//! with that word.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use wherefore_schema::{Fact, Kind, Relation, detail, text};

const LONGEST_NAME: usize = 8;

pub struct Vocabulary<'a> {
    /// By a name's words, with spaces between. `None` where it is the name of several things.
    names: HashMap<String, Option<&'a Fact>>,
    first_words: HashSet<String>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(facts: &'a [Fact]) -> Vocabulary<'a> {
        let mut bearers: BTreeMap<String, Vec<&Fact>> = BTreeMap::new();
        for fact in facts {
            for name in [fact.text(), fact.from.slug().rsplit('/').next().unwrap_or_default()] {
                let words = text::words(name);
                let is_own = fact.relation == Relation::Defined || fact.detail(detail::AS) == Some("alias");
                if (is_own || words.len() > 1) && (1..=LONGEST_NAME).contains(&words.len()) {
                    bearers.entry(words.join(" ")).or_default().push(fact);
                }
            }
        }
        // Of a component, its API and a project with one name, the component is meant.
        let rank = |fact: &Fact| {
            (fact.relation == Relation::Defined, fact.from.kind() == Kind::Service, !fact.from.slug().contains('/'))
        };
        let meant = |facts: Vec<&'a Fact>| {
            let best = *facts.iter().max_by_key(|fact| (rank(fact), fact.grade, fact.valid.to))?;
            facts.iter().all(|fact| rank(fact) < rank(best) || fact.from == best.from).then_some(best)
        };
        let first_words = bearers.keys().filter_map(|name| name.split(' ').next()).map(Into::into).collect();
        Vocabulary { names: bearers.into_iter().map(|(name, facts)| (name, meant(facts))).collect(), first_words }
    }

    /// The service at `ledger`, `ledger.prod.svc` or `ledger-api.example.com`, but not at `api.example.com`.
    pub fn at_host(&self, host: &str) -> Option<&'a Fact> {
        let (label, domain) = host.split_once('.').unwrap_or((host, ""));
        let words = text::words(label);
        let is_private = !domain.contains('.')
            || domain.split('.').any(|part| matches!(part, "svc" | "internal" | "local" | "consul"));
        let is_public_name = matches!(domain, "com" | "org" | "net" | "io" | "dev") || (!is_private && words.len() < 2);
        (*self.names.get(&words.join(" "))?).filter(|fact| !is_public_name && fact.from.kind() == Kind::Service)
    }

    /// Each thing that a text names, with the place where it first does.
    pub fn found_in(&self, text: &str) -> Vec<(usize, &'a Fact)> {
        let words = spans(text);
        let lower = |span: &Range<usize>| match &text[span.clone()] {
            word if word.is_ascii() => word.to_ascii_lowercase(),
            word => text::words(word).concat(),
        };
        let (mut found, mut next): (Vec<(usize, &Fact)>, usize) = (Vec::new(), 0);
        for first in 0..words.len() {
            let mut name = if first < next { continue } else { lower(&words[first]) };
            if !self.first_words.contains(&name) {
                continue;
            }
            let mut longest = None;
            for last in first..words.len().min(first + LONGEST_NAME) {
                if last > first {
                    if !matches!(&text[words[last - 1].end..words[last].start], " " | "-" | "_" | "." | "\n") {
                        break;
                    }
                    name.extend([" ", &lower(&words[last])]);
                }
                let span = words[first].start..words[last].end;
                if let Some(bearer) = self.names.get(&name).filter(|_| is_meant(text, &span, &name)) {
                    (longest, next) = (*bearer, last + 1);
                }
            }
            let is_new = |fact: &&Fact| found.iter().all(|(_, other)| other.from != fact.from);
            found.extend(longest.filter(is_new).map(|fact| (words[first].start, fact)));
        }
        found
    }
}

fn spans(text: &str) -> Vec<Range<usize>> {
    let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| start(word)..start(word) + word.len())
        .collect()
}

/// Whether the words at `span`, which spell `name`, stand for the thing of that name.
fn is_meant(text: &str, span: &Range<usize>, name: &str) -> bool {
    let (before, written, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let goes_on = |mut side: Box<dyn Iterator<Item = char> + '_>, joiners: &str| {
        side.next().is_some_and(|c| joiners.contains(c)) && side.next().is_some_and(char::is_alphanumeric)
    };
    let is_in_address =
        before.rsplit(char::is_whitespace).next().is_some_and(|run| run.contains("://") || run.contains("]("));
    if is_in_address || goes_on(Box::new(before.chars().rev()), "-_.@") || goes_on(Box::new(after.chars()), "-_.@") {
        return false;
    }
    let is_ordinary =
        name.len() < 3 || name.split(' ').all(|word| is_common(word) || word.bytes().all(|byte| byte.is_ascii_digit()));
    let is_quoted = before.ends_with('`') && after.starts_with('`');
    let next =
        after.strip_prefix(' ').and_then(|after| after.split(|c: char| !c.is_alphabetic()).next()).unwrap_or_default();
    let is_called_one = ["service", "microservice", "component"].iter().any(|noun| next.eq_ignore_ascii_case(noun));
    !is_ordinary || is_quoted || is_called_one || written.contains(['-', '_'])
}

/// Words that engineers write all day without meaning a service.
fn is_common(word: &str) -> bool {
    const WORDS: &str = "access account action admin agent alert analytics api app application architecture archive asset \
        audit auth backend backup base batch blog board bot bridge broker bucket build cache catalog catalogue channel chart \
        chat check ci cli client cloud cluster code common company component config configuration connect console content \
        control controller core cron customer dashboard data database db default delivery demo deploy deployment design dev \
        developer development directory dns doc docs document documentation edge email engine environment error event example \
        export feed file flow form framework front frontend function gateway graph group guide handbook health help home host \
        hub identity image import incident index infra infrastructure ingress integration internal job key lib library link \
        list load log logging login mail main management manager map media message meta metric migration mobile model module \
        monitor monitoring network new node notification operator ops order package page pipeline plan platform plugin policy \
        portal process product production profile project proxy public query queue registry release repo report request \
        resource review role router rule run runner sandbox scheduler schema script sdk search secret security server service \
        session setting shared site source stack staging state static status storage store stream support sync system task \
        team template test token tool tracing ui upload user util utility version view web website worker workflow workspace";
    static COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    let singular = word.strip_suffix('s').unwrap_or(word);
    text::is_stop_word(word) || COMMON.contains(word) || COMMON.contains(singular)
}
