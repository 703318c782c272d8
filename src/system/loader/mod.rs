//! Works out which copy of each CUDA library torch would load, by replaying the system loader's
//! search over the files' headers. Nothing is loaded, and the files come through [`Files`].

mod extension;
mod linux;
mod preloads;
mod symbols;
mod windows;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::binary::elf::{Dynamic, VersionedImport};

pub(crate) use extension::{Attempt, Session};
pub(crate) use linux::LinuxImport;
pub(crate) use windows::WindowsImport;

/// What the loader may ask of the disk.
pub(crate) trait Files {
    fn elf(&self, path: &Path) -> Option<Dynamic>;
    fn imports(&self, path: &Path, wanted: &dyn Fn(&[u8]) -> bool) -> Vec<String>;
    fn exports(&self, path: &Path) -> Rc<HashSet<String>>;
    fn versioned_imports(&self, path: &Path, from: &dyn Fn(&str) -> bool) -> Vec<VersionedImport>;
    fn needed_versions(&self, path: &Path) -> Vec<VersionedImport>;
    fn defined_versions(&self, path: &Path) -> Vec<String>;
    /// The imports of a 64-bit DLL.
    fn dll_imports(&self, path: &Path) -> Option<Vec<String>>;
    /// The paths in a folder, in order.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
    /// What `ld.so.cache` lists under a soname.
    fn cached(&self, soname: &str) -> Vec<PathBuf>;
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
