//! `envcheck resolve`, and the flags that shape a plan.

use std::path::PathBuf;

use serde::Serialize;

use super::commands::{CommandArgs, InstallerArg};
use super::machines::Fleet;
use super::project::{Planner, ProjectArgs};
use super::target::{self, TargetArgs};
use super::{Verdict, lists, output};
use crate::base::error::{Error, Result};
use crate::base::text::{list, nearest};
use crate::cluster::{self, Group, Survey};
use crate::machine::{Installer, Machine};
use crate::plan::dockerfile;
use crate::plan::files;
use crate::plan::shell::Shell;
use crate::project::{self, Answer, Summary};
use crate::render::{self};
use crate::report::Report;
use crate::resolve::{Rejection, Request};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    plan: PlanArgs,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Command, help_heading = "Output")]
    format: Format,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Let -o replace an existing file
    #[arg(long, requires = "output", help_heading = "Output")]
    force: bool,
    /// Also list every other build, and why it was not chosen
    #[arg(long, help_heading = "Output")]
    why: bool,
    /// Only write the files that hold the long lists of a project's plan
    #[arg(long, requires = "requirements", conflicts_with_all = ["output", "json", "format"], help_heading = "Output")]
    write_lists: bool,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// With several machines, print only the plan of the group that has this one
    #[arg(
        long = "for",
        value_name = "LABEL",
        requires = "machine",
        help_heading = "Output"
    )]
    for_label: Option<String>,
    #[command(flatten)]
    target: TargetArgs,
}

#[derive(clap::Args)]
pub(super) struct PlanArgs {
    /// pip requirements, such as torch==2.5.1 or torchaudio [default: the installed torch family, or
    /// torch torchvision]
    #[arg(value_name = "SPEC")]
    pub specs: Vec<String>,
    /// [default: whatever installed torch; else what made the environment; else pip]
    #[arg(long, value_enum, help_heading = "Plan")]
    pub installer: Option<InstallerArg>,
    /// Only this CUDA variant, such as cu126
    #[arg(long, help_heading = "Plan")]
    pub variant: Option<String>,
    /// Ask for the build without CUDA
    #[arg(long, conflicts_with = "variant", help_heading = "Plan")]
    pub cpu: bool,
    /// Take the newest release that runs, not the installed one
    #[arg(short = 'U', long, help_heading = "Plan")]
    pub upgrade: bool,
    /// Also take wheels that others than a package's makers built
    #[arg(long, help_heading = "Plan")]
    pub third_party: bool,
    /// Compile this package against the planned torch, for the target GPUs. Repeatable
    #[arg(long, value_name = "NAME|PATH|URL", help_heading = "Plan")]
    pub build: Vec<String>,
    #[command(flatten)]
    pub commands: CommandArgs,
    #[command(flatten)]
    pub project: ProjectArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Command,
    EnvironmentYml,
    Requirements,
    Pyproject,
    Dockerfile,
}

impl PlanArgs {
    pub(super) fn request(&self) -> Result<Request> {
        let mut request = self.commands.request(self.installer)?;
        for spec in &self.specs {
            request = request.package(spec)?;
        }
        if let Some(variant) = self.variant.as_deref().or(self.cpu.then_some("cpu")) {
            request = request.variant(variant)?;
        }
        for source in &self.build {
            request = request.build(source)?;
        }
        (request.upgrade, request.third_party) = (self.upgrade, self.third_party);
        Ok(request)
    }
}

impl Format {
    /// A file's kind decides the installer, unless the user has. A project has its own installer.
    fn settle(self, planner: &mut Planner) -> Result<()> {
        let (usual, kind) = match self {
            Self::Command => return Ok(()),
            Self::Dockerfile => return planner.for_image(),
            _ if !planner.request.sources.is_empty() => {
                return Err(
                    Error::new("this format cannot say how to compile a package")
                        .with_hint("leave --format out, or use --format dockerfile"),
                );
            }
            Self::EnvironmentYml => (Installer::Conda, project::Format::Environment),
            Self::Requirements => (Installer::Pip, project::Format::Requirements),
            Self::Pyproject => (Installer::Uv, project::Format::Pyproject),
        };
        let installer = planner.request.installer.unwrap_or(usual);
        if installer.is_conda() && !usual.is_conda() {
            return Err(Error::new(format!(
                "this format holds wheels, which {installer} does not install"
            ))
            .with_hint("use --format environment-yml, or leave --installer out"));
        }
        match planner.project {
            Some(_) => planner.options.output = Some(kind),
            None => planner.request.installer = Some(installer),
        }
        Ok(())
    }

