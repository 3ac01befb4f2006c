//! Tools about people, teams and services.

mod activity;
mod attribute;
mod bus_factor;
mod departure;
mod dependencies;
mod describe;
mod experts;
mod facets;
mod hand_over;
mod health;
mod impact;
mod list;
mod members;
mod on_call;
mod onboarding;
mod owned_by;
mod owners;
mod ownership;
mod path;
mod people;
mod reach;
mod reasons;
mod replace;
mod reporting;
mod reviewers;
mod rules;
mod team_risk;
mod walk;
mod work;

pub(crate) const TOOLS: &[crate::Tool] = &[
    owners::TOOL,
    owned_by::TOOL,
    experts::TOOL,
    work::TOOL,
    reviewers::TOOL,
    members::TOOL,
    reporting::TOOL,
    on_call::TOOL,
    bus_factor::TOOL,
    departure::TOOL,
    team_risk::TOOL,
    onboarding::TOOL,
    impact::TOOL,
    dependencies::TOOL,
    replace::TOOL,
    attribute::TOOL,
    describe::TOOL,
    list::TOOL,
    path::TOOL,
    health::TOOL,
];
