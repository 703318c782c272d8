//! What becomes of each line of a project under a plan, whatever format it is then written in.

mod changes;
mod line_changes;

use std::collections::HashSet;

use super::conda_spec::{CondaSpec, channel_name};
use super::family::is_family;
use super::forecast::Forecast;
use super::model::{Dependency, Index, LineSpan, Project, Role};
use super::situation::Situation;
use crate::base::version::{CudaVersion, first_parts};
use crate::plan::files::{index_lines, option_lines};
use crate::plan::{CondaRecipe, Wheel};
use crate::report::Plan;
pub(crate) use changes::Change;
use line_changes::{Reviser, admits, is_same_package};

/// How much of a project is made to follow the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// It works as it is. Open ranges of the plan's wheels are pinned, and nothing else changes.
    Nothing,
    /// Its way to torch is right, and only other packages change.
    Others,
    Everything,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum LineChange {
    Keep,
    /// It is for another platform, Python or extra.
    Idle,
    /// Without the marker.
    Replace(String),
    Drop,
}

impl Extent {
    /// Whether the lines about this package may change.
    pub(super) fn covers(self, name: &str) -> bool {
        self == Self::Everything || (self == Self::Others && !is_family(name))
    }
}

impl LineChange {
    pub(super) fn is_edit(&self) -> bool {
        matches!(self, Self::Replace(_) | Self::Drop)
    }

    /// What then stands in place of `own`.
    pub(super) fn applied_to<'t>(&'t self, own: &'t str) -> Option<&'t str> {
        match self {
            Self::Keep | Self::Idle => Some(own),
            Self::Replace(text) => Some(text),
            Self::Drop => None,
        }
    }
}

pub(super) struct Revision<'a> {
    /// With the plan's Python.
    pub situation: &'a Situation<'a>,
    pub forecast: &'a Forecast,
    pub plan: &'a Plan,
    pub extent: Extent,
    /// One for each of the project's dependencies.
    pub dependencies: Vec<LineChange>,
    /// One for each of its conda specs.
    pub specs: Vec<LineChange>,
    pub new_wheels: Vec<&'a Wheel>,
    pub new_specs: Vec<String>,
    pub channels: Vec<String>,
    /// A line of a constraints file must change, so that file cannot be named as it is.
    pub constraints_change: bool,
    /// The packages that the project requires here.
    pub installed: HashSet<&'a str>,
}

impl<'a> Revision<'a> {
    pub(super) fn new(
        situation: &'a Situation<'a>,
        forecast: &'a Forecast,
        plan: &'a Plan,
        extent: Extent,
    ) -> Self {
        let project = situation.project;
        let mut reviser = Reviser::new(situation, forecast, plan, extent);
        let specs = project.conda.specs.iter();
        let specs = specs.map(|spec| reviser.spec(spec)).collect();
        let dependencies = reviser.dependencies();
        let mut lines = project.dependencies.iter().zip(&dependencies);
        let constraints_change =
            lines.any(|(line, edit)| line.role == Role::Constraint && edit.is_edit());
        let (new_wheels, new_specs) = reviser.untaken();
        let recipe = plan
            .recipe
            .conda
            .as_ref()
            .filter(|_| extent == Extent::Everything || project.conda.channels.is_empty());
        Self {
            situation,
            forecast,
            plan,
            extent,
            dependencies,
            specs,
            new_wheels,
            new_specs,
            channels: channels(project, recipe),
            constraints_change,
            installed: situation.installed().map(Dependency::name).collect(),
        }
    }

    /// Whether torch's lines, and the indexes that they are found on, stay as they are.
    pub(super) fn keeps_torch(&self) -> bool {
        self.extent != Extent::Everything || self.plan.torch.is_none()
    }

    /// Whether the plan takes something from PyTorch's index that the project did not.
    pub(super) fn changes_index(&self) -> bool {
        let is_new = |wheel: &Wheel| wheel.from_index && !is_family(&wheel.name);
        !self.keeps_torch() || (self.extent == Extent::Others && self.plan.wheels().any(is_new))
    }

    /// pip wants hashes on every line or on none, and a new line has none.
    pub(super) fn drops_hashes(&self) -> bool {
        self.project().has_hashes && self.extent != Extent::Nothing
    }

    pub(super) fn project(&self) -> &'a Project {
        self.situation.project
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = (&'a Dependency, &LineChange)> {
        let lines = self.project().dependencies.iter().zip(&self.dependencies);
        lines.filter(|(line, _)| line.is_in_file())
    }

    pub(super) fn spec_lines(&self) -> impl Iterator<Item = (&'a CondaSpec, &LineChange)> {
        self.project().conda.specs.iter().zip(&self.specs)
    }

    /// The conda specs that remain, as they are to be written, with their places.
    pub(super) fn conda_specs(&self) -> impl Iterator<Item = (&str, Option<LineSpan>)> {
        let own = self
            .spec_lines()
            .filter_map(|(spec, edit)| Some((edit.applied_to(&spec.text)?, Some(spec.place))));
        own.chain(self.new_specs.iter().map(|spec| (spec.as_str(), None)))
    }

    /// Those of the plan for which the project has no line.
    pub(super) fn new_requirements(&self) -> impl Iterator<Item = String> {
        self.new_wheels.iter().map(|own| own.requirement.clone())
    }

    pub(super) fn lacks_pip(&self) -> bool {
        self.project().conda.spec("pip").is_none()
    }

    pub(super) fn override_cuda(&self) -> Option<CudaVersion> {
        self.plan.recipe.conda.as_ref()?.override_cuda
    }

    /// The project's `--no-index`, if it stays.
    pub(super) fn no_index(&self) -> Option<LineSpan> {
        self.project().no_index.filter(|_| self.keeps_torch())
    }

