//! The lines of a passage that are not blank.

use super::Message;
use crate::base::text::decode;
use crate::explain::excerpt::{Passage, Position};
use crate::explain::line;
use crate::report::Evidence;

/// The rest of a longer line is not read.
const LONGEST_LINE: usize = 8000;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub at: Position,
    pub text: &'a [u8],
    pub follows_blank: bool,
}

impl Line<'_> {
    pub(super) fn indent(&self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    pub(super) fn has(&self, word: &str) -> bool {
        memchr::memmem::find(self.text, word.as_bytes()).is_some()
    }

    /// A long one is cut down to the part around `place`.
    pub(super) fn quote(&self, place: usize) -> Evidence {
        Evidence::new(Some(self.at.line), line::quote(self.text, &(place..place)))
    }

    fn end(&self) -> u64 {
        self.at.offset + self.text.len() as u64
    }
}

/// A carriage return ends a line too, but does not count as one.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a [u8],
    at: Position,
}

impl<'a> Lines<'a> {
    pub(super) fn new(passage: &'a Passage) -> Self {
        let (rest, at) = (&passage.text, passage.start);
        Self { rest, at }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let mut follows_blank = false;
        while !self.rest.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', self.rest);
            let (whole, rest) = self.rest.split_at(end.map_or(self.rest.len(), |at| at + 1));
            let at = self.at;
            self.rest = rest;
            self.at.offset += whole.len() as u64;
            self.at.line += u64::from(whole.ends_with(b"\n"));
            let text = whole[..whole.len().min(LONGEST_LINE)].trim_ascii_end();
            if !text.is_empty() {
                return Some(Line {
                    at,
                    text,
                    follows_blank,
                });
            }
            follows_blank = true;
        }
        None
    }
}

impl Message {
    /// The message that starts at `start` in its line.
    pub(super) fn on(line: &Line, start: usize) -> Self {
        Self {
            at: line.at,
            start: line.at.offset,
            end: line.end(),
            quoted_end: line.end(),
            text: decode(line.text[start..].trim_ascii()),
            quotes: vec![line.quote(start)],
            frames: Vec::new(),
        }
    }

    pub(super) fn go_on(&mut self, line: &Line, is_quoted: bool) {
        let more = Self::on(line, 0);
        self.end = more.end;
        self.text = format!("{}\n{}", self.text, more.text);
        if is_quoted {
            self.quoted_end = more.end;
            self.quotes.extend(more.quotes);
        }
    }
}
