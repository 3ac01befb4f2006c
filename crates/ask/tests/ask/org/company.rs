//! A small fictional company that most of these tests share.

use wherefore_testkit::Company;

pub const BOT: &str = "renovate[bot] <renovate[bot]@users.noreply.github.com>";

pub fn component(name: &str, owner: &str, needs: &[&str], labels: &str) -> String {
    let needs = needs.iter().map(|name| format!("component:{name}")).collect::<Vec<_>>().join(", ");
    let owner = if owner.is_empty() { String::new() } else { format!("  owner: {owner}\n") };
    format!(
        "--- services/{name}/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  \
         name: {name}\n  labels: {{{labels}}}\nspec:\n  type: service\n{owner}  dependsOn: [{needs}]\n"
    )
}

pub fn by_bot(day: &str, files: &[String]) -> String {
    format!("=== platform {day} {BOT}\n{}", files.concat())
}

pub fn by(person: &str, day: &str, files: &str) -> String {
    let login = person.split(' ').next().unwrap().to_lowercase();
    format!("=== platform {day} {person} <{login}@example.com>\n{files}")
}

/// A commit to one source file of a service.
pub fn edit(person: &str, day: &str, service: &str, file: &str) -> String {
    by(person, day, &format!("--- services/{service}/{file}.py\nCHANGED = '{day}'\n"))
}

const EXPORTS: &str = "=== exports
--- people.csv
Name,Email,GitHub,Title,Manager,Start date,End date
Zoe Hart,zoe@example.com,zhart,CTO,,2024-01-01,
Ada Obi,ada@example.com,aobi,Staff engineer,zoe@example.com,2024-01-01,
Bo Lind,bo@example.com,blind,Engineer,ada@example.com,2024-01-01,2026-03-01
Cy Park,cy@example.com,cpark,Engineer,zoe@example.com,2024-01-01,
Di Roy,di@example.com,droy,Engineer,cy@example.com,2024-01-01,
Eli Stone,eli@example.com,estone,Engineer,ada@example.com,2026-01-05,
--- memberships.csv
Person,Team,From,To
Ada Obi,Atlas,2024-01-01,
Bo Lind,Atlas,2024-01-01,
Eli Stone,Atlas,2026-01-05,
Cy Park,Atlas,2024-01-01,2025-06-01
Cy Park,Borealis,2025-06-01,
Di Roy,Borealis,2024-01-01,
--- rota.csv
Team,On call,Start,End
Atlas,eli@example.com,2026-10-05 09:00,2026-10-12 09:00
Atlas,ada@example.com,2026-10-12 09:00,2026-10-19 09:00
Atlas,eli@example.com,2026-10-19 09:00,2026-10-26 09:00
Borealis,di@example.com,2026-04-27 09:00,2026-05-04 09:00
";

const FIRST_RULES: &str = "--- .github/CODEOWNERS
/infra/ @example/atlas
--- infra/network.tf
# network
--- infra/dns/zones.tf
# zones
--- infra/scratch/try.tf
# scratch
";

const LATER_RULES: &str = "--- .github/CODEOWNERS
/infra/ @example/atlas
/infra/dns/ @example/borealis
/infra/scratch/
--- infra/old.tf
# soon gone
";

const POLICY: &str = "--- policies/retention-v1.md
---
effective: 2024-02-01
---
# Retention policy, version 1

Entries are kept for 5 years.
--- services/ledger/README.md
# Ledger

It keeps the accounts.
--- services/ledger/runbook.md
# Restarting

Drain the queue before a restart.
";

const DECISION: &str = "--- docs/adr/0001-postgres.md
# 1. Use Postgres for ledger

Date: 2025-03-01

Status: Accepted

Deciders: Bo Lind

## Context

Entries are kept for 5 years, as [the policy](../../policies/retention-v1.md) says.

## Decision

We will use Postgres for ledger, because it has transactional schema changes.
";

const NEW_POLICY: &str = "--- policies/retention-v2.md
---
effective: 2026-06-01
supersedes: retention-v1.md
---
# Retention policy, version 2

Entries are kept for 7 years.
";

fn postmortem(number: u32, day: &str, fields: &str) -> String {
    format!(
        "--- postmortems/{day}-inc-{number}.md\n---\nid: INC-{number}\ndate: {day}\nservices: [ledger]\n{fields}\n---\n\n\
         # INC-{number}: Failed payments\n\n## Impact\n\nOne request in five failed.\n\n## Timeline\n\n- 09:10 Alert\n"
    )
}

pub fn company() -> Company {
    let founding = [
        component("ledger", "borealis", &[], "tier: '1', sla: '99.9%'"),
        component("checkout", "borealis", &["ledger", "mailer"], "tier: '2'"),
        component("reports", "atlas", &["ledger", "mailer"], "tier: '1'"),
        component("storefront", "borealis", &[], ""),
        component("mailer", "", &[], ""),
        FIRST_RULES.into(),
    ];
    let reorganisation = [
        component("ledger", "atlas", &["mailer"], "tier: '1', sla: '99.95%'"),
        component("storefront", "borealis", &["checkout"], ""),
        component("books", "atlas", &["mailer", "queue"], ""),
        LATER_RULES.into(),
    ];
    let history = [
        by_bot("2024-01-10", &founding),
        by("Ada Obi", "2024-02-01", POLICY),
        edit("Bo Lind", "2024-03-01", "ledger", "entries"),
        edit("Bo Lind", "2024-03-02", "ledger", "accounts"),
        edit("Bo Lind", "2024-03-03", "ledger", "closing"),
        edit("Cy Park", "2024-04-01", "mailer", "send"),
        edit("Bo Lind", "2024-05-01", "reports", "monthly"),
        edit("Bo Lind", "2025-01-10", "ledger", "entries"),
        by("Bo Lind", "2025-03-01", DECISION),
        by("Di Roy", "2025-04-03", &postmortem(1, "2025-04-01", "caused_by: ledger\nresolved_by: bo@example.com")),
        by_bot("2025-06-01", &reorganisation),
        by_bot("2025-07-01", &["--- infra/old.tf deleted\n".into()]),
        edit("Cy Park", "2026-01-10", "ledger", "entries"),
        edit("Cy Park", "2026-02-10", "checkout", "cart"),
        by("Zoe Hart", "2026-02-12", &postmortem(2, "2026-02-10", "resolved_by: zoe@example.com")),
        by("Zoe Hart", "2026-06-01", NEW_POLICY),
        edit("Di Roy", "2026-08-01", "mailer", "bounce"),
        edit("Di Roy", "2026-08-02", "checkout", "pay"),
        edit("Ada Obi", "2026-09-01", "ledger", "accounts"),
        edit("Ada Obi", "2026-09-02", "books", "main"),
        by("Di Roy", "2026-09-10", "--- infra/dns/zones.tf\n# more zones\n"),
        EXPORTS.into(),
    ];
    Company::new(&history.concat())
}
