//! What the files of other frameworks, and of torch's extensions, say about how they were built.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::paths::{name, open, text, under};
use super::{distribution, torch};
use crate::base::variant::Variant;
use crate::base::version::CudaVersion;
use crate::binary::{elf, fatbin, pe, tensorflow};
use crate::machine::{Fact, Linkage, Package};
use crate::matrix::{Family, Files, Kind, Matrix};
use crate::system::probe::system::{entries, read_small};

const MISSING_SYMBOLS_KEPT: usize = 3;
/// As the Itanium ABI writes them.
const TORCH_NAMESPACES: [&str; 4] = ["2at", "3c10", "5torch", "6caffe2"];
const TORCH_LIBRARIES: [&str; 12] = [
    "c10",
    "c10_cuda",
    "c10_hip",
    "c10_xpu",
    "torch",
    "torch_cpu",
    "torch_cuda",
    "torch_cuda_cpp",
    "torch_cuda_cu",
    "torch_hip",
    "torch_xpu",
    "torch_python",
];
/// The libraries whose major version is CUDA's own.
const CUDA_LIBRARIES: [&str; 4] = ["libcudart.so.", "libcublas.so.", "cudart64_", "cublas64_"];

/// `cuda_torch` is torch's folder. `for_planning` leaves out symbol comparison and GPU code.
pub(super) fn read_all(packages: &mut [Package], cuda_torch: Option<&Path>, for_planning: bool) {
    let torch = packages.iter().find(|package| package.name == "torch");
    let cuda = torch.and_then(|torch| torch.cuda.get());
    let frameworks: Vec<Option<&Family>> = packages
        .iter()
        .map(|one| {
            Matrix::built_in()
                .family_with(&one.name)
                .filter(|family| !family.needs_torch())
        })
        .collect();
    let mut imports = Vec::new();
    for (package, framework) in packages.iter_mut().zip(&frameworks) {
        let Some(site) = package.folder.clone().map(PathBuf::from) else {
            continue;
        };
        if let Some(known) = framework {
            let is_alone = frameworks
                .iter()
                .filter(|other| *other == framework)
                .count()
                == 1;
            read_framework(package, known, &site, is_alone);
        } else if let Some(extension) =
            Matrix::built_in().family_of_kind(&package.name, Kind::Extension)
        {
            let symbols = read_extension(package, &extension.files, &site, cuda, !for_planning);
            imports.extend(package.linkage.as_mut().zip(symbols));
        }
    }
    if let Some(torch) = cuda_torch.filter(|_| !for_planning && !imports.is_empty()) {
        compare_with_torch(imports, torch);
    }
}

/// The file whose path, up to its name's first dot, is `stem`.
fn file_at(site: &Path, stem: &str) -> Option<PathBuf> {
    let path = under(site, stem);
    let start = format!("{}.", name(&path));
    let is_it = |file: &PathBuf| name(file).starts_with(&start) && !name(file).ends_with(".pyi");
    entries(path.parent()?).into_iter().find(is_it)
}

pub(super) fn needed_libraries(binary: &Path) -> Option<Vec<String>> {
    let of_elf = elf::dynamic(open(binary)?).map(|dynamic| dynamic.needed);
    of_elf.or_else(|| Some(pe::read(open(binary)?)?.imports))
}

/// CUDA 11's runtime is `cudart64_110.dll`.
fn cuda_major(libraries: &[String]) -> Option<u32> {
    libraries.iter().find_map(|library| {
        let library = library.to_ascii_lowercase();
        let version = CUDA_LIBRARIES
            .iter()
            .find_map(|start| library.strip_prefix(start))?;
        version.get(..2)?.parse().ok()
    })
}

