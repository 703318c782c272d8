//! CUDA releases and their drivers: cuda.yaml.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Matrix;
use super::table::{Confidence, compiled, parse, words};
use crate::base::platform::Os;
use crate::base::version::{Capability, CudaVersion, DriverVersion};
use crate::machine::toolchain::{Compiler, CompilerKind};

/// One minor version of the toolkit.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CudaRelease {
    pub version: CudaVersion,
    /// What its nvcc and NVRTC can compile for.
    #[serde(deserialize_with = "words")]
    pub capabilities: Vec<Capability>,
    pub max_gcc: Option<u32>,
    pub max_clang: Option<u32>,
    /// The first and the last value of `_MSC_VER`.
    msvc: Option<(u64, u64)>,
    /// The same as years, such as `2017-2022`.
    pub visual_studio: Option<String>,
    pub confidence: Confidence,
    driver: Drivers,
    #[serde(skip)]
    minor_compat_driver: Option<Drivers>,
}

impl CudaRelease {
    /// The first driver that fits it natively; a bare branch where no more is known.
    pub(crate) fn driver(&self, os: Os) -> &DriverVersion {
        self.driver.on(os)
    }

    /// The first and the last MSVC that it accepts, as the part after `14.`. `_MSC_VER` 1938 is 14.38.
    pub(crate) fn msvc_tools(&self) -> Option<(u64, u64)> {
        let (first, last) = self.msvc?;
        Some((first.saturating_sub(1900), last.saturating_sub(1900)))
    }

    /// A compiler for which no limit is recorded passes.
    pub(crate) fn accepts(&self, compiler: &Compiler) -> bool {
        let version = &compiler.version.0;
        let is_within =
            |newest: Option<u32>| newest.is_none_or(|newest| version.major <= newest.into());
        match compiler.kind {
            CompilerKind::Gcc => is_within(self.max_gcc),
            CompilerKind::Clang => is_within(self.max_clang),
            CompilerKind::Msvc if version.major == 14 => self
                .msvc_tools()
                .is_none_or(|(first, last)| (first..=last).contains(&version.minor)),
            _ => true,
        }
    }

    /// The oldest driver on which it runs by minor-version compatibility.
    pub(crate) fn minor_compat_driver(&self, os: Os) -> Option<&DriverVersion> {
        self.minor_compat_driver
            .as_ref()
            .map(|drivers| drivers.on(os))
    }
}

impl Matrix {
    /// Oldest first. A build that an update added may name a later CUDA than these.
    pub(crate) fn cuda_releases(&self) -> &[CudaRelease] {
        static RELEASES: LazyLock<Vec<CudaRelease>> = LazyLock::new(releases);
        &RELEASES
    }

    pub(crate) fn cuda_release(&self, version: CudaVersion) -> Option<&CudaRelease> {
        self.cuda_releases()
            .iter()
            .find(|release| release.version == version)
    }

    /// The newest release that fits `driver` natively. The driver itself may report a later one:
    /// R565 says 12.7, which was never released, and a branch may be newer than the matrix.
    pub(crate) fn cuda_of_driver(&self, driver: &DriverVersion, os: Os) -> Option<CudaVersion> {
        // Branches go by their Linux number: R535 is 536.25 and later on Windows.
        let os = if driver.is_bare_branch() {
            Os::Linux
        } else {
            os
        };
        // A branch serves its CUDA before the toolkit is out: 520.56.06 already reports 11.8.
        let is_early_in_branch = |release: &CudaRelease| {
            let floor = release.minor_compat_driver(os);
            os == Os::Linux
                && driver.branch() == release.driver(os).branch()
                && floor.is_some_and(|floor| driver.reaches(floor))
        };
        let release = self
            .cuda_releases()
            .iter()
            .rfind(|release| driver.reaches(release.driver(os)) || is_early_in_branch(release))?;
        Some(release.version)
    }

    pub(crate) fn newest_driver_branch(&self) -> u32 {
        self.cuda_releases()
            .last()
            .map_or(0, |release| release.driver(Os::Linux).branch())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Drivers {
    linux: DriverVersion,
    windows: DriverVersion,
}

impl Drivers {
    fn on(&self, os: Os) -> &DriverVersion {
        if os == Os::Windows {
            &self.windows
        } else {
            &self.linux
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    minor_compatibility: Vec<Floor>,
    releases: Vec<CudaRelease>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Floor {
    major: u32,
    driver: Drivers,
    confidence: Confidence,
}

fn releases() -> Vec<CudaRelease> {
    let mut table: Table = parse(compiled!("cuda"));
    for release in &mut table.releases {
        let mut floors = table.minor_compatibility.iter();
        if let Some(floor) = floors.find(|floor| floor.major == release.version.major) {
            release.confidence = release.confidence.min(floor.confidence);
            release.minor_compat_driver = Some(floor.driver.clone());
        }
    }
    table.releases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_fits_the_newest_release_that_it_reaches() {
        let matrix = Matrix::embedded();
        for (driver, os, cuda) in [
            ("495.29.05", Os::Linux, Some("11.5")),
            ("570.124.06", Os::Linux, Some("12.8")),
            ("565.57.01", Os::Linux, Some("12.6")),
            ("580", Os::Linux, Some("13.0")),
            ("535", Os::Windows, Some("12.2")),
            ("576.02", Os::Windows, Some("12.9")),
            ("581.15", Os::Windows, Some("13.0")),
            ("342.01", Os::Windows, None),
        ] {
            let found = matrix.cuda_of_driver(&driver.parse().unwrap(), os);
            assert_eq!(
                found.map(|cuda| cuda.to_string()).as_deref(),
                cuda,
                "{driver}"
            );
        }
    }

    #[test]
    fn minor_compatibility_starts_at_cuda_11() {
        let matrix = Matrix::embedded();
        let floor = |major, minor, os| {
            let release = matrix.cuda_release(CudaVersion::new(major, minor)).unwrap();
            release.minor_compat_driver(os).map(ToString::to_string)
        };
        assert_eq!(floor(10, 2, Os::Linux), None);
        assert_eq!(floor(11, 8, Os::Linux).unwrap(), "450.80.02");
        assert_eq!(floor(12, 6, Os::Windows).unwrap(), "528.33");
    }
}
