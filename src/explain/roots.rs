//! Says what each failure's root means, by the signatures that name a stage.

use super::catalog::{Catalog, Field, Signature, Strength};
use super::circumstances::Circumstances;
use super::line::Voice;
use super::pattern::Pattern;
use super::scan::Sighting;
use super::shape::Frame;
use super::shape::{Failure, Message, Stage};
use super::statements::Statements;
use super::values::Values;
use crate::base::text::package_key;
use crate::machine::Machine;

/// One sighting for each failure that some signature fits.
pub(super) fn sightings(
    failures: &[Failure],
    scanned: &[Sighting],
    known: &Circumstances,
    machine: &Machine,
    log: &Statements,
) -> Vec<Sighting> {
    let python = machine.python.known().and_then(|python| python.version);
    let python = python.map(|version| version.series().to_string());
    let reader = Reader { known, log, python };
    let read = |(index, failure)| {
        let mut sighting = reader.best(failure)?;
        sighting.failure = Some(index);
        let is_cited = |one: &&Sighting| sighting.signature.cites.contains(&one.signature.name);
        let cited = scanned.iter().filter(is_cited);
        sighting.more.extend(cited.map(Sighting::first_line));
        Some(sighting)
    };
    failures.iter().enumerate().filter_map(read).collect()
}

struct Reader<'a> {
    known: &'a Circumstances,
    log: &'a Statements,
    python: Option<String>,
}

impl Reader<'_> {
    /// A signature that names the cause, on any of the roots; or else what fits the likeliest.
    fn best(&self, failure: &Failure) -> Option<Sighting> {
        let signatures = || Catalog::get().signatures.iter();
        let specific = failure.roots.iter().find_map(|root| {
            let mut telling = signatures().filter(|one| one.strength == Strength::Failure);
            telling.find_map(|signature| self.apply(signature, failure, root))
        });
        let root = failure.roots.first()?;
        specific.or_else(|| signatures().find_map(|signature| self.apply(signature, failure, root)))
    }

    fn apply(
        &self,
        signature: &'static Signature,
        failure: &Failure,
        (stage, message): &(Stage, Message),
    ) -> Option<Sighting> {
        let text = message.text.as_bytes();
        if !signature.stages.contains(stage) {
            return None;
        }
        let groups = match &signature.line {
            Some(pattern) => pattern.groups(text)?,
            None => Default::default(),
        };
        let place = |frame: &Frame| format!("{} in {}", frame.path, frame.function);
        let is_passed = |wanted: &Pattern| {
            let mut frames = message.frames.iter();
            frames.any(|frame| wanted.is_in(place(frame).as_bytes()))
        };
        if !signature.frame.iter().all(is_passed)
            || signature.unless.iter().any(|pattern| pattern.is_in(text))
        {
            return None;
        }
        let mut values = Values::new(groups, &message.text).within(failure, message);
        values.set("python", self.python.as_deref());
        let wanted = values.get("distribution").or(values.get("provider"));
        let installed = wanted.filter(|name| self.is_installed(name, message));
        values.set("installed", installed.map(str::to_owned));
        if !self
            .known
            .allow(&signature.needs, &signature.absent, &values)
        {
            return None;
        }
        let (first, more) = message.quotes.split_first()?;
        let mut sighting = Sighting::new(signature, message.at, first.text.clone(), Voice::Printed);
        sighting.more = more.to_vec();
        sighting.values = values;
        Some(sighting)
    }

    /// Whether an installer reported the package before this message.
    fn is_installed(&self, name: &str, message: &Message) -> bool {
        let key = package_key(name);
        self.log.with(Field::Installed).any(|(listing, statement)| {
            let is_it = |word: &str| {
                let name = word
                    .rsplit_once('-')
                    .filter(|(_, version)| version.starts_with(char::is_numeric));
                package_key(name.map_or(word, |(name, _)| name)) == key
            };
            statement.line < message.at.line && listing.split(' ').any(is_it)
        })
    }
}
