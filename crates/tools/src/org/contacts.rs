//! Where to reach those who own something.

use std::collections::BTreeSet;

use wherefore_schema::{Id, Relation, detail, text};
use wherefore_store::{Edge, View};

use crate::Result;

/// An attribute as a way to reach somebody: `#ledger`, `#ledger-alerts for alerts`, an address.
fn contact(attribute: &Edge) -> Option<String> {
    let (words, value) = (text::words(attribute.detail(detail::NAME)?), attribute.text());
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    if !has(&["slack", "channel", "chat", "email", "contact", "pager"]) || has(&["builds", "id"]) {
        return None;
    }
    let in_link =
        value.split_once("channel=").and_then(|(_, rest)| rest.split('&').next()).map(|name| format!("#{name}"));
    let purpose = match () {
        () if has(&["alerts", "alert"]) => " for alerts",
        () if has(&["pager"]) => " for paging",
        () => "",
    };
    Some(format!("{}{purpose}", in_link.as_deref().unwrap_or(value)))
}

/// The contacts of a thing and then of its owners, in the order of `ids`, each once, and addresses last.
pub(super) fn contacts_of(view: &View, ids: &[Id]) -> Result<Vec<(String, Edge)>> {
    let attributes = view.outgoing(ids, &[Relation::Attribute])?;
    let mut found: Vec<(String, Edge)> =
        attributes.into_iter().filter_map(|edge| Some((contact(&edge)?, edge))).collect();
    found.sort_by_key(|(said, edge)| {
        (
            said.contains('@'),
            ids.iter().position(|id| *id == edge.from),
            said.contains(" for "),
            std::cmp::Reverse(edge.grade),
        )
    });
    let mut seen = BTreeSet::new();
    found.retain(|(said, _)| seen.insert(said.clone()));
    Ok(found)
}
