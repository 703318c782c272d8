//! The one record of a build: of any package, a wheel or conda's, published or installed.

use std::fmt;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::Requirements;
use crate::base::name::PackageName;
use crate::base::platform::{Os, Platform};
use crate::base::spec::Spec;
use crate::base::variant::Variant;
use crate::base::version::{
    Capability, CudaVersion, GlibcVersion, GpuCode, LibraryVersion, PackageVersion, PythonVersion,
    Pythons, VersionSpecifiers, first_parts, pinned,
};

pub(crate) const TORCH: &str = "torch";

/// Where a build comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Channel {
    /// PyPI, PyTorch's index, or a package's own page.
    Wheel,
    CondaForge,
    #[serde(rename = "pytorch")]
    CondaPytorch,
}

/// One version and variant of a package, for one platform.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Build {
    /// The name to install it by: `cupy-cuda12x`.
    pub package: PackageName,
    /// Without a `+` part.
    pub version: PackageVersion,
    pub variant: Variant,
    pub channel: Channel,
    pub platform: Platform,
    /// The CUDA that it was built with.
    pub cuda: Option<CudaVersion>,
    /// At its own [`Source`]. Empty if the build is only on PyPI.
    pub pythons: Pythons,
    /// Empty unless this very build is PyPI's file.
    pub pypi_pythons: Pythons,
    /// The file on PyTorch's index has no `+variant`, so a pin must have none either.
    pub bare_on_index: bool,
    /// `None` for a CPU build, and where it is not recorded.
    pub code: Option<GpuCode>,
    /// The one that it brings, or else the oldest that will do.
    pub cudnn: Option<LibraryVersion>,
    /// The oldest that it runs on.
    pub glibc: Option<GlibcVersion>,
    /// Those of its requirements that bear on the GPU or that another package can contradict.
    pub requires: Requirements,
    /// What it needs of torch, if it needs torch.
    pub tie: Option<Tie>,
    /// It was seen, and is not only expected from build scripts.
    pub known_to_exist: bool,
    pub code_confirmed: bool,
    /// An installer takes it only when it is pinned.
    pub yanked: bool,
    /// It describes what an environment holds, and not what can be fetched.
    pub installed: bool,
    pub details: Arc<Details>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tie {
    /// The releases of torch that it works with.
    pub accepts: VersionSpecifiers,
    pub cuda: CudaMatch,
    /// It needs a torch that has the C++11 ABI, or one that has not.
    pub cxx11: Option<bool>,
    /// The release of torch beside which it was built, for a companion.
    pub built_with: Option<PackageVersion>,
}

/// What a package requires of torch's CUDA version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CudaMatch {
    /// Nothing: it works beside a torch without CUDA too.
    Universal,
    /// That both have CUDA, or neither.
    Any,
    Major,
    Minor,
}

/// What many builds of a package have in common. docs/matrix.md describes the fields.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub source: Source,
    /// An index that takes the place of PyTorch's.
    pub index: Option<String>,
    /// The template of its version's `+` part.
    pub local: Option<String>,
    /// Who built it, if not the package's own makers.
    pub third_party: Option<String>,
    /// It runs on whichever GPU and driver torch does.
    pub follows_torch: bool,
    /// The oldest GPU that its makers support.
    pub lowest: Option<Capability>,
    /// The package that holds the GPU code, where that is not the one that is asked for.
    pub plugin: Option<String>,
    pub libraries: Libraries,
    pub extra: String,
    /// The specs of conda-forge's CUDA and cuDNN for it, where it brings none.
    pub conda: Vec<String>,
    /// What it needs, and its metadata does not say.
    pub adds: Requirements,
    /// It can exclude one patch release of a Python.
    pub requires_python: Option<VersionSpecifiers>,
    /// `requires` was worked out from other builds, and not read.
    pub requires_inferred: bool,
    /// GPUs on which it is reported to fail, although its code should serve them.
    pub fails_on: Vec<Capability>,
    /// GPUs on which it is not known to work, for all its code.
    pub doubtful_on: Vec<Capability>,
    /// A known fault and the way round it. Other releases are preferred.
    pub flaw: Option<String>,
    /// What a program must do to reach the GPU.
    pub usage: Option<String>,
}

/// Where a build's files are. The URLs are templates.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Source {
    Pypi,
    /// The folder of its variant on PyTorch's index.
    #[default]
    Pytorch,
    /// A page that links to its wheels.
    Page(String),
    File(String),
}

/// How a build gets CUDA and cuDNN.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Libraries {
    /// It holds them, requires them, or uses torch's.
    #[default]
    Own,
    /// The plan adds NVIDIA's wheels, whose folders the user must put on the loader's path.
    OnPath,
    /// The user installs them.
    System,
    /// Its extra brings NVIDIA's wheels.
    Extra,
    /// Its extra cannot be installed, so a plan names those wheels.
    Listed,
    /// As `Extra`, and beside another framework as `Listed`.
    ExtraWhenAlone,
}

impl Build {
    /// A build of which only the name is known.
    pub(crate) fn blank(
        package: &str,
        version: &PackageVersion,
        variant: Variant,
        channel: Channel,
        platform: Platform,
    ) -> Self {
        static USUAL: LazyLock<Arc<Details>> = LazyLock::new(Arc::default);
        Self {
            package: PackageName::new(package),
            version: version.clone().without_local(),
            variant,
            channel,
            platform,
            cuda: variant.cuda(),
            pythons: Pythons::NONE,
            pypi_pythons: Pythons::NONE,
            bare_on_index: false,
            code: None,
            cudnn: None,
            glibc: None,
            requires: Requirements::default(),
            tie: None,
            known_to_exist: false,
            code_confirmed: false,
            yanked: false,
            installed: false,
            details: USUAL.clone(),
        }
    }

