//! The report of `envcheck check`: the machine, the findings, then the commands.

use super::inventory::{self, Row, Status};
use super::style::{DOUBTFUL, FINE, WRONG, paint, table};
use super::style::{heading, paragraphs, prose};
use crate::base::text::{list, printable};
use crate::check::Doubts;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::report::Finding;
use crate::report::{Report, Severity, Topic};

pub(crate) fn screen(
    machine: &Machine,
    matrix: &Matrix,
    report: &Report,
    doubts: &Doubts,
    shell: Shell,
) -> String {
    let rows = inventory::rows(machine, matrix, &report.findings, doubts);
    let label = machine.label().map(|it| format!(", {}", printable(it)));
    // Where something is wrong, the findings have the last word.
    let is_wrong = |finding: &Finding| finding.severity != Severity::Info;
    let ending = match report.plan() {
        Some(plan) => super::plan::plan(plan, shell),
        None if report.findings.iter().any(is_wrong) => String::new(),
        None => prose(&conclusion(machine, &rows)),
    };
    paragraphs([
        title(matrix, &label.unwrap_or_default()),
        table(&rows.iter().flat_map(cells).collect::<Vec<_>>()),
        super::findings::findings(&report.findings, shell),
        ending,
    ])
}

/// The first line of a report.
pub(super) fn title(matrix: &Matrix, about: &str) -> String {
    let (version, date) = (env!("CARGO_PKG_VERSION"), matrix.date());
    heading(&format!("envcheck {version}, matrix of {date}{about}"))
}

pub(super) fn cells(row: &Row) -> Vec<Vec<String>> {
    let status = match row.status {
        Status::Fine => paint(FINE, "fine"),
        Status::Unknown => paint(DOUBTFUL, "unknown"),
        Status::Warning => paint(DOUBTFUL, "warning"),
        Status::Wrong => paint(WRONG, "wrong"),
    };
    let first = [format!("  {status}"), row.label.to_owned()];
    let leads = std::iter::once(first).chain(std::iter::repeat_with(Default::default));
    let line =
        |([status, label], text): ([String; 2], &String)| vec![status, label, printable(text)];
    leads.zip(&row.lines).map(line).collect()
}

fn conclusion(machine: &Machine, rows: &[Row]) -> String {
    let is_unknown = |row: &&Row| row.status == Status::Unknown && row.topic != Topic::Libraries;
    let unknown = list(rows.iter().filter(is_unknown).map(|row| row.label), "and");
    let cuda = machine.package("torch").and_then(|torch| torch.cuda.get());
    if !unknown.is_empty() {
        format!("Nothing wrong was found, but not everything could be checked: see {unknown}.")
    } else if cuda.is_some() {
        let packages = match rows.iter().any(|row| row.topic == Topic::Packages) {
            true => "The packages' files, requirements and binaries were read, and none was run.",
            false => "The packages' files were not examined.",
        };
        format!(
            "Nothing is wrong: this torch fits the GPU and the driver. {packages} If a program \
             still fails, give its log to `envcheck explain` before you reinstall. `envcheck \
             verify` runs real work on the GPU."
        )
    } else {
        "Nothing is wrong.".to_owned()
    }
}
