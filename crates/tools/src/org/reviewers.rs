//! `reviewers`: who should see a change, and why. Nobody who has left.

use std::slice::from_ref;

use wherefore_schema::{Kind, Relation};
use wherefore_store::{Edge, Entity, View};

use super::{
    activity::{RECENT_DAYS, best_to_ask, crew_of},
    owners::handle,
    ownership::{Ownership, owners_of},
    reach::dependents_of,
    reasons::{Reasoned, because, reasoned},
    rules::{Ruling, services_at},
    walk::{CODE, Reached, ids_of, joined, listed},
};
use crate::{
    args::AboutOrPath,
    knowledge::{graph::Grouped, incidents_of},
    prelude::*,
    subject::Target,
};

pub const TOOL: Tool = Tool {
    name: "reviewers",
    description: "Who should review a change to a service or file path, and why: owners, recent experts, owners of \
        direct dependents, resolvers of its incidents.",
    answers: &[REVIEWER.name],
    forms: &[Form::new("who should review {subject}"), Form::new("who should review a change to {subject}")],
    timing: Timing::StateOrFuture,
    ..tool!(AboutOrPath, run, word)
};

pub(super) const REVIEWER: Role<Reasoned> = Role::new("reviewer");

const MOST_EXPERTS: usize = 3;

/// Why somebody is asked, in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ground {
    Owner,
    Named,
    Expert,
    DependentOwner,
    Resolver,
}

pub(super) struct Reviewer {
    pub entity: Entity,
    /// Each ground, with what it is about: the dependents owned or the incidents resolved.
    grounds: Vec<(Ground, Vec<Entity>)>,
    activity: Option<String>,
    /// The path of their first ground, then of the others.
    paths: Vec<Vec<Edge>>,
}

impl Reviewer {
    pub fn is(&self, ground: Ground) -> bool {
        self.grounds.iter().any(|(own, _)| *own == ground)
    }

    fn reason(&self) -> String {
        let reason = |(ground, about): &(Ground, Vec<Entity>)| match (ground, listed(about).unwrap_or_default()) {
            (Ground::Owner, _) => match self.paths[0].last().and_then(|edge| handle(&self.entity, edge)) {
                Some(handle) => format!("owns it, as {handle} in reviews"),
                None => "owns it".into(),
            },
            (Ground::Named, _) => "is named as its reviewer".into(),
            (Ground::Expert, _) => self.activity.clone().unwrap_or_default(),
            (Ground::DependentOwner, services) if about.len() == 1 => format!("owns {services}, which depends on it"),
            (Ground::DependentOwner, services) => format!("owns {services}, which depend on it"),
            (Ground::Resolver, incidents) => format!("resolved {incidents}"),
        };
        self.grounds.iter().map(reason).collect::<Vec<String>>().join("; ")
    }
}

#[derive(Default)]
pub(super) struct Reviewers(pub Vec<Reviewer>);

impl Reviewers {
    pub fn of(view: &View, target: Target) -> Result<Reviewers> {
        let mut found = Reviewers::default();
        for tenure in Ownership::of(view, target)?.now {
            found.ask(&tenure.owner.entity, Ground::Owner, None, tenure.owner.path);
        }
        if let Target::Place(place) = target {
            for edge in view.incoming(&Ruling::of(view, place)?.areas(view), &[Relation::Reviewed])? {
                found.ask(&view.entity(&edge.from)?, Ground::Named, None, vec![edge]);
            }
        }
        found.ask_experts(view, target)?;
        match target {
            Target::Entity(subject) => found.ask_neighbours(view, &Reached::start(subject))?,
            Target::Place(place) => {
                if let [home] = &services_at(view, place)?[..] {
                    found.ask_neighbours(
                        view,
                        &Reached { entity: view.entity(&home.from)?, path: vec![home.clone()], depth: 0 },
                    )?;
                }
            }
        }
        found.0.retain(|reviewer| reviewer.entity.departure().is_none());
        Ok(found)
    }

