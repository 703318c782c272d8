//! One build that an update learned.
//!
//! This is a stored format: later releases must read what this one writes.

use serde::{Deserialize, Serialize};

use super::build::TORCH;
use super::table::PlatformName;
use super::{COMPANIONS, Date};
use crate::base::error::{Error, Result};
use crate::base::variant::Variant;
use crate::base::version::{
    GlibcVersion, GpuCode, LibraryVersion, PackageVersion, Pythons, VersionSpecifiers,
};

/// A field that is left out keeps what was known before.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub package: String,
    pub version: PackageVersion,
    pub variant: Variant,
    pub platform: PlatformName,
    pub learned: Date,
    /// On PyTorch's index. `none` says that the index lacks a companion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<Pythons>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bare: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pypi_python: Option<Pythons>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glibc: Option<GlibcVersion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<GpuCode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cudnn: Option<LibraryVersion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires: Option<Vec<String>>,
    /// For a companion whose release is in no table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairing: Option<Pairing>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pairing {
    pub built_with: PackageVersion,
    pub accepts: VersionSpecifiers,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requires_python: Option<VersionSpecifiers>,
}

impl Record {
    pub(crate) fn new(
        package: &str,
        version: &PackageVersion,
        variant: Variant,
        platform: PlatformName,
        learned: Date,
    ) -> Self {
        Self {
            package: package.to_owned(),
            version: version.clone(),
            variant,
            platform,
            learned,
            python: None,
            bare: None,
            pypi_python: None,
            glibc: None,
            code: None,
            cudnn: None,
            requires: None,
            pairing: None,
        }
    }

    pub(super) fn key(&self) -> (String, PackageVersion, String, PlatformName) {
        (
            self.package.clone(),
            self.version.clone(),
            self.variant.to_string(),
            self.platform,
        )
    }

    /// This record, with the gaps filled from an older one of the same build.
    pub(super) fn over(self, older: Self) -> Self {
        Self {
            python: self.python.or(older.python),
            bare: self.bare.or(older.bare),
            pypi_python: self.pypi_python.or(older.pypi_python),
            glibc: self.glibc.or(older.glibc),
            code: self.code.or(older.code),
            cudnn: self.cudnn.or(older.cudnn),
            requires: self.requires.or(older.requires),
            pairing: self.pairing.or(older.pairing),
            ..self
        }
    }

    /// Records come from outside, and parts of them end up in commands.
    pub(crate) fn validated(self) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.,<>=!~*+".contains(c);
        let is_requirement = |text: &String| {
            text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_allowed)
        };
        let mut listed = [self.python, self.pypi_python].into_iter().flatten();
        let is_unsuited =
            |code: &GpuCode| self.variant == Variant::Cpu || *code == GpuCode::default();
        let fault = if self.package != TORCH && !COMPANIONS.contains(&self.package.as_str()) {
            "is of an unknown package"
        } else if !matches!(self.variant, Variant::Cpu | Variant::Cuda(_)) {
            "has an unknown kind of variant"
        } else if !is_release(&self.version) {
            "is not a final release"
        } else if self.python.or(self.pypi_python).is_none() {
            "names no Python"
        } else if self.package == TORCH && listed.any(|all| all == Pythons::ANY || all.is_empty()) {
            "must list its Pythons"
        } else if self.code.as_ref().is_some_and(is_unsuited) {
            "has GPU code that does not suit its variant"
        } else if !self.requires.iter().flatten().all(is_requirement) {
            "has a malformed requirement"
        } else {
            return Ok(self);
        };
        Err(Error::new(format!("{self} {fault}")))
    }
}

impl std::fmt::Display for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} {}+{} for {}",
            self.package,
            self.version,
            self.variant,
            self.platform.platform()
        )
    }
}

/// A short version with no epoch and no pre-release, development or `+` part.
pub(crate) fn is_release(version: &PackageVersion) -> bool {
    let parts = version.release();
    version.epoch() == 0
        && !version.any_prerelease()
        && !version.is_local()
        && parts.len() <= 4
        && parts.iter().all(|part| *part < 100_000)
}
