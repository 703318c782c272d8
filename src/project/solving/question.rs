//! What an outside resolver is asked, and what it replies.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::platform::Platform;
use crate::base::requirement::Requirement;
use crate::base::version::{GlibcVersion, PackageVersion, PythonVersion};
use crate::project::family::is_family;
use crate::project::model::reachable;

/// A program that resolves requirements from wheels alone, so that no package's code runs.
pub(crate) trait Resolver {
    /// The error says why it could not be asked.
    fn ask(&self, question: &Question) -> Result<Reply>;
}

#[derive(Debug, Clone)]
pub(crate) struct Question {
    pub scope: Scope,
    pub requirements: Vec<String>,
    pub constraints: Vec<String>,
    pub overrides: Vec<String>,
    /// Versions to keep where they fit.
    pub preferences: Vec<String>,
    /// Packages that are taken to exist in any version, each with what it requires.
    pub stand_ins: BTreeMap<String, Vec<String>>,
    pub allows_prereleases: bool,
    pub python: PythonVersion,
    pub platform: Platform,
    pub glibc: GlibcVersion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// With all that they require. The reply tells what requires what.
    Whole,
    /// The newest release of each, without what it requires. The reply tells its files and date.
    Newest,
    Oldest,
    /// As `Newest`, for any platform and any Python from the question's on.
    Anywhere,
}

#[derive(Debug, Clone)]
pub(crate) enum Reply {
    Solved(Releases),
    Unsolvable(Failure),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Releases(pub Vec<Release>);

#[derive(Debug, Clone)]
pub(crate) struct Release {
    pub name: String,
    pub version: PackageVersion,
    /// The packages that require it.
    pub via: Vec<String>,
    /// The names of its wheels.
    pub wheels: Vec<String>,
    /// When it was uploaded, in months since the year 0.
    pub month: Option<u32>,
}

/// The facts in a resolver's explanation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Failure {
    /// The question's requirements that take part.
    pub required: Vec<Requirement>,
    /// Some releases of a package, and what they require.
    pub needs: Vec<(Requirement, Requirement)>,
    /// Packages of which a release that would fit has source, and no wheel for the target.
    pub unbuilt: Vec<String>,
    /// Releases that have wheels only for other targets, and no source.
    pub for_others: Vec<Requirement>,
    /// Packages, or releases, that the index does not have.
    pub missing: Vec<Requirement>,
    /// The oldest Python that some release allows, where that is the obstacle.
    pub oldest_python: Option<PythonVersion>,
    pub wants_prerelease: bool,
    /// Its first sentence.
    pub lead: String,
}

impl Releases {
    pub(super) fn get(&self, name: &str) -> Option<&Release> {
        self.0.iter().find(|release| release.name == name)
    }

    pub(super) fn version(&self, name: &str) -> Option<&PackageVersion> {
        self.get(name).map(|release| &release.version)
    }

    /// The packages that require this one, directly or not, the nearest first.
    pub(super) fn above(&self, name: &str) -> Vec<&str> {
        let via = |name: &str| self.get(name).map(|release| &release.via);
        via(name).map_or(Vec::new(), |first| reachable(first, via))
    }
}

impl Failure {
    pub(super) fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|own| own.name == name)
    }

    /// As one of the question's requirements, or as what some release needs.
    pub(super) fn mentions(&self, name: &str) -> bool {
        let mut needs = self.needs.iter();
        self.requires(name) || needs.any(|(by, need)| by.name == name || need.name == name)
    }

    /// The companions that ask for a build such as `torch==2.0.0+cu117`.
    pub(super) fn needing_other_torch(&self) -> impl Iterator<Item = &str> {
        let needs = self
            .needs
            .iter()
            .filter(|(by, need)| is_family(&by.name) && need.local().is_some());
        needs.map(|(by, _)| by.name.as_str())
    }

    /// The range of the package that is asked for nearest to the conclusion.
    pub(super) fn wanted(&self, name: &str) -> Option<&Requirement> {
        let needed = self.needs.iter().map(|(_, need)| need);
        let all = needed.chain(&self.required).filter(|own| own.name == name);
        // The last of equals counts.
        all.max_by_key(|own| !own.versions.is_open_above())
    }
}
