//! Undoes what loggers, web pages and terminals did to a passage. Lines keep their numbers.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Captures;

use super::pattern::Pattern;
use super::powershell;

const WIDTHS_OF_TERMINALS: std::ops::RangeInclusive<usize> = 40..=300;

pub(super) fn tidy(text: &[u8]) -> Vec<u8> {
    let text = without_markup(text);
    let text = powershell::restore(&text);
    let wrapped_at = wrap_width(&text);
    let mut tidied = Vec::with_capacity(text.len());
    let mut breaks = 0;
    for (line, next) in lines_with_next(&text) {
        tidied.extend_from_slice(without_prefix(line));
        let Some(next) = next else {
            break;
        };
        breaks += 1;
        if !wrapped_at.is_some_and(|width| may_go_on(line, next, width)) {
            tidied.extend(std::iter::repeat_n(b'\n', std::mem::take(&mut breaks)));
        }
    }
    tidied
}

fn lines_with_next(text: &[u8]) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
    let lines = text.split(|&byte| byte == b'\n');
    let mut lines = lines
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .peekable();
    std::iter::from_fn(move || Some((lines.next()?, lines.peek().copied())))
}

/// Drops colour codes whose escape character was spelled out, and decodes HTML's entities and
/// spaces.
fn without_markup(text: &[u8]) -> Cow<'_, [u8]> {
    static MARKUP: LazyLock<Pattern> = LazyLock::new(|| {
        let escape = r"\xef\xbf\xbd|\xe2\x86\x90|\xe2\x90\x9b|\^\[|\\u001b|\\x1b|[\\#]033|ESC";
        Pattern::built(format!(
            r"({escape})\[[\d;]*[mK]|\[\d[\d;]*m\b|&(lt|gt|amp|quot|nbsp|#39|#x27);|\xc2\xa0|\xe2\x80\x8b"
        ).into())
    });
    let Some(markup) = MARKUP.regex() else {
        return Cow::Borrowed(text);
    };
    markup.replace_all(text, |found: &Captures<'_>| match &found[0] {
        b"&lt;" => "<",
        b"&gt;" => ">",
        b"&amp;" => "&",
        b"&quot;" => "\"",
        b"&nbsp;" | b"\xc2\xa0" => " ",
        b"&#39;" | b"&#x27;" => "'",
        _ => "",
    })
}

fn without_prefix(line: &[u8]) -> &[u8] {
    const DATE: &str = r"(\d{4}[-/])?\d\d[-/]\d\d[T _]|[A-Z][a-z]{2} [ \d]\d ";
    const TIME: &str = r"\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?";
    const LEVEL: &str = "(DEBUG|INFO|WARNING|ERROR)";
    const OTHERS: [&str; 7] = [
        // Quotes in mail and Markdown, but not Python's prompt.
        ">>?( |$)",
        // torchrun, srun and mpirun.
        r"\[(rank ?|default)?\d+\]:?| {0,2}\d{1,3}: |\[\d+,\d+\]<std(out|err)>:",
        // Ray and vLLM.
        r"\([\w .:-]{0,60}pid=\d+[^)]{0,40}\)",
        // Docker Compose and BuildKit.
        r"[\w.-]+[-_]\d{1,2} +\| |#\d+ \d+\.\d+ ",
        // BuildKit's summary of the step that failed.
        r"(\d\.\d{3}|\d\d\.\d\d|\d{3}\.\d) ",
        // The kernel.
        r"\[ *\d+\.\d{6}\]",
        "std(out|err):",
    ];
    static PREFIX: LazyLock<Pattern> = LazyLock::new(|| {
        let stamp = format!(r"({LEVEL} )?\[?({DATE})?{TIME}\]?:?");
        let after_stamp = format!(r"( ?\[[\w.:-]+\]| [-| ]*{LEVEL} +([-|] )?)*");
        let others = OTHERS.join("|");
        Pattern::built(format!("^(({stamp}{after_stamp}|{others}) ?)+").into())
    });
    &line[PREFIX.find(line).map_or(0, |prefix| prefix.end())..]
}

