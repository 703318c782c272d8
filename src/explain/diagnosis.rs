//! Puts the log's messages, the machine's findings and the resolver's plan into one answer.

use super::Explanation;
use super::catalog::{Catalog, Field, Strength, Subject};
use super::circumstances::Circumstances;
use super::places::Places;
use super::ranking::{self, Reading};
use super::scan::Sighting;
use super::shape::Failure;
use super::statements::Statements;
use super::survival::Survival;
use super::values::Values;
use super::wording;
use super::{interpreter, referral, repair, roots, settings};
use crate::base::id;
use crate::base::text::list;
use crate::check;
use crate::machine::{Machine, Origin};
use crate::matrix::Matrix;
use crate::report::Evidence;
use crate::report::{Class, Confidence, Finding, Severity};
use crate::resolve::Request;

const MOST_OTHER_FINDINGS: usize = 3;
/// This much output after a notice means that the program did without what it is about.
const BYTES_OF_GOING_ON: u64 = 10_000;

pub(super) struct Diagnosis<'a> {
    pub log: &'a Statements,
    pub known: Circumstances,
    pub failures: &'a [Failure],
    pub places: &'a Places,
    /// The log's size in bytes.
    pub length: u64,
    pub machine: &'a Machine,
    pub matrix: &'a Matrix,
    pub repair: &'a Request,
    /// Whether the machine was given beside the log, so that its faults may have no part in it.
    pub machine_is_given: bool,
}

