//! The operations that plan: a request becomes a problem, and its answer a plan or a refusal in words.

mod advice;
mod describe;
mod job;
mod notes;
mod preconditions;
mod refusal;
mod rejection;
pub(crate) mod repair;
mod request;
mod sources;

pub use describe::Description;
pub(crate) use job::wants;
pub(crate) use rejection::Rejection;
pub(crate) use repair::check_with;
pub use request::Request;
pub(crate) use sources::hindered;

use job::Job;

use crate::base::error::{Error, Result};
use crate::check;
use crate::compat::Fit;
use crate::machine::Machine;
use crate::matrix::{Build, Matrix, TORCH};
use crate::plan::Brief;
use crate::plan::Compilation;
use crate::report::{Finding, Report};
use crate::solve::Search;

/// Chooses the best build that runs on the machine. Where none does, the report has no plan, and
/// its findings say why and what change would make one possible.
///
/// # Errors
/// When the request names a package that the matrix does not know, or contradicts itself.
pub fn resolve(machine: &Machine, matrix: &Matrix, request: &Request) -> Result<Report, Error> {
    resolve_together(&[machine], matrix, request)
}

/// One plan that serves all the machines. Its steps are for the first machine's environment.
pub(crate) fn resolve_together(
    machines: &[&Machine],
    matrix: &Matrix,
    request: &Request,
) -> Result<Report> {
    let mut job = Job::new(machines, matrix, request)?;
    let mut findings = Vec::new();
    for machine in machines.iter().filter(|_| request.wants_gpu()) {
        findings = check::driver_findings(machine, matrix);
        if let Some(reason) = preconditions::unmet(machine, matrix) {
            return Ok(refuse(vec![reason], findings));
        }
        if let Some(reason) = preconditions::driver_for_other_gpus(machine, matrix) {
            job.problem.has_wrong_driver = true;
            return Ok(refuse(vec![advice::add(reason, &job, &[])], findings));
        }
    }
    findings.retain(|_| machines.len() == 1);
    if let Some(reason) = sources::unsupported(&job) {
        return Ok(refuse(vec![reason], findings));
    }
    let search = Search::new(&job.problem);
    let Some(solution) = search.best() else {
        return Ok(refuse(refusal::reasons(&job), findings));
    };
    let brief = Brief {
        problem: &job.problem,
        solution: &solution,
        machine: job.machine,
        destination: &job.destination,
        mirror: request.mirror.clone().unwrap_or_default(),
        insists_on_index: request.from_index
            || (request.names_mirror() && request.specs.iter().any(|spec| spec.variant.is_some())),
    };
    let mut plan = brief.plan();
    notes::add(&mut plan, &brief, &search, request);
    let compilation = Compilation {
        sources: &request.sources,
        machine: job.machine,
        gpus: &job.problem.gpus(),
        matrix,
        here: request.here.as_deref(),
        own_nvcc: None,
    };
    if let Err(hindrance) = compilation.add_to(&mut plan) {
        return Ok(refuse(vec![hindered(&hindrance)], findings));
    }
    if let Some(torch) = solution.torch() {
        plan.satisfied = plan.satisfied && !check::needs_repair(job.machine, matrix);
        findings.extend(check::hazard_findings(
            brief.hazard_subject(&torch.build),
            &job.problem.gpus(),
            matrix,
        ));
    }
    Ok(Report {
        findings,
        plan: Some(plan),
    })
}

/// Every build for this platform that the request allows and the plan does not take,
/// newest first, with the reason.
pub(crate) fn rejections(
    machines: &[&Machine],
    matrix: &Matrix,
    request: &Request,
) -> Result<Vec<Rejection>> {
    Ok(rejection::all(
        &Job::new(machines, matrix, request)?.problem,
    ))
}

/// The build of torch that a plan would take, whatever the state of the driver.
pub(crate) fn best_torch(
    machines: &[&Machine],
    matrix: &Matrix,
    request: &Request,
) -> Result<Option<(Build, Fit)>> {
    let solution = Job::new(machines, matrix, request)?.problem.solve();
    Ok(solution.and_then(|solution| {
        solution
            .torch()
            .map(|torch| (torch.build.clone().into_owned(), torch.fit.clone()))
    }))
}

/// The builds of torch with which there is a plan.
pub(crate) fn runnable(
    machines: &[&Machine],
    matrix: &Matrix,
    request: &Request,
) -> Result<Vec<(Build, Fit)>> {
    let job = Job::new(machines, matrix, request)?;
    let search = Search::new(&job.problem);
    let each = search
        .candidates(TORCH)
        .iter()
        .filter(|torch| job.problem.torch().is_some() && torch.obstacles.is_empty());
    let usable = each.filter(|torch| search.best_with(TORCH, torch).is_some());
    Ok(usable
        .map(|torch| (torch.build.clone().into_owned(), torch.fit.clone()))
        .collect())
}

/// The driver's own faults come first, and stand for a reason of the same id.
fn refuse(reasons: Vec<Finding>, mut findings: Vec<Finding>) -> Report {
    for reason in reasons {
        match findings.iter_mut().find(|found| found.id == reason.id) {
            Some(found) if found.severity <= reason.severity => {}
            Some(found) => *found = reason,
            None => findings.push(reason),
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    Report {
        findings,
        plan: None,
    }
}
