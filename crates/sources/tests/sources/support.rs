//! Reads files held in memory, and prints claims as lines that a test can compare.

use std::{any::Any, collections::BTreeMap, sync::Arc};

use wherefore_schema::{Claim, Grade, Interval, Time};
use wherefore_sources::{Content, File, Reading, Settings, Surroundings, decode};

/// The files of a source called `src`.
#[derive(Default)]
pub struct Files {
    files: BTreeMap<String, Arc<[u8]>>,
    pub settings: Settings,
    pub first_committed: Option<Time>,
}

impl Files {
    pub fn with(mut self, path: &str, content: impl AsRef<[u8]>) -> Files {
        self.files.insert(path.into(), content.as_ref().into());
        self
    }

    /// Reads one of them as sync would, and checks that each quote starts on its line.
    pub fn read(&self, path: &str) -> Reading<'static> {
        let (bytes, mut out) = (&self.files[path], Reading::default());
        if wherefore_sources::wants(path, &self.settings) {
            let file = File {
                source: "src",
                path,
                first_path: path,
                content: Content::Bytes(bytes),
                first_committed: self.first_committed,
                around: self,
                settings: &self.settings,
            };
            wherefore_sources::read(&file, &mut out);
        }
        check_quotes(path, bytes, &out.claims);
        out
    }
}

impl Surroundings for Files {
    fn read(&self, path: &str) -> Option<Arc<[u8]>> {
        self.files.get(path).cloned()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let places = self.files.keys().map(|path| path.rsplit_once('/').unwrap_or(("", path)));
        places.filter(|(parent, _)| *parent == folder).map(|(_, name)| name.into()).collect()
    }

    fn shared(
        &self,
        _: &str,
        make: &dyn Fn(&dyn Surroundings) -> Arc<dyn Any + Send + Sync>,
    ) -> Arc<dyn Any + Send + Sync> {
        make(self)
    }
}

/// Reads a file that stands alone.
pub fn read(path: &str, content: impl AsRef<[u8]>) -> Reading<'static> {
    Files::default().with(path, content).read(path)
}

fn check_quotes(path: &str, bytes: &[u8], claims: &[Claim]) {
    let text = decode::text(bytes);
    let lines: Vec<&str> = text.split('\n').collect();
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for claim in claims {
        for evidence in claim.evidence.iter().filter(|evidence| evidence.path.as_ref().is_none_or(|p| p == path)) {
            let Some(first) = evidence.line else {
                assert!(evidence.locator.is_some(), "no line and no locator: {claim:?}");
                continue;
            };
            let window = lines.iter().skip(first as usize - 1).take(1 + evidence.quote.matches('\n').count());
            let (window, quote) = (window.copied().collect::<Vec<_>>().join(" "), squeezed(&evidence.quote));
            assert!(!quote.is_empty() && squeezed(&window).contains(&quote), "the quote is not on its line: {claim:?}");
        }
    }
}

/// `team:a OWNS service:b`, or `service:b ATTRIBUTE "gold" name=tier [2025-01-01, ..) observed`.
///
/// The period is left out if it is always, and the grade if it is `stated`.
pub fn line(claim: &Claim) -> String {
    let object = claim.to().map_or_else(|| format!("{:?}", claim.text()), ToString::to_string);
    let mut line = format!("{} {} {object}", claim.from, claim.relation);
    for (name, value) in &claim.details {
        line += &format!(" {name}={value}");
    }
    if claim.valid != Interval::ALWAYS {
        line += &format!(" {:?}", claim.valid).replace("T00:00:00Z", "");
    }
    if claim.grade != Grade::Stated {
        line += &format!(" {}", claim.grade);
    }
    line
}

pub trait Printed {
    /// Every claim as a [`line`].
    fn lines(&self) -> Vec<String>;

    /// Each problem as `LINE: cause`, or the cause alone.
    fn problem_lines(&self) -> Vec<String>;

    /// The lines of one relation, such as `OWNS`.
    fn lines_of(&self, relation: &str) -> Vec<String> {
        let has_it = |line: &String| line.contains(&format!(" {relation} "));
        self.lines().into_iter().filter(has_it).collect()
    }

    /// Fails unless each of these is among the lines.
    #[track_caller]
    fn assert_has(&self, expected: &[&str]) {
        let lines = self.lines();
        let missing: Vec<_> = expected.iter().filter(|wanted| !lines.iter().any(|line| line == *wanted)).collect();
        assert!(missing.is_empty(), "missing {missing:#?}\nfrom\n{}\n{:#?}", lines.join("\n"), self.problem_lines());
    }
}

impl Printed for Reading<'_> {
    fn lines(&self) -> Vec<String> {
        self.claims.iter().map(line).collect()
    }

    fn problem_lines(&self) -> Vec<String> {
        let place = |line: Option<u32>| line.map_or(String::new(), |line| format!("{line}: "));
        self.problems.iter().map(|problem| format!("{}{}", place(problem.line), problem.cause)).collect()
    }
}
