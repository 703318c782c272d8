//! The notes on each chosen build, and on what it does to its neighbours.

use super::{Note, weighing};
use crate::base::platform::Os;
use crate::base::text::list;
use crate::compat::{self, Obstacle};
use crate::matrix::Libraries;
use crate::matrix::{Build, Kind, TORCH};
use crate::plan::Brief;
use crate::plan::Weight::{Background, Decisive, Usual};
use crate::resolve::rejection;
use crate::solve::{Candidate, Search, Standing};

pub(super) fn all<'a>(
    brief: &Brief<'_, 'a>,
    search: &Search<'_, 'a>,
    for_project: bool,
) -> Vec<Note> {
    let Brief {
        problem, solution, ..
    } = brief;
    let mut notes = Vec::new();
    for pick in solution
        .picks()
        .filter(|pick| pick.kind() != Kind::Companion)
    {
        let (build, borrows) = (
            &*pick.build,
            solution.torch_with_libraries_for(pick).is_some(),
        );
        if problem.is_cpu() {
            let name = if pick.floats {
                build.package.to_string()
            } else {
                build.to_string()
            };
            notes.push((
                Usual,
                format!("{name} was asked for without CUDA. It cannot use a GPU."),
            ));
        }
        let limit = pick
            .family
            .and_then(|family| family.limit_on(build.platform))
            .filter(|_| !pick.floats);
        let is_asked = problem
            .wants
            .iter()
            .any(|want| want.is_asked && Some(want.family) == pick.family);
        // Only code that is compiled as it runs meets the limits of an older driver.
        let is_compiling = solution.picks().any(|pick| pick.fit.ptx_only.is_some());
        notes.extend([
            why_it_runs(brief, pick).into_iter().collect(),
            libraries(brief, pick).into_iter().collect(),
            weighing(if is_asked { Decisive } else { Background }, build.details.usage.clone().filter(|_| !borrows)),
            weighing(Usual, limit.map(|limit| format!("{limit}. Under WSL2, the newer releases use the GPU."))),
            // A project's findings say why its versions move.
            weighing(if is_asked && !for_project { Usual } else { Background }, why_not_newer(brief, search, pick)),
            weighing(if is_compiling { Usual } else { Background }, minor_compatibility(brief, search, pick)),
            weighing(Decisive, newer_gpu(brief, pick)),
            weighing(Background, pick.cudnn_ceiling.iter().filter(|_| !borrows).map(|first| format!("cuDNN is held below {first}, which dropped this GPU."))),
            weighing(Background, unstated_needs(pick)),
            weighing(if is_asked { Decisive } else { Background }, build.details.flaw.clone()),
            weighing(Decisive, build.details.third_party.iter().map(|builder| format!("This wheel of {} was built by {builder}, and not by the package's makers.", build.package))),
            weighing(Usual, mixed_cuda(brief, build)),
        ].concat());
    }
    let has_company = solution
        .working_builds()
        .any(|build| !build.is_torch() && build.tie.is_none());
    let inferred = solution
        .torch()
        .filter(|torch| has_company && torch.build.details.requires_inferred);
    let frameworks = solution
        .picks()
        .filter(|pick| pick.kind() > Kind::Companion)
        .filter_map(|pick| pick.family);
    let by_pip = Some(list(frameworks, "or"))
        .filter(|names| !names.is_empty() && brief.destination.installer.is_conda());
    let is_overwritten = !brief.overwritten_libraries().is_empty();
    notes.extend([
        weighing(Usual, unconfirmed(brief)),
        weighing(Usual, of_third_parties(brief)),
        weighing(Background, inferred.map(|torch| format!("Which of NVIDIA's wheels {} pins is inferred. If they clash after all, the installer says so.", torch.build))),
        weighing(Background, brief.bounds().iter().map(|(bound, reason)| format!("{bound} is needed: {reason}."))),
        weighing(Usual, is_overwritten.then(|| "NVIDIA's wheels for two CUDA versions have overwritten each other's files, so both go first.".to_owned())),
        weighing(Usual, by_pip.map(|names| format!("The matrix has no conda packages of {names}, so this installs wheels with pip."))),
        weighing(Decisive, solution.members.iter().filter_map(|member| breakage(brief, member))),
    ].concat());
    notes
}

fn why_it_runs(brief: &Brief<'_, '_>, pick: &Candidate<'_>) -> Option<Note> {
    let (build, driver) = (&pick.build, brief.problem.oldest_driver()?);
    build.cuda.filter(|_| !build.details.follows_torch)?;
    if build.has_unknown_code() {
        return Some((
            Usual,
            format!(
                "{build} runs on {driver}, but which GPUs it has code for is not known: `envcheck verify` tries yours."
            ),
        ));
    }
    let gpus = Some(list(brief.problem.gpus(), "and"))
        .filter(|gpus| !gpus.is_empty() && pick.fit.ptx_only.is_none());
    let code: String = gpus
        .iter()
        .map(|gpus| format!(" has code for {gpus} and"))
        .collect();
    Some((Background, format!("{build}{code} runs on {driver}.")))
}

