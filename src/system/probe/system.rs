//! The one way by which the root folder, the home folder and the variables reach probe code.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::platform::Os;
use crate::system::shortage;

const SMALL_FILE_LIMIT: u64 = 16 << 20;

/// The computer as probe code sees it. Tests make one in a temporary folder.
///
/// Only well-known places such as `/proc` go through [`Self::path`]. A path from a variable or
/// from a file is used as it is.
#[derive(Debug, Clone)]
pub(crate) struct System {
    /// Decides the layouts looked for, so that Windows' can be tested anywhere.
    pub os: Os,
    pub home: Option<PathBuf>,
    pub current_dir: Option<PathBuf>,
    /// None for the real computer. `ENVCHECK_ROOT` gives the command's own tests another.
    root: Option<PathBuf>,
    variables: BTreeMap<OsString, OsString>,
}

impl System {
    pub(crate) fn real() -> Self {
        let os = match std::env::consts::OS {
            "linux" => Os::Linux,
            "windows" => Os::Windows,
            _ => Os::Other,
        };
        let root = std::env::var_os("ENVCHECK_ROOT").map(PathBuf::from);
        Self {
            os,
            home: dirs::home_dir(),
            current_dir: std::env::current_dir().ok(),
            root: root.filter(|root| root.is_absolute()),
            variables: std::env::vars_os().collect(),
        }
    }

    /// A computer with no variables whose files are under `root`, with `home/user` as its home
    /// and `here` as its current folder.
    #[cfg(test)]
    pub(crate) fn fake(os: Os, root: &Path) -> Self {
        Self {
            os,
            home: Some(root.join("home").join("user")),
            current_dir: Some(root.join("here")),
            root: Some(root.to_owned()),
            variables: BTreeMap::new(),
        }
    }

    #[cfg(test)]
    pub(crate) fn with_var(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    /// Writes a file at a well-known place, with its folders.
    #[cfg(test)]
    pub(crate) fn write(&self, place: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        assert!(!self.is_real());
        let path = self.path(place);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// False in tests, where system calls such as the registry's would describe another computer.
    pub(crate) fn is_real(&self) -> bool {
        self.root.is_none()
    }

    /// Where a well-known place such as `/usr/local` is.
    pub(crate) fn path(&self, place: &str) -> PathBuf {
        match &self.root {
            Some(root) => root.join(place.split('/').collect::<PathBuf>()),
            None => PathBuf::from(place),
        }
    }

    /// Windows' own folder of DLLs. No variable decides it, since drivers are loaded from it.
    pub(crate) fn system32(&self) -> PathBuf {
        #[cfg(windows)]
        if let Some(folder) = super::windows::system_folder().filter(|_| self.is_real()) {
            return folder;
        }
        self.path("/Windows/System32")
    }

    /// The folder at `relative` in Windows' `Program Files`.
    pub(crate) fn in_program_files(&self, relative: &str) -> PathBuf {
        let system32 = self.system32();
        let beside_windows = system32.parent().unwrap_or(&system32);
        let named = self.var("ProgramFiles").map(PathBuf::from);
        let named = named.filter(|folder| folder.is_absolute() && self.is_real());
        let mut folder = named.unwrap_or_else(|| beside_windows.with_file_name("Program Files"));
        folder.extend(relative.split('/'));
        folder
    }

    /// The text of a small file at a well-known place.
    pub(crate) fn read(&self, place: &str) -> Option<String> {
        read_small(&self.path(place))
    }

    /// A variable, even if it is empty. Names ignore case on Windows.
    pub(crate) fn var_os(&self, name: &str) -> Option<&OsStr> {
        let exact = self.variables.get(OsStr::new(name));
        let any_case = || {
            let mut all = self.variables.iter().filter(|_| self.os == Os::Windows);
            Some(all.find(|(key, _)| key.eq_ignore_ascii_case(name))?.1)
        };
        exact.or_else(any_case).map(OsString::as_os_str)
    }

    /// A variable that is set, not empty, and Unicode.
    pub(crate) fn var(&self, name: &str) -> Option<&str> {
        let value = self.var_os(name)?.to_str()?;
        (!value.is_empty()).then_some(value)
    }

    /// Every variable whose name is Unicode.
    pub(crate) fn vars(&self) -> impl Iterator<Item = (&str, &OsStr)> {
        let all = self.variables.iter();
        all.filter_map(|(name, value)| Some((name.to_str()?, value.as_os_str())))
    }

    /// The folders of a list such as `PATH`. Empty and relative entries are left out, as they
    /// would let a file that merely lies in the current folder be run.
    pub(crate) fn folders_in(&self, variable: &str) -> Vec<PathBuf> {
        let entries = self
            .var_os(variable)
            .into_iter()
            .flat_map(std::env::split_paths);
        entries.filter(|folder| folder.is_absolute()).collect()
    }

    /// The full path of the first program of that name on `PATH`.
    pub(crate) fn which(&self, program: &str) -> Option<PathBuf> {
        self.which_all(program).next()
    }

    /// Every program of that name on `PATH`, in order. Give the name without `.exe`.
    pub(crate) fn which_all(&self, program: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let name = if self.os == Os::Windows && !cfg!(windows) {
            format!("{program}.exe")
        } else {
            program.to_owned()
        };
        let folders = std::env::join_paths(self.folders_in("PATH")).ok();
        let folders = folders.filter(|folders| !folders.is_empty());
        which::which_in_global(name, folders).into_iter().flatten()
    }

    /// A command with this computer's variables, less the entries of `LD_LIBRARY_PATH` that would
    /// load libraries from the current folder.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        if !self.is_real() {
            command.env_clear().envs(&self.variables);
        }
        match std::env::join_paths(self.folders_in("LD_LIBRARY_PATH")) {
            Ok(folders) if !folders.is_empty() => command.env("LD_LIBRARY_PATH", folders),
            _ => command.env_remove("LD_LIBRARY_PATH"),
        };
        command
    }

