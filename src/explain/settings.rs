//! Fits findings to where the log comes from: WSL2, a cluster, a Jetson, another maker's GPU, or a
//! program that has settings of its own. The settings are in compat-matrix/logs/settings.yaml.

use serde::Deserialize;

use super::Explanation;
use super::catalog::{Catalog, NextStep};
use super::circumstances::Circumstances;
use super::pattern::Pattern;
use super::values::Values;
use super::wording::hedged;
use crate::base::id::FindingId;
use crate::report::{Advice, Confidence, Finding, Severity};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setting {
    pub needs: Vec<String>,
    #[serde(default)]
    pub absent: Vec<String>,
    /// The findings that it is for. All, if there are none.
    #[serde(default)]
    pub causes: Vec<FindingId>,
    /// The cause that they really have here, whose words replace theirs.
    pub becomes: Option<FindingId>,
    pub summary: Option<String>,
    /// These replace the finding's steps and its plan.
    #[serde(default)]
    pub steps: Vec<NextStep>,
    /// Advice that cannot be followed here. `instead` takes its place.
    pub drops: Option<Pattern>,
    #[serde(default)]
    pub instead: Vec<NextStep>,
    /// These follow the finding's steps.
    #[serde(default)]
    pub adds: Vec<NextStep>,
}

/// `is_probed`: the rules of `check` saw the machine, and have worded their own findings for it.
pub(super) fn apply(
    explanation: &mut Explanation,
    known: &Circumstances,
    values: &Values,
    is_probed: bool,
) {
    let mut settings = Vec::from_iter(&Catalog::get().settings);
    settings.retain(|one| known.allow(&one.needs, &one.absent, values));
    let findings = &mut explanation.report.findings;
    let mut root_is_settled = false;
    for (index, finding) in findings.iter_mut().enumerate() {
        let mut is_reworded = is_probed && finding.topic.is_some();
        for setting in &settings {
            if !setting.causes.is_empty() && !setting.causes.contains(&finding.id) {
                continue;
            }
            if !is_reworded && setting.reword(finding, known, values) {
                is_reworded = true;
                root_is_settled |= index == 0 && setting.becomes.is_some();
            }
            setting.amend(finding, known, values);
        }
    }
    if root_is_settled {
        findings.drain(1..=std::mem::take(&mut explanation.rivals));
        explanation.test = None;
    }
    // Two findings may have become one.
    for index in (1..findings.len()).rev() {
        let id = findings[index].id;
        if findings[..index].iter().any(|one| one.id == id) {
            findings.remove(index);
            explanation.rivals -= usize::from(index <= explanation.rivals);
        }
    }
    let is_dropped = |test: &mut String| settings.iter().any(|one| one.is_dropped(test));
    explanation.test.take_if(is_dropped);
}

impl Setting {
    /// Says whether it had other words for the finding.
    fn reword(&self, finding: &mut Finding, known: &Circumstances, values: &Values) -> bool {
        let cause = self
            .becomes
            .as_ref()
            .and_then(|id| Catalog::get().cause(id));
        if let Some(cause) = cause {
            finding.id = cause.id;
            (finding.class, finding.reinstall_helps) = (cause.class, cause.reinstall_helps);
            finding.evidence.retain(|evidence| evidence.line.is_some());
        }
        let is_rival = finding.severity == Severity::Info;
        if let Some(summary) = self.summary.as_ref().or(cause.map(|cause| &cause.summary)) {
            let confidence = finding.confidence.filter(|_| !is_rival);
            finding.summary = hedged(summary, confidence.unwrap_or(Confidence::Certain));
        }
        let own_steps = Some(&self.steps).filter(|steps| !steps.is_empty());
        let steps = own_steps.or(cause.map(|cause| &cause.steps));
        if let Some(steps) = steps.filter(|_| !is_rival) {
            finding.advice = known.advice(steps, values);
            finding.wants_plan = false;
        }
        steps.is_some()
    }

    fn amend(&self, finding: &mut Finding, known: &Circumstances, values: &Values) {
        let is_dropped = |advice: &Advice| {
            let mut commands = advice.steps.iter().map(|step| step.argv.join(" "));
            self.is_dropped(&advice.text) || commands.any(|command| self.is_dropped(&command))
        };
        if let Some(first) = finding.advice.iter().position(is_dropped) {
            finding.advice.retain(|advice| !is_dropped(advice));
            finding
                .advice
                .splice(first..first, known.advice(&self.instead, values));
        }
        if finding.severity != Severity::Info {
            finding.advice.extend(known.advice(&self.adds, values));
        }
    }

    fn is_dropped(&self, text: &str) -> bool {
        self.drops.iter().any(|drops| drops.is_in(text.as_bytes()))
    }
}
