//! A project together with what is known of its other packages, and what must move for their sake.

use std::collections::{BTreeMap, HashSet};

use super::family::{chooses_build, is_family, is_plain};
use super::model::{Dependency, Origin, Project, Role};
use super::review::{Answer, Options, Summary, review_once};
use super::rules::{IMPORT_BREAKS, UNJUDGED, has_errors};
use super::situation::Situation;
use super::solving::{self, Resolver};
use crate::base::error::Result;
use crate::base::requirement::Requirement;
use crate::base::text::printable;
use crate::base::url::excerpt;
use crate::base::version::{AnyOf, PackageVersion, exactly};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::{Finding, Plan};
use crate::resolve::Request;

/// Judges the project against the machines. Its Python and installer are those of the first.
pub(crate) fn review(
    project: &Project,
    machines: &[&Machine],
    matrix: &Matrix,
    asked: &Request,
    options: &Options,
    resolver: Option<&dyn Resolver>,
) -> Result<Answer> {
    let mut draft = Draft {
        project,
        machines,
        matrix,
        asked,
        options: options.clone(),
        known: project.clone(),
        planned: None,
        moves: Vec::new(),
        without_cuda: Vec::new(),
        limits: BTreeMap::new(),
        tried: Vec::new(),
        findings: Vec::new(),
        notes: Vec::new(),
        examined: None,
        is_refused: false,
    };
    draft.options.chosen_extras = Some(draft.situation()?.groups);
    draft.drop_hopeless()?;
    draft.drop_cuda_extras()?;
    if let Some(resolver) = resolver {
        draft = solving::solve(draft, resolver)?;
    }
    draft.learn_declared_torch()?;
    draft.heed_import_limits()?;
    draft.conclude()
}

/// What a resolver has seen.
#[derive(Debug, Clone)]
pub(super) struct Examined {
    pub packages: Vec<String>,
    /// The requirements for which it was given a stand-in.
    pub unchecked: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Draft<'a> {
    /// As it is written.
    pub project: &'a Project,
    pub machines: &'a [&'a Machine],
    pub matrix: &'a Matrix,
    pub asked: &'a Request,
    pub options: Options,
    /// With a line for each package of note that comes through another.
    known: Project,
    /// That, with the moves. It is made when a plan is.
    planned: Option<Project>,
    /// New ranges of the project's dependencies, by their numbers. None for one that goes.
    pub moves: Vec<(usize, Option<AnyOf>)>,
    /// The dependencies that lose the extras which bring CUDA.
    pub without_cuda: Vec<usize>,
    /// What the plan's own packages are held to, as requirements by package.
    limits: BTreeMap<String, String>,
    /// The versions that have been a limit.
    pub tried: Vec<(String, PackageVersion)>,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    pub examined: Option<Examined>,
    /// No plan solves; a finding says why.
    pub is_refused: bool,
}

