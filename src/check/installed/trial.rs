//! Tests a rule from the files on: a stand-in environment is probed, then judged.

use std::ffi::OsString;

use tempfile::TempDir;

use crate::base::platform::Os;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::{Finding, Report, Severity};
use crate::resolve::Description;
use crate::system::probe::python::standin::StandIn;
use crate::system::probe::{System, python};

/// An RTX 3060 on driver 580, with a compiler and one environment.
pub(in crate::check) struct Trial {
    pub env: StandIn,
    pub system: System,
    _root: TempDir,
}

impl Trial {
    pub(in crate::check) fn new(os: Os, make: fn(&std::path::Path, &str) -> StandIn) -> Self {
        let root = tempfile::tempdir().unwrap();
        Self {
            env: make(&root.path().join("env"), "3.11"),
            system: System::fake(os, root.path()).with_var("CC", "gcc"),
            _root: root,
        }
    }

    pub(in crate::check) fn venv() -> Self {
        Self::new(Os::Linux, StandIn::venv)
    }

    pub(in crate::check) fn conda() -> Self {
        Self::new(Os::Linux, StandIn::conda)
    }

    pub(in crate::check) fn windows() -> Self {
        Self::new(Os::Windows, StandIn::windows_venv)
    }

    pub(in crate::check) fn set(&mut self, variable: &str, value: impl Into<OsString>) {
        self.system = self.system.clone().with_var(variable, value);
    }

    #[cfg(unix)]
    pub(in crate::check) fn set_list(&mut self, variable: &str, folders: &[&std::path::PathBuf]) {
        self.set(variable, std::env::join_paths(folders).unwrap());
    }

    pub(in crate::check) fn machine(&self) -> Machine {
        let system = &self.system;
        let described = Description::new().gpu("RTX 3060").driver("580");
        let described = described.os(&system.os.to_string());
        let mut machine = described.machine(&Matrix::embedded()).unwrap();
        let location = python::locate(system, Some(&self.env.prefix)).unwrap();
        let env = python::read(system, location.known().unwrap(), false);
        machine.python = crate::machine::Fact::found(env, "");
        let variables = system
            .vars()
            .map(|(name, value)| (name.into(), value.to_string_lossy().into()));
        machine.host.variables = variables.collect();
        machine
    }

    pub(in crate::check) fn report(&self) -> Report {
        crate::check(&self.machine(), &Matrix::embedded())
    }

    /// The first finding, which must have this id and severity.
    #[track_caller]
    pub(in crate::check) fn finds(&self, id: &str, severity: Severity) -> Finding {
        let findings = self.report().findings;
        let first = findings.first().map(|first| (first.id(), first.severity));
        assert_eq!(first, Some((id, severity)), "{findings:#?}");
        findings[0].clone()
    }

    #[track_caller]
    pub(in crate::check) fn is_silent(&self) {
        assert_eq!(self.report().findings, []);
    }

    /// The commands of the findings, then the plan's, with the environment's paths as `PYTHON` and `ENV`.
    pub(in crate::check) fn commands(&self) -> Vec<String> {
        let report = self.report();
        let advised = report.findings.iter().flat_map(|finding| &finding.advice);
        let advised = advised.flat_map(|advice| &advice.steps);
        let planned = report.plan.iter().flat_map(|plan| &plan.steps);
        let line = |step: &crate::Step| {
            let variables = step.env().filter(|_| step.argv.is_empty());
            let words: Vec<String> = variables
                .map(|(name, value)| format!("{name}={value}"))
                .chain(step.argv.clone())
                .collect();
            words
                .join(" ")
                .replace(self.env.python.to_str().unwrap(), "PYTHON")
                .replace(self.env.prefix.to_str().unwrap(), "ENV")
        };
        advised.chain(planned).map(line).collect()
    }
}
