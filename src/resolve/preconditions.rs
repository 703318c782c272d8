//! What rules out every GPU build, whatever is asked for.

use crate::base::id;
use crate::base::platform::Os;
use crate::compat::{TargetDriver, TargetGpu};
use crate::machine::{Fact, Machine, Origin};
use crate::matrix::Matrix;
use crate::report::Finding;

pub(super) fn unmet(machine: &Machine, matrix: &Matrix) -> Option<Finding> {
    let driver = TargetDriver::of(machine, matrix);
    unknown_or_no_gpu(machine, driver.is_some()).or_else(|| unsupported_system(machine))
}

fn unknown_or_no_gpu(machine: &Machine, driver_is_known: bool) -> Option<Finding> {
    const DESCRIBE: &str = "To plan for a GPU that is elsewhere, or that cannot be read, name it: \
                            `--gpu \"RTX 3060\"`, or `--machine` with the output of `envcheck probe`.";
    match (&machine.gpus, machine.origin) {
        (Fact::Known { .. }, _) | (_, Origin::Described) => None,
        (Fact::Unknown { .. }, Origin::Log) if driver_is_known => None,
        (Fact::Absent { .. }, _) => Some(
            id::NO_NVIDIA_GPU
                .error("No NVIDIA GPU was found, so there is no GPU build to choose.")
                .with_reinstall_helps(false)
                .with_advice(DESCRIBE)
                .with_advice("`envcheck resolve --cpu` gives the build without CUDA."),
        ),
        (Fact::Unknown { why }, _) => Some(
            id::GPU_UNKNOWN
                .error("Which GPU this machine has is not known, so no build can be chosen safely.")
                .with_evidence(why)
                .with_advice(DESCRIBE),
        ),
    }
}

fn unsupported_system(machine: &Machine) -> Option<Finding> {
    (machine.host.os.get() == Some(Os::Linux) && machine.host.glibc.is_absent()).then(|| {
        id::GLIBC_TOO_OLD
            .error("This Linux has no glibc, and every build of torch needs it.")
            .with_advice(
                "Use a distribution or a container image with glibc, such as Debian or Ubuntu.",
            )
    })
}

/// A GPU that the driver itself reported evidently works with it, and is not judged.
pub(super) fn driver_for_other_gpus(machine: &Machine, matrix: &Matrix) -> Option<Finding> {
    let driver = TargetDriver::of(machine, matrix)?;
    let cards = machine.target_gpus().into_iter();
    let unproven =
        cards.filter(|gpu| machine.origin == Origin::Described || gpu.capability.is_none());
    unproven
        .filter_map(|gpu| TargetGpu::of(gpu, matrix))
        .find_map(|gpu| {
            let (id, summary) = match driver.predates(&gpu, matrix) {
                Some(first) => (id::DRIVER_TOO_OLD, driver.says_predates(&gpu, first)),
                None => (
                    id::DRIVER_TOO_NEW,
                    driver.says_dropped(&gpu, driver.has_dropped(&gpu, matrix)?),
                ),
            };
            Some(id.error(summary).with_reinstall_helps(true))
        })
}
