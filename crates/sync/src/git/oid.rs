//! The names of git's objects.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An object's name, by SHA-1 or SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Oid {
    Short([u8; 20]),
    Long([u8; 32]),
}

impl Oid {
    pub fn parse(hex: &[u8]) -> Option<Oid> {
        fn bytes<const N: usize>(hex: &[u8]) -> Option<[u8; N]> {
            let mut bytes = [0; N];
            for (byte, pair) in bytes.iter_mut().zip(hex.chunks_exact(2)) {
                *byte = (char::from(pair[0]).to_digit(16)? * 16 + char::from(pair[1]).to_digit(16)?) as u8;
            }
            Some(bytes)
        }
        match hex.len() {
            40 => bytes(hex).map(Oid::Short),
            64 => bytes(hex).map(Oid::Long),
            _ => None,
        }
    }

    pub fn hex(&self, digits: usize) -> String {
        let bytes: &[u8] = match self {
            Oid::Short(bytes) => bytes,
            Oid::Long(bytes) => bytes,
        };
        let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).take(digits);
        nibbles.map(|nibble| char::from(b"0123456789abcdef"[usize::from(nibble)])).collect()
    }
}

impl fmt::Display for Oid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.hex(64))
    }
}
