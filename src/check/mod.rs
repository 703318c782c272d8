//! Judges a machine: one rule a file, each giving findings.

mod context;
mod doubts;
mod driver;
#[cfg(feature = "cli")]
mod environments;
mod fit;
mod frameworks;
mod health;
mod installed;
mod libraries;
mod repair;
mod search_path;
mod toolchain;

pub(crate) use context::{Context, Rule};
pub(crate) use doubts::Doubts;
pub(crate) use driver::containers_lack_gpu;
pub(crate) use driver::{advise_compat_package, fixed_driver};
#[cfg(feature = "cli")]
pub(crate) use environments::Environment;
pub(crate) use fit::hazard_findings;
pub(crate) use installed::hides_own_torch;
pub(crate) use repair::use_mirror;

use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::{Finding, Severity, Topic};

/// What rules are written with.
mod prelude {
    pub(super) use super::{Context, Rule};
    pub(super) use crate::base::id;
    pub(super) use crate::base::text::list;
    pub(super) use crate::compat::installed::{describe, is_from_conda};
    pub(super) use crate::machine::{Fact, Machine, Package, PythonEnv};
    pub(super) use crate::report::{Class, Finding, Severity, Step};
}

/// The groups of rules, with root causes before what follows from them.
const GROUPS: [(Topic, &[Rule]); 8] = [
    (Topic::Driver, driver::RULES),
    (Topic::Torch, installed::FIRST),
    (Topic::Torch, fit::RULES),
    (Topic::Torch, installed::RULES),
    (Topic::Libraries, libraries::RULES),
    (Topic::Others, frameworks::RULES),
    (Topic::Packages, health::RULES),
    (Topic::Toolkit, toolchain::RULES),
];

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.into_iter().flat_map(|(_, rules)| rules)
}

/// The findings of every rule, gravest first, without those that merely follow from another.
pub(crate) fn findings(machine: &Machine, matrix: &Matrix) -> Vec<Finding> {
    apply(&GROUPS, machine, matrix)
}

/// What is wrong with the card or its driver, which no install of torch fixes.
pub(crate) fn driver_findings(machine: &Machine, matrix: &Matrix) -> Vec<Finding> {
    let mut findings = apply(&[(Topic::Driver, driver::RULES)], machine, matrix);
    findings.retain(|finding| finding.severity != Severity::Info);
    findings
}

/// What is wrong with the machine's Python and its torch, whatever the state of the driver.
pub(crate) fn torch_findings(machine: &Machine, matrix: &Matrix) -> Vec<Finding> {
    let mut groups = GROUPS.to_vec();
    groups.retain(|(topic, _)| matches!(topic, Topic::Torch | Topic::Libraries | Topic::Packages));
    let mut findings = apply(&groups, machine, matrix);
    findings.retain(|finding| finding.topic != Some(Topic::Packages));
    findings
}

/// Whether the installed packages have a fault that running a plan fixes, such as a lost dependency.
pub(crate) fn needs_repair(machine: &Machine, matrix: &Matrix) -> bool {
    let groups = [
        (Topic::Torch, installed::RULES),
        (Topic::Libraries, libraries::RULES),
    ];
    apply(&groups, machine, matrix)
        .iter()
        .any(|finding| finding.wants_plan)
}

fn apply(groups: &[(Topic, &'static [Rule])], machine: &Machine, matrix: &Matrix) -> Vec<Finding> {
    let context = &Context::new(machine, matrix);
    let mut hidden: Vec<crate::base::id::FindingId> = Vec::new();
    let mut findings = Vec::new();
    for (topic, rules) in groups {
        let mut found = Vec::new();
        for rule in *rules {
            for mut finding in (rule.check)(context) {
                hidden.extend(rule.hides);
                finding.topic = Some(topic.narrowed_to(&finding));
                found.push(finding);
            }
        }
        if *topic == Topic::Packages {
            found = health::news(found, &findings);
        }
        findings.extend(found);
    }
    findings.retain(|finding| !hidden.contains(&finding.id));
    findings.sort_by_key(|finding| finding.severity);
    findings
}
