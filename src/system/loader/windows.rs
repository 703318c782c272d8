//! The search for DLLs, as torch's `__init__.py` sets it up.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::extension::{Attempt, Session, Spares};
use super::{Files, file_name};
use crate::machine::loading::{Loaded, Loading, Missing, Route, Stage, component, is_openmp};

/// All that decides what one Python's `import torch` loads.
#[derive(Debug, Default)]
pub(crate) struct WindowsImport {
    /// The `torch` folder.
    pub torch: PathBuf,
    pub init_py: String,
    /// The folder of the real `python.exe`.
    pub application: PathBuf,
    /// What torch adds: NVIDIA's wheels, conda's `Library\bin` and the toolkit of its own CUDA.
    pub added_folders: Vec<PathBuf>,
    pub system32: Option<PathBuf>,
    pub path: Vec<PathBuf>,
}

/// Lower-case names, each with the first file that has it.
type Index = HashMap<String, (PathBuf, Route)>;

impl WindowsImport {
    /// None where torch's own libraries are not there to be read.
    pub(crate) fn replay(&self, files: &dyn Files) -> Option<Loading> {
        let lib = self.torch.join("lib");
        let own = [&lib, &self.application]
            .into_iter()
            .chain(&self.added_folders);
        let mut index = index_of(files, own, Route::Own);
        let mut by_bare_name = index_of(files, [&self.application], Route::Own);
        for outside in [
            index_of(files, &self.system32, Route::System),
            index_of(files, &self.path, Route::Path),
        ] {
            for (name, found) in outside {
                by_bare_name
                    .entry(name.clone())
                    .or_insert_with(|| found.clone());
                index.entry(name).or_insert(found);
            }
        }

        let mut walk = Walk {
            files,
            index: &index,
            seen: HashSet::new(),
            loading: Loading::default(),
        };
        let roots = ["torch_python.dll", "torch_cuda.dll", "torch_cpu.dll"];
        let roots = roots.iter().filter_map(|name| index.get(*name));
        let roots: Vec<_> = roots
            .filter(|(_, route)| *route == Route::Own)
            .cloned()
            .collect();
        roots.iter().find_map(|(path, _)| files.dll_imports(path))?;
        walk.load(roots);

        let front = walk.loading.loaded.iter().find(|dll| dll.stem() == "cudnn");
        if let Some(folder) = front.map(|front| PathBuf::from(front.folder())) {
            // cuDNN opens its parts by their bare names, unless torch has loaded them already.
            let preloaded = folder == lib || self.init_py.contains("cudnn*.dll");
            let parts = files.entries(&folder).into_iter().filter_map(|path| {
                let name = dll_name(&path).filter(|name| name.starts_with("cudnn_"))?;
                let elsewhere = by_bare_name.get(&name).filter(|_| !preloaded);
                Some(elsewhere.cloned().unwrap_or((path, Route::Own)))
            });
            walk.load(parts);
        }
        Some(walk.loading)
    }
}

impl WindowsImport {
    /// `with_torch` adds the folders that torch does.
    pub(crate) fn session<'a>(
        &self,
        files: &'a dyn Files,
        with_torch: bool,
    ) -> impl Session + use<'a> {
        let lib = self.torch.join("lib");
        let of_torch = [&lib]
            .into_iter()
            .chain(&self.added_folders)
            .filter(|_| with_torch);
        let own = index_of(files, of_torch, Route::Own);
        let mut index = index_of(files, self.system32.iter().chain(&self.path), Route::System);
        let knows_system = index.contains_key("kernel32.dll");
        index.extend(index_of(files, [&self.application], Route::System));
        index.extend(own);
        Process {
            files,
            index,
            knows_system,
        }
    }
}

struct Process<'a> {
    files: &'a dyn Files,
    index: Index,
    /// Without System32's list, no DLL of Windows' own can be told from a missing one.
    knows_system: bool,
}

impl Session for Process<'_> {
    fn loaded(&self) -> Vec<PathBuf> {
        let own = self
            .index
            .values()
            .filter(|(_, route)| *route == Route::Own);
        own.map(|(path, _)| path.clone()).collect()
    }

    fn attempt(&mut self, binary: &Path, spares: Spares<'_>) -> Option<Attempt> {
        let mut attempt = Attempt::default();
        let mut waiting = self.files.dll_imports(binary)?;
        let mut seen = HashSet::new();
        while let Some(import) = waiting.pop() {
            let name = import.to_ascii_lowercase();
            // Windows resolves API sets itself, and Python's own DLL is loaded already.
            let is_given = ["api-ms-", "ext-ms-", "python3"]
                .iter()
                .any(|it| name.starts_with(it));
            if is_given || !seen.insert(name.clone()) || self.finds(&name) {
                continue;
            }
            match spares(&name) {
                Some(path) => {
                    waiting.extend(self.files.dll_imports(&path).unwrap_or_default());
                    attempt.loaded.push(path);
                }
                None if self.knows_system
                    || component(&name).is_some()
                    || name.contains("_cuda") =>
                {
                    attempt.missing.push(import);
                }
                None => {}
            }
        }
        Some(attempt)
    }

    fn finds(&self, name: &str) -> bool {
        self.index.contains_key(name)
    }
}

struct Walk<'a> {
    files: &'a dyn Files,
    index: &'a Index,
    seen: HashSet<String>,
    loading: Loading,
}

impl Walk<'_> {
    fn load(&mut self, dlls: impl IntoIterator<Item = (PathBuf, Route)>) {
        let is_new =
            |(path, _): &(PathBuf, Route)| self.seen.insert(dll_name(path).unwrap_or_default());
        let mut queue: VecDeque<_> = dlls.into_iter().filter(is_new).collect();
        while let Some((path, route)) = queue.pop_front() {
            let file = file_name(&path);
            if component(&file).is_some() {
                self.loading.loaded.push(Loaded {
                    file: file.clone(),
                    path: path.to_string_lossy().into_owned(),
                    route,
                    ..Loaded::default()
                });
            } else if route != Route::Own {
                continue;
            }
            for import in self.files.dll_imports(&path).unwrap_or_default() {
                let name = import.to_ascii_lowercase();
                let counts = component(&name).is_some() || is_openmp(&name);
                match self.index.get(&name) {
                    _ if !self.seen.insert(name) => {}
                    Some(found) => queue.push_back(found.clone()),
                    None if counts => self.loading.missing.push(Missing {
                        file: import,
                        needed_by: file.clone(),
                        stage: Stage::Import,
                    }),
                    None => {}
                }
            }
        }
    }
}

fn index_of<'a>(
    files: &dyn Files,
    folders: impl IntoIterator<Item = &'a PathBuf>,
    route: Route,
) -> Index {
    let mut index = Index::new();
    for path in folders.into_iter().flat_map(|folder| files.entries(folder)) {
        if let Some(name) = dll_name(&path) {
            index.entry(name).or_insert((path, route));
        }
    }
    index
}

fn dll_name(path: &Path) -> Option<String> {
    Some(file_name(path).to_ascii_lowercase()).filter(|name| name.ends_with(".dll"))
}
