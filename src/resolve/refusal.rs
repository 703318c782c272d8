//! Why no plan is possible, in words.

use super::{Job, advice};
use crate::base::id;
use crate::base::name::PackageName;
use crate::base::text::list;
use crate::base::version::PackageVersion;
use crate::compat::{self, About, Obstacle, TargetGpu};
use crate::matrix::TORCH;
use crate::matrix::{Build, Family, Kind};
use crate::report::Finding;
use crate::solve::Search;
use crate::solve::{Cause, Problem, Solution, Want};

/// Root cause first. The changes that would help are the first finding's advice.
pub(super) fn reasons(job: &Job<'_>) -> Vec<Finding> {
    let problem = &job.problem;
    let mut findings = Vec::new();
    let mut hopeless: Vec<&Family> = Vec::new();
    for cause in problem.causes() {
        match cause {
            Cause::NothingPublished(want) => {
                hopeless.push(want.family);
                findings.push(nothing_published(problem, &want));
            }
            Cause::Obstacles {
                wanted,
                closest,
                is_only_choice,
            } => {
                hopeless.push(wanted.family);
                findings.extend(obstacles(problem, &wanted, &closest, is_only_choice));
            }
            Cause::SplitGpus(each) => findings.push(split_gpus(problem, &each)),
            Cause::Clash { names, example } => {
                findings.push(clash(problem, &names, example.as_deref()))
            }
        }
    }
    if let Some(first) = findings.first_mut() {
        *first = advice::add(first.clone(), job, &hopeless);
    }
    findings
}

/// `CUDA wheel of torch==2.1.2`, `GPU build of jax`.
fn kind_of(problem: &Problem<'_>, want: &Want<'_>) -> String {
    let kind = if problem.conda {
        "conda package"
    } else {
        "wheel"
    };
    match problem.variant {
        Some(variant) if want.family.is_torch_family() => format!("{variant} {kind} of {want}"),
        None if want.family.is_torch_family() => format!("CUDA {kind} of {want}"),
        _ if problem.is_cpu() => format!("build without CUDA of {want}"),
        _ => format!("GPU build of {want}"),
    }
}

pub(super) fn names(solution: &Solution<'_>) -> String {
    let leading = solution
        .picks()
        .filter(|pick| pick.kind() != Kind::Companion);
    list(leading.map(|pick| &pick.build), "and")
}

fn split_gpus(problem: &Problem<'_>, each: &[(TargetGpu, Option<Solution<'_>>)]) -> Finding {
    let both = if each.len() == 2 { "both" } else { "all of" };
    let subject = problem
        .wants
        .iter()
        .rfind(|want| want.family.kind != Kind::Companion);
    let subject = subject
        .map(|want| kind_of(problem, want))
        .unwrap_or_default();
    let gpus = list(each.iter().map(|(gpu, _)| gpu), "and");
    let evidence = each.iter().map(|(gpu, solution)| match solution {
        Some(solution) => format!("Alone, {gpu} could have {}.", names(solution)),
        None => format!("Even alone, {gpu} has none."),
    });
    let served = each.iter().rfind(|(_, solution)| solution.is_some());
    let advice = served.map(|(gpu, _)| {
        format!(
            "Make one environment for each GPU (`--gpu sm_{}` gives its plan), and show each program only its own GPU with CUDA_VISIBLE_DEVICES.",
            gpu.capability.sm()
        )
    });
    let finding = id::NO_BUILD_FOR_ALL_GPUS.error(format!("No {subject} serves {both} {gpus}."));
    advice
        .iter()
        .fold(finding.with_all_evidence(evidence), Finding::with_advice)
}

