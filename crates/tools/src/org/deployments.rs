//! `deployments`: which version of a service runs where, and since when.

use std::{cmp::Reverse, collections::BTreeMap, slice::from_ref};

use wherefore_schema::{Kind, Relation, detail, estate};
use wherefore_store::{Direction, Edge, View};

use super::walk::{folder_of, so_far};
use crate::{parts::id_of_part, prelude::*};

pub const TOOL: Tool = Tool {
    name: "deployments",
    description: "When a service was last deployed to each environment, and which version runs there, from the \
        commits that changed its image tag in Helm values, manifests, kustomize or a file of tags.",
    answers: &[DEPLOYMENT.name, DATE.name],
    forms: &[
        Form::new("when was {subject} last deployed"),
        Form::new("when was {subject} last deployed to {environment}"),
        Form::new("which version of {subject} is in {environment}"),
    ],
    watched_details: fields![Deployment { version }],
    ..tool!(Args, run, word)
};

arguments! {
    struct Args {
        /// A service, or several.
        subject: Names,
        /// Only this one: `production`, `staging`, `integration`, `test`, `development` or `sandbox`.
        environment: Option<String>,
    }
}

const DEPLOYMENT: Role<Deployment> = Role::new("deployment");
const EARLIER: Role<Deployment> = Role::new("earlier_deployment");
const DATE: Value<Day> = Value::new("date");

details! {
    struct Deployment {
        version: String,
        environment: Option<String>,
        at: Option<wherefore_schema::Time>,
    }
}

const MOST_EARLIER: usize = 5;

fn run(view: &View, args: &Args) -> Result<Vec<Finding>> {
    let asked = args.environment.as_ref().map(|name| name.trim().to_lowercase());
    let asked = asked.as_deref().map(|name| estate::environment(name).unwrap_or(name));
    subject::each(view, &args.subject, &[Kind::Service, Kind::Repository], |subject| {
        let mut homes = view.around(from_ref(&subject.id), Direction::Both, &[Relation::CodeIn])?;
        homes.retain(|home| folder_of(home).is_empty());
        let ids: Vec<_> = homes.iter().map(|home| home.other(&subject.id)).chain([&subject.id]).cloned().collect();
        let mut by_environment: BTreeMap<(bool, Option<String>), Vec<Edge>> = BTreeMap::new();
        for edge in so_far(view).outgoing(&ids, &[Relation::Deployed])? {
            // One tag goes through several environments, and each is a deployment.
            for part in edge.parts.iter().filter(|part| asked.is_none() || part.detail(detail::ENVIRONMENT) == asked) {
                let (id, environment) = (id_of_part(edge.id, &part.id.to_string()), part.detail(detail::ENVIRONMENT));
                let one = Edge { id, valid: part.valid, parts: vec![part.clone()], ..edge.clone() };
                by_environment
                    .entry((environment != Some("production"), environment.map(Into::into)))
                    .or_default()
                    .push(one);
            }
        }
        let mut finding = Finding::default();
        for ((_, environment), mut edges) in by_environment {
            edges.sort_by_key(|edge| Reverse(edge.valid.from));
            let is_running = edges.iter().any(|edge| view.holds(edge));
            for (place, edge) in edges.iter().take(1 + MOST_EARLIER).enumerate().filter(|_| is_running) {
                let at = edge.valid.start().filter(|_| edge.detail(detail::EARLIER).is_none());
                let home = homes.iter().find(|home| edge.from != subject.id && *home.other(&subject.id) == edge.from);
                let added = finding.add(
                    view,
                    if place == 0 { DEPLOYMENT } else { EARLIER },
                    subject,
                    [edge].into_iter().chain(home),
                );
                added.with(Deployment { version: edge.text().into(), environment: environment.clone(), at });
            }
        }
        let latest = finding.rows(DEPLOYMENT).next().and_then(|row| row.details.at);
        finding.put(DATE, latest.map(Day));
        match finding.holds(DEPLOYMENT) {
            true => finding.caveat("these are the commits that set its tag, and a rollout may have followed later"),
            false => finding.gap(&subject.id, "deployment"),
        }
        Ok(finding.concluded(args.focus_or(DEPLOYMENT)))
    })
}

fn word(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    if !finding.holds(DEPLOYMENT) {
        let place = after(" in", &finding.arguments::<Args>().environment).unwrap_or_default();
        return w.say(format!("No synced file gives the tag that {subject} runs{place}{}.", w.then()));
    }
    let when = |row: &Row<Deployment>| {
        row.details.at.map(|at| format!(" on {} at {} UTC", at.date(), &at.to_string()[11..16])).unwrap_or_default()
    };
    for (place, row) in finding.rows(DEPLOYMENT).enumerate() {
        let Deployment { version, environment, .. } = &row.details;
        let (to, cited) = (after(" to", environment).unwrap_or_default(), w.cite(row.path.first()));
        w.newline();
        w.say(format!("{subject} was last deployed{to}{}: {version}.{cited}", when(&row)));
        let earlier =
            finding.rows(EARLIER).filter(|other| other.details.environment == *environment && place == 0).take(3);
        let earlier: Vec<String> =
            earlier.map(|row| format!("{}{}{}", row.details.version, when(&row), w.cite(row.path.first()))).collect();
        if !earlier.is_empty() {
            w.say(format!("Before that: {}.", phrases::list(earlier)));
        }
    }
}
