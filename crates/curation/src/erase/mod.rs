//! Erasing a person or a source from all of a workspace's history. It alone rewrites the past.
//!
//! A tombstone is committed first, and the purge follows from tombstones alone, so one that is cut off can be run again.

mod person;
mod purge;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use wherefore_ask::Session;
use wherefore_schema::{Id, Revision, text};
use wherefore_store::{Row, SOURCES, SourceInfo, SourceKind};
use wherefore_sync::{
    Settings,
    erasure::{self, Erasures, Sign, Tombstone},
};

use self::purge::Purge;
pub use self::purge::Tally;
use crate::{Error, Result};

/// What erasing would do. Making one writes nothing.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "ErasurePlan")]
pub struct Plan {
    pub name: String,
    /// It was erased before, and this only finishes the purge.
    pub already_erased: bool,
    /// A person's accounts.
    pub ids: Vec<Id>,
    /// What is redacted wherever it is written.
    pub spellings: Vec<String>,
    #[serde(flatten)]
    pub tally: Tally,
    /// What will stay, and why.
    pub caveats: Vec<String>,
    /// The revision that it was worked out from.
    pub revision: Revision,
    #[serde(skip)]
    tombstone: Option<Tombstone>,
}

/// `also` are further spellings, such as a nickname that no source gives as theirs.
pub fn person(session: &Session, name: &str, also: &[String], settings: &Settings) -> Result<Plan> {
    let erasures = erasures(session)?;
    let plan = person::plan(session, &erasures, name, also)?;
    counted(session, erasures, plan, settings)
}

/// By any name or location that it has had. It may have been removed since.
pub fn source(session: &Session, name: &str, settings: &Settings) -> Result<Plan> {
    let erasures = erasures(session)?;
    let mut versions: Vec<(Revision, SourceInfo)> = Vec::new();
    session.workspace.dump(&mut |row| {
        if let Row::Record(record) = row
            && record.table == SOURCES
        {
            versions.push((record.recorded, SourceInfo::from_record(&record)?));
        }
        Ok(())
    })?;
    versions.sort_by_key(|(recorded, _)| *recorded);
    let place =
        std::path::Path::new(name).canonicalize().map_or(name.into(), |place| place.to_string_lossy().into_owned());
    let is_meant = |source: &&SourceInfo| source.name == name || source.location == place;
    let present = wherefore_sync::find_source(session.workspace, name).ok();
    let found = present.as_ref().or_else(|| versions.iter().rev().map(|(_, source)| source).find(is_meant));
    let mut plan = Plan { name: name.into(), ..Plan::default() };
    let Some(source) = found else {
        plan.already_erased = erasures.has(Sign::SourceName(name)) || erasures.has(Sign::Place(&place));
        let unknown =
            format!("there is no source called {:?}; `wherefore sources` lists them", text::excerpt(name, 80));
        return if plan.already_erased {
            counted(session, erasures, plan, settings)
        } else {
            Err(Error::NotFound(unknown))
        };
    };
    let own = || versions.iter().map(|(_, version)| version).filter(|version| version.key == source.key);
    let names = Vec::from_iter(own().map(|version| version.name.as_str()).collect::<BTreeSet<_>>());
    let mut places = Vec::from_iter(own().map(|version| version.location.as_str()).collect::<BTreeSet<_>>());
    match source.kind {
        SourceKind::Uploads => places = vec![purge::UPLOADED],
        _ => plan.caveats.push(format!("The files at {} are not touched.", source.location)),
    }
    plan.tombstone = Some(Tombstone::of_source(source, &names, &places));
    plan.name.clone_from(&source.name);
    counted(session, erasures, plan, settings)
}

fn erasures(session: &Session) -> Result<Erasures> {
    match session.sources {
        Some(_) => Err(Error::Invalid("only a caller who may see every source can erase".into())),
        None => Ok(Erasures::latest(session.workspace)?),
    }
}

fn counted(session: &Session, mut erasures: Erasures, mut plan: Plan, settings: &Settings) -> Result<Plan> {
    plan.revision = session.workspace.head()?.map_or(0, |head| head.number);
    if let Some(tombstone) = &mut plan.tombstone {
        tombstone.revision = plan.revision + 1;
        erasures.tombstones.push(tombstone.clone());
    }
    let mut purge = Purge::new(session.workspace, erasures, settings)?;
    session.workspace.dump(&mut |row| {
        purge.rewrite(&row);
        Ok(())
    })?;
    plan.caveats.extend(purge.kept);
    Ok(Plan { tally: purge.tally, ..plan })
}

/// Does it, and gives what went. If it fails, make the plan again and carry that out.
pub fn carry_out(session: &Session, plan: &Plan, by: Option<&str>, settings: &Settings) -> Result<Tally> {
    erasures(session)?;
    if let Some(tombstone) = &plan.tombstone {
        erasure::bury(session.workspace, session.now, by, tombstone.clone())?;
    }
    let mut purge = Purge::new(session.workspace, erasures(session)?, settings)?;
    session.workspace.rewrite(&mut |row| purge.rewrite(row))?;
    Ok(purge.tally)
}
