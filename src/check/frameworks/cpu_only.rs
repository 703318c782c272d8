use super::{each_framework, if_wanted};
use crate::base::platform::Os;
use crate::check::prelude::*;
use crate::compat::{Backend, Installed};
use crate::matrix::TORCH;

pub(super) const RULE: Rule = Rule {
    id: id::CPU_ONLY_BUILD,
    title: "TensorFlow, JAX or ONNX Runtime is installed without CUDA",
    explanation: "JAX without its CUDA plugin, tensorflow-cpu, TensorFlow for Windows after 2.10 and plain \
        onnxruntime all run on the CPU, with at most a line in the log. Where a GPU build exists, the plan installs \
        it; on Windows, TensorFlow and JAX need WSL2. It is a warning for a package that is named for the CPU, \
        and only a note beside torch or another framework's GPU build, where it is usually a mere dependency.",
    sources: &[
        "https://docs.jax.dev/en/latest/installation.html",
        "https://www.tensorflow.org/install/pip",
    ],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    if installed.backend != Backend::Cpu
        || installed.is_overwritten() == Some(true)
        || !context.has_card()
    {
        return None;
    }
    let framework = installed.framework;
    let name = installed.name();
    let summary = match framework.plugin_host {
        Some(_) => format!("{name} has no CUDA plugin, so it runs on the CPU."),
        None => format!("{name} is a CPU build, and cannot use the GPU."),
    };
    let has_company = installed.env.package(TORCH).is_some()
        || context.frameworks().iter().any(|it| it.cuda().is_some());
    let finding = if has_company {
        RULE.info(summary)
    } else if framework.rivals.cpu.contains(&installed.core.name) {
        RULE.warning(summary)
    } else {
        RULE.error(summary)
    };
    let Some(limit) = framework.limit_on(installed.platform) else {
        return Some(match has_company {
            true => if_wanted(finding, framework),
            false => finding.fixed_by_plan_for(framework),
        });
    };
    // A plan could only go back years, or to another system.
    let mut finding = finding.with_evidence(format!("{limit}."));
    if installed.platform.os == Os::Windows {
        finding = finding.with_advice(format!(
            "Run it under WSL2. `envcheck resolve {} --os wsl` shows that plan.",
            framework.name
        ));
    }
    Some(finding.with_reinstall_helps(false))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, faults, jax, planned, venv};
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    #[test]
    fn jax_needs_the_plugin_that_suits_the_driver() {
        let trial = venv("jax==0.8.0 jaxlib==0.8.0");
        for (driver, command) in [
            ("580", "install jax[cuda13]==0.8.0"),
            ("570", "install jax[cuda12]==0.8.0"),
        ] {
            let report = trial.on("RTX 3060", driver);
            assert_eq!(faults(&report), ["Error cpu-only-build"]);
            assert_eq!(planned(&report), [command]);
        }
        venv(&jax("0.8.0", 12)).with(CUDA_12).is_silent();
        venv("jax==0.8.0 jaxlib==0.8.0 jax-rocm7-plugin==0.8.0").is_silent();
    }

    #[test]
    fn windows_is_sent_to_wsl() {
        for pins in ["tensorflow==2.20.0", "jax==0.8.0 jaxlib==0.8.0"] {
            let trial = Trial::windows().with(pins);
            assert!(
                trial.finds("cpu-only-build", Severity::Error).advice[0]
                    .text
                    .contains("WSL2")
            );
            assert!(trial.report().plan.is_none());
        }
    }

    #[test]
    fn tensorflows_own_record_outranks_the_matrix() {
        let info = "build_info = collections.OrderedDict([('is_cuda_build', False), ('is_rocm_build', False)])";
        let trial =
            venv("tensorflow==2.20.0").with_file("tensorflow/python/platform/build_info.py", info);
        trial.finds("cpu-only-build", Severity::Error);
    }

    #[test]
    fn beside_torch_it_is_only_a_note() {
        assert_eq!(
            faults(&venv("onnxruntime==1.22.0").report()),
            ["Warning cpu-only-build"]
        );
        let report = venv("onnxruntime==1.22.0 torch==2.5.1+cu124").report();
        assert_eq!(faults(&report), ["Info cpu-only-build"]);
        assert!(report.plan.is_none());
        Trial::windows()
            .with("onnxruntime-directml==1.22.0")
            .is_silent();
    }
}
