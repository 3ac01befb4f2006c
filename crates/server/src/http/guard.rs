//! What happens around every route: the Host and Origin checks, protective headers, the log and the metrics.

use std::{net::IpAddr, sync::Arc, time::Instant};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{Answered, secret};
use crate::{Code, Error, Result, api, app::App, keys, log, page};

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", page::POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn around(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (started, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let secret = secret(request.headers());
    let mut response = match check(&app, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => error.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    let route = response.extensions().get::<Answered>().map_or("none", |answered| answered.0);
    let (status, took) = (response.status(), started.elapsed());
    app.metrics.count(route, status.as_u16(), took);
    if !(status.is_success() && [api::LIVENESS, api::READINESS].contains(&route)) {
        // Neither the query nor the body: what people ask is their own business.
        let error = response.extensions().get::<Error>();
        log::outcome!(
            ERROR if status.is_server_error(),
            event = "request",
            method = method.as_str(),
            path = wherefore_schema::text::clip(uri.path(), 300),
            route,
            status = status.as_u16(),
            ms = took.as_micros() as f64 / 1000.0,
            key = secret.as_deref().and_then(keys::id_of),
            error.json = error.map(|error| tracing::field::display(serde_json::json!(error.code))),
            cause = error.and_then(|error| error.cause.as_deref()),
        );
    }
    response
}

/// Another site's page must not reach the server, whether under its own name or under ours.
fn check(app: &App, headers: &HeaderMap) -> Result<()> {
    let is_listed = |name: &str| app.settings.hosts.iter().any(|host| host.eq_ignore_ascii_case(name));
    let mut hosts = headers.get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next().and_then(|host| authority(host.as_bytes())), hosts.next()) else {
        return Err(Code::BadRequest.says("a request needs one Host header"));
    };
    let name = host.host();
    // An address, unlike a name, can't be made to point here by somebody else.
    let is_own = |address: IpAddr| address.is_loopback() || !app.is_loopback;
    let is_address = name.trim_matches(['[', ']']).parse().is_ok_and(is_own);
    if !(is_address || name.eq_ignore_ascii_case("localhost") || is_listed(name)) {
        return Err(Code::Forbidden.says(format!("this server is not called {name}; if it is, give it --allow-host")));
    }
    let is_ours = |origin: &HeaderValue| {
        let bytes = origin.as_bytes();
        let origin = bytes.strip_prefix(b"http://").or(bytes.strip_prefix(b"https://")).and_then(authority);
        // A proxy may have put its own target in Host.
        origin.is_some_and(|origin| origin == host || (origin.port().is_none() && is_listed(origin.host())))
    };
    match headers.get_all(header::ORIGIN).iter().all(is_ours) {
        true => Ok(()),
        false => Err(Code::Forbidden.says("the request's Origin is another site; only this server's page may call it")),
    }
}

fn authority(bytes: &[u8]) -> Option<Authority> {
    Authority::try_from(bytes).ok().filter(|_| !bytes.contains(&b'@'))
}
