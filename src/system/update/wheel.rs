//! What a wheel is, from the few members that say so.

use std::io::{self, Read, Seek};

use zip::ZipArchive;

use super::http::Client;
use super::listing::WheelFile;
use super::remote_file::RemoteFile;
use crate::base::error::{Error, Result};
use crate::base::marker::Setting;
use crate::base::platform::{Arch, Os, Platform};
use crate::base::requirement::Requirement;
use crate::base::variant::Variant;
use crate::base::version::{
    GpuCode, LibraryVersion, PackageVersion, PythonVersion, VersionSpecifiers,
};
use crate::binary::{arch_string, metadata, version_py};
use crate::machine::loading::pinned_cudnn;
use crate::matrix::TORCH;

const LARGEST_TEXT: u64 = 1 << 20;
const LARGEST_LIBRARY: u64 = 256 << 20;
/// The library that holds torch's list of GPU architectures, on Linux and on Windows.
const LIBRARIES: [&str; 2] = ["torch/lib/libtorch_python.so", "torch/lib/torch_python.dll"];
/// It has the same list as compiler flags.
const HEADER: &str = "torch/include/ATen/cuda/CUDAConfig.h";

#[derive(Debug)]
pub(super) struct Contents {
    /// `None` where a companion does not say.
    pub variant: Option<Variant>,
    /// For a CUDA build of torch.
    pub code: Option<GpuCode>,
    pub requires_python: Option<VersionSpecifiers>,
    requirements: Vec<Requirement>,
}

impl Contents {
    pub(super) fn fetch(client: &Client, wheel: &WheelFile) -> Result<Self> {
        let mut file = RemoteFile::open(client, &wheel.url)?;
        let contents = Self::read(&mut file, &wheel.package, &wheel.version);
        file.failure.map_or(contents, Err)
    }

    fn read(file: impl Read + Seek, package: &str, version: &PackageVersion) -> Result<Self> {
        let mut archive = ZipArchive::new(file)
            .map_err(|cause| Error::new(format!("it is not a wheel ({cause})")))?;
        let is_metadata = |name: &str| {
            name.split_once('/')
                .is_some_and(|(folder, file)| folder.ends_with(".dist-info") && file == "METADATA")
        };
        let name = archive
            .file_names()
            .flatten()
            .find(|name| is_metadata(name))
            .map(String::from);
        let name = name.ok_or_else(|| Error::new("it has no METADATA"))?;
        let metadata = metadata::parse(&text(&mut archive, &name)?);
        let stated = metadata
            .version
            .as_ref()
            .and_then(|version| version.parse::<PackageVersion>().ok())
            .filter(|stated| stated.clone().without_local() == *version)
            .ok_or_else(|| Error::new("its METADATA names another version than its file name"))?;

        let own = version_py::parse(&text(&mut archive, &format!("{package}/version.py"))?);
        let by_suffix = || own.version.iter().chain([&stated]).find_map(suffix_variant);
        let variant = own.backend.filter(|_| package == TORCH).or_else(by_suffix);
        let code = match variant {
            _ if package != TORCH => None,
            Some(Variant::Cpu) => None,
            Some(Variant::Cuda(_)) => Some(gpu_code(&mut archive)?),
            _ => return Err(Error::new("it is neither a CUDA nor a CPU build")),
        };
        Ok(Self {
            variant,
            code,
            requires_python: metadata
                .requires_python
                .and_then(|range| range.parse().ok()),
            requirements: metadata
                .requires
                .iter()
                .filter_map(|line| line.parse().ok())
                .collect(),
        })
    }

