//! A `Gemfile` or gemspec, line by line.

use wherefore_schema::estate::Ecosystem;

use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        manifest::{Manifest, Need, code_lines, quoted},
    },
    structured::TextFile,
};

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let mut manifest = Manifest::new(source, Ecosystem::Ruby, "ruby.gems", out);
    // For each block that is open, whether it is only for development.
    let mut blocks: Vec<bool> = Vec::new();
    for (line, number) in code_lines(source.text, "#") {
        let line = line.split(" #").next().unwrap_or(line);
        let word = line.split([' ', '(', '=']).next().unwrap_or_default();
        let is_aside = line.contains("group")
            && !line.contains("production")
            && ["development", "test"]
                .iter()
                .any(|group| line.rsplit("group").next().is_some_and(|s| s.contains(group)));
        match (word.rsplit('.').next().unwrap_or(word), quoted(line).next()) {
            ("end", _) => _ = blocks.pop(),
            _ if line.ends_with(" do") || line.ends_with('|') || matches!(word, "if" | "unless" | "case" | "begin") => {
                blocks.push(is_aside);
            }
            ("name", Some(name)) => manifest.publishes(Need::of(name, None, number), false),
            ("ruby" | "required_ruby_version", Some(version)) => manifest.runs_on("ruby", version, number),
            (
                verb @ ("gem" | "add_dependency" | "add_runtime_dependency" | "add_development_dependency"),
                Some(name),
            ) => {
                let is_bound = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit() || "~<>=!".contains(c));
                let bounds = quoted(line).skip(1).take_while(is_bound).collect::<Vec<_>>().join(", ");
                let pin = ["tag", "ref", "branch"].into_iter().find_map(|key| option(line, key));
                let address = option(line, "github").map(|name| format!("github:{name}"));
                let git = address.as_deref().or(option(line, "git")).and_then(GitAddress::parse);
                let is_aside = is_aside || blocks.contains(&true) || verb.contains("development");
                manifest.requires(Need::of(name, pin.or(Some(&bounds)), number).from(git).for_development(is_aside));
            }
            _ => {}
        }
    }
}

/// The string after `key:` or `:key =>`.
fn option<'l>(line: &'l str, key: &str) -> Option<&'l str> {
    let (_, rest) = line.split_once(&format!(" {key}:")).or_else(|| line.split_once(&format!(":{key} =>")))?;
    quoted(rest).next()
}