/// Where a framework's CUDA and cuDNN come from.
fn libraries(brief: &Brief<'_, '_>, pick: &Candidate<'_>) -> Option<Note> {
    let build = &pick.build;
    if build.is_torch()
        && build.cuda.is_some()
        && brief
            .problem
            .targets
            .iter()
            .all(|target| target.jetpack.is_none())
    {
        // Whoever has a CPU build tends to blame a missing toolkit.
        let has_cpu_build = brief
            .machine
            .package(TORCH)
            .is_some_and(|torch| torch.cuda.is_absent());
        let text =
            "torch brings its own CUDA and cuDNN. A toolkit is needed only to compile extensions.";
        return Some((
            if has_cpu_build { Usual } else { Background },
            text.to_owned(),
        ));
    }
    let cuda = build.cuda.filter(|_| {
        pick.kind() >= Kind::Framework && build.details.libraries != Libraries::OnPath
    })?;
    let (name, cudnn) = (pick.family?, build.cudnn.as_ref().map(|cudnn| &cudnn.0));
    let names = list(
        [format!("CUDA {}", cuda.major)]
            .into_iter()
            .chain(cudnn.map(|cudnn| format!("cuDNN {}", cudnn.major))),
        "and",
    );
    let path = if build.platform.os == Os::Windows {
        "PATH"
    } else {
        "LD_LIBRARY_PATH"
    };
    Some(
        if let Some(torch) = brief.solution.torch_with_libraries_for(pick) {
            (
                Decisive,
                format!(
                    "{name} uses the {names} of {torch}: import torch first, or it runs on the CPU."
                ),
            )
        } else if build.brings_libraries() {
            (
                Background,
                format!("The plan brings its {names}, so no toolkit is needed for {name}."),
            )
        } else if brief.libraries_from_conda().is_some() {
            (
                Usual,
                format!(
                    "conda brings its {names}. If {name} lists no GPU, put the environment's libraries on {path}."
                ),
            )
        } else {
            let cudnn: String = cudnn
                .iter()
                .map(|cudnn| {
                    format!(
                        " and cuDNN {}.{} (or a later {0}.x)",
                        cudnn.major, cudnn.minor
                    )
                })
                .collect();
            let with_conda = if build.details.conda.is_empty() {
                ""
            } else {
                " In a conda environment of its own (`--installer conda`), the plan brings them."
            };
            (
                Decisive,
                format!(
                    "{name} cannot use the GPU until you install CUDA {cuda} (or a later {}.x){cudnn}, with the libraries on {path}.{with_conda}",
                    cuda.major
                ),
            )
        },
    )
}

fn why_not_newer<'a>(
    brief: &Brief<'_, 'a>,
    search: &Search<'_, 'a>,
    pick: &Candidate<'a>,
) -> Option<String> {
    let (family, build) = (pick.family?, &pick.build);
    let is_newer = |other: &Candidate| other.build.version.release() > build.version.release();
    if brief
        .problem
        .kept(family)
        .is_some_and(|kept| kept.version == build.version)
    {
        search.best_where(&family.name, |other| {
            is_newer(other) && other.is_known_to_exist()
        })?;
        return Some(format!(
            "This keeps the installed version of {family}. `--upgrade` takes the newest that runs."
        ));
    }
    let newer = search
        .candidates(&family.name)
        .iter()
        .filter(|other| is_newer(other) && !(build.is_torch() && brief.problem.near.is_some()));
    let newest = newer.min_by_key(|other| {
        let weight: u32 = other.obstacles.iter().map(Obstacle::weight).sum();
        (
            std::cmp::Reverse(&other.build.version),
            weight,
            compat::differ_in_cuda(&other.build, build),
        )
    })?;
    let (can_run, reason) = rejection::reason(search, newest, Some(brief.solution));
    if let Some(flaw) = newest
        .build
        .details
        .flaw
        .as_ref()
        .filter(|_| can_run && build.details.flaw.is_none())
    {
        // What follows the first sentence is for those who do install it.
        let (flaw, _) = flaw
            .split_once(". ")
            .unwrap_or((flaw.trim_end_matches('.'), ""));
        return Some(format!("The newest release is not used: {flaw}."));
    }
    let place = if brief.problem.conda {
        " for conda"
    } else {
        ""
    };
    Some(format!(
        "The newest release{place}, {} {}, {reason}.",
        newest.build.package, newest.build.version
    ))
}

fn minor_compatibility<'a>(
    brief: &Brief<'_, 'a>,
    search: &Search<'_, 'a>,
    pick: &Candidate<'a>,
) -> Option<String> {
    let (cuda, driver) = (
        pick.build.cuda.filter(|_| pick.fit.minor_compat)?,
        brief.problem.oldest_driver()?.cuda,
    );
    if !pick.build.is_torch() {
        return Some(format!(
            "{} was built with CUDA {cuda}, which is newer than the driver's {driver}, so it relies on minor-version compatibility.",
            pick.family?
        ));
    }
    let native = search.best_where(TORCH, |other| {
        !other.fit.minor_compat && (other.fit.predates.is_none() || pick.fit.predates.is_some())
    });
    let native = match native.as_ref().and_then(|native| native.torch()) {
        Some(other) => format!("The best native fit is {}.", other.build),
        None => "No build that was asked for fits this driver natively.".into(),
    };
    Some(format!(
        "CUDA {cuda} is newer than the driver's {driver}, so this relies on minor-version compatibility: torch works, but extensions that ship only PTX can fail. {native}"
    ))
}

