//! `lookup`, `search` and `documents`.

use crate::{Finding, Item};
use wherefore_schema::{Kind, Relation, text};

use super::{
    records::{self, MOST_LINES, about, dated, facts_of, named, quote, record},
    stale::last_touched,
};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub fn lookup(w: &Writer, finding: &Finding) {
    let (topic, then) = (about(w, finding, "about"), w.then());
    if !finding.subjects.is_empty() {
        return within(w, finding);
    }
    if finding.focus() == Some("outdated") {
        match finding.has("outdated") {
            true => outdated(w, finding),
            false => w.say(format!("Nothing outdated{topic} is recorded{then}.")),
        }
        w.newline();
    }
    let said = |item: &Item| format!("{}{}", quote(&item.details, "quote", 400).unwrap_or_default(), w.cite_last(item));
    let mut passages = finding.role("passage");
    match passages.next() {
        Some(best) if best.is("passing") => {
            w.say(format!(
                "The nearest passage{topic}{then} only touches on it. {} says: {}",
                phrases::name(&best.entity),
                said(best)
            ));
        }
        Some(best) => {
            let since = dated(best, "since", "since");
            let standing = if since.is_empty() && then.is_empty() {
                String::new()
            } else {
                format!(", in force{},", if then.is_empty() { &since } else { &then })
            };
            w.say(format!("{}{standing} says: {}", phrases::name(&best.entity), said(best)));
        }
        None => w.say(format!("No passage{topic} is recorded in what {} in force{then}.", w.be(1))),
    }
    let others = w.total(finding, crate::typed::Name::given("passage")).saturating_sub(1);
    if others > 0 {
        w.newline();
        w.say("Also in force:");
        let shown =
            passages.take(3).map(|item| w.line(format!("{}: {}", phrases::name(&item.entity), said(item)))).count();
        if others > shown {
            w.line(format!("and {} more", phrases::number(others - shown)));
        }
    }
    if finding.has("outdated") && finding.focus() != Some("outdated") {
        w.newline();
        outdated(w, finding);
    }
    if finding.has("proposed") {
        w.newline();
        w.say("Proposed, or not yet in force:");
        w.lines_untyped(finding, "proposed", 3, |item| format!("{}: {}", phrases::name(&item.entity), said(item)));
    }
    records::leads(w, finding, "These speak of it:");
}

fn within(w: &Writer, finding: &Finding) {
    let topic = quote(&finding.args, "topic", 120).unwrap_or_default();
    let Some(first) = finding.role("passage").next() else {
        return w.say(format!("No passage about {topic} was found in {}{}.", w.subject(finding), w.then()));
    };
    let state = phrases::aside([records::state(w, first)]);
    w.say(format!("About {topic}, {}{state} {}{}:", w.subject(finding), w.tense("says", "said"), w.then()));
    w.lines_untyped(finding, "passage", MOST_LINES, |item| {
        format!("{}{}", quote(&item.details, "quote", 400).unwrap_or_default(), w.cite_last(item))
    });
}

fn outdated(w: &Writer, finding: &Finding) {
    w.say("Out of date:");
    w.lines_untyped(finding, "outdated", 5, |item| {
        let (name, cited) = (phrases::name(&item.entity), w.cite(&item.path));
        let words = quote(&item.details, "quote", 240);
        if let Some((words, by)) = words.as_ref().zip(named(w, &item.details, "contradicted_by")) {
            return format!("{name} is contradicted by {by}: {words}{cited}{}", w.cite(item.support.last()));
        }
        match (item.is("repeats"), words, named(w, &item.details, "stale_basis")) {
            (true, Some(words), Some(basis)) => format!("{name} still follows {basis}: {words}{cited}"),
            (true, Some(words), None) => format!("{name} still gives the old figure: {words}{cited}"),
            (_, Some(words), _) => format!("{name}{} said: {words}{cited}", phrases::aside([records::state(w, item)])),
            (_, None, _) => format!("{name}{}{cited}", phrases::aside([records::state(w, item)])),
        }
    });
}

