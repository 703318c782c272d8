//! GPUs that come on one board with an Arm processor, and the JetPack of Jetsons: jetson.yaml.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::Deserialize;

use super::table::{compiled, rows};
use super::{Build, Channel, CudaMatch, Details, Family, Matrix, PlatformName, Source, TORCH, Tie};
use crate::base::error::{Error, Result};
use crate::base::platform::{Arch, Os};
use crate::base::variant::Variant;
use crate::base::version::{
    Capability, CudaVersion, DriverVersion, GlibcVersion, LibraryVersion, PackageVersion,
    PythonVersion, Pythons, exactly,
};
use crate::machine::{Fact, Machine};

/// The releases of JetPack that share a CUDA.
#[derive(Debug, Deserialize)]
pub(crate) struct JetPack {
    name: String,
    from: LibraryVersion,
    /// The first release of Jetson Linux in it.
    pub l4t: LibraryVersion,
    driver: Option<DriverVersion>,
    pub cuda: CudaVersion,
    pub python: PythonVersion,
    pub glibc: GlibcVersion,
    /// Newest first.
    pub boards: Vec<Capability>,
    #[serde(default)]
    usual_for: Vec<Capability>,
    /// None where PyTorch's own wheels serve.
    pub wheels: Option<JetPackWheels>,
    #[serde(skip)]
    builds: OnceLock<Vec<Build>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct JetPackWheels {
    /// Where a person reads about them.
    pub page: String,
    pub index: Option<String>,
    /// The address of torch's wheel, where there is no index.
    pub file: Option<String>,
    pub packages: BTreeMap<String, PackageVersion>,
}

static JETPACKS: LazyLock<Vec<JetPack>> = LazyLock::new(|| rows(compiled!("jetson")));

impl Matrix {
    /// The JetPack that a user names, such as `6.2`. A bare major is its last release.
    pub(crate) fn jetpack_named(&self, text: &str) -> Result<&'static JetPack> {
        let major = text.trim().parse::<u64>();
        let version = major.map_or_else(
            |_| text.parse().ok(),
            |major| Some(LibraryVersion::new(major, u64::MAX, 0)),
        );
        let holds = |row: &&JetPack| {
            let version = version.as_ref();
            version.is_some_and(|it| row.from.0.major == it.0.major && row.from <= *it)
        };
        JETPACKS.iter().rfind(holds).ok_or_else(|| {
            Error::new(format!("`{text}` is not a JetPack that envcheck knows")).with_hint(
                "write a version from 4.4 on, such as 6.2; `apt show nvidia-jetpack` prints it",
            )
        })
    }

    /// The compute capabilities of the machine's Jetson GPUs.
    fn jetson_gpus(&self, machine: &Machine) -> Vec<Capability> {
        let capabilities = machine.all_gpus().iter().filter_map(|gpu| {
            let capability = gpu
                .capability
                .or_else(|| Some(self.model_of(gpu)?.capability));
            self.architecture(capability?)
        });
        let jetsons = capabilities.filter(|known| known.jetson);
        jetsons.map(|known| known.capability).collect()
    }

    pub(crate) fn is_jetson(&self, machine: &Machine) -> bool {
        machine.host.jetson || !self.jetson_gpus(machine).is_empty()
    }

    /// The machine's JetPack, by its Jetson Linux, else its driver, else its driver's CUDA.
    pub(crate) fn jetpack_of(&self, machine: &Machine) -> Option<&'static JetPack> {
        if let Some(l4t) = &machine.host.l4t {
            return JETPACKS.iter().rfind(|row| row.l4t <= *l4t);
        }
        self.is_jetson(machine).then_some(())?;
        let by_driver = machine.driver.version().and_then(|version| {
            let is_reached = |first: &DriverVersion| version.reaches(first);
            let mut rows = JETPACKS.iter();
            rows.rfind(|row| row.driver.as_ref().is_some_and(is_reached))
        });
        by_driver.or_else(|| {
            let cuda = machine.driver.cuda.get()?;
            JETPACKS.iter().rfind(|row| row.cuda <= cuda)
        })
    }

    /// As [`Self::jetpack_of`], or else the likeliest for the board: the one with its Python.
    pub(crate) fn likely_jetpack(&self, machine: &Machine) -> Option<&'static JetPack> {
        self.jetpack_of(machine).or_else(|| {
            let board = *self.jetson_gpus(machine).first()?;
            let python = machine.python.known().and_then(|env| env.version);
            let rows = JETPACKS.iter().filter(|row| row.boards.contains(&board));
            rows.max_by_key(|row| {
                let has_python = python.map(PythonVersion::series) == Some(row.python);
                (has_python, row.usual_for.contains(&board))
            })
        })
    }

    /// Adds what the board implies to a machine from flags or a log. Known facts stay.
    pub(crate) fn complete_from_board(&self, machine: &mut Machine) {
        fn fill<T>(fact: &mut Fact<T>, value: T) {
            if matches!(fact, Fact::Unknown { .. }) {
                *fact = Fact::found(value, "the kind of board");
            }
        }
        machine.host.jetson = self.is_jetson(machine);
        let mut models = machine.all_gpus().iter().map(|gpu| self.model_of(gpu));
        if machine.host.jetson || models.any(|model| model.is_some_and(|model| model.arm)) {
            fill(&mut machine.host.arch, Arch::Aarch64);
            fill(&mut machine.host.os, Os::Linux);
        }
        if let Some(jetpack) = self.jetpack_of(machine) {
            fill(&mut machine.driver.cuda, jetpack.cuda);
            fill(&mut machine.host.glibc, jetpack.glibc);
        }
    }
}

