//! The web page's files, which are compiled in.

use std::{
    collections::BTreeMap,
    io::Write,
    sync::{LazyLock, OnceLock},
};

use axum::{
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};

#[derive(rust_embed::Embed)]
#[folder = "../../web/dist"]
struct Files;

/// Sent with every response: nothing runs or loads that is not one of these files.
pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// Each file is compressed when it is first asked for.
static GZIPPED: LazyLock<BTreeMap<String, OnceLock<Option<Vec<u8>>>>> =
    LazyLock::new(|| Files::iter().map(|path| (path.into(), OnceLock::new())).collect());

pub fn file(path: &str, request: &HeaderMap) -> Option<Response> {
    let path = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let file = Files::get(path)?;
    let gzipped = GZIPPED.get(path)?.get_or_init(|| gzip(&file.data));
    let tag = &format!("W/\"{:x}\"", u64::from_be_bytes(*file.metadata.sha256_hash().first_chunk()?));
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
        _ => (headers, file.data).into_response(),
    })
}

/// `None` if it would be no smaller.
fn gzip(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).ok().filter(|gzipped| gzipped.len() < bytes.len())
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
