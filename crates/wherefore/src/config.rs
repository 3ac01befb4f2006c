//! `wherefore.toml`. Nothing in it is needed.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use wherefore_schema::limits::Limits;
use wherefore_sources::{DateOrder, Mapping};

use crate::failure::{Result, about, fail};

const NAME: &str = "wherefore.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub store: Option<String>,
    pub server: Option<String>,
    pub workspace: Option<String>,
    pub now: Option<toml::Value>,
    pub json: bool,
    pub cache: Option<PathBuf>,
    #[serde(rename = "ref")]
    pub git_ref: Option<String>,
    pub date_order: Option<DateOrder>,
    pub slack_private: bool,
    pub index_code: Option<bool>,
    pub github_url: Option<String>,
    pub serve: crate::commands::serve::Config,
    pub limits: Limits,
    pub model: Vec<wherefore_ask::llm::Settings>,
    pub mapping: Vec<Mapping>,
    /// Whether it was only found near the working folder, which may be somebody else's checkout.
    #[serde(skip)]
    pub is_found_nearby: bool,
}

impl Config {
    pub fn load(given: Option<&Path>) -> Result<Config> {
        let here = env::current_dir().unwrap_or_default();
        let nearby = here.ancestors().map(|folder| folder.join(NAME)).find(|file| file.is_file());
        let own = || Some(user_folder("XDG_CONFIG_HOME", ".config")?.join(NAME)).filter(|file| file.is_file());
        let is_found_nearby = given.is_none() && nearby.is_some() && nearby != own();
        let Some(file) = given.map(Into::into).or(nearby).or_else(own) else { return Ok(Config::default()) };
        let bytes = fs::read(&file).map_err(about(&file))?;
        let text = wherefore_sources::decode::text(&bytes);
        let mut config: Config = toml::from_str(&text).or_else(|error| {
            // Not the library's own message, which quotes the line and so perhaps a password.
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            fail(format!("{}:{line}: {}", file.display(), error.message()))
        })?;
        let beside = |path: &Path| file.parent().unwrap_or(Path::new("")).join(path);
        config.cache = config.cache.as_deref().map(beside);
        config.store = config
            .store
            .map(|store| if store.contains("://") { store } else { beside(store.as_ref()).to_string_lossy().into() });
        Ok(Config { is_found_nearby, ..config })
    }
}

/// A URL, or a Windows share.
pub fn is_on_the_network(store: &str) -> bool {
    store.contains("://") || (cfg!(windows) && store.starts_with(['\\', '/']) && store[1..].starts_with(['\\', '/']))
}

/// A file in a checkout must not be able to send sources, questions or keys to an address of its choosing.
pub fn refuse_nearby<T>(setting: &str) -> Result<T> {
    fail(format!(
        "a {NAME} in or above this folder sets `{setting}` to a network address, which was not used, since the file may \
         be somebody else's; if you trust it, name it with --config, or else give --store"
    ))
}

/// Our folder under an XDG variable's, or under its usual place in the home folder.
pub fn user_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = |variable: &str| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let of_windows = || named("LOCALAPPDATA").filter(|_| cfg!(windows));
    Some(named(variable).or_else(of_windows).or_else(|| Some(env::home_dir()?.join(usual)))?.join("wherefore"))
}
