//! What must hold before anything is run.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Installation, command, landed, rehearsal, space};
use crate::base::error::{Error, Result};
use crate::machine::{EnvKind, PythonEnv};
use crate::report::{Effect, PlannedPackage, Step};

impl Installation<'_> {
    /// Refuses a plan that could only fail, or that would install into some other Python.
    pub(crate) fn check_ready(&self) -> Result<()> {
        self.check_destination()?;
        self.check_programs()
    }

    pub(crate) fn check_space(&self) -> Result<()> {
        let python = self.existing();
        let installed = |name: &str| python.and_then(|python| python.package(name));
        let is_missing = |planned: &&PlannedPackage| {
            landed::mismatch(planned, installed(&planned.name)).is_some()
        };
        let prefix = python.and_then(|python| python.prefix.as_ref());
        let environment = match prefix {
            Some(prefix) => PathBuf::from(prefix),
            None if self.plan.installer.is_conda() => conda_root(&self.plan.installer.to_string()),
            None => std::env::current_dir().unwrap_or_default(),
        };
        let demand = space::Demand {
            packages: self.plan.packages.iter().filter(is_missing).collect(),
            installer: self.plan.installer,
            environment: &environment,
            replaces_gpu_build: installed("torch")
                .is_some_and(|torch| torch.cuda.known().is_some()),
            keeps_downloads: rehearsal::is_needed(self.plan),
        };
        space::check(&demand.needs(), space::disk_of)
    }

    fn check_destination(&self) -> Result<()> {
        if let Some(name) = &self.plan.new_environment {
            let is_taken =
                !self.plan.installer.is_conda() && Path::new(name).symlink_metadata().is_ok();
            return match is_taken {
                true => Err(Error::new(format!(
                    "{name} exists, and envcheck replaces no environment"
                ))),
                false => Ok(()),
            };
        }
        let has_interpreter =
            |python: &&PythonEnv| python.executable.is_some() || self.plan.recipe.wheels.is_empty();
        let python = self.existing().filter(has_interpreter);
        let Some((kind, prefix)) = python.and_then(|env| Some((env.kind, env.prefix.as_ref()?)))
        else {
            let lack = self
                .machine
                .python
                .explaining("there is no Python to install into");
            let hint =
                "name one with --python PATH, or ask for a new environment with --python 3.12";
            return Err(Error::new(lack).with_hint(hint));
        };
        // Outside an environment, pip rightly turns to the user's own folder.
        let is_environment = matches!(kind, EnvKind::Venv | EnvKind::Conda);
        match is_environment.then(|| tempfile::tempfile_in(prefix).map_err(|cause| cause.kind())) {
            Some(Err(ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)) => Err(
                Error::new(format!("you cannot write to {prefix}")).with_hint(
                    "envcheck never uses sudo. --python 3.12 makes a new environment of your own",
                ),
            ),
            _ => Ok(()),
        }
    }

    fn check_programs(&self) -> Result<()> {
        // The later steps may run a program that the first one makes.
        let is_new = self.plan.new_environment.is_some();
        let is_there = |step: &&Step| match step.effect {
            Effect::Prepare => true,
            Effect::Complete if step.action().is_none() => true,
            _ => !is_new,
        };
        let programs = self
            .plan
            .steps
            .iter()
            .filter(is_there)
            .map(command::program_of);
        // What a plan fetches for itself is not there yet.
        let mut programs = programs.filter(|program| !(is_new && program.starts_with('.')));
        let Some(missing) = programs.find(|program| command::find(program).is_none()) else {
            return Ok(());
        };
        let hint = match missing {
            _ if missing.contains(['/', '\\']) => {
                "this environment has lost its Python. --python 3.12 makes a new one"
            }
            _ if missing.starts_with("py") => {
                "install that Python, or let uv fetch it with --installer uv"
            }
            "conda" if !self.plan.compiles.is_empty() => {
                "nvcc for this torch comes from conda-forge. Put micromamba, which is one file, on PATH"
            }
            _ => "put it on PATH, or choose another with --installer",
        };
        Err(Error::new(format!("the plan runs {missing}, which was not found")).with_hint(hint))
    }
}

/// Where a conda-like program most likely keeps its environments.
fn conda_root(program: &str) -> PathBuf {
    let named = std::env::var_os("MAMBA_ROOT_PREFIX").map(PathBuf::from);
    let beside = || command::find(program).filter(|_| program != "micromamba");
    named
        .or_else(beside)
        .or_else(dirs::home_dir)
        .unwrap_or_default()
}
