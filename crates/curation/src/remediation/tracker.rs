//! Links that open a tracker's form for a new issue, filled in.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use wherefore_schema::{Kind, text};
use wherefore_store::Entity;

use crate::{Error, Result};

/// Servers refuse addresses of more than about 8,000 bytes, and encoding can triple a text.
const LONGEST_BODY: usize = 1_800;
/// Jira's limit for a summary is 255.
const LONGEST_TITLE: usize = 250;

#[derive(Debug, PartialEq)]
pub(super) enum Tracker {
    GitHub { repository: String },
    Jira { site: String, project: u64, issue_type: Option<u64> },
}

impl Tracker {
    pub fn parse(address: &str) -> Result<Tracker> {
        let address = address.trim();
        let (base, query) = address.split_once('?').unwrap_or((address, ""));
        let base = base.trim_end_matches('/');
        let number = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse().ok());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/:._~%!-".contains(c);
        let place = base.strip_prefix("https://").or(base.strip_prefix("http://")).filter(|p| p.chars().all(is_plain));
        let repository = base.trim_end_matches("/new").trim_end_matches("/issues").trim_end_matches(".git");
        match (place, number("pid=")) {
            (Some(_), Some(project)) => {
                let site = base.split("/secure/").next().unwrap_or(base).into();
                Ok(Tracker::Jira { site, project, issue_type: number("issuetype=") })
            }
            (Some(_), None) if repository.split('/').count() == 5 && !repository.contains("/browse/") => {
                Ok(Tracker::GitHub { repository: repository.into() })
            }
            _ => Err(Error::Invalid(format!(
                "{:?} is no tracker; give https://github.com/OWNER/REPO, or for Jira \
                 https://SITE?pid=PROJECT_ID&issuetype=TYPE_ID with both as numbers",
                text::excerpt(address, 200)
            ))),
        }
    }

    /// Other forges have other forms, so only a host with `github` in its name is taken to be one.
    pub fn of_repository(web: &str) -> Option<Tracker> {
        web.split('/').nth(2).filter(|host| host.contains("github")).and_then(|_| Tracker::parse(web).ok())
    }

    pub fn link(&self, title: &str, body: &str, assignees: &[&Entity]) -> String {
        let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let (title, body) = (encoded(text::clip(title, LONGEST_TITLE)), encoded(text::clip(body, LONGEST_BODY)));
        let accounts = |prefix: &'static str| {
            let people = assignees.iter().filter(|assignee| assignee.kind() == Kind::Person);
            people.filter_map(move |person| person.ids().iter().find_map(|id| id.slug().strip_prefix(prefix)))
        };
        match self {
            Tracker::GitHub { repository } => {
                let handles = accounts("@").map(encoded).collect::<Vec<_>>().join(",");
                let assigned = if handles.is_empty() { handles } else { format!("&assignees={handles}") };
                format!("{repository}/issues/new?title={title}&body={body}{assigned}")
            }
            Tracker::Jira { site, project, issue_type } => {
                let issue_type = issue_type.map(|number| format!("&issuetype={number}")).unwrap_or_default();
                let form = "secure/CreateIssueDetails!init.jspa";
                format!("{site}/{form}?pid={project}{issue_type}&summary={title}&description={body}")
            }
        }
    }
}
