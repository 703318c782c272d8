//! glibc's search for libraries, as ld.so(8) gives it, through the steps of `import torch`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::extension::{Attempt, Session, Spares};
use super::preloads::Preloads;
use super::symbols;
use super::{Files, file_name};
use crate::binary::elf::Dynamic;
use crate::machine::loading::{
    Loaded, Loading, Missing, Route, Stage, UNVERSIONED_DRIVER, component, stem,
};

/// torch loads about 50. The limit bounds the work on a damaged installation.
const MOST_OBJECTS: usize = 500;
/// How the names start of the parts that every cuDNN 8 or 9 opens. Any other file beside them may be
/// left from a later release, since the wheels for CUDA 12 and 13 share a folder.
const CUDNN_PARTS: [&str; 7] = [
    "adv",
    "cnn",
    "ops",
    "graph",
    "heuristic",
    "engines_precompiled",
    "engines_runtime_compiled",
];
/// As `e_machine` names them.
const X86_64: u16 = 62;
const AARCH64: u16 = 183;

/// All that decides what one Python's `import torch` loads.
#[derive(Debug, Default)]
pub(crate) struct LinuxImport {
    /// With its links resolved.
    pub interpreter: Option<PathBuf>,
    /// The `torch` folder.
    pub torch: PathBuf,
    pub init_py: String,
    /// The `nvidia/*/lib` folders on `sys.path`.
    pub wheel_folders: Vec<PathBuf>,
    pub ld_preload: Vec<String>,
    pub ld_library_path: Vec<PathBuf>,
    pub default_folders: Vec<PathBuf>,
}

impl LinuxImport {
    /// None where torch's own libraries are not there to be read.
    pub(crate) fn replay(&self, files: &dyn Files) -> Option<Loading> {
        let mut process = self.import_torch(files)?;
        process.stage = Stage::Cudnn;
        process.load_cudnn_parts();
        process.stage = Stage::Linalg;
        let linalg = self.torch.join("lib").join("libtorch_cuda_linalg.so");
        process.open_path(linalg, Route::Own);
        Some(process.conclude())
    }

    /// A Python that has imported nothing.
    pub(crate) fn bare<'a>(&'a self, files: &'a dyn Files) -> impl Session {
        let interpreter = self.interpreter.as_ref().and_then(|path| files.elf(path));
        let native = if cfg!(target_arch = "aarch64") {
            AARCH64
        } else {
            X86_64
        };
        Process::start(self, files, interpreter.map_or(native, |it| it.machine))
    }

    /// None unless `import torch` would succeed.
    pub(crate) fn with_torch<'a>(&'a self, files: &'a dyn Files) -> Option<impl Session> {
        self.import_torch(files)
            .filter(|process| process.missing.is_empty())
    }

    fn import_torch<'a>(&'a self, files: &'a dyn Files) -> Option<Process<'a>> {
        let lib = self.torch.join("lib");
        let is_module = |path: &PathBuf| {
            let name = file_name(path);
            name.starts_with("_C.") && name.ends_with(".so")
        };
        let module = files.entries(&self.torch).into_iter().find(is_module);
        let python_side = [
            module,
            Some(lib.join("libtorch_python.so")),
            Some(lib.join("libtorch_cuda.so")),
        ];
        let python_side: Vec<PathBuf> = python_side.into_iter().flatten().collect();
        let processor = python_side.iter().find_map(|path| files.elf(path))?.machine;

        let mut process = Process::start(self, files, processor);
        process.load_global_deps(&lib.join("libtorch_global_deps.so"));
        for path in python_side {
            process.open_path(path, Route::Own);
        }
        Some(process)
    }
}

pub(super) struct Object {
    /// What it was asked for as.
    pub name: String,
    pub path: PathBuf,
    pub dynamic: Dynamic,
    route: Route,
    pub stage: Stage,
    /// The object whose need loaded it.
    parent: Option<usize>,
}

impl Object {
    pub(super) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.dynamic.soname.as_deref() == Some(name)
    }
}

struct Process<'a> {
    import: &'a LinuxImport,
    files: &'a dyn Files,
    processor: u16,
    interpreter_rpath: Vec<PathBuf>,
    objects: Vec<Object>,
    missing: Vec<Missing>,
    stage: Stage,
}

impl<'a> Process<'a> {
    fn start(import: &'a LinuxImport, files: &'a dyn Files, processor: u16) -> Self {
        let interpreter = import.interpreter.as_deref();
        let rpath = interpreter.and_then(|path| Some(rpath_of(path, &files.elf(path)?)));
        let mut process = Self {
            import,
            files,
            processor,
            interpreter_rpath: rpath.unwrap_or_default(),
            objects: Vec::new(),
            missing: Vec::new(),
            stage: Stage::Import,
        };
        for entry in &import.ld_preload {
            let found = process.search(entry, None).map(|object| object.path);
            if let Some(path) = found {
                process.open_path(path, Route::LdPreload);
            }
        }
        process
    }

