//! Lists and counts, with their filters said back.

use wherefore_tools::{Finding, Item, Outcome};

use super::{IN_A_LIST, after, entry};
use crate::wording::{
    Writer,
    phrases::{self, Details},
};

pub(super) fn list(w: &Writer, finding: &Finding) {
    let args = &finding.args;
    let kind = phrases::spaced(&args.text("kind").unwrap_or_default());
    let noun = match args.text("type") {
        Some(series) if kind == "decision" && series.len() <= 4 => series.to_uppercase(),
        Some(of_type) if of_type.eq_ignore_ascii_case("api") => "API".into(),
        of_type => of_type.unwrap_or(kind),
    };
    let noun = args
        .text("status")
        .map_or(noun.clone(), |status| format!("{} {noun}", phrases::spaced(&status).replace("in force", "current")));
    let (conditions, total, then) = (conditions(w, finding), w.total(finding, "match"), w.then());
    if total == 0 {
        return match finding.status {
            Outcome::NotRecorded if finding.has("lead") => {
                let named = w.cited_names(finding, "lead", IN_A_LIST);
                w.say(format!(
                    "No source lists {}{conditions}{then}. Named in passing are {named}.",
                    phrases::plural(&noun)
                ));
            }
            Outcome::NotRecorded => w.say(format!("No {noun}{conditions} is recorded{then}.")),
            _ => w.say(format!("There {} no {}{conditions}{then}.", w.be(0), phrases::plural(&noun))),
        };
    }
    let order = args.text("order");
    let counted = order.as_deref().map(|order| order.trim_start_matches('-')).filter(|word| *word != "date");
    let ranking = match (order.as_deref().map(|order| order.starts_with('-')), counted) {
        (None, _) => String::new(),
        (Some(is_least), None) => format!(", the {} first", if is_least { "oldest" } else { "latest" }),
        (Some(is_least), Some(word)) => {
            format!(", by {} {}", if is_least { "fewest" } else { "most" }, word.replace("owned", "services owned"))
        }
    };
    let each = |item: &Item| {
        let amount =
            counted.and_then(|word| Some(format!("{} {}", phrases::number(item.number(word)?), phrases::spaced(word))));
        let status = item
            .text("status")
            .filter(|status| !args.contains_key("status") && (status != "accepted" || !noun.contains("document")));
        entry(w, item, [amount, status, item.text("date"), after("left on", item, "left")])
    };
    if let (Some(word), Some(first)) = (counted, finding.role("match").next()) {
        let tied: Vec<&Item> =
            finding.role("match").take_while(|item| item.number(word) == first.number(word)).collect();
        let names = phrases::list_of(tied.iter().take(4).map(|item| phrases::name(&item.entity)), tied.len());
        let most = if order.as_deref().is_some_and(|order| order.starts_with('-')) { "fewest" } else { "most" };
        w.say(format!(
            "{names} {} the {most} {}{then}: {}.",
            w.have(tied.len()),
            word.replace("owned", "services"),
            first.number(word).unwrap_or(0)
        ));
    }
    let out_of =
        finding.values.number("out_of").map(|all| format!(", out of {}", phrases::number(all))).unwrap_or_default();
    let sentence = format!("There {} {}{conditions}{then}{out_of}", w.be(total), phrases::count(total, &noun));
    if finding.focus() == Some("count") && total > 5 {
        return w.say(format!("{sentence}.{}", w.cite(finding.role("match").take(3).flat_map(|item| &item.path))));
    }
    w.say(format!("{sentence}{ranking}:"));
    w.lines(finding, "match", if order.is_some() { IN_A_LIST / 2 } else { 2 * IN_A_LIST }, each);
}

/// ` owned by Atlas with no runbook`.
fn conditions(w: &Writer, finding: &Finding) -> String {
    let arg = |name: &str| finding.args.text(name);
    let thing = |word: String| match word.as_str() {
        "on_call" => "on-call cover".into(),
        "recent_contributor" => "commit in the last 90 days by anyone still here".into(),
        "decision" | "decisions" => "decision in force".into(),
        _ => phrases::spaced(&word),
    };
    let assigned = if arg("kind").as_deref() == Some("incident") { "resolved by" } else { "assigned to" };
    let parties = [("owned by", "owner"), ("written by", "author"), ("decided by", "decider"), (assigned, "assignee")];
    let mut parts: Vec<String> =
        parties.iter().filter_map(|(words, name)| Some(format!(" {words} {}", arg(name)?))).collect();
    parts.extend(arg("attribute").map(|name| match arg("value") {
        Some(value) => format!(" with {} {value}", phrases::spaced(&name)),
        None => format!(" with a recorded {}", phrases::spaced(&name)),
    }));
    parts.extend(arg("has").map(|word| format!(" with any recorded {}", thing(word))));
    parts.extend(arg("lacks").map(|word| format!(" with no recorded {}", thing(word))));
    parts.join(" and") + &w.filter(finding)
}
