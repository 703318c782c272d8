//! One thing that is wrong, or worth knowing.

use serde::{Deserialize, Serialize};

use super::Step;
use super::Topic;
use crate::base::id::FindingId;
use crate::base::name::PackageName;
use crate::base::text::printable;
use crate::matrix::Family;

/// One thing that is wrong or worth knowing, with its evidence and what to do about it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    pub(crate) id: FindingId,
    pub(crate) severity: Severity,
    pub(crate) class: Class,
    pub(crate) reinstall_helps: Option<bool>,
    pub(crate) summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) confidence: Option<Confidence>,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) advice: Vec<Advice>,
    /// Whether the resolver's plan is this finding's fix.
    #[serde(skip)]
    pub(crate) wants_plan: bool,
    /// Which package that plan is for. None is torch.
    #[serde(skip)]
    pub(crate) plan_for: Option<PackageName>,
    /// The package that it is about, so that no two findings tell one cause.
    #[serde(skip)]
    pub(crate) subject: Option<String>,

    /// The part of the machine that a rule found it in.
    #[serde(skip)]
    pub(crate) topic: Option<Topic>,
}

/// How much a finding matters. Ordered with the gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The GPU cannot be used, or the job failed because of it.
    Error,
    /// Something will fail or mislead in some uses.
    Warning,
    /// Worth knowing; nothing needs doing.
    Info,
}

/// Where a fault lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Class {
    /// In the driver, the libraries or the installed packages.
    Environment,
    /// In the card itself.
    Hardware,
    /// In the size of the job.
    Workload,
    /// In the user's program or its data.
    Code,
}

/// How surely a log shows a cause. Ordered with the surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Confidence {
    /// The log states it.
    Certain,
    /// It is the usual cause of what the log shows.
    Likely,
    /// It is one of several causes that fit.
    Possible,
}

/// A fact or a quoted line that supports a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Evidence {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cell: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u64>,
    pub(crate) text: String,
}

/// One thing to do about a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Advice {
    pub(crate) text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) steps: Vec<Step>,
    /// Its command is `envcheck resolve` for these requirements, and a plan can take its place.
    #[serde(skip)]
    pub(crate) resolves: Option<Vec<String>>,
}

/// Findings about the environment, as most are.
impl FindingId {
    /// Otherwise a warning.
    pub(crate) fn error_if(self, is_error: bool, summary: impl AsRef<str>) -> Finding {
        match is_error {
            true => self.error(summary),
            false => self.warning(summary),
        }
    }

    pub(crate) fn error(self, summary: impl AsRef<str>) -> Finding {
        Finding::new(self, Severity::Error, Class::Environment, summary)
    }

    pub(crate) fn warning(self, summary: impl AsRef<str>) -> Finding {
        Finding::new(self, Severity::Warning, Class::Environment, summary)
    }
}

impl Finding {
    pub(crate) fn new(
        id: FindingId,
        severity: Severity,
        class: Class,
        summary: impl AsRef<str>,
    ) -> Self {
        Self {
            id,
            severity,
            class,
            reinstall_helps: None,
            summary: printable(summary.as_ref()),
            confidence: None,
            evidence: Vec::new(),
            advice: Vec::new(),
            wants_plan: false,
            plan_for: None,
            subject: None,
            topic: None,
        }
    }

    pub(crate) fn about(mut self, package: &str) -> Self {
        self.subject = Some(package.to_owned());
        self
    }

    pub(crate) fn with_reinstall_helps(mut self, helps: bool) -> Self {
        self.reinstall_helps = Some(helps);
        self
    }

    pub(crate) fn fixed_by_plan(mut self) -> Self {
        self.wants_plan = true;
        self.with_reinstall_helps(true)
    }

    pub(crate) fn fixed_by_plan_for(mut self, family: &Family) -> Self {
        self.plan_for = Some(family.name.clone());
        self.fixed_by_plan()
    }

    pub(crate) fn with_evidence(mut self, text: impl AsRef<str>) -> Self {
        let text = printable(text.as_ref());
        self.evidence.push(Evidence::new(None, text));
        self
    }

    pub(crate) fn with_all_evidence(self, texts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        texts.into_iter().fold(self, Self::with_evidence)
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Commands that install or replace some software.
    pub(crate) fn with_repair(self, text: &str, steps: impl IntoIterator<Item = Step>) -> Self {
        self.with_commands(text, steps).with_reinstall_helps(true)
    }

    pub(crate) fn with_advice(self, text: impl AsRef<str>) -> Self {
        self.with_commands(text, [])
    }

    pub(crate) fn with_commands(
        mut self,
        text: impl AsRef<str>,
        steps: impl IntoIterator<Item = Step>,
    ) -> Self {
        self.advice.push(Advice::new(text.as_ref(), steps));
        self
    }

    /// The stable name of the cause, such as `cpu-only-build`. `envcheck rules` lists them.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// Where the fault lies.
    pub fn class(&self) -> Class {
        self.class
    }

    /// Whether installing or replacing some software fixes it. None where that depends.
    pub fn reinstall_helps(&self) -> Option<bool> {
        self.reinstall_helps
    }

    /// What is wrong, in a sentence or two. The wording may change between releases.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// How sure the finding is, when it was read from a log.
    pub fn confidence(&self) -> Option<Confidence> {
        self.confidence
    }

    /// What shows it.
    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    /// What to do, in order.
    pub fn advice(&self) -> &[Advice] {
        &self.advice
    }
}

impl Evidence {
    pub(crate) fn new(line: Option<u64>, text: String) -> Self {
        let cell = None;
        Self { cell, line, text }
    }

    /// The cell whose output is quoted, counted from 1, when the log is a notebook.
    pub fn cell(&self) -> Option<u32> {
        self.cell
    }

    /// The number of the log's line, counted from 1, when the text is a quotation.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The fact or the quoted line, free of control characters.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Advice {
    pub(crate) fn new(text: &str, steps: impl IntoIterator<Item = Step>) -> Self {
        Self {
            text: printable(text),
            steps: steps.into_iter().collect(),
            resolves: None,
        }
    }

    /// What to do, and why.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The commands that do it, if any.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
