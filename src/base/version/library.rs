//! Versions of native libraries and compilers.

use std::fmt;
use std::str::FromStr;

use super::{dotted_numbers, serde_as_string};
use crate::base::error::Error;

/// A version such as cuDNN's 9.1.0. Missing parts are zero, and a fourth (the build) is dropped.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LibraryVersion(pub semver::Version);

impl LibraryVersion {
    pub(crate) const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self(semver::Version::new(major, minor, patch))
    }
}

impl From<super::CudaVersion> for LibraryVersion {
    fn from(cuda: super::CudaVersion) -> Self {
        Self::new(cuda.major.into(), cuda.minor.into(), 0)
    }
}

impl FromStr for LibraryVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts = dotted_numbers(text)
            .ok_or_else(|| Error::new(format!("`{text}` is not a library version")))?;
        let part = |index: usize| parts.get(index).copied().map_or(0, u64::from);
        Ok(Self::new(part(0), part(1), part(2)))
    }
}

impl fmt::Display for LibraryVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

serde_as_string!(LibraryVersion);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_any_number_of_parts() {
        assert_eq!(
            "9.10.2.21".parse().ok(),
            Some(LibraryVersion::new(9, 10, 2))
        );
        assert_eq!("9.11".parse().ok(), Some(LibraryVersion::new(9, 11, 0)));
    }
}
