//! What an operator's machines ask.

use std::{fmt::Write, sync::LazyLock};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use wherefore_store::SourceInfo;

use super::ROUTES;
use crate::{
    Code, Result,
    access::Visit,
    app::App,
    keys,
    metrics::{family, label},
};

#[derive(Serialize, JsonSchema)]
pub struct Health {
    /// `ok`; or from `/readyz`, `degraded` if questions are answered but a source or a sync is failing.
    status: &'static str,
}

pub fn health(_: &App) -> Result<Health> {
    Ok(Health { status: "ok" })
}

pub fn readiness(app: &App) -> Result<Health> {
    app.gate.needs_keys()?;
    let mut is_degraded = app.writes.has_failed_sync();
    for name in app.settings.store.workspaces()? {
        match app.gate.open(&name).and_then(|workspace| keys::sources_of(&*workspace)) {
            Ok(sources) => is_degraded |= sources.iter().any(|source| source.error.is_some()),
            Err(error) if error.code == Code::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    Ok(Health { status: if is_degraded { "degraded" } else { "ok" } })
}

pub fn openapi(_: &App) -> Result<&'static Value> {
    static DOCUMENT: LazyLock<Value> = LazyLock::new(|| crate::openapi::document(&ROUTES));
    Ok(&DOCUMENT)
}

type Gauge = (&'static str, &'static str, fn(&SourceInfo) -> i64);

const OF_SOURCES: [Gauge; 3] = [
    ("source_synced_timestamp_seconds", "When a sync last read the source.", |source| source.synced_at.0),
    ("source_failing", "1 if the last attempt to read the source failed.", |source| source.error.is_some().into()),
    ("source_problems", "Places in the source that could not be read.", |source| source.problems as i64),
];

pub fn metrics(app: &App, visits: &[Visit]) -> Result<String> {
    let mut text = app.metrics.text() + &family("revision", "gauge", "The workspace's last revision.");
    let mut sources = Vec::new();
    for visit in visits {
        let (view, workspace) = (visit.present()?, label(visit.workspace.name()));
        _ = writeln!(text, "wherefore_revision{{workspace=\"{workspace}\"}} {}", view.revision());
        sources.push((workspace, view.sources()?));
    }
    for (name, help, value) in OF_SOURCES {
        text += &family(name, "gauge", help);
        for (workspace, source) in sources.iter().flat_map(|(name, all)| all.iter().map(move |one| (name, one))) {
            let labels = format!("workspace=\"{workspace}\",source=\"{}\"", label(&source.name));
            _ = writeln!(text, "wherefore_{name}{{{labels}}} {}", value(source));
        }
    }
    Ok(text)
}
