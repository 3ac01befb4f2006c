//! The file that a piece of evidence quotes.

use std::{fs, path::Path};

use wherefore_schema::{Evidence, Revision};
use wherefore_sources::{decode, secrets};
use wherefore_store::{SourceInfo, SourceKind, Workspace};

use crate::{Result, erasure::Erasures, git::Repository, kept_uploads};

const LARGEST: u64 = 8 << 20;

/// As it was at the evidence's commit, else as it is kept or on disk, without secrets or whoever was erased.
/// `None` if this machine doesn't have it.
pub fn cited_text(
    rows: &dyn Workspace,
    at: Revision,
    source: &SourceInfo,
    evidence: &Evidence,
) -> Result<Option<String>> {
    let Some(path) = evidence.path.as_deref() else { return Ok(None) };
    let location = Path::new(&source.location);
    let folder = if location.is_file() { location.parent().unwrap_or(location) } else { location };
    let bytes = match (source.kind, &evidence.commit) {
        (SourceKind::Uploads, _) => kept_uploads(rows, at, Some(path))?.pop().map(|kept| kept.content),
        (_, Some(commit)) => {
            Repository::holding(folder, None).ok().flatten().and_then(|git| git.file_at(commit, path, LARGEST))
        }
        (_, None) => on_disk(&folder.join(path), location),
    };
    let erasures = Erasures::latest(rows)?;
    Ok(bytes.map(|bytes| secrets::masked_lines(erasures.lines(&decode::text(&bytes)))))
}

/// A file may have become a link to somewhere else since it was read.
fn on_disk(file: &Path, location: &Path) -> Option<Vec<u8>> {
    let file = file.canonicalize().ok().filter(|file| file.starts_with(location))?;
    file.metadata().ok().filter(|about| about.is_file() && about.len() <= LARGEST)?;
    fs::read(file).ok()
}
