//! Rules about the Python environment and its packages.

mod companions;
mod damaged;
mod mkl;
mod numpy;
mod other_pip;
mod over_conda;
mod python_32_bit;
mod python_gone;

mod shadowed;
#[cfg(test)]
pub(super) mod trial;

pub(crate) use shadowed::hides_own_torch;

use crate::base::spec::Spec;
use crate::base::version::{VersionSpecifiers, same_series};
use crate::check::prelude::*;
use crate::matrix::Channel;
use crate::matrix::{COMPANIONS, TORCH};

/// What makes the wrong torch be imported, or none. These come before the rules that judge it.
pub(super) const FIRST: &[Rule] = &[
    python_32_bit::RULE,
    python_gone::RULE,
    super::health::unreadable::RULE,
    damaged::RULE,
    shadowed::RULE,
];

pub(super) const RULES: &[Rule] = &[
    over_conda::RULE,
    mkl::RULE,
    companions::RULE,
    numpy::RULE,
    other_pip::RULE,
];

/// torch and its companions, as far as they are installed.
fn family(env: &PythonEnv) -> impl Iterator<Item = &Package> {
    let names = [TORCH].into_iter().chain(COMPANIONS);
    names.filter_map(|name| env.package(name))
}

/// Whether a range names a release that differs from this torch at most in its last number.
pub(super) fn names_series(range: &VersionSpecifiers, torch: &Package) -> bool {
    let mut clauses = range.iter();
    clauses.any(|clause| same_series(clause.version(), &torch.version))
}

/// The bound that the matrix sets on `package` beside this torch, if the package is outside it.
fn broken_bound(
    context: &Context<'_>,
    torch: &Package,
    channel: Channel,
    package: &Package,
) -> Option<Spec> {
    let release = torch.release();
    let subject = context.hazard_subject(torch, &release, channel);
    let bounds = crate::compat::hazard_requirements(subject, context.matrix);
    let mut bounds = bounds
        .iter()
        .filter_map(|(bound, _)| bound.parse::<Spec>().ok());
    bounds.find(|bound| bound.name == package.name && !bound.versions.contains(&package.version))
}
