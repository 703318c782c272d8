//! What a rule is, and what it is given.

use std::cell::OnceCell;

use super::fit::Judged;
use super::prelude::*;
use crate::base::id::FindingId;
use crate::compat::{Installed, TargetDriver, TargetGpu};
use crate::machine::health::Health;
use crate::machine::{Library, LibraryName};
use crate::matrix::Matrix;

pub(crate) struct Context<'a> {
    pub machine: &'a Machine,
    pub matrix: &'a Matrix,
    /// The models that a build must serve.
    pub gpus: Vec<TargetGpu>,
    pub driver: Option<TargetDriver>,
    torch: OnceCell<Option<Judged<'a>>>,
    frameworks: OnceCell<Vec<Installed<'a>>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(machine: &'a Machine, matrix: &'a Matrix) -> Self {
        Self {
            machine,
            matrix,
            gpus: TargetGpu::all_of(machine, matrix),
            driver: TargetDriver::of(machine, matrix),
            torch: OnceCell::new(),
            frameworks: OnceCell::new(),
        }
    }

    /// None unless it is a CUDA build.
    pub(super) fn torch(&self) -> Option<&Judged<'a>> {
        self.torch.get_or_init(|| Judged::of(self)).as_ref()
    }

    /// That is the root cause for whatever is built on torch.
    pub(super) fn torch_cannot_run(&self) -> bool {
        self.torch().is_some_and(|it| !it.obstacles.is_empty())
    }

    pub(super) fn frameworks(&self) -> &[Installed<'a>] {
        let all = || Installed::all_in(self.machine, self.matrix);
        self.frameworks.get_or_init(all)
    }

    /// Every copy of a library that the probe found.
    pub(super) fn copies(&self, name: LibraryName) -> impl Iterator<Item = &'a Library> + Clone {
        let all = self.machine.libraries.iter();
        all.filter(move |copy| copy.name == name)
    }

    /// The copy of libcuda or NVML that the loader takes.
    pub(super) fn in_use(&self, name: LibraryName) -> Option<&'a Library> {
        self.copies(name).find(|copy| copy.in_use)
    }

    pub(super) fn env_with_torch(&self) -> Option<(&'a PythonEnv, &'a Package)> {
        let env = self.machine.python.known()?;
        Some((env, env.package("torch")?))
    }

    pub(super) fn health(&self) -> Option<(&'a PythonEnv, &'a Health)> {
        let env = self.machine.python.known()?;
        Some((env, env.health.as_ref()?))
    }

    /// Whether an NVIDIA card is known to be there, if only by its driver.
    pub(crate) fn has_card(&self) -> bool {
        match self.machine.gpus {
            Fact::Known { .. } => true,
            Fact::Absent { .. } => false,
            Fact::Unknown { .. } => self.driver.is_some(),
        }
    }
}

/// One cause, its documentation and the test for it.
pub(crate) struct Rule {
    pub id: FindingId,
    pub class: Class,
    /// One line, for the list of rules.
    pub title: &'static str,
    /// What it detects, why that breaks, and the fix.
    pub explanation: &'static str,
    pub sources: &'static [&'static str],
    /// The ids of findings that merely follow from this one.
    pub hides: &'static [FindingId],
    /// Gives nothing where the facts that it needs are unknown.
    pub check: fn(&Context<'_>) -> Vec<Finding>,
}

impl Rule {
    /// What a rule need not state: the fault is in the environment, and hides no other. Without a
    /// `check`, the rule only documents what the resolver or a command finds.
    pub(crate) const USUAL: Self = Self {
        id: id::PROGRAM_FAILED,
        class: Class::Environment,
        title: "",
        explanation: "",
        sources: &[],
        hides: &[],
        check: |_| Vec::new(),
    };

    pub(crate) fn error(&self, summary: impl AsRef<str>) -> Finding {
        Finding::new(self.id, Severity::Error, self.class, summary)
    }

    pub(crate) fn warning(&self, summary: impl AsRef<str>) -> Finding {
        Finding::new(self.id, Severity::Warning, self.class, summary)
    }

    pub(crate) fn info(&self, summary: impl AsRef<str>) -> Finding {
        Finding::new(self.id, Severity::Info, self.class, summary)
    }
}
