//! Runs real work in the target Python, and names the cause when it fails.

mod diagnose;
mod framework;
mod rules;
mod transcript;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub(crate) use framework::Framework;
pub(crate) use rules::RULES;
pub(crate) use transcript::{Trial, TrialResult};

use crate::base::error::{Error, Result};
use crate::machine::{EnvKind, Machine, Origin, PythonEnv};
use crate::matrix::Matrix;
use crate::report::Report;
use crate::system::probe::python::paths::path_after;
use crate::system::process::{Ending, Run};
use transcript::Transcript;

const SCRIPT: &str = include_str!("work.py");
/// Long enough for a first import from a network disk, and for the driver to compile some PTX.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

/// Runs a matrix product and a convolution on each GPU, in the machine's Python, and compares the
/// results with the CPU's.
///
/// ```no_run
/// let machine = envcheck::Probe::new().run()?;
/// let report = envcheck::Verify::new().run(&machine, &envcheck::Matrix::load())?;
/// assert!(!report.has_errors());
/// # Ok::<(), envcheck::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Verify {
    /// With none: torch and its extensions, or where only other frameworks are installed, those.
    pub(crate) frameworks: Vec<Framework>,
    pub(crate) reach: Reach,
    pub(crate) timeout: Duration,
    pub(crate) cancel: Option<&'static AtomicBool>,
}

/// How much of the work is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Gpus,
    Cpu,
    /// For a build that is meant for a GPU elsewhere.
    Import,
}

/// Every step that was tried, and what the failures come down to.
pub(crate) struct Verification {
    pub trials: Vec<Trial>,
    pub report: Report,
}

impl Default for Verify {
    fn default() -> Self {
        Self {
            frameworks: Vec::new(),
            reach: Reach::Gpus,
            timeout: DEFAULT_TIMEOUT,
            cancel: None,
        }
    }
}

impl Verify {
    /// On each GPU, with five minutes for each framework.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs the work on the CPU, which shows only that the installation is whole.
    #[must_use]
    pub fn cpu(mut self) -> Self {
        self.reach = Reach::Cpu;
        self
    }

    /// How long each framework may take, from its import to the last GPU.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The work passed if the report has no errors.
    ///
    /// # Errors
    /// When the machine is not this computer as probed, or its Python cannot be started. Also when
    /// the probe only found that Python in the current folder: name it with
    /// [`Probe::python`](crate::Probe::python).
    pub fn run(&self, machine: &Machine, matrix: &Matrix) -> Result<Report, Error> {
        Ok(self.watch(machine, matrix, |_| {})?.report)
    }

    /// As [`Self::run`], and shows `on_trial` each step as it ends.
    pub(crate) fn watch(
        &self,
        machine: &Machine,
        matrix: &Matrix,
        mut on_trial: impl FnMut(&Trial),
    ) -> Result<Verification> {
        let (python, executable) = interpreter(machine)?;
        // Python imports from the script's folder first, so that must hold nothing else.
        let unwritable = |cause| Error::io("write to", &std::env::temp_dir(), &cause);
        let folder = tempfile::Builder::new().prefix("envcheck").tempdir();
        let folder = folder.map_err(unwritable)?;
        let script = folder.path().join("envcheck_verify.py");
        std::fs::write(&script, SCRIPT).map_err(unwritable)?;

        let reach = match self.reach {
            Reach::Gpus => "gpu",
            Reach::Cpu => "cpu",
            Reach::Import => "import",
        };
        let mut trials = Vec::new();
        let frameworks = match self.frameworks.as_slice() {
            [] => Framework::usual_for(python),
            chosen => chosen.to_vec(),
        };
        // One process each, because frameworks load conflicting copies of CUDA's libraries.
        for framework in frameworks {
            // What is built on torch would only repeat its failure.
            let fails = |trial: &Trial| trial.framework == Framework::TORCH && trial.is_failure();
            if framework.follows_torch() && trials.iter().any(fails) {
                continue;
            }
            let mut command = Command::new(executable);
            command
                .arg("-B")
                .arg(&script)
                .args([framework.module(), reach])
                .args(framework.follows_torch().then_some("after-torch"))
                .envs(machine.variables_that_hide_screen_gpus())
                .env("PYTHONIOENCODING", "utf-8");
            add_conda_libraries(&mut command, python);
            let mut run = Run::new(command, self.timeout);
            if let Some(flag) = self.cancel {
                run = run.cancel_on(flag);
            }
            let mut transcript = Transcript::new(framework);
            let output = run
                .watch(|line| transcript.read(line).into_iter().for_each(&mut on_trial))
                .map_err(|cause| Error::io("run", executable, &cause))?;
            if output.ending == Ending::Cancelled {
                return Err(Error::new("the verification was interrupted"));
            }
            transcript
                .end(output.ending)
                .into_iter()
                .for_each(&mut on_trial);
            trials.extend(transcript.into_trials(&output.stderr_text()));
        }
        let report = diagnose::diagnose(&trials, self, machine, matrix);
        Ok(Verification { trials, report })
    }
}

fn interpreter(machine: &Machine) -> Result<(&PythonEnv, &Path)> {
    // A snapshot could name any program as its Python.
    if machine.origin != Origin::Probed {
        return Err(Error::new(
            "only this computer can be verified, not a snapshot or a description",
        ));
    }
    if let Some(python) = machine.python.known().filter(|python| python.only_found) {
        let folder = python.prefix.as_deref().unwrap_or("the environment");
        let refusal = format!("{folder} is not active, so its Python was not run");
        return Err(Error::new(refusal).with_hint(
            "a cloned repository can bring an environment with any code in it. If you trust this \
             one, activate it or name it with --python",
        ));
    }
    let found = machine
        .python
        .known()
        .and_then(|python| Some((python, Path::new(python.executable.as_deref()?))));
    found.ok_or_else(|| {
        Error::new(machine.python.explaining("there is no Python to verify"))
            .with_hint("activate the environment, or name it with --python")
    })
}

/// On Windows, conda's packages find their DLLs through the PATH that activation sets.
fn add_conda_libraries(command: &mut Command, python: &PythonEnv) {
    let (true, EnvKind::Conda, Some(prefix)) = (cfg!(windows), python.kind, &python.prefix) else {
        return;
    };
    let prefix = Path::new(prefix);
    let own = [prefix.to_owned(), prefix.join("Library").join("bin")];
    command.envs(path_after(own).map(|path| ("PATH", path)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Fact;

    #[test]
    fn a_snapshots_python_is_never_run() {
        let python = PythonEnv {
            executable: Some("python".into()),
            ..PythonEnv::default()
        };
        let machine = Machine {
            origin: Origin::Snapshot,
            python: Fact::found(python, ""),
            ..Machine::default()
        };
        let refusal = Verify::new().run(&machine, &Matrix::embedded());
        assert!(refusal.unwrap_err().to_string().contains("snapshot"));
    }
}
