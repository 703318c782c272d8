//! The programs, rights and memory with which an environment could be set up here.

use super::System;
use super::python::paths::{real, shell_function};
use crate::base::platform::Os;
use crate::base::version::PythonVersion;
use crate::machine::Means;

const PROGRAMS: [&str; 8] = [
    "uv",
    "conda",
    "mamba",
    "micromamba",
    "curl",
    "wget",
    "apt-get",
    "py",
];
const PYTHON_MINORS: std::ops::RangeInclusive<u8> = 6..=20;

pub(super) fn read(system: &System) -> Means {
    // Under WSL2, Windows' folders are on PATH, and are slow to search.
    let folders = system.folders_in("PATH");
    let folders = || folders.iter().filter(|folder| !folder.starts_with("/mnt"));
    let suffix = if system.os == Os::Windows { ".exe" } else { "" };
    let find = |name: &str| {
        folders()
            .map(|folder| folder.join(format!("{name}{suffix}")))
            .find(|path| path.is_file())
    };
    let found = PROGRAMS
        .into_iter()
        .filter(|name| shell_function(system, name).is_some() || find(name).is_some());
    let mut means = Means {
        is_root: user_id(system) == Some(0),
        programs: found.map(String::from).collect(),
        processors: std::thread::available_parallelism()
            .ok()
            .filter(|_| system.is_real())
            .map(|count| count.get() as u64),
        memory_gib: memory(system).map(|bytes| bytes >> 30),
        ..Means::default()
    };
    for minor in PYTHON_MINORS {
        let name = format!("python3.{minor}");
        let Some(path) = find(&name).map(|path| real(&path)) else {
            continue;
        };
        let library = path
            .ancestors()
            .nth(2)
            .map(|prefix| prefix.join("lib").join(&name));
        if library.is_some_and(|own| {
            own.join("os.py").exists() && !own.join("ensurepip/__main__.py").exists()
        }) {
            means
                .without_ensurepip
                .push(PythonVersion::new(3, minor.into()));
        }
        means.programs.push(name);
    }
    means
}

pub(super) fn user_id(system: &System) -> Option<u64> {
    field(&system.read("/proc/self/status")?, "Uid:")
}

/// The first number after `name` in one of the kernel's tables.
fn field(table: &str, name: &str) -> Option<u64> {
    let line = table.lines().find_map(|line| line.strip_prefix(name))?;
    line.split_whitespace().next()?.parse().ok()
}

/// In bytes, within a container's limit.
fn memory(system: &System) -> Option<u64> {
    #[cfg(windows)]
    if system.is_real() {
        return super::windows::memory();
    }
    let total = field(&system.read("/proc/meminfo")?, "MemTotal:")?.saturating_mul(1024);
    let limits = [
        "/sys/fs/cgroup/memory.max",
        "/sys/fs/cgroup/memory/memory.limit_in_bytes",
    ];
    let limits = limits
        .into_iter()
        .filter_map(|file| field(&system.read(file)?, ""));
    limits.chain([total]).min()
}
