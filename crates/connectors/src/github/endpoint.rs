//! Which GitHub is meant, and where its token may go.

use std::fmt;

use super::Error;
use crate::address::Address;

/// How to reach GitHub.
#[derive(Clone, Default)]
pub struct Access {
    /// The root of the REST API; `https://api.github.com` unless given.
    pub github_url: Option<String>,
    /// Sent to that API and to its git host, and nowhere else.
    pub github_token: Option<String>,
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("github_url", &self.github_url).finish_non_exhaustive()
    }
}

/// One GitHub: its API, its git host, and the token for both.
pub struct Endpoint {
    /// With no `/` at the end.
    pub api: String,
    pub host: String,
    api_origin: String,
    pub git_origin: String,
    pub token: Option<String>,
}

impl Endpoint {
    const PUBLIC: &str = "https://api.github.com";

    pub fn new(access: &Access) -> Result<Endpoint, Error> {
        let given = |text: &Option<String>| text.as_deref().map(str::trim).filter(|t| !t.is_empty()).map(String::from);
        let api = match given(&access.github_url).as_deref().map(|url| url.trim_end_matches('/')) {
            None | Some("https://github.com") => Endpoint::PUBLIC.to_owned(),
            Some(url) => url.to_owned(),
        };
        let address = Address::parse(&api).filter(|address| address.is_web() && address.user.is_empty());
        let address = address.ok_or(Error::BadUrl)?;
        let token = given(&access.github_token);
        if token.as_ref().is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::BadToken);
        }
        // GitHub's own clouds serve the API from `api.HOST`, and Enterprise Server from `HOST/api/v3`.
        let is_cloud = address.host == "api.github.com" || address.host.ends_with(".ghe.com");
        let host = address.host.strip_prefix("api.").filter(|_| is_cloud).unwrap_or(&address.host).to_owned();
        let (api_origin, git_origin) = (address.origin(), format!("{}://{host}", address.scheme));
        Ok(Endpoint { api, host, api_origin, git_origin, token })
    }

    pub fn is_api(&self, url: &str) -> bool {
        Address::parse(url).is_some_and(|address| address.user.is_empty() && address.origin() == self.api_origin)
    }

    /// A `Location` or `Link`, which may leave out the host.
    pub fn absolute(&self, url: &str) -> String {
        if url.starts_with('/') { format!("{}{url}", self.api_origin) } else { url.into() }
    }

    /// What a server or git said, fit to be shown.
    pub fn without_token(&self, said: &str) -> String {
        let said = self.token.as_ref().map_or_else(|| said.into(), |token| said.replace(token, "[token]"));
        wherefore_schema::text::excerpt(&said, 300)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_git_host_follows_from_the_api() {
        for (given, git) in [
            (None, "https://github.com"),
            (Some("https://github.com/"), "https://github.com"),
            (Some("https://api.acme.ghe.com"), "https://acme.ghe.com"),
            (Some("https://Git.Example.com:443/api/v3/"), "https://git.example.com"),
            (Some("https://api.example.com/api/v3"), "https://api.example.com"),
        ] {
            let access = Access { github_url: given.map(Into::into), github_token: None };
            assert_eq!(Endpoint::new(&access).unwrap().git_origin, git);
        }
    }

    #[test]
    fn only_the_same_scheme_host_and_port_are_the_api() {
        let endpoint = Endpoint::new(&Access::default()).unwrap();
        assert!(endpoint.is_api("https://API.github.com:443/repositories/1/issues?page=2"));
        for other in [
            "http://api.github.com/x",
            "https://api.github.com:8443/x",
            "https://api.github.com.example.com/x",
            "https://api.github.com@example.com/x",
            "https://example.com\\@api.github.com/x",
            "https://example.com#@api.github.com/x",
        ] {
            assert!(!endpoint.is_api(other), "{other}");
        }
    }
}
