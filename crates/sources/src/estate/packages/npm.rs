//! `package.json` and `composer.json`, which are alike.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        manifest::{Manifest, Need},
        tree::{self, entries_at, text_at},
    },
    structured::TextFile,
};

pub const SECTIONS: [&str; 6] =
    ["dependencies", "optionalDependencies", "peerDependencies", "devDependencies", "require", "require-dev"];

pub fn package(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Npm, "npm.package", out);
    // An application has a name too, which may be that of somebody else's package.
    let is_library =
        ["main", "exports", "module", "bin", "files", "publishConfig"].iter().any(|k| root.get(k).is_some());
    let is_scoped = text_at(&root, &["name"]).is_some_and(|name| name.starts_with('@'));
    manifest.publishes_table(&root, !is_scoped && (text_at(&root, &["private"]) == Some("true") || !is_library));
    manifest.runs_on_node("node", root.at(&["volta", "node"]).or(root.at(&["engines", "node"])));
    for section in &SECTIONS[..4] {
        for entry in entries_at(&root, &[section]) {
            let need = need(&entry.key, entry.value.text().unwrap_or_default(), entry.line);
            manifest.requires(need.for_development(*section == "devDependencies"));
        }
    }
}

fn need<'a>(name: &'a str, written: &'a str, line: u32) -> Need<'a> {
    match written.split_once(':') {
        Some(("npm", real)) => match real.rsplit_once('@').filter(|(name, _)| !name.is_empty()) {
            Some((name, version)) => Need::of(name, Some(version), line),
            None if real.starts_with(|c: char| c == '@' || c.is_alphabetic()) => Need::of(real, None, line),
            None => Need::of(name, Some(real), line),
        },
        Some(_) => Need::of(name, None, line).from(GitAddress::parse(written)),
        None if written.contains('/') => {
            let short = (!written.starts_with(['.', '/', '~'])).then(|| format!("github:{written}"));
            Need::of(name, None, line).from(short.and_then(|address| GitAddress::parse(&address)))
        }
        None => Need::of(name, Some(written), line),
    }
}

pub fn composer(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Composer, "composer.package", out);
    manifest.publishes_table(&root, false);
    manifest.runs_on_node("php", root.at(&["require", "php"]));
    for section in &SECTIONS[4..] {
        for entry in entries_at(&root, &[section]).iter().filter(|entry| entry.key != "php") {
            let need = Need::of(&entry.key, entry.value.text(), entry.line);
            manifest.requires(need.for_development(*section == "require-dev"));
        }
    }
}
