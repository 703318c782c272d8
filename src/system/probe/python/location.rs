//! Recognises a Python installation or environment from its files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::layout::{Layout, version_in_name, versions_in_lib};
use super::paths::{denial, head, name, open, real, under};
use super::sites::{self, Site};
use super::{conda, pyenv, windows};
use crate::base::platform::{Os, Platform};
use crate::base::version::PythonVersion;
use crate::binary::{elf, pe};
use crate::machine::EnvKind;
use crate::machine::python::OnSysPath;
use crate::system::probe::System;
use crate::system::probe::system::{entries, read_small};

/// One Python, and where it looks for packages. Finding this out reads no package.
#[derive(Debug, Clone)]
pub(crate) struct Location {
    pub prefix: PathBuf,
    pub(super) kind: EnvKind,
    pub(super) layout: Layout,
    pub(super) executable: Option<PathBuf>,
    pub(super) version: Option<PythonVersion>,
    /// The installation that a venv was made from.
    pub base: Option<PathBuf>,
    /// The folders on `sys.path` that can hold packages, in order.
    pub(super) sites: Vec<Site>,
    pub(super) made_by_uv: bool,
    pub(super) externally_managed: bool,
    pub(super) chosen_because: Option<String>,
    /// It lies in the current folder, and the user has not pointed to it.
    pub(super) only_found: bool,
}

impl Location {
    /// A venv, a conda environment or an installation, given its folder.
    pub(super) fn of_folder(system: &System, prefix: &Path) -> Option<Self> {
        let executable = Layout::of(prefix, system.os).interpreter(prefix);
        Self::of_environment(system, prefix, executable.clone())
            .or_else(|| Self::of_interpreter(system, executable.as_ref()?))
            .or_else(|| Self::of_packages(system, prefix, executable))
    }

    /// A folder that shows only its site-packages, such as one copied without its interpreter.
    pub(super) fn of_packages(
        system: &System,
        prefix: &Path,
        executable: Option<PathBuf>,
    ) -> Option<Self> {
        let layout = Layout::of(prefix, system.os);
        let mut found = Self::new(EnvKind::Unknown, prefix, layout, layout.version(prefix));
        let folders = layout.site_packages(prefix, found.version);
        folders.iter().find(|folder| folder.is_dir())?;
        found.executable = executable;
        found.sites = sites::in_usual_order(system, None, folders);
        Some(found)
    }

    /// None for a wrapper or a shim whose target the files do not show.
    pub(super) fn of_interpreter(system: &System, path: &Path) -> Option<Self> {
        let behind_shim = pyenv::shim_target(system, path);
        let path = behind_shim.as_deref().unwrap_or(path);
        let is_python = |path: &Path| name(path).to_ascii_lowercase().starts_with("python");
        let environment_of = |program: &Path, marker| {
            let mut folders = program.ancestors().skip(1).take(2);
            let prefix = folders.find(|folder| folder.join(marker).exists())?;
            Self::of_environment(system, prefix, Some(program.to_owned()))
        };
        if !is_python(path) {
            return None;
        }
        // Python looks for pyvenv.cfg before it resolves its own link, and for all else after.
        environment_of(path, "pyvenv.cfg").or_else(|| {
            let target = path.is_symlink().then(|| real(path));
            let target = Some(target.as_deref().unwrap_or(path)).filter(|it| is_python(it))?;
            let mut found = environment_of(target, "conda-meta")
                .or_else(|| Self::of_installation(system, target))?;
            found.executable = Some(path.to_owned());
            Some(found)
        })
    }

    fn of_environment(system: &System, prefix: &Path, executable: Option<PathBuf>) -> Option<Self> {
        let layout = Layout::of(prefix, system.os);
        if let Some(config) = read_small(&prefix.join("pyvenv.cfg")) {
            return Some(Self::venv(system, prefix, layout, executable, &config));
        }
        prefix.join("conda-meta").is_dir().then(|| {
            let version = layout.confirmed(prefix, conda::python_version(prefix));
            let mut conda = Self::new(EnvKind::Conda, prefix, layout, version);
            let usual = layout.pick("bin/python", "python.exe");
            conda.executable = executable.or_else(|| version.map(|_| under(prefix, usual)));
            conda.sites = sites::of_installation(system, &conda);
            conda
        })
    }

