use super::{command, with_answers};
use crate::check::prelude::*;
use crate::machine::driver::{Answer, cuda_error};

pub(super) const RULE: Rule = Rule {
    id: id::FABRIC_MANAGER_MISSING,
    title: "The machine has NVSwitch, and no fabric manager is running",
    explanation: "On HGX and DGX boards CUDA does not start until the fabric manager has set up the links \
        between the GPUs: cuInit gives 802, \"system not yet initialized\", while nvidia-smi \
        looks healthy. The service must be of exactly the driver's version, so it often stops \
        after a driver update. Install that version and start it.",
    sources: &["https://docs.nvidia.com/datacenter/tesla/fabric-manager-user-guide/"],
    hides: &[id::DRIVER_ERROR],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    (driver.libcuda.error_code() == Some(cuda_error::SYSTEM_NOT_READY)).then_some(())?;
    let summary =
        "CUDA cannot start until NVIDIA's fabric manager has set up the links between the GPUs.";
    let mut finding = with_answers(RULE.error(summary), context.machine, Answer::is_fault);
    if driver.nvswitch {
        finding = finding.with_evidence("The PCI bus has an NVSwitch.");
    }
    let version = driver
        .version()
        .map_or(String::new(), |version| format!(", {version}"));
    let place = if host.container { " on the host" } else { "" };
    let start = command("sudo systemctl enable --now nvidia-fabricmanager");
    let finding = finding
        .with_commands(format!("Start the service{place}:"), [start])
        .with_advice(format!("If it is missing or will not start, install the nvidia-fabricmanager package of exactly the driver's version{version}."));
    Some(finding.with_reinstall_helps(true))
}
