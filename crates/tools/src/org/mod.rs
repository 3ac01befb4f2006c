//! Tools about people, teams and services.

mod activity;
mod attribute;
mod bus_factor;
mod departure;
mod describe;
mod experts;
mod facets;
mod hand_over;
mod health;
mod list;
mod on_call;
mod onboarding;
mod owners;
mod path;
mod people;
mod reach;
mod replace;
mod reviewers;
mod rules;
mod team_risk;
mod walk;

use crate::{Tool, args, catalogue::declare};

#[rustfmt::skip]
pub(crate) const TOOLS: &[Tool] = &[
    declare!("owners", args::AboutOrPath, owners::owners, ["owner", "former_owner"],
        "Who owns a service, repository, document or file path, since when, and who did before. Sources that disagree are all shown."),
    declare!("owned_by", args::OwnedBy, owners::owned_by, ["owned", "formerly_owned"],
        "What a team or person owns, and used to own."),
    declare!("experts", args::Experts, experts::experts, ["expert", "recommended", "top_contributor"],
        "Who has worked on a service, repository, project or file path. `recommended` is whom to ask today; `top_contributor` has most commits ever, and may have left."),
    declare!("work", args::About, experts::work, ["worked_on"],
        "What a person has worked on, with commits and when they were last active."),
    declare!("reviewers", args::AboutOrPath, reviewers::reviewers, ["reviewer"],
        "Who should review a change to a service or file path, and why: owners, recent experts, owners of direct dependents, resolvers of its incidents."),
    declare!("members", args::About, people::members, ["member", "former_member", "team", "former_team", "project", "subteam", "parent"],
        "Who is or was on a team or project; or, of a person, which teams they are or were on."),
    declare!("reporting", args::About, people::reporting, ["manager", "report", "above", "below"],
        "A person's manager and direct reports, and everyone above and below them; or who leads a team."),
    declare!("on_call", args::About, on_call::on_call, ["on_call", "on_rotation", "on_call_for", "next_shift"],
        "Who is on call for a team or service, and who else is on the rotation; or, of a person, their shifts."),
    declare!("bus_factor", args::AboutOrPath, bus_factor::bus_factor, ["bus_factor", "key_person", "author"],
        "How many people must leave before most of a service's, repository's or folder's files have no author, and who they are."),
    declare!("departure", args::MaybeAbout, departure::departure, ["at_risk", "weakened", "covered", "decision", "hand_over", "stand_in", "orphaned"],
        "What is at risk if a person leaves, and a hand-over list with stand-ins. With no subject, the services that hang on one person."),
    declare!("team_risk", args::MaybeAbout, team_risk::team_risk, ["team"],
        "Which teams are fragile: they own services that hang on one person or on nobody, or that rest on stale decisions."),
    declare!("onboarding", args::About, onboarding::onboarding, ["contact", "decision", "reading", "risk"],
        "How to get up to speed on a service, project or team: whom to meet, what was decided, what to read, what to watch for."),
    declare!("impact", args::Reach, reach::impact, ["dependent", "project", "to_review", "affected"],
        "What breaks if a service goes down: all that depends on it, nearest and most critical first, with owners and who is on call. Of a document or decision, what rests on it."),
    declare!("dependencies", args::Reach, reach::dependencies, ["dependency"],
        "What a service or project needs, or what a proposal requires: directly, unless `depth` says otherwise. For the other direction use `impact`."),
    declare!("replace", args::Replace, replace::replace, ["dependent", "reviewer", "decision", "incident", "shared_dependency", "new_dependency"],
        "A report on replacing one service with another: what could break, who should review it, why it is used, its incidents, what is unknown, and next steps. It gives no verdict."),
    declare!("attribute", args::Attribute, attribute::attribute, ["value"],
        "One recorded property of anything: an SLA, tier, status, title, email address."),
    declare!("describe", args::About, describe::describe, ["related", "attributes", "joins"],
        "What something is: its attributes, what it is linked to, and why its several names are taken for one."),
    declare!("list", args::List, list::list, ["match", "count"],
        "Lists, counts and ranks entities of a kind: services with no owner, superseded decisions, a period's incidents, a person's records."),
    declare!("path", args::Path, path::path, ["connected", "hops"],
        "How two entities are connected, by a shortest path along links in either direction."),
    declare!("health", args::Health, health::health, ["finding"],
        "Where the organisation's knowledge is weak: services without owners, decisions without a basis, incidents without causes, dangling references and the like."),
];
