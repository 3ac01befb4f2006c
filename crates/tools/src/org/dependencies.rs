//! `dependencies`: what a service or project needs, or what a proposal requires.

use wherefore_schema::Kind;
use wherefore_store::View;

use super::reach::{Linked, add_services, dependencies_of, each_or_shared, how_directly, in_common, subjects};
use crate::{args::Reach, prelude::*};

pub const TOOL: Tool = Tool {
    name: "dependencies",
    description: "What a service or project needs, or what a proposal requires: directly, unless `depth` says \
        otherwise. For the other direction use `impact`.",
    answers: &[DEPENDENCY.name],
    forms: &[Form::new("what does {subject} depend on")],
    watched_details: fields![Linked { depth, owner, on_call, tier, status }],
    ..tool!(Reach, run, word)
};

const DEPENDENCY: Role<Linked> = Role::new("dependency");

fn run(view: &View, args: &Reach) -> Result<Vec<Finding>> {
    each_or_shared(view, args, |subjects| {
        let mut finding = Finding::default();
        let found =
            in_common(view, &mut finding, subjects, |subject| dependencies_of(view, subject, args.depth.unwrap_or(1)))?;
        if found.is_empty() {
            finding.gap(&subjects[0].id, "dependency");
        }
        add_services(view, &mut finding, DEPENDENCY, subjects, &found)?;
        Ok(finding.concluded(args.focus_or(DEPENDENCY)))
    })
}

fn word(w: &Writer, finding: &Finding) {
    let (subject, then, filter) = (subjects(w, finding), w.then(), w.filter(finding));
    let total = w.total(finding, DEPENDENCY);
    if total == 0 {
        return match finding.subjects.len() {
            1 => w.say(format!("No dependency of {subject}{filter} is recorded{then}.")),
            _ => w.say(format!("No dependency{filter} is recorded that {} share{then}.", w.subject(finding))),
        };
    }
    let is_all_services = finding.rows(DEPENDENCY).all(|item| item.entity.kind == Kind::Service);
    let count = phrases::count(total, if is_all_services { "service" } else { "record" });
    let (verb, directly) = (w.verb(finding.subjects.len(), "depend"), how_directly(w, finding, DEPENDENCY));
    let subject = if finding.subjects.len() > 1 { phrases::capitalised(&subject) } else { subject };
    w.say(format!("{subject} {verb} on {count}{filter}{then}{directly}:"));
    w.lines(finding, DEPENDENCY, IN_A_LIST, |item| {
        let undefined = (item.entity.defined == Some(false)).then(|| "defined nowhere".into());
        entry(
            w,
            item,
            [
                after("through", &item.details.through),
                after("owner", &item.details.owner),
                undefined,
                flag(item.details.removed, "since removed"),
            ],
        )
    });
}