    fn load_global_deps(&mut self, path: &Path) {
        let preloads = Preloads::of(&self.import.init_py);
        let before = (self.objects.len(), self.missing.len());
        self.open_path(path.to_owned(), Route::Own);
        if self.missing.len() == before.1 {
            self.preload(&preloads.always);
        } else {
            // A dlopen that fails unloads all that it had loaded.
            self.objects.truncate(before.0);
            self.missing.truncate(before.1);
            self.preload(&preloads.on_failure);
            self.open_path(path.to_owned(), Route::Own);
        }
    }

    fn preload(&mut self, name_starts: &[String]) {
        let folders = self.import.wheel_folders.iter();
        let offered: Vec<PathBuf> = folders
            .flat_map(|folder| self.files.entries(folder))
            .collect();
        for start in name_starts {
            // With wheels of two CUDA majors installed, torch may open either. Only the one that
            // it needs matters afterwards, and each has its own soname.
            let mut names = HashSet::new();
            for path in &offered {
                let name = file_name(path);
                if name.starts_with(start) && names.insert(name) {
                    let known = self.missing.len();
                    self.open_path(path.clone(), Route::Own);
                    self.missing.truncate(known);
                }
            }
        }
    }

    /// From version 8, libcudnn is a small front that opens its parts by name on first use.
    fn load_cudnn_parts(&mut self) {
        let mut objects = self.objects.iter().enumerate();
        let Some((index, front)) = objects.find(|(_, object)| stem(&object.name) == "cudnn") else {
            return;
        };
        let (Some(folder), Some(suffix)) =
            (front.path.parent(), front.name.strip_prefix("libcudnn"))
        else {
            return;
        };
        let mut parts = self.files.entries(folder);
        parts.retain(|path| {
            let name = file_name(path);
            CUDNN_PARTS
                .iter()
                .any(|part| name.starts_with(&format!("libcudnn_{part}")))
                && name.ends_with(suffix)
        });
        // The front opens a part before those that need it, whose own search might end elsewhere.
        parts.sort_by_cached_key(|path| {
            let needed = self.files.elf(path).unwrap_or_default().needed;
            needed
                .iter()
                .filter(|name| name.starts_with("libcudnn_"))
                .count()
        });
        for part in parts.iter().map(|path| file_name(path)) {
            if self.index_of(&part).is_none()
                && let Some(object) = self.search(&part, Some(index))
            {
                self.add_with_needs(object);
            }
        }
    }

    fn open_path(&mut self, path: PathBuf, route: Route) {
        if let Some(object) = self.object_at(&file_name(&path), path, route, None)
            && self.index_of(&object.name).is_none()
        {
            self.add_with_needs(object);
        }
    }

    /// Breadth first, so a library that torch needs itself is settled before NVIDIA's ask for it.
    fn add_with_needs(&mut self, object: Object) {
        for (file, needed_by) in self.add_with_spares(object, &|_| None) {
            self.note_missing(file, &needed_by);
        }
    }

    /// Gives each library that is not found, with the one that needs it.
    fn add_with_spares(&mut self, object: Object, spares: Spares<'_>) -> Vec<(String, String)> {
        let mut unfound = Vec::new();
        let mut next = self.objects.len();
        self.objects.push(object);
        while let Some(object) = self.objects.get(next).filter(|_| next < MOST_OBJECTS) {
            let needed_by = object.name.clone();
            for name in object.dynamic.needed.clone() {
                if self.index_of(&name).is_some() {
                    continue;
                }
                let spare = || {
                    let path = spares(&name.to_ascii_lowercase())?;
                    self.object_at(&name, path, Route::Own, Some(next))
                };
                match self.search(&name, Some(next)).or_else(spare) {
                    Some(found) => self.objects.push(found),
                    None => unfound.push((name, needed_by.clone())),
                }
            }
            next += 1;
        }
        unfound
    }

    /// Other libraries may be found in ways that are not replayed here, so only CUDA's count.
    fn note_missing(&mut self, file: String, needed_by: &str) {
        let counts = component(&file).is_some() || file == UNVERSIONED_DRIVER;
        if counts && !self.missing.iter().any(|known| known.file == file) {
            self.missing.push(Missing {
                file,
                needed_by: needed_by.to_owned(),
                stage: self.stage,
            });
        }
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.objects
            .iter()
            .position(|object| object.answers_to(name))
    }