    /// As [`Self::command`], started in a folder that only an administrator can write to, so that
    /// nothing it loads or runs by a relative name comes from the user's current one.
    pub(crate) fn neutral_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.command(program);
        #[cfg(unix)]
        command.current_dir("/");
        #[cfg(windows)]
        if let Some(folder) = super::windows::system_folder() {
            command.current_dir(folder);
        }
        command
    }
}

/// The text of a regular file. A pipe or a device in its place is not opened, as that could block.
pub(crate) fn read_small(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(|found| found.is_file())?.len();
    let mut bytes = Vec::with_capacity(usize::try_from(size.min(SMALL_FILE_LIMIT)).ok()?);
    let mut file = File::open(path)
        .inspect_err(shortage::note)
        .ok()?
        .take(SMALL_FILE_LIMIT);
    file.read_to_end(&mut bytes).ok()?;
    Some(
        String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()),
    )
}

/// What a folder holds, in order. Nothing if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder)
        .inspect_err(shortage::note)
        .into_iter()
        .flatten();
    let mut paths: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    // Comparing paths part by part gives the same order here, slowly.
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ignore_case_only_on_windows() {
        let with_path = |os| System::fake(os, Path::new("x")).with_var("Path", "a");
        assert_eq!(with_path(Os::Windows).var("PATH"), Some("a"));
        assert_eq!(with_path(Os::Linux).var("PATH"), None);
    }

    #[test]
    fn the_current_folder_is_never_searched() {
        let absolute = std::env::temp_dir();
        let list = [
            "".as_ref(),
            ".".as_ref(),
            absolute.as_path(),
            "lib".as_ref(),
        ];
        let system = System::fake(Os::Linux, &absolute)
            .with_var("LD_LIBRARY_PATH", std::env::join_paths(list).unwrap());
        let command = system.command("x");
        let given: Vec<_> = command.get_envs().map(|(_, value)| value).collect();
        assert_eq!(given, [Some(absolute.as_os_str())]);
    }
}
