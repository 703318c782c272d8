//! Copies of NVIDIA's libraries.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::version::{DriverVersion, LibraryVersion};

/// One copy of one library. A machine often has several of each.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Library {
    pub name: LibraryName,
    #[serde(default)]
    pub path: String,
    /// For libcuda, the CUDA that it serves. Show it with [`Self::version_text`].
    pub version: Option<LibraryVersion>,
    /// The driver that a copy of libcuda or NVML belongs to.
    pub driver: Option<DriverVersion>,
    /// The call or the file that gave the version.
    pub source: Option<String>,
    /// Why loading it gave no version.
    pub problem: Option<String>,
    /// Marks the libcuda and the NVML that the loader takes. Which copy of another library is
    /// taken depends on the program.
    #[serde(default)]
    pub in_use: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LibraryName {
    Cuda,
    Nvml,
    Cudart,
    Cudnn,
    Cublas,
}

impl Library {
    pub(crate) fn new(name: LibraryName, path: impl Into<String>) -> Self {
        Self {
            name,
            path: path.into(),
            version: None,
            driver: None,
            source: None,
            problem: None,
            in_use: false,
        }
    }

    /// As NVIDIA writes it: 12.4 for libcuda and cudart, 535.104.05 for NVML, 9.1.0 for the others.
    pub(crate) fn version_text(&self) -> Option<String> {
        match (self.name, &self.version, &self.driver) {
            (LibraryName::Nvml, _, Some(driver)) => Some(driver.to_string()),
            (LibraryName::Cuda | LibraryName::Cudart, Some(LibraryVersion(version)), _) => {
                Some(format!("{}.{}", version.major, version.minor))
            }
            (_, version, _) => version.as_ref().map(ToString::to_string),
        }
    }

    /// Whether it lies where toolkits keep the libraries that are only for linking.
    pub(crate) fn is_stub(&self) -> bool {
        self.name.is_of_driver() && self.path.split('/').any(|folder| folder == "stubs")
    }

    /// Whether it lies where the forward-compatibility packages put their libcuda.
    pub(crate) fn is_forward_compat(&self) -> bool {
        let is_compat = |folder: &str| folder == "compat" || folder.starts_with("cuda-compat");
        self.name == LibraryName::Cuda && self.path.split('/').any(is_compat)
    }

    /// The folder that holds it, as the machine spells it.
    pub(crate) fn folder(&self) -> &str {
        self.path
            .rsplit_once(['/', '\\'])
            .map_or("", |(folder, _)| folder)
    }
}

impl LibraryName {
    pub(crate) const ALL: [Self; 5] = [
        Self::Cuda,
        Self::Nvml,
        Self::Cudart,
        Self::Cudnn,
        Self::Cublas,
    ];

    pub(crate) fn is_of_driver(self) -> bool {
        matches!(self, Self::Cuda | Self::Nvml)
    }
}

impl fmt::Display for LibraryName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cuda => "libcuda",
            Self::Nvml => "NVML",
            Self::Cudart => "cudart",
            Self::Cudnn => "cuDNN",
            Self::Cublas => "cuBLAS",
        })
    }
}

impl Serialize for Library {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_map(None)?;
        object.serialize_entry("name", &self.name)?;
        object.serialize_entry("path", &self.path)?;
        object.serialize_entry("version", &self.version_text())?;
        let driver = self.driver.as_ref().map(ToString::to_string);
        for (key, value) in [
            ("driver", &driver),
            ("source", &self.source),
            ("problem", &self.problem),
        ] {
            if let Some(value) = value {
                object.serialize_entry(key, value)?;
            }
        }
        if self.in_use {
            object.serialize_entry("in_use", &true)?;
        }
        object.end()
    }
}

/// Reads a list of libraries, without those that only a later release knows.
pub(super) fn known_libraries<'de, D: Deserializer<'de>>(
    input: D,
) -> Result<Vec<Library>, D::Error> {
    let is_known = |entry: &serde_json::Value| {
        let name = &entry["name"];
        !name.is_string() || LibraryName::deserialize(name).is_ok()
    };
    let entries = Vec::<serde_json::Value>::deserialize(input)?;
    let known = entries.into_iter().filter(is_known);
    known
        .map(|entry| Library::deserialize(entry).map_err(serde::de::Error::custom))
        .collect()
}
