//! GitHub's REST API: one request at a time, with its redirects, pages and rate limits.

use std::{
    cell::RefCell,
    fmt, thread,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use ureq::{
    Agent,
    http::HeaderMap,
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};
use wherefore_schema::Time;

use super::address::Endpoint;

const ATTEMPTS: u32 = 3;
const REDIRECTS: usize = 5;
/// A rate limit that lifts later than this is left to the next sync.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const RESPONSE_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug)]
pub enum Failure {
    /// GitHub said no to this request.
    Refused(u16, String),
    /// This request failed, and others may work.
    Failed(String),
    /// No more requests are made in this sync: a rate limit, or no connection.
    Halted(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Refused(status, message) => write!(f, "GitHub answered {status} ({message})"),
            Failure::Failed(cause) | Failure::Halted(cause) => f.write_str(cause),
        }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Failure {
        Failure::Failed(cause)
    }
}

pub struct Page {
    /// Null if nothing has changed since the `ETag` that was sent.
    pub body: Value,
    pub next: Option<String>,
    pub etag: Option<String>,
}

impl Page {
    pub fn items(&self) -> Result<&[Value], Failure> {
        self.body.as_array().map(Vec::as_slice).ok_or_else(|| Failure::Failed("GitHub's answer is not a list".into()))
    }
}

struct Response {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Response {
    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    fn message(&self) -> String {
        let body: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        body["message"].as_str().unwrap_or("no reason given").into()
    }

    /// How long GitHub asks us to stay away, if this is a rate limit.
    fn wait(&self, now: Time, attempt: u32) -> Option<Duration> {
        let number = |name: &str| self.header(name)?.trim().parse::<i64>().ok();
        let seconds = match (self.status, number("retry-after"), number("x-ratelimit-remaining")) {
            (403 | 429, Some(seconds), _) => seconds,
            (403 | 429, _, Some(0)) => number("x-ratelimit-reset").map_or(60, |at| at.saturating_sub(now.0 - 1)),
            (403, ..) if !self.message().to_lowercase().contains("rate limit") => return None,
            (403 | 429, ..) => 60 << attempt,
            _ => return None,
        };
        Some(Duration::from_secs(seconds.clamp(0, 86_400).unsigned_abs()))
    }
}

pub struct Api<'a> {
    pub endpoint: &'a Endpoint,
    agent: Agent,
    progress: &'a dyn Fn(&str),
    halted: RefCell<Option<String>>,
}

impl<'a> Api<'a> {
    pub fn new(endpoint: &'a Endpoint, progress: &'a dyn Fn(&str)) -> Result<Api<'a>, String> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .tls_config(tls()?)
            .user_agent(concat!("wherefore/", env!("CARGO_PKG_VERSION")))
            .accept("application/vnd.github+json")
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_global(Some(Duration::from_secs(120)));
        Ok(Api { endpoint, agent: config.build().into(), progress, halted: RefCell::default() })
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.endpoint.api)
    }

    /// Why no more requests are made, if so.
    pub fn halted(&self) -> Option<String> {
        self.halted.borrow().clone()
    }

    /// Every item of a list.
    pub fn all(&self, path: &str) -> Result<Vec<Value>, Failure> {
        let (mut items, mut next) = (Vec::new(), Some(self.url(&format!("{path}?per_page=100"))));
        while let Some(url) = next {
            let page = self.get(&url, None)?;
            items.extend_from_slice(page.items()?);
            next = page.next;
        }
        Ok(items)
    }

    pub fn get(&self, url: &str, etag: Option<&str>) -> Result<Page, Failure> {
        let mut url = url.to_owned();
        for _ in 0..REDIRECTS {
            let response = self.persist(&url, etag)?;
            let body = match (response.status, response.header("location")) {
                (301 | 302 | 303 | 307 | 308, Some(location)) => {
                    url = self.endpoint.absolute(location);
                    continue;
                }
                (304, _) => Value::Null,
                (200, _) => serde_json::from_slice(&response.body).map_err(|_| {
                    format!("{} did not answer in JSON; is it the root of GitHub's API?", self.endpoint.api)
                })?,
                (status, _) => {
                    let refusal = Failure::Refused(status, self.endpoint.without_token(&response.message()));
                    return Err(if status >= 500 { Failure::Failed(refusal.to_string()) } else { refusal });
                }
            };
            let next = response.header("link").and_then(next_link).map(|next| self.endpoint.absolute(next));
            let (next, etag) = (next.filter(|next| *next != url), response.header("etag").map(Into::into));
            return Ok(Page { body, next, etag });
        }
        Err(Failure::Failed(format!("GitHub redirected more than {REDIRECTS} times")))
    }

    /// Sends a request until it is answered, as often and as soon as GitHub allows.
    fn persist(&self, url: &str, etag: Option<&str>) -> Result<Response, Failure> {
        if let Some(cause) = self.halted() {
            return Err(Failure::Halted(cause));
        }
        if !self.endpoint.is_api(url) {
            let url = self.endpoint.without_token(url);
            return Err(Failure::Failed(format!("GitHub pointed to another host, which is not followed: {url}")));
        }
        let mut attempt = 0;
        let cause = loop {
            let is_last = attempt + 1 == ATTEMPTS;
            let (sent, now) = (self.send(url, etag), now());
            let limit = sent.as_ref().ok().and_then(|response| response.wait(now, attempt));
            match (sent, limit) {
                (_, Some(wait)) if is_last || wait > LONGEST_WAIT => {
                    let advice = if self.endpoint.token.is_some() { "" } else { " (GITHUB_TOKEN raises it)" };
                    break format!(
                        "GitHub's rate limit is used up until {}{advice}",
                        Time(now.0 + wait.as_secs() as i64)
                    );
                }
                (_, Some(wait)) => {
                    (self.progress)(&format!("waiting {} s for GitHub's rate limit", wait.as_secs()));
                    thread::sleep(wait);
                }
                (Ok(response), _) if response.status < 500 || is_last => return Ok(response),
                (Err(error), _) if is_last => {
                    let error = self.endpoint.without_token(&error.to_string());
                    let advice = if error.contains("UnknownIssuer") {
                        "; set SSL_CERT_FILE to a PEM file that holds its issuer"
                    } else {
                        ""
                    };
                    break format!("the connection to {} failed ({error}{advice})", self.endpoint.api);
                }
                _ => thread::sleep(Duration::from_millis(200 << (2 * attempt))),
            }
            attempt += 1;
        };
        self.halted.replace(Some(cause.clone()));
        Err(Failure::Halted(cause))
    }

    fn send(&self, url: &str, etag: Option<&str>) -> Result<Response, ureq::Error> {
        let mut request = self.agent.get(url).header("x-github-api-version", "2022-11-28");
        if let Some(token) = &self.endpoint.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if let Some(etag) = etag {
            request = request.header("if-none-match", etag);
        }
        let (head, mut body) = request.call()?.into_parts();
        let body = body.with_config().limit(RESPONSE_BYTES).read_to_vec()?;
        Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
    }
}

