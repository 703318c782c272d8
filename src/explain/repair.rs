//! Where another build of torch or of a package that the matrix knows is the fix,
//! asks the resolver for the machine in the log.

use super::catalog::{Catalog, Field};
use super::diagnosis::Diagnosis;
use super::logged_machine::parsed;
use super::referral;
use crate::base::id;
use crate::base::spec::Spec;
use crate::base::text::list;
use crate::base::variant::Variant;
use crate::compat::TargetGpu;
use crate::compat::installed::describe;
use crate::machine::{Machine, Origin};
use crate::matrix::COMPANIONS;
use crate::matrix::Family;
use crate::plan::Weight;
use crate::report::{Advice, Finding, Plan, Report};
use crate::resolve::{Request, resolve};

/// The plan that fixes `root`, whose advice is brought into line with the resolver's answer.
pub(super) fn plan(root: &mut Finding, case: &Diagnosis) -> Option<Plan> {
    let machine = case.machine;
    let is_jetson = case.known.has("jetson");
    if is_jetson && machine.host.l4t.is_none() {
        return None;
    }
    let is_due = root.is_error() || machine.origin != Origin::Log;
    if !root.wants_plan && root.advice.iter().any(|one| asked_for(one).is_some()) {
        return is_due.then(|| plan_for_packages(root, case))?;
    }
    if root.id == id::NO_WHEEL_FOR_PYTHON {
        return plan_for_requirement(root, case);
    }
    // The release of JetPack is all that a Jetson's plan needs.
    let is_for_jetpack = is_jetson && root.advice.iter().any(asks_resolver);
    let cause = Catalog::get().cause(&root.id);
    let facts_suffice = cause
        .is_none_or(|cause| cause.plan_given.is_empty() || case.known.has_any(&cause.plan_given));
    let is_about_torch = machine.package("torch").is_some() || !case.known.has("other-framework");
    let is_wanted = is_for_jetpack || (root.wants_plan && facts_suffice);
    if !(is_wanted && is_due && is_about_torch) {
        return None;
    }
    let mut request = case.repair.clone();
    let unchanged = resolve(machine, case.matrix, &request).ok()?.plan;
    // A listing does not show a companion's variant, so it cannot clear one.
    let is_cleared = machine.origin != Origin::Log || root.id != id::COMPANION_VERSION_MISMATCH;
    let is_from_catalog = root.advice.iter().any(asks_resolver);
    if is_from_catalog && is_cleared && !is_jetson && unchanged.is_some_and(|plan| plan.satisfied) {
        acquit(root, &describe(machine.package("torch")?));
        return None;
    }
    if machine.origin == Origin::Log {
        request.specs = likely_packages(case);
        // PyPI's file depends on the system, and a broken companion can have the right version.
        request.from_index = machine.host.os.get().is_none() || !is_cleared;
    }
    let checked = crate::resolve::check_with(machine, case.matrix, &request);
    let is_root = |finding: &Finding| finding.id == root.id;
    let answer = match checked.plan.is_some() && checked.findings.iter().any(is_root) {
        true => within_proven_driver(&checked, case, &request).unwrap_or(checked),
        false => solve(case, &request)?,
    };
    adopt(root, with_extensions(answer, case, &request))
}

fn solve(case: &Diagnosis, request: &Request) -> Option<Report> {
    let answer = resolve(case.machine, case.matrix, request).ok()?;
    Some(within_proven_driver(&answer, case, request).unwrap_or(answer))
}

/// Runs the first `envcheck resolve` of the advice on the log's machine, if the log tells enough.
fn plan_for_packages(root: &mut Finding, case: &Diagnosis) -> Option<Plan> {
    let machine = case.machine;
    let mut advice = root.advice.iter_mut();
    let (mut specs, asking) = advice.find_map(|one| Some((asked_for(one)?, one)))?;
    let family = |spec: &Spec| case.matrix.family(&spec.name);
    let needs_torch = specs.iter().filter_map(family).any(Family::needs_torch);
    let mut request = case.repair.clone();
    if machine.origin == Origin::Log {
        machine.python.known()?.version?;
        machine.host.os.known()?;
        if needs_torch {
            machine.package("torch")?;
            specs.push(Spec::any("torch"));
        }
    }
    request.specs = specs;
    let mut answer = solve(case, &request)?;
    if moves_torch(&answer, machine) {
        request.specs.extend(likely_packages(case));
        answer = with_extensions(solve(case, &request)?, case, &request);
    }
    // A refusal is left to the command, which words it for the machine itself.
    let plan = answer.plan.filter(|plan| !plan.satisfied)?;
    asking.point_to_plan();
    Some(plan)
}

/// On a probed machine, the solver itself sees what depends on torch.
fn moves_torch(answer: &Report, machine: &Machine) -> bool {
    let planned = answer.plan.as_ref().and_then(|plan| plan.torch.as_ref());
    let installed = machine.package("torch").map(|torch| torch.release());
    machine.origin == Origin::Log
        && planned.is_some_and(|torch| Some(&torch.version) != installed.as_ref())
}

