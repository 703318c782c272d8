//! Lists the packages that bear on the GPU, from pip's records, conda's and the modules themselves.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::conda::{self, Record};
use super::distribution::{self, Distribution};
use super::location::Location;
use super::paths::{real, text};
use super::sites::Site;
use super::torch::{self, FAMILY};
use crate::base::requirement::Requirement;
use crate::machine::loading::{component, wheel_component};
use crate::machine::python::{Damage, OnSysPath};
use crate::machine::toolchain::COMPILING_PACKAGES;
use crate::machine::{Installer, Package};
use crate::matrix::Matrix;

pub(super) struct Installed {
    pub packages: Vec<Package>,
    /// False where a folder or a record could not be read.
    pub complete: bool,
    /// The folder of the torch that `import` finds, if that is a CUDA build.
    pub cuda_torch: Option<PathBuf>,
}

/// A package, and the folder of its module where that is read.
struct Found {
    package: Package,
    module: Option<PathBuf>,
}

impl Found {
    fn without_module(package: Package) -> Self {
        let module = None;
        Self { package, module }
    }
}

pub(super) fn bears_on_gpu(name: &str) -> bool {
    Matrix::bears_on_gpu(name) || COMPILING_PACKAGES.contains(&name)
}

pub(super) fn read(location: &Location, conda_tool: Installer) -> Installed {
    let mut reader = Reader {
        location,
        found: Vec::new(),
        complete: location.folders().all(|site| site.read_dir().is_ok()),
    };
    for site in &location.sites {
        reader.read_site(site);
    }
    reader.merge_conda(&location.prefix, OnSysPath::Environment, conda_tool);
    if let Some(base) = &location.base
        && location.folders_by(OnSysPath::Base).next().is_some()
    {
        reader.merge_conda(base, OnSysPath::Base, conda_tool);
    }

    let mut found = reader.found;
    // An editable install is met twice: by its record, and by its source folder.
    let mut modules = HashSet::new();
    found.retain(|one| {
        one.module
            .as_deref()
            .is_none_or(|module| modules.insert(real(module)))
    });
    for one in found
        .iter_mut()
        .filter(|one| FAMILY.contains(&one.package.name.as_str()))
    {
        torch::read_build(&mut one.package, one.module.as_deref(), location);
    }
    drop_unused_extras(&mut found);
    let torch = found.iter().find(|one| one.package.name == "torch");
    let cuda_torch = torch.filter(|torch| torch.package.cuda.known().is_some());
    Installed {
        cuda_torch: cuda_torch.and_then(|torch| torch.module.clone()),
        packages: found.into_iter().map(|one| one.package).collect(),
        complete: reader.complete,
    }
}

/// cuda-toolkit has a hundred long lines, of which a snapshot needs those that a package asks for.
fn drop_unused_extras(found: &mut [Found]) {
    let is_toolkit = |name: &str| name == "cuda-toolkit";
    let requirements = found.iter().flat_map(|one| one.package.requirements());
    let extras: Vec<String> = requirements
        .filter(|one| is_toolkit(&one.name))
        .flat_map(|one| one.extras)
        .collect();
    for toolkit in found.iter_mut().filter(|one| is_toolkit(&one.package.name)) {
        toolkit.package.requires.retain(|line| {
            let extra = line
                .rsplit_once("extra ==")
                .map(|(_, name)| name.trim_matches([' ', '"', '\'']));
            extra.is_none_or(|extra| extras.iter().any(|used| used == extra))
        });
    }
}

struct Reader<'a> {
    location: &'a Location,
    found: Vec<Found>,
    complete: bool,
}

