//! Builds of torch: torch.yaml and conda.yaml, expanded to one record for each platform.

use std::collections::HashMap;

use serde::Deserialize;

use super::table::{Confidence, PlatformName, compiled, parse};
use super::{Build, Channel, Requirements, TORCH};
use crate::base::platform::Os;
use crate::base::variant::Variant;
use crate::base::version::{
    GlibcVersion, GpuCode, LibraryVersion, PackageVersion, Pythons, VersionSpecifiers,
};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WheelTable {
    releases: Vec<Releases>,
    pypi_requires: HashMap<VersionSpecifiers, String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct CondaTable {
    pytorch: Vec<Releases>,
    conda_forge: Vec<Releases>,
}

/// Releases with the same builds. A row may override `python`, `glibc` and `confidence`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Releases {
    versions: Vec<PackageVersion>,
    python: Pythons,
    glibc: Option<GlibcVersion>,
    confidence: Confidence,
    builds: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    variant: Variant,
    platforms: Vec<PlatformName>,
    code: Option<GpuCode>,
    #[serde(default)]
    code_inferred: bool,
    cudnn: Option<LibraryVersion>,
    python: Option<Pythons>,
    #[serde(default)]
    pypi: bool,
    pypi_python: Option<Pythons>,
    #[serde(default)]
    bare: bool,
    glibc: Option<GlibcVersion>,
    #[serde(default)]
    glibc_unknown: bool,
    confidence: Option<Confidence>,
}

pub(super) fn torch_wheels() -> Vec<Build> {
    let table: WheelTable = parse(compiled!("torch"));
    let mut builds = expand(&table.releases, Channel::Wheel);
    for build in &mut builds {
        if build.cuda.is_some() && !build.pypi_pythons.is_empty() {
            let ranges = table
                .pypi_requires
                .iter()
                .filter(|(range, _)| range.contains(&build.version));
            let mut lines: Vec<&str> = ranges
                .flat_map(|(_, words)| words.split_whitespace())
                .collect();
            lines.sort_unstable();
            build.requires = Requirements::from_iter(lines);
        }
    }
    borrow_linux_cudnn(&mut builds);
    builds
}

pub(super) fn torch_for_conda() -> Vec<Build> {
    let table: CondaTable = parse(compiled!("conda"));
    let mut builds = expand(&table.conda_forge, Channel::CondaForge);
    builds.extend(expand(&table.pytorch, Channel::CondaPytorch));
    builds
}

/// Gives a Windows build whose cuDNN is not recorded that of its Linux twin.
pub(super) fn borrow_linux_cudnn(builds: &mut [Build]) {
    let linux = PlatformName::Linux.platform();
    for release in builds.chunk_by_mut(|a, b| a.version == b.version) {
        for place in 0..release.len() {
            let own = &release[place];
            if own.platform.os == Os::Windows && own.cudnn.is_none() {
                let is_twin = |build: &&Build| build.platform == linux && build.cuda == own.cuda;
                let twin = release.iter().find(is_twin);
                release[place].cudnn = twin.and_then(|twin| twin.cudnn.clone());
            }
        }
    }
}

fn expand(table: &[Releases], channel: Channel) -> Vec<Build> {
    let (version, linux) = (PackageVersion::new([0]), PlatformName::Linux.platform());
    let blank = Build::blank(TORCH, &version, Variant::Cpu, channel, linux);
    let mut builds = Vec::new();
    for releases in table {
        for version in &releases.versions {
            for row in &releases.builds {
                let pythons = row.python.unwrap_or(releases.python);
                let on_pypi = row.pypi.then(|| row.pypi_python.unwrap_or(pythons));
                let glibc = row.glibc.or(releases.glibc).filter(|_| !row.glibc_unknown);
                let confidence = row.confidence.unwrap_or(releases.confidence);
                builds.extend(row.platforms.iter().map(|name| Build {
                    version: version.clone(),
                    variant: row.variant,
                    platform: name.platform(),
                    cuda: row.variant.cuda(),
                    pythons,
                    pypi_pythons: on_pypi.unwrap_or(Pythons::NONE),
                    bare_on_index: row.bare,
                    code: row.code.clone(),
                    cudnn: row.cudnn.clone(),
                    glibc: glibc.filter(|_| name.platform().os == Os::Linux),
                    known_to_exist: row.pypi || confidence != Confidence::Inferred,
                    code_confirmed: row.code.is_some() && !row.code_inferred,
                    ..blank.clone()
                }));
            }
        }
    }
    builds
}
