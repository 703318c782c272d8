//! The operating system, and the surroundings that bear on the GPU.

use super::System;
use super::python::paths::{real, text};
use crate::base::platform::{Arch, Os};
use crate::base::version::GlibcVersion;
use crate::machine::host::{Distribution, Identity, Scheduler};
use crate::machine::{Fact, Host};

/// Only these are recorded, as any other may hold a secret.
const VARIABLES: [&str; 13] = [
    "BNB_CUDA_VERSION",
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDA_MPS_PIPE_DIRECTORY",
    "CUDNN_PATH",
    "NVIDIA_VISIBLE_DEVICES",
    "NVIDIA_DRIVER_CAPABILITIES",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "PYTHONPATH",
    "TORCH_CUDA_ARCH_LIST",
];

/// Each with the variable that is set in its jobs, and a program of its own.
const SCHEDULERS: [(&str, &str, &str); 4] = [
    ("Slurm", "SLURM_JOB_ID", "sbatch"),
    ("LSF", "LSB_JOBID", "bsub"),
    ("Grid Engine", "SGE_TASK_ID", "qrsh"),
    ("PBS", "PBS_JOBID", "pbsnodes"),
];

const SECURE_BOOT: &str =
    "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";

pub(super) const ARCH: Arch = match std::env::consts::ARCH.as_bytes() {
    b"x86_64" => Arch::X86_64,
    b"aarch64" => Arch::Aarch64,
    _ => Arch::Other,
};

pub(super) fn read(system: &System) -> Host {
    let recorded = |name: &str| {
        let value = system.var_os(name)?.to_string_lossy();
        Some((name.to_owned(), value.into_owned()))
    };
    let mut host = Host {
        os: Fact::found(system.os, "this program"),
        arch: Fact::found(ARCH, "this program"),
        glibc: Fact::absent(["a system that is not Linux"]),
        variables: VARIABLES.into_iter().filter_map(recorded).collect(),
        identity: identity(system),
        means: Some(super::means::read(system)),
        ..Host::default()
    };
    match system.os {
        Os::Linux => describe_linux(system, &mut host),
        Os::Windows => host.os_name = windows_name(),
        Os::Other => {}
    }
    host
}

fn describe_linux(system: &System, host: &mut Host) {
    let exists = |place| system.path(place).exists();
    let release = system.read("/etc/os-release");
    let release = release.or_else(|| system.read("/usr/lib/os-release"));
    (host.os_name, host.distribution) = distribution(&release.unwrap_or_default());
    host.glibc = glibc();
    host.kernel = line(system, "/proc/sys/kernel/osrelease");
    let kernel = host.kernel.as_deref().unwrap_or_default();
    host.wsl = kernel.to_lowercase().contains("microsoft") || exists("/usr/lib/wsl/lib");
    super::jetson::describe(system, host);
    // Four bytes of attributes come before the value.
    let secure_boot = std::fs::read(system.path(SECURE_BOOT)).ok();
    host.secure_boot = secure_boot.and_then(|bytes| Some(*bytes.get(4)? == 1));
    let markers = ["/.dockerenv", "/run/.containerenv", "/.singularity.d"];
    host.container =
        markers.into_iter().any(exists) || system.var("KUBERNETES_SERVICE_HOST").is_some();
    if !host.container {
        host.containers = super::containers::read(system);
    }
    host.scheduler = scheduler(system);
}

fn line(system: &System, place: &str) -> Option<String> {
    Some(system.read(place)?.trim().to_owned()).filter(|line| !line.is_empty())
}

/// The name that people use, and whose packages apply.
fn distribution(os_release: &str) -> (Option<String>, Option<Distribution>) {
    let field = |name: &str| {
        let mut lines = os_release.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('='))?;
        Some(value.trim().trim_matches(['"', '\'']))
    };
    let name = field("NAME").map(|name| {
        let name = name.trim_end_matches(" GNU/Linux");
        field("VERSION_ID").map_or(name.to_owned(), |number| format!("{name} {number}"))
    });
    let distribution = field("ID").map(|own| {
        let like = field("ID_LIKE").unwrap_or_default();
        let is_kin = |id: &&str| *id == own || like.split(' ').any(|other| other == *id);
        let id = ["ubuntu", "debian"].into_iter().find(is_kin).unwrap_or(own);
        Distribution {
            id: id.to_owned(),
            release: field("VERSION_ID").filter(|_| id == own).map(str::to_owned),
        }
    });
    (name, distribution)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn glibc() -> Fact<GlibcVersion> {
    // SAFETY: it returns a static string that ends with a zero.
    let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
    match version.to_string_lossy().parse() {
        Ok(version) => Fact::found(version, "gnu_get_libc_version"),
        Err(error) => Fact::unknown(error.to_string()),
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn glibc() -> Fact<GlibcVersion> {
    Fact::unknown("this envcheck was not built with glibc")
}

#[cfg(windows)]
fn windows_name() -> Option<String> {
    Some(match super::windows::version() {
        (10, 22000..) => "Windows 11".to_owned(),
        (10, _) => "Windows 10".to_owned(),
        (_, build) => format!("Windows build {build}"),
    })
}

#[cfg(not(windows))]
fn windows_name() -> Option<String> {
    None
}

fn scheduler(system: &System) -> Option<Scheduler> {
    let mut all = SCHEDULERS.iter();
    let running = all.clone().find(|(_, job, _)| system.var(job).is_some());
    let (name, ..) =
        running.or_else(|| all.find(|(.., program)| system.which(program).is_some()))?;
    Some(Scheduler {
        name: (*name).to_owned(),
        in_job: running.is_some(),
    })
}

fn identity(system: &System) -> Identity {
    let values = |names: &[&str]| -> Vec<String> {
        let set = names.iter().filter_map(|name| system.var(name));
        set.map(str::to_owned).collect()
    };
    let mut homes = values(&["HOME", "USERPROFILE"]);
    if let Some(home) = &system.home {
        homes.extend([text(home), text(&real(home))]);
    }
    let mut users = values(&["USER", "LOGNAME", "USERNAME", "SUDO_USER"]);
    users.extend(account_name(system));
    let mut hosts = values(&["HOSTNAME", "COMPUTERNAME", "SLURMD_NODENAME"]);
    hosts.extend(line(system, "/proc/sys/kernel/hostname"));
    let short = hosts.iter().filter_map(|name| name.split_once('.'));
    let short: Vec<String> = short.map(|(first, _)| first.to_owned()).collect();
    hosts.extend(short);
    Identity {
        homes,
        users,
        hosts,
    }
}

/// A job or a service often has no `USER`.
fn account_name(system: &System) -> Option<String> {
    let id = super::means::user_id(system)?.to_string();
    let accounts = system.read("/etc/passwd")?;
    let mut lines = accounts.lines();
    let account = lines.find(|line| line.split(':').nth(2) == Some(&id))?;
    account.split(':').next().map(str::to_owned)
}
