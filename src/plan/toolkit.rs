//! Which nvcc and which C++ compiler a plan compiles with.

use super::{Action, Effect, Location, Site, Step};
use crate::base::platform::{Arch, Os};
use crate::base::version::{CudaVersion, PythonVersion};
use crate::machine::snapshot::is_redacted;
use crate::machine::toolchain::{Compiler, CompilerKind};
use crate::machine::{Fact, Machine};
use crate::matrix::{Build, Channel, Matrix};

/// An nvcc that suits a build of torch, and the way to get it.
#[derive(Default)]
pub(super) struct Toolkit {
    pub cuda: Option<CudaVersion>,
    /// To install into the environment first.
    pub wheels: Vec<String>,
    pub actions: Vec<Action>,
    /// Variables whose values are folders or programs.
    pub paths: Vec<(&'static str, String)>,
    pub note: String,
    /// The user must supply it.
    pub is_assumed: bool,
}

/// Why nothing can be compiled here.
pub(crate) enum Hindrance {
    NoNvcc(CudaVersion),
    /// With the compiler that was found, if one was, and what would do.
    Compiler(Option<Compiler>, String),
}

pub(super) struct Choice<'a> {
    pub machine: &'a Machine,
    pub matrix: &'a Matrix,
    pub torch: &'a Build,
    pub site: &'a Site,
    pub python: PythonVersion,
    /// The first CUDA that knows the newest GPU.
    pub oldest: CudaVersion,
    pub own_nvcc: Option<&'a str>,
}

