//! The commands for a project with a lock file: its own tool's, which keep the locked versions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::commands::{Commands, as_operand};
use super::family::{comes_with_torch, is_family};
use super::model::{Dependency, Index, IndexRole, Role, Tool};
use super::revision::{LineChange, Revision};
use super::url::Holds;
use crate::base::platform::Os;
use crate::base::requirement::Requirement;
use crate::base::text::list;
use crate::plan::Install;
use crate::report::{Effect, Step};

/// One package that the plan takes in another version, or from another place, than the lock.
struct Departure<'a> {
    requirement: Requirement,
    line: Option<&'a Dependency>,
    from_index: bool,
}

impl Revision<'_> {
    /// Whether the project is installed from its lock file.
    pub(super) fn is_locked(&self) -> bool {
        let project = self.project();
        !project.locked.is_empty() && project.tool == Some(self.situation.tool)
    }

    fn departures(&self) -> Vec<Departure<'_>> {
        let own = |name: &str| self.situation.installed().find(|line| line.name() == name);
        let wheels = self
            .plan
            .wheels()
            .filter(|wheel| self.extent.covers(&wheel.name));
        let moved = self.lines().filter_map(|(line, edit)| match edit {
            LineChange::Replace(text) if line.has_moved() => Some((text, false)),
            _ => None,
        });
        let all = wheels
            .map(|wheel| (&wheel.requirement, wheel.from_index))
            .chain(moved);
        let departures = all.filter_map(|(text, from_index)| {
            let requirement: Requirement = text.parse().ok()?;
            let locks = || self.project().locks(&requirement.name);
            let is_had = locks().next().is_some()
                && locks().all(|own| requirement.versions.contains(&own.version));
            let is_needed =
                !is_had || is_family(&requirement.name) || !requirement.extras.is_empty();
            is_needed.then(|| Departure {
                line: own(&requirement.name),
                requirement,
                from_index,
            })
        });
        departures.collect()
    }
}

impl<'a> Commands<'a> {
    /// Replaces the plan's installing steps with those of the lock's own tool.
    pub(super) fn use_lock(&mut self) {
        let is_own = |step: &mut Step| step.effect != Effect::Prepare;
        let own_steps = self.plan.steps.extract_if(.., is_own).collect();
        self.plan.satisfied = false;
        let departures = self.revision.departures();
        match self.revision.situation.tool {
            Tool::Poetry => self.use_poetry(&departures),
            _ => self.use_uv(&departures, own_steps),
        }
    }

