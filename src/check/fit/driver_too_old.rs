use crate::check::prelude::*;
use crate::check::{advise_compat_package, fixed_driver};
use crate::compat::Obstacle;

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_TOO_OLD,
    title: "The driver is too old for the build's CUDA, or for the GPU",
    explanation: "A build needs a driver of its CUDA's major version or later (before CUDA 11, of its minor version \
        too). Within a major, the \"CUDA Version\" of nvidia-smi is no ceiling. Either install a build for an \
        older CUDA, which needs no administrator, or update the driver. A GPU also needs a driver that is no \
        older than itself.",
    sources: &[
        "https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html",
        "https://docs.nvidia.com/deploy/cuda-compatibility/forward-compatibility.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (torch, driver) = context.torch().zip(context.driver.as_ref())?;
    let obstacle @ Obstacle::Driver { cuda, needs } = torch.obstacle(&RULE)? else {
        return None;
    };
    let name = &torch.name;
    let summary = format!("{name} uses CUDA {cuda} and {obstacle}. This is {driver}.");
    let finding = RULE.error(summary).fixed_by_plan();
    // A newer driver is no way out where the build has no code for the GPU anyway.
    if torch.obstacles.len() > 1 {
        return Some(finding);
    }
    let needs = match needs {
        Some(needs) => format!("{needs} or later"),
        None => format!("one for CUDA {cuda}"),
    };
    let finding = finding.with_advice(match fixed_driver(context.machine, context.matrix) {
        Some(fixed) => format!("Install a build for this driver. {fixed}"),
        None => format!(
            "Install a build for this driver, or keep this torch and update the driver to {needs}."
        ),
    });
    let package = driver.compat_package_for(*cuda, &context.gpus, context.matrix);
    Some(package.into_iter().fold(finding, advise_compat_package))
}
