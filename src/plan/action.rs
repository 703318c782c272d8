//! What a step does, whichever environment and installer it is for.

use std::collections::BTreeSet;
use std::fmt;

use super::Step;
use crate::base::version::{CudaVersion, PackageVersion, PythonVersion};
use crate::matrix::TORCH;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Action {
    /// A command that is the same for every environment.
    Run(Box<Step>),
    CreateVenv {
        python: PythonVersion,
        with_pip: bool,
    },
    EnsurePip,
    /// Makes a new conda environment with these packages, or adds them to the existing one.
    Conda(CondaInstall),
    /// It leaves whatever depends on them in place. Selectors hold no files.
    CondaRemove {
        names: Vec<String>,
        only_selectors: bool,
    },
    Uninstall(Vec<String>),
    Install(Install),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct CondaInstall {
    pub channels: Vec<String>,
    /// The user's own channels are left out.
    pub only_these_channels: bool,
    pub specs: Vec<String>,
    pub other_release: Option<OtherRelease>,
    /// The package that `specs` write again, although conda has it on record.
    pub reinstall: Option<String>,
    /// The value for `CONDA_OVERRIDE_CUDA`, when the solver would see no driver.
    pub override_cuda: Option<CudaVersion>,
    /// Make the environment without asking, which would silently replace one of the same name.
    pub creates_unasked: bool,
    pub only_downloads: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Install {
    pub requirements: Vec<String>,
    pub other_release: Option<OtherRelease>,
    /// The installed torch, pinned so that the installer cannot replace it to suit the others.
    pub keeps_torch: Option<PackageVersion>,
    /// Arguments for pip that pass through as they are, such as a project's own.
    pub arguments: Vec<String>,
    pub sources: Vec<WheelSource>,
    /// The packages that must never be built from source.
    pub only_wheels: Vec<String>,
    pub without_dependencies: bool,
    /// The packages whose installed copy would pass for the one that is wanted.
    pub reinstall: Vec<String>,
    /// One of those has no list of its files, and so pip would refuse to remove it.
    pub lacks_file_list: bool,
    /// It installs a project's other dependencies, and leaves the plan's own packages as they are.
    pub completes: bool,
    /// Fetch into this folder, and leave the environment alone.
    pub download_to: Option<String>,
    /// uv compares all indexes, as pip does. It would otherwise take whatever PyTorch's index has
    /// from there, and its copies of common packages are old.
    pub merges_indexes: bool,
    /// The value for uv's `--torch-backend`, to overrule the user's own.
    pub torch_backend: Option<String>,
    pub compiles: Option<Box<super::compile::Compile>>,
    /// Variables for the command. An empty value removes one.
    pub variables: Vec<(String, String)>,
    /// Variables that `env` removes first, where a shell would pass on an empty one.
    pub unset: Vec<&'static str>,
}

/// Any release of a package, but those that did not fit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct OtherRelease {
    pub name: String,
    pub excluded: BTreeSet<PackageVersion>,
}

impl fmt::Display for OtherRelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clauses = Vec::from_iter(self.excluded.iter().map(|one| format!("!={one}")));
        write!(f, "{}{}", self.name, clauses.join(","))
    }
}

/// Where an installer looks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum WheelSource {
    /// An index in place of PyPI.
    Index(String),
    ExtraIndex(String),
    /// A page or a folder of wheels.
    Links(String),
    NoIndex,
}

impl Action {
    /// Whether it asks for the very torch that was installed when it was made.
    pub(crate) fn pins_installed_torch(&self) -> bool {
        match self {
            Self::Install(install) => {
                install.keeps_torch.is_some() || install.reinstall.iter().any(|name| name == TORCH)
            }
            Self::Conda(install) => install.reinstall.as_deref() == Some(TORCH),
            _ => false,
        }
    }
}

impl Install {
    /// Writes the files of one package again, and leaves what it requires alone.
    pub(crate) fn again(name: &str, requirement: String) -> Self {
        Self {
            requirements: vec![requirement],
            without_dependencies: true,
            reinstall: vec![name.to_owned()],
            ..Self::default()
        }
    }

    pub(crate) fn of(requirements: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            requirements: Vec::from_iter(requirements.into_iter().map(|one| one.to_string())),
            ..Self::default()
        }
    }

    /// Whether it says what to use in place of PyPI.
    pub(crate) fn names_index(&self) -> bool {
        let is_main = |source| matches!(source, &WheelSource::Index(_) | &WheelSource::NoIndex);
        let mut options = self
            .arguments
            .iter()
            .filter_map(|word| word.split('=').next());
        self.sources.iter().any(is_main)
            || options.any(|option| ["--index-url", "--no-index"].contains(&option))
    }
}

impl CondaInstall {
    pub(crate) fn again(name: &str, spec: &str) -> Self {
        Self {
            reinstall: Some(name.to_owned()),
            ..Self::of([spec])
        }
    }

    pub(crate) fn of(specs: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            specs: Vec::from_iter(specs.into_iter().map(|one| one.to_string())),
            ..Self::default()
        }
    }
}

impl WheelSource {
    pub(crate) fn url(&self) -> Option<&str> {
        match self {
            Self::Index(url) | Self::ExtraIndex(url) | Self::Links(url) => Some(url),
            Self::NoIndex => None,
        }
    }

    pub(crate) fn arguments(&self, for_uv: bool) -> impl Iterator<Item = &str> {
        let option = match self {
            // uv's --index-url would lose to the user's UV_DEFAULT_INDEX.
            Self::Index(_) if for_uv => "--default-index",
            Self::Index(_) => "--index-url",
            Self::ExtraIndex(_) => "--extra-index-url",
            Self::Links(_) => "--find-links",
            Self::NoIndex => "--no-index",
        };
        [option].into_iter().chain(self.url())
    }
}
