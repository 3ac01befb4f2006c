//! Random histories of a small fictional company, in the test kit's notation.

use proptest::{collection::vec, prelude::*};
use wherefore_schema::Time;
use wherefore_testkit::time;

pub const SERVICES: [&str; 5] = ["ledger", "checkout", "billing", "gateway", "mailer"];
pub const TEAMS: [&str; 3] = ["atlas", "beacon", "cobalt"];
pub const PEOPLE: [&str; 4] = ["Ada Obi", "Bo Lindqvist", "Chen Wu", "Zoë O'Hara"];
pub const TOPICS: [&str; 3] = ["Postgres", "Kafka", "rate-limit"];

/// One commit, or one new export. The numbers choose what it does, and to what.
#[derive(Clone, Debug)]
pub struct Edit([usize; 4]);

/// Edits in batches, with a sync after each.
pub fn any_history() -> impl Strategy<Value = Vec<Vec<Edit>>> {
    vec(vec((0..10usize, 0..60usize, 0..60usize, 0..60usize).prop_map(|n| Edit(n.into())), 5..12), 2..4)
}

/// When the edit of this number is made.
pub fn date(number: usize) -> Time {
    time("2025-06-01T10:00:00Z").plus_days(number as i64 * 9)
}

fn pick<const N: usize>(names: [&'static str; N], number: usize) -> &'static str {
    names[number % N]
}

fn address(person: usize) -> String {
    format!("{}@example.com", pick(["ada", "bo", "chen", "zoe"], person))
}

/// What every history starts from.
pub fn founding() -> String {
    let services = (0..SERVICES.len()).map(|n| Edit([0, n, n, n + 1]));
    let others = [[3, 0, 1, 2], [4, 0, 0, 0], [5, 0, 1, 2], [6, 0, 0, 0], [7, 0, 1, 2], [8, 0, 1, 2], [9, 0, 1, 2]];
    let estate = format!(
        "=== platform {} Ada Obi <ada@example.com>\n--- services/ledger/package.json\n\
         {{\"dependencies\": {{\"left-pad\": \"1.3.0\"}}}}\n--- image-tags/production/ledger\nimage_tag: v7\n",
        date(0)
    );
    services.chain(others.map(Edit)).map(|edit| edit.fixture(0)).chain([estate]).collect()
}

impl Edit {
    pub fn fixture(&self, number: usize) -> String {
        let ([sort, a, b, c], at) = (self.0, date(number));
        let (service, other, team, topic) = (pick(SERVICES, a), pick(SERVICES, c), pick(TEAMS, b), pick(TOPICS, b));
        let (person, day) = (pick(PEOPLE, c), at.date());
        let commit = |repository: &str| format!("=== {repository} {at} {person} <{}>\n", address(c));
        match sort {
            0 | 1 => format!(
                "{}--- services/{service}/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\n\
                 metadata:\n  name: {service}\n  labels:\n    tier: \"{}\"\nspec:\n  type: service\n  owner: {team}\n  \
                 dependsOn: [component:{other}, component:{}]\n",
                commit("platform"),
                c % 3,
                pick(SERVICES, b)
            ),
            2 => format!("{}--- services/{service}/part{}.py\nprint({number})\n", commit("platform"), b % 3),
            3 => {
                let row = |n: usize| {
                    let (manager, left) = (address(n / 2), if n == c % 8 { &day } else { "" });
                    let manager = if n == 0 { "" } else { &manager };
                    format!("{},{},{},{manager},{left}\n", PEOPLE[n], address(n), pick(TEAMS, a + n * b))
                };
                let rows: String = (0..PEOPLE.len()).map(row).collect();
                format!("=== exports\n--- people.csv\nName,Email,Team,Manager,End date\n{rows}")
            }
            4 => {
                let (record, older) = (a % 4 + 1, c % 4 + 1);
                let link = format!("[ADR-{older}](000{older}-record.md)");
                let status = match b % 5 {
                    1 => "Proposed".into(),
                    2 if older != record => format!("Superseded by {link}"),
                    3 if older != record => format!("Accepted\n\nBased on {link}"),
                    _ => "Accepted".to_owned(),
                };
                format!(
                    "{}--- docs/adr/000{record}-record.md\n# {record}. Use {topic} for {service}\n\nDate: {day}\n\n\
                     Deciders: {person}\n\n## Status\n\n{status}\n\n## Context\n\nSee ENG-{older}.\n\n## Decision\n\n\
                     We will use {topic} for {service}, because {other} needs it.\n",
                    commit("handbook")
                )
            }
            5 => format!(
                "{}--- postmortems/inc-{n}.md\n---\nid: INC-{n}\ndate: {day}\nservices: [{service}]\n\
                 caused_by: {other}\nresolved_by: {}\n---\n\n# INC-{n}: Errors in {service}\n\n## Root cause\n\n\
                 {topic} ran out of connections.\n",
                commit("handbook"),
                address(b),
                n = b % 3 + 1
            ),
            6 => format!(
                "{}--- runbooks/{service}.md\n# {service} runbook\n\nThe {topic} setting of {service} is {c}.\n",
                commit("handbook")
            ),
            7 => format!(
                "=== exports\n--- on-call.csv\nTeam,On call,Start,End\n{team},{},{day},{}\n{},{},{day},2027-01-01\n",
                address(a),
                at.plus_days(30).date(),
                pick(TEAMS, b + 1),
                address(c)
            ),
            8 => {
                let text = format!("Should {service} use {topic}? See ENG-1 and ADR-1");
                let messages = serde_json::json!([{"type": "message", "user": "U1", "ts": format!("{}.000100", at.0), "text": text}]);
                let users = serde_json::json!([{"id": "U1", "real_name": person, "profile": {"email": address(c)}}]);
                format!(
                    "=== exports\n--- slack/users.json\n{users}\n--- slack/channels.json\n\
                     [{{\"id\": \"C1\", \"name\": \"general\"}}]\n--- slack/general/{day}.json\n{messages}\n"
                )
            }
            _ => {
                let pulls = serde_json::json!([{
                    "number": 1 + a % 2, "title": format!("Move {service} to {topic}"), "body": "Closes #7",
                    "html_url": format!("https://github.com/example/platform/pull/{}", 1 + a % 2), "state": "closed",
                    "user": {"login": pick(["ada", "bo"], c)}, "created_at": at, "updated_at": at, "merged_at": at,
                    "head": {"ref": "work"}, "base": {"ref": "main"},
                }]);
                format!("=== exports\n--- github/pulls.json\n{pulls}\n")
            }
        }
    }
}
