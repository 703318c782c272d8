//! `sys.path`, as `site.py` would build it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::layout::Layout;
use super::location::Location;
use super::paths::{name, real, tidy, under};
use super::windows;
use crate::machine::EnvKind;
use crate::machine::python::OnSysPath;
use crate::system::probe::System;
use crate::system::probe::system::{entries, read_small};

#[derive(Debug, Clone)]
pub(super) struct Site {
    pub folder: PathBuf,
    pub place: OnSysPath,
}

/// Folders that exist, each once.
#[derive(Default)]
struct SysPath {
    sites: Vec<Site>,
    seen: HashSet<PathBuf>,
}

pub(super) fn of_venv(system: &System, venv: &Location, inherits: bool) -> Vec<Site> {
    let mut path = SysPath::from_variable(system);
    path.add_sites(
        venv.layout.site_packages(&venv.prefix, venv.version),
        OnSysPath::Environment,
    );
    if inherits {
        path.add_sites(user_site(system, venv), OnSysPath::UserSite);
        if let Some(base) = &venv.base {
            path.add_sites(global_sites(system, base, venv), OnSysPath::Base);
        }
    }
    path.sites
}

pub(super) fn of_installation(system: &System, python: &Location) -> Vec<Site> {
    if python.kind == EnvKind::Embedded {
        return of_embedded(python);
    }
    let global = global_sites(system, &python.prefix, python);
    in_usual_order(system, user_site(system, python), global)
}

pub(super) fn in_usual_order(
    system: &System,
    user: Option<PathBuf>,
    global: Vec<PathBuf>,
) -> Vec<Site> {
    let mut path = SysPath::from_variable(system);
    path.add_sites(user.filter(|_| uses_user_site(system)), OnSysPath::UserSite);
    path.add_sites(global, OnSysPath::Environment);
    path.sites
}

/// A `._pth` file replaces `sys.path`, and PYTHONPATH is ignored. Portable bundles also turn the
/// user's site off, with `-s`.
fn of_embedded(python: &Location) -> Vec<Site> {
    let listing = windows::embedded_path_file(&python.prefix).and_then(|file| read_small(&file));
    let listing = listing.unwrap_or_default();
    let mut path = SysPath::default();
    for folder in listed_folders(&python.prefix, &listing) {
        path.add(folder, OnSysPath::Environment);
    }
    if listing.lines().any(|line| line.trim() == "import site") {
        path.add_sites(
            python.layout.site_packages(&python.prefix, None),
            OnSysPath::Environment,
        );
    }
    path.sites
}

fn uses_user_site(system: &System) -> bool {
    matches!(system.var("PYTHONNOUSERSITE"), None | Some("0"))
}

fn user_site(system: &System, python: &Location) -> Option<PathBuf> {
    let series = python.version.filter(|_| uses_user_site(system))?.series();
    let chosen = system.var("PYTHONUSERBASE").map(PathBuf::from);
    Some(match python.layout {
        Layout::Posix => {
            let base = chosen.or_else(|| Some(system.home.as_ref()?.join(".local")))?;
            under(&base, &format!("lib/python{series}/site-packages"))
        }
        Layout::Windows => {
            let base = chosen.or_else(|| Some(Path::new(system.var("APPDATA")?).join("Python")))?;
            let number = series.to_string().replace('.', "");
            let bits = if python.is_32_bit() { "-32" } else { "" };
            under(&base, &format!("Python{number}{bits}/site-packages"))
        }
    })
}

/// A distribution's Python in `/usr` keeps what pip installs apart, under `/usr/local`.
fn global_sites(system: &System, prefix: &Path, python: &Location) -> Vec<PathBuf> {
    let usual = python.layout.site_packages(prefix, python.version);
    let of_distribution =
        python.layout == Layout::Posix && real(prefix) == real(&system.path("/usr"));
    let Some(version) = python.version.filter(|_| of_distribution) else {
        return usual;
    };
    let series = version.series();
    let debian = [
        format!("local/lib/python{series}/dist-packages"),
        format!("lib/python{}/dist-packages", series.major),
        format!("lib/python{series}/dist-packages"),
    ]
    .map(|relative| under(prefix, &relative));
    if debian.iter().any(|folder| folder.is_dir()) {
        return debian.into();
    }
    let local = prefix.join("local");
    if under(&local, &format!("lib/python{series}/os.py")).exists() {
        return usual;
    }
    [python.layout.site_packages(&local, python.version), usual].concat()
}

impl SysPath {
    fn from_variable(system: &System) -> Self {
        let mut path = Self::default();
        let listed = system
            .var_os("PYTHONPATH")
            .filter(|value| !value.is_empty());
        for entry in listed.into_iter().flat_map(std::env::split_paths) {
            let current = system.current_dir.as_deref().unwrap_or(Path::new(""));
            path.add(tidy(&current.join(entry)), OnSysPath::PythonPath);
        }
        path
    }

    fn add(&mut self, folder: PathBuf, place: OnSysPath) {
        if folder.is_dir() && self.seen.insert(real(&folder)) {
            self.sites.push(Site { folder, place });
        }
    }

    /// Adds each folder, then those that its `.pth` files name.
    fn add_sites(&mut self, folders: impl IntoIterator<Item = PathBuf>, place: OnSysPath) {
        for folder in folders {
            // PYTHONPATH may name the environment's own folder, which is then no stranger.
            let target = real(&folder);
            let named = self
                .sites
                .iter_mut()
                .filter(|site| site.place == OnSysPath::PythonPath);
            for site in named.filter(|site| real(&site.folder) == target) {
                site.place = place;
            }
            self.add(folder.clone(), place);
            let files = entries(&folder);
            let files = files.iter().filter(|file| name(file).ends_with(".pth"));
            for listing in files.filter_map(|file| read_small(file)) {
                for named in listed_folders(&folder, &listing) {
                    self.add(named, OnSysPath::PathFile);
                }
            }
        }
    }
}

fn listed_folders(base: &Path, listing: &str) -> Vec<PathBuf> {
    let lines = listing
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim);
    let is_path =
        |line: &&str| !(line.is_empty() || line.starts_with('#') || line.starts_with("import "));
    let folder = |line: &str| match Path::new(line) {
        absolute if absolute.is_absolute() => absolute.to_owned(),
        _ => tidy(&under(base, line)),
    };
    lines.filter(is_path).map(folder).collect()
}
