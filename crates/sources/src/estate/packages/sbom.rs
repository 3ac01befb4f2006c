//! A bill of materials in JSON, by CycloneDX or SPDX. Both name each package by its package URL.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        manifest::{Manifest, Need},
        tree,
    },
    structured::TextFile,
};

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    if !source.text.contains("\"bomFormat\"") && !source.text.contains("\"spdxVersion\"") {
        return;
    }
    let Some(root) = tree::sound(source, out) else { return };
    let mut manifest = Manifest::new(source, Ecosystem::Npm, "sbom.component", out);
    let document = root.get("sbom").unwrap_or(&root);
    let Some(components) = document.get("components").or(document.get("packages")) else { return };
    tree::each_entry(components, &mut |entry| {
        let url = entry.value.text().filter(|_| matches!(&*entry.key, "purl" | "referenceLocator"));
        if let Some((ecosystem, name, version)) = url.and_then(package_url) {
            manifest.ecosystem = ecosystem;
            manifest.requires(Need { locked: version, ..Need::of(&name, None, entry.line) });
        }
    });
}

fn package_url(url: &str) -> Option<(Ecosystem, String, Option<&str>)> {
    let (sort, rest) = url.strip_prefix("pkg:")?.split(['?', '#']).next()?.split_once('/')?;
    let cut = rest.rsplit_once('@').filter(|(name, _)| !name.is_empty());
    let (name, version) = cut.map_or((rest, None), |(name, version)| (name, Some(version)));
    let name = name.replace("%40", "@");
    Some(match sort {
        "golang" => (Ecosystem::Go, name, version),
        "maven" => (Ecosystem::Maven, name.replace('/', ":"), version),
        _ => (Ecosystem::parse(sort)?, name, version),
    })
}
