//! What a plan installs last: the project's own packages, and those whose build imports torch.

use super::commands::{Commands, from_current_folder};
use super::conda_spec::CondaSpec;
use super::family::{is_tied_to_torch, names};
use super::model::{Dependency, as_path};
use super::revision::Revision;
use super::rules::ISOLATED_BUILD;
use super::situation::Situation;
use super::url::Holds;
use crate::base::text::{list, package_key};
use crate::base::url::{WheelName, excerpt};
use crate::plan::{Compilation, Hindrance, Install, SourceCode};
use crate::report::{Finding, Plan};

impl Situation<'_> {
    /// Whether it is compiled here, by a setup.py that imports torch.
    fn builds_with_torch(&self, line: &Dependency, has_page: bool) -> bool {
        let matrix = self.matrix;
        let is_listed = |name: &str| {
            (matrix.source_only().iter()).any(|own| own.with_torch && own.name == name)
        };
        match (&line.local, self.url(line)) {
            (Some(local), _) => local.needs_torch,
            (None, Some(url)) => {
                let words = url.split(['/', '@', '.', '#', '=']).map(package_key);
                let mut names = words.chain([line.name().to_owned()]);
                WheelName::of(url).is_none()
                    && names.any(|name| is_listed(&name) || is_tied_to_torch(&name))
            }
            // A page of wheels is there to spare the build.
            (None, None) => {
                (is_listed(line.name())
                    || matrix
                        .family(line.name())
                        .is_some_and(|own| own.needs_torch() && own.is_only_source()))
                    && !has_page
            }
        }
    }

    /// pip builds each package in an environment of its own, which has no torch.
    pub(super) fn isolated_builds(&self, plan: Option<&Plan>) -> Option<Finding> {
        let project = self.project;
        let has_wheel = |line: &Dependency| plan.is_some_and(|plan| plan.has_package(line.name()));
        let lines = self
            .installed()
            .filter(|line| !has_wheel(line))
            .filter(|line| self.builds_with_torch(line, self.has_page_of_wheels()));
        // uv's settings can give a build its torch.
        let lines: Vec<&Dependency> = lines.filter(|_| project.tool.is_none()).take(4).collect();
        let names = lines.iter().map(|line| excerpt(&line.requirement.text));
        let summary = format!(
            "The setup.py of {} imports torch, so it must be built after torch is installed, and without isolation.",
            list(names, "and")
        );
        let found = ISOLATED_BUILD.warning(summary).fixed_by_plan();
        (!lines.is_empty()).then(|| found.quoting(project, lines.iter().map(|line| line.place)))
    }
}

impl Revision<'_> {
    fn builds_with_torch(&self, line: &Dependency) -> bool {
        let has_page = self.project().indexes.iter().any(|index| {
            index.holds == Holds::Unknown && (self.keeps(index) || self.replaces(index))
        });
        self.situation.builds_with_torch(line, has_page)
    }

    /// A folder's requirements are listed with the rest, so it comes without them.
    pub(super) fn comes_last(&self, line: &Dependency) -> bool {
        line.is_read_folder() || self.builds_with_torch(line)
    }

    /// The conda package by which the project brings an nvcc for the plan's torch.
    fn own_nvcc(&self) -> Option<String> {
        let cuda = self.plan.torch.as_ref()?.cuda?;
        let is_it = |spec: &CondaSpec| {
            names().bring_nvcc.contains(&spec.name)
                && spec
                    .versions
                    .named()
                    .is_some_and(|own| own.release().first() == Some(&cuda.major.into()))
        };
        let mut specs = self.conda_specs().flat_map(|(text, _)| text.parse());
        specs
            .find(is_it)
            .filter(|_| self.plan.installer.is_conda())
            .map(|spec| spec.name)
    }

    pub(super) fn compiles(&self) -> bool {
        (self.others()).any(|(line, _)| self.builds_with_torch(line))
    }
}

impl Commands<'_> {
    /// `is_all` is false where an earlier step has installed the project's lines.
    pub(super) fn add_last_steps(&mut self, is_all: bool) -> Result<(), Hindrance> {
        let (revision, situation) = (self.revision, self.revision.situation);
        let (project, asked) = (situation.project, situation.asked);
        let (mut plain, mut sources) = (Vec::new(), asked.sources.clone());
        for (line, edit) in revision
            .others()
            .filter(|(line, _)| is_all && revision.comes_last(line))
        {
            let Some(text) = revision.text_for_pip(line, edit) else {
                continue;
            };
            let requirement = from_current_folder(revision, line, text);
            if !revision.builds_with_torch(line) {
                plain.extend(line.editable.then(|| "-e".to_owned()));
                plain.push(requirement);
                continue;
            }
            // Source has no `+` part.
            let requirement = match requirement.split_once('+').filter(|_| line.names_build()) {
                Some((release, _)) => release.to_owned(),
                None => requirement,
            };
            sources.push(SourceCode {
                requirement,
                name: Some(line.name().to_owned()).filter(|name| !name.is_empty()),
                is_folder: line.local.is_some(),
                is_editable: line.editable,
                has_dependencies: line.is_read_folder(),
                ..SourceCode::default()
            });
        }
        if project.needs_torch_to_build {
            let folder = project.folder(0).join(".");
            sources.push(SourceCode {
                requirement: as_path(&folder.components().as_path().display().to_string()),
                is_folder: true,
                is_editable: true,
                has_dependencies: true,
                ..SourceCode::default()
            });
        }
        if !plain.is_empty() {
            self.complete(Install {
                arguments: plain,
                without_dependencies: true,
                ..Install::default()
            });
        }
        Compilation {
            sources: &sources,
            machine: situation.machine,
            gpus: &situation.target.gpus,
            matrix: situation.matrix,
            here: asked.here.as_deref(),
            own_nvcc: revision.own_nvcc(),
        }
        .add_to(&mut self.plan)
    }
}
