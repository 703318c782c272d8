//! The toolkit and the C++ compiler that building an extension of torch would use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::System;
use super::libraries::{places, written};
use super::python::paths::{name, real, text, under};
use super::system::{entries, read_small};
use crate::base::platform::Os;
use crate::base::version::{CudaVersion, LibraryVersion};
use crate::machine::toolchain::{Compiler, CompilerKind, Toolkit};
use crate::machine::{Fact, Toolchain};
use crate::system::process::Run;

const PATIENCE: Duration = Duration::from_secs(3);
const USUAL_TOOLKIT: &str = "/usr/local/cuda";
/// Debian's and Ubuntu's nvcc in /usr/bin calls a gcc of its own choosing.
const DEBIAN_GCC: &str = "lib/nvidia-cuda-toolkit/bin/gcc";

/// Unless something `is_to_compile`, the compiler is asked only where there is an nvcc.
pub(super) fn read(system: &System, is_to_compile: bool) -> Toolchain {
    let chosen = choose(system);
    let root = chosen.known().cloned();
    let mut seen: HashSet<PathBuf> = root.iter().map(|root| real(root)).collect();
    let others = places::toolkits(system).into_iter();
    let others = others.filter(|other| nvcc(system, other).is_some() && seen.insert(real(other)));
    Toolchain {
        others: others.map(|other| toolkit(system, &other, None)).collect(),
        compiler: compiler(system, root.as_deref(), is_to_compile),
        toolkit: chosen.map(|root| {
            let banner = nvcc(system, &root).and_then(|nvcc| version_banner(system, &nvcc));
            toolkit(system, &root, banner.as_deref())
        }),
    }
}

/// As `torch.utils.cpp_extension` chooses.
fn choose(system: &System) -> Fact<PathBuf> {
    for variable in ["CUDA_HOME", "CUDA_PATH"] {
        match system.var(variable).map(PathBuf::from) {
            Some(root) if root.is_absolute() => return Fact::found(root, variable),
            Some(_) => return Fact::unknown(format!("{variable} is not a full path")),
            None => {}
        }
    }
    if let Some(root) = system
        .which("nvcc")
        .as_deref()
        .and_then(|nvcc| nvcc.parent()?.parent())
    {
        return Fact::found(root.to_owned(), "nvcc on PATH");
    }
    let (usual, place) = if system.os == Os::Windows {
        (
            places::windows_toolkits(system).into_iter().next(),
            "Program Files",
        )
    } else {
        (
            Some(system.path(USUAL_TOOLKIT)).filter(|root| root.is_dir()),
            USUAL_TOOLKIT,
        )
    };
    match usual {
        Some(root) => Fact::found(root, "the usual folder"),
        None => Fact::absent(["CUDA_HOME", "CUDA_PATH", "nvcc on PATH", place]),
    }
}

fn nvcc(system: &System, root: &Path) -> Option<PathBuf> {
    let program = if system.os == Os::Windows {
        "bin/nvcc.exe"
    } else {
        "bin/nvcc"
    };
    Some(under(root, program)).filter(|path| path.is_file())
}

fn toolkit(system: &System, root: &Path, banner: Option<&str>) -> Toolkit {
    Toolkit {
        path: text(root),
        has_nvcc: nvcc(system, root).is_some(),
        version: banner
            .and_then(release_in)
            .or_else(|| version_in_files(root)),
    }
}

/// `Cuda compilation tools, release 12.4, V12.4.131`.
fn release_in(banner: &str) -> Option<CudaVersion> {
    banner
        .split_once("release ")?
        .1
        .split([',', '\n'])
        .next()?
        .parse()
        .ok()
}

fn version_in_files(root: &Path) -> Option<CudaVersion> {
    let read = |relative| read_small(&under(root, relative));
    let in_json = || {
        let json: serde_json::Value = read("version.json")?.parse().ok()?;
        json["cuda"]["version"].as_str()?.parse().ok()
    };
    let in_header =
        || CudaVersion::from_api(written::defined(&read("include/cuda.h")?, "CUDA_VERSION")?);
    let in_name = || {
        name(&real(root))
            .trim_start_matches("cuda-")
            .trim_start_matches('v')
            .parse()
            .ok()
    };
    in_json().or_else(in_header).or_else(in_name)
}

fn version_banner(system: &System, program: &Path) -> Option<String> {
    let mut command = system.neutral_command(program);
    command.arg("--version").env("LC_ALL", "C");
    let output = Run::new(command, PATIENCE).output().ok()?;
    output.succeeded().then(|| output.stdout_text())
}

