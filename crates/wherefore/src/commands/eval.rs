//! `wherefore eval`.

use std::path::PathBuf;

use serde_json::json;
use wherefore_ask::Options;
use wherefore_eval::{Baseline, Score, Tally};
use wherefore_sources::decode;

use super::ask;
use crate::{
    context::Context,
    failure::{Exit, Failure, Result, about},
    terminal::{self, counted, style},
};

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines: on each, a question and what its answer must hold
    key: PathBuf,
    /// Score BM25 search over the same files too
    #[arg(long)]
    baseline: bool,
    /// Exit with 1 if fewer are right
    #[arg(long, value_name = "PERCENT", default_value_t = 100.0)]
    min_right: f64,
    /// Exit with 1 if more are wrong or uncited
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    max_wrong: f64,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let key = std::fs::read(&args.key).map_err(about(&args.key))?;
    let cases = wherefore_eval::read_key(&decode::text(&key))
        .map_err(|error| Failure::Said(format!("{}:{error}", args.key.display())))?;
    let (workspace, options) = (context.open()?, Options::default());
    let score = wherefore_eval::run(&cases, &options, ask::asker(context, &*workspace))?;
    let view = context.session(&*workspace).view(&options)?;
    let baseline = args.baseline.then(|| wherefore_eval::baseline(&view, &cases)).transpose()?;
    match context.json {
        true => terminal::print_json(&json!({"score": score, "baseline": baseline}))?,
        false => terminal::print(render(&score, baseline.as_ref()))?,
    }
    let all = score.all;
    Ok(Exit::done_if(
        all.percent(all.right) >= args.min_right && all.percent(all.wrong + all.uncited) <= args.max_wrong,
    ))
}

fn render(score: &Score, baseline: Option<&Baseline>) -> String {
    let misses = score.misses.iter().map(|miss| {
        let verdict = style::warning(&format!("{:?}", miss.verdict).to_lowercase());
        format!(
            "{verdict} {}\n    {}",
            style::line(&format!("{}: {}", miss.id, miss.question)),
            style::line(&miss.reason)
        )
    });
    let row = |name: &str, ours: &Tally, theirs: Option<&Tally>| -> Vec<String> {
        let counts = [ours.cases, ours.right, ours.declined, ours.uncited, ours.wrong]
            .into_iter()
            .chain(theirs.map(|tally| tally.right));
        [name.into()].into_iter().chain(counts.map(|count| count.to_string())).collect()
    };
    let headings =
        ["GROUP", "CASES", "RIGHT", "DECLINED", "UNCITED", "WRONG"].into_iter().chain(baseline.map(|_| "SEARCH RIGHT"));
    let mut rows = vec![headings.map(String::from).collect()];
    rows.extend(
        score.groups.iter().map(|(name, tally)| row(name, tally, baseline.and_then(|b| b.score.groups.get(name)))),
    );
    rows.push(row("all", &score.all, baseline.map(|baseline| &baseline.score.all)));
    let searched = baseline.map(|Baseline { score, passages, threshold }| {
        format!("BM25 over {}, refusing below {threshold:.2}: {}", counted(*passages, "passage"), summary(score))
    });
    misses.chain([terminal::table(&rows), summary(score)]).chain(searched).collect::<Vec<_>>().join("\n")
}

fn summary(Score { all, answerable, false_refusals, unanswerable, true_refusals, .. }: &Score) -> String {
    format!(
        "{} of {} right ({:.1}%), {} wrong. Refused {true_refusals} of {unanswerable} with no answer, and {false_refusals} of {answerable} with one.",
        all.right,
        all.cases,
        all.percent(all.right),
        all.wrong,
    )
}
