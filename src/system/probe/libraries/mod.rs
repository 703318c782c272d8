//! Finds every copy of NVIDIA's libraries, and reads their versions.

pub(super) mod catalog;
pub(super) mod places;
mod trust;
pub(super) mod written;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::foreign::{Caller, Question, Reading};
use super::python::Location;
use super::python::paths::{name, real, text};
use super::{System, start};
use crate::base::platform::Os;
use crate::machine::{Library, LibraryName};

/// Each cuBLAS takes 150 MB while it is loaded.
const MOST_AT_ONCE: usize = 6;

pub(super) fn read(
    system: &System,
    environment: Option<&Location>,
    caller: &Caller<'_>,
    load_drivers: bool,
) -> Vec<Library> {
    let copies = find(system, environment);
    let trust = trust::Trust::new(system, environment);
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let (name, path) = copies.get(index)?;
            let may_load = (load_drivers || !name.is_of_driver()) && trust.allows(path);
            let reading = may_load.then(|| caller.ask(Question::Version(*name), path));
            Some((index, describe(*name, path, reading.flatten().as_ref())))
        });
        taken.collect::<Vec<_>>()
    };
    let mut read: Vec<_> = thread::scope(|scope| {
        let workers = 0..MOST_AT_ONCE.min(copies.len());
        let workers: Vec<_> = workers.map(|_| start(scope, work)).collect();
        workers.into_iter().flat_map(|wait| wait()).collect()
    });
    read.sort_by_key(|(index, _)| *index);
    read.into_iter().map(|(_, library)| library).collect()
}

/// Each file once, under the first of its names.
fn find(system: &System, environment: Option<&Location>) -> Vec<(LibraryName, PathBuf)> {
    let may_hold_driver = |path: &Path| {
        let folders = || places::windows_driver_folders(system);
        system.os != Os::Windows || folders().iter().any(|folder| path.starts_with(folder))
    };
    let mut seen = HashSet::new();
    let files = places::candidates(system, environment).into_iter();
    files
        .filter_map(|path| Some((catalog::identify(name(&path), system.os)?, path)))
        .filter(|(name, path)| !name.is_of_driver() || may_hold_driver(path))
        .filter(|(_, path)| places::is_loadable(path) && seen.insert(real(path)))
        .collect()
}

/// What the library said if it was asked, and otherwise what its files say.
pub(super) fn describe(name: LibraryName, path: &Path, reading: Option<&Reading>) -> Library {
    let mut library = Library::new(name, text(path));
    let version = match name {
        LibraryName::Cuda => {
            library.driver = written::driver(path);
            reading.and_then(|it| Some((it.cuda?.into(), "cuDriverGetVersion".to_owned())))
        }
        LibraryName::Nvml => {
            let told = reading.and_then(|it| it.own_driver.clone().or(it.running_driver.clone()));
            library.driver = told.or_else(|| written::driver(path));
            None
        }
        _ => {
            let in_files = || written::version(name, path).map(|(it, source)| (it, source.into()));
            reading.and_then(|it| it.version.clone()).or_else(in_files)
        }
    };
    (library.version, library.source) = version.unzip();
    library.problem = reading.and_then(|reading| Some(reading.fault.as_ref()?.to_string()));
    library
}

/// One list, in which the driver's libraries that are in use come first and only once.
pub(super) fn together(mut in_use: Vec<Library>, mut copies: Vec<Library>) -> Vec<Library> {
    let file = |library: &Library| real(Path::new(&library.path));
    let taken: Vec<PathBuf> = in_use.iter().map(file).collect();
    copies.retain(|copy| !copy.name.is_of_driver() || !taken.contains(&file(copy)));
    in_use.extend(copies);
    in_use.sort_by_key(|library| library.name);
    in_use
}
