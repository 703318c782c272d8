//! `check`: the findings on a machine, and the one plan that fixes those that ask for it.

use super::Request;
use crate::base::id;
use crate::base::spec::Spec;
use crate::check as rules;
use crate::machine::Machine;
use crate::matrix::{Matrix, TORCH};
use crate::plan::{Action, Step};
use crate::report::{Finding, Report};

/// Finds what keeps PyTorch from using the machine's GPUs. Where installing something is the fix,
/// the report has the plan.
pub fn check(machine: &Machine, matrix: &Matrix) -> Report {
    check_with(machine, matrix, &Request::new())
}

/// As [`check`], with the user's choices for the repair.
pub(crate) fn check_with(machine: &Machine, matrix: &Matrix, repair: &Request) -> Report {
    let mut report = check_with_every_fix(machine, matrix, repair);
    let Some(plan) = &report.plan else {
        return report;
    };
    let mut planned = plan.packages.iter();
    if !planned.any(|package| package.name == TORCH && !package.is_installed) {
        return report;
    }
    let beside_plan = |mut finding: Finding| {
        let steps = finding.advice.iter().flat_map(|advice| &advice.steps);
        let pins_torch = steps
            .filter_map(Step::action)
            .any(Action::pins_installed_torch);
        if finding.id == id::REQUIREMENT_UNMET && finding.subject.as_deref() == Some(TORCH) {
            finding.advice.clear();
            finding.with_advice("The plan replaces torch, and installs what the new one requires.")
        } else if plan.new_environment.is_none() && pins_torch {
            finding
                .with_advice("Run the plan last: a command above could bring back the old torch.")
        } else {
            finding
        }
    };
    report.findings = report.findings.into_iter().map(beside_plan).collect();
    report
}

/// Keeps the fixes that the plan makes needless, for a caller that may not run the plan.
pub(crate) fn check_with_every_fix(machine: &Machine, matrix: &Matrix, repair: &Request) -> Report {
    let mut findings = rules::findings(machine, matrix);
    if let Some(mirror) = &repair.mirror {
        rules::use_mirror(&mut findings, mirror);
    }
    if !findings.iter().any(|finding| finding.wants_plan) || rules::hides_own_torch(machine) {
        return Report {
            findings,
            plan: None,
        };
    }
    let resolved = resolve_repair(machine, matrix, repair, &findings);
    let gravest = findings
        .iter()
        .filter(|finding| finding.wants_plan)
        .map(|finding| finding.severity)
        .min();
    for mut extra in resolved.findings {
        // That nothing can be installed is no graver than the reason to install it.
        extra.severity = gravest.map_or(extra.severity, |gravest| extra.severity.max(gravest));
        match findings.iter_mut().find(|found| found.id == extra.id) {
            Some(found) if found.wants_plan => found.advice.extend(extra.advice),
            Some(_) => {}
            None => findings.push(extra),
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    Report {
        findings,
        plan: resolved.plan.filter(|plan| !plan.satisfied),
    }
}

/// One plan for everything that the findings want fixed; failing that, one for torch alone.
fn resolve_repair(
    machine: &Machine,
    matrix: &Matrix,
    repair: &Request,
    findings: &[Finding],
) -> Report {
    let resolve = |request: &Request| super::resolve(machine, matrix, request).unwrap_or_default();
    let wanting = || findings.iter().filter(|finding| finding.wants_plan);
    if wanting().all(|finding| finding.plan_for.is_none()) {
        return resolve(repair);
    }
    let mut all = repair.clone();
    let names = wanting().map(|finding| finding.plan_for.as_deref().unwrap_or(TORCH));
    all.specs.extend(names.map(Spec::any));
    let mut report = resolve(&all);
    if report.plan.is_none() && wanting().any(|finding| finding.plan_for.is_none()) {
        report.plan = resolve(repair).plan;
    }
    report
}
