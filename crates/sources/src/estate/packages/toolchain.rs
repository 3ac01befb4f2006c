//! Files that pin a language's version.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::manifest::{Manifest, code_lines},
    structured::TextFile,
};

fn language(name: &str) -> Option<&str> {
    match name {
        ".nvmrc" => Some("node"),
        "rust-toolchain" | "rust-toolchain.toml" => Some("rust"),
        "runtime.txt" => Some("python"),
        _ => name.strip_prefix('.')?.strip_suffix("-version"),
    }
}

pub fn is_pin(name: &str) -> bool {
    language(name).is_some() || matches!(name, ".tool-versions" | "mise.toml" | ".mise.toml" | ".sdkmanrc")
}

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let mut manifest = Manifest::new(source, Ecosystem::Technology, "estate.toolchain", out);
    for (line, number) in code_lines(source.text, "#") {
        let mut words = line.split([' ', '\t', '=', '"', '\'']).filter(|word| !word.is_empty());
        let Some(language) = language(source.file.name()).or_else(|| words.next()) else { continue };
        // A vendor's name may come first: `corretto-21.0.4`.
        let version = words.find_map(|word| word.find(|c: char| c.is_ascii_digit()).map(|at| &word[at..]));
        if let Some(version) = version.filter(|_| !line.contains("nightly") && !line.starts_with("targets")) {
            manifest.runs_on(language, version, number);
        }
    }
}
