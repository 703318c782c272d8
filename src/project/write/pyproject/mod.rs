//! pyproject.toml: the project's own, edited in place, or a new one for uv.

mod sources;
mod toml;

use std::cmp::Reverse;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, value};

use crate::base::error::{Error, Result};
use crate::base::requirement::Requirement;
use crate::base::text::printable;
use crate::plan::files;
use crate::project::model::{Dependency, IndexRole, Key, Role, Tool};
use crate::project::revision::Extent;
use crate::project::revision::{LineChange, Revision};
use toml::{append, as_table, push, put, set};

const LOCATION_KEYS: [&str; 6] = ["url", "path", "git", "rev", "tag", "branch"];
const POETRY_DEPENDENCIES: [&str; 3] = ["tool", "poetry", "dependencies"];

pub(super) fn file(revision: &Revision) -> Result<String> {
    let project = revision.project();
    let misshapen = || {
        Error::new(format!(
            "cannot revise {}: a table of its tool has an unusual form",
            project.name()
        ))
    };
    let text = if project.is_pyproject() {
        project.text(0).to_owned()
    } else {
        files::pyproject(revision.plan)?
    };
    let document = text.parse().map_err(|_| misshapen())?;
    let mut editor = Editor { revision, document };
    let edited = if project.is_pyproject() {
        editor.revise()
    } else {
        editor.add_the_rest()
    };
    edited.ok_or_else(misshapen)?;
    Ok(editor.document.to_string())
}

/// Its methods give None where the document has a value in place of a table.
struct Editor<'a> {
    revision: &'a Revision<'a>,
    document: DocumentMut,
}

