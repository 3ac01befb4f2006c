//! Kubernetes manifests: workloads, the Services in front of them, and the hosts in their environment.

use std::collections::HashMap;

use wherefore_schema::{Grade, Id, text};

use super::{hosts::Hosts, service};
use crate::{
    Reading,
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

/// Returns whether the file holds a workload or a Service.
pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) -> bool {
    let is_kind = |line: &str| {
        let kind = line.split_once("kind").map_or("", |cut| cut.1).trim_matches([' ', ':', '"', '\'', ',', '\r']);
        let kind = kind.split([' ', ',', '"']).next().unwrap_or_default();
        kind == "Service" || WORKLOADS.contains(&kind)
    };
    if !is_yaml(source.file.path) || !source.text.contains("apiVersion") || !source.text.lines().any(is_kind) {
        return false;
    }
    // A chart's templates are not YAML until Helm has filled them in.
    let is_template = ["{{", "{%"].iter().any(|mark| source.text.contains(mark));
    let documents = if is_template { source.parse().documents } else { source.documents(out) };
    let nodes = documents.iter().flat_map(|document| document.get("items").unwrap_or(document).items());
    let objects: Vec<Object<'_>> = nodes.filter_map(Object::of).collect();
    let workloads = objects.iter().filter(|object| object.pod().is_some());
    let workloads: Vec<(&Object<'_>, Id)> = workloads.map(|one| (one, service(source.file, one.name))).collect();

    for (workload, id) in &workloads {
        let evidence = source.cite_node(workload.name_node, "kubernetes.workload");
        // A patch names no image.
        if workload.containers().any(|container| container.get("image").is_some()) {
            out.define(id, workload.name, evidence).graded(Grade::Observed);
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
        neighbours.insert(text::slug(front.name), id);
    }
    for (workload, id) in &workloads {
        let mut hosts = Hosts::new(source, id, &neighbours, "kubernetes.environment");
        for container in workload.containers() {
            let settings = ["env", "args"].into_iter().filter_map(|key| container.get(key));
            for node in settings.chain(from_config_maps(container, &objects)) {
                hosts.in_tree("", node, out);
            }
        }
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

/// What a container takes from the file's ConfigMaps: all of one, or single keys.
fn from_config_maps<'a>(container: &'a Node<'a>, objects: &[Object<'a>]) -> Vec<&'a Node<'a>> {
    let data = |reference: &Node<'_>| {
        let name = reference.get("name")?.text()?;
        objects.iter().find(|object| object.kind == "ConfigMap" && object.name == name)?.node.get("data")
    };
    let items = |key: &str| container.get(key).map_or(&[][..], Node::items);
    let whole = items("envFrom").iter().filter_map(|from| data(from.get("configMapRef")?));
    let keys = items("env").iter().filter_map(|variable| variable.at(&["valueFrom", "configMapKeyRef"]));
    whole.chain(keys.filter_map(|reference| data(reference)?.get(reference.get("key")?.text()?))).collect()
}
