//! One request to a provider, tried again where that can help.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use ureq::{
    Agent,
    http::HeaderMap,
    tls::{PemItem, RootCerts, TlsConfig, parse_pem},
};

use super::{Failure, Protocol, Provider, anthropic, shown};

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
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
    let agent = provider.agent.get_or_init(|| agent(provider.is_local)).as_ref().map_err(|cause| &**cause)?;
    let (request, mut attempt) = (request.to_string(), 0);
    let left = || deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
    loop {
        let timeout = left().min(Duration::from_secs(provider.settings.timeout_seconds.min(86_400)));
        let (failure, asked) = match send(provider, agent, &request, timeout) {
            Ok(body) => return Ok(body),
            Err(Miss::Lasting(failure)) => return Err(failure),
            Err(Miss::Passing(failure, asked)) => (failure, asked),
        };
        let pause = asked.unwrap_or(FIRST_PAUSE * (1 << attempt));
        attempt += 1;
        if attempt == ATTEMPTS || pause > LONGEST_PAUSE.min(left()) {
            return Err(failure);
        }
        thread::sleep(pause);
    }
}

fn send(provider: &Provider, agent: &Agent, body: &str, timeout: Duration) -> Result<Value, Miss> {
    let missed = |error: ureq::Error| match error {
        // Asking again would double the wait and the bill.
        ureq::Error::Timeout(_) => Miss::Lasting("did not answer in time".into()),
        ureq::Error::BodyExceedsLimit(_) => Miss::Lasting("sent too long a reply".into()),
        other => Miss::Passing(Failure::Other(format!("could not be reached ({})", shown(&other.to_string()))), None),
    };
    if timeout.is_zero() {
        return Err(missed(ureq::Error::Timeout(ureq::Timeout::Global)));
    }
    let mut request = agent.post(&provider.url).config().timeout_global(Some(timeout)).build();
    if provider.protocol == Protocol::Anthropic {
        request = request.header("anthropic-version", anthropic::VERSION);
    }
    request = match (&provider.key, provider.protocol) {
        (Some(key), Protocol::Anthropic) => request.header("x-api-key", key),
        (Some(key), Protocol::OpenAi) => request.header("authorization", format!("Bearer {key}")),
        (None, _) => request,
    };
    let (head, mut body) = request.content_type("application/json").send(body).map_err(missed)?.into_parts();
    let body = body.with_config().limit(RESPONSE_BYTES).read_to_vec().map_err(missed)?;
    let body = String::from_utf8_lossy(&body);
    match head.status.as_u16() {
        200 => serde_json::from_str(&body).map_err(|_| Miss::Lasting("sent invalid JSON".into())),
        status => {
            let body = provider.key.as_ref().map_or(body.to_string(), |key| body.replace(key, "[key]"));
            Err(refusal(status, &head.headers, &body))
        }
    }
}

fn refusal(status: u16, headers: &HeaderMap, body: &str) -> Miss {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // Gemini puts its error in a list, and Ollama gives a bare string.
    let error = &json.get(0).unwrap_or(&json)["error"];
    let message = error["message"].as_str().or(error.as_str()).map(|message| format!(" ({})", shown(message)));
    let with = |words: &str| Failure::Other(format!("answered {status}{words}"));
    let (failure, body) = (with(&message.unwrap_or_default()), body.to_lowercase());
    match status {
        413 => Miss::Lasting(Failure::TooLarge),
        400 | 429 if TOO_LARGE.iter().any(|words| body.contains(words)) => Miss::Lasting(Failure::TooLarge),
        // These messages quote parts of the key, or name the account, and an answer may be anybody's.
        401 | 403 => Miss::Lasting(with(" (check its key)")),
        429 if body.contains("insufficient_quota") => Miss::Lasting(with(" (its quota is used up)")),
        429 => Miss::Passing(with(" (a rate limit)"), pause(headers)),
        300..400 => Miss::Lasting(with(" (a redirect, which is never followed)")),
        // Groq refuses a sample that made a malformed call; another may not.
        400 if body.contains("tool_use_failed") => Miss::Passing(failure, None),
        408 | 409 | 422 | 498 | 500.. => Miss::Passing(failure, pause(headers)),
        _ => Miss::Lasting(failure),
    }
}

fn pause(headers: &HeaderMap) -> Option<Duration> {
    let seconds = headers.get("retry-after")?.to_str().ok().and_then(|text| text.trim().parse().ok());
    // A date in its place means a long time.
    Some(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX))
}

fn agent(is_local: bool) -> Result<Agent, String> {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds wherever Rust does")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .tls_config(TlsConfig::builder().root_certs(trusted()?).build())
        .user_agent(concat!("wherefore/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(Duration::from_secs(10)));
    // A model on this machine is chosen so that nothing leaves it.
    Ok(if is_local { config.proxy(None) } else { config }.build().into())
}

/// A company's own certificate authority is given as for curl and OpenSSL.
fn trusted() -> Result<RootCerts, String> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let pem = std::fs::read(path).map_err(|error| format!("was not asked: SSL_CERT_FILE can't be read ({error})"))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>()))
}
