//! The one answer to "can this build run on this machine, and if not, why".

mod code;
mod conflict;
mod driver;
mod forward;
mod framework;
mod hazards;
pub(crate) mod installed;
mod obstacle;
mod target;
mod torch_needs;

pub(crate) use code::{CodeFit, code_fit, cuda_knows, served_range};
pub(crate) use conflict::{About, Conflict, conflict, differ_in_cuda};
pub(crate) use driver::{DriverFit, TargetDriver, driver_fit, lowest_driver};
pub(crate) use framework::{Backend, Installed};
pub(crate) use hazards::hazard_requirements;
pub(crate) use obstacle::Obstacle;
pub(crate) use target::{Target, TargetGpu, driver_fault};
pub(crate) use torch_needs::with_all_needs;

use crate::base::version::{CudaVersion, GpuCode, LibraryVersion, PythonVersion};
use crate::machine::Machine;
use crate::matrix::{Build, Matrix};

/// The caveats of a build that can run. The default has none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Fit {
    /// The driver is older than the build's CUDA, in the same major version.
    pub minor_compat: bool,
    /// A GPU that the build reaches only through PTX.
    pub ptx_only: Option<TargetGpu>,
    /// A GPU that is newer than the build's CUDA, whose NVRTC and cuFFT then fail on it.
    pub predates: Option<TargetGpu>,
}

impl Fit {
    /// Whether it has machine code for every GPU, from a CUDA that knows them.
    pub(crate) fn is_sound(&self) -> bool {
        self.predates.is_none() && self.ptx_only.is_none()
    }

    /// The caveats of both.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            minor_compat: self.minor_compat || other.minor_compat,
            ptx_only: self.ptx_only.or(other.ptx_only),
            predates: self.predates.or(other.predates),
        }
    }
}

/// How the build fits the target, or the gravest reason why it cannot run there. What the matrix
/// does not record of a build, such as its architectures, is not held against it.
pub(crate) fn judge(build: &Build, target: &Target, matrix: &Matrix) -> Result<Fit, Obstacle> {
    let (fit, obstacles) = examine(build, target, matrix);
    obstacles
        .into_iter()
        .max_by_key(Obstacle::weight)
        .map_or(Ok(fit), Err)
}

/// The build's caveats on the target, and everything that keeps it from running there.
pub(crate) fn examine(build: &Build, target: &Target, matrix: &Matrix) -> (Fit, Vec<Obstacle>) {
    if build.platform != target.platform {
        return (Fit::default(), vec![Obstacle::Platform(target.platform)]);
    }
    let own_cuda = build.cuda.filter(|_| !build.details.follows_torch);
    let (fit, mut obstacles) = own_cuda.map_or_else(Default::default, |cuda| {
        let contents = Contents {
            cuda,
            code: build.code.as_ref(),
            cudnn: build.cudnn.as_ref(),
        };
        contents.examine(Some(&target.driver), &target.gpus, matrix)
    });
    // Where its own code is not recorded, it has none for a GPU that its CUDA has dropped.
    let release = own_cuda
        .filter(|_| build.code.is_none())
        .and_then(|cuda| matrix.cuda_release(cuda));
    let lowest = release
        .and_then(|release| release.capabilities.iter().min().copied())
        .max(build.details.lowest);
    for gpu in &target.gpus {
        let too_old = Obstacle::GpuTooOld(gpu.clone());
        if Some(gpu.capability) < lowest && !obstacles.contains(&too_old) {
            obstacles.push(too_old);
        } else if build.details.fails_on.contains(&gpu.capability) {
            obstacles.push(Obstacle::ReportedToFail(gpu.clone()));
        }
    }
    if let (Some(needs), Some(has)) = (build.glibc, target.glibc)
        && has < needs
    {
        obstacles.push(Obstacle::Glibc { needs, has });
    }
    if let Some(python) = target.python.filter(|python| !has_python(build, *python)) {
        obstacles.push(Obstacle::Python(python.series()));
    }
    (fit, obstacles)
}

pub(crate) fn has_python(build: &Build, python: PythonVersion) -> bool {
    let mut ranges = build.details.requires_python.iter();
    build.all_pythons().contains(python)
        && ranges.all(|range| range.contains(&python.newest_patch()))
}

/// What decides whether a CUDA build, planned or installed, runs on a driver and its GPUs.
pub(crate) struct Contents<'a> {
    pub cuda: CudaVersion,
    pub code: Option<&'a GpuCode>,
    pub cudnn: Option<&'a LibraryVersion>,
}

impl Contents<'_> {
    /// For what is installed. A driver that is newer than the matrix may well serve its CUDA.
    pub(crate) fn examine_on(&self, machine: &Machine, matrix: &Matrix) -> (Fit, Vec<Obstacle>) {
        let driver = TargetDriver::of(machine, matrix)
            .filter(|driver| !driver.beyond_matrix || self.cuda <= driver.cuda);
        self.examine(driver.as_ref(), &TargetGpu::all_of(machine, matrix), matrix)
    }

    pub(crate) fn examine(
        &self,
        driver: Option<&TargetDriver>,
        gpus: &[TargetGpu],
        matrix: &Matrix,
    ) -> (Fit, Vec<Obstacle>) {
        let cuda = self.cuda;
        let mut fit = Fit::default();
        let mut obstacles = Vec::new();
        if let Some(driver) = driver {
            match driver_fit(cuda, driver, matrix) {
                Some(how) => fit.minor_compat = how == DriverFit::MinorCompat,
                None => obstacles.push(Obstacle::Driver {
                    cuda,
                    needs: lowest_driver(cuda, driver.os, matrix),
                }),
            }
        }
        for gpu in gpus {
            let knows = cuda_knows(cuda, gpu.capability, matrix);
            if !knows {
                fit.predates.get_or_insert_with(|| gpu.clone());
            }
            let Some(code) = self.code else { continue };
            match code_fit(code, Some(cuda), gpu.capability, matrix) {
                Some(CodeFit::Native) => {}
                Some(CodeFit::Ptx) if fit.minor_compat => {
                    obstacles.push(Obstacle::Ptx {
                        gpu: gpu.clone(),
                        cuda,
                    });
                }
                Some(CodeFit::Ptx) => fit.ptx_only = Some(gpu.clone()),
                None if !knows
                    || code
                        .sass
                        .iter()
                        .all(|built| built.capability < gpu.capability) =>
                {
                    obstacles.push(Obstacle::GpuTooNew(gpu.clone()));
                }
                None => obstacles.push(Obstacle::GpuTooOld(gpu.clone())),
            }
        }
        if let Some(cudnn) = self.cudnn
            && let Some(lowest) = matrix.cudnn_lowest_capability(cudnn)
        {
            for gpu in gpus.iter().filter(|gpu| gpu.capability < lowest) {
                if !obstacles.contains(&Obstacle::GpuTooOld(gpu.clone())) {
                    let (gpu, cudnn) = (gpu.clone(), cudnn.clone());
                    obstacles.push(Obstacle::Cudnn { gpu, cudnn });
                }
            }
        }
        (fit, obstacles)
    }
}