impl Diagnosis<'_> {
    pub(super) fn run(&self, mut sightings: Vec<Sighting>) -> Explanation {
        let (known, machine, failures) = (&self.known, self.machine, self.failures);
        let shaped = roots::sightings(failures, &sightings, known, machine, self.log);
        sightings.extend(shaped);
        let mut checked = self.check();
        let last_exception = self.last_exception().map(|(line, _)| line);
        let mut readings = ranking::rank(&sightings, known, &checked, failures, last_exception);
        self.put_crash_before_warnings(&mut readings);
        let mut explanation = Explanation {
            os: known.os,
            ..Explanation::default()
        };
        let findings = &mut explanation.report.findings;

        let root = readings.first().filter(|root| !self.yields(root, &checked));
        if let Some(root) = root {
            findings.push(self.root_finding(root, &readings[1..], &checked));
            findings.extend(root.rivals.iter().map(|cause| wording::rival(cause)));
            explanation.rivals = root.rivals.len();
            if !root.rivals.is_empty() {
                explanation.test = root.sighting.signature.test.clone();
            }
            let others = readings[1..]
                .iter()
                .filter_map(|other| separate(other, root, known));
            add_new(findings, others.take(MOST_OTHER_FINDINGS));
        }
        checked.retain(|finding| findings.iter().all(|kept| kept.id != finding.id));
        let environment_matters = match findings.first() {
            Some(first) => first.class == Class::Environment || !first.is_error(),
            None => !self.machine_is_given || !readings.is_empty(),
        };
        if environment_matters {
            add_new(findings, checked);
        } else {
            explanation.notes.extend(unrelated_faults(&checked));
        }
        if let Some(others) = findings.get_mut(1 + explanation.rivals..) {
            others.sort_by_key(|finding| finding.severity);
        }

        let values = self.values(root);
        if let Some(root) = findings.first_mut() {
            self.quote_facts(root);
        }
        settings::apply(&mut explanation, known, &values, self.machine_is_given);
        if let Some(root) = explanation.report.findings.first_mut()
            && !known.has("other-makers-gpu")
        {
            // A rule of `check` has named its own package.
            if !root.wants_plan {
                referral::apply(root, known, &values, self.matrix);
            }
            explanation.report.plan = repair::plan(root, self);
        }
        interpreter::address(&mut explanation, self.machine, known);
        if let Some((line, text)) = root.and_then(|root| self.echoed_exception(root)) {
            explanation.notes.push(format!(
                "The first failure is on line {}, and the rest is most likely its echo: {text}",
                self.places.line(line)
            ));
        } else if root.is_none() || !explanation.report.has_errors() {
            explanation.notes.extend(self.unknown_exception(&readings));
        }
        explanation
    }

    /// The errors and warnings of `check`, but for those that the log contradicts.
    fn check(&self) -> Vec<Finding> {
        let from_log = self.machine.origin == Origin::Log;
        let mut findings = check::findings(self.machine, self.matrix);
        findings.retain(|finding| {
            let cause = Catalog::get().cause(&finding.id);
            let ruled_out_by = cause.map_or(&[][..], |cause| &cause.ruled_out_by);
            let mut shown = ruled_out_by
                .iter()
                .filter(|name| Catalog::get().has_signature(name));
            finding.severity != Severity::Info
                && !(from_log && shown.any(|name| self.known.has(name)))
        });
        for finding in &mut findings {
            finding.confidence = from_log.then_some(Confidence::Likely);
        }
        findings
    }

    /// What the root's message gives, and what the machine does.
    fn values(&self, root: Option<&Reading>) -> Values {
        let (machine, matrix) = (self.machine, self.matrix);
        let mut values = root.map(|root| root.values.clone()).unwrap_or_default();
        values.set("node", self.log.get(Field::Node));
        let maker = self.known.other_maker(machine, matrix);
        values.set("route", maker.map(|maker| matrix.route_of(maker)));
        let jetpack = matrix.likely_jetpack(machine);
        values.set("jetpack", jetpack);
        let wheels = jetpack.and_then(|jetpack| jetpack.wheels.as_ref());
        values.set("jetpack_wheels", wheels.map(|wheels| &wheels.page));
        values
    }

    /// An exception that stopped the program matters more than what the program got past.
    fn put_crash_before_warnings(&self, readings: &mut [Reading]) {
        let is_crash =
            |one: &Reading| one.sighting.failure.is_some() && one.outcome == Survival::Unknown;
        if readings
            .first()
            .is_some_and(|first| self.severity(first) != Severity::Error)
            && let Some(crash) = readings.iter().position(is_crash)
        {
            readings[..=crash].rotate_right(1);
        }
    }

    /// Whether a fault of the machine is a better answer than an unsettled guess from the log.
    fn yields(&self, root: &Reading, checked: &[Finding]) -> bool {
        let is_guess = self.severity(root) != Severity::Error
            || root.strength() >= Strength::Notice
            || root.cause.id == id::IMPORT_FAILED
            || (self.machine_is_given
                && root.cause.class == Class::Environment
                && !root.rivals.is_empty());
        let mut errors = checked.iter().filter(|one| one.is_error());
        is_guess && errors.next().is_some_and(|error| error.id != root.cause.id)
    }

    fn root_finding(&self, root: &Reading, others: &[Reading], checked: &[Finding]) -> Finding {
        let is_confirmation = |one: &&Finding| one.id == root.cause.id && one.is_error();
        let mut finding = match checked.iter().find(is_confirmation) {
            // The rule knows the versions and the files, so its words are the better ones.
            Some(confirmed) => {
                let mut finding = confirmed.clone();
                finding.confidence = Some(Confidence::Certain);
                finding.evidence.extend(wording::quotation(root.sighting));
                finding
            }
            None => self.known.finding(root, self.severity(root)),
        };
        let root_line = root.sighting.at.line;
        let elsewhere = || others.iter().filter(|it| it.sighting.at.line != root_line);
        let support = elsewhere().find(|other| {
            other.cause.id == root.cause.id && other.rivals.is_empty() && !follows(other, root)
        });
        let is_own_failure = |line| {
            elsewhere()
                .any(|one| one.sighting.at.line == line && one.strength() == Strength::Failure)
        };
        let fallout = elsewhere()
            .filter(|other| follows(other, root) && !is_own_failure(other.sighting.at.line));
        let fallout = fallout.max_by_key(|other| other.sighting.at);
        for other in support.into_iter().chain(fallout) {
            finding.evidence.extend(wording::quotation(other.sighting));
        }
        for quote in &root.also_quotes {
            add_quote(&mut finding, quote.clone());
        }
        let is_apart = |other: &&Reading| {
            other.cause.id != root.cause.id
                && !self.share_a_traceback(root.sighting, other.sighting)
        };
        match fallout.filter(is_apart) {
            Some(fallout) => finding.with_evidence(format!(
                "Line {} is fallout from line {}, not a fault of its own.",
                self.places.line(fallout.sighting.at.line),
                self.places.line(root_line)
            )),
            None => finding,
        }
    }

    /// The lines of one traceback show one failure, and none of them follows from another.
    fn share_a_traceback(&self, root: &Sighting, other: &Sighting) -> bool {
        let mut messages = self.failures.iter().flat_map(|failure| &failure.roots);
        messages.any(|(_, one)| {
            (one.start..one.quoted_end).contains(&root.at.offset)
                && (one.start..one.end).contains(&other.at.offset)
        })
    }

    fn severity(&self, reading: &Reading) -> Severity {
        let at = reading.sighting.at;
        let failed_later = || {
            self.last_exception()
                .is_some_and(|(line, _)| line > at.line)
        };
        // A bug report goes on with its machine, and not with the program's output.
        let is_report = self.log.get(Field::TorchCuda).is_some();
        let went_on = !reading.sighting.signature.lasts
            && (self.places.has_cell_after(at.line)
                || (self.length > at.offset + BYTES_OF_GOING_ON && !is_report));
        match reading.strength() {
            Strength::Aside => Severity::Warning,
            _ if reading.outcome == Survival::Survived => Severity::Warning,
            _ if self.echoed_exception(reading).is_some() => Severity::Warning,
            Strength::Notice if went_on || failed_later() => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// Adds the lines that state the facts on which a cause rests.
    fn quote_facts(&self, finding: &mut Finding) {
        let cause = Catalog::get().cause(&finding.id);
        for subject in cause.map_or(&[][..], |cause| &cause.rests_on) {
            let statements = subject.fields().map(|field| self.log.with(field));
            let statements = statements.into_iter().flatten();
            let whole = statements.filter(|(value, _)| !value.ends_with("..."));
            // Of several GPUs, the one that the finding names.
            let is_named = |value: &str| {
                finding
                    .summary
                    .contains(value.trim_start_matches("NVIDIA "))
            };
            let is_gpu = matches!(subject, Subject::Gpu);
            let best = whole.min_by_key(|(value, _)| is_gpu && !is_named(value));
            if let Some((_, statement)) = best {
                let quote = Evidence::new(Some(statement.line), statement.quote.clone());
                add_quote(finding, quote);
            }
        }
        // What a rule adds goes after the log's own lines.
        let first_line = finding.evidence.iter().position(|one| one.line.is_some());
        finding.evidence.rotate_left(first_line.unwrap_or_default());
    }

    /// The exception that a message merely echoes: one rank fails, and the others report its loss.
    fn echoed_exception(&self, reading: &Reading) -> Option<(u64, &str)> {
        let (text, statement) = self.log.with(Field::OwnException).next()?;
        (reading.sighting.signature.echoes && statement.line < reading.sighting.at.line)
            .then_some((statement.line, text))
    }

    fn last_exception(&self) -> Option<(u64, &str)> {
        let (text, statement) = self.log.with(Field::Exception).next_back()?;
        Some((statement.line, text))
    }

    fn unknown_exception(&self, readings: &[Reading]) -> Option<String> {
        let (line, text) = self.last_exception()?;
        let mut sightings = readings.iter().map(|one| one.sighting);
        if sightings.any(|one| one.at.line == line || one.failure.is_some()) {
            return None;
        }
        let lower = text.to_lowercase();
        let about_gpu = ["cuda", "cudnn", "cublas", "nccl", "gpu"]
            .iter()
            .any(|word| lower.contains(word));
        let verdict = match about_gpu {
            true => "It mentions the GPU, but envcheck does not know this message",
            false => "envcheck knows no GPU or installation fault that gives it",
        };
        Some(format!(
            "The last exception is on line {}. {verdict}: {text}",
            self.places.line(line)
        ))
    }
}

/// The finding for a message that the root does not account for.
fn separate(other: &Reading, root: &Reading, known: &Circumstances) -> Option<Finding> {
    let related = root.allows(other.cause.id) || other.allows(root.cause.id);
    let severity = match other.strength() {
        _ if related || other.sighting.at.line == root.sighting.at.line => return None,
        Strength::Failure => Severity::Error,
        Strength::Symptom
            if other.sighting.at < root.sighting.at
                && other.cause.class != Class::Environment
                && root.cause.class != Class::Code =>
        {
            Severity::Warning
        }
        Strength::Symptom | Strength::Notice
            if other.sighting.signature.causes.len() == 1
                && !follows(other, root)
                && other.cause.class == Class::Environment =>
        {
            Severity::Warning
        }
        _ => return None,
    };
    Some(known.finding(other, severity))
}

fn follows(other: &Reading, root: &Reading) -> bool {
    match other.strength() {
        // Kernels print their assertions through a buffer, often after the traceback.
        Strength::Fallout => root.strength() < Strength::Fallout,
        Strength::Symptom => other.sighting.at > root.sighting.at,
        _ => false,
    }
}

fn add_quote(finding: &mut Finding, quote: Evidence) {
    if finding.evidence.iter().all(|one| one.line != quote.line) {
        finding.evidence.push(quote);
    }
}

fn add_new(findings: &mut Vec<Finding>, more: impl IntoIterator<Item = Finding>) {
    for finding in more {
        if findings.iter().all(|kept| kept.id != finding.id) {
            findings.push(finding);
        }
    }
}

fn unrelated_faults(checked: &[Finding]) -> Option<String> {
    let errors = checked.iter().filter(|one| one.is_error());
    let ids: Vec<&str> = errors.map(|error| error.id.as_str()).collect();
    (!ids.is_empty()).then(|| {
        format!(
            "Apart from this, the machine has another fault: {}. `envcheck check` there says more.",
            list(ids, "and")
        )
    })
}
