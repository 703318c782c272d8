//! torchvision and torchaudio, whose builds follow from those of the torch that each was built beside.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{Build, Channel, Confidence, CudaMatch, Family, Matrix, PlatformName, Tie};
use crate::base::variant::Variant;
use crate::base::version::{PackageVersion, Pythons, VersionSpecifiers, exactly};

/// The packages that are built beside torch.
pub(crate) const COMPANIONS: [&str; 2] = ["torchvision", "torchaudio"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CompanionTable {
    cuda_check: Vec<CudaCheck>,
    exceptions: Vec<Exception>,
    releases: Vec<Row>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CudaCheck {
    versions: VersionSpecifiers,
    same: CudaMatch,
    #[serde(rename = "confidence")]
    _confidence: Confidence,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    versions: Option<VersionSpecifiers>,
    channel: Option<Channel>,
    variant: Option<Variant>,
    platforms: Option<Vec<PlatformName>>,
    is: Difference,
    #[serde(rename = "confidence")]
    _confidence: Confidence,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Difference {
    Bare,
    Universal,
    Missing,
    Doubtful,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    version: PackageVersion,
    torch: PackageVersion,
    accepts: Option<VersionSpecifiers>,
    python: Pythons,
    #[serde(default)]
    python_on: BTreeMap<PlatformName, Pythons>,
    requires_python: Option<VersionSpecifiers>,
    #[serde(default)]
    yanked: bool,
}

impl Family {
    /// What this release of a companion, listed or not, compares with torch's CUDA when it is imported.
    pub(crate) fn cuda_rule(&self, version: &PackageVersion) -> CudaMatch {
        let mut checks = self.beside_torch.iter().flat_map(|table| &table.cuda_check);
        checks
            .find(|check| check.versions.contains(version))
            .map_or(CudaMatch::Any, |check| check.same)
    }
}

impl Build {
    /// The same, as a companion's build.
    pub(super) fn beside(mut self, tie: Tie, requires_python: Option<VersionSpecifiers>) -> Self {
        self.tie = Some(tie);
        let details = Arc::make_mut(&mut self.details);
        (details.follows_torch, details.requires_python) = (true, requires_python);
        self
    }
}

impl CompanionTable {
    /// One build for each of torch's, from the same channel. Oldest first.
    pub(super) fn builds(&self, family: &Family, torch: &[Build]) -> Vec<Build> {
        let mut builds = Vec::new();
        for row in &self.releases {
            let has_version = |one: &&Exception| {
                one.versions
                    .iter()
                    .all(|range| range.contains(&row.version))
            };
            let exceptions: Vec<&Exception> = self.exceptions.iter().filter(has_version).collect();
            let is_universal = exceptions.iter().any(|one| one.is == Difference::Universal);
            let tie = Tie {
                accepts: row.accepts.clone().unwrap_or_else(|| exactly(&row.torch)),
                cuda: if is_universal {
                    CudaMatch::Universal
                } else {
                    family.cuda_rule(&row.version)
                },
                cxx11: None,
                built_with: Some(row.torch.clone()),
            };
            let linux = PlatformName::Linux.platform();
            let blank = Build::blank(
                &family.name,
                &row.version,
                Variant::Cpu,
                Channel::Wheel,
                linux,
            );
            let blank = blank.beside(tie, row.requires_python.clone());
            let allowed = Pythons::allowed_by(row.requires_python.as_ref());
            let twins = torch.iter().filter(|build| build.version == row.torch);
            builds.extend(twins.map(|twin| row.build(blank.clone(), twin, &exceptions, allowed)));
        }
        builds
    }
}

impl Row {
    fn build(
        &self,
        mut blank: Build,
        torch: &Build,
        exceptions: &[&Exception],
        allowed: Pythons,
    ) -> Build {
        let is = |difference| {
            exceptions
                .iter()
                .any(|one| one.is == difference && one.covers(torch))
        };
        let own = PlatformName::of(torch.platform).and_then(|name| self.python_on.get(&name));
        let on_pypi = *own.unwrap_or(&self.python) & allowed;
        let is_wheel = torch.channel == Channel::Wheel;
        if let Some(tie) = blank.tie.as_mut().filter(|_| !is_wheel) {
            // A conda package is built against one pytorch.
            tie.accepts = exactly(&self.torch);
        }
        Build {
            variant: torch.variant,
            cuda: torch.cuda,
            channel: torch.channel,
            platform: torch.platform,
            pythons: match on_pypi {
                _ if is(Difference::Missing) => Pythons::NONE,
                listed if is_wheel && !listed.is_empty() => listed,
                _ => torch.pythons,
            },
            pypi_pythons: if torch.pypi_pythons.is_empty() {
                Pythons::NONE
            } else {
                on_pypi
            },
            bare_on_index: torch.bare_on_index || is(Difference::Bare) || is(Difference::Universal),
            known_to_exist: torch.known_to_exist && !is(Difference::Doubtful),
            yanked: self.yanked,
            ..blank
        }
    }
}

impl Exception {
    fn covers(&self, torch: &Build) -> bool {
        let names_platform =
            |names: &Vec<PlatformName>| names.iter().any(|name| name.platform() == torch.platform);
        self.channel.unwrap_or(Channel::Wheel) == torch.channel
            && self.variant.is_none_or(|variant| variant == torch.variant)
            && self.platforms.as_ref().is_none_or(names_platform)
    }
}

impl Matrix {
    /// Every release of `name` that works with this release of torch, newest first, none yanked.
    pub(crate) fn releases_for(&self, name: &str, torch: &PackageVersion) -> Vec<PackageVersion> {
        let torch = torch.clone().without_local();
        let fits = |build: &&Build| {
            !build.yanked && build.tie.as_ref().is_some_and(|tie| tie.accepts(&torch))
        };
        let builds = self.builds(name).iter().filter(fits);
        let mut versions: Vec<_> = builds.map(|build| build.version.clone()).collect();
        versions.sort_by(|a, b| b.cmp(a));
        versions.dedup();
        versions
    }

    /// Any build of a release, for what all of a companion's have in common.
    pub(crate) fn release(&self, name: &str, version: &PackageVersion) -> Option<&Build> {
        let version = version.clone().without_local();
        self.builds(name)
            .iter()
            .find(|build| build.version == version)
    }

    pub(crate) fn cuda_rule(&self, name: &str, version: &PackageVersion) -> CudaMatch {
        self.family(name)
            .map_or(CudaMatch::Any, |family| family.cuda_rule(version))
    }

    pub(crate) fn tie(&self, name: &str, version: &PackageVersion) -> Option<&Tie> {
        self.release(name, version)?.tie.as_ref()
    }
}
