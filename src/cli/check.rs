//! `envcheck check`.

use super::commands::{CommandArgs, InstallerArg};
use super::machines::Fleet;
use super::project::{Planner, ProjectArgs};
use super::resolve::Resolution;
use super::target::{self, Depth, TargetArgs};
use super::{Verdict, output};
use crate::base::error::{Error, Result};
use crate::check::Doubts;
use crate::cluster::{self, Group};
use crate::machine::Machine;
use crate::render::markdown::markdown;
use crate::render::{self, screen};
use crate::report::{Report, Severity};
use crate::resolve::check_with;

#[derive(clap::Args)]
pub(super) struct Args {
    /// List every conda environment, venv and Python found, and whether its torch works
    #[arg(long, conflicts_with_all = ["machine", "requirements"])]
    all_envs: bool,
    /// Exit with status 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print a block to paste into a bug report, without the names of the user and the host.
    /// `envcheck explain` recovers the machine from it
    #[arg(long, conflicts_with_all = ["json", "all_envs", "requirements"])]
    markdown: bool,
    /// Repair with this installer [default: whatever installed torch]
    #[arg(long, value_enum, help_heading = "Plan")]
    installer: Option<InstallerArg>,
    #[command(flatten)]
    commands: CommandArgs,
    #[command(flatten)]
    project: ProjectArgs,
    #[command(flatten)]
    target: TargetArgs,
}

impl Args {
    fn verdict(&self, report: &Report) -> Verdict {
        let failing = match self.strict {
            true => Severity::Warning,
            false => Severity::Error,
        };
        Verdict::problems_if(report.findings.iter().any(|it| it.severity <= failing))
    }
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let repair = args.commands.request(args.installer)?;
    let matrix = target::load_matrix();
    if args.all_envs {
        let report = super::all_envs::run(&args.target, &matrix, args.json, &args.commands)?;
        return Ok(args.verdict(&report));
    }
    let mut planner = args.project.planner(repair, &args.target, &matrix)?;
    planner.options.is_check = true;
    let depth = match planner.project {
        Some(_) => Depth::Compiling,
        None => Depth::Everything,
    };
    let fleet = args.target.fleet(&matrix, depth)?;
    let Some(machine) = fleet.only() else {
        if args.markdown {
            return Err(Error::new("--markdown describes one machine"));
        }
        return check_fleet(args, &planner, &fleet);
    };
    planner.suggest_commands_for(&args.target);
    planner.options.lists = super::lists::by_this_command(planner.solves);
    match planner.project {
        Some(_) => check_project(args, &planner, machine),
        None => check_machine(args, &planner, machine),
    }
}

fn check_machine(args: &Args, planner: &Planner, machine: &Machine) -> Result<Verdict> {
    let matrix = planner.matrix;
    let mut report = check_with(machine, matrix, &planner.request);
    planner.adapt(&mut report);
    let shell = args.commands.shell(machine);
    let screen = |machine: &Machine, report: &Report| {
        screen::screen(machine, matrix, report, &Doubts::of(machine, matrix), shell)
    };
    if args.markdown {
        let own_screen = |own: &Machine| screen(own, &crate::resolve::repair::check(own, matrix));
        output::stdout(&markdown(machine, own_screen)?)?;
    } else {
        output::report(args.json, &report, || screen(machine, &report))?;
    }
    Ok(args.verdict(&report))
}

fn check_project(args: &Args, planner: &Planner, machine: &Machine) -> Result<Verdict> {
    let answer = planner.answer(&[machine])?;
    let (report, project) = (&answer.report, answer.summary.as_ref());
    let shell = args.commands.shell(machine);
    let screen = |summary| render::project::screen(summary, report, machine, planner.matrix, shell);
    let text = || project.map(screen).unwrap_or_default();
    let json = Resolution {
        report,
        project,
        rejected: None,
    };
    output::report(args.json, &json, text)?;
    Ok(args.verdict(report))
}

fn check_fleet(args: &Args, planner: &Planner, fleet: &Fleet) -> Result<Verdict> {
    let matrix = planner.matrix;
    let has_project = planner.project.is_some();
    let symptoms = |machine: &Machine| match has_project {
        true => crate::check::driver_findings(machine, matrix),
        false => crate::check::findings(machine, matrix),
    };
    let judge = |machines: &[&Machine]| match machines {
        [machine] if !has_project => Ok(check_with(machine, matrix, &planner.request)),
        _ => planner.report(machines),
    };
    let venvs_here = &planner.request.venvs_here;
    let survey = cluster::check(&fleet.machines, matrix, venvs_here, &symptoms, &judge)?;
    let project_of = |group: &Group| {
        let sample = group.samples.get(..1).filter(|_| has_project)?;
        planner.answer(sample).ok()?.summary
    };
    let verdict_of = |it: &Group| {
        project_of(it)
            .iter()
            .map(render::project::verdict)
            .collect()
    };
    let shell_of = |machine: &Machine| args.commands.shell(machine);
    let text = || render::cluster::check(&survey, matrix, &shell_of, &verdict_of);
    if args.json {
        fleet.print_json(&survey, &project_of, text)?;
    } else {
        output::stdout(&text())?;
    }
    if args.strict && !fleet.unreadable.is_empty() {
        return Ok(Verdict::Problems);
    }
    Ok(args.verdict(&survey.report))
}
