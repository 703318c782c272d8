//! Every installed package, and which of them are examined.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::base::marker::Setting;
use crate::base::requirement::Requirement;
use crate::base::version::{PackageVersion, PythonVersion};
use crate::machine::health::{Owner, Provenance};
use crate::machine::python::OnSysPath;
use crate::machine::{EnvKind, Installer, PythonEnv};
use crate::system::probe::python::distribution::{self, Distribution, Listed};
use crate::system::probe::python::location::Location;
use crate::system::probe::python::paths::{name, under};
use crate::system::probe::python::torch::{self, FAMILY};
use crate::system::probe::python::{conda, packages};
use crate::system::probe::system::entries;

/// Why a package is examined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Gpu,
    /// A GPU package requires it, directly or not.
    Required,
    Unrelated,
}

pub(crate) struct Entry {
    pub name: String,
    pub version: PackageVersion,
    pub role: Role,
    /// Those that hold on this system without any extra.
    pub requires: Vec<Requirement>,
    /// None for a torch that lies there without one.
    pub(super) record: Option<Distribution>,
    /// Whether its `RECORD` lists anything.
    pub has_listing: bool,
    /// The modules and libraries in `RECORD`, with their sizes.
    pub code: Vec<(String, Option<u64>)>,
    /// The folder that holds its modules.
    pub site: PathBuf,
    /// Its shared libraries and compiled modules, under `site`.
    pub binaries: Vec<String>,
    /// The top-level modules that it has files of.
    pub modules: Vec<String>,
}

