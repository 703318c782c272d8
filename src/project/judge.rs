//! What is wrong with the build that a project, as written, would install.

use std::cmp::Reverse;

use super::bounds::{Bound, bounds};
use super::family::{is_family, is_on_pytorch_index};
use super::forecast::{CPU_ONLY, Case, TorchTaken, label};
use super::model::{Dependency, IndexRole, LineSpan, Tool};
use super::rules::{OFF_THE_INDEX, UNJUDGED};
use crate::base::id::{self, FindingId};
use crate::base::text::list;
use crate::base::variant::Variant;
use crate::base::version::{AnyOf, PackageVersion, PythonVersion};
use crate::compat::{self, Fit, Obstacle, Target};
use crate::matrix::{Build, Channel, Matrix};
use crate::report::{Class, Finding, Severity};

pub(super) const GPU_TOO_NEW: FindingId = id::GPU_TOO_NEW_FOR_BUILD;
/// NumPy 2 has no wheel for an older Python.
const FIRST_PYTHON_OF_NUMPY_2: PythonVersion = PythonVersion::new(3, 9);
const MOST_LINES_QUOTED: usize = 4;

/// Whether the finding asks for a bound that this build does not need.
pub(super) fn is_needless_bound(found: &Finding, build: &Build, matrix: &Matrix) -> bool {
    let name = match found.id {
        id::MKL_SYMBOL_MISSING => "mkl",
        id::NUMPY_ABI_MISMATCH => "numpy",
        _ => return false,
    };
    bounds(build, matrix)
        .iter()
        .all(|bound| bound.spec.name != name)
}

