//! The commands that install a whole project: the plan's, and then the other dependencies.

use super::companions;
use super::conda_spec::CondaSpec;
use super::family::is_family;
use super::lists::{ListFile, Lists};
use super::model::{Dependency, Format, IndexRole, Role};
use super::revision::{Extent, LineChange, Revision};
use crate::base::error::Error;
use crate::base::text::list;
use crate::base::url::without_secrets;
use crate::base::version::PackageVersion;
use crate::machine::{Installer, PythonEnv};
use crate::plan::{Action, CondaInstall, Install, Location, Site, Wheel, WheelSource};
use crate::report::{Effect, Finding, Plan, Step};
use crate::resolve::hindered;

/// cmd.exe refuses a line of more than 8,191 characters.
const LONGEST_COMMAND: usize = 8000;

pub(super) struct Commands<'a> {
    pub revision: &'a Revision<'a>,
    /// With the whole project in its steps.
    pub plan: Plan,
    pub notes: Vec<String>,
    /// Why the commands cannot be run as they stand.
    pub incomplete: Option<Error>,
    pub lists: Vec<ListFile>,
    /// Why some package cannot be compiled, and is left out.
    pub refusal: Option<Finding>,
}

impl<'a> Commands<'a> {
    pub(super) fn of(revision: &'a Revision<'a>) -> Self {
        let mut commands = Self {
            revision,
            plan: revision.plan.clone(),
            notes: Vec::new(),
            incomplete: None,
            lists: Vec::new(),
            refusal: None,
        };
        match revision.is_locked() {
            true => commands.use_lock(),
            false => commands.add_project(),
        }
        commands
    }

    /// Adds a step that leaves the plan's own packages as they are.
    pub(super) fn complete(&mut self, mut install: Install) {
        install.completes = true;
        let step = self.plan.site.step(Action::Install(install));
        self.plan.steps.push(step);
        self.plan.satisfied = false;
    }

    fn add_project(&mut self) {
        let revision = self.revision;
        let (project, forecast, recipe) =
            (revision.project(), revision.forecast, &revision.plan.recipe);
        // A pipe cannot be read a second time.
        let reads_file = project.format == Format::Requirements
            && project.image.is_none()
            && revision.agrees_with_file()
            && !revision.compiles()
            && !project.name().starts_with("/dev/");
        // The resolver's commands would take torch from elsewhere than the file does.
        let has_own_way =
            forecast.needs_no_index || (forecast.is_from_index && recipe.index.is_none());
        let checks_hashes = project.has_hashes && !revision.drops_hashes();
        let is_left_to_file =
            revision.extent != Extent::Everything && (checks_hashes || has_own_way);
        if is_left_to_file {
            self.plan
                .steps
                .retain(|step| step.effect == Effect::Prepare);
            self.plan.replaces.clear();
        }
        self.use_own_pypi();
        let may_miss_some = !is_left_to_file && !revision.situation.options.knows_all;
        let unplanned = may_miss_some.then(|| companions::unplanned(revision));
        let (pages, note) = unplanned.flatten().unwrap_or_default();
        let has_others = revision.has_others();
        if is_left_to_file || has_others {
            // The plan's pins keep the other packages from replacing its builds.
            let is_repeated = |wheel: &&Wheel| match is_left_to_file {
                true => {
                    revision.new_wheels.contains(wheel)
                        || (reads_file && !checks_hashes && !is_family(&wheel.name))
                }
                false => {
                    reads_file || !revision.others().any(|(line, _)| line.name() == wheel.name)
                }
            };
            let pins = recipe.wheels.iter().filter(is_repeated);
            let mut of_pytorch = (project.indexes.iter())
                .filter(|index| index.holds.is_pytorch() && index.role != IndexRole::Links);
            let install = Install {
                merges_indexes: (reads_file || is_left_to_file)
                    && has_others
                    && of_pytorch.any(|index| revision.keeps(index)),
                requirements: pins.map(|wheel| wheel.requirement.clone()).collect(),
                arguments: match reads_file {
                    true => vec!["-r".to_owned(), as_operand(&project.name())],
                    false => self.short_for_pip(listed(revision, is_left_to_file)),
                },
                sources: [pages, Wheel::pages(&recipe.wheels)].concat(),
                only_wheels: Wheel::that_may_compile(&recipe.wheels),
                ..Install::default()
            };
            if recipe.wheels.is_empty()
                && !project.is_conda()
                && let Some(last) = self.plan.steps.last_mut()
            {
                *last = last.changed(|action| {
                    if let Action::Conda(conda) = action {
                        conda.specs.push("pip".to_owned());
                    }
                });
            }
            let same = self.plan.site.step(Action::Install(install.clone()));
            if !self.plan.steps.iter().any(|done| done.argv == same.argv) {
                self.complete(install);
            }
        }
        let hindrance = self.add_last_steps(!reads_file).err();
        self.refusal = hindrance.as_ref().map(hindered);
        if project.is_conda() {
            self.fill_environment();
        }
        self.remark(reads_file);
        self.notes.extend(note);
        if let Lists::WrittenBy(command) = &revision.situation.options.lists
            && !self.lists.is_empty()
        {
            self.plan.steps.insert(0, Step::new(command));
            let files = list(self.lists.iter().map(|file| file.name), "and");
            self.notes.push(format!(
                "The first command writes the project's long list of packages to {files}."
            ));
        }
    }

