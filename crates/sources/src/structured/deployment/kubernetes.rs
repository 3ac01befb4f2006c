//! Kubernetes manifests: workloads, the Services in front of them, and the hosts in their environment.

use std::collections::HashMap;

use wherefore_schema::{Grade, Id, Relation, detail, estate::named, text};

use super::{documents, service};
use crate::{
    Reading,
    estate::{
        Image,
        settings::{Hosts, through_of},
    },
    structured::{TextFile, is_yaml},
    yaml::Node,
};

const WORKLOADS: [&str; 6] = ["Deployment", "StatefulSet", "DaemonSet", "CronJob", "Rollout", "DeploymentConfig"];

struct Object<'a> {
    kind: &'a str,
    name: &'a str,
    name_node: &'a Node<'a>,
    node: &'a Node<'a>,
}

impl<'a> Object<'a> {
    fn of(node: &'a Node<'a>) -> Option<Object<'a>> {
        node.get("apiVersion")?;
        let name_node = node.at(&["metadata", "name"])?;
        let name = name_node.text().filter(|name| !text::is_placeholder(name) && !name.contains('$'))?;
        Some(Object { kind: node.get("kind")?.text()?, name, name_node, node })
    }

    /// A workload's pod template. Knative's Service is a workload too.
    fn pod(&self) -> Option<&'a Node<'a>> {
        let spec = self.node.get("spec").filter(|_| WORKLOADS.contains(&self.kind) || self.kind == "Service")?;
        spec.get("template").or(spec.at(&["jobTemplate", "spec", "template"]))
    }

    fn containers(&self) -> impl Iterator<Item = &'a Node<'a>> {
        let lists = ["containers", "initContainers"].map(|key| self.pod()?.at(&["spec", key]));
        lists.into_iter().flatten().flat_map(Node::items)
    }

    fn is_selected_by(&self, selector: &Node<'_>) -> bool {
        let label = |key: &str| self.pod()?.at(&["metadata", "labels", key])?.text();
        !selector.entries().is_empty() && selector.entries().iter().all(|e| label(&e.key) == e.value.text())
    }
}

/// Returns whether the file holds a workload, a Service or a ConfigMap.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    let is_kind = |line: &str| {
        let kind = line.split_once("kind").map_or("", |cut| cut.1).trim_matches([' ', ':', '"', '\'', ',', '\r']);
        let kind = kind.split([' ', ',', '"']).next().unwrap_or_default();
        matches!(kind, "Service" | "ConfigMap") || WORKLOADS.contains(&kind)
    };
    if !is_yaml(source.file.path) || !source.text.contains("apiVersion") || !source.text.lines().any(is_kind) {
        return false;
    }
    // A chart's templates are not YAML until Helm has filled them in.
    let is_template = ["{{", "{%"].iter().any(|mark| source.text.contains(mark));
    let documents = documents(source, !is_template, out);
    let nodes = documents.iter().flat_map(|document| document.get("items").unwrap_or(document).items());
    let objects: Vec<Object<'_>> = nodes.filter_map(Object::of).collect();
    let workloads = objects.iter().filter(|object| object.pod().is_some());
    let workloads: Vec<(&Object<'_>, Id)> = workloads.map(|one| (one, service(source.file, one.name))).collect();

    for (workload, id) in &workloads {
        let evidence = source.cite_node(workload.name_node, "kubernetes.workload");
        // A patch names no image.
        if workload.containers().any(|container| container.get("image").is_some()) {
            out.define(id, workload.name, evidence).graded(Grade::Observed);
            let image = workload.containers().find_map(|container| container.get("image"));
            if let Some((tag, node)) = image.and_then(|node| Some((Image::parse(node.text()?).tag?, node))) {
                Image::deploy(tag, id, source.file.path, source.cite_node(node, "kubernetes.image"), out);
            }
        } else {
            out.refer(id, workload.name, &evidence);
        }
    }
    let mut neighbours = HashMap::new();
    for front in objects.iter().filter(|object| object.kind == "Service") {
        let Some(id) = behind(source, front, &workloads) else { continue };
        if id != service(source.file, front.name) {
            out.alias(&id, front.name, source.cite_node(front.name_node, "kubernetes.service"));
        }
        neighbours.insert(text::slug(front.name), Some(id));
    }
    for (workload, id) in &workloads {
        let mut hosts = Hosts::new(source, id, "kubernetes.environment", through_of(source.file.path));
        hosts.neighbours = Some(&neighbours);
        for container in workload.containers() {
            let settings = ["env", "args"].into_iter().filter_map(|key| container.get(key));
            settings.for_each(|node| hosts.in_tree(node, out));
            for (name, key) in config_maps(container).chain(mounted(workload)) {
                let is_it = |object: &&Object<'_>| object.kind == "ConfigMap" && Some(object.name) == name.text();
                match objects.iter().find(is_it).and_then(|map| map.node.get("data")) {
                    Some(data) => {
                        let taken = data.entries().iter().filter(|entry| key.is_none_or(|key| key == entry.key));
                        taken.for_each(|entry| hosts.in_entry(entry, out));
                    }
                    None => refer_to_map(source, id, name, key, out),
                }
            }
        }
    }
    for map in objects.iter().filter(|object| object.kind == "ConfigMap") {
        map.node.get("data").into_iter().for_each(|data| config_map(source, map.name, data, out));
    }
    !objects.is_empty() || !out.problems.is_empty()
}

