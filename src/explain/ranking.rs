//! Decides which message of a log is the root, and which of its causes is the likeliest.

use super::catalog::{Catalog, Cause, Strength};
use super::circumstances::Circumstances;
use super::focus;
use super::line::Voice;
use super::scan::Sighting;
use super::shape::Failure;
use super::survival::{Survival, outcome};
use super::values::Values;
use crate::base::id::FindingId;
use crate::report::Evidence;
use crate::report::{Confidence, Finding};

/// A message, and the causes that still fit it.
pub(super) struct Reading<'a> {
    pub sighting: &'a Sighting,
    pub cause: &'static Cause,
    /// Likeliest first.
    pub rivals: Vec<&'static Cause>,
    pub confidence: Confidence,
    pub outcome: Survival,
    /// The signature's, unless the message's place in a failure says otherwise.
    pub strength: Strength,
    pub values: Values,
    /// The root of the failure that it explains, which may be on another line.
    pub also_quotes: Vec<Evidence>,
}

impl Reading<'_> {
    pub(super) fn strength(&self) -> Strength {
        match self.outcome {
            Survival::Unknown => self.strength,
            Survival::Caught | Survival::Survived => self.strength.max(Strength::Notice),
        }
    }

    pub(super) fn allows(&self, id: FindingId) -> bool {
        self.sighting.signature.causes.contains(&id)
    }

    fn settle_on(&mut self, cause: &'static Cause) {
        self.cause = cause;
        self.rivals.clear();
        self.confidence = Confidence::Certain;
    }
}

/// The root first: the most telling message, and of those the earliest.
pub(super) fn rank<'a>(
    sightings: &'a [Sighting],
    known: &Circumstances,
    checked: &[Finding],
    failures: &[Failure],
    last_exception: Option<u64>,
) -> Vec<Reading<'a>> {
    let counts = |one: &&Sighting| one.failure.is_some() || known.admit(one.signature);
    let counting = sightings.iter().filter(counts);
    let mut readings = Vec::from_iter(counting.filter_map(|one| read(one, known, checked)));
    // pytest prints every `raise` of a function, so one counts only for want of any real output.
    let is_printed = |reading: &Reading| reading.sighting.voice == Voice::Printed;
    if readings
        .iter()
        .any(|one| is_printed(one) && one.strength != Strength::Aside)
    {
        readings.retain(is_printed);
    }
    for index in 0..readings.len() {
        readings[index].outcome = outcome(&readings[index], &readings, sightings, last_exception);
    }
    focus::arrange(&mut readings, failures);

    if let Some((root, others)) = readings.split_first_mut()
        && !root.rivals.is_empty()
        && let Some(witness) = others.iter().find(|other| {
            other.rivals.is_empty()
                && !matches!(other.strength(), Strength::Fallout | Strength::Aside)
                && root.allows(other.cause.id)
        })
    {
        root.settle_on(witness.cause);
        root.confidence = witness.confidence;
    }
    readings
}

fn read<'a>(
    sighting: &'a Sighting,
    known: &Circumstances,
    checked: &[Finding],
) -> Option<Reading<'a>> {
    let signature = sighting.signature;
    let causes = signature.causes.iter();
    let all: Vec<&Cause> = causes.filter_map(|id| Catalog::get().cause(id)).collect();
    let mut fitting = all.clone();
    fitting.retain(|cause| !known.has_any(&cause.ruled_out_by));
    let contradicted = fitting.is_empty();
    if contradicted {
        // The message is real, so the facts are of another moment or another package.
        fitting.push(all.first()?);
    }
    let preferences = signature
        .prefer
        .iter()
        .filter(|(given, _)| known.has(given));
    fitting.sort_by_key(|cause| preferences.clone().all(|(_, id)| **id != *cause.id));

    let rivals = fitting.split_off(1);
    let confidence = match signature.strength {
        Strength::Aside => Confidence::Possible,
        Strength::Fallout | Strength::Notice => Confidence::Likely,
        _ if all.len() > 1 || contradicted => Confidence::Likely,
        _ => Confidence::Certain,
    };
    let mut reading = Reading {
        sighting,
        cause: fitting.pop()?,
        rivals,
        confidence,
        outcome: Survival::Unknown,
        strength: signature.strength,
        values: sighting.values.clone(),
        also_quotes: Vec::new(),
    };
    let errors = checked.iter().filter(|one| one.is_error());
    let mut faults = errors.filter_map(|error| Catalog::get().cause(&error.id));
    let is_fallout = signature.strength == Strength::Fallout;
    let confirmed = faults
        .find(|fault| reading.allows(fault.id) || (is_fallout && fault.has_fallout))
        .or_else(|| all.into_iter().find(|one| known.has_any(&one.confirmed_by)));
    if let Some(cause) = confirmed {
        reading.settle_on(cause);
    }
    reading.confidence = signature.confidence.unwrap_or(reading.confidence);
    Some(reading)
}
