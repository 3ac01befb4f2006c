//! The call that an intent and the names around it make. Without its subject, there is none.

use serde_json::Value;
use wherefore_schema::{Kind, Time, estate};
use wherefore_store::Entity;

use super::{
    intent::{self, Intent},
    message::{Message, Span, is_among},
    names::{Names, PACKAGE_NOUNS, Package, THING_NOUNS, Thing},
};
use crate::{
    plan::{Call, Filter},
    question::overlap,
};

/// The sorts of thing that a question may ask for, which are no part of its subject.
const SOUGHT: &str = "service|services|app|apps|repo|repos|repositories|pipelines|teams|team|projects|components|systems|\
    parts|lambdas|bots|stacks|deployments|ci|builds|slack|channel|downstream|upstream|failing|exactly|history|overall|lately|recently";

/// How many days back a last change is looked for.
const LONGEST_QUIET: i64 = 365;

pub struct Asked<'a> {
    pub message: &'a Message<'a>,
    pub names: &'a Names,
    pub sentence: Span,
    pub intent: Intent,
    /// The words that ask.
    pub phrase: Span,
    pub version: Option<(Span, String)>,
    pub dates: &'a [Span],
    pub now: Time,
}

fn about(tool: &str, role: &str, finds: &str, subject: &Entity) -> Call {
    Call { about: subject.name.clone(), ..Call::new(tool, role, finds).with("subject", subject.id.as_str()) }
}

impl<'a> Asked<'a> {
    pub fn call(&self) -> Option<Call> {
        match self.intent {
            Intent::Deployed => self.deployed(),
            Intent::Latest => {
                let call = about("changes", "changed", "the latest changes in {}", self.code()?);
                let only = |name: &str, value: Value, says: &str| Filter::Detail {
                    name: name.into(),
                    value,
                    says: says.into(),
                };
                let filters = vec![
                    only("what", "commit".into(), "its commits"),
                    only("depth", Value::Null, "not its dependencies'"),
                    Filter::First(3),
                ];
                Some(Call { filters, ..call.with("from", self.now.plus_days(-LONGEST_QUIET).date()) })
            }
            Intent::Approver => self.approver(),
            Intent::Author => self.experts("top_contributor", "who did most work on"),
            Intent::Expert => self.experts("recommended", "whom to ask about"),
            Intent::Leader => Some(about("members", "leader", "the leads of {}", self.team()?).with("focus", "leader")),
            Intent::Members => Some(about("members", "member", "the members of {}", self.team()?)),
            Intent::Holdings => Some(about("owned_by", "owned", "what {} owns", self.team()?)),
            Intent::Channel => self.channel(),
            Intent::Owner => self.owner(),
            Intent::Upgraded | Intent::Version => self.versions(),
            Intent::Needs(sort) => self.needs(sort),
            Intent::Outage | Intent::Callers => self.dependents(),
            Intent::Users => self.users(),
        }
    }

    fn has(&self, phrases: &str) -> bool {
        self.message.has(phrases, &self.sentence)
    }

    /// The runs of words in a span that neither ask nor are part of a name in `taken`, a date or a version.
    fn rest(&self, within: &Span, taken: &[&Span]) -> Vec<Span> {
        let known = || taken.iter().copied().chain(self.dates).chain(self.version.as_ref().map(|(span, _)| span));
        self.message.chunks(within, |at| {
            let word = self.message.word(at);
            let is_noun = |at: usize| is_among(self.message.word(at), THING_NOUNS) || self.message.word(at) == "docs";
            let is_beside = |span: &&Span| {
                (span.end <= at && (span.end..=at).all(is_noun)) || (span.start == at + 1 && is_noun(at))
            };
            let follows_a_name = taken.iter().any(is_beside);
            known().any(|span| span.contains(&at))
                || follows_a_name
                || is_among(word, SOUGHT)
                || (self.sentence.contains(&at) && intent::asks(self.intent, word))
        })
    }

    /// Where the subject is: in the sentence that asks, or, if that only points back, in the story before it.
    fn places(&self) -> impl Iterator<Item = Span> {
        let points_back =
            self.has("it|its|that|this|them|those|these|they|one|there") || self.rest(&self.sentence, &[]).is_empty();
        [self.sentence.clone()].into_iter().chain(points_back.then(|| self.message.whole()))
    }

