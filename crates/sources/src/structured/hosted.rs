//! A repository on a forge, as catalogues and tables name it.

use wherefore_schema::{Evidence, Id, Relation, detail, text};

use crate::{File, Reading};

pub struct Hosted {
    /// `owner/name`.
    repository: String,
    /// Empty for the whole repository.
    pub folder: String,
}

impl Hosted {
    /// `owner/name`, a clone address, or a link to the repository or a folder in it.
    pub fn parse(written: &str) -> Option<Hosted> {
        let written = written.trim().split(['?', '#']).next()?;
        let path = match written.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?.1,
            None if written.contains('@') => written.split_once(':')?.1,
            None if written.contains([':', ' ']) || written.starts_with(['.', '/']) => return None,
            None => written.split_once('/').filter(|(host, _)| host.contains('.')).map_or(written, |cut| cut.1),
        };
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty() && *part != "-").collect();
        let end = (2..parts.len()).find(|at| matches!(parts[*at], "tree" | "blob" | "src")).unwrap_or(parts.len());
        let (repository, inside) = parts.split_at(end);
        let folder = match inside {
            ["blob", _, folder @ .., _] if !path.ends_with('/') => folder,
            [_, _, folder @ ..] => folder,
            _ => &[],
        };
        let repository = repository.join("/").trim_end_matches(".git").to_string();
        (end >= 2 && !text::is_placeholder(&repository)).then(|| Hosted { repository, folder: folder.join("/") })
    }

    pub fn name(&self) -> &str {
        self.repository.rsplit('/').next().unwrap_or_default()
    }

    /// Whether this is the repository that the file is in.
    pub fn is_source(&self, file: &File<'_>) -> bool {
        text::key(self.name()) == text::key(file.source)
    }

    pub fn say_code_of(&self, service: &Id, file: &File<'_>, evidence: Evidence, out: &mut Reading<'_>) {
        let repository = if self.is_source(file) {
            Id::repository(file.source)
        } else {
            let hosted = Id::hosted_repository(&self.repository);
            out.refer(&hosted, &self.repository, &evidence);
            hosted
        };
        let claim = out.link(service, Relation::CodeIn, &repository, evidence);
        if !self.folder.is_empty() {
            claim.with(detail::FOLDER, &self.folder);
        }
    }
}
