//! A finding of `describe` in words.

use super::*;
use crate::wording::verbs;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let Some(subject) = finding.subjects.first() else { return };
    let (name, kind) = (phrases::name(subject), phrases::spaced(subject.kind.as_str()));
    if finding.support.is_empty() && finding.results.is_empty() {
        return w.say(format!("Nothing is recorded of {name}{}.", w.then()));
    }
    if finding.asks_for(JOINS) && !finding.holds(JOINS) {
        return w.say(format!("{name} is known under one id only, {}.", subject.id));
    }
    let noun = match subject.of_type.as_deref().filter(|of_type| *of_type != kind) {
        Some(of_type) => format!("{} of type {of_type}", phrases::indefinite(&kind)),
        None => phrases::indefinite(&kind),
    };
    let place = match &subject.path {
        Some(path) => format!(", recorded in {path}"),
        None if subject.defined == Some(false) && subject.kind != Kind::Person => {
            " that sources refer to and none defines".into()
        }
        None => String::new(),
    };
    let state = phrases::aside([phrases::shown(&finding.get(STATUS)), phrases::shown(&finding.get(DATE))]);
    w.say(format!("{name} {} {noun}{state}{place}{}.{}", w.be(1), w.then(), w.cite(finding.support.first())));
    if let Some(aliases) = finding.get(ALIASES).map(phrases::list) {
        w.say(format!("Also known as {aliases}."));
    }
    let fact = |is_it: &dyn Fn(&crate::Cited) -> bool| {
        w.cite(finding.support.iter().find(|id| w.facts.get(*id).is_some_and(is_it)))
    };
    if let Some(summary) = finding.get(SUMMARY) {
        w.say(format!("It says: {}{}", phrases::quoted(&summary, 400), fact(&|fact| fact.relation == Relation::Says)));
    }
    if !finding.asks_for(JOINS) {
        let attributes = finding.get(ATTRIBUTES).into_iter().flatten();
        for (name, value) in attributes.filter(|(_, value)| {
            ![Some(subject.name.as_str()), subject.of_type.as_deref()].contains(&Some(value.as_str()))
        }) {
            w.line(format!("{}: {}{}", phrases::spaced(&name), value, fact(&|fact| fact.name.as_ref() == Some(&name))));
        }
        neighbours(w, finding);
    }
    joins(w, finding);
}

fn neighbours(w: &Writer, finding: &Finding) {
    let way = |item: &Row<Related>| Some((item.details.relation?, item.details.direction?, item.entity.kind));
    let (related, links) = (finding.rows(RELATED).collect::<Vec<_>>(), finding.get(LINKS).unwrap_or_default());
    for group in related.chunk_by(|one, other| way(one) == way(other)) {
        let first = &group[0];
        let Some((relation, direction, kind)) = way(first) else { continue };
        let total = links.get(&link_key(relation, direction, kind)).copied().unwrap_or(group.len());
        let verb = if direction == Way::Out { verbs(relation).0 } else { verbs(relation).1 };
        let names = match first.entity.kind {
            Kind::Message | Kind::Ticket | Kind::PullRequest if total > 2 => {
                format!("{}{}", phrases::count(total, &phrases::spaced(first.entity.kind.as_str())), w.cite_last(first))
            }
            _ => phrases::list_of(group.iter().take(5).map(|item| entry(w, item, [])), total),
        };
        let is_repository = first.entity.kind == Kind::Repository;
        w.line(format!(
            "{verb} {}{names}",
            if is_repository { phrases::agree(total, "the repository ", "the repositories ") } else { "" }
        ));
    }
}

fn joins(w: &Writer, finding: &Finding) {
    let Some(joins) = finding.get(JOINS) else { return };
    w.paragraph();
    w.say("These are taken to be the same:");
    let shown = |id: Id| if id.kind() == Kind::Person { id.slug().into() } else { id.to_string() };
    for Join { id, same_as, reason, fact } in joins {
        let reason = phrases::aside([reason.map(|reason| phrases::excerpt(&reason, LONGEST_VALUE))]);
        let [one, other] =
            [Some(id), same_as].map(|id| phrases::excerpt(&id.map(shown).unwrap_or_default(), LONGEST_VALUE));
        w.line(format!("{one} and {other}{reason}{}", w.cite([&fact])));
    }
}
