//! Owners, leads and contacts from lists, READMEs and manifests.

use wherefore_testkit::Company;

use super::{super::support::*, commit};

/// Each file gives `TEAM` the service `ledger-api`, from the repository that is named first.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("lists", "data/repos.yml", "- repo_name: ledger-api\n  team: '#TEAM'"),
    ("lists", "services.json", r#"{"services": {"ledger-api": {"owner": "TEAM"}}}"#),
    ("lists", "teams.yaml", "teams:\n  - name: TEAM\n    repos: [acme/ledger-api]"),
    ("lists", "repos/acme/ledger-api.toml", "name = 'ledger-api'\n[access.teams]\nTEAM = 'write'\nall = 'read'"),
    ("lists", "team-config.yml", "ledger: {team: TEAM}\ntax: {team: other}\nmail: {team: other}"),
    ("ledger-api", "README.md", "# Ledger\n\n- **Team:** TEAM"),
    ("ledger-api", "README.md", "# Ledger\n\nIt is maintained by the [TEAM](https://example.com) team."),
    ("ledger-api", "README.md", "# Ledger\n\n## Maintainers\n\n- @acme/TEAM"),
    ("ledger-api", "opslevel.yml", "service:\n  owner: TEAM"),
    ("ledger-api", "charts/ledger-api/Chart.yaml", "name: ledger-api\nversion: 1.0.0\nmaintainers:\n  - name: acme/TEAM"),
    ("ledger-api", ".github/dependabot.yml", "updates:\n  - reviewers: [acme/TEAM]"),
];

#[test]
fn each_kind_of_file_gives_the_owner_now_and_earlier() {
    let mut history = String::new();
    for (n, (repository, path, text)) in CASES.iter().enumerate() {
        let own = |text: &str| text.replace("ledger", &format!("ledger{n}"));
        history += &commit(&own("ledger-api"), "2024-01-01", "--- main.go\npackage main");
        for (day, team) in [("2025-01-01", "atlas"), ("2026-01-01", "birch")] {
            let path = if *repository == "lists" { format!("part{n}/{path}") } else { (*path).into() };
            let repository = if *repository == "lists" { format!("lists{n}") } else { own(repository) };
            history += &commit(&repository, day, &own(&format!("--- {path}\n{}", text.replace("TEAM", team))));
        }
    }
    Company::new(&history).on_each_store(|w| {
        for (n, case) in CASES.iter().enumerate() {
            eprintln!("{case:?}");
            ask(w, &format!("owners ledger{n}-api")).gives("owner", &["birch"]);
            ask(w, &format!("owners ledger{n}-api, as_of=2025-06-01")).gives("owner", &["atlas"]);
        }
    });
}

#[test]
fn a_team_has_leads_members_and_a_channel_and_a_maintainer_gives_way_to_an_owner() {
    let teams = "--- teams/atlas.toml\nname = 'atlas'\nslack = '#atlas-help'\n[people]\nleads = ['bo']\nmembers = ['bo', 'cy']\n\
        --- teams/birch.toml\nname = 'birch'\n[people]\nmembers = ['cy']\n--- people/bo.toml\nname = 'Bo Lind'\ngithub = 'bo'\n\
        --- repos.yml\n- {name: ledger, team: atlas, alerts_channel: '#ledger-alerts'}\n- {name: mailer, team: birch}\n- {name: old, team: atlas, retired: true}\n--- data/apps.json\n{\"tags\": {\"owner\": \"atlas\"}}";
    let ledger =
        "--- main.js\n1\n--- package.json\n{\"name\": \"ledger\", \"maintainers\": [\"Di Fox <di@example.com>\"]}";
    let commits = [
        commit("people", "2025-01-01", teams),
        commit("ledger", "2025-01-01", ledger),
        commit("people", "2026-01-01", "--- teams/birch.toml deleted"),
    ];
    Company::new(&commits.concat()).on_each_store(|w| {
        ask(w, "members atlas, focus=leader").gives("leader", &["Bo Lind"]).gives("member", &["Bo Lind", "@cy"]);
        ask(w, "owners ledger").gives("owner", &["atlas"]).says("#ledger-alerts for alerts and #atlas-help");
        ask(w, "attribute ledger, name=alerts channel").value("value", "#ledger-alerts");
        ask(w, "owned_by atlas").gives("owned", &["ledger"]);
        ask(w, "health check=owner_dissolved").gives("finding", &["mailer"]).says("birch, removed on 2026-01-01");
    });
}

#[test]
fn those_who_know_a_topic_are_found_by_paths_and_messages_and_are_never_programs() {
    let by = |who: &str, day: &str, message: &str, path: &str| {
        format!("=== shop 2026-09-{day} {who}\n{message}\n--- {path}\n{day}\n")
    };
    let mut history = by("Ada Obi <ada@example.com>", "01", "Start", "app/graphql/schema.rb")
        + &by("Bo Lind <bo@example.com>", "02", "Speed up GraphQL", "app/cache.rb")
        + &by("Claude Monet <claude@example.com>", "03", "Paint", "app/views.rb")
        + &by("Ai Tanaka <ai@example.com>", "04", "Tidy", "app/views.rb");
    let programs = [
        "Cursor Agent <cursoragent@cursor.com>",
        "Claude <claude@anthropic.com>",
        "Azure Pipelines <build@example.com>",
        "openhands <openhands@all-hands.dev>",
        "Jenkins CI <ops@example.com>",
    ];
    history.extend(
        programs
            .iter()
            .zip(10..)
            .map(|(who, day)| by(who, &day.to_string(), "Change GraphQL", "app/graphql/schema.rb")),
    );
    Company::new(&history).on_each_store(|w| {
        ask(w, "experts shop").gives("expert", &["Ai Tanaka", "Claude Monet", "Bo Lind", "Ada Obi"]);
        ask(w, "experts shop, about=the GraphQL code").gives("expert", &["Bo Lind", "Ada Obi"]);
        ask(w, "experts about=graphql, as_of=2026-09-01").gives("expert", &["Ada Obi"]);
        ask(w, "experts shop, about=billing").gives("expert", &[]);
    });
}
