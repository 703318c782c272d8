//! What is known of one package, under all its names: a file of compat-matrix/packages/.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::companion::CompanionTable;
use super::series::Series;
use super::table::{compiled, rows};
use super::{Build, Matrix, PlatformName, parse};
use crate::base::name::PackageName;
use crate::base::platform::Platform;
use crate::base::version::{Capability, CudaVersion, PackageVersion, VersionSpecifiers};
use crate::machine::Package;

/// What build.rs notes of a file, so that a request parses only those that it names.
pub(super) struct Entry {
    /// Its own name first. A final `*` stands for any ending.
    asked_as: &'static [&'static str],
    /// Its builds without CUDA, and its parts.
    relatives: &'static [&'static str],
    json: &'static str,
}

const ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/packages.rs"));

/// docs/matrix.md describes the fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Family {
    /// The name to ask for it by, which is its file's.
    pub name: PackageName,
    title: Option<String>,
    pub kind: Kind,
    /// Among equally good plans, those of a lower number get their newest release first.
    pub priority: Option<u32>,
    aliases: Vec<String>,
    /// What `--cpu` installs.
    pub cpu_package: BTreeMap<PlatformName, String>,
    pub rivals: Rivals,
    /// The further packages into which conda splits it.
    pub conda_parts: Vec<String>,
    /// The package that loads its plugins, where the GPU code is in one.
    pub plugin_host: Option<String>,
    pub files: Files,
    /// Why a platform lacks GPU builds, as a clause.
    no_build: BTreeMap<PlatformName, String>,
    /// What to use where no build fits, as a sentence.
    pub instead: Option<String>,
    pub lowest: Option<Lowest>,
    /// It can use the CUDA and cuDNN that importing torch has loaded.
    pub borrows_from_torch: bool,
    /// It is often a mere dependency. It is then not planned, and its faults are no errors.
    pub incidental: bool,
    /// PyPI has its source, which an installer compiles when it finds no wheel.
    pub compiles: bool,
    pub source: super::SourceBuild,
    /// Its metadata requires torch, so an installer brings one that it accepts.
    pub declares_torch: bool,
    /// torch says which release of it is right.
    pub pinned_by_torch: bool,
    /// It works without its compiled code.
    pub optional_kernels: bool,
    /// It compiles kernels as it runs, for which it needs a C compiler.
    pub needs_compiler: bool,
    /// What `verify` imports.
    pub module: Option<String>,
    pub(super) series: Vec<Series>,
    pub(super) beside_torch: Option<CompanionTable>,
    /// For torch: the releases whose Linux wheels on its index take CUDA from NVIDIA's wheels.
    pub index_wheels: Option<ForReleases>,
    /// For torch: what it requires beside the GPU packages.
    pub requirements: Vec<ForReleases>,
    #[serde(skip)]
    pub(super) wheels: OnceLock<Vec<Build>>,
    #[serde(skip)]
    pub(super) conda: OnceLock<Vec<Build>>,
}

/// In the order in which a plan lists them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Torch,
    /// Built beside each release of torch, in its variants.
    Companion,
    /// Needs torch.
    Extension,
    /// Uses the GPU without torch.
    #[default]
    Framework,
    /// As a framework, but an installed copy is judged by its binaries alone.
    Library,
}

#[derive(Debug, Deserialize)]
pub(crate) struct ForReleases {
    pub versions: VersionSpecifiers,
    #[serde(default)]
    pub requires: String,
}

/// The packages that give the same module without CUDA.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rivals {
    pub cpu: Vec<String>,
    pub other_gpu: Vec<String>,
}

/// Where an installed copy says what it is, under site-packages.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Files {
    /// A file that differs between its builds, up to the name's first dot.
    pub own: Option<String>,
    /// Binaries that link to CUDA, likewise. The first that exists is read.
    pub cuda_binaries: Vec<String>,
    /// TensorFlow's record of how it was built.
    pub build_info: Option<String>,
    /// An extension's main binary, likewise.
    pub binaries: Vec<String>,
    /// A JSON file with `version.torch`.
    pub build_record: Option<String>,
    pub per_cuda: Option<PerCuda>,
}

/// It has a library for each CUDA, and loads the one that torch was built with.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PerCuda {
    /// The path up to the digits.
    pub prefix: String,
    /// From this release on, it falls back on another library of the same major version.
    pub any_minor_from: PackageVersion,
    /// The variable by which a user picks a library.
    #[serde(rename = "override")]
    pub variable: String,
}

/// The oldest GPUs that it supports.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lowest {
    pub versions: Option<VersionSpecifiers>,
    pub capability: Capability,
    #[serde(rename = "confidence")]
    _confidence: super::Confidence,
}

