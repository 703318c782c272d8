//! Runs the commands in `check`'s findings that only change this environment's packages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Progress;
use super::inventory::{Difference, Inventory, Record, Source};
use super::lock::Lock;
use super::runner::{Runner, Stop};
use crate::base::error::Result;
use crate::base::version::PackageVersion;
use crate::machine::{Installer, PythonEnv};
use crate::matrix::Mirror;
use crate::plan::{Action, Effect, Install, Site};
use crate::report::{Advice, Finding, Severity, Step};

/// What has been tried in one environment, so that no command runs twice.
pub(crate) struct Repairs<'a> {
    python: &'a PythonEnv,
    mirror: &'a Mirror,
    /// The user has asked for this torch, so no repair may replace it.
    held_torch: Option<PackageVersion>,
    at_start: Inventory,
    tried: Vec<Vec<Step>>,
    /// For each package, the releases that did not fit.
    excluded: BTreeMap<String, BTreeSet<PackageVersion>>,
    /// What the environment held before the first repair of each fault.
    before: BTreeMap<String, Inventory>,
}

/// The commands for one finding.
#[derive(Clone, PartialEq)]
pub(crate) struct Repair {
    /// The package that is at fault, or else the finding's id.
    pub subject: String,
    pub steps: Vec<Step>,
}

pub(crate) enum RepairResult {
    Done,
    /// Why, as a clause. The environment's packages have been put back as far as that is possible.
    Failed(String),
    Interrupted,
}

impl<'a> Repairs<'a> {
    pub(crate) fn new(python: &'a PythonEnv, mirror: &'a Mirror, keeps_torch: bool) -> Self {
        let torch = python.package("torch").filter(|_| keeps_torch);
        Self {
            python,
            mirror,
            held_torch: torch.map(|torch| torch.version.clone()),
            at_start: Inventory::of(python),
            tried: Vec::new(),
            excluded: BTreeMap::new(),
            before: BTreeMap::new(),
        }
    }

    pub(crate) fn lock(&self) -> Result<Lock> {
        Lock::take(Path::new(self.python.prefix.as_deref().unwrap_or(".")))
    }

    /// For each finding, its first advice that can be run and has not been tried.
    pub(crate) fn pending(&mut self, findings: &[Finding]) -> Vec<Repair> {
        let mut pending: Vec<Repair> = Vec::new();
        for finding in findings.iter().filter(|it| it.severity != Severity::Info) {
            let mut offers = Vec::new();
            for (place, advice) in finding.advice.iter().enumerate() {
                if Self::can_run(advice, place == 0) {
                    offers.push(advice.steps.iter().map(|step| self.adapted(step)).collect());
                }
            }
            if let Some(steps) = offers.into_iter().find(|it| !self.tried.contains(it))
                && pending.iter().all(|other| other.steps != steps)
            {
                let subject = finding
                    .subject
                    .clone()
                    .unwrap_or_else(|| finding.id.to_string());
                pending.push(Repair { subject, steps });
            }
        }
        pending
    }

    /// Removing a package is the user's choice, unless it is the fix itself.
    fn can_run(advice: &Advice, is_first: bool) -> bool {
        let installs = advice
            .steps
            .iter()
            .any(|step| step.effect == Effect::Install);
        // Only a command for this environment is made from an action.
        !advice.steps.is_empty()
            && advice.steps.iter().all(|step| step.action().is_some())
            && (installs || is_first)
    }

    /// Leaving out every release that has been left out before.
    fn adapted(&mut self, step: &Step) -> Step {
        step.changed(|action| {
            let other = match action {
                Action::Install(install) => {
                    if !install.without_dependencies && install.keeps_torch.is_none() {
                        install.keeps_torch.clone_from(&self.held_torch);
                    }
                    install.other_release.as_mut()
                }
                Action::Conda(install) => install.other_release.as_mut(),
                _ => None,
            };
            if let Some(other) = other {
                let all = self.excluded.entry(other.name.clone()).or_default();
                all.append(&mut other.excluded);
                other.excluded.clone_from(all);
            }
        })
    }

    /// Whether the user has already agreed to a repair of this fault.
    pub(crate) fn has_begun(&self, repair: &Repair) -> bool {
        self.before.contains_key(&repair.subject)
    }

    pub(crate) fn run(&mut self, repair: &Repair, tell: &dyn Fn(Progress<'_>)) -> RepairResult {
        self.tried.push(repair.steps.clone());
        let before = self.before.entry(repair.subject.clone());
        before.or_insert_with(|| Inventory::of(self.python));
        let mut runner = Runner::new(self.mirror, tell);
        runner.protect(self.python);
        match runner.run_all(&repair.steps) {
            Ok(()) if !runner.was_interrupted() => RepairResult::Done,
            Ok(()) | Err(Stop::Interrupted) => RepairResult::Interrupted,
            Err(Stop::Failed(why)) => match runner.run_all(&self.way_back(repair)) {
                Err(Stop::Interrupted) => RepairResult::Interrupted,
                _ => RepairResult::Failed(why),
            },
        }
    }

    /// Undoes what the repairs of this fault have changed. conda undoes a failed change itself.
    fn way_back(&self, repair: &Repair) -> Vec<Step> {
        let Some(before) = self.before.get(&repair.subject) else {
            return Vec::new();
        };
        let changes = Inventory::of(self.python).since(before);
        let is_on_pypi = |one: &&Record| one.source == Source::Index && !one.version.contains('+');
        let pins = changes.removed.iter().filter(is_on_pypi).map(Record::pin);
        let requirements: Vec<String> = pins.collect();
        let uses_uv = repair
            .steps
            .iter()
            .any(|step| step.installer() == Some(Installer::Uv));

        let actions = [
            changes.newcomers(false).map(Action::Uninstall),
            (!requirements.is_empty()).then(|| {
                Action::Install(Install {
                    requirements,
                    without_dependencies: true,
                    ..Install::default()
                })
            }),
        ];
        let site = Site::of(self.python, uses_uv);
        actions
            .into_iter()
            .flatten()
            .map(|action| site.step(action))
            .collect()
    }

    /// Each package whose version the repairs have changed, as `numpy 1.26.4 (was 2.1.0)`.
    pub(crate) fn changes(&self) -> Vec<String> {
        let Difference { removed, added } = Inventory::of(self.python).since(&self.at_start);
        let change = |new: &Record| match removed.iter().find(|old| old.name == new.name) {
            Some(old) if old.version == new.version => None,
            Some(old) => Some(format!("{new} (was {})", old.version)),
            None => Some(new.to_string()),
        };
        added.iter().filter_map(change).collect()
    }
}
