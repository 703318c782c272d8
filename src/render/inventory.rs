//! What a machine has, a row for each part, marked fine, wrong or unknown.

use std::collections::BTreeMap;

use crate::check::Doubts;
use crate::compat::installed::describe;
use crate::compat::{Backend, Installed, TargetDriver, TargetGpu};
use crate::machine::containers::Access;
use crate::machine::loading::{Route, copy_for_torch, takes_parts_of};
use crate::machine::{EnvKind, Fact, Gpu, Library, LibraryName, Machine, Role};
use crate::matrix::{COMPANIONS, Kind, Matrix};
use crate::report::{Finding, Severity, Topic};

/// More places than this would crowd the screen.
const LIBRARY_PLACES_SHOWN: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Fine,
    Unknown,
    Warning,
    Wrong,
}

pub(crate) struct Row {
    pub topic: Topic,
    pub status: Status,
    pub label: &'static str,
    /// Outside text, not yet made printable.
    pub lines: Vec<String>,
}

impl Row {
    fn new(topic: Topic, label: &'static str, is_known: bool, lines: Vec<String>) -> Self {
        let status = if is_known {
            Status::Fine
        } else {
            Status::Unknown
        };
        Self {
            topic,
            status,
            label,
            lines,
        }
    }

    fn marked_by(mut self, findings: &[Finding]) -> Self {
        let own = findings.iter().filter(|one| one.topic == Some(self.topic));
        self.status = match own.map(|finding| finding.severity).min() {
            Some(Severity::Error) => Status::Wrong,
            Some(Severity::Warning) => Status::Warning,
            _ => self.status,
        };
        self
    }
}

