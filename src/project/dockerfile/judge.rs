//! Judges an image on its hosts: whether it builds, whether it starts, and whether its torch runs.

use super::base::{Base, Kind};
use super::stage::Compilation;
use super::{Image, start};
use crate::base::error::{Error, Result};
use crate::base::id;
use crate::base::platform::Os;
use crate::base::text::{list, printable};
use crate::base::url::excerpt;
use crate::base::version::CudaVersion;
use crate::check::containers_lack_gpu;
use crate::compat::{self, Target};
use crate::machine::containers::Engine;
use crate::machine::{EnvKind, Fact, Machine, Package, PythonEnv};
use crate::matrix::{Matrix, TORCH};
use crate::project::model::Project;
use crate::project::rules::{IMAGE_MISSING, UNJUDGED};
use crate::project::{Answer, Change, Options, Summary};
use crate::report::{Finding, Severity};

const SOURCE: &str = "the image";
/// NGC's images pin their packages from this release on.
const FIRST_CONSTRAINED_NGC: &str = "25.03";

/// Judges a project on these machines.
type Review<'a> = &'a dyn Fn(&[&Machine], &Options) -> Result<Answer>;

impl Image {
    pub(crate) fn review(
        &self,
        project: &Project,
        hosts: &[&Machine],
        matrix: &Matrix,
        options: &Options,
        review: Review,
    ) -> Result<Answer> {
        let inside = |host: &&Machine| self.inside(host, matrix, options.is_check);
        let containers: Vec<Machine> = hosts.iter().map(inside).collect();
        let mut options = options.clone();
        let extras = self
            .extras
            .iter()
            .filter(|it| project.groups.contains_key(*it));
        options.extras.extend(extras.cloned());
        let mut answer = review(&Vec::from_iter(&containers), &options)?;
        let advice = "build the image, or give -r the requirements file that it installs";
        answer.incomplete = Some(Error::new("a Dockerfile cannot be installed").with_hint(advice));
        let Some(summary) = &mut answer.summary else {
            return Ok(answer);
        };
        let findings = &mut answer.report.findings;
        for change in summary.changes.iter_mut().filter(|it| it.file == self.name) {
            change.line = change.line.map(|line| self.line_of(line));
        }
        (summary.file, summary.format) = (printable(&self.name), "dockerfile");
        summary.base = Some(printable(&self.stage.base.name));
        if !options.is_check {
            let note = "Only the packages that the Dockerfile installs are planned for.";
            summary.notes.push(note.into());
            return Ok(answer);
        }
        answer.report.plan = None;
        if let Some(change) = self.other_base(summary, matrix, hosts) {
            summary.changes = vec![change];
        }

        let base = &self.stage.base;
        let lacks_libraries = |found: &Finding| found.id == id::CUDA_LIBRARY_MISSING;
        if (base.kind == Kind::Ngc || (base.kind == Kind::Cuda && base.tag().contains("cudnn")))
            && findings.iter().any(lacks_libraries)
        {
            findings.retain(|found| !lacks_libraries(found));
            let note = "A package here uses the base image's CUDA libraries, whose versions are not judged.";
            summary.notes.push(note.into());
            summary.works_as_written.take_if(|works| *works);
            if !findings.iter().any(|found| found.wants_plan) {
                summary.changes.clear();
            }
        }
        let doubt = self.doubt(summary, matrix);
        if doubt.is_some() && !self.forecast_holds(project, summary) {
            // What was forecast may never be installed.
            findings.retain(|found| found.topic.is_some());
            (summary.would_install, summary.works_as_written) = (None, None);
            summary.changes.clear();
        }
        let mut own = self.of_build(summary, project);
        for host in hosts {
            for found in self.on_host(host, matrix, summary) {
                if !own.contains(&found) {
                    own.push(found);
                }
            }
        }
        if findings.iter().all(|found| found.id != UNJUDGED.id) {
            own.extend(doubt);
        }
        match own.iter().map(|found| found.severity).min() {
            Some(Severity::Error) => summary.works_as_written = Some(false),
            Some(Severity::Warning) => _ = summary.works_as_written.take_if(|works| *works),
            _ => {}
        }
        summary.torch_runs &= own.iter().all(|found| found.id != UNJUDGED.id);
        findings.splice(..0, own);
        findings.sort_by_key(|found| found.severity);
        Ok(answer)
    }

