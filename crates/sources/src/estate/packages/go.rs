//! `go.mod`. Its versions are exact, so `go.sum` adds nothing.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::manifest::{Manifest, Need, code_lines},
    structured::TextFile,
};

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let mut manifest = Manifest::new(source, Ecosystem::Go, "go.module", out);
    let (mut block, mut needs, mut replaced) = (None, Vec::new(), Vec::new());
    for (line, number) in code_lines(source.text, "//") {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words: Vec<&str> = block.into_iter().chain(code.split_whitespace().map(|w| w.trim_matches('"'))).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["module", name] => manifest.publishes(Need::of(without_major(name), None, number), false),
            ["go", version] => manifest.runs_on("go", version, number),
            ["require", name, version] if !comment.contains("indirect") => {
                needs.push(Need::of(name, Some(version), number));
            }
            ["replace", name, .., "=>", other, version] if name == other => replaced.push((name, version, number)),
            ["require", _] | ["<<<<<<<" | ">>>>>>>", ..] | [_, "<<<<<<<" | ">>>>>>>", ..] => {
                return manifest
                    .out
                    .fail(Some(number), "it is not a valid go.mod: a module and its version were expected");
            }
            _ => {}
        }
    }
    for mut need in needs {
        if let Some((_, version, line)) = replaced.iter().find(|(name, ..)| *name == need.name) {
            (need.version, need.line) = (Some(*version), *line);
        }
        manifest.requires(Need { name: without_major(need.name), ..need });
    }
}

/// `example.com/kit/v2` is a version of `example.com/kit`.
fn without_major(name: &str) -> &str {
    name.rsplit_once("/v").filter(|(_, major)| major.parse::<u32>().is_ok()).map_or(name, |cut| cut.0)
}
