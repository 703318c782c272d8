//! Chooses the Python to judge.

use std::path::{Path, PathBuf};

use super::location::Location;
use super::paths::{denial, name, text, tidy, under};
use super::{ask, windows};
use crate::base::error::{Error, Result};
use crate::base::platform::Os;
use crate::machine::Fact;
use crate::system::probe::System;

/// The Python that `named` is, or else the one that the user most likely means.
///
/// # Errors
/// When `named` or `ENVCHECK_PYTHON` is no Python.
pub(crate) fn locate(system: &System, named: Option<&Path>) -> Result<Fact<Location>> {
    let found = match (named, system.var("ENVCHECK_PYTHON")) {
        (Some(path), _) => Some(of_name(system, path)?.because("as asked")),
        (None, Some(path)) => {
            let found =
                of_name(system, Path::new(path)).map_err(|error| error.at("ENVCHECK_PYTHON"))?;
            Some(found.because("named by ENVCHECK_PYTHON"))
        }
        (None, None) => by_default(system),
    };
    if let Some(location) = found {
        if let Some(why) = location.why_unusable() {
            return Ok(Fact::unknown(why));
        }
        let source = text(&location.prefix);
        return Ok(Fact::found(location, source));
    }
    let mut looked = vec!["VIRTUAL_ENV", "CONDA_PREFIX", ".venv", "PATH"];
    if system.os == Os::Windows {
        looked.extend(["the registry", "the py launcher"]);
    }
    Ok(match programs_on_path(system).next() {
        Some(silent) => Fact::unknown(format!("{} does not answer as a Python", silent.display())),
        None => Fact::absent(looked),
    })
}

fn of_name(system: &System, given: &Path) -> Result<Location> {
    const HINT: &str = "give an interpreter, or the folder of a venv or a conda environment; \
                        `envcheck check --all-envs` lists those that it finds";

    let here = tidy(
        &system
            .current_dir
            .as_deref()
            .unwrap_or(Path::new(""))
            .join(given),
    );
    // As in a shell, a bare name means the program on PATH before a file that lies here.
    let is_command = given.components().count() == 1 && given.is_relative() && !here.is_dir();
    let on_path = is_command.then(|| system.which(name(given).trim_end_matches(".exe")));
    let exists = here.symlink_metadata().is_ok() && !given.as_os_str().is_empty();
    let denial = denial(&here);
    let path = on_path.flatten().or(exists.then_some(here));
    let refuse = |why: &str| match &denial {
        Some(denial) => Error::new(denial),
        None => Error::new(format!("{} {why}", given.display())).with_hint(HINT),
    };
    let path = path.ok_or_else(|| refuse("does not exist"))?;
    if path.is_dir() {
        let above = path
            .parent()
            .filter(|_| matches!(name(&path), "bin" | "Scripts"));
        let inside = path.join(".venv");
        let mut folders = [Some(&*path), above, Some(&inside)].into_iter().flatten();
        let found = folders.find_map(|folder| Location::of_folder(system, folder));
        return found.ok_or_else(|| refuse("holds no Python environment"));
    }
    let program = windows::past_store_alias(&path)
        .ok_or_else(|| refuse("only opens the Microsoft Store, which has installed no Python"))?;
    let by_its_packages = || {
        let is_python = name(&program).starts_with("python");
        let prefix = program.parent().filter(|_| is_python)?.parent()?;
        Location::of_packages(system, prefix, Some(program.clone()))
    };
    let found = of_program(system, &program).or_else(by_its_packages);
    found.ok_or_else(|| refuse("is not a Python interpreter"))
}

fn of_program(system: &System, program: &Path) -> Option<Location> {
    Location::of_interpreter(system, program).or_else(|| ask::interpreter(system, program))
}

fn by_default(system: &System) -> Option<Location> {
    let nearby = |relative| {
        let mut found =
            Location::of_folder(system, &under(system.current_dir.as_ref()?, relative))?;
        found.only_found = place_on_path(system, found.executable.as_deref()).is_none();
        Some(found)
    };
    let on_path = || programs_on_path(system).find_map(|program| of_program(system, &program));
    let bundled = || windows::BUNDLED.into_iter().find_map(nearby);
    let registered = || {
        let launcher = || system.which("py").filter(|_| system.os == Os::Windows);
        let mut programs = windows::installed(system).into_iter();
        let found = programs.find_map(|program| Location::of_interpreter(system, &program));
        found.or_else(|| ask::interpreter(system, &launcher()?))
    };
    active(system)
        .or_else(|| Some(nearby(".venv")?.because("the .venv in this folder")))
        .or_else(|| Some(bundled()?.because("bundled in this folder")))
        .or_else(|| Some(on_path()?.because("first on PATH")))
        .or_else(|| Some(registered()?.because("the newest installed; none is on PATH")))
}

/// With a venv and a conda environment both active, the one activated last is first on PATH.
fn active(system: &System) -> Option<Location> {
    let variables = [
        ("VIRTUAL_ENV", "the active venv"),
        ("CONDA_PREFIX", "the active conda environment"),
    ];
    let found = variables.into_iter().filter_map(|(variable, reason)| {
        let location = Location::of_folder(system, Path::new(system.var(variable)?))?;
        Some(location.because(reason))
    });
    found.min_by_key(|found| {
        place_on_path(system, found.executable.as_deref()).unwrap_or(usize::MAX)
    })
}

/// How many of PATH's folders come before that of the program.
fn place_on_path(system: &System, program: Option<&Path>) -> Option<usize> {
    let folder = program?.parent()?;
    system.folders_in("PATH").iter().position(|it| it == folder)
}

/// `python3` and `python` in the order of PATH's folders, since `python` may be Python 2.
pub(super) fn programs_on_path(system: &System) -> impl Iterator<Item = PathBuf> + use<> {
    let names = match system.os {
        Os::Windows => ["python", "python3"],
        _ => ["python3", "python"],
    };
    let mut programs: Vec<PathBuf> = names
        .iter()
        .flat_map(|name| system.which_all(name))
        .collect();
    programs.sort_by_cached_key(|program| place_on_path(system, Some(program)));
    programs
        .into_iter()
        .filter_map(|program| windows::past_store_alias(&program))
}
