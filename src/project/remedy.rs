//! The request that keeps as much of a project's pins as the machines allow.

use Installer::{Conda, Pip, Uv};

use super::extensions::Ties;
use super::family::is_family;
use super::forecast::{Case, TorchTaken, label};
use super::model::{Format, IndexRole, Tool};
use super::url::Holds;
use crate::base::error::Result;
use crate::base::spec::Spec;
use crate::base::version::{PythonVersion, VersionSpecifiers, exactly};
use crate::compat::Fit;
use crate::machine::{Installer, Machine, PythonEnv};
use crate::matrix::{Build, COMPANIONS, Channel, Matrix, Mirror, TORCH};
use crate::plan::usual_installer;
use crate::report::Report;
use crate::resolve::{self, Request};
/// How much of what the project asks for is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    /// The very build that it would install.
    Build,
    /// Its versions, in any variant.
    Versions,
    /// Its build of torch; the companions follow.
    BuildOfTorch,
    /// Its version of torch; the companions follow.
    Torch,
    /// Nothing: the nearest release is taken.
    Nothing,
}

impl Keep {
    pub(super) fn has_variant(self) -> bool {
        matches!(self, Self::Build | Self::BuildOfTorch)
    }
}

const MOST_PINS: usize = u16::BITS as usize;

/// What may be kept, with which Pythons, and which caveats are then accepted.
type Pass<'a> = (&'a [Keep], &'a [PythonVersion], fn(&Fit) -> bool);

#[derive(Debug, Clone, Copy)]
pub(super) struct Attempt {
    pub keep: Keep,
    pub ties: Ties,
    pub installer: Installer,
    pub python: PythonVersion,
    /// A bit for each known line whose range holds, although `ties` frees the others.
    pub pins: u16,
}

impl Attempt {
    pub(super) fn keeps_pin(self, number: usize) -> bool {
        number < MOST_PINS && self.pins & (1 << number) != 0
    }
}