    /// A container of this image on the host. For a plan, an empty one with the image's Python.
    fn inside(&self, host: &Machine, matrix: &Matrix, as_written: bool) -> Machine {
        let base = &self.stage.base;
        let mut machine = host.clone();
        machine.host.wsl |= machine.host.is_windows();
        machine.host.os = Fact::found(Os::Linux, SOURCE);
        machine.host.missing_dlls.clear();
        machine.host.glibc = match base.glibc {
            _ if !as_written => Fact::unknown(SOURCE),
            _ if base.is_musl => Fact::absent([SOURCE]),
            Some(glibc) => Fact::found(glibc, SOURCE),
            None => Fact::unknown(SOURCE),
        };
        let torch = base.torch.clone().zip(base.cuda).filter(|_| as_written);
        let torch = torch.map(|(version, cuda)| Package {
            cuda: Fact::found(cuda, SOURCE),
            code: (base.code.clone()).map_or_else(Fact::default, |it| Fact::found(it, SOURCE)),
            ..Package::new("torch", version)
        });
        let env = PythonEnv {
            kind: if torch.is_some() {
                EnvKind::Venv
            } else {
                EnvKind::New
            },
            version: self
                .stage
                .python
                .or(base.python.filter(|_| torch.is_some())),
            packages: Vec::from_iter(torch),
            packages_complete: true,
            ..PythonEnv::default()
        };
        machine.python = match env.version {
            Some(_) => Fact::found(env, SOURCE),
            None => Fact::unknown(SOURCE),
        };
        // NVIDIA's images carry cuda-compat, and the toolkit turns it on where it is supported.
        let has_compat = base.kind == Kind::Ngc || base.checks_driver == Some(true);
        let target = Target::of(&machine, matrix);
        let mut packages = matrix.compat_packages().iter();
        let package = packages.find(|it| Some(it.cuda) == base.cuda && has_compat && as_written);
        if let Some(raised) = package.and_then(|it| target.driver.under(it, &target.gpus, matrix)) {
            machine.driver.cuda = Fact::found(raised.cuda, "the image's cuda-compat");
        }
        machine
    }

    /// Whether the torch that was forecast is installed, whatever else is not known. An unknown
    /// base may already have a torch that satisfies a range.
    fn forecast_holds(&self, project: &Project, summary: &Summary) -> bool {
        let mut lines = project.dependencies.iter();
        let is_pinned = lines.any(|it| it.name() == "torch" && it.requirement.pin().is_some());
        let knows_base = !matches!(self.stage.base.kind, Kind::Unknown | Kind::OtherMaker(_));
        self.unread.is_empty() && summary.would_install.is_some() && (is_pinned || knows_base)
    }

    /// Why nothing can be promised of the image's torch.
    fn doubt(&self, summary: &mut Summary, matrix: &Matrix) -> Option<Finding> {
        let (stage, base) = (&self.stage, &self.stage.base);
        let lines = |lines: &[usize]| match lines {
            [only] => format!("line {only}"),
            _ => format!("lines {}", list(lines.iter().take(8), "and")),
        };
        let (unread, scripts) = (lines(&self.unread), lines(&stage.scripts));
        let why = match base.kind {
            Kind::Unknown => format!("envcheck does not know its base, {}", excerpt(&base.name)),
            Kind::OtherMaker(maker) => {
                summary.notes.push(matrix.route_of(maker));
                format!("its base is for {maker}")
            }
            _ if !self.unread.is_empty() => {
                format!("what it installs on {unread} cannot be read from its files")
            }
            _ if stage.scripts.is_empty() => return None,
            _ => format!("the script on {scripts} may install anything"),
        };
        let summary = format!(
            "Whether {} gives a working GPU build is not known: {why}.",
            self.name
        );
        let advice = "Build the image, and run `envcheck check` in a container of it.";
        Some(UNJUDGED.warning(summary).with_advice(advice))
    }

