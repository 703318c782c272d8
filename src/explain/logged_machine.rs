//! Builds the machine that a log describes. Whatever the log does not state stays unknown.

use std::str::FromStr;

use super::catalog::Field;
use super::interpreter;
use super::statements::{Statement, Statements};
use crate::base::platform::{Arch, Os};
use crate::base::version::{
    Capability, CudaVersion, GpuCode, LibraryVersion, PackageVersion, PythonVersion,
};
use crate::machine::python::{CondaOrigin, OtherGpu};
use crate::machine::{EnvKind, Fact, Gpu, Installer, Machine, Origin, Package, PythonEnv};
use crate::matrix::{GpuModel, Matrix};

const SILENT: &str = "the log does not say";
const CUT_OFF: &str = "...";

pub(super) fn build(log: &Statements, matrix: &Matrix) -> Machine {
    let mut machine = Machine {
        origin: Origin::Log,
        gpus: gpus(log, matrix),
        python: python(log),
        ..Machine::default()
    };
    machine.host.os = fact(log, Field::Os, |name| match name {
        "linux" | "wsl" => Some(Os::Linux),
        "windows" => Some(Os::Windows),
        _ => Some(Os::Other),
    });
    machine.host.wsl = log.with(Field::Os).any(|(name, _)| name == "wsl");
    machine.host.arch = fact(log, Field::Arch, |name| match name {
        "aarch64" => Some(Arch::Aarch64),
        _ => Some(Arch::X86_64),
    });
    machine.host.jetson = log.get(Field::Jetson).is_some();
    machine.host.l4t = log.first(Field::L4t, l4t).map(|(release, _)| release);
    machine.host.glibc = fact(log, Field::Glibc, parsed);
    machine.driver.library_version = fact(log, Field::Driver, parsed);
    // What the failing program was told outranks nvidia-smi, which may have run elsewhere.
    machine.driver.cuda = match fact(log, Field::DriverApi, |n| CudaVersion::from_api(parsed(n)?)) {
        Fact::Unknown { .. } => fact(log, Field::DriverCuda, parsed),
        known => known,
    };
    matrix.complete_from_board(&mut machine);
    machine
}

fn l4t(text: &str) -> Option<LibraryVersion> {
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty());
    parsed(&numbers.collect::<Vec<_>>().join("."))
}

pub(super) fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

fn fact<T>(log: &Statements, field: Field, parse: impl Fn(&str) -> Option<T>) -> Fact<T> {
    match log.first(field, parse) {
        Some((value, statement)) => Fact::found(value, statement.source()),
        None => Fact::unknown(SILENT),
    }
}

/// One GPU of each model: logs name the same card many times over.
fn gpus(log: &Statements, matrix: &Matrix) -> Fact<Vec<Gpu>> {
    let reported = || log.with(Field::Gpu);
    let mut named: Vec<_> = reported()
        .filter(|(name, _)| !name.ends_with(CUT_OFF))
        .collect();
    if named.is_empty() {
        let fits_reported = |name: &str| {
            let is_start = |start: &str| simple(name).starts_with(&simple(start));
            reported().next().is_none() || reported().any(|(start, _)| is_start(start))
        };
        let mut mentioned = log
            .with(Field::MentionedGpu)
            .filter(|(_, mention)| reported().all(|(_, report)| report.line != mention.line));
        named.extend(mentioned.find(|(name, _)| fits_reported(name)));
    }
    named.extend(reported().filter(|(name, _)| name.ends_with(CUT_OFF)));

    let mut gpus: Vec<Gpu> = Vec::new();
    for (name, statement) in &named {
        let stated = statement.get(Field::Capability).and_then(capability);
        let same = |gpu: &&mut Gpu| {
            let known = simple(gpu.name.as_deref().unwrap_or_default());
            known == simple(name) || (name.ends_with(CUT_OFF) && known.starts_with(&simple(name)))
        };
        match gpus.iter_mut().find(same) {
            Some(gpu) => gpu.capability = stated.or(gpu.capability),
            None => gpus.push(Gpu {
                name: Some((*name).to_owned()),
                capability: stated.or_else(|| shared_capability(&models(name, matrix))),
                memory_mib: statement.get(Field::MemoryMib).and_then(parsed),
                ..Gpu::default()
            }),
        }
    }
    let mut source = named.first().map(|(_, statement)| statement.source());
    if let Some((stated, statement)) = log.first(Field::Capability, capability) {
        source.get_or_insert_with(|| statement.source());
        if gpus.is_empty() {
            gpus.push(Gpu::default());
        }
        if let [only] = gpus.as_mut_slice() {
            only.capability = Some(stated);
        }
    }
    source.map_or_else(|| Fact::unknown(SILENT), |source| Fact::found(gpus, source))
}

/// A name as far as it tells two GPUs apart.
pub(super) fn simple(name: &str) -> String {
    let name = name.trim_end_matches(CUT_OFF).to_ascii_lowercase();
    name.replace("nvidia", "").replace([' ', '-'], "")
}

/// The cards that a name, which nvidia-smi may have cut off, can stand for.
pub(super) fn models(name: &str, matrix: &Matrix) -> Vec<GpuModel> {
    if name.ends_with(CUT_OFF) {
        matrix.gpus_by_name_prefix(name)
    } else {
        matrix.gpu_by_name(name).into_iter().collect()
    }
}

fn shared_capability(models: &[GpuModel]) -> Option<Capability> {
    let first = models.first()?.capability;
    let agree = models.iter().all(|model| model.capability == first);
    agree.then_some(first)
}

