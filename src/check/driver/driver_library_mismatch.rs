use super::{remedy, with_answers};
use crate::base::version::DriverVersion;
use crate::check::prelude::*;
use crate::machine::Host;
use crate::machine::LibraryName;
use crate::machine::driver::{Answer, cuda_error, device_problem, nvml_error};

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_LIBRARY_MISMATCH,
    title: "The kernel module and the driver's libraries are different versions",
    explanation: "The two halves of the driver must be of one version. An update replaces the libraries at \
        once, and the old module stays loaded until a reboot. The same error comes from a \
        libcuda that belongs to another driver, such as the one in a container image's compat \
        folder, which works only on data-centre GPUs and with some drivers. No change to torch \
        helps.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__TYPES.html",
        "https://docs.nvidia.com/deploy/cuda-compatibility/forward-compatibility.html",
    ],
    hides: &[id::DRIVER_ERROR, id::DRIVER_STATE_STALE],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let driver = &machine.driver;
    let cuda_refuses = matches!(
        driver.libcuda.error_code(),
        Some(cuda_error::SYSTEM_DRIVER_MISMATCH | cuda_error::COMPAT_NOT_SUPPORTED_ON_DEVICE)
    );
    let nvml_refuses = driver.management_error() == Some(nvml_error::LIB_RM_VERSION_MISMATCH);
    let versions = driver
        .kernel_version
        .known()
        .zip(driver.library_version.known());
    let versions = versions.filter(|(module, libraries)| module != libraries);
    let awaits_restart = driver
        .card_with_problem(device_problem::NEEDS_RESTART)
        .is_some();
    if !(cuda_refuses
        || nvml_refuses
        || (!driver.lists_gpus() && (versions.is_some() || awaits_restart)))
    {
        return None;
    }
    // While NVML works, the driver is whole and only this libcuda is a stranger.
    let is_whole = driver.nvml.lists_gpus() || driver.nvidia_smi.lists_gpus();
    let libcuda = context.in_use(LibraryName::Cuda);
    let stranger = libcuda.filter(|copy| cuda_refuses && (is_whole || copy.is_forward_compat()));
    let finding = match stranger {
        Some(copy) => RULE
            .error(format!(
                "The libcuda that is loaded, {}, does not belong to the running driver.",
                copy.path
            ))
            .with_advice(format!(
                "Take {} out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, or remove that copy, so \
                 that the driver's own is found. If the driver was just updated, reboot.",
                copy.folder()
            )),
        None => after_an_update(versions, &machine.host),
    };
    Some(with_answers(finding, machine, Answer::is_fault).with_reinstall_helps(false))
}

fn after_an_update(versions: Option<(&DriverVersion, &DriverVersion)>, host: &Host) -> Finding {
    let summary = match versions {
        Some((module, libraries)) => format!(
            "The loaded kernel module is {module}, and the driver's libraries are {libraries}."
        ),
        None => "The running driver and its libraries are different versions.".to_owned(),
    };
    let finding = RULE.error(format!("{summary} Most likely an update awaits a reboot."));
    let finding = if host.is_windows() || host.wsl {
        finding.with_advice("Restart Windows.")
    } else if host.container {
        finding
            .with_advice("Reboot the host. The container's image must bring no driver of its own.")
    } else {
        finding.with_commands("Reboot.", [remedy::reboot()])
    };
    finding.with_advice(
        "If this survives a reboot, parts of two drivers are installed, often one from a \
         runfile. Remove one of them.",
    )
}
