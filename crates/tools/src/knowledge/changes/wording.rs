//! A finding of `changes` in words.

use wherefore_schema::{Kind, Time};

use super::{Args, CHANGED, Changed};
use crate::{
    knowledge::wording::{about, labelled},
    prelude::*,
};

pub(super) fn word(w: &Writer, finding: &Finding) {
    let time = |at: Option<String>| at.and_then(|at| at.parse::<Time>().ok()).unwrap_or(w.times.as_of);
    let Args { from, to, .. } = finding.arguments();
    let (from, to) = (time(from), time(to));
    let is_short = to.days_since(from) < 2 && from != from.start_of_day();
    let shown = |at: Time| if is_short { at.to_string().replace('T', " ").replace('Z', " UTC") } else { at.date() };
    let is_code =
        finding.subjects.iter().any(|subject| matches!(subject.kind, Kind::Service | Kind::Repository | Kind::Project));
    let place = about(w, finding, if is_code { "in or under" } else { "concerning" });
    let period = if shown(from) == shown(to) {
        format!("on {}", shown(to))
    } else {
        format!("between {} and {}", shown(from), shown(to))
    };
    let which = format!("{place}{} {period}", w.filter(finding));
    match w.total(finding, CHANGED) {
        0 => return w.say(format!("No change is recorded{which}.")),
        total => w.say(format!(
            "{} {} recorded{which}:",
            phrases::count(total, "change"),
            phrases::agree(total, "is", "are")
        )),
    }
    w.lines(finding, CHANGED, IN_A_LIST, |item| {
        let at = item.details.at.map(shown).unwrap_or_default();
        format!("{at}: {}{}", change(w, item), w.cite_last(item))
    });
}

fn change(w: &Writer, item: &Row<Changed>) -> String {
    let under = item
        .details
        .depth
        .map(|depth| if depth == 1 { "a dependency".into() } else { "an indirect dependency".into() });
    let name = format!("{}{}", phrases::name(&item.entity), phrases::aside([under]));
    let Changed { what, particulars, .. } = &item.details;
    let listed = |names: &[String]| Some(phrases::list(names)).filter(|names| !names.is_empty());
    match (what.as_str(), listed(&particulars.before), listed(&particulars.after)) {
        ("added", ..) if item.entity.kind == Kind::Person => format!("{name} joined"),
        ("added", ..) => format!("{name} was added"),
        ("removed", ..) => format!("{name} was removed"),
        ("left", ..) => format!("{name} left"),
        ("incident", ..) => format!("the incident {name} began"),
        ("merged", ..) => format!("{name} was merged into {}", labelled(w, &particulars.into).unwrap_or_default()),
        ("commit", ..) => {
            let summary = phrases::quoted(particulars.summary.as_deref().unwrap_or_default(), 100);
            format!(
                "{} committed {summary} to {name}",
                particulars.authors.as_deref().and_then(listed).unwrap_or("a bot".into())
            )
        }
        ("owner", Some(before), Some(after)) => format!("{name} passed from {before} to {after}"),
        ("owner", None, Some(after)) => format!("{after} became an owner of {name}"),
        ("owner", Some(before), None) => format!("{before} stopped owning {name}"),
        ("dependencies", Some(before), Some(after)) => {
            format!("{name} came to depend on {after}, and no longer on {before}")
        }
        ("dependencies", None, Some(after)) => format!("{name} came to depend on {after}"),
        ("dependencies", Some(before), None) => format!("{name} stopped depending on {before}"),
        ("team", Some(before), Some(after)) => format!("{name} moved from {before} to {after}"),
        ("team", None, Some(after)) => format!("{name} joined {after}"),
        ("team", Some(before), None) => format!("{name} left {before}"),
        ("name", Some(before), Some(after)) => format!("\"{before}\" was renamed \"{after}\""),
        ("status", _, Some(after)) if item.entity.kind != Kind::Service => match labelled(w, &particulars.successor) {
            Some(successor) => format!("{name} was superseded by {successor}"),
            None if after == "unknown" => format!("{name} took a status that is not understood"),
            None => format!("{name} was {after}"),
        },
        (what, Some(before), Some(after)) => {
            format!("the {} of {name} went from {before} to {after}", phrases::spaced(what))
        }
        (what, None, Some(after)) => format!("the {} of {name} became {after}", phrases::spaced(what)),
        (what, before, None) => format!("{name} lost its {}{}", phrases::spaced(what), phrases::aside([before])),
    }
}