    fn ask(&mut self, entity: &Entity, ground: Ground, about: Option<&Entity>, path: Vec<Edge>) -> &mut Reviewer {
        let place = self.0.iter().position(|reviewer| reviewer.entity.id == entity.id).unwrap_or_else(|| {
            self.0.push(Reviewer { entity: entity.clone(), grounds: Vec::new(), activity: None, paths: Vec::new() });
            self.0.len() - 1
        });
        let reviewer = &mut self.0[place];
        match reviewer.grounds.last_mut().filter(|(last, _)| *last == ground) {
            Some((_, things)) => things.extend(about.cloned()),
            None => reviewer.grounds.push((ground, about.into_iter().cloned().collect())),
        }
        reviewer.paths.push(path);
        reviewer
    }

    /// Those who worked on it lately, else the one who did last.
    fn ask_experts(&mut self, view: &View, target: Target) -> Result<()> {
        let crew = crew_of(view, target)?;
        for (place, work) in best_to_ask(view, &crew).into_iter().take(MOST_EXPERTS).enumerate() {
            if place > 0 && work.within(view, RECENT_DAYS) == 0 && !work.is_ongoing {
                break;
            }
            self.ask(&work.person, Ground::Expert, None, work.path.clone()).activity = Some(work.credentials(view));
        }
        Ok(())
    }

    fn ask_neighbours(&mut self, view: &View, service: &Reached) -> Result<()> {
        let dependents = dependents_of(view, &service.entity, 1)?;
        let owners = owners_of(view, &ids_of(&dependents))?;
        for dependent in &dependents {
            for owner in owners.get(&dependent.entity.id).into_iter().flatten() {
                let path = joined(&service.path, dependent.path.iter().chain(&owner.path));
                self.ask(&owner.entity, Ground::DependentOwner, Some(&dependent.entity), path);
            }
        }
        let incidents = incidents_of(view, from_ref(&service.entity.id))?;
        let ids: Vec<_> = incidents.iter().map(|one| one.incident.id.clone()).collect();
        let resolvers = Grouped::by_end(view.incoming(&ids, &[Relation::Resolved])?);
        for one in &incidents {
            for edge in resolvers.all(&one.incident.id) {
                let path = joined(&service.path, one.path.iter().chain([edge]));
                self.ask(&view.entity(&edge.from)?, Ground::Resolver, Some(&one.incident), path);
            }
        }
        Ok(())
    }

    pub fn add_to(&self, view: &View, finding: &mut Finding) {
        for reviewer in &self.0 {
            finding.add(view, REVIEWER, &reviewer.entity, &reviewer.paths[0]).with(because(reviewer.reason()));
            finding.back(view, reviewer.paths[1..].iter().flatten());
        }
    }
}

fn run(view: &View, args: &AboutOrPath) -> Result<Vec<Finding>> {
    let kinds = [CODE, &[Kind::Document, Kind::Decision]].concat();
    subject::each_target(view, &args.subject, &kinds, |target| {
        let (reviewers, mut finding) = (Reviewers::of(view, target)?, Finding::default());
        reviewers.add_to(view, &mut finding);
        if let (Target::Entity(subject), false) = (target, reviewers.0.iter().any(|one| one.is(Ground::Owner))) {
            finding.gap(&subject.id, "owner");
        }
        Ok(finding.concluded(args.focus_or(REVIEWER)))
    })
}

fn word(w: &Writer, finding: &Finding) {
    let subject = w.subject(finding);
    if !finding.holds(REVIEWER) {
        return w.say(format!(
            "Nobody{} is recorded who could review {subject}{}: it has no owner, and nobody still here has \
             worked on it.",
            w.filter(finding),
            w.then()
        ));
    }
    w.say(format!("A change to {subject}{} should be reviewed by:", w.then()));
    w.lines(finding, REVIEWER, IN_A_LIST, |item| reasoned(w, item));
    if finding.gaps.iter().any(|gap| gap.missing == "owner") {
        w.say("It has no recorded owner to sign it off.");
    }
}
