//! Gradle's build files, properties and version catalogues. Variables are looked up, and nothing is evaluated.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;
use wherefore_schema::estate::Ecosystem;

use super::{maven::on_jitpack, text_beside};
use crate::{
    Reading,
    estate::{
        manifest::{Manifest, Need, code_lines, quoted},
        tree::{self, entries_at, text_at},
    },
    pattern,
    structured::TextFile,
};

enum Version<'a> {
    Written(&'a str),
    /// The last part of its name: `kit` of `versions.kit`.
    Variable(&'a str),
    Managed,
}

struct Dependency<'a> {
    name: String,
    version: Version<'a>,
    is_for_tests: bool,
    line: u32,
}

pub fn build(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let mut manifest = Manifest::new(source, Ecosystem::Maven, "gradle.build", out);
    let variables = variables(source.text);
    let find = |name: &str| variables.get(name).copied();
    if let Some((group, line)) = find("groupId").or(find("group")).filter(|(group, _)| group.contains('.')) {
        let own = source.file.folder().rsplit('/').next().filter(|name| !name.is_empty());
        let settings =
            || ["settings.gradle", "settings.gradle.kts"].iter().find_map(|name| text_beside(source.file, name));
        let project = || Some(quoted(settings()?.split_once("rootProject.name")?.1).next()?.to_owned());
        let artifact = find("artifactId").map(|found| found.0).or(own).map(String::from).or_else(project);
        let name = format!("{group}:{}", artifact.as_deref().unwrap_or(source.file.source));
        manifest.publishes(Need::of(&name, find("version").map(|found| found.0), line), false);
    }
    static JAVA: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility *= *(?:JavaVersion\.VERSION_)?)["']?([0-9][0-9._]*)"#,
        )
    });
    if let Some(found) = JAVA.captures(source.text).and_then(|found| found.get(1)) {
        let line = source.text[..found.start()].matches('\n').count() as u32 + 1;
        manifest.runs_on("java", &found.as_str().replace('_', "."), line);
    }
    for Dependency { name, version, is_for_tests, line } in dependencies(source.text) {
        let version = match version {
            Version::Written(version) => Some(version),
            Version::Variable(variable) => find(variable).map(|found| found.0).or_else(|| {
                let is_set = |text: String| text.contains(variable);
                // In a subproject it is usually the root's.
                if source.file.folder().is_empty() && !text_beside(source.file, "gradle.properties").is_some_and(is_set)
                {
                    manifest.unresolved(&name, variable, line);
                }
                None
            }),
            Version::Managed => None,
        };
        manifest.requires(Need::of(&name, version, line).from(on_jitpack(&name)).for_development(is_for_tests));
    }
}

/// The versions that the build file beside it takes from here.
pub fn properties(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(build) = ["build.gradle", "build.gradle.kts"].iter().find_map(|name| text_beside(source.file, name))
    else {
        return;
    };
    let mut manifest = Manifest::new(source, Ecosystem::Maven, "gradle.properties", out);
    let settings = code_lines(source.text, "#").filter_map(|(line, number)| Some((line.split_once('=')?, number)));
    let settings: HashMap<&str, (&str, u32)> =
        settings.map(|((key, value), line)| (key.trim(), (value, line))).collect();
    for Dependency { name, version, is_for_tests, .. } in dependencies(&build) {
        if let Version::Variable(variable) = version
            && let Some((version, line)) = settings.get(variable)
        {
            manifest.requires(Need::of(&name, Some(version), *line).for_development(is_for_tests));
        }
    }
}

pub fn catalogue(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Maven, "gradle.catalogue", out);
    for library in entries_at(&root, &["libraries"]) {
        let field = |key: &str| text_at(&library.value, &[key]);
        let parts = library.value.text().or(field("module")).into_iter().flat_map(|written| written.split(':'));
        let parts: Vec<&str> = parts.chain(field("group")).chain(field("name")).collect();
        let [group, artifact, ref rest @ ..] = parts[..] else { continue };
        let referred =
            text_at(&library.value, &["version", "ref"]).and_then(|name| text_at(&root, &["versions", name]));
        let (name, version) = (format!("{group}:{artifact}"), referred.or(field("version")).or(rest.first().copied()));
        manifest.requires(Need::of(&name, version, library.line).from(on_jitpack(&name)));
    }
}

