//! A package and the versions of it that are wanted.

use std::fmt;
use std::str::FromStr;

use pep440_rs::{Operator, VersionSpecifier};

use super::error::{Error, Result};
use super::name::PackageName;
use super::requirement::Requirement;
use super::variant::Variant;
use super::version::{VersionSpecifiers, compact};

/// A pip requirement without a marker or URL.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Spec {
    /// Normalised. conda's `pytorch` is `torch`.
    pub name: PackageName,
    pub extras: Vec<String>,
    /// Without `+` parts.
    pub versions: VersionSpecifiers,
    /// From the `+` part, as in `torch==1.10.1+cu113`.
    pub variant: Option<Variant>,
}

impl Spec {
    pub(crate) fn any(name: &str) -> Self {
        Self {
            name: PackageName::new(name),
            extras: Vec::new(),
            versions: VersionSpecifiers::empty(),
            variant: None,
        }
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if !self.extras.is_empty() {
            write!(f, "[{}]", self.extras.join(","))?;
        }
        f.write_str(&compact(&self.versions))?;
        self.variant
            .iter()
            .try_for_each(|variant| write!(f, "+{variant}"))
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_plain = |found: &Requirement| {
            found.url.is_none()
                && found.marker.is_none()
                && found.name.starts_with(|c: char| c.is_ascii_alphabetic())
        };
        let found = text.parse().ok().filter(is_plain).ok_or_else(|| {
            Error::new(format!("`{text}` is not a requirement"))
                .with_hint("write it as for pip: torch, torch==2.5.1 or \"torch>=2.4,<2.8\"")
        })?;
        let variant = found.local().as_deref().map(str::parse).transpose()?;
        Ok(Self {
            variant,
            ..found.spec()
        })
    }
}

impl Requirement {
    /// The `cu113` of `torch==1.10.1+cu113`.
    pub(crate) fn local(&self) -> Option<String> {
        let pin = self.pin()?.to_string();
        Some(pin.split_once('+')?.1.to_owned())
    }

    /// Without its marker, its URL and its `+` part.
    pub(crate) fn spec(&self) -> Spec {
        let public = |clause: &VersionSpecifier| match clause.operator() {
            Operator::Equal => {
                VersionSpecifier::equals_version(clause.version().clone().without_local())
            }
            _ => clause.clone(),
        };
        let clauses = self
            .versions
            .single()
            .into_iter()
            .flat_map(|range| range.iter());
        Spec {
            extras: self.extras.clone(),
            versions: clauses.map(public).collect(),
            ..Spec::any(if self.name == "pytorch" {
                "torch"
            } else {
                &self.name
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_are_normalised() {
        for (text, shown) in [
            ("Torch == 1.10.1+CU113", "torch==1.10.1+cu113"),
            ("pytorch>=2.4, <2.8", "torch>=2.4,<2.8"),
            ("jax[cuda12] (==0.4.*)", "jax[cuda12]==0.4.*"),
            ("onnxruntime_gpu", "onnxruntime-gpu"),
        ] {
            assert_eq!(text.parse::<Spec>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn what_pip_would_refuse_is_refused() {
        for text in [
            "",
            "torch=2.5",
            "torch==",
            "torch 2.5",
            "2.5.1",
            "torch[a",
            "torch==2.5+rocm6.2",
        ] {
            assert!(text.parse::<Spec>().is_err(), "{text}");
        }
    }
}
