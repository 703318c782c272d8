//! What to install, and how: a solution as typed actions, and those as commands and files.

mod action;
mod assemble;
mod bootstrap;
mod changes;
mod compile;
mod conda;
mod destination;
pub(crate) mod dockerfile;
pub(crate) mod files;
mod missing_tools;
mod recipe;
mod sequence;
pub(crate) mod shell;
mod site;
mod step;
mod toolkit;

use serde::Serialize;

pub(crate) use action::{Action, CondaInstall, Install, OtherRelease, WheelSource};
pub(crate) use assemble::Brief;
pub(crate) use compile::{Compilation, SourceCode};
pub(crate) use destination::{Destination, usual_installer};
pub(crate) use missing_tools::MissingTools;
pub(crate) use recipe::{CondaRecipe, Index, Recipe, Wheel};
use shell::Shell;
pub(crate) use site::{Location, Site};
pub(crate) use step::Effect;
pub use step::Step;
pub(crate) use toolkit::Hindrance;

use crate::base::error::Error;
use crate::base::platform::Os;
use crate::base::text::printable;
use crate::base::version::PythonVersion;
use crate::machine::Installer;
use crate::matrix::Build;

/// The builds to install and the commands that install them.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Plan {
    pub(crate) packages: Vec<PlannedPackage>,
    pub(crate) steps: Vec<Step>,
    pub(crate) installer: Installer,
    pub(crate) python: PythonVersion,
    pub(crate) notes: Vec<String>,
    /// Whether the environment already holds exactly this, so that the steps change nothing.
    pub(crate) satisfied: bool,
    /// The installed packages that the steps replace or remove, as `torch 2.5.1+cpu`.
    pub(crate) replaces: Vec<String>,
    /// The environment that the steps make: a venv's folder, or a conda environment's name.
    pub(crate) new_environment: Option<String>,
    /// The packages that the steps compile, as they were named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) compiles: Vec<String>,
    /// The notes that weigh more or less than the usual.
    #[serde(skip)]
    pub(crate) weights: Vec<(String, Weight)>,
    #[serde(skip)]
    pub(crate) site: Site,
    #[serde(skip)]
    pub(crate) recipe: Recipe,
    #[serde(skip)]
    pub(crate) torch: Option<Build>,
}

/// How much a note matters to someone who is about to run the commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// Without heeding it, something will fail or run on the CPU.
    Decisive,
    Usual,
    /// It explains, and asks nothing of the user.
    Background,
}

/// One package of a [`Plan`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PlannedPackage {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) variant: Option<String>,
    /// As a person reads it: `torch 2.5.1+cu118`, `jax 0.6.2 (CUDA 12)`.
    #[serde(skip)]
    pub(crate) label: String,
    /// The environment has this build already.
    #[serde(skip)]
    pub(crate) is_installed: bool,
}

impl Plan {
    /// Adds a note, unless it has that one.
    pub(crate) fn note(&mut self, weight: Weight, text: &str) {
        let text = printable(text);
        if !self.notes.contains(&text) {
            self.weights.push((text.clone(), weight));
            self.notes.push(text);
        }
    }

    pub(crate) fn weight(&self, note: &str) -> Weight {
        let found = self.weights.iter().find(|(text, _)| text == note);
        found.map_or(Weight::Usual, |(_, weight)| *weight)
    }

    /// The folders of NVIDIA's wheels that must be on the loader's path, as that variable has them.
    pub(crate) fn loader_path(&self) -> Option<String> {
        let site = &self.site;
        let packages = site.packages_under(site.prefix().unwrap_or("ENVIRONMENT"), self.python);
        let separator = if site.os == Os::Windows { ";" } else { ":" };
        let folder = |name: &String| {
            let end = match site.os {
                Os::Windows if name.starts_with("cu1") => "bin/x86_64",
                Os::Windows => "bin",
                _ => "lib",
            };
            site.join(&packages, &format!("nvidia/{name}/{end}"))
        };
        let folders: Vec<String> = self.recipe.on_path.iter().map(folder).collect();
        (!folders.is_empty()).then(|| folders.join(separator))
    }

    /// Changes every step that installs wheels.
    pub(crate) fn change_installs(&mut self, mut change: impl FnMut(&mut Install)) {
        for step in &mut self.steps {
            *step = step.changed_install(&mut change);
        }
    }

    /// Moves the steps that `moves` picks to another environment, which becomes the plan's.
    pub(crate) fn move_to(&mut self, site: Site, moves: impl Fn(&Action) -> bool) {
        for step in &mut self.steps {
            if let Some(action) = step.action().filter(|action| moves(action)) {
                *step = site.step(action.clone());
            }
        }
        self.new_environment = site.new_environment().cloned();
        self.site = site;
    }

    /// Gives another name to the environment that the plan makes, if it makes one.
    pub(crate) fn rename_environment(&mut self, new: &str) {
        let mut site = self.site.clone();
        if let Location::NewVenv { folder: name, .. } | Location::NewConda { name } =
            &mut site.location
        {
            new.clone_into(name);
            self.move_to(site, |_| true);
        }
    }

    /// The chosen builds, the framework before its companions.
    pub fn packages(&self) -> &[PlannedPackage] {
        &self.packages
    }

    /// The commands, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The steps, quoted for the usual shell of the machine: bash on Linux, PowerShell on Windows.
    pub fn commands(&self) -> Vec<String> {
        let shell = Shell::usual_on(self.site.os);
        self.steps.iter().map(|step| step.command(shell)).collect()
    }

    /// The contents of an environment.yml. A plan for pip or uv gives one with a `pip:` section.
    pub fn to_environment_yml(&self) -> String {
        files::environment_yml(self)
    }

    /// The contents of a requirements.txt.
    ///
    /// # Errors
    /// When the plan installs conda packages.
    pub fn to_requirements(&self) -> Result<String, Error> {
        files::requirements(self)
    }

    /// The contents of a pyproject.toml, with uv's index and sources.
    ///
    /// # Errors
    /// When the plan installs conda packages.
    pub fn to_pyproject(&self) -> Result<String, Error> {
        files::pyproject(self)
    }

    /// The program that the steps install with.
    pub fn installer(&self) -> Installer {
        self.installer
    }

    /// Why this build was chosen, and every assumption and caveat: a sentence or two each.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whether the environment already holds these builds, so that the steps change nothing.
    pub fn is_satisfied(&self) -> bool {
        self.satisfied
    }
}

impl PlannedPackage {
    /// A name for an environment that holds it, such as `torch-2.5.1-cu118`.
    pub(crate) fn environment_name(&self) -> String {
        let variant = self.variant.iter().map(|variant| format!("-{variant}"));
        format!(
            "{}-{}{}",
            self.name,
            self.version,
            variant.collect::<String>()
        )
    }

    /// The name on PyPI, such as `torch`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version, without a `+` part. `*` where conda's solver picks it.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Which build of that version: for torch, `cpu` or `cu` and digits.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }
}
