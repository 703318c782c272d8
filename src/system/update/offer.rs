//! The files of one build, taken together.

use std::collections::BTreeMap;
use std::fmt;

use super::index::VariantWheels;
use super::listing::WheelFile;
use crate::base::url::PythonTag;
use crate::base::version::{GlibcVersion, PackageVersion, Pythons};
use crate::matrix::PlatformName;

pub(super) struct Offer<'a> {
    /// Any one of its files: they differ only in their Python.
    pub wheel: &'a WheelFile,
    pub platform: PlatformName,
    tags: Vec<PythonTag>,
    pub glibc: Option<GlibcVersion>,
}

impl VariantWheels {
    /// The builds of `package` from `oldest` on.
    pub(super) fn offers(&self, package: &str, oldest: &PackageVersion) -> Vec<Offer<'_>> {
        // A variant's page also lists files without a suffix that lie elsewhere and are not of it.
        let belongs = |wheel: &WheelFile| match &wheel.suffix {
            Some(suffix) => *suffix == self.variant,
            None => self.variant.is_empty() || wheel.is_in_folder(&self.variant),
        };
        let mut wheels = Vec::from_iter(&self.wheels);
        wheels.retain(|it| it.package == package && it.version >= *oldest && belongs(it));
        wheels.sort_by_key(|wheel| wheel.suffix.is_none());

        let mut offers = BTreeMap::new();
        for wheel in wheels {
            for &platform in &wheel.platforms {
                let offer = offers.entry((&wheel.version, platform)).or_insert(Offer {
                    wheel,
                    platform,
                    tags: Vec::new(),
                    glibc: None,
                });
                if offer.wheel.suffix == wheel.suffix && !offer.tags.contains(&wheel.python) {
                    offer.tags.push(wheel.python);
                    offer.glibc = offer.glibc.max(wheel.glibc);
                }
            }
        }
        offers.into_values().collect()
    }

    pub(super) fn has(
        &self,
        package: &str,
        version: &PackageVersion,
        platform: PlatformName,
    ) -> bool {
        self.wheels.iter().any(|wheel| {
            wheel.package == package
                && wheel.version == *version
                && wheel.platforms.contains(&platform)
        })
    }
}

impl Offer<'_> {
    pub(super) fn is_bare(&self) -> bool {
        self.wheel.suffix.is_none()
    }

    /// Its Pythons. A tag that names no last version is taken to cover the `current` ones.
    pub(super) fn pythons(&self, current: Pythons) -> Pythons {
        let of_tag = |tag: &PythonTag| match *tag {
            PythonTag::Exactly(python) => Pythons::only(python),
            PythonTag::From(first) => (current & Pythons::USUAL)
                .iter()
                .filter(|python| *python > first)
                .chain([first])
                .collect(),
            PythonTag::Any => current,
        };
        self.tags
            .iter()
            .map(of_tag)
            .fold(Pythons::NONE, |all, some| all | some)
    }

    pub(super) fn is_for_any_python(&self) -> bool {
        self.tags.contains(&PythonTag::Any)
    }
}

impl fmt::Display for Offer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.wheel.package, self.wheel.version)?;
        if let Some(suffix) = &self.wheel.suffix {
            write!(f, "+{suffix}")?;
        }
        write!(f, " for {}", self.platform.platform())
    }
}
