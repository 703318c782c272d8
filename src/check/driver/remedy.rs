//! Which driver suits the machine's cards, and how to install it.

use super::command;
use crate::base::platform::{Arch, Os};
use crate::check::prelude::*;
use crate::compat::{TargetGpu, lowest_driver};
use crate::machine::Host;
use crate::machine::Origin;
use crate::machine::host::Distribution;

pub(super) const DOWNLOAD: &str = "https://www.nvidia.com/drivers";
const LINUX_GUIDE: &str = "https://docs.nvidia.com/datacenter/tesla/driver-installation-guide/";
const REPOSITORIES: &str = "https://developer.download.nvidia.com/compute/cuda/repos";
const KEYRING: &str = "cuda-keyring_1.1-1_all.deb";
/// Debian's `nvidia-driver` has moved past this branch, which has a package of its own up to 12.
const DEBIAN_LEGACY_BRANCH: u32 = 470;

struct Choice {
    branch: u32,
    /// Whether later branches have dropped one of the cards.
    is_last: bool,
    /// Why this one, as a sentence.
    reason: String,
}

/// Adds the driver to install, and the way to do it on this system.
pub(super) fn install(finding: Finding, context: &Context<'_>) -> Finding {
    let finding = finding.with_reinstall_helps(true);
    if let Some(fixed) = super::fixed_driver(context.machine, context.matrix) {
        return finding.with_advice(fixed);
    }
    let host = &context.machine.host;
    let choice = choose(context);
    let mut reason = choice.reason.clone();
    if host.wsl {
        return finding.with_advice(format!(
            "{reason} Install it on Windows, from {DOWNLOAD}, and never inside WSL2."
        ));
    }
    if host.is_windows() {
        return finding.with_advice(format!(
            "{reason} Download it from {DOWNLOAD}, and restart Windows."
        ));
    }
    // A described driver may be on any system.
    let is_here = context.machine.origin != Origin::Described;
    if host.container && is_here {
        reason += " It belongs on the host, which may run another Linux than this container.";
    }
    let recipe = host
        .distribution
        .as_ref()
        .filter(|_| is_here)
        .and_then(|distribution| match distribution.id.as_str() {
            "ubuntu" => Some(ubuntu(&choice)),
            "debian" => debian(&choice, distribution, host),
            _ => None,
        });
    let Some((how, commands)) = recipe else {
        return finding.with_advice(format!(
            "{reason} Install it as {LINUX_GUIDE} describes, and reboot."
        ));
    };
    let steps = commands.iter().map(|line| command(line));
    let finding = finding.with_commands(format!("{reason} {how}"), steps.chain([reboot()]));
    if host.secure_boot == Some(true) {
        return finding.with_advice(
            "Secure Boot is on. If the installer asks for a password, choose \"Enroll MOK\" at the \
             next start and give it again, or the module will be refused.",
        );
    }
    finding
}

pub(super) fn reboot() -> Step {
    Step::new(["sudo", "reboot"])
}

fn choose(context: &Context<'_>) -> Choice {
    let (machine, matrix, gpus) = (context.machine, context.matrix, &context.gpus);
    let architecture = |gpu: &TargetGpu| matrix.architecture(gpu.capability);
    let architectures = || gpus.iter().filter_map(architecture);
    let lasts = architectures().filter_map(|known| Some((known.last_driver_branch?, &known.name)));
    let firsts = architectures().filter_map(|known| known.first_driver_branch);
    let first = firsts.max().unwrap_or(0);
    let on_linux = !machine.host.is_windows() && !machine.host.wsl;
    let needs_open = on_linux && architectures().any(|known| known.needs_open_modules);

    if let Some((branch, name)) = lasts.min() {
        let mut reason = format!("Driver {branch} is the last branch for {name} cards.");
        if first > branch || needs_open {
            reason += " It cannot also run the newest card here: no one driver runs both.";
        }
        return Choice {
            branch,
            is_last: true,
            reason,
        };
    }
    let newest = matrix.cuda_releases().last();
    let floor = newest.and_then(|release| lowest_driver(release.version, Os::Linux, matrix));
    let ids = machine
        .all_gpus()
        .iter()
        .filter_map(|gpu| gpu.pci_device_id);
    let listed = ids.filter_map(|id| matrix.gpu_by_pci_id(id)?.first_linux_driver);
    let branch = listed
        .chain(floor)
        .map(|driver| driver.branch())
        .fold(first, u32::max);
    let reason = match (gpus.is_empty(), needs_open) {
        (true, _) => format!(
            "The matrix does not know this card. A new one needs the newest driver, and one from \
             before 2012 runs no current PyTorch. Most others take driver {branch} or later."
        ),
        (_, true) => format!(
            "The card needs driver {first} or later with the open kernel modules, and {branch} or \
             later also runs every current build of PyTorch."
        ),
        _ => format!(
            "Driver {branch} or later suits the card, and runs every current build of PyTorch."
        ),
    };
    Choice {
        branch,
        is_last: false,
        reason,
    }
}

/// What to say, and commands whose words have no spaces in them.
type Recipe = (String, Vec<String>);

/// Every card that the newest drivers support is supported by the open modules, and no other.
fn ubuntu(choice: &Choice) -> Recipe {
    let flavour = if choice.is_last { "" } else { "-open" };
    let commands = vec![
        "sudo apt update".to_owned(),
        format!("sudo apt install nvidia-driver-{}{flavour}", choice.branch),
    ];
    let how = "If apt lacks the package below, `ubuntu-drivers list` shows what it has.";
    (how.to_owned(), commands)
}

fn debian(choice: &Choice, debian: &Distribution, host: &Host) -> Option<Recipe> {
    let release: Option<u32> = debian.release.as_ref().and_then(|text| text.parse().ok());
    let (headers, folder) = match host.arch.get() {
        Some(Arch::Aarch64) => ("linux-headers-arm64", "sbsa"),
        _ => ("linux-headers-amd64", "x86_64"),
    };
    let kernel = host
        .kernel
        .as_deref()
        .filter(|kernel| is_kernel_release(kernel) && !host.container);
    let headers = kernel.map_or(headers.to_owned(), |kernel| {
        format!("{headers} linux-headers-{kernel}")
    });
    let update = "sudo apt update".to_owned();
    if choice.is_last {
        let package = match (choice.branch, release) {
            (DEBIAN_LEGACY_BRANCH, Some(..=12)) => {
                "nvidia-tesla-470-driver nvidia-tesla-470-smi libnvidia-tesla-470-cuda1"
            }
            (DEBIAN_LEGACY_BRANCH, _) | (_, None | Some(14..)) => return None,
            _ => "nvidia-driver nvidia-smi libcuda1",
        };
        let how = "Debian's own driver is no newer than that. Add contrib, non-free and \
                   non-free-firmware to apt's sources, run these commands, and then envcheck again.";
        return Some((
            how.to_owned(),
            vec![update, format!("sudo apt install {headers} {package}")],
        ));
    }
    let commands = vec![
        format!(
            "wget {REPOSITORIES}/debian{}/{folder}/{KEYRING}",
            release.filter(|&number| number >= 12)?
        ),
        format!("sudo dpkg -i {KEYRING}"),
        update,
        format!("sudo apt install {headers} nvidia-open"),
    ];
    let how = "Debian's own is older, so add contrib to apt's sources and take NVIDIA's:";
    Some((how.to_owned(), commands))
}

/// A snapshot's text goes into a command only if it could be no more than one package's name.
pub(super) fn is_kernel_release(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c))
}
