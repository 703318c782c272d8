//! Reads a project from the disk.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::{files, text};
use crate::project::{self, Project, Surroundings};

/// For each file, and for all of a project's together. A lock file with hashes has a few.
const LIMIT_MIB: u64 = 16;

pub(super) fn read(path: &Path) -> Result<(Project, Vec<u8>)> {
    if path.is_dir() {
        let usual = [
            "requirements.txt",
            "environment.yml",
            "environment.yaml",
            "pyproject.toml",
            "setup.py",
        ]
        .map(|name| path.join(name));
        let error = Error::new(format!("{} is a folder", path.display()));
        let inside = usual.into_iter().find(|file| file.is_file());
        return Err(inside.iter().fold(error, |error, file| {
            error.with_hint(format!("give -r {}", file.display()))
        }));
    }
    let disk = Disk::around(path);
    let project = project::read(path, &disk)?;
    Ok((project, disk.bytes_of_root.into_inner().unwrap_or_default()))
}

pub(super) struct Disk<'a> {
    /// The file that the user named.
    root: &'a Path,
    bytes_of_root: OnceCell<Vec<u8>>,
    bytes_read: Cell<u64>,
}

impl<'a> Disk<'a> {
    pub(super) fn around(root: &'a Path) -> Self {
        Self {
            root,
            bytes_of_root: OnceCell::new(),
            bytes_read: Cell::new(0),
        }
    }
}

impl Surroundings for Disk<'_> {
    fn text(&self, file: &Path) -> Result<String> {
        let refusal = |why: &str| Error::new(format!("cannot read {}: {why}", file.display()));
        // The user may give a pipe. One that a file names could keep envcheck waiting for ever.
        if file != self.root && file.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(refusal("not a regular file"));
        }
        let bytes = files::read_bytes(file, LIMIT_MIB)?;
        self.bytes_read
            .set(self.bytes_read.get() + bytes.len() as u64);
        if self.bytes_read.get() > LIMIT_MIB << 20 {
            return Err(Error::new(format!(
                "the project's files are larger than {LIMIT_MIB} MiB together"
            )));
        }
        if mixes_encodings(&bytes) {
            let hint = "`>>` in Windows PowerShell appends UTF-16. Save the file as UTF-8, and type the appended lines again";
            return Err(refusal("only a part of it is in UTF-16").with_hint(hint));
        }
        let decoded = text::decode(&bytes);
        if file == self.root {
            self.bytes_of_root.get_or_init(|| bytes);
        }
        Ok(decoded)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }
}

/// Whether UTF-16 follows plain text, or plain text follows UTF-16.
fn mixes_encodings(bytes: &[u8]) -> bool {
    let is_plain = |part: &[u8]| part.iter().all(|byte| (1..128).contains(byte));
    let is_wide = |part: &[u8]| matches!(part, [1..128, 0, 1..128, 0]);
    let ends_plain =
        bytes.ends_with(b"\n") && bytes.last_chunk::<4>().is_some_and(|end| is_plain(end));
    (bytes
        .first_chunk::<4>()
        .is_some_and(|start| is_plain(start))
        || ends_plain)
        && bytes.windows(4).any(is_wide)
}
