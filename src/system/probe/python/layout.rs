//! Where an installation keeps its interpreter and its packages, and the version that this shows.

use std::path::{Path, PathBuf};

use super::paths::{name, open, under};
use crate::base::platform::Os;
use crate::base::version::PythonVersion;
use crate::binary::pe;
use crate::system::probe::libraries::written::defined;
use crate::system::probe::system::{entries, read_small};

/// Told from the files, so that a Windows environment can be read from Linux, as under WSL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Posix,
    Windows,
}

impl Layout {
    pub(super) fn of(prefix: &Path, os: Os) -> Self {
        let has = |relative| under(prefix, relative).symlink_metadata().is_ok();
        if has("python.exe") || has("Scripts/python.exe") {
            Self::Windows
        } else if !versions_in_lib(prefix).is_empty() {
            Self::Posix
        } else if has("Lib/site-packages") || (os == Os::Windows && !has("bin/python")) {
            Self::Windows
        } else {
            Self::Posix
        }
    }

    /// Whichever of the two is this layout's.
    pub(super) fn pick<T>(self, posix: T, windows: T) -> T {
        if self == Self::Posix { posix } else { windows }
    }

    /// The interpreter, even if it is a link that leads nowhere.
    pub(super) fn interpreter(self, prefix: &Path) -> Option<PathBuf> {
        let usual = match self {
            Self::Posix => ["bin/python", "bin/python3"],
            Self::Windows => ["python.exe", "Scripts/python.exe"],
        };
        let usual = usual.into_iter().map(|relative| under(prefix, relative));
        let versioned = versions_in_lib(prefix).into_iter();
        let versioned = versioned.map(|version| under(prefix, &format!("bin/python{version}")));
        usual
            .chain(versioned)
            .find(|path| path.symlink_metadata().is_ok())
    }

    /// Where the standard library may be.
    pub(super) fn libraries(self, prefix: &Path, version: Option<PythonVersion>) -> Vec<PathBuf> {
        match (self, version.map(PythonVersion::series)) {
            (Self::Windows, _) => vec![prefix.join("Lib")],
            (Self::Posix, Some(series)) => ["lib", "lib64"]
                .map(|lib| under(prefix, &format!("{lib}/python{series}")))
                .into(),
            (Self::Posix, None) => Vec::new(),
        }
    }

    pub(super) fn site_packages(
        self,
        prefix: &Path,
        version: Option<PythonVersion>,
    ) -> Vec<PathBuf> {
        let libraries = self.libraries(prefix, version).into_iter();
        libraries.map(|own| own.join("site-packages")).collect()
    }

    /// The version of the one Python that an installation holds, or of its newest.
    pub(super) fn version(self, prefix: &Path) -> Option<PythonVersion> {
        match self {
            Self::Posix => versions_in_lib(prefix).into_iter().next(),
            Self::Windows => {
                let dlls = entries(prefix);
                let dlls = dlls
                    .iter()
                    .filter_map(|path| name(path).strip_suffix(".dll"));
                dlls.filter_map(version_in_name)
                    .filter(|version| !version.free_threaded)
                    .max()
            }
        }
    }

    /// The version that the environment's records state, unless its folders are all another's.
    pub(super) fn confirmed(
        self,
        prefix: &Path,
        stated: Option<PythonVersion>,
    ) -> Option<PythonVersion> {
        let present = versions_in_lib(prefix);
        let is_present = |stated: &PythonVersion| {
            let same =
                |other: &PythonVersion| (other.major, other.minor) == (stated.major, stated.minor);
            self == Self::Windows || present.is_empty() || present.iter().any(same)
        };
        stated.filter(is_present).or_else(|| self.version(prefix))
    }

    /// Adds the patch number, where the headers or `python.exe` have it.
    pub(super) fn with_patch(self, prefix: &Path, version: PythonVersion) -> PythonVersion {
        let abi = if version.minor < 8 { "m" } else { "" };
        let own = format!("include/python{}{abi}", version.series());
        let from_header = || {
            let header = under(prefix, self.pick(&own, "include")).join("patchlevel.h");
            defined(&read_small(&header)?, "PY_MICRO_VERSION")
        };
        let from_program = || {
            let resource = pe::read(open(&prefix.join("python.exe"))?)?.version?;
            resource
                .product_version?
                .parse::<PythonVersion>()
                .ok()?
                .patch
        };
        let patch = version.patch.or_else(from_header).or_else(from_program);
        PythonVersion { patch, ..version }
    }
}

/// Newest first. conda adds a link `python3.1` to `python3.10`, and upgrades leave empty folders.
pub(super) fn versions_in_lib(prefix: &Path) -> Vec<PythonVersion> {
    let folders = ["lib", "lib64"]
        .into_iter()
        .flat_map(|lib| entries(&prefix.join(lib)));
    let mut found: Vec<(bool, PythonVersion)> = folders
        .filter_map(|folder| {
            let version = version_in_name(name(&folder)).filter(|_| !folder.is_symlink())?;
            Some((folder.join("os.py").exists(), version))
        })
        .collect();
    found.sort_by(|a, b| b.cmp(a));
    found.into_iter().map(|(_, version)| version).collect()
}

/// Reads `python3.11`, `python3.13t`, `python3.7m` and Windows' `python311`.
pub(super) fn version_in_name(name: &str) -> Option<PythonVersion> {
    let number = name.strip_prefix("python")?.trim_end_matches('m');
    if number.contains('.') {
        return number.parse().ok();
    }
    let (major, minor) = number.split_at_checked(1)?;
    format!("{major}.{minor}").parse().ok()
}
