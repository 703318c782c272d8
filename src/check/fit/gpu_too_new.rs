use super::Judged;
use crate::check::prelude::*;
use crate::compat::Obstacle;

pub(super) const RULE: Rule = Rule {
    id: id::GPU_TOO_NEW_FOR_BUILD,
    title: "The build is older than the GPU",
    explanation: "Machine code runs only on GPUs of its own major architecture. A build without code for the GPU \
        imports and even says that CUDA is available, then fails with \"no kernel image is available\": an \
        error. A build that has usable code, but whose CUDA is older than the GPU, runs most work and fails in \
        cuFFT and in operations that are compiled at run time: a warning. Either way, install a build for a \
        newer CUDA.",
    sources: &[
        "https://docs.nvidia.com/cuda/blackwell-compatibility-guide",
        "https://github.com/pytorch/pytorch/issues/88038",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let torch @ Judged { name, cuda, .. } = context.torch()?;
    let obstacles = torch.obstacles.iter();
    let without_code = obstacles.filter_map(|obstacle| match obstacle {
        Obstacle::GpuTooNew(gpu) => Some(gpu),
        _ => None,
    });
    let gpus = list(without_code, "and");
    if !gpus.is_empty() {
        let summary = format!("{name} is too old for {gpus}: it has no code that runs there.");
        return Some(torch.lacks_code(RULE.error(summary)));
    }
    torch.obstacles.is_empty().then_some(())?;
    let gpu = torch.fit.predates.as_ref()?;
    let effect = match (&torch.code, &torch.fit.ptx_only) {
        (None, _) => "It may have no code that runs there",
        (_, Some(_)) => {
            "The driver must compile its PTX, which is slow, and some operations can fail"
        }
        _ => "Most operations work, but cuFFT and those that are compiled at run time can fail",
    };
    let summary = format!("{name} uses CUDA {cuda}, which is older than {gpu}. {effect}.");
    Some(torch.lacks_code(RULE.warning(summary)))
}