    /// NVIDIA's packages and Triton, without extras and markers.
    pub(super) fn gpu_requirements(&self, on_linux: bool) -> Vec<String> {
        let is_for_gpu = |name: &str| {
            ["nvidia-", "cuda-", "triton"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        let wanted = self
            .requirements
            .iter()
            .filter(|each| is_for_gpu(&each.name) && applies(each, on_linux));
        let mut requirements: Vec<String> = wanted
            .map(|each| format!("{}{}", each.name, each.versions))
            .collect();
        requirements.sort();
        requirements.dedup();
        requirements
    }

    /// A Windows wheel names the Linux wheel's pin, which is the best there is to go by.
    pub(super) fn cudnn(&self) -> Option<LibraryVersion> {
        pinned_cudnn(&self.requirements)
    }

    /// The releases of torch that a companion requires, whatever their variant.
    pub(super) fn accepted_torch(&self) -> Option<VersionSpecifiers> {
        let is_torch = |each: &&Requirement| each.name == TORCH && applies(each, true);
        let torch = self.requirements.iter().find(is_torch)?;
        Some(torch.spec().versions).filter(|clauses| !clauses.is_empty())
    }
}

/// Without any extra, on either processor.
fn applies(requirement: &Requirement, on_linux: bool) -> bool {
    let os = if on_linux { Os::Linux } else { Os::Windows };
    [Arch::X86_64, Arch::Aarch64].into_iter().any(|arch| {
        requirement.applies(&Setting {
            platform: Platform { os, arch },
            python: PythonVersion::new(3, 12),
            groups: &[],
        })
    })
}

fn suffix_variant(version: &PackageVersion) -> Option<Variant> {
    Variant::from_label(&version.local().first()?.to_string())
}

fn unreadable(what: &str, cause: io::Error) -> Error {
    Error::new(format!("cannot read its {what} ({cause})"))
}

/// Empty where there is no such member.
fn text(archive: &mut ZipArchive<impl Read + Seek>, name: &str) -> Result<String> {
    let mut bytes = Vec::new();
    if let Some(index) = archive.index_for_name(name) {
        let read = |member: &mut dyn Read| member.read_to_end(&mut bytes);
        read_member(archive, index, LARGEST_TEXT + 1, read).map_err(|it| unreadable(name, it))?;
    }
    Ok(crate::base::text::decode(&bytes))
}

fn gpu_code(archive: &mut ZipArchive<impl Read + Seek>) -> Result<GpuCode> {
    // The file's end ends a string too.
    let scan = |library: &mut dyn Read| arch_string::scan(library.chain(&[0][..]));
    if let Some(index) = LIBRARIES.iter().find_map(|it| archive.index_for_name(it))
        && let Some(code) = read_member(archive, index, LARGEST_LIBRARY, scan)
            .map_err(|cause| unreadable("library", cause))?
    {
        return Ok(code);
    }
    arch_string::from_nvcc_flags(&text(archive, HEADER)?)
        .ok_or_else(|| Error::new("it does not say which GPUs it has code for"))
}

/// Refuses a member of `limit` bytes or more.
fn read_member<T>(
    archive: &mut ZipArchive<impl Read + Seek>,
    index: usize,
    limit: u64,
    read: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let mut member = archive.by_index(index)?.take(limit);
    let found = read(&mut member)?;
    // The checksum is compared only at the member's end.
    io::copy(&mut member, &mut io::sink())?;
    match member.limit() {
        0 => Err(io::Error::other("it is too large")),
        _ => Ok(found),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    const METADATA: &str = "Name: torch\nVersion: 2.90.0+cu139\nRequires-Python: >=3.12\n\
        Requires-Dist: filelock\n\
        Requires-Dist: cuda-toolkit[cublas,cudart]==13.9.0; platform_system == \"Linux\"\n\
        Requires-Dist: nvidia_cudnn_cu13 (==9.40.0.1) ; sys_platform == 'linux'\n\
        Requires-Dist: triton>=4; extra == 'compile'\n\
        Requires-Dist: torch (==2.90.0+cu139)\n";

    fn wheel(metadata: &str, library: &[u8]) -> Vec<u8> {
        archive(&[
            (
                "torch/version.py",
                b"__version__ = '2.90.0+cu139'\ncuda: Optional[str] = '13.9'\n".as_slice(),
            ),
            (LIBRARIES[0], library),
            ("torch-2.90.0+cu139.dist-info/METADATA", metadata.as_bytes()),
        ])
    }

    fn archive(members: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in members {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn read(bytes: &[u8]) -> Result<Contents> {
        Contents::read(Cursor::new(bytes), "torch", &"2.90.0".parse().unwrap())
    }

    #[test]
    fn reads_the_variant_the_gpus_and_the_pins() {
        let contents = read(&wheel(METADATA, b"\0sm_90 compute_120\0")).unwrap();
        assert_eq!(contents.variant, Variant::from_label("cu139"));
        assert_eq!(
            contents.code.as_ref().unwrap().to_string(),
            "sm_90 compute_120"
        );
        assert_eq!(
            contents.gpu_requirements(true),
            ["cuda-toolkit==13.9.0", "nvidia-cudnn-cu13==9.40.0.1"]
        );
        assert_eq!(contents.gpu_requirements(false), [""; 0]);
        assert_eq!(contents.cudnn(), Some(LibraryVersion::new(9, 40, 0)));
        assert_eq!(contents.accepted_torch().unwrap().to_string(), "==2.90.0");
    }

    #[test]
    fn what_one_member_does_not_say_is_taken_from_another() {
        let metadata = ("torch-2.90.0.dist-info/METADATA", METADATA.as_bytes());
        let flags = b"#define NVCC_FLAGS_EXTRA \"-gencode;arch=compute_90,code=sm_90\"";
        for member in [(LIBRARIES[1], b"sm_90".as_slice()), (HEADER, flags)] {
            let contents = read(&archive(&[metadata, member])).unwrap();
            assert_eq!(contents.variant, Variant::from_label("cu139"));
            assert_eq!(contents.code.unwrap().to_string(), "sm_90");
        }
        let rocm = ("torch/version.py", b"hip = '7.2'".as_slice());
        let refusal = read(&archive(&[metadata, rocm])).unwrap_err();
        assert!(refusal.to_string().contains("neither"));
    }

    #[test]
    fn a_wheel_that_is_vague_mislabelled_or_swollen_is_refused() {
        let refusal = |metadata: &str, library: &[u8]| {
            read(&wheel(metadata, library)).unwrap_err().to_string()
        };
        assert!(refusal(METADATA, b"no list").contains("which GPUs"));
        assert!(
            refusal(&METADATA.replace("Version: 2.90", "Version: 2.91"), b"")
                .contains("another version")
        );
        assert!(refusal(&(METADATA.to_owned() + &" ".repeat(1 << 20)), b"").contains("too large"));
    }

    #[test]
    fn damage_causes_no_panic_and_no_wrong_answer() {
        let sound = wheel(METADATA, b"\0sm_80 sm_90\0");
        let expected = format!("{:?}", read(&sound).unwrap());
        let mut random = fastrand::Rng::with_seed(427);
        let mut refused = 0;
        for _ in 0..2000 {
            let mut bytes = sound.clone();
            for _ in 0..random.usize(1..5) {
                let (at, any) = (random.usize(..bytes.len() - 4), random.u8(..));
                bytes[at..at + random.usize(1..=4)].fill(random.choice([0, 0xff, any]).unwrap());
            }
            if random.u8(..8) == 0 {
                bytes.truncate(random.usize(..bytes.len()));
            }
            match read(&bytes) {
                Ok(contents) => assert_eq!(format!("{contents:?}"), expected),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 1000);
    }
}
