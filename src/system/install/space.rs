//! Whether the disks can hold an install. A disk that fills midway costs the old packages too.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::version::CudaVersion;
use crate::machine::Installer;
use crate::report::PlannedPackage;

const MB: u64 = 1_000_000;

/// The room that an install needs in one folder.
#[derive(Debug, PartialEq)]
pub(super) struct Need {
    folder: PathBuf,
    bytes: u64,
    /// How to have the installer use another disk.
    remedy: &'static str,
}

/// One file system, as far as can be told.
pub(super) struct Disk {
    id: String,
    free: u64,
}

/// Unpacked, with the CUDA libraries that it brings. Rounded from installs of torch 1.7.1, 2.5.1
/// and 2.16.0; the other frameworks bring much the same libraries, or none.
fn unpacked_size(package: &PlannedPackage) -> u64 {
    let cuda = package.variant.as_deref().map(CudaVersion::from_variant);
    MB * match (package.name.as_str(), cuda) {
        ("torch", Some(None)) => 1_000,
        ("torch", Some(Some(cuda))) if cuda.major < 11 => 2_000,
        ("torch" | "tensorflow" | "jax", _) => 5_500,
        ("torchvision" | "torchaudio", _) => 100,
        _ => 500,
    }
}

/// What is to be installed, and how.
pub(super) struct Demand<'a> {
    pub packages: Vec<&'a PlannedPackage>,
    pub installer: Installer,
    pub environment: &'a Path,
    /// Its libraries are then freed one by one, as the new ones come.
    pub replaces_gpu_build: bool,
    /// Whether the downloads lie in the environment until the install ends.
    pub keeps_downloads: bool,
}

impl Demand<'_> {
    pub(super) fn needs(&self) -> Vec<Need> {
        let unpacked: u64 = self.packages.iter().copied().map(unpacked_size).sum();
        let packed = unpacked / 2;
        let need = |folder, bytes, remedy| Need {
            folder,
            bytes,
            remedy,
        };
        let in_environment = |bytes| need(self.environment.to_owned(), bytes, "");
        match self.installer {
            Installer::Pip => {
                let growth = unpacked / if self.replaces_gpu_build { 2 } else { 1 };
                let kept = if self.keeps_downloads { packed } else { 0 };
                let remedy = if cfg!(windows) { "TEMP" } else { "TMPDIR" };
                vec![
                    in_environment(growth + kept),
                    need(std::env::temp_dir(), packed, remedy),
                ]
            }
            Installer::Uv => {
                let cache = std::env::var_os("UV_CACHE_DIR").map(PathBuf::from);
                let cache = cache.or_else(|| Some(dirs::cache_dir()?.join("uv")));
                // Within one disk uv links from its cache, and needs the room only once.
                let apart = cache.filter(|cache| !same_disk(cache, self.environment));
                let mut needs = vec![in_environment(unpacked)];
                needs.extend(apart.map(|cache| need(cache, unpacked, "UV_CACHE_DIR")));
                needs
            }
            // conda keeps the archives, usually beside its environments.
            _ => vec![in_environment(unpacked + packed)],
        }
    }
}

/// A disk whose free space cannot be read is given the benefit of the doubt.
pub(super) fn check(needs: &[Need], disk_of: impl Fn(&Path) -> Option<Disk>) -> Result<()> {
    let placed: Vec<(&Need, Disk)> = needs
        .iter()
        .filter_map(|need| Some((need, disk_of(&need.folder)?)))
        .collect();
    for (first, disk) in &placed {
        let here = || placed.iter().filter(|(_, other)| other.id == disk.id);
        let total: u64 = here().map(|(need, _)| need.bytes).sum();
        if total <= disk.free {
            continue;
        }
        let movable = here().find(|(need, _)| !need.remedy.is_empty());
        let move_it = movable.map_or_else(String::new, |(need, _)| {
            format!(", or set {} to a folder on a larger disk", need.remedy)
        });
        return Err(Error::new(format!(
            "the install needs about {} on the disk that holds {}, which has {} free",
            gigabytes(total),
            first.folder.display(),
            gigabytes(disk.free),
        ))
        .with_hint(format!(
            "free some space{move_it}. The figure is an estimate: --no-space-check goes ahead anyway"
        )));
    }
    Ok(())
}

fn gigabytes(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / 1e9)
}

fn same_disk(one: &Path, other: &Path) -> bool {
    disk_of(one).map(|disk| disk.id) == disk_of(other).map(|disk| disk.id)
}

/// The folder need not exist yet.
pub(super) fn disk_of(folder: &Path) -> Option<Disk> {
    let folder = std::path::absolute(folder).ok()?;
    let existing = folder.ancestors().find(|folder| folder.exists())?;
    #[cfg(unix)]
    let id = std::os::unix::fs::MetadataExt::dev(&existing.metadata().ok()?).to_string();
    #[cfg(not(unix))]
    let id = existing
        .ancestors()
        .last()?
        .to_string_lossy()
        .to_lowercase();
    // Some network and FUSE file systems report no size at all.
    let stats = fs4::statvfs(existing).ok()?;
    (stats.total_space() > 0).then(|| Disk {
        id,
        free: stats.available_space(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(variant: &str, disks: [(&str, u64); 2]) -> Result<()> {
        let torch = PlannedPackage {
            is_installed: false,
            label: String::new(),
            name: "torch".into(),
            version: "2.5.1".into(),
            variant: Some(variant.into()),
        };
        let demand = Demand {
            packages: vec![&torch],
            installer: Installer::Pip,
            environment: Path::new("env"),
            replaces_gpu_build: false,
            keeps_downloads: false,
        };
        check(&demand.needs(), |folder| {
            let (id, gigabytes) = disks[usize::from(folder != Path::new("env"))];
            let free = gigabytes * 1_000 * MB;
            Some(Disk {
                id: id.into(),
                free,
            })
        })
    }

    #[test]
    fn needs_on_one_disk_add_up() {
        assert!(verdict("cu124", [("a", 6), ("b", 6)]).is_ok());
        assert!(verdict("cpu", [("a", 6), ("a", 6)]).is_ok());
        let refusal = verdict("cu124", [("a", 6), ("a", 6)]).unwrap_err();
        assert!(refusal.to_string().contains("has 6.0 GB free"), "{refusal}");
    }

    #[test]
    fn a_small_temporary_folder_is_named_with_the_way_around_it() {
        let refusal = verdict("cu124", [("a", 100), ("b", 1)]).unwrap_err();
        let temporary = std::env::temp_dir().display().to_string();
        assert!(refusal.to_string().contains(&temporary));
        assert!(refusal.hint().unwrap().contains("on a larger disk"));
    }

    #[test]
    fn a_folder_that_is_yet_to_be_made_is_on_its_parents_disk() {
        let folder = tempfile::tempdir().unwrap();
        let later = folder.path().join("not/yet");
        assert!(disk_of(&later).is_some() && same_disk(&later, folder.path()));
    }
}
