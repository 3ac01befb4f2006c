//! Judges a change to a repository against the workspace. Nothing is written.
//!
//! [`pending`] needs only the checkout and [`judge`] only the workspace, so they may run on different machines.

mod after;
mod citations;
mod context;
pub mod formats;
mod ownership;
mod removals;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wherefore_ask::{Options, Session};
use wherefore_schema::{Id, Revision, text};
use wherefore_store::{SourceInfo, SourceKind};
pub use wherefore_sync::inspect::{ChangeSet, Checkout, pending};
use wherefore_tools::EntityRef;

use self::after::After;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "CheckRule")]
pub enum Rule {
    /// A new line cites a decision that has been superseded.
    SupersededDecision,
    /// A service is left with no owner.
    NoOwner,
    /// An owner has left.
    DepartedOwner,
    /// Something that others depend on is removed.
    RemovedDependency,
}

impl Rule {
    pub fn as_str(self) -> &'static str {
        match self {
            Rule::SupersededDecision => "superseded-decision",
            Rule::NoOwner => "no-owner",
            Rule::DepartedOwner => "departed-owner",
            Rule::RemovedDependency => "removed-dependency",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Violation {
    /// From the top of the checkout.
    pub path: String,
    pub line: Option<u32>,
    pub rule: Rule,
    /// The decision, service, owner or document.
    pub about: Id,
    pub message: String,
}

/// Something that bears on the files changed, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Bearing {
    pub entity: EntityRef,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CheckReport")]
pub struct Report {
    pub passed: bool,
    /// The source that the checkout is, if the workspace has it.
    pub source: Option<String>,
    pub base: String,
    pub base_commit: String,
    /// The workspace's.
    pub revision: Revision,
    pub files_changed: usize,
    pub violations: Vec<Violation>,
    /// The services whose files changed.
    pub services: Vec<EntityRef>,
    /// In force for those services.
    pub decisions: Vec<Bearing>,
    pub dependents: Vec<Bearing>,
    pub reviewers: Vec<Bearing>,
    /// Where those services' entries and their code have come apart, as of the last sync.
    #[serde(default)]
    pub drift: Vec<Bearing>,
    pub caveats: Vec<String>,
}

pub fn judge(session: &Session, change: &ChangeSet) -> Result<Report> {
    let view = session.view(&Options::default())?;
    let sources = view.sources()?;
    let source = source_of(&sources, &change.checkout)?;
    let mut report = Report {
        source: source.map(|source| source.name.clone()),
        base: change.base.clone(),
        base_commit: change.base_commit.clone(),
        revision: view.revision(),
        files_changed: change.files.len(),
        ..Report::default()
    };
    if source.is_none() {
        let caveat = "This repository is not a source of the workspace, so only what its changed files name was \
                      checked. Sync it, or name it with --source.";
        report.caveats.push(caveat.into());
    }
    for file in &change.files {
        let broken = |cause| format!("{} can no longer be read, so what it says was not checked: {cause}", file.path);
        report.caveats.extend(file.unreadable.as_ref().map(broken));
    }
    let after = After::new(&view, source, change)?;
    for rule in [citations::violations, ownership::violations, removals::violations] {
        report.violations.extend(rule(&after)?);
    }
    report.violations.sort();
    report.violations.dedup();
    report.passed = report.violations.is_empty();
    context::add(&after, &mut report)?;
    Ok(report)
}

/// By the surest sign that fits exactly one.
fn source_of<'s>(sources: &'s [SourceInfo], checkout: &Checkout) -> Result<Option<&'s SourceInfo>> {
    if let Some(name) = &checkout.source {
        let unknown =
            || format!("there is no source called {:?}; `wherefore sources` lists them", text::excerpt(name, 80));
        return sources.iter().find(|s| s.name == *name).map(Some).ok_or_else(|| Error::NotFound(unknown()));
    }
    let is_at = |address: &Option<String>| {
        let (address, origin) = address.as_ref().zip(checkout.origin.as_ref())?;
        address
            .trim_end_matches(".git")
            .to_lowercase()
            .strip_suffix(&origin.to_lowercase())?
            .ends_with(['/', ':'])
            .then_some(())
    };
    let is_unrelated =
        |s: &SourceInfo| s.root_commit.as_ref().zip(checkout.root_commit.as_ref()).is_some_and(|(a, b)| a != b);
    let signs: [&dyn Fn(&SourceInfo) -> bool; 4] = [
        &|source| source.location == checkout.location,
        &|source| is_at(&source.web).or(is_at(&source.remote)).is_some(),
        &|source| source.root_commit.is_some() && source.root_commit == checkout.root_commit,
        &|source| checkout.location.rsplit(['/', '\\']).next() == Some(&source.name) && !is_unrelated(source),
    ];
    Ok(signs.into_iter().find_map(|fits| {
        let mut fitting = sources.iter().filter(|source| source.kind == SourceKind::Git && fits(source));
        fitting.next().filter(|_| fitting.next().is_none())
    }))
}
