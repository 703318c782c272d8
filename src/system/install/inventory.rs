//! Every package in an environment, from the names of its records. It is quick enough to take
//! while an installer runs.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::files::read_text;
use crate::base::text::package_key;
use crate::machine::PythonEnv;
use crate::system::probe::system::entries;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Inventory(BTreeSet<Record>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Record {
    pub name: String,
    pub version: String,
    pub source: Source,
    /// The `.dist-info` folder, or the file in `conda-meta`.
    path: PathBuf,
    /// uv deletes a package's record last, so only its files show that torch is being removed.
    is_damaged_torch: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Index,
    /// A file, a folder or a repository, which a version alone does not bring back.
    Direct,
    Conda {
        build: String,
    },
}

impl Inventory {
    pub(super) fn of(python: &PythonEnv) -> Self {
        let prefix = python.prefix.as_deref().map(Path::new);
        let conda = prefix.map(|prefix| prefix.join("conda-meta"));
        let folders = python.site_folders.iter().cloned().chain(conda);
        let paths = folders.flat_map(|folder| entries(&folder));
        Self(paths.filter_map(Record::at).collect())
    }

    pub(super) fn since(&self, before: &Self) -> Difference {
        Difference {
            removed: before.0.difference(&self.0).cloned().collect(),
            added: self.0.difference(&before.0).cloned().collect(),
        }
    }
}

pub(super) struct Difference {
    pub removed: Vec<Record>,
    pub added: Vec<Record>,
}

impl Difference {
    pub(super) fn is_empty(&self) -> bool {
        self.removed.is_empty() && self.added.is_empty()
    }

    /// The names of conda's packages, or of the wheels, that came and replaced none.
    pub(super) fn newcomers(&self, of_conda: bool) -> Option<Vec<String>> {
        let names = |records: &[Record]| -> Vec<String> {
            let own = records.iter().filter(|one| one.is_conda() == of_conda);
            own.map(|one| one.name.clone()).collect()
        };
        let (mut added, removed) = (names(&self.added), names(&self.removed));
        added.retain(|name| !removed.contains(name));
        (!added.is_empty()).then_some(added)
    }
}

impl Record {
    fn at(path: PathBuf) -> Option<Self> {
        let file = path.file_name()?.to_str()?;
        let (name, version, source) = if let Some(stem) = file.strip_suffix(".dist-info") {
            // pip sets the old package aside under a name that starts with `~`.
            let (name, version) = stem.rsplit_once('-').filter(|_| !stem.starts_with('~'))?;
            let installer = read_text(&path.join("INSTALLER"), 1).unwrap_or_default();
            let source = match installer.trim() {
                "conda" => return None,
                _ if path.join("direct_url.json").exists() => Source::Direct,
                _ => Source::Index,
            };
            (package_key(name), version, source)
        } else {
            let stem = file.strip_suffix(".json")?;
            let (rest, build) = stem.rsplit_once('-')?;
            let (name, version) = rest.rsplit_once('-')?;
            path.parent()?.ends_with("conda-meta").then_some(())?;
            let build = build.to_owned();
            (name.to_owned(), version, Source::Conda { build })
        };
        let version = version.to_owned();
        let mut record = Self {
            name,
            version,
            source,
            path,
            is_damaged_torch: false,
        };
        record.is_damaged_torch = record.name.starts_with("torch") && record.is_half_written();
        Some(record)
    }

    pub(super) fn pin(&self) -> String {
        format!("{}=={}", self.name, self.version)
    }

    fn is_conda(&self) -> bool {
        matches!(self.source, Source::Conda { .. })
    }

    pub(super) fn lacks_file_list(&self) -> bool {
        self.path.is_dir() && !self.path.join("RECORD").is_file()
    }

    /// Whether an installer stopped while writing this wheel. Both pip and uv would then take it
    /// for installed.
    pub(super) fn is_half_written(&self) -> bool {
        let Some(site) = self.path.parent().filter(|_| self.path.is_dir()) else {
            return false;
        };
        let Ok(record) = read_text(&self.path.join("RECORD"), 64) else {
            return true;
        };
        let files = record.lines().filter_map(|line| line.split(',').next());
        files
            .filter(|file| !file.starts_with(['"', '.']) && !file.ends_with(".pyc"))
            .any(|file| site.join(file).symlink_metadata().is_err())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.name, self.version)?;
        match &self.source {
            Source::Conda { build } => write!(f, " ({build})"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(root: &Path, folder: &str, files: &[(&str, &str)]) -> Option<Record> {
        let path = root.join(folder);
        std::fs::create_dir_all(&path).unwrap();
        for (name, text) in files {
            std::fs::write(path.join(name), text).unwrap();
        }
        Record::at(path)
    }

    #[test]
    fn records_are_read_from_their_names() {
        let root = tempfile::tempdir().unwrap();
        let read = |folder, files| {
            record(root.path(), folder, files).map(|one| (one.name, one.version, one.source))
        };
        let expect =
            |name: &str, version: &str, source| Some((name.into(), version.into(), source));
        assert_eq!(
            read("Nvidia_cublas-1.0+cpu.dist-info", &[]),
            expect("nvidia-cublas", "1.0+cpu", Source::Index)
        );
        assert_eq!(
            read("mine-1.dist-info", &[("direct_url.json", "{}")]),
            expect("mine", "1", Source::Direct)
        );
        assert_eq!(
            read("conda-meta/cuda-version-12.4-h0_3.json", &[]),
            expect(
                "cuda-version",
                "12.4",
                Source::Conda {
                    build: "h0_3".into()
                }
            )
        );
        assert_eq!(read("~orch-2.5.1.dist-info", &[]), None);
        assert_eq!(read("some-data-file.json", &[]), None);
        assert_eq!(read("torch-2.dist-info", &[("INSTALLER", "conda\n")]), None);
    }

    #[test]
    fn a_wheel_is_whole_only_with_its_record_and_every_file_in_it() {
        let root = tempfile::tempdir().unwrap();
        let half = |files| {
            record(root.path(), "a-1.dist-info", files)
                .unwrap()
                .is_half_written()
        };
        assert!(half(&[]));
        assert!(half(&[(
            "RECORD",
            "a-1.dist-info/RECORD,,\na.py,sha256=x,1\n"
        )]));
        assert!(!half(&[("RECORD", "a-1.dist-info/RECORD,,\na.pyc,,\n")]));
    }
}