    /// Where the base's own torch must go, the nearest tag of pytorch/pytorch that runs.
    fn other_base(&self, summary: &Summary, matrix: &Matrix, hosts: &[&Machine]) -> Option<Change> {
        let base = &self.stage.base;
        let own = base.torch.as_ref().filter(|_| base.kind == Kind::Pytorch)?;
        let is_own = summary
            .would_install
            .as_ref()?
            .starts_with(&format!("torch {own}+"));
        let is_pin = |text: &Option<String>| text.iter().any(|it| it.starts_with("torch=="));
        let adds_torch = summary.changes.iter().any(|it| is_pin(&it.to));
        let names_torch = summary.changes.iter().any(|it| is_pin(&it.from));
        (is_own && adds_torch && !names_torch).then_some(())?;
        let is_devel = base.has_nvcc == Some(true);
        let target_of = |host: &&Machine| Target {
            python: None,
            ..Target::of(&self.inside(host, matrix, false), matrix)
        };
        let targets: Vec<Target> = hosts.iter().map(target_of).collect();
        let tags = matrix.builds(TORCH).iter().filter_map(|build| {
            let (cuda, row) = (build.cuda?, Matrix::images().pytorch(&build.version)?);
            let runs = |target: &Target| {
                let fit = compat::judge(build, target, matrix);
                fit.is_ok_and(|fit| fit.is_sound() && !(is_devel && fit.minor_compat))
            };
            (row.has_tag_for(cuda) && targets.iter().all(runs)).then_some((&build.version, cuda))
        });
        let (older, newer): (Vec<_>, Vec<_>) = tags.partition(|(torch, _)| *torch < own);
        let (torch, cuda) = newer.iter().min().or(older.iter().max())?;
        let flavour = if is_devel { "devel" } else { "runtime" };
        Some(Change {
            file: self.name.clone(),
            line: Some(base.line),
            from: Some(format!("FROM {}", excerpt(&base.name))),
            to: Some(format!(
                "FROM pytorch/pytorch:{torch}-cuda{cuda}-cudnn9-{flavour}"
            )),
        })
    }

    fn at(&self, line: usize) -> String {
        format!("{}, line {line}", self.name)
    }

    /// What stops `docker build`, on any host.
    fn of_build(&self, summary: &mut Summary, project: &Project) -> Vec<Finding> {
        let (stage, mut findings) = (&self.stage, Vec::new());
        for base in stage.helpers.iter().chain([&stage.base]) {
            findings.extend(self.missing_tag(base));
            if base.is_unlisted {
                let name = excerpt(&base.name);
                summary.notes.push(format!(
                    "envcheck cannot tell whether the tag {name} exists."
                ));
            }
        }
        let variant = summary
            .would_install
            .as_ref()
            .and_then(|it| it.rsplit('+').next());
        let cuda = variant.and_then(CudaVersion::from_variant);
        let compilations = stage.compilations.iter();
        findings.extend(compilations.filter_map(|it| self.compiling(it, cuda)));
        findings.extend(self.against_constraint(project));
        findings
    }

    fn missing_tag(&self, base: &Base) -> Option<Finding> {
        let (name, why) = (excerpt(&base.name), base.missing?);
        let summary = format!("{name} cannot be pulled: {why}.");
        let found = IMAGE_MISSING
            .error(summary)
            .with_evidence(self.at(base.line));
        let same = base.cuda_sibling(|cuda| Some(cuda) == base.cuda);
        let advice = match same {
            Some(tag) => format!("Use {tag}."),
            None => "Use a plain base, such as python:3.10-slim, since torch's wheels bring their \
                     own CUDA. `envcheck resolve --format dockerfile` writes such a file."
                .to_owned(),
        };
        Some(found.with_advice(advice))
    }

