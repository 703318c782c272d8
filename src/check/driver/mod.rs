//! Rules about the card and its driver.

pub(crate) mod containers_lack_gpu;
mod display_gpu;
mod driver_error;
mod driver_library_mismatch;
mod driver_missing;
mod driver_state_stale;
mod driver_too_new;
mod driver_too_old;
mod driver_unresponsive;
mod fabric_manager_missing;
mod gpu_hardware_fault;
mod gpu_hidden;
mod libcuda_missing;
mod linux_driver_in_wsl;
mod no_nvidia_gpu;
mod platform;
mod remedy;
mod stub_driver_library;
#[cfg(test)]
mod tests;
#[cfg(test)]
pub(super) mod trial;
mod windows_dll_missing;
mod wrong_kernel_module;

use crate::check::prelude::*;
use crate::compat::TargetGpu;
use crate::machine::driver::{Answer, Card, cuda_error, nvml_error};
use crate::machine::{Gpu, Origin};
pub(crate) use platform::{advise_compat_package, fixed_driver};

pub(super) const RULES: &[Rule] = &[
    linux_driver_in_wsl::RULE,
    stub_driver_library::RULE,
    driver_library_mismatch::RULE,
    gpu_hardware_fault::RULE,
    driver_unresponsive::RULE,
    driver_too_new::RULE,
    driver_too_old::RULE,
    wrong_kernel_module::RULE,
    driver_missing::RULE,
    gpu_hidden::RULE,
    libcuda_missing::RULE,
    fabric_manager_missing::RULE,
    driver_state_stale::RULE,
    driver_error::RULE,
    no_nvidia_gpu::RULE,
    windows_dll_missing::RULE,
    display_gpu::RULE,
    containers_lack_gpu::RULE,
];

/// The rules by which the installed driver cannot run the card.
const UNFIT: [Rule; 3] = [
    driver_too_new::RULE,
    driver_too_old::RULE,
    wrong_kernel_module::RULE,
];

/// Whether one of `rules` finds an error. A rule's `hides` would also hide behind a mere note.
fn explained_by(rules: &[Rule], context: &Context<'_>) -> bool {
    let mut findings = rules.iter().flat_map(|rule| (rule.check)(context));
    findings.any(|finding| finding.is_error())
}

/// A command whose words have no spaces in them.
fn command(line: &str) -> Step {
    Step::new(line.split(' '))
}

/// Adds what each of the driver's interfaces said, where `matters` holds for it.
fn with_answers(finding: Finding, machine: &Machine, matters: fn(&Answer) -> bool) -> Finding {
    let answers = machine
        .driver
        .answers()
        .filter(|(_, answer)| matters(answer));
    let lines = answers.map(|(interface, answer)| {
        let name = match (interface, answer) {
            ("libcuda", Answer::Failed { code, .. }) => cuda_error::name(*code),
            (_, Answer::Failed { code, .. }) => nvml_error::name(*code),
            _ => None,
        };
        let line = name.map_or(format!("{answer}."), |name| format!("{answer}, {name}."));
        if line.starts_with(interface) {
            line
        } else {
            format!("{interface}: {line}")
        }
    });
    finding.with_all_evidence(lines)
}

fn model(card: &Card, context: &Context<'_>) -> Option<TargetGpu> {
    let gpu = Gpu {
        pci_device_id: Some(card.device_id),
        ..Gpu::default()
    };
    TargetGpu::of(&gpu, context.matrix)
}

/// Reads as a noun: `the GeForce RTX 3060`.
fn card_name(card: &Card, context: &Context<'_>) -> String {
    match model(card, context).and_then(|gpu| gpu.name) {
        Some(name) => format!("the {name}"),
        None => format!("the NVIDIA card with PCI id {:04x}", card.device_id),
    }
}

/// The models that are there and that the driver did not report. What it reports evidently works
/// with it, whatever the matrix says.
fn unproven(context: &Context<'_>) -> Vec<TargetGpu> {
    let (machine, matrix) = (context.machine, context.matrix);
    if machine.origin == Origin::Described {
        return context.gpus.clone();
    }
    let cards = machine.driver.all_cards().iter();
    let mut models: Vec<_> = cards.filter_map(|card| model(card, context)).collect();
    if machine.driver.lists_gpus() {
        let all = machine
            .all_gpus()
            .iter()
            .filter_map(|gpu| TargetGpu::of(gpu, matrix));
        let proven: Vec<_> = all.map(|gpu| gpu.capability).collect();
        models.retain(|gpu| !proven.contains(&gpu.capability));
    }
    models
}

/// Reports the first unproven card for which `fault` has a sentence. That is an error unless the
/// driver runs another, as when an old card only drives the screen.
fn about_unproven(
    rule: &Rule,
    context: &Context<'_>,
    fault: impl Fn(&TargetGpu) -> Option<String>,
) -> Option<Finding> {
    let machine = context.machine;
    let summary = unproven(context).iter().find_map(fault)?;
    if machine.driver.lists_gpus() && machine.origin != Origin::Described {
        let note = format!("{summary} The plan and the other findings leave that card out.");
        return Some(rule.info(note));
    }
    Some(remedy::install(rule.error(summary), context))
}
