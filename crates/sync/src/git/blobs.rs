//! Old versions of files, through one long-lived `git cat-file`.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdin, ChildStdout, Stdio},
};

use tempfile::NamedTempFile;
use wherefore_sources::Content;

use super::{Oid, Repository, Result, command, did_not_start};

/// Larger files go by way of the disk, so that readers can stream them.
const LARGEST_HELD: u64 = 64 << 20;

pub enum Blob {
    Held(Vec<u8>),
    Spooled(NamedTempFile, u64),
    /// Not in a partial or damaged clone.
    Missing,
}

impl Blob {
    pub fn size(&self) -> u64 {
        match self {
            Blob::Held(bytes) => bytes.len() as u64,
            Blob::Spooled(_, size) => *size,
            Blob::Missing => 0,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Blob::Held(bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }

    pub fn content(&self) -> Option<Content<'_>> {
        match self {
            Blob::Held(bytes) => Some(Content::Bytes(bytes)),
            Blob::Spooled(file, size) => Some(Content::Disk { path: file.path(), size: *size }),
            Blob::Missing => None,
        }
    }
}

pub struct Blobs {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Blobs {
    /// So many requests fit in a pipe, so that writing them can't wait on git waiting on us.
    pub const MOST_AT_ONCE: usize = 32;

    pub fn open(repository: &Repository) -> Result<Blobs> {
        let mut command = command(&repository.folder);
        command.args(["cat-file", "--batch"]).env_remove("GIT_FLUSH");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(did_not_start)?;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Blobs { child, requests, replies: BufReader::with_capacity(1 << 16, replies) })
    }

    pub fn fetch(&mut self, oids: &[Oid]) -> Result<Vec<Blob>> {
        debug_assert!(oids.len() <= Blobs::MOST_AT_ONCE);
        let request: String = oids.iter().map(|oid| format!("{oid}\n")).collect();
        let fetched =
            self.requests.write_all(request.as_bytes()).and_then(|()| oids.iter().map(|_| self.reply()).collect());
        fetched.map_err(|error| format!("git could not read a file's past ({error}); try `git fsck`"))
    }

    fn reply(&mut self) -> io::Result<Blob> {
        let mut header = String::new();
        if self.replies.read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<u64>) else { return Ok(Blob::Missing) };
        let blob = if size <= LARGEST_HELD {
            let mut bytes = vec![0; size as usize];
            self.replies.read_exact(&mut bytes)?;
            Blob::Held(bytes)
        } else {
            let mut file = NamedTempFile::new()?;
            io::copy(&mut self.replies.by_ref().take(size), &mut file)?;
            Blob::Spooled(file, size)
        };
        self.replies.read_exact(&mut [0])?;
        Ok(blob)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
