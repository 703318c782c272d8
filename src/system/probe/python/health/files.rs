//! Holds each package's modules and libraries against its `RECORD`.

use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use super::binaries::family_of;
use super::catalog::{Catalog, Entry, Role, file_of, is_binary};
use super::imports::Walk;
use crate::binary;
use crate::machine::health::{Damaged, Harm, Provenance};
use crate::machine::loading::{Stage, component, stem};
use crate::machine::{EnvKind, Installer};

use crate::system::probe::python::paths::{denial, lengths_under, open, under};

const FILES_KEPT: usize = 3;
const BLOCK: u64 = 4096;

#[derive(Default)]
pub(super) struct Audit {
    /// Its place in the catalog.
    pub entry: usize,

    pub faults: Vec<Fault>,
    lacks_record: bool,
    pub unread: Option<String>,
}

pub(super) struct Fault {
    pub path: String,
    is_gone: bool,
}

impl Audit {
    pub(super) fn is_suspect(&self) -> bool {
        self.lacks_record || !self.faults.is_empty()
    }
}

pub(super) fn audit_all(catalog: &Catalog<'_>) -> Vec<Audit> {
    let examined = catalog
        .with_role(Role::Gpu)
        .chain(catalog.with_role(Role::Required));
    examined
        .map(|(index, entry)| audit(catalog, index, entry))
        .collect()
}

fn audit(catalog: &Catalog<'_>, index: usize, entry: &Entry) -> Audit {
    let mut audit = Audit {
        entry: index,
        lacks_record: lacks_record(catalog, entry),
        unread: entry.record.as_ref().and_then(|record| record.denial()),
        ..Audit::default()
    };
    let length_of = lengths_under(&entry.site);
    for &(ref path, size) in &entry.code {
        let length = length_of(path);
        if !is_binary(path) && length.as_ref().is_ok_and(|it| Some(*it) >= size) {
            continue;
        }
        let file = entry.site.join(path);
        let is_gone = match length {
            Ok(length) if is_binary(path) => match open(&file) {
                Some(library) if !binary::is_cut_short(&library, length, size) => continue,
                Some(_) => false,
                None => {
                    audit.unread = audit.unread.or_else(|| denial(&file));
                    continue;
                }
            },
            Ok(length) if size.is_some_and(|size| is_cut_short(&file, length, size)) => false,
            Ok(_) => continue,
            Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {
                let folders: Vec<&Path> = file.ancestors().take(path.split('/').count()).collect();
                audit.unread = folders.into_iter().rev().find_map(denial);
                break;
            }
            // NVIDIA's wheels share empty files, and some images keep only the bytecode.
            Err(_) if size == Some(0) && entry.is_of_nvidia() => continue,
            Err(_) if file.with_extension("pyc").exists() => continue,
            Err(cause) => matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
        };
        if is_gone || !is_anothers(catalog, entry, path) {
            let path = path.to_owned();
            audit.faults.push(Fault { path, is_gone });
        }
    }
    if let Some(module) = entry.main_module() {
        let start = under(&entry.site, &format!("{module}/__init__.py"));
        audit.unread = audit.unread.or_else(|| denial(&start));
    }
    audit
}

/// Installers write these last. conda and the system's packages keep records of their own.
fn lacks_record(catalog: &Catalog<'_>, entry: &Entry) -> bool {
    let is_own = catalog.env.site_folders.contains(&entry.site)
        && matches!(catalog.env.kind, EnvKind::Venv | EnvKind::Conda);
    let is_lacking = match &entry.record {
        Some(record) => record.is_unfinished(),
        None => {
            entry.site.join(&entry.name).join("__init__.py").exists() && !entry.binaries.is_empty()
        }
    };
    is_own && is_lacking && catalog.owner(entry).source != Provenance::Conda
}

/// People patch modules in place, so another size alone is no damage.
fn is_cut_short(file: &Path, length: u64, recorded: u64) -> bool {
    let ends_a_line = || {
        let (mut file, mut last) = (open(file)?, [0]);
        file.seek(SeekFrom::End(-1)).ok()?;
        file.read_exact(&mut last).ok()?;
        Some(last == *b"\n")
    };
    length < recorded
        && (length.is_multiple_of(BLOCK) || length <= recorded / 2 || ends_a_line() == Some(false))
}

