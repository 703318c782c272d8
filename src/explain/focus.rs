//! Weighs the messages that are known by their words against the failures that are known by their
//! shape, so that the root of the first real failure comes before all else.

use std::ops::Range;

use super::catalog::Strength;
use super::ranking::Reading;
use super::shape::{Failure, Stage};
use super::survival::Survival;

/// The bytes on either side of a failure in which a message may still be a part of it.
const AROUND: u64 = 1500;

/// Where a reading stands in relation to the failure that matters. The root is the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// It says what the failure's root means.
    Explains,
    /// It may account for a failure of which only the place is known.
    MayExplain,
    Locates,
    Apart,
}

/// Sorts the readings, the root first.
pub(super) fn arrange(readings: &mut Vec<Reading>, failures: &[Failure]) {
    let is_shaped = |one: &Reading| one.sighting.failure.is_some();
    let (mut shaped, mut worded): (Vec<_>, _) = readings.drain(..).partition(is_shaped);
    for reading in &mut worded {
        attach(reading, failures);
    }
    shaped.retain_mut(|reading| {
        let Some(failure) = reading.sighting.failure.map(|index| &failures[index]) else {
            return false;
        };
        if failure.survived {
            reading.outcome = Survival::Survived;
        }
        // A message that is known by its words says more than its shape does.
        let mut is_kept = !(failure.survived && failure.stage == Stage::Run);
        for other in worded.iter_mut().filter(|other| other.is_root_of(failure)) {
            other.values.add(&reading.values);
            is_kept = false;
        }
        is_kept
    });
    readings.extend(worded.into_iter().chain(shaped));
    readings.sort_by_key(|reading| (reading.strength(), reading.sighting.at));

    let Some(index) = first_real_failure(readings, failures) else {
        return;
    };
    let failure = &failures[index];
    let explanations = readings.iter().filter(|one| one.is_root_of(failure));
    let explanations: Vec<_> = explanations
        .map(|one| (one.sighting.signature, one.strength()))
        .collect();
    for reading in readings.iter_mut() {
        // For want of an error, a warning in a build's output is the best reason that there is.
        let is_warning =
            reading.sighting.failure.is_none() && reading.strength() == Strength::Notice;
        if is_warning
            && failure.is_silent
            && reading.cause.survivable
            && is_around(reading, failure)
        {
            (reading.outcome, reading.strength) = (Survival::Unknown, Strength::Symptom);
        }
        let is_later = reading.sighting.at.offset > failure.span.end;
        if is_later && reading.cause.follows_install && failure.stage.is_of_a_tool() {
            reading.strength = Strength::Fallout;
        }
    }
    let standing = |reading: &Reading| {
        let is_candidate =
            reading.strength() <= Strength::Symptom && reading.sighting.failure.is_none();
        let is_earlier = reading.sighting.at.offset <= failure.span.end;
        // An earlier message may tell which of the root's causes it is.
        let sharpens = explanations.iter().any(|(signature, strength)| {
            *strength == Strength::Fallout || signature.causes.contains(&reading.cause.id)
        });
        if reading.sighting.failure == Some(index) {
            match reading.strength() {
                Strength::Failure => Standing::Explains,
                _ => Standing::Locates,
            }
        } else if reading.is_root_of(failure) || (is_candidate && is_earlier && sharpens) {
            Standing::Explains
        } else if is_candidate && may_lead_to(reading, failure) {
            Standing::MayExplain
        } else {
            Standing::Apart
        }
    };
    readings.sort_by_cached_key(standing);

    // Whatever explains the failure, the reader should see where it is.
    if let Some((root, (_, message))) = readings.first_mut().zip(failure.roots.first()) {
        root.also_quotes.extend(message.quotes.first().cloned());
    }
}

/// Lets a failure that has this message for its root say how much the message matters.
fn attach(reading: &mut Reading, failures: &[Failure]) {
    // The words may be on a later line of the message, which is quoted from its start.
    let messages = failures.iter().flat_map(|failure| &failure.roots);
    let own =
        messages.filter(|(_, one)| (one.at.offset..one.end).contains(&reading.sighting.at.offset));
    reading
        .also_quotes
        .extend(own.filter_map(|(_, one)| one.quotes.first().cloned()));
    let own = Vec::from_iter(failures.iter().filter(|one| reading.is_root_of(one)));
    let of_setup = || own.iter().filter(|one| one.stage != Stage::Run);
    if of_setup().any(|one| !one.survived) {
        reading.outcome = Survival::Unknown;
        if reading.strength == Strength::Notice {
            reading.strength = Strength::Symptom;
        }
    } else if of_setup().next().is_some() && own.iter().all(|one| one.survived) {
        reading.outcome = Survival::Survived;
    }
}

/// The first failure that stopped an install, a build or a start. If the program failed at its work
/// before that, for a reason that is known, the messages are left to rank themselves.
fn first_real_failure(readings: &[Reading], failures: &[Failure]) -> Option<usize> {
    for (index, failure) in failures.iter().enumerate().filter(|(_, one)| !one.survived) {
        let own = || {
            readings
                .iter()
                .filter(|one| one.sighting.failure == Some(index))
        };
        if own().any(|one| one.outcome == Survival::Survived) {
            continue;
        }
        if failure.stage != Stage::Run || own().any(|one| one.strength() <= Strength::Symptom) {
            return Some(index);
        } else if readings.iter().any(|one| one.is_root_of(failure)) {
            return None;
        }
    }
    None
}

/// A missing driver stops no download and no compiler.
fn may_lead_to(reading: &Reading, failure: &Failure) -> bool {
    let is_around = is_around(reading, failure);
    let is_earlier = reading.sighting.at.offset <= failure.span.end;
    match failure.stage {
        Stage::Install => reading.sighting.is_within(&failure.span),
        Stage::Build if reading.cause.id.starts_with("driver-") => false,
        Stage::Build => is_around || (is_earlier && reading.cause.survivable),
        _ => is_around || is_earlier,
    }
}

fn is_around(reading: &Reading, failure: &Failure) -> bool {
    let Range { start, end } = failure.span;
    reading
        .sighting
        .is_within(&(start.saturating_sub(AROUND)..end + AROUND))
}

impl Reading<'_> {
    /// Whether a message that is known by its words is one of the failure's possible roots.
    fn is_root_of(&self, failure: &Failure) -> bool {
        let mut roots = failure.roots.iter();
        self.sighting.failure.is_none()
            && self.sighting.signature.strength <= Strength::Notice
            && roots.any(|(_, root)| {
                // Other output can follow an exception at once, and a notice is more likely that.
                let end = match self.sighting.signature.strength {
                    Strength::Notice => root.quoted_end,
                    _ => root.end,
                };
                self.sighting.is_within(&(root.at.offset..end))
            })
    }
}
