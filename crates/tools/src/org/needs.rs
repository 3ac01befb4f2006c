//! Which dependencies a question follows. An outage follows calls, and a change follows packages too.

use std::collections::BTreeSet;

use wherefore_schema::{Fact, Id, Relation, estate::Through};
use wherefore_store::{Edge, View};

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Following {
    /// Calls, packages and deployment, each kept apart: those who call a library's user don't need the library.
    Usual,
    Only(Through),
    All,
}

impl Following {
    pub fn parse(written: Option<&str>) -> Result<Following> {
        match written.map(str::trim) {
            None => Ok(Following::Usual),
            Some("all") => Ok(Following::All),
            Some(word) => Through::parse(word)
                .map(Following::Only)
                .ok_or_else(|| Error::BadArguments("through is runtime, build, deploy, development or all".into())),
        }
    }

    /// Keeps of each edge the facts that count. `arrival` gives the edge by which the walk reached an edge's near end.
    pub fn pick<'e>(
        self,
        view: &View,
        mut edges: Vec<Edge>,
        arrival: impl Fn(&Edge) -> Option<&'e Edge>,
    ) -> Result<Vec<Edge>> {
        // A developer's settings stand in for production's where those are not known.
        let in_doubt = edges.iter().filter(|edge| edge.parts.iter().any(|part| is_developers_setting(part)));
        let in_doubt: Vec<Id> = in_doubt.map(|edge| edge.from.clone()).collect();
        let calls = view.outgoing(&in_doubt, &[Relation::DependsOn])?;
        let known: BTreeSet<&Id> =
            calls.iter().filter(|edge| through(edge) == Through::Runtime).map(|edge| &edge.from).collect();
        for edge in edges.iter_mut().filter(|edge| edge.relation == Relation::DependsOn) {
            let before = arrival(edge).filter(|before| before.relation == Relation::DependsOn);
            let stands_in = !known.contains(&edge.from);
            edge.parts.retain(|part| match self {
                Following::All => true,
                Following::Only(Through::Runtime) => is_call(part) && (stands_in || !is_developers_setting(part)),
                Following::Only(asked) => Through::of(part) == asked,
                Following::Usual if is_developers_setting(part) && !stands_in => false,
                Following::Usual => before.is_none_or(|before| match is_call(part) {
                    true => before.parts.iter().any(|part| is_call(part)),
                    false => {
                        Through::of(part) == Through::Build
                            && before.parts.iter().any(|part| Through::of(part) == Through::Build)
                    }
                }),
            });
            edge.parts.sort_by_key(|part| Through::of(part));
            edge.grade = edge.parts.iter().map(|part| part.grade).max().unwrap_or(edge.grade);
        }
        edges.retain(|edge| !edge.parts.is_empty());
        Ok(edges)
    }
}

/// The strongest way in which an edge holds.
pub(super) fn through(edge: &Edge) -> Through {
    edge.parts.iter().map(|part| Through::of(part)).min().unwrap_or(Through::Runtime)
}

fn is_call(fact: &Fact) -> bool {
    Through::of(fact) == Through::Runtime || is_developers_setting(fact)
}

fn is_developers_setting(fact: &Fact) -> bool {
    let rules = ["compose.", "configuration.", "kubernetes.", "helm.application", "helm.release"];
    Through::of(fact) == Through::Development && rules.iter().any(|rule| fact.evidence[0].rule.starts_with(rule))
}
