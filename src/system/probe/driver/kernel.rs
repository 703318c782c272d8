//! NVIDIA's Linux kernel module.

use std::path::Path;

use crate::base::platform::Os;
use crate::base::version::DriverVersion;
use crate::machine::driver::Module;
use crate::machine::{Fact, Host};
use crate::system::probe::System;
use crate::system::probe::python::paths::name;
use crate::system::probe::system::{entries, read_small};

const IN_SYS: &str = "/sys/module/nvidia/version";
const IN_PROC: &str = "/proc/driver/nvidia/version";
const MODULES: &str = "/lib/modules";

/// The loaded module's version, and the module's state.
pub(super) fn read(system: &System, host: &Host) -> (Fact<DriverVersion>, Fact<Module>) {
    if system.os != Os::Linux || host.wsl {
        let why = "the driver here has no Linux module";
        return (Fact::unknown(why), Fact::unknown(why));
    }
    let banner = system.read(IN_PROC);
    let open = banner.as_ref().map(|it| it.contains("Open Kernel Module"));
    for (text, source) in [(system.read(IN_SYS), IN_SYS), (banner, IN_PROC)] {
        let first = text.iter().flat_map(|text| text.lines().next());
        if let Some(version) = first
            .flat_map(str::split_whitespace)
            .find_map(|word| word.parse().ok())
        {
            let module = Module {
                loaded: true,
                open,
                built_for: Vec::new(),
            };
            return (Fact::found(version, source), Fact::found(module, IN_SYS));
        }
    }
    (Fact::absent([IN_SYS, IN_PROC]), unloaded(system))
}

fn unloaded(system: &System) -> Fact<Module> {
    let kernels = entries(&system.path(MODULES)).into_iter();
    let built = kernels.filter(|kernel| has_module(kernel));
    let built_for: Vec<String> = built.map(|kernel| name(&kernel).to_owned()).collect();
    // Sources that DKMS never managed to build are an installed driver too.
    let sources = entries(&system.path("/var/lib/dkms"));
    if built_for.is_empty() && !sources.iter().any(|path| is_nvidias(name(path))) {
        return Fact::absent([IN_SYS, MODULES]);
    }
    let module = Module {
        built_for,
        ..Module::default()
    };
    Fact::found(module, MODULES)
}

fn has_module(kernel: &Path) -> bool {
    let listing = read_small(&kernel.join("modules.dep")).unwrap_or_default();
    let paths = listing.lines().filter_map(|line| line.split_once(".ko"));
    let mut names = paths.filter_map(|(path, _)| path.rsplit('/').next());
    names.any(is_nvidias)
}

/// Debian renames it `nvidia-current` or `nvidia-tesla-470`. Every kernel has an `nvidiafb` and an
/// `nvidia-wmi-ec-backlight`, which are not it.
fn is_nvidias(module: &str) -> bool {
    let mut words = module.split('-');
    let is_flavour = |word: &str| {
        ["current", "open", "tesla", "legacy", "srv"].contains(&word)
            || word.starts_with(|c: char| c.is_ascii_digit())
    };
    words.next() == Some("nvidia") && words.all(is_flavour)
}
