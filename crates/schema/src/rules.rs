//! Ownership rules in their order, and which of them decide a path.
//!
//! Each rule is an `area` that somebody owns. gitignore matchers can't serve: they get `docs/*` wrong.

use serde::{Deserialize, Serialize};

use crate::{Id, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    GitHub,
    GitLab,
    /// A Kubernetes-style `OWNERS` file: one rule, for its folder. The deepest file wins.
    Owners,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// Empty for the rules above any heading.
    pub name: String,
    /// As written, escapes included. In GitLab's dialect a leading `!` excludes.
    pub patterns: Vec<String>,
}

/// One file's rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub dialect: Dialect,
    /// Of several CODEOWNERS files in force, only the one with the lowest number counts.
    pub precedence: u8,
    pub sections: Vec<Section>,
}

/// The area that a rule of `source` stands for.
pub fn area(source: &str, section: &str, pattern: &str) -> Id {
    match section {
        "" => Id::new(Kind::Area, &format!("{source}#{pattern}")),
        _ => Id::new(Kind::Area, &format!("{source}#[{}]{pattern}", section.to_lowercase())),
    }
}

/// The section and pattern of each rule that decides `path`, given all the rule files in force.
///
/// A folder ends in `/`, and the root is the empty path: their rules are those that cover any file in them.
pub fn deciding<'a>(files: &[&'a Rules], path: &str) -> Vec<(&'a str, &'a str)> {
    let (owners, codeowners): (Vec<&Rules>, _) = files.iter().partition(|rules| rules.dialect == Dialect::Owners);
    let mut found = codeowners.iter().min_by_key(|rules| rules.precedence).map_or(Vec::new(), |r| r.winners(path));
    found.extend(owners.iter().flat_map(|rules| rules.winners(path)).max_by_key(|(_, pattern)| pattern.len()));
    found
}

impl Rules {
    /// The last rule that matches, in each section.
    pub fn winners<'a>(&'a self, path: &str) -> Vec<(&'a str, &'a str)> {
        // No pattern can name this file, so only those that cover the whole folder match it.
        let any_file = format!("{path}\u{1}/\u{1}");
        let path = if path.is_empty() || path.ends_with('/') { &any_file } else { path };
        let names: Vec<&str> = path.split('/').filter(|name| !name.is_empty()).collect();
        let winner = |Section { name, patterns }: &'a Section| {
            let excludes = |pattern: &String| pattern.strip_prefix('!').is_some_and(|p| self.matches(p, &names));
            if self.dialect == Dialect::GitLab && patterns.iter().any(excludes) {
                return None;
            }
            let last = patterns.iter().rfind(|pattern| !pattern.starts_with('!') && self.matches(pattern, &names))?;
            Some((name.as_str(), last.as_str()))
        };
        self.sections.iter().filter_map(winner).collect()
    }

    fn matches(&self, pattern: &str, names: &[&str]) -> bool {
        let bare = pattern.trim_matches('/');
        let anchored = pattern.starts_with('/') || (self.dialect != Dialect::GitLab && bare.contains('/'));
        let mut parts: Vec<&str> = bare.split('/').filter(|part| !part.is_empty()).collect();
        // What a pattern names may be a folder, except that `docs/*` is one level.
        let one_level = parts.last() == Some(&"*") && (anchored || parts.len() > 1) && !pattern.ends_with('/');
        if !anchored {
            parts.insert(0, "**");
        }
        if pattern.ends_with('/') || parts.last() == Some(&"**") {
            parts.push("*");
        }
        if !one_level {
            parts.push("**");
        }
        wildcard(&parts, names, |part| *part == "**", |part, name| name_matches(part, name))
    }

    pub fn pack(&self) -> String {
        serde_json::to_string(self).expect("rules are plain data")
    }

    pub fn unpack(packed: &str) -> Option<Rules> {
        serde_json::from_str(packed).ok()
    }
}

fn name_matches(pattern: &str, name: &str) -> bool {
    #[derive(PartialEq)]
    enum Piece {
        Star,
        Any,
        Exactly(char),
    }
    if !pattern.contains(['*', '?', '\\']) {
        return pattern == name;
    }
    let (mut pieces, mut chars) = (Vec::new(), pattern.chars());
    while let Some(c) = chars.next() {
        pieces.push(match c {
            '*' => Piece::Star,
            '?' => Piece::Any,
            '\\' => Piece::Exactly(chars.next().unwrap_or('\\')),
            _ => Piece::Exactly(c),
        });
    }
    let name: Vec<char> = name.chars().collect();
    wildcard(
        &pieces,
        &name,
        |piece| *piece == Piece::Star,
        |piece, c| *piece == Piece::Any || *piece == Piece::Exactly(*c),
    )
}

/// Matches with stars that stand for any run of items, backing up only to the last star, so never exponentially.
fn wildcard<P, T>(pattern: &[P], items: &[T], is_star: impl Fn(&P) -> bool, fits: impl Fn(&P, &T) -> bool) -> bool {
    let (mut p, mut i, mut last_star) = (0, 0, None);
    while i < items.len() {
        if pattern.get(p).is_some_and(&is_star) {
            p += 1;
            last_star = Some((p, i));
        } else if pattern.get(p).is_some_and(|part| fits(part, &items[i])) {
            (p, i) = (p + 1, i + 1);
        } else if let Some((after_star, taken)) = last_star {
            (p, i) = (after_star, taken + 1);
            last_star = Some((p, i));
        } else {
            return false;
        }
    }
    pattern[p..].iter().all(is_star)
}
