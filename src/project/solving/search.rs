//! The rounds between the resolver and the matrix.

use super::asker::Asker;
use super::findings::reason;
use super::lines::{Kind, Line, Lines};
use super::question::{Failure, Release, Releases, Reply};
use super::relax::{Move, Unsolvable};
use crate::base::error::{Error, Result};
use crate::base::version::{PackageVersion, PythonVersion};
use crate::matrix::{Build, TORCH};
use crate::project::bounds::bounds;
use crate::project::draft::{Draft, Examined};
use crate::project::family::{is_family, planned_family};
use crate::report::{Finding, Severity};

const MOST_PLANS: usize = 10;
/// An old project on a new Python can have this many pins without a wheel.
const MOST_PINS_MOVED: usize = 40;
const MOST_PYTHONS_TRIED: usize = 3;
const MOST_VERSIONS_TRIED: usize = 3;

pub(super) struct Search<'s, 'a> {
    pub asker: &'s Asker<'s>,
    pub draft: Draft<'a>,
}

/// What solving the plan came to.
enum Round {
    Solved(Lines, Releases),
    /// The draft has changed, so there is another plan to solve.
    Again,
    Refused,
}

impl<'a> Search<'_, 'a> {
    pub(super) fn run(mut self) -> Result<Draft<'a>> {
        let (written, reply) = self.as_written()?;
        if written.all.is_empty() {
            return Ok(self.draft);
        }
        let as_written = match reply {
            Reply::Solved(solution) => {
                self.learn(&written, &solution, true)?;
                Some(solution)
            }
            Reply::Unsolvable(failure) => {
                self.report_as_written(&written, &failure)?;
                None
            }
        };
        let mut known = as_written.clone().map(|own| (written.python, own));
        self.draft.examined = Some(self.examined(&written, as_written.as_ref()));
        if let Some(solution) = &as_written {
            let torch = self.draft.situation()?.forecast().torch.build().cloned();
            self.learn_faulty(&written, solution, torch.as_ref(), Some(solution))?;
            // What really comes of a package that this torch limits, such as NumPy.
            for bound in torch
                .iter()
                .flat_map(|torch| bounds(torch, self.draft.matrix))
            {
                let name = &bound.spec.name;
                let bringer = written.own(name).or(written.bringer(name, solution));
                if let Some((version, bringer)) = solution.version(name).zip(bringer) {
                    self.draft.learn(name, Some(version), bringer);
                }
            }
        }
        let mut has_looked_back = false;
        for _ in 0..MOST_PLANS {
            self.draft.heed_import_limits()?;
            let answer = self.draft.plan()?;
            let Some(plan) = answer.report.plan() else {
                return Ok(self.draft);
            };
            let situation = self.draft.planned_situation()?.with_python(plan.python);
            let mut lines = Lines::of(&situation, &answer.line_changes);
            lines.add_plan(plan);
            let (lines, solution) = match self.round(lines, known.take())? {
                Round::Solved(lines, solution) => (lines, solution),
                Round::Again => continue,
                Round::Refused => {
                    self.draft.is_refused = true;
                    return Ok(self.draft);
                }
            };
            self.draft.examined = Some(self.examined(&lines, Some(&solution)));
            self.draft.fix_moves(|name| solution.version(name).cloned());
            let torch = plan.torch.as_ref();
            let has_learned = self.learn(&lines, &solution, false)?
                || self.draft.heed_import_limits()?
                || self.learn_faulty(&lines, &solution, torch, as_written.as_ref())?;
            if !has_learned
                && (std::mem::replace(&mut has_looked_back, true)
                    || !self.lift_held_back(&lines, &solution)?)
            {
                return Ok(self.draft);
            }
            known = Some((lines.python, solution));
        }
        Err(Error::new(format!(
            "{MOST_PLANS} plans were tried, and none solved"
        )))
    }

    /// With another Python, where that is the project's to choose and the first lacks wheels.
    fn as_written(&mut self) -> Result<(Lines, Reply)> {
        let lines = self.written_lines()?;
        let reply = self.asker.solve(&lines)?;
        let (Reply::Unsolvable(failure), false) = (&reply, self.draft.situation()?.python_is_given)
        else {
            return Ok((lines, reply));
        };
        for python in self.other_pythons(failure, lines.python)? {
            self.draft.options.python = Some(python);
            let other = self.written_lines()?;
            if let solved @ Reply::Solved(_) = self.asker.solve(&other)? {
                return Ok((other, solved));
            }
        }
        self.draft.options.python = None;
        Ok((lines, reply))
    }

    /// Those with which the failure would not arise, the nearest first.
    fn other_pythons(&self, failure: &Failure, own: PythonVersion) -> Result<Vec<PythonVersion>> {
        let mut pythons = match self.asker.obstacle(failure, own)? {
            Unsolvable::Python { pythons, .. } => pythons,
            _ => failure.oldest_python.into_iter().collect(),
        };
        pythons
            .retain(|python| *python != own.series() && self.draft.project.allows_python(*python));
        pythons.sort_by_key(|python| python.minor.abs_diff(own.minor));
        pythons.truncate(MOST_PYTHONS_TRIED);
        Ok(pythons)
    }

    /// PyPI stands for the project's indexes, so torch is held to what those have.
    fn written_lines(&self) -> Result<Lines> {
        let situation = self.draft.situation()?;
        let (mut lines, forecast) = (Lines::of(&situation, &[]), situation.forecast());
        let is_other = forecast.by_conda || forecast.needs_no_index || forecast.is_from_index;
        if let Some(build) = forecast.torch.build().filter(|_| is_other) {
            let operator = if forecast.by_conda { "==" } else { "<=" };
            let limit = format!("{TORCH}{operator}{}", build.version);
            lines = lines.with(&limit, Kind::Constraint);
            lines.has_other_torch = true;
        }
        Ok(lines)
    }

    fn report_as_written(&mut self, lines: &Lines, failure: &Failure) -> Result<()> {
        // The matrix has said the same of torch and its companions, and better.
        if failure.required.iter().all(|own| is_family(&own.name))
            && !self.draft.situation()?.forecast().faults.is_empty()
        {
            return Ok(());
        }
        let obstacle = self.asker.obstacle(failure, lines.python)?;
        let mut found = self.asker.finding(failure, &obstacle, lines.python);
        let with = |python| Lines {
            python,
            ..lines.clone()
        };
        if let Some(python) = self.other_pythons(failure, lines.python)?.first()
            && let Reply::Solved(_) = self.asker.solve(&with(*python))?
        {
            found = found.with_advice(format!(
                "The project's pins solve with Python {python}: `--python {python}` plans for that."
            ));
        }
        self.draft.findings.push(found);
        Ok(())
    }

    /// `known` is an earlier solution, which spares a run if it fits.
    fn round(
        &mut self,
        mut lines: Lines,
        known: Option<(PythonVersion, Releases)>,
    ) -> Result<Round> {
        let fits = |(python, solution): &(PythonVersion, Releases)| {
            *python == lines.python && lines.all.iter().all(|line| self.is_met(line, solution))
        };
        let mut reply = match known.filter(fits) {
            Some((_, solution)) => Reply::Solved(solution),
            None => self.asker.solve(&lines)?,
        };
        for _ in 0..MOST_PINS_MOVED {
            let failure = match reply {
                Reply::Solved(solution) => return Ok(Round::Solved(lines, solution)),
                Reply::Unsolvable(failure) => failure,
            };
            if self.move_plan(&lines, &failure)? {
                return Ok(Round::Again);
            }
            let obstacle = self.asker.obstacle(&failure, lines.python)?;
            let mut found = self.asker.finding(&failure, &obstacle, lines.python);
            if let Some((moves, next)) = self.asker.relax(&lines, &failure, &obstacle)? {
                self.explain_move(found, &moves);
                (lines, reply) = (lines.moved(&moves), next);
                self.draft.moves.extend(moves);
                continue;
            }
            found.wants_plan = false;
            if let Unsolvable::Python {
                wanted, has_source, ..
            } = obstacle
                && has_source
                && !self.asker.has_stand_in(&wanted.name)
            {
                self.draft.add(found);
                self.asker.add_stand_in(&wanted.name);
                reply = self.asker.solve(&lines)?;
                continue;
            }
            let advice = "No other release of these packages fits this machine and the rest of the project. Remove or replace one of them.";
            self.draft
                .findings
                .retain(|known| known.summary != found.summary);
            found.severity = Severity::Error;
            self.draft.add(found.with_advice(advice));
            return Ok(Round::Refused);
        }
        Err(Error::new(format!(
            "more than {MOST_PINS_MOVED} pins would have to change"
        )))
    }

    fn is_met(&self, line: &Line, solution: &Releases) -> bool {
        let is_new = line.own.is_none() && !line.requirement.extras.is_empty();
        match solution.version(line.name()) {
            _ if line.kind == Kind::Elsewhere || self.asker.has_stand_in(line.name()) => true,
            Some(version) => !is_new && line.allows(version),
            None => line.kind != Kind::Required,
        }
    }

    /// A failure of the plan is no fault of the project as it is written, so it is only a warning.
    fn explain_move(&mut self, found: Finding, moves: &[Move]) {
        let gone = moves.iter().filter(|(_, range)| range.is_none());
        let gone = gone.filter_map(|(own, _)| self.draft.project.dependencies.get(*own));
        let mut found = gone.fold(found, Finding::leaving_out);
        let mut known = self.draft.findings.iter_mut();
        match known.find(|known| known.summary == found.summary) {
            Some(known) => known.advice.extend(found.advice),
            None => {
                found.severity = found.severity.max(Severity::Warning);
                self.draft.findings.push(found);
            }
        }
    }

    /// Looks for another version of the plan's own packages that both the resolver and the matrix
    /// accept. A version that the project pins, and that runs, stays.
    fn move_plan(&mut self, lines: &Lines, failure: &Failure) -> Result<bool> {
        for name in failure.needing_other_torch() {
            if let Some(planned) = lines.planned.get(name)
                && self.draft.asked.specs.iter().all(|spec| spec.name != name)
                && self.draft.try_limit(name, format!("{name}>{planned}"))?
            {
                return Ok(true);
            }
        }
        let has_family = lines
            .planned
            .keys()
            .any(|name| is_family(name) && failure.requires(name));
        let is_involved = |name: &str| {
            failure.requires(name) && !is_family(name) || (has_family && name == TORCH)
        };
        for (name, planned) in lines.planned.iter().filter(|own| is_involved(own.0)) {
            for operator in ["<", ">"] {
                let limit = format!("{name}{operator}{planned}");
                let free = self.freed(lines, name)?.with(&limit, Kind::Constraint);
                if self.adopt(free, name, failure)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The lines without the plan's pin of this package. What the user asks for stays, and so does
    /// the project's range unless the plan has already had to leave it.
    pub(super) fn freed(&self, lines: &Lines, name: &str) -> Result<Lines> {
        let is_freed = |other: &str| other == name || (is_family(name) && is_family(other));
        let mut free = lines.freeing(is_freed);
        let situation = self.draft.situation()?;
        let own = Lines::of(&situation.with_python(lines.python), &[]).all;
        let asked = self
            .draft
            .asked
            .specs
            .iter()
            .map(|spec| format!("{}{}", spec.name, spec.versions));
        let asked = asked.filter_map(|text| Line::new(&text, Kind::Constraint));
        for mut line in own.into_iter().chain(asked) {
            let planned = lines.planned.get(line.name());
            if is_freed(line.name()) && planned.is_none_or(|version| line.allows(version)) {
                (line.kind, line.own) = (Kind::Constraint, None);
                free.all.push(line);
            }
        }
        Ok(free)
    }

    /// Pins the version of the package that these lines solve with, if the matrix has a plan for it.
    /// Getting past `failure`, to one in which the package has no part, is not enough: the version
    /// must come from a solution.
    pub(super) fn adopt(&mut self, mut free: Lines, name: &str, failure: &Failure) -> Result<bool> {
        for _ in 0..MOST_VERSIONS_TRIED {
            let tried = self.draft.tried.iter().filter(|(own, _)| own == name);
            let without = tried.fold(free.clone(), |lines, (_, version)| {
                lines.with(&format!("{name}!={version}"), Kind::Constraint)
            });
            let version: PackageVersion = match self.asker.solve(&without)? {
                Reply::Solved(solution) => match solution.version(name) {
                    Some(version) => version.clone(),
                    None => return Ok(false),
                },
                // Another obstacle hides the answer, so its lines are set aside.
                Reply::Unsolvable(next) if !next.mentions(name) && !next.required.is_empty() => {
                    free.all
                        .retain(|line| !next.requires(line.name()) || is_family(line.name()));
                    continue;
                }
                Reply::Unsolvable(_) => return Ok(false),
            };
            if self.draft.try_pin(name, &version)? {
                let (notes, start) = (&mut self.draft.notes, format!("{name} is "));
                notes.retain(|note| !note.starts_with(&start));
                notes.push(format!("{start}{version} because {}.", reason(failure)));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells the draft of the packages that come through others. True if the plan must know.
    fn learn(&mut self, lines: &Lines, solution: &Releases, is_as_written: bool) -> Result<bool> {
        let forecast = self.draft.situation()?.forecast();
        let mut is_news = false;
        for release in solution.0.iter().filter(|own| is_family(&own.name)) {
            let (name, version) = (release.name.as_str(), &release.version);
            let is_real = !self.asker.has_stand_in(name);
            let (bringer, is_named) = (lines.bringer(name, solution), lines.requires(name));
            let forecast = forecast.torch.build().filter(|_| name == TORCH);
            let is_lower = forecast.is_none_or(|build| *version < build.version);
            let limit = Some(version).filter(|_| is_as_written && is_real && is_lower);
            if let Some(bringer) =
                bringer.filter(|_| !is_named || (limit.is_some() && name == TORCH))
            {
                is_news |= self.draft.learn(name, limit, bringer) && !is_named;
            }
        }
        Ok(is_news)
    }

    /// The resolver knows only what metadata says. So a package that comes through another, and
    /// that the matrix finds at fault, becomes the plan's to choose. True if there is a new one.
    fn learn_faulty(
        &mut self,
        lines: &Lines,
        solution: &Releases,
        torch: Option<&Build>,
        as_written: Option<&Releases>,
    ) -> Result<bool> {
        let mut is_news = false;
        for Release { name, version, .. } in &solution.0 {
            if planned_family(name).is_none() || lines.requires(name) {
                continue;
            }
            let found = self.draft.fault_of_brought(name, version, torch)?;
            let Some((found, bringer)) = found.zip(lines.bringer(name, solution)) else {
                continue;
            };
            if self.draft.plan_alone(name)?.plan.is_some() {
                let limit = as_written.and_then(|solution| solution.version(name));
                is_news |= self.draft.learn(name, limit, bringer);
            } else if let Some(line) = self.draft.project.dependencies.get(bringer) {
                let advice = format!(
                    "No release of {name} runs here. The parts of {} that use it will not work.",
                    line.name()
                );
                let found = found.quoting(self.draft.project, [line.place]);
                self.draft.add(found.with_advice(advice));
            }
        }
        Ok(is_news)
    }

    fn examined(&self, lines: &Lines, solution: Option<&Releases>) -> Examined {
        let is_known = |name: &str| {
            let mut known = self.draft.matrix.source_only().iter();
            is_family(name) || known.any(|own| own.name == name && own.complete)
        };
        let is_unexamined = |name: &str| self.asker.has_stand_in(name) && !is_known(name);
        let own = lines.all.iter().filter(|line| {
            line.kind == Kind::Elsewhere
                || (line.kind == Kind::Required && is_unexamined(line.name()))
        });
        let mut unchecked: Vec<String> = own.map(|line| line.requirement.text.clone()).collect();
        let releases = || solution.iter().flat_map(|solution| &solution.0);
        let brought = releases().filter(|own| {
            is_unexamined(&own.name) && lines.all.iter().all(|line| line.name() != own.name)
        });
        unchecked.extend(brought.map(|own| own.name.clone()));
        Examined {
            packages: releases().map(|own| own.name.clone()).collect(),
            unchecked,
        }
    }
}
