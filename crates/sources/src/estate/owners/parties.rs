//! The teams, people and contacts that a list names.

use wherefore_schema::{Evidence, Id, Kind, text};

use crate::{
    Reading,
    estate::tree::text_at,
    people::{self, Written},
    structured::TextFile,
    yaml::{Entry, Node},
};

pub fn team(name: &str, evidence: &Evidence, out: &mut Reading<'_>) -> Option<Id> {
    let bare = name.trim_start_matches(['#', '@']).trim_start_matches("group:");
    let bare = if bare.contains(' ') { bare } else { bare.rsplit('/').next()? };
    if text::is_placeholder(bare) || bare.len() > 80 || bare.contains('\n') || matches!(bare, "true" | "false") {
        return None;
    }
    let id = Id::named(Kind::Team, bare);
    out.refer(&id, bare, evidence);
    Some(id)
}

#[rustfmt::skip]
pub fn sounds_like_a_team(name: &str) -> bool {
    (name.contains('/') && !name.contains("://")) || name.starts_with('#') || name.starts_with("group:")
        || text::words(name.split(['<', '(', '@']).next().unwrap_or_default()).iter().any(|word| matches!(word.as_str(),
            "team" | "squad" | "group" | "guild" | "crew" | "platform" | "engineering" | "operations" | "ops" | "devops"
            | "sre" | "developers" | "maintainers" | "services" | "infrastructure" | "security" | "devs"))
}

/// Whom a text names. A bare word is a team if `is_team`, and otherwise a login.
pub fn named(written: &str, is_team: bool, evidence: &Evidence, out: &mut Reading<'_>) -> Option<Id> {
    match written.contains('@') {
        _ if sounds_like_a_team(written) => team(written.split(['<', '(']).next()?.trim(), evidence, out),
        false if is_team => team(written, evidence, out),
        false if !written.contains(' ') => people::person(out, &format!("@{written}"), evidence),
        _ => people::person(out, written, evidence),
    }
}

/// A text, or a map with a name, an address or a login.
pub fn party(source: &TextFile<'_>, node: &Node<'_>, is_team: bool, out: &mut Reading<'_>) -> Option<(Id, Evidence)> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| node.get(key).filter(|found| found.text().is_some()));
    let login = first(&["github", "login", "handle", "username"]);
    let naming = first(&["name", "team", "email"]).or(login).unwrap_or(node);
    let (written, evidence) = (naming.text()?, source.cite_node(naming, "list.owner"));
    let address = text_at(node, &["email"]).filter(|address| address.contains('@'));
    let is_person = node.is_map() && (login.is_some() || address.is_some()) && !sounds_like_a_team(written) && !is_team;
    if !is_person {
        let id =
            named(written, is_team || naming.line == node.get("team").map_or(0, |team| team.line), &evidence, out)?;
        if id.kind() == Kind::Team {
            contacts(source, node, &id, out);
        }
        return Some((id, evidence));
    }
    let person = Written {
        name: text_at(node, &["name"]).map(Into::into),
        address: address.map(Into::into),
        handle: login.and_then(Node::text).map(Into::into),
    };
    Some((person.refer(out, &evidence).filter(|_| !people::is_bot(written))?, evidence))
}

/// The attribute that an entry gives, if it is a way to reach somebody.
fn contact(entry: &Entry<'_>, value: &str) -> Option<&'static str> {
    let key = text::key(&entry.key);
    let has = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let is_channel = has(&["slack", "channel", "chat", "stream", "room"]) || value.starts_with('#');
    match () {
        () if key.ends_with("id")
            || value.contains("hooks.")
            || value.contains(' ')
            || matches!(value, "true" | "false") =>
        {
            None
        }
        () if is_channel && has(&["alert", "incident", "alarm"]) => Some("alerts channel"),
        () if is_channel && has(&["build", "notice", "notif", "deploy", "release"]) => Some("builds channel"),
        () if is_channel => Some("channel"),
        () if has(&["mail", "contact", "address"]) && value.contains('@') => Some("email"),
        () if has(&["pagerduty", "opsgenie", "oncall"]) => Some("pager"),
        () => None,
    }
}

/// Says the channels and addresses in a map, and in the maps of contacts directly in it.
pub fn contacts(source: &TextFile<'_>, node: &Node<'_>, id: &Id, out: &mut Reading<'_>) {
    let holds_contacts = |entry: &&Entry<'_>| {
        matches!(&*text::key(&entry.key), "slack" | "contact" | "contacts" | "website" | "chat" | "lists")
    };
    let inner =
        node.entries().iter().filter(holds_contacts).flat_map(|entry| entry.value.items()).flat_map(Node::entries);
    for entry in node.entries().iter().chain(inner) {
        if let Some((value, name)) = entry.value.text().and_then(|value| Some((value, contact(entry, value)?))) {
            out.attribute(id, name, value, source.cite_node(&entry.value, "list.contact"));
        }
    }
}
