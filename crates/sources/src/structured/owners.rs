//! Kubernetes-style `OWNERS` and `OWNERS_ALIASES`. The other kind of `OWNERS` file is read in `gerrit`.

use std::collections::HashSet;

use wherefore_schema::{
    Evidence, Id, Kind, Relation,
    rules::{self, Dialect, Rules, Section},
    text,
};

use super::TextFile;
use crate::{
    File, Reading, decode, people,
    yaml::{self, Node},
};

/// Keeps these areas apart from those of a CODEOWNERS rule with the same pattern.
pub const SECTION: &str = "OWNERS";

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    let file = source.file;
    let is_yaml = source.text.lines().any(|line| {
        let key = line.split_once(':').map_or("", |cut| cut.0.trim_matches([' ', '"', '\'', '{']));
        ["approvers", "reviewers", "filters", "labels"].iter().any(|known| key.eq_ignore_ascii_case(known))
    });
    if !is_yaml {
        return super::gerrit::read(source, out);
    }
    let documents = source.documents(out);
    let listed = |key: &str| -> Vec<(&str, Evidence)> {
        // Of the filters, only the one for every file speaks of the folder.
        let maps = documents.iter().flat_map(|root| [Some(root), root.at(&["filters", ".*"])]).flatten();
        let items = maps.filter_map(|map| map.get(key)).flat_map(Node::items);
        items.filter_map(|item| Some((item.text()?, source.cite_node(item, &format!("owners.{key}"))))).collect()
    };
    let approvers = listed("approvers");
    let (reviewers, emeritus) = (listed("reviewers"), listed("emeritus_approvers"));
    let Some((_, first)) = approvers.iter().chain(&reviewers).chain(&emeritus).next() else { return true };

    let (shown, pattern) = folder_rule(file);
    let area = rules::area(file.source, SECTION, &pattern);
    out.define(&area, &shown, first.clone());
    // With no approvers of its own, a folder is its parent's.
    if !approvers.is_empty() {
        let sections = vec![Section { name: SECTION.into(), patterns: vec![pattern] }];
        let rules = Rules { dialect: Dialect::Owners, precedence: 0, sections };
        out.value(&Id::repository(file.source), Relation::Rules, rules.pack(), first.clone());
    }
    for (relation, names) in [(Relation::Owns, &approvers), (Relation::Reviewed, &reviewers)] {
        for (name, evidence) in names {
            if let Some(party) = party(file, name, evidence, out) {
                out.link(&party, relation, &area, evidence.clone());
            }
        }
    }
    if let Some((_, evidence)) = emeritus.first() {
        let names: Vec<&str> = emeritus.iter().map(|(name, _)| *name).collect();
        out.attribute(&area, "emeritus approvers", names.join(", "), evidence.clone());
    }
    true
}

/// The file's folder as it is shown, and as a pattern.
pub fn folder_rule(file: &File<'_>) -> (String, String) {
    let shown = if file.folder().is_empty() { "/".into() } else { format!("/{}/", file.folder()) };
    let pattern = shown.replace('\\', "\\\\").replace('*', "\\*").replace('?', "\\?");
    (shown, pattern)
}

/// An alias is a team.
pub fn read_aliases(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    for alias in source.documents(out).iter().filter_map(|root| root.get("aliases")).flat_map(Node::entries) {
        let team = Id::named(Kind::Team, &alias.key);
        out.define(&team, &alias.key, source.cite(alias.line, &alias.key, "owners.alias"));
        for member in alias.value.items() {
            let evidence = source.cite_node(member, "owners.alias");
            if let Some(person) = member.text().and_then(|handle| person(handle, &evidence, out)) {
                out.link(&person, Relation::MemberOf, &team, evidence);
            }
        }
    }
    true
}

pub fn party(file: &File<'_>, name: &str, evidence: &Evidence, out: &mut Reading<'_>) -> Option<Id> {
    let aliases = file.shared("owners/aliases", |around| {
        let bytes = around.read("OWNERS_ALIASES").unwrap_or_default();
        let text = decode::text(&bytes);
        let documents = yaml::parse(&text, &file.settings.limits).documents;
        let aliases = documents.iter().filter_map(|root| root.get("aliases")).flat_map(Node::entries);
        aliases.map(|alias| text::slug(&alias.key)).collect::<HashSet<String>>()
    });
    let team = name.split_once('/').map_or(name, |cut| cut.1);
    // Old versions name aliases that have since been removed.
    let sounds_like_one = ["-approvers", "-reviewers", "-maintainers", "-leads"].iter().any(|end| name.ends_with(end));
    if team == name && !sounds_like_one && !aliases.contains(&text::slug(name)) {
        return person(name, evidence, out);
    }
    let id = Id::named(Kind::Team, team);
    out.refer(&id, team, evidence);
    Some(id)
}

fn person(account: &str, evidence: &Evidence, out: &mut Reading<'_>) -> Option<Id> {
    let is_login = !account.contains(['@', ' ']);
    people::person(out, &if is_login { format!("@{account}") } else { account.into() }, evidence)
}
