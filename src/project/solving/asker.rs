//! Solves a list of lines, with stand-ins for the packages that only running code would tell about.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lines::{Kind, Lines};
use super::question::{Failure, Question, Releases, Reply, Resolver, Scope};
use crate::base::error::{Error, Result};
use crate::base::platform::{Os, Platform};
use crate::base::requirement::Requirement;
use crate::base::url::{PythonTag, WheelName};
use crate::base::version::{GlibcVersion, PythonVersion};
use crate::compat::Target;
use crate::matrix::{Matrix, TORCH};
use crate::project::draft::Draft;
use crate::project::family::{comes_with_torch, is_family, pypi_name};
use crate::project::model::{IndexRole, Project};
use crate::project::url::Holds;

const MOST_QUESTIONS: usize = 200;
/// Ubuntu 22.04's, for a machine whose own is not known.
const USUAL_GLIBC: GlibcVersion = GlibcVersion::new(2, 35);
const OLDEST_PYTHON: PythonVersion = PythonVersion::new(3, 6);

/// What PyPI has of a package that has no wheel for the target.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Wheels {
    /// None for this system: everyone there builds it from source.
    None,
    /// For this system, and these Pythons.
    For(Vec<PythonVersion>),
    /// Some fit, so their lack is not the obstacle.
    Fitting,
}

