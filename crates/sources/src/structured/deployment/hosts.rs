//! Host names in settings.

use std::collections::HashMap;

use wherefore_schema::{Evidence, Grade, Id, Relation, text};

use crate::{
    Reading,
    structured::TextFile,
    yaml::{Node, Value},
};

/// Says what one service's settings point at, each host once.
pub struct Hosts<'a> {
    source: &'a TextFile<'a>,
    service: &'a Id,
    /// The services of the same file, by host name. Any other host is left for sync to look up.
    neighbours: &'a HashMap<String, Id>,
    rule: &'static str,
    said: Vec<String>,
}

impl<'a> Hosts<'a> {
    pub fn new(
        source: &'a TextFile<'a>,
        service: &'a Id,
        neighbours: &'a HashMap<String, Id>,
        rule: &'static str,
    ) -> Hosts<'a> {
        Hosts { source, service, neighbours, rule, said: Vec::new() }
    }

    /// Every setting in a tree: maps, lists of `KEY=value`, and lists of `name` and `value`.
    pub fn in_tree(&mut self, key: &str, node: &Node<'_>, out: &mut Reading<'_>) {
        if is_not_a_call(key) {
            return;
        }
        match &node.value {
            Value::Null => {}
            Value::Text(value) => {
                let assigned = value.split_once('=').filter(|(name, _)| !name.contains([':', ';', ' ', '\n']));
                let (key, value) = assigned.unwrap_or((key, value));
                self.in_setting(key, value, node.line, out);
            }
            Value::List(items) => items.iter().for_each(|item| self.in_tree(key, item, out)),
            Value::Map(entries) => match (node.get("name").and_then(Node::text), node.get("value")) {
                _ if node.get("enabled").and_then(Node::text) == Some("false") => {}
                (Some(name), Some(value)) => self.in_tree(name, value, out),
                _ => entries.iter().for_each(|entry| self.in_tree(&entry.key, &entry.value, out)),
            },
        }
    }

    pub fn in_setting(&mut self, key: &str, value: &str, line: u32, out: &mut Reading<'_>) {
        if is_not_a_call(key) {
            return;
        }
        for host in hosts(key, value) {
            let Some(name) = service_name(host).filter(|name| !self.said.contains(name)) else { continue };
            let Some(evidence) = self.cite(host, line, value) else { continue };
            match self.neighbours.get(&name) {
                Some(other) if other == self.service => {}
                Some(other) => _ = out.link(self.service, Relation::DependsOn, other, evidence).graded(Grade::Observed),
                None if name == self.service.slug() => {}
                None => _ = out.value(self.service, Relation::NamesHost, &name, evidence).graded(Grade::Observed),
            }
            self.said.push(name);
        }
    }

    /// The setting up to its host and port, so that no password is quoted.
    fn cite(&self, host: &str, first: u32, value: &str) -> Option<Evidence> {
        let mut lines = first..=first.saturating_add(value.matches('\n').count() as u32 + 1);
        let (number, at) = lines.find_map(|number| Some((number, self.source.line(number).rfind(host)?)))?;
        let line = self.source.line(number);
        let rest = &line[at + host.len()..];
        let end = line.len() - rest.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit()).len();
        let before = line[..at].to_ascii_lowercase();
        let is_safe = at < 120 && !["@", "pass", "pwd", "secret", "token", "key"].iter().any(|s| before.contains(s));
        Some(Evidence::at_line(number, &line[if is_safe { 0 } else { at }..end], self.rule))
    }
}

/// Settings whose hosts are the service's own, or its callers', or only places to fetch it from.
#[rustfmt::skip]
fn is_not_a_call(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    [
        "ingress", "cors", "origin", "allowed", "redirect", "callback", "no_proxy", "noproxy", "annotations", "labels",
        "affinity", "listen", "advertise", "homepage", "description", "networkpolicy", "virtual_host", "$schema",
    ].iter().any(|word| key.contains(word))
        || matches!(key.as_str(), "image" | "images" | "repository" | "icon" | "tolerations" | "selector")
}

/// The hosts in addresses, `host:port` pairs and connection strings, and bare ones where the key says so.
fn hosts<'v>(key: &str, value: &'v str) -> Vec<&'v str> {
    let names_a_host = |key: &str| {
        let key = text::key(key);
        let endings = ["host", "hostname", "addr", "address", "endpoint", "server", "broker", "url", "uri"];
        endings.iter().any(|ending| key.ends_with(ending) || key.trim_end_matches('s').ends_with(ending))
    };
    let pieces = value.split(|c: char| c.is_whitespace() || ",;\"'[]".contains(c));
    let is_prose = value.trim().contains(' ') && !value.contains([',', ';']);
    let host_in = |piece: &'v str| {
        let (address, is_certain) = match (piece.split_once("://"), piece.split_once('=')) {
            (Some((scheme, _)), _) if ["file", "s3", "gs", "unix"].iter().any(|s| scheme.ends_with(s)) => return None,
            (Some((_, address)), _) => (address, true),
            (None, Some((key, address))) => (address, names_a_host(key)),
            (None, None) => (piece, names_a_host(key) && !is_prose && !piece.contains('@')),
        };
        // `${HOST:-ledger}` falls back on what follows its name.
        let fallback = address.strip_prefix("${").and_then(|rest| rest.split_once(':')).map(|cut| cut.1);
        let address = fallback.filter(|rest| !rest.contains('@')).map_or(address, |rest| rest.trim_start_matches('-'));
        let authority = address.split(['/', '?']).next()?.rsplit('@').next()?;
        let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
        let has_port = port.trim_end_matches('}').parse::<u16>().is_ok_and(|port| port >= 80);
        let host = host.trim_end_matches(['}', '.']);
        let is_name = host.starts_with(|c: char| c.is_ascii_alphabetic())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        (is_name && (is_certain || has_port)).then_some(host)
    };
    pieces.filter_map(host_in).collect()
}

/// The label that could be a service's name. That of `api.vendor.com` is not; that of `ledger-api.example.com` is.
#[rustfmt::skip]
fn service_name(host: &str) -> Option<String> {
    let host = host.to_ascii_lowercase();
    let labels: Vec<&str> = host.split('.').collect();
    let is_internal = match labels[..] {
        ["localhost" | "true" | "false" | "none" | "http" | "https", ..] | [.., "docker", "internal"] => return None,
        [_] | [.., "svc" | "local" | "internal" | "consul" | "lan" | "corp"] => true,
        [_, namespace] => namespace.len() > 3 && !matches!(namespace, "cloud" | "info" | "example"),
        _ => false,
    };
    (is_internal || (labels.len() > 2 && labels[0].contains('-'))).then(|| text::slug(labels[0]))
}
