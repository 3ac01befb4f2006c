//! Git history, packed into the details of a few facts, because commits are too many to be nodes.
//!
//! Each format is a line per item with tabs between fields. They are stored, so they may only grow at the end of a line.

use std::fmt::Write;

use crate::{Id, Interval, Time};

/// How many hex digits of a commit are kept.
pub const COMMIT_DIGITS: usize = 12;

/// One commit by one account to one service or repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    pub at: Time,
    pub commit: String,
    /// A sweep, or a change to lock files or CI alone. It counts as a commit and shows no knowledge.
    pub light: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Added,
    Modified,
    Deleted,
    RenamedFrom(String),
}

/// A commit with its files, by their paths from the source's root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub touch: Touch,
    /// Accounts as git names them, co-authors included. Empty for a bot's commit.
    pub authors: Vec<Id>,
    pub subject: String,
    pub files: Vec<(Edit, String)>,
}

/// A file of a folder, and when it was there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub name: String,
    pub valid: Interval,
}

fn push_field(out: &mut String, field: &str) {
    if field.contains(char::is_control) {
        out.push_str(&field.replace(char::is_control, " "));
    } else {
        out.push_str(field);
    }
}

impl Touch {
    fn write(&self, out: &mut String) {
        let _ = write!(out, "{}\t{}\t{}", self.at.0, self.commit, if self.light { "l" } else { "" });
    }

    fn read<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Option<Touch> {
        let at = Time(fields.next()?.parse().ok()?);
        Some(Touch { at, commit: fields.next()?.into(), light: fields.next()? == "l" })
    }

    pub fn pack<'a>(touches: impl IntoIterator<Item = &'a Touch>) -> String {
        let mut out = String::new();
        for touch in touches {
            touch.write(&mut out);
            out.push('\n');
        }
        out
    }

    pub fn unpack(packed: &str) -> impl Iterator<Item = Touch> {
        packed.lines().filter_map(|line| Touch::read(&mut line.split('\t')))
    }
}

impl Change {
    /// A commit's line is followed by one for each file, which starts with a tab.
    pub fn pack_onto(&self, out: &mut String) {
        self.touch.write(out);
        out.push('\t');
        push_field(out, &self.authors.iter().map(|id| id.slug().replace(' ', "")).collect::<Vec<_>>().join(" "));
        out.push('\t');
        push_field(out, &self.subject);
        for (edit, path) in &self.files {
            out.push_str(match edit {
                Edit::Added => "\n\tA\t",
                Edit::Modified => "\n\tM\t",
                Edit::Deleted => "\n\tD\t",
                Edit::RenamedFrom(_) => "\n\tR\t",
            });
            push_field(out, path);
            if let Edit::RenamedFrom(old) = edit {
                out.push('\t');
                push_field(out, old);
            }
        }
        out.push('\n');
    }

    pub fn unpack(packed: &str) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for line in packed.lines() {
            match (line.strip_prefix('\t'), changes.last_mut()) {
                (Some(file), Some(change)) => change.files.extend(Change::read_file(file)),
                _ => changes.extend(Change::read_commit(line)),
            }
        }
        changes
    }

    fn read_commit(line: &str) -> Option<Change> {
        let mut fields = line.split('\t');
        let touch = Touch::read(&mut fields)?;
        let authors = fields.next()?.split_terminator(' ').map(|slug| Id::new(crate::Kind::Person, slug)).collect();
        Some(Change { touch, authors, subject: fields.next()?.into(), files: Vec::new() })
    }

    fn read_file(line: &str) -> Option<(Edit, String)> {
        let mut fields = line.split('\t');
        let (letter, path) = (fields.next()?, fields.next()?);
        let edit = match letter {
            "A" => Edit::Added,
            "D" => Edit::Deleted,
            "R" => Edit::RenamedFrom(fields.next()?.into()),
            _ => Edit::Modified,
        };
        Some((edit, path.into()))
    }
}

impl Listed {
    pub fn pack(files: &[Listed]) -> String {
        let mut out = String::new();
        for file in files {
            push_field(&mut out, &file.name);
            let _ = writeln!(out, "\t{}\t{}", file.valid.from.0, file.valid.to.0);
        }
        out
    }

    pub fn unpack(packed: &str) -> impl Iterator<Item = Listed> {
        packed.lines().filter_map(|line| {
            let mut fields = line.split('\t');
            let name = fields.next()?.into();
            let (from, to) = (Time(fields.next()?.parse().ok()?), Time(fields.next()?.parse().ok()?));
            Some(Listed { name, valid: Interval { from, to } })
        })
    }
}

/// Whether a path lies in somebody else's code, or in what a build made.
pub fn is_vendored(path: &str) -> bool {
    let mut folders = path.split('/').rev().skip(1);
    folders.any(|folder| {
        matches!(
            folder,
            "vendor"
                | "vendored"
                | "node_modules"
                | "third_party"
                | "third-party"
                | "bower_components"
                | "Pods"
                | "site-packages"
                | ".venv"
                | ".yarn"
                | ".terraform"
        )
    })
}

/// Whether a path is source code of the repository's own: what authorship is measured on.
#[rustfmt::skip]
pub fn is_code(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    matches!(ending,
        "c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "cs" | "fs" | "vb" | "go" | "rs" | "zig" | "java" | "kt" | "kts"
        | "scala" | "groovy" | "clj" | "py" | "rb" | "php" | "pl" | "lua" | "r" | "R" | "jl" | "js" | "jsx" | "mjs"
        | "cjs" | "ts" | "tsx" | "vue" | "svelte" | "swift" | "m" | "mm" | "dart" | "ex" | "exs" | "erl" | "hs" | "ml"
        | "elm" | "sh" | "bash" | "ps1" | "sql" | "tf" | "hcl" | "nix" | "rego" | "proto" | "sol" | "css" | "scss"
        | "bicep" | "cob" | "cbl" | "f90" | "tpl" | "jsonnet" | "cue")
        && !path.ends_with(".min.js")
        && !is_vendored(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_survive_packing_whatever_their_text() {
        let touch = Touch { at: Time(7), commit: "abc".into(), light: true };
        let files = vec![(Edit::RenamedFrom("a \"b\".md".into()), "c.md".into()), (Edit::Deleted, "d".into())];
        let by_bot = Change { touch: touch.clone(), authors: vec![], subject: String::new(), files };
        let by_ada =
            Change { touch, authors: vec![Id::person_by_handle("ada")], subject: "a\tb\n".into(), files: vec![] };
        let mut packed = String::new();
        by_bot.pack_onto(&mut packed);
        by_ada.pack_onto(&mut packed);
        assert_eq!(Change::unpack(&packed), [by_bot, Change { subject: "a b ".into(), ..by_ada }]);
    }
}
