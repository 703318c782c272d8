//! One request, worked out against its machines as a problem for the solver.

use super::Request;
use crate::base::error::{Error, Result};
use crate::base::spec::Spec;
use crate::base::text::{list, nearest};
use crate::base::variant::Variant;
use crate::base::version::VersionSpecifiers;
use crate::compat::{self, Installed, Target, installed};
use crate::machine::{Installer, Machine, PythonEnv};
use crate::matrix::{COMPANIONS, Family, Kind, Matrix, TORCH};
use crate::plan::Destination;
use crate::solve::{Hold, Neighbour, Problem, Want};

pub(super) struct Job<'a> {
    pub request: &'a Request,
    pub machine: &'a Machine,
    pub destination: Destination<'a>,
    pub problem: Problem<'a>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        machines: &[&'a Machine],
        matrix: &'a Matrix,
        request: &'a Request,
    ) -> Result<Self> {
        let job = Self::installing_with(request.installer, machines, matrix, request)?;
        // conda was only the default, and a conda environment takes wheels too.
        if request.installer.is_none() && job.problem.conda && job.problem.solve().is_none() {
            let mut with_pip =
                Self::installing_with(Some(Installer::Pip), machines, matrix, request)?;
            if with_pip.problem.solve().is_some() {
                with_pip.destination.notes.push(
                    "No conda package of torch fits, so this installs wheels with pip.".into(),
                );
                return Ok(with_pip);
            }
        }
        Ok(job)
    }

    fn installing_with(
        installer: Option<Installer>,
        machines: &[&'a Machine],
        matrix: &'a Matrix,
        request: &'a Request,
    ) -> Result<Self> {
        let machine = *machines
            .first()
            .ok_or_else(|| Error::new("there is no machine to plan for"))?;
        let destination = Destination::of(
            machine,
            installer,
            request.venv_folder.as_deref(),
            !request.sources.is_empty(),
        );
        let mut targets: Vec<Target> = Vec::new();
        for target in machines.iter().map(|machine| Target::of(machine, matrix)) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        let installed: Vec<&str> = COMPANIONS
            .into_iter()
            .filter(|name| machine.package(name).is_some())
            .collect();
        let jetpack = targets.first().and_then(|target| target.jetpack);
        let has_vision = request.sources.is_empty()
            && jetpack
                .and_then(|own| own.wheels.as_ref())
                .is_none_or(|wheels| wheels.packages.contains_key("torchvision"));
        let usual = match installed.is_empty() && machine.package(TORCH).is_none() && has_vision {
            true => vec![TORCH, "torchvision"],
            false => [&[TORCH], &installed[..]].concat(),
        };
        let mut specs = request.specs.clone();
        if specs.is_empty() {
            specs.extend(usual.into_iter().map(Spec::any));
        }
        let compiled: Vec<Option<&Family>> = request
            .sources
            .iter()
            .map(|source| matrix.family(source.name.as_ref()?))
            .collect();
        specs.retain(|spec| {
            !compiled.contains(&matrix.family(&spec.name)) || matrix.family(&spec.name).is_none()
        });
        for family in &compiled {
            let versions = family.and_then(|family| family.source.torch.clone());
            specs.push(Spec {
                versions: versions.unwrap_or_else(VersionSpecifiers::empty),
                ..Spec::any(TORCH)
            });
        }
        let specs = &specs;
        let variant = variant(request, matrix)?;
        let mut problem = Problem::new(matrix, targets, wants(specs, variant, matrix)?);
        if let Some(env) = destination.existing {
            // Left behind, an installed companion would no longer import.
            for family in installed.iter().filter_map(|name| matrix.family(name)) {
                if problem.torch().is_some()
                    && problem.wants.iter().all(|want| want.family != family)
                {
                    problem.add(Want::implied(family));
                }
            }
            problem.neighbours = neighbours(&problem, machine, env);
            problem
                .neighbours
                .retain(|one| one.family.is_none() || !compiled.contains(&one.family));
        }
        let problem = Problem {
            variant,
            // The other packages come as wheels, whose CUDA only a wheel of torch can share.
            conda: destination.installer.is_conda() && problem.is_torch_family(),
            third_party: request.third_party,
            keep: destination.existing.filter(|_| !request.upgrade),
            near: request.near.clone(),
            channel: request.channel,
            ..problem
        };
        Ok(Self {
            request,
            machine,
            destination,
            problem,
        })
    }
}

