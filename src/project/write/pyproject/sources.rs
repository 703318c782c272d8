//! Where a pyproject.toml tells uv or Poetry to take torch from.

use toml_edit::{Array, InlineTable, Item, Value, value};

use super::toml::{append, as_table, put};
use super::{Editor, LOCATION_KEYS, POETRY_DEPENDENCIES};
use crate::base::url::without_secrets;
use crate::project::family::is_family;
use crate::project::model::{self, Dependency, INDEX_OPTIONS, Key, PinTarget};
use crate::project::url::Holds;

const UV_SOURCES: [&str; 3] = ["tool", "uv", "sources"];

impl<'a> Editor<'a> {
    pub(super) fn set_sources(&mut self) -> Option<()> {
        let revision = self.revision;
        let changes_torch = !revision.keeps_torch();
        let index = match &revision.plan.recipe.index {
            Some(index) if revision.changes_index() => {
                Some(self.declare(format!("pytorch-{}", index.variant), &index.url, index.flat)?)
            }
            _ => None,
        };
        if changes_torch {
            self.confine_indexes();
        }
        for wheel in &revision.plan.recipe.wheels {
            let source = match &wheel.page {
                Some(page) => Some(self.declare(format!("{}-wheels", wheel.name), page, true)?),
                None if is_family(&wheel.name) && !changes_torch => continue,
                None if is_family(&wheel.name) || wheel.from_index => {
                    index.clone().filter(|_| wheel.from_index)
                }
                None => continue,
            };
            match self.is_poetrys() {
                true => self.set_poetry_source(&wheel.name, source.as_deref()),
                false => self.set_uv_source(&wheel.name, source.as_deref()),
            }?;
        }
        Some(())
    }

    /// The name of one of the plan's indexes, which is added unless the project has it.
    fn declare(&mut self, mut name: String, url: &str, is_flat: bool) -> Option<String> {
        let project = self.revision.project();
        let is_it = |own: &&model::Index| {
            without_secrets(&own.url).trim_end_matches('/') == url.trim_end_matches('/')
        };
        if let Some(name) = project
            .indexes
            .iter()
            .filter(is_it)
            .find_map(|own| own.name.clone())
        {
            return Some(name);
        }

        while project.index_named(&name).is_some() {
            name.push_str("-new");
        }
        let mut entry = InlineTable::from_iter([("name", name.as_str()), ("url", url)]);
        let (tool, key, explicit) = self.spelling();
        entry.extend((is_flat && !self.is_poetrys()).then_some(("format", "flat")));
        entry.extend([explicit]);
        append(self.table(&["tool", tool])?, key, entry)?;
        Some(name)
    }

    /// The tool's table, its key for indexes, and what keeps one to the packages that name it.
    fn spelling(&self) -> (&'static str, &'static str, (&'static str, Value)) {
        match self.is_poetrys() {
            true => ("poetry", "source", ("priority", "explicit".into())),
            false => ("uv", "index", ("explicit", true.into())),
        }
    }

    /// Leaves PyTorch's indexes to the packages that name them, so that none supplies torch unasked.
    fn confine_indexes(&mut self) {
        let (tool, key, explicit) = self.spelling();
        let is_pytorch = |url: Option<&str>| url.is_some_and(|url| Holds::of(url).is_pytorch());
        let slot = ["tool", tool].map(|key| Key::Name(key.to_owned()));
        let Some(settings) = self.item(&slot).and_then(Item::as_table_like_mut) else {
            return;
        };
        for (key, _) in INDEX_OPTIONS {
            if is_pytorch(settings.get(key).and_then(Item::as_str)) {
                settings.remove(key);
            } else if let Some(urls) = settings.get_mut(key).and_then(Item::as_array_mut) {
                urls.retain(|url| !is_pytorch(url.as_str()));
            }
        }
        let Some(list) = settings.get_mut(key) else {
            return;
        };
        for position in 0.. {
            let Some(entry) = list.get_mut(position).and_then(Item::as_table_like_mut) else {
                break;
            };
            if is_pytorch(entry.get("url").and_then(Item::as_str)) && entry.contains_key("name") {
                entry.remove("default");
                entry.remove("secondary");
                put(entry, explicit.0, explicit.1.clone());
            } else if is_pytorch(entry.get("url").and_then(Item::as_str)) {
                put(entry, "name", format!("pytorch-{position}").into());
                put(entry, "explicit", true.into());
            }
        }
    }

    fn own_line(&self, package: &str) -> Option<&'a Dependency> {
        let mut lines = self.revision.situation.installed();
        lines.find(|line| line.package() == package)
    }

    /// Changes the source that applies to this machine, and leaves those for others.
    fn set_uv_source(&mut self, package: &str, index: Option<&str>) -> Option<()> {
        let (situation, line) = (self.revision.situation, self.own_line(package));
        let entry = |name: &str| InlineTable::from_iter([("index", name)]);
        match (line.and_then(|line| situation.source(line)), index) {
            (None, None) => {}
            (Some(pin), None) => {
                self.remove(&pin.slot)?;
                let sources = self.table(&UV_SOURCES)?;
                if sources
                    .get(package)
                    .and_then(Item::as_array)
                    .is_some_and(Array::is_empty)
                {
                    sources.remove(package);
                }
            }
            (Some(pin), Some(name)) => {
                let source = self.item(&pin.slot)?.as_table_like_mut()?;
                if !matches!(pin.to, PinTarget::Index(_)) {
                    for key in LOCATION_KEYS.into_iter().chain(["editable"]) {
                        source.remove(key);
                    }
                }
                put(source, "index", name.into());
            }
            (None, Some(name)) if line.is_none_or(|line| line.pins.is_empty()) => {
                drop(self.table(&UV_SOURCES)?.insert(package, value(entry(name))))
            }
            (None, Some(name)) => {
                let mut entry = entry(name);
                entry.insert("marker", situation.setting().platform_marker().into());
                let sources = self.table(&UV_SOURCES)?;
                let item = sources.get_mut(package)?;
                if let Some(only) = item.as_inline_table() {
                    *item = value(Array::from_iter([only.clone()]));
                }
                append(sources, package, entry)?;
            }
        }
        Some(())
    }

    fn set_poetry_source(&mut self, package: &str, index: Option<&str>) -> Option<()> {
        let line = self.own_line(package);
        let pin = line.and_then(|line| self.revision.situation.source(line));
        let declared = line.filter(|line| line.is_poetrys()).map(|line| &line.slot);
        let slot = pin.map(|pin| &pin.slot).or(declared).cloned();
        let item = match (slot, index) {
            (Some(slot), _) => self.item(&slot)?,
            (None, Some(_)) => self
                .table(&POETRY_DEPENDENCIES)?
                .entry(package)
                .or_insert(value(InlineTable::new())),
            (None, None) => return Some(()),
        };
        match index {
            Some(name) => put(as_table(item)?, "source", name.into()),
            None => drop(item.as_table_like_mut().map(|table| table.remove("source"))),
        }
        Some(())
    }
}