pub fn search(w: &Writer, finding: &Finding) {
    let (args, total) = (&finding.args, w.total(finding, crate::typed::Name::given("match")));
    let noun = match args.text("kind") {
        _ if args.contains_key("channel") => "message".into(),
        kind => phrases::spaced(&kind.unwrap_or("text".into())),
    };
    let mut subjects = finding.subjects.iter().map(phrases::name);
    let mut subject =
        |name: &str, words: &str| args.get(name).and_then(|_| subjects.next()).map(|name| format!(" {words} {name}"));
    let conditions = [
        quote(args, "text", 120).map(|words| format!(" about {words}")),
        subject("mentions", "mentioning"),
        subject("author", "by"),
        args.text("channel").map(|channel| format!(" in #{}", channel.trim_start_matches('#'))),
    ];
    let which = format!("{}{}{}", conditions.into_iter().flatten().collect::<String>(), w.filter(finding), w.then());
    if total == 0 {
        return w.say(format!("Found no {noun}{which}."));
    }
    w.say(format!("Found {}{which}:", phrases::count(total, &noun)));
    w.lines_untyped(finding, "match", MOST_LINES, |item| {
        let is_title =
            |words: &String| item.entity.kind != Kind::Message && text::key(words) == text::key(&item.entity.name);
        let words = quote(&item.details, "snippet", 200).filter(|words| !is_title(words));
        let stale = if item.is("stale") { ", whose basis was replaced" } else { "" };
        let words = words.map(|words| format!(": {words}")).unwrap_or_default();
        format!("{}{stale}{words}{}", phrases::capitalised(&record(w, item)), w.cite_last(item))
    });
}

pub fn documents(w: &Writer, finding: &Finding) {
    let (noun, total) = (
        finding.args.text("type").unwrap_or("document".into()),
        w.total(finding, crate::typed::Name::given("document")),
    );
    let subject = w.subject(finding);
    let own = finding.role("document").find(|item| finding.subjects.iter().any(|subject| subject.id == item.entity.id));
    match own {
        Some(item) => state_of(w, item),
        None if total == 0 => w.say(format!("No {noun} of {subject} is recorded{}.", w.then())),
        None => {
            let which = format!("{}{}", phrases::count(total, &noun), w.filter(finding));
            w.say(format!("{subject} {} {which}{}:", w.have(1), w.then()));
            w.lines_untyped(finding, "document", MOST_LINES, |item| {
                let of_type = item.text("type").filter(|of_type| *of_type != noun && of_type != "document");
                let aside = phrases::aside([of_type, records::state(w, item), last_touched(item)]);
                let place = item.entity.path.as_ref().map(|path| format!(", at {path}")).unwrap_or_default();
                format!("{}{place}{aside}{}", phrases::name(&item.entity), w.cite_last(item))
            });
        }
    }
    records::leads(w, finding, "These may help:");
}

/// Whether a document is accurate can't be known; how it stands and how old it is can.
fn state_of(w: &Writer, item: &Item) {
    let name = phrases::name(&item.entity);
    let ending = facts_of(w, &item.support, &[Relation::Supersedes, Relation::Status]);
    match records::state(w, item).filter(|_| item.text("status").is_some_and(|status| status != "unknown")) {
        Some(state) => w.say(format!(
            "{name} {} not in force{}: {state}.{}",
            w.be(1),
            w.then(),
            w.cite(ending.first().copied().or(item.path.last()))
        )),
        None => w.say(format!("Nothing is recorded as replacing {name}{}.{}", w.then(), w.cite_last(item))),
    }
    if let Some(staleness) = records::staleness(w, &item.details, &item.entity) {
        w.say(format!(
            "But {staleness}.{}",
            w.cite(facts_of(w, &item.support, &[Relation::BasedOn, Relation::Supersedes]))
        ));
    }
    if let Some(touched) = last_touched(item) {
        let cited = w.cite(facts_of(w, &item.support, &[Relation::ChangeLog, Relation::Attribute, Relation::Defined]));
        let days = phrases::count(item.number("age").unwrap_or_default(), "day");
        let doubt = if item.is("unverified") {
            format!(", so nobody is known to have checked it for {days}")
        } else {
            String::new()
        };
        w.say(format!("It {} {touched}{doubt}.{cited}", if touched.starts_with("last") { "was" } else { w.be(1) }));
    }
    if let Some(citing) = item.number("cited_by").filter(|citing| *citing > 0) {
        let cited = w.cite(facts_of(w, &item.support, &[Relation::BasedOn, Relation::Mentions]));
        w.say(format!("{} {} it.{cited}", phrases::count(citing, "other text"), w.verb(citing, "cite")));
    }
}
