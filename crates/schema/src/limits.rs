//! How much is read. Past a limit comes a quick refusal that names it and the setting that raises it.

use serde::{Deserialize, Serialize};

/// The `[limits]` table of `wherefore.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub question_chars: usize,
    /// A document, a YAML file or an upload.
    pub document_bytes: u64,
    /// A table or a JSON export.
    pub export_bytes: u64,
    pub archive_bytes: u64,
    pub archive_entries: u64,
    pub archive_levels: u32,
    /// How many times its own size an archive may unpack to.
    pub archive_ratio: u64,
    /// Levels in YAML, JSON and XML.
    pub nesting: usize,
    /// How many nodes YAML aliases may expand to.
    pub alias_nodes: usize,
    pub request_bytes: usize,
    pub request_seconds: u64,
    pub model_rounds: u32,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            question_chars: 2_000,
            document_bytes: 64 << 20,
            export_bytes: 2 << 30,
            archive_bytes: 50 << 30,
            archive_entries: 2_000_000,
            archive_levels: 3,
            archive_ratio: 200,
            nesting: 128,
            alias_nodes: 1_000_000,
            request_bytes: 1 << 20,
            request_seconds: 30,
            model_rounds: 8,
        }
    }
}

/// The refusal for `what` being over the limit called `setting`.
pub fn exceeded(what: &str, setting: &str, limit: impl std::fmt::Display) -> String {
    format!("{what} is over the limit of {limit}; raise `limits.{setting}` in wherefore.toml")
}
