//! The reasons why nothing can be installed. The resolver finds them; they are documented here.

use crate::check::prelude::*;

const RELEASES: &[&str] = &["https://github.com/pytorch/pytorch/blob/main/RELEASE.md"];

pub(super) const NO_WHEEL_FOR_PYTHON: Rule = Rule {
    id: id::NO_WHEEL_FOR_PYTHON,
    title: "No suitable build exists for this Python",
    explanation: "Each release is built for about five Pythons. This one is too old or too new for every build that was asked \
     for and suits the GPU, and pip would say \"No matching distribution found\". Make an environment with one \
     of the Pythons that the finding names.",
    sources: RELEASES,
    ..Rule::USUAL
};

pub(super) const GLIBC_TOO_OLD: Rule = Rule {
    id: id::GLIBC_TOO_OLD,
    title: "The system's C library is too old for the build",
    explanation: "Linux wheels need glibc, and the newer ones a newer glibc than CentOS 7 and Ubuntu 18.04 have. pip would \
     pass over them without a word. Take the older release that the finding names, or use a container.",
    sources: &["https://peps.python.org/pep-0600/"],
    ..Rule::USUAL
};

pub(super) const NO_BUILD_FOR_ALL_GPUS: Rule = Rule {
    id: id::NO_BUILD_FOR_ALL_GPUS,
    title: "No one build has code for all the GPUs",
    explanation: "The GPUs are too many generations apart: the builds that reach the newest have dropped the oldest. The \
     finding says what each could have. Make one environment for each, and select the GPU with \
     CUDA_VISIBLE_DEVICES.",
    sources: RELEASES,
    ..Rule::USUAL
};

pub(super) const NO_MATCHING_BUILD: Rule = Rule {
    id: id::NO_MATCHING_BUILD,
    title: "The matrix has no such build",
    explanation: "The version or variant that was asked for was never published for this platform, is older than the matrix \
     reaches, or is newer than it. The finding names the nearest that runs. For a new release of torch, run `envcheck \
     matrix update`.",
    sources: &["https://pytorch.org/get-started/previous-versions/"],
    ..Rule::USUAL
};

pub(super) const GPU_UNKNOWN: Rule = Rule {
    id: id::GPU_UNKNOWN,
    title: "The GPU could not be identified, so no build is chosen",
    explanation: "The right build depends on the GPU, and neither the driver nor the system's device list told which it is. \
     A guess could install a build with no code for it. Fix the driver first, or name the GPU with `--gpu`.",
    sources: &["https://developer.nvidia.com/cuda-gpus"],
    ..Rule::USUAL
};
