//! What a project's file, as written, would really install on a machine.

mod conda;
mod faults;
mod offers;
mod reasons;
mod wheel_file;
mod wheels;

use super::family::requires_torch;
use super::ranges::Wanted;
use super::situation::Situation;
use crate::base::id::{self, FindingId};
use crate::base::text::list;
use crate::base::variant::Variant;
use crate::base::version::{CudaVersion, PackageVersion, PythonVersion, Pythons};
use crate::matrix::{Build, TORCH};
use crate::report::Finding;

pub(super) const NO_WHEEL: FindingId = id::NO_WHEEL_FOR_PYTHON;
pub(super) const CPU_ONLY: FindingId = id::CPU_ONLY_BUILD;
pub(super) const COMPANION_MISMATCH: FindingId = id::COMPANION_VERSION_MISMATCH;

#[derive(Debug, Default)]
pub(super) struct Forecast {
    pub torch: TorchTaken,
    /// The companions that come with that torch.
    pub companions: Vec<Build>,
    /// Why this build and no other, a sentence each.
    pub reasons: Vec<String>,
    /// What makes the installation fail, or go wrong whatever the GPU.
    pub faults: Vec<Finding>,
    /// A fault that another Python would fix.
    pub lacks_python: bool,
    /// conda installs torch, and not pip.
    pub by_conda: bool,
    /// torch is installed already, or comes from a file of its own.
    pub needs_no_index: bool,
    /// torch comes from PyTorch's index.
    pub is_from_index: bool,
    /// Pins of torch's own dependencies, such as triton, keep it from a newer release.
    pub is_held: bool,
    /// The release of torch that the project's lines name, even where the outcome is unknown.
    pub named: Option<PackageVersion>,
}

#[derive(Debug, Default)]
pub(super) enum TorchTaken {
    #[default]
    NotAskedFor,
    /// It would be installed, once any faults are fixed.
    Build(Build),
    /// A release from before the matrix. It can do nothing that the oldest known one cannot.
    Older {
        version: PackageVersion,
        bound: Build,
    },
    /// No such build exists; a fault says so.
    Nothing(Option<PackageVersion>),
    /// Why it cannot be told.
    Unknown(String),
}

/// A situation, with what the project would install in it.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub situation: &'a Situation<'a>,
    pub forecast: &'a Forecast,
}

impl Situation<'_> {
    pub(super) fn forecast(&self) -> Forecast {
        let from_conda = self
            .project
            .conda
            .has_torch()
            .then(|| conda::forecast(self));
        // pip runs after conda, and leaves a torch that satisfies it alone.
        let satisfies_pip = |version: &PackageVersion| {
            self.wanted(TORCH).allows(version)
                && self.about(TORCH).all(|line| line.requirement.url.is_none())
        };
        let bringer = self.installed().find(|line| requires_torch(line.name()));
        let mut found = match (from_conda, bringer) {
            (Some(found), _) if found.torch.version().is_none_or(satisfies_pip) => Forecast {
                by_conda: true,
                ..found
            },
            _ if self.has_torch_wheels() => wheels::forecast(self),
            (_, Some(line)) => {
                let mut found = wheels::forecast(self);
                let quote = self.project.quote(line.place);
                found
                    .reasons
                    .insert(0, format!("This installs torch too: {quote}"));
                found
            }
            (_, None) => Forecast::default(),
        };
        found.named = self.wanted_by_all(TORCH).named();
        found
    }
}

impl TorchTaken {
    /// The release that the project is after.
    pub(super) fn version(&self) -> Option<&PackageVersion> {
        match self {
            Self::Build(build) => Some(&build.version),
            Self::Older { version, .. } | Self::Nothing(Some(version)) => Some(version),
            _ => None,
        }
    }

    pub(super) fn build(&self) -> Option<&Build> {
        match self {
            Self::Build(build) => Some(build),
            _ => None,
        }
    }
}

impl Forecast {
    fn of(torch: TorchTaken) -> Self {
        Self {
            torch,
            ..Self::default()
        }
    }

    fn unknown(why: String) -> Self {
        Self::of(TorchTaken::Unknown(why))
    }

    fn with_fault(mut self, id: FindingId, summary: String) -> Self {
        self.faults.push(id.error(summary).fixed_by_plan());
        self
    }

    fn without_python(mut self, what: &str, python: PythonVersion, available: Pythons) -> Self {
        self.lacks_python = true;
        let available: Vec<_> = available
            .iter()
            .filter(|one| one.free_threaded == python.free_threaded)
            .collect();

        let mut summary = format!(
            "{what} has no build for Python {}, so the installation would fail.",
            python.series()
        );
        if !available.is_empty() {
            summary += &format!(" It has builds for Python {}.", list(available, "and"));
        }
        self.with_fault(NO_WHEEL, summary)
    }

    /// For a request that no release in `known` fits: it is older than them, or newer.
    fn outside(
        known: &[&Build],
        wanted: &Wanted,
        cuda: Option<CudaVersion>,
        python: PythonVersion,
    ) -> Option<Self> {
        let oldest = &known.iter().min_by_key(|build| &build.version)?.version;
        let newest = &known.iter().max_by_key(|build| &build.version)?.version;
        let version = wanted.named()?;
        if version > *newest || version.any_prerelease() {
            let why = format!(
                "torch {version} is not in the matrix, whose newest release there is {newest}"
            );
            return Some(Self::unknown(why));
        }
        if version > *oldest || (version == *oldest && wanted.allows(oldest)) {
            return None;
        }
        let first = known.iter().filter(|build| build.version == *oldest);
        let bound = Build::clone(match cuda {
            Some(_) => first
                .filter(|build| build.cuda >= cuda)
                .min_by_key(|build| build.cuda)?,
            None => first.max_by_key(|build| (!build.pypi_pythons.is_empty(), build.cuda))?,
        });
        let newest_python = bound.pythons.iter().max();
        let found = Self::of(TorchTaken::Older {
            version: version.clone(),
            bound,
        });
        Some(match newest_python {
            Some(newest) if python.series() > newest => {
                found.without_python(&format!("torch {version}"), python, Pythons::NONE)
            }
            _ => found,
        })
    }
}

/// `torch 2.5.1+cu124`.
pub(super) fn label(build: &Build) -> String {
    format!("{} {}+{}", build.package, build.version, build.variant)
}

/// Whether a `+` part, or a folder of PyTorch's index, names the build's variant.
fn is_labelled(build: &Build, label: &str) -> bool {
    Variant::from_label(label) == Some(build.variant)
}
