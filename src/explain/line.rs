//! One line of a log: its bounds, whether it is source code, and how it is quoted.

use std::ops::Range;
use std::sync::LazyLock;

use super::pattern::Pattern;
use crate::base::text::{decode, printable};

/// A line is read no further than this from the place of interest.
pub(super) const REACH: usize = 1000;
const MOST_QUOTED: usize = 240;

/// The lines that hold `found`. A carriage return also ends one, as it does in a progress bar.
pub(super) fn around(text: &[u8], found: &Range<usize>) -> Range<usize> {
    let from = found.start.saturating_sub(REACH);
    let to = text.len().min(found.end + REACH);
    let start = memchr::memrchr2(b'\n', b'\r', &text[from..found.start]);
    let end = memchr::memchr2(b'\n', b'\r', &text[found.end..to]);
    start.map_or(from, |at| from + at + 1)..end.map_or(to, |at| found.end + at)
}

/// How a message comes to be in a log. Ordered by how much that proves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Voice {
    /// In the source around a traceback's frame, which notebooks and pytest print, or in the reason
    /// for skipping a test. It never ran.
    Listed,
    /// In a `raise` statement that may have run.
    Raised,
    Printed,
}

/// Judges by the part of the line before the message.
pub(super) fn voice(before: &[u8]) -> Voice {
    const OPEN_STRING: &str = r#"f?("[^"]*|'[^']*)$"#;
    static SOURCE: LazyLock<Pattern> = LazyLock::new(|| {
        let numbered = r"^[\s>\x80-\xff]*\d+[\s\x80-\xff]+(raise [\w.]+\(\s*|\w+ \+?= \(?)?";
        let statement = r"\b((warn|warning|print|error|info)\(|assert .*,|(el)?if( not)? )\s*";
        Pattern::built(format!(r#"({numbered}|{statement}){OPEN_STRING}|^\s{{8,}}f?"$"#).into())
    });
    static RAISE: LazyLock<Pattern> =
        LazyLock::new(|| Pattern::built(format!(r"\braise [\w.]+\(\s*{OPEN_STRING}").into()));
    static COMMENT: Pattern = Pattern::new(r"^[\s\x80-\xff]*\d+[\s\x80-\xff]+# [^:]*$");
    if (before.contains(&b'#') && COMMENT.is_in(before)) || before.starts_with(b"SKIPPED [") {
        Voice::Listed
    } else if memchr::memchr2(b'"', b'\'', before).is_none() {
        Voice::Printed
    } else if SOURCE.is_in(before) {
        Voice::Listed
    } else if RAISE.is_in(before) {
        Voice::Raised
    } else {
        Voice::Printed
    }
}

/// The line as one printable line. A long one is cut down to the part around `found`.
pub(super) fn quote(text: &[u8], found: &Range<usize>) -> String {
    let line = around(text, found);
    // Before the line is shortened, which could cut a URL in two.
    let whole = printable(&decode_cut(&text[line.clone()]));
    let characters: Vec<char> = whole.trim().chars().collect();
    let lead = printable(&decode_cut(&text[line.start..found.start]));
    let lead = lead.trim_start().chars().count();
    let latest_start = characters.len().saturating_sub(MOST_QUOTED);
    let start = lead.saturating_sub(MOST_QUOTED / 2).min(latest_start);
    let shown: String = characters.iter().skip(start).take(MOST_QUOTED).collect();
    let [before, after] = [start > 0, start < latest_start].map(|cut| if cut { "..." } else { "" });
    printable(&format!("{before}{shown}{after}"))
}

/// UTF-8 that was cut within a character at either end must not pass for another encoding.
fn decode_cut(bytes: &[u8]) -> String {
    let stray = bytes
        .iter()
        .take(3)
        .take_while(|&&byte| byte & 0xc0 == 0x80);
    let rest = &bytes[stray.count()..];
    match std::str::from_utf8(rest).map_err(|error| (error.valid_up_to(), error.error_len())) {
        Ok(_) => decode(rest),
        Err((valid, None)) => decode(&rest[..valid]),
        Err(_) => decode(bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_code_is_told_from_output() {
        for (before, expected) in [
            ("    221     raise AssertionError(\"", Voice::Listed),
            ("│   208 │   │   \"", Voice::Listed),
            ("    if \"", Voice::Listed),
            ("SKIPPED [3] test_a.py:12: ", Voice::Listed),
            ("     40     # This avoids ", Voice::Listed),
            ("--> 221     raise AssertionError(\"", Voice::Raised),
            ("    raise AssertionError(\"", Voice::Raised),
            ("raise Error(\"a\") Error: ", Voice::Printed),
            ("{\"level\": \"error\", \"message\": \"", Voice::Printed),
            ("worker failed: RuntimeError('", Voice::Printed),
            ("RuntimeError: ('assertion failed', '", Voice::Printed),
        ] {
            assert_eq!(voice(before.as_bytes()), expected, "{before}");
        }
    }

    #[test]
    fn a_long_line_is_quoted_around_the_message() {
        let line = format!("{0}message{0}", "显".repeat(2000));
        let quoted = quote(line.as_bytes(), &(6000..6007));
        assert!(
            quoted.starts_with("...显") && quoted.ends_with("显..."),
            "{quoted}"
        );
        assert!(quoted.contains("显message显") && quoted.chars().count() < 250);
    }
}
