use super::{UNFIT, explained_by, with_answers};
use crate::check::prelude::*;
use crate::machine::Driver;
use crate::machine::driver::{Answer, cuda_error, nvml_error};

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_ERROR,
    title: "The driver failed in a way that no other rule explains",
    explanation: "A library of the driver could not be loaded, or gave an error that has no single cause, \
        or the driver is loaded and starts none of the cards. The finding quotes each call and \
        its code. The fault is below torch, so no change to torch helps. Reboot; if the error \
        stays, the kernel's log usually says why.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__TYPES.html",
        "https://docs.nvidia.com/deploy/nvml-api/group__nvmlDeviceEnums.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

/// Those that explain the failure only when they are errors. The rest hide this rule outright.
const CAUSES: [Rule; 3] = [
    super::linux_driver_in_wsl::RULE,
    super::stub_driver_library::RULE,
    super::libcuda_missing::RULE,
];

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    let finding = if cuda_fails(driver) {
        RULE.error("CUDA cannot start, for a reason that lies in the driver.")
    } else if host.jetson || !management_fails(driver) {
        return None;
    } else if driver.lists_gpus() {
        let summary =
            "The driver's management library fails. Monitoring and work on several GPUs need it.";
        RULE.warning(summary)
    } else {
        RULE.error("The driver cannot list the GPUs.")
    };
    if explained_by(&UNFIT, context) || explained_by(&CAUSES, context) {
        return None;
    }
    let finding = with_answers(finding, context.machine, |_| true);
    let hint = match driver.libcuda.error_code() {
        Some(cuda_error::OUT_OF_MEMORY) => Some(
            "At this stage error 2 means too little address space or RAM: look at `ulimit -v`.",
        ),
        Some(cuda_error::OPERATING_SYSTEM) => {
            Some("Error 304 means that the system refused a call, as a sandbox does.")
        }
        Some(cuda_error::MPS_CONNECTION_FAILED) => {
            Some("Error 805 means that the MPS daemon does not answer: restart or stop it.")
        }
        Some(cuda_error::NO_DEVICE) if driver.lists_gpus() => {
            Some("A GPU in MIG mode shows to CUDA only once it has an instance.")
        }
        _ => None,
    };
    let log = if host.is_windows() || host.wsl {
        "the card's status in Windows' Device Manager"
    } else {
        "the NVRM lines of `sudo dmesg`"
    };
    let finding = hint.into_iter().fold(finding, Finding::with_advice);
    Some(finding.with_advice(format!(
        "Reboot. If the error stays, read {log}, and reinstall the driver."
    )))
}

fn cuda_fails(driver: &Driver) -> bool {
    // Finding no GPU is a fault only where there is one.
    let has_gpu = driver.lists_gpus() || !driver.all_cards().is_empty();
    match driver.libcuda.known() {
        Some(
            Answer::Failed {
                code: cuda_error::NO_DEVICE,
                ..
            }
            | Answer::Works { gpus: 0 },
        ) => has_gpu,
        Some(answer) => answer.is_fault(),
        None => false,
    }
}

fn management_fails(driver: &Driver) -> bool {
    let not_there = [nvml_error::DRIVER_NOT_LOADED, nvml_error::LIBRARY_NOT_FOUND];
    let starts_no_card =
        !driver.lists_gpus() && !driver.all_cards().is_empty() && driver.answers().next().is_some();
    starts_no_card
        || matches!(driver.nvml.known(), Some(Answer::Unloadable { .. }))
        || driver
            .management_error()
            .is_some_and(|code| !not_there.contains(&code))
}
