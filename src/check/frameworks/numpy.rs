use super::each_framework;
use crate::base::version::overlap;
use crate::check::prelude::*;
use crate::compat::Installed;

pub(super) const RULE: Rule = Rule {
    id: id::NUMPY_ABI_MISMATCH,
    title: "TensorFlow, ONNX Runtime or CuPy was built for an older NumPy than the one installed",
    explanation: "A release that was built against NumPy 1 cannot be imported beside NumPy 2, and the metadata of \
        many, such as TensorFlow 2.10, does not say so. The plan keeps the release and takes NumPy back.",
    sources: &["https://numpy.org/doc/stable/user/troubleshooting-importerror.html"],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(_: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let numpy = installed.env.package("numpy")?;
    // Within a major version NumPy keeps its interface, whatever a bound says.
    let own_major = format!(">={}", numpy.version.release().first()?)
        .parse()
        .ok()?;
    let mut bounds = installed.release?.all_requirements();
    let bound =
        bounds.find(|spec| spec.name == numpy.name && !overlap(&spec.versions, &own_major))?;
    let summary = format!(
        "{} needs {bound}, and cannot be imported beside NumPy {}.",
        installed.name(),
        numpy.version
    );
    Some(RULE.error(summary).fixed_by_plan_for(installed.framework))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{faults, planned, venv};

    #[test]
    fn only_the_next_major_version_of_numpy_breaks_it() {
        let with = |pins: &str| {
            venv("nvidia-cuda-runtime-cu11==11.8.89 nvidia-cudnn-cu11==8.7.0.84")
                .with(pins)
                .report()
        };
        let report = with("tensorflow==2.14.0 numpy==2.1.0");
        assert_eq!(faults(&report), ["Error numpy-abi-mismatch"]);
        assert!(planned(&report)[0].ends_with(" numpy<2"));
        assert_eq!(with("tensorflow==2.14.0 numpy==1.26.4").findings, []);
        assert_eq!(with("tensorflow==2.13.1 numpy==1.26.4").findings, []);
    }
}
