//! Which package names belong to torch.

use crate::base::requirement::Requirement;
use crate::base::version::pinned;
use crate::matrix::{COMPANIONS, Family, Matrix, Names, TORCH};

/// conda's name for torch. On PyPI it is a placeholder that refuses to install.
pub(super) const PYTORCH: &str = "pytorch";
/// The conda packages whose version limits torch's CUDA.
pub(super) const CUDA_SELECTORS: [&str; 3] = ["pytorch-cuda", "cudatoolkit", "cuda-version"];

/// torch or a companion, by its name for pip.
pub(super) fn is_family(name: &str) -> bool {
    name == TORCH || name == PYTORCH || COMPANIONS.contains(&name)
}

pub(super) fn names() -> &'static Names {
    Matrix::built_in().names()
}

/// The package with builds in the matrix, other than torch and its companions, that this normalised name means.
pub(super) fn planned_family(name: &str) -> Option<&'static Family> {
    Matrix::built_in()
        .family(name)
        .filter(|family| family.is_planned() && !family.is_torch_family())
}

pub(super) fn is_extension(name: &str) -> bool {
    planned_family(name).is_some_and(Family::needs_torch)
}

/// The planned package, if it does without torch.
pub(super) fn framework_of(name: &str) -> Option<&'static Family> {
    planned_family(name).filter(|family| !family.needs_torch())
}

/// Whether it asks for a framework's GPU build.
pub(super) fn is_gpu_requirement(name: &str) -> bool {
    framework_of(name).is_some_and(|family| !family.is_rival(name))
}

/// Whether an extra, such as JAX's `cuda12`, says which build is taken.
pub(super) fn chooses_build(extra: &str) -> bool {
    (["cuda", "cpu", "gpu", "tpu", "rocm"].iter()).any(|word| extra.contains(word))
}

/// The package that a requirement of this name means.
pub(super) fn meant_by(name: &str) -> &str {
    if name == PYTORCH { TORCH } else { name }
}

/// A conda package that is there only to choose among torch's builds.
pub(super) fn is_conda_selector(name: &str) -> bool {
    CUDA_SELECTORS.contains(&name) || ["cpuonly", "pytorch-mutex", "libtorch"].contains(&name)
}

/// A package that torch brings along in a version of its own choosing. `pip freeze` and
/// `conda env export` list them, and those pins hold for one build of torch only.
pub(super) fn comes_with_torch(name: &str) -> bool {
    let library = ["nvidia-", "lib", "cuda-"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    let library = library.unwrap_or(name);
    let without_major = library
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .strip_suffix("-cu");
    names().with_torch.contains(name)
        || names().cuda_libraries.contains(name)
        || names()
            .cuda_libraries
            .contains(without_major.unwrap_or(library))
}

/// Whether PyTorch's index has a copy of the package, for the sake of torch's own wheels.
pub(super) fn is_on_pytorch_index(name: &str) -> bool {
    name.starts_with(TORCH)
        || name == "xformers"
        || comes_with_torch(name)
        || names().on_pytorch_index.contains(name)
}

/// A common package that asks nothing of torch, and that every Python and system has a release of.
pub(super) fn is_plain(requirement: &Requirement) -> bool {
    let name = requirement.name.as_str();
    !may_bring_companion(name)
        && name != "xformers"
        && !comes_with_torch(name)
        && requirement.url.is_none()
        && requirement.versions.is_open_above()
}

/// A package whose binaries are built for one release of torch.
pub(super) fn is_tied_to_torch(name: &str) -> bool {
    names().tied.contains(name)
        || planned_family(name).is_some_and(|family| {
            family.needs_torch() && (family.compiles || pins_torch(name) || !family.declares_torch)
        })
}

/// One whose metadata allows a single release of torch.
pub(super) fn pins_torch(name: &str) -> bool {
    let first_tie = || Matrix::built_in().builds(name).first()?.tie.as_ref();
    declares_torch(name) && first_tie().is_some_and(|tie| pinned(&tie.accepts).is_some())
}

fn declares_torch(name: &str) -> bool {
    planned_family(name).is_some_and(|family| family.declares_torch)
}

/// A well-known package that installs torch without being asked to.
pub(super) fn requires_torch(name: &str) -> bool {
    names().require_torch.contains(name) || declares_torch(name) || companion_of(name).is_some()
}

/// The companion that a well-known package installs without being asked to.
pub(super) fn companion_of(name: &str) -> Option<&'static str> {
    let vision = names()
        .require_torchvision
        .contains(name)
        .then_some("torchvision");
    vision.or(names()
        .require_torchaudio
        .contains(name)
        .then_some("torchaudio"))
}

/// Whether installing the package might install a companion: all but torch's own dependencies might.
pub(super) fn may_bring_companion(name: &str) -> bool {
    name.starts_with(TORCH) || !is_on_pytorch_index(name)
}

/// The likely name on PyPI of a conda package. None for one that is not a Python package.
pub(super) fn pypi_name(conda: &str) -> Option<&str> {
    let is_library = ["_", "lib", "cuda-", "mkl", "python_abi"]
        .iter()
        .any(|start| conda.starts_with(start))
        && conda != "librosa";
    match names().on_pypi_as.get(conda) {
        Some(name) => Some(name),
        _ if is_library || names().conda_only.contains(conda) || conda.ends_with("-64") => None,
        _ => Some(conda.strip_suffix("-base").unwrap_or(conda)),
    }
}

/// Whether a host serves another project's wheels, and so is no mirror of PyTorch's index.
pub(super) fn has_own_wheels(host: &str) -> bool {
    names().wheel_hosts.iter().any(|part| host.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_torch_pins_comes_with_it() {
        for name in [
            "nvidia-cudnn-cu12",
            "nvidia-cublas",
            "nvidia-cuda-runtime-cu11",
            "triton",
            "libcublas",
            "cuda-cudart",
        ] {
            assert!(comes_with_torch(name), "{name}");
        }
        for name in [
            "nvidia-ml-py",
            "nvidia-dali-cuda120",
            "tritonclient",
            "cuda-nvcc",
            "librosa",
        ] {
            assert!(!comes_with_torch(name), "{name}");
        }
    }
}