    pub(crate) fn is_torch(&self) -> bool {
        self.package == TORCH
    }

    /// Whether both that it exists and which GPUs it has code for were seen.
    pub(crate) fn is_certain(&self) -> bool {
        self.known_to_exist
            && (self.cuda.is_none() || self.code_confirmed || self.details.follows_torch)
    }

    pub(crate) fn has_unknown_code(&self) -> bool {
        self.cuda.is_some() && self.code.is_none() && !self.details.follows_torch
    }

    /// Whether `other` is another record of the same build.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.platform == other.platform
            && self.variant == other.variant
            && self.version == other.version
            && self.channel == other.channel
            && self.package == other.package
    }

    pub(crate) fn all_pythons(&self) -> Pythons {
        self.pythons | self.pypi_pythons
    }

    /// What it requires, whether its metadata says so or not.
    pub(crate) fn all_requirements(&self) -> impl Iterator<Item = &Spec> + Clone {
        self.requires.iter().chain(self.details.adds.iter())
    }

    /// The package whose presence shows that this is what is installed.
    pub(crate) fn gpu_package(&self) -> &str {
        self.details.plugin.as_deref().unwrap_or(&self.package)
    }

    /// Its CUDA and cuDNN are in the environment, and not the system's.
    pub(crate) fn brings_libraries(&self) -> bool {
        self.cuda.is_some() && self.details.libraries != Libraries::System
    }

    /// It has no GPU code, so it serves every variant of torch.
    pub(crate) fn is_universal(&self) -> bool {
        self.tie
            .as_ref()
            .is_some_and(|tie| tie.cuda == CudaMatch::Universal)
    }

    /// Whether a build of torch has the C++11 ABI. On Windows the question does not arise.
    pub(crate) fn has_cxx11_abi(&self) -> bool {
        let from = |minor| self.version >= PackageVersion::new([2, minor]);
        self.channel == Channel::CondaForge
            || self.platform.os == Os::Windows
            || from(7)
            || (from(6) && self.cuda >= Some(CudaVersion::new(12, 6)))
    }

    /// A URL or a `+` part, for this build beside that torch.
    pub(crate) fn fill(
        &self,
        template: &str,
        torch: Option<&Self>,
        python: PythonVersion,
    ) -> String {
        let cuda = self.cuda.unwrap_or(CudaVersion::new(0, 0));
        let torch = torch.unwrap_or(self);
        let series = first_parts(&torch.version, 2).to_string();
        let cxx11 = torch.has_cxx11_abi().to_string().to_uppercase();
        let tag = format!("cp{}{}", python.major, python.minor);
        let abi = if python.minor < 8 { "m" } else { "" };
        let fields = [
            ("{version}", self.version.to_string()),
            ("{variant}", self.variant.to_string()),
            ("{cuda}", cuda.to_string()),
            ("{cuda_digits}", format!("{}{}", cuda.major, cuda.minor)),
            ("{cuda_major}", cuda.major.to_string()),
            ("{torch_digits}", series.replace('.', "")),
            ("{torch}", series),
            ("{torch_version}", torch.version.to_string()),
            ("{cxx11}", cxx11),
            ("{abi}", format!("{tag}{abi}")),
            ("{python}", tag),
            ("{arch}", self.platform.arch.to_string()),
        ];
        fields
            .iter()
            .fold(template.to_owned(), |text, (field, value)| {
                text.replace(field, value)
            })
    }
}

/// `torch 2.5.1+cu118`, `jax 0.6.2 (CUDA 12)`, `vllm 0.19.1`: what tells it from its siblings.
impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let article = if self.installed { "the installed " } else { "" };
        write!(f, "{article}{} {}", self.package, self.version)?;
        let has_siblings = self.details.source != Source::Pypi || self.details.plugin.is_some();
        let is_torch_family = self.is_torch()
            || self
                .tie
                .as_ref()
                .is_some_and(|tie| tie.built_with.is_some());
        match self.variant {
            Variant::Cpu | Variant::Cuda(_) if is_torch_family => write!(f, "+{}", self.variant)?,
            _ if self.installed || !has_siblings => {}
            Variant::Cuda(cuda) => write!(f, " (CUDA {cuda})")?,
            Variant::CudaMajor(major) => write!(f, " (CUDA {major})")?,
            _ => {}
        }
        if let Some(builder) = &self.details.third_party {
            write!(f, " built by {builder}")?;
        }
        f.write_str(match self.channel {
            Channel::CondaForge if !self.installed => " from conda-forge",
            Channel::CondaPytorch if !self.installed => " from the pytorch channel",
            _ => "",
        })
    }
}

impl Tie {
    /// `torch` has no `+` part. The solver asks thousands of times, and a pin is quickest to compare.
    pub(crate) fn accepts(&self, torch: &PackageVersion) -> bool {
        pinned(&self.accepts).map_or_else(|| self.accepts.contains(torch), |pin| pin == torch)
    }
}

impl CudaMatch {
    /// `None` is a build without CUDA.
    pub(crate) fn allows(self, own: Option<CudaVersion>, torch: Option<CudaVersion>) -> bool {
        match self {
            Self::Universal => true,
            Self::Any => own.is_some() == torch.is_some(),
            Self::Major => own.map(|own| own.major) == torch.map(|torch| torch.major),
            Self::Minor => own == torch,
        }
    }
}
