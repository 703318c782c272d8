//! Typed access to compat-matrix/. Each table is parsed when it is first asked for.

mod architecture;
mod board;
mod build;
mod companion;

mod compiling;
mod cuda;
mod cudnn;
mod date;
mod family;
mod forward;
mod gpu;
mod gpu_name;
mod hazard;
mod image;
mod learned;
#[cfg(test)]
mod lint;
#[cfg(test)]
mod lint_packages;
mod maker;
mod mirror;
mod overlay;
mod projects;
mod record;
mod requirements;
mod series;
mod table;
mod torch;

use std::fmt;
use std::sync::OnceLock;

use serde::Deserialize;

pub(crate) use architecture::Architecture;
pub(crate) use board::JetPack;
pub(crate) use build::{Build, Channel, CudaMatch, Details, Libraries, Source, TORCH, Tie};
pub(crate) use companion::COMPANIONS;
pub(crate) use compiling::SourceBuild;
pub(crate) use cuda::CudaRelease;
pub(crate) use cudnn::CudnnRange;
pub(crate) use date::Date;
pub(crate) use family::{Family, Files, Kind};
pub(crate) use forward::CompatPackage;
pub(crate) use gpu::GpuModel;
pub(crate) use hazard::{Hazard, HazardSubject};
pub(crate) use image::CudaTags;
pub(crate) use mirror::{KnownMirror, Layout, Mirror};
pub(crate) use overlay::Overlay;
pub(crate) use projects::Names;
pub(crate) use record::{Pairing, Record, is_release};
pub(crate) use requirements::Requirements;
pub(crate) use table::{Confidence, PlatformName, parse};

use learned::Learned;

use crate::base::spec::Spec;
use crate::base::version::PackageVersion;
use crate::base::version::Pythons;

/// torch has a release about every two months.
const OLD_AFTER_DAYS: u32 = 180;

/// What is known to work with what: drivers, CUDA, cuDNN, GPUs and builds of PyTorch.
#[derive(Default)]
pub struct Matrix {
    date: Date,
    date_text: String,
    pub(crate) notices: Vec<String>,
    learned: Vec<Learned>,
    /// The built-in releases after these are left out.
    newest: Vec<Spec>,
    torch_table: OnceLock<Vec<Build>>,
    families: OnceLock<Vec<OnceLock<Box<Family>>>>,
}

/// matrix.yaml.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct About {
    schema: u32,
    date: Date,
}

impl Matrix {
    /// The matrix that was compiled into this release. It reads nothing from the computer.
    pub fn embedded() -> Self {
        let about: About = table::parse(table::compiled!("matrix"));
        debug_assert_eq!(about.schema, 1);
        // The lint sees to it that every record is understood.
        let learned = Overlay::parse(table::compiled!("learned"));

        let mut matrix = Self::default().with(learned.unwrap_or_default());
        matrix.advance_date(about.date);
        #[cfg(test)]
        matrix.freeze(include_str!("../../tests/fixtures/matrix/frozen.txt"));
        matrix
    }

    /// This matrix with an update laid over it.
    pub(crate) fn with(self, overlay: Overlay) -> Self {
        let mut matrix = Self {
            learned: self.learned,
            newest: self.newest,
            notices: self.notices,
            ..Self::default()
        };
        matrix
            .learned
            .extend(overlay.records().iter().map(|record| Learned {
                outdated: record.learned < self.date,
                record: record.clone(),
            }));
        matrix.advance_date(self.date.max(overlay.checked.unwrap_or_default()));
        if let Some(first) = overlay.skipped.first() {
            matrix.notices.push(format!(
                "Part of the stored update is left out ({} of its builds; {first}).",
                overlay.skipped.len()
            ));
        }
        matrix
    }

    /// Leaves out the releases beyond these requirements, so that tests do not change with the matrix.
    pub(crate) fn freeze(&mut self, requirements: &str) {
        self.newest = requirements
            .split_whitespace()
            .flat_map(str::parse)
            .collect();
        let mut learned = std::mem::take(&mut self.learned);
        learned.retain(|own| self.has_in_reach(&own.record.package, &own.record.version));
        self.learned = learned;
    }

