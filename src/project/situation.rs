//! The installer, Python and extras with which a project would be installed on a machine.

use super::family::is_family;
use super::model::{Project, Role, Tool, reachable};
use super::review::Options;
use crate::base::error::{Error, Result};
use crate::base::text::{list, package_key};
use crate::base::version::{AnyOf, PackageVersion, PythonVersion, Pythons};
use crate::compat::{self, Target};
use crate::machine::{EnvKind, Fact, Installer, Machine, PythonEnv};
use crate::matrix::Matrix;
use crate::plan::usual_installer;
use crate::resolve::Request;

const MOST_EXTRAS_TRIED: usize = 32;

#[derive(Clone)]
pub(super) struct Situation<'a> {
    pub project: &'a Project,
    pub machines: &'a [&'a Machine],
    /// The first of them, whose Python and installer count.
    pub machine: &'a Machine,
    pub matrix: &'a Matrix,
    /// What the user asked for beside the file, which outranks it.
    pub asked: &'a Request,
    pub options: &'a Options,
    pub target: Target,
    pub tool: Tool,
    pub groups: Vec<String>,
    pub python: PythonVersion,
    /// The Python is the machine's, or the one that the user named, so a plan keeps it.
    pub python_is_given: bool,
    /// The packages go into the machine's environment, and not into a new one.
    pub reuses_environment: bool,
    /// The existing conda environment that a conda project goes into.
    pub conda_prefix: Option<&'a str>,
    pub notes: Vec<String>,
}

impl<'a> Situation<'a> {
    pub(super) fn of(
        project: &'a Project,
        machines: &'a [&'a Machine],
        matrix: &'a Matrix,
        asked: &'a Request,
        options: &'a Options,
    ) -> Result<Self> {
        let Some(machine) = machines.first() else {
            return Err(Error::new("there is no machine to plan for"));
        };
        let target = Target::of(machine, matrix);
        let env = machine.python.known();
        let conda = env.filter(|env| {
            env.kind == EnvKind::Conda && project.is_conda() && options.into_environment
        });
        let conda_prefix = conda.and_then(|env| env.prefix.as_deref());
        let is_named = conda_prefix.is_some() || env.is_some_and(|env| env.kind == EnvKind::New);
        // conda makes a new environment, with the file's own Python.
        let given = target
            .python
            .filter(|python| is_named || (!project.is_conda() && project.allows_python(*python)));
        let is_usable = env.is_some_and(|env| !env.externally_managed);
        let mut situation = Self {
            project,
            machines,
            machine,
            matrix,
            asked,
            options,
            reuses_environment: given.is_some() && is_usable && options.output.is_none(),
            tool: tool(project, env, asked.installer),
            groups: named_groups(project, &options.extras)?,
            python: given.unwrap_or(PythonVersion::new(3, 0)),
            python_is_given: given.is_some(),
            conda_prefix,
            notes: Vec::new(),
            target,
        };
        if given.is_none() {
            situation.python = middle(&situation.allowed_pythons()).unwrap_or(situation.python);
        }
        if options.extras.is_empty() {
            situation.choose_group(options.chosen_extras.as_deref());
        }
        if given.is_none() {
            situation.choose_python(options.python);
        }
        Ok(situation)
    }

    pub(super) fn with_python(&self, python: PythonVersion) -> Self {
        Self {
            python,
            ..self.clone()
        }
    }

    /// The Pythons that torch was ever built for, but for this one: those that the project allows
    /// first, and then the nearest.
    pub(super) fn other_pythons(&self) -> Vec<PythonVersion> {
        let mut pythons = self.known_pythons();
        pythons.retain(|python| *python != self.python.series());
        pythons.sort_by_key(|python| {
            (
                !self.project.allows_python(*python),
                python.minor.abs_diff(self.python.minor),
            )
        });
        pythons
    }

    /// Puts a question of `resolve` about the environments that the project would go into.
    pub(super) fn ask<T>(
        &self,
        question: fn(&[&Machine], &Matrix, &Request) -> T,
        request: &Request,
        python: PythonVersion,
    ) -> T {
        let destination = |machine: &&Machine| self.destination(machine, python);
        let machines: Vec<Machine> = self.machines.iter().map(destination).collect();
        question(&Vec::from_iter(&machines), self.matrix, request)
    }

    /// The machine, with the environment that the project would go into.
    fn destination(&self, machine: &Machine, python: PythonVersion) -> Machine {
        let mut machine = machine.clone();
        let kind = match &machine.python {
            _ if self.project.is_conda() && self.conda_prefix.is_none() => EnvKind::Conda,
            _ if self.python_is_given && python == self.python => return machine,
            Fact::Unknown { .. } => EnvKind::Unknown,
            _ => EnvKind::New,
        };
        let env = PythonEnv {
            kind,
            version: Some(python),
            packages_complete: true,
            ..PythonEnv::default()
        };
        machine.python = Fact::found(env, "the project");
        machine
    }

    fn known_pythons(&self) -> Vec<PythonVersion> {
        (self.matrix.known_pythons() & Pythons::USUAL)
            .iter()
            .collect()
    }

    /// Oldest first. A project for a Python that no known torch has gets the one that it names.
    fn allowed_pythons(&self) -> Vec<PythonVersion> {
        let mut pythons = self.known_pythons();
        pythons.retain(|python| self.project.allows_python(*python));
        if pythons.is_empty() {
            let named = self.project.python.as_ref().and_then(AnyOf::named);
            let python = named.and_then(|version| version.to_string().parse().ok());
            pythons.extend(python.map(PythonVersion::series));
        }
        pythons
    }

    /// Among the Pythons that give the project its newest torch, the middle one: other packages
    /// lag behind the newest Python and drop the oldest.
    fn choose_python(&mut self, solved: Option<PythonVersion>) {
        let outcome = |python| {
            let found = self.with_python(python).forecast();
            (!found.lacks_python, found.torch.version().cloned())
        };
        let pythons = self.allowed_pythons();
        let outcomes: Vec<_> = pythons.iter().copied().map(outcome).collect();
        let best = outcomes.iter().max();
        let equals = pythons
            .iter()
            .zip(&outcomes)
            .filter(|(_, own)| Some(*own) == best);
        let equals: Vec<PythonVersion> = equals.map(|(python, _)| *python).collect();
        let chosen = solved.or(middle(&equals)).unwrap_or(self.python);
        self.python = chosen;
        if let (Some(own), Some(versions)) = (self.target.python, &self.project.python)
            && !self.project.is_conda()
        {
            self.notes.push(format!("The project needs Python {versions} and this is {own}, so it is judged in a new environment with Python {chosen}."));
        }
    }

    /// A project that leaves torch, or its source, to an extra gets the extra that suits the machine.
    fn choose_group(&mut self, chosen: Option<&[String]>) {
        let lines = self
            .project
            .dependencies
            .iter()
            .filter(|line| is_family(line.name()));
        let has_torch = chosen.map_or_else(|| self.has_torch_wheels(), <[_]>::is_empty);
        let mut candidates: Vec<&String> = Vec::new();
        for line in lines {
            let own = match &line.role {
                Role::Optional(group) if !has_torch => Some(group),
                _ => None,
            };
            for group in own
                .into_iter()
                .chain(line.pins.iter().filter_map(|pin| pin.group.as_ref()))
            {
                if !candidates.contains(&group) && candidates.len() < MOST_EXTRAS_TRIED {
                    candidates.push(group);
                }
            }
        }
        let rank = |group: &&&String| {
            let groups = self.project.with_implied(vec![(**group).clone()]);
            let is_chosen = chosen == Some(&groups);
            let found = Self {
                groups,
                ..self.clone()
            }
            .forecast();
            let build = found.torch.build().filter(|build| build.cuda.is_some());
            let fit = build.and_then(|build| compat::judge(build, &self.target, self.matrix).ok());
            let soundness = fit.map(|fit| (fit.predates.is_none(), !fit.minor_compat));
            (
                is_chosen,
                soundness,
                found.faults.is_empty(),
                build.map(|build| (build.version.clone(), build.cuda)),
            )
        };
        let Some(best) = candidates.iter().rev().max_by_key(rank) else {
            return;
        };
        self.notes.push(match candidates.len() {
            1 => format!("torch depends on the extra `{best}`, so the project is judged with it."),
            _ => format!("Of the extras that decide torch ({}), `{best}` suits this machine best. `--extra` chooses another.", list(&candidates, "and")),
        });
        self.groups = self.project.with_implied(vec![(*best).clone()]);
    }
}

