//! Unpacks a zip, so that it can be read as a folder. Sizes are counted as bytes are written: headers can lie.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek, Write},
    path::Path,
};

use wherefore_schema::{Problem, limits::Limits, limits::exceeded};
use zip::{ZipArchive, result::ZipError};

/// Unpacks into an empty folder. A zip inside the zip becomes a folder of the same name.
///
/// A bad entry is a problem, and costs only itself. After an error the folder holds a part, which must not be read.
pub fn unpack(archive: &Path, into: &Path, limits: &Limits) -> Result<Vec<Problem>, String> {
    let unopened = |error: io::Error| format!("the archive can't be opened: {error}");
    let file = File::open(archive).map_err(unopened)?;
    let size = file.metadata().map_err(unopened)?.len();
    let mut unpacking = Unpacking { into, limits, size, written: 0, entries: 0, problems: Vec::new() };
    fs::create_dir_all(into).map_err(|error| unpacking.unwritable(&error)).and_then(|()| unpacking.zip(file, "", 1))?;
    Ok(unpacking.problems)
}

enum Failure {
    /// Costs one entry.
    Entry(String),
    /// Costs the whole archive.
    Archive(String),
}

impl From<Failure> for String {
    fn from(failure: Failure) -> String {
        let (Failure::Entry(cause) | Failure::Archive(cause)) = failure;
        cause
    }
}

struct Unpacking<'a> {
    into: &'a Path,
    limits: &'a Limits,
    /// Of the outermost archive.
    size: u64,
    written: u64,
    entries: u64,
    problems: Vec<Problem>,
}

impl Unpacking<'_> {
    fn zip(&mut self, file: File, prefix: &str, level: u32) -> Result<(), Failure> {
        let mut zip = ZipArchive::new(BufReader::new(file))
            .map_err(|error| Failure::Entry(format!("this zip is damaged or incomplete: {error}")))?;
        if level > self.limits.archive_levels {
            let what = format!("the depth of zips within zips, at {},", prefix.trim_end_matches('/'));
            return Err(Failure::Archive(exceeded(&what, "archive_levels", self.limits.archive_levels)));
        }
        self.entries += zip.len() as u64;
        if self.entries > self.limits.archive_entries {
            let limit = self.limits.archive_entries;
            return Err(Failure::Archive(exceeded("the archive's number of entries", "archive_entries", limit)));
        }
        for index in 0..zip.len() {
            let name = name_of(&zip, index);
            match self.entry(&mut zip, index, prefix, &name, level) {
                Err(Failure::Entry(cause)) => {
                    self.problems.push(Problem { path: format!("{prefix}{name}"), line: None, cause });
                }
                other => other?,
            }
        }
        Ok(())
    }

    fn entry(
        &mut self,
        zip: &mut ZipArchive<BufReader<File>>,
        index: usize,
        prefix: &str,
        name: &str,
        level: u32,
    ) -> Result<(), Failure> {
        let refused = |cause: &str| Failure::Entry(format!("this entry {cause}, and was left out"));
        let parts = parts_inside(name).ok_or_else(|| refused("points outside the archive"))?;
        if parts.is_empty() || name.ends_with('/') || parts.iter().any(|part| is_housekeeping(part)) {
            return Ok(());
        }
        if zip.by_index_data(index).is_ok_and(|entry| entry.encrypted()) {
            return Err(refused("needs a password"));
        }
        let mut entry = zip.by_index(index).map_err(|error| match error {
            ZipError::Io(_) | ZipError::InvalidArchive(_) => refused(&format!("is damaged ({error})")),
            _ => refused(&format!("is packed in a way that can't be read ({error})")),
        })?;
        if entry.is_symlink() {
            return Err(refused("is a link"));
        }
        let path = format!("{prefix}{}", parts.join("/"));
        if path.to_ascii_lowercase().ends_with(".zip") {
            let mut inner = tempfile::tempfile_in(self.into).map_err(|error| self.unwritable(&error))?;
            self.copy(&mut entry, &mut inner)?;
            inner.rewind().map_err(|error| self.unwritable(&error))?;
            return self.zip(inner, &format!("{path}/"), level + 1);
        }
        let target = self.into.join(path);
        let created = target.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create_new(&target));
        let mut file = created.map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => refused("has the name of another"),
            io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => refused("has a name that no file can have"),
            _ => self.unwritable(&error),
        })?;
        let copied = self.copy(&mut entry, &mut file);
        drop(file);
        if copied.is_err() {
            fs::remove_file(&target).map_err(|error| self.unwritable(&error))?;
        }
        copied
    }

    fn copy(&mut self, entry: &mut impl Read, file: &mut File) -> Result<(), Failure> {
        let mut buffer = [0; 1 << 15];
        loop {
            let count = match entry.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(count) => count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Failure::Entry(format!("this entry is damaged ({error}), and was left out"))),
            };
            self.written += count as u64;
            self.check_size().map_err(Failure::Archive)?;
            file.write_all(&buffer[..count]).map_err(|error| self.unwritable(&error))?;
        }
    }

    fn check_size(&self) -> Result<(), String> {
        let Limits { archive_bytes, archive_ratio, .. } = *self.limits;
        if self.written > archive_bytes {
            Err(exceeded("the unpacked archive", "archive_bytes", format_args!("{archive_bytes} bytes")))
        } else if self.written > self.size.saturating_mul(archive_ratio) {
            Err(exceeded("the unpacked archive", "archive_ratio", format_args!("{archive_ratio} times its own size")))
        } else {
            Ok(())
        }
    }

    fn unwritable(&self, error: &io::Error) -> Failure {
        Failure::Archive(format!("the archive can't be unpacked into {}: {error}", self.into.display()))
    }
}

/// Slack and macOS write UTF-8 names without the flag that says so, and some Windows tools write `\` for `/`.
fn name_of(zip: &ZipArchive<impl Read + Seek>, index: usize) -> String {
    let Ok(entry) = zip.by_index_data(index) else { return format!("entry {}", index + 1) };
    let name = std::str::from_utf8(entry.name_raw()).map(Into::into).or_else(|_| entry.name());
    name.unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw())).replace('\\', "/")
}

/// The folders and file of a name, unless it leads out of the archive.
fn parts_inside(name: &str) -> Option<Vec<&str>> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    if has_drive || (cfg!(windows) && name.contains(':')) || (name.starts_with('/') && name != "/") {
        return None;
    }
    let mut parts = Vec::new();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts)
}

/// Finder's copies of every file, and git's own folder, whose settings could name programs and other places.
fn is_housekeeping(part: &str) -> bool {
    part == "__MACOSX" || part.eq_ignore_ascii_case(".git")
}
