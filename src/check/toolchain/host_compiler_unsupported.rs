use super::{finding, usable_toolkit};
use crate::check::prelude::*;
use crate::machine::toolchain::CompilerKind;

pub(super) const RULE: Rule = Rule {
    id: id::HOST_COMPILER_UNSUPPORTED,
    title: "nvcc does not accept this gcc, clang or MSVC",
    explanation: "nvcc hands ordinary C++ to the system's compiler and reads its headers, so each toolkit \
        accepts only the compilers of its time, and stops with \"unsupported GNU version\" or \
        \"unsupported Microsoft Visual Studio version\". torch itself is not affected, so this \
        is a note, and a warning only when an installed package compiles CUDA code. Select a \
        compiler within the range, or a newer toolkit of the same major version.",
    sources: &[
        "https://docs.nvidia.com/cuda/cuda-installation-guide-linux/#host-compiler-support-policy",
        "https://docs.nvidia.com/cuda/cuda-installation-guide-microsoft-windows/",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let cuda = usable_toolkit(machine)?.version?;
    let release = context.matrix.cuda_release(cuda)?;
    let compiler = machine
        .toolchain
        .compiler
        .known()
        .filter(|own| !release.accepts(own))?;
    let refusal = |accepted: String| {
        let fault =
            format!("The nvcc of CUDA {cuda} accepts {accepted}, and would call {compiler}.");
        finding(&RULE, machine, &fault).with_evidence(format!("It is {}.", compiler.path))
    };
    let (c, cpp, newest) =
        match compiler.kind {
            CompilerKind::Gcc => ("gcc", "g++", release.max_gcc?),
            CompilerKind::Clang => ("clang", "clang++", release.max_clang?),
            CompilerKind::Msvc => {
                let (first, last) = release.msvc_tools()?;
                return Some(refusal(format!("MSVC 14.{first} to 14.{last}")).with_advice(
                "To compile, add such a toolset in the Visual Studio Installer, and select it \
                 with the -vcvars_ver option of vcvarsall.bat.",
            ));
            }
            CompilerKind::Other => return None,
        };
    let select = Step::new::<&str>([])
        .with_env("CC", format!("{c}-{newest}"))
        .with_env("CXX", format!("{cpp}-{newest}"));
    Some(refusal(format!("{c} up to {newest}")).with_commands(
        format!("To compile, install {c} {newest} beside it, and select that:"),
        [select],
    ))
}
