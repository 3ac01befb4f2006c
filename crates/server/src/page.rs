//! The web page's files, which are compiled in.

use std::{io::Write, sync::OnceLock};

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};

use crate::keys;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

/// Sent with every response: nothing runs or loads that is not one of these files.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// What is worked out for a file when it is first asked for.
struct Prepared {
    tag: String,
    /// `None` if it would be no smaller.
    gzipped: Option<Vec<u8>>,
}

static PREPARED: [OnceLock<Prepared>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

pub fn file(path: &str, request: &HeaderMap) -> Option<Response> {
    let path = if path == "/" { "/index.html" } else { path };
    let index = FILES.iter().position(|(name, _)| *name == path)?;
    let bytes = FILES[index].1;
    let Prepared { tag, gzipped } = PREPARED[index].get_or_init(|| prepare(bytes));
    let lists = |name, item: &str| {
        let lines = request.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
        lines.flat_map(|line| line.split(',')).any(|listed| listed.trim() == item)
    };
    let headers = [
        (header::CONTENT_TYPE, media_type(path)),
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
        (header::ETAG, tag),
    ];
    Some(match gzipped {
        _ if lists(header::IF_NONE_MATCH, tag) => (StatusCode::NOT_MODIFIED, headers).into_response(),
        Some(gzipped) if lists(header::ACCEPT_ENCODING, "gzip") => {
            (headers, [(header::CONTENT_ENCODING, "gzip")], gzipped.as_slice()).into_response()
        }
        _ => (headers, bytes).into_response(),
    })
}

fn prepare(bytes: &[u8]) -> Prepared {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let gzipped = encoder.write_all(bytes).and_then(|()| encoder.finish()).ok();
    Prepared {
        tag: format!("W/\"{}\"", &keys::sha256(bytes)[..16]),
        gzipped: gzipped.filter(|gzipped| gzipped.len() < bytes.len()),
    }
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
