//! Lists and counts in words, with their filters said back.

use wherefore_schema::{Kind, Status};

use super::{Args, COUNT, LEAD, MATCH, Match, OUT_OF};
use crate::prelude::*;

pub(super) fn word(w: &Writer, finding: &Finding) {
    let args: Args = finding.arguments();
    let kind = phrases::spaced(args.kind.map_or("", Kind::as_str));
    let noun = match args.r#type.clone() {
        Some(series) if kind == "decision" && series.len() <= 4 => series.to_uppercase(),
        Some(of_type) if of_type.eq_ignore_ascii_case("api") => "API".into(),
        of_type => of_type.unwrap_or(kind),
    };
    let noun = args
        .status
        .as_ref()
        .map_or(noun.clone(), |status| format!("{} {noun}", phrases::spaced(status).replace("in force", "current")));
    let (conditions, total, then) = (conditions(w, finding), w.total(finding, MATCH), w.then());
    if total == 0 {
        return match finding.status {
            Outcome::NotRecorded if finding.holds(LEAD) => {
                let named = w.cited_names(finding, LEAD, IN_A_LIST);
                w.say(format!(
                    "No source lists {}{conditions}{then}. Named in passing are {named}.",
                    phrases::plural(&noun)
                ));
            }
            Outcome::NotRecorded => w.say(format!("No {noun}{conditions} is recorded{then}.")),
            _ => w.say(format!("There {} no {}{conditions}{then}.", w.be(0), phrases::plural(&noun))),
        };
    }
    let order = &args.order;
    let counted = order.as_deref().map(|order| order.trim_start_matches('-')).filter(|word| *word != "date");
    let ranking = match (order.as_deref().map(|order| order.starts_with('-')), counted) {
        (None, _) => String::new(),
        (Some(is_least), None) => format!(", the {} first", if is_least { "oldest" } else { "latest" }),
        (Some(is_least), Some(word)) => {
            format!(", by {} {}", if is_least { "fewest" } else { "most" }, word.replace("owned", "services owned"))
        }
    };
    let each = |item: &Row<Match>| {
        let amount = counted.and_then(|word| {
            Some(format!("{} {}", phrases::number(item.details.amount.count()?), phrases::spaced(word)))
        });
        let status = item
            .details
            .status
            .filter(|status| args.status.is_none() && (*status != Status::Accepted || !noun.contains("document")));
        entry(
            w,
            item,
            [amount, phrases::shown(&status), phrases::shown(&item.details.date), after("left on", &item.details.left)],
        )
    };
    if let (Some(word), Some(first)) = (counted, finding.rows(MATCH).next()) {
        let tied: Vec<Row<Match>> = finding
            .rows(MATCH)
            .take_while(|item| item.details.amount.count() == first.details.amount.count())
            .collect();
        let names = phrases::list_of(tied.iter().take(4).map(|item| phrases::name(&item.entity)), tied.len());
        let most = if order.as_deref().is_some_and(|order| order.starts_with('-')) { "fewest" } else { "most" };
        w.say(format!(
            "{names} {} the {most} {}{then}: {}.",
            w.have(tied.len()),
            word.replace("owned", "services"),
            first.details.amount.count().unwrap_or(0)
        ));
    }
    let out_of = finding.get(OUT_OF).map(|all| format!(", out of {}", phrases::number(all))).unwrap_or_default();
    let sentence = format!("There {} {}{conditions}{then}{out_of}", w.be(total), phrases::count(total, &noun));
    if finding.asks_for(COUNT) && total > 5 {
        return w.say(format!("{sentence}.{}", w.cite(finding.items(MATCH).take(3).flat_map(|item| &item.path))));
    }
    w.say(format!("{sentence}{ranking}:"));
    w.lines(finding, MATCH, if order.is_some() { IN_A_LIST / 2 } else { 2 * IN_A_LIST }, each);
}

/// ` owned by Atlas with no runbook`.
fn conditions(w: &Writer, finding: &Finding) -> String {
    let args: Args = finding.arguments();
    let thing = |word: String| match word.as_str() {
        "on_call" => "on-call cover".into(),
        "recent_contributor" => "commit in the last 90 days by anyone still here".into(),
        "decision" | "decisions" => "decision in force".into(),
        _ => phrases::spaced(&word),
    };
    let assigned = if args.kind == Some(Kind::Incident) { "resolved by" } else { "assigned to" };
    let parties = [
        ("owned by", args.owner),
        ("written by", args.author),
        ("decided by", args.decider),
        (assigned, args.assignee),
    ];
    let mut parts: Vec<String> =
        parties.into_iter().filter_map(|(words, name)| Some(format!(" {words} {}", name?))).collect();
    parts.extend(args.attribute.map(|name| match args.value {
        Some(value) => format!(" with {} {value}", phrases::spaced(&name)),
        None => format!(" with a recorded {}", phrases::spaced(&name)),
    }));
    parts.extend(args.has.map(|word| format!(" with any recorded {}", thing(word))));
    parts.extend(args.lacks.map(|word| format!(" with no recorded {}", thing(word))));
    parts.join(" and") + &w.filter(finding)
}
