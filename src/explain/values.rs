//! The names and numbers that a message gives, and the catalog's texts filled in with them.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::shape::{Failure, Frame, Message, package_of};
use crate::base::requirement::Requirement;
use crate::base::text::package_key;

/// What is derived here. A signature's own patterns add their named groups.
#[cfg(test)]
pub(super) const DERIVED: [&str; 23] = [
    "spec",
    "planned",
    "compiles",
    "extension",
    "package",
    "requirement",
    "caller",
    "plugin",
    "script",
    "place",
    "user",
    "owner",
    "provider",
    "itself",
    "missing",
    "python",
    "shadow",
    "installed",
    "node",
    "route",
    "jetpack",
    "jetpack_wheels",
    "needed",
];

#[derive(Clone, Default)]
pub(super) struct Values(BTreeMap<String, String>);

impl Values {
    /// What a pattern read in `text`, and what follows from that.
    pub(super) fn new(groups: BTreeMap<String, String>, text: &str) -> Self {
        let mut values = Self(groups);
        values.set("owner", package_of(text));
        if let Some(module) = values.get("module").map(str::to_owned) {
            values.set("provider", module.split('.').next());
            let member = values.get("name").map(|name| format!("{module}.{name}"));
            values.set("missing", Some(&member.unwrap_or(module)));
        }
        // pip writes a range as `a<2 and >=1`.
        let needed = values.get("needs").map(|text| text.replace(" and ", ","));
        let is_plain = |text: &String| text.parse().is_ok_and(|one: Requirement| one.url.is_none());
        values.set("needed", needed.filter(is_plain));
        values.look_up();
        values
    }

    /// Adds what was being built, and whose code raised the exception.
    pub(super) fn within(mut self, failure: &Failure, message: &Message) -> Self {
        self.set("package", failure.package.as_deref());
        self.set("requirement", failure.requirement.as_deref());
        let mut inward = message.frames.iter().filter(|frame| !frame.is_standard());
        let is_own = |frame: &&Frame| frame.package().is_none();
        if let Some(frame) = inward.clone().rfind(is_own) {
            let line = frame.line.as_ref().map(|line| format!(", line {line}"));
            let place = format!("{}{}", frame.file(), line.unwrap_or_default());
            self.set("place", Some(place));
            let (_, plugin) = frame.path.split_once("/custom_nodes/").unzip();
            self.set("plugin", plugin.and_then(|path| path.split('/').next()));
        }
        if let Some(frame) = inward.clone().next_back() {
            self.set("caller", frame.package());
            self.set("script", frame.package().is_none().then(|| frame.file()));
            let user = frame.package().or(self.get("plugin"));
            self.set("user", Some(user.unwrap_or(frame.file()).to_owned()));
        }
        if let Some(provider) = self.get("provider").map(str::to_owned) {
            let is_provider = |name: &str| package_key(name) == package_key(&provider);
            let is_itself = self.get("caller").is_some_and(is_provider);
            self.set("itself", is_itself.then_some(&provider));
            let namesake = format!("{provider}.py");
            let shadow = inward.find(|frame| is_own(frame) && frame.file() == namesake);
            self.set("shadow", shadow.map(|frame| frame.path.as_str()));
        }
        self.look_up();
        self
    }

    fn look_up(&mut self) {
        for table in &Catalog::get().tables {
            let key = table.from.iter().find_map(|name| self.get(name));
            self.set(&table.gives, key.and_then(|key| table.get(key)));
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Keeps the value that is already there.
    pub(super) fn set(&mut self, name: &str, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.0.entry(name.to_owned()).or_insert(value.to_string());
        }
    }

    pub(super) fn add(&mut self, more: &Self) {
        for (name, value) in &more.0 {
            self.set(name, Some(value));
        }
    }

    /// Fills in each `{name}` and `{name|default}`. None if a value is not known.
    pub(super) fn fill(&self, template: &str) -> Option<String> {
        fill(template, |name, default| {
            self.get(name).or(default).map(str::to_owned)
        })
    }
}

pub(super) fn fill(
    template: &str,
    mut value: impl FnMut(&str, Option<&str>) -> Option<String>,
) -> Option<String> {
    let mut pieces = template.split('{');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (field, rest) = piece.split_once('}')?;
        let (name, default) = field.split_once('|').unzip();
        filled += &value(name.unwrap_or(field), default)?;
        filled += rest;
    }
    Some(filled)
}
