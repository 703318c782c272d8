//! The kinds of version that envcheck compares. Each has its own type, so that a CUDA version is
//! never compared with a compute capability, and each is a string in JSON and YAML.

mod driver;
mod gpu_code;
mod library;
mod pair;
mod python;
mod pythons;
mod range;

pub(crate) use driver::DriverVersion;
pub(crate) use gpu_code::{GpuCode, GpuTarget, Reach};
pub(crate) use library::LibraryVersion;
pub(crate) use pair::{Capability, CudaVersion, GlibcVersion};
pub(crate) use pep440_rs::{Version as PackageVersion, VersionSpecifiers};
pub(crate) use python::PythonVersion;
pub(crate) use pythons::Pythons;
pub(crate) use range::{
    AnyOf, HIGHER_THAN_ANY, compact, exactly, first_parts, intervals, overlap, pinned, same_series,
    series_of,
};

/// Serialises a type through its `Display` and `FromStr`.
macro_rules! serde_as_string {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(
                &self,
                out: S,
            ) -> std::result::Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(
                input: D,
            ) -> std::result::Result<Self, D::Error> {
                String::deserialize(input)?
                    .parse()
                    .map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_string;

/// The numbers of `1.2.3`. Each has at most six digits, so arithmetic on them cannot overflow
/// a `u64`.
fn dotted_numbers(text: &str) -> Option<Vec<u32>> {
    text.trim()
        .split('.')
        .map(|part| {
            let digits = part.len() <= 6 && part.bytes().all(|b| b.is_ascii_digit());
            digits.then(|| part.parse().ok()).flatten()
        })
        .collect()
}
