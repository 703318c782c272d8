use super::Judged;
use crate::check::prelude::*;
use crate::compat::Obstacle;

pub(super) const RULE: Rule = Rule {
    id: id::GPU_TOO_OLD_FOR_BUILD,
    title: "The build has dropped the GPU",
    explanation: "New builds drop old architectures: CUDA 13 and cuDNN 9.11 have nothing for Maxwell, Pascal or \
        Volta, although the last driver for those GPUs reports CUDA 13. Such a build fails with \"no kernel \
        image is available\", or in every convolution. Install a variant for an older CUDA, or an older release.",
    sources: &[
        "https://docs.nvidia.com/datacenter/tesla/drivers/cuda-toolkit-driver-and-architecture-matrix.html",
        "https://github.com/pytorch/pytorch/issues/162574",
    ],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some(torch @ Judged { name, .. }) = context.torch() else {
        return Vec::new();
    };
    let finding = |obstacle: &Obstacle| match obstacle {
        Obstacle::GpuTooOld(gpu) => {
            let summary =
                format!("{name} no longer supports {gpu}: it has no code that runs there.");
            Some(torch.lacks_code(RULE.error(summary)))
        }
        Obstacle::Cudnn { .. } => {
            let summary = format!("{name} {obstacle}, so convolutions fail.");
            Some(RULE.error(summary).fixed_by_plan())
        }
        _ => None,
    };
    torch.obstacles.iter().filter_map(finding).collect()
}
