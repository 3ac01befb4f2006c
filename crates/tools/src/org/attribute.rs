//! `attribute`: one value of one entity, under whichever name its source gave it.

use std::slice::from_ref;

use wherefore_schema::{Kind, Relation, Status, detail, text};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    contacts::contacts_of,
    walk::{folder_of, is_here},
};
use crate::prelude::*;

pub const TOOL: Tool = Tool {
    name: "attribute",
    description: "One recorded property of anything: an SLA, tier, status, title, email address.",
    answers: &[VALUE.name],
    forms: &[Form::new("what is the {name} of {subject}")],
    watched_values: &[VALUE.name],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        /// A name or id, or several.
        subject: Names,
        /// The attribute: `sla`, `tier`, `status`, `title`, `email`.
        name: String,
    }
}

const VALUE: Value<String> = Value::new("value");

/// The source's name for it, if that is not the name that was asked for.
const RECORDED_AS: Value<String> = Value::new("recorded_as");

/// The attributes that it has, if it lacks this one.
const RECORDED: Value<Vec<String>> = Value::new("recorded");

/// Names that sources use for one thing.
const SYNONYMS: &[&[&str]] = &[
    &["tier", "criticality", "service_tier"],
    &["sla", "service_level_agreement", "service_level"],
    &["slo", "service_level_objective"],
    &["title", "job_title", "position", "role"],
    &["email", "email_address", "mail", "address"],
    &["handle", "github", "github_handle", "login", "username"],
    &["status", "state", "lifecycle"],
    &["description", "summary", "purpose", "about"],
    &["repository", "repo", "project_slug", "source_location"],
    &["severity", "sev"],
    &["start", "start_date", "joined", "hired"],
    &["end", "end_date", "left"],
    &["language", "programming_language"],
    &["slack", "slack_channel", "channel"],
];

fn normal(name: &str) -> String {
    text::words(name).iter().map(|word| text::stem(word)).collect()
}

/// A name, then its synonyms.
fn spellings(name: &str) -> Vec<String> {
    let name = normal(name);
    let group = SYNONYMS.iter().find(|group| group.iter().any(|word| normal(word) == name));
    [name].into_iter().chain(group.into_iter().flat_map(|group| group.iter().map(|word| normal(word)))).collect()
}

/// Picks out the attributes that go by a name, or failing that by the first synonym that any has.
pub(super) struct Named(Vec<String>);

impl Named {
    pub fn new(name: &str) -> Named {
        Named(spellings(name))
    }

    pub fn among<'e>(&self, attributes: &'e [Edge]) -> Vec<&'e Edge> {
        let names: Vec<String> =
            attributes.iter().map(|edge| normal(edge.detail(detail::NAME).unwrap_or_default())).collect();
        let found = self.0.iter().find(|spelling| names.contains(spelling));
        attributes.iter().zip(&names).filter(|(_, name)| Some(*name) == found).map(|(edge, _)| edge).collect()
    }

    fn is(&self, name: &str) -> bool {
        self.0.contains(&normal(name))
    }
}

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    if normal(&args.name).is_empty() {
        return Err(Error::BadArguments("attribute: name is empty; give one such as sla or tier".into()));
    }
    let named = Named::new(&args.name);
    subject::each(view, &args.subject, &[], |subject| {
        let attributes = view.outgoing(from_ref(&subject.id), &[Relation::Attribute])?;
        let is_record = matches!(subject.kind(), Kind::Decision | Kind::Document);
        let mut found: Vec<(String, Edge)> =
            named.among(&attributes).into_iter().map(|e| (e.text().into(), e.clone())).collect();
        if found.is_empty() || (is_record && named.is("status")) {
            found = intrinsic(view, subject, &named)?;
        }
        if found.is_empty() {
            found = nearly(view, subject, &attributes, &args.name)?;
        }
        found.sort_by_key(|(_, edge)| edge.valid);
        let mut finding = Finding::default();
        found.iter().for_each(|(_, edge)| finding.rest_on(view, edge));
        let mut values: Vec<&str> = found.iter().map(|(value, _)| value.as_str()).collect();
        values.dedup();
        match &found[..] {
            [] => {
                finding.gap(&subject.id, &text::words(&args.name).join("_"));
                let mut known: Vec<&str> = attributes.iter().filter_map(|edge| edge.detail(detail::NAME)).collect();
                known.sort_unstable();
                known.dedup();
                finding.put(RECORDED, known.into_iter().map(String::from).collect::<Vec<_>>());
            }
            [(_, first), rest @ ..] => {
                finding.put(VALUE, values.join(", "));
                if let Some(name) = first.detail(detail::NAME).filter(|name| normal(name) != named.0[0]) {
                    finding.put(RECORDED_AS, name.to_owned());
                }
                let file = |edge: &Edge| edge.evidence().next().map(|e| (e.source.clone(), e.path.clone()));
                let differs = |edge: &Edge| edge.relation == Relation::Attribute && file(edge) != file(first);
                if rest.iter().any(|(_, edge)| edge.valid.intersect(first.valid).is_none()) {
                    finding.caveat("it changed in that time; the values are in order");
                } else if values.len() > 1 && rest.iter().any(|(_, edge)| differs(edge)) {
                    finding.caveat("the sources give different values");
                }
            }
        }
        Ok(finding.concluded(args.focus_or(VALUE)))
    })
}

