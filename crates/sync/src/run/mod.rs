//! One sync, from its request to its revision.

mod plan;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
};

use serde::Serialize;
use wherefore_schema::{Problem, Time};
use wherefore_sources::Settings;
use wherefore_store::{Select, SourceInfo, SourceKind, Workspace, Writer};

use self::plan::Target;
use crate::{
    Error, Progress, Report, Result, SourceReport, Upload,
    discover::Content,
    erasure::Erasures,
    ledger::Ledger,
    link,
    read::{self, Job, Message, Outcome, in_parallel},
    registry::{self, Registry},
    remote::Access,
};

/// How many units may wait for the store before readers do.
const WAITING_UNITS: usize = 64;

/// What stays the same from one sync to the next.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub settings: Settings,
    /// Where remote sources are copied to.
    pub cache: PathBuf,
    pub access: Access,
    /// What to read of repositories that have no ref of their own, in place of the default branch.
    pub git_ref: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Paths, git URLs, `github:` names and names of sources. With none and no uploads, all that are registered.
    pub sources: Vec<String>,
    /// What to call the one source that is given.
    pub name: Option<String>,
    /// What to read of the given repositories from now on. Empty is the default branch.
    pub git_ref: Option<String>,
    pub uploads: Vec<Upload>,
    pub now: Time,
    pub by: Option<String>,
    pub options: Options,
}

impl Request {
    pub fn new(sources: Vec<String>, now: Time, options: Options) -> Request {
        Request { sources, name: None, git_ref: None, uploads: Vec::new(), now, by: None, options }
    }
}

/// Commits one revision. A source that can't be read keeps its facts, and has an `error` in the report.
pub fn sync(workspace: &dyn Workspace, request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    if request.name.is_some() && request.sources.len() != 1 {
        return Err(Error::Invalid("--name names one source; give exactly one with it".into()));
    }
    request.uploads.iter().try_for_each(|upload| upload.check(&request.options.settings))?;
    let tell = |stage: &str| progress(Progress { source: "", stage, sources_done: 0, sources: 0 });
    let roots = plan::roots(request, &Registry::latest(workspace)?, &tell)?;
    let action = if request.uploads.is_empty() { "sync" } else { "upload" };
    let mut writer = workspace.begin(request.now, action, request.by.as_deref())?;
    tell("looking for sources");
    let erasures = Erasures::at(&*writer, writer.revision())?;
    let targets = plan::targets(request, roots, &erasures, &mut *writer)?;
    let mut ledger = Ledger::new(writer);
    let outcomes = read_all(&targets, &request.options.settings, &erasures, &mut ledger, progress)?;
    let sources = targets
        .into_iter()
        .zip(outcomes)
        .map(|(target, outcome)| record(ledger.notes(), request.now, &erasures, target, outcome));
    let sources = sources.collect::<Result<_>>()?;
    tell("linking");
    link::run(&mut ledger)?;
    tell("saving");
    ledger.writer()?;
    let (facts_added, facts_retracted) = (ledger.added, ledger.retracted);
    let revision = ledger.into_writer()?.commit()?;
    Ok(Report {
        workspace: workspace.name().into(),
        revision: revision.number,
        at: revision.at,
        sources,
        facts_added,
        facts_retracted,
    })
}

