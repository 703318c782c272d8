//! Chooses the builds that `matrix show` lists, and gathers what each needs.

use std::collections::BTreeSet;

use crate::base::error::{Error, Result};
use crate::base::spec::Spec;
use crate::base::text::{self, list};
use crate::base::version::{PackageVersion, exactly};
use crate::compat::{self, Target, driver_fault};
use crate::matrix::{Build, COMPANIONS, Channel, HazardSubject, Matrix, TORCH};
use crate::render::matrix::{OfTorch, Row};
use crate::solve::{Problem, Search, Want};

pub(super) struct Selection<'a> {
    specs: Vec<Spec>,
    channel: Channel,
    matrix: &'a Matrix,
}

impl<'a> Selection<'a> {
    pub(super) fn new(specs: &[String], channel: Channel, matrix: &'a Matrix) -> Result<Self> {
        let parse = |text: &String| match text.starts_with(|c: char| c.is_ascii_digit()) {
            true => format!("{TORCH}=={text}").parse(),
            false => text.parse(),
        };
        let specs: Vec<Spec> = specs.iter().map(parse).collect::<Result<_>>()?;
        specs.iter().try_for_each(|it| must_be_known(it, matrix))?;
        Ok(Self {
            specs,
            channel,
            matrix,
        })
    }

    /// Without a requirement, the CUDA builds that run on the target. With one, every build that
    /// meets it, and why it does not run.
    pub(super) fn rows(&self, target: &Target) -> Vec<Row<OfTorch>> {
        let all = match self.channel {
            Channel::Wheel => self.matrix.builds(TORCH),
            _ => self.matrix.conda_builds(),
        };
        let is_wanted = |build: &&Build| {
            (build.channel, build.platform) == (self.channel, target.platform)
                && self.specs.iter().all(|it| self.meets(build, it, target))
        };
        let rows = all.iter().filter(is_wanted).map(|it| self.row(it, target));
        rows.filter(|row| !self.specs.is_empty() || (row.cuda.is_some() && row.obstacle.is_none()))
            .collect()
    }

    fn meets(&self, build: &Build, spec: &Spec, target: &Target) -> bool {
        let has_version = match spec.name.as_str() {
            TORCH => spec.versions.contains(&build.version),
            companion => self.companion(companion, build, target).is_some(),
        };
        has_version && spec.variant.is_none_or(|it| it.allows(build.variant))
    }

    /// The release that goes with the build, for the target's Python or else for any.
    fn companion(&self, name: &str, build: &Build, target: &Target) -> Option<PackageVersion> {
        let matrix = self.matrix;
        let own: Vec<&Spec> = self.specs.iter().filter(|spec| spec.name == name).collect();
        let torch = Want {
            versions: exactly(&build.version),
            ..Want::any(matrix.family(TORCH)?)
        };
        let wants = vec![torch, Want::of(matrix.family(name)?, &own, None).ok()?];
        let problem = Problem {
            variant: Some(build.variant),
            conda: build.channel != Channel::Wheel,
            channel: Some(build.channel),
            ..Problem::new(matrix, vec![target.clone()], wants)
        };
        // Whether torch itself runs is another column.
        let closest = Search::new(&problem).closest()?;
        let pick = closest.picks().nth(1)?;
        pick.obstacles
            .is_empty()
            .then(|| pick.build.version.clone())
    }

    fn row(&self, build: &Build, target: &Target) -> Row<OfTorch> {
        let matrix = self.matrix;
        let subject = HazardSubject::of(build, target.glibc);
        let extras = compat::hazard_requirements(subject, matrix).into_iter();
        let judgement = compat::judge(build, target, matrix);
        let own_obstacle = judgement.as_ref().err().map(ToString::to_string);
        let fit = judgement.unwrap_or_default();
        let [torchvision, torchaudio] = COMPANIONS.map(|name| self.companion(name, build, target));
        let release = build.cuda.and_then(|cuda| matrix.cuda_release(cuda));
        let own = OfTorch {
            python: build.pythons.iter().collect(),
            pypi_python: build.pypi_pythons.iter().collect(),
            native_driver: release.map(|it| it.driver(target.driver.os).clone()),
            torchvision,
            torchaudio,
            requires: build.requires.lines().map(String::from).collect(),
            also_needs: extras.map(|(needed, _)| needed.to_owned()).collect(),
            code_confirmed: build.code_confirmed,
            older_than_gpu: fit.predates.is_some(),
        };
        Row {
            obstacle: own_obstacle.or_else(|| build.cuda.and(driver_fault(target, matrix))),
            ..super::row::of(build, target, matrix, &fit, own)
        }
    }
}

fn must_be_known(spec: &Spec, matrix: &Matrix) -> Result<()> {
    let builds = matrix.builds(&spec.name);
    let mut versions: Vec<_> = builds.iter().map(|build| &build.version).collect();
    versions.dedup();
    if versions.is_empty() {
        let packages = matrix
            .families()
            .filter(|it| it.is_planned())
            .map(|it| it.name.as_str());
        let example = text::nearest(&spec.name, packages, 1)
            .pop()
            .unwrap_or(TORCH);
        return Err(Error::new(format!("`{}` is neither a table nor a package of the matrix", spec.name))
.with_hint(format!("choose a package such as {example}, or one of drivers, gpus, architectures, cudnn, hazards and mirrors")));
    }
    if builds.iter().any(|it| spec.versions.contains(&it.version)) {
        return must_have_variant(spec, matrix);
    }
    let wanted = spec.versions.first().map(|clause| clause.version());
    let place = versions.partition_point(|version| Some(*version) < wanted);
    let nearest = list(versions.iter().skip(place.saturating_sub(2)).take(4), "and");
    let error = Error::new(format!("the matrix has no release that meets {spec}"));
    Err(error.with_hint(format!("the nearest are {nearest}")))
}

fn must_have_variant(spec: &Spec, matrix: &Matrix) -> Result<()> {
    let name = &spec.name;
    let conda = matrix
        .conda_builds()
        .iter()
        .filter(|it| it.package == *name);
    let builds = matrix.builds(name).iter().chain(conda);
    let builds = builds.filter(|build| spec.versions.contains(&build.version));
    let variants: BTreeSet<_> = builds.map(|build| (build.cuda, build.variant)).collect();
    let variants = || variants.iter().map(|(_, variant)| *variant);
    match spec.variant {
        Some(wanted) if variants().all(|variant| !wanted.allows(variant)) => {
            let error = Error::new(format!("the matrix has no {wanted} build of that {name}"));
            Err(error.with_hint(format!("it has {}", list(variants(), "and"))))
        }
        _ => Ok(()),
    }
}
