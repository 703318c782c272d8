//! The flags that say which machine and which Python a command is about.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use super::machines::Fleet;
use super::output;
use crate::base::error::{Error, Result};
use crate::base::version::PythonVersion;
use crate::machine::{Fact, Machine};
use crate::matrix::Matrix;
use crate::resolve::Description;
use crate::system::probe::Probe;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Target")]
pub(super) struct TargetArgs {
    /// An interpreter or an environment's folder; or a version, which means a new, empty environment
    /// [default: the active environment, then .venv, then PATH]
    #[arg(long, value_name = "PATH|VERSION")]
    pub python: Option<PathBuf>,
    /// Plan for this driver, such as 535.104.05, and do not probe the local driver and GPUs. A bare
    /// branch (535) is its newest driver
    #[arg(long, value_name = "VERSION")]
    pub driver: Option<String>,
    /// The same, for a driver that reports this CUDA version, such as 12.2
    #[arg(long, value_name = "VERSION")]
    pub cuda: Option<String>,
    /// Plan for this GPU: "RTX 3060", a100, 8.6 or sm_86. Repeatable
    #[arg(long, value_name = "NAME|CAPABILITY")]
    pub gpu: Vec<String>,
    /// Plan for another system, and probe nothing here
    #[arg(long, value_name = "linux|windows|wsl")]
    pub os: Option<String>,
    /// Plan for another processor, and probe nothing here
    #[arg(long, value_name = "x86_64|aarch64")]
    pub arch: Option<String>,
    /// Plan for a Linux with this glibc, such as 2.17, and probe nothing here
    #[arg(long, value_name = "VERSION")]
    pub glibc: Option<String>,
    /// Plan for a Jetson with this JetPack, such as 6.2, and probe nothing here
    #[arg(long, value_name = "VERSION")]
    pub jetpack: Option<String>,
    /// Use the snapshots that `envcheck probe` wrote, in place of probing; - is stdin. Repeatable, and a file may hold many
    #[arg(long, value_name = "FILE")]
    pub machine: Vec<PathBuf>,
}

/// How much of the computer a command needs to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// What decides which build to install.
    Planning,
    /// That, and the compilers.
    Compiling,
    Everything,
}

impl TargetArgs {
    pub(super) fn of_python(python: Option<PathBuf>) -> Self {
        Self {
            python,
            ..Self::default()
        }
    }

    /// The machines that the flags mean, and the lines of `--machine` that could not be read.
    pub(super) fn fleet(&self, matrix: &Matrix, depth: Depth) -> Result<Fleet> {
        let description = self.description();
        // A mistake in the flags is reported before a slow driver is waited for.
        let described = description.machine(matrix)?;
        // A GPU that comes with an Arm processor is in no other computer.
        let is_elsewhere = description.names_platform()
            || (described.host.arch.known().is_some() && !cfg!(target_arch = "aarch64"));
        let mut fleet = if self.machine.is_empty() {
            Fleet {
                machines: vec![self.probe(&description, is_elsewhere, depth)?],
                ..Fleet::default()
            }
        } else {
            self.snapshots()?
        };
        for machine in &mut fleet.machines {
            description.overlay(machine, matrix)?;
        }
        Ok(fleet)
    }

    /// The one machine of a command that cannot work on several.
    pub(super) fn one_machine(&self, matrix: &Matrix, depth: Depth) -> Result<Machine> {
        match <[Machine; 1]>::try_from(self.fleet(matrix, depth)?.machines) {
            Ok([machine]) => Ok(machine),
            Err(many) => Err(Error::new(format!(
                "this works on one machine, and --machine gave {}",
                many.len()
            ))),
        }
    }

    pub(super) fn description(&self) -> Description {
        Description {
            driver: self.driver.clone(),
            cuda: self.cuda.clone(),
            gpus: self.gpu.clone(),
            os: self.os.clone(),
            arch: self.arch.clone(),
            glibc: self.glibc.clone(),
            jetpack: self.jetpack.clone(),
            python: self.python_version().map(String::from),
        }
    }

