//! An extension that cannot run on the GPU, which is either too new or too old for it.

use super::{Tied, each_extension};
use crate::check::prelude::*;
use crate::check::repair;
use crate::compat::Contents;

pub(super) const GPU_TOO_NEW: Rule = Rule {
    id: id::GPU_TOO_NEW_FOR_BUILD,
    title: "An extension of torch is older than the GPU",
    explanation: "torch runs here, but the binary of xformers, flash-attn, bitsandbytes or vLLM has neither machine \
        code nor PTX for this GPU, so its kernels fail with \"no kernel image is available\". Take a newer release, \
        or build it from source for this GPU.",
    sources: &["https://docs.nvidia.com/cuda/blackwell-compatibility-guide"],
    check: |context| each_extension(context, too_new),
    ..Rule::USUAL
};

pub(super) const GPU_TOO_OLD: Rule = Rule {
    id: id::GPU_TOO_OLD_FOR_BUILD,
    title: "An extension of torch does not support a GPU this old",
    explanation: "torch runs here, but the extension's binary has no code for this GPU, or its makers do not support \
        it: FlashAttention 2 needs Ampere, and triton Volta. Do without it, or take an older release. triton comes \
        with torch unasked, so for it this is only a note.",
    sources: &["https://github.com/Dao-AILab/flash-attention#installation-and-features"],
    check: |context| each_extension(context, too_old),
    ..GPU_TOO_NEW
};

fn too_new(context: &Context<'_>, tied: &Tied<'_>) -> Option<Finding> {
    without_code(&GPU_TOO_NEW, "a newer", context, tied)
}

fn too_old(context: &Context<'_>, tied: &Tied<'_>) -> Option<Finding> {
    unsupported(context, tied).or_else(|| without_code(&GPU_TOO_OLD, "an older", context, tied))
}

fn unsupported(context: &Context<'_>, tied: &Tied<'_>) -> Option<Finding> {
    let lowest = tied.extension.lowest_for(&tied.package.release())?;
    (!context.torch_cannot_run()).then_some(())?;
    let mut gpus = context.gpus.iter();
    let gpu = gpus.find(|gpu| gpu.capability < lowest)?;
    let summary = format!(
        "{} needs a GPU of capability {lowest} or later, and cannot run on {gpu}.",
        tied.name()
    );
    let finding = match tied.extension.pinned_by_torch {
        true => GPU_TOO_OLD.info(summary),
        false => GPU_TOO_OLD.error(summary),
    };
    let instead = tied.extension.instead.iter();
    Some(instead.fold(finding.with_reinstall_helps(false), Finding::with_advice))
}

/// `which` release would have code: "a newer" or "an older".
fn without_code(rule: &Rule, which: &str, context: &Context, tied: &Tied) -> Option<Finding> {
    (!context.torch_cannot_run()).then_some(())?;
    let code = tied.package.code.known()?;
    let contents = Contents {
        cuda: tied.cuda,
        code: Some(code),
        cudnn: None,
    };
    let (_, obstacles) = contents.examine(None, &context.gpus, context.matrix);
    let obstacle = obstacles.iter().find(|it| it.finding_id() == rule.id)?;
    let summary = format!("{} {obstacle}. torch itself is not affected.", tied.name());
    let evidence = format!("By its own files, it has code for {code}.");
    let advice =
        format!("Take {which} release of it, build it from source for this GPU, or uninstall it.");
    let finding = rule.error(summary).with_evidence(evidence);
    let by_hand = |finding: Finding| finding.with_repair(&advice, []);
    Some(repair::by_plan_for(context, tied.package, finding, by_hand))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{faults, kernels, venv};

    #[test]
    fn the_binarys_own_architectures_decide() {
        let trial = venv("torch==2.7.1+cu128 vllm==0.9.0")
            .with_file("vllm/_C.abi3.so", kernels(12, &[80, 90], ""));
        assert_eq!(
            faults(&trial.on("RTX 5090", "580")),
            ["Error gpu-too-new-for-build"]
        );
        assert_eq!(
            faults(&trial.on("T4", "580")),
            ["Error gpu-too-old-for-build"]
        );
        assert_eq!(trial.on("RTX 4090", "580").findings, []);
    }

    #[test]
    fn some_kernels_for_a_gpu_are_enough_and_a_stray_one_is_not() {
        use crate::binary::sample::{Elf, fatbin};
        let with_one_in = |count: usize| {
            let fatbin = [fatbin(&[(2, 80, 0)]).repeat(count), fatbin(&[(2, 75, 0)])].concat();
            let library = Elf {
                fatbin: &fatbin,
                ..Elf::default()
            };
            let trial = venv("torch==2.7.1+cu128 vllm==0.9.0")
                .with_file("vllm/_C.abi3.so", library.bytes());
            faults(&trial.on("T4", "580"))
        };
        assert_eq!(with_one_in(5), [""; 0]);
        assert_eq!(with_one_in(40), ["Error gpu-too-old-for-build"]);
    }

    #[test]
    fn the_makers_lowest_gpu_holds_without_a_binary() {
        let with =
            |pins: &str, gpu: &str| faults(&venv("torch==2.5.1+cu124").with(pins).on(gpu, "570"));
        assert_eq!(
            with("flash-attn==2.7.4", "T4"),
            ["Error gpu-too-old-for-build"]
        );
        assert_eq!(with("flash-attn==1.0.9", "T4"), [""; 0]);
        assert_eq!(
            with("triton==3.1.0", "GTX 1080 Ti"),
            ["Info gpu-too-old-for-build"]
        );
        assert_eq!(with("triton==3.1.0", "V100"), [""; 0]);
    }
}
