//! A set of Python versions.

use std::fmt;
use std::ops::{BitAnd, BitOr};
use std::str::FromStr;

use super::{PackageVersion, PythonVersion, VersionSpecifiers, serde_as_string};
use crate::base::error::Error;
use crate::base::text::list;

const LAST_MINOR: u32 = 63;

/// Series of Python 3, written `3.10-3.14 3.14t`, `3.9+`, `any` or `none`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pythons(u128);

impl Pythons {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ANY: Self = Self(u128::MAX);
    /// All but the free-threaded ones.
    pub(crate) const USUAL: Self = Self(u128::MAX / 3);

    pub(crate) fn only(python: PythonVersion) -> Self {
        match python.major == 3 && python.minor <= LAST_MINOR {
            true => Self(1 << (python.minor * 2 + u32::from(python.free_threaded))),
            false => Self::NONE,
        }
    }

    /// Those that a `Requires-Python` allows, if there is one.
    pub(crate) fn allowed_by(range: Option<&VersionSpecifiers>) -> Self {
        let Some(range) = range else { return Self::ANY };
        let allows = |python: &PythonVersion| range.contains(&python.newest_patch());
        Self::ANY.iter().filter(allows).collect()
    }

    pub(crate) fn contains(self, python: PythonVersion) -> bool {
        !(self & Self::only(python)).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// Oldest first.
    pub(crate) fn iter(self) -> impl Iterator<Item = PythonVersion> + Clone {
        (0..u128::BITS)
            .filter(move |bit| self.0 >> bit & 1 == 1)
            .map(|bit| PythonVersion {
                free_threaded: bit % 2 == 1,
                ..PythonVersion::new(3, bit / 2)
            })
    }

    /// The safest choice: other packages lag behind the newest Python and drop the oldest.
    pub(crate) fn middle(self) -> Option<PythonVersion> {
        self.iter().nth(self.iter().count() / 2)
    }

    /// `3.9 to 3.13`.
    pub(crate) fn in_words(self) -> String {
        match self.runs()[..] {
            [(first, last)] if first != last => format!("{first} to {last}"),
            _ => list(self.iter(), "or"),
        }
    }

    /// The first and last of each unbroken run, the free-threaded ones last.
    fn runs(self) -> Vec<(PythonVersion, PythonVersion)> {
        let mut pythons: Vec<_> = self.iter().collect();
        pythons.sort_by_key(|python| python.free_threaded);
        let runs = pythons.chunk_by(|a, b| {
            *b == PythonVersion {
                minor: a.minor + 1,
                ..*a
            }
        });
        runs.filter_map(|run| Some((*run.first()?, *run.last()?)))
            .collect()
    }
}

impl PythonVersion {
    /// For comparing with a `Requires-Python`. Without a patch number, a Python stands for its newest.
    pub(crate) fn newest_patch(self) -> PackageVersion {
        PackageVersion::new([self.major, self.minor, self.patch.unwrap_or(999)].map(u64::from))
    }
}

impl BitAnd for Pythons {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Pythons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<PythonVersion> for Pythons {
    fn from_iter<I: IntoIterator<Item = PythonVersion>>(pythons: I) -> Self {
        pythons
            .into_iter()
            .map(Self::only)
            .fold(Self::NONE, BitOr::bitor)
    }
}

impl FromStr for Pythons {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let run = |word: &str| {
            match word {
                "any" => return Ok(Self::ANY),
                "none" => return Ok(Self::NONE),
                _ => {}
            }
            let closed = word.trim_end_matches('+');
            let (first, last) = closed.split_once('-').unwrap_or((closed, closed));
            let (first, last): (PythonVersion, PythonVersion) = (first.parse()?, last.parse()?);
            let at = |minor| PythonVersion {
                minor,
                ..first.series()
            };
            if last != at(last.minor) || last.minor < first.minor {
                return Err(Error::new(format!(
                    "`{word}` is not a range of Python versions"
                )));
            }
            let end = if closed == word {
                last.minor
            } else {
                LAST_MINOR
            };
            Ok((first.minor..=end).map(at).collect())
        };
        text.split_whitespace()
            .try_fold(Self::NONE, |all, word| Ok(all | run(word)?))
    }
}

impl fmt::Display for Pythons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |(first, last): (PythonVersion, PythonVersion)| match last.minor {
            LAST_MINOR => format!("{first}+"),
            _ if first == last => first.to_string(),
            _ => format!("{first}-{last}"),
        };
        match *self {
            Self::ANY => f.write_str("any"),
            Self::NONE => f.write_str("none"),
            _ => f.write_str(
                &self
                    .runs()
                    .into_iter()
                    .map(run)
                    .collect::<Vec<_>>()
                    .join(" "),
            ),
        }
    }
}

serde_as_string!(Pythons);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads_back() {
        for text in ["3.10-3.14 3.13t-3.14t", "3.8 3.10", "3.9+", "any", "none"] {
            assert_eq!(text.parse::<Pythons>().unwrap().to_string(), text);
        }
        for bad in ["3.11-3.9", "3.9-3.13t", "2.7-3.9", "3.9-"] {
            assert!(bad.parse::<Pythons>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_free_threaded_python_is_its_own_series() {
        let set: Pythons = "3.9+ 3.14t".parse().unwrap();
        let has = |text: &str| set.contains(text.parse().unwrap());
        assert_eq!(
            ["3.13.2", "3.13t", "3.14t", "2.7"].map(has),
            [true, false, true, false]
        );
    }
}
