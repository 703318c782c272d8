//! An environment, and the one place where an action in it becomes a command.

use std::sync::Arc;

use super::{Action, CondaInstall, Effect, Install, Step};
use crate::base::platform::Os;
use crate::base::version::{CudaVersion, PythonVersion};
use crate::machine::snapshot::is_redacted;
use crate::machine::{Installer, PythonEnv};

/// An environment, and the programs that change it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Site {
    pub location: Location,
    /// Wheels are installed by uv, and otherwise by pip.
    pub uses_uv: bool,
    /// The program, where uv is not on PATH.
    pub own_uv: Option<String>,
    pub conda: Installer,
    pub os: Os,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Location {
    /// An unknown interpreter or prefix means whichever is active when the command is run.
    Existing {
        python: Option<String>,
        prefix: Option<String>,
    },
    /// `base` is the interpreter that makes it, where one is known.
    NewVenv {
        folder: String,
        base: Option<String>,
    },
    NewConda {
        name: String,
    },
}

impl Site {
    /// An environment that exists, for a command outside any plan.
    pub(crate) fn of(env: &PythonEnv, uses_uv: bool) -> Self {
        let usable = |path: &Option<String>| path.clone().filter(|path| !is_redacted(path));
        Self {
            location: Location::Existing {
                python: usable(&env.executable),
                prefix: usable(&env.prefix),
            },
            uses_uv,
            own_uv: None,
            conda: env.conda_program(),
            os: Os::Other,
        }
    }

    pub(crate) fn step(&self, action: Action) -> Step {
        let is_new = matches!(self.location, Location::NewConda { .. });
        let (step, effect) = match &action {
            Action::Run(step) => return Step::clone(step),
            Action::CreateVenv { python, with_pip } => {
                (self.create_venv(*python, *with_pip), Effect::Prepare)
            }
            Action::EnsurePip => (
                Step::new([&self.interpreter(), "-m", "ensurepip"]),
                Effect::Prepare,
            ),
            Action::Conda(install) => (
                self.conda_install(install),
                if is_new {
                    Effect::Prepare
                } else {
                    Effect::Install
                },
            ),
            Action::CondaRemove {
                names,
                only_selectors,
            } => (
                Step::new(
                    [
                        self.conda_command(&["remove", "--yes", "--force"]),
                        names.clone(),
                    ]
                    .concat(),
                ),
                if *only_selectors {
                    Effect::Prepare
                } else {
                    Effect::Remove
                },
            ),
            Action::Uninstall(names) => {
                let yes = (!self.uses_uv).then(|| "--yes".to_owned());
                (
                    Step::new(
                        self.pip("uninstall")
                            .into_iter()
                            .chain(yes)
                            .chain(names.clone()),
                    ),
                    Effect::Remove,
                )
            }
            Action::Install(install) => (
                self.install(install),
                if install.completes {
                    Effect::Complete
                } else {
                    Effect::Install
                },
            ),
        };
        Step {
            effect,
            origin: Some(Arc::new((self.clone(), action))),
            ..step
        }
    }

    /// A venv's folder, or a conda environment's name.
    pub(crate) fn new_environment(&self) -> Option<&String> {
        match &self.location {
            Location::Existing { .. } => None,
            Location::NewVenv { folder: name, .. } | Location::NewConda { name } => Some(name),
        }
    }

    /// The command that enters the new environment.
    pub(crate) fn activation(&self) -> Option<String> {
        Some(match &self.location {
            Location::Existing { .. } => return None,
            Location::NewVenv { folder, .. } if self.os == Os::Windows => {
                format!(".\\{folder}\\Scripts\\activate")
            }
            Location::NewVenv { folder, .. } => format!("source {folder}/bin/activate"),
            Location::NewConda { name } => format!("{} activate {name}", self.conda),
        })
    }

