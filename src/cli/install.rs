//! `envcheck install`.

use std::io::IsTerminal;

use super::project::Planner;
use super::repair::{Repaired, Repairer};
use super::resolve::PlanArgs;
use super::target::{self, Depth, TargetArgs};
use super::verify::{self, Deadline};
use super::{Verdict, output};
use crate::base::error::{Error, Result};
use crate::compat::Installed;
use crate::machine::{Fact, Machine, Origin, PythonEnv};
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::project::{Answer, Lists};
use crate::render::style::prose;
use crate::render::style::{FINE, HEADING, paint, wrap};
use crate::render::{self, findings};
use crate::report::Plan;
use crate::system::install::Landed;
use crate::system::install::{self, Installation, Progress};
use crate::system::probe::Probe;
use crate::system::verify::{Framework, Reach};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    plan: PlanArgs,
    /// Go ahead without asking. Needed where there is no terminal
    #[arg(short, long, help_heading = "Running")]
    yes: bool,
    /// Show the plan, and change nothing
    #[arg(long, help_heading = "Running")]
    dry_run: bool,
    /// Go ahead even if the disk looks too full
    #[arg(long, help_heading = "Running")]
    no_space_check: bool,
    /// Do not try the result on the GPU
    #[arg(long, help_heading = "Running")]
    no_verify: bool,
    #[command(flatten, next_help_heading = "Running")]
    deadline: Deadline,
    #[command(flatten)]
    target: TargetArgs,
}

/// The machines that the build must serve. Their Python is this computer's.
struct Targets {
    machines: Vec<Machine>,
    /// Why the plan for them can be shown, but not run here.
    obstacle: Option<Error>,
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let request = args.plan.request()?;
    let matrix = target::load_matrix();
    let mut planner = args.plan.project.planner(request, &args.target, &matrix)?;
    planner.solves |= !args.plan.project.no_solve && planner.uv.program().is_some();
    planner.options.lists = Lists::Written;
    planner.suggest_commands_for(&args.target);
    let mut targets = Targets::of(&args.target, &matrix, planner.depth())?;
    let answer = targets.plan(&mut planner)?;
    let machine = targets
        .machines
        .first()
        .ok_or_else(|| Error::new("there is no machine to plan for"))?;
    let shell = args.plan.commands.shell(machine);
    output::stdout(&render::project::reasons(&answer, shell, true))?;
    let request = &planner.request;
    let repairer = Repairer {
        machine,
        python_path: args.target.python_path(),
        matrix: &matrix,
        request,
        is_bare: request.specs.is_empty()
            && request.sources.is_empty()
            && request.variant.is_none()
            && planner.project.is_none(),
        shell,
        yes: args.yes,
        dry_run: args.dry_run,
    };
    let repair = || match targets.obstacle {
        Some(_) => Ok(Repaired::NothingToDo),
        None => repairer.run(),
    };
    // Where no torch can be planned, or the environment is another framework's, only repairs are left.
    let is_anothers =
        machine.package("torch").is_none() && !Installed::all_in(machine, &matrix).is_empty();
    if repairer.is_bare && (answer.report.plan().is_none() || is_anothers) {
        match repair()? {
            Repaired::Done => return Ok(Verdict::Fine),
            Repaired::Unfinished => return Ok(Verdict::Problems),
            Repaired::NothingToDo => {}
        }
    }
    let Some(plan) = answer.report.plan() else {
        return Ok(Verdict::Problems);
    };
    let installation = Installation {
        plan,
        machine,
        mirror: &planner.request.mirror.clone().unwrap_or_default(),
    };
    let repaired = if plan.satisfied {
        repair()?
    } else {
        Repaired::NothingToDo
    };
    match repaired {
        Repaired::NothingToDo => output::stdout(&proposal(&installation, shell))?,
        Repaired::Unfinished => return Ok(Verdict::Problems),
        Repaired::Done => {}
    }

