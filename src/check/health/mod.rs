//! Rules that hold for any package, from what the probe's examination of it found.
//!
//! Where a rule that knows the package has said as much, these say nothing.

pub(super) mod damaged;
mod gpu_code;
mod import_fails;
mod leftovers;
mod numpy;
mod remedy;
mod requirement;
#[cfg(test)]
mod tests;
mod unloadable;
pub(super) mod unreadable;

use crate::check::prelude::*;
use crate::machine::health::{Harm, Health, Owner};

pub(super) const RULES: &[Rule] = &[
    numpy::RULE,
    requirement::RULE,
    unloadable::OTHER_TORCH,
    unloadable::CUDA_MISSING,
    unloadable::SYSTEM_MISSING,
    import_fails::RULE,
    gpu_code::TOO_NEW,
    gpu_code::TOO_OLD,
    leftovers::RULE,
];

/// Applies a rule to each fault of one `kind`.
fn each_fault<T>(
    context: &Context<'_>,
    kind: fn(&Health) -> &[T],
    check: impl Fn(&Context<'_>, &PythonEnv, &T) -> Option<Finding>,
) -> Vec<Finding> {
    let Some((env, health)) = context.health() else {
        return Vec::new();
    };
    let faults = kind(health).iter();
    faults.filter_map(|it| check(context, env, it)).collect()
}

impl Rule {
    fn about(&self, package: &Owner, harm: Harm, summary: impl AsRef<str>) -> Finding {
        let finding = match harm {
            Harm::Stops => self.error(summary),
            Harm::Some => self.warning(summary),
            Harm::None => self.info(summary),
        };
        finding.about(&package.name)
    }
}

/// Keeps the gravest finding for each package, unless one of the `earlier` is as grave.
pub(super) fn news(mut findings: Vec<Finding>, earlier: &[Finding]) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.severity);
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        let says_as_much = |other: &Finding| {
            other.subject.is_some()
                && other.subject == finding.subject
                && other.severity <= finding.severity
        };
        if !earlier.iter().chain(&kept).any(says_as_much) {
            kept.push(finding);
        }
    }
    kept
}

/// Whatever is built on a damaged torch fails for that reason.
fn is_torch_damaged(env: &PythonEnv) -> bool {
    let is_part = |name: &str| name == "torch" || name.starts_with("nvidia-");
    let mut damaged = env.health.iter().flat_map(|health| &health.damaged);
    damaged.any(|one| one.harm == Harm::Stops && is_part(&one.package.name))
}
