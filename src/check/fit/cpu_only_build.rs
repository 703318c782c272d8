use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::CPU_ONLY_BUILD,
    title: "The installed torch was built without CUDA",
    explanation: "torch's own version file says that it has no CUDA, so no driver, toolkit or cuDNN can make it \
        see a GPU. PyPI's wheel for Windows is such a build, and conda's solver takes one rather than fail. \
        Replace it with the plan's commands, which cannot end in a CPU build. It is an error only beside an \
        NVIDIA card.",
    sources: &["https://pytorch.org/get-started/locally/"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let torch = machine.package("torch").filter(|it| it.cuda.is_absent())?;
    let name = describe(torch);
    let kind = match torch.other_gpu {
        Some(other) => format!("was built for {other}"),
        None => "is a CPU build".to_owned(),
    };
    let maker = context.matrix.other_maker(machine);
    if let Some(maker) = maker.filter(|_| torch.other_gpu.is_some()) {
        let finding = RULE.info(format!("{name} {kind}. envcheck does not judge it."));
        return Some(match machine.gpus {
            Fact::Absent { .. } => finding,
            _ if context.has_card() => finding.with_advice(
                "It cannot use the NVIDIA GPU. For that, make another environment: `envcheck \
                resolve --python 3.12`.",
            ),
            _ => finding.with_advice(context.matrix.route_of(maker)),
        });
    }
    if !context.has_card() {
        let remark = match machine.gpus {
            _ if maker.is_some() => "It cannot use this machine's GPU.",
            Fact::Absent { .. } => "That suits a machine without an NVIDIA GPU.",
            _ => "It cannot use an NVIDIA GPU, should this machine have one.",
        };
        return Some(RULE.info(format!("{name} {kind}. {remark}")));
    }
    let reason = if torch.other_gpu.is_some() {
        None
    } else if machine.package("cpuonly").is_some() {
        Some("conda's cpuonly package is installed, and blocks every CUDA build.")
    } else if is_from_conda(torch) {
        Some("conda takes a CPU build silently unless the CUDA build is forced.")
    } else {
        let reason = "On Windows, a plain `pip install torch` gives this build.";
        machine.host.is_windows().then_some(reason)
    };
    let summary =
        format!("{name} {kind}. No driver, CUDA toolkit or cuDNN can make it see an NVIDIA GPU.");
    let finding = RULE.error(summary).with_all_evidence(reason);
    Some(finding.fixed_by_plan())
}