impl Case<'_> {
    /// Those that may install torch, in order of preference; never none. torch stays with the kind
    /// of installer that the project uses, unless the user asks for the other.
    fn installers(&self) -> Vec<Installer> {
        let situation = self.situation;
        let (env, output) = (situation.machine.python.known(), situation.options.output);
        let for_wheels = match situation.tool {
            Tool::Uv => Uv,
            Tool::Poetry if env.map(usual_installer) == Some(Uv) => Uv,
            _ => Pip,
        };
        let is_conda = situation.project.is_conda();
        let has_pips_torch = !self.forecast.by_conda && situation.has_torch_wheels();
        match (situation.asked.installer, output) {
            (Some(own), _) if !own.is_conda() => vec![if is_conda { Pip } else { own }],
            (_, Some(Format::Requirements | Format::Pyproject)) => vec![for_wheels],
            _ if is_conda && has_pips_torch => vec![Pip],
            (Some(conda), _) => vec![conda],
            _ if is_conda || output.is_some() => {
                vec![env.map_or(Conda, PythonEnv::conda_program), Pip]
            }
            _ => vec![for_wheels],
        }
    }

    /// The attempt that changes least. A pin outweighs a caveat on cuFFT, but not
    /// the lack of machine code.
    pub(super) fn smallest(&self) -> Result<Option<Attempt>> {
        let own = vec![self.situation.python];
        let others = if self.situation.python_is_given {
            Vec::new()
        } else {
            self.situation.other_pythons()
        };
        let all = [own.as_slice(), &others].concat();
        let pins = [Keep::Build, Keep::Versions, Keep::BuildOfTorch, Keep::Torch];
        let has_code = |fit: &Fit| fit.ptx_only.is_none();
        let passes: [Pass; 6] = [
            (&pins, &own, Fit::is_sound),
            (&pins, &own, has_code),
            (&pins, &others, has_code),
            (&[Keep::Nothing], &all, Fit::is_sound),
            (&[Keep::Nothing], &all, has_code),
            (&[Keep::Nothing], &own, |_| true),
        ];
        // An extension's pin gives way before torch's, and compiling it comes before leaving torch's pin.
        let (keeping, leaving) = passes.split_at(3);
        let mut rounds = vec![(Ties::Ignored, &passes[..])];
        let mut lines = self.situation.known_lines();
        if lines.any(|(_, family)| family.needs_torch()) {
            let with_pins =
                [Ties::AsPinned, Ties::AnyRelease, Ties::OnlyOfPypi].map(|ties| (ties, keeping));
            let without = with_pins.map(|(ties, _)| (ties, &leaving[..2]));
            rounds.splice(..0, with_pins.into_iter().chain(without));
        }
        for (ties, passes) in rounds {
            for (keeps, pythons, accepts) in passes {
                for attempt in self.attempts(keeps, pythons, ties) {
                    if self.best(attempt)?.is_some_and(|(_, fit)| accepts(&fit)) {
                        return self.with_pins(attempt).map(Some);
                    }
                }
            }
        }
        Ok(None)
    }

    /// Gives back each extension its own range, where that leaves torch as it is.
    fn with_pins(&self, mut attempt: Attempt) -> Result<Attempt> {
        if !matches!(attempt.ties, Ties::AnyRelease | Ties::OnlyOfPypi) {
            return Ok(attempt);
        }
        let torch = |attempt| self.best(attempt).map(|best| best.map(|own| label(&own.0)));
        let taken = torch(attempt)?;
        let count = self
            .situation
            .with_python(attempt.python)
            .known_lines()
            .count();
        for number in 0..count.min(MOST_PINS) {
            let pins = attempt.pins | 1 << number;
            if torch(Attempt { pins, ..attempt })? == taken {
                attempt.pins = pins;
            }
        }
        Ok(attempt)
    }

    pub(super) fn has_code(&self, attempt: Attempt) -> bool {
        matches!(self.best(attempt), Ok(Some((_, fit))) if fit.ptx_only.is_none())
    }

    /// The attempt whose refusal tells best why nothing runs.
    pub(super) fn last_attempt(&self) -> Attempt {
        let installer = self.installers().last().copied().unwrap_or(Installer::Pip);
        Attempt {
            keep: Keep::Nothing,
            ties: Ties::Ignored,
            installer,
            python: self.situation.python,
            pins: 0,
        }
    }

    /// The other way out, where the plan had to choose between the project's pins and the rest.
    pub(super) fn alternative(&self, taken: Attempt) -> Option<String> {
        let best = |attempt| self.best(attempt).ok().flatten();
        if self.situation.machine.gpus.is_absent() {
            return None;
        }
        if taken.keep == Keep::Nothing && self.forecast.lacks_python {
            let pythons = self.situation.other_pythons();
            let attempts = self.attempts(&[Keep::Build, Keep::Versions], &pythons, taken.ties);
            let attempt = attempts.into_iter().find(|own| self.has_code(*own))?;
            let (python, (build, _)) = (attempt.python, best(attempt)?);
            return Some(format!(
                "To keep the project's pins, use Python {python}, where {} runs: `--python {python}` gives the commands.",
                label(&build)
            ));
        }
        best(taken)?.1.predates?;
        let (build, _) = best(Attempt {
            keep: Keep::Nothing,
            ..taken
        })
        .filter(|(_, fit)| fit.predates.is_none())?;
        Some(format!(
            "The nearest release without this caveat is {}: add torch=={} to the command.",
            label(&build),
            build.version
        ))
    }

    /// The plan for an attempt, with these other frameworks; without torch unless `with_torch`.
    pub(super) fn resolve(
        &self,
        attempt: Attempt,
        with_torch: bool,
        frameworks: &[Spec],
    ) -> Result<Report> {
        let mut request = self.request(attempt);
        request.specs.retain(|_| with_torch);
        request.specs.extend(frameworks.iter().cloned());
        self.situation
            .ask(resolve::resolve_together, &request, attempt.python)
    }

    pub(super) fn ask<T>(
        &self,
        question: fn(&[&Machine], &Matrix, &Request) -> T,
        attempt: Attempt,
    ) -> T {
        self.situation
            .ask(question, &self.request(attempt), attempt.python)
    }

    fn attempts(&self, keeps: &[Keep], pythons: &[PythonVersion], ties: Ties) -> Vec<Attempt> {
        let asked = self.situation.asked;
        let is_overruled = asked.upgrade
            || asked.variant.is_some()
            || asked.specs.iter().any(|spec| is_family(&spec.name));
        // What conda might take is no reason for a build that may not exist.
        let is_guess = |build: &Build| {
            self.forecast.by_conda && !self.forecast.faults.is_empty() && !build.known_to_exist
        };
        let has_build = self
            .forecast
            .torch
            .build()
            .is_some_and(|build| build.cuda.is_some() && !is_guess(build));
        let mut attempts = Vec::new();
        for installer in self.installers() {
            for &keep in keeps
                .iter()
                .filter(|keep| !keep.has_variant() || (has_build && !is_overruled))
            {
                attempts.extend(pythons.iter().map(|&python| Attempt {
                    keep,
                    ties,
                    installer,
                    python,
                    pins: 0,
                }));
            }
        }
        attempts
    }

    fn best(&self, attempt: Attempt) -> Result<Option<(Build, Fit)>> {
        self.ask(resolve::best_torch, attempt)
    }

    fn request(&self, attempt: Attempt) -> Request {
        let keep = attempt.keep;
        let mut request = self.situation.asked.clone();
        request.for_project = true;
        // They are compiled after the rest of the project.
        request.sources.clear();
        request.specs.retain(|spec| is_family(&spec.name));
        for name in [TORCH].into_iter().chain(COMPANIONS) {
            if !request.specs.iter().any(|spec| spec.name == name)
                && (name == TORCH || self.installs(name))
            {
                let versions = self.versions(name, attempt);
                request.specs.push(Spec {
                    versions,
                    ..Spec::any(name)
                });
            }
        }
        request.specs.extend(self.extensions(attempt));
        let build = self.forecast.torch.build();
        if keep.has_variant() {
            request.variant = build.map(|build| build.variant);
        }
        if matches!(keep, Keep::Torch | Keep::Nothing) && !request.upgrade {
            request.near = self
                .forecast
                .torch
                .version()
                .or(self.forecast.named.as_ref())
                .cloned();
            // What is installed is not the measure of a small change: the file is.
            request.upgrade = request.near.is_some();
        }
        request.installer = Some(attempt.installer);
        let like = match &self.forecast.torch {
            TorchTaken::Older { bound, .. } => Some(bound),
            _ => build,
        };
        request.channel = like
            .map(|build| build.channel)
            .filter(|channel| *channel != Channel::Wheel);
        request.mirror = request.mirror.or_else(|| self.own_mirror());
        request
    }

    fn installs(&self, name: &str) -> bool {
        self.situation.installs(name) || self.situation.project.conda.about(name).next().is_some()
    }

    fn versions(&self, name: &str, attempt: Attempt) -> VersionSpecifiers {
        let forecast = self.forecast;
        let mut builds = forecast
            .torch
            .build()
            .into_iter()
            .chain(&forecast.companions);
        let taken = builds
            .find(|build| build.package == name)
            .map(|build| &build.version);
        let situation = self.situation.with_python(attempt.python);
        let is_locked = situation.locks(name).next().is_some();
        // A wheel's URL, a lock file and a pin of triton fix a version that no range shows.
        let is_pinned = forecast.is_held
            || (is_locked && !self.situation.asked.upgrade)
            || situation
                .about(name)
                .any(|line| situation.url(line).is_some());
        let is_exact = match attempt.keep {
            Keep::Nothing => return VersionSpecifiers::empty(),
            Keep::Torch | Keep::BuildOfTorch if name != TORCH => return VersionSpecifiers::empty(),
            Keep::Build | Keep::BuildOfTorch => name == TORCH || forecast.faults.is_empty(),
            Keep::Versions | Keep::Torch => is_pinned,
        };
        if let Some(version) = taken.filter(|_| is_exact) {
            return exactly(version);
        }
        let ranges = situation.wanted_by_all(name).0.into_iter();
        ranges.flat_map(|range| range.public(taken)).collect()
    }

    /// The mirror of PyTorch's index that the project itself uses.
    fn own_mirror(&self) -> Option<Mirror> {
        self.situation.project.indexes.iter().find_map(|index| {
            let Holds::Variant(variant) = &index.holds else {
                return None;
            };
            let (page, url) = (index.page_of(), index.url.trim_end_matches('/'));
            let url = url
                .strip_suffix(page.unwrap_or_default())?
                .trim_end_matches('/');
            let url = url.strip_suffix(variant.as_str())?;
            let layout = if index.role == IndexRole::Links && page.is_none() {
                "flat+"
            } else {
                ""
            };
            let mirror: Mirror = format!("{layout}{url}").parse().ok()?;
            (mirror.base() != Mirror::default().base()).then_some(mirror)
        })
    }
}
