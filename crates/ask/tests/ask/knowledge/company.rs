//! A small fictional company that most of these tests share.

use wherefore_testkit::Company;

pub fn component(name: &str, owner: &str, needs: &[&str]) -> String {
    let needs = needs.iter().map(|name| format!("component:{name}")).collect::<Vec<_>>().join(", ");
    format!(
        "--- services/{name}/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  \
         name: {name}\nspec:\n  type: service\n  owner: {owner}\n  dependsOn: [{needs}]\n"
    )
}

/// A decision record. `head` holds its fields, a line each.
pub fn record(number: u32, title: &str, head: &str, context: &str, decision: &str) -> String {
    let head = head.replace('\n', "\n\n");
    format!(
        "--- docs/adr/{number:04}-record.md\n# {number}. {title}\n\n{head}\n\n## Context\n\n{context}\n\n\
         ## Decision\n\n{decision}\n"
    )
}

pub fn commit(day: &str, files: &[String]) -> String {
    format!("=== platform {day} Ada Obi <ada@example.com>\n{}", files.concat())
}

pub fn file(path: &str, content: &str) -> String {
    format!("--- {path}\n{content}\n")
}

fn policy(version: u32, fields: &str, limit: u32) -> String {
    let text = format!(
        "# Rate limit policy, version {version}\n\n{fields}\n\n## Rule\n\nThe rate limit is {limit} requests a minute."
    );
    file(&format!("policies/rate-limit-v{version}.md"), &text)
}

pub fn company() -> Company {
    let services = [
        component("ledger-api", "atlas", &[]),
        component("checkout-web", "atlas", &["ledger-api"]),
        component("mail-relay", "borealis", &[]),
        policy(1, "Effective: 2024-01-10", 100),
        file("services/ledger-api/runbook.md", "# Restarting\n\nDrain the queue before a restart."),
    ];
    let first = record(
        1,
        "Use MySQL for ledger-api",
        "Date: 2024-03-01\nStatus: Accepted\nDeciders: Bo Lind",
        "See the [storage notes](../storage-notes.md).",
        "We will use MySQL for ledger-api, because we know it well.",
    );
    let second = record(
        2,
        "Use Postgres for ledger-api",
        "Date: 2025-03-01\nStatus: Accepted\nDeciders: Cy Park\nSupersedes [ADR 1](0001-record.md)",
        "The trial is in ENG-7.\nThe rate limit is 100 requests a minute, as [the policy](../../policies/rate-limit-v1.md) says.",
        "We will use Postgres for ledger-api rather than Oracle, because it has transactional schema changes.",
    );
    let third = record(
        3,
        "Cache prices in checkout-web",
        "Date: 2025-04-01\nStatus: Accepted",
        "This builds on [ADR 2](0002-record.md).",
        "We will cache prices in checkout-web for a minute.",
    );
    let fourth = record(
        4,
        "Sign ledger-api entries",
        "Date: 2025-04-01\nStatus: Accepted",
        "Auditors ask for it.",
        "We will sign every entry.",
    );
    let commits = [
        commit("2024-01-10", &services),
        commit("2024-03-01", &[first, file("docs/storage-notes.md", "# Storage notes\n\nRows are small and many.")]),
        commit("2025-03-01", &[second]),
        commit("2025-04-01", &[third, fourth]),
        commit(
            "2025-06-05",
            &[
                file("postmortems/2025-06-02-inc-1.md", LINKED_CAUSE),
                file("postmortems/2025-06-03-inc-2.md", PROSE_CAUSE),
            ],
        ),
        commit("2025-09-05", &[file("postmortems/2025-09-01-inc-3.md", HINTED_CAUSE)]),
        commit("2026-02-01", &[component("ledger-api", "borealis", &["mail-relay"])]),
        commit("2026-02-03", &[file("services/mail-relay/main.py", "RETRIES = 3")]),
        commit("2026-06-01", &[policy(2, "Effective: 2026-06-01\n\nSupersedes: rate-limit-v1.md", 250)]),
        commit(
            "2026-10-01",
            &[file("services/ledger-api/runbook.md", "# Restarting\n\nDrain both queues before a restart.")],
        ),
    ];
    Company::new(&(commits.concat() + EXPORTS))
}

const LINKED_CAUSE: &str = "# INC-1: Payments refused

Date: 2025-06-02
Services: checkout-web, ledger-api
Caused by: ledger-api
Resolved by: Bo Lind

## Impact

No order went through for an hour.";

const PROSE_CAUSE: &str = "# INC-2: Certificate expiry

Date: 2025-06-03
Services: checkout-web

## Root cause

A certificate expired and nothing renewed it.";

const HINTED_CAUSE: &str = "# INC-3: Slow pages

Date: 2025-09-01
Services: checkout-web

## Timeline

The alert fired at nine. Pages were slow because a disk filled up.";

const EXPORTS: &str = r#"=== exports
--- people.csv
Name,Email,GitHub,Start date,End date
Ada Obi,ada@example.com,ada,2023-01-01,
Bo Lind,bo@example.com,bo,2023-01-01,2026-03-31
Cy Park,cy@example.com,cy,2023-01-01,
--- jira.csv
Summary,Issue key,Issue id,Issue Type,Status,Reporter,Created
Trial Postgres,ENG-7,10007,Task,Done,Ada Obi,14/Feb/25 9:26 AM
--- slack/users.json
[{"id": "U1", "name": "ada", "profile": {"real_name": "Ada Obi", "email": "ada@example.com"}},
 {"id": "U2", "name": "bo", "profile": {"real_name": "Bo Lind", "email": "bo@example.com"}}]
--- slack/channels.json
[{"id": "C1", "name": "architecture"}]
--- slack/architecture/2025-02-10.json
[{"type": "message", "user": "U2", "ts": "1739181600.000100", "thread_ts": "1739181600.000100", "text": "Has anyone tried Postgres?"},
 {"type": "message", "user": "U1", "ts": "1739527200.000100", "thread_ts": "1739181600.000100", "text": "I filed ENG-7 for it."},
 {"type": "message", "user": "U1", "ts": "1739527300.000100", "text": "Maybe Redis would help mail-relay."}]
--- pulls.json
[{"number": 10, "title": "Refunds fail", "html_url": "https://github.com/example/ledger-api/issues/10", "state": "closed",
  "user": {"login": "cy"}, "created_at": "2026-01-20T10:00:00Z", "closed_at": "2026-02-02T10:00:00Z"},
 {"number": 11, "title": "Retry refunds", "body": "Fixes #10", "html_url": "https://github.com/example/ledger-api/pull/11",
  "state": "closed", "user": {"login": "ada"}, "created_at": "2026-01-25T10:00:00Z", "merged_at": "2026-02-02T10:00:00Z",
  "reviews": [{"user": {"login": "cy"}, "state": "APPROVED", "submitted_at": "2026-02-01T10:00:00Z"}]},
 {"number": 12, "title": "Revert retries", "body": "Reverts example/ledger-api#11", "state": "closed", "user": {"login": "cy"},
  "html_url": "https://github.com/example/ledger-api/pull/12", "created_at": "2026-03-01T10:00:00Z", "merged_at": "2026-03-02T10:00:00Z"}]
"#;
