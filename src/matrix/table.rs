//! What the embedded tables share: how one is read, and the spellings of their fields.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::platform::{Arch, Os, Platform};

/// The JSON that build.rs made of `compat-matrix/NAME.yaml`.
macro_rules! compiled {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))
    };
}
pub(crate) use compiled;

/// A table that cannot be read is empty in a release, and fails every test that touches it.
pub(crate) fn parse<'a, T: Deserialize<'a> + Default>(json: &'a str) -> T {
    let table = serde_json::from_str(json);
    debug_assert!(table.is_ok(), "compat-matrix: {:?}", table.as_ref().err());
    table.unwrap_or_default()
}

/// The rows of a table that is one list, whatever that is called.
pub(super) fn rows<T: Deserialize<'static>>(json: &'static str) -> Vec<T> {
    let lists: BTreeMap<&str, Vec<T>> = parse(json);
    debug_assert_eq!(lists.len(), 1);
    lists.into_values().flatten().collect()
}

/// Reads a list that is written as the words of one string.
pub(super) fn words<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    input: D,
) -> Result<Vec<T>, D::Error> {
    let words = <&str>::deserialize(input)?.split_whitespace();
    words
        .map(|word| word.parse().map_err(D::Error::custom))
        .collect()
}

/// How a record is known, least sure first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confidence {
    /// Derived from other facts.
    Inferred,
    /// From someone's copy or report.
    Secondary,
    /// From a primary source, or the package itself.
    Read,
}

/// A platform, as the tables name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PlatformName {
    Linux,
    LinuxArm,
    Windows,
}

impl PlatformName {
    pub(crate) const ALL: [Self; 3] = [Self::Linux, Self::LinuxArm, Self::Windows];

    pub(crate) fn of(platform: Platform) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|name| name.platform() == platform)
    }

    pub(crate) fn platform(self) -> Platform {
        let (os, arch) = match self {
            Self::Linux => (Os::Linux, Arch::X86_64),
            Self::LinuxArm => (Os::Linux, Arch::Aarch64),
            Self::Windows => (Os::Windows, Arch::X86_64),
        };
        Platform { os, arch }
    }
}