    let obstacle = targets.obstacle.clone().or(answer.incomplete.clone());
    let readiness = obstacle.map_or_else(|| args.check_ready(&installation), Err);
    if args.dry_run {
        if let Err(error) = readiness {
            output::note(&format!("A real run would stop here: {error}."));
        }
        return Ok(Verdict::Fine);
    }
    readiness?;
    if plan.satisfied {
        return args.verify(plan, installation.existing(), machine, &matrix);
    }
    if !(args.yes || confirmed()?) {
        output::stdout("Nothing was changed.\n")?;
        return Ok(Verdict::Problems);
    }
    let lock = installation.lock()?;
    // The question may have stood for hours, and the new environment's folder must still be free.
    installation.check_ready()?;
    super::lists::write(&answer.lists)?;
    let Some(landed) = carry_out(&installation, shell) else {
        return Ok(Verdict::Problems);
    };
    output::stdout(&success(plan, landed.changed))?;
    if planner.project.is_some() && !landed.interrupted {
        check_whole(&landed.machine, &planner, shell);
    }
    if landed.interrupted {
        output::note("Not verified, because of Ctrl-C. `envcheck verify` does that.");
        return Ok(Verdict::Fine);
    }
    drop(lock);
    if installation.existing().is_some() && repair()? == Repaired::Unfinished {
        return Ok(Verdict::Problems);
    }
    args.verify(plan, landed.machine.python.known(), machine, &matrix)
}

impl Args {
    fn check_ready(&self, installation: &Installation<'_>) -> Result<()> {
        if installation.plan.satisfied {
            return Ok(());
        }
        installation.check_ready()?;
        if self.no_space_check {
            return Ok(());
        }
        installation.check_space()
    }

    fn verify(
        &self,
        plan: &Plan,
        python: Option<&PythonEnv>,
        planned_for: &Machine,
        matrix: &Matrix,
    ) -> Result<Verdict> {
        let path = python.and_then(install::location_of);
        let Some(path) = path.filter(|_| !self.no_verify) else {
            return Ok(Verdict::Fine);
        };
        if python.is_some_and(|python| python.only_found) && !self.yes {
            output::note(
                "Not verified: the environment is not active. Add --yes to run its Python.",
            );
            return Ok(Verdict::Fine);
        }
        let reach = if plan.packages.iter().any(|it| it.variant() == Some("cpu")) {
            Reach::Cpu
        } else if planned_for.origin == Origin::Probed {
            Reach::Gpus
        } else {
            Reach::Import
        };
        let mut probe = Probe::new().python(path);
        probe.skip_driver = reach != Reach::Gpus;
        let names = plan.packages.iter().map(|package| package.name());
        let frameworks =
            Framework::of_packages(names.chain(plan.compiles.iter().map(String::as_str)));
        output::stdout("\n")?;
        let verify = self.deadline.verify(frameworks, reach);
        verify::show(&verify, &probe.run()?, matrix)
    }
}

impl Targets {
    fn of(target: &TargetArgs, matrix: &Matrix, depth: Depth) -> Result<Self> {
        let description = target.description();
        let has_snapshots = !target.machine.is_empty();
        let is_elsewhere = has_snapshots || description.names_platform();
        let mut hardware = target.clone();
        if is_elsewhere && target.python_path().is_some() {
            hardware.python = None;
        }
        let mut targets = Self {
            machines: hardware.fleet(matrix, depth)?.machines,
            obstacle: None,
        };
        if has_snapshots && target.python.is_none() {
            // A snapshot could name any program as its Python.
            let refusal = Error::new("a snapshot's Python is not installed into");
            targets.obstacle =
                Some(refusal.with_hint("name an environment of this computer with --python"));
        } else if is_elsewhere {
            let mut probe = target::probe_of(target.python_path());
            (probe.skip_driver, probe.for_planning, probe.with_compilers) =
                (true, true, depth == Depth::Compiling);
            let here = probe.run()?;
            targets.settle_platform(&here);
            if description.python.is_none() && targets.obstacle.is_none() {
                targets.set_python(&here.python);
            }
        }
        Ok(targets)
    }

    /// What a description leaves out is as it is here, and what it states must be.
    fn settle_platform(&mut self, here: &Machine) {
        fn settle<T: Copy + PartialEq>(stated: &mut Fact<T>, actual: &Fact<T>) -> bool {
            if stated.known().is_none() {
                stated.clone_from(actual);
            }
            stated.get() == actual.get()
        }
        for Machine {
            host, toolchain, ..
        } in &mut self.machines
        {
            if settle(&mut host.os, &here.host.os) && settle(&mut host.arch, &here.host.arch) {
                settle(&mut host.glibc, &here.host.glibc);
                host.means.clone_from(&here.host.means);
                toolchain.clone_from(&here.toolchain);
            } else {
                let refusal =
                    Error::new("the plan is for another system or processor than this one");
                self.obstacle =
                    Some(refusal.with_hint("`envcheck resolve` prints the commands to run there"));
            }
        }
    }

