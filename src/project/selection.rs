//! The part of a project that applies to one platform, Python and choice of extras.

use super::family::{companion_of, is_family};
use super::model::{Dependency, Locked, Origin, PinTarget, Role, SourcePin, Tool};
use super::ranges::Wanted;
use super::situation::Situation;
use super::url::Holds;
use crate::base::marker::Setting;
use crate::base::version::{AnyOf, PackageVersion};
use crate::matrix::Build;

impl<'a> Situation<'a> {
    pub(super) fn setting(&self) -> Setting<'_> {
        Setting {
            platform: self.target.platform,
            python: self.python,
            groups: &self.groups,
        }
    }

    /// A package's wheels for this platform.
    pub(super) fn builds(&self, package: &str) -> impl Iterator<Item = &'a Build> + use<'a> {
        let (builds, platform) = (self.matrix.builds(package), self.target.platform);
        builds
            .iter()
            .filter(move |build| build.platform == platform)
    }

    /// With the constraints.
    pub(super) fn applying(&self) -> impl Iterator<Item = &'a Dependency> {
        self.project
            .dependencies
            .iter()
            .filter(move |line| self.applies(line))
    }

    pub(super) fn applies(&self, line: &Dependency) -> bool {
        let is_chosen = match &line.role {
            Role::Optional(group) => self.groups.contains(group),
            Role::Required | Role::Constraint => true,
        };
        is_chosen && line.origin != Origin::Removed && line.requirement.applies(&self.setting())
    }

    pub(super) fn installed(&self) -> impl Iterator<Item = &'a Dependency> {
        self.applying().filter(|line| line.role != Role::Constraint)
    }

    /// Every line that bears on this package.
    pub(super) fn about(&self, name: &str) -> impl Iterator<Item = &'a Dependency> {
        self.applying().filter(move |line| line.package() == name)
    }

    /// By a line of its own, or through a package that is known to require it.
    pub(super) fn installs(&self, name: &str) -> bool {
        self.installed()
            .any(|line| line.package() == name || companion_of(line.name()) == Some(name))
    }

    /// What pip's lines ask of this package.
    pub(super) fn wanted(&self, name: &str) -> Wanted<'a> {
        let lines = self.about(name);
        Wanted(lines.map(|line| &line.requirement.versions).collect())
    }

    /// What pip's lines and conda's ask of torch or a companion.
    pub(super) fn wanted_by_all(&self, name: &str) -> Wanted<'a> {
        let mut wanted = self.wanted(name);
        let specs = self.project.conda.about(name);
        wanted.0.extend(specs.map(|spec| &spec.versions));
        wanted
    }

    /// The lock file's entries for a package. pip takes no notice.
    pub(super) fn locks(&self, name: &str) -> impl Iterator<Item = &'a Locked> {
        self.project.locks(name).filter(|_| self.tool != Tool::Pip)
    }

    pub(super) fn has_torch_wheels(&self) -> bool {
        self.installed().any(|line| is_family(line.name()))
    }

    /// Where the project says that this dependency comes from. pip takes no notice.
    pub(super) fn pin<'d>(&self, line: &'d Dependency) -> Option<&'d SourcePin> {
        self.source(line).filter(|_| self.tool != Tool::Pip)
    }

    /// The same, whichever tool reads the result.
    pub(super) fn source<'d>(&self, line: &'d Dependency) -> Option<&'d SourcePin> {
        line.pins.iter().find(|pin| self.pin_applies(pin))
    }

    pub(super) fn pin_applies(&self, pin: &SourcePin) -> bool {
        let setting = self.setting();
        pin.marker.iter().all(|marker| marker.holds(&setting))
            && pin.group.iter().all(|group| self.groups.contains(group))
    }

    /// The file, folder or repository that a dependency is taken from, if not from an index.
    pub(super) fn url<'d>(&self, line: &'d Dependency) -> Option<&'d str> {
        match self.pin(line).map(|pin| &pin.to) {
            Some(PinTarget::Url(url)) => Some(url),
            _ => line.requirement.url.as_deref(),
        }
    }

    pub(super) fn has_page_of_wheels(&self) -> bool {
        let mut indexes = self.project.indexes.iter();
        indexes.any(|index| index.holds == Holds::Unknown)
    }

    /// The `+` part that a pin of this package asks for.
    pub(super) fn pinned_variant(&self, name: &str) -> Option<String> {
        let mut clauses = self.wanted(name).0.into_iter().flat_map(AnyOf::clauses);
        clauses.find_map(|clause| {
            local_part(clause.version()).filter(|_| clause.contains(clause.version()))
        })
    }
}

pub(super) fn local_part(version: &PackageVersion) -> Option<String> {
    let parts: Vec<String> = version.local().iter().map(ToString::to_string).collect();
    version.is_local().then(|| parts.join("."))
}
