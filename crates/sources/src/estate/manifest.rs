//! The claims that every manifest makes, whatever its syntax.

use wherefore_schema::{
    Evidence, Grade, Id, Relation, detail,
    estate::{self, Ecosystem, Through, technology::Technology, version},
    text,
};

use super::{git_address::GitAddress, owners};
use crate::{File, Reading, structured::TextFile, yaml::Node};

pub struct Manifest<'m, 'r> {
    pub source: &'m TextFile<'m>,
    pub out: &'m mut Reading<'r>,
    pub ecosystem: Ecosystem,
    /// Who requires: the repository, unless the file names a service.
    pub user: Id,
    rule: &'static str,
    is_for_development: bool,
}

/// One package that a file names.
#[derive(Clone, Default)]
pub struct Need<'a> {
    pub name: &'a str,
    pub line: u32,
    pub version: Option<&'a str>,
    pub locked: Option<&'a str>,
    pub is_for_development: bool,
    pub git: Option<GitAddress>,
}

impl<'a> Need<'a> {
    pub fn of(name: &'a str, version: Option<&'a str>, line: u32) -> Need<'a> {
        Need { name, version, line, ..Need::default() }
    }

    pub fn for_development(self, is_so: bool) -> Need<'a> {
        Need { is_for_development: is_so, ..self }
    }

    pub fn from(self, git: Option<GitAddress>) -> Need<'a> {
        Need { git, ..self }
    }

    /// A pin to a commit often has its release in a comment: `@9f2c0e1 # v4.1`.
    pub fn explained_by(self, line: &'a str) -> Need<'a> {
        let Some(commit) = self.version.filter(|pin| version::is_commit(pin)) else { return self };
        let comment = line.rsplit_once(" #").or(line.rsplit_once(" //")).map_or("", |cut| cut.1);
        let release = comment.split([' ', '=']).find(|word| !version::numbers(word).is_empty());
        Need { version: release.or(self.version), locked: release.and(Some(commit)), ..self }
    }
}

impl<'m, 'r> Manifest<'m, 'r> {
    pub fn new(
        source: &'m TextFile<'m>,
        ecosystem: Ecosystem,
        rule: &'static str,
        out: &'m mut Reading<'r>,
    ) -> Manifest<'m, 'r> {
        let (user, is_for_development) = (Id::repository(source.file.source), is_aside(source.file.folder()));
        Manifest { source, out, ecosystem, user, rule, is_for_development }
    }

    fn cite(&self, line: u32, part: &str) -> Evidence {
        self.source.cite(line, part, self.rule)
    }

    pub fn requires(&mut self, need: Need<'_>) {
        if !is_name(need.name) || self.source.line(need.line).is_empty() {
            return;
        }
        let (package, evidence) = (self.ecosystem.package(need.name), self.cite(need.line, need.name));
        let is_for_development = need.is_for_development || self.is_for_development;
        let through = if is_for_development { Through::Development } else { self.ecosystem.through() };
        let declared = need.version.or(need.git.as_ref().and_then(|git| git.reference.as_deref()));
        let claim = self.out.link(&self.user, Relation::Requires, &package, evidence.clone());
        claim.with(detail::THROUGH, through.as_str());
        for (name, value) in [(detail::VERSION, declared), (detail::LOCKED, need.locked)] {
            if let Some(value) = value.map(str::trim).filter(|value| is_version(value)) {
                claim.with(name, value);
            }
        }
        if let Some(git) = need.git {
            let claim = self.out.value(&package, Relation::HostedIn, git.repository, evidence.clone());
            claim.details.extend((!git.folder.is_empty()).then(|| (detail::FOLDER.into(), git.folder)));
        }
        if through == Through::Build
            && need.locked.is_none()
            && let Some(technology) = Technology::marked_by(&estate::short_name(&package).to_lowercase())
        {
            uses_technology(&self.user, technology, None, Through::Runtime, evidence, self.out);
        }
    }