    fn set_python(&mut self, python: &Fact<PythonEnv>) {
        for machine in &mut self.machines {
            machine.python.clone_from(python);
        }
    }

    fn plan(&mut self, planner: &mut Planner) -> Result<Answer> {
        let answer = planner.answer(&Vec::from_iter(&self.machines))?;
        let runnable = answer.report.plan().filter(|_| self.obstacle.is_none());
        match runnable.map_or(Ok(None), install::made_earlier) {
            Ok(Some(earlier)) => {
                self.set_python(&earlier.python);
                planner.options.into_environment = true;
                planner.answer(&Vec::from_iter(&self.machines))
            }
            Ok(None) => Ok(answer),
            Err(error) => {
                self.obstacle = Some(error);
                Ok(answer)
            }
        }
    }
}

/// Says whether every package of the environment now has what it requires.
fn check_whole(machine: &Machine, planner: &Planner, shell: Shell) {
    let python = machine.python.known().and_then(install::location_of);
    let uv = planner.uv.program();
    match python.and_then(|python| install::unmet_requirements(python, uv.as_deref())) {
        None => output::note("The requirements of the installed packages could not be checked."),
        Some(unmet) if unmet.is_empty() => {}
        Some(unmet) => {
            let found = crate::project::CONFLICT
                .warning("Some installed packages do not have what they require.");
            let found = found.with_all_evidence(unmet.iter().take(10));
            output::stderr(&findings::finding(&found, shell));
        }
    }
}

/// Where the plan installs, and its commands.
pub(super) fn proposal(installation: &Installation<'_>, shell: Shell) -> String {
    let plan = installation.plan;
    let prefix = installation.existing().and_then(|it| it.prefix.as_deref());
    let place = match &plan.new_environment {
        Some(name) => format!("the new environment {name}"),
        None => prefix.unwrap_or("the active environment").to_owned(),
    };
    if plan.satisfied {
        return prose(&format!("There is nothing to change in {place}."));
    }
    let lead = wrap(&paint(HEADING, "Into: "), 2, &place);
    format!("{lead}{}\n", findings::commands(&plan.steps, shell, 2))
}

/// None after a failure, which it has reported.
pub(super) fn carry_out(installation: &Installation<'_>, shell: Shell) -> Option<Landed> {
    let landed = installation.run(&|progress| show(&progress, shell));
    if let Err(failure) = &landed {
        output::stderr(&format!("\n{}", findings::finding(failure, shell)));
    }
    landed.ok()
}

pub(super) fn confirmed() -> Result<bool> {
    let stdin = std::io::stdin();
    if !stdin.is_terminal() {
        return Err(
            Error::new("there is no terminal to ask on, so nothing was changed")
                .with_hint("add --yes to go ahead"),
        );
    }
    output::stderr("Go ahead? [y/N] ");
    let mut answer = String::new();
    let answered = stdin.read_line(&mut answer).is_ok();
    Ok(answered && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

pub(super) fn show(progress: &Progress<'_>, shell: Shell) {
    match progress {
        Progress::Fetching => output::note(
            "Everything is downloaded first, so that a failure costs no working package.",
        ),
        Progress::Running(step) => {
            let lead = paint(HEADING, "Running");
            output::stderr(&format!("{lead} {}\n", step.command(shell)));
        }
        Progress::Finishing => {
            output::stderr("\n");
            output::note(
                "Packages are being replaced, so the install will finish. To stop anyway, and leave \
                 the environment half changed, press Ctrl-C again.",
            );
        }
    }
}

fn success(plan: &Plan, changed: bool) -> String {
    let state = match changed {
        true => "Installed",
        false => "Nothing changed. Already installed:",
    };
    let lead = format!("\n{} ", paint(FINE, state));
    let installed = wrap(&lead, 2, &format!("{}.", render::plan::packages(plan)));
    let enter = |command| prose(&format!("Enter the environment with `{command}`."));
    installed + &plan.site.activation().map(enter).unwrap_or_default()
}
