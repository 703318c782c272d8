use super::{about_unproven, driver_too_new, driver_too_old, explained_by};
use crate::base::version::Capability;
use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::WRONG_KERNEL_MODULE,
    title: "The loaded flavour of NVIDIA's kernel module does not run the card",
    explanation: "On Linux each driver comes with two kernel modules. Blackwell and later cards work only \
        with the open one, and Volta and earlier cards only with the proprietary one. With the \
        wrong one nvidia-smi says \"No devices were found\". Install the other flavour. Beside \
        another GPU that works, this is only a note.",
    sources: &[
        "https://download.nvidia.com/XFree86/Linux-x86_64/580.95.05/README/kernel_open.html",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

/// The open module needs the system processor that cards have had since Turing.
const FIRST_FOR_OPEN: Capability = Capability::new(7, 5);

fn find(context: &Context<'_>) -> Option<Finding> {
    let is_open = context.machine.driver.module.known()?.open?;
    if explained_by(&[driver_too_new::RULE, driver_too_old::RULE], context) {
        return None;
    }
    about_unproven(&RULE, context, |gpu| {
        let needs_open = context
            .matrix
            .architecture(gpu.capability)?
            .needs_open_modules;
        let (loaded, needed) = match is_open {
            false if needs_open => ("proprietary", "open"),
            true if gpu.capability < FIRST_FOR_OPEN => ("open", "proprietary"),
            _ => return None,
        };
        Some(format!(
            "NVIDIA's {loaded} kernel module is loaded, and {gpu} works only with the {needed} one."
        ))
    })
}