fn compiler(system: &System, toolkit: Option<&Path>, is_to_compile: bool) -> Fact<Compiler> {
    if system.os == Os::Windows {
        return msvc(system);
    }
    if !is_to_compile && toolkit.is_none_or(|root| nvcc(system, root).is_none()) {
        return Fact::unknown("there is no nvcc to call one");
    }
    // torch hands CC to nvcc, which otherwise looks beside itself before PATH.
    let named = ["CC", "NVCC_CCBIN"]
        .into_iter()
        .find_map(|variable| Some((system.var(variable)?, variable)));
    let beside = [DEBIAN_GCC, "bin/gcc"].map(|relative| toolkit.map(|root| under(root, relative)));
    let beside = beside.into_iter().flatten().find(|path| path.is_file());
    let (program, source) = match (named, beside) {
        (Some((value, variable)), _) => (program_named(system, value), variable),
        (None, Some(program)) => (Some(program), "beside nvcc"),
        (None, None) => match system.which("gcc") {
            Some(program) => (Some(program), "PATH"),
            None => return Fact::absent(["CC", "gcc on PATH"]),
        },
    };
    let identified =
        program.and_then(|program| identify(&version_banner(system, &program)?, &program));
    identified.map_or_else(
        || Fact::unknown(format!("the compiler ({source}) did not tell its version")),
        |compiler| Fact::found(compiler, source),
    )
}

/// A full path or a bare name, never one that leads from the current folder.
fn program_named(system: &System, value: &str) -> Option<PathBuf> {
    let path = Path::new(value);
    match path.components().count() {
        _ if path.is_absolute() => Some(path.to_owned()),
        1 => system.which(value),
        _ => None,
    }
}

/// From `gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0` or `Ubuntu clang version 14.0.0-1ubuntu1`.
fn identify(banner: &str, program: &Path) -> Option<Compiler> {
    let line = banner.lines().next()?;
    let (kind, rest) = match (line.split_once("clang version "), line.split_once(") ")) {
        (Some((_, rest)), _) => (CompilerKind::Clang, rest),
        (_, Some((name, rest)))
            if name.contains("gcc") || name.contains("g++") || banner.contains("Free Software") =>
        {
            (CompilerKind::Gcc, rest)
        }
        _ => return None,
    };
    Some(Compiler {
        kind,
        version: rest.split([' ', '-']).next()?.parse().ok()?,
        path: text(program),
    })
}

/// Its tools lie in `...\VC\Tools\MSVC\14.38.33130`. Outside a developer prompt, setuptools takes
/// the newest.
fn msvc(system: &System) -> Fact<Compiler> {
    let tools_in = |folder: &Path| {
        let version: LibraryVersion = name(folder).parse().ok()?;
        (name(folder.parent()?) == "MSVC").then(|| Compiler {
            kind: CompilerKind::Msvc,
            version,
            path: text(folder),
        })
    };
    if let Some(program) = system.which("cl") {
        let found = program.ancestors().find_map(tools_in);
        return found.map_or_else(
            || Fact::unknown("cl.exe is not in a folder that tells its version"),
            |compiler| Fact::found(compiler, "PATH"),
        );
    }
    let studios = ["Program Files", "Program Files (x86)"].map(|folder| {
        let parent = system.in_program_files("").with_file_name(folder);
        entries(&parent.join("Microsoft Visual Studio"))
    });
    let editions = studios.iter().flatten().flat_map(|year| entries(year));
    let toolsets = editions.flat_map(|edition| entries(&under(&edition, "VC/Tools/MSVC")));
    let newest = toolsets
        .filter_map(|folder| tools_in(&folder))
        .max_by_key(|found| found.version.clone());
    newest.map_or_else(
        || Fact::absent(["cl.exe on PATH", "Visual Studio in Program Files"]),
        |compiler| Fact::found(compiler, "the newest Visual Studio"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_told_by_their_banners() {
        for (banner, expected) in [
            (
                "gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0",
                Some("gcc 11.4"),
            ),
            (
                "gcc (GCC) 4.8.5 20150623 (Red Hat 4.8.5-44)",
                Some("gcc 4.8"),
            ),
            (
                "cc (Debian 12.2.0-14) 12.2.0\nCopyright (C) 2022 Free Software Foundation",
                Some("gcc 12.2"),
            ),
            ("Ubuntu clang version 14.0.0-1ubuntu1.1", Some("clang 14.0")),
            ("icc (ICC) 2021.10.0 20230609", None),
            ("", None),
        ] {
            let found = identify(banner, Path::new("cc")).map(|found| found.to_string());
            assert_eq!(found.as_deref(), expected, "{banner}");
        }
    }

    #[test]
    fn nvcc_states_its_release() {
        let banner = "Built on Thu_Mar_28\nCuda compilation tools, release 12.4, V12.4.131\n";
        assert_eq!(release_in(banner), Some(CudaVersion::new(12, 4)));
    }
}
