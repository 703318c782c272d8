//! Turns a reading of a log into a finding.

use super::catalog::{Cause, NextStep};
use super::circumstances::Circumstances;
use super::ranking::Reading;
use super::scan::{MOST_REPEATS, Sighting};
use super::survival::Survival;
use super::values::{self, Values};
use crate::plan::shell::Shell;
use crate::report::{Advice, Confidence, Evidence, Finding, Severity, Step};

/// Findings are worded for the machine and the circumstances of one log.
impl Circumstances {
    pub(super) fn finding(&self, reading: &Reading, severity: Severity) -> Finding {
        let (cause, signature, values) =
            (reading.cause, reading.sighting.signature, &reading.values);
        let is_first_cause = signature.causes.first() == Some(&cause.id);
        let own_summary = signature.summary.as_ref().filter(|_| is_first_cause);
        let claim = own_summary.and_then(|summary| values.fill(summary));
        let mut summary = hedged(claim.as_ref().unwrap_or(&cause.summary), reading.confidence);
        if let Some(means) = signature
            .means
            .as_ref()
            .and_then(|means| values.fill(means))
        {
            summary = format!("{summary} {means}");
        }
        if reading.outcome == Survival::Survived {
            summary += " The log goes on after it, so this matters only if you need that part.";
        }
        let mut finding = Finding::new(cause.id, severity, cause.class, summary);
        finding.confidence = Some(reading.confidence);
        finding.evidence = quotation(reading.sighting);

        let own_steps = is_first_cause && !signature.steps.is_empty();
        let own_verdict = signature.reinstall_helps.filter(|_| is_first_cause);
        finding.reinstall_helps = own_verdict.or(cause.reinstall_helps);
        finding.wants_plan = !own_steps && !cause.plan_given.is_empty();
        let steps = if own_steps {
            &signature.steps
        } else {
            &cause.steps
        };
        finding.advice = self.advice(steps, values);
        finding
    }

    /// Leaves out the steps that are for other circumstances, or that need an unknown value.
    pub(super) fn advice(&self, steps: &[NextStep], values: &Values) -> Vec<Advice> {
        let word = |step: &NextStep| {
            let text = match (step.os, self.os) {
                _ if !self.allow(&step.needs, &step.absent, values) => return None,
                (Some(only), Some(os)) if only != os => return None,
                (_, None) => text_on_any_system(step),
                _ => step.text.clone(),
            };
            filled(step, &text, |template| values.fill(template))
        };
        steps.iter().filter_map(word).collect()
    }
}

pub(super) fn hedged(claim: &str, confidence: Confidence) -> String {
    match confidence {
        Confidence::Certain => claim.to_owned(),
        Confidence::Likely => format!("Most likely, {}", mid_sentence(claim)),
        Confidence::Possible => format!("Possibly, {}", mid_sentence(claim)),
    }
}

pub(super) fn rival(cause: &Cause) -> Finding {
    let mut finding = Finding::new(cause.id, Severity::Info, cause.class, &cause.summary);
    finding.confidence = Some(Confidence::Possible);
    finding.reinstall_helps = cause.reinstall_helps;
    finding
}

pub(super) fn quotation(sighting: &Sighting) -> Vec<Evidence> {
    let repeats = match sighting.repeats {
        1 => None,
        MOST_REPEATS.. => Some(format!(
            "The log has this message {MOST_REPEATS} times or more."
        )),
        count => Some(format!("The log has this message {count} times.")),
    };
    let mut lines = [&[sighting.first_line()], &sighting.more[..]].concat();
    lines.extend(repeats.map(|text| Evidence::new(None, text)));
    lines
}

/// For the manual, where a value has its default, or its name in capitals.
pub(super) fn step_as_prose(step: &NextStep) -> String {
    let general = |template: &str| {
        values::fill(template, |name, default| {
            Some(default.map_or_else(|| name.to_uppercase(), str::to_owned))
        })
    };
    let advice = filled(step, &text_on_any_system(step), general);
    let prose = advice.map(|advice| match advice.steps.first() {
        Some(run) => format!(
            "{} (`{}`).",
            advice
                .text
                .trim_end_matches(GIVES_COMMAND)
                .trim_end_matches('.'),
            run.command(Shell::Bash)
        ),
        None => advice.text,
    });
    prose.unwrap_or_default()
}

fn filled(step: &NextStep, text: &str, fill: impl Fn(&str) -> Option<String>) -> Option<Advice> {
    let text = fill(text)?;
    Some(match (&step.resolve, &step.run) {
        (Some(specs), _) => {
            let mut advice = Advice::new(&(text + GIVES_COMMAND), []);
            advice.ask_resolver(specs.iter().map(|spec| fill(spec)).collect::<Option<_>>()?);
            advice
        }
        (_, Some(run)) => Advice::new(&text, [command(run, fill)?]),
        _ => Advice::new(&text, []),
    })
}

const GIVES_COMMAND: &str = " This gives the command.";

impl Advice {
    pub(super) fn ask_resolver(&mut self, specs: Vec<String>) {
        let command = ["envcheck", "resolve"].map(String::from);
        self.steps = vec![Step::new(command.into_iter().chain(specs.clone()))];
        self.resolves = Some(specs);
    }

    /// The plan has been made, so there is no need to ask for it.
    pub(super) fn point_to_plan(&mut self) {
        let text = self.text.trim_end_matches(GIVES_COMMAND);
        *self = Self::new(&format!("{text} The commands are below."), []);
    }
}

fn text_on_any_system(step: &NextStep) -> String {
    match step.os {
        Some(os) => format!("On {os}, {}", mid_sentence(&step.text)),
        None => step.text.clone(),
    }
}

/// Values are filled in after the split, so that none becomes two arguments.
fn command(run: &str, fill: impl Fn(&str) -> Option<String>) -> Option<Step> {
    let words: Vec<&str> = run.split(' ').collect();
    let count = words.iter().take_while(|word| word.contains('=')).count();
    let (variables, arguments) = words.split_at(count);
    let arguments: Option<Vec<String>> = arguments.iter().map(|word| fill(word)).collect();
    let variables = variables.iter().filter_map(|word| word.split_once('='));
    let set = |step: Step, (name, value)| step.with_env(name, value);
    Some(variables.fold(Step::new(arguments?), set))
}

/// Lowers the first letter, unless it belongs to a name such as CUDA.
fn mid_sentence(sentence: &str) -> String {
    match (sentence.split_at_checked(1), sentence.chars().nth(1)) {
        (Some((first, rest)), Some(second)) if !second.is_uppercase() => {
            first.to_lowercase() + rest
        }
        _ => sentence.to_owned(),
    }
}
