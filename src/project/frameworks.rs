//! A project's TensorFlow, JAX, ONNX Runtime and CuPy.

use super::family::{is_extension, is_family};
use super::forecast::Case;
use super::model::{Dependency, Project};
use super::remedy::{Attempt, Keep};
use super::revision::{LineChange, Revision};
use super::rules::UNJUDGED;
use crate::base::error::Result;
use crate::base::id;
use crate::base::requirement::Requirement;
use crate::base::spec::Spec;
use crate::matrix::Kind;
use crate::project::family::{framework_of, is_gpu_requirement};
use crate::report::{Finding, Report, Severity};

impl Case<'_> {
    /// Those that the user asks for, and then the project's.
    pub(super) fn frameworks(&self) -> Vec<Spec> {
        let mut specs = self.situation.asked.specs.clone();
        specs.retain(|spec| !is_family(&spec.name) && !is_extension(&spec.name));
        let overruled: Vec<_> = specs.iter().map(|spec| framework_of(&spec.name)).collect();
        let situation = self.situation;
        let own = situation.installed().filter(|line| {
            // Of a library, the matrix has only some releases. The others are not judged.
            let is_library =
                framework_of(line.name()).is_some_and(|family| family.kind == Kind::Library);
            let is_known = || {
                situation
                    .known_lines()
                    .any(|(known, _)| std::ptr::eq(known, *line))
            };
            is_gpu_requirement(line.name())
                && (!is_library || is_known())
                && situation.url(line).is_none()
                && !overruled.contains(&framework_of(line.name()))
        });
        specs.extend(own.map(|line| Spec {
            extras: line.requirement.extras.clone(),
            versions: situation.range(line),
            ..Spec::any(line.name())
        }));
        specs
    }

    /// The plan with torch, and what is wrong with the frameworks as they are pinned.
    ///
    /// Beside torch, another framework is often there only for its logging or its data sets. So no
    /// pin is given up for its sake: if it does not fit, it is left as written, with a warning.
    pub(super) fn beside_torch(
        &self,
        attempt: Attempt,
        frameworks: &[Spec],
    ) -> Result<(Report, Vec<Finding>)> {
        let mut pinned = self.resolve(attempt, true, frameworks)?;
        if pinned.plan.is_none() && !frameworks.is_empty() && attempt.keep.has_variant() {
            let keep = if attempt.keep == Keep::Build {
                Keep::Versions
            } else {
                Keep::Torch
            };
            pinned = self.resolve(Attempt { keep, ..attempt }, true, frameworks)?;
        }
        let is_asked = |spec: &Spec| self.situation.asked.specs.contains(spec);
        let (mut kept, own): (Vec<Spec>, Vec<Spec>) =
            frameworks.iter().cloned().partition(is_asked);
        if pinned.plan.is_some() || own.is_empty() {
            return Ok((pinned, Vec::new()));
        }
        let (mut report, mut reasons) = (self.resolve(attempt, true, &kept)?, Vec::new());
        for spec in own {
            let with_it = [&kept[..], std::slice::from_ref(&spec)].concat();
            let tried = self.resolve(attempt, true, &with_it)?;
            if tried.plan.is_some() {
                (kept, report) = (with_it, tried);
            } else {
                reasons.extend(only_in(tried, &report).map(|found| left_as_written(found, &spec)));
            }
        }
        Ok((report, reasons))
    }

    /// The plan without torch: with the project's pins if they run, and else without them.
    pub(super) fn without_torch(
        &self,
        attempt: Attempt,
        frameworks: &[Spec],
    ) -> Result<(Report, Vec<Finding>)> {
        let pinned = self.resolve(attempt, false, frameworks)?;
        if pinned.plan.is_some() {
            return Ok((pinned, Vec::new()));
        }
        let unpin = |spec: &Spec| match framework_of(&spec.name) {
            Some(framework) if !self.situation.asked.specs.contains(spec) => {
                Spec::any(&framework.name)
            }
            _ => spec.clone(),
        };
        let unpinned: Vec<Spec> = frameworks.iter().map(unpin).collect();
        let report = self.resolve(attempt, false, &unpinned)?;
        if report.plan.is_none() {
            return Ok((pinned, Vec::new()));
        }
        let reasons = only_in(pinned, &report)
            .map(Finding::fixed_by_plan)
            .collect();
        Ok((report, reasons))
    }
}

/// Without its extra, a framework asks for none of the libraries over which it would clash.
fn left_as_written(found: Finding, spec: &Spec) -> Finding {
    let is_framework = framework_of(&spec.name).is_some_and(|own| own.kind == Kind::Framework);
    if found.id != id::FRAMEWORK_CLASH || !is_framework || !spec.extras.is_empty() {
        return Finding {
            severity: Severity::Warning,
            wants_plan: false,
            ..found
        };
    }
    let summary = format!(
        "{} may run only on the CPU: the CUDA libraries that it needs do not fit beside this torch.",
        spec.name
    );
    Finding {
        evidence: found.evidence,
        ..id::CUDA_LIBRARY_MISSING.warning(summary)
    }
}

fn only_in(refusal: Report, other: &Report) -> impl Iterator<Item = Finding> {
    let is_new = |found: &Finding| !other.findings.iter().any(|known| known.id == found.id);
    refusal.findings.into_iter().filter(is_new)
}

/// A framework that the project takes from conda.
pub(super) fn from_conda(project: &Project) -> Option<Finding> {
    let mut specs = project.conda.specs.iter();
    let spec = specs.find(|spec| is_gpu_requirement(&spec.name))?;
    let name = &spec.name;
    let summary = format!("The matrix has no record of conda's {name}, so it is not judged.");
    let found = UNJUDGED.warning(summary).quoting(project, [spec.place]);
    Some(found.with_advice("Under `pip:`, it is judged and planned for."))
}

/// The lines that lack the extra, or name another package, than the GPU build of the plan has.
pub(super) fn without_their_cuda(revision: &Revision) -> Vec<Finding> {
    let lacking = |(line, edit): (&Dependency, &LineChange)| {
        let (own, LineChange::Replace(text)) = (&line.requirement, edit) else {
            return None;
        };
        let planned: Requirement = framework_of(&own.name)
            .filter(|family| family.kind == Kind::Framework)
            .and(text.parse().ok())?;
        let is_same = planned.name == own.name
            && planned
                .extras
                .iter()
                .all(|extra| own.extras.contains(extra));
        let summary = if own.name == "tensorflow-gpu" && planned.extras.is_empty() {
            format!(
                "{} needs CUDA and cuDNN, which pip does not bring; the plan of `--installer conda` does.",
                own.text
            )
        } else {
            format!(
                "{} gives no GPU build that suits this machine. Ask for {}.",
                own.head(),
                planned.head()
            )
        };
        let warning = id::CUDA_LIBRARY_MISSING.warning(summary).fixed_by_plan();
        (!is_same).then(|| warning.with_evidence(revision.project().quote(line.place)))
    };
    revision.lines().filter_map(lacking).collect()
}
