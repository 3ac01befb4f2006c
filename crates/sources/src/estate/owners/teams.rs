//! A team in a list or a file of its own: its leads, members and contacts, and what it owns.

use wherefore_schema::{Id, Kind, Relation, detail, text};

use super::{
    lists::{Item, thing},
    parties,
};
use crate::{Reading, estate::tree::text_at, structured::TextFile, yaml::Entry};

fn role(entry: &Entry<'_>) -> Option<Option<&'static str>> {
    match text::key(&entry.key).trim_end_matches('s') {
        "member" | "engineer" | "developer" => Some(None),
        "lead" | "techlead" | "teamlead" | "chair" => Some(Some("lead")),
        "manager" | "engineeringmanager" => Some(Some("manager")),
        "maintainer" => Some(Some("maintainer")),
        _ => None,
    }
}

fn lists_things(entry: &Entry<'_>) -> bool {
    let key = text::key(&entry.key);
    matches!(&*key, "repos" | "repositories" | "services" | "apps" | "applications" | "owns" | "components")
        && entry.value.is_list()
}

fn fields<'n, 'a>(item: &Item<'n, 'a>) -> impl Iterator<Item = &'n Entry<'a>> {
    item.node.entries().iter().chain(item.node.get("people").into_iter().flat_map(|people| people.entries()))
}

pub fn is_team(item: &Item<'_, '_>) -> bool {
    fields(item).any(|entry| role(entry).is_some() || lists_things(entry))
}

pub fn say(source: &TextFile<'_>, item: &Item<'_, '_>, out: &mut Reading<'_>) {
    let (id, evidence) = (Id::named(Kind::Team, item.name), source.cite(item.line, item.name, "list.team"));
    out.define(&id, item.name, evidence);
    let title = ["display_name", "displayName", "title"]
        .iter()
        .find_map(|key| item.node.get(key))
        .or(item.node.at(&["website", "name"]));
    if let Some((title, node)) = title.and_then(|node| Some((node.text()?, node))) {
        out.alias(&id, title, source.cite_node(node, "list.team"));
    }
    parties::contacts(source, item.node, &id, out);
    for entry in fields(item) {
        if let Some(role) = role(entry) {
            for listed in entry.value.items() {
                let Some((person, evidence)) = parties::party(source, listed, false, out) else { continue };
                let role = role.or(text_at(listed, &["role"]));
                if person.kind() == Kind::Person {
                    let claim = out.link(&person, Relation::MemberOf, &id, evidence);
                    claim.details.extend(role.map(|role| (detail::ROLE.into(), role.into())));
                }
            }
        } else if lists_things(entry) {
            for listed in entry.value.items().iter().map(|listed| listed.get("name").unwrap_or(listed)) {
                let evidence = source.cite_node(listed, "list.owner");
                if let Some(owned) = listed.text().and_then(|name| thing(name, true, &evidence, out)) {
                    out.link(&id, Relation::Owns, &owned, evidence);
                }
            }
        } else if matches!(&*text::key(&entry.key), "parent" | "parentteam" | "subteamof") {
            let evidence = source.cite_node(&entry.value, "list.team");
            if let Some(parent) = entry.value.text().and_then(|name| parties::team(name, &evidence, out)) {
                out.link(&id, Relation::PartOf, &parent, evidence);
            }
        }
    }
}
