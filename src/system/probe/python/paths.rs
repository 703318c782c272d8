//! Small helpers for paths and files.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use crate::system::probe::System;
use crate::system::shortage;

pub(crate) fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The last part, or nothing if it is not Unicode.
pub(crate) fn name(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

/// `base` and the parts of `relative`, joined by this system's own separator.
pub(crate) fn under(base: &Path, relative: &str) -> PathBuf {
    let mut path = base.to_owned();
    path.extend(relative.split(['/', '\\']).filter(|part| !part.is_empty()));
    path
}

/// Only a regular file, since opening a pipe would block.
pub(crate) fn open(path: &Path) -> Option<File> {
    path.is_file()
        .then(|| File::open(path).inspect_err(shortage::note).ok())?
}

/// Gives the length of a file by its path under `folder`. The folder is looked up only once, as an
/// environment has tens of thousands of files.
#[cfg(target_os = "linux")]
pub(super) fn lengths_under(folder: &Path) -> impl Fn(&str) -> io::Result<u64> {
    use rustix::fs::{AtFlags, Mode, OFlags, open, statat};
    let held = open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
    move |file| match &held {
        Ok(held) => Ok(statat(held, file, AtFlags::empty())?
            .st_size
            .cast_unsigned()),
        Err(_) => Ok(folder.join(file).metadata()?.len()),
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn lengths_under(folder: &Path) -> impl Fn(&str) -> io::Result<u64> {
    move |file| Ok(folder.join(file).metadata()?.len())
}

/// The first bytes of a file.
pub(super) fn head(path: &Path, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let read = open(path).and_then(|file| file.take(most).read_to_end(&mut bytes).ok());
    read.map(|_| bytes).unwrap_or_default()
}

/// With links resolved, and without the `\\?\` that Windows adds and its programs dislike.
pub(crate) fn real(path: &Path) -> PathBuf {
    let Ok(real) = path.canonicalize() else {
        return path.to_owned();
    };
    match real.to_str().and_then(|real| real.strip_prefix(r"\\?\")) {
        Some(share) if share.starts_with(r"UNC\") => path.to_owned(),
        Some(plain) => plain.into(),
        None => real,
    }
}

/// Without `.` and `..`, where that leads to the same file. Links stay, as a venv depends on them.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if tidy.is_symlink() => {
                tidy = real(&tidy);
                tidy.pop();
            }
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            Component::CurDir => {}
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Says so, if this user may not read the file or list the folder.
pub(super) fn denial(path: &Path) -> Option<String> {
    let attempt = path.metadata().and_then(|found| match found {
        _ if found.is_dir() => path
            .read_dir()
            .and_then(|_| path.join(".").metadata())
            .map(drop),
        _ if found.is_file() => File::open(path).map(drop),
        _ => Ok(()),
    });
    let is_denied = attempt.is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied);
    is_denied.then(|| format!("cannot read {}: permission denied", path.display()))
}

/// conda and mamba are often shell functions, which leave their program's path in a variable.
pub(crate) fn shell_function<'a>(system: &'a System, program: &str) -> Option<&'a Path> {
    let variables = ["CONDA_EXE", "MAMBA_EXE"].into_iter();
    let mut paths = variables.filter_map(|name| system.var_os(name).map(Path::new));
    paths.find(|path| path.file_stem().is_some_and(|stem| stem == program))
}

/// PATH with these folders first.
pub(crate) fn path_after(first: impl IntoIterator<Item = PathBuf>) -> Option<OsString> {
    let rest = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(first.into_iter().chain(std::env::split_paths(&rest))).ok()
}
