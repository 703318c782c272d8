//! Limits such as `numpy<2`, which a build of torch needs and its metadata does not state.

use crate::base::spec::Spec;
use crate::base::version::{AnyOf, intervals};
use crate::compat;
use crate::matrix::{Build, HazardSubject, Matrix};

pub(super) struct Bound<'a> {
    pub spec: Spec,
    pub reason: &'a str,
}

pub(super) fn bounds<'a>(build: &Build, matrix: &'a Matrix) -> Vec<Bound<'a>> {
    let subject = HazardSubject::of(build, None);
    let bound = |(requirement, reason): (&str, &'a str)| {
        Some(Bound {
            spec: requirement.parse().ok()?,
            reason,
        })
    };
    compat::hazard_requirements(subject, matrix)
        .into_iter()
        .filter_map(bound)
        .collect()
}

impl Bound<'_> {
    /// Whether all that the range allows is within the bound.
    pub(super) fn holds(&self, range: &AnyOf) -> bool {
        let bound = intervals(&self.spec.versions);
        range.0.iter().all(|own| intervals(own).subset_of(&bound))
    }

    pub(super) fn excludes(&self, range: &AnyOf) -> bool {
        let bound = intervals(&self.spec.versions);
        range.0.iter().all(|own| intervals(own).is_disjoint(&bound))
    }

    /// The range to write in place of this one, unless it can stay.
    pub(super) fn narrow(&self, range: &AnyOf) -> Option<String> {
        let own = range.single().filter(|_| !self.excludes(range));
        let both = own.into_iter().chain([&self.spec.versions]);
        let clauses = both.flat_map(|range| range.iter());
        let clauses: Vec<String> = clauses.map(ToString::to_string).collect();
        (!self.holds(range)).then(|| clauses.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_narrowed_only_as_far_as_needed() {
        let bound = Bound {
            spec: "numpy<2".parse().unwrap(),
            reason: "",
        };
        for (range, narrowed) in [
            ("==1.26.4", None),
            ("~=1.21", None),
            ("==1.*", None),
            ("==2.*", Some("<2")),
            (">1.20,<1.22", None),
            ("", Some("<2")),
            (">1.20", Some(">1.20,<2")),
            ("==2.1.0", Some("<2")),
            (">2", Some("<2")),
        ] {
            assert_eq!(
                bound
                    .narrow(&AnyOf(vec![range.parse().unwrap()]))
                    .as_deref(),
                narrowed,
                "{range}"
            );
        }
    }
}
