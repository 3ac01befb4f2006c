//! `members`: who is on a team or project, or which teams somebody is on.

use std::{cmp::Reverse, collections::BTreeSet, slice::from_ref};

use wherefore_schema::{Kind, Relation, Time, detail, text};
use wherefore_store::{Direction, Edge, Entity, View};

use super::{
    people::{members_of, note_departure},
    walk::{Reached, ids_of, is_here, walk},
};
use crate::{args::About, prelude::*};

pub const TOOL: Tool = Tool {
    name: "members",
    description: "Who is or was on a team or project, and who leads it; or, of a person, which teams they are or were on.",
    answers: &[
        MEMBER.name,
        FORMER_MEMBER.name,
        TEAM.name,
        FORMER_TEAM.name,
        PROJECT.name,
        SUBTEAM.name,
        PARENT.name,
        LEADER.name,
    ],
    forms: &[
        Form::new("who is on {subject}"),
        Form::new("which team is {subject} on").focus(TEAM.name),
        Form::new("who leads {subject}").focus(LEADER.name),
    ],
    watched_details: fields![Membership { since, role, departed }, RelatedTeam { depth }],
    ..tool!(About, run, word)
};

const MEMBER: Role<Membership> = Role::new("member");
const FORMER_MEMBER: Role<Membership> = Role::new("former_member");
const LEADER: Role<Membership> = Role::new("leader");
const TEAM: Role<Membership> = Role::new("team");
const FORMER_TEAM: Role<Membership> = Role::new("former_team");
const PROJECT: Role<Membership> = Role::new("project");
const SUBTEAM: Role<RelatedTeam> = Role::new("subteam");
const PARENT: Role<RelatedTeam> = Role::new("parent");

details! {
    struct Membership {
        since: Option<Day>,
        until: Option<Day>,
        role: Option<String>,
        departed: bool,
        /// The team under this one that they are on.
        through: Option<String>,
    }

    struct RelatedTeam {
        depth: Option<u32>,
    }
}

fn run(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Team, Kind::Person, Kind::Project], |subject| {
        let is_person = subject.kind() == Kind::Person;
        let roles = if is_person { [TEAM, FORMER_TEAM] } else { [MEMBER, FORMER_MEMBER] };
        let mut finding = Finding::default();
        add_memberships(view, &mut finding, subject, roles)?;
        if is_person {
            note_departure(view, &mut finding, subject);
        } else {
            add_hierarchy(view, &mut finding, subject)?;
        }
        if !finding.holds(roles[0]) {
            finding.gap(&subject.id, roles[0].name);
        }
        // Either side's word for the role will do, since the subject settles which side is meant.
        let focus = args.focus().map(|focus| match () {
            () if focus.is(MEMBER) || focus.is(TEAM) => roles[0].any(),
            () if focus.is(FORMER_MEMBER) || focus.is(FORMER_TEAM) => roles[1].any(),
            () => focus,
        });
        finding.understood(About { focus: focus.map(|focus| focus.as_str().into()), ..About::default() });
        Ok(finding.concluded(focus.unwrap_or(roles[0].any())))
    })
}

fn add_memberships(
    view: &View,
    finding: &mut Finding,
    subject: &Entity,
    [present, former]: [Role<Membership>; 2],
) -> Result<()> {
    let around = |view: &View| view.around(from_ref(&subject.id), Direction::Both, &[Relation::MemberOf]);
    let mut now = Vec::new();
    for edge in around(view)? {
        if is_here(view, &view.entity(&edge.from)?) {
            now.push(edge);
        }
    }
    let mut before: Vec<(Time, Edge)> = Vec::new();
    for edge in around(&view.history())? {
        let left = view.entity(&edge.from)?.departure();
        let ended = left.as_ref().and_then(|left| left.valid.start()).unwrap_or(Time::NEVER).min(edge.valid.to);
        if left.is_some() || ended <= view.moment() {
            before.push((ended, edge));
        }
    }
    before.sort_by_key(|(ended, _)| Reverse(*ended));
    let mut seen = BTreeSet::new();
    let all = now.into_iter().map(|edge| (present, edge.valid.to, edge));
    for (role, ended, edge) in all.chain(before.into_iter().map(|(ended, edge)| (former, ended, edge))) {
        let other = view.entity(edge.other(&subject.id))?;
        if !seen.insert(other.id.clone()) || (other.kind() == Kind::Project && role == former) {
            continue;
        }
        let departure = other.departure();
        finding.add(view, if other.kind() == Kind::Project { PROJECT } else { role }, &other, [&edge]).with(
            Membership {
                since: edge.valid.start().map(Day),
                until: ended.known().map(Day),
                role: edge.detail(detail::ROLE).map(Into::into),
                departed: departure.is_some(),
                through: None,
            },
        );
        finding.back(view, &departure);
        let mut titles = edge.parts.iter().filter_map(|part| part.detail(detail::ROLE));
        if let Some(title) = titles.find(|title| is_leading(title)).filter(|_| role == MEMBER) {
            finding
                .add(view, LEADER, &other, [&edge])
                .with(Membership { role: Some(title.into()), ..Membership::default() });
        }
    }
    Ok(())
}

