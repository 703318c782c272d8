//! A project's answer: whether it gives a working GPU build, and the plan that does.

use serde::Serialize;

use super::commands::Commands;
use super::forecast::{Case, TorchTaken, label};
use super::judge::{GPU_TOO_NEW, is_needless_bound};
use super::lists::{ListFile, Lists};
use super::model::{Dependency, Format};
use super::remedy::{Attempt, Keep};
use super::revision::{Change, Extent, LineChange, Revision};
use super::rules::has_errors;
use super::situation::Situation;
use super::{frameworks, tied, write};
use crate::base::error::{Error, Result};
use crate::base::id;
use crate::base::text::printable;
use crate::base::version::PythonVersion;
use crate::matrix::{Build, Family};
use crate::report::{Finding, Plan, Report, Severity};
use crate::resolve::{self, Rejection};

#[derive(Debug, Clone, Default)]
pub(crate) struct Options {
    /// The extras and dependency groups of a pyproject.toml that are installed too.
    pub extras: Vec<String>,
    /// The kind of file to write. None for commands.
    pub output: Option<Format>,
    /// Also list the builds that were not chosen.
    pub why: bool,
    /// The user named the machine's environment, so a conda project goes into it and makes none.
    pub into_environment: bool,
    /// The question is only whether the project works: it gets a plan only if it needs a change.
    pub is_check: bool,
    pub lists: Lists,
    /// The Python to judge it with, where none is given.
    pub python: Option<PythonVersion>,
    /// The extras that an earlier review chose. What is learned since must not change them.
    pub chosen_extras: Option<Vec<String>>,
    /// A resolver has seen every package that comes.
    pub knows_all: bool,
}