    /// The project's name for its conda environment, if a new one can safely have it.
    pub(super) fn environment_name(&self) -> String {
        let is_safe = |name: &&String| {
            name.starts_with(char::is_alphanumeric)
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.".contains(c))
                && !["base", "root"].contains(&name.as_str())
        };
        let own = self.project().conda.name.as_ref().filter(is_safe).cloned();
        let lead = self.plan.packages.first().map(|own| own.environment_name());
        own.or(lead).unwrap_or_default()
    }

    /// The plan's index and pages take the place of those that the project names for its own torch.
    pub(super) fn keeps(&self, index: &Index) -> bool {
        self.keeps_torch()
            || !(index.holds.is_pytorch() || self.replaces(index) || self.is_for_other_torch(index))
    }

    /// Whether the plan has another page of the same site.
    pub(super) fn replaces(&self, index: &Index) -> bool {
        let mut pages = self.plan.wheels().filter_map(|wheel| wheel.page.as_ref());
        let site = |url: &str| url.split('/').nth(2).map(String::from);
        pages.clone().any(|page| site(page) == site(&index.url))
            && pages.all(|page| *page != index.url)
    }

    /// As `.../torch-1.13.0+cu117.html` is, beside torch 2.7.
    fn is_for_other_torch(&self, index: &Index) -> bool {
        let url = index.url.replace("torch-", "torch");
        self.plan.torch.as_ref().is_some_and(|build| {
            let own = format!("torch{}", first_parts(&build.version, 2));
            (url.contains("torch1.") || url.contains("torch2."))
                && url.contains("cu1")
                && !(url.contains(&own) && url.contains(&build.variant.to_string()))
        })
    }

    /// Beside other dependencies, only the pages of the plan's wheels. uv takes a package from the
    /// first index that has it, and PyTorch's has old copies of requests and the like.
    pub(super) fn new_index_lines(&self) -> Vec<String> {
        let mut wheels = self.plan.recipe.wheels.clone();
        wheels.retain(|wheel| wheel.page.is_some() && self.extent != Extent::Nothing);
        let mut of_pages = option_lines(&wheels);
        for own in &self.project().indexes {
            of_pages.retain(|line| *line != format!("--find-links {}", own.url));
        }
        [self.lines_for_pytorch_index(), of_pages].concat()
    }

    fn lines_for_pytorch_index(&self) -> Vec<String> {
        let recipe = &self.plan.recipe;
        let Some(mut index) = recipe.index.clone().filter(|_| self.changes_index()) else {
            return Vec::new();
        };
        let has_others = self.has_others();
        if !has_others || index.flat {
            index.exclusive &= !has_others;
            return index_lines(&index);
        }
        let wheels = recipe.wheels.iter().filter(|wheel| wheel.from_index);
        let page = |wheel: &Wheel| format!("--find-links {}/{}/", index.url, wheel.name);
        wheels.map(page).collect()
    }

    /// What the project installs with pip and the plan does not.
    pub(super) fn others(&self) -> impl Iterator<Item = (&'a Dependency, &LineChange)> {
        self.lines().filter(|(line, edit)| {
            line.role != Role::Constraint
                && !matches!(edit, LineChange::Idle | LineChange::Drop)
                && !self.is_planned(line)
        })
    }

    pub(super) fn has_others(&self) -> bool {
        self.others().next().is_some()
    }

    pub(super) fn is_planned(&self, line: &Dependency) -> bool {
        let mut planned = self.plan.packages.iter();
        planned.any(|package| is_same_package(&package.name, line.package()))
    }

    /// Whether the plan's own pins can be installed together with the file as it is.
    pub(super) fn agrees_with_file(&self) -> bool {
        let project = self.project();
        let agrees = |(line, edit): (&Dependency, &LineChange)| match edit {
            LineChange::Keep | LineChange::Idle => true,
            LineChange::Replace(text) => {
                admits(line, text) && !line.has_moved() && !line.is_of_package
            }
            LineChange::Drop => false,
        };
        self.extent == Extent::Nothing
            || (!project.has_hashes
                && project.no_index.is_none()
                && project.indexes.iter().all(|index| self.keeps(index))
                && self.lines().all(agrees))
    }
}

/// The project's channels with the plan's. The one that has the plan's torch goes before the
/// others that have a torch, which would hide it under strict priority.
fn channels(project: &Project, recipe: Option<&CondaRecipe>) -> Vec<String> {
    let mut channels: Vec<String> = project.conda.listed_channels().cloned().collect();
    let needed = recipe.map_or(&[][..], |recipe| &recipe.channels);
    for (rank, channel) in needed.iter().enumerate() {
        let first_of = |wanted: &[&str]| {
            (channels.iter()).position(|own| wanted.contains(&&*channel_name(own)))
        };
        let (own, end) = (first_of(&[channel]), channels.len());
        let latest = match *channel {
            _ if rank == 0 => first_of(&["defaults", "pytorch", "conda-forge"]).unwrap_or(0),
            // conda-forge and defaults have the same libraries, but not for every CUDA.
            "nvidia" => first_of(&["defaults", "conda-forge", "nodefaults"]).unwrap_or(end),
            _ => own.or(first_of(&["nodefaults"])).unwrap_or(end),
        };
        if own.is_none_or(|own| own > latest) {
            let moved = own.map_or_else(|| (*channel).to_owned(), |own| channels.remove(own));
            channels.insert(latest, moved);
        }
    }
    if channels.is_empty() && !project.is_conda() {
        let usual = CondaRecipe::python_only().channels;
        channels.extend(usual.into_iter().map(String::from));
    }
    channels
}