fn is_leading(title: &str) -> bool {
    text::words(title).iter().any(|word| matches!(word.as_str(), "lead" | "leader" | "manager" | "head" | "chair"))
}

/// A team's parent and the teams under it. One with no members of its own has theirs.
fn add_hierarchy(view: &View, finding: &mut Finding, team: &Entity) -> Result<()> {
    let start = [Reached::start(team)];
    let below = walk(view, &start, (Direction::In, &[Relation::PartOf]), 0, |_| true)?;
    let above = walk(view, &start, (Direction::Out, &[Relation::PartOf]), 1, |_| true)?;
    for (role, teams) in [(SUBTEAM, &below), (PARENT, &above)] {
        for other in teams {
            finding.add(view, role, &other.entity, &other.path).with(RelatedTeam { depth: Some(other.depth) });
        }
    }
    if !finding.holds(MEMBER) {
        let (mut members, mut seen) = (members_of(view, &ids_of(&below))?, BTreeSet::new());
        for part in &below {
            for member in members.remove(&part.entity.id).into_iter().flatten() {
                if seen.insert(member.entity.id.clone()) {
                    let item = finding.add(view, MEMBER, &member.entity, part.path.iter().chain(&member.path));
                    item.with(Membership { through: Some(part.entity.name.clone()), ..Membership::default() });
                }
            }
        }
    }
    Ok(())
}

fn word(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    let is_person = finding.subjects.first().is_some_and(|subject| subject.kind == Kind::Person);
    let formerly = |role: Role<Membership>| {
        w.some(finding, role, IN_A_SECTION, |item| entry(w, item, [after("until", &item.details.until)]))
    };
    let other_roles =
        [FORMER_MEMBER.any(), FORMER_TEAM.any(), SUBTEAM.any(), PARENT.any(), PROJECT.any(), LEADER.any()];
    match finding.asked().filter(|role| other_roles.contains(role)) {
        Some(role) if !finding.holds(role) => {
            let what = if role.is(PARENT) { "parent team".into() } else { phrases::spaced(role.as_str()) };
            w.say(format!("No {what} of {subject} is recorded{}.", w.then()));
        }
        Some(role) if role.is(LEADER) => {
            let each =
                |item: &Row<Membership>| entry(w, item, [item.details.role.clone().filter(|title| title != "lead")]);
            w.say(format!("{subject} {} led{} by {}.", w.be(1), w.then(), w.some(finding, LEADER, IN_A_SECTION, each)));
        }
        Some(role) if role.is(FORMER_MEMBER) => {
            w.say(format!("{subject} used to include {}.", formerly(FORMER_MEMBER)))
        }
        Some(role) if role.is(FORMER_TEAM) => w.say(format!("{subject} used to be on {}.", formerly(FORMER_TEAM))),
        Some(role) if role.is(SUBTEAM) => {
            mention(w, finding, role, &format!("Under {subject} {}", w.be(w.total(finding, role))))
        }
        Some(role) if role.is(PARENT) => mention(w, finding, role, &format!("{subject} {} part of", w.be(1))),
        Some(role) => mention(w, finding, role, &format!("{subject} {} a member of", w.be(1))),
        _ if is_person => {
            let each = |item: &Row<Membership>| {
                entry(w, item, [item.details.role.clone(), after("since", &item.details.since)])
            };
            match finding.holds(TEAM) {
                true => {
                    w.say(format!("{subject} {} on {}{}.", w.be(1), w.some(finding, TEAM, IN_A_LIST, each), w.then()))
                }
                false => w.say(format!("No team is recorded for {subject}{}.", w.then())),
            }
            if finding.holds(FORMER_TEAM) {
                w.say(format!("Earlier they were on {}.", formerly(FORMER_TEAM)));
            }
            mention(w, finding, PROJECT, "Projects:");
        }
        _ => {
            let (total, filter) = (w.total(finding, MEMBER), w.filter(finding));
            let each = |item: &Row<Membership>| {
                entry(w, item, [item.details.role.clone(), after("in", &item.details.through)])
            };
            match total {
                0 => w.say(format!("No member of {subject}{filter} is recorded{}.", w.then())),
                _ => {
                    let (count, names) =
                        (phrases::count(total, "member"), w.some(finding, MEMBER, 2 * IN_A_LIST, each));
                    w.say(format!("{subject} {} {count}{filter}{}: {names}.", w.have(1), w.then()));
                }
            }
            if finding.holds(FORMER_MEMBER) && filter.is_empty() {
                w.newline();
                w.say(format!("Formerly: {}.", formerly(FORMER_MEMBER)));
            }
            mention(w, finding, SUBTEAM, "Teams under it:");
        }
    }
}
