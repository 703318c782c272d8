//! Lints compat-matrix/logs/, and runs its samples.

use std::collections::BTreeSet;

use super::catalog::{Catalog, Signature, Strength};
use super::circumstances::{Circumstances, of_machine};
use super::folded::Folded;
use super::statements::{Statements, apply};
use super::{explain, line, logged_machine, roots, scan, shape, values};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::Class;

fn shows(log: &str, signature: &Signature, matrix: &Matrix) -> bool {
    let scan = scan::scan(log.as_bytes()).unwrap();
    let statements = Statements::read(&scan.passages);
    let machine = logged_machine::build(&statements, matrix);
    let known = Circumstances::new(&scan.sightings, &statements, &machine, matrix);
    if !signature.stages.is_empty() {
        let failures = shape::failures(&scan.passages);
        let roots = roots::sightings(&failures, &scan.sightings, &known, &machine, &statements);
        return roots.iter().any(|one| one.signature.name == signature.name);
    }
    let mut seen = scan.sightings.iter().map(|one| &one.signature.name);
    seen.any(|name| *name == signature.name) && known.admit(signature)
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_signature_matches_its_sample_and_not_its_near_miss() {
    let matrix = Matrix::embedded();
    let mut faults = Vec::new();
    for signature in &Catalog::get().signatures {
        if !shows(&signature.sample, signature, &matrix) {
            faults.push(format!("{} misses its sample", signature.name));
        }
        if shows(&signature.near_miss, signature, &matrix) {
            faults.push(format!("{} matches its near miss", signature.name));
        }
    }
    assert_none(faults);
}

#[test]
fn no_other_signature_takes_a_sample_for_another_cause() {
    let matrix = Matrix::embedded();
    let mut faults = Vec::new();
    for signature in &Catalog::get().signatures {
        let explanation = explain(signature.sample.as_bytes(), &matrix).unwrap();
        let first = explanation.report.findings.first().map(|one| &one.id);
        if !signature.causes.is_empty() && !first.is_some_and(|id| signature.causes.contains(id)) {
            faults.push(format!("{} gives {first:?}", signature.name));
        }
    }
    assert_none(faults);
}

#[test]
fn each_reader_reads_its_sample() {
    let mut faults = Vec::new();
    for reader in &Catalog::get().readers {
        let (sample, lower) = (reader.sample.as_bytes(), reader.sample.to_lowercase());
        let cue = reader.cues.iter().find_map(|cue| lower.find(cue));
        let read = cue.and_then(|at| apply(reader, sample, line::around(sample, &(at..at))));
        let mut expected = reader.reads.clone();
        expected.extend(reader.implies.clone());
        if read.as_ref().map(|(fields, _)| fields) != Some(&expected) {
            faults.push(format!("{}: {read:?}", reader.sample));
        }
    }
    assert_none(faults);
}

#[test]
fn every_name_is_defined_once() {
    let catalog = Catalog::get();
    let signatures: BTreeSet<&str> = catalog.signatures.iter().map(|one| &*one.name).collect();
    let causes: BTreeSet<&str> = catalog.causes.iter().map(|one| &*one.id).collect();
    assert_eq!(signatures.len(), catalog.signatures.len());
    assert_eq!(causes.len(), catalog.causes.len());

    let derived = of_machine(
        &Statements::read(&[]),
        &Machine::default(),
        &Matrix::embedded(),
    );
    assert!(
        derived.iter().all(|(_, holds)| !holds),
        "unknown is no evidence"
    );
    let nothing = Circumstances::new(
        &[],
        &Statements::read(&[]),
        &Machine::default(),
        &Matrix::embedded(),
    );
    let platform = nothing.of_platform(&Machine::default(), &Matrix::embedded());
    let patterns = catalog
        .signatures
        .iter()
        .filter(|one| !one.stages.is_empty() || one.means.is_some());
    let groups = patterns
        .flat_map(|one| one.line.as_ref()?.regex())
        .flat_map(|regex| regex.capture_names().flatten());
    let tables = catalog.tables.iter().map(|table| table.gives.as_str());
    let values: BTreeSet<&str> = groups.chain(tables).chain(values::DERIVED).collect();
    let is_circumstance = |name: &str| {
        let mut derived = derived.iter().chain(&platform);
        signatures.contains(name)
            || values.contains(name)
            || derived.any(|(known, _)| *known == name)
    };
    let is_filled = |text: &str| {
        values::fill(text, |name, _| values.contains(name).then(String::new)).is_some()
    };
    let steps = (catalog.causes.iter().flat_map(|one| &one.steps))
        .chain(catalog.signatures.iter().flat_map(|one| &one.steps))
        .chain(
            catalog
                .settings
                .iter()
                .flat_map(|one| one.steps.iter().chain(&one.instead).chain(&one.adds)),
        );
    for referral in &catalog.referrals {
        let mut names = referral.absent.iter().chain(&referral.about);
        assert_eq!(names.find(|name| !is_circumstance(name)), None);
        assert!(
            referral
                .causes
                .iter()
                .all(|id| causes.contains(id.as_str()))
        );
        referral.drops.iter().for_each(|one| _ = one.is_in(b""));
    }
    for step in steps.chain(catalog.referrals.iter().flat_map(|one| &one.steps)) {
        assert!(
            is_filled(&step.text)
                && step
                    .run
                    .iter()
                    .chain(step.resolve.iter().flatten())
                    .all(|it| is_filled(it)),
            "{}",
            step.text
        );
        assert!(
            step.needs
                .iter()
                .chain(&step.absent)
                .all(|name| is_circumstance(name)),
            "{}",
            step.text
        );
    }
    for setting in &catalog.settings {
        for name in setting.needs.iter().chain(&setting.absent) {
            assert!(is_circumstance(name), "{name}");
        }
        for id in setting.causes.iter().chain(&setting.becomes) {
            assert!(causes.contains(id.as_str()), "{id}");
        }
        setting
            .drops
            .iter()
            .for_each(|pattern| _ = pattern.is_in(b""));
    }
    for signature in &catalog.signatures {
        for text in signature.summary.iter().chain(&signature.means) {
            assert!(is_filled(text), "{text}");
        }
        let conditions = signature
            .needs
            .iter()
            .chain(&signature.absent)
            .chain(&signature.cites);
        for name in conditions.chain(signature.prefer.keys()) {
            assert!(is_circumstance(name), "{name}");
        }
        for id in &signature.causes {
            assert!(causes.contains(id.as_str()), "{id}");
        }
        for id in signature.prefer.values() {
            assert!(
                signature.causes.iter().any(|own| *own == id.as_str()),
                "{id}"
            );
        }
    }
    for cause in &catalog.causes {
        let conditions = [&cause.plan_given, &cause.confirmed_by, &cause.ruled_out_by];
        for name in conditions.into_iter().flatten() {
            assert!(is_circumstance(name), "{name}");
        }
        let mut signatures = catalog.signatures.iter();
        assert!(
            signatures.any(|one| one.causes.first() == Some(&cause.id)),
            "{}",
            cause.id
        );
    }
}

#[test]
fn signatures_are_complete() {
    for signature in &Catalog::get().signatures {
        let name = &signature.name;
        assert!(!signature.source.is_empty(), "{name}");
        assert_eq!(
            signature.test.is_some(),
            signature.causes.len() > 1,
            "{name}"
        );
        let is_worded = !Catalog::get().phrases_of(signature).is_empty();
        assert_eq!(is_worded, signature.stages.is_empty(), "{name}");
        let names_no_cause = signature.strength == Strength::Circumstance;
        assert_eq!(signature.causes.is_empty(), names_no_cause, "{name}");
        for phrase in Catalog::get().phrases_of(signature) {
            assert!(Folded::of(phrase.as_bytes()).bytes.len() >= 3, "{phrase}");
        }
        // A pattern that does not compile fails an assertion when it is first used.
        let before = signature.before.iter().chain(&signature.not_before);
        before.for_each(|pattern| _ = pattern.ends(b""));
        signature
            .after
            .iter()
            .for_each(|pattern| _ = pattern.starts(b""));
        let on_line = signature
            .line
            .iter()
            .chain(&signature.unless)
            .chain(&signature.frame);
        on_line.for_each(|pattern| _ = pattern.is_in(b""));
    }
}

#[test]
fn only_the_environment_is_cured_by_installing() {
    for cause in &Catalog::get().causes {
        if cause.class != Class::Environment {
            assert_eq!(cause.reinstall_helps, Some(false), "{}", cause.id);
            assert!(cause.plan_given.is_empty(), "{}", cause.id);
            let mut advice = cause.steps.iter().map(|step| step.text.to_lowercase());
            assert!(!advice.any(|text| text.contains("install")), "{}", cause.id);
        }
    }
}

#[test]
fn a_cause_has_the_same_class_in_check() {
    for rule in crate::check::rules() {
        if let Some(cause) = Catalog::get().cause(&rule.id) {
            assert_eq!(cause.class, rule.class, "{}", rule.id);
        }
    }
}
