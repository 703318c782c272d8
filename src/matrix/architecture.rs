//! Compute capabilities and what supports them: architectures.yaml.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Matrix;
use super::table::{Confidence, compiled, rows};
use crate::base::version::{Capability, CudaVersion};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Architecture {
    pub capability: Capability,
    /// Such as `Ampere`.
    pub name: String,
    /// It needs code of its own, and its driver comes with JetPack.
    #[serde(default)]
    pub jetson: bool,
    pub first_cuda: CudaVersion,
    pub last_cuda: Option<CudaVersion>,
    pub first_driver_branch: Option<u32>,
    pub last_driver_branch: Option<u32>,
    /// On Linux, the proprietary kernel module does not drive it.
    #[serde(default)]
    pub needs_open_modules: bool,
    /// From this CUDA on, a Jetson also runs the desktop code of its major.
    pub runs_desktop_code_from: Option<CudaVersion>,
    /// What toolkits before `first_cuda` called it.
    pub former_capability: Option<Capability>,
    pub confidence: Confidence,
}

static ARCHITECTURES: LazyLock<Vec<Architecture>> =
    LazyLock::new(|| rows(compiled!("architectures")));

impl Matrix {
    /// Lowest capability first.
    pub(crate) fn architectures(&self) -> &[Architecture] {
        &ARCHITECTURES
    }

    /// Also finds an architecture by its former capability.
    pub(crate) fn architecture(&self, capability: Capability) -> Option<&Architecture> {
        let mut all = self.architectures().iter();
        all.find(|known| {
            known.capability == capability || known.former_capability == Some(capability)
        })
    }
}
