//! Takes every binary that links torch or CUDA through the loader's replay.
//!
//! Packages bring binaries that they never load here: one for each CUDA or FFmpeg, or one for an
//! optional library. So a binary that cannot load counts only where the package has no other way.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, Entry, Role, file_of};
use super::imports::{Walk, module_of};
use crate::base::version::GpuCode;
use crate::binary::fatbin;
use crate::binary::python_source::Certainty;
use crate::machine::health::{Binary, Harm, Health, Kernels, Lack, Unloadable};
use crate::machine::loading::{component, stem};
use crate::matrix::{Kind, Matrix};
use crate::system::loader::{Attempt, Session};
use crate::system::probe::System;
use crate::system::probe::python::linkage::{
    is_of_torch, lacking_in_torch, needed_libraries, torch_imports,
};
use crate::system::probe::python::loading::with_sessions;
use crate::system::probe::python::paths::{name, open, text};
use crate::system::probe::system::entries;

/// Of a package that shows no other sign of using the GPU, only the first few are read.
const MOST_SAMPLED: usize = 6;
const MOST_READ_FOR_CODE: usize = 8;

/// Libraries by their lower-case names.
type ByName = HashMap<String, PathBuf>;

/// One binary, and what came of opening it.
struct Tried<'a> {
    path: &'a str,
    links_torch: bool,
    links_cuda: bool,
    torch_symbols: Vec<String>,
    attempt: Attempt,
    lacks: Vec<(Lack, String, Option<String>)>,
}

struct Loader<'a> {
    catalog: &'a Catalog<'a>,
    bare: &'a mut dyn Session,
    with_torch: Option<&'a mut dyn Session>,
    /// Every library of the environment.
    everything: ByName,
    /// The names of the libraries that `import torch` loads.
    of_torch: Vec<String>,
}

pub(super) fn link_gpu_libraries(entry: &Entry) -> bool {
    let links = |path: &String| {
        let needed = needed_libraries(&entry.site.join(path)).unwrap_or_default();
        needed.iter().any(|it| is_of_torch(it) || is_of_cuda(it))
    };
    let has_sign = |path: &&String| path.contains("cuda") || is_of_cuda(file_of(path));
    let signs = entry.binaries.iter().filter(has_sign).take(MOST_SAMPLED);
    signs
        .chain(entry.binaries.iter().take(MOST_SAMPLED))
        .any(links)
}

/// The binaries of one package that link torch or CUDA.
pub(super) struct Trial<'a> {
    entry: &'a Entry,
    tried: Vec<Tried<'a>>,
    kernels: Option<Kernels>,
}

pub(super) fn try_all<'a>(system: &System, catalog: &'a Catalog<'_>) -> Vec<Trial<'a>> {
    let is_examined = |entry: &&Entry| {
        entry.name != "torch" && !entry.is_of_nvidia() && !entry.binaries.is_empty()
    };
    let packages = catalog.with_role(Role::Gpu).map(|(_, entry)| entry);
    let packages: Vec<&Entry> = packages.filter(is_examined).collect();
    if packages.is_empty() {
        return Vec::new();
    }
    let torch = catalog.named("torch").map(|torch| torch.site.join("torch"));
    let mut all = Vec::new();
    with_sessions(
        system,
        catalog.location,
        torch.as_deref(),
        |bare, with_torch| {
            let held = with_torch.iter().flat_map(|session| session.loaded());
            let mut loader = Loader {
                catalog,
                of_torch: held.map(|path| name(&path).to_ascii_lowercase()).collect(),
                everything: everything(catalog),
                bare,
                with_torch: with_torch.map(|session| session as &mut dyn Session),
            };
            all.extend(
                packages
                    .iter()
                    .map(|entry| (*entry, loader.try_package(entry))),
            );
        },
    );
    if let Some(torch) = &torch {
        note_lacking_symbols(torch, &mut all);
    }
    let trial = |(entry, tried): (_, Vec<_>)| Trial {
        entry,
        kernels: kernels(catalog, entry, &tried),
        tried,
    };
    all.into_iter().map(trial).collect()
}

