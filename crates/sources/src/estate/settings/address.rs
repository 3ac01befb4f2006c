//! The hosts in a setting's value.

use wherefore_schema::{estate, text};

use super::key::Key;

/// Stands for what a template fills in.
const HOLE: char = '%';

pub struct Address<'v> {
    pub scheme: &'v str,
    pub host: &'v str,
    /// The first part of the path, which in a database's address is its name.
    pub path: &'v str,
}

/// How sure it is that a host is the organisation's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Nothing: this machine, or a name that is all template.
    Local,
    /// A single word, or one with a namespace, which means something only if a service has that name.
    Bare,
    Internal,
    Public,
}

/// A value with a hole for each template, and the variable whose default it holds: `${RATES_URL:http://rates}`.
pub fn filled(value: &str) -> (String, Option<&str>) {
    let (mut plain, mut rest, mut variable) = (String::new(), value, None);
    while let Some(start) = ["{{", "${", "$(", "<%", "#{"].iter().filter_map(|mark| rest.find(mark)).min() {
        let close = match &rest[start..start + 2] {
            "{{" => "}}",
            "$(" => ")",
            "<%" => "%>",
            _ => "}",
        };
        let (inside, after) = rest[start + 2..].split_once(close).unwrap_or((&rest[start + 2..], ""));
        let (name, default) = inside.split_once(':').map_or((inside, None), |(name, default)| (name, Some(default)));
        let is_variable = rest[start..].starts_with("${") && !name.contains([' ', '{']);
        plain.push_str(&rest[..start]);
        match default
            .map(|default| default.trim_start_matches('-'))
            .filter(|default| is_variable && !default.contains('$'))
        {
            Some(default) => plain.push_str(default),
            None => plain.push(HOLE),
        }
        variable = variable.or((is_variable && start == 0).then_some(name.trim_start_matches('?')));
        rest = after;
    }
    (plain + rest, variable)
}

/// The hosts in addresses, `host:port` pairs and connection strings, and bare ones where the key says so.
pub fn addresses<'v>(key: &Key, value: &'v str) -> Vec<Address<'v>> {
    let pieces = value.split(|c: char| c.is_whitespace() || ",;\"'`[]()".contains(c));
    let is_prose = value.trim().contains(' ') && !value.contains([',', ';']);
    let address_in = |piece: &'v str| {
        let (scheme, address, is_certain) = match (piece.split_once("://"), piece.split_once('=')) {
            (Some((scheme, _)), _) if ["file", "s3", "gs", "unix", "oci"].iter().any(|s| scheme.ends_with(s)) => {
                return None;
            }
            (Some((scheme, address)), _) => (scheme, address, true),
            (None, Some((key, address))) => ("", address, Key::default().then(key).names_an_address()),
            (None, None) if is_prose || piece.contains('@') => return None,
            (None, None) => ("", piece, key.names_an_address()),
        };
        let address = address.rsplit('@').next()?;
        let (authority, path) = address.split_once(['/', '?']).unwrap_or((address, ""));
        let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
        let has_port = port.parse::<u16>().is_ok_and(|port| port >= 80);
        let is_name = host.starts_with(|c: char| c.is_ascii_alphabetic() || c == HOLE)
            && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.%".contains(c));
        let path = path.split(['/', '?', HOLE]).next().unwrap_or_default();
        (is_name && (is_certain || has_port)).then_some(Address { scheme, host: host.trim_end_matches('.'), path })
    };
    pieces.filter_map(address_in).collect()
}

impl<'v> Address<'v> {
    /// The first label without its environment: `ledger-api` of `ledger-api-prod.example.com`.
    pub fn label(&self) -> &'v str {
        without_environment(self.host.split('.').next().unwrap_or_default())
    }

    #[rustfmt::skip]
    pub fn reach(&self) -> Reach {
        let host = self.host.to_ascii_lowercase();
        let labels: Vec<&str> = host.split('.').collect();
        match labels[..] {
            _ if text::key(self.label()).is_empty() || self.label().contains(HOLE) => Reach::Local,
            ["localhost" | "true" | "false" | "none" | "http" | "https", ..] | [.., "docker", "internal"] => Reach::Local,
            [.., "svc" | "local" | "internal" | "consul" | "lan" | "corp"] => Reach::Internal,
            // What varies with the environment is the organisation's own.
            _ if host.contains(HOLE) && self.label().contains('-') => Reach::Internal,
            _ if host.contains(HOLE) => Reach::Local,
            [_] => Reach::Bare,
            [_, namespace] if namespace.len() > 3 && !matches!(namespace, "cloud" | "info" | "example") => Reach::Bare,
            _ => Reach::Public,
        }
    }
}

/// A host's label, or a queue's or database's name, without templates and environments at its ends.
pub fn without_environment(name: &str) -> &str {
    let name = name.trim_matches([HOLE, '-', '_', '.']);
    name.rsplit_once(['-', '_']).filter(|(_, last)| estate::environment(last).is_some()).map_or(name, |cut| cut.0)
}