fn read_framework(package: &mut Package, framework: &Family, site: &Path, is_alone: bool) {
    let files = &framework.files;
    let build = package.conda.as_ref().map(|conda| conda.build.as_str());
    // conda's jax is the same package with and without CUDA.
    match build
        .filter(|_| package.name != "jax")
        .and_then(torch::backend_in_build)
    {
        Some(Variant::Cuda(cuda)) => package.cuda = Fact::found(cuda, "conda's build string"),
        Some(Variant::Cpu) => package.cuda = Fact::absent(["conda's build string"]),
        _ => {}
    }
    let overwritten = (files.own.as_ref().filter(|_| package.conda.is_none()))
        .and_then(|own| is_overwritten(package, site, own, is_alone));
    if let Some(path) = files.build_info.as_ref().map(|path| under(site, path)) {
        let info = tensorflow::parse(&read_small(&path).unwrap_or_default());
        match (info.has_cuda, info.cuda) {
            (Some(false), _) => package.cuda = Fact::absent([text(&path)]),
            (_, Some(cuda)) => package.cuda = Fact::found(cuda, text(&path)),
            _ => {}
        }
        package.code = info
            .code
            .map_or_else(Fact::default, |code| Fact::found(code, text(&path)));
    }
    // The CPU build leaves the GPU build's binary where it is.
    let is_rival = framework.rivals.cpu.contains(&package.name) && package.conda.is_none();
    let mut binaries = files.cuda_binaries.iter().filter(|_| !is_rival);
    let cuda_major =
        binaries.find_map(|stem| cuda_major(&needed_libraries(&file_at(site, stem)?)?));
    let linkage = Linkage {
        cuda_major,
        overwritten,
        ..Linkage::default()
    };
    package.linkage = (linkage != Linkage::default()).then_some(linkage);
}

/// Compares a file's size with the one in the package's RECORD, which is long, so only on suspicion.
fn is_overwritten(package: &Package, site: &Path, stem: &str, is_alone: bool) -> Option<bool> {
    if is_alone && file_at(site, stem).is_some() {
        return None;
    }
    let mut records = distribution::in_folder(site).into_iter();
    let record = records.rfind(|record| record.name == package.name)?;
    let start = format!("{stem}.");
    let (path, size) = record
        .recorded_files(|path| path.starts_with(&start) && !path.ends_with(".pyi"))
        .pop()?;
    path.metadata()
        .map_or(Some(true), |file| Some(file.len() != size?))
}

/// Gives the symbols that it takes from torch, where they can be read.
fn read_extension(
    package: &mut Package,
    extension: &Files,
    site: &Path,
    torch_cuda: Option<CudaVersion>,
    with_code: bool,
) -> Option<Vec<String>> {
    let mut linkage = Linkage::default();
    let mut binary = extension
        .binaries
        .iter()
        .find_map(|stem| file_at(site, stem));
    let mut imports = None;
    if let Some(per_cuda) = &extension.per_cuda {
        let builds = builds_for_each_cuda(&under(site, &per_cuda.prefix));
        linkage.cuda_builds = builds.iter().map(|(cuda, _)| *cuda).collect();
        let picked = torch_cuda.and_then(|cuda| per_cuda.pick(package, &linkage.cuda_builds, cuda));
        binary = builds
            .into_iter()
            .find_map(|(cuda, path)| (Some(cuda) == picked).then_some(path));
    } else if let Some((binary, needed)) = binary
        .as_ref()
        .and_then(|path| Some((path, needed_libraries(path)?)))
    {
        imports = torch_imports(binary).filter(|_| name(binary).ends_with(".so"));
        let links_cxx = needed
            .iter()
            .any(|library| library.eq_ignore_ascii_case("c10.dll"));
        let is_cxx = |symbols: &Vec<String>| symbols.iter().any(|symbol| symbol.starts_with("_Z"));
        linkage.uses_torch_cxx = Some(imports.as_ref().map_or(links_cxx, is_cxx));
        linkage.cuda_major = cuda_major(&needed);
        linkage.file = Some(name(binary).to_owned());
    }
    if let Some(binary) = binary.filter(|_| with_code)
        && let Some(code) = open(&binary).and_then(fatbin::any_gpu_code)
    {
        package.code = Fact::found(code, text(&binary));
    }
    linkage.torch = extension.build_record.as_ref().and_then(|path| {
        let record: serde_json::Value =
            serde_json::from_str(&read_small(&under(site, path))?).ok()?;
        record.pointer("/version/torch")?.as_str()?.parse().ok()
    });
    package.linkage = (linkage != Linkage::default()).then_some(linkage);
    imports
}