pub(super) fn any_fails(catalog: &Catalog<'_>, walk: &Walk<'_>, trials: &[Trial<'_>]) -> bool {
    trials
        .iter()
        .any(|it| verdict(catalog, walk, it.entry, &it.tried).is_some())
}

pub(super) fn judge(
    catalog: &Catalog<'_>,
    walk: &Walk<'_>,
    trials: Vec<Trial<'_>>,
    health: &mut Health,
) {
    for Trial {
        entry,
        tried,
        kernels,
    } in trials
    {
        health.examined.binaries += tried.len();
        health
            .unloadable
            .extend(verdict(catalog, walk, entry, &tried));
        health.kernels.extend(kernels);
    }
}

fn everything(catalog: &Catalog<'_>) -> ByName {
    let listed = catalog
        .entries
        .iter()
        .flat_map(|entry| entry.binaries.iter().map(|path| entry.site.join(path)));
    let folders = catalog.location.library_folders();
    by_name(listed.chain(folders.iter().flat_map(|folder| entries(folder))))
}

fn by_name(paths: impl Iterator<Item = PathBuf>) -> ByName {
    paths
        .map(|path| (name(&path).to_ascii_lowercase(), path))
        .collect()
}

impl Loader<'_> {
    fn try_package<'e>(&mut self, entry: &'e Entry) -> Vec<Tried<'e>> {
        // A package may load any library by its path first. None expects a second CUDA beside torch's.
        let own = by_name(entry.binaries.iter().map(|path| entry.site.join(path)));
        let alone = |file: &str| own.get(file).or(self.everything.get(file)).cloned();
        let beside_torch = |file: &str| {
            alone(file)
                .filter(|_| own.contains_key(file) || rival_of(&self.of_torch, file).is_none())
        };
        let mut all = Vec::new();
        for path in entry.binaries.iter().filter(|path| !is_for_one_torch(path)) {
            let file = entry.site.join(path);
            let needed = needed_libraries(&file).unwrap_or_default();
            let links_torch = needed.iter().any(|it| is_of_torch(it));
            let links_cuda = needed.iter().any(|it| is_of_cuda(it));
            let attempt = match &mut self.with_torch {
                _ if is_of_cuda(file_of(path)) || !(links_torch || links_cuda) => None,
                Some(session) if links_torch => session.attempt(&file, &beside_torch),
                None if links_torch => None,
                _ => self.bare.attempt(&file, &alone),
            };
            if let Some(attempt) = attempt {
                all.push(Tried {
                    path,
                    links_torch,
                    links_cuda,
                    torch_symbols: links_torch
                        .then(|| torch_imports(&file))
                        .flatten()
                        .unwrap_or_default(),
                    lacks: self.lacks(&attempt),
                    attempt,
                });
            }
        }
        all
    }

    fn lacks(&self, attempt: &Attempt) -> Vec<(Lack, String, Option<String>)> {
        let missing = attempt.missing.iter().filter(|file| !is_of_driver(file));
        let of_library = |file: &String| {
            let lack = match component(file) {
                _ if is_of_torch(file) => Lack::OfTorch,
                Some("nccl" | "nvshmem" | "cufile" | "cusparselt" | "cuda-cupti") | None => {
                    Lack::OtherLibrary
                }
                Some(_) => Lack::CudaLibrary,
            };
            (lack, file.clone(), rival_of(&self.of_torch, file).cloned())
        };
        let mut lacks: Vec<_> = missing.map(of_library).collect();
        let undefined = attempt.undefined.iter();
        lacks.extend(undefined.map(|it| {
            (
                Lack::CudaSymbol,
                it.symbol.clone(),
                Some(it.expected_in.clone()),
            )
        }));
        let too_old = attempt.too_old.iter();
        lacks.extend(
            too_old.map(|(version, library)| {
                (Lack::SystemVersion, version.clone(), Some(text(library)))
            }),
        );
        lacks.extend(
            attempt
                .loaded
                .iter()
                .find_map(|library| self.lost_cudnn_part(library)),
        );
        lacks
    }

    /// From version 8, cuDNN is a small front that opens its parts by name. Some wheels bring only
    /// the front.
    fn lost_cudnn_part(&self, front: &Path) -> Option<(Lack, String, Option<String>)> {
        let file = name(front).to_ascii_lowercase();
        let (_, number) = file
            .split_once(".so.")
            .or(file.split_once("64_"))
            .filter(|_| stem(&file) == "cudnn")?;
        let major: u32 = number
            .split(['.', '-'])
            .next()?
            .parse()
            .ok()
            .filter(|it| *it >= 8)?;
        let part = if major == 8 {
            "cudnn_ops_infer"
        } else {
            "cudnn_ops"
        };
        let part = match file.ends_with(".dll") {
            true => format!("{part}64_{major}.dll"),
            false => format!("lib{part}.so.{major}"),
        };
        let is_beside = |path: &PathBuf| stem(name(path)).starts_with("cudnn_ops");
        let is_found = self.everything.contains_key(&part)
            || self.bare.finds(&part)
            || entries(front.parent()?).iter().any(is_beside);
        let others = self
            .everything
            .keys()
            .filter(|it| stem(it).starts_with("cudnn_ops"));
        let of_torch = self.catalog.named("torch").and(others.min().cloned());
        (!is_found).then_some((Lack::CudnnPart, part, of_torch))
    }
}

/// The release of a CUDA library that torch has loaded, where `file` is another.
fn rival_of<'a>(of_torch: &'a [String], file: &str) -> Option<&'a String> {
    component(file)?;
    let is_rival = |held: &&String| stem(held) == stem(file) && !held.eq_ignore_ascii_case(file);
    of_torch.iter().find(is_rival)
}

