use super::{each_fault, remedy};
use crate::base::version::PythonVersion;
use crate::check::prelude::*;
use crate::machine::health::{Binary, Harm};

pub(super) const RULE: Rule = Rule {
    id: id::NUMPY_ABI_MISMATCH,
    title: "A compiled package was built for NumPy 1, and NumPy 2 is installed",
    explanation: "Its import fails with \"numpy.core.multiarray failed to import\" or \"numpy.dtype size changed\". \
        Old releases, such as OpenCV 4.9, do not say so in their metadata, so envcheck reads it from the binary. \
        Install `numpy<2`. If another package needs NumPy 2, take a newer release of this one.",
    sources: &["https://numpy.org/doc/stable/user/troubleshooting-importerror.html"],
    check: |context| each_fault(context, |health| &health.for_numpy_1, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, env: &PythonEnv, binary: &Binary) -> Option<Finding> {
    let Binary { package, file } = binary;
    let summary =
        format!("{package} was built for NumPy 1, and cannot be imported beside NumPy 2.");
    let finding = RULE.about(package, Harm::Stops, summary);
    let finding = finding.with_evidence(format!("{file} asks for NumPy 1's interface."));
    // NumPy 1 has no wheels for Python 3.13.
    if env.health.as_ref()?.needs_numpy_2 || env.version >= Some(PythonVersion::new(3, 13)) {
        return Some(remedy::replace(context, env, package, finding));
    }
    let step = remedy::satisfy(env, package, &["numpy<2"]);
    Some(finding.with_repair("Go back to NumPy 1:", [step]))
}