    /// The project's mirror of PyPI serves torch's own dependencies too.
    fn use_own_pypi(&mut self) {
        let mut indexes = self.revision.project().indexes.iter();
        let Some(index) = indexes.rfind(|index| index.is_own_pypi() && is_public(&index.url))
        else {
            return;
        };
        self.plan.change_installs(|install| {
            if !install.names_index() {
                install.sources.push(WheelSource::Index(index.url.clone()));
            }
        });
    }

    /// Replaces the resolver's conda command with one for all of the project's conda packages.
    fn fill_environment(&mut self) {
        let (revision, situation) = (self.revision, self.revision.situation);
        let is_by_pip = |action: &Action| matches!(action, Action::Install(_));
        let (by_pip, mut steps): (Vec<Step>, Vec<Step>) = self
            .plan
            .steps
            .drain(..)
            .partition(|step| step.action().is_some_and(is_by_pip));
        steps.retain(|step| step.effect != Effect::Install);
        let mut specs = forced_specs(revision);
        specs.extend((!by_pip.is_empty() && revision.lacks_pip()).then(|| "pip".to_owned()));
        let (no_defaults, channels): (Vec<String>, _) = revision
            .channels
            .iter()
            .cloned()
            .partition(|channel| channel == "nodefaults");
        let solve = Action::Conda(CondaInstall {
            channels,
            only_these_channels: !no_defaults.is_empty(),
            specs: self.short_for_conda(specs),
            override_cuda: revision.override_cuda(),
            ..CondaInstall::default()
        });
        let plan = &mut self.plan;
        let asked = situation.asked.installer.filter(|own| own.is_conda());
        let usual = situation
            .machine
            .python
            .known()
            .map(PythonEnv::conda_program);
        let conda = asked.or(usual).unwrap_or(Installer::Conda);
        let location = match (situation.conda_prefix, &plan.site.location) {
            (Some(prefix), Location::Existing { python, .. }) => Location::Existing {
                python: python.clone(),
                prefix: Some(prefix.to_owned()),
            },
            _ => Location::NewConda {
                name: revision.environment_name(),
            },
        };
        let site = Site {
            location,
            conda,
            ..plan.site.clone()
        };
        plan.steps = [steps, vec![site.step(solve)], by_pip].concat();
        plan.move_to(site, is_by_pip);
        plan.installer = conda;
        plan.satisfied = false;
    }

    /// Takes the credentials out of the commands, and says what the commands cannot do.
    fn remark(&mut self, reads_file: bool) {
        let (project, plan) = (self.revision.project(), &mut self.plan);
        let mut gap = None;
        let mut hide = |word: &mut String| {
            let public = without_secrets(word);
            if public != *word {
                gap = Some("the credentials in the project's URLs are left out of the commands");
            } else if word.contains("${") {
                gap = gap.or(Some(
                    "the project's ${...} variables are not filled in by the commands",
                ));
            }
            *word = public;
        };
        for step in &mut plan.steps {
            *step = step.changed(|action| match action {
                Action::Install(install) => install.arguments.iter_mut().for_each(&mut hide),
                Action::Conda(conda) => conda
                    .channels
                    .iter_mut()
                    .chain(&mut conda.specs)
                    .for_each(&mut hide),
                _ => {}
            });
        }
        let length = |step: &Step| step.argv.iter().map(|word| word.len() + 3).sum::<usize>();
        let is_long = plan.steps.iter().any(|step| length(step) > LONGEST_COMMAND);
        let own_format = project.format.flag();
        let way_out = format!(
            "write the revised file with `envcheck resolve -r FILE --format {own_format} -o NEW`, and install from that"
        );
        let notes = &mut self.notes;
        notes.extend(gap.map(|gap| format!("As {gap}, they may fail. In that case {way_out}.")));
        notes
            .extend(is_long.then(|| format!("If a command is too long for the shell, {way_out}.")));
        if project.has_hashes && !reads_file {
            notes.push("The commands do not check the project's hashes.".to_owned());
        }
        if project.format == Format::Setup && !project.needs_torch_to_build {
            notes.push("The commands install the dependencies. `pip install --no-deps -e .` then adds the project itself.".to_owned());
        }
        if project.is_pyproject() && !project.needs_torch_to_build {
            notes.push("The commands install the dependencies, and not the project itself. `--format pyproject` gives a file that keeps this build.".to_owned());
        }
        notes.extend(self.revision.workspace_note());
        self.incomplete = gap.map(|gap| Error::new(gap).with_hint(way_out));
    }
}

