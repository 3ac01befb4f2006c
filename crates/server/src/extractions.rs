//! With a model, each upload is read for facts afterwards, on a thread of its own: a slow model delays no write.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
};

use serde_json::{Value, json};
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
    settings: Arc<Settings>,
    waiting: Option<SyncSender<Unread>>,
}

impl Extractions {
    pub fn new(settings: Arc<Settings>) -> Extractions {
        let waiting = settings.model.is_some().then(|| {
            let (settings, (sender, receiver)) = (settings.clone(), sync_channel(MOST_WAITING));
            thread::spawn(move || receiver.iter().for_each(|unread| read(&settings, &unread)));
            sender
        });
        Extractions { settings, waiting }
    }

    pub fn submit(&self, unread: Unread) {
        let mut fields = unread.fields();
        if self.waiting.as_ref().is_some_and(|waiting| waiting.try_send(unread).is_err()) {
            fields["error"] = "too many uploads wait for the model; `wherefore extract` can read it later".into();
            self.settings.log("warn", "extraction", fields);
        }
    }
}

impl Unread {
    fn fields(&self) -> Value {
        json!({"workspace": self.workspace.name(), "upload": self.path})
    }
}

fn read(settings: &Settings, unread: &Unread) {
    let session = Session { model: settings.model.as_deref(), ..Session::new(&*unread.workspace, settings.now()) };
    let outcome =
        catch_unwind(AssertUnwindSafe(|| extraction::extract(&session, Texts::Upload(&unread.path), &mut |_| {})));
    let mut fields = unread.fields();
    let error = match outcome {
        Ok(Ok(report)) => {
            let rejected = report.texts.iter().flat_map(|read| &read.rejected);
            fields["proposed"] = report.texts.iter().map(|read| read.proposed.len()).sum::<usize>().into();
            fields["rejected"] = rejected.map(|one| format!("{}: {}", one.proposal, one.reason)).collect();
            fields["tokens"] = report.model.input_tokens.saturating_add(report.model.output_tokens).into();
            (report.left > 0).then(|| report.model.failures.join("; "))
        }
        Ok(Err(error)) => Some(error.to_string()),
        Err(_) => Some("the extraction panicked".into()),
    };
    let level = if error.is_some() { "warn" } else { "info" };
    fields["error"] = error.into();
    settings.log(level, "extraction", fields);
}
