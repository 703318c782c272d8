use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::PTX_TOO_NEW_FOR_DRIVER,
    title: "The driver cannot compile the build's PTX",
    explanation: "Where a build has no machine code for a GPU, the driver compiles its PTX. Minor-version \
        compatibility does not cover that: the driver must be at least as new as the CUDA that made the PTX. \
        Install a build with machine code for the GPU, or update the driver.",
    sources: &[
        "https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (torch, driver) = context.torch().zip(context.driver.as_ref())?;
    let obstacle = torch.obstacle(&RULE)?;
    let summary = format!("{} {obstacle}. This is {driver}.", torch.name);
    Some(torch.lacks_code(RULE.error(summary)))
}
