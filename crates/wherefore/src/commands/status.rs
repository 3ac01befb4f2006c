//! `wherefore status`.

use serde_json::json;
use wherefore_ask::Options;
use wherefore_sync::erasure::Due;

use super::sources;
use crate::{
    context::Context,
    failure::{Exit, Result},
    terminal::{self, counted, report::holdings, style},
};

#[derive(clap::Args)]
pub struct Args {
    /// Read the whole workspace and look for damage
    #[arg(long)]
    check: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let store = context.store()?;
    let workspace = store.open(&context.workspace)?;
    let damage = args.check.then(|| workspace.check()).transpose()?;
    if let Some(found) = damage.as_ref().filter(|found| !found.is_empty()) {
        let lines: Vec<String> = found.iter().map(|finding| style::line(finding)).collect();
        match context.json {
            true => terminal::print_json(
                &json!({"store": store.location(), "workspace": workspace.name(), "damage": found}),
            )?,
            false => terminal::print(format!("{}\n  {}", style::bad("The workspace is damaged."), lines.join("\n  ")))?,
        }
        return Ok(Exit::No);
    }
    let (head, mut warnings, due) = (workspace.head()?, store.warnings()?, Due::of(&*workspace)?);
    if due.erasure {
        warnings.push(
            "an erasure was not finished, so history may still hold what it was of; `wherefore sync` finishes it"
                .into(),
        );
    }
    if due.cleansing {
        warnings.push(
            "an earlier version may have stored secrets and pay; `wherefore sync` takes them out of history".into(),
        );
    }
    let exit = Exit::done_if(!(args.check && due.erasure));
    let session = context.session(&*workspace);
    let view = session.view(&Options::default())?;
    let (sources, counts) = (view.sources()?, view.counts()?);
    let investigations = wherefore_curation::investigations::count(&session)?;
    let (revision, at) = head.map(|head| (head.number, head.at)).unzip();
    let (ranker, ranking) = crate::ranker::state(context.ranker.as_deref());
    if context.json {
        let sources: Vec<_> = sources.iter().map(sources::as_json).collect();
        terminal::print_json(&json!({
            "store": store.location(), "workspace": workspace.name(), "revision": revision, "revision_at": at,
            "counts": counts, "investigations": investigations, "sources": sources,
            "warnings": warnings, "damage": damage, "ranker": ranker,
        }))?;
        return Ok(exit);
    }
    let (revision, at) = (revision.unwrap_or_default(), at.map(|at| at.to_string()).unwrap_or_default());
    let mut blocks = vec![format!(
        "{} {}\n{}: {}",
        style::strong(&format!("Workspace {}", workspace.name())),
        style::line(&format!("in {}, at revision {revision} of {at}", store.location())),
        counted(sources.len(), "source"),
        holdings(&counts, sources.iter().map(|source| source.commits).sum()),
    )];
    if investigations > 0 {
        blocks[0] += &format!("\nSaved by people: {}", counted(investigations, "investigation"));
    }
    blocks.extend((!sources.is_empty()).then(|| sources::table(&sources)));
    blocks.push(style::line(&ranking));
    blocks.extend(warnings.iter().map(|warning| format!("{} {}", style::warning("warning:"), style::line(warning))));
    blocks.extend(damage.map(|_| "No damage was found.".into()));
    terminal::print(blocks.join("\n\n"))?;
    Ok(exit)
}