    /// The surest thing that fits, unless it is only a part of a longer name that nothing has.
    fn thing(&self, fits: impl Fn(&Thing) -> bool) -> Option<&'a Thing> {
        let found = self.places().find_map(|place| self.names.within(&place).into_iter().find(|thing| fits(thing)))?;
        let spans: Vec<&Span> = self.names.things.iter().map(|thing| &thing.span).collect();
        let is_unknown = |chunk: &Span| {
            let is_beside = chunk.start == found.span.end || (chunk.end == found.span.start && found.span.len() == 1);
            let is_sort = chunk.clone().all(|at| {
                is_among(self.message.word(at), THING_NOUNS) || is_among(self.message.word(at), PACKAGE_NOUNS)
            });
            (is_beside
                && !is_sort
                && !matches!(self.intent, Intent::Needs(_))
                && !self.message.words[found.span.start].is_identifier())
                || chunk
                    .clone()
                    .any(|at| self.message.words[at].is_identifier() && !self.sentence.contains(&found.span.start))
        };
        (!self.rest(&self.sentence, &spans).iter().any(is_unknown)).then_some(found)
    }

    fn code(&self) -> Option<&'a Entity> {
        self.thing(|thing| thing.code.is_some() && !self.is_asking_word(thing))?.code.as_ref()
    }

    fn team(&self) -> Option<&'a Entity> {
        self.thing(|thing| thing.team.is_some() && !self.is_asking_word(thing))?.team.as_ref()
    }

    /// A repository may be called `team`, or `release`.
    fn is_asking_word(&self, thing: &Thing) -> bool {
        let word = self.message.word(thing.span.start);
        thing.span.len() == 1
            && (intent::asks(self.intent, word) || is_among(word, SOUGHT))
            && !is_among(self.message.word(thing.span.end), "repo|repository")
    }

    fn owner(&self) -> Option<Call> {
        let asked = self.phrase.start..self.sentence.end;
        if let Some(noun) = self.message.find("docs|doc|manual|wiki page, page|runbook|guide|document", &asked) {
            let title = self
                .message
                .chunks(&(self.phrase.end..noun.start), |_| false)
                .pop()
                .filter(|title| title.end == noun.start)?;
            let title = self.message.typed(&title);
            let is_a_thing = self.names.things.iter().any(|thing| self.message.typed(&thing.span) == title);
            return (!is_a_thing).then(|| Call {
                about: title.clone(),
                ..Call::new("owners", "owner", "the owners of the page {}").with("subject", title)
            });
        }
        let thing = self.thing(|thing| thing.code.is_some() && !self.is_asking_word(thing))?;
        // "Who owns the trademark of A?" is not about A.
        let between = self.phrase.end..thing.span.start.max(self.phrase.end);
        let is_of_it = self.sentence.contains(&thing.span.start)
            && !self.rest(&between, &[&thing.span]).is_empty()
            && self.message.has("of|on|in|for|behind", &between);
        Some(about("owners", "owner", "the owners of {}", thing.code.as_ref()?)).filter(|_| !is_of_it)
    }

    fn deployed(&self) -> Option<Call> {
        let subject = self.code().filter(|_| self.package().is_none_or(|package| package.technology.is_none()))?;
        let call = about("deployments", "deployment", "the last deployment of {}", subject);
        Some(match self.sentence.clone().find_map(|at| estate::environment(self.message.word(at))) {
            Some(environment) => call.with("environment", environment),
            None => call,
        })
    }

    fn channel(&self) -> Option<Call> {
        let thing = self.thing(|thing| !self.is_asking_word(thing))?;
        let is_team = thing.code.is_none() || (thing.team.is_some() && self.has("team|squad"));
        match (self.has("alert|alerts|alarms"), if is_team { thing.team.as_ref()? } else { thing.code.as_ref()? }) {
            (true, subject) => {
                Some(about("attribute", "value", "the alerts channel of {}", subject).with("name", "alerts channel"))
            }
            (false, subject) if is_team || !self.has("who|whose") => {
                Some(about("attribute", "value", "the channel of {}", subject).with("name", "channel"))
            }
            (false, subject) => Some(about("owners", "owner", "the owners of {}", subject)),
        }
    }

    /// The words of the whole message that say which part of the code is meant.
    fn topic(&self, within: &Span, subject: Option<&Thing>) -> Option<String> {
        let chunks = self.rest(within, &Vec::from_iter(subject.map(|thing| &thing.span)));
        Some(chunks.iter().map(|chunk| self.message.typed(chunk)).collect::<Vec<_>>().join(" "))
            .filter(|words| !words.is_empty())
    }

    /// The repository that the message is about, as against one whose name is only a word of its topic.
    fn home(&self, within: &Span) -> Option<&'a Thing> {
        let is_code = |thing: &&Thing| thing.is_read && !self.is_asking_word(thing);
        let things: Vec<&Thing> = self.names.within(within).into_iter().filter(is_code).collect();
        let is_placed = |thing: &&Thing| {
            let before = thing.span.start.saturating_sub(2)..thing.span.start;
            self.message.has("in|of|to|on", &before)
                || is_among(self.message.word(thing.span.end), "'s|repo|repository")
        };
        things.iter().copied().find(is_placed).or(things.first().copied())
    }

    fn approver(&self) -> Option<Call> {
        let whole = self.message.whole();
        let (home, is_of_code) = (
            self.home(&whole),
            self.message.has(
                "pr|prs|mr|change|changes|request|tweak|edit|merge|code|commit|migration|touch|touches|update",
                &whole,
            ),
        );
        let call = match (home.and_then(|home| home.code.as_ref()), self.topic(&whole, home)) {
            _ if !is_of_code => return None,
            (Some(subject), topic) => about("owners", "owner", "who approves that change to {}", subject)
                .with("about", topic.unwrap_or_default()),
            (None, topic) => Call {
                about: topic.clone()?,
                ..Call::new("owners", "owner", "the owners of the files that best match \"{}\"").with("about", topic?)
            },
        };
        Some(call)
    }

    fn experts(&self, role: &str, finds: &str) -> Option<Call> {
        let home = self.places().find_map(|place| self.home(&place));
        // "Kafka is acting up. Who knows it?": the story's first words are the topic.
        let in_story = || self.rest(&self.message.whole(), &[]).first().map(|chunk| self.message.typed(chunk));
        let asking = self.phrase.start..self.sentence.end;
        let topic = self.topic(&asking, home).or_else(|| in_story().filter(|_| home.is_none()));
        let call = match (home.and_then(|home| home.code.as_ref()), &topic) {
            (Some(subject), Some(topic)) => about("experts", role, &format!("{finds} {topic} in {{}}"), subject),
            (Some(subject), None) => about("experts", role, &format!("{finds} {{}}"), subject),
            (None, topic) => Call { about: topic.clone()?, ..Call::new("experts", role, format!("{finds} {{}}")) },
        };
        Some(topic.into_iter().fold(call, |call, topic| call.with("about", topic)).with("focus", role))
    }

    /// The package that is meant: the one whose version is asked for, else the plainest.
    fn package(&self) -> Option<&'a Package> {
        let is_free = |one: &&Package| {
            one.span.len() > 1
                || !(intent::asks(self.intent, self.message.word(one.span.start))
                    || is_among(self.message.word(one.span.start), SOUGHT))
        };
        let is_placed = |one: &&Package| {
            let before = one.span.start.saturating_sub(4)..one.span.start;
            let is_after = self.message.find(
                "version|release|ref|tag|branch of, use|uses|using|bump|bumped|upgrade|upgraded|import|imports|require|requires|load|loads|consume|consumes|latest|newest|old|older|newer|same, backed by, depend|depends|rely|relies on, pull|pulls in, outputs|state from|of",
                &before,
            );
            let is_next = is_after.is_some_and(|phrase| {
                (phrase.end..one.span.start).all(|at| is_among(self.message.word(at), "the|our|shared|a"))
            });
            is_next
                || is_among(self.message.word(one.span.end), "version|versions|release|last")
                || self
                    .version
                    .as_ref()
                    .is_some_and(|(span, _)| span.start == one.span.end || span.end == one.span.start)
        };
        // A part of a service's name is no package.
        let is_whole = |one: &&Package| {
            !self.names.things.iter().any(|thing| {
                overlap(&thing.span, &one.span) && (thing.span.start < one.span.start || thing.span.end > one.span.end)
            })
        };
        let is_service = |one: &&Package| self.names.things.iter().any(|thing| overlap(&thing.span, &one.span));
        let all = || self.names.packages.iter().filter(is_free).filter(is_whole);
        let plain = || all().filter(|one| one.is_plain);
        all().find(is_placed).or_else(|| plain().find(|one| !is_service(one))).or_else(|| plain().next())
    }

    /// The words after "version of", or else before "version".
    fn versioned_words(&self) -> Option<Span> {
        let chunks =
            self.message.chunks(&self.sentence, |at| is_among(self.message.word(at), "release|ref|tag|branch"));
        match self.message.find("version|release|ref|tag|branch of", &self.sentence) {
            Some(phrase) => chunks.into_iter().find(|chunk| chunk.start >= phrase.end),
            None => chunks.into_iter().find(|chunk| is_among(self.message.word(chunk.end), "version|release")),
        }
    }

    fn versions(&self) -> Option<Call> {
        if self.has("base image") && self.package().is_none_or(|package| !package.typed.ends_with("image")) {
            let user = self.code()?;
            return Some(
                self.uses("image", "user", &format!("each {{}} that {} builds on", user.name))
                    .with("by", user.id.as_str()),
            );
        }
        let versioned = self.versioned_words();
        let package = self.package().filter(|one| versioned.as_ref().is_none_or(|words| overlap(words, &one.span)));
        let maker = || {
            self.names
                .things
                .iter()
                .filter(|thing| thing.code.is_some())
                .find(|thing| versioned.as_ref().is_none_or(|words| overlap(words, &thing.span)))
        };
        let (span, name) = match (package, maker(), &versioned) {
            (Some(package), ..) => (package.span.clone(), package.typed.clone()),
            (None, Some(maker), _) => (maker.span.clone(), maker.code.as_ref()?.name.clone()),
            (None, None, words) => (words.clone()?, self.message.typed(words.as_ref()?)),
        };
        let mut users: Vec<&Thing> = self.names.within(&self.sentence);
        users.retain(|thing| !overlap(&thing.span, &span) && !self.is_asking_word(thing) && thing.code.is_some());
        users.sort_by_key(|thing| thing.span.start);
        let users: Vec<&Entity> = users.iter().filter_map(|thing| thing.code.as_ref()).collect();
        let technology = package.and_then(|package| package.technology);
        // What runs in an environment is a setting, and no manifest says it.
        let is_of_a_setting =
            self.has("prod|production|staging|cluster|running") || technology.is_some_and(|one| !one.is_language());
        let is_vague = users.is_empty()
            && self.version.is_none()
            && !maker().is_some_and(|maker| maker.is_read)
            && !package.is_some_and(|package| package.is_plain || self.has("we|our"));
        if (is_of_a_setting && self.version.is_none() && !technology.is_some_and(|one| one.is_language())) || is_vague {
            return None;
        }
        if let (Some(language), [user], Intent::Version, None) = (technology, &users[..], self.intent, &self.version) {
            let name = format!("{} version", language.word());
            return Some(about("attribute", "value", &format!("the {name} of {{}}"), user).with("name", name));
        }
        let names = users.iter().map(|user| user.name.as_str()).collect::<Vec<_>>().join(" and ");
        let (role, finds) = match self.intent {
            Intent::Upgraded if !users.is_empty() => ("date", format!("when {names} last changed its version of {{}}")),
            _ if !users.is_empty() => ("user", format!("the version of {{}} in {names}")),
            _ => ("user", "who uses {}, in which version".into()),
        };
        let mut call = self.uses(&name, role, &finds);
        if !users.is_empty() {
            call = call.with("by", users.iter().map(|user| user.id.as_str()).collect::<Vec<_>>());
        }
        Some(call)
    }

    fn uses(&self, name: &str, role: &str, finds: &str) -> Call {
        let call = Call::new("uses", role, finds).with("subject", name);
        let call = if role == "user" { call } else { call.with("focus", role) };
        match self.version.as_ref().filter(|_| role == "user") {
            Some((_, version)) => Call { about: format!("{name} {version}"), ..call.with("version", version.as_str()) },
            None => Call { about: name.into(), ..call },
        }
    }

    fn needs(&self, sort: Option<&str>) -> Option<Call> {
        // Its subject stands between "does" and the verb.
        let after = self.message.find("does|do|is|are|of|'s", &(self.phrase.start..self.sentence.end))?.end;
        let is_subject = |thing: &Thing| {
            !self.sentence.contains(&thing.span.start) || (after..after + 3).contains(&thing.span.start)
        };
        let subject = self
            .thing(|thing| thing.code.is_some() && is_subject(thing) && !self.is_asking_word(thing))?
            .code
            .as_ref()?;
        Some(match sort {
            Some(sort) => {
                about("dependencies", "dependency", &format!("each {sort} that {{}} uses"), subject).with("type", sort)
            }
            None if self.has("depend|rely|need|dependencies") => {
                about("dependencies", "dependency", "what {} depends on", subject)
            }
            None => about("dependencies", "dependency", "what {} calls", subject).with("through", "runtime"),
        })
    }

    fn dependents(&self) -> Option<Call> {
        let is_direct = self.intent == Intent::Callers;
        // "Does anything but A connect to B?" is about B.
        let object = self
            .names
            .within(&(self.phrase.end..self.sentence.end))
            .into_iter()
            .find(|thing| is_direct && thing.code.is_some() && !self.is_asking_word(thing));
        let store = self.package().filter(|package| package.technology.is_some_and(|one| !one.is_language()));
        let call = match (object.and_then(|thing| thing.code.as_ref()).or_else(|| self.code()), store) {
            (Some(subject), _)
                if self.has("database|db") && subject.kind() == Kind::Service && !subject.id.slug().contains('/') =>
            {
                let name = format!("{} database", self.message.typed(&object?.span));
                Call {
                    about: name.clone(),
                    ..Call::new("impact", "dependent", "what depends on {}").with("subject", name)
                }
            }
            (Some(subject), _) => about(
                "impact",
                "dependent",
                if is_direct { "what calls {}" } else { "what needs {} to be up" },
                subject,
            ),
            (None, Some(store)) if self.rest(&self.places().last()?, &[&store.span]).is_empty() => Call {
                about: store.typed.clone(),
                ..Call::new("impact", "dependent", "what uses {}").with("subject", store.typed.as_str())
            },
            (None, _) => return None,
        };
        Some(if is_direct { call.with("depth", 1) } else { call }.with("through", "runtime"))
    }

    fn users(&self) -> Option<Call> {
        // "What does A use?" is the other way round.
        if self.message.has("what|which|who .. does|did|should", &self.phrase)
            || self.has("do|can|should i|we")
                && !self.has("which|what|who .. use|uses|using|break|breaks, there .. using")
        {
            return None;
        }
        let package = self.package();
        let thing = self.thing(|thing| thing.code.is_some() && !self.is_asking_word(thing));
        let is_of_packages = self.message.has(
            &format!("{PACKAGE_NOUNS}, breaking change, workflows|actions|modules|charts|pull|pulls|import|imports|updated|pinned"),
            &self.message.whole(),
        );
        match (package, thing.and_then(|thing| thing.code.as_ref())) {
            (Some(package), Some(subject))
                if !is_of_packages
                    && thing.is_some_and(|thing| overlap(&thing.span, &package.span))
                    && self.version.is_none() =>
            {
                Some(about("impact", "dependent", "what depends on {}", subject))
            }
            (Some(package), _) if self.has("outputs|state") => {
                Some(self.uses(&format!("{} stack", self.message.word(package.span.start)), "user", "who reads {}"))
            }
            (Some(package), _) if package.technology.is_none() || thing.is_none() => {
                Some(self.uses(&package.typed, "user", "who uses {}"))
            }
            (_, Some(subject)) if is_of_packages => {
                Some(self.uses(&subject.name, "user", "who uses what {} publishes"))
            }
            (_, Some(subject)) => Some(about("impact", "dependent", "what depends on {}", subject)),
            _ => None,
        }
    }
}
