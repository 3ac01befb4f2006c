//! .NET projects, central package versions and `packages.config`.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        manifest::{Manifest, Need},
        tree::{self, text_at},
    },
    structured::TextFile,
    yaml::Entry,
};

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::NuGet, "nuget.project", out);
    let mut entries: Vec<&Entry<'_>> = Vec::new();
    tree::each_entry(&root, &mut |entry| entries.push(entry));
    let groups = || root.entries().iter().filter(|group| group.key == "PropertyGroup");
    let property = |name: &str| groups().find_map(|group| group.value.get(name));
    let project = source.file.name().strip_suffix("proj").and_then(|name| Some(name.rsplit_once('.')?.0));
    let is_for_tests = project.is_some_and(|name| name.ends_with("Tests") || name.ends_with("Test"));
    if let Some(project) = project.filter(|_| !is_for_tests) {
        let (name, line) = property("PackageId").map_or((None, root.line), |id| (id.text(), id.line));
        let version = property("Version").and_then(|version| version.text());
        let is_private = property("IsPackable").and_then(|is_so| is_so.text()) == Some("false");
        manifest.publishes(Need::of(name.unwrap_or(project), version, line), is_private);
    }
    if let Some(target) = property("TargetFramework").or(property("TargetFrameworks")).filter(|_| !is_for_tests) {
        for target_name in target.text().unwrap_or_default().split(';').filter(|name| !name.contains("standard")) {
            manifest.runs_on("dotnet", target_name.trim_start_matches(char::is_alphabetic), target.line);
        }
    }
    let is_reference =
        |key: &str| matches!(key, "PackageReference" | "PackageVersion" | "GlobalPackageReference" | "package");
    for entry in entries.into_iter().filter(|entry| is_reference(&entry.key)) {
        let field = |key: &str| text_at(&entry.value, &[key]);
        let Some(name) = field("Include").or(field("Update")).or(field("id")) else { continue };
        let written = field("VersionOverride").or(field("Version"));
        let variable = written.and_then(|written| written.strip_prefix("$(")?.strip_suffix(')'));
        let version = variable.map_or(written, |variable| property(variable)?.text());
        let is_aside = is_for_tests || field("PrivateAssets").is_some_and(|assets| assets.eq_ignore_ascii_case("all"));
        manifest.requires(Need::of(name, version, entry.line).for_development(is_aside));
        if let Some(variable) = variable.filter(|_| version.is_none()) {
            manifest.unresolved(name, variable, entry.line);
        }
    }
}
