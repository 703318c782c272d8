//! Rules about compiling extensions. They are notes, and warnings only where something compiles.

mod host_compiler_missing;
mod host_compiler_unsupported;
#[cfg(test)]
mod tests;
mod toolkit_missing;
mod toolkit_version_mismatch;

use crate::base::version::CudaVersion;
use crate::check::prelude::*;
use crate::machine::snapshot;
use crate::machine::toolchain::{COMPILING_PACKAGES, Toolkit};

pub(super) const RULES: &[Rule] = &[
    toolkit_missing::RULE,
    toolkit_version_mismatch::RULE,
    host_compiler_unsupported::RULE,
    host_compiler_missing::RULE,
];

const DOWNLOAD: &str = "https://developer.nvidia.com/cuda-toolkit-archive";

/// An installed package that compiles CUDA code when it is used.
fn compiling_package(machine: &Machine) -> Option<&'static str> {
    let mut names = COMPILING_PACKAGES.into_iter();
    names.find(|name| machine.package(name).is_some())
}

fn finding(rule: &Rule, machine: &Machine, fault: &str) -> Finding {
    let finding = match compiling_package(machine) {
        Some(name) => rule.warning(format!(
            "{fault} {name} compiles CUDA code when it is used."
        )),
        None => rule.info(format!(
            "{fault} This matters only if you compile CUDA extensions."
        )),
    };
    finding.with_reinstall_helps(true)
}

/// None for a torch that cannot run here, since the one that replaces it may have another CUDA.
fn torch_cuda(context: &Context<'_>) -> Option<CudaVersion> {
    let judged = context.torch()?;
    judged.obstacles.is_empty().then_some(judged.cuda)
}

/// The toolkit that torch would compile with, if it can compile.
fn usable_toolkit(machine: &Machine) -> Option<&Toolkit> {
    machine
        .toolchain
        .toolkit
        .known()
        .filter(|toolkit| toolkit.has_nvcc)
}

/// Points to another installed toolkit that `suits`, the nearest to torch's CUDA, or else says to
/// install one of the `wanted` version.
fn with_other_toolkit(
    finding: Finding,
    machine: &Machine,
    wanted: Option<CudaVersion>,
    suits: impl Fn(CudaVersion) -> bool,
) -> Finding {
    let others = machine.toolchain.others.iter();
    let others = others.filter_map(|other| Some((other.version.filter(|&it| suits(it))?, other)));
    let distance = |version: CudaVersion| wanted.map(|wanted| wanted.minor.abs_diff(version.minor));
    let Some((version, other)) = others.min_by_key(|(version, _)| distance(*version)) else {
        let which = wanted.map_or("a CUDA toolkit".to_owned(), |it| {
            format!("the CUDA {it} toolkit")
        });
        return finding.with_advice(format!(
            "To compile, install {which} from {DOWNLOAD}, without its driver, and set CUDA_HOME to it."
        ));
    };
    let select = Step::new::<&str>([]).with_env("CUDA_HOME", &other.path);
    finding.with_commands(
        format!(
            "To compile, set CUDA_HOME to the CUDA {version} toolkit in {}.",
            other.path
        ),
        (!snapshot::is_redacted(&other.path)).then_some(select),
    )
}