impl Editor<'_> {
    /// Fills the plan's own pyproject.toml with a project of another format.
    fn add_the_rest(&mut self) -> Option<()> {
        let revision = self.revision;
        let mut requirements = revision.conda_specs_for_pip().0;
        let mut constraints = Array::new();
        for (line, edit) in revision
            .lines()
            .filter(|(line, _)| !revision.is_planned(line) && !line.is_of_package)
        {
            let Some(text) = revision.text_for_pip(line, edit) else {
                continue;
            };
            let own = &line.requirement;
            match &own.url {
                _ if line.role == Role::Constraint => constraints.push(own.with_marker(&text)),
                // PEP 508 wants a name before a URL, and knows no relative paths.
                Some(url) if own.name.is_empty() || !url.contains("://") => {
                    let before = self.document.trailing().as_str().unwrap_or_default();
                    let comment = format!("{before}# To be added by hand: {}\n", printable(&text));
                    self.document.set_trailing(comment);
                }
                Some(url) => requirements.push(own.with_marker(&format!("{} @ {url}", own.head()))),
                None => requirements.push(own.with_marker(&text)),
            }
        }
        let list = self
            .table(&["project"])?
            .get_mut("dependencies")?
            .as_array_mut()?;
        let name = |text: &str| text.parse::<Requirement>().ok().map(|own| own.name);
        let is_new = |text: &str| revision.new_requirements().any(|new| new == text);
        // A bound that the project's own line now states is not repeated.
        list.retain(|item| {
            item.as_str().is_some_and(|text| {
                is_new(text) || !requirements.iter().any(|own| name(own) == name(text))
            })
        });
        requirements.iter().for_each(|text| push(list, text));
        if !constraints.is_empty() {
            self.table(&["tool", "uv"])?
                .insert("constraint-dependencies", value(constraints));
        }
        for index in revision
            .indexes_for_pip()
            .filter(|index| index.role != IndexRole::Ignored)
        {
            let mut entry = InlineTable::from_iter([("url", index.url.as_str())]);
            match index.role {
                IndexRole::Main => entry.insert("default", true.into()),
                IndexRole::Links => entry.insert("format", "flat".into()),
                _ => None,
            };
            append(self.table(&["tool", "uv"])?, "index", entry)?;
        }
        Some(())
    }

    fn revise(&mut self) -> Option<()> {
        let revision = self.revision;
        let mut lines: Vec<_> = revision
            .lines()
            .filter(|(line, _)| !line.slot.is_empty())
            .collect();
        // Removing an item moves those after it.
        lines.sort_by_key(|(line, _)| Reverse(line.slot.clone()));
        lines.dedup_by(|later, kept| {
            let is_same = later.0.slot == kept.0.slot;
            if is_same && *kept.1 == LineChange::Idle {
                *kept = *later;
            }
            is_same
        });
        for (line, edit) in lines {
            match edit {
                LineChange::Replace(text) => self.replace(line, text)?,
                LineChange::Drop => self.remove(&line.slot)?,
                LineChange::Keep | LineChange::Idle => {}
            }
        }
        for wheel in &revision.new_wheels {
            self.add(&wheel.requirement)?;
        }
        let python = revision.plan.python;
        if !revision.project().allows_python(python.series()) {
            let range = format!("=={}.{}.*", python.major, python.minor);
            let (table, key) = if self.has_standard_table() {
                (&["project"][..], "requires-python")
            } else {
                (&POETRY_DEPENDENCIES[..], "python")
            };
            self.table(table)?.insert(key, value(range));
        }
        if revision.extent == Extent::Nothing {
            return Some(());
        }
        self.set_sources()
    }

    fn is_poetrys(&self) -> bool {
        self.revision.project().tool == Some(Tool::Poetry)
    }

    fn has_standard_table(&self) -> bool {
        self.document
            .get("project")
            .is_some_and(|table| table.get("dependencies").is_some())
            || !self.is_poetrys()
    }

    /// Makes the tables that are missing.
    fn table(&mut self, path: &[&str]) -> Option<&mut dyn TableLike> {
        let root: &mut dyn TableLike = self.document.as_table_mut();
        path.iter().try_fold(root, |table, key| {
            let mut new = Table::new();
            new.set_implicit(true);
            table
                .entry(key)
                .or_insert(Item::Table(new))
                .as_table_like_mut()
        })
    }

    fn item(&mut self, slot: &[Key]) -> Option<&mut Item> {
        slot.iter()
            .try_fold(self.document.as_item_mut(), |item, key| match key {
                Key::Name(name) => item.as_table_like_mut()?.get_mut(name),
                Key::Position(position) => item.get_mut(position),
            })
    }

    fn replace(&mut self, line: &Dependency, text: &str) -> Option<()> {
        let requirement: Requirement = text.parse().ok()?;
        if !line.is_poetrys() {
            let text = line.requirement.with_marker(text);
            return set(self.item(&line.slot)?, text.into());
        }
        if requirement.name != line.name() {
            self.remove(&line.slot)?;
            return self.add(text);
        }
        set_for_poetry(self.item(&line.slot)?, &requirement)
    }

    fn remove(&mut self, slot: &[Key]) -> Option<()> {
        let (last, parent) = slot.split_last()?;
        match (last, self.item(parent)?) {
            (Key::Name(name), table) => drop(table.as_table_like_mut()?.remove(name)),
            (Key::Position(position), Item::ArrayOfTables(tables)) => {
                drop(tables.remove(*position))
            }
            (Key::Position(position), list) => drop(list.as_array_mut()?.remove(*position)),
        }
        Some(())
    }

    fn add(&mut self, text: &str) -> Option<()> {
        if self.has_standard_table() {
            let list = self
                .table(&["project"])?
                .entry("dependencies")
                .or_insert(value(Array::new()));
            push(list.as_array_mut()?, text);
            return Some(());
        }
        let requirement: Requirement = text.parse().ok()?;
        let mut item = value("*");
        set_for_poetry(&mut item, &requirement)?;
        self.table(&POETRY_DEPENDENCIES)?
            .insert(&requirement.name, item);
        Some(())
    }
}

/// Makes an entry of Poetry's say this, and no other source than an index.
fn set_for_poetry(item: &mut Item, requirement: &Requirement) -> Option<()> {
    let (range, extras) = (requirement.versions.to_string(), &requirement.extras);
    let range = match range.as_str() {
        "" => "*",
        range => range.strip_prefix("==").unwrap_or(range),
    };
    if item.is_str() && extras.is_empty() {
        return set(item, range.into());
    }
    let table = as_table(item)?;
    for key in LOCATION_KEYS {
        table.remove(key);
    }
    put(table, "version", range.into());
    if !extras.is_empty() {
        put(table, "extras", Array::from_iter(extras).into());
    }
    Some(())
}