    fn venv(
        system: &System,
        prefix: &Path,
        layout: Layout,
        executable: Option<PathBuf>,
        config: &str,
    ) -> Self {
        let config: BTreeMap<String, &str> = (config.trim_start_matches('\u{feff}').lines())
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.trim()))
            .collect();
        // virtualenv writes `3.11.7.final.0`.
        let stated = ["version", "version_info"].iter().find_map(|key| {
            let numbers: Vec<&str> = config.get(*key)?.split('.').take(3).collect();
            numbers.join(".").parse().ok()
        });
        let version = layout.confirmed(prefix, stated);
        let mut venv = Self::new(EnvKind::Venv, prefix, layout, version);
        if let Some(version) = &mut venv.version {
            let threaded = format!("python{}.{}t.exe", version.major, version.minor);
            version.free_threaded |= prefix.join("Scripts").join(threaded).exists();
        }
        let usual = layout.pick("bin/python", "Scripts/python.exe");
        venv.executable = executable.or_else(|| Some(under(prefix, usual)));
        venv.made_by_uv = config.contains_key("uv");
        let home = config.get("home").map(Path::new);
        let base = layout.pick(home.and_then(Path::parent), home);
        venv.base = base.map(Path::to_owned);
        let inherits = config.get("include-system-site-packages");
        let inherits = inherits.is_some_and(|value| value.eq_ignore_ascii_case("true"));
        venv.sites = sites::of_venv(system, &venv, inherits);
        venv
    }

    /// `program` has its links resolved. The standard library beside it proves the prefix.
    fn of_installation(system: &System, program: &Path) -> Option<Self> {
        let folder = program.parent()?;
        let file = name(program).to_ascii_lowercase();
        let (layout, prefix) = match file.strip_suffix(".exe") {
            Some(_) => (Layout::Windows, folder.to_owned()),
            None => (Layout::Posix, real(folder).parent()?.to_owned()),
        };
        let named = version_in_name(file.trim_end_matches(".exe"));
        let version = named.or_else(|| layout.version(&prefix))?;
        let has_library = layout == Layout::Windows || versions_in_lib(&prefix).contains(&version);
        if !has_library || head(program, 2) == b"#!" {
            return None;
        }
        let kind = match windows::embedded_path_file(&prefix).filter(|_| layout == Layout::Windows)
        {
            Some(_) => EnvKind::Embedded,
            None => EnvKind::System,
        };
        let mut found = Self::new(kind, &prefix, layout, Some(version));
        found.executable = Some(program.to_owned());
        found.sites = sites::of_installation(system, &found);
        Some(found)
    }

    pub(super) fn new(
        kind: EnvKind,
        prefix: &Path,
        layout: Layout,
        version: Option<PythonVersion>,
    ) -> Self {
        let version = version.map(|version| {
            let threaded = PythonVersion {
                free_threaded: true,
                ..version
            };
            let has_packages = |version: PythonVersion| {
                let site = format!("lib/python{}/site-packages", version.series());
                under(prefix, &site).is_dir()
            };
            let is_threaded = has_packages(threaded) && !has_packages(version);
            layout.with_patch(prefix, if is_threaded { threaded } else { version })
        });
        let libraries = layout.libraries(prefix, version);
        let is_marked = |library: &PathBuf| library.join("EXTERNALLY-MANAGED").exists();
        Self {
            prefix: prefix.to_owned(),
            kind,
            layout,
            executable: None,
            version,
            base: None,
            sites: Vec::new(),
            made_by_uv: false,
            externally_managed: kind == EnvKind::System && libraries.iter().any(is_marked),
            chosen_because: None,
            only_found: false,
        }
    }

    pub(super) fn because(mut self, reason: &str) -> Self {
        self.chosen_because = Some(reason.to_owned());
        self
    }

    /// Why nothing can be said of this environment, or no command can name it.
    pub(super) fn why_unusable(&self) -> Option<String> {
        if self.prefix.to_str().is_none() {
            return Some(format!(
                "the name of {} is not valid UTF-8, so no command can name it: rename that folder",
                self.prefix.display()
            ));
        }
        let sites = self.layout.site_packages(&self.prefix, self.version);
        let inside = sites.iter().flat_map(|site| site.ancestors());
        let mut folders: Vec<&Path> = inside.filter(|it| it.starts_with(&self.prefix)).collect();
        folders.sort();
        // A program may be run without being readable, but not without being reachable.
        let interpreter = self.executable.as_deref().filter(|path| !path.exists());
        folders.into_iter().chain(interpreter).find_map(denial)
    }

    pub(super) fn platform(&self) -> Platform {
        Platform {
            os: self.layout.pick(Os::Linux, Os::Windows),
            arch: crate::system::probe::host::ARCH,
        }
    }

    /// Those on `sys.path`.
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.sites.iter().map(|site| site.folder.as_path())
    }

    /// Those that are on `sys.path` for this reason.
    pub(super) fn folders_by(&self, place: OnSysPath) -> impl Iterator<Item = &Path> {
        let sites = self.sites.iter().filter(move |site| site.place == place);
        sites.map(|site| site.folder.as_path())
    }

    /// Equal for two ways to the same Python. `/usr` can hold several.
    pub(super) fn identity(&self) -> (PathBuf, Option<PythonVersion>) {
        (real(&self.prefix), self.version.map(PythonVersion::series))
    }

    /// The folders that exist and in which this environment may keep CUDA's libraries.
    pub(crate) fn library_folders(&self) -> Vec<PathBuf> {
        let of_torch = self.folders().map(|site| under(site, "torch/lib"));
        let folders = of_torch.chain(self.conda_library_folders());
        let mut all = self.wheel_folders();
        all.extend(folders.filter(|folder| folder.is_dir()));
        all
    }

    /// Those of the library folders that a stranger may have filled: all of an environment that
    /// was only found, and any that `PYTHONPATH` or a `.pth` file adds, since these often lead to a
    /// project's own folder.
    pub(crate) fn untrusted_library_folders(&self) -> Vec<PathBuf> {
        let is_added = |folder: &PathBuf| {
            let holders = self
                .sites
                .iter()
                .filter(|site| folder.starts_with(&site.folder));
            let nearest = holders.max_by_key(|site| site.folder.as_os_str().len());
            nearest.is_some_and(|site| {
                matches!(site.place, OnSysPath::PythonPath | OnSysPath::PathFile)
            })
        };
        let mut folders = self.library_folders();
        folders.retain(|folder| self.only_found || folder.is_relative() || is_added(folder));
        folders
    }

    /// The library folders of NVIDIA's wheels.
    pub(super) fn wheel_folders(&self) -> Vec<PathBuf> {
        let inside: &[&str] = match self.layout {
            Layout::Posix => &["lib"],
            Layout::Windows => &["bin/x86_64", "bin"],
        };
        let wheels = self
            .folders()
            .flat_map(|site| entries(&site.join("nvidia")));
        let folders =
            wheels.flat_map(|wheel| inside.iter().map(move |inside| under(&wheel, inside)));
        folders.filter(|folder| folder.is_dir()).collect()
    }

    pub(super) fn conda_library_folders(&self) -> Vec<PathBuf> {
        let inside: &[&str] = match self.layout {
            Layout::Posix => &["lib", "lib64"],
            Layout::Windows => &["Library/bin/x64", "Library/bin", "bin"],
        };
        let prefixes = std::iter::once(&self.prefix).chain(&self.base);
        let of_conda = prefixes.filter(|prefix| prefix.join("conda-meta").is_dir());
        of_conda
            .flat_map(|prefix| inside.iter().map(|inside| under(prefix, inside)))
            .collect()
    }

    pub(super) fn has_module(&self, module: &str) -> bool {
        let mut sites = self.folders();
        sites.any(|site| site.join(module).join("__init__.py").exists())
    }

    pub(super) fn has_package(&self, module: &str) -> bool {
        let start = format!("{module}-");
        let records = |folder: &Path| {
            let is_record = |name: &str| {
                name.strip_prefix(&start)
                    .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            };
            entries(folder).iter().any(|path| is_record(name(path)))
        };
        let holds_it = |site: &Path| site.join(module).is_dir() || records(site);
        self.folders().any(holds_it) || records(&self.prefix.join("conda-meta"))
    }

    pub(super) fn is_32_bit(&self) -> bool {
        self.executable.as_deref().is_some_and(|program| {
            elf::is_32_bit(&head(program, 8))
                || open(program)
                    .and_then(pe::read)
                    .is_some_and(|pe| pe.is_32_bit)
        })
    }

    /// What a venv's interpreter links to, if that has been removed.
    pub(super) fn lost_interpreter(&self) -> Option<PathBuf> {
        let program = self
            .executable
            .clone()
            .filter(|path| path.is_symlink() && !path.exists())?;
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        std::iter::successors(Some(program), follow).take(10).last()
    }
}
