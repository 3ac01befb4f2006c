//! One request to a provider, tried again where that can help.

use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::Request;
use wherefore_connectors::http::{Backoff, Client, Error, Response};

use super::{Failure, Protocol, Provider, Quirk, anthropic, shown};

/// Somebody is waiting. A limit that lifts later is left to the next model.
const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const RESPONSE_BYTES: u64 = 4 << 20;
/// How OpenAI, Anthropic, llama.cpp and Gemini say so without a 413.
const TOO_LARGE: &[&str] = &[
    "context_length_exceeded",
    "maximum context length",
    "request too large",
    "prompt is too long",
    "exceed_context_size",
    "exceeds the maximum number of tokens",
];

enum Miss {
    Lasting(Failure),
    /// With the pause that the provider asks for.
    Passing(Failure, Option<Duration>),
}

pub(super) fn post(provider: &Provider, request: &Value, deadline: Option<Instant>) -> Result<Value, Failure> {
    let client = provider.client.get_or_init(if provider.is_local { Client::direct } else { Client::new });
    let client = client.as_ref().map_err(|error| Failure::Other(format!("was not asked: {error}")))?;
    let (request, mut backoff) = (request.to_string(), Backoff::default());
    let left = || deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
    loop {
        let timeout = left().min(Duration::from_secs(provider.settings.timeout_seconds.min(86_400)));
        match send(provider, client, &request, timeout) {
            Ok(body) => return Ok(body),
            Err(Miss::Passing(_, asked)) if backoff.wait(asked, LONGEST_PAUSE.min(left())) => {}
            Err(Miss::Lasting(failure) | Miss::Passing(failure, _)) => return Err(failure),
        }
    }
}

fn send(provider: &Provider, client: &Client, body: &str, timeout: Duration) -> Result<Value, Miss> {
    let mut request = Request::post(&provider.url).header("content-type", "application/json");
    if provider.protocol == Protocol::Anthropic {
        request = request.header("anthropic-version", anthropic::VERSION);
    }
    request = match (&provider.key, provider.protocol) {
        (Some(key), Protocol::Anthropic) => request.header("x-api-key", key),
        (Some(key), Protocol::OpenAi) => request.header("authorization", format!("Bearer {key}")),
        (None, _) => request,
    };
    let response = client.send(request.body(body), timeout, RESPONSE_BYTES).map_err(|error| match error {
        // Asking again would double the wait and the bill.
        Error::TimedOut => Miss::Lasting("did not answer in time".into()),
        Error::TooLong { .. } => Miss::Lasting("sent too long a reply".into()),
        other => Miss::Passing(Failure::Other(format!("could not be reached ({})", shown(&other.to_string()))), None),
    })?;
    let body = String::from_utf8_lossy(&response.body);
    match response.status {
        200 => serde_json::from_str(&body).map_err(|_| Miss::Lasting("sent invalid JSON".into())),
        _ => Err(refusal(&response, &provider.key.as_ref().map_or(body.to_string(), |key| body.replace(key, "[key]")))),
    }
}

fn refusal(response: &Response, body: &str) -> Miss {
    let status = response.status;
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // Gemini puts its error in a list, and Ollama gives a bare string.
    let error = &json.get(0).unwrap_or(&json)["error"];
    let message = error["message"].as_str().or(error.as_str()).map(|message| format!(" ({})", shown(message)));
    let with = |words: &str| Failure::Other(format!("answered {status}{words}"));
    let (failure, body) = (with(&message.unwrap_or_default()), body.to_lowercase());
    match status {
        413 => Miss::Lasting(Failure::TooLarge),
        400 | 429 if TOO_LARGE.iter().any(|words| body.contains(words)) => Miss::Lasting(Failure::TooLarge),
        400 if body.contains("max_completion_tokens") => {
            Miss::Lasting(Failure::Wants(Quirk::CompletionTokens, failure.to_string()))
        }
        400 if body.contains("reasoning_effort") => {
            Miss::Lasting(Failure::Wants(Quirk::NoReasoning, failure.to_string()))
        }
        // These messages quote parts of the key, or name the account, and an answer may be anybody's.
        401 | 403 => Miss::Lasting(with(" (check its key)")),
        429 if body.contains("insufficient_quota") => Miss::Lasting(with(" (its quota is used up)")),
        429 => Miss::Passing(with(" (a rate limit)"), response.retry_after()),
        300..400 => Miss::Lasting(with(" (a redirect, which is never followed)")),
        // Groq refuses a sample that made a malformed call; another may not.
        400 if body.contains("tool_use_failed") => Miss::Passing(failure, None),
        408 | 409 | 422 | 498 | 500.. => Miss::Passing(failure, response.retry_after()),
        _ => Miss::Lasting(failure),
    }
}
