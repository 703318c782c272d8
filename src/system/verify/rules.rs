//! The findings that only `verify` gives.

use crate::base::id;
use crate::check::Rule;

/// For `envcheck rules`. `check` runs none of them.
pub(crate) const RULES: &[Rule] = &[FAILED, TIMED_OUT, WRONG_RESULT];

pub(super) const FAILED: Rule = Rule {
    id: id::VERIFICATION_FAILED,
    title: "A step of `verify` failed for a reason that envcheck does not recognise",
    explanation: "`envcheck verify` ran a small piece of work in the target Python, and it raised \
                  an exception or ended the process. No known cause matches the message, so the \
                  finding names the step and quotes the message. Fix any other error in the report \
                  first. `envcheck verify --cpu` tells a broken installation from a GPU problem.",
    sources: &["https://docs.python.org/3/library/faulthandler.html"],
    ..Rule::USUAL
};

pub(super) const TIMED_OUT: Rule = Rule {
    id: id::VERIFICATION_TIMED_OUT,
    title: "A step of `verify` did not end before the deadline",
    explanation: "`envcheck verify` stopped Python at its deadline, and the finding names the step \
                  that was running. An import can be slow on a network disk. A first GPU operation \
                  can take many minutes when the build has only PTX for the GPU, which the driver \
                  must compile. Otherwise the driver may be hung. Try a longer `--timeout`, and see \
                  whether nvidia-smi answers.",
    sources: &["https://docs.nvidia.com/cuda/blackwell-compatibility-guide"],
    ..Rule::USUAL
};

pub(super) const WRONG_RESULT: Rule = Rule {
    id: id::WRONG_RESULT,
    title: "The GPU ran the work of `verify` and got another result than the CPU",
    explanation: "The result held NaN, or differed from the CPU's by more than 2% (FP32) or 5% \
                  (FP16) of the largest value. Rounding in TF32 and FP16 comes to about 0.1%. The \
                  cause is a faulty kernel in cuDNN or cuBLAS, or a faulty or overclocked card. \
                  Another CUDA variant brings other kernels; if its results are wrong too, suspect \
                  the card.",
    sources: &["https://github.com/pytorch/pytorch/issues/58123"],
    ..Rule::USUAL
};
