//! `wherefore check`.

use std::path::PathBuf;

use wherefore_curation::check::{self, formats};

use crate::{
    context::{Context, variable},
    failure::{Exit, Result},
    remote, terminal,
};

#[derive(clap::Args)]
pub struct Args {
    /// A folder of the checkout
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The branch or commit that the change would land on [default: the pull request's, else the default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Which source the checkout is, if its origin and history don't tell
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// How to print the report [default: text]
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    remote: remote::Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let base = args.base.or_else(|| variable(&["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"]));
    let mut change = check::pending(&args.folder, base.as_deref(), &context.sync_options().settings)?;
    change.checkout.source = args.source;
    let report = match args.remote.connect(context)? {
        Some(remote) => remote.post("/check", &change)?,
        None => check::judge(&context.session(&*context.open()?), &change)?,
    };
    match args.format.unwrap_or(if context.json { Format::Json } else { Format::Text }) {
        Format::Text => terminal::print(formats::text(&report)),
        Format::Json => terminal::print_json(&report),
        Format::Markdown => terminal::print(formats::markdown(&report)),
        Format::Github => terminal::print(formats::github(&report)),
    }?;
    Ok(Exit::done_if(report.passed))
}
