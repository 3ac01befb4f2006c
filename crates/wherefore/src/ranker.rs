//! Which ranker is used, getting it, and how it stands.

use std::io;

use indicatif::{ProgressBar, ProgressStyle};
use wherefore_connectors::http;
use wherefore_retrieval::LocalRanker;

use crate::{
    context::{Context, variable},
    terminal::{self, style},
};

const HUB: &str = "https://huggingface.co";

/// Downloads the default model if it is missing. A failure is only a note: questions are then ranked by their words.
pub fn download_if_missing(context: &Context) {
    let Some(ranker) = context.ranker.as_deref().filter(|ranker| ranker.needs_download()) else { return };
    let Some(published) = ranker.published else { return };
    let hub = variable(&["HF_ENDPOINT"]).unwrap_or(HUB.into());
    let size = published.size() / 1_000_000;
    let said = format!("Downloading the ranker {} ({size} MB), once. --offline goes without it.", published.name);
    terminal::note(style::faint(&said));
    let look = ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}");
    let bar = ProgressBar::new(published.size()).with_style(look.expect("the template is valid"));
    let open = |url: &str| -> io::Result<Box<dyn io::Read>> { Ok(Box::new(bar.wrap_read(http::download(url)?))) };
    let downloaded = published.download(&ranker.folder, &hub, &open);
    bar.finish_and_clear();
    if let Err(cause) = downloaded {
        let said = format!("{cause}. Passages are ranked by their words alone until a later sync gets it.");
        terminal::note(format_args!("{} {}", style::warning("warning:"), style::line(&said)));
    }
}

/// The ranker's name if it works, and a sentence for `status`.
pub fn state(ranker: Option<&LocalRanker>) -> (Option<String>, String) {
    let by_words = |why: String| (None, format!("Passages are ranked by their words alone: {why}."));
    match ranker {
        None => by_words("the ranker is switched off".into()),
        Some(ranker) if ranker.needs_download() => {
            by_words("the ranker has not been downloaded, and the next sync will try".into())
        }
        Some(ranker) => match ranker.load() {
            Ok(_) => (Some(ranker.name.clone()), format!("Passages are ranked by {}.", ranker.name)),
            Err(cause) if ranker.published.is_some() => {
                by_words(format!("{cause}; delete it, and sync to get it again"))
            }
            Err(cause) => by_words(cause.to_string()),
        },
    }
}
