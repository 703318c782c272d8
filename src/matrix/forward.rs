//! NVIDIA's cuda-compat packages: forward-compatibility.yaml.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Matrix;
use super::table::{compiled, rows};
use crate::base::version::CudaVersion;

/// A newer libcuda that runs over an older kernel module.
#[derive(Debug, Deserialize)]
pub(crate) struct CompatPackage {
    pub cuda: CudaVersion,
    pub branches: Vec<u32>,
    /// Whether NVIDIA's images of this CUDA start on those branches whatever the GPU is.
    #[serde(default)]
    pub any_brand: bool,
}

static PACKAGES: LazyLock<Vec<CompatPackage>> =
    LazyLock::new(|| rows(compiled!("forward-compatibility")));

impl Matrix {
    /// Oldest first.
    pub(crate) fn compat_packages(&self) -> &'static [CompatPackage] {
        &PACKAGES
    }
}
