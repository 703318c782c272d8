//! Turns a stream of bytes into blocks of text without terminal escapes.
//!
//! UTF-16 becomes UTF-8. Other encodings pass unchanged, since the messages are nearly all ASCII
//! and one log often mixes several; a line is decoded only when it is quoted.

use std::io::Read;
use std::mem::replace;
use std::ops::Range;

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};

use crate::base::error::{Error, Result};

pub(super) const BLOCK: usize = 128 << 10;
/// The first megabyte keeps every state of its progress bars.
const BLOCKS_READ_WHOLE: usize = 8;
const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

pub(super) struct Input<R> {
    source: R,
    block: Vec<u8>,
    blocks_read: usize,
    utf16: Option<Decoder>,
    decoded: String,
    escape: Escape,
}

/// Where the last block ended within an escape sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Escape {
    Outside,
    Begun,
    Control,
    /// A window title or a link.
    Command,
}

impl<R: Read> Input<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source,
            block: Vec::with_capacity(BLOCK),
            blocks_read: 0,
            utf16: None,
            decoded: String::new(),
            escape: Escape::Outside,
        }
    }

    /// Appends the next block to `text`, and says whether more may follow.
    pub(super) fn read_into(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        self.block.clear();
        (&mut self.source)
            .take(BLOCK as u64)
            .read_to_end(&mut self.block)
            .map_err(unreadable)?;
        let more = self.block.len() == BLOCK;
        let first = self.blocks_read == 0;
        self.blocks_read = self.blocks_read.saturating_add(1);
        if first {
            self.utf16 = marked_utf16(&self.block).map(Encoding::new_decoder);
        }
        let mut bytes = self.block.as_slice();
        if let Some(decoder) = &mut self.utf16 {
            self.decoded.clear();
            self.decoded.reserve(2 * BLOCK);
            let _ = decoder.decode_to_string(bytes, &mut self.decoded, !more);
            bytes = self.decoded.as_bytes();
        }
        if first {
            refuse_binary(bytes)?;
            bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        }
        let mut kept = 0;
        if self.blocks_read > BLOCKS_READ_WHOLE {
            for bar in redrawn_bars(bytes) {
                self.escape = strip_escapes(&bytes[kept..bar.start], self.escape, text);
                kept = bar.end;
            }
        }
        self.escape = strip_escapes(&bytes[kept..], self.escape, text);
        Ok(more)
    }
}

/// Enough of a log to tell its format.
pub(super) fn first_bytes(log: &mut impl Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let read = log.take(BLOCK as u64).read_to_end(&mut start);
    read.map(|_| start).map_err(unreadable)
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::new(format!("cannot read the log: {cause}"))
}

/// The states of tqdm's bars that the next one drew over, which can be nearly all of a long log.
/// Neighbouring states come as one range, and each byte is searched once.
fn redrawn_bars(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut bars: Vec<Range<usize>> = Vec::new();
    // Where the current state starts, and where in the last one the bar did.
    let (mut start, mut column) = (0, 0);
    let Some(first) = memchr::memchr(b'\r', bytes) else {
        return bars;
    };
    for end in memchr::memchr2_iter(b'\r', b'\n', &bytes[first..]).map(|at| first + at) {
        let state = replace(&mut start, end + 1)..end;
        let is_redrawn = end > first
            && (bytes[state.start - 1], bytes[end]) == (b'\r', b'\r')
            && !matches!(bytes.get(end + 1), None | Some(b'\r' | b'\n'));
        let text = &bytes[state.clone()];
        if !is_redrawn || !text.trim_ascii_end().ends_with(b"]") {
            continue;
        }
        if text.get(column) != Some(&b'|') {
            let Some(found) = memchr::memchr(b'|', text) else {
                continue;
            };
            column = found;
        }
        match bars.last_mut() {
            Some(last) if last.end + 1 == state.start => last.end = end,
            _ => bars.push(state),
        }
    }
    bars
}

/// UTF-16 without a byte order mark is read by dropping its NULs, as is any that was appended.
fn marked_utf16(start: &[u8]) -> Option<&'static Encoding> {
    let (encoding, _) = Encoding::for_bom(start)?;
    [UTF_16LE, UTF_16BE].contains(&encoding).then_some(encoding)
}

