//! Files that are kept in the store itself. Together they are one source.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use wherefore_model::{Revision, limits};
use wherefore_sources::{Settings, passed_over, wants};
use wherefore_store::{Record, Rows, Writer};

use crate::{
    Error, Result,
    read::{
        files::is_archive,
        tree::{Entry, Tree},
    },
};

/// The table of uploads, by path. A value is the file in Base64, as a JSON string.
pub const TABLE: &str = "uploads";

#[derive(Clone, Debug)]
pub struct Upload {
    /// A file's name, perhaps below folders. An upload replaces any of the same path.
    pub path: String,
    /// `None` removes it.
    pub content: Option<Vec<u8>>,
}

impl Upload {
    /// Whether it could be kept and read.
    pub fn check(&self, settings: &Settings) -> Result<()> {
        let Upload { path, content } = self;
        let is_plain =
            |part: &str| !matches!(part, "" | "." | "..") && !part.contains(|c: char| c.is_control() || c == '\\');
        let (shown, limit) = (wherefore_model::text::excerpt(path, 80), settings.limits.document_bytes);
        let fault = match content {
            _ if path.len() > 500 || !path.split('/').all(is_plain) => {
                format!("{shown:?} is no file name; give one like notes.md")
            }
            Some(bytes) if bytes.len() as u64 > limit => {
                limits::exceeded(&shown, "document_bytes", format_args!("{limit} bytes"))
            }
            Some(_) if !is_archive(path) && !wants(path, settings) => {
                format!("nothing reads a file called {shown:?}; give it an ending such as .md, .csv, .yaml or .json")
            }
            Some(_) if let Some(why) = passed_over(path) => {
                format!("by its name, {shown:?} is {why}, which is not read")
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(fault))
    }

    pub(crate) fn keep(&self, writer: &mut dyn Writer) -> Result<()> {
        if self.content.is_none()
            && writer.records(writer.revision(), TABLE, Some(std::slice::from_ref(&self.path)))?.is_empty()
        {
            return Err(Error::Invalid(format!("nothing was uploaded as {:?}", self.path)));
        }
        let value = self.content.as_ref().map(|bytes| format!("\"{}\"", STANDARD.encode(bytes)));
        Ok(writer.put_record(TABLE, &self.path, value.as_deref())?)
    }
}

/// An upload as the store has it.
pub struct Kept {
    pub path: String,
    pub content: Vec<u8>,
    /// The revision that read it.
    pub revision: Revision,
}

/// The uploads at a revision, in order: all of them, or that of one path.
pub fn kept_uploads(rows: &dyn Rows, at: Revision, path: Option<&str>) -> Result<Vec<Kept>> {
    let paths = path.map(|path| vec![path.to_owned()]);
    let kept = |record: Record| match STANDARD.decode(record.value.trim_matches('"')) {
        Ok(content) => Ok(Kept { path: record.key, content, revision: record.recorded }),
        Err(_) => {
            Err(wherefore_store::Error::Damaged(format!("the upload {:?} can't be read back", record.key)).into())
        }
    };
    rows.records(at, TABLE, paths.as_deref())?.into_iter().map(kept).collect()
}

pub fn tree(writer: &dyn Writer) -> Result<Tree> {
    let files = kept_uploads(writer, writer.revision(), None)?.into_iter();
    Ok(Tree::new(files.map(|kept| (kept.path, Entry::Held(Arc::from(kept.content)))).collect(), None))
}
