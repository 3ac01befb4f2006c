//! Bytes to text, as people really save it. Lines keep their numbers, and CRLF stays.

use std::{
    borrow::Cow,
    io::{self, Read},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const BLOCK: usize = 1 << 16;

/// The text of a file in UTF-8, UTF-16 or a legacy encoding, without its byte-order mark.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text = match marked_encoding(bytes) {
        Some((encoding, mark)) if encoding != UTF_8 => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        Some((_, mark)) => utf8_with_strays(&bytes[mark..]),
        None => match legacy_encoding(bytes) {
            Some(encoding) => encoding.decode_without_bom_handling(bytes).0,
            None => utf8_with_strays(bytes),
        },
    };
    let has_old_mac_line_ends = !text.contains('\n') && text.contains('\r');
    if has_old_mac_line_ends { Cow::Owned(text.replace('\r', "\n")) } else { text }
}

/// Whether the bytes are no text in any encoding.
pub fn is_binary(bytes: &[u8]) -> bool {
    marked_encoding(bytes).is_none() && bytes[..bytes.len().min(8_000)].contains(&0)
}

/// The encoding that a byte-order mark or UTF-16's zero bytes give away, and the mark's length.
fn marked_encoding(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(bytes).or_else(|| {
        let pairs = bytes[..bytes.len().min(256)].as_chunks::<2>().0;
        let mostly = |low: usize| {
            let is_ascii = |pair: &&[u8; 2]| pair[1 - low] == 0 && matches!(pair[low], b'\t'..=b'\r' | b' '..=b'~');
            pairs.len() >= 2 && pairs.iter().filter(is_ascii).count() * 3 > pairs.len() * 2
        };
        [(0, UTF_16LE), (1, UTF_16BE)].into_iter().find(|(low, _)| mostly(*low)).map(|(_, encoding)| (encoding, 0))
    })
}

/// `None` for UTF-8, even with a few bytes pasted in from elsewhere.
fn legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let first_fault = str::from_utf8(bytes).err()?.valid_up_to();
    let (mut sound, mut faults) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        faults += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= faults {
        return None;
    }
    let sample = &bytes[first_fault.saturating_sub(256)..bytes.len().min(first_fault + BLOCK)];
    // On a few accented names the detector only guesses, and the Western encoding is by far the likeliest.
    let in_runs = sample.windows(3).filter(|run| run.iter().all(|byte| !byte.is_ascii())).count();
    let is_symbol_in_western = |byte: u8| matches!(byte, 0x8c..=0x8f | 0x9d | 0x9f | 0xa3 | 0xb1 | 0xb3 | 0xb9 | 0xbf);
    let symbol_in_word =
        |run: &[u8]| is_symbol_in_western(run[1]) && run[0].is_ascii_alphabetic() && run[2].is_ascii_alphabetic();
    if in_runs < 2 && !sample.windows(3).any(symbol_in_word) {
        return Some(WINDOWS_1252);
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    Some(detector.guess(None, Utf8Detection::Deny))
}

fn utf8_with_strays(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len() + 16);
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    Cow::Owned(text)
}

/// [`text`] for a file too large to hold: what it reads is UTF-8.
pub fn stream<R: Read>(bytes: R) -> Decoded<R> {
    Decoded { bytes, started: false, ended: false, decoder: None, waiting: Vec::new(), ready: io::Cursor::default() }
}

pub struct Decoded<R> {
    bytes: R,
    started: bool,
    ended: bool,
    /// Absent for as long as the file looks like UTF-8.
    decoder: Option<Decoder>,
    /// The start of a character that the last block cut.
    waiting: Vec<u8>,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoded<R> {
    fn decode_block(&mut self) -> io::Result<String> {
        let mut block = std::mem::take(&mut self.waiting);
        self.ended = self.bytes.by_ref().take(BLOCK as u64).read_to_end(&mut block)? < BLOCK;
        if !std::mem::replace(&mut self.started, true)
            && let Some((encoding, mark)) = marked_encoding(&block)
        {
            block.drain(..mark);
            self.decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        }
        if self.decoder.is_none() {
            let cut = if self.ended { 0 } else { block.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len()) };
            let whole = block.len() - cut;
            self.decoder = legacy_encoding(&block[..whole]).map(Encoding::new_decoder_without_bom_handling);
            if self.decoder.is_none() {
                self.waiting = block.split_off(whole);
            }
        }
        let Some(decoder) = &mut self.decoder else { return Ok(utf8_with_strays(&block).into_owned()) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(block.len()).unwrap_or(4 * BLOCK));
        let _ = decoder.decode_to_string(&block, &mut text, self.ended);
        Ok(text)
    }
}

impl<R: Read> io::BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.ready.fill_buf()?.is_empty() && !self.ended {
            self.ready = io::Cursor::new(self.decode_block()?.into_bytes());
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::BufRead::fill_buf(self)?;
        self.ready.read(buffer)
    }
}