    /// `folder` is where it is made.
    pub fn publishes_in(&mut self, folder: &str, need: Need<'_>, is_private: bool) {
        if !is_name(need.name) || self.is_for_development || self.source.line(need.line).is_empty() {
            return;
        }
        let (repository, evidence) = (Id::repository(self.source.file.source), self.cite(need.line, need.name));
        let claim = self.out.link(&repository, Relation::Publishes, &self.ecosystem.package(need.name), evidence);
        let released = need.version.filter(|written| !version::numbers(written).is_empty());
        let details = [
            (detail::FOLDER, Some(folder).filter(|folder| !folder.is_empty())),
            (detail::VERSION, released),
            (detail::PRIVATE, is_private.then_some("true")),
        ];
        claim.details.extend(details.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into()))));
    }

    pub fn publishes(&mut self, need: Need<'_>, is_private: bool) {
        self.publishes_in(self.source.file.folder(), need, is_private);
    }

    /// What a table with a `name` and a `version` publishes, and whom it names as maintainers.
    pub fn publishes_table(&mut self, table: &Node<'_>, is_private: bool) {
        if let Some((name, line)) = table.get("name").and_then(|name| Some((name.text()?, name.line))) {
            self.publishes(Need::of(name, table.get("version").and_then(Node::text), line), is_private);
        }
        if let Some(maintainers) = table.get("maintainers").filter(|_| !self.is_for_development) {
            owners::maintainers(self.source, maintainers, self.out);
        }
    }

    /// The version of the language that it is written in or run with.
    pub fn runs_on(&mut self, word: &str, written: &str, line: u32) {
        let written = written.trim();
        let Some(language) = Technology::by_word(word).filter(|one| one.is_language()) else { return };
        if version::numbers(written).is_empty() || self.is_for_development || self.source.line(line).is_empty() {
            return;
        }
        let evidence = self.source.cite(line, written, "estate.toolchain");
        let name = format!("{} version", language.word());
        self.out.attribute(&folder_of(self.source.file), &name, written, evidence.clone());
        let claim = self.out.link(&self.user, Relation::Requires, &language.id(), evidence);
        claim.with(detail::THROUGH, Through::Build.as_str()).with(detail::VERSION, written);
    }

    pub fn runs_on_node(&mut self, word: &str, node: Option<&Node<'_>>) {
        if let Some((written, line)) = node.and_then(|node| Some((node.text()?, node.line))) {
            self.runs_on(word, written, line);
        }
    }

    pub fn unresolved(&mut self, name: &str, variable: &str, line: u32) {
        self.out.problem(Some(line), format!("the version of {name} is not known, since {variable} is not set here"));
    }
}

/// Stands for whichever service the file's folder turns out to be.
pub fn folder_of(file: &File<'_>) -> Id {
    estate::folder(file.source, file.folder())
}

pub fn uses_technology(
    user: &Id,
    technology: &Technology,
    version: Option<&str>,
    through: Through,
    evidence: Evidence,
    out: &mut Reading<'_>,
) {
    let claim = out.link(user, Relation::Requires, &technology.id(), evidence);
    claim.graded(Grade::Observed).with(detail::THROUGH, through.as_str());
    if let Some(version) = version.filter(|written| !version::numbers(written).is_empty()) {
        claim.with(detail::VERSION, version);
    }
}

fn is_name(name: &str) -> bool {
    name.contains(char::is_alphanumeric) && name.len() < 200 && !name.contains(['$', '{', '<', '%', ' ', '*', '\n'])
}

fn is_version(written: &str) -> bool {
    !matches!(written, "" | "*") && written.len() < 100 && !written.contains(['$', '{', '\n'])
}

/// Whether a folder holds tests or examples, which nothing that runs depends on.
#[rustfmt::skip]
pub fn is_aside(folder: &str) -> bool {
    let is_aside = |word: &str| matches!(word,
        "test" | "tests" | "e2e" | "spec" | "example" | "examples" | "sample" | "samples" | "benchmarks" | "benches"
        | "fuzz" | "cypress" | "devcontainer");
    folder.split('/').any(|name| match &text::words(name)[..] {
        [only] => is_aside(only),
        [first, .., last] => first == "tests" || last == "tests",
        [] => false,
    })
}

/// A path from a folder, as a path from the source's root. `None` if it leads out.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in folder.split('/').chain(path.split('/')) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop()?,
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}

/// Each line that is more than a comment, trimmed, with its number.
pub fn code_lines<'t>(text: &'t str, comment: &'t str) -> impl Iterator<Item = (&'t str, u32)> {
    let mut in_block = false;
    text.split('\n').map(str::trim).zip(1..).filter(move |(line, _)| {
        let is_inside = in_block || line.starts_with("/*");
        in_block = is_inside && !line.contains("*/");
        !is_inside && !line.is_empty() && !line.starts_with(comment) && !line.starts_with("//")
    })
}

/// The strings in quotes on a line, in order.
pub fn quoted(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.find(['"', '\''])?;
        let (inside, after) = rest[start + 1..].split_once(&rest[start..=start])?;
        rest = after;
        Some(inside)
    })
}