fn is_public(url: &str) -> bool {
    url.starts_with("https://") && without_secrets(url) == url && !url.contains("${")
}

/// The project's dependencies and options, as arguments of `pip install`.
fn listed(revision: &Revision, with_torch: bool) -> Vec<String> {
    let project = revision.project();
    let mut arguments = Vec::new();
    for (line, edit) in revision.lines() {
        let is_listed = match line.role {
            _ if *edit == LineChange::Idle => false,
            Role::Constraint => revision.is_inlined(line),
            _ if revision.comes_last(line) => false,
            _ => with_torch || !revision.is_planned(line),
        };
        if let Some(text) = revision.text_for_pip(line, edit).filter(|_| is_listed) {
            arguments.extend(line.editable.then(|| "-e".to_owned()));
            arguments.push(from_current_folder(revision, line, text));
        }
    }
    for include in revision.kept_constraints() {
        let file = project.document_name(include.document);
        arguments.extend(["-c".to_owned(), as_operand(&file)]);
    }
    for index in revision.indexes_for_pip() {
        let flag = index
            .flag()
            .filter(|_| with_torch || !index.holds.is_pytorch());
        arguments.extend(flag.map(|flag| match &index.folder {
            Some(folder) => format!("{flag}={}", folder.display()),
            None => format!("{flag}={}", index.url),
        }));
    }
    arguments.extend(revision.no_index().map(|_| "--no-index".to_owned()));
    arguments.extend(project.pip_options.iter().cloned());
    arguments
}

/// pip takes a path from the current folder; conda, uv and Poetry take it from the file's.
pub(super) fn from_current_folder(revision: &Revision, line: &Dependency, text: String) -> String {
    let project = revision.project();
    let folder = project.folder(line.place.document);
    let is_relative = text.starts_with('.') || line.local.is_some();
    match project.format != Format::Requirements && is_relative && !folder.as_os_str().is_empty() {
        true => as_operand(&folder.join(text).display().to_string()),
        false => text,
    }
}

/// A path that no program takes for an option.
pub(super) fn as_operand(path: &str) -> String {
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.to_owned()
    }
}

/// The project's conda specs, with the plan's builds of torch and its companions. A file that is
/// left as it is would still let the solver take a CPU build.
fn forced_specs(revision: &Revision) -> Vec<String> {
    let mut texts: Vec<String> = revision
        .conda_specs()
        .map(|(text, _)| text.to_owned())
        .collect();
    let Some(recipe) = &revision.plan.recipe.conda else {
        return texts;
    };
    let specs = recipe.specs.iter().flat_map(|own| own.parse::<CondaSpec>());
    for planned in specs.filter(|spec| spec.package().is_some()) {
        let own = texts.iter_mut().find_map(|text| {
            let spec = text.parse::<CondaSpec>().ok()?;
            (spec.package() == planned.package()).then_some((text, spec))
        });
        match own {
            None => texts.push(planned.text),
            Some((_, spec)) if spec.build.is_some() || spec.name != planned.name => {}
            Some((text, spec)) => match spec.channel.as_deref() {
                None => *text = planned.text,
                Some(channel) if recipe.channels.first() == Some(&channel) => {
                    *text = format!("{channel}::{}", planned.text);
                }
                // Another channel has other build strings.
                Some(_) => {}
            },
        }
    }
    texts
}

impl Plan {
    pub(super) fn has_package(&self, name: &str) -> bool {
        self.packages.iter().any(|own| own.name == name)
    }

    /// Its packages, but for those whose version conda's solver picks.
    pub(super) fn releases(&self) -> impl Iterator<Item = (&str, PackageVersion)> {
        let packages = self.packages.iter();
        packages.filter_map(|own| Some((own.name(), own.version.parse().ok()?)))
    }

    pub(super) fn wheels(&self) -> std::slice::Iter<'_, Wheel> {
        self.recipe.wheels.iter()
    }
}