fn refuse_binary(start: &[u8]) -> Result<()> {
    const COMPRESSED: [&[u8]; 5] = [
        b"\x1f\x8b",
        b"PK\x03\x04",
        b"\xfd7zXZ",
        b"\x28\xb5\x2f\xfd",
        b"BZh91AY",
    ];
    if COMPRESSED.iter().any(|magic| start.starts_with(magic)) {
        return Err(Error::new("this is a compressed file, not text")
            .with_hint("unpack it first, as in `zcat train.log.gz | envcheck explain`"));
    }
    // NUL does not count: rotated logs start with a run of it, and PowerShell appends UTF-16.
    let sample = start.iter().filter(|&&byte| byte != 0).take(8192);
    let (all, odd) = sample.fold((0, 0), |(all, odd), byte| {
        let is_odd = matches!(byte, 0x01..=0x06 | 0x0e..=0x1a | 0x1c..=0x1f);
        (all + 1, odd + usize::from(is_odd))
    });
    if odd >= 4 && odd * 20 > all {
        return Err(Error::new("this is binary data, not a text log")
            .with_hint("give the text that the program printed; a screenshot cannot be read"));
    }
    Ok(())
}

/// Also drops NUL, which leaves readable the UTF-16 that was appended to a UTF-8 log.
fn strip_escapes(mut bytes: &[u8], mut state: Escape, text: &mut Vec<u8>) -> Escape {
    loop {
        if state == Escape::Outside {
            let end = memchr::memchr2(ESCAPE, 0, bytes).unwrap_or(bytes.len());
            let (plain, rest) = bytes.split_at(end);
            text.extend_from_slice(plain);
            bytes = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
        }
        let Some((&byte, rest)) = bytes.split_first() else {
            return state;
        };
        bytes = rest;
        state = match (state, byte) {
            (_, ESCAPE) => Escape::Begun,
            // No sequence spans lines, so a broken one cannot swallow the log.
            (Escape::Outside, _) | (_, b'\n' | b'\r') => {
                text.push(byte);
                Escape::Outside
            }
            (Escape::Begun, b'[' | b'(' | b')') => Escape::Control,
            (Escape::Begun, b']') => Escape::Command,
            (Escape::Begun, _) | (Escape::Control, 0x40..) | (Escape::Command, BELL) => {
                Escape::Outside
            }
            (unfinished, _) => unfinished,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String> {
        let (mut input, mut text) = (Input::new(bytes), Vec::new());
        while input.read_into(&mut text)? {}
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    #[test]
    fn colours_titles_and_links_go() {
        let log = b"\x1b[1;31mred\x1b[0m \x1b]0;title\x07a \x1b]8;;http://x\x1b\\b\x1b]broken\nc";
        assert_eq!(read(log).unwrap(), "red a b\nc");
    }

    #[test]
    fn an_escape_may_span_two_blocks() {
        let log = "a".repeat(BLOCK - 3) + "\x1b[38;5;1mb";
        assert_eq!(read(log.as_bytes()).unwrap(), "a".repeat(BLOCK - 3) + "b");
    }

    #[test]
    fn long_utf16_loses_nothing() {
        let text = "error 页面 \u{1f680}\n".repeat(BLOCK / 4);
        let marked = format!("\u{feff}{text}");
        let bytes: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(read(&bytes).unwrap(), text);
    }

    #[test]
    fn a_long_log_keeps_only_what_was_not_drawn_over() {
        let bars = "\r1|#| [a]\r2|#| [b]Error [x]\n\r3|#| [c]\r\nplain [d]\rmore [e]\rend";
        assert_eq!(read(bars.as_bytes()).unwrap(), bars);
        let start = "a".repeat(BLOCKS_READ_WHOLE * BLOCK);
        let late = read((start.clone() + bars).as_bytes()).unwrap();
        assert_eq!(late[start.len()..], bars.replace("1|#| [a]", ""));
    }

    #[test]
    fn a_run_of_redrawn_bars_leaves_nothing_of_each() {
        let bars = b"a\r1|#| [a]\r10|#| [b]\r11|#| [c]\rno bar [d]\r12|#| [e]\n13|#| [f]\rend";
        assert_eq!(redrawn_bars(bars), [Range { start: 2, end: 30 }]);
    }

    #[test]
    fn padding_is_not_binary() {
        assert_eq!(read(&[&[0; 9000], &b"log"[..]].concat()).unwrap(), "log");
    }
}