    /// As they were given. None where they could not be given again.
    pub(super) fn flags(&self) -> Option<Vec<(&'static str, String)>> {
        let single = [
            ("--driver", &self.driver),
            ("--cuda", &self.cuda),
            ("--os", &self.os),
            ("--arch", &self.arch),
            ("--glibc", &self.glibc),
            ("--jetpack", &self.jetpack),
        ];
        let mut flags = Vec::from_iter(self.gpu.iter().map(|gpu| ("--gpu", gpu.clone())));
        for (flag, value) in single {
            flags.extend(value.clone().map(|value| (flag, value)));
        }
        let paths = self.machine.iter().map(|path| ("--machine", path));
        for (flag, path) in paths.chain(self.python.iter().map(|path| ("--python", path))) {
            let is_reusable = |path: &&str| *path != "-" && !path.starts_with("/dev/");
            flags.push((flag, path.to_str().filter(is_reusable)?.to_owned()));
        }
        Some(flags)
    }

    /// `--python 3.12` is a version even beside a folder of that name, which is `./3.12`.
    fn python_version(&self) -> Option<&str> {
        let text = self.python.as_ref()?.to_str()?;
        let is_numeric =
            text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(['/', '\\']);
        (is_numeric && (text.parse::<PythonVersion>().is_ok() || !Path::new(text).exists()))
            .then_some(text)
    }

    pub(super) fn python_path(&self) -> Option<&Path> {
        self.python
            .as_deref()
            .filter(|_| self.python_version().is_none())
    }

    fn probe(
        &self,
        description: &Description,
        is_elsewhere: bool,
        depth: Depth,
    ) -> Result<Machine> {
        if is_elsewhere && self.python_path().is_none() {
            return Ok(Machine::default());
        }
        let mut probe = probe_of(self.python_path());
        probe.skip_python = description.python.is_some();
        probe.skip_driver = is_elsewhere || description.names_driver();
        // An environment for this computer's own system is examined here, wherever it is to run.
        let is_own =
            |stated: &Option<String>, own| stated.iter().all(|it| it.eq_ignore_ascii_case(own));
        let is_alike = is_own(&self.os, OS) && is_own(&self.arch, ARCH) && self.glibc.is_none();
        probe.for_planning = (is_elsewhere && !is_alike) || depth != Depth::Everything;
        probe.with_compilers = depth == Depth::Compiling;
        let mut machine = probe.run()?;
        if is_elsewhere {
            machine = Machine {
                python: machine.python,
                ..Machine::default()
            };
        } else if !description.gpus.is_empty() && machine.gpus.is_absent() {
            // The GPU is elsewhere, so that no driver is here says nothing about its own.
            machine.driver.kernel_version = Fact::unknown("the GPU is only described");
            if machine.driver.cuda.known().is_none() {
                machine.driver = Default::default();
            }
        }
        Ok(machine)
    }

    fn snapshots(&self) -> Result<Fleet> {
        if self.python_path().is_some() {
            return Err(Error::new(
                "a snapshot already has its Python, so --python cannot be a path",
            )
            .with_hint(
                "give a version for a new environment, or pass the path to `envcheck probe`",
            ));
        }
        Fleet::read(&self.machine)
    }
}

/// A probe that tells a person at a terminal why it waits.
pub(super) fn probe_of(python: Option<&Path>) -> Probe {
    let mut probe = python.map_or_else(Probe::new, |path| Probe::new().python(path));
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        probe.on_wait = Some(output::note);
    }
    probe
}

/// The matrix with the user's updates. What it has to say of itself goes to stderr.
pub(super) fn load_matrix() -> Matrix {
    let matrix = Matrix::load();
    matrix
        .notices()
        .iter()
        .for_each(|notice| output::note(notice));
    matrix
}
