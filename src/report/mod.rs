//! What every operation gives back: findings, root cause first, and a plan where there is one.

mod finding;
mod topic;

use serde::Serialize;
use serde::ser::SerializeStruct;

pub use finding::{Advice, Class, Confidence, Evidence, Finding, Severity};
pub(crate) use topic::Topic;

pub(crate) use crate::plan::Effect;
pub use crate::plan::{Plan, PlannedPackage, Step};

/// The version of the JSON that reports are printed as.
pub(crate) const SCHEMA: u32 = 1;

/// Findings, root cause first, and the plan that installs a working build.
///
/// It serialises to the JSON that the command's `--json` prints.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub(crate) findings: Vec<Finding>,
    pub(crate) plan: Option<Plan>,
}

impl Report {
    /// What was found, root cause first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What to install. None when nothing needs installing, or no build can work.
    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// Whether any finding has the severity [`Severity::Error`].
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

impl Serialize for Report {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_struct("Report", 3)?;
        object.serialize_field("schema", &SCHEMA)?;
        object.serialize_field("findings", &self.findings)?;
        object.serialize_field("plan", &self.plan)?;
        object.end()
    }
}
