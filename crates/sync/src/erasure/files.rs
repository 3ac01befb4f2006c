//! Uploads, which are kept whole, with erased names taken out.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io::{Cursor, Read, Write},
};

use wherefore_sources::{Settings, decode};
use wherefore_store::Record;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::Erasures;
use crate::{
    read::{
        files::read_one,
        tree::{Entry, Tree},
    },
    uploads,
};

const DEEPEST_ARCHIVE: usize = 3;

impl Erasures {
    /// `None` if it holds a name that can't be taken out, as a PDF may.
    pub(crate) fn file<'b>(&self, path: &str, bytes: &'b [u8], settings: &Settings) -> Option<Cow<'b, [u8]>> {
        if !self.has_people() {
            return Some(Cow::Borrowed(bytes));
        }
        let new = self.bytes(bytes, settings, 0)?;
        // A format may write a name in a way of its own, so what a reader makes of the result decides.
        let tree = Tree::new(BTreeMap::from([(path.to_owned(), Entry::Held(new.as_ref().into()))]), None);
        let facts = read_one("uploads", &tree, path, settings);
        let said = facts.iter().flat_map(|fact| fact.evidence.iter().map(|e| e.quote.as_str()).chain([fact.text()]));
        let is_clean = !said.into_iter().any(|text| self.names(&text.replace(path, "")));
        is_clean.then_some(new)
    }

    /// The record of an upload, likewise. Other records are none of its business.
    pub fn upload(&self, record: &Record, settings: &Settings) -> Option<Record> {
        let bytes = uploads::content(record).ok()?;
        let value = uploads::value(&self.file(&record.key, &bytes, settings)?);
        Some(Record { key: self.unit(&record.key), value, ..record.clone() })
    }

    fn bytes<'b>(&self, bytes: &'b [u8], settings: &Settings, depth: usize) -> Option<Cow<'b, [u8]>> {
        if bytes.starts_with(b"PK\x03\x04") {
            return self.archive(bytes, settings, depth);
        }
        let is_wide = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
        if bytes.starts_with(b"%PDF") || (bytes.contains(&0) && !is_wide) {
            return (!self.names(&String::from_utf8_lossy(bytes).replace('\0', ""))).then_some(Cow::Borrowed(bytes));
        }
        let text = decode::text(bytes);
        // JSON's escapes would hide a name, or join it to the word before.
        let new = match serde_json::from_str(&text) {
            Ok(mut json) => self.json(&mut json).then(|| json.to_string()),
            Err(_) => Some(self.text(&text).into_owned()).filter(|new| *new != text),
        };
        Some(new.map_or(Cow::Borrowed(bytes), |new| Cow::Owned(new.into_bytes())))
    }

    fn archive<'b>(&self, bytes: &'b [u8], settings: &Settings, depth: usize) -> Option<Cow<'b, [u8]>> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).ok().filter(|_| depth < DEEPEST_ARCHIVE)?;
        let (mut writer, mut is_changed) = (ZipWriter::new(Cursor::new(Vec::new())), false);
        let mut room = (bytes.len() as u64).saturating_mul(200).max(settings.limits.document_bytes).min(2 << 30);
        for place in 0..archive.len() {
            let mut entry = archive.by_index(place).ok()?;
            let (name, mut old) = (String::from_utf8_lossy(entry.name_raw()).into_owned(), Vec::new());
            room = room.checked_sub((&mut entry).take(room + 1).read_to_end(&mut old).ok()? as u64)?;
            let (new_name, new) = (self.unit(&name), self.bytes(&old, settings, depth + 1));
            is_changed |= new_name != name || !matches!(new, Some(Cow::Borrowed(_)));
            if let Some(new) = new.filter(|_| !entry.is_dir()) {
                writer.start_file(new_name, SimpleFileOptions::default()).ok()?;
                writer.write_all(&new).ok()?;
            }
        }
        Some(if is_changed { Cow::Owned(writer.finish().ok()?.into_inner()) } else { Cow::Borrowed(bytes) })
    }
}
