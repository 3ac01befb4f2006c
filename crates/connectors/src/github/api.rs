//! GitHub's REST API: one request at a time, with its redirects, pages and rate limits.

use std::{
    cell::RefCell,
    thread,
    time::{Duration, SystemTime},
};

use serde_json::Value;
use ureq::http::Request;
use wherefore_schema::Time;

use super::Endpoint;
use crate::{
    cache,
    http::{self, Backoff, Client, Response},
};

const REDIRECTS: usize = 5;
/// A rate limit that lifts later than this is left to the next sync.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const TIMEOUT: Duration = Duration::from_secs(120);
const RESPONSE_BYTES: u64 = 256 << 20;

/// Why one request came to nothing. Unless it is a halt, others may work.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("GitHub answered {status} ({message})")]
    Refused { status: u16, message: String },
    #[error("GitHub answered {status} ({message})")]
    Broken { status: u16, message: String },
    /// A link that an earlier sync saved was refused.
    #[error(transparent)]
    Stale(Box<Failure>),
    #[error("{api} did not answer as GitHub does; is it the root of GitHub's API?")]
    Foreign { api: String },
    #[error("GitHub's answer is not a list")]
    NoList,
    #[error("GitHub redirected more than {REDIRECTS} times")]
    Circling,
    #[error("GitHub pointed to another host, which is not followed: {url}")]
    Elsewhere { url: String },
    #[error(transparent)]
    Cache(#[from] cache::Error),
    #[error(transparent)]
    Halted(Halt),
}

/// Why no more requests are made in this sync.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    #[error("GitHub's rate limit is used up until {until}{}", if *has_token { "" } else { " (GITHUB_TOKEN raises it)" })]
    RateLimit { until: Time, has_token: bool },
    #[error("the connection to {api} failed ({cause})")]
    NoConnection { api: String, cause: String },
}

pub struct Page {
    /// Null if nothing has changed since the `ETag` that was sent.
    pub body: Value,
    pub next: Option<String>,
    pub etag: Option<String>,
}

impl Page {
    pub fn items(&self) -> Result<&[Value], Failure> {
        self.body.as_array().map(Vec::as_slice).ok_or(Failure::NoList)
    }
}

fn message(response: &Response) -> String {
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    body["message"].as_str().unwrap_or("no reason given").into()
}

/// How long GitHub asks us to stay away, if this is a rate limit.
fn rate_limit(response: &Response, now: Time, attempt: u32) -> Option<Duration> {
    let number = |name: &str| response.header(name)?.trim().parse::<i64>().ok();
    let seconds = match (response.status, number("retry-after"), number("x-ratelimit-remaining")) {
        (403 | 429, Some(seconds), _) => seconds,
        (403 | 429, _, Some(0)) => number("x-ratelimit-reset").map_or(60, |at| at.saturating_sub(now.0 - 1)),
        (403, ..) if !message(response).to_lowercase().contains("rate limit") => return None,
        (403 | 429, ..) => 60 << attempt,
        _ => return None,
    };
    Some(Duration::from_secs(seconds.clamp(0, 86_400).unsigned_abs()))
}

pub struct Api<'a> {
    pub endpoint: &'a Endpoint,
    client: Client,
    progress: &'a dyn Fn(&str),
    halted: RefCell<Option<Halt>>,
}

impl<'a> Api<'a> {
    pub fn new(endpoint: &'a Endpoint, progress: &'a dyn Fn(&str)) -> Result<Api<'a>, http::Error> {
        Ok(Api { endpoint, client: Client::new()?, progress, halted: RefCell::default() })
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.endpoint.api)
    }

    /// Why no more requests are made, if so.
    pub fn halted(&self) -> Option<Halt> {
        self.halted.borrow().clone()
    }

    /// Every item of a list.
    pub fn all(&self, path: &str) -> Result<Vec<Value>, Failure> {
        let mark = if path.contains('?') { '&' } else { '?' };
        let (mut items, mut next) = (Vec::new(), Some(self.url(&format!("{path}{mark}per_page=100"))));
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
                (200, _) => serde_json::from_slice(&response.body)
                    .map_err(|_| Failure::Foreign { api: self.endpoint.api.clone() })?,
                (status, _) => {
                    let message = self.endpoint.without_token(&message(&response));
                    return Err(if status >= 500 {
                        Failure::Broken { status, message }
                    } else {
                        Failure::Refused { status, message }
                    });
                }
            };
            let next = response.header("link").and_then(next_link).map(|next| self.endpoint.absolute(next));
            let (next, etag) = (next.filter(|next| *next != url), response.header("etag").map(Into::into));
            return Ok(Page { body, next, etag });
        }
        Err(Failure::Circling)
    }

    /// Sends a request until it is answered, as often and as soon as GitHub allows.
    fn persist(&self, url: &str, etag: Option<&str>) -> Result<Response, Failure> {
        if let Some(cause) = self.halted() {
            return Err(Failure::Halted(cause));
        }
        if !self.endpoint.is_api(url) {
            return Err(Failure::Elsewhere { url: self.endpoint.without_token(url) });
        }
        let mut backoff = Backoff::default();
        let halt = loop {
            let (sent, now) = (self.send(url, etag), clock());
            let limit = sent.as_ref().ok().and_then(|response| rate_limit(response, now, backoff.failed));
            match (sent, limit, backoff.next(limit, LONGEST_WAIT)) {
                (Ok(response), None, pause) if response.status < 500 || pause.is_none() => return Ok(response),
                (_, Some(_), Some(pause)) => {
                    (self.progress)(&format!("waiting {} s for GitHub's rate limit", pause.as_secs()));
                    thread::sleep(pause);
                }
                (_, None, Some(pause)) => thread::sleep(pause),
                (Err(error), ..) => {
                    let cause = self.endpoint.without_token(&error.to_string());
                    break Halt::NoConnection { api: self.endpoint.api.clone(), cause };
                }
                (Ok(_), wait, None) => {
                    let until = Time(now.0 + wait.unwrap_or_default().as_secs() as i64);
                    break Halt::RateLimit { until, has_token: self.endpoint.token.is_some() };
                }
            }
        };
        self.halted.replace(Some(halt.clone()));
        Err(Failure::Halted(halt))
    }

    fn send(&self, url: &str, etag: Option<&str>) -> Result<Response, http::Error> {
        let mut request = Request::get(url)
            .header("accept", "application/vnd.github+json")
            .header("x-github-api-version", "2022-11-28");
        if let Some(token) = &self.endpoint.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if let Some(etag) = etag {
            request = request.header("if-none-match", etag);
        }
        self.client.send(request.body(()), TIMEOUT, RESPONSE_BYTES)
    }
}

/// Rate limits and sweeps run on the real clock, whatever `--now` says.
pub fn clock() -> Time {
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
        rate_limit(&Response { status, headers, body }, Time(1_000), attempt).map(|wait| wait.as_secs())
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
