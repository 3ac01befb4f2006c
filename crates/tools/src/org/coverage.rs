//! How much of the estate is known, and what was not read.

use std::collections::BTreeSet;

use serde::Serialize;
use wherefore_schema::{
    Id, Kind, Relation,
    estate::{Ecosystem, MANIFESTS},
};
use wherefore_store::{Edge, View};

use crate::prelude::*;

/// Files at a repository's root that name dependencies, and that no reader takes.
const UNREAD: &[(&str, &str)] = &[
    ("mix.exs", "Mix"),
    ("Package.swift", "Swift packages"),
    ("Podfile", "CocoaPods"),
    ("pubspec.yaml", "Dart packages"),
    ("deps.edn", "Clojure"),
    ("project.clj", "Clojure"),
    ("stack.yaml", "Haskell"),
    ("MODULE.bazel", "Bazel"),
    ("WORKSPACE", "Bazel"),
    ("CMakeLists.txt", "CMake"),
    ("DESCRIPTION", "R packages"),
    ("environment.yml", "conda"),
    ("flake.nix", "Nix"),
    ("jsonnetfile.json", "Jsonnet"),
    ("Pulumi.yaml", "Pulumi"),
    ("cdk.json", "CDK"),
];
const MOST_NAMED: usize = 3;

/// Says which files might have named more users: those of a kind that is not read, and those that are broken.
pub(super) fn note_unread(view: &View, finding: &mut Finding) -> Result<()> {
    let (mut kinds, mut holders) = (BTreeSet::new(), BTreeSet::new());
    for (repository, name) in view.root_files()? {
        if let Some((_, kind)) = UNREAD.iter().find(|(unread, _)| *unread == name) {
            kinds.insert(*kind);
            holders.insert(repository.slug().to_owned());
        }
    }
    if !kinds.is_empty() {
        let holders = phrases::list_of(holders.iter().take(MOST_NAMED).cloned(), holders.len());
        finding.caveat(format!("files of {} are not read, in {holders}", phrases::list(kinds)));
    }
    let mut broken = BTreeSet::new();
    for source in view.sources()?.iter().filter(|source| source.problems > 0) {
        let is_unread = |cause: &str| !cause.starts_with("the version of");
        let problems = view
            .problems(&source.key)?
            .into_iter()
            .filter(|one| names_dependencies(&one.path) && is_unread(&one.cause));
        broken.extend(problems.map(|problem| format!("{}/{}", source.name, problem.path)));
    }
    if !broken.is_empty() {
        let files = phrases::list_of(broken.iter().take(MOST_NAMED).cloned(), broken.len());
        finding.caveat(format!("{files} could not be read whole, and may say more"));
    }
    Ok(())
}

fn names_dependencies(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    MANIFESTS.contains(&name)
        || ["lock", "proj", "Chart.", "compose", "kustomization"].iter().any(|part| name.contains(part))
}

/// For the report of a sync.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Coverage {
    pub services: usize,
    pub with_owner: usize,
    pub with_dependencies: usize,
    /// Repositories that others fetch packages from, under an owner that is synced, and that are not synced themselves.
    pub unsynced: Vec<String>,
}

impl Coverage {
    pub fn of(view: &View) -> Result<Coverage> {
        let services: Vec<Id> = view.all(Kind::Service)?.into_iter().map(|service| service.id).collect();
        let owned: BTreeSet<Id> =
            view.incoming(&services, &[Relation::Owns])?.iter().filter_map(Edge::to).cloned().collect();
        let needing: BTreeSet<Id> =
            view.outgoing(&services, &[Relation::DependsOn])?.into_iter().map(|edge| edge.from).collect();
        let synced: BTreeSet<String> = view
            .all(Kind::Repository)?
            .iter()
            .flat_map(|one| one.ids().iter().map(|id| id.slug().to_owned()))
            .collect();
        let owners: BTreeSet<&str> = synced.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
        let mut hosted = view.scan(&[Relation::HostedIn], &[Kind::Package])?;
        // The registry's name for a module only suggests a repository.
        hosted.retain(|edge| {
            Ecosystem::of(&edge.from) != Some(Ecosystem::Terraform) || edge.from.slug().contains(edge.text())
        });
        let is_missing = |name: &&str| {
            name.split_once('/').is_some_and(|(owner, _)| owners.contains(owner)) && !synced.contains(*name)
        };
        let unsynced: BTreeSet<&str> = hosted.iter().map(Edge::text).filter(is_missing).collect();
        let unsynced = unsynced.into_iter().map(Into::into).collect();
        Ok(Coverage { services: services.len(), with_owner: owned.len(), with_dependencies: needing.len(), unsynced })
    }

    /// The figures, then what would raise them.
    pub fn sentences(&self) -> Vec<String> {
        let Coverage { services, with_owner, with_dependencies, unsynced } = self;
        let (have, all) = (phrases::agree(*with_owner, "has", "have"), phrases::count(*services, "service"));
        let names = phrases::list_of(unsynced.iter().take(MOST_NAMED).cloned(), unsynced.len());
        let sentences = [
            (true, format!("Of {all}, {with_owner} {have} an owner and {with_dependencies} a known dependency.")),
            (
                with_owner < services,
                "For more owners, add a `*` rule to CODEOWNERS, or sync the repository that lists your teams.".into(),
            ),
            (
                2 * with_dependencies < *services,
                "For more dependencies, sync the repositories that hold your deployment files and shared libraries."
                    .into(),
            ),
            (!unsynced.is_empty(), format!("Packages come from {names}, which you have not synced.")),
        ];
        sentences.into_iter().filter(|(is_so, _)| *is_so && *services > 0).map(|(_, sentence)| sentence).collect()
    }
}
