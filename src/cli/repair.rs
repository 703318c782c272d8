//! The part of `envcheck install` that runs the repairs which `check` prints, and checks again.

use std::path::Path;

use super::install::{carry_out, confirmed, proposal, show};
use super::output;
use crate::base::error::Result;
use crate::base::id;
use crate::base::text::list;
use crate::machine::{Machine, PythonEnv};
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::render::findings;
use crate::render::style::{FINE, HEADING, paint, wrap};
use crate::report::Topic;
use crate::report::{Finding, Plan, Report, Severity};
use crate::resolve::Request;
use crate::resolve::repair::check_with_every_fix;
use crate::system::install::{Installation, Repair, RepairResult, Repairs};

/// A search for a release that fits takes one round for each.
const MOST_ROUNDS: usize = 60;

pub(super) struct Repairer<'a> {
    /// The GPU and the driver. The Python is read anew in each round.
    pub machine: &'a Machine,
    pub python_path: Option<&'a Path>,
    pub matrix: &'a Matrix,
    pub request: &'a Request,
    /// Nothing was asked for by name, so the repairs may also replace torch.
    pub is_bare: bool,
    pub shell: Shell,
    pub yes: bool,
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Repaired {
    NothingToDo,
    /// Also after a dry run that found something to do.
    Done,
    /// The user said no or pressed Ctrl-C, or an error remains.
    Unfinished,
}

impl Repairer<'_> {
    pub(super) fn run(&self) -> Result<Repaired> {
        let Some((mut machine, mut report)) = self.check()? else {
            return Ok(Repaired::NothingToDo);
        };
        let python: PythonEnv = machine.python.known().cloned().unwrap_or_default();
        let mirror = self.request.mirror.clone().unwrap_or_default();
        let mut repairs = Repairs::new(&python, &mirror, !self.is_bare);
        let (mut agreed, mut plans, mut lock) = (Vec::<Repair>::new(), Vec::<Plan>::new(), None);
        for _ in 0..MOST_ROUNDS {
            let pending = repairs.pending(&report.findings);
            let plan = self.plan_in(&report).filter(|plan| !plans.contains(plan));
            let installation = plan.map(|plan| Installation {
                plan,
                machine: &machine,
                mirror: &mirror,
            });
            // A plan may replace torch, against which the other packages are judged.
            let is_damage =
                |finding: &Finding| finding.id == id::PACKAGE_DAMAGED && !finding.wants_plan;
            let installation = installation
                .filter(|_| pending.is_empty() || !report.findings.iter().any(is_damage));
            let is_new = |repair: &Repair| !agreed.contains(repair) && !repairs.has_begun(repair);
            if installation.is_some() || pending.first().is_some_and(is_new) {
                self.propose(&report, installation.as_ref(), &pending)?;
                if self.dry_run {
                    return Ok(Repaired::Done);
                }
                if !(self.yes || confirmed()?) {
                    return Ok(Repaired::Unfinished);
                }
                agreed.clone_from(&pending);
            }
            if lock.is_none() && (installation.is_some() || !pending.is_empty()) {
                lock = Some(repairs.lock()?);
            }

            if let Some(installation) = installation {
                installation.check_ready()?;
                plans.push(installation.plan.clone());
                if carry_out(&installation, self.shell).is_none_or(|landed| landed.interrupted) {
                    return Ok(Repaired::Unfinished);
                }
            } else if let Some(repair) = pending.first() {
                match repairs.run(repair, &|progress| show(&progress, self.shell)) {
                    RepairResult::Done => {}
                    RepairResult::Failed(why) => {
                        output::note(&format!("That repair failed: {why}."))
                    }
                    RepairResult::Interrupted => {
                        output::note(
                            "The repair was interrupted. `envcheck check` shows what is left.",
                        );
                        return Ok(Repaired::Unfinished);
                    }
                }
            } else {
                break;
            }
            let Some(again) = self.check()? else { break };
            (machine, report) = again;
        }
        self.conclude(&report, lock.is_some(), &repairs.changes())
    }

    /// None where the environment is not one that envcheck may change.
    fn check(&self) -> Result<Option<(Machine, Report)>> {
        let mut probe = super::target::probe_of(self.python_path);
        probe.skip_driver = true;
        let here = probe.run()?;
        let prefix = |machine: &Machine| machine.python.known()?.prefix.clone();
        let is_managed = here.python.known().is_none_or(|it| it.externally_managed);
        if is_managed || prefix(&here) != prefix(self.machine) {
            return Ok(None);
        }
        let mut machine = self.machine.clone();
        machine.libraries.retain(|library| library.in_use);
        machine.libraries.extend(here.libraries);
        machine.python = here.python;
        let request = Request {
            installer: self.request.installer,
            mirror: self.request.mirror.clone(),
            ..Request::new()
        };
        let report = check_with_every_fix(&machine, self.matrix, &request);
        Ok(Some((machine, report)))
    }

    /// `check`'s own plan, unless it would undo what the user has asked for.
    fn plan_in<'r>(&self, report: &'r Report) -> Option<&'r Plan> {
        let adds_torch = report.findings.iter().any(|it| it.id == id::TORCH_MISSING);
        let plan = report.plan().filter(|it| it.new_environment.is_none());
        plan.filter(|plan| !adds_torch && (self.is_bare || plan.replaces.is_empty()))
    }

    fn propose(
        &self,
        report: &Report,
        installation: Option<&Installation<'_>>,
        pending: &[Repair],
    ) -> Result<()> {
        let mut text = format!("\n{}\n", paint(HEADING, "To repair:"));
        for finding in faults(report) {
            text += &wrap("  - ", 4, &finding.summary);
        }
        text += &match installation {
            Some(installation) => proposal(installation, self.shell),
            None => {
                let steps: Vec<_> = pending.iter().flat_map(|it| it.steps.clone()).collect();
                findings::commands(&steps, self.shell, 2) + "\n"
            }
        };
        output::stdout(&text)
    }

    fn conclude(&self, report: &Report, has_run: bool, changes: &[String]) -> Result<Repaired> {
        if !changes.is_empty() {
            let changes = format!("{}.", list(changes, "and"));
            output::stdout(&wrap("\nNow installed: ", 2, &changes))?;
        }
        let errors: Vec<Finding> = faults(report).filter(|it| it.is_error()).cloned().collect();
        if errors.is_empty() && has_run {
            let lead = format!("\n{} ", paint(FINE, "Repaired."));
            let text = "The packages were checked again, and have no error.";
            output::stdout(&wrap(&lead, 2, text))?;
            return Ok(Repaired::Done);
        }
        // What was asked for by name may be what `check` calls a fault, such as a CPU build.
        let is_own_choice = |finding: &Finding| !self.is_bare && finding.wants_plan;
        if errors.iter().all(is_own_choice) {
            return Ok(match has_run {
                true => Repaired::Done,
                false => Repaired::NothingToDo,
            });
        }
        let errors = findings::findings(&errors, self.shell);
        output::stdout(&format!("\nThis is still wrong:\n\n{errors}"))?;
        Ok(match (self.is_bare, self.dry_run) {
            (true, false) => Repaired::Unfinished,
            _ => Repaired::Done,
        })
    }
}

/// What is wrong with the installed packages, as opposed to the machine.
fn faults(report: &Report) -> impl Iterator<Item = &Finding> {
    use Topic::{Libraries, Others, Packages, Torch};
    report.findings.iter().filter(|finding| {
        finding.severity != Severity::Info
            && matches!(finding.topic, Some(Torch | Libraries | Others | Packages))
    })
}
