//! What is asked of one package.

use std::fmt;

use crate::base::error::Result;
use crate::base::name::cuda_major_in;
use crate::base::spec::Spec;
use crate::base::variant::Variant;
use crate::base::version::{VersionSpecifiers, pinned};
use crate::matrix::{Build, Family};

/// An extra that starts so picks a processor, which is the plan's job.
const PROCESSOR_EXTRAS: [&str; 9] = [
    "and-cuda",
    "cpu",
    "ctk",
    "cu1",
    "cuda",
    "cudnn",
    "rocm",
    "tpu",
    "with-cuda",
];

#[derive(Debug, Clone)]
pub(crate) struct Want<'a> {
    pub family: &'a Family,
    pub versions: VersionSpecifiers,
    /// From its name, an extra or a `+` part. That of torch's family is the problem's `variant`.
    pub cuda_major: Option<u32>,
    /// As in `jax[cuda12-local]`: CUDA and cuDNN are to be the system's.
    pub system_libraries: bool,
    /// The extras that have nothing to do with the GPU.
    pub extras: Vec<String>,
    /// False for what only follows from the rest, such as the torch of an extension.
    pub is_asked: bool,
}

impl<'a> Want<'a> {
    pub(crate) fn implied(family: &'a Family) -> Self {
        Self {
            family,
            versions: VersionSpecifiers::empty(),
            cuda_major: None,
            system_libraries: false,
            extras: Vec::new(),
            is_asked: false,
        }
    }

    pub(crate) fn any(family: &'a Family) -> Self {
        Self {
            is_asked: true,
            ..Self::implied(family)
        }
    }

    /// From all the requirements that name the family. Fails with their CUDA majors, if those differ.
    pub(crate) fn of(
        family: &'a Family,
        specs: &[&Spec],
        variant: Option<Variant>,
    ) -> Result<Self, Vec<u32>> {
        let extras = || {
            specs
                .iter()
                .flat_map(|spec| &spec.extras)
                .map(String::as_str)
        };
        let names = specs.iter().map(|spec| spec.name.as_str()).chain(extras());
        let variants = specs.iter().filter_map(|spec| spec.variant).chain(variant);
        let mut majors: Vec<u32> = names
            .filter_map(cuda_major_in)
            .chain(variants.filter_map(Variant::cuda_major))
            .collect();
        majors.sort_unstable();
        majors.dedup();
        if majors.len() > 1 {
            return Err(majors);
        }
        let is_own = |extra: &&str| {
            !PROCESSOR_EXTRAS
                .iter()
                .any(|start| extra.starts_with(start))
        };
        Ok(Self {
            versions: specs
                .iter()
                .flat_map(|spec| spec.versions.iter())
                .cloned()
                .collect(),
            cuda_major: majors.pop().filter(|_| !family.is_torch_family()),
            system_libraries: family.plugin_host.is_some()
                && extras().any(|extra| extra.ends_with("-local")),
            extras: extras().filter(is_own).map(String::from).collect(),
            ..Self::any(family)
        })
    }

    pub(crate) fn allows(&self, build: &Build) -> bool {
        self.versions.contains(&build.version)
            && (!build.yanked || pinned(&self.versions).is_some())
            && self
                .cuda_major
                .is_none_or(|major| Variant::CudaMajor(major).allows(build.variant))
    }

    /// What to ask for, to get this want.
    pub(crate) fn spec(&self) -> Spec {
        let local = if self.system_libraries { "-local" } else { "" };
        let cuda = self.cuda_major.map(|major| format!("cuda{major}{local}"));
        Spec {
            versions: self.versions.clone(),
            extras: cuda.into_iter().chain(self.extras.clone()).collect(),
            ..Spec::any(&self.family.name)
        }
    }
}

/// `jax>=0.5 for CUDA 12`.
impl fmt::Display for Want<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}",
            Spec {
                extras: Vec::new(),
                ..self.spec()
            }
        )?;
        self.cuda_major
            .iter()
            .try_for_each(|major| write!(f, " for CUDA {major}"))
    }
}
