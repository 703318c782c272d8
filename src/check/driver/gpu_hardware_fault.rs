use super::with_answers;
use crate::check::prelude::*;
use crate::machine::driver::{Answer, cuda_error, device_problem, nvml_error};

pub(super) const RULE: Rule = Rule {
    id: id::GPU_HARDWARE_FAULT,
    class: Class::Hardware,
    title: "The driver reports that a card is failing",
    explanation: "The driver has lost contact with a GPU, finds its power cables loose, gets no interrupts \
        from it, wants it reset, or meets memory errors that it cannot correct; or Windows has \
        stopped the card with code 43. No package can cause or cure that. Power the machine off \
        and on, and if the fault returns, check the card's power, cooling and slot.",
    sources: &[
        "https://docs.nvidia.com/deploy/nvml-api/group__nvmlDeviceEnums.html",
        "https://docs.nvidia.com/deploy/xid-errors/",
    ],
    hides: &[id::DRIVER_ERROR, id::DRIVER_STATE_STALE, id::DRIVER_MISSING],
    check: |context| Vec::from_iter(find(context)),
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let driver = &context.machine.driver;
    let stopped = driver.card_with_problem(device_problem::REPORTED_FAILURE);
    // Newer drivers give a GPU that has fallen off the bus their "unknown error".
    let has_no_handle = matches!(
        driver.nvml.known(),
        Some(Answer::Failed { call, code: nvml_error::UNKNOWN }) if call.contains("GetHandle")
    );
    let management = has_no_handle
        .then_some(nvml_error::GPU_IS_LOST)
        .or(driver.management_error());
    let summary = match (management, driver.libcuda.error_code()) {
        (Some(nvml_error::GPU_IS_LOST), _) => "The driver has lost contact with a GPU.",
        (Some(nvml_error::INSUFFICIENT_POWER), _) => {
            "A GPU's power cables are not properly attached."
        }
        (Some(nvml_error::IRQ_ISSUE), _) => "The kernel gets no interrupts from a GPU.",
        (Some(nvml_error::RESET_REQUIRED), _) => "A GPU has failed, and must be reset.",
        (_, Some(cuda_error::ECC_UNCORRECTABLE)) => {
            "A GPU's memory has errors that cannot be corrected."
        }
        _ if stopped.is_some() && !driver.lists_gpus() => {
            let finding =
                RULE.error("Windows has stopped the card because it reported problems (code 43).");
            return Some(finding.with_advice(
                "Power the computer off and on. If the code stays, reinstall the driver; if it \
                 still stays, suspect the card or its power.",
            ));
        }
        _ => return None,
    };
    let finding = with_answers(RULE.error(summary), context.machine, Answer::is_fault)
        .with_advice("Power the machine off and on. On a cluster, use another node and report this one.")
        .with_advice("If it returns, check the card's power cables, cooling and slot, and undo any overclocking.");
    Some(finding.with_reinstall_helps(false))
}