    fn has_in_reach(&self, family: &str, version: &PackageVersion) -> bool {
        self.newest
            .iter()
            .all(|limit| limit.name != family || limit.versions.contains(version))
    }

    fn advance_date(&mut self, date: Date) {
        self.date = self.date.max(date);
        self.date_text = self.date.to_string();
    }

    pub(crate) fn age_notice(&self, today: Date) -> Option<String> {
        (today.days_since(self.date) > OLD_AFTER_DAYS).then(|| {
            format!(
                "The matrix dates from {}, so there may be newer builds. `envcheck matrix update` learns them.",
                self.date
            )
        })
    }

    /// The day on which the matrix was last known to be complete, as `YYYY-MM-DD`.
    pub fn date(&self) -> &str {
        &self.date_text
    }

    /// Sentences to pass on to the user: the matrix is old, or an update could not be read.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The embedded matrix, shared. The probe learns from it which packages' files to read.
    pub(crate) fn built_in() -> &'static Self {
        static MATRIX: OnceLock<Matrix> = OnceLock::new();
        MATRIX.get_or_init(Self::embedded)
    }

    /// The wheels of a package's family for every platform, CPU builds too.
    /// Those of torch and its companions are in order, oldest first.
    pub(crate) fn builds(&self, package: &str) -> &[Build] {
        let Some(family) = self.family(package) else {
            return &[];
        };
        if family.kind == Kind::Torch && self.learned.is_empty() && self.newest.is_empty() {
            return self.torch_table();
        }
        family.wheels.get_or_init(|| {
            let mut builds = match (&family.beside_torch, family.kind) {
                (Some(table), _) => table.builds(family, self.torch_table()),
                (_, Kind::Torch) => self.torch_table().to_vec(),
                _ => series::builds(family),
            };
            builds.retain(|build| self.has_in_reach(&family.name, &build.version));
            learned::lay_over(&mut builds, family, &self.learned);
            builds.retain(|build| !build.all_pythons().is_empty());
            if family.kind == Kind::Torch {
                torch::borrow_linux_cudnn(&mut builds);
            }
            builds
        })
    }

    /// Those that some build of torch is for.
    pub(crate) fn known_pythons(&self) -> Pythons {
        self.builds(TORCH)
            .iter()
            .fold(Pythons::NONE, |all, build| all | build.all_pythons())
    }

    fn torch_table(&self) -> &[Build] {
        self.torch_table.get_or_init(torch::torch_wheels)
    }

    /// The CUDA builds of torch in conda-forge, then those in the `pytorch` channel.
    pub(crate) fn conda_builds(&self) -> &[Build] {
        self.conda_builds_of(TORCH)
    }

    /// The same for torch or a companion.
    pub(crate) fn conda_builds_of(&self, package: &str) -> &[Build] {
        let Some(family) = self.family(package) else {
            return &[];
        };
        family
            .conda
            .get_or_init(|| match (&family.beside_torch, family.kind) {
                (Some(table), _) => table.builds(family, self.conda_builds()),
                (_, Kind::Torch) => torch::torch_for_conda()
                    .into_iter()
                    .filter(|build| self.has_in_reach(TORCH, &build.version))
                    .collect(),
                _ => Vec::new(),
            })
    }
}

impl fmt::Debug for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matrix")
            .field("date", &self.date_text)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_matrix_is_mentioned_until_an_update_has_checked() {
        let today = "2999-01-01".parse().unwrap();
        let matrix = Matrix::embedded();
        assert_eq!(matrix.age_notice(matrix.date), None);
        assert!(matrix.age_notice(today).unwrap().contains(matrix.date()));
        let update =
            Overlay::parse(r#"{"format": 1, "checked": "2998-12-01", "builds": []}"#).unwrap();
        assert_eq!(matrix.with(update).age_notice(today), None);
    }
}
