//! The findings that only `install` gives.

use crate::base::id;
use crate::check::Rule;

/// For `envcheck rules`. `check` runs none of them.
pub(crate) const RULES: &[Rule] = &[INCOMPLETE, WRONG_BUILD];

pub(super) const INCOMPLETE: Rule = Rule {
    id: id::INSTALL_INCOMPLETE,
    title: "A command of `install` failed or was interrupted",
    explanation: "pip, uv or conda stopped before the plan was done; its own message is above the \
                  finding. envcheck compares the environment with what it held before, and lists \
                  what was removed, added or left half written. After a failed download that is \
                  nothing, and the same `envcheck install` can simply be run again. Otherwise the \
                  finding has the commands that finish the plan, and those that go back.",
    sources: &["https://pip.pypa.io/en/stable/cli/pip_install/"],
    ..Rule::USUAL
};

pub(super) const WRONG_BUILD: Rule = Rule {
    id: id::WRONG_BUILD_INSTALLED,
    title: "The installer succeeded, and Python does not find the planned build",
    explanation: "After installing, envcheck reads the packages' own files. They are missing, or are \
                  another version or CUDA variant than was planned. Usually the installer's \
                  configuration names another index or another target folder, a mirror serves the \
                  wrong file, or a copy on PYTHONPATH or in the user's folder comes first.",
    sources: &["https://pip.pypa.io/en/stable/topics/configuration/"],
    ..Rule::USUAL
};
