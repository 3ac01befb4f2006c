//! Terraform and Terragrunt: modules, the states that a stack reads, and the stores that it makes.
//!
//! Only blocks at the top and their plain settings matter, so the file is scanned by lines.

use std::sync::LazyLock;

use regex::Regex;
use wherefore_schema::estate::{Ecosystem, Through, technology::Technology};

use crate::{
    Reading,
    estate::{
        git_address::GitAddress,
        manifest::{Manifest, Need, code_lines, join, quoted, uses_technology},
    },
    pattern,
    structured::TextFile,
};

struct Block<'a> {
    /// `module`, `resource` and so on, and its first label.
    sort: &'a str,
    label: &'a str,
    line: u32,
    /// Each with its depth in the block, key, value and line.
    settings: Vec<(i32, &'a str, &'a str, u32)>,
}

impl<'a> Block<'a> {
    fn written(&self, key: &str) -> Option<(&'a str, u32)> {
        let found = self.settings.iter().filter(|setting| setting.1 == key).min_by_key(|setting| setting.0)?;
        Some((found.2, found.3))
    }

    fn string(&self, key: &str) -> Option<(&'a str, u32)> {
        let (value, line) = self.written(key).filter(|(value, _)| value.starts_with('"'))?;
        Some((quoted(value).next()?, line))
    }
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut depth, mut heredoc) = (Vec::<Block<'_>>::new(), 0, None);
    for (line, number) in code_lines(text, "#") {
        if let Some(end) = heredoc {
            heredoc = (line != end).then_some(end);
            continue;
        }
        heredoc = line
            .rsplit_once("<<")
            .map(|cut| cut.1.trim_start_matches('-'))
            .filter(|end| end.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let mut inside = line;
        if depth == 0
            && let Some((head, rest)) = line.split_once('{')
        {
            let mut words = head.split_whitespace().map(|word| word.trim_matches('"'));
            let (sort, label) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
            blocks.push(Block { sort, label, line: number, settings: Vec::new() });
            inside = rest;
        }
        if let Some(block) = blocks.last_mut() {
            let (key, value) = inside.split_once('=').unwrap_or(("", inside));
            block.settings.push((depth, key.trim(), value.trim(), number));
        }
        let outside_strings = line.split('"').step_by(2).flat_map(str::bytes).take_while(|byte| *byte != b'#');
        depth =
            outside_strings.fold(depth, |depth, byte| depth + i32::from(byte == b'{') - i32::from(byte == b'}')).max(0);
    }
    blocks
}

pub fn read(source: &TextFile<'_>, out: &mut Reading<'_>) {
    let is_terragrunt = source.file.name().ends_with(".hcl");
    let mut manifest = Manifest::new(source, Ecosystem::Terraform, "terraform.module", out);
    for block in blocks(source.text) {
        match (block.sort, block.label) {
            ("module", _) => module(&block, &mut manifest),
            ("terraform", _) if is_terragrunt => module(&block, &mut manifest),
            ("dependency", _) => {
                block
                    .string("config_path")
                    .into_iter()
                    .for_each(|(path, line)| local(Ecosystem::Stack, path, line, &mut manifest));
            }
            ("dependencies", _) => {
                for (_, _, value, line) in &block.settings {
                    quoted(value).for_each(|path| local(Ecosystem::Stack, path, *line, &mut manifest));
                }
            }
            ("data", "terraform_remote_state" | "tfe_outputs") => remote_state(&block, &mut manifest),
            ("resource", label) => resource(&block, label, &mut manifest),
            _ => {}
        }
    }
}

fn module(block: &Block<'_>, manifest: &mut Manifest<'_, '_>) {
    // Terragrunt may choose between sources in one expression. The first is taken.
    static SOURCE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:"|\})(/?\.\.?/[^"]*|[^" ${}]*[^" ${}/]/[^" ]*)"#));
    let Some((written, line)) = block.written("source") else { return };
    let Some(address) = SOURCE.captures(written).and_then(|found| found.get(1)) else { return };
    let address = address.as_str().trim_start_matches('/');
    manifest.ecosystem = Ecosystem::Terraform;
    match GitAddress::parse(address) {
        _ if address.starts_with('.') => local(Ecosystem::Terraform, address, line, manifest),
        Some(git) => {
            let (name, pin) = (git.name(), git.reference.clone());
            manifest.requires(Need::of(&name, pin.as_deref(), line).explained_by(written).from(Some(git)));
        }
        None => {
            let (name, query) = address.trim_start_matches("tfr:///").split_once("?version=").unwrap_or((address, ""));
            let version = block.string("version").map_or(query, |found| found.0);
            // The registry serves `OWNER/NAME/PROVIDER` from the repository `OWNER/terraform-PROVIDER-NAME`.
            let (module, folder) = name.split_once("//").unwrap_or((name, ""));
            let git = match module.split('/').collect::<Vec<_>>()[..] {
                [.., owner, name, provider] => Some(format!("{owner}/terraform-{provider}-{name}").to_lowercase()),
                _ => None,
            };
            let git = git.map(|repository| GitAddress { repository, folder: folder.into(), reference: None });
            manifest.requires(Need::of(name, Some(version), line).from(git));
        }
    }
}

/// A module or stack in another folder of the same repository.
fn local(ecosystem: Ecosystem, path: &str, line: u32, manifest: &mut Manifest<'_, '_>) {
    let file = manifest.source.file;
    let Some(folder) = join(file.folder(), path).filter(|folder| !folder.is_empty()) else { return };
    let name = format!("{}//{folder}", file.source);
    manifest.ecosystem = ecosystem;
    manifest.requires(Need::of(&name, None, line));
    manifest.publishes_in(&folder, Need::of(&name, None, line), true);
}

/// A state is known by its key or workspace, without what varies with the environment.
fn remote_state(block: &Block<'_>, manifest: &mut Manifest<'_, '_>) {
    let Some((key, line)) = ["key", "prefix", "workspace", "name"].into_iter().find_map(|key| block.string(key)) else {
        return;
    };
    let plain: String = key
        .split("${")
        .enumerate()
        .map(|(n, piece)| if n == 0 { piece } else { piece.split_once('}').map_or("", |cut| cut.1) })
        .collect();
    let parts = plain.trim_end_matches(".tfstate").split('/').map(|part| part.trim_matches(['-', '_', '.']));
    let name = parts.filter(|part| !matches!(*part, "" | "terraform")).collect::<Vec<_>>().join("/");
    manifest.ecosystem = Ecosystem::Stack;
    manifest.requires(Need::of(&name, None, line));
}

fn resource(block: &Block<'_>, label: &str, manifest: &mut Manifest<'_, '_>) {
    let engine = || Technology::by_word(block.string("engine")?.0.trim_start_matches("aurora-"));
    if let Some(technology) = engine().or_else(|| Technology::marked_by(label)) {
        let version = block.string("engine_version");
        let evidence = manifest.source.cite(version.map_or(block.line, |found| found.1), label, "terraform.resource");
        uses_technology(
            &manifest.user,
            technology,
            version.map(|found| found.0),
            Through::Deploy,
            evidence,
            manifest.out,
        );
    }
}