pub(crate) fn rows(
    machine: &Machine,
    matrix: &Matrix,
    findings: &[Finding],
    doubts: &Doubts,
) -> Vec<Row> {
    let rows = [
        system(machine, matrix),
        Some(gpus(machine, matrix)),
        Some(driver(machine, matrix)),
        containers(machine),
        libraries(machine),
        toolkit(machine),
        Some(python(machine)),
        Some(torch(machine, doubts)),
        others(machine, matrix, doubts),
        packages(machine),
    ];
    let rows = rows.into_iter().flatten();
    rows.map(|row| row.marked_by(findings)).collect()
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn system(machine: &Machine, matrix: &Matrix) -> Option<Row> {
    let host = &machine.host;
    let os = host.os.get().map(|os| os.to_string());
    let line = joined([
        host.os_name.clone().or(os),
        host.arch.get().map(|arch| arch.to_string()),
        host.glibc.get().map(|glibc| format!("glibc {glibc}")),
        host.board.clone(),
        matrix.jetpack_of(machine).map(ToString::to_string),
        host.wsl.then(|| "under WSL2".into()),
        host.container.then(|| "in a container".into()),
    ]);
    (!line.is_empty()).then(|| Row::new(Topic::System, "System", true, vec![line]))
}

fn gpus(machine: &Machine, matrix: &Matrix) -> Row {
    let row = |is_known, lines| Row::new(Topic::Gpu, "GPU", is_known, lines);
    let gpus = match &machine.gpus {
        Fact::Known { value, .. } => value,
        Fact::Absent { .. } => {
            let others = matrix.other_gpus(machine).into_iter();
            let mut lines = vec!["no NVIDIA GPU found".into()];
            lines.extend(others.map(|card| format!("{card}, which is not judged")));
            lines.dedup();
            return row(true, lines);
        }
        Fact::Unknown { why } => return row(false, vec![why.clone()]),
    };
    let lines = gpus.iter().map(|gpu| gpu_line(gpu, machine, matrix));
    let all_known = gpus.iter().all(|gpu| TargetGpu::of(gpu, matrix).is_some());
    row(all_known, tally(lines.collect()))
}

/// Equal neighbours become one, such as `8 x H100`.
pub(super) fn tally(items: Vec<String>) -> Vec<String> {
    let counted = items.chunk_by(|a, b| a == b).map(|same| match same {
        [one, _, ..] => format!("{} x {one}", same.len()),
        _ => same.concat(),
    });
    counted.collect()
}

fn gpu_line(gpu: &Gpu, machine: &Machine, matrix: &Matrix) -> String {
    let known = TargetGpu::of(gpu, matrix);
    let name = known.as_ref().map_or(&gpu.name, |known| &known.name);
    let by_id = gpu.pci_device_id.map(|id| format!("PCI id {id:04x}"));
    let capability = known
        .as_ref()
        .map(|it| format!("sm_{}", it.capability.sm()));
    joined([
        name.clone().or(by_id),
        capability.or(Some("compute capability not known".into())),
        gpu.memory_mib.map(memory),
        match machine.role_of(gpu) {
            Role::Slice => Some("a MIG slice".into()),
            Role::Virtual => Some("a vGPU".into()),
            Role::Screen => Some("only for the screen".into()),
            Role::Whole => gpu.mig_mode.then(|| "in MIG mode".into()),
        },
        (gpu.visible == Some(false)).then(|| "not visible to CUDA".into()),
    ])
}

/// Drivers keep a little back, so 11,911 MiB is the 12 GiB on the box.
fn memory(mib: u64) -> String {
    match mib {
        ..1024 => format!("{mib} MiB"),
        _ => format!("{} GiB", mib.saturating_add(512) / 1024),
    }
}

fn driver(machine: &Machine, matrix: &Matrix) -> Row {
    let row = |is_known, line| Row::new(Topic::Driver, "Driver", is_known, vec![line]);
    let driver = &machine.driver;
    let Some(known) = TargetDriver::of(machine, matrix) else {
        return match &driver.cuda {
            Fact::Unknown { why } if !driver.libcuda.is_absent() => row(false, why.clone()),
            _ if driver.nvidia_smi.known().is_some() => row(
                false,
                "nvidia-smi is installed, but gives no version".into(),
            ),
            _ if machine.gpus.is_absent() => row(true, "none, and none is needed".into()),
            _ => row(true, "none found".into()),
        };
    };
    let module = driver.kernel_version.known();
    let other_module = module.filter(|module| Some(*module) != known.version.as_ref());
    let or_later = if known.beyond_matrix { " or later" } else { "" };
    let line = joined([
        known.version.as_ref().map(ToString::to_string),
        Some(format!("for CUDA {}{or_later}", known.cuda)),
        other_module.map(|module| format!("with kernel module {module}")),
    ]);
    row(true, line)
}

/// The engines that lack something have a finding instead.
fn containers(machine: &Machine) -> Option<Row> {
    let each = machine.container_access().into_iter();
    let lines: Vec<String> = each
        .filter_map(|(engine, access)| match access {
            Access::With(options) => Some(format!("{engine} is set up for the GPU: {options}")),
            Access::Unknown => Some(format!("{engine} is not judged: its files are elsewhere")),
            Access::Lacks(_) => None,
        })
        .collect();
    (!lines.is_empty()).then(|| Row::new(Topic::Containers, "Containers", true, lines))
}

/// A line for each place, with what torch would load first.
fn libraries(machine: &Machine) -> Option<Row> {
    let runtime = [LibraryName::Cudart, LibraryName::Cudnn, LibraryName::Cublas];
    let copies_of = |name| machine.libraries.iter().filter(move |it| it.name == name);
    let copies: Vec<&Library> = runtime.into_iter().flat_map(copies_of).collect();
    let place = |copy: &Library| {
        let folder = copy.folder();
        match copy_for_torch(machine, copy.name) {
            Some(used) if used.path != copy.path && takes_parts_of(machine, copy) => {
                (1, format!("in {folder}, partly used by torch"))
            }
            Some(used) if used.path != copy.path => (2, format!("in {folder}, not used by torch")),
            Some(used) if used.route == Route::Own => (0, "torch's own".to_owned()),
            Some(_) => (1, format!("in {folder}, used by torch")),
            None if is_in_environment(machine, copy) => (0, "in the environment".to_owned()),
            None => (2, format!("in {folder}")),
        }
    };
    let mut placed: BTreeMap<(u8, String), Vec<String>> = BTreeMap::new();
    for copy in &copies {
        let version = copy.version_text().unwrap_or("of unknown version".into());
        let versions = placed.entry(place(copy)).or_default();
        versions.push(format!("{} {version}", copy.name));
    }
    let line =
        |((_, place), versions): (_, Vec<String>)| format!("{} ({place})", versions.join(", "));
    let mut lines: Vec<String> = placed.into_iter().map(line).collect();
    if lines.len() > LIBRARY_PLACES_SHOWN + 1 {
        let more = lines.split_off(LIBRARY_PLACES_SHOWN).len();
        lines.push(format!("{more} more places, which `envcheck probe` lists"));
    }
    if lines.is_empty() {
        // Nothing was looked for on a machine that is only described.
        if matches!(machine.driver.libcuda, Fact::Unknown { .. }) {
            return None;
        }
        lines.push("no cudart, cuDNN or cuBLAS found; a GPU build of torch brings its own".into());
    }
    let is_known = copies.is_empty() || copies.iter().any(|copy| copy.version.is_some());
    Some(Row::new(Topic::Libraries, "Libraries", is_known, lines))
}

fn is_in_environment(machine: &Machine, copy: &Library) -> bool {
    let env = machine.python.known();
    let env = env.filter(|env| env.kind != EnvKind::System);
    let inside = env.and_then(|env| copy.path.strip_prefix(env.prefix.as_deref()?));
    inside.is_some_and(|rest| rest.starts_with(['/', '\\']))
}

fn toolkit(machine: &Machine) -> Option<Row> {
    let toolchain = &machine.toolchain;
    let toolkit = toolchain.toolkit.known()?;
    let nvcc = match toolkit.version {
        _ if !toolkit.has_nvcc => "no nvcc".to_owned(),
        Some(version) => format!("nvcc {version}"),
        None => "nvcc".to_owned(),
    };
    let line = joined([
        Some(format!("{nvcc} in {}", toolkit.path)),
        toolchain.compiler.known().map(ToString::to_string),
    ]);
    let line = format!("{line} (only for compiling extensions)");
    Some(Row::new(Topic::Toolkit, "Toolkit", true, vec![line]))
}

fn python(machine: &Machine) -> Row {
    let row = |is_known, line| Row::new(Topic::Python, "Python", is_known, vec![line]);
    let env = match &machine.python {
        Fact::Known { value, .. } => value,
        Fact::Absent { .. } => return row(true, "none found".into()),
        Fact::Unknown { why } => return row(false, why.clone()),
    };
    let version = env.version.map(|version| version.to_string());
    let line = joined([
        version.or(Some("version not known".into())),
        env.executable.clone().or_else(|| env.prefix.clone()),
        (env.kind == EnvKind::New).then(|| "a new environment".into()),
        env.externally_managed.then(|| "externally managed".into()),
    ]);
    let why = env.chosen_because.iter().map(|why| format!(" ({why})"));
    let mut row = row(env.version.is_some(), line + &why.collect::<String>());
    if env.only_found {
        let note = "not active, so it was read as files and nothing in it was run";
        row.lines.push(note.into());
    }
    row
}

fn torch(machine: &Machine, doubts: &Doubts) -> Row {
    let row = |is_known, lines| Row::new(Topic::Torch, "torch", is_known, lines);
    let Some(torch) = machine.package("torch") else {
        let is_absent = match &machine.python {
            Fact::Known { value, .. } => value.packages_complete,
            other => other.is_absent(),
        };
        let line = if is_absent {
            "not installed"
        } else {
            "not known"
        };
        return row(is_absent, vec![line.into()]);
    };
    let companions = COMPANIONS.iter().map(|name| machine.package(name));
    let own = describe(torch);
    let own = own.trim_start_matches("torch ").to_owned();
    let line = joined(std::iter::once(Some(own)).chain(companions.map(|one| one.map(describe))));
    let doubt = doubts.torch;
    let lines = std::iter::once(line).chain(doubt.map(String::from));
    row(doubt.is_none(), lines.collect())
}

/// A line for each other framework, and one for torch's extensions.
fn others(machine: &Machine, matrix: &Matrix, doubts: &Doubts) -> Option<Row> {
    let mut is_known = true;
    let mut lines = Vec::new();
    for one in Installed::all_in(machine, matrix) {
        let (is_judged, build) = match one.backend {
            Backend::Cuda(cuda) => (
                !doubts.frameworks.contains(&one.package.name),
                format!("for CUDA {}", cuda.major),
            ),
            Backend::Cpu => (true, "for the CPU".into()),
            Backend::OtherGpu => (true, "not for CUDA".into()),
            Backend::Unknown => (false, "of an unknown build".into()),
        };
        is_known &= is_judged;
        let doubt = (!is_judged).then(|| "not judged against a GPU".to_owned());
        lines.push(joined([Some(one.name()), Some(build), doubt]));
    }
    let packages = machine.python.known()?.packages.iter();
    let is_extension = |name| matrix.family_of_kind(name, Kind::Extension).is_some();
    let extensions =
        packages.map(|it| is_extension(&it.name).then(|| format!("{} {}", it.name, it.version)));
    lines.push(joined(extensions));
    lines.retain(|line| !line.is_empty());
    (!lines.is_empty()).then(|| Row::new(Topic::Others, "Others", is_known, lines))
}

/// What the examination of the packages covered. Nothing where it had no file to examine.
fn packages(machine: &Machine) -> Option<Row> {
    let health = machine.python.known()?.health.as_ref()?;
    let row = |is_known, line| Row::new(Topic::Packages, "Packages", is_known, vec![line]);
    if let Some(why) = health.unread.first() {
        return Some(row(false, why.clone()));
    }
    let examined = health.examined;
    let line = joined([
        Some(format!(
            "{} examined: their requirements",
            examined.packages
        )),
        Some(format!("{} files", examined.files)),
        (examined.binaries > 0).then(|| format!("{} extensions", examined.binaries)),
        (examined.without_list > 0)
            .then(|| format!("no list of files for {}", examined.without_list)),
    ]);
    (examined.files > 0).then(|| row(true, line))
}
