//! A Python environment and what is installed in it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Fact;
use crate::base::requirement::Requirement;
use crate::base::version::{
    CudaVersion, GpuCode, LibraryVersion, PackageVersion, PythonVersion, VersionSpecifiers,
};
use crate::machine::loading::Loading;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PythonEnv {
    pub kind: EnvKind,
    pub executable: Option<String>,
    pub prefix: Option<String>,
    pub version: Option<PythonVersion>,
    /// Why this environment was judged: `the active conda environment`, `first on PATH`.
    pub chosen_because: Option<String>,
    /// The user did not point to it, and a cloned repository may have brought it. It is read as
    /// files: nothing in it is loaded or run without the user's consent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_found: bool,
    /// uv for a venv that uv made; conda, mamba or micromamba for a conda environment.
    pub made_by: Option<Installer>,
    /// The installers other than pip that can be run on this machine.
    pub installers: Vec<Installer>,
    pub has_pip: Option<bool>,
    /// PEP 668: the system forbids installing into it.
    pub externally_managed: bool,
    pub is_32_bit: bool,
    /// It is known to have no `Python.h`. This and the next are looked for only on Linux.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_headers: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lacks_c_compiler: bool,
    /// The packages that bear on the GPU, in the order in which `import` would find them.
    pub packages: Vec<Package>,
    /// Whether a package that is not listed is known not to be installed.
    pub packages_complete: bool,
    /// Where the interpreter's link leads, when nothing is there any more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_interpreter: Option<String>,
    /// The `pip` on PATH, when `python` is this environment's and `pip` is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_pip: Option<OtherPip>,
    /// What the loader would do for this environment's torch.
    pub loading: Fact<Loading>,
    /// None where the packages were not examined, as for a plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<super::health::Health>,
    /// The folders that an installer writes to. Known only of this computer.
    #[serde(skip)]
    pub site_folders: Vec<std::path::PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct OtherPip {
    pub path: String,
    /// The environment that it installs into.
    pub prefix: String,
    pub has_torch: bool,
}

impl PythonEnv {
    pub(crate) fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// The conda-like program that made the environment, or another where that one cannot be run.
    pub(crate) fn conda_program(&self) -> Installer {
        let maker = self.made_by.filter(|maker| maker.is_conda());
        let mut runnable = self.installers.iter().copied();
        maker
            .filter(|maker| self.installers.contains(maker))
            .or(runnable.find(|tool| tool.is_conda()))
            .or(maker)
            .unwrap_or(Installer::Conda)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EnvKind {
    Venv,
    Conda,
    /// An interpreter that is in no environment.
    System,
    /// The embeddable Python of a portable Windows bundle.
    Embedded,
    /// An empty environment that does not exist yet.
    New,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Package {
    /// Normalised as by PEP 503. conda's `pytorch` is `torch`.
    pub name: String,
    /// As its metadata has it, which is what pip compares: `2.5.1` from PyPI, `2.5.1+cu124` from
    /// PyTorch's index.
    pub version: PackageVersion,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub installer: Option<Installer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conda: Option<CondaOrigin>,
    /// The CUDA that it was built with. Absent for a build without CUDA.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub cuda: Fact<CudaVersion>,
    /// Set for a build that has no CUDA and yet is no CPU build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_gpu: Option<OtherGpu>,
    /// The GPU architectures compiled in.
    #[serde(default, skip_serializing_if = "is_unset")]
    pub code: Fact<GpuCode>,
    /// The cuDNN that it was built with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cudnn: Option<LibraryVersion>,
    /// Those of its `Requires-Dist` lines that name a package which bears on the GPU.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    #[serde(default)]
    pub place: OnSysPath,
    /// The folder on `sys.path` that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The version that conda still records, where pip or uv has written over conda's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overwrote_conda: Option<PackageVersion>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
    /// Whether torch's main library asks for an executable stack, where it could be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub executable_stack: Option<bool>,
    /// Whether a conda build of torch leaves `iJIT_NotifyEvent` to MKL, where that could be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs_mkl_ijit: Option<bool>,
    /// How a compiled extension links to torch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub linkage: Option<super::Linkage>,
}

fn is_unset<T: PartialEq>(fact: &Fact<T>) -> bool {
    *fact == Fact::default()
}

/// How a package's files differ from its installer's record of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Damage {
    FilesGone,
    /// NVIDIA's wheels for two CUDA majors write to the same paths.
    Overwritten,
    #[serde(other)]
    Other,
}

/// Why a folder is on `sys.path`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnSysPath {
    PythonPath,
    UserSite,
    /// A `.pth` file names it, as for an editable install.
    PathFile,
    /// The Python that a venv with system site packages was made from.
    Base,
    #[default]
    #[serde(other)]
    Environment,
}

/// Another maker's GPU platform.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OtherGpu {
    Rocm,
    Xpu,
}

impl fmt::Display for OtherGpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rocm => "AMD GPUs (ROCm)",
            Self::Xpu => "Intel GPUs (XPU)",
        })
    }
}

impl Package {
    pub(crate) fn new(name: &str, version: PackageVersion) -> Self {
        Self {
            name: crate::base::text::package_key(name),
            version,
            installer: None,
            conda: None,
            cuda: Fact::default(),
            code: Fact::default(),
            cudnn: None,
            requires: Vec::new(),
            other_gpu: None,
            place: OnSysPath::default(),
            folder: None,
            overwrote_conda: None,
            damage: None,
            executable_stack: None,
            needs_mkl_ijit: None,
            linkage: None,
        }
    }

    /// The version without its `+` part, and without the build number that conda-forge adds as
    /// `.post303`.
    pub(crate) fn release(&self) -> PackageVersion {
        let release = self.version.clone().without_local();
        match self.conda {
            Some(_) => release.with_post(None),
            None => release,
        }
    }

    pub(crate) fn requirements(&self) -> impl Iterator<Item = Requirement> {
        self.requires.iter().filter_map(|line| line.parse().ok())
    }

    /// The versions of `name` that it accepts, if it bounds them whatever the extras and platform.
    pub(crate) fn requirement_on(&self, name: &str) -> Option<VersionSpecifiers> {
        let always = self
            .requirements()
            .filter(|one| one.marker.is_none() && one.name == name);
        always
            .map(|one| one.spec().versions)
            .find(|range| !range.is_empty())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CondaOrigin {
    /// The channel's name, such as `conda-forge` or `pytorch`; never a URL.
    pub channel: String,
    pub build: String,
}

/// A program that installs packages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the program of that name")]
pub enum Installer {
    Pip,
    Uv,
    Conda,
    Mamba,
    Micromamba,
}

impl Installer {
    pub(crate) fn is_conda(self) -> bool {
        matches!(self, Self::Conda | Self::Mamba | Self::Micromamba)
    }
}

impl fmt::Display for Installer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pip => "pip",
            Self::Uv => "uv",
            Self::Conda => "conda",
            Self::Mamba => "mamba",
            Self::Micromamba => "micromamba",
        })
    }
}
