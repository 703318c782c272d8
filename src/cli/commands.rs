//! The flags that every command with a plan has.

use std::path::Path;

use crate::base::error::Result;
use crate::base::platform::Os;
use crate::machine::{Installer, Machine};
use crate::plan::shell::Shell;
use crate::resolve::Request;

#[derive(clap::Args)]
pub(super) struct CommandArgs {
    /// Where PyTorch's wheel index is: URL/cu126/torch/ lists wheels
    #[arg(
        long,
        value_name = "NAME|URL",
        env = "ENVCHECK_MIRROR",
        hide_env_values = true,
        help_heading = "Plan"
    )]
    mirror: Option<String>,
    /// Quote commands for this shell [default: bash for Linux, powershell for Windows]
    #[arg(long, value_enum, help_heading = "Plan")]
    shell: Option<ShellArg>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum ShellArg {
    #[value(alias = "sh", alias = "zsh")]
    Bash,
    #[value(alias = "pwsh")]
    Powershell,
    Cmd,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum InstallerArg {
    Pip,
    Uv,
    Conda,
    Mamba,
    Micromamba,
}

impl CommandArgs {
    /// A request for no package in particular, to be run in the current folder.
    pub(super) fn request(&self, installer: Option<InstallerArg>) -> Result<Request> {
        let mut request = Request::new().in_current_folder();
        if let Some(mirror) = &self.mirror {
            request = request.mirror(mirror)?;
        }
        request.installer = installer.map(|installer| match installer {
            InstallerArg::Pip => Installer::Pip,
            InstallerArg::Uv => Installer::Uv,
            InstallerArg::Conda => Installer::Conda,
            InstallerArg::Mamba => Installer::Mamba,
            InstallerArg::Micromamba => Installer::Micromamba,
        });
        // A new environment must never land on one that is already there.
        let entries = Path::new(".").read_dir().into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        request.venvs_here = names.filter(|name| name.starts_with(".venv")).collect();
        let numbered = (2..100).map(|number| format!(".venv{number}"));
        let mut folders = std::iter::once(".venv".to_owned()).chain(numbered);
        request.venv_folder = folders.find(|folder| !request.venvs_here.contains(folder));
        Ok(request)
    }

    /// The shell that was asked for, or the usual one on the machine.
    pub(super) fn shell(&self, machine: &Machine) -> Shell {
        self.shell_on(machine.host.platform().os)
    }

    pub(super) fn shell_on(&self, os: Os) -> Shell {
        match self.shell {
            Some(ShellArg::Bash) => Shell::Bash,
            Some(ShellArg::Powershell) => Shell::PowerShell,
            Some(ShellArg::Cmd) => Shell::Cmd,
            None => Shell::usual_on(os),
        }
    }
}