pub(super) struct Asker<'a> {
    resolver: &'a dyn Resolver,
    /// As it is written.
    pub project: &'a Project,
    matrix: &'a Matrix,
    pub platform: Platform,
    glibc: GlibcVersion,
    /// With what each is known to require.
    stand_ins: RefCell<BTreeMap<String, Vec<String>>>,
    wheels: RefCell<HashMap<String, Vec<String>>>,
    allows_prereleases: Cell<bool>,
    asked: Cell<usize>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(resolver: &'a dyn Resolver, draft: &Draft<'a>, target: &Target) -> Self {
        let (project, matrix) = (draft.project, draft.matrix);
        let locked = || project.locked.iter();
        let mut stand_ins = BTreeMap::from_iter(locked().map(|own| (own.name.clone(), Vec::new())));
        for own in locked().filter(|own| own.has_wheels) {
            stand_ins.remove(&own.name);
        }
        let known = matrix.source_only().iter();
        stand_ins.extend(known.map(|known| (known.name.clone(), known.requires.clone())));
        Self {
            resolver,
            project,
            matrix,
            platform: target.platform,
            glibc: target.glibc.unwrap_or(USUAL_GLIBC),
            stand_ins: RefCell::new(stand_ins),
            wheels: RefCell::default(),
            allows_prereleases: Cell::new(project.pip_options.iter().any(|own| own == "--pre")),
            asked: Cell::new(0),
        }
    }

    pub(super) fn has_stand_in(&self, name: &str) -> bool {
        self.stand_ins.borrow().contains_key(name)
    }

    pub(super) fn add_stand_in(&self, name: &str) {
        let mut stand_ins = self.stand_ins.borrow_mut();
        stand_ins.entry(name.to_owned()).or_default();
    }

    pub(super) fn solve(&self, lines: &Lines) -> Result<Reply> {
        loop {
            let failure = match self.ask(&self.whole(lines))? {
                Reply::Unsolvable(failure) => failure,
                solved => return Ok(solved),
            };
            let before = self.stand_ins.borrow().len();
            for name in self.unexaminable(&failure, lines.python)? {
                self.add_stand_in(&name);
            }
            // A few companions on PyPI ask for a torch that only PyTorch's index has.
            for name in failure
                .needing_other_torch()
                .filter(|_| lines.has_other_torch)
            {
                self.add_stand_in(name);
            }
            // pip takes a pre-release that a dependency asks for, and uv does not.
            let is_allowed_now =
                || failure.wants_prerelease && !self.allows_prereleases.replace(true);
            if self.stand_ins.borrow().len() == before && !is_allowed_now() {
                return Ok(Reply::Unsolvable(failure));
            }
        }
    }

    /// Each requirement on its own. Nothing if one of them has no wheel.
    pub(super) fn releases(
        &self,
        scope: Scope,
        requirements: Vec<String>,
        python: PythonVersion,
    ) -> Result<Releases> {
        match self.ask(&self.question(scope, requirements, python))? {
            Reply::Solved(solution) => Ok(solution),
            Reply::Unsolvable(_) => Ok(Releases::default()),
        }
    }

    pub(super) fn wheels(&self, wanted: &Requirement, python: PythonVersion) -> Result<Wheels> {
        let text = format!("{}{}", wanted.name, wanted.versions);
        let mut known = self.wheels.borrow_mut();
        if !known.contains_key(&text) {
            known.insert(text.clone(), self.files(&text)?);
        }
        let files = known.get(&text).into_iter().flatten();
        let system = if self.platform.os == Os::Windows {
            "win_"
        } else {
            "linux"
        };
        let mut pythons = Vec::new();
        for wheel in files.filter_map(|file| WheelName::of(file)) {
            match wheel.python {
                _ if wheel.platform_tag != "any" && !wheel.platform_tag.contains(system) => {}
                Some(tag) if tag.admits(python) => return Ok(Wheels::Fitting),
                Some(PythonTag::Exactly(own) | PythonTag::From(own)) => pythons.push(own),
                _ => {}
            }
        }
        pythons.sort();
        pythons.dedup();
        // Without an upper limit, the wheels are those of old releases, and the newest is taken.
        let has_left_wheels = wanted.versions.is_open_above() && pythons.last() < Some(&python);
        Ok(match pythons.is_empty() || has_left_wheels {
            true => Wheels::None,
            false => Wheels::For(pythons),
        })
    }

    /// The wheels of the newest releases that have any.
    fn files(&self, requirement: &str) -> Result<Vec<String>> {
        let mut python = OLDEST_PYTHON;
        loop {
            let question = self.question(Scope::Anywhere, vec![requirement.to_owned()], python);
            match self.ask(&question)? {
                Reply::Solved(Releases(releases)) => {
                    return Ok(releases.into_iter().flat_map(|own| own.wheels).collect());
                }
                Reply::Unsolvable(failure) => match failure.oldest_python {
                    Some(oldest) if oldest > python => python = oldest,
                    _ => return Ok(Vec::new()),
                },
            }
        }
    }

    /// The packages of a failure that the real installation would get by other means: from source,
    /// from the project's own indexes, or from conda.
    fn unexaminable(&self, failure: &Failure, python: PythonVersion) -> Result<Vec<String>> {
        let mut indexes = self.project.indexes.iter();
        let has_other_index = indexes.any(|index| {
            matches!(index.holds, Holds::Unknown | Holds::Undefined)
                && index.role != IndexRole::Explicit
        });
        let is_had = |name: &str| {
            let mut specs = self.project.conda.specs.iter();
            is_family(name) || specs.any(|spec| pypi_name(&spec.name) == Some(name))
        };
        let lacking = failure.missing.iter().chain(&failure.for_others);
        // An index beside PyPI is no likely source of another build of a common package.
        let is_missing = |own: &Requirement| failure.missing.iter().any(|it| it.name == own.name);
        let lacking = lacking.filter(|own| {
            (has_other_index && is_missing(own))
                || (is_had(&own.name) && self.is_only_obstacle(failure, own))
        });
        let mut names: Vec<String> = lacking.map(|own| own.name.clone()).collect();
        for name in &failure.unbuilt {
            let wheels = match failure.wanted(name) {
                Some(wanted) => self.wheels(wanted, python)?,
                None => self.wheels(&name.parse()?, python)?,
            };
            if wheels == Wheels::None || (is_had(name) && wheels != Wheels::Fitting) {
                names.push(name.clone());
            }
        }
        Ok(names)
    }

    /// False where a clash merely lists some old releases that lack wheels.
    fn is_only_obstacle(&self, failure: &Failure, lacking: &Requirement) -> bool {
        (failure.wanted(&lacking.name)).is_some_and(|wanted| wanted.versions == lacking.versions)
            && (!is_family(&lacking.name) || failure.needs.is_empty())
    }

    fn ask(&self, question: &Question) -> Result<Reply> {
        if self.asked.replace(self.asked.get() + 1) >= MOST_QUESTIONS {
            return Err(Error::new(format!(
                "{MOST_QUESTIONS} runs of uv led to no answer"
            )));
        }
        self.resolver.ask(question)
    }

    fn question(&self, scope: Scope, requirements: Vec<String>, python: PythonVersion) -> Question {
        Question {
            scope,
            requirements,
            constraints: Vec::new(),
            overrides: Vec::new(),
            preferences: Vec::new(),
            stand_ins: BTreeMap::new(),
            allows_prereleases: self.allows_prereleases.get(),
            python,
            platform: self.platform,
            glibc: self.glibc,
        }
    }

    fn whole(&self, lines: &Lines) -> Question {
        let mut stand_ins = self.stand_ins.borrow().clone();
        let mut requirements = lines.texts(Kind::Required);
        for line in (lines.all.iter())
            .filter(|line| line.kind == Kind::Elsewhere && !line.name().is_empty())
        {
            stand_ins.entry(line.name().to_owned()).or_default();
            requirements.insert(0, line.name().to_owned());
        }
        let is_real = |text: &String| {
            text.parse::<Requirement>()
                .is_ok_and(|own| !stand_ins.contains_key(&own.name))
        };
        let real = |kind| Vec::from_iter(lines.texts(kind).into_iter().filter(is_real));
        let mut overrides = real(Kind::Override);
        if lines.has_other_torch {
            let libraries = self.libraries_of_torch().into_iter();
            overrides.extend(libraries.map(|name| format!("{name} ; sys_platform == 'none'")));
        }
        let locked = self.project.locked.iter();
        Question {
            constraints: real(Kind::Constraint),
            overrides,
            preferences: (locked
                .map(|own| format!("{}=={}", own.name, own.version.clone().without_local())))
            .collect(),
            stand_ins,
            ..self.question(Scope::Whole, requirements, lines.python)
        }
    }

    /// NVIDIA's packages that any torch on PyPI pins. triton is the same for all builds.
    fn libraries_of_torch(&self) -> BTreeSet<&str> {
        let builds = self.matrix.builds(TORCH).iter();
        let names = builds.flat_map(|build| build.requires.iter().map(|need| &*need.name));
        names
            .filter(|name| comes_with_torch(name) && *name != "triton")
            .collect()
    }
}
