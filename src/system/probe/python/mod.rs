//! Finds Python environments and reads what is installed in them.
//!
//! Files answer nearly everything. An interpreter is started only when they do not say where it
//! lives, and it then imports nothing but the standard library.

mod ask;
mod choose;
mod conda;
mod discover;
mod distribution;
mod health;
mod layout;
mod linkage;
mod loading;
mod location;
mod packages;
pub(crate) mod paths;
mod pyenv;
#[cfg(windows)]
mod registry;
mod sites;
#[cfg(test)]
pub(crate) mod standin;
#[cfg(test)]
mod tests;
mod tools;
pub(super) mod torch;
mod windows;

pub(crate) use choose::locate;
pub(crate) use location::Location;

use std::path::{Path, PathBuf};
use std::thread;

use super::System;
use crate::base::error::Result;
use crate::machine::python::OnSysPath;
use crate::machine::{EnvKind, Fact, Installer, PythonEnv};
use paths::text;

/// A login node has many cores, which others need too.
const MOST_THREADS: usize = 4;

/// Reads every Python that can be found, and among them the one that `locate` would choose.
pub(crate) fn read_all(system: &System, named: Option<&Path>) -> Result<Vec<PythonEnv>> {
    let chosen = locate(system, named)?.known().cloned();
    let all = discover::find_all(system, chosen);
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    Ok(thread::scope(|scope| {
        let start = |share| {
            super::start(scope, move || {
                let read = |location| read(system, location, false);
                <[Location]>::iter(share).map(read).collect::<Vec<_>>()
            })
        };
        let shares = all.chunks(all.len().div_ceil(threads).max(1));
        let started: Vec<_> = shares.map(start).collect();
        started.into_iter().flat_map(|wait| wait()).collect()
    }))
}

/// Reads an environment. `for_planning` leaves out the loader's order and the `pip` on PATH.
pub(crate) fn read(system: &System, location: &Location, for_planning: bool) -> PythonEnv {
    let own_sites = location.folders_by(OnSysPath::Environment);
    let mut env = PythonEnv {
        kind: location.kind,
        executable: location.executable.as_deref().map(text),
        prefix: Some(text(&location.prefix)),
        version: location.version,
        chosen_because: location.chosen_because.clone(),
        only_found: location.only_found,
        made_by: match location.kind {
            EnvKind::Conda => Some(conda::made_by(&location.prefix)),
            _ => location.made_by_uv.then_some(Installer::Uv),
        },
        installers: tools::installers(system),
        has_pip: Some(location.has_package("pip")),
        externally_managed: location.externally_managed,
        is_32_bit: location.is_32_bit(),
        lacks_headers: tools::lacks_headers(system, location),
        lacks_c_compiler: tools::lacks_c_compiler(system, location),
        site_folders: own_sites.map(Path::to_owned).collect(),
        lost_interpreter: location.lost_interpreter().as_deref().map(text),
        loading: Fact::unknown("not worked out"),
        ..PythonEnv::default()
    };
    if for_planning {
        read_packages(&mut env, location, true);
        return env;
    }
    let entries = thread::scope(|scope| {
        let entries = super::start(scope, || health::installed(location));
        if let Some(torch) = read_packages(&mut env, location, false) {
            env.loading = loading::replay(system, location, &torch, &env.packages);
        }
        entries()
    });
    let health = health::examine(system, location, &env, entries);
    if let Some(why) = health.unread.first() {
        env.loading = Fact::unknown(why);
        env.packages_complete = false;
    }
    env.health = Some(health);
    // Among all the environments of a computer, only the chosen one has a claim on `pip`.
    if location.chosen_because.is_some() {
        env.other_pip = tools::other_pip(system, location);
    }
    env
}

/// Gives the folder of torch, if that is a CUDA build.
fn read_packages(env: &mut PythonEnv, location: &Location, for_planning: bool) -> Option<PathBuf> {
    let installed = packages::read(location, env.conda_program());
    (env.packages, env.packages_complete) = (installed.packages, installed.complete);
    linkage::read_all(
        &mut env.packages,
        installed.cuda_torch.as_deref(),
        for_planning,
    );
    installed.cuda_torch
}
