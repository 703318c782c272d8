//! A project's packages of which the matrix has builds: what an installer would take, and whether that works.

use std::cmp::Reverse;

use super::draft::Draft;
use super::family::{chooses_build, is_extension, planned_family};
use super::forecast::{Case, NO_WHEEL, TorchTaken};
use super::model::Dependency;
use super::remedy::Attempt;
use super::rules::{CONFLICT, ISOLATED_BUILD};
use super::situation::Situation;
use crate::base::error::Result;
use crate::base::id;
use crate::base::platform::Os;
use crate::base::spec::Spec;
use crate::base::text::list;
use crate::base::version::{PackageVersion, VersionSpecifiers, exactly, overlap};
use crate::compat::{self, About};
use crate::matrix::{Build, Family, Kind, Libraries, TORCH};
use crate::report::{Finding, Plan, Report};
use crate::resolve::{self, Request};

/// How a project's extensions of torch take part in the choice of torch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ties {
    AsPinned,
    AnyRelease,
    /// Those that have no wheel on PyPI are compiled.
    OnlyOfPypi,
    Ignored,
}

impl<'a> Situation<'a> {
    /// The lines that name a release of which the matrix has a build.
    pub(super) fn known_lines(&self) -> impl Iterator<Item = (&'a Dependency, &'a Family)> {
        self.installed().filter_map(move |line| {
            let family =
                planned_family(line.name()).filter(|family| !family.is_rival(line.name()))?;
            let range = self.range(line);
            // A wheel that is pinned to its torch must move with torch, whether it is known or not.
            let is_for_one_torch = line.names_build() && family.needs_torch();
            let mut builds = self.matrix.builds(&family.name).iter();
            let is_known = is_for_one_torch || builds.any(|build| range.contains(&build.version));
            (is_known && line.local.is_none()).then_some((line, family))
        })
    }

    /// The locked version, or else the line's own range.
    pub(super) fn range(&self, line: &Dependency) -> VersionSpecifiers {
        match self.project.locks(line.name()).next() {
            Some(own) if self.project.tool == Some(self.tool) => {
                exactly(&own.version.clone().without_local())
            }
            _ => line.requirement.versions.public(None),
        }
    }

    /// Whether the project says where the package's wheel is.
    fn has_own_source(&self, line: &Dependency, family: &Family) -> bool {
        self.url(line).is_some()
            || self.pin(line).is_some()
            || line.names_build()
            || (family.is_only_source() && self.has_page_of_wheels())
    }

    /// PyPI's builds that the line allows here, newest first.
    fn offers(&self, line: &Dependency, family: &Family) -> Vec<&Build> {
        self.offers_of(line.name(), &self.range(line), family)
    }

    pub(super) fn has_offer(&self, line: &Dependency) -> bool {
        planned_family(line.name()).is_some_and(|family| !self.offers(line, family).is_empty())
    }

    fn offers_of(&self, name: &str, range: &VersionSpecifiers, family: &Family) -> Vec<&Build> {
        let is_offered = |build: &&Build| {
            build.pypi_pythons.contains(self.python)
                && range.contains(&build.version)
                && (family.needs_torch() || build.package == name)
        };
        let mut builds: Vec<&Build> = self.builds(&family.name).filter(is_offered).collect();
        builds.sort_by(|a, b| b.version.cmp(&a.version));
        builds
    }

    /// Whether the plan takes another release of some package than the project names.
    pub(super) fn moves_extensions(&self, plan: &Plan) -> bool {
        self.known_lines().any(|(line, family)| {
            let mut planned = plan
                .releases()
                .filter(|(name, _)| planned_family(name) == Some(family));
            planned.any(|(_, version)| !self.range(line).contains(&version))
        })
    }

    /// The mildest fault among PyPI's builds of one release. None if one of them is sound.
    fn fault_of(
        &self,
        name: &str,
        version: &PackageVersion,
        family: &Family,
        torch: Option<&Build>,
        torch_runs: bool,
    ) -> Option<Finding> {
        let builds = self.offers_of(name, &exactly(version), family).into_iter();
        let faults = builds.map(|build| fault(build, family, torch, self, torch_runs));
        faults.min_by_key(|found| found.as_ref().map(|found| Reverse(found.severity)))?
    }
}

fn accepts(build: &Build, torch: &PackageVersion) -> bool {
    build.tie.iter().all(|tie| tie.accepts(torch))
}

