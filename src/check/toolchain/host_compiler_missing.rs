use super::{finding, usable_toolkit};
use crate::check::prelude::*;
use crate::plan::MissingTools;

pub(super) const RULE: Rule = Rule {
    id: id::HOST_COMPILER_MISSING,
    title: "A compiler, or Python's headers, are missing",
    explanation: "nvcc compiles only the GPU's code, and needs gcc on Linux or MSVC on Windows for the \
        rest. Triton, on which vLLM and others run, compiles a small C module when it first uses the GPU. That \
        needs gcc or clang and Python's headers, which slim images and Ubuntu's own Python lack. torch itself is not \
        affected, so this is a warning only when an installed package compiles as it runs.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-compiler-driver-nvcc/#supported-host-compilers",
        "https://github.com/triton-lang/triton/blob/main/python/triton/runtime/build.py",
    ],
    check: |context| Vec::from_iter(for_triton(context).or_else(|| for_nvcc(context))),
    ..Rule::USUAL
};

fn for_triton(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let missing = MissingTools::of(machine)?;
    let family = |package: &Package| context.matrix.family(&package.name);
    let mut families = machine.python.known()?.packages.iter().filter_map(family);
    let user = &families.find(|family| family.needs_compiler)?.name;
    let finding = RULE.warning(format!(
        "{user} compiles C code when it runs, but {}. It can fail when it first uses the GPU.",
        missing.fault()
    ));
    Some(match missing.command(machine) {
        Some(step) => finding.with_repair("Install what is missing. torch can stay.", [step]),
        None => finding.with_repair(&missing.advice(), []),
    })
}

fn for_nvcc(context: &Context<'_>) -> Option<Finding> {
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
