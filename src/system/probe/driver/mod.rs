//! Reads the driver and the GPUs from libcuda, NVML, nvidia-smi, the kernel and the PCI bus.

mod bus;
mod gpus;
mod kernel;
mod smi;

use std::path::{Path, PathBuf};
use std::thread;

use super::foreign::{Caller, Question, Reading};
use super::libraries::{self, catalog, places};
use super::python::paths::text;
use super::{System, start};
use crate::base::platform::Os;
use crate::base::version::DriverVersion;
use crate::machine::driver::Answer;
use crate::machine::{Driver, Fact, Gpu, Host, Library};
#[cfg(windows)]
pub(super) use bus::Adapter;
#[cfg(any(windows, test))]
pub(super) use bus::graphics_ids;

#[derive(Default)]
pub(super) struct Found {
    pub driver: Driver,
    pub gpus: Fact<Vec<Gpu>>,
    pub other_cards: Vec<crate::machine::OtherCard>,
    /// The libcuda and the NVML that the loader takes.
    pub in_use: Vec<Library>,
}

/// One of the three ways to ask the driver, and what came of it.
#[derive(Default)]
struct Interface {
    answer: Fact<Answer>,
    reading: Reading,
    library: Option<Library>,
}

pub(super) fn read(system: &System, host: &Host, caller: &Caller<'_>) -> Found {
    let bus = bus::read(system, host);
    let patience = &caller.patience;
    patience.expect_gpus(bus.cards.known().map_or(0, Vec::len));
    let (cuda, nvml, smi) = thread::scope(|scope| {
        let cuda = start(scope, || load(system, caller, Question::Cuda));
        let nvml = load(system, caller, Question::Nvml);
        let smi = if nvml.told_everything() {
            Interface::unanswered(Fact::unknown("not needed"))
        } else if patience.has_hung() {
            Interface::unanswered(Fact::unknown("not asked, as the driver hangs"))
        } else {
            smi::ask(system, patience)
        };
        (cuda(), nvml, smi)
    });
    let (kernel_version, module) = kernel::read(system, host);
    let is_lost = cuda.answer.is_absent() || cuda.library.as_ref().is_some_and(Library::is_stub);
    let stray = is_lost.then(|| places::stray_libcuda(system)).flatten();
    let is_absent = [&cuda, &nvml, &smi].iter().all(|it| it.answer.is_absent());
    let served = [
        (cuda.reading.cuda, "cuDriverGetVersion"),
        (nvml.reading.cuda, "NVML"),
        (smi.reading.cuda, "nvidia-smi"),
    ];
    let driver = Driver {
        kernel_version,
        library_version: first_known(library_versions(&cuda, &nvml, &smi), is_absent),
        cuda: first_known(served, is_absent),
        libcuda: cuda.answer,
        nvml: nvml.answer,
        nvidia_smi: smi.answer,
        off_loader_path: stray.as_deref().and_then(Path::parent).map(text),
        module,
        cards: bus.cards,
        nvswitch: bus.nvswitch,
    };
    let lists = gpus::Lists {
        cuda: cuda.reading.devices,
        nvml: nvml.reading.devices,
        smi: smi.reading.devices,
    };
    Found {
        gpus: lists.merge(host, &driver),
        driver,
        other_cards: bus.others,
        in_use: cuda.library.into_iter().chain(nvml.library).collect(),
    }
}

fn load(system: &System, caller: &Caller<'_>, question: Question) -> Interface {
    let name = question.library();
    let file = catalog::driver_file(name, system.os);
    let expected = places::on_loader_path(system, name).into_iter().next();
    // The loader knows of more than its usual folders, such as LD_PRELOAD.
    let wanted = if caller.may_search() {
        Some(Path::new(&file))
    } else {
        expected.as_deref()
    };
    let reading = wanted.and_then(|path| caller.ask(question, path));
    let loaded = reading.as_ref().and_then(|reading| reading.path.as_ref());
    let Some(path) = loaded.map(PathBuf::from).or(expected) else {
        let place = match system.os {
            Os::Windows => "in System32",
            _ => "on the loader's path",
        };
        return Interface::unanswered(Fact::absent([format!("{file} {place}")]));
    };
    let mut library = libraries::describe(name, &path, reading.as_ref());
    library.in_use = true;
    Interface {
        answer: match &reading {
            Some(reading) => reading.answer(&file),
            None => Fact::unknown(format!("{file} was not loaded")),
        },
        reading: reading.unwrap_or_default(),
        library: Some(library),
    }
}

impl Interface {
    fn unanswered(answer: Fact<Answer>) -> Self {
        Self {
            answer,
            ..Self::default()
        }
    }

    fn told_everything(&self) -> bool {
        let mut devices = self.reading.devices.iter();
        self.answer.lists_gpus()
            && self.reading.running_driver.is_some()
            && devices.all(|device| device.gpu.name.is_some() && device.gpu.capability.is_some())
    }
}

/// A value that may have been told, and who would have told it.
type Told<T> = (Option<T>, &'static str);

fn library_versions(
    cuda: &Interface,
    nvml: &Interface,
    smi: &Interface,
) -> [Told<DriverVersion>; 5] {
    let of_file = |interface: &Interface| {
        let library = interface.library.as_ref()?;
        let is_the_drivers = !library.is_forward_compat() && !library.is_stub();
        library.driver.clone().filter(|_| is_the_drivers)
    };
    [
        (nvml.reading.running_driver.clone(), "NVML"),
        (smi.reading.running_driver.clone(), "nvidia-smi"),
        (of_file(cuda), "the name of libcuda's file"),
        (of_file(nvml), "NVML's library"),
        (smi.reading.own_driver.clone(), "nvidia-smi"),
    ]
}

fn first_known<T>(all: impl IntoIterator<Item = Told<T>>, is_absent: bool) -> Fact<T> {
    match all.into_iter().find(|(value, _)| value.is_some()) {
        Some((Some(value), source)) => Fact::found(value, source),
        _ if is_absent => Fact::absent(["libcuda", "NVML", "nvidia-smi"]),
        _ => Fact::unknown("the driver did not say"),
    }
}