    fn search(&self, name: &str, parent: Option<usize>) -> Option<Object> {
        let at = |path: PathBuf, route| self.object_at(name, path, route, parent);
        if name.contains('/') {
            return at(name.into(), Route::Own);
        }
        let within = |folders: &[PathBuf], route| {
            folders
                .iter()
                .find_map(|folder| at(folder.join(name), route))
        };
        let asker = parent.and_then(|index| self.objects.get(index));
        let runpath = asker.map(|object| expand(&object.path, &object.dynamic.runpath));
        let mut rpath = Vec::new();
        if asker.is_none_or(|object| object.dynamic.runpath.is_empty()) {
            let chain = std::iter::successors(asker, |object| self.objects.get(object.parent?));
            rpath.extend(chain.flat_map(|object| rpath_of(&object.path, &object.dynamic)));
            rpath.extend_from_slice(&self.interpreter_rpath);
        }
        // What a library from outside finds through its own paths is from outside too.
        let inherited = asker.map_or(Route::Own, |object| object.route);
        within(&rpath, inherited)
            .or_else(|| within(&self.import.ld_library_path, Route::LdLibraryPath))
            .or_else(|| within(&runpath?, inherited))
            .or_else(|| {
                self.files
                    .cached(name)
                    .into_iter()
                    .find_map(|path| at(path, Route::System))
            })
            .or_else(|| within(&self.import.default_folders, Route::System))
    }

    fn object_at(
        &self,
        name: &str,
        path: PathBuf,
        route: Route,
        parent: Option<usize>,
    ) -> Option<Object> {
        let dynamic = self.files.elf(&path)?;
        let soname = dynamic.soname.clone().filter(|_| parent.is_none());
        (dynamic.machine == self.processor).then(|| Object {
            name: soname.unwrap_or_else(|| name.to_owned()),
            path,
            dynamic,
            route,
            stage: self.stage,
            parent,
        })
    }

    fn conclude(self) -> Loading {
        let of_cuda = self
            .objects
            .iter()
            .filter(|object| component(&object.name).is_some());
        let loaded = of_cuda.map(|object| Loaded {
            file: object.name.clone(),
            path: object.path.to_string_lossy().into_owned(),
            route: object.route,
            ..Loaded::default()
        });
        Loading {
            loaded: loaded.collect(),
            undefined: symbols::undefined(self.files, &self.objects, 0),
            missing: self.missing,
        }
    }
}

impl Session for Process<'_> {
    fn loaded(&self) -> Vec<PathBuf> {
        self.objects.iter().map(|it| it.path.clone()).collect()
    }

    fn attempt(&mut self, binary: &Path, spares: Spares<'_>) -> Option<Attempt> {
        let first = self.objects.len();
        let object = self.object_at(&file_name(binary), binary.to_owned(), Route::Own, None)?;
        let unfound = self.add_with_spares(object, spares);
        let mut versions = self.files.needed_versions(binary).into_iter();
        let too_old = versions.find_map(|wanted| {
            // NVIDIA's versions say nothing that the symbols do not.
            let is_of_system = ["GLIBC", "CXXABI"]
                .iter()
                .any(|it| wanted.name.starts_with(it));
            let library = self.index_of(&wanted.library).filter(|_| is_of_system)?;
            let path = &self.objects.get(library)?.path;
            let defined = self.files.defined_versions(path);
            (!defined.is_empty() && !defined.contains(&wanted.name))
                .then(|| (wanted.name, path.clone()))
        });
        let undefined = symbols::undefined(self.files, &self.objects, first);
        Some(Attempt {
            loaded: self
                .objects
                .drain(first..)
                .skip(1)
                .map(|it| it.path)
                .collect(),
            missing: unfound.into_iter().map(|(file, _)| file).collect(),
            undefined,
            too_old,
        })
    }

    fn finds(&self, name: &str) -> bool {
        self.search(name, None).is_some()
    }
}

fn rpath_of(path: &Path, dynamic: &Dynamic) -> Vec<PathBuf> {
    if dynamic.runpath.is_empty() {
        expand(path, &dynamic.rpath)
    } else {
        Vec::new()
    }
}

/// `$ORIGIN` is the folder in which a library was found, and not the one that a link leads to.
fn expand(file: &Path, folders: &[String]) -> Vec<PathBuf> {
    let origin = file.parent().unwrap_or(file);
    let one = |folder: &String| {
        let mut spellings = ["$ORIGIN", "${ORIGIN}"].into_iter();
        match spellings.find_map(|start| folder.strip_prefix(start)) {
            Some(rest) => Some(origin.join(rest.split('/').collect::<PathBuf>())),
            None => Some(PathBuf::from(folder)).filter(|folder| folder.is_absolute()),
        }
    };
    folders.iter().filter_map(one).collect()
}
