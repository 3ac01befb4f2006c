//! `wherefore eval`.

use std::path::PathBuf;

use serde_json::json;
use wherefore_ask::Options;
use wherefore_eval::{Baseline, ModelTally, Range, Score, Spread, Tally};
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
    #[command(flatten)]
    planning: ask::Planning,
    /// Ask everything this many times, and report the spread; the worst run must meet both bars
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

pub fn run(context: &Context, args: Args) -> Result<Exit> {
    let key = std::fs::read(&args.key).map_err(about(&args.key))?;
    let cases = wherefore_eval::read_key(&decode::text(&key))
        .map_err(|error| Failure::invalid(format!("{}:{error}", args.key.display())))?;
    let (workspace, options) = (context.open()?, Options { planner: args.planning.planner, ..Options::default() });
    let ask = ask::asker(context, &*workspace)?;
    let scores = (0..args.runs).map(|_| wherefore_eval::run(&cases, &options, &ask)).collect::<Result<Vec<_>>>()?;
    let (score, spread) = (&scores[0], (args.runs > 1).then(|| Spread::of(&scores)));
    let view = context.session(&*workspace).view(&options)?;
    let baseline = args.baseline.then(|| wherefore_eval::baseline(&view, &cases)).transpose()?;
    match context.json {
        true => terminal::print_json(&json!({"score": score, "baseline": baseline, "spread": spread}))?,
        false => {
            let parts = [Some(render(score, baseline.as_ref())), models(&scores), spread.as_ref().map(render_spread)];
            terminal::print(parts.into_iter().flatten().collect::<Vec<_>>().join("\n"))?;
        }
    }
    let passes = |Score { all, .. }: &Score| {
        all.percent(all.right) >= args.min_right && all.percent(all.wrong + all.uncited) <= args.max_wrong
    };
    Ok(Exit::done_if(scores.iter().all(passes)))
}

/// Where a model failed the rules answered, so a score alone could be theirs.
fn models(scores: &[Score]) -> Option<String> {
    let sum = |count: fn(&ModelTally) -> u64| scores.iter().map(|score| count(&score.model)).sum::<u64>();
    (sum(|m| m.asked) > 0).then(|| {
        format!(
            "A model was asked {}: it planned {} and worded {}; {} failed the check. It took {} tokens in and {} out.",
            counted(sum(|m| m.asked) as usize, "question"),
            sum(|m| m.planned),
            sum(|m| m.worded),
            counted(sum(|m| m.dropped) as usize, "sentence"),
            sum(|m| m.input_tokens),
            sum(|m| m.output_tokens),
        )
    })
}

fn render_spread(Spread { runs, right, wrong, unsteady }: &Spread) -> String {
    let range = |Range { least, mean, most }: &Range| format!("{least} to {most} (mean {mean:.1})");
    let (right, wrong) = (range(right), range(wrong));
    let first = format!("The table is of the first of {} runs. Over all: {right} right, {wrong} wrong.", runs.len());
    let cases = unsteady.iter().map(|(id, right)| style::line(&format!("  {id}: right in {right} of {}", runs.len())));
    [first].into_iter().chain(cases).collect::<Vec<_>>().join("\n")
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
