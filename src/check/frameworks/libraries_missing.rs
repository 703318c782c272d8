use super::{each_framework, if_wanted, may_be_incidental, unfit};
use crate::check::prelude::*;
use crate::compat::Installed;
use crate::machine::{Library, LibraryName, Origin};
use crate::matrix::TORCH;

pub(super) const RULE: Rule = Rule {
    id: id::CUDA_LIBRARY_MISSING,
    title: "TensorFlow, JAX, ONNX Runtime or CuPy has no CUDA or cuDNN to load",
    explanation: "Unlike torch, these bring CUDA and cuDNN only when installed with an extra, and their older \
        releases never do. No copy of the right major version was found, in the environment or on the system, so \
        the framework runs on the CPU or fails. The plan adds the extra. An older release needs NVIDIA's own \
        packages, or an upgrade. A copy that is found is not checked for being on the loader's path: `envcheck \
        verify` settles that.",
    sources: &[
        "https://www.tensorflow.org/install/pip",
        "https://onnxruntime.ai/docs/execution-providers/CUDA-ExecutionProvider.html",
    ],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    let machine = context.machine;
    // conda installs a package's libraries with it.
    let release = installed
        .release
        .filter(|_| installed.env.packages_complete && context.has_card())?;
    if unfit::is_obstructed(context, installed) {
        return None;
    }
    let cuda = u64::from(release.cuda?.major);
    let cudnn = release.cudnn.as_ref().map(|cudnn| cudnn.0.major);
    let needs = [
        ("CUDA", LibraryName::Cudart, Some(cuda)),
        ("cuDNN", LibraryName::Cudnn, cudnn),
    ];
    let missing = needs.into_iter().filter_map(|(title, name, major)| {
        let major = major.filter(|major| !has(context, installed, name, *major))?;
        Some(format!("{title} {major}"))
    });
    let missing = Some(list(missing, "and")).filter(|names| !names.is_empty())?;
    let (name, package) = (installed.name(), &installed.framework.name);
    let system_was_searched = machine.origin != Origin::Described || machine.host.os_name.is_some();
    let summary = format!("{name} cannot use the GPU without {missing}, which");
    if may_be_incidental(installed) {
        let note = RULE.info(format!("{summary} could not be found."));
        return Some(if_wanted(note, installed.framework));
    }
    let finding = if system_was_searched {
        RULE.error(format!(
            "{summary} could not be found in the environment or on the system."
        ))
    } else {
        RULE.warning(format!(
            "{summary} the environment lacks. The system was not searched."
        ))
    };
    Some(if release.brings_libraries() {
        finding.fixed_by_plan_for(installed.framework)
    } else {
        finding
            .with_advice(format!("Install {missing}, and put the libraries on the loader's path."))
            .with_advice(format!("Or take a release that brings them, if one runs here: `envcheck resolve --upgrade {package}`."))
            .with_reinstall_helps(true)
    })
}

/// As a file that the probe found, as a package, or inside a torch that lends it.
fn has(context: &Context<'_>, installed: &Installed<'_>, name: LibraryName, major: u64) -> bool {
    let packages: &[&str] = match name {
        LibraryName::Cudnn => &["nvidia-cudnn", "cudnn", "libcudnn"],
        _ => &["nvidia-cuda-runtime", "cuda-cudart", "cudatoolkit"],
    };
    let provides = |package: &Package| {
        packages.iter().any(|start| package.name.starts_with(start))
            && package.version.release().first() == Some(&major)
    };
    let is_it = |copy: &Library| copy.version.iter().all(|own| own.0.major == major);
    let lends = |torch: &Package| {
        installed.framework.borrows_from_torch
            && torch.cuda.get().map(|cuda| cuda.major) == installed.cuda().map(|cuda| cuda.major)
            && (name != LibraryName::Cudnn || torch.cudnn.iter().all(|own| own.0.major == major))
    };
    installed.env.packages.iter().any(provides)
        || context.copies(name).any(is_it)
        || installed.env.package(TORCH).is_some_and(lends)
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, faults, planned, venv};
    use crate::check::installed::trial::Trial;
    use crate::machine::{Library, LibraryName, Origin};
    use crate::matrix::Matrix;
    use crate::report::Report;

    fn probed(trial: &Trial, copies: &[(LibraryName, &str)]) -> Report {
        let mut machine = trial.machine();
        machine.origin = Origin::Snapshot;
        machine
            .libraries
            .extend(copies.iter().map(|(name, version)| Library {
                version: version.parse().ok(),
                ..Library::new(*name, "/usr/local/cuda/lib64/a.so")
            }));
        crate::check(&machine, &Matrix::embedded())
    }

    #[test]
    fn tensorflow_without_its_extra_needs_the_systems_libraries() {
        use LibraryName::{Cudart, Cudnn};
        let plain = venv("tensorflow==2.20.0");
        let report = probed(&plain, &[(Cudart, "11.8"), (Cudnn, "9.3")]);
        assert_eq!(faults(&report), ["Error cuda-library-missing"]);
        assert!(
            report.findings[0]
                .summary
                .contains("without CUDA 12, which")
        );
        assert_eq!(planned(&report), ["install tensorflow[and-cuda]==2.20.0"]);
        assert_eq!(
            probed(&plain, &[(Cudart, "12.6"), (Cudnn, "9.3")]).findings,
            []
        );
        assert_eq!(faults(&plain.report()), ["Warning cuda-library-missing"]);
        assert_eq!(probed(&plain.with(CUDA_12), &[]).findings, []);
    }

    #[test]
    fn onnx_runtime_can_borrow_from_a_torch_of_its_cuda() {
        let beside = |torch: &str| {
            probed(
                &Trial::windows().with("onnxruntime-gpu==1.22.0").with(torch),
                &[],
            )
        };
        assert_eq!(beside("torch==2.7.1+cu128").findings, []);
        assert_eq!(
            faults(&beside("torch==2.7.1+cu118"))[0],
            "Error cuda-library-missing"
        );
    }

    #[test]
    fn a_release_without_an_extra_gets_advice_and_no_plan() {
        let report = probed(&venv("cupy-cuda12x==13.6.0"), &[]);
        assert_eq!(faults(&report), ["Error cuda-library-missing"]);
        assert!(report.plan.is_none() && report.findings[0].advice.len() == 2);
    }

    #[test]
    fn tensorflow_beside_torch_may_be_a_mere_dependency() {
        let report = probed(&venv("tensorflow==2.20.0 torch==2.11.0+cu130"), &[]);
        assert_eq!(faults(&report), ["Info cuda-library-missing"]);
    }
}
