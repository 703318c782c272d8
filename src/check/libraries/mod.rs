//! Rules about NVIDIA's libraries: which copy the loader would take, and whether there is one.

mod cuda_conflict;
mod cudnn_conflict;
mod missing;
mod openmp;
mod remedy;
#[cfg(test)]
mod sample;
mod wheels;

use crate::check::prelude::*;
use crate::machine::loading::{Missing, Stage};

pub(super) const RULES: &[Rule] = &[
    missing::RULE,
    openmp::RULE,
    cuda_conflict::RULE,
    cudnn_conflict::RULE,
];

/// A finding that says after its `cause` what fails. Most programs do without torch.linalg.
fn failing(rule: &Rule, cause: &str, stage: Stage) -> Finding {
    match stage {
        Stage::Import => rule.error(format!("{cause} `import torch` fails.")),
        Stage::Cudnn => rule.error(format!("{cause} Convolutions on the GPU fail.")),
        Stage::Linalg => rule.warning(format!("{cause} torch.linalg fails on the GPU.")),
    }
}

/// The libraries that the loader would not find for torch.
pub(super) fn not_found(env: &PythonEnv) -> &[Missing] {
    env.loading.known().map_or(&[], |loading| &loading.missing)
}
