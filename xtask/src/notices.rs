//! The licences of other people's code in the program, as one text.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{
    Result,
    dist::{output, root},
    test::cargo,
};

pub const NAME: &str = "THIRD-PARTY-NOTICES.txt";

/// None asks more of us than a notice.
#[rustfmt::skip]
const ALLOWED: &[&str] = &[
    "0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "CC0-1.0",
    "CDLA-Permissive-2.0", "ISC", "MIT", "MIT-0", "Unicode-3.0", "Unlicense", "Zlib",
];

/// Crates that name no licence, and what their licence files are.
const IN_A_FILE: &[(&str, &str)] = &[("ical", "Apache-2.0"), ("libyaml-safer", "MIT")];

const MIT: &str = include_str!("notices/MIT.txt");

const OPENING: &str = "\
Wherefore's own licence is in LICENSE. The program also holds the software below, under these terms.
SQLite, which libsqlite3-sys builds in, is in the public domain.
";

const STANDARD_LIBRARY: &str = "\
Copyright The Rust Project Developers, under MIT OR Apache-2.0; its Unicode tables are under Unicode-3.0.
Each Rust toolchain lists all its notices in share/doc/rust/COPYRIGHT-library.html.
";

pub fn run(args: &[String]) -> Result {
    Ok(fs::write(args.first().map_or(NAME, String::as_str), text()?)?)
}

pub fn text() -> Result<String> {
    // By their words, as copies of a licence differ in their white space.
    let mut texts: BTreeMap<String, (BTreeSet<String>, String)> = BTreeMap::new();
    for (name, package) in crates()? {
        let read = IN_A_FILE.iter().find(|(known, _)| package["name"] == *known).map(|(_, licence)| *licence);
        let licence = package["license"].as_str().or(read).unwrap_or("no declared licence");
        if !is_allowed(licence) {
            return Err(format!("{name} is under {licence}, which xtask/src/notices.rs doesn't allow").into());
        }
        for text in licence_texts(&name, licence, &package)? {
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            texts.entry(words).or_insert((BTreeSet::new(), text)).0.insert(format!("{name} ({licence})"));
        }
    }
    let mut sections: Vec<(String, String)> =
        texts.into_values().map(|(names, text)| (Vec::from_iter(names).join("\n"), text)).collect();
    sections.sort();
    sections.push(("Rust's standard library".into(), format!("{STANDARD_LIBRARY}\n{MIT}")));
    let rules = fs::read_to_string(root().join("crates/sources/src/secrets/gitleaks.LICENSE"))?;
    sections.push(("gitleaks' rules for finding secrets (MIT)".into(), rules));
    sections.push(("The web page".into(), fs::read_to_string(root().join("web/dist/licences.txt"))?));
    let (mut all, rule) = (OPENING.to_owned(), "=".repeat(80));
    for (covered, text) in sections {
        writeln!(all, "\n{rule}\n{covered}\n{rule}\n\n{}", text.trim_matches('\n').trim_end())?;
    }
    Ok(all)
}

/// Other people's crates that are linked in on this platform, by name and version.
fn crates() -> Result<BTreeMap<String, Value>> {
    let run = |args: &str| Result::Ok(String::from_utf8(output(cargo().args(args.split(' ')).arg("--locked"))?)?);
    let tree = run("tree --package wherefore --edges normal,no-proc-macro --prefix none")?;
    let mut linked: BTreeSet<String> =
        tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect();
    let metadata: Value = serde_json::from_str(&run("metadata --format-version 1 --filter-platform host-tuple")?)?;
    let mut crates = BTreeMap::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.remove(&name) && !package["source"].is_null() {
            crates.insert(name, package.clone());
        }
    }
    if linked.is_empty() { Ok(crates) } else { Err(format!("cargo metadata doesn't list {linked:?}").into()) }
}

/// Each part between `AND`s must offer an allowed choice. Ignoring brackets can only refuse too much.
fn is_allowed(expression: &str) -> bool {
    let flat = expression.replace(['(', ')'], "").replace('/', " OR ");
    flat.split(" AND ").all(|part| part.split(" OR ").any(|choice| ALLOWED.contains(&choice.trim())))
}

fn licence_texts(name: &str, licence: &str, package: &Value) -> Result<Vec<String>> {
    let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
    let files = licence_files(manifest.parent().unwrap_or(manifest))?;
    if !files.is_empty() {
        return files.iter().map(|file| Ok(String::from_utf8_lossy(&fs::read(file)?).replace("\r\n", "\n"))).collect();
    }
    if licence.contains(" AND ") || !licence.split([' ', '/']).any(|choice| choice == "MIT") {
        return Err(format!("{name} ships no licence file; add the text of {licence} to xtask/src/notices").into());
    }
    let authors: Vec<&str> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let authors = if authors.is_empty() { format!("the authors of {name}") } else { authors.join(", ") };
    Ok(vec![format!("Published with no licence file; this is the standard MIT text.\n\nCopyright {authors}\n\n{MIT}")])
}

/// At any depth, since code that a crate has copied in keeps its licence beside it.
fn licence_files(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_notice =
            ["licen", "unlicen", "copying", "copyright", "notice"].iter().any(|start| name.starts_with(start));
        if path.is_dir() {
            if !name.starts_with("test") {
                files.extend(licence_files(&path)?);
            }
        } else if (is_notice || folder.ends_with("LICENSES")) && !name.ends_with(".rs") {
            files.insert(path);
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_licence_is_allowed_if_it_can_be_met_by_permissive_terms_alone() {
        for licence in ["MIT", "MIT/Apache-2.0", "GPL-2.0 OR MIT", "(GPL-2.0 OR MIT) AND Unicode-3.0"] {
            assert!(is_allowed(licence), "{licence}");
        }
        for licence in ["", "MPL-2.0", "MIT AND GPL-2.0", "(MIT OR ISC) AND LGPL-2.1", "MIT WITH strings"] {
            assert!(!is_allowed(licence), "{licence}");
        }
    }

    #[test]
    fn the_notices_cover_what_is_linked_in_and_nothing_else() {
        let text = text().unwrap();
        for covered in ["\nserde v", "\npdf-extract v", "Jeff Muizelaar", "\nRust's standard library\n", "\npreact\n"] {
            assert!(text.contains(covered), "{covered}");
        }
        for other in ["\nserde_derive v", "\nproptest v", "\nwherefore-schema v"] {
            assert!(!text.contains(other), "{other}");
        }
    }
}
