//! The installers that the user can run, and what there is for compiling a C module.

use std::path::{Path, PathBuf};

use super::choose::programs_on_path;
use super::location::Location;
use super::paths::{head, name, real, text};
use super::{conda, pyenv};
use crate::base::platform::Os;
use crate::machine::Installer;
use crate::machine::python::OtherPip;
use crate::system::probe::System;

/// conda and mamba are often shell functions, which leave a variable that names the program.
pub(super) fn installers(system: &System) -> Vec<Installer> {
    let variables = ["CONDA_EXE", "MAMBA_EXE"]
        .into_iter()
        .filter_map(|name| system.var(name));
    let functions: Vec<Installer> = variables.filter_map(conda::tool_named).collect();
    let all = [
        Installer::Uv,
        Installer::Conda,
        Installer::Mamba,
        Installer::Micromamba,
    ];
    let runs =
        |tool: &Installer| functions.contains(tool) || system.which(&tool.to_string()).is_some();
    all.into_iter().filter(runs).collect()
}

/// The `pip` command, where it installs into another environment than the one that `python` runs
/// or that is active.
pub(super) fn other_pip(system: &System, location: &Location) -> Option<OtherPip> {
    let own = location.identity();
    let is_active = |variable| {
        system
            .var(variable)
            .is_some_and(|prefix| real(Path::new(prefix)) == own.0)
    };
    let is_on_path = || {
        let python = Location::of_interpreter(system, &programs_on_path(system).next()?)?;
        Some(python.identity() == own)
    };
    let is_current = is_active("VIRTUAL_ENV") || is_active("CONDA_PREFIX") || is_on_path()?;
    let pip = system.which("pip").filter(|_| is_current)?;
    let owner = Location::of_interpreter(system, &interpreter_of(system, &pip)?)?;
    (owner.identity() != own).then(|| OtherPip {
        path: text(&pip),
        prefix: text(&owner.prefix),
        has_torch: owner.has_package("torch"),
    })
}

fn interpreter_of(system: &System, pip: &Path) -> Option<PathBuf> {
    if let Some(target) = pyenv::shim_target(system, pip) {
        return Some(target);
    }
    if system.os == Os::Windows {
        let beside = pip
            .ancestors()
            .skip(1)
            .take(2)
            .map(|folder| folder.join("python.exe"));
        return beside.into_iter().find(|program| program.is_file());
    }
    // A path that is long or has spaces is on the second line, after `#!/bin/sh`.
    let script = String::from_utf8_lossy(&head(pip, 1024)).into_owned();
    let mut lines = script.strip_prefix("#!")?.lines();
    let program = match lines.next()?.trim() {
        "/bin/sh" => {
            let command = lines.next()?.strip_prefix("'''exec' ")?;
            command.split(" \"$0\"").next()?.trim_matches(['"', '\''])
        }
        line => line.split_whitespace().next()?,
    };
    Some(PathBuf::from(program)).filter(|program| name(program).starts_with("python"))
}

/// Only where the installation itself is there, and no variable leads the compiler to other headers.
pub(super) fn lacks_headers(system: &System, location: &Location) -> bool {
    if system.os != Os::Linux {
        return false;
    }
    let base = location.base.as_ref().unwrap_or(&location.prefix);
    let mut libraries = location
        .layout
        .libraries(base, location.version)
        .into_iter();
    let Some(library) = libraries.find(|folder| folder.join("os.py").exists()) else {
        return false;
    };
    // A base of `/` has its library through the link /lib, and its headers under /usr.
    let library = real(&library);
    let prefixes = library
        .ancestors()
        .nth(2)
        .into_iter()
        .chain([base.as_path()]);
    let own = prefixes.flat_map(|prefix| {
        ["", "m", "d"].map(|abi| {
            prefix
                .join("include")
                .join(format!("{}{abi}", name(&library)))
        })
    });
    let named = ["CPATH", "C_INCLUDE_PATH"].map(|variable| system.folders_in(variable));
    let is_absent = |folder: PathBuf| matches!(folder.join("Python.h").try_exists(), Ok(false));
    own.chain(named.concat()).all(is_absent)
}

/// As Triton looks for one. Activating a conda environment would add its own.
pub(super) fn lacks_c_compiler(system: &System, location: &Location) -> bool {
    let is_there = |program: &str| {
        system.which(program).is_some() || location.prefix.join("bin").join(program).exists()
    };
    let activated = format!("{}-conda-linux-gnu-cc", std::env::consts::ARCH);
    system.os == Os::Linux
        && system.var("CC").is_none()
        && !["gcc", "clang", &activated].into_iter().any(is_there)
}
