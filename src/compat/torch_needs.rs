//! All that a build of torch asks of an environment that it shares, recorded or not.

use std::sync::Arc;

use super::hazard_requirements;
use crate::base::platform::Os;
use crate::base::version::{CudaVersion, compact};
use crate::matrix::{Build, Channel, HazardSubject, Matrix, TORCH};

/// The build, with the requirements that its record leaves out.
pub(crate) fn with_all_needs(build: &Build, matrix: &Matrix) -> Build {
    let mut full = build.clone();
    let Some(family) = matrix.family(TORCH) else {
        return full;
    };
    let takes_wheels = build.platform.os == Os::Linux
        && build.channel == Channel::Wheel
        && family
            .index_wheels
            .iter()
            .any(|row| row.versions.contains(&build.version));
    let unrecorded = build
        .cuda
        .filter(|_| takes_wheels && build.requires.is_empty());
    let likely = unrecorded
        .map(|cuda| likely_pins(build, cuda, matrix))
        .unwrap_or_default();
    let rows = family
        .requirements
        .iter()
        .filter(|row| row.versions.contains(&build.version));
    let bounds = hazard_requirements(HazardSubject::of(build, None), matrix);
    full.requires = (build.requires.lines())
        .chain(likely.iter().map(String::as_str))
        .chain(rows.map(|row| row.requires.as_str()))
        .chain(bounds.into_iter().map(|(requirement, _)| requirement))
        .collect();
    if unrecorded.is_some() {
        Arc::make_mut(&mut full.details).requires_inferred = true;
    }
    full
}

/// A wheel on PyTorch's index pins its own CUDA and cuDNN. The libraries that go by release, and
/// not by variant, are taken to be those of PyPI's wheel.
fn likely_pins(build: &Build, cuda: CudaVersion, matrix: &Matrix) -> Vec<String> {
    const BY_RELEASE: [&str; 2] = ["nvidia-nccl", "nvidia-nvshmem"];
    let suffix = format!("-cu{}", cuda.major);
    let runtime_suffix = if cuda.major < 13 { &*suffix } else { "" };
    let cudnn: String = build
        .cudnn
        .iter()
        .map(|cudnn| format!("=={cudnn}.*"))
        .collect();
    let mut pins = vec![
        format!("nvidia-cudnn{suffix}{cudnn}"),
        format!("nvidia-cuda-runtime{runtime_suffix}=={cuda}.*"),
    ];
    let mut builds = matrix.builds(TORCH).iter();
    let Some(twin) = builds.find(|twin| !twin.requires.is_empty() && twin.version == build.version)
    else {
        return pins;
    };
    for spec in twin.requires.iter() {
        if let Some(stem) = BY_RELEASE.iter().find(|stem| spec.name.starts_with(**stem)) {
            pins.push(format!("{stem}{suffix}{}", compact(&spec.versions)));
        } else if spec.name == "cuda-bindings"
            && twin.cuda.is_some_and(|own| own.major == cuda.major)
        {
            pins.push(spec.to_string());
        }
    }
    pins
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_build_of_torch_has_needs_that_it_can_meet() {
        let matrix = Matrix::embedded();
        for build in matrix
            .builds(TORCH)
            .iter()
            .map(|build| with_all_needs(build, &matrix))
        {
            assert!(crate::compat::conflict(&build, &build).is_none(), "{build}");
            assert_eq!(
                build.requires.iter().count(),
                build.requires.lines().count(),
                "{build}"
            );
            assert!(
                !build.details.requires_inferred || build.pypi_pythons.is_empty(),
                "{build}"
            );
        }
    }
}
