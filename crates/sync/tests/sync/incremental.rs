//! Sync order and sync history don't matter, and a sync costs what changed.

use std::{collections::BTreeSet, fs};

use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_schema::{Claim, FactId, Relation, Time};
use wherefore_store::{Select, Workspace};
use wherefore_testkit::{Company, NOW, Place, git, view};

use crate::support::*;

const SOURCES: [&str; 3] = ["code", "handbook", "loose"];
const PEOPLE: [&str; 4] = [
    "Ada Obi <ada@example.com>",
    "Ada Obi <ada@home.example>",
    "Bo Lind <1+bo@users.noreply.github.com>",
    "ci[bot] <ci@example.com>",
];
const SERVICES: [&str; 3] = ["ledger-api", "tax-store", "mail-relay"];

#[derive(Clone, Debug)]
enum Step {
    Write { source: usize, file: usize, variant: usize, who: usize },
    Delete { source: usize, file: usize },
    Move { source: usize, file: usize },
    Rewind { source: usize },
    Sync { source: usize },
}

fn file(number: usize, variant: usize) -> (String, String) {
    let (own, other, team) =
        (SERVICES[number % 3], SERVICES[variant % 3], ["atlas", "team-atlas", "birch"][variant / 3 % 3]);
    match number {
        0..3 => (format!("{own}/catalog-info.yaml"), component(own, &format!("owner: {team}, dependsOn: [{other}]"))),
        3..6 => {
            let status = ["Accepted".into(), "Proposed".into(), format!("Superseded by ADR-000{}", 3 + variant % 3)];
            (
                format!("adr/000{number}-x.md"),
                record(&format!("{number}. Choice"), &status[variant / 3 % 3], &format!("Rebuild {other}.")),
            )
        }
        6 => ("CODEOWNERS".into(), format!("* @acme/birch\n/{other}/ @acme/{team}")),
        7 => (
            "people.csv".into(),
            format!(
                "Name,Email,GitHub,Team\nBo Lind,bo@example.com,bo,{team}\nAda Obi,ada{}@example.com,,birch",
                variant % 2
            ),
        ),
        _ => (format!("{own}/main.py"), format!("VERSION = {variant}")),
    }
}

fn step() -> impl Strategy<Value = Step> {
    let (source, file) = (0..SOURCES.len(), 0..10usize);
    prop_oneof![
        8 => (source.clone(), file.clone(), 0..9usize, 0..PEOPLE.len()).prop_map(|(source, file, variant, who)| Step::Write { source, file, variant, who }),
        3 => (source.clone(), file.clone()).prop_map(|(source, file)| Step::Delete { source, file }),
        2 => (source.clone(), file).prop_map(|(source, file)| Step::Move { source, file }),
        1 => (0..2usize).prop_map(|source| Step::Rewind { source }),
        5 => source.prop_map(|source| Step::Sync { source }),
    ]
}

fn sync(company: &Company, workspace: &dyn Workspace, sources: &[&str]) {
    let mut request = company.request(NOW);
    request.sources = sources.iter().map(|source| company.folder().join(source).display().to_string()).collect();
    assert!(!wherefore_sync::sync(workspace, &request, &|_| {}).unwrap().has_failures());
}

fn standing(workspace: &dyn Workspace) -> BTreeSet<(FactId, Claim)> {
    let facts = workspace.select(
        workspace.head().unwrap().unwrap().number,
        Select::Scan { relations: Relation::ALL, kinds: &[] },
        None,
    );
    facts.unwrap().into_iter().map(|fact| (fact.id, fact.claim)).collect()
}

fn take(company: &Company, workspace: &dyn Workspace, step: &Step, day: Time) {
    let change = |source: usize, who: usize, change: String| {
        let commit = if source < 2 { format!(" {} {}", day.date(), PEOPLE[who]) } else { String::new() };
        company.apply(&format!("=== {}{commit}\n--- {change}", SOURCES[source]));
    };
    let present = |source: usize, number: usize| {
        Some(file(number, 0).0).filter(|path| company.folder().join(SOURCES[source]).join(path).exists())
    };
    match *step {
        Step::Write { source, file: number, variant, who } => {
            change(source, who, <[String; 2]>::from(file(number, variant)).join("\n"))
        }
        Step::Delete { source, file } => {
            present(source, file).into_iter().for_each(|path| change(source, 0, format!("{path} deleted")))
        }
        Step::Move { source, file } => present(source, file)
            .into_iter()
            .for_each(|path| change(source, 1, format!("old/{path} renamed from {path}"))),
        Step::Rewind { source } => {
            let folder = company.folder().join(SOURCES[source]);
            if git(&folder, &["rev-list", "--count", "HEAD"]) != "1" {
                git(&folder, &["reset", "-q", "--hard", "HEAD~1"]);
            }
        }
        Step::Sync { source } => sync(company, workspace, &[SOURCES[source]]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 40, ..Default::default() })]

    #[test]
    fn any_order_of_syncs_edits_and_deletions_equals_a_fresh_sync(steps in prop::collection::vec(step(), 20..40), on_falkor in prop::bool::weighted(0.25)) {
        let company = Company::new("=== code 2025-01-01\n--- README.md\n# Code\n=== handbook 2025-01-01\n--- README.md\n# Handbook\n=== loose\n--- notes.md\n# Notes");
        let (stepwise, fresh) = (if on_falkor { Place::falkor() } else { Place::embedded() }, Place::embedded());
        for (step, days) in steps.iter().zip(1..) {
            take(&company, &*stepwise, step, wherefore_testkit::time("2025-01-01").plus_days(days * 9));
        }
        SOURCES.iter().rev().for_each(|source| sync(&company, &*stepwise, &[source]));
        sync(&company, &*fresh, &SOURCES);
        let (stepwise, fresh) = (standing(&*stepwise), standing(&*fresh));
        prop_assert!(fresh.len() > 20);
        prop_assert_eq!(stepwise.symmetric_difference(&fresh).collect::<Vec<_>>(), Vec::<&(FactId, Claim)>::new());
    }
}

