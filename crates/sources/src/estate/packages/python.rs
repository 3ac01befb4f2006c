//! `pyproject.toml`, `Pipfile`, requirements files, and what `setup.py` and `setup.cfg` state outright.

use wherefore_schema::{estate::Ecosystem, text};

use super::cargo;
use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        manifest::{Manifest, Need, code_lines, quoted},
        tree::{self, entries_at, items_at},
    },
    structured::TextFile,
    yaml::Node,
};

pub fn project(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Python, "python.project", out);
    if let Some(table) = root.get("project").or(root.at(&["tool", "poetry"])) {
        manifest.publishes_table(table, false);
    }
    let places: [&[&str]; 3] = [
        &["tool", "poetry", "dependencies", "python"],
        &["project", "requires-python"],
        &["requires", "python_version"],
    ];
    manifest.runs_on_node("python", places.iter().find_map(|keys| root.at(keys)));
    needs(&root).into_iter().for_each(|need| manifest.requires(need));
}

pub fn needs<'a>(root: &'a Node<'_>) -> Vec<Need<'a>> {
    let mut lists = vec![(items_at(root, &["project", "dependencies"]), false)];
    let extras = entries_at(root, &["project", "optional-dependencies"]).iter();
    lists.extend(extras.map(|extra| (extra.value.items(), is_for_development(&extra.key))));
    lists.extend(entries_at(root, &["dependency-groups"]).iter().map(|group| (group.value.items(), true)));
    lists.push((items_at(root, &["tool", "uv", "dev-dependencies"]), true));
    let mut needs = Vec::new();
    for (items, is_aside) in lists {
        for need in items.iter().filter_map(|item| requirement(item.text()?, item.line)) {
            let fetched = root.at(&["tool", "uv", "sources"]).and_then(|all| all.entry(need.name)).map(cargo::need);
            needs.push(fetched.filter(|need| need.git.is_some()).unwrap_or(need).for_development(is_aside));
        }
    }
    let mut tables = vec![
        (entries_at(root, &["tool", "poetry", "dependencies"]), false),
        (entries_at(root, &["tool", "poetry", "dev-dependencies"]), true),
        (entries_at(root, &["packages"]), false),
        (entries_at(root, &["dev-packages"]), true),
    ];
    let groups = entries_at(root, &["tool", "poetry", "group"]).iter();
    tables.extend(groups.map(|group| (entries_at(&group.value, &["dependencies"]), is_for_development(&group.key))));
    for (entries, is_aside) in tables {
        let entries = entries.iter().filter(|entry| entry.key != "python");
        needs.extend(entries.map(|entry| cargo::need(entry).for_development(is_aside)));
    }
    needs
}

fn is_for_development(name: &str) -> bool {
    let starts = ["dev", "test", "lint", "doc", "ci", "typ", "local"];
    text::words(name).iter().any(|word| word != "docker" && starts.iter().any(|start| word.starts_with(start)))
}

/// `name[extra]>=1; marker`, `name @ URL`, or a git URL with `#egg=name`.
fn requirement(written: &str, line: u32) -> Option<Need<'_>> {
    let written = written.trim_start_matches("-e ").split(" #").next()?.split([';', '\\']).next()?.trim();
    if written.starts_with("git+") {
        let repository = || written.split('#').next()?.rsplit('/').next()?.split(['@', '.']).next();
        let name =
            written.split_once("egg=").and_then(|cut| cut.1.split(['&', '[', '=']).next()).or_else(repository)?;
        return Some(Need::of(name, None, line).from(GitAddress::parse(written)));
    }
    let end = written.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(written.len());
    let (name, rest) = written.split_at(end);
    let rest = rest.split_once(']').map_or(rest, |cut| cut.1).split(" --").next()?.trim_matches([' ', '(', ')']);
    match rest.strip_prefix('@') {
        _ if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) => None,
        Some(address) => Some(Need::of(name, None, line).from(GitAddress::parse(address))),
        None if rest.is_empty() || rest.starts_with(['=', '<', '>', '~', '!']) => {
            Some(Need::of(name, Some(rest.trim_start_matches('=')), line))
        }
        None => None,
    }
}

pub fn requirements(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let lines = || code_lines(source.text, "#");
    let needs: Vec<Need<'_>> = lines().filter_map(|(line, number)| requirement(line, number)).collect();
    // A text about a project's requirements has sentences.
    if lines().filter(|(line, _)| !line.starts_with('-')).count() > 2 * needs.len() {
        return;
    }
    let is_aside = is_for_development(source.file.name());
    let mut manifest = Manifest::new(source, Ecosystem::Python, "python.requirements", out);
    needs.into_iter().for_each(|need| manifest.requires(need.for_development(is_aside)));
}

pub fn setup(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let is_code = source.file.name().ends_with(".py");
    let mut manifest = Manifest::new(source, Ecosystem::Python, "python.setup", out);
    let (mut is_named, mut in_list) = (false, false);
    for (line, number) in code_lines(source.text, "#") {
        let (key, value) = line.split_once('=').map_or(("", line), |(key, value)| (key.trim(), value.trim()));
        let key = key.trim_start_matches("setup(");
        let scalar =
            if is_code { quoted(value).next().filter(|_| value.starts_with(['"', '\''])) } else { Some(value) };
        let is_indented =
            || source.text.split('\n').nth(number as usize - 1).is_some_and(|raw| raw.starts_with([' ', '\t']));
        in_list &= is_code || is_indented();
        match (key, scalar) {
            ("name", Some(name)) if !std::mem::replace(&mut is_named, true) => {
                manifest.publishes(Need::of(name, None, number), false);
            }
            ("python_requires", Some(version)) => manifest.runs_on("python", version, number),
            ("install_requires", _) => in_list = !is_code || value.starts_with('['),
            _ => {}
        }
        if in_list {
            let listed = if key == "install_requires" { value } else { line };
            let written: Vec<&str> = if is_code { quoted(listed).collect() } else { vec![listed] };
            written.into_iter().filter_map(|one| requirement(one, number)).for_each(|need| manifest.requires(need));
            in_list = !(is_code && line.trim_end_matches([',', ')']).ends_with(']'));
        }
    }
}