/// An attribute with more words in its name, `ruby_version` for `ruby`; or for a channel, any way to reach it or its owner.
fn nearly(view: &View, subject: &Entity, attributes: &[Edge], name: &str) -> Result<Vec<(String, Edge)>> {
    let words: Vec<String> = text::words(name).iter().map(|word| text::stem(word)).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    if has(&["slack", "channel", "chat", "contact"]) {
        let owners = view.incoming(from_ref(&subject.id), &[Relation::Owns])?.into_iter().map(|edge| edge.from);
        let mut contacts = contacts_of(view, &[subject.id.clone()].into_iter().chain(owners).collect::<Vec<_>>())?;
        contacts.retain(|(said, _)| has(&["contact"]) || !said.contains('@'));
        if has(&["alert"]) {
            contacts.retain(|(said, _)| said.ends_with("alerts"));
        }
        return Ok(contacts);
    }
    let is_spare = |word: &String| matches!(word.as_str(), "version" | "product" | "default");
    let fits = |edge: &&Edge| {
        let own: Vec<String> =
            text::words(edge.detail(detail::NAME).unwrap_or_default()).iter().map(|word| text::stem(word)).collect();
        !words.iter().all(is_spare)
            && words.iter().all(|word| own.contains(word))
            && own.iter().all(|word| words.contains(word) || is_spare(word))
    };
    let found = attributes.iter().filter(fits).max_by_key(|edge| edge.detail(detail::NAME));
    Ok(found.map(|edge| (edge.text().into(), edge.clone())).into_iter().collect())
}

/// What the model keeps apart from attributes: titles, statuses, dates, addresses.
fn intrinsic(view: &View, subject: &Entity, named: &Named) -> Result<Vec<(String, Edge)>> {
    let (id, kind) = (from_ref(&subject.id), subject.kind());
    let by_definition = |value: Option<String>| Ok(value.zip(subject.definition()).into_iter().collect());
    let is_record = matches!(kind, Kind::Decision | Kind::Document);
    match () {
        () if named.is("status") && is_record => {
            let standing = view.standing(id)?.remove(&subject.id).filter(|s| s.status != Status::Unknown);
            let behind = |standing: wherefore_store::Standing| {
                let edge = standing.successors.first().map(|next| next.edge.clone()).or(standing.stated);
                Some((standing.status.to_string(), edge.or(subject.definition())?))
            };
            Ok(standing.and_then(behind).into_iter().collect())
        }
        () if kind == Kind::Person && (named.is("status") || named.is("end")) => {
            let left = subject.departure();
            let value = |left: &Edge| {
                if named.is("end") { left.valid.start().map(|at| at.date()) } else { Some("left".into()) }
            };
            Ok(left.and_then(|left| Some((value(&left)?, left))).into_iter().collect())
        }
        () if kind == Kind::Person && (named.is("email") || named.is("handle")) => {
            Ok(accounts(subject, named.is("email")))
        }
        () if named.is("name") || (named.0[0] == normal("title") && kind != Kind::Person) => {
            by_definition(Some(subject.name.clone()))
        }
        () if named.is("type") || named.is("kind") => by_definition(subject.detail(detail::TYPE).map(Into::into)),
        () if named.is("namespace") => by_definition(subject.detail(detail::NAMESPACE).map(Into::into)),
        () if named.is("path") || named.is("file") => by_definition(subject.path().map(Into::into)),
        () if named.is("number") => by_definition(subject.number().map(|(_, number)| number.into())),
        () if named.is("date") || named.is("created") || (named.is("start") && kind.is_event()) => {
            match view.outgoing(id, &[Relation::Dated])?.into_iter().next() {
                Some(dated) => Ok(vec![(text::clip(dated.text(), "2026-01-01".len()).into(), dated)]),
                None => by_definition(subject.began().filter(|_| is_record || kind.is_event()).map(|at| at.date())),
            }
        }
        () if named.is("archived") && kind == Kind::Service => {
            let homes = view.outgoing(id, &[Relation::CodeIn])?;
            let repositories: Vec<_> = homes.iter().map(|home| home.other(&home.from).clone()).collect();
            let attributes = view.outgoing(&repositories, &[Relation::Attribute])?;
            Ok(named.among(&attributes).into_iter().map(|edge| (edge.text().into(), edge.clone())).collect())
        }
        () if named.is("repository") || named.is("folder") => {
            let place = |home: Edge| {
                let repository = view.entity(home.other(&home.from))?.name;
                Ok((format!("{repository}/{}", folder_of(&home)).trim_end_matches('/').into(), home))
            };
            view.outgoing(id, &[Relation::CodeIn])?.into_iter().map(place).collect()
        }
        () => linked(view, subject, named),
    }
}

