use super::with_answers;
use crate::check::prelude::*;
use crate::machine::driver::Answer;

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_UNRESPONSIVE,
    title: "The driver crashed or hung when it was asked about the GPUs",
    explanation: "envcheck asks the driver in a child process, and the child crashed or was still waiting. \
        Each call has 10 seconds, and one that starts every GPU has 3 more for each further GPU. The \
        finding names the call. Any CUDA program would fail in the same way. A reboot usually fixes \
        it; if not, the kernel's log tells a failing card from a damaged driver. For a driver that \
        is only slow, set ENVCHECK_TIMEOUT to more seconds.",
    sources: &[
        "https://docs.nvidia.com/deploy/xid-errors/",
        "https://docs.nvidia.com/deploy/driver-persistence/",
    ],
    hides: &[id::DRIVER_ERROR],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    let (_, first) = driver
        .answers()
        .find(|(_, answer)| answer.is_unresponsive())?;
    let hung = matches!(first, Answer::Hung { .. });
    let what = if hung { "did not answer" } else { "crashed" };
    let is_down = |answer: &Fact<Answer>| answer.known().is_some_and(Answer::is_unresponsive);
    // torch needs both libraries, and never runs nvidia-smi.
    let finding = if driver.libcuda.lists_gpus() && !is_down(&driver.nvml) {
        RULE.warning(format!("nvidia-smi {what}, although CUDA works."))
    } else {
        RULE.error(format!(
            "The NVIDIA driver {what} when it was asked about the GPUs."
        ))
    };
    let log = if host.is_windows() || host.wsl {
        "nvlddmkm's entries in Windows' Event Viewer"
    } else {
        "the NVRM and Xid lines of `sudo dmesg`"
    };
    let mut finding = with_answers(finding, context.machine, Answer::is_unresponsive)
        .with_advice("Reboot. On a cluster, use another node and report this one.")
        .with_advice(format!(
            "If it returns, read {log}. If they show no fault of the card, reinstall the driver."
        ));
    if hung {
        finding = finding.with_advice(
            "If the driver is merely slow to start, set ENVCHECK_TIMEOUT=60 and run this again.",
        );
    }
    Some(finding)
}
