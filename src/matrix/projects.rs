//! What a project's other packages need, where no wheel's metadata says so.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::Matrix;
use super::table::{compiled, parse};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    source_only: Vec<SourceOnly>,
    import_limits: Vec<ImportLimit>,
    names: Names,
}

/// projects.yaml describes the lists.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Names {
    pub cuda_libraries: BTreeSet<String>,
    pub with_torch: BTreeSet<String>,
    pub on_pytorch_index: BTreeSet<String>,
    pub tied: BTreeSet<String>,
    pub require_torch: BTreeSet<String>,
    pub require_torchvision: BTreeSet<String>,
    pub require_torchaudio: BTreeSet<String>,
    pub conda_only: BTreeSet<String>,
    pub on_pypi_as: BTreeMap<String, String>,
    pub need_nvcc: BTreeSet<String>,
    pub bring_nvcc: BTreeSet<String>,
    pub optional_cuda: BTreeSet<String>,
    pub wheel_hosts: BTreeSet<String>,
}

/// A package that PyPI has only as source.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SourceOnly {
    pub name: String,
    #[serde(default)]
    pub requires: Vec<String>,
    /// It is plain Python, and needs no more than `requires`.
    #[serde(default)]
    pub complete: bool,
    /// Its setup.py imports torch.
    #[serde(default)]
    pub with_torch: bool,
}

/// An import that fails with a later release of another package.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ImportLimit {
    pub package: String,
    pub brought_by: Vec<String>,
    pub needs: String,
    pub because: String,
    pub workaround: String,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| parse(compiled!("projects")));

impl Matrix {
    pub(crate) fn names(&self) -> &'static Names {
        &TABLE.names
    }

    pub(crate) fn source_only(&self) -> &'static [SourceOnly] {
        &TABLE.source_only
    }

    pub(crate) fn import_limits(&self) -> &'static [ImportLimit] {
        &TABLE.import_limits
    }
}