fn middle(pythons: &[PythonVersion]) -> Option<PythonVersion> {
    pythons.get(pythons.len() / 2).copied()
}

fn tool(project: &Project, env: Option<&PythonEnv>, installer: Option<Installer>) -> Tool {
    match (installer, project.tool) {
        _ if project.is_conda() => Tool::Pip,
        (Some(Installer::Uv), _) => Tool::Uv,
        (Some(Installer::Pip), _) => Tool::Pip,
        (_, Some(tool)) => tool,
        _ if env.map(usual_installer) == Some(Installer::Uv) => Tool::Uv,
        _ => Tool::Pip,
    }
}

fn named_groups(project: &Project, names: &[String]) -> Result<Vec<String>> {
    let groups: Vec<String> = names.iter().map(|name| package_key(name)).collect();
    let Some(unknown) = groups
        .iter()
        .find(|group| !project.groups.contains_key(*group))
    else {
        return Ok(project.with_implied(groups));
    };
    let error = Error::new(format!(
        "{} has no extra or dependency group `{unknown}`",
        project.name()
    ));
    Err(match project.groups.len() {
        0 => error,
        _ => error.with_hint(format!("it has {}", list(project.groups.keys(), "and"))),
    })
}

impl Project {
    pub(super) fn allows_python(&self, python: PythonVersion) -> bool {
        self.python.as_ref().is_none_or(|range| match python.patch {
            Some(patch) => range.contains(&PackageVersion::new(
                [python.major, python.minor, patch].map(u64::from),
            )),
            None => range.allows_series(python.major, python.minor),
        })
    }

    /// The groups, and those that they include.
    pub(super) fn with_implied(&self, groups: Vec<String>) -> Vec<String> {
        let all = reachable(&groups, |group| self.groups.get(group));
        all.into_iter().map(String::from).collect()
    }
}
