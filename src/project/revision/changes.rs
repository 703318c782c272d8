//! A revision as a list of the lines that change.

use serde::Serialize;

use super::Revision;
use crate::base::text::list;
use crate::base::url::excerpt;
use crate::project::model::{LineSpan, PinTarget};

/// One line to add, replace or remove.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Change {
    pub file: String,
    /// None for a new line.
    pub line: Option<usize>,
    pub from: Option<String>,
    pub to: Option<String>,
}

impl Revision<'_> {
    /// In the order of the files, and then the new lines.
    pub(in crate::project) fn changes(&self) -> Vec<Change> {
        let project = self.project();
        let lines = self
            .lines()
            .map(|(line, edit)| (line.place, line.written(), edit));
        let specs = self
            .spec_lines()
            .map(|(spec, edit)| (spec.place, &spec.text, edit));
        let mut edits = Vec::new();
        for (place, text, edit) in lines.chain(specs).filter(|(.., edit)| edit.is_edit()) {
            edits.push((place, text.clone(), edit.applied_to(text).map(String::from)));
        }
        let mut added = self.index_changes(&mut edits);
        edits.sort();
        edits.dedup();
        added.extend(self.new_requirements());
        if project.is_conda() {
            added.extend(self.new_specs.iter().cloned());
            if self.channels.iter().ne(project.conda.listed_channels()) {
                let channels = self.channels.join(", ");
                added.push(format!("channels, in this order: {channels}"));
            }
        }
        let edits = edits.into_iter().map(|(place, from, to)| Change {
            file: project.document_name(place.document),
            line: Some(place.line),
            from: Some(excerpt(&from)),
            to: to.as_deref().map(excerpt),
        });
        let added = added.iter().map(|text| Change {
            file: project.name(),
            line: None,
            from: None,
            to: Some(excerpt(text)),
        });
        edits.chain(added).collect()
    }

    /// Whether a pyproject.toml already takes the package from that index.
    fn has_source(&self, package: &str, url: &str) -> bool {
        let (situation, project) = (self.situation, self.project());
        let mut pins = situation
            .about(package)
            .filter_map(|line| situation.pin(line));
        pins.any(|pin| match &pin.to {
            PinTarget::Index(name) => project.index_named(name).is_some_and(|own| own.is_at(url)),
            _ => false,
        })
    }

    /// Adds the removed indexes to `edits`, and gives what is to be added.
    fn index_changes(&self, edits: &mut Vec<(LineSpan, String, Option<String>)>) -> Vec<String> {
        let project = self.project();
        let mut added = match &self.plan.recipe.index {
            Some(index) if project.is_pyproject() && !self.keeps_torch() => {
                let lacking = self
                    .plan
                    .wheels()
                    .filter(|wheel| wheel.from_index && !self.has_source(&wheel.name, &index.url));
                let names = list(lacking.map(|wheel| &wheel.name), "and");
                Vec::from_iter(
                    (!names.is_empty()).then(|| format!("{} as the source of {names}", index.url)),
                )
            }
            _ => self.new_index_lines(),
        };
        for index in project.indexes.iter().filter(|index| !self.keeps(index)) {
            let option = index.option().filter(|_| !project.is_pyproject());
            let text = excerpt(option.as_ref().unwrap_or(&index.url));
            let is_same = |new: &String| new.trim_end_matches('/') == text.trim_end_matches('/');
            match added.iter().position(is_same) {
                Some(same) => drop(added.remove(same)),
                None if project.is_pyproject() => {}
                None => edits.push((index.place, text, None)),
            }
        }
        added
    }
}
