use super::command;
use crate::check::prelude::*;
use crate::machine::containers::{Access, Engine, Lack};

pub(super) const RULE: Rule = Rule {
    id: id::CONTAINERS_LACK_GPU,
    title: "Containers on this host cannot get the GPU",
    explanation: "Docker needs the NVIDIA Container Toolkit, and on a Jetson its runtime too. Podman needs a \
        CDI specification, which must be written again after each driver update unless the \
        toolkit's service does so. Apptainer needs only `--nv`. envcheck reads this from files, \
        and contacts no daemon. It is a note, since torch outside containers is not affected, and \
        a warning when a Dockerfile is checked.",
    sources: &[
        GUIDE,
        "https://docs.nvidia.com/datacenter/cloud-native/container-toolkit/latest/cdi-support.html",
    ],
    check: |context| findings(context.machine),
    ..Rule::USUAL
};

const GUIDE: &str =
    "https://docs.nvidia.com/datacenter/cloud-native/container-toolkit/latest/install-guide.html";
const USUAL_SPEC: &str = "/etc/cdi/nvidia.yaml";

pub(crate) fn findings(machine: &Machine) -> Vec<Finding> {
    let each = machine.container_access().into_iter();
    let lacking = each.filter_map(|(engine, access)| match access {
        Access::Lacks(lack) => Some(finding(engine, lack, machine)),
        _ => None,
    });
    lacking.collect()
}

fn finding(engine: Engine, lack: Lack, machine: &Machine) -> Finding {
    let containers = machine.host.containers.as_ref();
    let spec = containers.and_then(|found| found.cdi_spec.as_deref());
    // A snapshot's text must not choose which file root overwrites.
    let is_usual = |spec: &&str| {
        let folder = spec.rsplit_once('/').map(|(folder, _)| folder);
        matches!(folder, Some("/etc/cdi" | "/var/run/cdi"))
    };
    let output = format!("--output={}", spec.filter(is_usual).unwrap_or(USUAL_SPEC));
    let generate = ["sudo", "nvidia-ctk", "cdi", "generate", &output];
    let generate = vec![Step::new(generate)];
    let register = vec![
        command("sudo nvidia-ctk runtime configure --runtime=docker"),
        command("sudo systemctl restart docker"),
    ];
    let install =
        format!("To use the GPU in containers, install it as {GUIDE} describes. Then run:");
    let (why, advice, steps) = match lack {
        Lack::Toolkit => (
            "the NVIDIA Container Toolkit is not installed",
            install.as_str(),
            if engine == Engine::Docker {
                register
            } else {
                generate
            },
        ),
        Lack::Runtime => (
            "the nvidia runtime is not registered",
            "Register it:",
            register,
        ),
        Lack::CdiSpec => ("there is no CDI specification", "Write one:", generate),
        Lack::CurrentCdiSpec => (
            "the CDI specification lists the libraries of another driver",
            "Write it again:",
            generate,
        ),
    };
    let can = match (engine, lack) {
        (Engine::Docker, Lack::CurrentCdiSpec) => "may fail to",
        _ => "cannot",
    };
    RULE.info(format!("{engine} {can} give containers the GPU: {why}."))
        .with_commands(advice, steps)
}
