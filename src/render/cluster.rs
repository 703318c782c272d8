//! Many machines as text.

use std::cmp::Reverse;

use super::findings::findings;
use super::inventory::tally;
use super::screen::title;
use super::style::{DOUBTFUL, FINE, HEADING, WRONG, paint, paragraphs, table};
use super::style::{heading, prose};
use crate::base::text::printable;
use crate::cluster::grouped;
use crate::cluster::{Group, Survey, names};
use crate::compat::TargetGpu;
use crate::compat::installed::describe;
use crate::machine::{Fact, Machine};
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::report::Severity;

/// Of a group's kinds of machine, the commonest and the rarest are shown.
const COMMON_KINDS: usize = 4;
const RARE_KINDS: usize = 8;

/// Gives the shell to quote a machine's commands for.
pub(crate) type ShellOf<'a> = &'a dyn Fn(&Machine) -> Shell;

/// The report of `check`: each group with its findings, then the plan. `more` is said of a group too.
pub(crate) fn check(
    survey: &Survey,
    matrix: &Matrix,
    shell_of: ShellOf,
    more: &dyn Fn(&Group) -> String,
) -> String {
    let total: usize = survey.groups.iter().map(|group| group.members.len()).sum();
    let results = match survey.groups.len() {
        1 => "all with the same result".to_owned(),
        groups => format!("in {groups} groups by their result"),
    };
    let mut parts = vec![title(matrix, &format!(": {}, {results}", counted(total)))];
    for (group, number) in survey.groups.iter().zip(1..) {
        let shell = shell(group, shell_of);
        let mark = match group.report.findings.iter().map(|it| it.severity).min() {
            Some(Severity::Error) => paint(WRONG, "wrong"),
            Some(Severity::Warning) => paint(DOUBTFUL, "warning"),
            _ => paint(FINE, "nothing wrong found"),
        };
        let is_odd = number > 1 && survey.groups[0].members.len() * 2 > total;
        let odd = match group.members.len() {
            _ if !is_odd => "",
            1 => ", the odd one out",
            _ => ", odd ones out",
        };
        let size = counted(group.members.len());
        let title = paint(HEADING, &format!("Group {number}: {size}{odd}"));
        let kinds = kinds(&group.members, matrix);
        parts.push(format!("{title}: {mark}\n{kinds}"));
        parts.push(findings(&group.report.findings, shell));
        parts.push(more(group));
        let own = group.report.plan().filter(|_| survey.report.plan.is_none());
        parts.extend(own.map(|plan| super::plan::plan(plan, shell)));
    }
    if let Some((plan, group)) = survey.report.plan().zip(survey.planned().next()) {
        let lead = prose("One build runs on every machine that has a GPU.");
        parts.push(lead + &super::plan::plan(plan, shell(group, shell_of)));
    }
    paragraphs(parts)
}

/// What `resolve` says beside its output: the findings, then each group's plan with its machines.
pub(crate) fn reasons(
    survey: &Survey,
    matrix: &Matrix,
    shell_of: ShellOf,
    plans: &[(&Group, String)],
) -> String {
    let first = survey.groups.first().map(|group| shell(group, shell_of));
    let mut parts = vec![findings(
        &survey.report.findings,
        first.unwrap_or(Shell::Bash),
    )];
    for (group, plan) in plans {
        let title = heading(&format!("For {}:", counted(group.members.len())));
        let kinds = kinds(&group.members, matrix);
        parts.push(format!("{title}{kinds}\n{}\n", plan.trim_end()));
    }
    paragraphs(parts) + "\n"
}

fn shell(group: &Group, shell_of: ShellOf) -> Shell {
    group.samples.first().map_or(Shell::Bash, |it| shell_of(it))
}

fn counted(machines: usize) -> String {
    format!("{machines} machine{}", if machines == 1 { "" } else { "s" })
}

/// A row for each kind of machine, so that one with a GPU less, or another driver, stands out.
fn kinds(machines: &[&Machine], matrix: &Matrix) -> String {
    let mut kinds = grouped(machines.iter().map(|&machine| {
        let python = machine.python.known().and_then(|env| env.version);
        let python = python.map(|version| format!("Python {version}"));
        let torch = machine.package("torch").map(describe);
        let software = [python, torch].map(Option::unwrap_or_default);
        ([hardware(machine, matrix), software].concat(), machine)
    }));
    kinds.sort_by_key(|(_, members)| Reverse(members.len()));
    let first_hidden = COMMON_KINDS.min(kinds.len());
    let hidden =
        kinds.drain(first_hidden..kinds.len().saturating_sub(RARE_KINDS).max(first_hidden));
    let more = match hidden.map(|(_, members)| members.len()).sum() {
        0 => String::new(),
        hidden => format!("  and {} of other kinds\n", counted(hidden)),
    };
    let row = |(cells, members): &(Vec<String>, Vec<&Machine>)| {
        let cells = cells.iter().map(|cell| printable(cell));
        let lead = format!("  {}", names(members));
        [lead].into_iter().chain(cells).collect()
    };
    table(&kinds.iter().map(row).collect::<Vec<_>>()) + &more
}

/// The GPUs, and the driver. Outside text, not yet made printable.
pub(crate) fn hardware(machine: &Machine, matrix: &Matrix) -> [String; 2] {
    let gpus = match &machine.gpus {
        Fact::Known { value, .. } => {
            let name = |gpu| match TargetGpu::of(gpu, matrix) {
                Some(gpu) => gpu.to_string().trim_start_matches("the ").to_owned(),
                None => "unknown GPU".to_owned(),
            };
            tally(value.iter().map(name).collect()).join(", ")
        }
        Fact::Absent { .. } => "no NVIDIA GPU".to_owned(),
        Fact::Unknown { .. } => "GPU not known".to_owned(),
    };
    let driver = match (machine.driver.version(), machine.driver.cuda.get()) {
        (Some(version), _) => format!("driver {version}"),
        (None, Some(cuda)) => format!("a CUDA {cuda} driver"),
        (None, None) => "no known driver".to_owned(),
    };
    [gpus, driver]
}