/// One finding for each kind of obstacle to the builds that come closest, gravest first.
fn obstacles(
    problem: &Problem<'_>,
    wanted: &Want<'_>,
    closest: &Solution<'_>,
    is_only_choice: bool,
) -> Vec<Finding> {
    let Some(subject) = closest
        .picks()
        .find(|pick| pick.family == Some(wanted.family))
        .map(|pick| &*pick.build)
    else {
        return Vec::new();
    };
    let of_all = closest.picks().flat_map(|pick| {
        pick.obstacles
            .iter()
            .map(|obstacle| (&*pick.build, obstacle))
    });
    let mut all: Vec<(&Build, &Obstacle)> = of_all.collect();
    all.sort_by_key(|(build, obstacle)| (std::cmp::Reverse(obstacle.weight()), *build != subject));
    let mut findings: Vec<Finding> = Vec::new();
    for (build, obstacle) in all {
        if findings
            .iter()
            .any(|found| found.id == obstacle.finding_id())
        {
            continue;
        }
        let predicate = if build == subject {
            obstacle.to_string()
        } else {
            format!("goes with {build}, which {obstacle}")
        };
        let summary = match findings.is_empty() {
            true if is_only_choice => format!("{subject} {predicate}."),
            true => format!(
                "No {} can run here. The closest, {subject}, {predicate}.",
                kind_of(problem, wanted)
            ),
            false => format!("{subject} also {predicate}."),
        };
        let evidence = match obstacle {
            Obstacle::Driver { .. } | Obstacle::Ptx { .. } => problem
                .oldest_driver()
                .map(|driver| format!("This is {driver}.")),
            Obstacle::GpuTooOld(_) | Obstacle::GpuTooNew(_) | Obstacle::ReportedToFail(_) => build
                .code
                .as_ref()
                .map(|code| format!("It has code for {code}.")),
            _ => None,
        };
        let limit = wanted
            .family
            .limit_on(subject.platform)
            .filter(|_| findings.is_empty())
            .map(|limit| format!("{limit}."));
        let finding = obstacle
            .finding_id()
            .error(summary)
            .with_reinstall_helps(true);
        findings.push(finding.with_all_evidence(evidence.iter().chain(&limit)));
    }
    findings
}

fn nothing_published(problem: &Problem<'_>, want: &Want<'_>) -> Finding {
    let Some(platform) = problem.targets.first().map(|target| target.platform) else {
        return id::NO_MATCHING_BUILD.error("There is no machine to plan for.");
    };
    let jetpack = problem.targets.first().and_then(|target| target.jetpack);
    if let Some((jetpack, wheels)) = jetpack
        .and_then(|own| Some((own, own.wheels.as_ref()?)))
        .filter(|_| want.family.is_torch_family())
    {
        let known = list(
            wheels
                .packages
                .iter()
                .map(|(name, version)| format!("{name} {version}")),
            "and",
        );
        return id::NO_MATCHING_BUILD
            .error(format!(
                "envcheck has no command for {want} on {jetpack}, which needs wheels of its own."
            ))
            .with_evidence(format!("It has {known}: {}", wheels.page));
    }
    let is_of_kind = |build: &&Build| {
        build.details.third_party.is_none()
            && (problem.conda || build.cuda.is_none() == problem.is_cpu())
    };
    let all = problem.catalogue(want.family).filter(is_of_kind);
    let mut variants: Vec<_> = all
        .clone()
        .filter(|build| want.versions.contains(&build.version))
        .map(|build| build.variant)
        .collect();
    variants.sort();
    variants.dedup();
    if let Some(limit) = want
        .family
        .limit_on(platform)
        .filter(|_| variants.is_empty() && !problem.is_cpu())
    {
        return id::NO_MATCHING_BUILD.error(format!("{limit}."));
    }
    let finding = id::NO_MATCHING_BUILD.error(format!(
        "The matrix has no {} for {platform}.",
        kind_of(problem, want)
    ));
    let versions = all.map(|build| &build.version);
    match versions.clone().min().zip(versions.max()) {
        _ if !variants.is_empty() => {
            finding.with_evidence(format!("Its variants are {}.", list(variants, "and")))
        }
        Some((first, last)) => {
            let is_new = !problem.conda
                && want
                    .versions
                    .last()
                    .is_some_and(|clause| clause.version() > last);
            let advice = is_new.then_some(if want.family.is_torch_family() {
                "If that release is new, `envcheck matrix update` learns it."
            } else {
                "If that release is new, a newer envcheck may know it."
            });
            advice.iter().fold(
                finding.with_evidence(format!("Its releases go from {first} to {last}.")),
                Finding::with_advice,
            )
        }
        None => finding,
    }
}