    /// None where there is no plan.
    fn contents(self, answer: &Answer, shell: Shell) -> Result<Option<String>> {
        let Some(plan) = answer.report.plan() else {
            return Ok(None);
        };
        Ok(Some(match (self, &answer.contents) {
            (_, Some(revised)) => revised.shown.clone(),
            (Self::Command, _) => plan
                .steps
                .iter()
                .map(|step| step.command(shell) + "\n")
                .collect(),
            (Self::EnvironmentYml, _) => files::environment_yml(plan),
            (Self::Requirements, _) => files::requirements(plan)?,
            (Self::Pyproject, _) => files::pyproject(plan)?,
            (Self::Dockerfile, _) => dockerfile::dockerfile(plan, answer.summary.is_some())?,
        }))
    }
}

/// The JSON for one machine.
#[derive(Serialize)]
pub(super) struct Resolution<'a> {
    #[serde(flatten)]
    pub report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<&'a Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejected: Option<&'a [Rejection]>,
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let request = args.plan.request()?;
    let matrix = target::load_matrix();
    let mut planner = args.plan.project.planner(request, &args.target, &matrix)?;
    args.format.settle(&mut planner)?;
    args.protect_inputs(&planner)?;
    let mut fleet = args.target.fleet(&matrix, planner.depth())?;
    let is_image = args.format == Format::Dockerfile;
    for machine in fleet.machines.iter_mut().filter(|_| is_image) {
        *machine = dockerfile::in_image(machine);
    }
    if let Some(machine) = fleet.only().filter(|_| args.for_label.is_none()) {
        planner.options.why = args.why;
        planner.suggest_commands_for(&args.target);
        if !is_image {
            planner.options.lists = lists::by_this_command(planner.solves);
        }
        return args.show(&planner, &[machine], None);
    }
    let survey = cluster::plan(&fleet.machines, &matrix, &planner.request, &|machines| {
        planner.report(machines)
    })?;
    planner.options.why = args.why;
    match &args.for_label {
        Some(label) => {
            let group = group_with(label, &survey)?;
            let plan = group.report.plan();
            let environment = plan.and_then(|plan| plan.new_environment.as_deref());
            args.show(&planner, &group.samples, environment)
        }
        None => args.show_groups(&planner, &fleet, &survey),
    }
}

impl Args {
    fn protect_inputs(&self, planner: &Planner) -> Result<()> {
        let Some(Ok(written)) = self.output.as_ref().map(|path| path.canonicalize()) else {
            return Ok(());
        };
        let documents = planner
            .project
            .iter()
            .flat_map(|project| &project.documents);
        let mut inputs = documents
            .map(|document| &document.path)
            .chain(&self.target.machine);
        match inputs.find(|input| input.canonicalize().is_ok_and(|input| input == written)) {
            Some(input) => Err(Error::new(format!(
                "{} is an input, and envcheck never alters one",
                input.display()
            ))
            .with_hint("give -o another name, and compare the two files")),
            None => Ok(()),
        }
    }

    fn shell_for(&self, machines: &[&Machine]) -> Shell {
        let shell = |machine: &&Machine| self.plan.commands.shell(machine);
        machines.first().map_or(Shell::Bash, shell)
    }

    /// `environment` is the name that these machines' new environment has among several groups.
    fn show(
        &self,
        planner: &Planner,
        machines: &[&Machine],
        environment: Option<&str>,
    ) -> Result<Verdict> {
        let (mut answer, shell) = (planner.answer(machines)?, self.shell_for(machines));
        if let Some((plan, name)) = answer.report.plan.as_mut().zip(environment) {
            plan.rename_environment(name);
        }
        if self.write_lists && answer.report.plan.is_some() {
            return lists::write(&answer.lists).map(|()| Verdict::Fine);
        }
        let contents = self.format.contents(&answer, shell)?;
        let reasons = render::project::reasons(&answer, shell, self.format == Format::Command);
        let json = Resolution {
            report: &answer.report,
            project: answer.summary.as_ref(),
            rejected: self.why.then_some(&answer.rejected),
        };
        let exact = exact_bytes(planner, &answer);
        self.deliver(&reasons, contents.as_deref(), exact, |text| {
            output::report_json(&json, || text)
        })?;
        Ok(Verdict::problems_if(contents.is_none()))
    }

