//! `pom.xml`. A version is said by the file that holds it, so that its history is that file's.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        join,
        manifest::{Manifest, Need},
        tree::{self, entries_at, text_at},
    },
    structured::TextFile,
    yaml::Node,
};

struct Dependency {
    name: String,
    version: Option<String>,
    is_for_tests: bool,
    line: u32,
}

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Maven, "maven.pom", out);
    if let (Some(group), Some(artifact)) = (group(&root), root.get("artifactId")) {
        let name = format!("{group}:{}", artifact.text().unwrap_or_default());
        manifest.publishes(Need::of(&name, text_at(&root, &["version"]), artifact.line), false);
    }
    let java = ["java.version", "maven.compiler.release", "maven.compiler.source"];
    manifest.runs_on_node("java", java.iter().find_map(|key| root.at(&["properties", key])));
    let mut say = |dependency: &Dependency, version: Option<&str>, line: u32| {
        let need = Need::of(&dependency.name, version, line).from(on_jitpack(&dependency.name));
        manifest.requires(need.for_development(dependency.is_for_tests));
    };
    let mut unresolved = Vec::new();
    for dependency in dependencies(&root) {
        let variable = dependency.version.as_deref().and_then(variable);
        let set = variable.and_then(|variable| property(&root, variable));
        say(&dependency, set.and_then(Node::text).or(dependency.version.as_deref()), dependency.line);
        let is_lost = |name: &&str| set.is_none() && !name.starts_with("project.") && root.get("parent").is_none();
        unresolved
            .extend(variable.filter(is_lost).map(|name| (dependency.name.clone(), name.to_owned(), dependency.line)));
    }
    for module in entries_at(&root, &["modules"]).iter().filter_map(|module| module.value.text()) {
        let path = join(source.file.folder(), &format!("{module}/pom.xml")).unwrap_or_default();
        let inherited = |pom: &Node<'_>| {
            let inherits = |one: &Dependency| {
                one.version.as_deref().and_then(variable).is_some_and(|v| property(pom, v).is_none())
            };
            dependencies(pom).into_iter().filter(inherits).collect::<Vec<_>>()
        };
        for dependency in tree::beside(source.file, &path, inherited).unwrap_or_default() {
            if let Some(set) = dependency.version.as_deref().and_then(variable).and_then(|name| property(&root, name)) {
                say(&dependency, set.text(), set.line);
            }
        }
    }
    unresolved.into_iter().for_each(|(name, variable, line)| manifest.unresolved(&name, &variable, line));
}

fn group<'n>(pom: &'n Node<'_>) -> Option<&'n str> {
    text_at(pom, &["groupId"]).or(text_at(pom, &["parent", "groupId"]))
}

fn variable(version: &str) -> Option<&str> {
    version.strip_prefix("${")?.strip_suffix('}')
}

fn property<'n, 'a>(pom: &'n Node<'a>, name: &str) -> Option<&'n Node<'a>> {
    pom.at(&["properties", name])
}

fn dependencies(pom: &Node<'_>) -> Vec<Dependency> {
    let lists = [entries_at(pom, &["dependencies"]), entries_at(pom, &["dependencyManagement", "dependencies"])];
    let dependency = |node: &Node<'_>| {
        let written = text_at(node, &["groupId"])?;
        let group = if written == "${project.groupId}" { group(pom)? } else { written };
        let artifact = node.get("artifactId")?;
        Some(Dependency {
            name: format!("{group}:{}", artifact.text()?),
            version: text_at(node, &["version"]).map(Into::into),
            is_for_tests: text_at(node, &["scope"]) == Some("test"),
            line: artifact.line,
        })
    };
    lists.into_iter().flatten().map(|entry| &entry.value).chain(pom.get("parent")).filter_map(dependency).collect()
}

/// JitPack builds `com.github.OWNER:NAME` from the repository of that name.
pub fn on_jitpack(name: &str) -> Option<GitAddress> {
    let (owner, repository) = name.strip_prefix("com.github.")?.split_once(':')?;
    let repository =
        owner.split_once('.').map_or(format!("{owner}/{repository}"), |(owner, name)| format!("{owner}/{name}"));
    Some(GitAddress { repository: repository.to_lowercase(), ..GitAddress::default() })
}