impl Case<'_> {
    /// Root cause first. The first one shows the lines that ask for torch, and why that build comes.
    pub(super) fn on_torch(&self) -> Vec<Finding> {
        let faults = self.forecast.faults.iter();
        let mut findings = match &self.forecast.torch {
            TorchTaken::NotAskedFor | TorchTaken::Nothing(_) => Vec::new(),
            TorchTaken::Build(build) if build.cuda.is_none() => {
                self.without_cuda(build).into_iter().collect()
            }
            TorchTaken::Build(build) => self.on_the_gpus(build),
            TorchTaken::Older { version, bound } => vec![self.older(version, bound)],
            // That nothing forces a CUDA build says more than that the build is not known.
            TorchTaken::Unknown(_) if faults.clone().any(|own| own.id == CPU_ONLY) => Vec::new(),
            TorchTaken::Unknown(why) => vec![self.unjudged(why)],
        };
        let wants_gpu = self.situation.asked.wants_gpu();
        findings.extend(
            faults
                .filter(|own| wants_gpu || own.id != CPU_ONLY)
                .cloned(),
        );
        findings.sort_by_key(|finding| finding.severity);
        if let Some(first) = findings.first_mut() {
            let (lines, reasons) = (self.torch_lines(), self.forecast.reasons.iter());
            let evidence = lines
                .iter()
                .chain(reasons.filter(|own| !lines.contains(own)));
            *first = first.clone().with_all_evidence(evidence);
        }
        findings.extend(self.off_the_index());
        findings
    }

    /// What the forecast build needs of NumPy or MKL, and the project does not see to.
    pub(super) fn on_bounds(&self) -> Vec<Finding> {
        let Some(build) = self.forecast.torch.build() else {
            return Vec::new();
        };
        let bounds = bounds(build, self.situation.matrix);
        bounds
            .iter()
            .filter_map(|bound| self.out_of_bound(bound, build))
            .collect()
    }

    fn file(&self) -> String {
        self.situation.project.name()
    }

    fn torch_lines(&self) -> Vec<String> {
        let project = self.situation.project;
        let wheels = self
            .situation
            .applying()
            .filter(|own| is_family(own.name()));
        let specs = project.conda.family().map(|spec| spec.place);
        let places = quoted(specs.chain(wheels.map(|line| line.place)));
        places.map(|place| project.quote(place)).collect()
    }

    fn without_cuda(&self, build: &Build) -> Option<Finding> {
        let (file, name) = (self.file(), label(build));
        let kind = if build.variant == Variant::Cpu {
            "a CPU build"
        } else {
            "a build for another maker's GPUs"
        };
        let summary = format!("{file} would install {name}, {kind}.");
        let found = if self.situation.machine.gpus.is_absent() {
            let summary = summary + " That is right for a machine without an NVIDIA GPU.";
            Finding::new(CPU_ONLY, Severity::Info, Class::Environment, summary)
        } else {
            let summary = summary + " It cannot use an NVIDIA GPU.";
            CPU_ONLY.error(summary).fixed_by_plan()
        };
        self.situation.asked.wants_gpu().then_some(found)
    }

    /// None where the user asked for the build without CUDA.
    fn targets(&self) -> impl Iterator<Item = Target> {
        let machines = self.situation.machines.iter();
        let machines = machines.filter(|_| self.situation.asked.wants_gpu());
        machines.map(|machine| Target::of(machine, self.situation.matrix))
    }

    /// The forecast has judged the platform and the Python, as the installer would.
    fn examine(&self, build: &Build) -> (Fit, Vec<Obstacle>) {
        let mut all = (Fit::default(), Vec::new());
        for target in self.targets() {
            let (fit, obstacles) = compat::examine(build, &target, self.situation.matrix);
            all.0 = all.0.and(fit);
            for obstacle in obstacles {
                if !matches!(obstacle, Obstacle::Python(_) | Obstacle::Platform(_))
                    && !all.1.contains(&obstacle)
                {
                    all.1.push(obstacle);
                }
            }
        }
        all.1.sort_by_key(|obstacle| Reverse(obstacle.weight()));
        all
    }

    fn on_the_gpus(&self, build: &Build) -> Vec<Finding> {
        let (fit, obstacles) = self.examine(build);
        let lead = format!("{} would install {}, which", self.file(), label(build));
        let oldest = self.targets().min_by_key(|target| target.driver.cuda);
        let error = |obstacle: &Obstacle| {
            let found = obstacle.finding_id().error(format!("{lead} {obstacle}."));
            match (obstacle, &build.code, &oldest) {
                (Obstacle::GpuTooOld(_) | Obstacle::GpuTooNew(_), Some(code), _) => {
                    found.with_evidence(format!("It has code for {code}."))
                }
                (Obstacle::Driver { .. } | Obstacle::Ptx { .. }, _, Some(oldest)) => {
                    found.with_evidence(format!("This is {}.", oldest.driver))
                }
                _ => found,
            }
        };
        if !obstacles.is_empty() {
            return obstacles
                .iter()
                .map(error)
                .map(Finding::fixed_by_plan)
                .collect();
        }
        let caveat = match (&fit.ptx_only, &fit.predates) {
            (Some(gpu), _) => format!(
                "has no code for {gpu} but PTX. The driver must compile that, which is slow, and some operations can fail"
            ),
            (None, Some(gpu)) if build.code.is_none() => {
                format!("is older than {gpu}, and may have no code that runs there")
            }
            (None, Some(gpu)) => format!(
                "is older than {gpu}. Most operations work, but cuFFT and those that are compiled at run time can fail"
            ),
            (None, None) if build.code.is_none() => {
                return vec![self.unjudged(&format!(
                    "the GPU architectures of {} are not recorded",
                    label(build)
                ))];
            }
            (None, None) => return Vec::new(),
        };
        let found = GPU_TOO_NEW.warning(format!("{lead} {caveat}."));
        vec![found.fixed_by_plan()]
    }

    fn older(&self, version: &PackageVersion, bound: &Build) -> Finding {
        let (fit, obstacles) = self.examine(bound);
        let too_new = obstacles.into_iter().find_map(|obstacle| match obstacle {
            Obstacle::GpuTooNew(gpu) => Some(gpu),
            _ => None,
        });
        match too_new.or(fit.ptx_only) {
            Some(gpu) => {
                let file = self.file();
                let summary =
                    format!("{file} would install torch {version}, which has no code for {gpu}.");
                GPU_TOO_NEW.error(summary).fixed_by_plan()
            }
            None => self.unjudged(&format!(
                "torch {version} is older than the matrix, which starts at {}",
                bound.version
            )),
        }
    }

    fn unjudged(&self, why: &str) -> Finding {
        UNJUDGED.warning(format!("Whether {} gives a working GPU build is not known: {why}.", self.file()))
            .with_advice("Install it and run `envcheck check`, which judges the files themselves. `envcheck resolve -r` gives the nearest build that is known to run.")
    }

    fn out_of_bound(&self, bound: &Bound, build: &Build) -> Option<Finding> {
        let (project, situation) = (self.situation.project, self.situation);
        let name = bound.spec.name.as_str();
        let specs = project.conda.specs.iter().filter(|spec| spec.name == name);
        let wheels = situation
            .about(name)
            .map(|line| (&line.requirement.versions, line.place));
        let lines: Vec<(&AnyOf, LineSpan)> = specs
            .map(|spec| (&spec.versions, spec.place))
            .chain(wheels)
            .collect();
        let may_bring_numpy =
            || situation.installs("torchvision") || situation.known_lines().next().is_some();
        let id = match name {
            "mkl" => id::MKL_SYMBOL_MISSING,
            // conda-forge's own packages state the limit.
            "numpy"
                if build.channel == Channel::CondaForge
                    || self.situation.python < FIRST_PYTHON_OF_NUMPY_2 =>
            {
                return None;
            }
            "numpy" if !lines.is_empty() || may_bring_numpy() => id::NUMPY_ABI_MISMATCH,
            _ => return None,
        };
        let ranges = || lines.iter().map(|(range, _)| *range);
        if ranges().any(|range| bound.holds(range)) {
            return None;
        }
        let (file, reason, spec) = (self.file(), bound.reason, &bound.spec);
        let fails = ranges().any(|range| bound.excludes(range));
        let summary = match fails {
            true => format!("{file} rules out {spec}, which is needed: {reason}."),
            false => format!(
                "{file} lacks {spec}, which is needed unless another package holds {name} back: {reason}."
            ),
        };
        let found = id.error_if(fails, summary);
        let places = quoted(lines.iter().map(|(_, place)| *place));
        Some(found.quoting(project, places).fixed_by_plan())
    }

    /// `--index-url` with PyTorch's index takes PyPI away from every other package.
    fn off_the_index(&self) -> Option<Finding> {
        let (project, situation) = (self.situation.project, self.situation);

        let main = situation
            .heeded()
            .rfind(|index| index.role == IndexRole::Main)?;
        let has_other = situation
            .heeded()
            .any(|index| !index.holds.is_pytorch() && index.role != IndexRole::Explicit)
            || project.image.as_ref().is_some_and(|it| it.has_own_command);
        let is_missing = |line: &&Dependency| {
            situation.url(line).is_none()
                && situation.pin(line).is_none()
                && !is_on_pytorch_index(line.name())
        };
        let missing = situation.installed().filter(is_missing);
        let missing = list(missing.map(Dependency::name).take(3), "or");
        let (file, tool) = (self.file(), situation.tool);
        if !main.holds.is_pytorch() || has_other || missing.is_empty() || tool == Tool::Poetry {
            return None;
        }
        let found = OFF_THE_INDEX.warning(format!(
            "{file} puts PyTorch's index in PyPI's place, so {tool} is unlikely to find {missing}."
        ));
        Some(found.quoting(project, [main.place]).fixed_by_plan())
    }
}

/// The first few, each once.
fn quoted(places: impl Iterator<Item = LineSpan>) -> impl Iterator<Item = LineSpan> {
    let mut places = Vec::from_iter(places);
    places.dedup();
    places.into_iter().take(MOST_LINES_QUOTED)
}
