//! Known bad combinations that no package's metadata states: hazards.yaml.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::table::{Confidence, compiled, rows};
use super::{Build, Channel, Matrix};
use crate::base::platform::Os;
use crate::base::text::list;
use crate::base::version::{CudaVersion, GlibcVersion, PackageVersion, VersionSpecifiers};

/// It has either `requires` or `warns`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Hazard {
    pub when: Conditions,
    pub requires: Option<HazardRequirement>,
    pub warns: Option<HazardWarning>,
    pub confidence: Confidence,
}

/// One more package, which avoids the hazard.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HazardRequirement {
    /// Such as `numpy<2`; pip and conda spell it alike.
    pub requirement: String,
    /// A clause, without a full stop.
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HazardWarning {
    /// A finding's id.
    pub finding: crate::base::id::FindingId,
    pub summary: String,
    pub remedy: String,
}

/// A package on a machine. A condition on something unknown does not hold.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HazardSubject<'a> {
    pub package: &'a str,
    pub version: &'a PackageVersion,
    pub cuda: Option<CudaVersion>,
    pub os: Os,
    pub channel: Channel,
    pub chip: Option<&'a str>,
    pub glibc: Option<GlibcVersion>,
}

impl<'a> HazardSubject<'a> {
    /// A build that is not installed yet, whatever the GPU.
    pub(crate) fn of(build: &'a Build, glibc: Option<GlibcVersion>) -> Self {
        Self {
            package: &build.package,
            version: &build.version,
            cuda: build.cuda,
            os: build.platform.os,
            channel: build.channel,
            chip: None,
            glibc,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Conditions {
    package: String,
    versions: Option<VersionSpecifiers>,
    min_cuda: Option<CudaVersion>,

    os: Option<Os>,
    channel: Option<Channel>,
    chips: Option<Vec<String>>,
    min_glibc: Option<GlibcVersion>,
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let versions = self
            .versions
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        let channel = |channel| match channel {
            Channel::Wheel => "as a wheel",
            Channel::CondaForge => "from conda-forge",
            Channel::CondaPytorch => "from the pytorch channel",
        };
        let parts = [
            Some(format!("{}{versions}", self.package)),
            self.channel.map(channel).map(String::from),
            self.min_cuda
                .map(|cuda| format!("for CUDA {cuda} or later")),
            self.os.map(|os| format!("on {os}")),
            self.chips
                .as_ref()
                .map(|chips| format!("on {}", list(chips, "or"))),
            self.min_glibc
                .map(|glibc| format!("with glibc {glibc} or later")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl Hazard {
    pub(crate) fn applies(&self, subject: &HazardSubject) -> bool {
        let when = &self.when;
        let is_chip = |chip: &String| Some(chip.as_str()) == subject.chip;
        when.package == subject.package
            && when
                .versions
                .as_ref()
                .is_none_or(|range| range.contains(subject.version))
            && when.min_cuda <= subject.cuda
            && when.os.is_none_or(|os| os == subject.os)
            && when
                .channel
                .is_none_or(|channel| channel == subject.channel)
            && when
                .chips
                .as_ref()
                .is_none_or(|chips| chips.iter().any(is_chip))
            && when.min_glibc <= subject.glibc
    }
}

static HAZARDS: LazyLock<Vec<Hazard>> = LazyLock::new(|| rows(compiled!("hazards")));

impl Matrix {
    pub(crate) fn hazards(&self) -> &[Hazard] {
        &HAZARDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hazards(version: &str, change: impl Fn(&mut HazardSubject)) -> Vec<String> {
        let version = version.parse().unwrap();
        let mut subject = HazardSubject {
            package: "torch",
            version: &version,
            cuda: Some(CudaVersion::new(11, 8)),
            os: Os::Linux,
            channel: Channel::Wheel,
            chip: None,
            glibc: None,
        };
        change(&mut subject);
        let name = |hazard: &Hazard| match (&hazard.requires, &hazard.warns) {
            (Some(extra), None) => extra.requirement.clone(),
            (None, Some(warning)) => warning.finding.to_string(),
            _ => unreachable!("a hazard has one effect"),
        };
        Matrix::embedded()
            .hazards()
            .iter()
            .filter(|hazard| hazard.applies(&subject))
            .map(name)
            .collect()
    }

    #[test]
    fn every_condition_must_hold_and_be_known() {
        assert_eq!(hazards("2.2.2+cu118", |_| {}), ["numpy<2"]);
        assert!(hazards("2.4.0", |_| {}).is_empty());
        assert_eq!(hazards("2.4.0", |s| s.os = Os::Windows), ["numpy<2"]);
        assert_eq!(
            hazards("2.5.1", |s| s.channel = Channel::CondaPytorch),
            ["mkl<2024.1"]
        );
        assert_eq!(
            hazards("2.5.1", |s| s.chip = Some("TU117")),
            ["fp16-nan-on-tu11x"]
        );
        assert!(hazards("2.5.1", |s| (s.chip, s.cuda) = (Some("TU117"), None)).is_empty());
        assert_eq!(hazards("1.12.1", |_| {}), ["numpy<2"]);
        let new_glibc = |s: &mut HazardSubject| s.glibc = Some(GlibcVersion::new(2, 41));
        assert_eq!(
            hazards("1.12.1", new_glibc),
            ["numpy<2", "executable-stack"]
        );
    }
}