impl Draft<'_> {
    /// Of the project as it is written.
    pub(super) fn situation(&self) -> Result<Situation<'_>> {
        self.situation_of(&self.known)
    }

    /// Of the project that the last plan was made for.
    pub(super) fn planned_situation(&self) -> Result<Situation<'_>> {
        self.situation_of(self.planned.as_ref().unwrap_or(&self.known))
    }

    fn situation_of<'s>(&'s self, project: &'s Project) -> Result<Situation<'s>> {
        Situation::of(
            project,
            self.machines,
            self.matrix,
            self.asked,
            &self.options,
        )
    }

    /// The review of the project with its moves and limits.
    pub(super) fn plan(&mut self) -> Result<Answer> {
        let mut project = self.known.clone();
        for (number, line) in project.dependencies.iter_mut().enumerate() {
            for (_, range) in self.moves.iter().filter(|(own, _)| *own == number) {
                line.move_to(range.clone());
            }
            if self.without_cuda.contains(&number) && line.origin != Origin::Removed {
                line.requirement.extras.retain(|own| !chooses_build(own));
                line.move_to(Some(line.requirement.versions.clone()));
            }
        }
        let mut asked = self.asked.clone();
        for (name, limit) in &self.limits {
            asked.specs.retain(|spec| spec.name != *name);
            asked = asked.package(limit)?;
        }
        let options = Options {
            is_check: false,
            ..self.options.clone()
        };
        let project = self.planned.insert(project);
        let situation = Situation::of(project, self.machines, self.matrix, &asked, &options)?;
        review_once(&situation)
    }

    /// Holds the plan to this version, if there is a plan with it.
    pub(super) fn try_pin(&mut self, name: &str, version: &PackageVersion) -> Result<bool> {
        self.tried.push((name.to_owned(), version.clone()));
        self.try_limit(name, format!("{name}=={version}"))
    }

    pub(super) fn try_limit(&mut self, name: &str, limit: String) -> Result<bool> {
        let before = self.limits.clone();
        self.limits.insert(name.to_owned(), limit);
        let has_plan = self.plan().is_ok_and(|answer| answer.runs_well);
        if !has_plan {
            self.limits = before;
            self.plan()?;
        }
        Ok(has_plan)
    }

    /// Narrows each moved range to the version that solved.
    pub(super) fn fix_moves(&mut self, solved: impl Fn(&str) -> Option<PackageVersion>) {
        for (number, range) in &mut self.moves {
            let line = self.project.dependencies.get(*number);
            let version = line.and_then(|line| solved(line.name()));
            if let Some((range, version)) = range.as_mut().zip(version) {
                *range = AnyOf(vec![exactly(&version)]);
            }
        }
    }

    fn has_said(&self, summary: &str) -> bool {
        self.findings.iter().any(|known| known.summary == summary)
    }

    pub(super) fn add(&mut self, found: Finding) {
        if !self.has_said(&found.summary) {
            self.findings.push(found);
        }
    }

    /// Notes that a dependency, by its number, brings this package, in a version up to `limit`.
    /// False if that was known.
    pub(super) fn learn(
        &mut self,
        name: &str,
        limit: Option<&PackageVersion>,
        bringer: usize,
    ) -> bool {
        let lines = &mut self.known.dependencies;
        let is_known = lines
            .iter()
            .any(|own| !own.is_in_file() && own.name() == name);
        let text = limit.map_or(name.to_owned(), |limit| format!("{name}<={limit}"));
        let (Some(bringer), Ok(requirement), false) = (lines.get(bringer), text.parse(), is_known)
        else {
            return false;
        };
        lines.push(Dependency {
            origin: Origin::Learned,
            ..Dependency::new(requirement, Role::Required, bringer.place)
        });
        true
    }

    /// Applies the ties that no metadata states. True if the plan has changed for one.
    pub(super) fn heed_import_limits(&mut self) -> Result<bool> {
        let mut has_changed = false;
        for limit in self.matrix.import_limits() {
            let situation = self.situation()?;
            let needs: Requirement = limit.needs.parse()?;
            let line = (situation.installed()).find(|line| {
                line.name() == limit.package
                    || limit.brought_by.iter().any(|name| name == line.name())
            });
            let is_brought = self
                .examined
                .iter()
                .any(|seen| seen.packages.contains(&limit.package));
            let summary = format!(
                "{} cannot be imported without {}: {}.",
                limit.package, limit.needs, limit.because
            );
            if (line.is_none() && !is_brought) || self.has_said(&summary) {
                continue;
            }
            let forecast = situation.forecast();
            let taken = forecast
                .companions
                .iter()
                .find(|build| build.package == needs.name);
            let is_broken = taken.is_some_and(|build| !needs.versions.contains(&build.version));
            let place = line.map(|line| line.place);
            let answer = self.plan()?;
            let mut planned = answer.report.plan.iter().flat_map(Plan::releases);
            let must_move =
                planned.any(|(name, own)| name == needs.name && !needs.versions.contains(&own));
            if !is_broken && !must_move {
                continue;
            }
            let found = IMPORT_BREAKS.id.error_if(is_broken, summary);
            let found = found.quoting(self.project, place);
            let is_free = self.asked.specs.iter().all(|spec| !is_family(&spec.name));
            let is_fixed =
                !must_move || (is_free && self.try_limit(&needs.name, limit.needs.clone())?);
            has_changed |= is_fixed;
            self.findings.push(match is_fixed {
                true => found.fixed_by_plan(),
                false => found.with_advice(format!(
                    "The plan cannot have {}. {}",
                    limit.needs, limit.workaround
                )),
            });
        }
        Ok(has_changed)
    }

    /// The findings are about the project as it is written, and the plan is the draft's.
    fn conclude(mut self) -> Result<Answer> {
        self.options.knows_all = self.examined.iter().any(|seen| seen.unchecked.is_empty());
        let mut answer = review_once(&self.situation()?)?;
        let wants_plan = self.findings.iter().any(|found| found.wants_plan);
        let has_moved = !self.moves.is_empty() || !self.limits.is_empty();
        let is_shown = !self.options.is_check || wants_plan || answer.report.plan.is_some();
        if is_shown && (has_moved || wants_plan) {
            answer = answer.with_plan_of(self.plan()?);
        }
        let unchecked = self.unchecked(&answer)?;
        let report = &mut answer.report;
        report.findings.extend(self.findings.iter().cloned());
        report.findings.sort_by_key(|found| found.severity);
        if self.is_refused {
            (report.plan, answer.contents) = (None, None);
        }
        if let Some(plan) = &mut report.plan {
            plan.notes
                .splice(..0, self.notes.iter().map(|note| printable(note)));
        }
        if let Some(summary) = &mut answer.summary {
            summary.changes.retain(|_| !self.is_refused);
            let fails = has_errors(&self.findings);
            let is_doubtful = wants_plan
                || self
                    .findings
                    .iter()
                    .any(|found| found.id == IMPORT_BREAKS.id);
            let can_matter =
                |text: &String| !text.parse::<Requirement>().is_ok_and(|own| is_plain(&own));
            summary.works_as_written = match summary.works_as_written {
                _ if fails => Some(false),
                Some(true) if is_doubtful || unchecked.iter().any(can_matter) => None,
                verdict => verdict,
            };
            summary.torch_runs &= !fails;
            summary.solved = self.examined.is_some();
            summary.packages_solved = self.examined.as_ref().map_or(0, |seen| seen.packages.len());
            summary.unchecked = unchecked.iter().map(|text| excerpt(text)).collect();
        }
        Ok(answer)
    }

    /// The requirements that neither the matrix nor a resolver has examined.
    fn unchecked(&self, answer: &Answer) -> Result<Vec<String>> {
        let situation = self.situation()?;
        let is_judged = |name: &str| is_family(name) || answer.judged.iter().any(|own| own == name);
        let gone = self.moves.iter().filter(|(_, range)| range.is_none());
        let gone = gone.filter_map(|(own, _)| self.project.dependencies.get(*own));
        let is_gone = |line: &Dependency| gone.clone().any(|own| own.name() == line.name());
        let mut unchecked: Vec<String> = match &self.examined {
            Some(seen) => seen.unchecked.clone(),
            None => {
                let lines = situation
                    .installed()
                    .filter(|line| line.is_in_file() && !is_gone(line))
                    .filter(|line| !is_judged(line.name()) && !is_judged(&line.requirement.text));
                lines.map(|line| line.requirement.text.clone()).collect()
            }
        };
        let specs = self.project.conda.specs.iter();
        let specs = specs.filter(|spec| !spec.is_about_torch());
        unchecked.extend(specs.map(|spec| spec.text.clone()));
        let unread = self.project.unread.iter();
        unchecked.extend(unread.map(|place| self.project.locate(*place)));
        let mut seen = HashSet::new();
        unchecked.retain(|text| seen.insert(text.clone()));
        Ok(unchecked)
    }
}

impl Dependency {
    fn move_to(&mut self, range: Option<AnyOf>) {
        let Some(range) = range else {
            self.origin = Origin::Removed;
            return;
        };
        self.origin = Origin::Moved(self.written().clone());
        self.requirement.text = format!("{}{range}", self.requirement.head());
        self.requirement.versions = range;
    }
}

impl Answer {
    /// Keeps what is said of the project, and takes all that is about the plan from `other`.
    fn with_plan_of(mut self, mut other: Self) -> Self {
        let is_of_project = |found: &Finding| found.wants_plan || found.id == UNJUDGED.id;
        self.report.findings.retain(is_of_project);
        other.report.findings.retain(|found| !is_of_project(found));
        other.report.findings.splice(..0, self.report.findings);
        let changes = other.summary.take().map(|summary| summary.changes);
        let both = self.summary.zip(changes);
        other.summary = both.map(|(summary, changes)| Summary { changes, ..summary });
        other
    }
}
