//! Turns a solution into a plan, which has no notes yet.

use super::changes::Changes;
use super::destination::Destination;
use super::sequence::Sequence;
use super::{Plan, PlannedPackage};
use crate::base::spec::Spec;
use crate::base::variant::Variant;
use crate::base::version::pinned;
use crate::compat::{self, installed};
use crate::machine::Machine;
use crate::matrix::{Build, HazardSubject, Kind, Mirror};
use crate::solve::{Candidate, Problem, Solution};

/// All that a plan is made from.
pub(crate) struct Brief<'b, 'a> {
    pub problem: &'b Problem<'a>,
    pub solution: &'b Solution<'a>,
    /// The one whose environment the steps are for.
    pub machine: &'a Machine,
    pub destination: &'b Destination<'a>,
    pub mirror: Mirror,
    /// Take from the mirror even what PyPI has.
    pub insists_on_index: bool,
}

impl<'a> Brief<'_, 'a> {
    pub(crate) fn plan(&self) -> Plan {
        let changes = self.changes();
        let recipe = self.recipe(&changes.leaving);
        let packages: Vec<PlannedPackage> = self
            .solution
            .picks()
            .map(|pick| self.package(pick, &changes))
            .collect();
        let name = packages
            .first()
            .map(PlannedPackage::environment_name)
            .unwrap_or_default();
        let site = self.destination.site(name, self.machine.host.platform().os);
        let sequence = Sequence {
            brief: self,
            recipe: &recipe,
            changes: &changes,
            site: &site,
        };
        let replaced = [
            changes.stale.clone(),
            sequence.selectors(),
            changes.displaced.clone(),
        ]
        .concat();
        Plan {
            steps: sequence
                .actions()
                .into_iter()
                .map(|action| site.step(action))
                .collect(),
            packages,
            installer: self.destination.installer,
            python: self.solution.python,
            compiles: Vec::new(),
            notes: Vec::new(),
            weights: Vec::new(),
            satisfied: replaced.is_empty() && !changes.lacks_packages,
            replaces: replaced.into_iter().map(installed::describe).collect(),
            new_environment: site.new_environment().cloned(),
            torch: self
                .solution
                .torch()
                .map(|torch| torch.build.clone().into_owned()),
            site,
            recipe,
        }
    }

    pub(crate) fn hazard_subject<'t>(&self, torch: &'t Build) -> HazardSubject<'t> {
        HazardSubject::of(
            torch,
            self.problem
                .targets
                .iter()
                .filter_map(|target| target.glibc)
                .max(),
        )
    }

    /// The requirements that keep the chosen torch clear of a hazard, each with its reason.
    pub(crate) fn bounds(&self) -> Vec<(Spec, &'a str)> {
        let of_torch = |torch: &Candidate| {
            compat::hazard_requirements(self.hazard_subject(&torch.build), self.problem.matrix)
        };
        let bounds = self.solution.torch().into_iter().flat_map(of_torch);
        bounds
            .filter_map(|(requirement, reason)| Some((requirement.parse().ok()?, reason)))
            .collect()
    }

    fn package(&self, pick: &Candidate<'_>, changes: &Changes<'_>) -> PlannedPackage {
        let build = &pick.build;
        let want = self.problem.want_for(pick);
        let version = if pick.floats {
            want.and_then(|want| pinned(&want.versions))
        } else {
            Some(&build.version)
        };
        // PyPI's file may serve a torch of another CUDA than its own.
        let is_borrowed = pick.kind() == Kind::Companion
            && self
                .solution
                .torch()
                .is_some_and(|torch| torch.build.variant != build.variant);
        let variant = Some(build.variant)
            .filter(|variant| *variant != Variant::Plain && !build.is_universal() && !is_borrowed);
        let label = match (version, variant) {
            (None, _) => build.package.to_string(),
            (Some(version), _)
                if self
                    .problem
                    .targets
                    .iter()
                    .any(|target| target.jetpack.is_some_and(|own| own.wheels.is_some())) =>
            {
                format!("{} {version}", build.package)
            }
            (Some(version), Some(variant)) if pick.kind() <= Kind::Companion => {
                format!("{} {version}+{variant}", build.package)
            }
            // Their versions have no `+` part, which a reader might try to install.
            (Some(version), Some(variant)) if pick.kind() >= Kind::Framework => format!(
                "{} {version} ({})",
                build.package,
                variant.cuda().map_or_else(
                    || variant.to_string().replace("cu", "CUDA "),
                    |cuda| format!("CUDA {cuda}")
                )
            ),
            (Some(version), _) => format!("{} {version}", build.package),
        };
        PlannedPackage {
            name: build.package.to_string(),
            version: version.map_or_else(|| "*".into(), ToString::to_string),
            variant: variant.map(|variant| variant.to_string()),
            label,
            is_installed: self
                .destination
                .existing
                .is_some_and(|env| env.package(&build.package).is_some())
                && changes
                    .stale
                    .iter()
                    .chain(&changes.displaced)
                    .all(|old| build.package != old.name),
        }
    }
}