/// The files `PREFIX124.so`, oldest first.
fn builds_for_each_cuda(prefix: &Path) -> Vec<(CudaVersion, PathBuf)> {
    let build = |path: PathBuf| {
        let (digits, _) = name(&path).strip_prefix(name(prefix))?.split_once('.')?;
        Some((CudaVersion::from_variant(&format!("cu{digits}"))?, path))
    };
    let mut builds: Vec<_> = prefix
        .parent()
        .into_iter()
        .flat_map(entries)
        .filter_map(build)
        .collect();
    builds.sort();
    builds
}

/// A member of one of torch's namespaces (or its table or type), or of its stable C interface.
fn is_torchs(symbol: &[u8]) -> bool {
    let symbol = std::str::from_utf8(symbol).unwrap_or_default();
    match symbol.strip_prefix("_Z") {
        Some(mangled) => {
            let path = mangled.trim_start_matches(|c: char| c.is_ascii_uppercase());
            TORCH_NAMESPACES
                .iter()
                .any(|namespace| path.starts_with(namespace))
        }
        None => symbol.starts_with("aoti_torch_") || symbol.starts_with("torch_"),
    }
}

pub(super) fn is_of_torch(library: &str) -> bool {
    let lower = library.to_ascii_lowercase();
    let name = lower.split('.').next().unwrap_or_default();
    TORCH_LIBRARIES.contains(&name.strip_prefix("lib").unwrap_or(name))
}

pub(super) fn torch_imports(binary: &Path) -> Option<Vec<String>> {
    let of_elf = elf::imports(open(binary)?, is_torchs);
    of_elf.or_else(|| pe::imported_names(open(binary)?, is_of_torch))
}

fn exports(library: &Path, wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<String>> {
    let of_elf = elf::exports(open(library)?, &wanted);
    of_elf.or_else(|| pe::exports(open(library)?, wanted))
}

/// The `wanted` symbols that neither torch's libraries nor the `others` have. Concludes nothing
/// unless each of torch's can be read.
pub(super) fn lacking_in_torch<'a>(
    torch: &Path,
    wanted: impl Iterator<Item = &'a String>,
    others: impl IntoIterator<Item = PathBuf>,
) -> Option<HashSet<Vec<u8>>> {
    let mut libraries = entries(&torch.join("lib"));
    libraries.retain(|path| is_of_torch(name(path)) && !name(path).ends_with(".lib"));
    for core in ["c10.", "torch_cpu."] {
        libraries.iter().find(|path| name(path).contains(core))?;
    }
    let own = libraries.len();
    libraries.extend(others);
    let mut lacking: HashSet<&[u8]> = wanted.map(String::as_bytes).collect();
    // torch exports 100,000 long names, which are read only for what the hash tables leave open.
    for file in libraries.iter().map(|library| open(library)) {
        file.filter(|_| !lacking.is_empty())
            .and_then(|file| elf::strike_exported(file, &mut lacking));
    }
    for (index, library) in libraries.iter().enumerate() {
        if lacking.is_empty() {
            break;
        }
        let found = exports(library, |symbol| lacking.contains(symbol));
        for symbol in found.or((index >= own).then(Vec::new))? {
            lacking.remove(symbol.as_bytes());
        }
    }
    Some(lacking.into_iter().map(<[u8]>::to_vec).collect())
}

fn compare_with_torch(extensions: Vec<(&mut Linkage, Vec<String>)>, torch: &Path) -> Option<()> {
    let is_new_abi = |symbol: &str| symbol.contains("__cxx11");
    let core = exports(&under(torch, "lib/libc10.so"), is_torchs)?;
    let has_new_abi = core.iter().any(|symbol| is_new_abi(symbol));
    let wanted = extensions.iter().flat_map(|(_, symbols)| symbols);
    let missing = lacking_in_torch(torch, wanted, [])?;
    for (linkage, symbols) in extensions {
        linkage.other_cxx_abi = linkage.uses_torch_cxx == Some(true)
            && symbols.iter().any(|symbol| is_new_abi(symbol)) != has_new_abi;
        let own = symbols
            .into_iter()
            .filter(|symbol| missing.contains(symbol.as_bytes()));
        linkage.missing_symbols = Some(own.take(MISSING_SYMBOLS_KEPT).collect());
    }
    Some(())
}
