//! Which models there are, from `wherefore.toml` and the environment.

use serde::Deserialize;
use ureq::http::Uri;

use super::{Model, provider::Provider};

const URL: &str = "WHEREFORE_MODEL_URL";
const NAME: &str = "WHEREFORE_MODEL";
const KEY: &str = "WHEREFORE_MODEL_KEY";
const PROTOCOL: &str = "WHEREFORE_MODEL_PROTOCOL";
const FEWEST_TOKENS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    OpenAi,
    Anthropic,
}

/// One `[[model]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// What comes before `/chat/completions` or `/messages`.
    pub url: String,
    pub name: String,
    /// By default Anthropic's for its own host, and OpenAI's for any other.
    pub protocol: Option<Protocol>,
    /// The environment variable that holds this endpoint's key.
    pub key_variable: Option<String>,
    pub timeout_seconds: u64,
    /// The most to send in one request.
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// The tools to offer; none is all.
    pub tools: Vec<String>,
    /// Further fields of each request, such as `reasoning_effort`.
    pub request: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            url: String::new(),
            name: String::new(),
            protocol: None,
            key_variable: None,
            timeout_seconds: 60,
            input_tokens: 16_000,
            output_tokens: 4_000,
            tools: Vec::new(),
            request: serde_json::Map::new(),
        }
    }
}

impl Model {
    /// The environment's model, then the file's. `variable` reads the environment. Nothing is contacted.
    pub fn configured(file: &[Settings], variable: &dyn Fn(&str) -> Option<String>) -> Result<Option<Model>, String> {
        let mut all = file.to_vec();
        if let Some(url) = variable(URL) {
            let name = variable(NAME).ok_or(format!("{URL} is set, so {NAME} must name the model"))?;
            all.insert(0, Settings { url, name, ..Settings::default() });
        }
        let Some(first) = all.first_mut() else {
            return match variable(NAME) {
                Some(_) => Err(format!("{NAME} is set, so {URL} must say where the model is")),
                None => Ok(None),
            };
        };
        first.name = variable(NAME).unwrap_or(first.name.clone());
        if let Some(protocol) = variable(PROTOCOL) {
            let known = serde_json::from_value(protocol.to_lowercase().into());
            first.protocol = Some(known.map_err(|_| format!("{PROTOCOL} is openai or anthropic"))?);
        }
        // Only the first: a fallback is another endpoint, and gets no key but its own.
        if first.key_variable.is_none() && variable(KEY).is_some() {
            first.key_variable = Some(KEY.into());
        }
        let is_taken = |settings: &Settings| settings.key_variable.as_deref() == Some(KEY);
        if variable(URL).is_some() && all[1..].iter().any(|other| is_taken(other) && other.url != all[0].url) {
            return Err(format!("{KEY} is the key for {URL}; give each [[model]] a `key_variable` of its own"));
        }
        let providers = all
            .into_iter()
            .zip(1..)
            .map(|(settings, number)| provider(settings, variable).map_err(|fault| format!("model {number}: {fault}")));
        Ok(Some(Model { providers: providers.collect::<Result<_, _>>()? }))
    }
}

fn provider(settings: Settings, variable: &dyn Fn(&str) -> Option<String>) -> Result<Provider, String> {
    let root = settings.url.trim().trim_end_matches('/');
    // The address is never repeated, since it may hold a secret.
    let uri = root.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let Some((uri, host)) = uri.as_ref().and_then(|uri| Some((uri, uri.host()?))) else {
        return Err("its url must be like http://localhost:11434/v1".into());
    };
    if uri.query().is_some() || uri.authority().is_some_and(|authority| authority.as_str().contains('@')) {
        return Err(format!("its url can't hold a password or a query; a key goes in {KEY} or `key_variable`"));
    }
    if settings.name.trim().is_empty() {
        return Err("it needs a `name`".into());
    }
    if settings.input_tokens < FEWEST_TOKENS || settings.output_tokens == 0 || settings.timeout_seconds == 0 {
        return Err(format!("`input_tokens` is at least {FEWEST_TOKENS}, `output_tokens` and `timeout_seconds` 1"));
    }
    if let Some(own) =
        ["model", "messages", "system", "tools", "stream"].into_iter().find(|name| settings.request.contains_key(*name))
    {
        return Err(format!("its `request` can't set `{own}`"));
    }
    for tool in &settings.tools {
        wherefore_tools::tool(tool).map_err(|error| error.to_string())?;
    }
    let key = match &settings.key_variable {
        // Not named: it may be the key itself, pasted in the wrong place.
        Some(name) => Some(variable(name).ok_or("the variable that its `key_variable` names is not set")?),
        None => None,
    };
    let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
        return Err("its key holds spaces or characters that no key has".into());
    }
    let usual = if host == "api.anthropic.com" { Protocol::Anthropic } else { Protocol::OpenAi };
    let protocol = settings.protocol.unwrap_or(usual);
    let path = if protocol == Protocol::Anthropic { "/messages" } else { "/chat/completions" };
    let version = if uri.path() == "/" { "/v1" } else { "" };
    let url = format!("{}{version}{path}", root.strip_suffix(path).unwrap_or(root));
    let is_local = host == "localhost"
        || host.trim_matches(['[', ']']).parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
    Ok(Provider::new(settings, protocol, url, key, is_local))
}