/// One for each family that the requirements name.
pub(crate) fn wants<'a>(
    specs: &[Spec],
    variant: Option<Variant>,
    matrix: &'a Matrix,
) -> Result<Vec<Want<'a>>> {
    let family = |spec: &Spec| {
        matrix
            .family(&spec.name)
            .filter(|family| family.is_planned())
    };
    let mut families: Vec<&Family> = specs
        .iter()
        .map(|spec| family(spec).ok_or_else(|| unknown_package(&spec.name, matrix)))
        .collect::<Result<_>>()?;
    families.sort_by_key(|family| family.order());
    families.dedup();
    let want = |own: &'a Family| {
        let specs: Vec<&Spec> = specs
            .iter()
            .filter(|spec| family(spec) == Some(own))
            .collect();
        Want::of(own, &specs, variant).map_err(|majors| {
            let hint = format!(
                "ask for `{}`, and the plan picks the CUDA that suits the driver",
                own.name
            );
            Error::new(format!(
                "{own} is asked for with CUDA {}",
                list(majors, "and")
            ))
            .with_hint(hint)
        })
    };
    families.into_iter().map(want).collect()
}

/// The request's own, or the `+` part of what goes with torch.
fn variant(request: &Request, matrix: &Matrix) -> Result<Option<Variant>> {
    let is_tied = |spec: &&Spec| matrix.family(&spec.name).is_some_and(Family::needs_torch);
    let mut named = request.variant.into_iter().chain(
        request
            .specs
            .iter()
            .filter(is_tied)
            .filter_map(|spec| spec.variant),
    );
    let first = named.next();
    match first.zip(named.find(|other| Some(*other) != first)) {
        Some((first, other)) => Err(
            Error::new(format!("both {first} and {other} are asked for"))
                .with_hint("torch and its companions must be of one variant"),
        ),
        None => Ok(first),
    }
}

/// What is installed, is not asked for, and could be broken by what is.
fn neighbours<'a>(
    problem: &Problem<'a>,
    machine: &'a Machine,
    env: &'a PythonEnv,
) -> Vec<Neighbour<'a>> {
    let (matrix, platform) = (problem.matrix, machine.host.platform());
    let is_wanted = |family: &Family| problem.wants.iter().any(|want| want.family == family);
    let has_framework =
        !problem.is_cpu() && problem.wants.iter().any(|want| !want.family.needs_torch());
    let hold = if has_framework {
        Hold::Firm
    } else {
        Hold::Noted
    };
    let torch = env
        .package(TORCH)
        .map(|torch| installed::as_build(torch, env, platform, matrix));
    let mut all = Vec::new();
    if problem.torch().is_none() {
        let family = matrix.family(TORCH);
        all.extend(torch.clone().map(|build| Neighbour {
            name: build.package.clone(),
            builds: vec![build],
            family,
            hold,
        }));
    }
    for one in Installed::all_in(machine, matrix)
        .iter()
        .filter(|one| !is_wanted(one.framework))
    {
        all.push(Neighbour {
            name: one.framework.name.clone(),
            builds: vec![one.as_build()],
            family: Some(one.framework),
            hold,
        });
    }
    for package in env.packages.iter().filter(|_| problem.torch().is_some()) {
        let family = matrix.family_with(&package.name);
        let name = family.map_or_else(
            || crate::base::name::PackageName::new(&package.name),
            |family| family.name.clone(),
        );
        if family.is_some_and(|family| family.kind != Kind::Extension || is_wanted(family))
            || all.iter().any(|one| one.name == name)
        {
            continue;
        }
        let builds = installed::as_builds(package, env, platform, matrix);
        let works = builds.iter().any(|build| {
            torch
                .iter()
                .any(|torch| compat::conflict(build, torch).is_none())
        });
        if builds.iter().any(|build| build.tie.is_some()) {
            all.push(Neighbour {
                name,
                builds,
                family,
                hold: if works { Hold::Working } else { Hold::Broken },
            });
        }
    }
    all
}

fn unknown_package(name: &str, matrix: &Matrix) -> Error {
    let known = || {
        matrix
            .families()
            .filter(|family| family.is_planned())
            .map(|family| family.name.as_str())
    };
    // Hundreds of packages start with `torch`, and are no slip for it.
    let is_slip =
        |choice: &&str| strsim::damerau_levenshtein(name, choice) <= (name.len() / 4).clamp(1, 2);
    let is_relative = |choice: &&str| {
        !choice.starts_with(TORCH) && (name.starts_with(choice) || choice.starts_with(name))
    };
    let alike: Vec<&str> = nearest(
        name,
        known().filter(|choice| is_slip(choice) || is_relative(choice)),
        3,
    );
    let hint = match matrix.family_with(name) {
        Some(family) if family.rivals.cpu.iter().any(|cpu| cpu == name) => format!(
            "for the build without CUDA, ask for {} with --cpu",
            family.name
        ),
        Some(family) if family.is_planned() => {
            format!("for an NVIDIA GPU, ask for {}", family.name)
        }
        None if !alike.is_empty() => format!("did you mean {}?", list(alike, "or")),
        _ => format!(
            "install it after torch, and `envcheck check` says whether the two fit. If it has CUDA code to compile, use `--build {name}`"
        ),
    };
    Error::new(format!("envcheck does not plan for the package `{name}`")).with_hint(hint)
}
