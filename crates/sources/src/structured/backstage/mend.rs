//! The commonest slip in a catalogue is an unquoted description or annotation. It need not cost the entity.

use std::borrow::Cow;

use crate::{
    Reading,
    structured::{TextFile, text_file},
    yaml::{self, Node},
};

const MOST_ROUNDS: usize = 5;

/// The file's documents, without the lines of that sort which don't parse. `text` holds what is left.
pub fn documents<'t>(source: &TextFile<'_>, text: &'t mut Cow<'_, str>, out: &mut Reading<'_>) -> Vec<Node<'t>> {
    let limits = &source.file.settings.limits;
    // Most files are sound, and a line of this sort is quicker to look for than a file is to parse twice.
    let rounds = if source.text.lines().any(is_suspect) { MOST_ROUNDS } else { 0 };
    for _ in 0..rounds {
        let mut errors = yaml::parse(text, limits).errors;
        errors.retain(|error| !error.over_limit && is_suspect(source.line(error.line)));
        if errors.is_empty() {
            break;
        }
        let kept = |(line, number)| if errors.iter().any(|error| error.line == number) { "" } else { line };
        *text = Cow::Owned(text.split('\n').zip(1..).map(kept).collect::<Vec<_>>().join("\n"));
        for error in errors {
            out.problem(
                Some(error.line),
                format!("{}; the line was left out, so put its value in quotes", error.cause),
            );
        }
    }
    text_file::report(yaml::parse(text, limits), out)
}

/// Whether a line gives free text that YAML would take for something else.
fn is_suspect(line: &str) -> bool {
    let Some((key, value)) = line.trim().split_once(": ") else { return false };
    let is_free_text = matches!(key, "description" | "title" | "displayName") || key.contains('/');
    let value = value.trim_start();
    is_free_text && !value.starts_with(['"', '\'']) && (value.contains(": ") || value.starts_with(['@', '`', '*', '%']))
}