impl fmt::Display for JetPack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JetPack {}", self.name)
    }
}

impl JetPack {
    /// Its own builds of a package. None where the usual ones are the candidates.
    pub(crate) fn builds_of(&self, family: &Family) -> Option<&[Build]> {
        let wheels = self.wheels.as_ref().filter(|_| family.is_torch_family())?;
        let build = |(name, version)| self.build(name, version, wheels);
        let all = self
            .builds
            .get_or_init(|| wheels.packages.iter().filter_map(build).collect());
        let own = all.iter().find(|build| build.package == family.name);
        Some(own.map_or(&[], std::slice::from_ref))
    }

    fn build(
        &self,
        name: &String,
        version: &PackageVersion,
        wheels: &JetPackWheels,
    ) -> Option<Build> {
        wheels.index.as_ref().or(wheels.file.as_ref())?;
        let torch = wheels.packages.get(TORCH)?.clone().without_local();
        let (variant, platform) = (Variant::Cuda(self.cuda), PlatformName::LinuxArm.platform());
        let code: Vec<String> = self.boards.iter().map(|board| board.sm()).collect();
        let details = Details {
            source: wheels.file.clone().map_or(Source::Pytorch, Source::File),
            index: wheels.index.clone(),
            // They were built against the system's NumPy 1.
            adds: ["numpy<2"].into_iter().collect(),
            ..Details::default()
        };
        Some(Build {
            pythons: Pythons::only(self.python),
            bare_on_index: true,
            code: code.join(" ").parse().ok(),
            tie: (name != TORCH).then(|| Tie {
                accepts: exactly(&torch),
                cuda: CudaMatch::Minor,
                cxx11: None,
                built_with: Some(torch),
            }),
            known_to_exist: true,
            details: Arc::new(details),
            ..Build::blank(name, version, variant, Channel::Wheel, platform)
        })
    }
}

impl PartialEq for JetPack {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for JetPack {}

impl std::hash::Hash for JetPack {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Description;

    #[test]
    fn a_jetpack_is_told_from_whatever_is_known() {
        let matrix = Matrix::embedded();
        let orin = || Description::new().gpu("Jetson AGX Orin");
        for (described, cuda, is_sure) in [
            (orin().driver("540.4.0"), "12.6", true),
            (orin().driver("540.3.0"), "12.2", true),
            (orin().cuda("11.4"), "11.4", true),
            (orin().jetpack("6"), "12.6", true),
            (orin().jetpack("7.2.1"), "13.2", true),
            (orin(), "12.6", false),
            (orin().python("3.8"), "11.4", false),
            (Description::new().gpu("Jetson Nano"), "10.2", false),
        ] {
            let machine = described.machine(&matrix).unwrap();
            let likely = matrix.likely_jetpack(&machine).unwrap();
            assert_eq!(likely.cuda.to_string(), cuda, "{described:?}");
            assert_eq!(matrix.jetpack_of(&machine).is_some(), is_sure);
            assert_eq!(machine.host.arch.get(), Some(Arch::Aarch64));
        }
        let desktop = Description::new().gpu("RTX 3060").driver("580");
        let desktop = desktop.machine(&matrix).unwrap();
        assert!(matrix.likely_jetpack(&desktop).is_none());
    }

    #[test]
    fn a_board_cannot_have_every_jetpack() {
        let matrix = Matrix::embedded();
        for (gpu, jetpack) in [("Jetson Nano", "6.2"), ("RTX 3060", "6.2"), ("Orin", "3")] {
            let described = Description::new().gpu(gpu).jetpack(jetpack);
            assert!(described.machine(&matrix).is_err(), "{gpu} {jetpack}");
        }
    }
}
