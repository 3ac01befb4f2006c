//! Where a thing is named in prose that no reader linked to it.

use wherefore_schema::text;

/// Names that are also what people say every day.
#[rustfmt::skip]
const EVERYDAY: &[&str] = &[
    "account", "admin", "agent", "alert", "analyt", "api", "app", "auth", "backend", "backup", "base", "bill", "bot",
    "build", "cach", "cart", "catalog", "chat", "check", "checkout", "cli", "client", "cloud", "cluster", "common",
    "config", "consol", "content", "core", "custom", "dashboard", "data", "databas", "db", "deploy", "doc", "docs",
    "email", "engin", "event", "export", "feed", "file", "frontend", "gateway", "home", "ident", "imag", "import",
    "index", "infra", "invoic", "job", "jobs", "log", "login", "mail", "main", "media", "messag", "metric", "mobil",
    "monitor", "network", "notif", "order", "payment", "pipelin", "platform", "portal", "price", "product", "profil",
    "proxi", "queue", "report", "review", "schedul", "search", "secur", "server", "servic", "session", "ship", "shop",
    "site", "status", "storag", "store", "support", "sync", "task", "test", "tool", "ui", "upload", "user", "web",
    "websit", "worker",
];
const KINDS: &[&str] = &["service", "repo", "repository", "team", "project", "component", "system", "pod", "pods"];

/// Whether a name, met in a sentence, can be taken for the thing.
pub(super) fn is_distinctive(name: &str) -> bool {
    match &text::words(name)[..] {
        [word] => word.len() > 2 && !EVERYDAY.contains(&text::stem(word).as_str()),
        words => !words.is_empty(),
    }
}

/// Whether a text names a thing: as a whole name, not a part of a longer one, and for an everyday word only if it
/// is set as code or called a service.
pub(super) fn names(prose: &str, name: &str) -> bool {
    let (wanted, is_distinctive) = (text::words(name), is_distinctive(name));
    let is_joining = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '`');
    let pieces: Vec<(bool, Vec<String>)> = prose
        .split(|c| !is_joining(c))
        .map(|piece| (piece.starts_with('`') && piece.ends_with('`'), text::words(piece)))
        .filter(|(_, words)| !words.is_empty())
        .collect();
    (0..pieces.len()).any(|start| {
        let (mut matched, mut end) = (0, start);
        while let Some((_, words)) = pieces.get(end).filter(|(_, words)| wanted[matched..].starts_with(words)) {
            (matched, end) = (matched + words.len(), end + 1);
        }
        let is_called = || pieces.get(end).is_some_and(|(_, words)| KINDS.contains(&words[0].as_str()));
        matched == wanted.len() && matched > 0 && (is_distinctive || pieces[start].0 || is_called())
    })
}
