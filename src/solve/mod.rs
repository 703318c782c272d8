//! Chooses one build of each wanted package, so that all run on the machines and can share an
//! environment; or finds why there is no such choice, and what would allow one. It writes no prose.

mod candidate;
mod cost;
mod refusal;
mod relax;
mod search;
#[cfg(test)]
mod tests;
mod want;

pub(crate) use candidate::{Candidate, Standing};
pub(crate) use cost::Drawback;
pub(crate) use refusal::Cause;
pub(crate) use relax::{Relaxation, WayOut};
pub(crate) use search::{Loss, Search};
pub(crate) use want::Want;

use crate::base::name::PackageName;
use crate::base::variant::Variant;
use crate::base::version::{GlibcVersion, PackageVersion, PythonVersion, Pythons};
use crate::compat::{Target, TargetDriver, TargetGpu, differ_in_cuda};
use crate::machine::PythonEnv;
use crate::matrix::{Build, Channel, Family, Kind, Matrix};

#[derive(Clone)]
pub(crate) struct Problem<'a> {
    pub matrix: &'a Matrix,
    /// Each distinct one once; never empty.
    pub targets: Vec<Target>,
    /// In the order of a plan, so torch first.
    pub wants: Vec<Want<'a>>,
    pub neighbours: Vec<Neighbour<'a>>,
    pub variant: Option<Variant>,
    /// Take conda's packages, and not wheels.
    pub conda: bool,
    pub third_party: bool,
    /// The environment whose versions are kept where they can be.
    pub keep: Option<&'a PythonEnv>,
    /// Prefer the release of torch closest to this one to the newest.
    pub near: Option<PackageVersion>,
    pub channel: Option<Channel>,
    /// A driver does not drive its GPU, so nothing runs until it changes.
    pub has_wrong_driver: bool,
}

/// A package that is installed and not asked for.
#[derive(Clone)]
pub(crate) struct Neighbour<'a> {
    /// What to ask for it by.
    pub name: PackageName,
    /// It goes on working if any of these can stay.
    pub builds: Vec<Build>,
    /// Where a build to replace it may come from.
    pub family: Option<&'a Family>,
    pub hold: Hold,
}

/// How far a plan goes to keep a neighbour working.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hold {
    /// No plan may break it.
    Firm,
    /// Torch moves for its sake, unless it can be replaced.
    Working,
    /// It does not fit the installed torch, and is replaced if that costs nothing else.
    Broken,
    /// The plan only says that it breaks.
    Noted,
}

#[derive(Clone)]
pub(crate) struct Solution<'a> {
    /// One for each want and each neighbour, and for what they require. Torch is first.
    pub members: Vec<Candidate<'a>>,
    pub python: PythonVersion,
    /// Where the Python was left open, all that give the same builds.
    pub pythons: Pythons,
}

impl<'a> Problem<'a> {
    /// Torch is added where a want needs it.
    pub(crate) fn new(matrix: &'a Matrix, targets: Vec<Target>, wants: Vec<Want<'a>>) -> Self {
        let mut problem = Self {
            matrix,
            targets,
            wants: Vec::new(),
            neighbours: Vec::new(),
            variant: None,
            conda: false,
            third_party: false,
            keep: None,
            near: None,
            channel: None,
            has_wrong_driver: false,
        };
        wants.into_iter().for_each(|want| problem.add(want));
        problem
    }

    /// Does nothing where its family is wanted already, except to note that it is now asked for.
    pub(crate) fn add(&mut self, want: Want<'a>) {
        if want.family.needs_torch() && want.family.kind != Kind::Torch {
            self.matrix
                .family(crate::matrix::TORCH)
                .into_iter()
                .for_each(|torch| self.add(Want::implied(torch)));
        }
        self.neighbours
            .retain(|neighbour| neighbour.name != want.family.name);
        match self.wants.iter_mut().find(|own| own.family == want.family) {
            Some(own) if !own.is_asked => *own = want,
            Some(_) => {}
            None => self.wants.push(want),
        }
        self.wants.sort_by_key(|want| want.family.order());
    }

    pub(crate) fn solve(&self) -> Option<Solution<'a>> {
        Search::new(self).best()
    }

    pub(crate) fn torch(&self) -> Option<&Want<'a>> {
        self.wants
            .first()
            .filter(|want| want.family.kind == Kind::Torch)
    }

    pub(crate) fn want_for(&self, pick: &Candidate<'_>) -> Option<&Want<'a>> {
        self.wants
            .iter()
            .find(|want| Some(want.family) == pick.family)
    }

    pub(crate) fn is_cpu(&self) -> bool {
        self.variant == Some(Variant::Cpu)
    }

    /// Whether nothing is wanted but torch and its companions, of which conda has builds too.
    pub(crate) fn is_torch_family(&self) -> bool {
        self.wants.iter().all(|want| want.family.is_torch_family())
    }

    /// Each model of all the targets once, oldest first.
    pub(crate) fn gpus(&self) -> Vec<TargetGpu> {
        let mut gpus: Vec<_> = self
            .targets
            .iter()
            .flat_map(|target| target.gpus.clone())
            .collect();
        gpus.sort_by(|a, b| (a.capability, &a.name).cmp(&(b.capability, &b.name)));
        gpus.dedup();
        gpus
    }

    pub(crate) fn oldest_driver(&self) -> Option<&TargetDriver> {
        let drivers = self.targets.iter().map(|target| &target.driver);
        drivers.min_by_key(|driver| (driver.cuda, &driver.version))
    }

    pub(crate) fn stated_python(&self) -> Option<PythonVersion> {
        self.targets.iter().find_map(|target| target.python)
    }
}

impl<'a> Solution<'a> {
    /// What is to be installed.
    pub(crate) fn picks(&self) -> impl Iterator<Item = &Candidate<'a>> + Clone {
        self.members
            .iter()
            .filter(|member| member.standing == Standing::Planned)
    }

    /// What works in the environment afterwards.
    pub(crate) fn working_builds(&self) -> impl Iterator<Item = &Build> + Clone {
        let working = self
            .members
            .iter()
            .filter(|member| member.standing != Standing::Breaks);
        working.map(|member| &*member.build)
    }

    pub(crate) fn torch(&self) -> Option<&Candidate<'a>> {
        self.picks().next().filter(|pick| pick.build.is_torch())
    }

    /// The oldest that all of it runs on.
    pub(crate) fn glibc(&self) -> Option<GlibcVersion> {
        self.picks().filter_map(|pick| pick.build.glibc).max()
    }

    /// The torch whose CUDA and cuDNN a framework uses, in place of its own.
    pub(crate) fn torch_with_libraries_for(&self, pick: &Candidate<'_>) -> Option<&Build> {
        let torch = self.working_builds().find(|build| build.is_torch())?;
        let build = &pick.build;
        let would_lack =
            build.platform.os == crate::base::platform::Os::Windows || !build.brings_libraries();
        let has_enough =
            torch.brings_libraries() && torch.cudnn >= build.cudnn && !differ_in_cuda(torch, build);
        (pick.family?.borrows_from_torch && would_lack && has_enough).then_some(torch)
    }
}