    /// The environment that is installed into, unless the plan makes one.
    fn existing(&self) -> Option<&'a str> {
        let env = self.revision.situation.machine.python.known()?;
        env.prefix
            .as_deref()
            .filter(|_| self.plan.new_environment.is_none())
    }

    /// The one that the plan makes, unless the tool finds it by itself.
    fn unusual_environment(&self) -> Option<&'a str> {
        let new = self.revision.plan.new_environment.as_deref();
        new.filter(|name| *name != ".venv" || !is_current(self.revision.project().folder(0)))
    }

    fn step(&self, program: &str, words: &[&str]) -> Step {
        let mut step = Step::new([&[program], words].concat()).with_effect(Effect::Complete);
        let folder = self.revision.project().folder(0);
        if !is_current(folder) {
            let folder = as_operand(&folder.display().to_string());
            step.argv.extend(["--project".to_owned(), folder]);
        }
        step
    }

    /// The extras and the dependency groups, each after its option.
    fn groups(&self, of_extra: &str, of_group: &str) -> Vec<String> {
        let situation = self.revision.situation;
        let option = |name: &String| match situation.project.dependency_groups.contains(name) {
            true => [of_group.to_owned(), name.clone()],
            false => [of_extra.to_owned(), name.clone()],
        };
        situation.groups.iter().flat_map(option).collect()
    }

    fn use_uv(&mut self, departures: &[Departure], own_steps: Vec<Step>) {
        let mut sync = self.step("uv", &["sync"]);
        sync.argv.extend(self.groups("--extra", "--group"));
        let (plan, situation) = (self.revision.plan, self.revision.situation);
        if let Some(prefix) = self.existing() {
            // Without it, uv removes every package that the lock does not have.
            sync.argv.push("--inexact".to_owned());
            sync = sync.with_env("UV_PROJECT_ENVIRONMENT", prefix);
        } else if let Some(name) = self.unusual_environment() {
            sync.argv.push("--active".to_owned());
            sync = sync.with_env("VIRTUAL_ENV", name);
        }
        // A .python-version would make uv replace the environment.
        let series = plan.python.series().to_string();
        let python = self.existing().map_or(series, String::from);
        sync.argv.extend(["--python".to_owned(), python]);
        let names = || departures.iter().map(|own| &*own.requirement.name);
        let is_gone = |line: &&Dependency| line.has_moved() && !situation.applies(line);
        let gone = situation.project.dependencies.iter().filter(is_gone);
        let skipping = |name: &str| ["--no-install-package", name].map(String::from);
        let unwanted = gone.map(Dependency::name).chain(self.unwanted_cuda());
        sync.argv.extend(unwanted.flat_map(skipping));
        if departures.iter().all(|own| self.is_allowed(own)) {
            let upgrade =
                |own: &Departure| ["--upgrade-package".to_owned(), own.requirement.text.clone()];
            sync.argv.extend(departures.iter().flat_map(upgrade));
            let note = format!(
                "uv changes {} in uv.lock, and keeps the other versions where it can.",
                list(names(), "and")
            );
            self.notes.extend((!departures.is_empty()).then_some(note));
            self.plan.steps.push(sync);
            return;
        }
        // uv's command line cannot add an index for torch alone, so the lock stays as it is.
        sync.argv
            .extend(names().chain(self.other_cuda()).flat_map(skipping));
        self.plan.steps.push(sync);
        let is_of_plan = |name: &str| plan.wheels().any(|wheel| wheel.name == name);
        if names().any(is_of_plan) {
            self.plan.steps.extend(own_steps);
        }
        let all = departures.iter().map(|own| &own.requirement);
        let moved = all.filter(|own| !is_of_plan(&own.name));
        let moved: Vec<String> = moved.map(|own| own.text.clone()).collect();
        if !moved.is_empty() {
            let pins = plan.wheels().map(|wheel| wheel.requirement.clone());
            self.complete(Install {
                requirements: pins.chain(moved).collect(),
                ..Install::default()
            });
        }
        let note = format!(
            "uv.lock stays as it is, so start programs with `uv run --no-sync`: a plain `uv run` or `uv sync` puts the locked {} back. To keep the change, replace pyproject.toml with what `--format pyproject` writes, and run `uv sync`.",
            list(names().take(1), "and")
        );
        self.notes.push(note);
    }

    /// What the lock has for a CUDA extra that the plan has taken off.
    fn unwanted_cuda(&self) -> BTreeSet<&'a str> {
        let has_lost = |line: &Dependency| {
            let written = line.written().parse::<Requirement>();
            written.is_ok_and(|own| own.extras.len() > line.requirement.extras.len())
        };
        let is_wanted = !self.revision.project().dependencies.iter().any(has_lost);
        let is_cuda = |name: &str| {
            name.starts_with("nvidia-") && name.contains("-cu") || name.starts_with("jax-cuda")
        };
        let names = self.revision.project().locked.iter().map(|own| &*own.name);
        names.filter(|name| !is_wanted && is_cuda(name)).collect()
    }

    /// Whether the lock can take the version while pyproject.toml stays as it is.
    fn is_allowed(&self, departure: &Departure) -> bool {
        let (situation, own) = (self.revision.situation, &departure.requirement);
        let line = departure.line;
        let has_source = line.is_some_and(|line| situation.pin(line).is_some() || line.has_moved());
        let is_rival =
            |index: &&Index| index.holds != Holds::Pypi && index.role != IndexRole::Explicit;
        let has_extra = |extra| line.is_some_and(|line| line.requirement.extras.contains(extra));
        let wanted = situation.wanted(&own.name);
        !departure.from_index
            && !has_source
            && !situation.indexes().iter().any(is_rival)
            && own.extras.iter().all(has_extra)
            && self.revision.project().locks(&own.name).next().is_some()
            && own.pin().is_some_and(|version| wanted.allows(version))
    }

    /// The locked libraries of another CUDA major, which would share their files with the plan's.
    fn other_cuda(&self) -> Vec<&'a str> {
        let plan = self.revision.plan;
        let is_replaced = !self.revision.keeps_torch() && plan.site.os != Os::Windows;
        let cuda = plan.torch.as_ref().and_then(|build| build.cuda);
        let Some(cuda) = cuda.filter(|_| is_replaced) else {
            return Vec::new();
        };
        let is_shared = |name: &&str| {
            let library = name.trim_start_matches("nvidia-").split('-').next();
            comes_with_torch(name)
                && matches!(library, Some("cudnn" | "nccl" | "cusparselt" | "nvshmem"))
                && !name.ends_with(&format!("-cu{}", cuda.major))
        };
        let names = self.revision.project().locked.iter().map(|own| &*own.name);
        let mut names: Vec<&str> = names.filter(is_shared).collect();
        names.dedup();
        names
    }

    fn use_poetry(&mut self, departures: &[Departure]) {
        let (project, mut steps) = (self.revision.project(), Vec::new());
        let index = self.revision.plan.recipe.index.as_ref();
        let mut source = None;
        if let Some(index) = index.filter(|_| departures.iter().any(|own| own.from_index)) {
            let own = project.indexes.iter().find(|own| own.is_at(&index.url));
            let name = own.and_then(|own| own.name.clone());
            let name = source.insert(name.unwrap_or_else(|| format!("pytorch-{}", index.variant)));
            let add = ["source", "add", "--priority", "explicit", name, &index.url];
            steps.extend(own.is_none().then(|| self.step("poetry", &add)));
        }
        // torch and its companions must be added together, or the first is held by the others' locks.
        let mut adds = BTreeMap::<Vec<String>, Vec<String>>::new();
        for departure in departures {
            let mut options = Vec::new();
            let has_source = departure.line.is_some_and(|line| !line.pins.is_empty());
            let source = source
                .as_deref()
                .filter(|_| departure.from_index)
                .or(has_source.then_some("PyPI"));
            options.extend(source.map(|name| format!("--source={name}")));
            options.extend(match departure.line.map(|line| &line.role) {
                Some(Role::Optional(name)) if project.dependency_groups.contains(name) => {
                    Some(format!("--group={name}"))
                }
                Some(Role::Optional(name)) => Some(format!("--optional={name}")),
                _ => None,
            });
            adds.entry(options)
                .or_default()
                .push(departure.requirement.text.clone());
        }
        for (options, requirements) in adds {
            let mut step = self.step("poetry", &["add", "--lock"]);
            step.argv.extend(options.into_iter().chain(requirements));
            steps.push(step);
        }
        let mut install = self.step("poetry", &["install", "--no-root"]);
        install.argv.extend(self.groups("--extras", "--with"));
        steps.push(install);
        let environment = self.unusual_environment().or(self.existing());
        let within = |step| {
            environment
                .iter()
                .fold(step, |step: Step, name| step.with_env("VIRTUAL_ENV", *name))
        };
        self.plan.steps.extend(steps.into_iter().map(within));
        let names = list(departures.iter().map(|own| &own.requirement.name), "and");
        let note = format!(
            "Poetry changes {names} in pyproject.toml and poetry.lock, and keeps the other versions where it can."
        );
        self.notes.extend((!names.is_empty()).then_some(note));
    }
}

fn is_current(folder: &Path) -> bool {
    folder
        .components()
        .all(|part| part == std::path::Component::CurDir)
}
