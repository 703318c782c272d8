//! Ranges of package versions.

use version_ranges::Ranges;

use std::fmt;

use pep440_rs::{Operator, VersionSpecifier};

use super::{PackageVersion, VersionSpecifiers};

/// Higher than any part of a real version.
pub(crate) const HIGHER_THAN_ANY: u64 = 99_999;

/// Alternatives, as conda's `|` and Poetry's `||` give them.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AnyOf(pub Vec<VersionSpecifiers>);

impl AnyOf {
    /// Whether it has no upper limit.
    pub(crate) fn is_open_above(&self) -> bool {
        self.contains(&PackageVersion::new([HIGHER_THAN_ANY]))
    }

    /// Whether it allows one version only.
    pub(crate) fn is_exact(&self) -> bool {
        let is_pin = |clause: &VersionSpecifier| *clause.operator() == Operator::Equal;
        self.single().is_some_and(|range| range.iter().any(is_pin))
    }

    pub(crate) fn everything() -> Self {
        Self(vec![VersionSpecifiers::empty()])
    }

    pub(crate) fn contains(&self, version: &PackageVersion) -> bool {
        self.0.iter().any(|range| range.contains(version))
    }

    /// The one range that pip can be given, unless there are alternatives.
    pub(crate) fn single(&self) -> Option<&VersionSpecifiers> {
        match self.0.as_slice() {
            [only] => Some(only),
            _ => None,
        }
    }
}

impl fmt::Display for AnyOf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(compact);
        f.write_str(&each.collect::<Vec<_>>().join(" or "))
    }
}

/// The versions that a range allows, as intervals, whatever their `+` part.
pub(crate) fn intervals(range: &VersionSpecifiers) -> Ranges<PackageVersion> {
    let of_clause = |clause: &VersionSpecifier| {
        let version = clause.version();
        let mut numbers = version
            .release()
            .iter()
            .copied()
            .chain(version.post())
            .chain(version.dev());
        match clause.operator() {
            // The conversion adds one to a number.
            _ if numbers.any(|number| number == u64::MAX) => Ranges::full(),
            Operator::Equal => Ranges::singleton(version.clone().without_local()),
            // `~=1.21` ends at the same version, and so lies within `<2`.
            Operator::LessThan if !version.any_prerelease() => {
                Ranges::strictly_lower_than(version.clone().with_dev(Some(0)))
            }
            _ => clause.clone().into(),
        }
    };
    range.iter().fold(Ranges::full(), |all, clause| {
        all.intersection(&of_clause(clause))
    })
}

/// The version, where the range is a plain `==`.
pub(crate) fn pinned(range: &VersionSpecifiers) -> Option<&PackageVersion> {
    match &range[..] {
        [pin] if *pin.operator() == Operator::Equal => Some(pin.version()),
        _ => None,
    }
}

pub(crate) fn exactly(version: &PackageVersion) -> VersionSpecifiers {
    VersionSpecifier::equals_version(version.clone()).into()
}

/// `>=2.1,<3`: with no blank, so that it is one word of a command.
pub(crate) fn compact(range: &VersionSpecifiers) -> String {
    range.to_string().replace(' ', "")
}

/// `1.26`, for two parts of 1.26.4.
pub(crate) fn first_parts(version: &PackageVersion, parts: usize) -> PackageVersion {
    PackageVersion::new(version.release().iter().take(parts))
}

/// `==2.8.*`, for 2.8.1.
pub(crate) fn series_of(version: &PackageVersion) -> VersionSpecifiers {
    VersionSpecifier::equals_star_version(first_parts(version, 2)).into()
}

/// Whether the two differ at most in their patch number, within which torch keeps its interface.
pub(crate) fn same_series(a: &PackageVersion, b: &PackageVersion) -> bool {
    a.release().iter().take(2).eq(b.release().iter().take(2))
}

/// Whether some version meets both.
pub(crate) fn overlap(a: &VersionSpecifiers, b: &VersionSpecifiers) -> bool {
    // The solver asks thousands of times, mostly of pins.
    match (pinned(a), pinned(b)) {
        (Some(pin), _) => b.contains(pin),
        (_, Some(pin)) => a.contains(pin),
        _ => !intervals(a).is_disjoint(&intervals(b)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_overlap_when_some_version_meets_both() {
        for (a, b, expected) in [
            ("<2", ">=2", false),
            ("~=12.0", ">12.9", true),
            ("==9.1.*", ">=9.1.0.70,<10", true),
            ("==9.1.*", ">=9.2", false),
            (">1,<1.0.1", "!=1.0", true),
            ("==1.5", "!=1.5", false),
            ("==18446744073709551615.*", ">1", true),
        ] {
            assert_eq!(
                overlap(&a.parse().unwrap(), &b.parse().unwrap()),
                expected,
                "{a} {b}"
            );
        }
    }
}