    fn compiling(&self, step: &Compilation, torch: Option<CudaVersion>) -> Option<Finding> {
        let what = excerpt(&step.what);
        let (id, summary, advice) = match (step.has_nvcc?, step.nvcc, torch) {
            (false, ..) => (
                id::TOOLKIT_MISSING,
                format!("The build needs nvcc for {what}, and that stage's image has none."),
                "Start the stage from a `devel` image of nvidia/cuda or pytorch/pytorch."
                    .to_owned(),
            ),
            (true, Some(nvcc), Some(torch)) if step.is_for_torch && nvcc.major != torch.major => (
                id::TOOLKIT_VERSION_MISMATCH,
                format!(
                    "{what} would be compiled with CUDA {nvcc}, for a torch of CUDA {torch}. torch refuses that."
                ),
                format!(
                    "Install a torch for CUDA {}, or start from a `devel` image for CUDA {torch}.",
                    nvcc.major
                ),
            ),
            _ => return None,
        };
        let found = id.error(summary);
        Some(found.with_evidence(self.at(step.line)).with_advice(advice))
    }

    fn against_constraint(&self, project: &Project) -> Option<Finding> {
        let base = &self.stage.base;
        let own = base.torch.as_ref().filter(|_| base.kind == Kind::Ngc)?;
        let is_pinned = base.tag() >= FIRST_CONSTRAINED_NGC
            && !self.stage.variables.contains_key("PIP_CONSTRAINT");
        let mut lines = project.dependencies.iter();
        let line =
            lines.find(|it| it.name() == "torch" && !it.requirement.versions.contains(own))?;
        let summary = format!(
            "The image pins its own torch, {own}, so pip cannot install this one unless the pin is removed."
        );
        is_pinned.then(|| {
            id::NO_MATCHING_BUILD
                .warning(summary)
                .with_evidence(project.quote(line.place))
                .with_advice("Drop the line, or add `ENV PIP_CONSTRAINT=` before it.")
        })
    }

    fn on_host(&self, machine: &Machine, matrix: &Matrix, summary: &mut Summary) -> Vec<Finding> {
        let mut findings = containers_lack_gpu::findings(machine);
        if findings.len() == machine.container_access().len() {
            (findings.iter_mut()).for_each(|found| found.severity = Severity::Warning);
        }
        let target = Target::of(machine, matrix);
        let (base, driver) = (&self.stage.base, &target.driver);
        let name = excerpt(&base.name);
        match start::starts(&self.stage, &target, matrix) {
            Some(true) => {}
            None if driver.assumed => summary.notes.push(format!(
                "No driver is known, so whether {name} starts is not judged. `--driver` names one."
            )),
            None => findings.push(UNJUDGED.warning(format!(
                "Whether {name} starts on {driver} is not known. Its CUDA is newer, which NVIDIA \
                 allows only for some GPUs and driver branches."
            ))),
            Some(false) => findings.push(self.refusal(machine, &target)),
        }
        findings
    }

    fn refusal(&self, machine: &Machine, target: &Target) -> Finding {
        let (base, driver) = (&self.stage.base, &target.driver);
        let summary = format!("Docker would refuse to start this image on {driver}.");
        let mut engines = machine.host.containers.iter().flat_map(|it| &it.engines);
        let skips = |it: &Engine| matches!(it, Engine::Podman | Engine::Apptainer);
        let skips = engines.clone().next().is_some() && engines.all(skips);

        let cause = match self.stage.environment.get("NVIDIA_REQUIRE_CUDA") {
            Some(own) => format!("It sets NVIDIA_REQUIRE_CUDA to {}.", excerpt(own)),
            None => format!("{}: {}", self.at(base.line), excerpt(&base.name)),
        };
        let older = base.cuda_sibling(|cuda| cuda <= driver.cuda);
        let found = id::DRIVER_TOO_OLD.error_if(!skips, summary).with_evidence(cause).with_evidence("Podman, Apptainer and Docker with CDI do not make this test.")
            .with_advice(match older.filter(|_| base.kind == Kind::Cuda) {
                Some(tag) => format!("Use {tag}, or update the host's driver. Where nothing is compiled, a plain base such as python:3.12-slim starts on any driver."),
                None => format!(
                    "Use an image for CUDA {} or older, or update the host's driver.",
                    driver.cuda
                ),
            });
        match base.cuda.filter(|cuda| cuda.major == driver.cuda.major) {
            Some(_) => found.with_advice(
                "Within one major version of CUDA most programs run anyway. `docker run -e \
                 NVIDIA_DISABLE_REQUIRE=1` skips the test.",
            ),
            None => found,
        }
    }
}