impl PerCuda {
    /// Which of its `builds` the package loads beside a torch of this CUDA.
    pub(crate) fn pick(
        &self,
        package: &Package,
        builds: &[CudaVersion],
        cuda: CudaVersion,
    ) -> Option<CudaVersion> {
        let falls_back = package.release() >= self.any_minor_from;
        let builds = builds.iter().copied();
        let usable = builds.filter(|own| *own == cuda || (falls_back && own.major == cuda.major));
        usable.min_by_key(|own| (*own > cuda, own.minor.abs_diff(cuda.minor)))
    }
}

impl Family {
    /// Whether the GPU is no older than the oldest that the package's makers support.
    pub(crate) fn supports(&self, gpu: Capability) -> bool {
        self.lowest.iter().all(|lowest| gpu >= lowest.capability)
    }

    /// The capability that this release needs, if it has a limit.
    pub(crate) fn lowest_for(&self, version: &PackageVersion) -> Option<Capability> {
        let lowest = self.lowest.as_ref()?;
        let applies = lowest.versions.iter().all(|range| range.contains(version));
        applies.then_some(lowest.capability)
    }

    /// Where it stands in a plan.
    pub(crate) fn order(&self) -> (Kind, u32, &PackageName) {
        (self.kind, self.priority.unwrap_or(u32::MAX), &self.name)
    }

    /// Whether it is torch, or cannot be had without it.
    pub(crate) fn needs_torch(&self) -> bool {
        self.kind < Kind::Framework
    }

    pub(crate) fn is_torch_family(&self) -> bool {
        self.kind <= Kind::Companion
    }

    /// PyPI has no wheel of it.
    pub(crate) fn is_only_source(&self) -> bool {
        self.compiles && !self.declares_torch
    }

    /// Whether the probe knows where an installed copy says what it was built for.
    pub(crate) fn is_read(&self) -> bool {
        self.kind == Kind::Framework
            || !self.files.binaries.is_empty()
            || self.files.per_cuda.is_some()
    }

    /// Whether the matrix has builds of it, and does not only know its files.
    pub(crate) fn is_planned(&self) -> bool {
        self.is_torch_family() || !self.series.is_empty()
    }

    /// Whether it is one of its builds that have no CUDA.
    pub(crate) fn is_rival(&self, name: &str) -> bool {
        self.rivals
            .cpu
            .iter()
            .chain(&self.rivals.other_gpu)
            .any(|rival| rival == name)
    }

    /// Why the platform has no GPU builds, or only old ones.
    pub(crate) fn limit_on(&self, platform: Platform) -> Option<&str> {
        Some(self.no_build.get(&PlatformName::of(platform)?)?)
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title.as_deref().unwrap_or(&self.name))
    }
}

fn is_among(name: &str, patterns: &[&str]) -> bool {
    patterns
        .iter()
        .any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == *pattern,
        })
}

fn place_of(name: &str) -> Option<usize> {
    let mut entries = ENTRIES.iter();
    entries.position(|entry| is_among(name, entry.asked_as))
}

fn place_with(name: &str) -> Option<usize> {
    let mut entries = ENTRIES.iter();
    place_of(name).or_else(|| entries.position(|entry| is_among(name, entry.relatives)))
}

impl Matrix {
    /// Whether a snapshot records this package.
    pub(crate) fn bears_on_gpu(name: &str) -> bool {
        static OTHERS: LazyLock<Vec<&str>> = LazyLock::new(|| rows(compiled!("recorded")));
        place_with(name).is_some() || is_among(name, &OTHERS)
    }

    /// The family that a request for this normalised name means.
    pub(crate) fn family(&self, name: &str) -> Option<&Family> {
        self.family_at(place_of(name)?)
    }

    /// Also knows the builds without CUDA, and conda's parts.
    pub(crate) fn family_with(&self, name: &str) -> Option<&Family> {
        self.family_at(place_with(name)?)
    }

    /// The family of this kind that an installed package belongs to.
    pub(crate) fn family_of_kind(&self, name: &str, kind: Kind) -> Option<&Family> {
        self.family_with(name).filter(|family| family.kind == kind)
    }

    /// All of them, by name. It parses every file.
    pub(crate) fn families(&self) -> impl Iterator<Item = &Family> {
        (0..ENTRIES.len()).filter_map(|place| self.family_at(place))
    }

    fn family_at(&self, place: usize) -> Option<&Family> {
        let slots = self
            .families
            .get_or_init(|| ENTRIES.iter().map(|_| OnceLock::new()).collect());
        let json = ENTRIES.get(place)?.json;
        Some(slots.get(place)?.get_or_init(|| Box::new(parse(json))))
    }
}
