//! A binary that the loader would refuse, under the id of its cause.

use super::{each_fault, is_torch_damaged, remedy};
use crate::check::prelude::*;
use crate::machine::health::{Binary, Harm, Lack, Unloadable};
use crate::machine::loading::component;
use crate::plan::Install;

pub(super) const OTHER_TORCH: Rule = Rule {
    id: id::EXTENSION_ABI_MISMATCH,
    title: "Any package's binary was built for another torch or CUDA",
    explanation: "envcheck replays the loader for every binary that links torch or CUDA. This one needs a symbol \
        that the installed libraries lack, or the libraries of another CUDA than torch's. It is a warning where the \
        package goes on without that binary. Take another release of the package, or compile it again.",
    sources: &["https://man7.org/linux/man-pages/man8/ld.so.8.html"],
    check: |context| check(&OTHER_TORCH, context),
    ..Rule::USUAL
};

pub(super) const CUDA_MISSING: Rule = Rule {
    id: id::CUDA_LIBRARY_MISSING,
    title: "Any package's binary needs a CUDA library that is nowhere",
    explanation: "The library is neither on the loader's path nor anywhere in the environment. Some wheels, such as \
        CTranslate2 4.4, bring only the front of cuDNN 8, which fails on first use beside cuDNN 9. Install NVIDIA's \
        wheel, or a release of the package for the libraries that you have.",
    check: |context| check(&CUDA_MISSING, context),
    ..OTHER_TORCH
};

pub(super) const SYSTEM_MISSING: Rule = Rule {
    id: id::SYSTEM_LIBRARY_MISSING,
    title: "A GPU package's binary needs a library of the system that is missing or too old",
    explanation: "Examples are FFmpeg for torchcodec, and a glibc or libstdc++ that is older than the one the \
        binary was built on (\"version GLIBC_2.32 not found\"). Install the library, or take a build of the package \
        for an older system.",
    check: |context| check(&SYSTEM_MISSING, context),
    ..OTHER_TORCH
};

fn check(rule: &Rule, context: &Context<'_>) -> Vec<Finding> {
    let own = |context: &Context<'_>, env: &PythonEnv, one: &Unloadable| {
        // Beside a card, a torch without CUDA is the root cause. Without one, CUDA's libraries may stay away.
        let has_cpu_torch = env.package("torch").is_some_and(|it| it.cuda.is_absent());
        let is_told = match one.lack {
            Lack::OfTorch | Lack::CudaLibrary if has_cpu_torch && context.has_card() => false,
            Lack::CudnnPart => context.has_card(),
            Lack::CudaLibrary => context.has_card() || one.harm == Harm::Stops,
            _ => true,
        };
        (is_told && rule_for(one).id == rule.id && !is_torch_damaged(env))
            .then(|| finding(context, env, one))
    };
    each_fault(context, |health| &health.unloadable, own)
}

fn rule_for(unloadable: &Unloadable) -> &'static Rule {
    match unloadable.lack {
        Lack::OfTorch | Lack::CudaSymbol => &OTHER_TORCH,
        Lack::CudaLibrary if unloadable.beside.is_some() => &OTHER_TORCH,
        Lack::CudaLibrary | Lack::CudnnPart => &CUDA_MISSING,
        Lack::SystemVersion | Lack::OtherLibrary => &SYSTEM_MISSING,
    }
}

fn finding(context: &Context<'_>, env: &PythonEnv, one: &Unloadable) -> Finding {
    let Binary { package, file } = &one.binary;
    let (harm, lack, wanted, beside) = (one.harm, &one.lack, &one.wanted, &one.beside);
    let torch = env
        .package("torch")
        .map_or("torch".into(), |torch| format!("torch {}", torch.version));
    let (cause, why) = match (lack, beside) {
        (Lack::OfTorch, _) => (
            format!("was not built for {torch}"),
            "which this torch lacks".into(),
        ),
        (Lack::CudaLibrary, Some(other)) => (
            format!("needs a different CUDA from that of {torch}"),
            format!("and torch has {other}"),
        ),
        (Lack::CudnnPart, Some(other)) => (
            format!("needs a different cuDNN from that of {torch}"),
            format!("and torch has {other}"),
        ),
        (Lack::CudaSymbol, Some(library)) => (
            "was built for a newer CUDA".into(),
            format!("which this {library} lacks"),
        ),
        (Lack::SystemVersion, Some(library)) => (
            "was built for a newer system".into(),
            format!("which {library} lacks"),
        ),
        _ => (
            format!("needs {wanted}"),
            "which the loader will not find".into(),
        ),
    };
    let effect = match harm {
        _ if *lack == Lack::CudnnPart => "It fails when it first uses cuDNN.",
        Harm::Stops => "Its compiled code cannot be loaded.",
        _ => "It runs without its compiled code for the GPU.",
    };
    let finding = rule_for(one).about(package, harm, format!("{package} {cause}. {effect}"));
    let finding = finding.with_evidence(format!("{file} needs {wanted}, {why}."));
    match (lack, beside) {
        (Lack::OtherLibrary, _) => finding.with_repair(&format!("Install the system's or conda's package that has {wanted}."), []),
        (Lack::CudaLibrary | Lack::CudnnPart, None) => finding.with_repair(
                "Install that library, and add its folder to the loader's path if the package does not look there.",
                wheel_of(wanted).map(|wheel| remedy::install(env, Install::of([wheel]))),
            ),
        _ => remedy::replace(context, env, package, finding),
    }
}

/// Only for the libraries whose own major version is CUDA's.
fn wheel_of(library: &str) -> Option<String> {
    let component =
        component(library).filter(|it| ["cublas", "cuda-runtime", "cuda-nvrtc"].contains(it))?;
    let (_, number) = library.split_once(".so.").or(library.split_once("64_"))?;
    match number.get(..2)?.parse().ok()? {
        major @ (11 | 12) => Some(format!("nvidia-{component}-cu{major}")),
        major @ 13_u8.. => Some(format!("nvidia-{component}=={major}.*")),
        _ => None,
    }
}
