//! `Cargo.toml`. A version that a member inherits is said by the workspace's own file.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        manifest::{Manifest, Need},
        tree::{self, entries_at, text_at},
    },
    structured::TextFile,
    yaml::Entry,
};

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Cargo, "cargo.manifest", out);
    if let Some(package) = root.get("package") {
        manifest.publishes_table(package, text_at(package, &["publish"]) == Some("false"));
    }
    let rust = root.at(&["workspace", "package", "rust-version"]).or(root.at(&["package", "rust-version"]));
    manifest.runs_on_node("rust", rust);
    let targets = entries_at(&root, &["target"]).iter().map(|target| &target.value);
    for table in [&root].into_iter().chain(root.get("workspace")).chain(targets) {
        for section in ["dependencies", "build-dependencies", "dev-dependencies"] {
            for entry in entries_at(table, &[section]) {
                manifest.requires(need(entry).for_development(section == "dev-dependencies"));
            }
        }
    }
}

/// `name = "1"`, or a table with a version or a place in git. Poetry and Pipenv write them so too.
pub fn need<'a>(entry: &'a Entry<'_>) -> Need<'a> {
    let table = entry.value.items().first().unwrap_or(&entry.value);
    let field = |key: &str| text_at(table, &[key]);
    let version = table.text().or_else(|| ["tag", "rev", "ref", "version", "branch"].into_iter().find_map(field));
    Need::of(field("package").unwrap_or(&entry.key), version, entry.line).from(field("git").and_then(GitAddress::parse))
}
