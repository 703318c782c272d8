//! What is known around a failure, as the names that the catalog's conditions use: the signatures
//! that the log shows, and what follows from the machine.

use std::collections::BTreeSet;

use super::catalog::{Field, Signature};
use super::logged_machine::{code, models, parsed};
use super::scan::Sighting;
use super::statements::Statements;
use super::values::Values;
use crate::base::id;
use crate::base::platform::Os;
use crate::base::version::{Capability, CudaVersion, PackageVersion};
use crate::compat::{TargetDriver, TargetGpu, driver_fit};
use crate::machine::{Gpu, Machine, Maker};
use crate::matrix::{Channel, HazardSubject, Matrix};

pub(super) struct Circumstances {
    names: BTreeSet<&'static str>,
    pub os: Option<Os>,
}

impl Circumstances {
    pub(super) fn new(
        sightings: &[Sighting],
        log: &Statements,
        machine: &Machine,
        matrix: &Matrix,
    ) -> Self {
        let seen = sightings.iter().map(|one| one.signature.name.as_str());
        let holding = |(name, holds): (&'static str, bool)| holds.then_some(name);
        let derived = of_machine(log, machine, matrix).into_iter();
        let names = seen.chain(derived.filter_map(holding)).collect();
        let os = machine.host.os.get();
        let mut known = Self { names, os };
        let platform = known.of_platform(machine, matrix);
        known.names.extend(platform.into_iter().filter_map(holding));
        known
    }

    /// The maker of the GPU, if that is not NVIDIA. A log that also names NVIDIA's is about that.
    pub(super) fn other_maker(&self, machine: &Machine, matrix: &Matrix) -> Option<Maker> {
        let signs = [
            ("amd-gpu-named", Maker::Amd),
            ("intel-gpu-named", Maker::Intel),
            ("apple-gpu-named", Maker::Apple),
            ("other-system", Maker::Apple),
        ];
        let has_nvidia = self.has("driver-known") || self.has("gpu-identified");
        let named = |(sign, maker)| (!has_nvidia && self.has(sign)).then_some(maker);
        let own = matrix.other_maker(machine);
        own.or_else(|| signs.into_iter().find_map(named))
    }

    pub(super) fn of_platform(
        &self,
        machine: &Machine,
        matrix: &Matrix,
    ) -> [(&'static str, bool); 5] {
        let maker = self.other_maker(machine, matrix);
        [
            ("amd-gpu", maker == Some(Maker::Amd)),
            ("intel-gpu", maker == Some(Maker::Intel)),
            ("apple-gpu", maker == Some(Maker::Apple)),
            ("other-makers-gpu", maker.is_some()),
            ("jetson", matrix.is_jetson(machine)),
        ]
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether a signature's `needs` and `absent` let it count.
    pub(super) fn admit(&self, signature: &Signature) -> bool {
        self.allow(&signature.needs, &signature.absent, &Values::default())
    }

    /// A value that the message gives counts as a circumstance too.
    pub(super) fn allow(&self, needs: &[String], absent: &[String], values: &Values) -> bool {
        let holds = |name: &String| self.has(name) || values.get(name).is_some();
        needs.iter().all(holds) && !absent.iter().any(holds)
    }

    pub(super) fn has_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.has(name))
    }
}

/// Each name, and whether it holds. None holds where its facts are unknown.
pub(super) fn of_machine(
    log: &Statements,
    machine: &Machine,
    matrix: &Matrix,
) -> Vec<(&'static str, bool)> {
    let os = machine.host.os.get();
    let gpus = machine.target_gpus();
    let identified = TargetGpu::all_of(machine, matrix);
    let capabilities: Vec<Capability> = identified.iter().map(|gpu| gpu.capability).collect();
    let all = |holds: &dyn Fn(Capability) -> bool| {
        !capabilities.is_empty() && capabilities.iter().copied().all(holds)
    };
    // The oldest architecture that the newest CUDA still compiles for.
    let mut known = matrix.architectures().iter();
    let oldest_current = known.find_map(|one| one.last_cuda.is_none().then_some(one.capability));

    let torch = machine.package("torch");
    // A log may give torch's CUDA and not its version.
    let stated_cuda = log.get(Field::TorchCuda).filter(|_| torch.is_none());
    let stated_cuda = stated_cuda.map(parsed::<CudaVersion>);
    let torch_cuda = torch.map_or(stated_cuda.flatten(), |torch| torch.cuda.get());
    let release = torch_cuda.and_then(|cuda| matrix.cuda_release(cuda));
    let driver = TargetDriver::of(machine, matrix);
    let fit = || driver_fit(torch_cuda?, driver.as_ref()?, matrix);

    let built_for = built_for(log, machine);
    let (lowest, highest) = (built_for.iter().min(), built_for.iter().max());
    let below = |gpu: Capability| lowest.is_some_and(|lowest| gpu < *lowest);
    let above = |gpu: Capability| highest.is_some_and(|highest| gpu.major > highest.major);
    let cuda_knows = |gpu| release.is_some_and(|one| one.capabilities.contains(&gpu));
    let runtime = log.first(Field::RuntimeCuda, parsed::<CudaVersion>);
    let runtime = runtime.map(|(version, _)| version).or(torch_cuda);
    let cuda_is_a_generation_behind = |gpu| {
        let first = matrix.architecture(gpu).map(|one| one.first_cuda);
        let versions = runtime.zip(first);
        versions.is_some_and(|(build, first)| build.major < first.major)
    };

    vec![
        ("windows", os == Some(Os::Windows)),
        ("other-system", os == Some(Os::Other)),
        ("wsl", machine.host.wsl),
        ("driver-known", driver.is_some()),
        ("driver-fits-build", fit().is_some()),
        ("cuda-build", torch_cuda.is_some()),
        (
            "cpu-build",
            stated_cuda == Some(None) || torch.is_some_and(|torch| torch.cuda.is_absent()),
        ),
        ("gpu-listed", !gpus.is_empty()),
        ("gpu-identified", !capabilities.is_empty()),
        ("old-gpu", all(&|gpu| Some(gpu) < oldest_current)),
        ("recent-gpu", all(&|gpu| Some(gpu) > oldest_current)),
        ("gpu-below-build", capabilities.iter().copied().any(below)),
        ("gpu-above-build", capabilities.iter().copied().any(above)),
        (
            "gpu-within-build",
            lowest.is_some() && all(&|gpu| !below(gpu) && !above(gpu)),
        ),
        ("cuda-predates-gpu", all(&cuda_is_a_generation_behind)),
        ("build-fits-gpu", all(&|gpu| cuda_knows(gpu) && !above(gpu))),
        (
            "fp16-faulty-gpu",
            gpus.iter()
                .any(|gpu| has_faulty_fp16(gpu, torch_cuda, matrix)),
        ),
    ]
}

/// The architectures that torch says it has. Its warnings may give only the ends of the range.
fn built_for(log: &Statements, machine: &Machine) -> Vec<Capability> {
    let listed = log.first(Field::Code, code).map(|(code, _)| code);
    let listed = listed.or_else(|| machine.package("torch")?.code.known().cloned());
    let listed = listed.into_iter().flat_map(|code| code.sass);
    [Field::BuiltFor, Field::Lowest, Field::Highest]
        .into_iter()
        .flat_map(|field| log.with(field))
        .filter_map(|(text, _)| parsed(text))
        .chain(listed.map(|target| target.capability))
        .collect()
}

fn has_faulty_fp16(gpu: &Gpu, torch_cuda: Option<CudaVersion>, matrix: &Matrix) -> bool {
    let models = gpu.name.as_deref().map(|name| models(name, matrix));
    let models = models.unwrap_or_default();
    // The fault is cuDNN's, so it is the same for any framework, version and system.
    let any_version = PackageVersion::new([2]);
    let newest_cuda = matrix.cuda_releases().last().map(|release| release.version);
    let is_faulty = |chip: &str| {
        let subject = HazardSubject {
            package: "torch",
            version: &any_version,
            cuda: torch_cuda.or(newest_cuda),
            os: Os::Linux,
            channel: Channel::Wheel,
            chip: Some(chip),
            glibc: None,
        };
        let warnings = crate::check::hazard_findings(subject, &[], matrix);
        warnings.iter().any(|one| one.id == id::FP16_NAN_ON_TU11X)
    };
    // Most, not all: a few GTX 1650 boards carry another chip.
    let faulty = models.iter().filter(|model| is_faulty(&model.chip)).count();
    faulty * 2 > models.len()
}
