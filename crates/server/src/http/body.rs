//! Reading a body within its limits of size and time.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_stream::StreamExt;
use wherefore_schema::limits;

use crate::{Code, Error, Result, Settings};

/// How long a caller may send nothing in the middle of a request.
const SILENCE: Duration = Duration::from_secs(10);
/// An upload has this many times a request's time to arrive.
const UPLOAD_TIMES: u32 = 10;

pub async fn of_request(settings: &Settings, body: Body) -> Result<Bytes> {
    read(body, settings.limits().request_bytes as u64, "request_bytes", settings.request_time()).await
}

pub async fn of_upload(settings: &Settings, body: Body) -> Result<Bytes> {
    read(body, settings.limits().document_bytes, "document_bytes", settings.request_time() * UPLOAD_TIMES).await
}

async fn read(body: Body, most: u64, setting: &str, time: Duration) -> Result<Bytes> {
    let too_large = || Code::TooLarge.says(limits::exceeded("the body", setting, format_args!("{most} bytes")));
    let too_slow = |_| Code::TooSlow.says("the body came too slowly; see `limits.request_seconds` in wherefore.toml");
    if body.size_hint().lower() > most {
        return Err(discard(body, too_large()).await);
    }
    let (mut chunks, mut bytes, deadline) = (body.into_data_stream(), Vec::new(), Instant::now() + time);
    while let Some(chunk) = timeout_at(deadline.min(Instant::now() + SILENCE), chunks.next()).await.map_err(too_slow)? {
        bytes.extend(chunk.map_err(|_| Code::BadRequest.says("the body was cut off"))?);
        if bytes.len() as u64 > most {
            return Err(discard(Body::from_stream(chunks), too_large()).await);
        }
    }
    Ok(bytes.into())
}

/// Lets a refused body go by for a moment: a client that is cut off while it writes never reads why.
pub async fn discard(body: Body, error: Error) -> Error {
    let mut chunks = body.into_data_stream();
    _ = timeout(Duration::from_secs(1), async { while let Some(Ok(_)) = chunks.next().await {} }).await;
    error
}