/// Two builds of one project, such as OpenCV's, write the same paths.
fn is_anothers(catalog: &Catalog<'_>, entry: &Entry, path: &str) -> bool {
    let length = entry.site.join(path).metadata().ok().map(|it| it.len());
    let shares_module = |other: &&Entry| {
        other.name != entry.name && other.modules.iter().any(|it| entry.modules.contains(it))
    };
    let mut others = catalog.entries.iter().filter(shares_module);
    others.any(|other| other.code.contains(&(path.to_owned(), length)))
}

pub(super) fn damaged(catalog: &Catalog<'_>, audits: &[Audit], walk: &Walk<'_>) -> Vec<Damaged> {
    let suspects = audits.iter().filter(|audit| audit.is_suspect());
    suspects
        .filter_map(|audit| judge(catalog, audit, walk))
        .collect()
}

fn judge(catalog: &Catalog<'_>, audit: &Audit, walk: &Walk<'_>) -> Option<Damaged> {
    let entry = &catalog.entries[audit.entry];
    let harms = audit
        .faults
        .iter()
        .map(|fault| (harm(catalog, audit, walk, fault), fault));
    let mut faults: Vec<(Harm, &Fault)> = harms.collect();
    faults.sort_by_key(|(harm, _)| *harm);
    let stops = faults
        .iter()
        .find_map(|(_, fault)| walk.stopped_by(&fault.path));
    let of_record = audit.lacks_record.then(|| match entry.name.as_str() {
        "torch" => Harm::Stops,
        _ if entry.main_module().is_none() && !entry.has_listing => Harm::Stops,
        _ => Harm::Some,
    });
    let harm = faults
        .iter()
        .map(|(harm, _)| *harm)
        .chain(of_record)
        .min()?;
    // conda moves and rewrites files after `RECORD` is made.
    let of_conda = entry.record.as_ref().and_then(|it| it.installer()) == Some(Installer::Conda);
    let package = catalog.owner(entry);
    let is_exact = !of_conda && package.source != Provenance::Conda;
    let gone = faults.iter().filter(|(_, fault)| fault.is_gone).count();
    let is_told = match is_exact {
        true => entry.role == Role::Gpu || harm < Harm::None,
        false => stops.is_some() || (harm == Harm::Stops && gone < faults.len()),
    };
    is_told.then(|| Damaged {
        package,
        harm,
        gone,
        cut: faults.len() - gone,
        files: faults
            .iter()
            .take(FILES_KEPT)
            .map(|(_, it)| it.path.clone())
            .collect(),
        lacks_record: audit.lacks_record,
        stops: stops.map(str::to_owned),
    })
}

fn harm(catalog: &Catalog<'_>, audit: &Audit, walk: &Walk<'_>, fault: &Fault) -> Harm {
    let entry = &catalog.entries[audit.entry];
    let file = file_of(&fault.path);
    if walk.stopped_by(&fault.path).is_some() {
        return Harm::Stops;
    }
    if !is_binary(file) {
        return if entry.is_of_nvidia() {
            Harm::None
        } else {
            Harm::Some
        };
    }
    let unused = if fault.is_gone {
        Harm::None
    } else {
        Harm::Some
    };
    let loading = catalog.env.loading.known();
    if let Some(loading) = loading.filter(|_| entry.is_of_nvidia()) {
        let wanted = loading.missing.iter().find(|missing| missing.file == file);
        let is_replaced = loading.copy_of(file).is_some();
        return match wanted.map(|missing| missing.stage) {
            Some(Stage::Linalg) => Harm::Some,
            Some(_) => Harm::Stops,
            None if is_replaced && !fault.is_gone => Harm::Stops,
            None if is_replaced => Harm::None,
            // These are opened by name, on first use.
            None if stem(file).starts_with("cudnn_") && !file.contains("engines") => Harm::Stops,
            None if component(file) == Some("cudnn") => Harm::Some,
            None => unused,
        };
    }
    let is_sound_variant = |other: &&String| {
        family_of(other) == family_of(&fault.path)
            && audit.faults.iter().all(|it| it.path != **other)
    };
    let is_vendored = fault
        .path
        .split('/')
        .next()
        .is_some_and(|top| top.ends_with(".libs"));
    match entry.role {
        _ if file.contains("test") => Harm::None,
        _ if is_vendored
            && entry
                .main_module()
                .is_some_and(|it| walk.reached(it).is_some()) =>
        {
            Harm::Stops
        }
        _ if entry.binaries.iter().any(|other| is_sound_variant(&other)) => unused,
        Role::Gpu if !file.contains("linalg") && !entry.is_of_nvidia() => Harm::Stops,
        _ => Harm::Some,
    }
}
