//! A package's place in git, in the spellings of Terraform, npm, pip, Go and kustomize.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GitAddress {
    /// `owner/name`, in lower case.
    pub repository: String,
    pub folder: String,
    /// A tag, branch or commit.
    pub reference: Option<String>,
}

impl GitAddress {
    pub fn parse(written: &str) -> Option<GitAddress> {
        let written = written.trim().trim_start_matches("git::").trim_start_matches("git+");
        let (address, query) = written.split_once(['?', '#']).unwrap_or((written, ""));
        let is_git = ["git", "bitbucket", "ssh://"].iter().any(|mark| address.contains(mark));
        let path = match (address.split_once("://"), address.split_once(':')) {
            _ if !is_git => return None,
            (Some((_, rest)), _) => {
                let (host, path) = rest.split_once('/')?;
                // `ssh://git@host:owner/name` is a slip that tools accept.
                let owner = host.rsplit('@').next()?.split_once(':').map(|cut| cut.1);
                let owner = owner.filter(|owner| owner.parse::<u16>().is_err());
                owner.map_or(path, |owner| &rest[host.len() - owner.len()..])
            }
            (None, Some((_, path))) => path,
            (None, None) => address.split_once('/').filter(|(host, _)| host.trim_matches('.').contains('.'))?.1,
        };
        let (path, at) = path.split_once('@').map_or((path, None), |(path, at)| (path, Some(at)));
        let (repository, folder) = path.split_once("//").or(path.split_once(".git/")).unwrap_or((path, ""));
        let mut parts: Vec<&str> = repository.split('/').filter(|part| !matches!(*part, "" | "_git")).collect();
        let inside = if address.contains("github") && parts.len() > 2 { parts.split_off(2) } else { Vec::new() };
        let asked = query.split('&').find_map(|pair| match pair.split_once('=') {
            Some((key, value)) => matches!(key, "ref" | "version" | "tag" | "branch" | "commit").then_some(value),
            None => Some(pair.trim_start_matches("semver:")),
        });
        let is_plain = parts.len() >= 2 && !repository.contains(['$', '{', ' ']);
        is_plain.then(|| GitAddress {
            repository: parts.join("/").trim_end_matches(".git").to_lowercase(),
            folder: if folder.is_empty() { inside.join("/") } else { folder.trim_matches('/').into() },
            reference: at.or(asked).filter(|reference| !reference.is_empty()).map(Into::into),
        })
    }

    /// What to call a package that has no name but its place.
    pub fn name(&self) -> String {
        match self.folder.as_str() {
            "" => self.repository.clone(),
            folder => format!("{}//{folder}", self.repository),
        }
    }
}
