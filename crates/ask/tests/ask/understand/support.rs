//! A small fictional company, and checks of how questions about it are read.

use wherefore_ask::{Answer, Options, Session};
use wherefore_store::Workspace;
use wherefore_testkit::{Company, NOW};

const FILES: &str = "--- docs/adr/0001-rabbitmq.md
# 1. Use RabbitMQ for parcel-router

Date: 2024-03-01

Status: Superseded by ADR-0002

## Decision

We will use RabbitMQ for parcel-router.
--- docs/adr/0002-pulsar.md
# 2. Use Pulsar for parcel-router

Date: 2025-06-10

Status: Accepted

Deciders: Ada Obi

Supersedes ADR-0001

## Context

See [the policy](../../policies/weight.md).

## Decision

We will use Pulsar for parcel-router, because it replays.
--- policies/weight.md
# Parcel weight policy

The maximum parcel weight is 30 kilograms.
--- postmortems/2025-04-01-inc-1.md
---
id: INC-1
date: 2025-04-01
services: [label-printer]
caused_by: parcel-router
resolved_by: cy@example.com
---

# INC-1: Blank labels

## Impact

Labels were blank.
=== exports
--- people.csv
Name,Email,Manager,Start date
Zoe Hart,zoe@example.com,,2024-01-01
Ada Obi,ada@example.com,zoe@example.com,2024-01-01
Cy Park,cy@example.com,ada@example.com,2024-01-01
Cy Roy,roy@example.com,zoe@example.com,2024-01-01
--- memberships.csv
Person,Team
Ada Obi,Heron
Cy Park,Otter
Cy Roy,Otter
--- rota.csv
Team,On call,Start,End
Heron,ada@example.com,2026-10-12,2026-10-19
";

fn service(name: &str, owner: &str, needs: &str) -> String {
    format!(
        "--- services/{name}/catalog-info.yaml\napiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata:\n  \
         name: {name}\nspec:\n  type: service\n  owner: {owner}\n  dependsOn: [{needs}]\n"
    )
}

pub fn on_each_store(check: impl FnMut(&dyn Workspace)) {
    let history = [
        "=== code 2024-01-10 Ada Obi <ada@example.com>\n".into(),
        service("parcel-router", "otter", "component:search"),
        service("label-printer", "otter", "component:parcel-router, component:search"),
        service("tracker", "heron", "component:parcel-router"),
        service("search", "heron", ""),
        "=== code 2025-07-01 Ada Obi <ada@example.com>\n".into(),
        service("parcel-router", "heron", "component:search"),
        FILES.into(),
    ];
    Company::new(&history.concat()).on_each_store(check);
}

pub fn ask(workspace: &dyn Workspace, question: &str) -> Answer {
    follow(workspace, question, None)
}

pub fn follow(workspace: &dyn Workspace, question: &str, context: Option<&str>) -> Answer {
    Session::new(workspace, NOW).ask(question, context, &Options::default(), &mut |_| {}).unwrap()
}

pub fn names<'a>(answer: &'a Answer, role: &'a str) -> Vec<&'a str> {
    let items = answer.findings.iter().flat_map(|finding| finding.role(role));
    let mut names: Vec<&str> = items.map(|item| item.entity.name.as_str()).collect();
    names.sort_unstable();
    names
}

/// Each unindented line is a reading, and the indented lines below it are questions that must have it.
#[track_caller]
pub fn check_readings(table: &str) {
    on_each_store(|workspace| {
        let (mut expected, mut misses) = ("", Vec::new());
        for line in table.lines().filter(|line| !line.is_empty()) {
            let Some(question) = line.strip_prefix("  ") else {
                expected = line;
                continue;
            };
            let answer = ask(workspace, question);
            if answer.reading.as_deref() != Some(expected) {
                misses.push(format!("{question} => {}", answer.reading.unwrap_or(answer.text)));
            }
        }
        assert!(misses.is_empty(), "misread:\n{}", misses.join("\n"));
    });
}
