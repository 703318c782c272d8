//! The folders in which NVIDIA's libraries are found.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::catalog::driver_file;
use crate::base::platform::Os;
use crate::binary::{elf, ld_cache};
use crate::machine::LibraryName;
use crate::system::probe::System;
use crate::system::probe::python::Location;
use crate::system::probe::python::paths::{name, open, under};
use crate::system::probe::system::entries;

pub(crate) const WSL_FOLDER: &str = "/usr/lib/wsl/lib";
const WINDOWS_SMI_FOLDER: &str = "NVIDIA Corporation/NVSMI";

/// Where drivers are put that the loader is not always told of.
const DRIVER_FOLDERS: [&str; 8] = [
    WSL_FOLDER,
    "/usr/lib64/nvidia",
    "/usr/lib64-nvidia",
    "/usr/local/nvidia/lib64",
    "/run/opengl-driver/lib",
    "/usr/lib/x86_64-linux-gnu/nvidia/current",
    "/usr/lib/aarch64-linux-gnu/tegra",
    "/usr/lib/aarch64-linux-gnu/nvidia",
];

/// The copies of a driver library that the loader would find, in its order.
pub(crate) fn on_loader_path(system: &System, library: LibraryName) -> Vec<PathBuf> {
    let file = driver_file(library, system.os);
    let mut paths = Vec::new();
    if system.os == Os::Windows {
        paths.extend(windows_driver_folders(system).map(|folder| folder.join(&file)));
    } else {
        let inside = |folder: PathBuf| folder.join(&file);
        paths.extend(system.folders_in("LD_LIBRARY_PATH").into_iter().map(inside));
        paths.extend(cached(system).into_iter().filter(|path| name(path) == file));
        paths.extend(default_folders(system).map(inside));
    }
    paths.retain(|path| is_loadable(path));
    paths
}

/// A libcuda in a folder that drivers use, whether or not the loader looks there.
pub(crate) fn stray_libcuda(system: &System) -> Option<PathBuf> {
    let file = driver_file(LibraryName::Cuda, system.os);
    let paths = DRIVER_FOLDERS.map(|folder| system.path(folder).join(&file));
    paths.into_iter().find(|path| is_loadable(path))
}

/// Every file that may be a library, the environment's first.
pub(super) fn candidates(system: &System, environment: Option<&Location>) -> Vec<PathBuf> {
    let mut folders = environment.map_or_else(Vec::new, Location::library_folders);
    let mut prefixes = system.folders_in("CONDA_PREFIX");
    prefixes.extend(toolkits(system));
    prefixes.extend(system.folders_in("CUDNN_PATH"));
    let inside: &[&str] = if system.os == Os::Windows {
        folders.extend(system.folders_in("PATH"));
        folders.extend(windows_driver_folders(system));
        folders.extend(windows_cudnn_folders(system));
        &["bin", "bin/x64", "Library/bin", "Library/bin/x64"]
    } else {
        folders.extend(system.folders_in("LD_LIBRARY_PATH"));
        folders.extend(DRIVER_FOLDERS.map(|folder| system.path(folder)));
        folders.extend(default_folders(system));
        &["lib64", "lib", "compat"]
    };
    for prefix in prefixes {
        folders.extend(inside.iter().map(|inside| under(&prefix, inside)));
    }
    let mut seen = std::collections::HashSet::new();
    folders.retain(|folder| folder.canonicalize().is_ok_and(|real| seen.insert(real)));
    let mut files: Vec<PathBuf> = folders.iter().flat_map(|folder| entries(folder)).collect();
    files.extend(cached(system));
    files
}

/// The folders that may be CUDA toolkits: those that variables and PATH name, then the usual ones.
pub(crate) fn toolkits(system: &System) -> Vec<PathBuf> {
    let names_one = |name: &&str| {
        let name = name.to_ascii_uppercase();
        name == "CUDA_HOME" || name == "CUDA_PATH" || name.starts_with("CUDA_PATH_V")
    };
    let variables = system.vars().map(|(name, _)| name).filter(names_one);
    let mut roots: Vec<PathBuf> = variables.flat_map(|name| system.folders_in(name)).collect();
    let above_bin = |nvcc: PathBuf| Some(nvcc.parent()?.parent()?.to_owned());
    roots.extend(system.which_all("nvcc").filter_map(above_bin));
    if system.os == Os::Windows {
        roots.extend(windows_toolkits(system));
    } else {
        let all = ["/usr/local", "/opt"].map(|parent| entries(&system.path(parent)));
        let all = all.into_iter().flatten();
        roots.extend(all.filter(|path| name(path).starts_with("cuda")));
    }
    roots
}

pub(crate) fn windows_toolkits(system: &System) -> Vec<PathBuf> {
    entries(&system.in_program_files("NVIDIA GPU Computing Toolkit/CUDA"))
}

pub(crate) fn windows_driver_folders(system: &System) -> [PathBuf; 2] {
    [
        system.system32(),
        system.in_program_files(WINDOWS_SMI_FOLDER),
    ]
}

/// cuDNN's installer makes `v9.1\bin\12.4`, and later ones add `x64`.
fn windows_cudnn_folders(system: &System) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for release in entries(&system.in_program_files("NVIDIA/CUDNN")) {
        let bin = release.join("bin");
        for cuda in entries(&bin) {
            folders.extend([cuda.join("x64"), cuda]);
        }
        folders.push(bin);
    }
    folders
}

fn default_folders(system: &System) -> impl Iterator<Item = PathBuf> {
    let by_processor = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [&by_processor, "/usr/lib64", "/usr/lib"];
    folders.map(|folder| system.path(folder)).into_iter()
}

fn cached(system: &System) -> Vec<PathBuf> {
    let cache = std::fs::read(system.path("/etc/ld.so.cache")).unwrap_or_default();
    let paths = ld_cache::entries(&cache).map(|(_, path)| PathBuf::from(path));
    paths.filter(|path| path.is_absolute()).collect()
}

/// Drivers bring 32-bit copies too, which the loader passes over.
pub(super) fn is_loadable(path: &Path) -> bool {
    open(path).is_some_and(|mut file| {
        let mut head = [0; 5];
        file.read_exact(&mut head).is_err() || !elf::is_32_bit(&head)
    })
}
