//! The findings that only several machines give.

use crate::base::id;
use crate::check::Rule;

/// For `envcheck rules`. `check` runs none of them.
pub(crate) const RULES: &[Rule] = &[HOLDS_BACK];

pub(super) const HOLDS_BACK: Rule = Rule {
    id: id::MACHINE_HOLDS_BACK,

    title: "Some machines keep the rest from a newer release",
    explanation: "One build for many machines must suit the oldest GPU, driver and glibc among them. The \
        finding names the machines that cannot run the next release that the others could have, and why. \
        The plan runs on all of them, so nothing needs doing. To move on, update those machines, or leave \
        their snapshots out and give them an environment of their own.",
    sources: &["https://github.com/pytorch/pytorch/blob/main/RELEASE.md"],
    ..Rule::USUAL
};
