//! The verdict on one of a machine's many environments.

use serde::Serialize;

use super::Doubts;
use crate::base::version::PythonVersion;
use crate::check::prelude::*;
use crate::machine::EnvKind;
use crate::matrix::Matrix;
use crate::report::Report;

#[derive(Serialize)]
pub(crate) struct Environment {
    pub prefix: String,
    pub executable: Option<String>,
    pub kind: EnvKind,
    pub python: Option<PythonVersion>,
    /// With its variant: `2.5.1+cu124`.
    pub torch: Option<String>,
    /// Whether `envcheck` alone would judge this one.
    pub is_default: bool,
    /// Whether its torch can use the GPU. None without torch, and where that is not known.
    pub works: Option<bool>,
    /// Why not, or why that is not known; or its warnings.
    pub reason: Option<String>,
    pub findings: Vec<Finding>,
}

impl Environment {
    /// The machine's Python, given what `driver` found.
    pub(crate) fn judge(machine: &Machine, matrix: &Matrix, driver: &Report) -> Option<Self> {
        let env = machine.python.known()?;
        let torch = env.package("torch");
        let mut findings = super::torch_findings(machine, matrix);
        // Most environments were never meant to hold torch.
        findings.retain(|finding| finding.id != id::TORCH_MISSING);
        let errors = ids(&findings, Severity::Error);
        let (works, reason) = match torch {
            None if !env.packages_complete => (None, Some("its packages could not be read".into())),
            None => (None, errors),
            Some(_) if errors.is_some() => (Some(false), errors),
            Some(_) if driver.has_errors() => (Some(false), ids(&driver.findings, Severity::Error)),
            Some(_) if machine.gpus.is_absent() => {
                (Some(false), Some(id::NO_NVIDIA_GPU.to_string()))
            }
            Some(torch) if torch.cuda.is_absent() => {
                (Some(false), Some(id::CPU_ONLY_BUILD.to_string()))
            }
            Some(_) => match Doubts::of(machine, matrix).torch {
                Some(doubt) => (None, Some(doubt.into())),
                None => (Some(true), ids(&findings, Severity::Warning)),
            },
        };
        Some(Self {
            prefix: env.prefix.clone()?,
            executable: env.executable.clone(),
            kind: env.kind,
            python: env.version,
            torch: torch.map(|torch| describe(torch).trim_start_matches("torch ").to_owned()),
            is_default: env.chosen_because.is_some(),
            works,
            reason,
            findings,
        })
    }
}

fn ids(findings: &[Finding], severity: Severity) -> Option<String> {
    let grave = findings
        .iter()
        .filter(|finding| finding.severity == severity);
    let mut ids: Vec<&str> = grave.map(Finding::id).collect();
    ids.dedup();
    (!ids.is_empty()).then(|| ids.join(", "))
}
