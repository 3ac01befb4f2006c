//! `members` and `reporting`.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    slice::from_ref,
};

use wherefore_schema::{Id, Kind, Relation, Time, detail};
use wherefore_store::{Direction, Edge, Entity, View};

use super::walk::{Reached, ids_of, is_here, walk};
use crate::{Finding, Result, args::About, subject};

/// The teams of each of some people. Those who have left, or have none, are left out.
pub(super) fn teams_of(view: &View, people: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for edge in view.outgoing(people, &[Relation::MemberOf])? {
        let person = view.entity(&edge.from)?;
        if edge.other(&edge.from).kind() == Kind::Team && is_here(view, &person) {
            found.entry(edge.from.clone()).or_default().push(Reached::start(&person).step(view, &edge)?);
        }
    }
    Ok(found)
}

/// The members of each of some teams or projects who have not left. Empty teams are left out.
pub(super) fn members_of(view: &View, teams: &[Id]) -> Result<BTreeMap<Id, Vec<Reached>>> {
    let mut found: BTreeMap<Id, Vec<Reached>> = BTreeMap::new();
    for edge in view.incoming(teams, &[Relation::MemberOf])? {
        let entity = view.entity(&edge.from)?;
        if is_here(view, &entity) {
            found.entry(edge.other(&edge.from).clone()).or_default().push(Reached {
                entity,
                path: vec![edge],
                depth: 1,
            });
        }
    }
    Ok(found)
}

/// Says so, if the person whom a finding is about has left.
pub(super) fn note_departure(view: &View, finding: &mut Finding, person: &Entity) {
    if let Some(left) = person.departure() {
        finding.rest_on(view, &left);
        finding.caveat(match left.valid.start() {
            Some(at) => format!("{} left on {}", person.name, at.date()),
            None => format!("{} has left", person.name),
        });
    }
}

pub(super) fn members(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Team, Kind::Person, Kind::Project], |subject| {
        let is_person = subject.kind() == Kind::Person;
        let roles = if is_person { ["team", "former_team"] } else { ["member", "former_member"] };
        let mut finding = Finding::default();
        add_memberships(view, &mut finding, subject, roles)?;
        if is_person {
            note_departure(view, &mut finding, subject);
        } else {
            add_hierarchy(view, &mut finding, subject)?;
        }
        if !finding.has(roles[0]) {
            finding.gap(&subject.id, roles[0]);
        }
        // Either side's word for the role will do, since the subject settles which side is meant.
        let focus = args.focus.as_deref().map(|focus| match focus {
            "member" | "team" => roles[0].to_owned(),
            "former_member" | "former_team" => roles[1].to_owned(),
            other => other.to_owned(),
        });
        finding.args.extend(focus.clone().map(|focus| ("focus".into(), focus.into())));
        Ok(finding.concluded(&focus, roles[0]))
    })
}

fn add_memberships(view: &View, finding: &mut Finding, subject: &Entity, [present, former]: [&str; 2]) -> Result<()> {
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
        finding
            .add(view, if other.kind() == Kind::Project { "project" } else { role }, &other, [&edge])
            .with_date("since", edge.valid.start())
            .with_date("until", ended.known())
            .with("role", edge.detail(detail::ROLE))
            .with("departed", departure.is_some().then_some(true));
        finding.back(view, &departure);
    }
    Ok(())
}

/// A team's parent and the teams under it. One with no members of its own has theirs.
fn add_hierarchy(view: &View, finding: &mut Finding, team: &Entity) -> Result<()> {
    let start = [Reached::start(team)];
    let below = walk(view, &start, (Direction::In, &[Relation::PartOf]), 0, |_| true)?;
    let above = walk(view, &start, (Direction::Out, &[Relation::PartOf]), 1, |_| true)?;
    for (role, teams) in [("subteam", &below), ("parent", &above)] {
        for other in teams {
            finding.add(view, role, &other.entity, &other.path).with("depth", other.depth);
        }
    }
    if !finding.has("member") {
        let (mut members, mut seen) = (members_of(view, &ids_of(&below))?, BTreeSet::new());
        for part in &below {
            for member in members.remove(&part.entity.id).into_iter().flatten() {
                if seen.insert(member.entity.id.clone()) {
                    let item = finding.add(view, "member", &member.entity, part.path.iter().chain(&member.path));
                    item.with("through", part.entity.name.as_str());
                }
            }
        }
    }
    Ok(())
}

pub(super) fn reporting(view: &View, args: &About) -> Result<Vec<Finding>> {
    subject::each(view, &args.subject, &[Kind::Person, Kind::Team], |subject| {
        let mut finding = Finding::default();
        match subject.kind() {
            Kind::Team => add_heads(view, &mut finding, subject)?,
            _ => add_lines(view, &mut finding, subject)?,
        }
        if !finding.has("manager") {
            finding.gap(&subject.id, "manager");
        }
        let usual = if finding.has("manager") { "manager" } else { "report" };
        Ok(finding.concluded(&args.focus, usual))
    })
}

fn add_lines(view: &View, finding: &mut Finding, person: &Entity) -> Result<()> {
    let start = [Reached::start(person)];
    let above = walk(view, &start, (Direction::Out, &[Relation::ReportsTo]), 0, |_| true)?;
    let mut below = walk(view, &start, (Direction::In, &[Relation::ReportsTo]), 0, |_| true)?;
    below.retain(|one| is_here(view, &one.entity));
    for (direct, any, people) in [("manager", "above", &above), ("report", "below", &below)] {
        let roles = people.iter().filter(|one| one.depth == 1).map(|one| (direct, one));
        for (role, one) in roles.chain(people.iter().map(|one| (any, one))) {
            let departure = one.entity.departure();
            let item = finding.add(view, role, &one.entity, &one.path);
            item.with("depth", one.depth).with("departed", departure.is_some().then_some(true));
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
            finding.add(view, "manager", &member.entity, &member.path).with("role", role);
        }
    }
    let lines = view.outgoing(&ids_of(&members), &[Relation::ReportsTo])?;
    let reports = |line: &Edge| lines.iter().filter(|other| other.to() == line.to()).count();
    let most = lines.iter().max_by_key(|line| reports(line)).filter(|line| 2 * reports(line) >= members.len());
    if let Some(line) = most.filter(|_| !finding.has("manager")) {
        let way = members.iter().filter(|member| member.entity.id == line.from).take(1).flat_map(|member| &member.path);
        let item = finding.add(view, "manager", &view.entity(line.other(&line.from))?, way.chain([line]));
        item.with("reports", reports(line)).with("members", members.len());
    }
    Ok(())
}
