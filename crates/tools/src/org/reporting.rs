//! `reporting`: who reports to whom, and who leads a team.

use std::slice::from_ref;

use wherefore_schema::{Kind, Relation, detail};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    people::{members_of, note_departure},
    walk::{Reached, ids_of, is_here, walk},
};
use crate::{args::About, prelude::*};

pub const TOOL: Tool = Tool {
    name: "reporting",
    description: "A person's manager and direct reports, and everyone above and below them; or who leads a team.",
    answers: &[MANAGER.name, REPORT.name, ABOVE.name, BELOW.name],
    forms: &[Form::new("who does {subject} report to"), Form::new("who reports to {subject}").focus(REPORT.name)],
    watched_details: fields![Colleague { depth, departed, role }],
    ..tool!(About, run, word)
};

const MANAGER: Role<Colleague> = Role::new("manager");
const REPORT: Role<Colleague> = Role::new("report");
const ABOVE: Role<Colleague> = Role::new("above");
const BELOW: Role<Colleague> = Role::new("below");

details! {
    struct Colleague {
        depth: Option<u32>,
        departed: bool,
        /// Of a team's head: what the source calls them.
        role: Option<String>,
        /// Of a team's head whom no source names: how many of its `members` report to them.
        reports: Option<usize>,
        members: Option<usize>,
    }
}

fn run(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Person, Kind::Team], |subject| {
        let mut finding = Finding::default();
        match subject.kind() {
            Kind::Team => add_heads(view, &mut finding, subject)?,
            _ => add_lines(view, &mut finding, subject)?,
        }
        if !finding.holds(MANAGER) {
            finding.gap(&subject.id, "manager");
        }
        let usual = if finding.holds(MANAGER) { MANAGER } else { REPORT };
        Ok(finding.concluded(args.focus_or(usual)))
    })
}

fn add_lines(view: &View, finding: &mut Finding, person: &Entity) -> Result<()> {
    let start = [Reached::start(person)];
    let above = walk(view, &start, (Direction::Out, &[Relation::ReportsTo]), 0, |_| true)?;
    let mut below = walk(view, &start, (Direction::In, &[Relation::ReportsTo]), 0, |_| true)?;
    below.retain(|one| is_here(view, &one.entity));
    for (direct, any, people) in [(MANAGER, ABOVE, &above), (REPORT, BELOW, &below)] {
        let roles = people.iter().filter(|one| one.depth == 1).map(|one| (direct, one));
        for (role, one) in roles.chain(people.iter().map(|one| (any, one))) {
            let departure = one.entity.departure();
            let item = finding.add(view, role, &one.entity, &one.path);
            item.with(Colleague { depth: Some(one.depth), departed: departure.is_some(), ..Colleague::default() });
            finding.back(view, &departure);
        }
    }
    note_departure(view, finding, person);
    Ok(())
}

/// Whoever a source says leads a team; else the person whom most of its members report to.
fn add_heads(view: &View, finding: &mut Finding, team: &Entity) -> Result<()> {
    let members = members_of(view, from_ref(&team.id))?.remove(&team.id).unwrap_or_default();
    for member in &members {
        let role = member.path[0].detail(detail::ROLE).unwrap_or_default();
        let leads = |word: &String| matches!(word.as_str(), "lead" | "leader" | "manager" | "head" | "chair");
        if wherefore_schema::text::words(role).iter().any(leads) {
            finding
                .add(view, MANAGER, &member.entity, &member.path)
                .with(Colleague { role: Some(role.into()), ..Colleague::default() });
        }
    }
    let lines = view.outgoing(&ids_of(&members), &[Relation::ReportsTo])?;
    let reports = |line: &Edge| lines.iter().filter(|other| other.to() == line.to()).count();
    let most = lines.iter().max_by_key(|line| reports(line)).filter(|line| 2 * reports(line) >= members.len());
    if let Some(line) = most.filter(|_| !finding.holds(MANAGER)) {
        let way = members.iter().filter(|member| member.entity.id == line.from).take(1).flat_map(|member| &member.path);
        let item = finding.add(view, MANAGER, &view.entity(line.other(&line.from))?, way.chain([line]));
        item.with(Colleague { reports: Some(reports(line)), members: Some(members.len()), ..Colleague::default() });
    }
    Ok(())
}

fn word(w: &Writer, finding: &Finding) {
    let (subject, then) = (w.subject(finding), w.then());
    let names = |role: Role<Colleague>| {
        w.some(finding, role, IN_A_LIST, |item| entry(w, item, [flag(item.details.departed, "who has left")]))
    };
    let reports = |whom: &str| match w.total(finding, REPORT) {
        0 => w.say(format!("Nobody{} is recorded as reporting to {whom}{then}.", w.filter(finding))),
        n => w.say(format!(
            "{}{} {} to {whom}{then}: {}.",
            phrases::count(n, "person"),
            w.filter(finding),
            w.verb(n, "report"),
            names(REPORT)
        )),
    };
    let is_team = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Team);
    match finding.asked() {
        _ if is_team => team_head(w, finding),
        Some(asked) if asked.is(REPORT) => reports(&subject),
        Some(asked) if asked.is(BELOW) => match w.total(finding, BELOW) {
            0 => reports(&subject),
            n => w.say(format!(
                "{} {} under {subject}{then}, at any level: {}.",
                phrases::count(n, "person"),
                w.be(n),
                names(BELOW)
            )),
        },
        Some(asked) if asked.is(ABOVE) && finding.holds(ABOVE) => {
            w.say(format!("Above {subject}{then}, from the nearest up: {}.", names(ABOVE)))
        }
        focus => {
            match finding.holds(MANAGER) {
                true => w.say(format!("{subject} {} to {}{then}.", w.verb(1, "report"), names(MANAGER))),
                false => w.say(format!("No manager of {subject} is recorded{then}.")),
            }
            if focus.is_none() && finding.holds(REPORT) {
                reports("them");
            }
        }
    }
}

fn team_head(w: &Writer, finding: &Finding) {
    let (team, then) = (w.subject(finding), w.then());
    if !finding.holds(MANAGER) {
        w.say(format!("Nobody is recorded as leading {team}{then}."));
    }
    for head in finding.rows(MANAGER) {
        let (name, cited) = (phrases::name(&head.entity), w.cite(&head.path));
        match (head.details.reports, head.details.members) {
            (Some(some), Some(all)) => w.say(format!(
                "{some} of the {all} members of {team} {} to {name}{then}.{cited}",
                w.verb(some, "report")
            )),
            _ => w.say(format!(
                "{name} {} {} of {team}{then}.{cited}",
                w.be(1),
                head.details.role.clone().unwrap_or_default()
            )),
        }
    }
}
