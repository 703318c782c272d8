use super::about_unproven;
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_TOO_OLD,
    title: "The driver is older than the GPU",
    explanation: "A driver runs only the cards that existed when it was made: Ada and Hopper need branch \
        520 or later, and Blackwell 570. With an older one the card shows on the PCI bus and \
        CUDA finds no GPU. Install the driver that the finding names. Beside another GPU that \
        works, this is only a note.",
    sources: &[
        "https://docs.nvidia.com/datacenter/tesla/drivers/cuda-toolkit-driver-and-architecture-matrix.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let driver = context.driver.as_ref()?;
    about_unproven(&RULE, context, |gpu| {
        let first = driver.predates(gpu, context.matrix)?;
        Some(driver.says_predates(gpu, first))
    })
}