/// What is given a plain string: `a = '1'`, `val a = "1"`, `a : '1'` in a map, `set('a', '1')`, `group 'x'`.
pub fn variables(text: &str) -> HashMap<&str, (&str, u32)> {
    let mut found = HashMap::new();
    for (line, number) in code_lines(text, "//") {
        let Some(quote) = line.find(['"', '\'']) else { continue };
        let (before, mut strings) = (line[..quote].trim_end_matches([' ', '\t', '=', ':']), quoted(line));
        let name = match before.ends_with("set(") || before.ends_with('[') {
            true => strings.next(),
            false => before.trim_end_matches(": String").rsplit([' ', '.']).next(),
        };
        let is_dependency = line.contains("name:") || line.contains('%');
        if let Some((name, value)) =
            name.zip(strings.next()).filter(|(_, value)| !value.contains('$') && !is_dependency)
        {
            found.entry(name).or_insert((value, number));
        }
    }
    found
}

fn dependencies(text: &str) -> Vec<Dependency<'_>> {
    static SHORT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"["']([A-Za-z][A-Za-z0-9_.-]*):([A-Za-z][A-Za-z0-9_.-]*)(?::(\$\{[^}]*\}|[^"':@]*)[^"']*)?["'](?: *\+ *([A-Za-z0-9_.]+))?"#,
        )
    });
    static LONG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"group *[:=] *["']([^"']+)["'] *, *name *[:=] *["']([^"']+)["'](?: *, *version *[:=] *(?:["'](\$\{[^}]*\}|[^"']*)|([A-Za-z0-9_.]+)))?"#,
        )
    });
    let mut found = Vec::new();
    for (line, number) in code_lines(text, "//").filter(|(line, _)| line.starts_with("id") && line.contains("version"))
    {
        if let [plugin, version] = quoted(line).collect::<Vec<_>>()[..] {
            let name = format!("{plugin}:{}-plugin", plugin.rsplit('.').next().unwrap_or(plugin));
            let version = version
                .strip_prefix('$')
                .map_or(Version::Written(version), |name| Version::Variable(name.trim_matches(['{', '}'])));
            found.push(Dependency { name, version, is_for_tests: false, line: number });
        }
    }
    for (line, number) in code_lines(text, "//").filter(|(line, _)| line.contains([':', '='])) {
        let verb = line.split([' ', '(']).next().unwrap_or_default().to_ascii_lowercase();
        let is_declaration = ["implementation", "api", "compile", "compileonly", "runtimeonly", "runtime", "classpath"]
            .iter()
            .chain(&["processor", "kapt", "ksp", "dependency", "mavenbom"])
            .any(|ending| verb.ends_with(ending));
        if !is_declaration && !verb.starts_with(['"', '\'']) {
            continue;
        }
        let Some(parts) = LONG.captures(line).or_else(|| SHORT.captures(line)) else { continue };
        let part = |place: usize| parts.get(place).map(|part| part.as_str()).filter(|part| !part.is_empty());
        let version = match (part(3), part(4)) {
            (Some(written), _) if !written.contains('$') => Version::Written(written),
            (Some(variable), _) | (None, Some(variable)) => {
                let mut names = variable.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
                Version::Variable(names.find(|name| !name.is_empty()).unwrap_or(variable))
            }
            (None, None) if is_declaration => Version::Managed,
            (None, None) => continue,
        };
        let is_for_tests = verb.contains("test") || (verb.ends_with("implementation") && verb != "implementation");
        found.push(Dependency { name: format!("{}:{}", &parts[1], &parts[2]), version, is_for_tests, line: number });
    }
    found
}
