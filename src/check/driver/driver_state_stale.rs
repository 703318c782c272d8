use super::with_answers;
use crate::check::prelude::*;
use crate::machine::driver::{Answer, cuda_error};

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_STATE_STALE,
    title: "The driver is installed, but CUDA cannot start in its present state",
    explanation: "cuInit gives its \"unknown error\", 999. On Linux that nearly always means that the \
        nvidia_uvm module is stuck, as after a suspend, or was never loaded. nvidia-smi does not \
        use that module, and still works. Reload the module, or reboot.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__TYPES.html",
        "https://github.com/gbionics/jaxsim/issues/50",
    ],
    hides: &[id::DRIVER_ERROR],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    if driver.libcuda.error_code() != Some(cuda_error::UNKNOWN) || host.is_windows() || host.wsl {
        return None;
    }
    let summary = "CUDA cannot start. Most likely the driver's nvidia_uvm module is stuck, as often after a suspend.";
    let place = if host.container { " on the host" } else { "" };
    let reload = ["rmmod", "modprobe"].map(|program| Step::new(["sudo", program, "nvidia_uvm"]));
    let finding = with_answers(RULE.error(summary), context.machine, |_: &Answer| true)
        .with_reinstall_helps(false)
        .with_commands(
            format!("Stop every program that uses CUDA, and reload the module{place}:"),
            reload,
        );
    Some(finding.with_advice("If that fails, reboot."))
}
