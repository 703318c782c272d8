//! Findings as text.

use super::style::{self, COMMAND, HEADING, paint, wrap};
use crate::base::text::printable;
use crate::plan::shell::Shell;
use crate::report::{Confidence, Finding, Step};

/// The findings, with a blank line between them.
pub(crate) fn findings(findings: &[Finding], shell: Shell) -> String {
    let each: Vec<String> = findings.iter().map(|one| finding(one, shell)).collect();
    each.join("\n")
}

pub(crate) fn finding(finding: &Finding, shell: Shell) -> String {
    let sureness = match finding.confidence {
        None => "",
        Some(Confidence::Certain) => " (certain)",
        Some(Confidence::Likely) => " (likely)",
        Some(Confidence::Possible) => " (possible)",
    };
    let severity = style::severity(finding.severity);
    let mut out = format!("{severity}: {}{sureness}\n", paint(HEADING, &finding.id));
    out += &wrap("  ", 2, &finding.summary);
    for evidence in &finding.evidence {
        out += &match evidence.line {
            Some(line) => {
                let cell = evidence.cell.map(|cell| format!("cell {cell}, "));
                let (cell, text) = (cell.unwrap_or_default(), printable(&evidence.text));
                format!("    {cell}line {line}: {text}\n")
            }
            None => wrap("    | ", 6, &evidence.text),
        };
    }
    if finding.reinstall_helps == Some(false) {
        out += "  Reinstalling will not help.\n";
    }
    for (index, advice) in finding.advice.iter().enumerate() {
        let lead = match finding.advice.len() {
            1 => "  ".to_owned(),
            _ => format!("  {}. ", index + 1),
        };
        out += &wrap(&lead, lead.len(), &advice.text);
        out += &commands(&advice.steps, shell, lead.len() + 2);
    }
    out
}

pub(crate) fn commands(steps: &[Step], shell: Shell, indent: usize) -> String {
    let mut out = String::new();
    for step in steps {
        for line in step.command(shell).lines() {
            out += &format!("{:indent$}{}\n", "", paint(COMMAND, line));
        }
    }
    out
}
