use super::{broken_bound, shadowed};
use crate::check::prelude::*;
use crate::check::repair;
use crate::compat::installed::channel;
use crate::matrix::Channel;

pub(super) const RULE: Rule = Rule {
    id: id::NUMPY_ABI_MISMATCH,
    title: "torch was built for an older NumPy than the one installed",
    explanation: "torch before 2.3, and on Windows before 2.4.1, was built against NumPy 1, and its metadata \
        does not say so. With NumPy 2 it warns when imported, and every conversion between a tensor and an \
        array fails with \"Numpy is not available\". Install `numpy<2`; torch can stay.",
    sources: &[
        "https://github.com/pytorch/pytorch/issues/107302",
        "https://github.com/pytorch/pytorch/issues/131668",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (env, torch) = context.env_with_torch()?;
    let numpy = env.package("numpy")?;
    let channel = channel(torch).unwrap_or(Channel::CondaForge);
    let bound = broken_bound(context, torch, channel, numpy)?;
    let finding = RULE.error(format!(
        "{} needs {bound}, and this is NumPy {}. Every conversion between a tensor and an array fails.",
        describe(torch),
        numpy.version
    ));
    if let Some(own) =
        shadowed::hidden_by(env, numpy).filter(|own| bound.versions.contains(&own.version))
    {
        let evidence = format!(
            "That NumPy comes from outside the environment, and hides its NumPy {}.",
            own.version
        );
        return Some(repair::unshadow(
            env,
            numpy,
            finding.with_evidence(evidence),
        ));
    }
    Some(repair::move_within(context, env, finding, numpy, &bound))
}

#[cfg(test)]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    fn with(trial: Trial, torch: &str, numpy: &str) -> Trial {
        trial.env.torch(torch, &[]);
        trial.env.wheel("numpy", numpy, &[]);
        trial
    }

    #[test]
    fn numpy_2_breaks_only_an_old_torch() {
        let trial = with(Trial::venv(), "2.2.2+cu121", "2.1.0");
        trial.finds("numpy-abi-mismatch", Severity::Error);
        assert_eq!(
            trial.commands(),
            ["PYTHON -m pip install torch==2.2.2 numpy<2"]
        );
        with(Trial::venv(), "2.2.2+cu121", "1.26.4").is_silent();
        with(Trial::venv(), "2.3.1+cu121", "2.1.0").is_silent();
        with(Trial::windows(), "2.3.1+cu121", "2.1.0").finds("numpy-abi-mismatch", Severity::Error);
    }

    #[test]
    fn a_build_from_source_stays() {
        let trial = with(Trial::venv(), "2.1.0a0+git1234", "2.1.0");
        trial.env.torch_module("2.1.0a0+git1234", Some("12.2"));
        assert_eq!(trial.commands(), ["PYTHON -m pip install numpy<2"]);
    }

    #[test]
    fn a_numpy_from_outside_is_not_mended_by_installing() {
        let mut trial = with(Trial::venv(), "2.2.2+cu121", "1.26.4");
        let outside = trial.system.path("/opt/ros");
        trial.env.in_folder(&outside).wheel("numpy", "2.1.0", &[]);
        trial.set("PYTHONPATH", outside);
        let finding = trial.finds("numpy-abi-mismatch", Severity::Error);
        assert!(finding.advice[0].text.contains("out of PYTHONPATH"));
    }
}