/// All but the report and the rejections is there only for a project.
#[derive(Default)]
pub(crate) struct Answer {
    /// For a project, the findings are about it as written, and the plan fixes them.
    pub report: Report,
    pub summary: Option<Summary>,
    /// The revised project, in the format that was asked for.
    pub contents: Option<write::Contents>,
    pub rejected: Vec<Rejection>,
    /// Why the plan's commands cannot be run as they stand.
    pub incomplete: Option<Error>,
    /// What the plan does with each of the project's dependencies.
    pub line_changes: Vec<LineChange>,
    /// The packages that the matrix has judged, and the requirements that it asks for itself.
    pub judged: Vec<String>,
    /// There is a plan, and it does not rest on PTX.
    pub runs_well: bool,
    /// The files that the plan's commands read.
    pub lists: Vec<ListFile>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(crate) struct Summary {
    pub file: String,
    /// A Dockerfile's base image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The torch that the file would install as written, where that is known.
    pub would_install: Option<String>,
    /// Nothing is wrong with that torch on this machine.
    #[serde(skip)]
    pub torch_runs: bool,
    /// As `--format` names it.
    pub format: &'static str,
    /// The program by whose rules it was judged.
    pub installer: String,
    pub python: String,
    /// None where that could not be told.
    pub works_as_written: Option<bool>,
    /// Whether a real resolver was asked, and has answered.
    pub solved: bool,
    #[serde(skip)]
    pub packages_solved: usize,
    /// The requirements that nothing has examined.
    pub unchecked: Vec<String>,
    pub changes: Vec<Change>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

/// Judges the project by the matrix alone.
pub(super) fn review_once(situation: &Situation) -> Result<Answer> {
    let forecast = &situation.forecast();
    let case = Case {
        situation,
        forecast,
    };
    let mut asked = situation.asked.specs.iter();
    let names_torch = asked.any(|spec| {
        situation
            .matrix
            .family(&spec.name)
            .is_some_and(Family::needs_torch)
    });
    let undecided = tied::deciding_torch(situation, forecast);
    let (of_torch, of_others) = match &undecided {
        // The build that was forecast is not the one that would come.
        Some(_) if names_torch => Default::default(),
        Some(doubt) => (vec![doubt.clone()], Vec::new()),
        None => (case.on_torch(), case.on_bounds()),
    };
    let taken = forecast.torch.build().filter(|_| undecided.is_none());
    let mut reviewer = Reviewer {
        case,
        summary: Summary::of(situation, taken.map(label)),
        answer: Answer::default(),
        of_torch,
        of_others,
    };
    let report = if undecided.is_some() && !names_torch {
        Report::default()
    } else {
        reviewer.plan(names_torch)?
    };
    Ok(reviewer.conclude(report))
}

impl Summary {
    fn of(situation: &Situation, would_install: Option<String>) -> Self {
        let project = situation.project;
        let unread = project.unread.iter().map(|place| {
            format!(
                "{} was not followed, so what it asks for is not known.",
                project.quote(*place)
            )
        });
        let notes = (situation.notes.iter().chain(&project.caveats).cloned()).chain(unread);
        Self {
            file: printable(&project.name()),
            would_install,
            format: project.format.flag(),
            installer: if project.is_conda() {
                "conda".to_owned()
            } else {
                situation.tool.to_string()
            },
            python: situation.python.series().to_string(),
            notes: notes.map(|note| printable(&note)).collect(),
            ..Self::default()
        }
    }
}

struct Reviewer<'a> {
    case: Case<'a>,
    /// What is wrong with the project's way to torch.
    of_torch: Vec<Finding>,
    /// What is wrong with its other packages.
    of_others: Vec<Finding>,
    summary: Summary,
    answer: Answer,
}

impl Reviewer<'_> {
    /// The resolver's report, whose plan installs the whole project.
    fn plan(&mut self, user_names_torch: bool) -> Result<Report> {
        let (case, situation) = (self.case, self.case.situation);
        let frameworks = case.frameworks();
        let mut with_torch =
            user_names_torch || !matches!(case.forecast.torch, TorchTaken::NotAskedFor);
        self.of_others
            .extend(frameworks::from_conda(situation.project));
        // Many projects leave torch to their README.
        if !with_torch && frameworks.is_empty() && self.of_others.is_empty() {
            let summary = format!(
                "{} does not name torch for {}, nor another framework that uses the GPU.",
                self.summary.file, situation.target.platform
            );
            self.of_torch
                .push(id::TORCH_MISSING.warning(summary).fixed_by_plan());
            with_torch = true;
        }

        let smallest = if with_torch { case.smallest()? } else { None };
        let has_code = smallest.is_none_or(|attempt| case.has_code(attempt));
        let attempt = smallest.unwrap_or_else(|| case.last_attempt());
        let (mut report, reasons) = match smallest {
            Some(attempt) => case.beside_torch(attempt, &frameworks)?,
            None if with_torch => (case.resolve(attempt, true, &[])?, Vec::new()),
            None if frameworks.is_empty() => Default::default(),
            None => case.without_torch(attempt, &frameworks)?,
        };
        let torch_runs = !has_errors(&self.of_torch);
        // A bound for a torch that must go would only mislead.
        if let Some(build) = report.plan().and_then(|plan| plan.torch.as_ref())
            && !torch_runs
        {
            self.of_others
                .retain(|found| !is_needless_bound(found, build, situation.matrix));
        }
        self.of_others.extend(reasons);
        if situation.asked.wants_gpu() {
            let faults = case.on_extensions(report.plan(), torch_runs);
            self.of_others.extend(faults);
        }
        self.of_others
            .extend(situation.isolated_builds(report.plan()));
        self.answer.runs_well = has_code && report.plan.is_some();
        if let Some(first) = self.of_torch.first_mut()
            && let Some(other) = case.alternative(attempt)
        {
            *first = first.clone().with_advice(other);
        }
        if situation.options.why && with_torch {
            self.answer.rejected = case.ask(resolve::rejections, attempt)?;
        }
        if let Some(plan) = &mut report.plan {
            *plan = self.revise(plan, attempt)?;
        }
        Ok(report)
    }

    fn keeps_torch(&self, plan: &Plan) -> bool {
        let key = |build: &Build| (build.version.clone(), build.variant);
        self.case.forecast.torch.build().map(key) == plan.torch.as_ref().map(key)
    }

    /// How much must change for the project to install what the plan does.
    fn extent(&self, plan: &Plan, attempt: Attempt) -> Extent {
        let (situation, project) = (self.case.situation, self.case.situation.project);
        // conda's solver finds the companions of a release that the resolver would not offer.
        let keeps_companions = attempt.keep == Keep::Build
            || self.case.forecast.by_conda
            || plan.torch.iter().all(|build| build.cuda.is_none());
        let keeps_python =
            attempt.python == situation.python && project.allows_python(attempt.python);
        // With the same build, the GPU is still newer than it.
        let needs_mending = self
            .of_torch
            .iter()
            .any(|found| found.wants_plan && found.id != GPU_TOO_NEW);
        if !self.keeps_torch(plan)
            || !keeps_companions
            || !keeps_python
            || needs_mending
            || !situation.asked.specs.is_empty()
        {
            Extent::Everything
        } else if self.of_others.iter().any(|found| found.wants_plan)
            || situation.moves_extensions(plan)
            || project.dependencies.iter().any(Dependency::has_moved)
        {
            Extent::Others
        } else {
            Extent::Nothing
        }
    }

