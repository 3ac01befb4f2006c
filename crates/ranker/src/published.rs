//! The model that is used by default, and getting it from Hugging Face.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{CONFIG, Error, VOCABULARY, WEIGHTS};

pub struct Published {
    pub name: &'static str,
    pub revision: &'static str,
    /// Each file's name, size and SHA-256.
    pub files: &'static [(&'static str, u64, &'static str)],
}

/// By Nils Reimers and the Sentence Transformers project, under Apache-2.0.
pub const PINNED: Published = Published {
    name: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: &[
        (CONFIG, 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
        (VOCABULARY, 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        (WEIGHTS, 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    ],
};

impl Published {
    /// Where it is kept under a cache folder.
    pub fn folder(&self, cache: &Path) -> PathBuf {
        cache.join("ranker").join(self.revision)
    }

    pub fn size(&self) -> u64 {
        self.files.iter().map(|(_, size, _)| size).sum()
    }

    /// By sizes alone, which is quick. Loading it checks the contents.
    pub fn is_in(&self, folder: &Path) -> bool {
        self.files.iter().all(|(name, size, _)| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() == *size))
    }

    pub(crate) fn is_whole(&self, file: &str, bytes: &[u8]) -> bool {
        let checksum: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        self.files.iter().any(|(name, _, expected)| *name == file && *expected == checksum)
    }

    /// Each file gets its name only when it is whole. `open` starts a download of a URL under `hub`.
    pub fn download(
        &self,
        folder: &Path,
        hub: &str,
        open: &dyn Fn(&str) -> io::Result<Box<dyn Read>>,
    ) -> Result<(), Error> {
        for (name, size, _) in self.files {
            let url = format!("{}/{}/resolve/{}/{name}", hub.trim_end_matches('/'), self.name, self.revision);
            let fetch = || {
                fs::create_dir_all(folder)?;
                let (mut file, mut bytes) = (tempfile::NamedTempFile::new_in(folder)?, Vec::new());
                open(&url)?.take(size + 1).read_to_end(&mut bytes)?;
                if !self.is_whole(name, &bytes) {
                    return Err(io::Error::other("what arrived has the wrong checksum"));
                }
                file.write_all(&bytes)?;
                file.persist(folder.join(name)).map(drop).map_err(io::Error::from)
            };
            fetch().map_err(|cause| Error::NotDownloaded { url: url.clone(), cause })?;
        }
        Ok(())
    }
}
