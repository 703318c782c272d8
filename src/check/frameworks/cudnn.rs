use super::{each_framework, fault, unfit};
use crate::base::name::shares_files;
use crate::check::prelude::*;
use crate::compat::Installed;

pub(super) const RULE: Rule = Rule {
    id: id::CUDNN_VERSION_CONFLICT,
    title: "The cuDNN in the environment does not suit TensorFlow or JAX",
    explanation: "An environment holds one cuDNN, and installing torch after another framework replaces it with \
        torch's. TensorFlow and JAX refuse a cuDNN that is older than the one they were built with. The \
        wheels of cuDNN for CUDA 12 and 13 also write the same files, so one of the frameworks that asked for them \
        gets the other's. The plan takes releases that can share one.",
    sources: &["https://docs.jax.dev/en/latest/installation.html"],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let needed = installed.release?.cudnn.as_ref()?;
    let (wheel, found) = installed.cudnn_wheel().zip(installed.cudnn())?;
    if unfit::is_obstructed(context, installed) {
        return None;
    }
    let name = installed.name();
    // ONNX Runtime makes no such test, and a cuDNN of another major version has other file names.
    let is_older = found.0.major == needed.0.major && found.0.minor < needed.0.minor;
    if is_older && !installed.framework.borrows_from_torch {
        let summary = format!(
            "{name} needs cuDNN {needed} or later, and the environment has {} {}.",
            wheel.name, wheel.version
        );
        return Some(fault(&RULE, installed, summary));
    }
    let mut packages = installed.env.packages.iter();
    let twin = packages.find(|twin| shares_files(&twin.name, &wheel.name))?;
    let (own, other) = (&wheel.name, &twin.name);
    if wheel.damage.is_some() {
        let summary = format!("{name} needs {own}, which {other} has overwritten.");
        return Some(fault(&RULE, installed, summary));
    }
    let summary = format!(
        "{name} needs {own}, but {other} writes the same files, and may have overwritten it."
    );
    (twin.damage.is_none()).then(|| RULE.warning(summary).fixed_by_plan_for(installed.framework))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, faults, jax, planned, venv};

    #[test]
    fn torchs_older_cudnn_takes_jax_back_to_a_release_that_can_share_it() {
        let with = |version: &str| {
            let trial = venv(&jax(version, 12))
                .with("nvidia-cuda-runtime-cu12==12.4.127 nvidia-cudnn-cu12==9.1.0.70");
            trial.env.torch(
                "2.5.1+cu124",
                &["nvidia-cudnn-cu12==9.1.0.70; platform_system == 'Linux'"],
            );
            trial.report()
        };
        let report = with("0.6.2");
        assert_eq!(faults(&report), ["Error cudnn-version-conflict"]);
        assert_eq!(planned(&report), ["install jax[cuda12]==0.5.3"]);
        assert_eq!(with("0.5.3").findings, []);
    }

    #[test]
    fn the_wheels_records_show_which_cudnn_was_overwritten() {
        let with_stale = |wheel: &str| {
            let trial = venv(&jax("0.8.0", 12))
                .with(CUDA_12)
                .with("nvidia-cudnn-cu13==9.20.0.48");
            let record = format!("nvidia_cudnn_{wheel}-9.20.0.48.dist-info/RECORD");
            let library = "nvidia/cudnn/lib/libcudnn.so.9";
            faults(
                &trial
                    .with_file(library, "new")
                    .with_file(&record, format!("{library},,99"))
                    .report(),
            )
        };
        assert_eq!(with_stale("cu12"), ["Error cudnn-version-conflict"]);
        assert_eq!(with_stale("cu13"), [""; 0]);
    }

    #[test]
    fn two_wheels_of_cudnn_both_go_before_one_comes_back() {
        let report = venv(&jax("0.8.0", 12))
            .with(CUDA_12)
            .with("nvidia-cudnn-cu13==9.20.0.48")
            .on("A100", "570");
        assert_eq!(faults(&report), ["Warning cudnn-version-conflict"]);
        assert_eq!(
            planned(&report),
            [
                "uninstall --yes nvidia-cudnn-cu12 nvidia-cudnn-cu13",
                "install jax[cuda12]==0.8.0"
            ]
        );
    }
}
