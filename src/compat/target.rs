//! The few facts about a machine that decide which builds run on it.

use std::fmt;

use super::TargetDriver;
use crate::base::platform::{Os, Platform};
use crate::base::version::{Capability, GlibcVersion, PythonVersion};
use crate::machine::{Gpu, Machine};
use crate::matrix::Matrix;

/// Machines with equal targets can run the same builds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub platform: Platform,
    /// None rules out no build.
    pub glibc: Option<GlibcVersion>,
    /// None rules out no build.
    pub python: Option<PythonVersion>,
    pub driver: TargetDriver,
    /// Each model once. Empty when no GPU is known.
    pub gpus: Vec<TargetGpu>,
    /// The system or the processor is not known, and the usual one stands in.
    pub platform_assumed: bool,
    /// A Jetson's, or the likeliest for its board.
    pub jetpack: Option<&'static crate::matrix::JetPack>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct TargetGpu {
    pub name: Option<String>,
    pub capability: Capability,
    pub chip: Option<String>,
    pub data_centre: bool,
}

impl Target {
    pub(crate) fn of(machine: &Machine, matrix: &Matrix) -> Self {
        let host = &machine.host;
        let platform = host.platform();
        let gpus = TargetGpu::all_of(machine, matrix);
        let jetpack = matrix.likely_jetpack(machine);
        let mut driver = TargetDriver::of(machine, matrix)
            .unwrap_or_else(|| TargetDriver::newest_for(&gpus, machine, matrix));
        if let Some(jetpack) = jetpack.filter(|_| driver.assumed) {
            (driver.version, driver.cuda) = (None, jetpack.cuda);
        }

        Self {
            platform,
            glibc: host.glibc.get().filter(|_| platform.os == Os::Linux),
            python: machine.python.known().and_then(|env| env.version),
            driver,
            jetpack,
            gpus,
            platform_assumed: host.os.known().is_none() || host.arch.known().is_none(),
        }
    }
}

impl TargetGpu {
    /// None when neither the driver nor the matrix knows the GPU's capability.
    pub(crate) fn of(gpu: &Gpu, matrix: &Matrix) -> Option<Self> {
        let model = matrix.model_of(gpu);
        let reported_name = gpu
            .name
            .as_deref()
            .map(|name| name.trim_start_matches("NVIDIA ").to_owned());
        Some(Self {
            capability: gpu
                .capability
                .or(model.as_ref().map(|model| model.capability))?,
            name: reported_name.or_else(|| Some(model.as_ref()?.name.clone())),
            data_centre: model.as_ref().is_some_and(|model| model.data_centre),
            chip: model.map(|model| model.chip),
        })
    }

    /// The models that a build must serve on this machine, oldest first.
    pub(crate) fn all_of(machine: &Machine, matrix: &Matrix) -> Vec<Self> {
        let mut cards = machine.target_gpus();
        cards.dedup_by(|a, b| {
            (&a.name, a.capability, a.pci_device_id) == (&b.name, b.capability, b.pci_device_id)
        });
        let mut gpus: Vec<Self> = cards
            .into_iter()
            .filter_map(|gpu| Self::of(gpu, matrix))
            .collect();
        gpus.sort_by(|a, b| (a.capability, &a.name).cmp(&(b.capability, &b.name)));
        gpus.dedup();
        gpus
    }
}

/// Reads as a noun: `the GeForce RTX 3060 (sm_86)`, or `sm_86`.
impl fmt::Display for TargetGpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "the {name} (sm_{})", self.capability.sm()),
            None => write!(f, "sm_{}", self.capability.sm()),
        }
    }
}

/// Why no CUDA build runs, where the driver does not drive a GPU. It follows a build's name.
pub(crate) fn driver_fault(target: &Target, matrix: &Matrix) -> Option<String> {
    let driver = Some(&target.driver).filter(|driver| !driver.assumed)?;
    target.gpus.iter().find_map(|gpu| {
        let needed = match driver.predates(gpu, matrix) {
            Some(first) => format!("{first} or later"),
            None => format!("{} or older", driver.has_dropped(gpu, matrix)?),
        };
        Some(format!("needs a driver that drives {gpu}: branch {needed}"))
    })
}
