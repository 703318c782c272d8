//! Sends a fault of a package that the matrix knows to the solver, as compat-matrix/logs/solver.yaml says.

use serde::Deserialize;

use super::catalog::{Catalog, NextStep};
use super::circumstances::Circumstances;
use super::pattern::Pattern;
use super::values::Values;
use crate::base::id::{self, FindingId};
use crate::base::spec::Spec;
use crate::base::text::package_key;
use crate::matrix::{Family, Matrix, TORCH};
use crate::report::Finding;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Referral {
    pub causes: Vec<FindingId>,
    #[serde(default)]
    pub absent: Vec<String>,
    /// The values that may name the package. The first that the log gives is taken.
    pub about: Vec<String>,
    /// These come before the finding's own steps.
    pub steps: Vec<NextStep>,
    /// The finding's steps that they make needless.
    pub drops: Option<Pattern>,
}

pub(super) fn apply(root: &mut Finding, known: &Circumstances, values: &Values, matrix: &Matrix) {
    let mut referrals = Catalog::get().referrals.iter();
    let Some((referral, (family, spec))) = referrals.find_map(|one| {
        let fits = one.causes.contains(&root.id) && known.allow(&[], &one.absent, values);
        let name = one.about.iter().find_map(|name| values.get(name));
        fits.then(|| Some((one, planned(name?, matrix)?)))?
    }) else {
        return;
    };
    // A missing companion is asked for with its torch, by `repair`.
    if family.is_torch_family() && root.id == id::NO_WHEEL_FOR_PYTHON {
        return;
    }
    let mut values = values.clone();
    values.set("spec", Some(&spec.to_string()));
    values.set("planned", Some(&spec.name));
    values.set("compiles", family.compiles.then_some("yes"));
    values.set("extension", family.needs_torch().then_some("yes"));
    let is_needless = |text: &str| referral.drops.iter().any(|one| one.is_in(text.as_bytes()));
    root.advice.retain(|advice| !is_needless(&advice.text));
    root.advice
        .splice(..0, known.advice(&referral.steps, &values));
}

/// The package other than torch that a requirement, a module or a compiled module stands for.
pub(super) fn planned<'a>(text: &str, matrix: &'a Matrix) -> Option<(&'a Family, Spec)> {
    let mut spec: Spec = text.parse().ok()?;
    let has_module = |family: &&Family| {
        let mut modules = family.module.iter().chain(&family.files.binaries);
        modules.any(|module| package_key(module) == spec.name.as_str())
    };
    let family = matrix
        .family(&spec.name)
        .or_else(|| matrix.families().find(has_module))?;
    spec.name = family.name.clone();
    (family.is_planned() && family.name != TORCH).then_some((family, spec))
}
