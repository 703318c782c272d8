use super::{compiling_package, finding, torch_cuda, with_other_toolkit};
use crate::base::version::CudaVersion;
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::TOOLKIT_MISSING,
    title: "There is no nvcc to compile extensions with",
    explanation: "torch brings the libraries that it runs with, and no compiler. To build an extension it \
        takes CUDA_HOME, then CUDA_PATH, then the nvcc on PATH, then the usual folder. Having no \
        toolkit is healthy, so this is reported only when one of those variables leads to no \
        nvcc (a note), or an installed package compiles CUDA code when it is used (a warning). \
        Install the toolkit of torch's CUDA version, and set CUDA_HOME to it.",
    sources: &["https://github.com/pytorch/pytorch/blob/main/torch/utils/cpp_extension.py"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let fault = match &machine.toolchain.toolkit {
        Fact::Known { value, .. } if value.has_nvcc => return None,
        Fact::Known { value, source } if source.starts_with("CUDA_") => {
            format!(
                "{source} is {}, which has no nvcc in its bin folder.",
                value.path
            )
        }
        Fact::Unknown { .. } => return None,
        _ => {
            compiling_package(machine)?;
            "No CUDA toolkit with an nvcc was found.".to_owned()
        }
    };
    let wanted = torch_cuda(context);
    let suits = |other: CudaVersion| wanted.is_none_or(|wanted| wanted.major == other.major);
    let finding = finding(&RULE, machine, &fault);
    Some(with_other_toolkit(finding, machine, wanted, suits))
}