impl Choice<'_> {
    /// The system's where it fits; else NVIDIA's wheels; else conda-forge's, which brings a compiler too.
    /// The environment's own comes last, as it may lack headers.
    pub(super) fn toolkit(&self) -> Result<Toolkit, Hindrance> {
        let Some(cuda) = self.torch.cuda else {
            return Ok(Toolkit {
                note: "Compiling needs a C++ compiler.".into(),
                ..Toolkit::default()
            });
        };
        let has_compiler = self.accepts_compiler(cuda);
        let toolkit = self
            .of_system(cuda)
            .or_else(|| self.of_wheels(cuda).filter(|_| has_compiler));
        if toolkit.is_none() && !has_compiler && self.site.os == Os::Windows {
            let found = self.machine.toolchain.compiler.known().cloned();
            return Err(Hindrance::Compiler(found, self.wanted_compiler(cuda)));
        }
        let mut toolkit = toolkit
            .or_else(|| self.of_conda(cuda, has_compiler))
            .or_else(|| self.of_environment(cuda))
            .ok_or(Hindrance::NoNvcc(cuda))?;
        if matches!(self.machine.toolchain.compiler, Fact::Unknown { .. }) {
            let headers = if self.site.os == Os::Windows {
                ""
            } else {
                ", and Python's headers"
            };
            toolkit.note += &format!(" Compiling needs {}{headers}.", self.wanted_compiler(cuda));
        }
        Ok(toolkit)
    }

    /// A compiler that is not known is given the benefit of the doubt.
    fn accepts_compiler(&self, cuda: CudaVersion) -> bool {
        let compiler = &self.machine.toolchain.compiler;
        let oldest = self.matrix.compiling().oldest_gcc(&self.torch.version);
        let fits = |own: &Compiler| {
            let is_recent = own.kind != CompilerKind::Gcc || own.version.0.major >= oldest;
            is_recent
                && self
                    .matrix
                    .cuda_release(cuda)
                    .is_none_or(|release| release.accepts(own))
        };
        !compiler.is_absent() && compiler.known().is_none_or(fits)
    }

    fn wanted_compiler(&self, cuda: CudaVersion) -> String {
        let release = self.matrix.cuda_release(cuda);
        if self.site.os == Os::Windows {
            let years = release.and_then(|release| release.visual_studio.as_ref());
            let years: String = years
                .iter()
                .map(|years| format!(" {}", years.replace('-', " to ")))
                .collect();
            let tools = release.and_then(|release| release.msvc_tools());
            let tools: String = tools
                .iter()
                .map(|(first, last)| format!(" (MSVC 14.{first} to 14.{last})"))
                .collect();
            return format!("the C++ build tools of Visual Studio{years}{tools}");
        }
        match (
            self.matrix.compiling().oldest_gcc(&self.torch.version),
            release.and_then(|release| release.max_gcc),
        ) {
            (0, Some(newest)) => format!("g++ {newest} or older"),
            (oldest, Some(newest)) => format!("g++ {oldest} to {newest}"),
            (oldest, None) => format!("g++ {oldest} or later"),
        }
    }

    /// torch only warns of another minor version.
    fn of_system(&self, cuda: CudaVersion) -> Option<Toolkit> {
        let chain = &self.machine.toolchain;
        let all = chain.toolkit.known().into_iter().chain(&chain.others);
        let usable = all
            .filter(|one| one.has_nvcc && !is_redacted(&one.path))
            .filter_map(|one| Some((one.version?, one)));
        let fitting = usable.filter(|(own, _)| {
            own.major == cuda.major && *own >= self.oldest.min(cuda) && self.accepts_compiler(*own)
        });
        let (own, found) = fitting.min_by_key(|(own, _)| own.minor.abs_diff(cuda.minor))?;
        Some(Toolkit {
            cuda: Some(own),
            paths: vec![("CUDA_HOME", found.path.clone())],
            note: format!(
                "This compiles with the CUDA {own} toolkit in {}.",
                found.path
            ),
            ..Toolkit::default()
        })
    }

    fn of_wheels(&self, cuda: CudaVersion) -> Option<Toolkit> {
        let wheels = self
            .matrix
            .compiling()
            .wheels
            .for_cuda(cuda, self.site.os)
            .filter(|_| self.torch.channel == Channel::Wheel)?;
        let home = self
            .site
            .join(&self.site_packages()?, &format!("nvidia/cu{}", cuda.major));
        // The wheels lack the names without a version, which the linker looks for.
        let script = r#"cd "$0" && for f in lib*.so.*; do ln -sf "$f" "${f%%.so.*}.so"; done"#;
        let link =
            Step::new(["sh", "-c", script, &format!("{home}/lib")]).with_effect(Effect::Complete);
        Some(Toolkit {
            cuda: Some(cuda),
            wheels,
            actions: Vec::from_iter(
                (self.site.os != Os::Windows).then(|| Action::Run(Box::new(link))),
            ),
            paths: vec![("CUDA_HOME", home)],
            note: format!("This compiles with nvcc {cuda} from NVIDIA's wheels."),
            is_assumed: false,
        })
    }

    /// One that torch finds by itself: the project's, or that of a machine whose toolkits are unknown.
    fn of_environment(&self, cuda: CudaVersion) -> Option<Toolkit> {
        let is_unknown = matches!(self.machine.toolchain.toolkit, Fact::Unknown { .. });
        let note = match self.own_nvcc {
            Some(package) => format!("This compiles with the nvcc of the project's {package}."),
            None if is_unknown => format!(
                "Install the CUDA {cuda} toolkit first, and set CUDA_HOME to it. No package of its nvcc installs without root."
            ),
            None => return None,
        };
        Some(Toolkit {
            cuda: Some(cuda),
            note,
            is_assumed: self.own_nvcc.is_none(),
            ..Toolkit::default()
        })
    }

    fn site_packages(&self) -> Option<String> {
        let known = self
            .machine
            .python
            .known()
            .and_then(|env| env.site_folders.first()?.to_str());
        match (&self.site.location, known) {
            (Location::Existing { .. }, Some(folder)) => Some(folder.to_owned()),
            _ => Some(self.site.packages_under(self.site.prefix()?, self.python)),
        }
    }

    /// In a folder of its own, so that the environment's packages stay as they are.
    fn of_conda(&self, cuda: CudaVersion, has_compiler: bool) -> Option<Toolkit> {
        let specs = self.matrix.compiling().conda.for_cuda(cuda, self.site.os)?;
        let means = self.machine.host.means.as_ref();
        let is_there = |name: &&str| means.is_some_and(|means| means.has(name));
        let found = ["micromamba", "mamba", "conda"].into_iter().find(is_there);
        let folder = self.site.join(".", &format!(".cuda-{cuda}"));
        let create = [
            found.unwrap_or("conda"),
            "create",
            "--yes",
            "--prefix",
            &folder,
            "--override-channels",
            "-c",
            "conda-forge",
        ];
        let create = Step::new(create.into_iter().chain(specs.iter().map(String::as_str)))
            .with_effect(Effect::Complete);
        let arch = self.torch.platform.arch;
        let target = format!(
            "{folder}/targets/{}-linux",
            if arch == Arch::Aarch64 {
                "sbsa"
            } else {
                "x86_64"
            }
        );
        let mut paths = match self.site.os {
            Os::Windows => vec![("CUDA_HOME", self.site.join(&folder, "Library"))],
            _ => vec![
                ("CUDA_HOME", folder.clone()),
                ("CPATH", format!("{target}/include")),
                ("LIBRARY_PATH", format!("{target}/lib")),
            ],
        };
        let compiler = |name: &str| format!("{folder}/bin/{arch}-conda-linux-gnu-{name}");
        paths.extend(
            [("CC", compiler("gcc")), ("CXX", compiler("g++"))]
                .into_iter()
                .filter(|_| !has_compiler),
        );
        let with = if has_compiler { "" } else { " and its gcc" };
        let lacking = if found.is_some() {
            ""
        } else {
            " mamba or micromamba can stand in for conda."
        };
        Some(Toolkit {
            cuda: Some(cuda),
            actions: vec![Action::Run(Box::new(create))],
            paths,
            note: format!(
                "This compiles with nvcc {cuda}{with} from conda-forge, in the folder .cuda-{cuda}.{lacking}"
            ),
            ..Toolkit::default()
        })
    }
}
