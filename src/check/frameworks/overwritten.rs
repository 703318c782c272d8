use super::each_framework;
use crate::check::prelude::*;
use crate::compat::{Backend, Installed};

pub(super) const RULE: Rule = Rule {
    id: id::FRAMEWORK_OVERWRITTEN,
    title: "Two builds of one framework are installed over each other",
    explanation: "onnxruntime and onnxruntime-gpu write the same folder, as do tensorflow and tensorflow-cpu, and \
        any two packages of CuPy. pip allows it, and the last one wins: often the CPU build, brought in by some \
        other package, and the GPU silently goes unused. Uninstalling either then removes files of both. It is an \
        error where the GPU build's files are changed or gone, and otherwise a warning. Uninstall both, then \
        install the GPU build.",
    sources: &[
        "https://github.com/microsoft/onnxruntime/issues/26996",
        "https://docs.cupy.dev/en/stable/install.html",
    ],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(_: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let (name, own) = (installed.name(), &installed.core.name);
    let rivals = installed.rivals();
    let name_of = |rival: &&Package| format!("{} {}", rival.name, rival.version);
    let names = list(rivals.iter().map(name_of), "and");
    let finding = match installed.is_overwritten() {
        Some(true) if rivals.is_empty() => RULE.error(format!(
            "Files of {name} are gone, as happens when another build of {} is uninstalled.",
            installed.framework
        )),
        Some(true) => RULE.error(format!("{name} has been overwritten by {names}, so it is not what Python imports.")),
        _ if rivals.is_empty() || matches!(installed.backend, Backend::Cpu | Backend::OtherGpu) => return None,
        Some(false) => RULE.warning(format!(
            "{name} shares its folder with {names}. It was installed last, and works until either is upgraded or uninstalled."
        )),
        None => RULE.warning(format!(
            "{name} shares its folder with {names}. Python imports whichever was installed last, which may not use the GPU."
        )),
    };
    let all = [installed.core].into_iter().chain(rivals);
    let all = list(all.map(|package| &package.name), "and");
    let finding = finding.with_advice(format!("Uninstall {all}, then install {own} again."));
    Some(finding.fixed_by_plan_for(installed.framework))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, faults, planned, venv};
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    const BINARY: &str =
        "onnxruntime/capi/onnxruntime_pybind11_state.cpython-311-x86_64-linux-gnu.so";

    fn gpu_build() -> Trial {
        let record = format!("{BINARY},sha256=x,3\r\n");
        venv(CUDA_12)
            .with("onnxruntime-gpu==1.22.0")
            .with_file("onnxruntime_gpu-1.22.0.dist-info/RECORD", record)
    }

    #[test]
    fn the_cpu_build_on_top_is_an_error_and_both_must_go() {
        let trial = gpu_build()
            .with("onnxruntime==1.22.0")
            .with_file(BINARY, "for the CPU");
        let report = trial.on("RTX 3060", "570");
        assert_eq!(faults(&report), ["Error framework-overwritten"]);
        assert_eq!(
            planned(&report),
            [
                "uninstall --yes onnxruntime onnxruntime-gpu",
                "install onnxruntime-gpu[cuda,cudnn]==1.22.0"
            ]
        );
    }

    #[test]
    fn the_gpu_build_on_top_is_a_warning_and_alone_is_fine() {
        let trial = gpu_build().with_file(BINARY, "GPU");
        trial.is_silent();
        trial
            .with("onnxruntime==1.22.0")
            .finds("framework-overwritten", Severity::Warning);
    }

    #[test]
    fn a_release_that_the_matrix_lacks_shares_its_folder_too() {
        venv(CUDA_12)
            .with("onnxruntime-gpu==1.20.77 onnxruntime==1.20.77")
            .finds("framework-overwritten", Severity::Warning);
    }

    #[test]
    fn uninstalling_the_cpu_build_takes_the_shared_files() {
        assert!(
            gpu_build()
                .finds("framework-overwritten", Severity::Error)
                .summary
                .contains("gone")
        );
    }

    #[test]
    fn two_cupys_are_one_too_many_and_tensorflows_own_parts_are_not() {
        let two = venv(CUDA_12).with("cupy-cuda11x==13.6.0 cupy-cuda12x==13.6.0");
        two.finds("framework-overwritten", Severity::Warning);
        let windows = Trial::windows().with("tensorflow==2.17.0 tensorflow-intel==2.17.0");
        assert_eq!(faults(&windows.report()), ["Error cpu-only-build"]);
    }
}
