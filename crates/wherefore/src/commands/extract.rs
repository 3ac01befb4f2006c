//! `wherefore extract`.

use wherefore_ask::{Session, wording::phrases};
use wherefore_curation::{
    extraction::{self, Read, Texts},
    review::State,
};

use crate::{
    context::Context,
    failure::{Exit, Result},
    terminal::{self, counted, style},
};

#[derive(clap::Args)]
pub struct Args {
    /// A document, decision or postmortem, by its path, title, number or id
    #[arg(value_name = "DOCUMENT", required_unless_present = "all")]
    documents: Vec<String>,
    /// Send every one of them to the model
    #[arg(long, conflicts_with = "documents")]
    all: bool,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let (workspace, model) = (context.open()?, context.model()?);
    let session = Session { model: model.as_deref(), ..context.session(&*workspace) };
    let texts = if args.all { Texts::All } else { Texts::Named(&args.documents) };
    let report = extraction::extract(&session, texts, &mut |read| {
        // If the output has been closed, the last print says so.
        _ = (!context.json).then(|| terminal::print(render(read)));
    })?;
    if context.json {
        terminal::print_json(&report)?;
    } else {
        let waiting =
            report.texts.iter().flat_map(|read| &read.proposed).filter(|one| one.state == State::Open).count();
        let mut lines = vec![format!(
            "{} for `wherefore review`. No answer changes until one is confirmed.",
            counted(waiting, "candidate")
        )];
        lines.extend(
            (report.left > 0).then(|| format!("{} not read; run it again to go on.", counted(report.left, "text"))),
        );
        lines.extend((!report.model.name.is_empty()).then(|| terminal::answer::usage(&report.model)));
        terminal::print(lines.join("\n"))?;
    }
    Ok(if report.left == 0 { Exit::Done } else { Exit::Error })
}

fn render(Read { text, cached, truncated, proposed, rejected }: &Read) -> String {
    let remarks =
        [cached.then(|| "nothing new to send".into()), truncated.then(|| "too long: only its start was read".into())];
    let mut lines = vec![style::strong(&style::line(&phrases::name(text))) + &phrases::aside(remarks)];
    for one in proposed {
        let state = phrases::aside([(one.state != State::Open).then(|| one.state.as_str().into())]);
        lines.push(format!("{}  {}{state}", one.candidate.slug(), style::line(&one.statement)));
    }
    lines.extend(
        rejected.iter().map(|one| style::faint(&style::line(&format!("not kept: {}: {}", one.proposal, one.reason)))),
    );
    lines.join("\n  ")
}