/// Each could be had alone.
fn clash(
    problem: &Problem<'_>,
    names: &[PackageName],
    example: Option<&(Build, Build)>,
) -> Finding {
    let describe = |name: &PackageName| {
        let want = problem
            .wants
            .iter()
            .find(|want| want.family.name == *name)
            .map(|want| match problem.variant {
                Some(variant) if want.family.kind == Kind::Torch => format!("{want} for {variant}"),
                _ => want.to_string(),
            });
        let neighbour = || {
            Some(
                problem
                    .neighbours
                    .iter()
                    .find(|one| one.name == *name)?
                    .builds
                    .first()?
                    .to_string(),
            )
        };
        want.or_else(neighbour).unwrap_or_else(|| name.to_string())
    };
    let families = || names.iter().filter_map(|name| problem.matrix.family(name));
    let kind = families()
        .map(|family| family.kind)
        .max()
        .unwrap_or_default();
    let all = list(names.iter().map(describe), "and");
    let mut finding = match kind {
        Kind::Framework | Kind::Library => id::FRAMEWORK_CLASH.error(format!(
            "On this machine, {all} cannot be in one environment."
        )),
        Kind::Extension => {
            id::EXTENSION_ABI_MISMATCH.error(format!("{all} have no builds that go together."))
        }
        _ => id::COMPANION_VERSION_MISMATCH.error(format!("{all} do not go together.")),
    };
    let mut asked = problem
        .wants
        .iter()
        .filter(|want| names.contains(&want.family.name));
    let unmet = asked.find_map(|want| {
        let builds = problem
            .catalogue(want.family)
            .filter(|build| want.versions.contains(&build.version));
        let each: Option<Vec<_>> = builds
            .map(|build| Some((build, problem.unpublished_need(build)?)))
            .collect();
        each?.pop()
    });
    if let Some((build, need)) = unmet {
        return id::NO_MATCHING_BUILD.error(format!(
            "{build} requires {need}, and no such release is known."
        ));
    }
    if let Some(conflict) = example.and_then(|(a, b)| compat::conflict(a, b)) {
        let ranges = match conflict.about {
            About::TorchRelease(_) | About::SharedTorch(..) if kind == Kind::Extension => {
                torch_ranges(problem, names)
            }
            _ => Vec::new(),
        };
        finding = match ranges.is_empty() {
            true => finding.with_evidence(format!("{conflict}.")),
            false => finding.with_all_evidence(&ranges),
        };
        let paired = list(
            problem
                .matrix
                .releases_for(&conflict.needy.package, &conflict.other.version),
            "or",
        );
        if kind == Kind::Companion
            && matches!(conflict.about, About::TorchRelease(_))
            && !paired.is_empty()
        {
            finding = finding.with_evidence(format!(
                "torch {} pairs with {} {paired}.",
                conflict.other.version, conflict.needy.package
            ));
        }
    }
    if kind >= Kind::Framework {
        finding
    } else {
        finding.with_reinstall_helps(true)
    }
}

/// The releases of torch that each package has wheels for, on this machine. One conflict would name
/// a single wheel, and a release may have many.
fn torch_ranges(problem: &Problem<'_>, names: &[PackageName]) -> Vec<String> {
    let search = Search::new(problem);
    let mut releases: Vec<_> = problem
        .matrix
        .builds(TORCH)
        .iter()
        .map(|torch| &torch.version)
        .collect();
    releases.sort();
    releases.dedup();
    let range = |name: &PackageName| {
        let want = problem
            .wants
            .iter()
            .find(|want| want.family.name == *name)?;
        let usable = search
            .candidates(name)
            .iter()
            .filter(|one| one.obstacles.is_empty());
        let ties: Vec<_> = usable.filter_map(|one| one.build.tie.as_ref()).collect();
        let is_served = |release: &&PackageVersion| ties.iter().any(|tie| tie.accepts(release));
        let runs = releases
            .split(|release| !is_served(release))
            .filter_map(|run| match run {
                [] => None,
                [only] => Some(only.to_string()),
                [first, .., last] => Some(format!("{first} to {last}")),
            });
        let runs = Some(list(runs, "and")).filter(|runs| !runs.is_empty())?;
        Some(format!("Here, {want} has wheels for torch {runs}."))
    };
    names.iter().filter_map(range).collect()
}
