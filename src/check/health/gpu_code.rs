//! A package whose binaries have no code for the GPU.

use super::{each_fault, remedy};
use crate::base::version::Reach;
use crate::check::prelude::*;
use crate::compat::{TargetGpu, code_fit};
use crate::machine::health::{Harm, Kernels};

pub(super) const TOO_NEW: Rule = Rule {
    id: id::GPU_TOO_NEW_FOR_BUILD,
    title: "Any package's binaries are older than the GPU",
    explanation: "None of its binaries has machine code or PTX for this GPU, so its kernels fail with \"no kernel \
        image is available\". This is common for an extension that was compiled on another computer. It is a \
        note where all its kernels are for special targets such as sm_90a, since those are often optional. Take \
        another release, or compile it for this GPU.",
    sources: &["https://docs.nvidia.com/cuda/blackwell-compatibility-guide"],
    check: |context| check(&TOO_NEW, context),
    ..Rule::USUAL
};

pub(super) const TOO_OLD: Rule = Rule {
    id: id::GPU_TOO_OLD_FOR_BUILD,
    title: "Any package's binaries are only for newer GPUs",
    check: |context| check(&TOO_OLD, context),
    ..TOO_NEW
};

fn check(rule: &Rule, context: &Context<'_>) -> Vec<Finding> {
    let finding = |context: &Context<'_>, env: &PythonEnv, Kernels { package, code }: &Kernels| {
        (!context.torch_cannot_run()).then_some(())?;
        let cuda = context.torch().map(|torch| torch.cuda);
        let fit = |gpu: &TargetGpu| code_fit(code, cuda, gpu.capability, context.matrix);
        let gpu = context.gpus.iter().find(|gpu| fit(gpu).is_none())?;
        let mut targets = code.sass.iter().chain(&code.ptx);
        let is_too_new = targets
            .clone()
            .all(|target| target.capability < gpu.capability);
        let is_special = targets.all(|target| target.reach != Reach::Ordinary);
        let harm = if is_special { Harm::None } else { Harm::Stops };
        let summary = format!("{package} has no code for {gpu}, so its kernels cannot run there.");
        let finding = rule.about(package, harm, summary);
        let finding = finding.with_evidence(format!("By its own files, it has code for {code}."));
        (is_too_new == (rule.id == TOO_NEW.id)).then(|| match harm {
            Harm::None => finding,
            _ => remedy::replace(context, env, package, finding),
        })
    };
    each_fault(context, |health| &health.kernels, finding)
}
