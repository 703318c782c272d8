//! Whether two builds can share an environment.

use std::fmt;

use crate::base::name::shares_files;
use crate::base::spec::Spec;
use crate::base::version::{compact, overlap};
use crate::matrix::{Build, CudaMatch, Tie};

/// Why `needy` cannot live beside `other`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Conflict<'a> {
    pub needy: &'a Build,
    pub other: &'a Build,
    pub about: About<'a>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum About<'a> {
    /// `other` is a release of torch that it does not accept.
    TorchRelease(&'a Tie),
    TorchCuda(&'a Tie),
    TorchAbi,
    /// No release of torch suits both.
    SharedTorch(&'a Tie, &'a Tie),
    /// It requires another version of `other`.
    Version(&'a Spec),
    /// They require different versions of a third package.
    SharedPackage(&'a Spec, &'a Spec),
    /// They require two packages that write the same files.
    SharedFiles(&'a Spec, &'a Spec),
    /// Each brings a cuDNN of the same file name, for another CUDA.
    Cudnn,
}

pub(crate) fn conflict<'a>(a: &'a Build, b: &'a Build) -> Option<Conflict<'a>> {
    let one_way = |needy, other| {
        Some(Conflict {
            needy,
            other,
            about: unmet_by(needy, other)?,
        })
    };
    let mutual = || {
        Some(Conflict {
            needy: a,
            other: b,
            about: mutual(a, b)?,
        })
    };
    one_way(a, b).or_else(|| one_way(b, a)).or_else(mutual)
}

fn unmet_by<'a>(needy: &'a Build, other: &Build) -> Option<About<'a>> {
    match &needy.tie {
        _ if needy.is_torch() => None,
        Some(tie) if other.is_torch() => {
            if !tie.accepts(&other.version) {
                Some(About::TorchRelease(tie))
            } else if !tie.cuda.allows(needy.cuda, other.cuda) {
                Some(About::TorchCuda(tie))
            } else {
                tie.cxx11
                    .filter(|abi| *abi != other.has_cxx11_abi())
                    .map(|_| About::TorchAbi)
            }
        }
        _ => {
            let is_unmet = |spec: &&Spec| {
                spec.name == other.package && !spec.versions.contains(&other.version)
            };
            needy.all_requirements().find(is_unmet).map(About::Version)
        }
    }
}

fn mutual<'a>(a: &'a Build, b: &'a Build) -> Option<About<'a>> {
    if let Some((own, theirs)) = a.tie.as_ref().zip(b.tie.as_ref())
        && !overlap(&own.accepts, &theirs.accepts)
    {
        return Some(About::SharedTorch(own, theirs));
    }
    let has_none = |build: &Build| build.requires.is_empty() && build.details.adds.is_empty();
    let pair = |test: fn(&Spec, &Spec) -> bool| {
        let is_unneeded = has_none(a) || has_none(b);
        let own = Some(a).filter(|_| !is_unneeded)?.all_requirements();
        // cuDNN comes first, as the one that people know.
        let mut own = own
            .clone()
            .filter(|spec| spec.name.contains("cudnn"))
            .chain(own);
        own.find_map(|own| Some((own, b.all_requirements().find(|theirs| test(own, theirs))?)))
    };
    if let Some((own, theirs)) = pair(|a, b| a.name == b.name && !overlap(&a.versions, &b.versions))
    {
        return Some(About::SharedPackage(own, theirs));
    }
    if let Some((own, theirs)) = pair(|a, b| shares_files(&a.name, &b.name)) {
        return Some(About::SharedFiles(own, theirs));
    }
    let has_namesakes = a.brings_libraries()
        && b.brings_libraries()
        && a.cudnn.is_some()
        && cudnn_major(a) == cudnn_major(b);
    (has_namesakes && cuda_major(a) != cuda_major(b)).then_some(About::Cudnn)
}

/// Whether both use CUDA, but not the same major versions of it and of cuDNN.
pub(crate) fn differ_in_cuda(a: &Build, b: &Build) -> bool {
    let differ = |a: Option<u64>, b: Option<u64>| a.zip(b).is_some_and(|(a, b)| a != b);
    differ(cuda_major(a), cuda_major(b)) || differ(cudnn_major(a), cudnn_major(b))
}

fn cuda_major(build: &Build) -> Option<u64> {
    build.cuda.map(|cuda| cuda.major.into())
}

fn cudnn_major(build: &Build) -> Option<u64> {
    build.cudnn.as_ref().map(|cudnn| cudnn.0.major)
}

/// A sentence without its full stop.
impl fmt::Display for Conflict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            needy,
            other,
            about,
        } = *self;
        let torch = |tie: &Tie| format!("torch{}", compact(&tie.accepts));
        let major = |build| cuda_major(build).unwrap_or_default();
        match about {
            About::TorchRelease(tie) => write!(f, "{needy} needs {}", torch(tie)),
            About::TorchCuda(tie) => match (needy.cuda, tie.cuda) {
                (None, _) => write!(f, "{needy} is built without CUDA"),
                (Some(cuda), CudaMatch::Minor) => {
                    write!(f, "{needy} needs a torch for CUDA {cuda}")
                }
                (Some(cuda), _) => write!(f, "{needy} needs a torch for CUDA {}", cuda.major),
            },
            About::TorchAbi => write!(f, "{needy} is built for another C++ ABI than {other}"),
            About::SharedTorch(own, theirs) => write!(
                f,
                "{needy} needs {}, and {other} needs {}",
                torch(own),
                torch(theirs)
            ),
            About::Version(spec) => write!(f, "{needy} needs {spec}"),
            About::SharedPackage(own, theirs) => {
                write!(f, "{needy} needs {own}, and {other} needs {theirs}")
            }
            About::SharedFiles(own, theirs) => write!(
                f,
                "{needy} needs {}, and {other} needs {}, which writes the same files",
                own.name, theirs.name
            ),
            About::Cudnn => write!(
                f,
                "{needy} brings cuDNN for CUDA {}, and {other} for CUDA {}, but a program can load only one",
                major(needy),
                major(other)
            ),
        }
    }
}
