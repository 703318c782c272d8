//! Gathers what the loader's replay needs, and gives it the disk.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::layout::Layout;
use super::location::Location;
use super::paths::{head, name, open, real, text, tidy, under};
use super::torch::dll_version;
use crate::base::platform::Os;
use crate::base::variant::Variant;
use crate::base::version::LibraryVersion;
use crate::binary::version_py;
use crate::binary::{elf, ld_cache, pe};
use crate::machine::loading::{Loaded, Loading, component, wheel_component};
use crate::machine::{Fact, Package};
use crate::system::loader::{Files, LinuxImport, Session, WindowsImport};
use crate::system::probe::System;
use crate::system::probe::system::{entries, read_small};

const DEFAULT_FOLDERS: [&str; 8] = [
    "/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu",
    "/lib/aarch64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/lib64",
    "/usr/lib64",
    "/lib",
    "/usr/lib",
];

/// `torch` is the module's folder.
pub(super) fn replay(
    system: &System,
    location: &Location,
    torch: &Path,
    packages: &[Package],
) -> Fact<Loading> {
    let disk = Disk::new(system);
    let replayed = match (location.layout, system.os) {
        (Layout::Posix, Os::Linux) => linux_import(system, location, torch).replay(&disk),
        (Layout::Windows, Os::Windows) => windows_import(system, location, torch).replay(&disk),
        _ => return Fact::unknown("the environment is for another system"),
    };
    // Libraries that need nothing of NVIDIA's have it linked in, or are not torch's real ones.
    let Some(mut loading) =
        replayed.filter(|loading| !loading.loaded.is_empty() || !loading.missing.is_empty())
    else {
        return Fact::unknown("torch's libraries do not show what they load");
    };
    let own_folders = location.library_folders();
    let wheel_folders = location.wheel_folders();
    for loaded in &mut loading.loaded {
        describe(loaded, &own_folders);
        if loaded.version.is_none() && wheel_folders.contains(&loaded.folder().into()) {
            loaded.version = wheel_version(loaded, packages);
        }
    }
    Fact::found(loading, "the headers of torch's libraries")
}

/// Gives `work` a Python that has imported nothing, and one that has imported torch if it can.
pub(super) fn with_sessions(
    system: &System,
    location: &Location,
    torch: Option<&Path>,
    work: impl FnOnce(&mut dyn Session, Option<&mut dyn Session>),
) {
    let (disk, folder) = (&Disk::new(system), torch.unwrap_or(&location.prefix));
    match (location.layout, system.os) {
        (Layout::Posix, Os::Linux) => {
            let import = linux_import(system, location, folder);
            let mut with_torch = torch.and_then(|_| import.with_torch(disk));
            work(
                &mut import.bare(disk),
                with_torch.as_mut().map(|it| it as _),
            );
        }
        (Layout::Windows, Os::Windows) => {
            let import = windows_import(system, location, folder);
            let mut with_torch = torch.map(|_| import.session(disk, true));
            work(
                &mut import.session(disk, false),
                with_torch.as_mut().map(|it| it as _),
            );
        }
        _ => {}
    }
}

fn init_py(torch: &Path) -> String {
    read_small(&torch.join("__init__.py")).unwrap_or_default()
}

fn linux_import(system: &System, location: &Location, torch: &Path) -> LinuxImport {
    let preloaded = system
        .var("LD_PRELOAD")
        .unwrap_or_default()
        .split([':', ' ']);
    let listed = system
        .var_os("LD_LIBRARY_PATH")
        .filter(|list| !list.is_empty());
    let here = system.current_dir.clone().unwrap_or_default();
    LinuxImport {
        interpreter: location.executable.as_deref().map(real),
        torch: torch.to_owned(),
        init_py: init_py(torch),
        wheel_folders: location.wheel_folders(),
        ld_preload: preloaded
            .filter(|entry| !entry.is_empty())
            .map(str::to_owned)
            .collect(),
        ld_library_path: listed
            .into_iter()
            .flat_map(std::env::split_paths)
            .map(|entry| here.join(entry))
            .collect(),
        default_folders: DEFAULT_FOLDERS.map(|folder| system.path(folder)).into(),
    }
}

fn windows_import(system: &System, location: &Location, torch: &Path) -> WindowsImport {
    let mut added_folders = location.wheel_folders();
    added_folders.push(under(&location.prefix, "Library/bin"));
    added_folders.extend(location.conda_library_folders());
    if let Some(toolkit) = matching_toolkit(system, torch) {
        added_folders.extend(["bin", "bin/x64"].map(|inside| under(&toolkit, inside)));
    }
    let profiler = system
        .var("NVTOOLSEXT_PATH")
        .map(PathBuf::from)
        .or_else(|| {
            Some(under(
                Path::new(system.var("ProgramFiles")?),
                "NVIDIA Corporation/NvToolsExt",
            ))
        });
    added_folders.extend(profiler.map(|folder| under(&folder, "bin/x64")));
    WindowsImport {
        torch: torch.to_owned(),
        init_py: init_py(torch),
        application: location.base.as_ref().unwrap_or(&location.prefix).clone(),
        added_folders,
        system32: system
            .var("SystemRoot")
            .map(|root| Path::new(root).join("System32")),
        path: system.folders_in("PATH"),
    }
}

fn matching_toolkit(system: &System, torch: &Path) -> Option<PathBuf> {
    let Variant::Cuda(cuda) = version_py::parse(&read_small(&torch.join("version.py"))?).backend?
    else {
        return None;
    };
    let named = system.var(&format!("CUDA_PATH_V{}_{}", cuda.major, cuda.minor));
    named.map(PathBuf::from).or_else(|| {
        let toolkit = format!("NVIDIA GPU Computing Toolkit/CUDA/v{cuda}");
        Some(under(Path::new(system.var("ProgramFiles")?), &toolkit))
    })
}

