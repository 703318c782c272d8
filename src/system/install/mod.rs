//! Runs a plan, and checks that the environment then holds what was planned.

mod command;
mod consistency;
pub(crate) mod interrupt;
mod inventory;
mod landed;
mod lock;
mod new_environment;
mod preflight;
mod recovery;
mod rehearsal;
mod repairs;
mod rules;
mod runner;
mod space;

use std::path::{Path, PathBuf};

pub(crate) use consistency::unmet_requirements;
pub(crate) use new_environment::made_earlier;
pub(crate) use repairs::{Repair, RepairResult, Repairs};
pub(crate) use rules::RULES;

use crate::base::error::Result;
use crate::machine::{Machine, PythonEnv};
use crate::matrix::Mirror;
use crate::report::{Effect, Finding, Plan, Step};
use crate::system::probe::Probe;
use inventory::Inventory;
use lock::Lock;
use recovery::Aftermath;
use rehearsal::Rehearsal;
use runner::{Runner, Stop};

/// A plan, and the computer that it is to change.
pub(crate) struct Installation<'a> {
    pub plan: &'a Plan,
    pub machine: &'a Machine,
    pub mirror: &'a Mirror,
}

/// What the user is told between the installers' own lines.
pub(crate) enum Progress<'a> {
    /// The commands that follow only download.
    Fetching,
    Running(&'a Step),
    /// Ctrl-C came while packages were being written.
    Finishing,
}

pub(crate) struct Landed {
    /// This computer's Python, read again.
    pub machine: Machine,
    /// False where the installer found everything in place.
    pub changed: bool,
    /// Whether Ctrl-C was pressed too late to stop the install.
    pub interrupted: bool,
}

impl Installation<'_> {
    /// The error says what state the environment is in, and how to finish or go back.
    pub(crate) fn run(&self, tell: &dyn Fn(Progress<'_>)) -> Result<Landed, Box<Finding>> {
        let before = self.existing().map(Inventory::of).unwrap_or_default();
        let mut runner = Runner::new(self.mirror, tell);
        let mut done = 0;
        let stop = self.run_steps(&mut runner, &mut done).err();
        let after = self
            .location()
            .and_then(|path| read_python(Some(&path)).ok());
        let python = after.as_ref().and_then(|machine| machine.python.known());
        let now = self
            .existing()
            .map(|old| Inventory::of(python.unwrap_or(old)));
        let aftermath = Aftermath {
            installation: self,
            after: python,
            changes: now.unwrap_or_default().since(&before),
        };
        if let Some(stop) = stop {
            return Err(Box::new(aftermath.of_stop(&stop, done)));
        }
        let mismatches = landed::mismatches(self.plan, aftermath.after);
        match &after {
            Some(machine) if mismatches.is_empty() => Ok(Landed {
                machine: machine.clone(),
                changed: self.existing().is_none() || !aftermath.changes.is_empty(),
                interrupted: runner.was_interrupted(),
            }),
            _ => Err(Box::new(aftermath.of_mismatches(&mismatches))),
        }
    }

    /// To be held from before the last look at the environment until the install has ended.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let existing = self.existing().and_then(|python| python.prefix.as_ref());
        let environment = existing.or(self.plan.new_environment.as_ref());
        Lock::take(Path::new(environment.map_or(".", String::as_str)))
    }

    /// Counts in `done` the steps that succeed.
    fn run_steps(&self, runner: &mut Runner<'_>, done: &mut usize) -> Result<(), Stop> {
        let mut steps = self.plan.steps.iter().peekable();
        while let Some(step) = steps.next_if(|step| step.effect == Effect::Prepare) {
            runner.run(&new_environment::without_prompt(self.plan, step))?;
            *done += 1;
        }
        let rehearsal = Rehearsal::hold(self, runner)?;
        if let Some(python) = self.existing() {
            runner.protect(python);
        }
        for step in steps {
            let offline = rehearsal.as_ref().and_then(|held| held.offline(step));
            runner.run(offline.as_ref().unwrap_or(step))?;
            *done += 1;
        }
        Ok(())
    }

    /// The environment that the plan changes, unless it makes a new one.
    pub(crate) fn existing(&self) -> Option<&PythonEnv> {
        let python = self.machine.python.known();
        python.filter(|_| self.plan.new_environment.is_none())
    }

    fn location(&self) -> Option<PathBuf> {
        match self.existing() {
            Some(python) => location_of(python).map(Path::to_owned),
            None => new_environment::location(self.plan),
        }
    }
}

/// What `--python` would be given to mean this environment.
pub(crate) fn location_of(python: &PythonEnv) -> Option<&Path> {
    let path = python.executable.as_ref().or(python.prefix.as_ref());
    path.map(Path::new)
}

/// This computer without its driver and GPUs. With no path, the Python is the default one.
pub(crate) fn read_python(path: Option<&Path>) -> Result<Machine> {
    let mut probe = path.map_or_else(Probe::new, |path| Probe::new().python(path));
    probe.skip_driver = true;
    probe.for_planning = true;
    probe.run()
}