    /// Commands come under a comment that names their machines, unless they are for all.
    fn show_groups(&self, planner: &Planner, fleet: &Fleet, survey: &Survey) -> Result<Verdict> {
        let with_commands = self.format == Format::Command;
        let (mut answers, mut pieces, mut plans) = (Vec::new(), Vec::new(), Vec::new());
        for group in survey.planned() {
            let mut answer = planner.answer(&group.samples)?;
            answer.report = group.report.clone();
            let shell = self.shell_for(&group.samples);
            let title = match (shell, cluster::plain_names(&group.members)) {
                _ if survey.report.plan.is_some() => String::new(),
                (Shell::Cmd, names) if with_commands => format!("rem For {names}\n"),
                (_, names) => format!("# For {names}\n"),
            };
            pieces.extend(self.format.contents(&answer, shell)?.map(|it| title + &it));
            let advice = render::project::advice(&answer, shell, with_commands);
            plans.push((group, advice));
            answers.push((group, answer));
        }
        let shell_of = |machine: &Machine| self.plan.commands.shell(machine);
        let mut reasons = render::cluster::reasons(survey, planner.matrix, &shell_of, &plans);
        let fits_one_output = pieces.len() == 1 || (pieces.len() > 1 && with_commands);
        if pieces.len() > 1 {
            if !fits_one_output {
                reasons += "One file cannot hold several plans. ";
            }
            reasons += "`--for LABEL` prints the plan of that machine's group alone.\n\n";
        }
        let contents = fits_one_output.then(|| pieces.join("\n"));
        let project_of = |wanted: &Group| {
            let own = answers.iter().find(|(it, _)| std::ptr::eq(*it, wanted));
            own?.1.summary.clone()
        };
        let exact = answers.first().and_then(|(_, it)| exact_bytes(planner, it));
        self.deliver(&reasons, contents.as_deref(), exact, |text| {
            fleet.print_json(survey, &project_of, || text)
        })?;
        let is_refused = |group: &Group| group.report.plan.is_none() && group.report.has_errors();
        Ok(Verdict::problems_if(
            contents.is_none() || survey.groups.iter().any(is_refused),
        ))
    }

    /// `print_json` is given the readable form.
    fn deliver(
        &self,
        reasons: &str,
        contents: Option<&str>,
        exact: Option<Vec<u8>>,
        print_json: impl FnOnce(String) -> Result<()>,
    ) -> Result<()> {
        if let (Some(path), Some(contents)) = (&self.output, contents) {
            let bytes = exact.as_deref().unwrap_or(contents.as_bytes());
            crate::base::files::write_atomically(path, bytes, self.force)?;
        }
        if self.json {
            return print_json(reasons.to_owned() + contents.unwrap_or_default());
        }
        output::stderr(reasons);
        match (&self.output, contents) {
            (Some(path), Some(_)) => output::note(&format!("Wrote {}.", path.display())),
            (None, Some(contents)) => {
                // The original's line ends too, where nothing had to be hidden.
                let exact = exact.and_then(|bytes| String::from_utf8(bytes).ok());
                let is_same =
                    |exact: &&str| exact.ends_with('\n') && exact.lines().eq(contents.lines());
                output::stdout(exact.as_deref().filter(is_same).unwrap_or(contents))?;
            }
            (_, None) => {}
        }
        Ok(())
    }
}

/// The revised file in the encoding of the project's own.
fn exact_bytes(planner: &Planner, answer: &Answer) -> Option<Vec<u8>> {
    let text = answer.contents.as_ref()?.exact.as_ref()?;
    let project = planner.project.as_ref()?;
    Some(project.in_own_bytes(text, &planner.original))
}

fn group_with<'s, 'm>(label: &str, survey: &'s Survey<'m>) -> Result<&'s Group<'m>> {
    let labels = |group: &'s Group<'m>| group.members.iter().filter_map(|machine| machine.label());
    let has_it = |group: &&'s Group<'m>| labels(group).any(|own| own == label);
    survey.groups.iter().find(has_it).ok_or_else(|| {
        let near = nearest(label, survey.groups.iter().flat_map(labels), 3);
        let hint = match near.is_empty() {
            true => "`envcheck probe --label` names a machine".to_owned(),
            false => format!("did you mean {}?", list(near, "or")),
        };
        Error::new(format!("no snapshot has the label `{label}`")).with_hint(hint)
    })
}
