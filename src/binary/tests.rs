use std::io::{Cursor, Read, Seek, SeekFrom};

use super::sample::{self, Elf, Pe};
use super::*;
use crate::base::variant::Variant;
use crate::base::version::CudaVersion;

const LIST: &str = "sm_75 sm_90a compute_90";
const RODATA: &[u8] = b"sm_\0\0sm_80 or later\0sm_75 sm_90a compute_90\0";

fn fatbins() -> Vec<u8> {
    let usual = sample::fatbin(&[(2, 75, 0), (2, 90, 0x10_0000), (1, 90, 0)]);
    let rare = sample::fatbin(&[(2, 89, 0), (2, 100, 0x20_0000)]);
    [&usual, &rare, [0; 8].as_slice(), &usual].concat()
}

fn library() -> Vec<u8> {
    Elf {
        soname: "libcusparse.so.12",
        needed: "libnvJitLink.so.12 libc.so.6",
        runpath: "$ORIGIN:$ORIGIN/../../nvjitlink/lib",
        imports: "__nvJitLinkComplete_12_4@libnvJitLink.so.12 malloc",
        exports: "cusparseCreate",
        executable_stack: true,
        rodata: RODATA,
        fatbin: &fatbins(),
        ..Elf::default()
    }
    .bytes()
}

fn dll(is_32_bit: bool) -> Vec<u8> {
    Pe {
        exports: "",
        is_32_bit,
        imports: "cublasLt64_12.dll KERNEL32.dll",
        version: [6, 14, 11, 1245],
        description: "NVIDIA CUDA BLAS Library, Version 12.4.5",
        rdata: RODATA,
    }
    .bytes()
}

#[test]
fn an_elf_file_gives_its_needs_and_search_paths() {
    let dynamic = elf::dynamic(Cursor::new(library())).unwrap();
    assert_eq!(dynamic.soname.as_deref(), Some("libcusparse.so.12"));
    assert_eq!(dynamic.needed, ["libnvJitLink.so.12", "libc.so.6"]);
    assert_eq!(dynamic.runpath, ["$ORIGIN", "$ORIGIN/../../nvjitlink/lib"]);
    assert!(dynamic.rpath.is_empty() && dynamic.executable_stack);
    let plain = elf::dynamic(Cursor::new(Elf::default().bytes())).unwrap();
    assert!(!plain.executable_stack);
}

#[test]
fn an_import_names_the_library_that_must_have_it() {
    let imports = elf::imports(Cursor::new(library()), |name| name != b"malloc").unwrap();
    let exports = elf::exports(Cursor::new(library()), |_| true).unwrap();
    assert_eq!(imports, ["__nvJitLinkComplete_12_4"]);
    assert_eq!(exports[0], "cusparseCreate");

    let from =
        |soname| elf::versioned_imports(Cursor::new(library()), |name| name == soname).unwrap();
    assert_eq!(
        from("libnvJitLink.so.12")[0].name,
        "__nvJitLinkComplete_12_4"
    );
    assert_eq!(from("libother.so"), []);
}

#[test]
fn a_search_path_of_any_length_is_read() {
    let rpath = ["/spack/opt/package/lib"; 400].join(":");
    let file = Elf {
        rpath: &rpath,
        ..Elf::default()
    }
    .bytes();
    assert_eq!(elf::dynamic(Cursor::new(file)).unwrap().rpath.len(), 400);
}

#[test]
fn a_dll_gives_its_bitness_imports_and_version() {
    for is_32_bit in [false, true] {
        let read = pe::read(Cursor::new(dll(is_32_bit))).unwrap();
        assert_eq!(read.is_32_bit, is_32_bit);
        assert_eq!(read.imports, ["cublasLt64_12.dll", "KERNEL32.dll"]);
        let version = read.version.unwrap();
        assert_eq!(version.numbers, [6, 14, 11, 1245]);
        assert_eq!(version.file_version.as_deref(), Some("6.14.11.1245"));
        assert!(version.description.unwrap().ends_with("Version 12.4.5"));
        assert_eq!(version.product_version, None);
    }
    assert_eq!(
        pe::read(Cursor::new(Pe::default().bytes())),
        Some(pe::Pe::default())
    );
}

#[test]
fn fatbins_give_their_commonest_set() {
    let code = fatbin::gpu_code(Cursor::new(library())).unwrap();
    assert_eq!(code.to_string(), LIST);
    assert_eq!(fatbin::gpu_code(Cursor::new(Elf::default().bytes())), None);
}

#[test]
fn the_arch_string_is_found_in_any_container_and_across_blocks() {
    for file in [library(), dll(false), RODATA.to_vec()] {
        assert_eq!(
            arch_string::find(Cursor::new(file)).unwrap().to_string(),
            LIST
        );
    }
    for before_the_edge in 0..RODATA.len() {
        let bytes = [&vec![b'x'; (256 << 10) - before_the_edge], RODATA].concat();
        assert_eq!(
            arch_string::scan(&*bytes).unwrap().unwrap().to_string(),
            LIST
        );
    }
}

