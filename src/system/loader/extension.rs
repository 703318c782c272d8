//! What happens when a running Python opens one more binary.

use std::path::{Path, PathBuf};

use crate::machine::loading::Undefined;

/// Finds, by its lower-case name, a library that a package may load by path before it opens a binary.
pub(crate) type Spares<'a> = &'a dyn Fn(&str) -> Option<PathBuf>;

#[derive(Debug, Default)]
pub(crate) struct Attempt {
    /// The libraries that come in with it.
    pub loaded: Vec<PathBuf>,
    pub missing: Vec<String>,
    /// Symbols that NVIDIA's libraries lack.
    pub undefined: Vec<Undefined>,
    /// A version that it asks of a library, and the path of that library, which lacks it.
    pub too_old: Option<(String, PathBuf)>,
}

/// A replayed Python process.
pub(crate) trait Session {
    /// The libraries that it holds.
    fn loaded(&self) -> Vec<PathBuf>;
    /// Leaves the process as it was. None for a file that is no binary of this system.
    fn attempt(&mut self, binary: &Path, spares: Spares<'_>) -> Option<Attempt>;
    /// Whether the loader's usual places have this library.
    fn finds(&self, name: &str) -> bool;
}