pub(super) struct Catalog<'a> {
    pub location: &'a Location,
    pub env: &'a PythonEnv,
    /// The copy of each that `import` finds, with torch first.
    pub entries: Vec<Entry>,
    by_name: HashMap<String, usize>,
    /// None where several share the module, as they do `google`.
    by_module: HashMap<String, Option<usize>>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(location: &'a Location, env: &'a PythonEnv, mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| entry.name != "torch");
        let mut catalog = Self {
            location,
            env,
            by_name: entries.iter().map(|it| it.name.clone()).zip(0..).collect(),
            by_module: HashMap::new(),
            entries,
        };
        for (index, entry) in catalog.entries.iter().enumerate() {
            for module in &entry.modules {
                let owner = catalog.by_module.entry(module.clone());
                owner.and_modify(|it| *it = None).or_insert(Some(index));
            }
        }
        catalog.mark_required();
        catalog
    }

    fn mark_required(&mut self) {
        let mut waiting: Vec<usize> = self.with_role(Role::Gpu).map(|(at, _)| at).collect();
        while let Some(index) = waiting.pop() {
            let requires = self.entries[index].requires.iter();
            let required: Vec<usize> = requires.filter_map(|it| self.index_of(&it.name)).collect();
            for index in required {
                if self.entries[index].role == Role::Unrelated {
                    self.entries[index].role = Role::Required;
                    waiting.push(index);
                }
            }
        }
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = (usize, &Entry)> {
        let all = self.entries.iter().enumerate();
        all.filter(move |(_, entry)| entry.role == role)
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(super) fn named(&self, name: &str) -> Option<&Entry> {
        self.entries.get(self.index_of(name)?)
    }

    /// The package that a dotted name belongs to.
    pub(super) fn provider_of(&self, module: &str) -> Option<usize> {
        *self.by_module.get(top_of(module))?
    }

    pub(super) fn owner(&self, entry: &Entry) -> Owner {
        let known = self.env.package(&entry.name);
        let prefixes = std::iter::once(&self.location.prefix).chain(&self.location.base);
        let prefixes = prefixes.filter(|prefix| entry.site.starts_with(prefix));
        let conda = prefixes
            .flat_map(|prefix| conda::records(prefix))
            .find(|record| {
                record.name == entry.name
                    && record.version.release() == entry.version.release()
                    && known.is_none_or(|known| known.conda.is_some())
            });
        let record = entry.record.as_ref();
        let is_in_venv =
            self.env.kind == EnvKind::Venv && entry.site.starts_with(&self.location.prefix);
        let source = match record.and_then(Distribution::installer) {
            _ if conda.is_some() => Provenance::Conda,
            Some(Installer::Conda) => Provenance::Conda,
            _ if record.is_some_and(Distribution::is_direct) => Provenance::Elsewhere,
            None if !is_in_venv && record.is_some() && !entry.has_listing => Provenance::Elsewhere,
            _ if FAMILY.contains(&&*entry.name) || entry.version.is_local() => Provenance::Index,
            _ if let Some(packer) = record.and_then(Distribution::local_packer) => {
                // An extension of torch is built with the environment's own tools.
                let mut tools = ["setuptools", "wheel"]
                    .iter()
                    .filter_map(|it| self.named(it));
                match tools.any(|tool| packer.ends_with(&format!("({})", tool.version))) {
                    true => Provenance::Compiled,
                    false => Provenance::IndexOrCompiled,
                }
            }
            _ => Provenance::Index,
        };
        Owner {
            name: entry.name.clone(),
            version: entry.version.clone(),
            source,
            conda: conda.map(|record| record.spec()),
        }
    }
}

impl Entry {
    pub(super) fn is_of_nvidia(&self) -> bool {
        self.name.starts_with("nvidia-")
            && self
                .modules
                .iter()
                .all(|it| it == "nvidia" || it == "cusparselt")
    }

    /// The module that a user imports.
    pub(super) fn main_module(&self) -> Option<&str> {
        let key = |name: &str| name.to_ascii_lowercase().replace(['-', '_'], "");
        let own = key(&self.name);
        let named = self
            .modules
            .iter()
            .filter(|module| own.starts_with(&key(module)));
        let only = self.modules.first().filter(|_| self.modules.len() == 1);
        named
            .max_by_key(|module| module.len())
            .or(only)
            .map(String::as_str)
    }

    fn new(name: &str, version: PackageVersion, site: &Path) -> Self {
        Self {
            name: name.to_owned(),
            version,
            role: Role::Gpu,
            requires: Vec::new(),
            record: None,
            has_listing: false,
            code: Vec::new(),
            site: site.to_owned(),
            binaries: Vec::new(),
            modules: Vec::new(),
        }
    }

    fn of(record: Distribution, site: &Path, setting: &Setting<'_>) -> Option<Self> {
        let (version, lines) = record.read()?;
        let mut entry = Self::new(&record.name, version, site);
        let always = lines.iter().filter(|line| !line.contains("extra =="));
        let always = always.filter_map(|line| line.parse::<Requirement>().ok());
        entry.requires = always.filter(|one| one.applies(setting)).collect();
        let listing = record.listing();
        entry.has_listing = !listing.is_empty();
        distribution::listed(&listing).for_each(|file| entry.add(file));
        // transformers and its like name torch only under an extra.
        let names_framework = |line: &String| {
            let name = line
                .split(|c| !crate::base::requirement::is_name_character(c))
                .next();
            matches!(name, Some("torch" | "jax" | "tensorflow"))
        };
        let is_gpu = is_of_gpu(&entry.name)
            || lines.iter().any(names_framework)
            || entry.requires.iter().any(|one| is_of_gpu(&one.name))
            || super::binaries::link_gpu_libraries(&entry);
        if !is_gpu {
            entry.role = Role::Unrelated;
        }
        entry.record = Some(record);
        Some(entry)
    }

    fn add(&mut self, Listed { path, size }: Listed<'_>) {
        let is_source = path.ends_with(".py");
        if !(is_source || is_binary(path)) || is_aside(path) {
            return;
        }
        self.code.push((path.to_owned(), size));
        if !is_source {
            self.binaries.push(path.to_owned());
        }
        let top = path.split('/').next().unwrap_or(path);
        let module = top_of(top);
        if !top.ends_with(".libs")
            && !module.starts_with("__editable")
            && self.modules.iter().all(|it| it != module)
        {
            self.modules.push(module.to_owned());
        }
    }

    /// For an editable install, an egg or a lost `RECORD`.
    fn find_unlisted_files(&mut self, location: &Location) {
        let module = self.name.replace('-', "_");
        let source = self.record.as_ref().and_then(Distribution::editable_source);
        let linked = location
            .sites
            .iter()
            .filter(|site| site.place == OnSysPath::PathFile);
        let folders = [self.site.clone()].into_iter().chain(source);
        let mut folders = folders.chain(linked.map(|site| site.folder.clone()));
        let is_there =
            |it: &PathBuf| it.join(&module).is_dir() || it.join(format!("{module}.py")).is_file();
        let Some(site) = folders.find(is_there) else {
            return;
        };
        for folder in [module.clone(), format!("{module}/lib")] {
            let all = entries(&under(&site, &folder));
            let paths = all.iter().map(|path| format!("{folder}/{}", name(path)));
            self.binaries.extend(paths.filter(|path| is_binary(path)));
        }
        (self.site, self.modules) = (site, vec![module]);
    }
}

pub(crate) fn installed(location: &Location) -> Vec<Entry> {
    let setting = Setting {
        platform: location.platform(),
        python: location.version.unwrap_or(PythonVersion::new(3, 12)),
        groups: &[],
    };
    let mut all: BTreeMap<String, Entry> = BTreeMap::new();
    for site in &location.sites {
        let on_disk = |name: &str| {
            let module = FAMILY.contains(&name).then(|| site.folder.join(name));
            torch::version_on_disk(&module?)
        };
        let mut records = distribution::in_folder(&site.folder);
        records.sort_by_cached_key(|it| std::cmp::Reverse(it.rank(on_disk(&it.name).as_ref())));
        for record in records {
            if !all.contains_key(&record.name)
                && let Some(mut entry) = Entry::of(record, &site.folder, &setting)
            {
                // Files copied over another release leave its record behind.
                if let Some(version) =
                    on_disk(&entry.name).filter(|it| it.release() != entry.version.release())
                {
                    let record = entry.record.take();
                    entry = Entry {
                        record,
                        ..Entry::new(&entry.name, version, &site.folder)
                    };
                }
                all.insert(entry.name.clone(), entry);
            }
        }
        for name in FAMILY
            .into_iter()
            .filter(|_| site.place != OnSysPath::PathFile)
        {
            if let Some(version) = on_disk(name) {
                let unrecorded = || Entry::new(name, version, &site.folder);
                all.entry(name.to_owned()).or_insert_with(unrecorded);
            }
        }
    }
    let unlisted = all.values_mut().filter(|entry| entry.modules.is_empty());
    unlisted.for_each(|entry| entry.find_unlisted_files(location));
    all.into_values().collect()
}

fn is_of_gpu(name: &str) -> bool {
    let is_for_any_use = ["numpy", "mkl", "ml-dtypes", "nvidia-ml-py"].contains(&name);
    let has_word = |word| ["gpu", "cuda", "torch", "pytorch"].contains(&word);
    (packages::bears_on_gpu(name) && !is_for_any_use)
        || name.starts_with("torch")
        || name.split('-').any(has_word)
}

pub(super) fn top_of(module: &str) -> &str {
    module.split('.').next().unwrap_or(module)
}

pub(super) fn file_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(super) fn is_binary(path: &str) -> bool {
    let numbered = || path.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    path.ends_with(".dll") || path.ends_with(".pyd") || numbered().ends_with(".so")
}

/// What slim images remove and packages overwrite, with no harm: tests, examples and scripts.
fn is_aside(path: &str) -> bool {
    const FOLDERS: [&str; 7] = [
        "..",
        "test",
        "tests",
        "docs",
        "examples",
        "benchmarks",
        "include",
    ];
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    path.starts_with('/') || folders.split('/').any(|folder| FOLDERS.contains(&folder))
}