/// A symbol in torch's namespaces may also come from another binary of the same package.
fn note_lacking_symbols(torch: &Path, all: &mut [(&Entry, Vec<Tried<'_>>)]) {
    let tried = || all.iter().flat_map(|(_, tried)| tried);
    let wanted = tried().flat_map(|one| &one.torch_symbols);
    let own = all.iter().flat_map(|(entry, tried)| {
        tried
            .iter()
            .filter(|one| one.links_torch)
            .map(|one| entry.site.join(one.path))
    });
    let others: BTreeSet<PathBuf> = own
        .chain(tried().flat_map(|one| one.attempt.loaded.clone()))
        .collect();
    let Some(lacking) = lacking_in_torch(torch, wanted, others) else {
        return;
    };
    for one in all.iter_mut().flat_map(|(_, tried)| tried) {
        let symbol = one
            .torch_symbols
            .iter()
            .find(|it| lacking.contains(it.as_bytes()));
        // A library that is not found may be the one that has it.
        if let Some(symbol) =
            symbol.filter(|_| !one.lacks.iter().any(|(lack, ..)| *lack == Lack::OfTorch))
        {
            one.lacks.push((Lack::OfTorch, symbol.clone(), None));
        }
    }
}

fn verdict(
    catalog: &Catalog<'_>,
    walk: &Walk<'_>,
    entry: &Entry,
    tried: &[Tried<'_>],
) -> Option<Unloadable> {
    let reached = |one: &Tried<'_>| walk.reached(&module_of(one.path)?);
    let is_needed = |one: &Tried<'_>| reached(one) == Some(Certainty::Always);
    let has = |one: &Tried<'_>, lack| one.lacks.iter().any(|(own, ..)| *own == lack);
    let mut families: BTreeMap<String, Vec<&Tried<'_>>> = BTreeMap::new();
    for one in tried {
        let is_optional = !one.links_torch && has(one, Lack::OtherLibrary) && !is_needed(one);
        if !is_optional {
            families.entry(family_of(one.path)).or_default().push(one);
        }
    }
    // Each family is as good as its best member.
    let best = families.values().filter_map(|family| {
        let best = family
            .iter()
            .min_by_key(|one| (!is_needed(one), one.lacks.len()));
        best.copied()
    });
    let (broken, sound): (Vec<&Tried<'_>>, Vec<_>) = best.partition(|one| !one.lacks.is_empty());
    let counts = |one: &&&Tried<'_>| {
        is_needed(one)
            || has(one, Lack::OfTorch)
            || sound.is_empty()
            || (!has(one, Lack::OtherLibrary) && !sound.iter().any(|other| other.links_cuda))
    };
    let lacks = broken
        .iter()
        .filter(counts)
        .flat_map(|one| one.lacks.iter().map(move |lack| (one, lack)));
    let (one, (lack, wanted, beside)) =
        lacks.min_by_key(|(one, (lack, ..))| (!is_needed(one), *lack))?;
    let is_survived = match reached(one) {
        _ if *lack == Lack::CudnnPart => beside.is_none(),
        Some(certainty) => certainty == Certainty::Guarded,
        // A framework opens its GPU parts in ways of its own, and falls back on the CPU.
        None if Matrix::built_in()
            .family_of_kind(&entry.name, Kind::Framework)
            .is_some() =>
        {
            true
        }
        None => entry
            .main_module()
            .is_some_and(|top| walk.survives_loading(top)),
    };
    Some(Unloadable {
        binary: Binary {
            package: catalog.owner(entry),
            file: one.path.to_owned(),
        },
        harm: if is_survived { Harm::Some } else { Harm::Stops },
        lack: *lack,
        wanted: wanted.clone(),
        beside: beside.clone(),
    })
}

/// Unknown where the package has too many binaries to read them all.
fn kernels(catalog: &Catalog<'_>, entry: &Entry, tried: &[Tried<'_>]) -> Option<Kernels> {
    let is_known = Matrix::built_in()
        .family_with(&entry.name)
        .is_some_and(|family| {
            family.is_read() || family.optional_kernels || family.pinned_by_torch
        });
    let loadable: Vec<_> = tried
        .iter()
        .filter(|one| one.links_cuda && one.lacks.is_empty())
        .collect();
    if is_known || loadable.len() > MOST_READ_FOR_CODE {
        return None;
    }
    let codes = loadable
        .iter()
        .filter_map(|one| fatbin::any_gpu_code(open(&entry.site.join(one.path))?));
    let code = codes.reduce(|a, b| {
        let union = |a: Vec<_>, b| {
            a.into_iter()
                .chain(b)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        GpuCode {
            sass: union(a.sass, b.sass),
            ptx: union(a.ptx, b.ptx),
        }
    })?;
    Some(Kernels {
        package: catalog.owner(entry),
        code,
    })
}

/// The same for the variants of one binary, such as `libbitsandbytes_cuda118.so` and its like.
pub(super) fn family_of(path: &str) -> String {
    path.replace(|c: char| c.is_ascii_digit(), "")
}

/// One of several that a package picks from, such as `addon_torch26.so`.
fn is_for_one_torch(path: &str) -> bool {
    let mut after = path.split("torch").skip(1);
    after.any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() > 1)
}

fn is_of_cuda(library: &str) -> bool {
    component(library).is_some() || is_of_driver(library)
}

/// The driver has rules of its own.
fn is_of_driver(library: &str) -> bool {
    matches!(
        stem(library).as_str(),
        "cuda" | "nvcuda" | "nvidia" | "nvml" | "nvcuvid"
    )
}
