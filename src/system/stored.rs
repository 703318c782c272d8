//! The matrix update in the user's data folder.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::matrix::{Date, Matrix, Overlay};

const FILE_NAME: &str = "matrix-update.json";

impl Matrix {
    /// The embedded matrix, and what `envcheck matrix update` has stored for this user. An update
    /// that cannot be read is left out, with a [notice](Self::notices).
    pub fn load() -> Self {
        let mut matrix = Self::embedded();
        if let Ok(requirements) = std::env::var("ENVCHECK_FROZEN") {
            matrix.freeze(&requirements);
        }
        match Overlay::stored() {
            Ok(stored) => matrix = matrix.with(stored),
            Err(error) => {
                matrix.notices.push(format!(
                    "The stored update is left out: {error}. `envcheck matrix update` replaces it."
                ));
            }
        }
        matrix.notices.extend(matrix.age_notice(today()));
        matrix
    }
}

impl Overlay {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, Self::LIMIT_MIB)?)
            .map_err(|error| error.at(path.display()))
    }

    /// In `ENVCHECK_DATA_DIR`, or else the user's data folder.
    pub(crate) fn stored_path() -> Result<PathBuf> {
        Ok(files::data_folder()?.join(FILE_NAME))
    }

    /// Empty where nothing is stored.
    pub(crate) fn stored() -> Result<Self> {
        match Self::stored_path() {
            Ok(path) if path.is_file() => Self::read(&path),
            _ => Ok(Self::default()),
        }
    }

    /// Adds this to what is stored, all at once. A stored file that is damaged is replaced.
    pub(crate) fn store(&self) -> Result<PathBuf> {
        let path = Self::stored_path()?;
        let folder = files::data_folder()?;
        let lock = files::lock_file(&folder.join("locks").join("matrix-update.lock"));
        let lock = lock.map_err(|cause| Error::io("create", &folder, &cause))?;
        // Some network disks have no locks. The file is still replaced whole.
        let _ = lock.lock();
        let mut stored = Self::default();
        if path.is_file() {
            let text = files::read_text(&path, Self::LIMIT_MIB)?;
            match Self::parse(&text) {
                Ok(earlier) => stored = earlier,
                Err(error) if Self::is_of_later_format(&text) => {
                    let hint =
                        "it was kept. Upgrade envcheck, or set ENVCHECK_DATA_DIR to another folder";
                    return Err(error.at(path.display()).with_hint(hint));
                }
                Err(_) => {}
            }
        }
        stored.checked = stored.checked.max(self.checked);
        stored.add(self.records().iter().cloned());
        let json = stored.to_json();
        if stored.records().len() > Self::MOST_RECORDS || json.len() as u64 > Self::LIMIT_MIB << 20
        {
            return Err(Error::new("the update is too large to store"));
        }
        files::write_atomically(&path, json.as_bytes(), true)?;
        Ok(path)
    }
}

pub(crate) fn today() -> Date {
    let elapsed = std::time::UNIX_EPOCH.elapsed();
    Date::of_unix_time(elapsed.unwrap_or_default().as_secs())
}
