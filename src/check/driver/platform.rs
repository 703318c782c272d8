//! What to say where NVIDIA's usual driver cannot be installed or updated.

use crate::check::prelude::*;
use crate::matrix::CompatPackage;
use crate::matrix::Matrix;

/// `no-nvidia-gpu`, for a machine that has no NVIDIA GPU and computes with another maker's.
pub(crate) fn only_other_maker(
    machine: &Machine,
    matrix: &Matrix,
    severity: Severity,
) -> Option<Finding> {
    let maker = matrix.other_maker(machine)?;
    machine.gpus.is_absent().then_some(())?;
    let mut cards = matrix.other_gpus(machine).into_iter();
    let summary = match cards.find(|card| card.maker == maker) {
        Some(card) => format!("This machine has {card}, and no NVIDIA GPU."),
        None => format!("No NVIDIA GPU was found, and the installed torch is for {maker}."),
    };
    let finding = Finding::new(id::NO_NVIDIA_GPU, severity, Class::Environment, summary);
    Some(finding.with_advice(matrix.route_of(maker)))
}

/// What to say in place of "update the driver", where no desktop driver may be installed.
pub(crate) fn fixed_driver(machine: &Machine, matrix: &Matrix) -> Option<&'static str> {
    let mut gpus = machine.all_gpus().iter();
    if matrix.is_jetson(machine) {
        Some(
            "A Jetson's driver is a part of JetPack, and changes only with it. Never install a \
             desktop driver there.",
        )
    } else if gpus.any(|gpu| machine.role_of(gpu) == crate::machine::Role::Virtual) {
        Some(
            "A vGPU needs the guest driver that goes with its host. Get a newer one only from the \
             cloud or from the administrator.",
        )
    } else {
        None
    }
}

/// Adds the way to keep an old driver: forward compatibility.
pub(crate) fn advise_compat_package(finding: Finding, package: &CompatPackage) -> Finding {
    let cuda = package.cuda;
    let name = format!("cuda-compat-{}-{}", cuda.major, cuda.minor);
    finding.with_commands(
        format!(
            "To keep this driver, use forward compatibility. Install {name} from NVIDIA's CUDA \
             repository, put its folder first in LD_LIBRARY_PATH, and run envcheck again. Without \
             root, unpack the package anywhere with `dpkg -x` or `rpm2cpio`."
        ),
        [
            Step::new(["sudo", "apt", "install", &name]),
            Step::new::<&str>([])
                .with_env("LD_LIBRARY_PATH", format!("/usr/local/cuda-{cuda}/compat")),
        ],
    )
}