/// How every HTTPS client of ours trusts servers.
pub fn tls() -> Result<TlsConfig, String> {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds wherever Rust does")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Ok(TlsConfig::builder().root_certs(trusted()?).build())
}

/// A company's own certificate authority is given as for curl and OpenSSL.
fn trusted() -> Result<RootCerts, String> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let pem =
        std::fs::read(&path).map_err(|error| format!("SSL_CERT_FILE ({}) can't be read: {error}", path.display()))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}

/// Rate limits run on the real clock, whatever `--now` says.
fn now() -> Time {
    Time(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64))
}

fn next_link(header: &str) -> Option<&str> {
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.contains(r#"rel="next""#)).map(|(url, _)| url)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(status: u16, headers: &[(&'static str, &str)], message: &str, attempt: u32) -> Option<u64> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let body = serde_json::json!({ "message": message }).to_string().into();
        Response { status, headers, body }.wait(Time(1_000), attempt).map(|wait| wait.as_secs())
    }

    #[test]
    fn waits_are_those_that_github_asks_for() {
        let used_up = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "1030")];
        assert_eq!(wait(403, &used_up, "", 0), Some(31));
        assert_eq!(wait(429, &[("retry-after", "7"), used_up[0], used_up[1]], "", 0), Some(7));
        assert_eq!(wait(403, &[], "You have exceeded a secondary rate limit", 0), Some(60));
        assert_eq!(wait(429, &[], "", 1), Some(120));
        assert_eq!(wait(403, &[("x-ratelimit-remaining", "12")], "Resource not accessible", 0), None);
        assert_eq!(wait(200, &used_up, "", 0), None);
    }
}
