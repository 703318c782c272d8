//! A project's review as text.

use super::findings::findings;
use super::plan::bullets;
use super::style::{FINE, WRONG, heading, paint, paragraphs, prose, table};
use crate::base::text::{list, printable};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::project::{Answer, Change, Summary};
use crate::report::Report;

/// A frozen project has some twenty pins of CUDA's libraries, and an exported one hundreds of builds.
const MOST_CHANGES: usize = 30;
const MOST_UNCHECKED: usize = 6;

/// The report of `check -r`.
pub(crate) fn screen(
    summary: &Summary,
    report: &Report,
    machine: &Machine,
    matrix: &Matrix,
    shell: Shell,
) -> String {
    let [gpus, driver] = super::cluster::hardware(machine, matrix);

    let (file, installer, python) = (&summary.file, &summary.installer, &summary.python);
    let project = format!("{file}, installed by {installer} for Python {python}");
    let row = |label, text: &str| vec![format!("  {label}"), printable(text)];
    let mut rows = vec![
        row("Project", &project),
        row("Machine", &format!("{gpus}, {driver}")),
    ];
    rows.extend(summary.base.iter().map(|base| row("Base", base)));
    let mut parts = vec![
        super::screen::title(matrix, ""),
        table(&rows),
        findings(&report.findings, shell),
        verdict(summary),
    ];
    parts.extend(report.plan().map(|plan| super::plan::plan(plan, shell)));
    paragraphs(parts)
}

/// What `resolve` and `install` say beside the commands: the findings, and then the [`advice`].
pub(crate) fn reasons(answer: &Answer, shell: Shell, with_commands: bool) -> String {
    paragraphs([
        findings(&answer.report.findings, shell),
        advice(answer, shell, with_commands),
    ])
}

/// What must change in the project, if there is one, and why this plan.
pub(crate) fn advice(answer: &Answer, shell: Shell, with_commands: bool) -> String {
    let plan = answer
        .report
        .plan()
        .map(|plan| super::plan::reasons(plan, shell, with_commands));
    let plan = plan.unwrap_or_default() + &super::plan::rejections(&answer.rejected);
    paragraphs([answer.summary.iter().map(verdict).collect(), plan])
}

/// What was assumed; then that the file works, or what must change in it.
pub(crate) fn verdict(summary: &Summary) -> String {
    let mut parts = vec![bullets(&summary.notes)];
    let file = &summary.file;
    let sentence = match (summary.works_as_written, &summary.would_install) {
        (Some(true), Some(build)) => Some(format!(
            "{file} gives a working GPU build: it installs {build}, which runs here."
        )),
        (Some(true), None) => Some(format!("{file} gives a working GPU build.")),
        (_, Some(build)) if summary.torch_runs && summary.solved => Some(format!(
            "The torch that {file} installs, {build}, runs here."
        )),
        (_, Some(build)) if summary.torch_runs => {
            Some(format!("{file} asks for {build}, which runs here."))
        }
        _ => None,
    };
    let sentences: Vec<String> = sentence.into_iter().chain(coverage(summary)).collect();
    parts.extend((!sentences.is_empty()).then(|| prose(&sentences.join(" "))));
    if !summary.changes.is_empty() {
        let shown = summary.changes.iter().take(MOST_CHANGES);
        let rows = table(&Vec::from_iter(shown.flat_map(|change| rows(change, file))));
        let more = match summary.changes.len().saturating_sub(MOST_CHANGES) {
            0 => String::new(),
            more => format!("  and {more} more lines\n"),
        };
        let title = match summary.base {
            Some(_) => "The smallest change to what it installs:".to_owned(),
            None => format!(
                "The smallest change (`resolve --format {}` writes the revised file):",
                summary.format
            ),
        };
        parts.push(heading(&title) + &rows + &more);
    }
    paragraphs(parts)
}

/// What the verdict rests on, and what it leaves out.
fn coverage(summary: &Summary) -> Option<String> {
    let count = summary.unchecked.len();
    let mut names: Vec<String> = summary
        .unchecked
        .iter()
        .take(MOST_UNCHECKED)
        .map(|text| printable(text))
        .collect();
    names.extend((count > MOST_UNCHECKED).then(|| format!("{} more", count - MOST_UNCHECKED)));
    let solved = match summary.packages_solved {
        0 => String::new(),
        packages => format!("uv solved {packages} packages. "),
    };
    Some(match (summary.solved, count) {
        (false, 0) => return None,
        (false, 1) => "1 other requirement was not examined: `--solve` has uv do that.".to_owned(),
        (false, _) => {
            format!("{count} other requirements were not examined: `--solve` has uv do that.")
        }
        (true, 0) => Some(solved.trim_end().to_owned()).filter(|text| !text.is_empty())?,
        (true, _) => format!(
            "{solved}Not examined (uv reads only wheels on PyPI): {}.",
            list(names, "and")
        ),
    })
}

fn rows(change: &Change, file: &str) -> Vec<Vec<String>> {
    let place = match change.line {
        Some(line) if change.file == file => format!("  line {line}"),
        Some(line) => format!("  {}, line {line}", printable(&change.file)),
        None => "  new".to_owned(),
    };
    let line = |style, sign, text: &String| paint(style, &format!("{sign} {}", printable(text)));
    let removed = change.from.iter().map(|text| line(WRONG, '-', text));
    let added = change.to.iter().map(|text| line(FINE, '+', text));
    let places = std::iter::once(place).chain(std::iter::repeat(String::new()));
    places
        .zip(removed.chain(added))
        .map(|(place, text)| vec![place, text])
        .collect()
}