impl Draft<'_> {
    /// Holds torch to what the packages that declare it allow, as an installer would.
    pub(super) fn learn_declared_torch(&mut self) -> Result<()> {
        let situation = self.situation()?;
        let builds = self.matrix.builds(TORCH).iter();
        let mut allowed: Vec<&PackageVersion> = builds.map(|build| &build.version).collect();
        allowed.dedup();
        let wanted = situation.wanted(TORCH);
        allowed.retain(|version| wanted.allows(version));
        let mut limit = None;
        for (line, family) in situation
            .known_lines()
            .filter(|(line, family)| family.declares_torch && situation.url(line).is_none())
        {
            let newest = allowed.last().copied();
            let mut offers = situation.offers(line, family).into_iter();
            if let Some(taken) =
                offers.find(|build| allowed.iter().any(|torch| accepts(build, torch)))
            {
                allowed.retain(|torch| accepts(taken, torch));
            }
            if allowed.last().copied() != newest {
                limit = allowed.last().copied().zip(Some(line.place));
            }
        }
        if let Some((version, place)) = limit.filter(|_| !self.project.conda.has_torch()) {
            let mut lines = self.project.dependencies.iter();
            let bringer = lines.position(|line| line.place == place);
            self.learn(TORCH, Some(version), bringer.unwrap_or_default());
        }
        Ok(())
    }

    /// What is wrong with a release that comes through another package, beside this torch.
    pub(super) fn fault_of_brought(
        &self,
        name: &str,
        version: &PackageVersion,
        torch: Option<&Build>,
    ) -> Result<Option<Finding>> {
        let is_judged = |family: &&Family| {
            let is_minor = family.incidental || family.pinned_by_torch || family.optional_kernels;
            !is_minor && !family.is_rival(name) && self.asked.wants_gpu()
        };
        let situation = self.planned_situation()?;
        let found = (planned_family(name).filter(is_judged))
            .and_then(|family| situation.fault_of(name, version, family, torch, true));
        Ok(found.filter(|found| found.is_error() || found.id == id::CUDA_LIBRARY_MISSING))
    }

    /// The plan for any release of one package, without the project.
    pub(super) fn plan_alone(&self, name: &str) -> Result<Report> {
        let situation = self.situation()?;

        let request = Request {
            specs: vec![Spec::any(name)],
            for_project: true,
            upgrade: true,
            sources: Vec::new(),
            ..self.asked.clone()
        };
        situation.ask(resolve::resolve_together, &request, situation.python)
    }

    /// Beside torch, a framework that has no GPU build on Windows loses the extra that asks for one.
    /// With it, an installer fails, or goes back to a release from before the extra.
    pub(super) fn drop_cuda_extras(&mut self) -> Result<()> {
        let situation = self.situation()?;

        if situation.target.platform.os != Os::Windows
            || matches!(situation.forecast().torch, TorchTaken::NotAskedFor)
        {
            return Ok(());
        }
        let asks_in_vain = |line: &Dependency| {
            let mut extras = line.requirement.extras.iter();
            situation.applies(line)
                && extras.any(|extra| chooses_build(extra) && extra.contains("cuda"))
                && planned_family(line.name()).is_some_and(|family| {
                    family.kind == Kind::Framework && situation.offers(line, family).is_empty()
                })
        };
        let lines = self.project.dependencies.iter().enumerate();
        let lines: Vec<_> = lines.filter(|(_, line)| asks_in_vain(line)).collect();
        for (number, line) in lines {
            let summary = format!(
                "The CUDA packages of {} have no wheels for Windows. The plan installs {} for the CPU.",
                line.requirement.head(),
                line.name()
            );
            let found = NO_WHEEL.warning(summary).fixed_by_plan();
            self.findings
                .push(found.with_evidence(self.project.quote(line.place)));
            self.without_cuda.push(number);
        }
        Ok(())
    }

    /// Takes out the extensions of which no release can work here, although torch does.
    pub(super) fn drop_hopeless(&mut self) -> Result<()> {
        let situation = self.situation()?;

        let mut hopeless = Vec::new();
        for (line, family) in situation
            .known_lines()
            .filter(|(_, family)| family.needs_torch() && self.asked.wants_gpu())
        {
            let gpus = &situation.target.gpus;
            let is_supported = gpus.iter().all(|gpu| family.supports(gpu.capability));
            if is_supported && (family.is_only_source() || situation.has_own_source(line, family)) {
                continue;
            }
            let report = self.plan_alone(&family.name)?;
            let is_reason = |own: &&Finding| own.topic.is_none() && own.is_error();
            if let Some(reason) = report.findings.iter().find(is_reason)
                && report.plan.is_none()
                && reason.id != NO_WHEEL
                && self.plan_alone(TORCH)?.plan.is_some()
            {
                let found = reason.id.error(&reason.summary).leaving_out(line);
                let found = family.instead.iter().fold(found, Finding::with_advice);
                hopeless.push((line.place, found.fixed_by_plan()));
            }
        }
        for (place, found) in hopeless {
            for (number, line) in self.project.dependencies.iter().enumerate() {
                if line.place == place && planned_family(line.name()).is_some() {
                    self.moves.push((number, None));
                }
            }
            self.findings.push(found.quoting(self.project, [place]));
        }
        Ok(())
    }
}