/// Adds a copy's version, and the environment's own copy if this one is not that.
fn describe(loaded: &mut Loaded, own_folders: &[PathBuf]) {
    let path = tidy(Path::new(&loaded.path));
    let own = own_folders.iter().map(|folder| folder.join(&loaded.file));
    let own: Vec<PathBuf> = own.filter(|copy| copy.is_file()).collect();
    loaded.is_as_own = own.iter().any(|copy| is_same_release(copy, &path));
    if !loaded.is_as_own {
        loaded.displaces = own.first().map(|copy| text(copy));
    }
    loaded.version = dll_version(&path)
        .or_else(|| version_in_file_name(&path))
        .or_else(|| {
            loaded
                .stem()
                .starts_with("cudnn")
                .then(|| cudnn_header_version(&path, &loaded.file))?
        });
    loaded.path = text(&path);
}

/// The size and the first pages, which hold the build id and the symbols' hashes, tell two apart.
fn is_same_release(a: &Path, b: &Path) -> bool {
    const PAGES: u64 = 64 << 10;
    let size = |path: &Path| path.metadata().ok().map(|found| found.len());
    a == b || (size(a) == size(b) && head(a, PAGES) == head(b, PAGES))
}

/// Known only where one wheel alone can have brought the file.
fn wheel_version(loaded: &Loaded, packages: &[Package]) -> Option<LibraryVersion> {
    let component = component(&loaded.file)?;
    let mut wheels = packages
        .iter()
        .filter(|package| wheel_component(&package.name) == Some(component));
    let only = wheels.next().filter(|_| wheels.next().is_none())?;
    only.version.to_string().parse().ok()
}

/// `libcudnn.so.9` is a link to `libcudnn.so.9.1.0`, except in a wheel.
fn version_in_file_name(path: &Path) -> Option<LibraryVersion> {
    let target = real(path);
    let (_, number) = name(&target).split_once(".so.")?;
    (number.split('.').count() >= 3).then(|| number.parse().ok())?
}

fn cudnn_header_version(library: &Path, soname: &str) -> Option<LibraryVersion> {
    let header = read_small(&under(
        library.parent()?.parent()?,
        "include/cudnn_version.h",
    ))?;
    let number = |name: &str| {
        let mut lines = header
            .lines()
            .filter_map(|line| line.strip_prefix("#define "));
        lines.find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok())
    };
    let major = number("CUDNN_MAJOR").filter(|major| soname.ends_with(&format!(".{major}")))?;
    Some(LibraryVersion::new(
        major,
        number("CUDNN_MINOR")?,
        number("CUDNN_PATCHLEVEL")?,
    ))
}

struct Disk<'a> {
    system: &'a System,
    cache: OnceCell<HashMap<String, Vec<PathBuf>>>,
    /// Each extension asks for the same libraries, in the same folders.
    headers: Memo<Option<elf::Dynamic>>,
    versions: Memo<Vec<String>>,
    exports: Memo<Rc<HashSet<String>>>,
}

/// What has been read from each file.
#[derive(Default)]
struct Memo<T>(RefCell<HashMap<PathBuf, T>>);

impl<T: Clone> Memo<T> {
    fn of(&self, path: &Path, read: impl FnOnce() -> T) -> T {
        self.0
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(read)
            .clone()
    }
}

impl<'a> Disk<'a> {
    fn new(system: &'a System) -> Self {
        Self {
            system,
            cache: OnceCell::new(),
            headers: Memo::default(),
            versions: Memo::default(),
            exports: Memo::default(),
        }
    }
}

impl Files for Disk<'_> {
    fn elf(&self, path: &Path) -> Option<elf::Dynamic> {
        self.headers.of(path, || elf::dynamic(open(path)?))
    }

    fn needed_versions(&self, path: &Path) -> Vec<elf::VersionedImport> {
        open(path)
            .and_then(elf::needed_versions)
            .unwrap_or_default()
    }

    fn defined_versions(&self, path: &Path) -> Vec<String> {
        let read = || elf::defined_versions(open(path)?);
        self.versions.of(path, || read().unwrap_or_default())
    }

    fn imports(&self, path: &Path, wanted: &dyn Fn(&[u8]) -> bool) -> Vec<String> {
        open(path)
            .and_then(|file| elf::imports(file, wanted))
            .unwrap_or_default()
    }

    fn exports(&self, path: &Path) -> Rc<HashSet<String>> {
        let read = || elf::exports(open(path)?, |_| true);
        self.exports
            .of(path, || Rc::new(read().into_iter().flatten().collect()))
    }

    fn versioned_imports(
        &self,
        path: &Path,
        from: &dyn Fn(&str) -> bool,
    ) -> Vec<elf::VersionedImport> {
        open(path)
            .and_then(|file| elf::versioned_imports(file, from))
            .unwrap_or_default()
    }

    fn dll_imports(&self, path: &Path) -> Option<Vec<String>> {
        pe::read(open(path)?)
            .filter(|dll| !dll.is_32_bit)
            .map(|dll| dll.imports)
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        entries(folder)
    }

    fn cached(&self, soname: &str) -> Vec<PathBuf> {
        let read = || {
            let cache = std::fs::read(self.system.path("/etc/ld.so.cache")).unwrap_or_default();
            let mut paths: HashMap<String, Vec<PathBuf>> = HashMap::new();
            for (name, path) in ld_cache::entries(&cache) {
                paths.entry(name.to_owned()).or_default().push(path.into());
            }
            paths
        };
        self.cache
            .get_or_init(read)
            .get(soname)
            .cloned()
            .unwrap_or_default()
    }
}
