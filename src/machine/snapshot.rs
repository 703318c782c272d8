//! A machine as JSON.

mod labelled;
mod records;
mod redact;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::library::known_libraries;
use super::{Driver, Fact, Gpu, Host, Library, Machine, Origin, PythonEnv, Toolchain};
use crate::base::error::{Error, Result};
pub(crate) use records::read_all;

/// Raised only when a field changes its meaning. Readers pass over fields that they do not know.
const SCHEMA: u64 = 1;
const HOW_TO_MAKE_ONE: &str = "`envcheck probe -o FILE` writes a snapshot";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, expecting = "a snapshot")]
struct Snapshot {
    schema: Option<u64>,
    /// The release that wrote it.
    envcheck: Option<String>,
    label: Option<String>,
    host: Option<Host>,
    driver: Option<Driver>,
    gpus: Option<Fact<Vec<Gpu>>>,
    #[serde(deserialize_with = "known_libraries")]
    libraries: Vec<Library>,
    python: Option<Fact<PythonEnv>>,
    toolchain: Toolchain,
}

impl Machine {
    /// The snapshot that `envcheck probe` writes: one line of JSON, without the names of the user
    /// and the host.
    ///
    /// ```
    /// use envcheck::Machine;
    ///
    /// let snapshot = Machine::default().with_label("node7").to_json();
    /// assert_eq!(Machine::from_json(&snapshot)?.label(), Some("node7"));
    /// # Ok::<(), envcheck::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Snapshot::of(self)).unwrap_or_default()
    }

    /// As [`Self::to_json`], over many lines.
    #[cfg(feature = "cli")]
    pub(crate) fn to_pretty_json(&self) -> String {
        serde_json::to_string_pretty(&Snapshot::of(self)).unwrap_or_default()
    }

    /// Reads one snapshot, written by this release or another of the same schema.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let mut all = Self::all_from_json(text);
        let count = all.len();
        match all.pop() {
            Some(only) if count == 1 => only,
            _ => Err(all.into_iter().find_map(Result::err).unwrap_or_else(|| {
                Error::new(format!("expected one snapshot, and found {count}"))
            })),
        }
    }

    /// Reads every snapshot in a text: one a line, one after another, or in an array. A prefix
    /// from `srun --label` or pdsh labels a snapshot that has no label.
    ///
    /// A snapshot that cannot be read is an error that names its line, and loses no other.
    pub fn all_from_json(text: &str) -> Vec<Result<Self, Error>> {
        let located = |(line, read): (usize, Result<Self>)| {
            read.map_err(|error| error.at(format_args!("line {line}")))
        };
        read_all(text).into_iter().map(located).collect()
    }

    /// The name that tells this machine from the others of a cluster.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Names the machine. Its snapshot has the label as given.
    #[must_use]
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }
}

impl Snapshot {
    fn of(machine: &Machine) -> Self {
        let plain = Self {
            host: Some(machine.host.clone()),
            driver: Some(machine.driver.clone()),
            gpus: Some(machine.gpus.clone()),
            libraries: machine.libraries.clone(),
            python: Some(machine.python.clone()),
            toolchain: machine.toolchain.clone(),
            ..Self::default()
        };
        // Going through JSON reaches every string, so that no new field can be forgotten.
        let mut json = serde_json::to_value(plain).unwrap_or_default();
        redact::everywhere(&mut json, &machine.host.identity);
        Self {
            schema: Some(SCHEMA),
            envcheck: Some(env!("CARGO_PKG_VERSION").to_owned()),
            label: machine.label.clone(),
            ..serde_json::from_value(json).unwrap_or_default()
        }
    }

    fn into_machine(self) -> Result<Machine> {
        check_schema(self.schema)?;
        if self.host.is_none()
            && self.driver.is_none()
            && self.gpus.is_none()
            && self.python.is_none()
        {
            return Err(not_a_snapshot(
                "it describes no host, driver, GPU or Python",
            ));
        }
        let mut driver = self.driver.unwrap_or_default();
        driver.cards = absent_if_empty(driver.cards);
        Ok(Machine {
            origin: Origin::Snapshot,
            label: self.label,
            host: self.host.unwrap_or_default(),
            driver,
            gpus: absent_if_empty(self.gpus.unwrap_or_default()),
            libraries: self.libraries,
            python: self.python.unwrap_or_default(),
            toolchain: self.toolchain,
        })
    }
}

fn absent_if_empty<T>(fact: Fact<Vec<T>>) -> Fact<Vec<T>> {
    match fact {
        Fact::Known { value, source } if value.is_empty() => Fact::absent([source]),
        other => other,
    }
}

fn check_schema(schema: Option<u64>) -> Result<()> {
    match schema {
        Some(SCHEMA) => Ok(()),
        Some(newer @ SCHEMA..) => Err(Error::new(format!(
            "the snapshot has schema {newer}, and this envcheck reads schema {SCHEMA}"
        ))
        .with_hint("a newer envcheck wrote it: upgrade this one")),
        _ => Err(not_a_snapshot("it has no valid `schema`")),
    }
}

fn not_a_snapshot(why: &str) -> Error {
    Error::new(format!("not a snapshot: {why}")).with_hint(HOW_TO_MAKE_ONE)
}

/// Whether a snapshot's path lost a personal part, or bytes that are not UTF-8, so that it cannot
/// be run as it stands.
pub(crate) fn is_redacted(path: &str) -> bool {
    path.starts_with('~') || path.contains(['<', char::REPLACEMENT_CHARACTER])
}