/// Another release of torch breaks the extensions that the log shows, so they move with it.
fn with_extensions(mut answer: Report, case: &Diagnosis, request: &Request) -> Report {
    let is_moved = moves_torch(&answer, case.machine);
    let Some(plan) = answer.plan.as_mut().filter(|_| is_moved) else {
        return answer;
    };
    let mut wider = request.clone();
    for (name, _) in case.log.with(Field::Extension) {
        let spec = referral::planned(name, case.matrix).map(|(_, spec)| spec);
        let is_new = |spec: &Spec| wider.specs.iter().all(|own| own.name != spec.name);
        let spec = spec.filter(is_new);
        wider.specs.extend(spec);
    }
    let added = &wider.specs[request.specs.len()..];
    if added.is_empty() {
        return answer;
    }
    if let Some(whole) = solve(case, &wider).filter(|one| one.plan.is_some()) {
        return whole;
    }
    let names = list(added.iter().map(|spec| spec.name.as_str()), "and");
    let note = format!(
        "The log shows {names}, for which no wheel fits this plan. Remove what does not import \
         afterwards, or compile it with `envcheck install --build NAME`."
    );
    plan.note(Weight::Decisive, &note);
    answer
}

/// With no driver in the log, the resolver assumes the newest. The failing torch and the GPU vouch
/// only for their own CUDA major version, so a build of that one is the safer command.
fn within_proven_driver(answer: &Report, case: &Diagnosis, request: &Request) -> Option<Report> {
    if case.machine.origin != Origin::Log
        || case.known.has("driver-known")
        || case.known.has("jetson")
    {
        return None;
    }
    let gpus = TargetGpu::all_of(case.machine, case.matrix);
    let first_cuda = |gpu: &TargetGpu| Some(case.matrix.architecture(gpu.capability)?.first_cuda);
    let installed = case.machine.package("torch")?.cuda.get()?;
    let proven = gpus.iter().filter_map(first_cuda).max()?.max(installed);
    if answer.plan.as_ref()?.torch.as_ref()?.cuda?.major <= proven.major {
        return None;
    }
    let releases = case.matrix.cuda_releases().iter().rev();
    let fitting = releases.filter(|one| one.version >= proven && one.version.major == proven.major);
    let answers = fitting.filter_map(|release| {
        let mut request = request.clone();
        request.variant = Some(Variant::Cuda(release.version));
        let answer = resolve(case.machine, case.matrix, &request).ok()?;
        let plan = answer.plan.as_ref().filter(|plan| !plan.satisfied)?;
        let build = plan.torch.as_ref().filter(|build| build.known_to_exist)?;
        Some((build.version.clone(), answer))
    });
    let (_, mut newest) = answers.max_by(|one, other| one.0.cmp(&other.0))?;
    newest.plan.as_mut()?.notes.push(format!(
        "This stays with CUDA {}, so that it should also run on the driver that is there now.",
        proven.major
    ));
    Some(newest)
}

/// A log seldom lists everything, and a companion that is left behind no longer imports.
fn likely_packages(case: &Diagnosis) -> Vec<Spec> {
    let is_listed = |name| case.machine.package(name).is_some();
    let companions = COMPANIONS.into_iter().filter(|name| {
        is_listed(name)
            || case.known.has(&format!("uses-{name}"))
            || (*name == "torchvision" && !is_listed("numpy"))
    });
    ["torch"]
        .into_iter()
        .chain(companions)
        .map(Spec::any)
        .collect()
}

/// Asks about the very requirement that the installer could not meet.
fn plan_for_requirement(root: &mut Finding, case: &Diagnosis) -> Option<Plan> {
    let (spec, _) = case.log.first(Field::Requirement, parsed::<Spec>)?;
    let asking = root.advice.iter_mut().find(|one| asks_resolver(one))?;
    asking.ask_resolver(vec![spec.to_string()]);

    let mut machine = case.machine.clone();
    machine.python.known()?.version?;
    if machine.origin == Origin::Log && !case.known.has("gpu-identified") {
        // Which Pythons have a wheel does not depend on the GPU.
        machine.origin = Origin::Described;
    }
    let mut request = case.repair.clone();
    request.specs = vec![spec];
    // The reporter runs the command on the machine of the log.
    request.target_flags = Some(Vec::new());
    let mut answer = resolve(&machine, case.matrix, &request).ok()?;
    answer.plan.take_if(|_| !case.known.has("gpu-identified"));
    adopt(root, answer)
}

fn adopt(root: &mut Finding, answer: Report) -> Option<Plan> {
    match answer.plan {
        Some(plan) if plan.satisfied => None,
        Some(plan) => {
            let asking = root.advice.iter_mut().filter(|one| asks_resolver(one));
            asking.for_each(Advice::point_to_plan);
            Some(plan)
        }
        None => {
            let mut reasons = answer.findings.into_iter();
            let has_no_advice = root.advice.is_empty();
            let refusal = reasons.find(|one| one.id == root.id || has_no_advice)?;
            root.evidence.retain(|evidence| evidence.line.is_some());
            root.evidence.extend(refusal.evidence);
            root.summary = refusal.summary;
            root.reinstall_helps = refusal.reinstall_helps;
            root.advice = refusal.advice;
            None
        }
    }
}

/// The resolver would change nothing, so sending the user to it would waste their time.
fn acquit(root: &mut Finding, torch: &str) {
    root.advice.retain(|advice| !asks_resolver(advice));
    let text = format!(
        "Leave {torch} as it is: it suits this machine. Either another package in the traceback \
         is at fault, or the program ran in another environment."
    );
    root.advice.insert(0, Advice::new(&text, []));
}

/// For torch alone.
fn asks_resolver(advice: &Advice) -> bool {
    advice.resolves.as_ref().is_some_and(Vec::is_empty)
}

fn asked_for(advice: &Advice) -> Option<Vec<Spec>> {
    let specs = advice.resolves.as_ref().filter(|specs| !specs.is_empty())?;
    specs.iter().map(|text| parsed(text)).collect()
}
