//! Colours, wrapping and tables. Colour only repeats what the words say, and the command's
//! output stream removes it where it is not wanted.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::text::printable;
use crate::report::Severity;
use std::sync::atomic::{AtomicBool, Ordering};

/// Prose wraps here. Commands and quoted lines never wrap, so that they can be copied.
const WIDTH: usize = 100;

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const FINE: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const WRONG: Style = AnsiColor::Red.on_default().bold();
pub(crate) const COMMAND: Style = AnsiColor::Cyan.on_default();

/// Like colour, it holds for all that the process prints.
static VERBOSE: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_verbose(is_on: bool) {
    VERBOSE.store(is_on, Ordering::Relaxed);
}

pub(crate) fn is_verbose() -> bool {
    VERBOSE.load(Ordering::Relaxed)
}

pub(crate) fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn severity(severity: Severity) -> String {
    match severity {
        Severity::Error => paint(WRONG, "error"),
        Severity::Warning => paint(DOUBTFUL, "warning"),
        Severity::Info => paint(HEADING, "note"),
    }
}

fn width(painted: &str) -> usize {
    anstream::adapter::strip_str(painted)
        .map(UnicodeWidthStr::width)
        .sum()
}

/// The words, with those between backticks kept together so that a command can be copied.
fn unbreakable_runs(text: &str) -> Vec<String> {
    let is_open = |run: &str| run.matches('`').count() % 2 == 1;
    let has_stray_backtick = is_open(text);
    let mut runs: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match runs.last_mut() {
            Some(run) if !has_stray_backtick && is_open(run) => run.extend([" ", word]),
            _ => runs.push(word.to_owned()),
        }
    }
    runs
}

/// `text` after `lead`, wrapped, with later lines indented by `indent`. Ends with a line break.
pub(crate) fn wrap(lead: &str, indent: usize, text: &str) -> String {
    let mut out = lead.to_owned();
    let mut column = width(lead);
    for (index, word) in unbreakable_runs(&printable(text)).iter().enumerate() {
        if index > 0 && column + 1 + word.width() > WIDTH {
            out.push('\n');
            out.push_str(&" ".repeat(indent));
            column = indent;
        } else if index > 0 {
            out.push(' ');
            column += 1;
        }
        out.push_str(word);
        column += word.width();
    }
    out + "\n"
}

/// A paragraph that starts at the margin.
pub(crate) fn prose(text: &str) -> String {
    wrap("", 0, text)
}

pub(crate) fn heading(text: &str) -> String {
    paint(HEADING, text) + "\n"
}

/// The parts that are not empty, with a blank line between them. Each ends with a line break.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join("\n")
}

/// Rows with their columns lined up. Cells may be painted; outside text must be made printable.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let mut widths: Vec<usize> = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (most, cell) in widths.iter_mut().zip(row) {
            *most = width(cell).max(*most);
        }
    }
    let line = |row: &Vec<String>| {
        let padded =
            |(cell, most): (&String, &usize)| cell.clone() + &" ".repeat(most + 2 - width(cell));
        let cells: String = row.iter().zip(&widths).map(padded).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_through_colour_and_wide_characters() {
        let rows = [
            vec![paint(FINE, "ok"), "a".into()],
            vec!["显卡".into(), "b".into()],
        ];
        let plain = anstream::adapter::strip_str(&table(&rows)).to_string();
        assert_eq!(plain, "ok    a\n显卡  b\n");
    }

    #[test]
    fn a_command_in_prose_stays_on_one_line() {
        let filler = "word ".repeat(18);
        let wrapped = wrap("", 0, &format!("{filler}`envcheck matrix update` helps"));
        assert!(wrapped.ends_with("\n`envcheck matrix update` helps\n"));
        assert!(wrap("", 0, &format!("` {filler}{filler}")).lines().count() > 1);
    }

    #[test]
    fn prose_wraps_between_words() {
        let wrapped = wrap("- ", 2, &"word ".repeat(30));
        assert_eq!(wrapped.lines().map(str::len).collect::<Vec<_>>(), [96, 56]);
    }
}
