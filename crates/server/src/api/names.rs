//! Completing a name as it is typed.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_schema::{Id, Kind, text};
use wherefore_store::Presence;
use wherefore_tools::{
    EntityRef,
    subject::{self, Resolved},
};

use super::nodes::{BY_INTEREST, interest};
use crate::{Result, route::Call};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    /// The start of a name or of a word in it; or a whole id, number or key, such as `ADR 12`.
    text: String,
    kind: Option<Kind>,
    /// 10 by default, 50 at most.
    limit: Option<usize>,
    as_of: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Names {
    entities: Vec<EntityRef>,
}

pub fn complete(call: &Call, Typed { text: typed, kind, limit, as_of }: Typed) -> Result<Names> {
    let (view, limit) = (call.visit.view(as_of, None)?, limit.unwrap_or(10).min(50));
    let (typed, asked) = (text::clip(&typed, 200), kind.as_slice());
    let start = text::words(typed).join(" ");
    // The rest are too many to scan, and are found by their whole key.
    let scanned = &BY_INTEREST[..interest(Kind::Ticket)];
    let mut fitting: Vec<_> = (view.names(if asked.is_empty() { scanned } else { asked })?.into_iter())
        .filter(|(_, id)| !id.is_reference())
        .filter_map(|(name, id)| {
            let words = text::words(&name).join(" ");
            let starts = words.starts_with(&start);
            (starts || words.contains(&format!(" {start}")))
                .then(|| ((words != start, !starts, interest(id.kind()), name.len()), name, id))
        })
        .collect();
    fitting.sort();
    let ids: Vec<Id> = fitting.into_iter().take(limit * 4).map(|(.., id)| id).collect();
    let mut entities = view.entities(&ids)?;
    if !start.is_empty() && (entities.is_empty() || typed.contains(|c: char| c.is_ascii_digit())) {
        match subject::resolve(&view, typed, asked)? {
            Resolved::Found { entity, .. } => entities.insert(0, entity),
            Resolved::Ambiguous(found) => drop(entities.splice(..0, found)),
            Resolved::Unknown(_) => {}
        }
    }
    let mut seen = HashSet::new();
    entities.retain(|entity| !matches!(entity.presence, Presence::NotYet(_)) && seen.insert(entity.id.clone()));
    entities.sort_by_key(|entity| matches!(entity.presence, Presence::Gone(_)));
    Ok(Names { entities: entities.iter().take(limit).map(EntityRef::from).collect() })
}