impl Case<'_> {
    /// The extensions that the user asks for, and then those of the project that this attempt plans.
    pub(super) fn extensions(&self, attempt: Attempt) -> Vec<Spec> {
        let situation = self.situation.with_python(attempt.python);
        let mut specs = situation.asked.specs.clone();
        specs.retain(|spec| is_extension(&spec.name));
        let asked: Vec<_> = specs
            .iter()
            .map(|spec| planned_family(&spec.name))
            .collect();
        for (number, (line, family)) in situation.known_lines().enumerate() {
            let is_source = situation.url(line).is_some_and(|url| !url.contains(".whl"));
            let stays =
                is_source || (attempt.keep.has_variant() && situation.has_own_source(line, family));
            if stays || !family.needs_torch() || asked.contains(&Some(family)) {
                continue;
            }
            let versions = match attempt.ties {
                _ if attempt.installer.is_conda() => continue,
                Ties::Ignored => continue,
                Ties::OnlyOfPypi if family.is_only_source() => continue,
                ties if ties == Ties::AsPinned || attempt.keeps_pin(number) => {
                    situation.range(line)
                }
                _ => VersionSpecifiers::empty(),
            };
            specs.push(Spec {
                versions,
                extras: line.requirement.extras.clone(),
                ..Spec::any(&family.name)
            });
        }
        specs
    }

    /// What is wrong with the builds that an installer would take from PyPI. `torch_runs` is false where
    /// torch itself fails on the machine, which the others would only repeat.
    pub(super) fn on_extensions(&self, plan: Option<&Plan>, torch_runs: bool) -> Vec<Finding> {
        let (situation, torch) = (self.situation, self.forecast.torch.build());
        let judge = |(line, family): (&Dependency, &Family)| {
            let mut packages = plan.iter().flat_map(|plan| &plan.packages);
            let is_planned = packages.any(|own| planned_family(&own.name) == Some(family));
            let offers = situation.offers(line, family);
            let fits = |build: &&&Build| {
                !family.declares_torch || torch.is_none_or(|torch| accepts(build, &torch.version))
            };
            let found = match offers.iter().find(fits).or(offers.first()) {
                // The planning of the frameworks judges those that the project names.
                _ if situation.has_own_source(line, family)
                    || (family.kind == Kind::Framework && line.is_in_file()) =>
                {
                    return None;
                }
                Some(taken) => {
                    situation.fault_of(line.name(), &taken.version, family, torch, torch_runs)?
                }
                None if is_planned && !family.is_only_source() && family.needs_torch() => {
                    return None;
                }
                None => {
                    let text = format!(
                        "PyPI has no wheel of {} with CUDA. The plan takes one from its makers.",
                        line.requirement.text
                    );
                    Some(ISOLATED_BUILD.warning(text)).filter(|_| is_planned)?
                }
            };
            let mut quote = situation.project.quote(line.place);
            if !line.is_in_file() {
                quote += &format!(", which brings {}", line.name());
            }
            let found = found.with_evidence(quote);
            Some(if is_planned {
                found.fixed_by_plan()
            } else {
                found
            })
        };
        situation.known_lines().filter_map(judge).collect()
    }
}

fn fault(
    build: &Build,
    family: &Family,
    torch: Option<&Build>,
    situation: &Situation,
    torch_runs: bool,
) -> Option<Finding> {
    if let Some(torch) = torch.filter(|torch| torch_runs || !accepts(build, &torch.version))
        && let Some(conflict) = compat::conflict(build, torch)
    {
        let is_declared = family.declares_torch && matches!(conflict.about, About::TorchRelease(_));
        let id = if is_declared {
            CONFLICT.id
        } else {
            id::EXTENSION_ABI_MISMATCH
        };
        return Some(id.error(format!("{conflict}, and the project has {torch}.")));
    }
    if let Err(obstacle) = compat::judge(build, &situation.target, situation.matrix) {
        let found = obstacle.finding_id().error(format!("{build} {obstacle}."));
        return torch_runs.then_some(found);
    }

    let unstated = build.details.adds.iter().filter(|spec| {
        let mut of_torch = torch.iter().flat_map(|torch| torch.requires.iter());
        build.details.libraries == Libraries::OnPath
            && !situation.installs(&spec.name)
            && !of_torch.any(|own| own.name == spec.name && overlap(&own.versions, &spec.versions))
    });
    match list(unstated, "and") {
        needs if needs.is_empty() => {
            Some(id::EXTENSION_ABI_MISMATCH.warning(build.details.flaw.as_ref()?))
        }
        needs => Some(id::CUDA_LIBRARY_MISSING.warning(format!(
            "{build} needs {needs} on the GPU, and does not install it."
        ))),
    }
}
