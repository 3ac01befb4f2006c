//! With a model, each upload is read for facts afterwards, on a thread of its own: a slow model delays no write.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
};

use serde_json::json;
use wherefore_ask::Session;
use wherefore_curation::extraction::{self, Texts};
use wherefore_store::Workspace;

use crate::Settings;

const MOST_WAITING: usize = 1_024;

pub struct Unread {
    pub workspace: Arc<dyn Workspace>,
    pub path: String,
}

pub struct Extractions {
    waiting: Option<SyncSender<Unread>>,
}

impl Extractions {
    pub fn new(settings: Arc<Settings>) -> Extractions {
        let waiting = settings.model.is_some().then(|| {
            let (sender, receiver) = sync_channel(MOST_WAITING);
            thread::spawn(move || receiver.iter().for_each(|unread| read(&settings, &unread)));
            sender
        });
        Extractions { waiting }
    }

    pub fn submit(&self, unread: Unread) {
        let (workspace, upload) = (unread.workspace.name().to_owned(), unread.path.clone());
        if self.waiting.as_ref().is_some_and(|waiting| waiting.try_send(unread).is_err()) {
            let error = "too many uploads wait for the model; `wherefore extract` can read it later";
            tracing::warn!(event = "extraction", workspace, upload, error);
        }
    }
}

fn read(settings: &Settings, unread: &Unread) {
    let session = Session { model: settings.model.as_deref(), ..Session::new(&*unread.workspace, settings.now()) };
    let outcome =
        catch_unwind(AssertUnwindSafe(|| extraction::extract(&session, Texts::Upload(&unread.path), &mut |_| {})));
    let (event, workspace, upload) = ("extraction", unread.workspace.name(), unread.path.as_str());
    match outcome {
        Ok(Ok(report)) => {
            let rejected = report.texts.iter().flat_map(|read| &read.rejected);
            let rejected: Vec<String> = rejected.map(|one| format!("{}: {}", one.proposal, one.reason)).collect();
            crate::log::outcome!(
                WARN if report.left > 0,
                event, workspace, upload,
                proposed = report.texts.iter().map(|read| read.proposed.len()).sum::<usize>(),
                rejected.json = %json!(rejected),
                tokens = report.model.input_tokens.saturating_add(report.model.output_tokens),
                error = (report.left > 0).then(|| report.model.failures.join("; ")),
            );
        }
        Ok(Err(error)) => tracing::warn!(event, workspace, upload, %error),
        Err(_) => tracing::warn!(event, workspace, upload, error = "the extraction panicked"),
    }
}