/// What people ask for as a property and the model holds as a link, so that it isn't called absent.
fn linked(view: &View, subject: &Entity, named: &Named) -> Result<Vec<(String, Edge)>> {
    use {Direction::*, Relation::*};
    let (direction, relation) = match () {
        () if named.is("team") && subject.kind() == Kind::Person => (Out, MemberOf),
        () if named.is("owner") || named.is("team") => (In, Owns),
        () if named.is("manager") => (Out, ReportsTo),
        () if named.is("system") || named.is("parent") || named.is("domain") => (Out, PartOf),
        () if named.is("author") || named.is("reporter") => (In, Authored),
        () if named.is("decider") => (In, Decided),
        () if named.is("assignee") => (Out, AssignedTo),
        () if named.is("dependencies") => (Out, DependsOn),
        () => return Ok(Vec::new()),
    };
    let mut edges = view.around(from_ref(&subject.id), direction, &[relation])?;
    edges.retain(|edge| {
        relation != MemberOf || (edge.other(&subject.id).kind() == Kind::Team && is_here(view, subject))
    });
    edges.into_iter().map(|edge| Ok((view.entity(edge.other(&subject.id))?.name, edge))).collect()
}

/// A person's addresses or handles, each with a fact that names it.
fn accounts(person: &Entity, addresses: bool) -> Vec<(String, Edge)> {
    let joins = person.joins();
    let fits = |slug: &str| slug.find('@').is_some_and(|at| (at > 0) == addresses);
    let account = |id: &wherefore_schema::Id| {
        let join = joins.iter().find(|join| *id != person.id && (join.from == *id || join.to() == Some(id)));
        Some((id.slug().trim_start_matches('@').to_owned(), join.cloned().or(person.definition())?))
    };
    person.ids().iter().filter(|id| fits(id.slug())).filter_map(account).collect()
}

fn word(w: &Writer, finding: &Finding) {
    let (subject, name) = (w.subject(finding), phrases::spaced(&finding.arguments::<Args>().name));
    let name = if matches!(name.as_str(), "sla" | "slo" | "url" | "rto" | "rpo") { name.to_uppercase() } else { name };
    let Some(value) = finding.get(VALUE) else {
        w.say(format!("No {name} is recorded for {subject}{}.", w.then()));
        if let Some(known) = finding.get(RECORDED).filter(|known| !known.is_empty()) {
            let names = known.iter().take(IN_A_SECTION).map(|name| phrases::spaced(name));
            w.say(format!("What is recorded: {}.", phrases::list_of(names, known.len())));
        }
        return;
    };
    let (name, other_name) = match finding.get(RECORDED_AS).map(|name| phrases::spaced(&name)) {
        Some(fuller) if fuller.starts_with(&format!("{} ", name.to_lowercase())) => (fuller, String::new()),
        recorded => (name, phrases::aside([after("recorded as its", &recorded)])),
    };
    let value = value.trim_end_matches('.');
    w.say(format!("The {name} of {subject} {} {value}{}{other_name}.{}", w.be(1), w.then(), w.cite(&finding.support)));
}
