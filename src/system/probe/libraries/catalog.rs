//! What each library's files are called, and what must be loaded with it.

use std::path::{Path, PathBuf};

use crate::base::platform::Os;
use crate::machine::LibraryName::{self, Cublas, Cuda, Cudart, Cudnn, Nvml};
use crate::system::probe::python::paths::name as file_name;

/// `cudnn` of `libcudnn.so.9`, or on Windows `cudnn64` of `cudnn64_9.dll`.
fn stem(name: LibraryName, os: Os) -> &'static str {
    let (linux, windows) = match name {
        Cuda => ("cuda", "nvcuda"),
        Nvml => ("nvidia-ml", "nvml"),
        Cudart => ("cudart", "cudart64"),
        Cudnn => ("cudnn", "cudnn64"),
        Cublas => ("cublas", "cublas64"),
    };
    if os == Os::Windows { windows } else { linux }
}

/// The headers that may state its version, and the macros for its parts.
pub(super) fn headers(name: LibraryName) -> (&'static [&'static str], &'static [&'static str]) {
    match name {
        Cuda | Nvml => (&[], &[]),
        Cudart => (&["cuda_runtime_api.h"], &["CUDART_VERSION"]),
        Cudnn => (
            &["cudnn_version.h", "cudnn.h"],
            &["CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"],
        ),
        Cublas => (
            &["cublas_api.h"],
            &["CUBLAS_VER_MAJOR", "CUBLAS_VER_MINOR", "CUBLAS_VER_PATCH"],
        ),
    }
}

/// The name by which programs ask for one of the driver's libraries. The bare `libcuda.so` may be
/// the stub for linking.
pub(crate) fn driver_file(name: LibraryName, os: Os) -> String {
    match os {
        Os::Windows => format!("{}.dll", stem(name, os)),
        _ => format!("lib{}.so.1", stem(name, os)),
    }
}

/// Which library a file is, if it is one that a program would load.
pub(super) fn identify(file: &str, os: Os) -> Option<LibraryName> {
    let is_number = |text: &str| {
        let mut parts = text.split(['.', '_']);
        parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let lower = file.to_ascii_lowercase();
    let (word, number) = if os == Os::Windows {
        let stem = lower.strip_suffix(".dll")?;
        stem.split_once('_').unwrap_or((stem, "0"))
    } else {
        let (stem, number) = file.strip_prefix("lib")?.split_once(".so.")?;
        // auditwheel adds a hash: `libcudart-6d56b25a.so.11.0`.
        let is_hash = |text: &str| text.len() == 8 && text.bytes().all(|b| b.is_ascii_hexdigit());
        let unhashed = stem.rsplit_once('-').filter(|(_, hash)| is_hash(hash));
        (unhashed.map_or(stem, |(word, _)| word), number)
    };
    let mut all = LibraryName::ALL.into_iter();
    all.find(|&name| stem(name, os) == word && is_number(number))
}

/// The files beside `path` that it cannot do without, and does not look for there.
pub(crate) fn siblings(name: LibraryName, path: &Path) -> Vec<PathBuf> {
    let (own, others): (&str, &[&str]) = match name {
        Cudnn => ("cudnn", &["cudnn_graph", "cudnn_ops_infer"]),
        Cublas => ("cublas", &["cublasLt"]),
        _ => return Vec::new(),
    };
    let file = file_name(path).to_ascii_lowercase();
    let named = |other: &&str| path.with_file_name(file.replacen(own, other, 1));
    let all = others.iter().map(named);
    all.filter(|sibling| sibling.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_library_is_found_by_its_own_stem() {
        for name in LibraryName::ALL {
            for os in [Os::Linux, Os::Windows] {
                assert_eq!(identify(&driver_file(name, os), os), Some(name));
            }
        }
    }

    #[test]
    fn files_are_told_from_their_relatives() {
        for (file, os, expected) in [
            ("libcuda.so.535.104.05", Os::Linux, Some(Cuda)),
            ("libnvidia-ml.so.1", Os::Linux, Some(Nvml)),
            ("libcudart-6d56b25a.so.11.0", Os::Linux, Some(Cudart)),
            ("cuDNN64_9.DLL", Os::Windows, Some(Cudnn)),
            ("nvml.dll", Os::Windows, Some(Nvml)),
            ("libcuda.so", Os::Linux, None),
            ("libcudnn.so.8.bak", Os::Linux, None),
            ("libcublasLt.so.12", Os::Linux, None),
            ("cudnn_graph64_9.dll", Os::Windows, None),
            ("cudart32_110.dll", Os::Windows, None),
        ] {
            assert_eq!(identify(file, os), expected, "{file}");
        }
    }
}
