//! A company with one candidate of each kind.

use serde_json::{Value, json};
use wherefore_ask::{Answer, Options, Session};
use wherefore_curation::{
    Signature,
    review::{self, Candidate, Doubt, Filter},
};
use wherefore_store::Workspace;
use wherefore_testkit::{Company, NOW};

pub fn record(number: u32, title: &str, date: &str, decider: &str, body: &str) -> String {
    let front = format!("---\nstatus: accepted\ndate: {date}\ndeciders: {decider}\n---");
    format!("--- docs/adr/{number:04}-record.md\n{front}\n# {title}\n\n## Decision\n\n{body}\n")
}

pub fn component(name: &str, owner: &str) -> String {
    let head = "apiVersion: backstage.io/v1alpha1\nkind: Component";
    format!("--- {name}/catalog-info.yaml\n{head}\nmetadata: {{name: {name}}}\nspec: {{owner: {owner}}}\n")
}

pub const PLATFORM: &str = "=== platform 2025-09-01 Ada Obi <ada@example.com>\n";

pub fn planted() -> Company {
    let rests_on = |n: u32| format!("We will shard ledger-api.\n\nBased on: [ADR {n}]({n:04}-record.md)");
    Company::new(
        &[
            PLATFORM,
            &component("ledger-api", "atlas"),
            &component("mailer", "atlas"),
            "--- CODEOWNERS\n/ledger-api/ @acme/atlas\n/mailer/ @acme/borealis\n",
            &record(1, "Use MySQL for ledger-api", "2025-01-10", "Ada Obi", "We will use MySQL for ledger-api."),
            &record(2, "Sharding", "2025-02-10", "Cy Vance", &rests_on(1)),
            &record(3, "Storage", "2025-03-10", "Ada Obi", "We will migrate ledger-api from MySQL to Postgres."),
            &record(4, "Audit trail", "2025-04-10", "Ada Obi", "Audit logs are kept for 90 days."),
            &record(5, "Weekly releases", "2025-05-10", "Ada Obi", "We release on Tuesdays."),
            &record(6, "Daily releases", "2025-06-10", "Ada Obi", "We release daily. This decision replaces ADR 5, which slowed us."),
            "=== handbook 2025-09-02 Sam Lee <sam@home.example>\n",
            "--- policies/audit.md\n# Audit policy\n\nThe audit log retention period is 1 year.\n",
            "=== exports\n--- people.csv\nname,email,team,end\nAda Obi,ada@example.com,Atlas,\n",
            "Cy Vance,cy@example.com,Atlas,2026-01-31\nSam Lee,sam.lee@example.com,Atlas,\nSam Lee,slee@example.com,Borealis,\n",
        ]
        .concat(),
    )
}

pub fn session(workspace: &dyn Workspace) -> Session<'_> {
    Session::new(workspace, NOW)
}

/// A caller who may see only some sources.
pub fn limited<'a>(workspace: &'a dyn Workspace, sources: &[&str]) -> Session<'a> {
    Session { sources: Some(sources.iter().map(|source| source.to_string()).collect()), ..session(workspace) }
}

pub fn ada() -> Signature {
    Signature::new("ada", Some("I checked"))
}

pub fn open(session: &Session) -> Vec<Candidate> {
    review::queue(session, &Filter::default()).unwrap().candidates
}

#[track_caller]
pub fn waiting(session: &Session, kind: Doubt) -> String {
    let all = open(session);
    all.iter().find(|one| one.kind == kind).unwrap_or_else(|| panic!("no {kind} in {all:#?}")).id.to_string()
}

pub fn tool(session: &Session, name: &str, subject: Option<&str>) -> Answer {
    let Value::Object(args) = json!({"subject": subject}) else { unreachable!() };
    session.tool(name, args, &Options::default()).unwrap()
}

/// The short names of the results in a role.
pub fn results(answer: &Answer, role: &str) -> Vec<String> {
    let items = answer.findings.iter().flat_map(|finding| finding.role(role));
    let mut names: Vec<_> = items.map(|item| item.entity.label.clone().unwrap_or(item.entity.name.clone())).collect();
    names.sort();
    names
}

pub fn stale(session: &Session) -> Vec<String> {
    results(&tool(session, "stale", None), "stale")
}

pub fn status(session: &Session, record: &str) -> Value {
    tool(session, "lineage", Some(record)).findings[0].values["status"].clone()
}

/// Asserts the kind of an error, and some of its words.
macro_rules! refused {
    ($result:expr, $kind:ident, $words:expr) => {
        match $result {
            Err(wherefore_curation::Error::$kind(message)) => assert!(message.contains($words), "{message}"),
            other => panic!("not {}: {other:?}", stringify!($kind)),
        }
    };
}
pub(super) use refused;