    pub(super) fn interpreter(&self) -> String {
        match &self.location {
            Location::Existing {
                python: Some(python),
                ..
            } => python.clone(),
            Location::NewVenv { folder, .. } if self.os == Os::Windows => {
                format!(".\\{folder}\\Scripts\\python.exe")
            }
            Location::NewVenv { folder, .. } => format!("{folder}/bin/python"),
            Location::Existing { python: None, .. } | Location::NewConda { .. } => "python".into(),
        }
    }

    fn uv(&self) -> &str {
        self.own_uv.as_deref().unwrap_or("uv")
    }

    /// The environment's folder, where it is known.
    pub(super) fn prefix(&self) -> Option<&str> {
        match &self.location {
            Location::Existing { prefix, .. } => prefix.as_deref(),
            Location::NewVenv { folder, .. } => Some(folder),
            Location::NewConda { .. } => None,
        }
    }

    pub(super) fn packages_under(&self, prefix: &str, python: PythonVersion) -> String {
        match self.os {
            Os::Windows => self.join(prefix, "Lib/site-packages"),
            _ => format!("{prefix}/lib/python{}/site-packages", python.series()),
        }
    }

    /// `inside` is written with slashes.
    pub(super) fn join(&self, folder: &str, inside: &str) -> String {
        match self.os {
            Os::Windows => format!("{folder}\\{}", inside.replace('/', "\\")),
            _ => format!("{folder}/{inside}"),
        }
    }

    fn create_venv(&self, python: PythonVersion, with_pip: bool) -> Step {
        let series = python.series().to_string();
        let (folder, base) = match &self.location {
            Location::NewVenv { folder, base } => (folder.as_str(), base.as_ref()),
            _ => (".venv", None),
        };
        let maker = match base {
            _ if self.uses_uv => {
                return Step::new([
                    self.uv(),
                    "venv",
                    "--python",
                    base.unwrap_or(&series),
                    folder,
                ]);
            }
            Some(base) => vec![base.clone()],
            None if self.os == Os::Windows => vec!["py".to_owned(), format!("-{series}")],
            None => vec![format!("python{series}")],
        };
        let arguments = ["-m", "venv"]
            .into_iter()
            .chain((!with_pip).then_some("--without-pip"));
        Step::new(
            maker
                .iter()
                .map(String::as_str)
                .chain(arguments)
                .chain([folder]),
        )
    }

    fn conda_command(&self, arguments: &[&str]) -> Vec<String> {
        let place = match &self.location {
            Location::Existing {
                prefix: Some(prefix),
                ..
            } => vec!["--prefix", prefix],
            Location::NewConda { name } => vec!["--name", name],
            _ => Vec::new(),
        };
        let words = arguments.iter().chain(&place).map(ToString::to_string);
        [self.conda.to_string()].into_iter().chain(words).collect()
    }

    fn conda_install(&self, install: &CondaInstall) -> Step {
        let mut argv = match self.location {
            Location::NewConda { .. } => self.conda_command(&["create"]),
            _ => self.conda_command(&["install", "--yes"]),
        };
        argv.extend(install.reinstall.iter().map(|_| "--force-reinstall".into()));
        argv.extend(
            install
                .only_these_channels
                .then(|| "--override-channels".into()),
        );
        argv.extend(
            install
                .channels
                .iter()
                .flat_map(|channel| ["-c".into(), channel.clone()]),
        );
        argv.extend(install.specs.iter().cloned());
        argv.extend(install.other_release.iter().map(ToString::to_string));
        argv.extend(install.creates_unasked.then(|| "--yes".into()));
        argv.extend(install.only_downloads.then(|| "--download-only".into()));
        let with_cuda =
            |step: Step, cuda: &CudaVersion| step.with_env("CONDA_OVERRIDE_CUDA", cuda.to_string());
        install
            .override_cuda
            .iter()
            .fold(Step::new(argv), with_cuda)
    }

    fn pip(&self, verb: &str) -> Vec<String> {
        let python = self.interpreter();
        let words = match self.location {
            Location::Existing { python: None, .. } | Location::NewConda { .. } if self.uses_uv => {
                vec![self.uv(), "pip", verb]
            }
            _ if self.uses_uv => vec![self.uv(), "pip", verb, "--python", &python],
            _ => vec![&python, "-m", "pip", verb],
        };
        let inside = matches!(self.location, Location::NewConda { .. })
            .then(|| self.conda_command(&["run"]));
        inside
            .into_iter()
            .flatten()
            .chain(words.into_iter().map(String::from))
            .collect()
    }

