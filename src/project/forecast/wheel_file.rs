//! A wheel that a project names by its URL or path.

use std::borrow::Cow;

use super::is_labelled;
use super::offers::{Offer, Source};
use crate::base::platform::{Arch, Os, Platform};
use crate::base::url::{PythonTag, WheelName};
use crate::base::variant::Variant;
use crate::base::version::Pythons;
use crate::matrix::{Build, Channel, Matrix};
use crate::project::selection::local_part;
use crate::project::url::Holds;

/// The build behind a URL. None for a source tree, and for a file whose name does not tell.
pub(super) fn offer<'a>(url: &str, matrix: &Matrix) -> Option<Offer<'a>> {
    let wheel = WheelName::of(url)?;
    let platform = platform_of(&wheel.platform_tag);
    let folder = match Holds::of(url) {
        Holds::Variant(variant) => Some(variant),
        _ => None,
    };
    let variant = local_part(&wheel.version).or(folder);
    let release = wheel.version.clone().without_local();
    let is_it = |build: &&Build| {
        let is_variant = match &variant {
            Some(variant) => is_labelled(build, variant),
            None => !build.pypi_pythons.is_empty() && wheel.platform_tag != "linux_aarch64",
        };
        is_variant && build.version == release && build.platform == platform
    };
    let mut build = match matrix.builds(&wheel.package).iter().find(is_it) {
        Some(recorded) => recorded.clone(),
        None => {
            let foreign = variant.as_deref().and_then(Variant::from_foreign_label);
            let is_cpu = variant.as_deref() == Some("cpu") || platform.os == Os::Other;
            let variant = foreign.or(is_cpu.then_some(Variant::Cpu))?;
            Build::blank(&wheel.package, &release, variant, Channel::Wheel, platform)
        }
    };
    if let Some(PythonTag::Exactly(python)) = wheel.python {
        build.pythons = Pythons::only(python);
    }
    Some(Offer {
        build: Cow::Owned(build),
        version: wheel.version,
        source: Source::File,
    })
}

fn platform_of(tag: &str) -> Platform {
    let os = match tag {
        _ if tag.contains("linux") => Os::Linux,
        _ if tag.starts_with("win") => Os::Windows,
        _ => Os::Other,
    };
    let is_arm = tag.ends_with("aarch64") || tag.ends_with("arm64");
    Platform {
        os,
        arch: if is_arm { Arch::Aarch64 } else { Arch::X86_64 },
    }
}
