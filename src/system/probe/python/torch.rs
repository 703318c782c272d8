//! What a build of torch or a companion is, from its own files.

use std::path::{Path, PathBuf};

use super::location::Location;
use super::paths::{name, open, text, under};
use crate::base::variant::Variant;
use crate::base::version::{GpuCode, LibraryVersion, PackageVersion};
use crate::binary::version_py::{self, VersionPy};
use crate::binary::{arch_string, elf, fatbin, pe};
use crate::machine::loading::pinned_cudnn;
use crate::machine::python::OtherGpu;
use crate::machine::{Fact, Package};
use crate::matrix::Matrix;
use crate::system::probe::system::{entries, read_small};

pub(super) const FAMILY: [&str; 3] = ["torch", "torchvision", "torchaudio"];

/// An uninstall can leave a folder of caches behind, which is no package.
pub(super) fn is_module(folder: &Path) -> bool {
    folder.join("version.py").is_file()
}

pub(super) fn version_on_disk(module: &Path) -> Option<PackageVersion> {
    version_py_of(module)?.version
}

fn version_py_of(module: &Path) -> Option<VersionPy> {
    read_small(&module.join("version.py")).map(|source| version_py::parse(&source))
}

pub(super) fn read_build(package: &mut Package, module: Option<&Path>, location: &Location) {
    let stated = module.and_then(version_py_of).unwrap_or_default();
    let build = package.conda.as_ref().map(|conda| conda.build.as_str());
    let in_version_py = stated
        .backend
        .or_else(|| backend_in_version(stated.version.as_ref()?));
    let found = (in_version_py.zip(Some("version.py")))
        .or_else(|| Some((backend_in_build(build?)?, "conda's build string")))
        .or_else(|| Some((backend_in_version(&package.version)?, "its version")))
        .or_else(|| {
            Some((
                backend_on_pypi(package, location)?,
                "the matrix, for PyPI's wheel",
            ))
        });
    let Some((backend, source)) = found else {
        package.cuda = Fact::unknown("its files do not say");
        return;
    };
    package.cuda = match backend {
        Variant::Cuda(cuda) => Fact::found(cuda, source),
        _ => Fact::absent([source]),
    };
    package.other_gpu = match backend {
        Variant::Rocm => Some(OtherGpu::Rocm),
        Variant::Xpu => Some(OtherGpu::Xpu),
        _ => None,
    };
    if package.name != "torch" {
        return;
    }
    if matches!(backend, Variant::Cuda(_)) {
        package.cudnn = cudnn(package, module);
        let code = module.and_then(|module| gpu_code(module, location));
        package.code = code.unwrap_or_else(|| Fact::unknown("its libraries could not be read"));
    }
    if let Some(core) = module.map(|module| under(module, "lib/libtorch_cpu.so")) {
        package.executable_stack = open(&core)
            .and_then(elf::dynamic)
            .map(|core| core.executable_stack);
        let of_conda = open(&core).filter(|_| package.conda.is_some());
        let symbols =
            of_conda.and_then(|core| elf::imports(core, |name| name == b"iJIT_NotifyEvent"));
        package.needs_mkl_ijit = symbols.map(|symbols| !symbols.is_empty());
    }
}

/// Only PyPI's wheels have a release's bare version, and each platform has one.
fn backend_on_pypi(package: &Package, location: &Location) -> Option<Variant> {
    if package.name != "torch" || package.conda.is_some() || package.version.is_local() {
        return None;
    }
    let platform = location.platform();
    let mut builds = Matrix::built_in().builds("torch").iter();
    let build = builds.find(|build| {
        (&build.version, build.platform) == (&package.version, platform)
            && !build.pypi_pythons.is_empty()
    })?;
    Some(build.variant)
}

/// Reads `+cu124`, `+cpu.cxx11.abi`, `+rocm6.2` and `+xpu`.
fn backend_in_version(version: &PackageVersion) -> Option<Variant> {
    backend_in_word(&version.local().first()?.to_string())
}

/// Reads `py3.9_cuda11.3_cudnn8_0`, `cuda129_mkl_py313h1e53aa0_301`, `py310_cu118`, `py3.7_cpu_0`.
pub(super) fn backend_in_build(build: &str) -> Option<Variant> {
    build.split('_').find_map(backend_in_word)
}

fn backend_in_word(word: &str) -> Option<Variant> {
    let Some(rest) = word.strip_prefix("cuda").or(word.strip_prefix("cu")) else {
        return Variant::from_label(word).or(Variant::from_foreign_label(word));
    };
    let number = rest.split(|c: char| c.is_ascii_alphabetic()).next()?;
    let dotted = number.parse().ok().map(Variant::Cuda);
    dotted.or_else(|| Variant::from_label(&format!("cu{number}")))
}

/// torch's own list where it can be found, and the fatbins' otherwise.
fn gpu_code(module: &Path, location: &Location) -> Option<Fact<GpuCode>> {
    let mut folders = vec![module.join("lib")];
    folders.extend(location.conda_library_folders());
    let read = |names: &[&str], reader: fn(std::fs::File) -> Option<GpuCode>| {
        // conda's folders count only when torch keeps no library of its own.
        let has_one = |folder: &&PathBuf| names.iter().any(|name| folder.join(name).is_file());
        let folder = folders.iter().find(has_one)?;
        let mut paths = names.iter().map(|name| folder.join(name));
        paths.find_map(|path| Some(Fact::found(reader(open(&path)?)?, text(&path))))
    };
    let from_header = || {
        let header = under(module, "include/ATen/cuda/CUDAConfig.h");
        let code = arch_string::from_nvcc_flags(&read_small(&header)?)?;
        Some(Fact::found(code, text(&header)))
    };
    let kernels = [
        "libtorch_cuda_cu.so",
        "libtorch_cuda.so",
        "torch_cuda_cu.dll",
        "torch_cuda.dll",
    ];
    let bindings = ["libtorch_python.so", "torch_python.dll"];
    read(&bindings, arch_string::find)
        .or_else(from_header)
        .or_else(|| read(&kernels, fatbin::gpu_code))
}

/// The cuDNN that it pins, that its conda build names, or that it brings on Windows.
fn cudnn(torch: &Package, module: Option<&Path>) -> Option<LibraryVersion> {
    let pinned = || pinned_cudnn(&Vec::from_iter(torch.requirements()));
    let in_build = || {
        let mut words = torch.conda.as_ref()?.build.split('_');
        let number = words.find_map(|word| word.strip_prefix("cudnn"))?;
        number.contains('.').then(|| number.parse().ok())?
    };
    let bundled = || {
        let dlls = entries(&module?.join("lib"));
        dll_version(
            dlls.iter()
                .find(|path| name(path).starts_with("cudnn64_"))?,
        )
    };
    bundled().or_else(pinned).or_else(in_build)
}

/// Before cuDNN 9, and in CUDA's own DLLs, the file version is the driver model's `6.14.11`.
pub(crate) fn dll_version(path: &Path) -> Option<LibraryVersion> {
    let resource = pe::read(open(path)?)?.version?;
    let described = resource
        .description
        .as_deref()
        .and_then(|text| text.rsplit_once("Version "));
    let [major, minor, patch, _] = resource.numbers.map(u64::from);
    let numbered = ((major, minor) != (6, 14)).then(|| LibraryVersion::new(major, minor, patch));
    described
        .and_then(|(_, version)| version.parse().ok())
        .or(numbered)
}
