//! A revised project in pip's terms, for commands and for files of another format.

use std::path::Path;

use crate::base::text::{list, printable};
use crate::project::conda_spec::CondaSpec;
use crate::project::family::{comes_with_torch, is_conda_selector, pypi_name};
use crate::project::model::{
    Dependency, Include, Index, IndexRole, LineSpan, PinTarget, Role, one_word,
};
use crate::project::revision::{LineChange, Revision};

impl<'a> Revision<'a> {
    /// As an argument for pip. None for a line that goes, and for a member of a uv workspace, whose
    /// name on PyPI would be a stranger's package.
    pub(in crate::project) fn text_for_pip(
        &self,
        line: &Dependency,
        edit: &LineChange,
    ) -> Option<String> {
        Some(match (edit, self.source(line)) {
            (LineChange::Drop, _) | (_, Some(PinTarget::Workspace)) => return None,
            (LineChange::Replace(text), _) => text.clone(),
            _ if self.is_planned(line) && !self.keeps_torch() => line.requirement.text.clone(),
            (_, Some(PinTarget::Url(url))) if url.contains("://") => {
                format!("{} @ {url}", line.requirement.head())
            }
            (_, Some(PinTarget::Url(path))) => path.clone(),
            _ => line.requirement.text.clone(),
        })
    }

    fn source<'d>(&self, line: &'d Dependency) -> Option<&'d PinTarget> {
        self.situation.source(line).map(|pin| &pin.to)
    }

    pub(in crate::project) fn workspace_note(&self) -> Option<String> {
        let members = self
            .others()
            .filter(|(line, _)| matches!(self.source(line), Some(PinTarget::Workspace)));
        let members = list(members.map(|(line, _)| line.name()), "and");
        (!members.is_empty())
            .then(|| format!("The workspace's own {members} must be installed from its folder."))
    }

    /// The files of constraints stay as they are, unless one of their lines must change.
    pub(in crate::project) fn kept_constraints(&self) -> impl Iterator<Item = &'a Include> {
        let all = self.project().includes.iter().filter(|own| own.constrains);
        all.clone().filter(move |own| {
            let is_inner = all
                .clone()
                .any(|outer| outer.document == own.place.document);
            !is_inner && !self.constraints_change
        })
    }

    /// Whether a constraint is written as a requirement: its file is given up, or it has none, and
    /// the package is installed anyway.
    pub(in crate::project) fn is_inlined(&self, line: &Dependency) -> bool {
        (self.constraints_change || self.project().is_pyproject())
            && !self.is_planned(line)
            && self.installed.contains(line.name())
    }

    /// The project's own indexes that remain. One that is only for some packages is among them if
    /// such a package is installed.
    pub(in crate::project) fn indexes_for_pip(&self) -> impl Iterator<Item = &'a Index> {
        let is_named = |index: &Index| {
            self.others().any(|(line, _)| matches!(self.source(line), Some(PinTarget::Index(name)) if index.is_named(name)))
        };
        let indexes = self
            .project()
            .indexes
            .iter()
            .filter(|index| self.keeps(index) && !index.url.is_empty());
        let mut indexes: Vec<&Index> = indexes
            .filter(|index| index.role != IndexRole::Explicit || is_named(index))
            .collect();
        // pip forgets the extra indexes that come before --index-url.
        indexes.sort_by_key(|index| index.role != IndexRole::Main);
        indexes.into_iter()
    }

    /// The lines of a requirements file, each with the place that it comes from.
    pub(super) fn pip_lines(&self) -> Vec<(String, Option<LineSpan>)> {
        let project = self.project();
        let mut lines = Vec::new();
        let (main, extra): (Vec<_>, Vec<_>) = self
            .indexes_for_pip()
            .partition(|index| index.role == IndexRole::Main);
        let option = |index: &&Index| Some((self.index_line(index)?, Some(index.place)));
        lines.extend(main.iter().filter_map(option));
        lines.extend(self.new_index_lines().into_iter().map(|line| (line, None)));
        lines.extend(extra.iter().filter_map(option));
        let no_index = self.no_index().into_iter();
        lines.extend(no_index.map(|place| ("--no-index".to_owned(), Some(place))));
        lines.extend(project.pip_options.iter().map(|own| (own.clone(), None)));
        let kept = self.kept_constraints();
        lines.extend(kept.map(|include| (self.include_line(include), Some(include.place))));
        for (line, edit) in self.lines() {
            let is_written = match &line.role {
                _ if line.is_of_package => false,
                Role::Required => true,
                Role::Constraint => self.is_inlined(line),
                Role::Optional(group) => self.situation.groups.contains(group),
            };
            let text = self.pip_line(line, edit).filter(|_| is_written);
            lines.extend(text.map(|text| (text, Some(line.place))));
        }
        lines.extend(self.new_requirements().map(|text| (text, None)));
        // A backslash at the end would join two lines.
        lines
            .into_iter()
            .map(|(text, place)| (printable(text.trim_end_matches('\\')), place))
            .collect()
    }

    pub(super) fn pip_line(&self, line: &Dependency, edit: &LineChange) -> Option<String> {
        let text = self.text_for_pip(line, edit)?;
        let text = if line.editable && !matches!(edit, LineChange::Replace(_)) {
            format!("-e {text}")
        } else {
            text
        };
        Some(line.requirement.with_marker(&text))
    }

    /// The path from the folder of the file that was named, beside which the new one belongs.
    fn beside_root(&self, path: &Path) -> String {
        let relative = path.strip_prefix(self.project().folder(0)).unwrap_or(path);
        one_word(&relative.display().to_string())
    }

    pub(super) fn include_line(&self, include: &Include) -> String {
        let path = self.project().document_name(include.document);
        let flag = if include.constrains { "-c" } else { "-r" };
        format!("{flag} {}", self.beside_root(Path::new(&path)))
    }

    pub(super) fn index_line(&self, index: &Index) -> Option<String> {
        match &index.folder {
            Some(folder) => Some(format!("{} {}", index.flag()?, self.beside_root(folder))),
            None => index.option(),
        }
    }

    /// conda's other packages as pip's requirements, and those that pip has no use for.
    pub(super) fn conda_specs_for_pip(&self) -> (Vec<String>, Vec<&'a str>) {
        let (mut converted, mut left_out) = (Vec::new(), Vec::new());
        for (spec, edit) in self.spec_lines() {
            let replaced = match edit {
                _ if ["python", "pip"].contains(&spec.name.as_str()) => continue,
                LineChange::Drop => continue,
                LineChange::Replace(text) => text.parse::<CondaSpec>().ok(),
                _ => None,
            };
            let versions = &replaced.as_ref().unwrap_or(spec).versions;
            let range = versions
                .single()
                .map(|_| versions.to_string())
                .unwrap_or_default();
            match pypi_name(&spec.name)
                .filter(|name| !is_conda_selector(name) && !comes_with_torch(name))
            {
                Some(name) => converted.push(format!("{name}{range}")),
                None => left_out.push(spec.text.as_str()),
            }
        }
        (converted, left_out)
    }
}
