use super::remedy::DOWNLOAD;
use super::with_answers;
use crate::check::driver::platform::only_other_maker;
use crate::check::prelude::*;
use crate::machine::driver::Answer;
use crate::machine::host::Scheduler;

pub(super) const RULE: Rule = Rule {
    id: id::NO_NVIDIA_GPU,
    title: "No NVIDIA GPU was found",
    explanation: "Neither the PCI bus nor a driver shows an NVIDIA GPU. That is normal on a laptop without \
        one, in an image that is being built and on a cluster's login node, so it is only a \
        warning. To plan for a GPU that is elsewhere, run `envcheck probe` there and pass its \
        output to `--machine`, or name the GPU with `--gpu`. `envcheck resolve --cpu` gives the \
        build without CUDA. An AMD, Intel or Apple GPU is named, with its maker's instructions.",
    sources: &["https://developer.nvidia.com/cuda-gpus"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (machine, matrix) = (context.machine, context.matrix);
    let host = &machine.host;
    machine.gpus.is_absent().then_some(())?;
    // A login node's own GPU says nothing of the cluster's.
    let is_login_node = host.scheduler.is_some() && machine.maker_of_torch().is_none();
    if let Some(finding) = only_other_maker(machine, matrix, Severity::Warning)
        && !is_login_node
    {
        return Some(finding);
    }
    let mut finding = RULE.warning("No NVIDIA GPU was found.");
    if machine.driver.libcuda.known().is_some() {
        finding = finding.with_evidence("The driver's libraries are installed, and find none.");
    }
    finding = with_answers(finding, machine, Answer::is_fault);
    if let Some(scheduler) = &host.scheduler {
        finding = on_a_cluster(finding, scheduler);
    }
    if host.wsl {
        finding = finding.with_advice(format!(
            "WSL2 shows a GPU only through the Windows driver. If the computer has one, install \
             that from {DOWNLOAD}, and run `wsl --update` and `wsl --shutdown` in Windows."
        ));
    }
    if host.container {
        finding = finding.with_advice(
            "If the host has one, start the container with it: `--gpus all` for Docker.",
        );
    }
    Some(finding.with_advice(
        "To plan for a GPU that is elsewhere, name it: `envcheck resolve --gpu \"RTX 3060\"`. \
         For the build without CUDA, use `envcheck resolve --cpu`.",
    ))
}

fn on_a_cluster(finding: Finding, scheduler: &Scheduler) -> Finding {
    let name = &scheduler.name;
    if scheduler.in_job {
        return finding.with_advice(format!(
            "This {name} job runs on a node without one. Ask for a GPU."
        ));
    }
    let launcher: &[&str] = match name.as_str() {
        "Slurm" => &["srun", "--gres=gpu:1"],
        _ => &[],
    };
    let probe = launcher
        .iter()
        .copied()
        .chain(["envcheck", "probe", "-o", "node.json"]);
    finding.with_commands(
        format!(
            "This looks like the login node of a {name} cluster. Probe a GPU node in a job, and \
             plan for that:"
        ),
        [
            Step::new(probe),
            Step::new(["envcheck", "resolve", "--machine", "node.json"]),
        ],
    )
}
