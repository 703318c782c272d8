use super::{finding, torch_cuda, usable_toolkit, with_other_toolkit};
use crate::base::version::CudaVersion;
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::TOOLKIT_VERSION_MISMATCH,
    title: "nvcc does not match torch's CUDA, or cannot compile for the GPU",
    explanation: "torch refuses to build an extension with an nvcc of another CUDA major version than its \
        own, and nvcc cannot compile for a GPU that is newer than it or that it has dropped. A \
        different minor version is fine. torch itself never uses the toolkit, so this is a note, \
        and a warning only when an installed package compiles CUDA code. Set CUDA_HOME to a \
        toolkit of torch's version.",
    sources: &["https://github.com/pytorch/pytorch/blob/main/torch/utils/cpp_extension.py"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (machine, matrix) = (context.machine, context.matrix);
    let toolkit = usable_toolkit(machine)?;
    let nvcc = toolkit.version?;
    let torch = torch_cuda(context);
    let gpus = context.gpus.iter();
    let known = gpus.filter_map(|gpu| Some((gpu, matrix.architecture(gpu.capability)?)));
    let beyond = |version: CudaVersion| {
        known.clone().find(|(_, known)| {
            version < known.first_cuda || known.last_cuda.is_some_and(|last| version > last)
        })
    };
    let other_major = |version: CudaVersion| torch.filter(|torch| torch.major != version.major);
    let place = &toolkit.path;
    let (fault, wanted) = match (other_major(nvcc), beyond(nvcc)) {
        (Some(torch), _) => (
            format!("The nvcc in {place} is of CUDA {nvcc}, and torch of CUDA {torch}."),
            torch,
        ),
        (None, Some((gpu, known))) => {
            let nearest = known
                .last_cuda
                .filter(|&last| nvcc > last)
                .unwrap_or(known.first_cuda);
            let fault = format!("The nvcc in {place}, of CUDA {nvcc}, cannot compile for {gpu}.");
            (
                fault,
                torch
                    .filter(|&torch| beyond(torch).is_none())
                    .unwrap_or(nearest),
            )
        }
        (None, None) => return None,
    };
    let suits = |other| other_major(other).is_none() && beyond(other).is_none();
    let finding = finding(&RULE, machine, &fault);
    Some(with_other_toolkit(finding, machine, Some(wanted), suits))
}