/// Reads `8.6`, `sm_86`, `8, 6` and `major=8, minor=6`.
fn capability(text: &str) -> Option<Capability> {
    parsed(&text.replace(|c: char| !c.is_ascii_digit(), ""))
}

fn python(log: &Statements) -> Fact<PythonEnv> {
    let packages = packages(log);
    let conda_build = log.with(Field::Build).find_map(|(build, statement)| {
        let digits = build.strip_prefix("py")?.split(['_', 'h']).next()?;
        Some((python_version(digits)?, statement))
    });
    let version = log.first(Field::Python, python_version).or(conda_build);
    if version.is_none() && packages.is_empty() && interpreter::in_log(log).is_none() {
        return Fact::unknown(SILENT);
    }
    let is_conda = packages.iter().any(|package| package.conda.is_some());
    let environment = PythonEnv {
        kind: if is_conda {
            EnvKind::Conda
        } else {
            EnvKind::Unknown
        },
        version: version.map(|(version, _)| version),
        executable: interpreter::in_log(log),
        packages,
        ..PythonEnv::default()
    };
    Fact::found(environment, "the log")
}

/// Reads `3.11.4`, and `311` as folders and tags have it.
fn python_version(text: &str) -> Option<PythonVersion> {
    match text.strip_prefix('3') {
        Some(minor) if !minor.contains('.') => Some(PythonVersion::new(3, parsed(minor)?)),
        _ => parsed(text),
    }
}

/// torch first. A listing counts only where it agrees with itself and with the torch that ran:
/// pip's and conda's often describe different environments.
fn packages(log: &Statements) -> Vec<Package> {
    let listed: Vec<Package> = log
        .with(Field::Package)
        .filter_map(listed_package)
        .collect();
    let listed_torches = || listed.iter().filter(|package| package.name == "torch");
    let version = |text: &str| parsed::<PackageVersion>(text.trim_end_matches('.'));
    let ran = log.first(Field::Torch, version);
    let Some(mut torch) = ran
        .map(|(version, _)| Package::new("torch", version))
        .or_else(|| listed_torches().next().cloned())
    else {
        return Vec::new();
    };
    let release = torch.release();
    let is_same = |other: &&Package| other.release() == release;
    if torch.version.local().is_empty()
        && let Some(fuller) = listed_torches()
            .filter(is_same)
            .max_by_key(|other| (other.conda.is_some(), !other.version.local().is_empty()))
    {
        torch = fuller.clone();
    }
    describe_build(&mut torch, log);

    let mut packages = vec![torch];
    if listed_torches().all(|other| is_same(&other)) {
        for package in &listed {
            let mut namesakes = listed.iter().filter(|other| other.name == package.name);
            if namesakes.all(|other| other.release() == package.release())
                && packages.iter().all(|kept| kept.name != package.name)
            {
                packages.push(package.clone());
            }
        }
    }
    packages
}

fn listed_package((name, statement): (&str, &Statement)) -> Option<Package> {
    let name = if name == "pytorch" { "torch" } else { name };
    let mut package = Package::new(name, parsed(statement.get(Field::Version)?)?);
    let build = statement
        .get(Field::Build)
        .filter(|build| *build != "pypi_0");
    if let Some(build) = build {
        package.installer = Some(Installer::Conda);
        package.conda = Some(CondaOrigin {
            channel: statement
                .get(Field::Channel)
                .unwrap_or("defaults")
                .to_owned(),
            build: build.to_owned(),
        });
    }
    package.cuda = cuda_of(&package, &statement.source());
    Some(package)
}

/// From a `+cu118` suffix, or a conda build string such as `py3.9_cuda11.8_cudnn8.7.0_0`.
fn cuda_of(package: &Package, source: &str) -> Fact<CudaVersion> {
    let version = package.version.to_string();
    let suffix = version.split_once('+').map(|(_, suffix)| suffix);
    let build = package.conda.as_ref().map(|conda| conda.build.as_str());
    for word in suffix
        .into_iter()
        .chain(build)
        .flat_map(|text| text.split('_'))
    {
        if word.starts_with("cpu") {
            return Fact::absent([source]);
        }
        let number = word
            .strip_prefix("cuda")
            .or_else(|| word.strip_prefix("cu"));
        let number = number.unwrap_or_default().split(char::is_alphabetic).next();
        let number = number.unwrap_or_default().trim_end_matches('.');
        let cuda = CudaVersion::from_variant(&format!("cu{number}"));
        if let Some(cuda) = cuda.or_else(|| parsed(number)) {
            return Fact::found(cuda, source);
        }
    }
    Fact::unknown(SILENT)
}

fn describe_build(torch: &mut Package, log: &Statements) {
    torch.cuda = match log.with(Field::TorchCuda).next() {
        Some((text, statement)) => match parsed(text) {
            Some(cuda) => Fact::found(cuda, statement.source()),
            None => Fact::absent([statement.source()]),
        },
        None => cuda_of(torch, "the log"),
    };
    let version = torch.version.to_string();
    let mut makers = [("+rocm", OtherGpu::Rocm), ("+xpu", OtherGpu::Xpu)].into_iter();
    torch.other_gpu = makers.find_map(|(tag, maker)| version.contains(tag).then_some(maker));
    if torch.other_gpu.is_some() {
        torch.cuda = Fact::unknown("it is a build for another maker's GPUs");
    }
    torch.code = fact(log, Field::Code, code);
}

/// Reads `sm_75 sm_86.` and `'sm_75', 'sm_86'`.
pub(super) fn code(text: &str) -> Option<GpuCode> {
    parsed(&text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', " "))
}
