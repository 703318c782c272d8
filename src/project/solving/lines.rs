//! A project's lines, as it is written or as a plan has it, in a resolver's terms.

use std::collections::{BTreeMap, HashSet};

use super::question::Releases;
use crate::base::requirement::Requirement;
use crate::base::version::{AnyOf, PackageVersion, PythonVersion};
use crate::plan::Wheel;
use crate::project::family::{is_family, meant_by, pins_torch};
use crate::project::model::{Dependency, PinTarget, Role};
use crate::project::revision::LineChange;
use crate::project::situation::Situation;
use crate::report::Plan;

#[derive(Debug, Clone)]
pub(super) struct Line {
    pub requirement: Requirement,
    pub kind: Kind,
    /// Its number among the project's dependencies, while it is the project's to change.
    pub own: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Required,
    Constraint,
    Override,
    /// It comes from a URL, a folder or another index, which is not asked.
    Elsewhere,
}

#[derive(Debug, Clone)]
pub(super) struct Lines {
    pub all: Vec<Line>,
    pub python: PythonVersion,
    /// torch is another build than PyPI's, so PyPI's pins of NVIDIA's libraries do not hold.
    pub has_other_torch: bool,
    /// Versions that the plan chose, and that another plan could change.
    pub planned: BTreeMap<String, PackageVersion>,
}

impl Line {
    /// None for a text that is no requirement.
    pub(super) fn new(text: &str, kind: Kind) -> Option<Self> {
        Some(Self {
            requirement: text.parse().ok()?,
            kind,
            own: None,
        })
    }

    pub(super) fn name(&self) -> &str {
        meant_by(&self.requirement.name)
    }

    /// Made of parsed parts only, so that nothing of a file can become an option. Without `+`
    /// parts: PyPI's release stands for all its builds.
    pub(super) fn text(&self) -> String {
        let mut spec = self.requirement.spec();
        spec.versions = self.requirement.versions.public(None);
        spec.extras.retain(|_| self.kind != Kind::Constraint);
        spec.to_string()
    }

    pub(super) fn allows(&self, version: &PackageVersion) -> bool {
        self.requirement.versions.public(None).contains(version)
    }

    pub(super) fn is_open(&self) -> bool {
        self.requirement.versions == AnyOf::everything()
    }
}

fn kind(situation: &Situation, line: &Dependency) -> Kind {
    let is_off_pypi = line.pins.iter().any(|pin| {
        situation.pin_applies(pin)
            && !matches!(&pin.to, PinTarget::Index(name) if name.eq_ignore_ascii_case("pypi"))
    });

    let is_elsewhere = is_off_pypi || line.names_build() || line.requirement.url.is_some();
    match line.role {
        _ if is_elsewhere && !is_family(line.name()) && line.role != Role::Constraint => {
            Kind::Elsewhere
        }
        _ if line.overrides => Kind::Override,
        Role::Constraint => Kind::Constraint,
        _ => Kind::Required,
    }
}

impl Lines {
    /// `line_changes` are those of a plan, or none.
    pub(super) fn of(situation: &Situation, line_changes: &[LineChange]) -> Self {
        let mut all = Vec::new();
        for (number, line) in situation.project.dependencies.iter().enumerate() {
            if !situation.applies(line) || !line.is_in_file() || line.is_read_folder() {
                continue;
            }
            let own = Some(number);
            all.extend(match line_changes.get(number) {
                Some(LineChange::Drop) => None,
                Some(LineChange::Replace(text)) if *text != line.requirement.text => {
                    let kind = match kind(situation, line) {
                        Kind::Elsewhere => Kind::Required,
                        kind => kind,
                    };
                    Line::new(text, kind)
                }
                _ => Some(Line {
                    requirement: line.requirement.clone(),
                    kind: kind(situation, line),
                    own,
                }),
            });
        }
        Self {
            all,
            python: situation.python,
            has_other_torch: false,
            planned: BTreeMap::new(),
        }
    }

    pub(super) fn add_plan(&mut self, plan: &Plan) {
        let releases = plan.releases();
        self.planned = releases.map(|(name, own)| (name.to_owned(), own)).collect();
        (self.all).extend(
            plan.wheels()
                .filter_map(|own| Line::new(&own.requirement, Kind::Required)),
        );
        // The matrix speaks for what only a package's own pages have.
        let is_off_pypi = |wheel: &Wheel| wheel.page.is_some() || wheel.requirement.contains(" @ ");
        let is_elsewhere = |name: &str| {
            plan.wheels()
                .any(|wheel| wheel.name == name && is_off_pypi(wheel))
                && !pins_torch(name)
        };
        self.planned.retain(|name, _| !is_elsewhere(name));
        self.all.retain(|line| !is_elsewhere(line.name()));
        let pins = self
            .planned
            .iter()
            .map(|(name, version)| format!("{name}=={version}"));
        self.all
            .extend(pins.filter_map(|pin| Line::new(&pin, Kind::Constraint)));
        self.has_other_torch =
            plan.recipe.conda.is_some() || plan.wheels().any(|own| own.from_index);
    }

    pub(super) fn with(&self, text: &str, kind: Kind) -> Self {
        let mut lines = self.clone();
        lines.all.extend(Line::new(text, kind));
        lines
    }

    /// With any version of these packages.
    pub(super) fn freeing(&self, is_freed: impl Fn(&str) -> bool) -> Self {
        let mut lines = self.clone();
        for line in lines.all.iter_mut().filter(|line| is_freed(line.name())) {
            line.requirement.versions = AnyOf::everything();
        }
        lines
    }

    pub(super) fn texts(&self, kind: Kind) -> Vec<String> {
        let mut lines: Vec<&Line> = self.all.iter().filter(|line| line.kind == kind).collect();
        // uv decides in this order. The other packages are to limit torch, and not torch them.
        lines.sort_by_key(|line| is_family(line.name()));
        let mut seen = HashSet::new();
        let texts = lines
            .into_iter()
            .filter(|line| !line.name().is_empty())
            .map(Line::text);
        texts.filter(|text| seen.insert(text.clone())).collect()
    }

    pub(super) fn requires(&self, name: &str) -> bool {
        let is_it = |line: &Line| matches!(line.kind, Kind::Required | Kind::Elsewhere);
        (self.all.iter()).any(|line| line.name() == name && is_it(line))
    }

    /// The nearest of the project's own lines through which this package comes.
    pub(super) fn bringer(&self, name: &str, solution: &Releases) -> Option<usize> {
        let above = solution.above(name).into_iter();
        let mut others = above.filter(|name| !is_family(name));
        others.find_map(|name| self.own(name))
    }

    /// The first of the project's own lines about this package.
    pub(super) fn own(&self, name: &str) -> Option<usize> {
        (self.all.iter().filter(|line| line.name() == name)).find_map(|line| line.own)
    }
}