#[test]
fn a_sync_opens_only_what_changed_and_a_moved_line_is_no_new_fact() {
    let entry = component("ledger", "owner: atlas");
    let (company, place) = synced(&format!(
        "=== app 2025-01-10\n--- catalog-info.yaml\n{entry}\n--- a.md\n# A\n=== loose\n--- b.md\n# B\n--- c.md\n# C"
    ));
    let opened = |fixture: &str| {
        company.apply(fixture);
        company.sync(&*place).sources.iter().map(|source| source.files_read).sum::<usize>()
    };
    assert_eq!(opened(""), 0);
    assert_eq!(opened("=== loose\n--- b.md\n# B, again"), 1);
    assert_eq!(opened(&format!("=== app 2025-02-01\n--- catalog-info.yaml\n# A comment\n{entry}")), 1);
    let owner = view(&*place).scan(&[Relation::Owns], &[]).unwrap().remove(0);
    assert_eq!((owner.first_recorded(), owner.evidence().next().unwrap().line), (1, Some(6)));
}

#[test]
fn a_file_that_breaks_keeps_its_facts_and_one_that_goes_loses_them() {
    let (company, place) =
        synced(&format!("=== loose\n--- all.yaml\n{}\n--- notes.md\n# Notes", component("ledger", "owner: atlas")));
    company.apply("=== loose\n--- all.yaml\napiVersion: backstage.io/v1alpha1\nkind: [");
    assert!(company.sync(&*place).has_problems());
    assert_eq!(links(&*place, Relation::Owns), ["team:atlas service:ledger .."]);
    fs::remove_file(company.folder().join("loose/all.yaml")).unwrap();
    assert!(!company.sync(&*place).has_problems());
    assert_eq!(links(&*place, Relation::Owns), Vec::<String>::new());
}

#[test]
fn a_broken_document_keeps_its_facts_while_the_rest_of_its_file_moves_on() {
    // With many documents, a repository's file is replayed a document at a time.
    for (is_repository, others) in [(false, 0), (true, 0), (true, 20)] {
        let (company, place) = synced("=== app\n--- notes.md\n# Notes");
        let step = |month: u32, documents: &[(&str, &str)]| {
            let documents = documents.iter().map(|(name, spec)| component(name, spec));
            let all: Vec<String> = documents.chain((0..others).map(|n| component(&format!("other-{n}"), ""))).collect();
            let commit = if is_repository { format!(" 2025-0{month}-01") } else { String::new() };
            company.apply(&format!("=== catalogue{commit}\n--- all.yaml\n{}", all.join("\n---\n")));
            company.sync(&*place);
            let view = view(&*place);
            let name = |id| view.entity(id).unwrap().name;
            let owners = view.scan(&[Relation::Owns], &[]).unwrap();
            owners.iter().map(|edge| format!("{} {}", name(&edge.from), name(edge.to().unwrap()))).collect::<Vec<_>>()
        };
        let (sound, broken) = (("ledger", "owner: Atlas"), ("ledger", "owner: [Atlas"));
        step(1, &[sound, ("mailer", "owner: Birch"), ("pager", "owner: Birch")]);
        step(2, &[broken, ("mailer", "owner: Birch"), ("pager", "owner: Birch")]);
        assert_eq!(step(3, &[broken, ("mailer", "owner: Cedar")]), ["Atlas ledger", "Cedar mailer"]);
        assert_eq!(step(4, &[("mailer", "owner: Birch"), broken]), ["Atlas ledger", "Birch mailer"]);
        step(5, &[sound]);
        let since = if is_repository { "2025-01-01" } else { "" };
        assert_eq!(links(&*place, Relation::Owns)[0], format!("team:atlas service:ledger {since}.."));
        step(6, &[broken, ("mailer", "owner: Birch")]);
        assert_eq!(step(7, &[("mailer", "owner: Birch")]), ["Birch mailer"]);
    }
}

#[test]
fn an_entity_that_loses_its_kind_or_name_keeps_its_facts() {
    let sound = component("ledger", "owner: Atlas");
    for (is_repository, others) in [(false, 0), (false, 1), (true, 0), (true, 1), (true, 20)] {
        let (company, place) = synced("=== app\n--- notes.md\n# Notes");
        let mut slips = vec![("", ""), ("kind: Component\n", ""), ("Component", "Compnent"), ("name:", "nmae:")];
        slips.extend((others == 0).then_some(("name: ledger", "tags: []")));
        for ((right, wrong), month) in slips.into_iter().zip(1..) {
            let mut all: Vec<String> = (0..others).map(|n| component(&format!("other-{n}"), "")).collect();
            all.push(sound.replace(right, wrong));
            let commit = if is_repository { format!(" 2025-0{month}-01") } else { String::new() };
            company.apply(&format!("=== catalogue{commit}\n--- all.yaml\n{}", all.join("\n---\n")));
            assert_eq!(company.sync(&*place).has_problems(), month > 1);
            let since = if is_repository { "2025-01-01" } else { "" };
            assert_eq!(links(&*place, Relation::Owns), [format!("team:atlas service:ledger {since}..")], "{wrong}");
        }
    }
}