#[test]
fn a_lone_architecture_counts_only_without_rivals() {
    let scan = |bytes: &[u8]| {
        arch_string::scan(bytes)
            .unwrap()
            .map(|code| code.to_string())
    };
    assert_eq!(scan(b"\0sm_86\0").as_deref(), Some("sm_86"));
    assert_eq!(scan(b"\0sm_86\0sm_90\0"), None);
}

#[test]
fn nvcc_flags_give_the_same_list() {
    let header = "#define NVCC_FLAGS_EXTRA \"-gencode;arch=compute_75,code=sm_75;-gencode;\
                  arch=compute_90a,code=sm_90a;-gencode;arch=compute_90,code=compute_90\"";
    assert_eq!(
        arch_string::from_nvcc_flags(header).unwrap().to_string(),
        LIST
    );
    assert_eq!(
        arch_string::from_nvcc_flags("#define NVCC_FLAGS_EXTRA \"\""),
        None
    );
}

#[test]
fn version_py_tells_the_backends_apart() {
    let cuda = |major, minor| Some(Variant::Cuda(CudaVersion::new(major, minor)));
    for (source, backend) in [
        ("cuda = '11.7'\nhip = None", cuda(11, 7)),
        (
            "__all__ = ['cuda']\ncuda: Optional[str] = \"13.2\" # built",
            cuda(13, 2),
        ),
        ("cuda = None\nhip = None\nxpu = ''", Some(Variant::Cpu)),
        ("cuda = None\nhip = '6.2.41133'", Some(Variant::Rocm)),
        (
            "cuda = None\nxpu: Optional[str] = '20250101'",
            Some(Variant::Xpu),
        ),
        (
            "if _check_cuda_version() > 0:\n    cuda = _check_cuda_version()",
            None,
        ),
    ] {
        assert_eq!(version_py::parse(source).backend, backend, "{source}");
    }
    let version = version_py::parse("__version__ = '2.5.1+cu124'\r\n").version;
    assert_eq!(version.unwrap().to_string(), "2.5.1+cu124");
}

#[test]
fn metadata_ends_at_the_description() {
    let read = metadata::parse(
        "Name: torch\nVersion: 2.5.1\nLicense: a\n        Version: 2\nRequires-Dist: filelock\n\n\
         Requires-Dist: prose",
    );
    assert_eq!(read.version.as_deref(), Some("2.5.1"));
    assert_eq!(read.requires, ["filelock"]);
}

struct Counting(Cursor<Vec<u8>>, usize);

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1 += count)
    }
}

impl Seek for Counting {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn the_bulk_of_a_file_is_never_read() {
    let bulk = vec![1; 4 << 20];
    let mut file = Counting(
        Cursor::new(
            Elf {
                rodata: RODATA,
                fatbin: &bulk,
                ..Elf::default()
            }
            .bytes(),
        ),
        0,
    );
    assert!(elf::dynamic(&mut file).is_some() && elf::exports(&mut file, |_| true).is_some());
    assert!(arch_string::find(&mut file).is_some());
    let mut dll = Counting(
        Cursor::new(
            Pe {
                imports: "a.dll",
                rdata: &bulk,
                ..Pe::default()
            }
            .bytes(),
        ),
        0,
    );
    assert_eq!(pe::read(&mut dll).unwrap().imports, ["a.dll"]);
    assert!(file.1 + dll.1 < 20_000, "{} and {}", file.1, dll.1);
}

#[test]
fn no_damage_makes_a_reader_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let text = b"__version__ = '2.5.1'\ncuda: str = '12.4'\nName: x\nNVCC_FLAGS_EXTRA code=sm_75";
    let originals = [library(), dll(false), dll(true), text.to_vec()];
    let mut still_read = 0;
    for round in 0..2000 {
        let mut bytes = originals[round % originals.len()].clone();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..bytes.len());
            let end = bytes.len().min(at + random.usize(1..9));
            bytes[at..end].fill([0xff, 0x7f, random.u8(..), 0][random.usize(..4)]);
        }
        if random.u8(..8) == 0 {
            bytes.truncate(random.usize(..bytes.len()));
        }
        let file = || Cursor::new(&bytes);
        still_read += usize::from(elf::dynamic(file()).is_some() || pe::read(file()).is_some());
        elf::imports(file(), |_| true);
        elf::exports(file(), |_| true);
        elf::versioned_imports(file(), |_| true);
        fatbin::gpu_code(file());
        arch_string::find(file());
        let text = lossy(&bytes);
        arch_string::from_nvcc_flags(&text);
        version_py::parse(&text);
        metadata::parse(&text);
    }
    assert!(
        still_read > 500,
        "the damage must get past the first checks"
    );
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn the_hash_table_of_the_real_libc_shows_what_it_defines() {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let libc = maps
        .split_whitespace()
        .find(|word| word.contains("/libc.so") || word.contains("/libc-"));
    let mut wanted = [&b"malloc"[..], b"cudaMalloc"].into();
    elf::strike_exported(std::fs::File::open(libc.unwrap()).unwrap(), &mut wanted).unwrap();
    assert_eq!(wanted, [&b"cudaMalloc"[..]].into());
}