impl Reader<'_> {
    fn read_site(&mut self, site: &Site) {
        let mut by_name: BTreeMap<String, Vec<Distribution>> = BTreeMap::new();
        for name in FAMILY {
            by_name.entry(name.to_owned()).or_default();
        }
        for record in distribution::in_folder(&site.folder) {
            by_name.entry(record.name.clone()).or_default().push(record);
        }
        for (name, records) in &by_name {
            let found = if FAMILY.contains(&name.as_str()) {
                self.of_family(site, name, records)
            } else {
                let has_twin = || by_name.keys().any(|other| are_twins(name, other));
                self.of_other(records, has_twin)
            };
            if let Some(mut found) = found {
                found.package.place = site.place;
                found.package.folder = Some(text(&site.folder));
                self.found.push(found);
            }
        }
    }

    fn of_other(&mut self, records: &[Distribution], has_twin: impl Fn() -> bool) -> Option<Found> {
        let latest = records.iter().max_by_key(|record| record.rank(None))?;
        let mut package = self.package(latest)?;
        (bears_on_gpu(&latest.name) || bounds_torch(&package)).then_some(())?;
        package.damage = has_twin().then(|| overwritten_libraries(latest)).flatten();
        Some(Found::without_module(package))
    }

    /// torch may lie in a folder without any record, and a record may lie apart from its torch.
    fn of_family(&mut self, site: &Site, name: &str, records: &[Distribution]) -> Option<Found> {
        let module_in = |folder: &Path| Some(folder.join(name)).filter(|it| torch::is_module(it));
        let beside = module_in(&site.folder);
        let on_disk = beside.as_deref().and_then(torch::version_on_disk);
        let Some(record) = records
            .iter()
            .max_by_key(|record| record.rank(on_disk.as_ref()))
        else {
            let package = Package::new(name, on_disk?);
            return Some(Found {
                package,
                module: beside,
            });
        };
        let module = beside
            .or_else(|| module_in(&record.editable_source()?))
            .or_else(|| {
                self.location
                    .folders_by(OnSysPath::PathFile)
                    .find_map(module_in)
            });
        let mut package = self.package(record)?;
        // Files copied over another release leave its record behind, with its requirements.
        if let Some(version) =
            on_disk.filter(|on_disk| on_disk.release() != package.version.release())
        {
            package.version = version;
            package.requires.clear();
        }
        if module.is_none() {
            let start = format!("{name}/__init__.py");
            let start = record.recorded_files(|path| path == start);
            let is_gone = |(file, _): &(PathBuf, _)| matches!(file.try_exists(), Ok(false));
            package.damage = start.iter().any(is_gone).then_some(Damage::FilesGone);
        }
        Some(Found { package, module })
    }

    fn package(&mut self, record: &Distribution) -> Option<Package> {
        let wanted = bears_on_gpu(&record.name);
        let Some((version, mut requires)) = record.read() else {
            self.complete &= !wanted;
            return None;
        };
        requires.retain(|line| {
            line.parse()
                .is_ok_and(|one: Requirement| bears_on_gpu(&one.name))
        });
        let mut package = Package::new(&record.name, version);
        package.requires = requires;
        if wanted || bounds_torch(&package) {
            package.installer = record.installer();
        }
        Some(package)
    }

    fn merge_conda(&mut self, prefix: &Path, place: OnSysPath, tool: Installer) {
        for record in conda::records(prefix) {
            let same =
                |one: &&mut Found| one.package.name == record.name && one.package.place == place;
            let package = match self.found.iter_mut().find(same) {
                Some(one) if is_condas(one, &record) => &mut one.package,
                Some(one) => {
                    one.package.overwrote_conda = Some(record.version);
                    continue;
                }
                None if bears_on_gpu(&record.name) => {
                    let mut package = Package::new(&record.name, record.version.clone());
                    package.place = place;
                    if record.installed_a_module() && !self.location.has_module(&record.name) {
                        if !FAMILY.contains(&record.name.as_str()) {
                            continue;
                        }
                        package.damage = Some(Damage::FilesGone);
                    }
                    &mut self.found.push_mut(Found::without_module(package)).package
                }
                None => continue,
            };
            package.installer = Some(tool);
            package.conda = Some(record.origin());
        }
    }
}

/// Some conda packages were built with pip and still say so, and add `.post100` to the version.
fn is_condas(found: &Found, record: &Record) -> bool {
    let version = &found.package.version;
    let same_release = version.release() == record.version.release();
    let on_disk = found.module.as_deref().and_then(torch::version_on_disk);
    // Every wheel of torch has its variant in version.py, and no conda package has.
    let local = on_disk.as_ref().unwrap_or(version).local();
    let label = local.first().map(ToString::to_string).unwrap_or_default();
    let from_a_wheel = label == "cpu" || label.starts_with("cu");
    match found.package.installer {
        Some(Installer::Pip | Installer::Uv) => same_release && !from_a_wheel,
        Some(_) => true,
        None => same_release,
    }
}

/// Such as `nvidia-cudnn-cu11` and `nvidia-cudnn-cu12`.
fn are_twins(name: &str, other: &str) -> bool {
    name.starts_with("nvidia-") && name != other && wheel_component(name) == wheel_component(other)
}

fn overwritten_libraries(record: &Distribution) -> Option<Damage> {
    let differs = |(file, size): &(PathBuf, Option<u64>)| {
        let found = file.metadata().map(|found| found.len());
        size.zip(found.ok())
            .is_some_and(|(size, found)| size != found)
    };
    // Their headers and helpers, such as libOpenCL, may be either's.
    let is_cuda_library = |path: &str| {
        let file = path.rsplit('/').next().unwrap_or(path);
        (file.contains(".so") || file.ends_with(".dll"))
            && component(file).is_some_and(|name| name != "nvtx")
    };
    let libraries = record.recorded_files(is_cuda_library);
    libraries.iter().any(differs).then_some(Damage::Overwritten)
}

fn bounds_torch(package: &Package) -> bool {
    package.requirement_on("torch").is_some()
}
