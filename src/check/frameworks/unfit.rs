//! The four ways in which `compat` finds an installed framework unfit for the GPU or the driver.

use super::{each_framework, fault};
use crate::base::version::GpuCode;
use crate::check::prelude::*;
use crate::compat::{Contents, Fit, Installed, Obstacle};

pub(super) const GPU_TOO_NEW: Rule = Rule {
    id: id::GPU_TOO_NEW_FOR_BUILD,
    title: "TensorFlow, JAX, ONNX Runtime or CuPy is older than the GPU",
    explanation: "The installed release has no code for the GPU: an error. Or it has only PTX that is reported to fail there, as \
     TensorFlow's does on the RTX 50 series: a warning. The plan takes a release that has code for it.",
    check: |context| each_framework(context, too_new),
    sources: &[
        "https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html",
    ],
    ..Rule::USUAL
};

pub(super) const GPU_TOO_OLD: Rule = Rule {
    id: id::GPU_TOO_OLD_FOR_BUILD,
    title: "TensorFlow, JAX, ONNX Runtime or CuPy has dropped the GPU",
    explanation: "Builds for CUDA 13 have no code for Volta and older. Builds for CUDA 12 do, but their extras take the newest \
     cuDNN, and that has dropped them too, so convolutions fail. The plan takes a build, and a cuDNN, that have not.",
    check: |context| each_obstructed(&GPU_TOO_OLD, context),
    ..GPU_TOO_NEW
};

pub(super) const DRIVER_TOO_OLD: Rule = Rule {
    id: id::DRIVER_TOO_OLD,
    title: "The driver is too old for the CUDA of TensorFlow, JAX, ONNX Runtime or CuPy",
    explanation: "The installed package or plugin is for a later major version of CUDA than the driver serves, and most of these \
     frameworks then fall back to the CPU. Update the driver, or run the plan, which takes the build for this one.",
    check: |context| each_obstructed(&DRIVER_TOO_OLD, context),
    ..GPU_TOO_NEW
};

pub(super) const PTX_TOO_NEW: Rule = Rule {
    id: id::PTX_TOO_NEW_FOR_DRIVER,
    title: "TensorFlow, JAX, ONNX Runtime or CuPy has only PTX for the GPU, and the driver cannot compile it",
    explanation: "A driver compiles only the PTX of its own CUDA version or an older one. Update the driver, or run the plan.",
    check: |context| each_obstructed(&PTX_TOO_NEW, context),
    ..GPU_TOO_NEW
};

/// Its own files outrank the matrix.
fn code<'a>(installed: &'a Installed<'_>) -> Option<&'a GpuCode> {
    let recorded = || installed.release?.code.as_ref();
    installed.core.code.known().or_else(recorded)
}

fn examine(context: &Context<'_>, installed: &Installed<'_>) -> Option<(Fit, Vec<Obstacle>)> {
    let cudnn = installed.cudnn();
    let contents = Contents {
        cuda: installed
            .cuda()
            .filter(|_| installed.is_overwritten() != Some(true))?,
        code: code(installed),
        cudnn: cudnn.as_ref(),
    };
    Some(contents.examine_on(context.machine, context.matrix))
}

/// Whether enough is known of it and of the machine that no finding means that it fits.
pub(in crate::check) fn is_judged(context: &Context<'_>, installed: &Installed<'_>) -> bool {
    code(installed).is_some() && context.driver.is_some() && !context.gpus.is_empty()
}

/// Whether one of these rules finds that it cannot run, which makes its other faults moot.
pub(super) fn is_obstructed(context: &Context<'_>, installed: &Installed<'_>) -> bool {
    examine(context, installed).is_none_or(|(_, obstacles)| !obstacles.is_empty())
}

fn each_obstructed(rule: &Rule, context: &Context<'_>) -> Vec<Finding> {
    each_framework(context, |context, one| obstructed(rule, context, one))
}

fn obstructed(rule: &Rule, context: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let (_, obstacles) = examine(context, installed)?;
    let obstacle = obstacles
        .iter()
        .find(|obstacle| obstacle.finding_id() == rule.id)?;
    let (name, major) = (installed.name(), installed.cuda()?.major);
    let summary = format!("{name} is built for CUDA {major} and {obstacle}.");
    let evidence = match obstacle {
        Obstacle::Driver { .. } | Obstacle::Ptx { .. } => {
            context.driver.as_ref().map(|it| format!("This is {it}."))
        }
        Obstacle::Cudnn { .. } => installed
            .cudnn_wheel()
            .map(|wheel| format!("{} {} is installed.", wheel.name, wheel.version)),
        _ => code(installed).map(|code| format!("It has code for {code}.")),
    };
    Some(fault(rule, installed, summary).with_all_evidence(evidence))
}

