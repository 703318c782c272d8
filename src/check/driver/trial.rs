//! Machines for the tests of the rules, and what the rules say of them.

use crate::Finding;
use crate::Matrix;
use crate::Shell;
use crate::base::platform::Os;
use crate::check::{apply, toolchain};
use crate::machine::driver::{Answer, Card, Module};
use crate::machine::host::{Distribution, Scheduler};
use crate::machine::{Fact, Gpu, Library, LibraryName, Machine, Origin};
use crate::report::Topic;

pub(crate) const K80: u16 = 0x102d;
pub(crate) const GTX_1080_TI: u16 = 0x1b06;
pub(crate) const RTX_3060: u16 = 0x2504;
pub(crate) const RTX_5090: u16 = 0x2b85;
pub(crate) const KERNEL: &str = "6.8.0-51-generic";

pub(crate) fn findings(machine: &Machine) -> Vec<Finding> {
    let groups = [
        (Topic::Driver, super::RULES),
        (Topic::Toolkit, toolchain::RULES),
    ];
    let matrix = &Matrix::embedded();
    apply(&groups, machine, matrix)
}

pub(crate) fn outline(machine: &Machine) -> String {
    let each = findings(machine).into_iter();
    let each = each.map(|found| format!("{:?} {}", found.severity, found.id));
    each.collect::<Vec<_>>().join(", ")
}

/// Every sentence and command of the findings.
pub(crate) fn said(machine: &Machine) -> String {
    let mut lines = Vec::new();
    for finding in findings(machine) {
        lines.push(finding.summary);
        lines.extend(finding.evidence.into_iter().map(|evidence| evidence.text));
        for advice in finding.advice {
            lines.push(advice.text);
            lines.extend(advice.steps.iter().map(|step| step.command(Shell::Bash)));
        }
    }
    lines.join("\n")
}

#[track_caller]
pub(crate) fn expect(machine: &Machine, ids: &str, phrase: &str) {
    let said = said(machine);
    assert_eq!(outline(machine), ids, "{said}");
    assert!(said.contains(phrase), "{said}");
}

pub(crate) fn known<T>(value: T) -> Fact<T> {
    Fact::found(value, "")
}

pub(crate) fn failed(code: i32) -> Fact<Answer> {
    let call = "init".to_owned();
    known(Answer::Failed { call, code })
}

/// Ubuntu, with a card and no driver.
pub(crate) fn fresh(device_id: u16) -> Machine {
    let mut machine = Machine {
        origin: Origin::Probed,
        gpus: known(vec![Gpu {
            pci_device_id: Some(device_id),
            ..Gpu::default()
        }]),
        ..Machine::default()
    };
    machine.host.os = known(Os::Linux);
    machine.host.kernel = Some(KERNEL.into());
    let driver = &mut machine.driver;
    driver.cards = known(vec![Card {
        device_id,
        ..Card::default()
    }]);
    (driver.libcuda, driver.nvml, driver.module) =
        (Fact::absent([""]), Fact::absent([""]), Fact::absent([""]));
    machine.on("ubuntu", "24.04")
}

/// A driver that is installed, and starts no card.
pub(crate) fn installed(device_id: u16, version: &str, module: Module) -> Machine {
    let mut machine = fresh(device_id);
    let driver = &mut machine.driver;
    driver.library_version = known(version.parse().unwrap());
    driver.libcuda = failed(100);
    driver.nvml = if module.loaded {
        known(Answer::Works { gpus: 0 })
    } else {
        failed(9)
    };
    driver.module = known(module);
    machine
}

pub(crate) fn loaded(open: bool) -> Module {
    Module {
        loaded: true,
        open: Some(open),
        built_for: Vec::new(),
    }
}

pub(crate) fn built_for(kernel: &str) -> Module {
    Module {
        built_for: vec![kernel.into()],
        ..Module::default()
    }
}

pub(crate) fn working() -> Machine {
    let mut machine = installed(RTX_3060, "550.54.14", loaded(false)).held_by("nvidia");
    machine.driver.kernel_version = machine.driver.library_version.clone();
    machine.driver.libcuda = known(Answer::Works { gpus: 1 });
    machine.driver.nvml = known(Answer::Works { gpus: 1 });
    machine.gpus.known_mut().unwrap()[0].capability = "8.6".parse().ok();
    machine
}

impl Machine {
    pub(crate) fn edited(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }

    pub(crate) fn on(self, id: &str, release: &str) -> Self {
        let (id, release) = (id.into(), Some(release.into()));
        self.edited(|it| it.host.distribution = Some(Distribution { id, release }))
    }

    pub(crate) fn on_windows(self, problem: Option<u32>) -> Self {
        self.edited(|it| {
            (it.host.os, it.host.distribution) = (known(Os::Windows), None);
            it.driver.module = Fact::default();
            it.driver.cards.known_mut().unwrap()[0].problem = problem;
        })
    }

    pub(crate) fn in_container(self) -> Self {
        self.edited(|it| it.host.container = true)
    }

    pub(crate) fn under_slurm(self, in_job: bool) -> Self {
        let name = "Slurm".into();
        self.edited(|it| it.host.scheduler = Some(Scheduler { name, in_job }))
    }

    pub(crate) fn held_by(self, holder: &str) -> Self {
        self.edited(|it| it.driver.cards.known_mut().unwrap()[0].bound_to = Some(holder.into()))
    }

    pub(crate) fn cuda_says(self, code: i32) -> Self {
        self.edited(|it| it.driver.libcuda = failed(code))
    }

    pub(crate) fn nvml_says(self, code: i32) -> Self {
        self.edited(|it| it.driver.nvml = failed(code))
    }

    pub(crate) fn setting(self, name: &str, value: &str) -> Self {
        self.edited(|it| drop(it.host.variables.insert(name.into(), value.into())))
    }

    pub(crate) fn having(self, name: LibraryName, path: &str, in_use: bool) -> Self {
        self.edited(|it| {
            it.libraries.push(Library {
                in_use,
                ..Library::new(name, path)
            })
        })
    }
}
