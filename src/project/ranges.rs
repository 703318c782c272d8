//! What the ranges of a project's lines allow and name.

use pep440_rs::VersionSpecifier;

use crate::base::version::{AnyOf, PackageVersion, VersionSpecifiers};

impl AnyOf {
    /// Those of all its alternatives.
    pub(super) fn clauses(&self) -> impl Iterator<Item = &VersionSpecifier> {
        self.0.iter().flat_map(|range| range.iter())
    }

    /// One alternative, without `+` parts: the one that holds `taken`, or else the last.
    pub(super) fn public(&self, taken: Option<&PackageVersion>) -> VersionSpecifiers {
        let holding = taken.and_then(|version| self.0.iter().find(|one| one.contains(version)));
        let all = holding
            .or(self.0.last())
            .into_iter()
            .flat_map(|one| one.iter());
        all.filter_map(|clause| clause.to_string().split('+').next()?.parse().ok())
            .collect()
    }

    /// Whether it holds some `major.minor.x`.
    pub(super) fn allows_series(&self, major: impl Into<u64>, minor: impl Into<u64>) -> bool {
        let (major, minor) = (major.into(), minor.into());
        let named = self.clauses().map(|clause| clause.version().clone());
        let mut tried = named
            .filter(|version| version.release().starts_with(&[major, minor]))
            .chain([0, 999].map(|patch| PackageVersion::new([major, minor, patch])));
        tried.any(|version| self.contains(&version))
    }

    pub(super) fn named(&self) -> Option<PackageVersion> {
        Wanted(vec![self]).named()
    }
}

/// The ranges of all the lines about one package.
pub(super) struct Wanted<'a>(pub Vec<&'a AnyOf>);

impl Wanted<'_> {
    pub(super) fn allows(&self, version: &PackageVersion) -> bool {
        self.0.iter().all(|range| range.contains(version))
    }

    /// The highest version that they name and hold, or else their lowest limit.
    pub(super) fn named(&self) -> Option<PackageVersion> {
        let clauses = || self.0.iter().flat_map(|range| range.clauses());
        let named = || clauses().map(VersionSpecifier::version);
        let held = named().filter(|version| self.allows(version)).max();
        Some(held.or(named().min())?.clone().without_local())
    }
}
