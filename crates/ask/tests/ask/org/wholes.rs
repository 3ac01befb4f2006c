//! Subjects that stand for others: systems, projects and teams of teams.

use wherefore_testkit::Company;
use wherefore_tools::Outcome;

use super::support::*;

fn company() -> Company {
    let entries = [
        ("System", "payments", "owner: money"),
        ("Component", "ledger", "type: service, system: payments, dependsOn: ['resource:pg']"),
        ("Resource", "pg", "type: database, owner: atlas"),
        ("Component", "shop", "type: website, owner: 'user:ada', dependsOn: ['component:ledger']"),
        ("Group", "money", "type: tribe, children: [atlas]"),
        ("Group", "atlas", "type: team, children: [], members: [ada, bo]"),
    ];
    // Each entry is a file, since `---` starts one in a fixture.
    let files = entries.map(|(kind, name, spec)| {
        format!("--- {name}.yaml\napiVersion: backstage.io/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
    });
    let tables = "--- projects.csv\nProject,Services,Members\nApollo,shop,ada\n--- contributions.csv\nPerson,Service\nbo,ledger\n";
    Company::new(&format!("=== exports\n{}{tables}", files.concat()))
}

#[test]
fn a_system_or_project_is_asked_about_through_its_services() {
    company().on_each_store(|w| {
        ask(w, "impact payments").gives("dependent", &["shop"]).gives("project", &["Apollo"]);
        ask(w, "dependencies payments").gives("dependency", &["pg"]);
        ask(w, "dependencies Apollo, depth=0").gives("dependency", &["shop", "ledger", "pg"]);
        ask(w, "experts payments").gives("recommended", &["bo"]).says("stated by a source");
        ask(w, "experts Apollo").gives("expert", &["ada"]);
        ask(w, "owners ledger").lacks("owner").gives("lead", &["money", "atlas"]);
    });
}

#[test]
fn a_team_of_teams_has_their_members() {
    company().on_each_store(|w| {
        ask(w, "members money").gives("member", &["ada", "bo"]).gives("subteam", &["atlas"]);
        ask(w, "members atlas, focus=parent").gives("parent", &["money"]);
        ask(w, "onboarding atlas").gives("contact", &["ada", "bo"]);
        ask(w, "departure ada").detail("hand_over", "shop", "what", "ownership");
        ask(w, "departure bo").detail("hand_over", "ledger", "stand_in", "ada");
    });
}

#[test]
fn a_list_knows_a_resources_own_type_and_admits_whom_it_leaves_out() {
    company().on_each_store(|w| {
        ask(w, "list type=databases").gives("match", &["pg"]);
        ask(w, "list kind=person").is(Outcome::NotRecorded).gives("lead", &["ada", "bo"]).says("leaves out 2");
    });
}
