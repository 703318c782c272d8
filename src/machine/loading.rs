//! Which copy of each CUDA library torch would load, and what it would miss.

use serde::{Deserialize, Serialize};

use super::{Library, LibraryName, Machine};
use crate::base::requirement::Requirement;
use crate::base::version::LibraryVersion;

/// The link-time name of the driver's library, which some releases of cuDNN 8 ask for.
pub(crate) const UNVERSIONED_DRIVER: &str = "libcuda.so";

/// The outcome of `import torch` and of using it, as far as NVIDIA's libraries go.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Loading {
    pub loaded: Vec<Loaded>,
    pub missing: Vec<Missing>,
    pub undefined: Vec<Undefined>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Loaded {
    /// The soname or the DLL's name.
    pub file: String,
    #[serde(rename = "from")]
    pub path: String,
    pub route: Route,
    #[serde(rename = "release", skip_serializing_if = "Option::is_none")]
    pub version: Option<LibraryVersion>,
    /// The environment's own copy, when that is a different file and loses to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub displaces: Option<String>,
    /// It is the environment's own copy or the same release, whatever led the loader to it.
    pub is_as_own: bool,
}

/// What led the loader to a copy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Route {
    LdPreload,
    LdLibraryPath,
    /// Windows' PATH.
    Path,
    /// The loader's cache, its default folders or System32.
    System,
    /// An RPATH or RUNPATH, or torch naming the file or its folder.
    #[default]
    #[serde(other)]
    Own,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Missing {
    pub file: String,
    pub needed_by: String,
    pub stage: Stage,
}

/// A symbol that one library needs from another, whose winning copy lacks it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Undefined {
    pub symbol: String,
    pub needed_by: String,
    pub expected_in: String,
    pub stage: Stage,
}

/// When a library is loaded, and so when its fault shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    /// On the first convolution or RNN.
    Cudnn,
    /// On the first use of `torch.linalg` on the GPU.
    Linalg,
    #[default]
    #[serde(other)]
    Import,
}

impl Loading {
    pub(crate) fn copy_of(&self, file: &str) -> Option<&Loaded> {
        self.loaded.iter().find(|loaded| loaded.file == file)
    }
}

impl Loaded {
    pub(crate) fn stem(&self) -> String {
        stem(&self.file)
    }

    /// Whether the loader goes outside the environment for it, and not to a copy of its own file.
    pub(crate) fn is_stranger(&self) -> bool {
        self.route != Route::Own && !self.is_as_own
    }

    /// Split by hand, since a snapshot's paths may be those of another system.
    pub(crate) fn folder(&self) -> &str {
        let split = self.path.rsplit_once(['/', '\\']);
        split.map_or("", |(folder, _)| folder)
    }
}

impl Route {
    /// The variable that a user would have to change.
    pub(crate) fn variable(self) -> Option<&'static str> {
        match self {
            Self::LdPreload => Some("LD_PRELOAD"),
            Self::LdLibraryPath => Some("LD_LIBRARY_PATH"),
            Self::Path => Some("PATH"),
            Self::System | Self::Own => None,
        }
    }
}

/// The copy of cudart, cuDNN or cuBLAS that this machine's torch would load. None where that is
/// not known, and where torch has the library linked into itself.
pub(crate) fn copy_for_torch(machine: &Machine, name: LibraryName) -> Option<&Loaded> {
    let wanted = match name {
        LibraryName::Cudart => "cudart",
        LibraryName::Cudnn => "cudnn",
        LibraryName::Cublas => "cublas",
        LibraryName::Cuda | LibraryName::Nvml => return None,
    };
    let loading = machine.python.known()?.loading.known()?;
    loading.loaded.iter().find(|loaded| loaded.stem() == wanted)
}

/// Whether torch would load a sibling of this copy, such as cuBLASLt or a part of cuDNN.
pub(crate) fn takes_parts_of(machine: &Machine, copy: &Library) -> bool {
    let family = copy_for_torch(machine, copy.name).map(|used| component(&used.file));
    let loading = machine.python.known().and_then(|env| env.loading.known());
    let mut loaded = loading.into_iter().flat_map(|loading| &loading.loaded);
    loaded.any(|part| part.folder() == copy.folder() && Some(component(&part.file)) == family)
}

/// `cublaslt` for `libcublasLt.so.12`, `libcublasLt-1a2b.so.12` and `cublasLt64_12.dll`.
pub(crate) fn stem(file: &str) -> String {
    let lower = file.to_ascii_lowercase();
    let name = lower.split(['.', '-']).next().unwrap_or_default();
    let name = name.strip_prefix("lib").unwrap_or(name);
    let name = name.split("64_").next().unwrap_or_default();
    let name = name.trim_end_matches(|c: char| c == '_' || c.is_ascii_digit());
    name.to_owned()
}

/// The library's name in NVIDIA's wheels: `cuda-runtime` for `nvidia-cuda-runtime-cu12`. None for
/// what is not a CUDA library.
pub(crate) fn component(file: &str) -> Option<&'static str> {
    const COMPONENTS: [(&str, &str); 15] = [
        ("cublas", "cublas"),
        ("cublaslt", "cublas"),
        ("cudart", "cuda-runtime"),
        ("cudnn", "cudnn"),
        ("cufft", "cufft"),
        ("cufile", "cufile"),
        ("cupti", "cuda-cupti"),
        ("curand", "curand"),
        ("cusolver", "cusolver"),
        ("cusparse", "cusparse"),
        ("cusparselt", "cusparselt"),
        ("nccl", "nccl"),
        ("nvjitlink", "nvjitlink"),
        ("nvrtc", "cuda-nvrtc"),
        ("nvshmem", "nvshmem"),
    ];
    let stem = stem(file);
    match stem.split('_').next()? {
        "nvtoolsext" => Some("nvtx"),
        family => COMPONENTS
            .iter()
            .find(|(name, _)| *name == family)
            .map(|(_, wheel)| *wheel),
    }
}

/// The OpenMP runtimes that some releases for Windows need and do not bring.
pub(crate) fn is_openmp(file: &str) -> bool {
    matches!(stem(file).as_str(), "omp" | "vcomp")
}

/// `cuda-runtime` for the wheels `nvidia-cuda-runtime-cu12` and `nvidia-cuda-runtime`.
pub(crate) fn wheel_component(wheel: &str) -> Option<&str> {
    let name = wheel.strip_prefix("nvidia-")?;
    let is_suffix = |(_, major): &(&str, &str)| major.parse::<u8>().is_ok();
    let split = name.rsplit_once("-cu").filter(is_suffix);
    Some(split.map_or(name, |(name, _)| name))
}

/// The cuDNN that these requirements pin.
pub(crate) fn pinned_cudnn(requirements: &[Requirement]) -> Option<LibraryVersion> {
    let is_cudnn = |one: &&Requirement| wheel_component(&one.name) == Some("cudnn");
    let pin = requirements.iter().find(is_cudnn)?.pin()?;
    pin.to_string().parse().ok()
}