/// The width at which a terminal cut these lines, if one did.
fn wrap_width(text: &[u8]) -> Option<usize> {
    let longest = lines_with_next(text).map(|(line, _)| columns(line)).max();
    let width = longest.filter(|width| WIDTHS_OF_TERMINALS.contains(width))?;
    let mut cuts = lines_with_next(text)
        .filter_map(|(line, next)| may_go_on(line, next?, width).then_some(line));
    let first = cuts.next()?;
    // Any log has a longest line, and repeats of it. Unlike lines of one length are no accident.
    let is_likely = width % 20 == 0 || cuts.any(|other| !alike(first, other));
    is_likely.then_some(width)
}

fn may_go_on(line: &[u8], next: &[u8], width: usize) -> bool {
    static FRESH_START: Pattern =
        Pattern::new(r#"^(\s*$|Traceback \(|\s*File "|[\w.]*[A-Z]\w+(Error|Exception|Warning):)"#);
    columns(line) == width
        && !alike(line, next)
        && !is_table_row(without_prefix(line))
        && !FRESH_START.is_in(without_prefix(next))
}

/// A table's rows are all of one width.
fn is_table_row(line: &[u8]) -> bool {
    let is_border = |byte: Option<&u8>| matches!(byte, Some(b'|' | b'+' | b'-' | 0x80..));
    let gaps = line
        .windows(4)
        .filter(|four| matches!(four, [b' ', b' ', b' ', b'!'..=b'~']));
    (is_border(line.first()) && is_border(line.last())) || gaps.count() >= 4
}

/// Whether two lines differ in little but their numbers.
fn alike(one: &[u8], other: &[u8]) -> bool {
    let [one, other] = [one, other].map(|line| line.iter().filter(|it| it.is_ascii_alphabetic()));
    one.eq(other)
}

fn columns(line: &[u8]) -> usize {
    line.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidied(text: &str) -> String {
        String::from_utf8(tidy(text.as_bytes())).unwrap()
    }

    #[test]
    fn prefixes_go() {
        for prefix in [
            "> > ",
            "[rank3]: ",
            " 2: ",
            "[1,0]<stderr>:",
            "2025-03-01T10:00:00.1234567Z ",
            "[2025-03-01 10:00:00,123] [INFO] ",
            "2025-03-01 10:00:00,123 - ERROR - ",
            "(EngineCore_DP0 pid=71) ERROR 03-01 10:00:00 [core.py:708] ",
            "trainer-1  | ",
            "#12 3.456 ",
            "13.45 ",
        ] {
            assert_eq!(tidied(&format!("{prefix}False")), "False", "{prefix}");
        }
    }

    #[test]
    fn what_only_looks_like_a_prefix_stays() {
        for line in [
            "pytorch-1.12.1 | py3.8_cpu_0",
            "[WinError 126] gone",
            "ERROR: This container",
            "|   0  Tesla T4   Off |",
        ] {
            assert_eq!(tidied(line), line);
        }
    }

    #[test]
    fn spelled_out_colours_and_entities_go() {
        let text = "\u{fffd}[1;35mError^[[0m: \\u001b[31m`t &gt;= 0 &amp;&amp; t[0m `";
        assert_eq!(tidied(text), "Error: `t >= 0 && t `");
    }

    #[test]
    fn wrapped_lines_are_joined_and_later_lines_keep_their_numbers() {
        let (start, middle) = ("a".repeat(57), "b".repeat(57));
        assert_eq!(
            tidied(&format!("{start}\r\n{middle}\r\nend\r\nnext")),
            format!("{start}{middle}end\n\n\nnext")
        );
    }

    #[test]
    fn repeats_and_tables_are_not_taken_for_wrapping() {
        let repeat = |number| format!("thread: [{number},0,0] {}\n", "x".repeat(60));
        let row = |cell: &str| format!("| {cell:76} |\n");
        for text in [
            repeat(1) + &repeat(2) + "done",
            row("a") + &row("b") + &row("c"),
        ] {
            assert_eq!(tidied(&text), text);
        }
    }
}