fn too_new(context: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let (fit, obstacles) = examine(context, installed)?;
    if !obstacles.is_empty() {
        return obstructed(&GPU_TOO_NEW, context, installed);
    }
    let (name, reports) = (installed.name(), &installed.release?.details.fails_on);
    let gpu = fit.ptx_only.filter(|it| reports.contains(&it.capability))?;
    let summary = format!("{name} has only PTX for {gpu}, and is reported to fail there.");
    let finding = GPU_TOO_NEW.warning(summary);
    Some(finding.fixed_by_plan_for(installed.framework))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, CUDA_13, faults, jax, kernels, planned, venv};

    #[test]
    fn a_plugin_for_a_newer_driver_is_swapped_with_its_libraries() {
        let trial = venv(&jax("0.8.0", 13)).with(CUDA_13);
        trial.is_silent();
        let report = trial.on("RTX 3060", "570");
        assert_eq!(faults(&report), ["Error driver-too-old"]);
        assert_eq!(
            planned(&report),
            [
                "uninstall --yes jax-cuda13-pjrt jax-cuda13-plugin nvidia-cudnn-cu13",
                "install jax[cuda12]==0.8.0"
            ]
        );
    }

    #[test]
    fn the_newest_cudnn_has_dropped_volta() {
        let report = venv(CUDA_12).with("tensorflow==2.20.0").on("V100", "570");
        assert_eq!(faults(&report), ["Error gpu-too-old-for-build"]);
        assert_eq!(
            planned(&report),
            ["install tensorflow[and-cuda]==2.20.0 nvidia-cudnn-cu12<9.11"]
        );
        let held = venv(
            "tensorflow==2.20.0 nvidia-cuda-runtime-cu12==12.9.79 nvidia-cudnn-cu12==9.10.2.21",
        );
        assert_eq!(held.on("V100", "570").findings, []);
    }

    #[test]
    fn a_gpu_without_code_is_an_error_and_one_with_bad_ptx_a_warning() {
        let report = venv(CUDA_13)
            .with("onnxruntime-gpu==1.32.0")
            .on("B200", "580");
        assert_eq!(faults(&report), ["Error gpu-too-old-for-build"]);
        assert_eq!(
            planned(&report),
            ["install onnxruntime-gpu[cuda,cudnn]==1.28.0"]
        );
        let tensorflow = venv(CUDA_12).with("tensorflow==2.20.0");
        assert_eq!(
            faults(&tensorflow.on("RTX 5090", "580")),
            ["Warning gpu-too-new-for-build"]
        );
        assert_eq!(tensorflow.on("RTX 4090", "580").findings, []);
    }

    #[test]
    fn ptx_needs_a_driver_of_its_own_cuda() {
        let trial = venv(
            "tensorflow==2.15.1 nvidia-cuda-runtime-cu12==12.2.140 nvidia-cudnn-cu12==8.9.4.25",
        );
        assert_eq!(
            faults(&trial.on("H100", "525")),
            ["Error ptx-too-new-for-driver"]
        );
        assert_eq!(trial.on("H100", "535").findings, []);
    }

    #[test]
    fn a_build_from_another_feed_is_judged_by_what_it_links_to() {
        let provider = "onnxruntime/capi/libonnxruntime_providers_cuda.so";
        let trial = venv(CUDA_12).with("onnxruntime-gpu==1.32.0");
        assert_eq!(
            faults(&trial.on("RTX 3060", "570")),
            ["Error driver-too-old"]
        );
        assert_eq!(
            trial
                .with_file(provider, kernels(12, &[86], ""))
                .on("RTX 3060", "570")
                .findings,
            []
        );
    }

    #[test]
    fn one_plan_mends_torch_and_another_framework() {
        let report = venv(&jax("0.8.0", 13))
            .with(CUDA_13)
            .with("torch==2.10.0+cu130")
            .on("A100", "570");
        assert_eq!(
            faults(&report),
            ["Error driver-too-old", "Error driver-too-old"]
        );
        assert_eq!(
            planned(&report).last().unwrap(),
            "install torch==2.10.0 jax[cuda12]==0.8.0"
        );
    }
}
