//! The machines that keep the rest from a newer release.

use super::class::MachineClass;
use super::grouped;
use super::rules::HOLDS_BACK;
use super::{Solve, as_given, names};
use crate::base::error::Result;
use crate::base::text::list;
use crate::compat::{self, Target};
use crate::machine::Machine;
use crate::matrix::{Build, Matrix};
use crate::report::{Finding, Plan, Report};

const MOST_REASONS: usize = 6;

/// `alone` has each class with its own report, and `common` is the plan for them all.
pub(super) fn find<'a>(
    alone: &[(&MachineClass<'a>, Report)],
    common: &Plan,
    solve: Solve,
    matrix: &Matrix,
) -> Result<Option<(Finding, Vec<&'a Machine>)>> {
    let Some(better) = next_release(alone, common, solve)? else {
        return Ok(None);
    };
    let hindered = alone.iter().filter_map(|(class, _)| {
        Some((
            hindrance(&better, class.sample, matrix)?,
            &class.members[..],
        ))
    });
    let (mut holders, mut evidence) = (Vec::new(), Vec::new());
    for (reason, classes) in grouped(hindered) {
        let mut machines = classes.concat();
        as_given(&mut machines);
        evidence.push(format!("{}: that build {reason}.", names(&machines)));
        holders.extend(machines);
    }
    as_given(&mut holders);
    let (verb, them) = match holders.len() {
        1 => ("holds", "it"),
        _ => ("hold", "them"),
    };
    let name = format!("torch {}+{}", better.version, better.variant);
    let finding = HOLDS_BACK.info(format!(
        "{} {verb} the rest back. Without {them}, the others could have {name}.",
        names(&holders)
    ));
    let finding = finding.with_all_evidence(evidence.iter().take(MOST_REASONS));
    Ok((!holders.is_empty()).then_some((finding, holders)))
}

/// Leaves out the classes that have the oldest builds even alone, until the rest get a newer release.
fn next_release(
    alone: &[(&MachineClass, Report)],
    common: &Plan,
    solve: Solve,
) -> Result<Option<Build>> {
    let level = |report: &Report| {
        let build = report.plan()?.torch.as_ref()?;
        Some((build.version.clone(), build.cuda))
    };
    let mut levels: Vec<_> = alone.iter().map(|(_, report)| level(report)).collect();
    levels.sort();
    levels.dedup();
    let is_newer = |build: &Build| common.torch.iter().any(|own| build.version > own.version);
    for least in levels.iter().skip(1) {
        let rest = alone.iter().filter(|(_, report)| level(report) >= *least);
        let rest: Vec<&Machine> = rest.map(|(class, _)| class.sample).collect();
        let build = solve(&rest)?.plan.and_then(|plan| plan.torch);
        if build.as_ref().is_some_and(is_newer) {
            return Ok(build);
        }
    }
    Ok(None)
}

/// A predicate, to follow the build's name.
fn hindrance(build: &Build, machine: &Machine, matrix: &Matrix) -> Option<String> {
    let (fit, obstacles) = compat::examine(build, &Target::of(machine, matrix), matrix);
    match fit.predates.or(fit.ptx_only) {
        _ if !obstacles.is_empty() => Some(list(obstacles, "and")),
        gpu => gpu.map(|gpu| format!("is older than {gpu}")),
    }
}
