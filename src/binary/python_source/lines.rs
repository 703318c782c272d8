//! Python's text as statements, each with the blocks that it stands in.

use std::ops::Range;

use memchr::{memchr, memchr3};

use super::Certainty;

/// The bytes that can end a statement, or put off its end.
const IS_MARK: [bool; 256] = {
    let (marks, mut table, mut at) = (b"\n#\"'\\()[]{}", [false; 256], 0);
    while at < marks.len() {
        table[marks[at] as usize] = true;
        at += 1;
    }
    table
};

/// A statement on one line, with no comment and with every string emptied.
pub(super) struct Line<'a> {
    pub code: &'a str,
    pub certainty: Certainty,
    /// It stands in a method, an inner function, or a block that no import runs.
    pub is_out_of_sight: bool,
    pub opens: Option<Block>,
}

#[derive(Clone, Copy)]
pub(super) enum Block {
    Runs(Certainty),
    /// One that stands in no other block.
    Function,
    /// Nothing here runs on import, or it cannot be told when.
    OutOfSight,
}

pub(super) struct Lines<'a> {
    text: &'a [u8],
    at: usize,
    /// The open blocks, each with the indentation of its first line.
    blocks: Vec<(usize, Block)>,
    code: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            at: text.len() - text.trim_start_matches('\u{feff}').len(),
            blocks: Vec::new(),
            code: Vec::new(),
        }
    }

    pub(super) fn next(&mut self) -> Option<Line<'_>> {
        let indent = self.indent()?;
        while self.blocks.pop_if(|(own, _)| *own >= indent).is_some() {}
        self.code.clear();
        self.at = statement(self.text, self.at, |part| self.code.extend_from_slice(part));
        let code = std::str::from_utf8(self.code.trim_ascii()).unwrap_or_default();
        let mut line = Line {
            code,
            certainty: Certainty::Always,
            is_out_of_sight: false,
            opens: opened_by(code, indent == 0),
        };
        for (_, block) in &self.blocks {
            match block {
                Block::Runs(certainty) => line.certainty = line.certainty.min(*certainty),
                Block::Function => {}
                Block::OutOfSight => line.is_out_of_sight = true,
            }
        }
        self.blocks.extend(line.opens.map(|block| (indent, block)));
        Some(line)
    }

    /// Passes over the block that the last line opened, and gives its place in the text. Most of a
    /// module is in such blocks.
    pub(super) fn skip_block(&mut self) -> Range<usize> {
        let (start, outer) = (self.at, self.blocks.pop().map(|(indent, _)| indent));
        while let Some(indent) = self.indent().filter(|own| Some(*own) > outer) {
            self.at = statement(self.text, self.at + indent, |_| {});
        }
        start..self.at
    }

    /// That of the next statement. Empty lines and comments before it are passed over.
    fn indent(&mut self) -> Option<usize> {
        loop {
            let rest = self.text.get(self.at..)?;
            let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\r' | b'\x0c');
            let indent = rest.iter().position(|byte| !is_blank(byte))?;
            if !matches!(rest[indent], b'\n' | b'#') {
                return Some(indent);
            }
            self.at += memchr(b'\n', rest)? + 1;
        }
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn first_word(code: &str) -> (&str, &str) {
    let code = code.trim_start();
    code.split_at(code.find(|c| !is_name_character(c)).unwrap_or(code.len()))
}

fn opened_by(code: &str, is_outermost: bool) -> Option<Block> {
    let (word, rest) = first_word(code);
    Some(match word {
        "def" if is_outermost => Block::Function,
        "def" | "async" => Block::OutOfSight,
        "if" if rest.contains("TYPE_CHECKING") || rest.contains("__main__") => Block::OutOfSight,
        "try" | "except" => Block::Runs(Certainty::Guarded),
        "with" if rest.contains("suppress") => Block::Runs(Certainty::Guarded),
        "class" => Block::Runs(Certainty::Always),
        "if" | "elif" | "else" | "for" | "while" | "with" | "finally" => {
            Block::Runs(Certainty::Maybe)
        }
        _ if rest.ends_with(':') => Block::Runs(Certainty::Maybe),
        _ => return None,
    })
}

/// Gives `keep` the parts of the statement that starts `at`, and returns where it ends.
fn statement(text: &[u8], mut at: usize, mut keep: impl FnMut(&[u8])) -> usize {
    let mut depth = 0_usize;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let plain = rest.iter().position(|byte| IS_MARK[usize::from(*byte)]);
        let (plain, rest) = rest.split_at(plain.unwrap_or(rest.len()));
        keep(plain);
        at += plain.len() + 1;
        match rest.first() {
            None => return text.len(),
            Some(b'#') => at += memchr(b'\n', rest).unwrap_or(rest.len()) - 1,
            Some(b'"' | b'\'') => {
                keep(b"\"\"");
                at += string_length(rest) - 1;
            }
            Some(b'\\') => at += memchr(b'\n', rest).unwrap_or_default(),
            Some(b'\n') if depth > 0 => keep(b" "),
            Some(b'\n') => return at,
            Some(bracket) => {
                depth = match bracket {
                    b'(' | b'[' | b'{' => depth + 1,
                    _ => depth.saturating_sub(1),
                };
                keep(&[*bracket]);
            }
        }
    }
}

/// With its quotes. A string in single quotes ends with its line at the latest.
fn string_length(text: &[u8]) -> usize {
    let quote = text.first().copied().unwrap_or_default();
    let width = if text.starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = width;
    while let Some(next) = text
        .get(at..)
        .and_then(|rest| memchr3(quote, b'\\', b'\n', rest))
    {
        at += next;
        match text[at] {
            b'\\' => at += 2,
            b'\n' if width == 1 => return at,
            _ if text[at..].starts_with(&[quote; 3][..width]) => return at + width,
            _ => at += 1,
        }
    }
    text.len()
}
