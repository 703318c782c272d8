use super::{UNFIT, card_name, explained_by};
use crate::check::prelude::*;
use crate::machine::Origin;
use crate::machine::driver::{Answer, Card, cuda_error, device_problem, nvml_error};

pub(super) const RULE: Rule = Rule {
    id: id::GPU_HIDDEN,
    title: "The machine has a GPU, and this process is not given it",
    explanation: "The card and its driver may be fine, and something keeps them from this process: \
        CUDA_VISIBLE_DEVICES is empty or names no GPU that exists; the container or the batch \
        job was started without a GPU; the user may not open the device files; or the card is \
        disabled, in MIG mode with no slice, or kept for a virtual machine. The finding says which. Hiding only some of the \
        GPUs is no fault.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-c-programming-guide/#env-vars",
        "https://docs.nvidia.com/datacenter/cloud-native/container-toolkit/latest/docker-specialized.html",
    ],
    hides: &[id::DRIVER_ERROR],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

const VARIABLE: &str = "CUDA_VISIBLE_DEVICES";

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let finding = by_mig(machine)
        .or_else(|| by_variable(machine))
        .or_else(|| by_container(machine))
        .or_else(|| by_permission(machine))
        .or_else(|| by_scheduler(machine).filter(|_| !explained_by(&UNFIT, context)))
        .or_else(|| set_aside(context))?;
    Some(finding.with_reinstall_helps(false))
}

fn by_mig(machine: &Machine) -> Option<Finding> {
    let all_unsliced = machine.gpus.known()?.iter().all(|gpu| gpu.mig_mode);
    (all_unsliced && !machine.driver.libcuda.lists_gpus()).then(|| {
        RULE.error("The GPU is in MIG mode, and this process has no slice of it.")
            .with_commands(
                "Ask for a slice, or make one with `nvidia-smi mig`. To turn MIG off:",
                [Step::new(["sudo", "nvidia-smi", "-mig", "0"])],
            )
    })
}

fn by_variable(machine: &Machine) -> Option<Finding> {
    let Machine { host, driver, .. } = machine;
    let value = host.variable(VARIABLE)?;
    let gpus = machine.all_gpus();
    let has_gpus = driver.lists_gpus()
        || (driver.module_is_loaded() && !gpus.is_empty())
        || (machine.origin != Origin::Described && gpus.is_empty() && !machine.gpus.is_absent());
    let is_to_blame = match driver.libcuda.error_code() {
        Some(cuda_error::NO_DEVICE) => has_gpus && host.may_hide_every_gpu(),
        Some(cuda_error::INVALID_DEVICE) => true,
        _ => !gpus.is_empty() && gpus.iter().all(|gpu| gpu.visible == Some(false)),
    };
    is_to_blame.then_some(())?;
    let summary = match value {
        "" => format!("{VARIABLE} is set and empty, which hides every GPU."),
        _ => format!("{VARIABLE} is `{value}`, which leaves CUDA no GPU."),
    };
    let numbers = match gpus.len() {
        0 => "GPUs count from 0".to_owned(),
        1 => "The only GPU is 0".to_owned(),
        count => format!("The GPUs are 0 to {}", count - 1),
    };
    let advice = format!("Unset it, or list each GPU that you want once. {numbers}.");
    let step = if host.is_windows() {
        Step::new::<&str>([]).with_env(VARIABLE, "0")
    } else {
        Step::new(["unset", VARIABLE])
    };
    Some(match &host.scheduler {
        Some(scheduler) if scheduler.in_job => ask_the_scheduler(RULE.error(summary)),
        _ => RULE.error(summary).with_commands(advice, [step]),
    })
}

/// The kernel's side of the driver shows in every container, and its libraries only in one that
/// was given a GPU.
fn by_container(Machine { host, driver, .. }: &Machine) -> Option<Finding> {
    if !host.container || driver.lists_gpus() {
        return None;
    }
    if driver.management_error() == Some(nvml_error::UNKNOWN) {
        let summary = "This container has lost its access to the GPU, as when the host's systemd is reloaded.";
        return Some(RULE.error(summary).with_advice("Restart the container."));
    }
    // A libcuda of the image's own, whether empty, a stub or for compatibility, is no driver.
    let has_no_driver = match driver.libcuda.known() {
        None | Some(Answer::Unloadable { .. }) => !matches!(driver.libcuda, Fact::Unknown { .. }),
        Some(Answer::Failed {
            code: cuda_error::NO_DEVICE | cuda_error::STUB_LIBRARY,
            ..
        }) => driver.nvml.is_absent(),
        Some(_) => false,
    };
    let was_given_none = matches!(
        host.variable("NVIDIA_VISIBLE_DEVICES"),
        Some("" | "none" | "void")
    );
    (driver.module_is_loaded() && (has_no_driver || was_given_none)).then(|| {
        RULE.error("The host has an NVIDIA driver, and this container was started without the GPU.")
            .with_advice(
                "Start it with `--gpus all` (Docker), `--device nvidia.com/gpu=all` (Podman) or \
                 `--nv` (Apptainer), or with a limit of nvidia.com/gpu (Kubernetes). All but \
                 Apptainer need the NVIDIA Container Toolkit on the host.",
            )
    })
}

fn by_permission(Machine { driver, .. }: &Machine) -> Option<Finding> {
    let refused = [nvml_error::NO_PERMISSION, nvml_error::OPERATING_SYSTEM];
    let is_refused = driver
        .management_error()
        .is_some_and(|code| refused.contains(&code));
    (is_refused && !driver.lists_gpus()).then(|| {
        RULE.error("The system does not let this process use the GPU.").with_advice(
            "On Linux, `ls -l /dev/nvidia*` shows the group that you must belong to, often video. \
             A sandbox or a service must also be allowed those devices.",
        )
    })
}

fn by_scheduler(Machine { host, driver, .. }: &Machine) -> Option<Finding> {
    let scheduler = host.scheduler.as_ref()?;
    let sees_none =
        driver.libcuda.error_code() == Some(cuda_error::NO_DEVICE) && !driver.lists_gpus();
    (sees_none && driver.module_is_loaded() && !driver.all_cards().is_empty()).then(|| {
        let summary = format!(
            "This node has a GPU, and {} has most likely given it to no job of yours.",
            scheduler.name
        );
        ask_the_scheduler(RULE.error(summary))
    })
}

fn ask_the_scheduler(finding: Finding) -> Finding {
    finding.with_advice("Ask the scheduler for a GPU, as with Slurm's `--gres=gpu:1`.")
}

fn set_aside(context: &Context<'_>) -> Option<Finding> {
    let driver = &context.machine.driver;
    let cards = driver.all_cards();
    let first = cards.first().filter(|_| !driver.lists_gpus())?;
    if let Some(card) = driver.card_with_problem(device_problem::DISABLED) {
        let summary = format!("Windows has {} disabled.", card_name(card, context));
        return Some(
            RULE.error(summary)
                .with_advice("Enable it in Device Manager, under Display adapters."),
        );
    }
    cards.iter().all(Card::is_passed_through).then(|| {
        RULE.error(format!(
            "Linux keeps {} for a virtual machine.",
            card_name(first, context)
        ))
        .with_advice(
            "Work in that virtual machine, or take the card's id out of the vfio-pci settings \
                 in /etc/modprobe.d and on the kernel's command line, and reboot.",
        )
    })
}