fn read_all(
    targets: &[Target],
    settings: &Settings,
    erasures: &Erasures,
    ledger: &mut Ledger,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<Result<Outcome, String>>> {
    let (store, messages) = mpsc::sync_channel(WAITING_UNITS);
    let (done, settings_stamp) = (AtomicUsize::new(0), crate::stamp(&(json(settings), erasures.tombstones.len())));
    let read_one = move |(): &mut (), target: &Target| {
        let source: Arc<str> = target.source.key.as_str().into();
        let on_stage = |stage: &str| {
            progress(Progress {
                source: &target.source.name,
                stage,
                sources_done: done.load(Ordering::Relaxed),
                sources: targets.len(),
            });
        };
        let job = Job {
            source: &source,
            is_registered: !target.is_new,
            settings,
            settings_stamp,
            erasures,
            store: store.clone(),
            on_stage: &on_stage,
        };
        let outcome = match &target.content {
            Content::Git(repository, head) => read::repository::read(&job, repository, head),
            Content::Files(..) if target.source.kind == SourceKind::Git => {
                Err("it was a git repository and no longer is; restore it, or remove the source and sync it again"
                    .into())
            }
            Content::Files(tree, unlisted) => read::files::read(&job, tree, unlisted),
            Content::Failed(cause) => Err(cause.clone()),
        };
        done.fetch_add(1, Ordering::Relaxed);
        outcome
    };
    thread::scope(|scope| {
        let readers = scope.spawn(move || in_parallel(targets.iter().collect(), usize::MAX, read_one));
        let served = serve(messages, ledger);
        let outcomes = readers.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        served.map(|()| outcomes)
    })
}

/// Does what readers ask until they are done. If it fails, they stop at their next message.
fn serve(messages: Receiver<Message>, ledger: &mut Ledger) -> Result<()> {
    for message in messages {
        match message {
            Message::Facts { source, unit, facts, is_stored } => {
                ledger.replace_facts(source, unit, facts, is_stored)?
            }
            Message::Note { key, reply } => drop(reply.send(ledger.notes().note(&key)?)),
            Message::PutNote { key, note } => ledger.notes().put_note(&key, Some(&note))?,
            Message::StoredUnits { source, reply } => {
                let facts = ledger.select(Select::Source(&source))?;
                _ = reply.send(facts.iter().map(|fact| fact.unit.to_string()).collect());
            }
            Message::StoredFacts { source, unit, reply } => {
                _ = reply.send(ledger.select(Select::Units { source: &source, units: &[unit] })?);
            }
        }
    }
    Ok(())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

fn stored(writer: &dyn Writer, table: &str, key: &str) -> Result<Option<String>> {
    Ok(writer.records(writer.revision(), table, Some(&[key.into()]))?.pop().map(|record| record.value))
}

fn put_list(
    writer: &mut dyn Writer,
    erasures: &Erasures,
    table: &str,
    key: &str,
    list: &[impl Serialize],
) -> Result<()> {
    let mut redacted = serde_json::json!(list);
    let value = (!list.is_empty()).then(|| if erasures.json(&mut redacted) { json(&redacted) } else { json(&list) });
    if stored(writer, table, key)? != value {
        writer.put_record(table, key, value.as_deref())?;
    }
    Ok(())
}

/// Writes down how a source fared.
fn record(
    writer: &mut dyn Writer,
    now: Time,
    erasures: &Erasures,
    target: Target,
    outcome: Result<Outcome, String>,
) -> Result<SourceReport> {
    let Target { mut source, is_new, content, problems: of_fetching } = target;
    let mut report = SourceReport { is_new, problems: of_fetching, ..SourceReport::default() };
    source.error = outcome.as_ref().err().map(|cause| erasures.text(cause).into());
    match outcome {
        Ok(Outcome { read, remarks }) => {
            (source.synced_at, report.remarks) = (now, remarks);
            if let Content::Git(repository, head) = content {
                (source.kind, source.prefix, source.commit) = (SourceKind::Git, repository.prefix, Some(head.commit));
            }
            if let Some(read) = read {
                put_list(writer, erasures, SourceInfo::PROBLEMS, &source.key, &read.problems)?;
                put_list(writer, erasures, registry::SKIPPED, &source.key, &read.skipped)?;
                (source.counts, source.commits, source.problems) = (read.counts, read.commits, read.problems.len());
                (source.newest, source.root_commit, source.web) = (read.newest, read.root_commit, read.web);
                report.files_read = read.files_read;
            }
        }
        // It may have failed halfway, and then its notes no longer tell what the store holds.
        Err(_) if !matches!(content, Content::Failed(_)) => {
            read::NOTES.iter().try_for_each(|name| writer.put_note(&read::note_key(&source.key, name), None))?;
        }
        Err(_) => {}
    }
    if source.problems > 0 {
        let problems = stored(writer, SourceInfo::PROBLEMS, &source.key)?.unwrap_or_default();
        report.problems.extend(serde_json::from_str::<Vec<Problem>>(&problems).unwrap_or_default());
    }
    registry::put(writer, &source)?;
    let SourceInfo { name, location, remote, commits, counts, error, .. } = source;
    Ok(SourceReport { name, location: remote.unwrap_or(location), commits, counts, error, ..report })
}
