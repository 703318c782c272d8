//! Rules about other frameworks, and extensions tied to torch.
//!
//! Where torch has a rule for the same cause, the two share an id.

mod cpu_only;
mod cudnn;
mod extension_abi;
mod extension_gpu;
mod jax_parts;
mod libraries_missing;
mod numpy;
mod overwritten;
#[cfg(test)]
mod sample;
mod unfit;

use crate::base::version::CudaVersion;
use crate::check::prelude::*;
use crate::compat::Installed;
use crate::matrix::{Family, Kind, TORCH};

pub(super) use unfit::is_judged;

pub(super) const RULES: &[Rule] = &[
    overwritten::RULE,
    cpu_only::RULE,
    unfit::GPU_TOO_NEW,
    unfit::GPU_TOO_OLD,
    unfit::DRIVER_TOO_OLD,
    unfit::PTX_TOO_NEW,
    jax_parts::RULE,
    numpy::RULE,
    libraries_missing::RULE,
    cudnn::RULE,
    CLASH,
    extension_abi::RULE,
    extension_gpu::GPU_TOO_NEW,
    extension_gpu::GPU_TOO_OLD,
];

/// The resolver finds this one.
const CLASH: Rule = Rule {
    id: id::FRAMEWORK_CLASH,
    title: "Two frameworks cannot be in one environment",
    explanation: "Each would run here alone, but they need different versions of a package that they share, or \
        NVIDIA's wheels for two CUDAs, which write the same files. The finding names the package. Leave a version \
        open, let an installed framework change too, or give each its own environment.",
    sources: &["https://pip.pypa.io/en/stable/topics/dependency-resolution/"],
    ..Rule::USUAL
};

/// Applies a rule to each installed framework.
fn each_framework(
    context: &Context<'_>,
    check: impl Fn(&Context<'_>, &Installed<'_>) -> Option<Finding>,
) -> Vec<Finding> {
    let judge = |one: &Installed<'_>| Some(check(context, one)?.about(&one.core.name));
    context.frameworks().iter().filter_map(judge).collect()
}

/// Beside torch, TensorFlow is often a mere dependency. Its only wheel for Linux has CUDA, so
/// having that wheel shows no wish to use the GPU.
fn may_be_incidental(installed: &Installed<'_>) -> bool {
    installed.framework.incidental && installed.env.package(TORCH).is_some()
}

/// A finding that the framework cannot use the GPU, which a plan for it fixes.
fn fault(rule: &Rule, installed: &Installed<'_>, summary: impl AsRef<str>) -> Finding {
    let finding = match may_be_incidental(installed) {
        true => rule.warning(summary),
        false => rule.error(summary),
    };
    finding.fixed_by_plan_for(installed.framework)
}

/// For a framework that is probably a mere dependency.
fn if_wanted(note: Finding, Family { name, .. }: &Family) -> Finding {
    let advice = format!("If it should use the GPU, run `envcheck install {name}`.");
    note.with_advice(advice).with_reinstall_helps(true)
}

/// An installed extension, and the CUDA build of torch beside it.
struct Tied<'a> {
    extension: &'a Family,
    package: &'a Package,
    torch: &'a Package,
    cuda: CudaVersion,
    env: &'a PythonEnv,
}

impl Tied<'_> {
    fn name(&self) -> String {
        format!("{} {}", self.package.name, self.package.version)
    }
}

/// Applies a rule to each. Beside a torch without CUDA, that torch is the root cause.
fn each_extension(
    context: &Context<'_>,
    check: impl Fn(&Context<'_>, &Tied<'_>) -> Option<Finding>,
) -> Vec<Finding> {
    let Some((env, torch)) = context.env_with_torch() else {
        return Vec::new();
    };
    let judge = |package: &Package| {
        let is_imported = std::ptr::eq(env.package(&package.name)?, package);
        let family = context
            .matrix
            .family_of_kind(&package.name, Kind::Extension)?;
        let tied = Tied {
            extension: Some(family)
                .filter(|it| is_imported && (it.is_read() || it.pinned_by_torch))?,
            package,
            torch,
            cuda: torch.cuda.get()?,
            env,
        };
        Some(check(context, &tied)?.about(&package.name))
    };
    env.packages.iter().filter_map(judge).collect()
}
