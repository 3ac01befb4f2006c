//! What joins repositories doesn't depend on the order in which they arrive or change.

use std::collections::BTreeSet;

use proptest::{prelude::*, test_runner::RngSeed};
use wherefore_schema::{Claim, FactId, Relation};
use wherefore_store::{Select, Workspace};
use wherefore_testkit::{Company, NOW, Place, time};

const SOURCES: [&str; 3] = ["acme-kit", "acme-shop", "acme-till"];
const FILES: usize = 10;

fn file(number: usize, variant: usize) -> (&'static str, String) {
    let (other, team) = (SOURCES[variant % 3], ["atlas", "birch"][variant % 2]);
    match number {
        0 => (
            "package.json",
            format!(
                r#"{{"name": "@acme/p{}", "dependencies": {{"@acme/p{}": "^{variant}"}}}}"#,
                variant % 2,
                variant / 2 % 2
            ),
        ),
        1 => ("yarn.lock", format!("#\n\n\"@acme/p{}@1\":\n  version \"{variant}.1\"", variant % 2)),
        2 => ("main.tf", format!("module \"a\" {{\n  source = \"github.com/acme/{other}//db?ref=v{variant}\"\n}}")),
        3 => ("config.yaml", format!("url: http://{other}:80\nDB_NAME: books{}", variant % 2)),
        4 => ("compose.yml", format!("services:\n  {other}-app: {{image: {other}, depends_on: [acme-till]}}")),
        5 => ("repos.yml", format!("- {{name: {other}, team: {team}}}")),
        6 => ("README.md", format!("# Acme {team}\n\nIt is maintained by the {team} team.")),
        7 => ("Dockerfile", format!("FROM acme/{other}:{variant}")),
        8 => ("CODEOWNERS", format!("* @acme/{team}")),
        _ => ("main.js", variant.to_string()),
    }
}

fn sync(company: &Company, workspace: &dyn Workspace, sources: &[&str]) {
    let mut request = company.request(NOW);
    request.sources = sources.iter().map(|source| company.folder().join(source).display().to_string()).collect();
    assert!(!wherefore_sync::sync(workspace, &request, &|_| {}).unwrap().has_failures());
}

fn standing(workspace: &dyn Workspace) -> BTreeSet<(FactId, Claim)> {
    let (head, all) =
        (workspace.head().unwrap().unwrap().number, Select::Scan { relations: Relation::ALL, kinds: &[] });
    workspace.select(head, all, None).unwrap().into_iter().map(|fact| (fact.id, fact.claim)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(11), failure_persistence: None, max_shrink_iters: 20, ..Default::default() })]

    #[test]
    fn any_order_of_syncs_of_an_estate_equals_a_fresh_one(
        steps in prop::collection::vec((0..SOURCES.len(), 0..FILES, 0..7usize, prop::bool::weighted(0.4)), 25..40),
        on_falkor in prop::bool::weighted(0.25),
    ) {
        let company = Company::new(&SOURCES.map(|source| format!("=== {source} 2025-01-01\n--- main.js\nstart\n")).concat());
        let (stepwise, fresh) = (if on_falkor { Place::falkor() } else { Place::embedded() }, Place::embedded());
        for ((source, number, variant, then_sync), days) in steps.into_iter().zip(1..) {
            let ((path, text), day) = (file(number, variant), time("2025-01-01").plus_days(days * 9).date());
            let is_deleted = variant == 0 && company.folder().join(SOURCES[source]).join(path).exists();
            let change = if is_deleted { format!("{path} deleted") } else { format!("{path}\n{text}") };
            company.apply(&format!("=== {} {day}\n--- {change}", SOURCES[source]));
            if then_sync {
                sync(&company, &*stepwise, &[SOURCES[source]]);
            }
        }
        SOURCES.iter().rev().for_each(|source| sync(&company, &*stepwise, &[source]));
        sync(&company, &*fresh, &SOURCES);
        let (stepwise, fresh) = (standing(&*stepwise), standing(&*fresh));
        prop_assert!(fresh.iter().any(|(_, claim)| claim.relation == Relation::DependsOn));
        prop_assert_eq!(stepwise.symmetric_difference(&fresh).collect::<Vec<_>>(), Vec::<&(FactId, Claim)>::new());
    }
}
