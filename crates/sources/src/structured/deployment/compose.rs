//! Compose files. Each overlay says its own part of a service, and the parts meet in its id.

use std::collections::HashMap;

use wherefore_schema::{Grade, Id, Kind, Relation, detail, text};

use super::{hosts::Hosts, service};
use crate::{
    File, Reading,
    structured::{TextFile, backstage, is_yaml},
    yaml::{Entry, Node},
};

/// Returns whether the file is one.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    let file = source.file;
    let is_named_so = file.name().to_ascii_lowercase().split(['.', '-', '_']).any(|word| word == "compose");
    let has_services = source.text.lines().any(|line| line.trim_start_matches(['"', '\'']).starts_with("services"));
    let is_pipeline = file.path.split('/').any(|name| name.starts_with('.') && !name.starts_with(".d"));
    let may_be = is_named_so || (has_services && source.text.contains("depends_on"));
    if !is_yaml(file.path) || is_pipeline || !may_be || source.text.contains("{%") {
        return false;
    }
    let documents = if is_named_so { source.documents(out) } else { source.parse().documents };
    let entries = documents.iter().filter_map(|root| root.get("services")).flat_map(Node::entries);
    let entries: Vec<&Entry<'_>> = entries.filter(|entry| !text::is_placeholder(&entry.key)).collect();
    let ids: Vec<Id> = entries.iter().map(|entry| identify(file, entry, &entries)).collect();
    let mut neighbours = HashMap::new();
    for (entry, id) in entries.iter().zip(&ids) {
        neighbours.insert(text::slug(&entry.key), id.clone());
        for name in ["container_name", "hostname"].iter().filter_map(|key| entry.value.get(key)?.text()) {
            neighbours.entry(text::slug(name)).or_insert(id.clone());
        }
    }
    for (entry, id) in entries.iter().zip(&ids) {
        define(source, entry, id, out);
    }
    for (entry, id) in entries.iter().zip(&ids) {
        for (name, line) in needs(&entry.value) {
            let other = neighbours.get(&text::slug(name)).cloned().unwrap_or_else(|| service(file, name));
            let evidence = source.cite(line, name, "compose.depends_on");
            if other != *id {
                out.refer(&other, name, &evidence);
                out.link(id, Relation::DependsOn, &other, evidence);
            }
        }
        if let Some(environment) = entry.value.get("environment") {
            Hosts::new(source, id, &neighbours, "compose.environment").in_tree("", environment, out);
        }
    }
    is_named_so || !entries.is_empty()
}

/// A service that alone is built from a component's folder is that component.
fn identify(file: &File<'_>, entry: &Entry<'_>, all: &[&Entry<'_>]) -> Id {
    let folder = built_from(file, &entry.value).map(|(folder, _)| folder);
    let shares_it = |other: &&&Entry<'_>| built_from(file, &other.value).map(|(folder, _)| folder) == folder;
    let own = folder.as_ref().filter(|_| all.iter().filter(shares_it).count() == 1);
    let component = own.and_then(|folder| backstage::component_in(file, folder));
    component.map_or_else(|| service(file, &entry.key), |name| Id::named(Kind::Service, &name))
}

fn define(source: &TextFile<'_>, entry: &Entry<'_>, id: &Id, out: &mut Reading<'_>) {
    let (file, evidence) = (source.file, source.cite(entry.line, &entry.key, "compose.service"));
    let is_whole = ["image", "build", "extends"].iter().any(|key| entry.value.get(key).is_some());
    if !is_whole || id.slug().rsplit('/').next() != Some(&text::slug(&entry.key)) {
        return out.refer(id, &entry.key, &evidence);
    }
    out.define(id, &entry.key, evidence).graded(Grade::Observed);
    if let Some(image) = entry.value.get("image").filter(|image| !text::is_placeholder(image.text().unwrap_or(""))) {
        out.attribute(id, "image", image.text().unwrap_or_default(), source.cite_node(image, "compose.image"));
    }
    // The root is the context of every build in many a monorepo, so it says nothing of one service's code.
    if let Some((folder, node)) = built_from(file, &entry.value).filter(|(folder, _)| !folder.is_empty()) {
        let evidence = source.cite_node(node, "compose.build");
        out.link(id, Relation::CodeIn, &Id::repository(file.source), evidence).with(detail::FOLDER, folder);
    }
}

/// The folder of the source that a service is built from, and the node that says so.
fn built_from<'n, 'a>(file: &File<'_>, service: &'n Node<'a>) -> Option<(String, &'n Node<'a>)> {
    let build = service.get("build")?;
    let node = build.get("context").unwrap_or(build);
    let path = node.text().filter(|path| !path.starts_with(['/', '~']) && !path.contains([':', '$']))?;
    let mut folder = Vec::new();
    for name in file.folder().split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = folder.pop()?,
            _ => folder.push(name),
        }
    }
    Some((folder.join("/"), node))
}

/// The names in `depends_on`, a list or a map, and in `links`, with their lines.
fn needs<'n>(service: &'n Node<'_>) -> Vec<(&'n str, u32)> {
    let mut needs = Vec::new();
    for item in ["depends_on", "links"].iter().filter_map(|key| service.get(key)).flat_map(Node::items) {
        needs.extend(item.entries().iter().map(|entry| (&*entry.key, entry.line)));
        needs.extend(item.text().and_then(|link| link.split(':').next()).map(|name| (name, item.line)));
    }
    needs.retain(|(name, _)| !text::is_placeholder(name));
    needs
}