    /// Works out the changes and the revised file, and gives the plan with the whole project in it.
    fn revise(&mut self, plan: &Plan, attempt: Attempt) -> Result<Plan> {
        let situation = &self.case.situation.with_python(attempt.python);
        let forecast = self.case.forecast;
        let (project, output) = (situation.project, situation.options.output);
        let revised = |extent| Revision::new(situation, forecast, plan, extent);
        if !has_errors(&self.of_others) {
            self.of_others
                .extend(frameworks::without_their_cuda(&revised(Extent::Everything)));
        }
        let needed = revised(self.extent(plan, attempt));
        if needed.extent != Extent::Nothing {
            self.summary.changes = needed.changes();
        }
        if needed.extent == Extent::Everything {
            self.of_others.extend(tied::left_behind(&needed));
            self.of_others.extend(tied::unpinned(&needed));
        }
        // The project's own way to torch holds only for the tool that it was written for.
        let is_for_own_tool = match output {
            Some(output) => output.flag() == project.format.flag(),
            None => !project.is_pyproject() || needed.is_locked(),
        };
        let is_own_kind = is_for_own_tool && forecast.by_conda == plan.recipe.conda.is_some();
        let revision = if is_own_kind {
            needed
        } else {
            revised(Extent::Everything)
        };

        self.answer.line_changes.clone_from(&revision.dependencies);
        let names = plan.packages.iter().map(|own| &own.name);
        let bounds = plan.wheels().map(|own| &own.requirement);
        self.answer.judged = names.chain(bounds).cloned().collect();
        let commands = Commands::of(&revision);
        self.answer.lists = commands.lists;
        self.of_others.extend(commands.refusal);
        self.answer.incomplete = commands.incomplete;
        let (mut whole, mut notes) = (commands.plan, commands.notes);
        if let Some(format) = output {
            let written = write::contents(&revision, format)?;
            (self.answer.contents, notes) = (Some(written.0), written.1);
        }
        if !project.is_conda() && situation.target.python.is_none() {
            notes.insert(0, format!("Assumes Python {}.", attempt.python));
        }
        whole.notes.extend(notes.iter().map(|note| printable(note)));
        Ok(whole)
    }

    fn conclude(mut self, mut report: Report) -> Answer {
        // A build that is only older than the GPU runs, unless the plan saw fit to replace it.
        let is_kept = report.plan().is_some_and(|plan| self.keeps_torch(plan));
        let is_doubt = |found: &Finding| found.id != GPU_TOO_NEW || found.is_error() || !is_kept;
        let has_gpu = !self.case.situation.target.gpus.is_empty();
        let wants_gpu = self.case.situation.asked.wants_gpu();
        let is_judged = report.plan.is_some() && has_gpu && wants_gpu;
        self.summary.torch_runs = is_judged && !self.of_torch.iter().any(is_doubt);
        if let Some(build) = &self.summary.would_install
            && wants_gpu
            && !has_gpu
            && self.of_torch.is_empty()
        {
            self.summary.notes.push(format!(
                "{} would install {build}. No GPU is known to judge it against.",
                self.summary.file
            ));
        }
        let own = [self.of_torch, self.of_others].concat();
        let fails = has_errors(&own) || own.iter().any(|found| found.id == id::TORCH_MISSING);
        let works = is_judged && !own.iter().any(is_doubt);
        self.summary.works_as_written = (fails || works).then_some(!fails);
        let is_refused = report.plan.is_none();
        let is_check = self.case.situation.options.is_check;
        if is_check
            && (self.summary.changes.is_empty() || !own.iter().any(|found| found.wants_plan))
        {
            report.plan = None;
            self.summary.changes.clear();
        }
        // The driver's faults, then the project's, then the resolver's reasons and warnings.
        let (mut findings, others): (Vec<_>, Vec<_>) = report
            .findings
            .into_iter()
            .partition(|found| found.topic.is_some());
        findings.extend(own);
        for other in others {
            match findings
                .iter_mut()
                .find(|found| is_refused && found.id == other.id)
            {
                Some(found) => {
                    found.severity = found.severity.min(other.severity);
                    found.advice.extend(other.advice);
                }
                None => findings.push(other),
            }
        }
        for found in &mut findings {
            if is_check && [id::NO_NVIDIA_GPU, id::GPU_UNKNOWN].contains(&found.id) {
                found.severity = Severity::Warning;
            }
        }
        findings.sort_by_key(|finding| finding.severity);
        report.findings = findings;
        Answer {
            report,
            summary: Some(self.summary),
            ..self.answer
        }
    }
}