/// The workload that a Service selects. If that is in another file, it is taken to be named as its `app` label is.
fn behind(source: &TextFile<'_>, front: &Object<'_>, workloads: &[(&Object<'_>, Id)]) -> Option<Id> {
    let selector = front.node.at(&["spec", "selector"])?;
    let mut selected = workloads.iter().filter(|(workload, _)| workload.is_selected_by(selector));
    let by_label = || ["app", "app.kubernetes.io/name"].iter().find_map(|key| selector.get(key)?.text());
    match selected.clone().find(|(workload, _)| workload.name == front.name).or_else(|| selected.next()) {
        Some((_, id)) => Some(id.clone()),
        None => by_label().filter(|name| !text::is_placeholder(name)).map(|name| service(source.file, name)),
    }
}

/// The names of the ConfigMaps that a container takes settings from: all of one, or a single key.
fn config_maps<'a>(container: &'a Node<'a>) -> impl Iterator<Item = (&'a Node<'a>, Option<&'a str>)> {
    let items = |key: &str| container.get(key).map_or(&[][..], Node::items);
    let whole = items("envFrom").iter().filter_map(|from| from.get("configMapRef"));
    let keys = items("env").iter().filter_map(|variable| variable.at(&["valueFrom", "configMapKeyRef"]));
    whole.chain(keys).filter_map(|reference| Some((reference.get("name")?, reference.get("key").and_then(Node::text))))
}

fn mounted<'a>(workload: &Object<'a>) -> impl Iterator<Item = (&'a Node<'a>, Option<&'a str>)> + use<'a> {
    let volumes = workload.pod().and_then(|pod| pod.at(&["spec", "volumes"])).map_or(&[][..], Node::items);
    volumes.iter().filter_map(|volume| Some((volume.at(&["configMap", "name"])?, None)))
}

fn refer_to_map(source: &TextFile<'_>, id: &Id, name: &Node<'_>, key: Option<&str>, out: &mut Reading<'_>) {
    let Some(written) = name.text().filter(|name| !text::is_placeholder(name)) else { return };
    let taken = key.map_or(written.into(), |key| format!("{written}#{key}"));
    let claim = out.value(id, Relation::NamesHost, taken, source.cite_node(name, "kubernetes.config_map"));
    claim.graded(Grade::Observed).with(detail::TYPE, named::CONFIG_MAP);
}

/// Says the hosts in a ConfigMap's data, a map or a list of `KEY=value`, for the workloads of other files.
pub fn config_map(source: &TextFile<'_>, name: &str, data: &Node<'_>, out: &mut Reading<'_>) {
    let (repository, through) = (Id::repository(source.file.source), through_of(source.file.path));
    let mut say = |key: &str, find: &dyn Fn(&mut Hosts<'_>, &mut Reading<'_>)| {
        let start = out.claims.len();
        find(&mut Hosts::new(source, &repository, "kubernetes.config_map", through), out);
        for claim in out.claims[start..].iter_mut().filter(|claim| claim.relation == Relation::NamesHost) {
            claim.with(detail::NAME, format!("{name}#{key}"));
        }
    };
    data.entries().iter().for_each(|entry| say(&entry.key, &|hosts, out| hosts.in_entry(entry, out)));
    for (literal, (key, _)) in data.items().iter().filter_map(|item| Some((item, item.text()?.split_once('=')?))) {
        say(key, &|hosts, out| hosts.in_tree(literal, out));
    }
}