    fn install(&self, install: &Install) -> Step {
        let (uses_uv, folder) = (self.uses_uv, install.download_to.as_deref());
        let is_download = folder.is_some() && !uses_uv;
        let other = install.other_release.as_ref().map(ToString::to_string);
        let torch = install.keeps_torch.as_ref();
        let torch = torch.map(|version| format!("torch=={version}"));
        let mut words: Vec<&str> = Vec::new();
        if let Some(compile) = &install.compiles {
            words.extend([
                "--no-build-isolation",
                if uses_uv {
                    "--no-cache"
                } else {
                    "--no-cache-dir"
                },
            ]);
            words.extend(compile.name.iter().flat_map(|name| ["--no-binary", name]));
            let force = [
                "--config-settings=--build-option=build_ext",
                "--config-settings=--build-option=--force",
            ];
            words.extend(force.into_iter().filter(|_| compile.is_forced));
        }
        if install.without_dependencies {
            let force = if uses_uv {
                "--reinstall"
            } else if install.lacks_file_list {
                "--ignore-installed"
            } else {
                "--force-reinstall"
            };
            words.extend((!install.reinstall.is_empty() && !is_download).then_some(force));
            words.push("--no-deps");
        }
        words.extend(
            install
                .requirements
                .iter()
                .chain(&other)
                .chain(&torch)
                .chain(&install.arguments)
                .map(String::as_str),
        );
        words.extend(
            install
                .sources
                .iter()
                .flat_map(|source| source.arguments(uses_uv)),
        );
        words.extend(
            install
                .only_wheels
                .iter()
                .flat_map(|name| ["--only-binary", name]),
        );
        if uses_uv && !install.without_dependencies {
            words.extend(
                install
                    .reinstall
                    .iter()
                    .flat_map(|name| ["--reinstall-package", name]),
            );
        }
        if uses_uv && install.merges_indexes {
            words.extend(["--index-strategy", "unsafe-best-match"]);
        }
        let backend = install.torch_backend.iter().filter(|_| uses_uv);
        words.extend(backend.flat_map(|name| ["--torch-backend", name]));
        match folder {
            // uv has no download command, but installing elsewhere fills its cache.
            Some(folder) if uses_uv => words.extend(["--target", folder]),
            Some(folder) => words.extend(["--prefer-binary", "--dest", folder]),
            None => {}
        }
        let command = self.pip(if is_download { "download" } else { "install" });
        let unset = install.unset.iter().flat_map(|name| ["env", "-u", name]);
        let argv = unset.chain(command.iter().map(String::as_str)).chain(words);
        let with = |step: Step, (name, value): &(String, String)| step.with_env(name, value);
        let mut step = install.variables.iter().fold(Step::new(argv), with);
        if let Some(compile) = &install.compiles {
            let is_relative =
                |path: &str| path.starts_with('.') || !path.contains(['/', '\\', ':']);
            let full = |path: &str| match compile.here.as_ref().filter(|_| is_relative(path)) {
                Some(here) => self.join(
                    here,
                    path.strip_prefix("./")
                        .or(path.strip_prefix(".\\"))
                        .unwrap_or(path),
                ),
                None => path.to_owned(),
            };
            step = compile
                .paths
                .iter()
                .fold(step, |step, (name, path)| step.with_env(name, full(path)));
            // ninja is there, and torch compiles one file at a time without it. uv does this itself.
            let programs = if self.os == Os::Windows {
                "Scripts"
            } else {
                "bin"
            };
            step.first_on_path = self
                .prefix()
                .filter(|_| !uses_uv)
                .map(|prefix| full(&self.join(prefix, programs)));
            step.here.clone_from(&compile.here);
        }
        step
    }
}
