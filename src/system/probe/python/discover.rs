//! Finds every Python on the computer, in the places where tools keep them. None is started.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::choose::programs_on_path;
use super::location::Location;
use super::paths::{name, real, under};
use super::{pyenv, windows};
use crate::system::probe::System;
use crate::system::probe::system::{entries, read_small};

const CONDA_ROOTS: [&str; 9] = [
    "anaconda3",
    "conda",
    "mambaforge",
    "micromamba",
    "miniconda",
    "miniconda3",
    "miniforge3",
    ".conda",
    ".local/share/mamba",
];
/// Under the home folder: virtualenvwrapper's, pipenv's, Poetry's and the customary ones.
const VENV_COLLECTIONS: [&str; 8] = [
    ".virtualenvs",
    ".venvs",
    "venvs",
    "envs",
    "Envs",
    ".local/share/virtualenvs",
    ".cache/pypoetry/virtualenvs",
    "AppData/Local/pypoetry/Cache/virtualenvs",
];
/// Inside a project's folder.
const VENV_NAMES: [&str; 3] = [".venv", "venv", "env"];

/// Reaches `~/projects/app/.venv`.
const SEARCH_DEPTH: usize = 2;
const MOST_ENTRIES: usize = 1000;

/// Each once, ordered by folder. `chosen` is among them, wherever it is.
pub(crate) fn find_all(system: &System, chosen: Option<Location>) -> Vec<Location> {
    let mut tried = HashSet::new();
    let mut folders = conda_folders(system);
    folders.extend(venv_folders(system));
    folders.retain(|folder| folder.is_dir() && tried.insert(real(folder)));
    let in_folders = folders
        .iter()
        .filter_map(|folder| Location::of_folder(system, folder));
    let programs = programs_on_path(system).chain(windows::installed(system));
    let by_program = programs.filter_map(|program| Location::of_interpreter(system, &program));

    let mut seen = HashSet::new();
    // micromamba's root is a conda prefix without a Python.
    let found = in_folders
        .chain(by_program)
        .filter(|found| found.version.is_some() || !found.sites.is_empty());
    let all = chosen.into_iter().chain(found);
    let mut all: Vec<Location> = all.filter(|found| seen.insert(found.identity())).collect();
    all.sort_by(|a, b| (&a.prefix, a.version).cmp(&(&b.prefix, b.version)));
    all
}

fn variable(system: &System, name: &str) -> Option<PathBuf> {
    system.var(name).map(PathBuf::from)
}

fn conda_folders(system: &System) -> Vec<PathBuf> {
    let set = |names: [&str; 2]| {
        names
            .map(|name| variable(system, name))
            .into_iter()
            .flatten()
    };
    let bases = system.home.iter().cloned().chain([system.path("/opt")]);
    let bases = bases.chain(set(["ProgramData", "LOCALAPPDATA"]));
    let usual = bases.flat_map(|base| CONDA_ROOTS.map(|root| under(&base, root)));
    let programs = variable(system, "CONDA_EXE")
        .into_iter()
        .chain(system.which("conda"));
    let mut roots: Vec<PathBuf> = usual.collect();
    roots.extend(programs.filter_map(|program| Some(program.parent()?.parent()?.to_owned())));
    roots.extend(set(["MAMBA_ROOT_PREFIX", "CONDA_PREFIX"]));

    let mut collections: Vec<PathBuf> = roots.iter().map(|root| root.join("envs")).collect();
    collections.extend(system.folders_in("CONDA_ENVS_PATH"));
    collections.extend(system.folders_in("CONDA_ENVS_DIRS"));
    let siblings = variable(system, "CONDA_PREFIX").and_then(|own| Some(own.parent()?.to_owned()));
    collections.extend(siblings.filter(|folder| name(folder) == "envs"));
    let here = system.current_dir.as_ref();
    collections.extend(here.map(|here| under(here, ".pixi/envs")));

    // conda notes here every environment that it makes, wherever that is.
    let register = |home: &PathBuf| read_small(&under(home, ".conda/environments.txt"));
    let register = system.home.as_ref().and_then(register).unwrap_or_default();
    let registered = register.lines().map(|line| PathBuf::from(line.trim()));
    roots.extend(registered.filter(|folder| folder.is_absolute()));
    roots.extend(collections.iter().flat_map(|folder| entries(folder)));
    roots
}

fn venv_folders(system: &System) -> Vec<PathBuf> {
    let customary = system
        .home
        .iter()
        .flat_map(|home| VENV_COLLECTIONS.map(|inside| under(home, inside)));
    let collections = customary
        .chain(variable(system, "WORKON_HOME"))
        .chain(pyenv::version_folders(system));
    let mut folders: Vec<PathBuf> = variable(system, "VIRTUAL_ENV").into_iter().collect();
    folders.extend(collections.flat_map(|folder| entries(&folder)));

    for near in system.current_dir.iter().chain(&system.home) {
        folders.extend(windows::BUNDLED.map(|inside| under(near, inside)));
        collect_environments(near, SEARCH_DEPTH, &mut folders);
    }
    folders
}

fn collect_environments(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) {
    let is_environment = |folder: &PathBuf| {
        let mut markers = ["pyvenv.cfg", "conda-meta"].iter();
        markers.any(|marker| folder.join(marker).exists())
    };
    // Only the top is listed whole, since a folder further down may be a data set.
    let most = if depth == SEARCH_DEPTH {
        usize::MAX
    } else {
        MOST_ENTRIES
    };
    let children = folder.read_dir().into_iter().flatten().take(most).flatten();
    for child in children.filter(|child| child.file_type().is_ok_and(|kind| !kind.is_file())) {
        let child = child.path();
        if is_environment(&child) {
            found.push(child);
        } else if !name(&child).starts_with('.') {
            let usual = VENV_NAMES.map(|name| child.join(name));
            found.extend(usual.into_iter().filter(is_environment));
            if depth > 1 {
                collect_environments(&child, depth - 1, found);
            }
        }
    }
}
