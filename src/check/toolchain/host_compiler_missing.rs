use super::{finding, usable_toolkit};
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::HOST_COMPILER_MISSING,
    title: "nvcc has no C++ compiler to call",
    explanation: "nvcc compiles only the GPU's code, and needs gcc on Linux or MSVC on Windows for the \
        rest. A toolkit is installed and no such compiler was found. torch itself is not \
        affected, so this is a note, and a warning only when an installed package compiles CUDA \
        code.",
    sources: &["https://docs.nvidia.com/cuda/cuda-compiler-driver-nvcc/#supported-host-compilers"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    usable_toolkit(machine).filter(|_| machine.toolchain.compiler.is_absent())?;
    let advice = if machine.host.is_windows() {
        "To compile, install the Visual Studio Build Tools with \"Desktop development with C++\"."
    } else {
        "To compile, install gcc and g++: the package build-essential on Debian and Ubuntu."
    };
    let fault = "nvcc is installed, and no C++ compiler was found for it.";
    Some(finding(&RULE, machine, fault).with_advice(advice))
}
