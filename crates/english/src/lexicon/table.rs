//! The phrases of `vocabulary/`, as the build script sorted them.

use crate::cue::Cue;

/// Where a phrase starts in `TEXT`, its length, and its place in `CUES`.
type Entry = (u32, u8, u16);

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

fn text(&(start, length, _): &Entry) -> &'static str {
    &TEXT[start as usize..][..length.into()]
}

pub fn phrases() -> impl Iterator<Item = &'static str> {
    ENTRIES.iter().map(text)
}

/// Some words that a phrase begins with.
#[derive(Clone, Copy)]
pub struct Beginning {
    /// The phrases that begin so.
    entries: &'static [Entry],
    /// The bytes of the words so far, with the space after them.
    length: usize,
}

impl Beginning {
    pub fn empty() -> Beginning {
        Beginning { entries: ENTRIES, length: 0 }
    }

    pub fn then(self, word: &str) -> Option<Beginning> {
        let next = |entry: &Entry| text(entry).as_bytes().get(self.length..)?.split(|byte| *byte == b' ').next();
        let entries = &self.entries[self.entries.partition_point(|entry| next(entry) < Some(word.as_bytes()))..];
        let count = entries.partition_point(|entry| next(entry) == Some(word.as_bytes()));
        (count > 0).then(|| Beginning { entries: &entries[..count], length: self.length + word.len() + 1 })
    }

    /// None, unless the words are a whole phrase.
    pub fn cues(self) -> &'static [Cue] {
        let whole = self.entries.first().filter(|entry| text(entry).len() + 1 == self.length);
        whole.map_or(&[], |(.., set)| CUES[usize::from(*set)])
    }
}