fn newer_gpu(brief: &Brief<'_, '_>, pick: &Candidate<'_>) -> Option<String> {
    let (build, name, cuda) = (&pick.build, pick.family?, pick.build.cuda?);
    let ptx = pick.fit.ptx_only.as_ref().map(|gpu| format!("{name} has only PTX for {gpu}: the driver compiles it on first use, which can take many minutes."));
    let doubtful = brief
        .problem
        .gpus()
        .into_iter()
        .find(|gpu| build.details.doubtful_on.contains(&gpu.capability));
    let doubt = match (doubtful, &pick.fit.predates) {
        (Some(gpu), _) => Some(format!(
            "{build} is not known to work on {gpu}, where other releases have failed."
        )),
        (None, Some(gpu)) if build.is_torch() => Some(format!(
            "CUDA {cuda} is older than {gpu}: cuFFT, and operations that are compiled at run time, can fail on it."
        )),
        (None, gpu) => gpu.as_ref().map(|gpu| {
            format!("{name}'s CUDA {cuda} is older than {gpu}, so some operations can fail.")
        }),
    };
    ptx.into_iter()
        .chain(doubt)
        .reduce(|first, second| format!("{first} {second}"))
}

fn unstated_needs(pick: &Candidate<'_>) -> Option<String> {
    let is_ceiling = |name: &str| pick.cudnn_ceiling.is_some() && name.starts_with("nvidia-cudnn");
    let needs = list(
        pick.build
            .details
            .adds
            .iter()
            .filter(|spec| !is_ceiling(&spec.name)),
        "and",
    );
    (!needs.is_empty()).then(|| {
        format!(
            "The plan adds {needs}, which {} needs and an installer would miss.",
            pick.build
        )
    })
}

fn mixed_cuda(brief: &Brief<'_, '_>, build: &Build) -> Option<String> {
    let other = brief.solution.working_builds().find(|other| {
        other.tie.is_none() && build.tie.is_none() && compat::differ_in_cuda(other, build)
    })?;
    let mut names = [build.to_string(), other.to_string()];
    names.sort();
    Some(format!(
        "{} use different major versions of CUDA or cuDNN. They can share the environment, but may fail in one program.",
        list(names, "and")
    ))
}

fn unconfirmed(brief: &Brief<'_, '_>) -> Option<String> {
    let doubtful = brief
        .solution
        .picks()
        .filter(|pick| !pick.is_known_to_exist());
    let what = match doubtful.clone().next()?.build.is_torch() {
        true => "this build".to_owned(),
        false => list(doubtful.map(|pick| &pick.build.package), "and"),
    };
    Some(format!(
        "The file of {what} is expected from its makers' build scripts, but was not seen. If it is missing, the command fails."
    ))
}

fn breakage(brief: &Brief<'_, '_>, member: &Candidate<'_>) -> Option<String> {
    let build = Some(&member.build).filter(|_| member.standing == Standing::Breaks)?;
    let conflict = brief
        .solution
        .picks()
        .find_map(|pick| compat::conflict(build, &pick.build))?;
    let installed = brief
        .machine
        .package(TORCH)
        .map(|torch| (torch.release(), torch.cuda.get()));
    let is_torch_kept = brief
        .solution
        .torch()
        .is_some_and(|torch| installed == Some((torch.build.version.clone(), torch.build.cuda)));
    let (name, why) = (
        &build.package,
        conflict.to_string().replacen(&build.to_string(), "it", 1),
    );
    match (member.kind(), is_torch_kept) {
        (Kind::Extension, false) => Some(format!(
            "This breaks {name} {}: {why}. It will need a build for the new torch.",
            build.version
        )),
        (Kind::Extension, true) => Some(format!(
            "The installed {name} {} does not fit this torch: {why}.",
            build.version
        )),
        (_, false) => Some(format!(
            "This breaks {name}: {conflict}. To keep both working, ask for {} as well.",
            member.family?.name
        )),
        (_, true) => None,
    }
}

/// What the plan would be, were the wheels of others allowed.
fn of_third_parties(brief: &Brief<'_, '_>) -> Option<String> {
    let problem = brief.problem;
    let mut builds = problem
        .wants
        .iter()
        .flat_map(|want| problem.catalogue(want.family));
    builds.find(|build| !problem.third_party && build.details.third_party.is_some())?;
    let solution = crate::solve::Problem {
        third_party: true,
        ..problem.clone()
    }
    .solve()?;
    let pick = solution
        .picks()
        .find(|pick| pick.build.details.third_party.is_some())?;
    let torch: String = solution
        .torch()
        .iter()
        .map(|torch| format!(", for {}", torch.build))
        .collect();
    Some(format!("`--third-party` takes {}{torch}.", pick.build))
}
