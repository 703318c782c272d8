//! `-r`, and planning with or without it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::project_files::{Disk, read};
use super::target::Depth;
use super::target::TargetArgs;
use crate::base::error::{Error, Result};
use crate::base::platform::Os;
use crate::machine::Installer;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::plan::dockerfile::IMAGE_VENV;
use crate::project::{self, Answer, Lists, Options, Project, Resolver, Settings};
use crate::report::Report;
use crate::resolve::{self, Request};
use crate::system::uv::Uv;

const SOLVE_SECONDS: u64 = 180;

#[derive(clap::Args, Default)]
pub(super) struct ProjectArgs {
    /// Take the request from a requirements.txt, environment.yml, pyproject.toml, setup.py, setup.cfg or Dockerfile, which is never altered
    #[arg(
        short = 'r',
        long,
        alias = "requirement",
        value_name = "FILE",
        help_heading = "Project"
    )]
    pub requirements: Option<PathBuf>,
    /// With this extra or dependency group of the pyproject.toml. Repeatable
    #[arg(
        long,
        value_name = "NAME",
        requires = "requirements",
        help_heading = "Project"
    )]
    pub extra: Vec<String>,
    /// Have uv resolve all the project's requirements, over the network. `install` does so by itself
    #[arg(long, help_heading = "Project")]
    pub solve: bool,
    /// Do not ask uv
    #[arg(long, conflicts_with = "solve", help_heading = "Project")]
    pub no_solve: bool,
    /// How long uv may take in all [default: 180]
    #[arg(long, value_name = "SECONDS", help_heading = "Project")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub solve_timeout: Option<u64>,
}

/// Plans for any machines, from the command line's request and its project.
pub(super) struct Planner<'a> {
    pub matrix: &'a Matrix,
    pub request: Request,
    pub project: Option<Project>,
    /// The bytes of the project's file.
    pub original: Vec<u8>,
    pub options: Options,
    /// Of this computer's installers. Empty when the plan is for a snapshot.
    pub settings: Settings,
    pub uv: Uv,
    pub solves: bool,
}

impl ProjectArgs {
    pub(super) fn planner<'a>(
        &self,
        request: Request,
        target: &TargetArgs,
        matrix: &'a Matrix,
    ) -> Result<Planner<'a>> {
        let python = target.python_path();
        let options = Options {
            extras: self.extra.clone(),
            into_environment: python.is_some(),
            ..Options::default()
        };
        let read = self.requirements.as_deref().map(read).transpose()?;
        let (mut project, original) = read.unzip();
        let os = if cfg!(windows) {
            Os::Windows
        } else {
            Os::Linux
        };
        let prefix = python.and_then(|path| {
            path.ancestors()
                .take(3)
                .find(|own| own.join("pyvenv.cfg").exists() || own.join("conda-meta").exists())
        });
        let mut settings = Settings::read(&Disk::around(Path::new("")), os, prefix);
        let limit = Duration::from_secs(self.solve_timeout.unwrap_or(SOLVE_SECONDS));
        let uv = Uv::new(settings.access(project.as_ref()), limit);
        if !target.machine.is_empty() {
            settings = Settings::default();
        }
        project
            .iter_mut()
            .filter(|project| project.image.is_none())
            .for_each(|project| project.heed(&settings));
        Ok(Planner {
            matrix,
            request,
            project,
            original: original.unwrap_or_default(),
            options,
            settings,
            uv,
            solves: self.solve,
        })
    }
}

impl Planner<'_> {
    /// A refusal's suggestions become whole commands. A project's are changes to its file.
    pub(super) fn suggest_commands_for(&mut self, target: &TargetArgs) {
        self.request.target_flags = target.flags().filter(|_| self.project.is_none());
    }

    /// The compilers are looked for only where something may be compiled.
    pub(super) fn depth(&self) -> Depth {
        match self.request.sources.is_empty() && self.project.is_none() {
            true => Depth::Planning,
            false => Depth::Compiling,
        }
    }

    /// Plans for the inside of an image, to which nothing of this computer's set-up applies.
    pub(super) fn for_image(&mut self) -> Result<()> {
        let mut paths = self.project.iter().map(Project::name).chain(
            self.request
                .sources
                .iter()
                .map(|source| source.requirement.clone()),
        );
        if let Some(path) =
            paths.find(|path| Path::new(path).is_absolute() || path.starts_with(".."))
        {
            let error = Error::new(format!(
                "an image is built from the current folder, and {path} is not named from there"
            ));
            return Err(error.with_hint("change to the project's folder, and give a relative path"));
        }
        let is_conda = self.project.as_ref().is_some_and(Project::is_conda)
            || self.request.installer.is_some_and(Installer::is_conda);
        if is_conda {
            self.request.installer = Some(Installer::Micromamba);
        }
        self.request.venv_folder = Some(IMAGE_VENV.to_owned());
        self.request.here = Some("/app".to_owned());
        self.settings = Settings::default();
        Ok(())
    }

    /// One plan for all the machines.
    pub(super) fn answer(&self, machines: &[&Machine]) -> Result<Answer> {
        let mut answer = self.plain_answer(machines)?;
        self.adapt(&mut answer.report);
        Ok(answer)
    }

    /// Makes the plan's commands hold against this computer's settings of pip and uv.
    pub(super) fn adapt(&self, report: &mut Report) {
        if let Some(plan) = &mut report.plan {
            self.settings
                .adapt(plan, self.options.lists != Lists::Written);
        }
    }

    fn plain_answer(&self, machines: &[&Machine]) -> Result<Answer> {
        let Self {
            matrix,
            request,
            options,
            ..
        } = self;
        let Some(project) = &self.project else {
            let rejected = options
                .why
                .then(|| resolve::rejections(machines, matrix, request));
            return Ok(Answer {
                report: resolve::resolve_together(machines, matrix, request)?,
                rejected: rejected.transpose()?.unwrap_or_default(),
                ..Answer::default()
            });
        };
        let resolver = self.solves.then_some(&self.uv as &dyn Resolver);
        let review = |machines: &[&Machine], options: &Options| {
            project::review(project, machines, matrix, request, options, resolver)
        };
        match &project.image {
            Some(image) => image.review(project, machines, matrix, options, &review),
            None => review(machines, options),
        }
    }

    pub(super) fn report(&self, machines: &[&Machine]) -> Result<Report> {
        self.answer(machines).map(|answer| answer.report)
    }
}
