use super::about_unproven;
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_TOO_NEW,
    title: "The driver has dropped the GPU",
    explanation: "NVIDIA's drivers stop supporting old cards: branch 470 is the last for Kepler, and 580 \
        for Maxwell, Pascal and Volta. A later driver installs without complaint, and then finds \
        no GPU. Remove it and install the last branch that supports the card. Beside another GPU \
        that works, this is only a note.",
    sources: &[
        "https://docs.nvidia.com/datacenter/tesla/drivers/cuda-toolkit-driver-and-architecture-matrix.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let driver = context.driver.as_ref()?;
    about_unproven(&RULE, context, |gpu| {
        let last = driver.has_dropped(gpu, context.matrix)?;
        Some(driver.says_dropped(gpu, last))
    })
}
