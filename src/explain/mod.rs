//! Reads a log into findings, and into a partial machine.
//!
//! `scan` streams the log past the catalog's signatures and keeps an excerpt, from which
//! `statements` and `logged_machine`, or else `pasted`, recover the machine. `shape` finds the
//! failures in the excerpt, and `roots` says what each means. `ranking` and `focus` pick the root
//! message, and `diagnosis` joins it with the findings of `check`. `settings` fits the advice to the
//! reporter, `referral` names the package for the solver, and `repair` adds the plan.

mod catalog;
#[cfg(test)]
mod catalog_tests;
mod circumstances;
mod combine;
mod diagnosis;
mod excerpt;
mod explanation;
mod focus;
mod folded;
mod input;
mod interpreter;
mod line;
mod logged_machine;
mod notebook;
mod pasted;
mod pattern;
mod phrases;
mod places;
mod powershell;
mod ranking;
mod referral;
mod repair;
mod roots;
mod scan;
mod settings;
mod shape;
mod statements;
mod survival;
mod tidy;
mod values;
mod wording;

use std::io::Read;

pub use explanation::{Explanation, LogFacts};
#[cfg(feature = "cli")]
pub(crate) use pasted::REPORT_TITLE;

use crate::base::error::{Error, Result};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::Report;
use crate::resolve::Request;
use catalog::{Catalog, Cause};
use circumstances::Circumstances;
use diagnosis::Diagnosis;
use excerpt::Passage;
use statements::Statements;

/// Names the root cause in a log, judging by the log alone.
///
/// The log may be of any size, and is read in constant memory. It may be UTF-8, UTF-16 or GBK,
/// or a saved Jupyter notebook.
///
/// ```
/// let log = "RuntimeError: CUDA error: device-side assert triggered";
/// let explanation = envcheck::explain(log.as_bytes(), &envcheck::Matrix::embedded())?;
/// let cause = &explanation.report().findings()[0];
/// assert_eq!(cause.id(), "device-side-assert");
/// assert_eq!(cause.reinstall_helps(), Some(false));
/// # Ok::<(), envcheck::Error>(())
/// ```
///
/// # Errors
/// When the log cannot be read, is empty, or is not text.
pub fn explain(mut log: impl Read, matrix: &Matrix) -> Result<Explanation, Error> {
    explain_with(&mut log, None, matrix, &Request::new())
}

/// As [`explain`], with the machine that wrote the log to settle what the log leaves open.
///
/// # Errors
/// When the log cannot be read, is empty, or is not text.
pub fn explain_on(
    mut log: impl Read,
    machine: &Machine,
    matrix: &Matrix,
) -> Result<Explanation, Error> {
    explain_with(&mut log, Some(machine), matrix, &Request::new())
}

/// Names the cause of a failure that just happened on `machine`. Gives no finding if none is known.
pub(crate) fn explain_failure(output: &str, machine: &Machine, matrix: &Matrix) -> Report {
    let explanation = explain_on(output.as_bytes(), machine, matrix);
    let mut report = explanation
        .map(Explanation::into_report)
        .unwrap_or_default();
    let is_place = |id| Catalog::get().cause(id).is_some_and(|it| it.only_a_place);
    report
        .findings
        .retain(|finding| !is_place(finding.id.as_str()));
    report
}

/// As [`explain`] and [`explain_on`], with the user's choices for the repair.
pub(crate) fn explain_with(
    log: &mut dyn Read,
    given: Option<&Machine>,
    matrix: &Matrix,
    repair: &Request,
) -> Result<Explanation> {
    let scan = scan::scan(log)?;
    let is_blank = |passage: &Passage| passage.text.trim_ascii().is_empty();
    if scan.sightings.is_empty() && scan.pasted.is_none() && scan.passages.iter().all(is_blank) {
        if scan.is_notebook {
            return Err(Error::new("the notebook has no saved output")
                .with_hint("run its cells, and save it with their outputs"));
        }
        return Err(Error::new("the log is empty").with_hint(
            "errors go to stderr, so pipe both streams: `python train.py 2>&1 | envcheck explain`",
        ));
    }
    let statements = Statements::read(&scan.passages);
    let mut notes = Vec::new();
    let unread = |error: &Error| {
        notes.push(format!(
            "Only the log's text was read, not its snapshot: {error}."
        ));
    };
    let pasted = scan.pasted.and_then(|read| read.inspect_err(unread).ok());
    let logged = pasted.unwrap_or_else(|| logged_machine::build(&statements, matrix));
    let combined = given.map(|given| combine::combine(&logged, given));
    let machine = combined.as_ref().map_or(&logged, |(machine, _)| machine);
    let diagnosis = Diagnosis {
        log: &statements,
        known: Circumstances::new(&scan.sightings, &statements, machine, matrix),
        failures: &shape::failures(&scan.passages),
        places: &scan.places,
        length: scan.passages.last().map_or(0, |last| last.span().end),
        machine,
        matrix,
        repair,
        machine_is_given: given.is_some(),
    };
    let mut explanation = diagnosis.run(scan.sightings);
    scan.places.locate(&mut explanation.report.findings);
    explanation.facts = LogFacts::of(&logged);
    notes.extend(combined.and_then(|(_, note)| note));
    explanation.notes.append(&mut notes);
    Ok(explanation)
}

/// The causes that a log can show, for the manual.
pub(crate) fn causes() -> &'static [Cause] {
    &Catalog::get().causes
}

impl Cause {
    pub(crate) fn explanation(&self) -> String {
        let steps: Vec<String> = self.steps.iter().map(wording::step_as_prose).collect();
        format!("{}\n\n{}", self.why, steps.join(" "))
    }

    /// Those of the signatures that mean it above all.
    pub(crate) fn sources(&self) -> Vec<&str> {
        let signatures = Catalog::get().signatures.iter();
        let own = signatures.filter(|one| one.causes.first() == Some(&self.id));
        own.flat_map(|one| one.source.split("; ")).collect()
    }
}
