use super::{UNFIT, card_name, command, explained_by, remedy, with_answers};
use crate::check::prelude::*;
use crate::machine::Host;
use crate::machine::driver::{Answer, Card, Module, device_problem, nvml_error};

pub(super) const RULE: Rule = Rule {
    id: id::DRIVER_MISSING,
    title: "The card has no NVIDIA driver, or it is not loaded",
    explanation: "An NVIDIA card is on the PCI bus, and NVIDIA's driver does not run it. No Python package \
        or CUDA toolkit contains the driver. The finding tells these apart: none is installed; \
        nouveau, which has no CUDA, holds the card; the module was not built for the running \
        kernel; Secure Boot may have refused it; it is simply not loaded. Where a driver must be \
        installed, it names the branch that suits the card.",
    sources: &[
        "https://docs.nvidia.com/datacenter/tesla/drivers/cuda-toolkit-driver-and-architecture-matrix.html",
        "https://docs.nvidia.com/datacenter/tesla/driver-installation-guide/",
    ],
    hides: &[id::DRIVER_ERROR, id::DRIVER_STATE_STALE],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

/// The free drivers that come with Linux.
const FREE_DRIVERS: [&str; 3] = ["nouveau", "NovaCore", "nova_core"];
const WINDOWS_DRIVER: &str = "nvlddmkm";

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    if driver.lists_gpus() || driver.module_is_loaded() || explained_by(&UNFIT, context) {
        return None;
    }
    let card = driver
        .all_cards()
        .iter()
        .find(|card| wants_driver(card, context.machine))?;
    let name = card_name(card, context);
    let installed = driver.module.known();
    let holder = card
        .bound_to
        .as_deref()
        .filter(|holder| FREE_DRIVERS.contains(holder));
    let finding = match (installed, holder) {
        (Some(module), _) if !is_built(module, host) => not_built(module, host),
        (Some(_), _) if host.secure_boot == Some(true) && holder.is_none() => refused(),
        (Some(_), Some(holder)) => displaced(&name, holder, host),
        (Some(_), None) => idle(),
        (None, Some(holder)) => {
            let summary = format!(
                "The {holder} driver, which has no CUDA, runs {name}, and NVIDIA's is not installed."
            );
            remedy::install(RULE.error(summary), context)
        }
        (None, None) => {
            let state = if host.container {
                "loaded"
            } else {
                "installed"
            };
            let summary = format!("No NVIDIA driver is {state} for {name}.");
            remedy::install(RULE.error(summary), context)
        }
    };
    Some(with_answers(finding, context.machine, Answer::is_fault))
}

/// False for a card that was set aside on purpose, and where the driver's state is not known.
fn wants_driver(card: &Card, Machine { host, driver, .. }: &Machine) -> bool {
    let holder = card.bound_to.as_deref();
    if host.is_windows() {
        let has_driver = holder.is_some_and(|holder| holder.eq_ignore_ascii_case(WINDOWS_DRIVER));
        return card.problem != Some(device_problem::DISABLED)
            && (!has_driver || driver.libcuda.is_absent());
    }
    let is_known = !matches!(driver.module, Fact::Unknown { .. })
        || driver.libcuda.is_absent()
        || driver.management_error() == Some(nvml_error::DRIVER_NOT_LOADED);
    is_known && !card.is_passed_through() && holder != Some("nvidia")
}

fn is_built(module: &Module, host: &Host) -> bool {
    host.kernel
        .as_ref()
        .is_none_or(|kernel| module.built_for.contains(kernel))
}

fn uses_apt(host: &Host) -> bool {
    let id = host.distribution.as_ref().map(|known| known.id.as_str());
    matches!(id, Some("ubuntu" | "debian"))
}

fn not_built(module: &Module, host: &Host) -> Finding {
    let kernel = host.kernel.as_deref().unwrap_or_default();
    let mut finding = RULE
        .error(format!("NVIDIA's driver is installed, but its module was not built for the running kernel, {kernel}."))
        .with_reinstall_helps(true);
    if !module.built_for.is_empty() {
        let others = list(&module.built_for, "and");
        finding = finding.with_evidence(format!("It is there for {others}."));
    }
    let headers = (uses_apt(host) && remedy::is_kernel_release(kernel))
        .then(|| Step::new(["sudo", "apt", "install", &format!("linux-headers-{kernel}")]));
    let build = [command("sudo dkms autoinstall"), remedy::reboot()];
    finding
        .with_commands(
            "Install this kernel's headers, and build the module:",
            headers.into_iter().chain(build),
        )
        .with_advice(
            "If dkms is missing or fails, update the driver's packages: a prebuilt module lags \
             behind the kernel, and an old driver does not compile for a new one.",
        )
}

fn load() -> Step {
    Step::new(["sudo", "modprobe", "nvidia"])
}

fn refused() -> Finding {
    RULE.error("NVIDIA's kernel module is installed and not loaded. Secure Boot is on, and has most likely refused it.")
        .with_commands("Try to load it. \"Key was rejected by service\" confirms the cause.", [load()])
        .with_advice(
            "Then enrol the key that signed it with `sudo mokutil --import KEY`, reboot and choose \
             \"Enroll MOK\". KEY is /var/lib/shim-signed/mok/MOK.der on Ubuntu and \
             /var/lib/dkms/mok.pub on Debian. Or turn Secure Boot off in the firmware's settings.",
        )
}

fn displaced(name: &str, holder: &str, host: &Host) -> Finding {
    let summary = format!(
        "NVIDIA's driver is installed, but {holder}, which has no CUDA, took {name} first."
    );
    let rebuild = command(match uses_apt(host) {
        true => "sudo update-initramfs -u",
        false => "sudo dracut --force",
    });
    let module = if holder == "nouveau" {
        holder
    } else {
        "nova_core"
    };
    RULE.error(summary)
        .with_reinstall_helps(false)
        .with_advice("If you have not rebooted since installing the driver, reboot.")
        .with_commands(
            format!("Otherwise put the line `blacklist {module}` in /etc/modprobe.d/blacklist-{module}.conf, and run:"),
            [rebuild, remedy::reboot()],
        )
}

fn idle() -> Finding {
    RULE.error("NVIDIA's kernel module is installed and not loaded.")
        .with_commands(
            "Load it, or reboot. If it refuses, `sudo dmesg` says why.",
            [load()],
        )
        .with_advice(
            "On a laptop, see that the card is not switched off, as by `prime-select intel`.",
        )
}
